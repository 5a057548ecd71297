//! The output streams of a geometry shader.

use hlsl_sema::{decl::Variable, types::Type};
use hlslc_ir as ir;
use spirv::Op as S;

use super::{
    places::{self, Node, Vertices},
    signature::{self, Root},
    system_values::Point,
};
use crate::{
    context::{Context, Lowered, Typed},
    place::{Place, Repr},
};

/// As in Direct3D.
const MAX_STREAMS: usize = 4;

/// Adds the vertices of a stream parameter, which are `vertex`, to the signature.
pub(super) fn declare(cx: &mut Context, var: &Variable, vertex: &Type) -> Lowered<u32> {
    let number = cx.interface.entry.streams.len();
    if number == MAX_STREAMS {
        return Err(cx.error_at(var.loc, format!("a geometry shader has at most {MAX_STREAMS} output streams")));
    }
    let root = Root { var, name: &var.name, ty: vertex, point: Point::GeometryOut, vertices: None };
    let node = signature::flatten(cx, root)?;
    cx.interface.entry.streams.push(node);
    Ok(number as u32)
}

/// `stream.Append(vertex)`.
pub(crate) fn append_vertex(cx: &mut Context, stream: &Place, vertex: Typed) -> Lowered<()> {
    let (number, node) = find(cx, stream)?;
    let outputs = places::place(cx, &node, Vertices::None, &vertex.ty)?;
    cx.store(&outputs, vertex)?;
    signal(cx, number, S::EmitVertex, S::EmitStreamVertex);
    Ok(())
}

/// `stream.RestartStrip()`.
pub(crate) fn restart_strip(cx: &mut Context, stream: &Place) -> Lowered<()> {
    let (number, _) = find(cx, stream)?;
    signal(cx, number, S::EndPrimitive, S::EndStreamPrimitive);
    Ok(())
}

fn find(cx: &mut Context, stream: &Place) -> Lowered<(u32, Node)> {
    match stream.repr {
        Repr::Stream(number) => Ok((number, cx.interface.entry.streams[number as usize].clone())),
        _ => Err(cx.error("an output stream must come from a parameter of the entry point")),
    }
}

/// The numbered instructions need a device feature, so they are only for shaders with several streams.
fn signal(cx: &mut Context, number: u32, plain: S, numbered: S) {
    if cx.interface.entry.streams.len() == 1 {
        cx.b.emit(plain, ir::Type::VOID, &[]);
    } else {
        let number = cx.b.const_u32(number);
        cx.b.emit(numbered, ir::Type::VOID, &[number]);
    }
}
