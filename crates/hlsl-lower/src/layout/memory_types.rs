//! The IR types, with offsets and strides, of what lies in buffers.

use hlsl_sema::{
    decl::DeclId,
    types::{Major, Scalar, Type},
};
use hlslc_ir::{self as ir, Member, StructType, TypeKind};
use rustc_hash::FxHashMap;
use spirv::Decoration;

use super::{Layout, MemberLayout, Parts, Rules};
use crate::context::{Context, Lowered};

/// The laid-out structs that have been made.
pub(crate) type MemoryTypes = FxHashMap<(DeclId, Rules), ir::Type>;

/// The IR type of a `ty` that a physical pointer points to.
pub(crate) fn pointee_type(cx: &mut Context, ty: &Type) -> Lowered<ir::Type> {
    let rules = Rules::storage(cx.options);
    let layout = of_type(cx, ty, rules)?;
    memory_type(cx, ty, &layout, rules)
}

/// The layout of a `ty`, with any error reported at the code being lowered.
pub(crate) fn of_type(cx: &mut Context, ty: &Type, rules: Rules) -> Lowered<Layout> {
    let loc = cx.loc().unwrap_or_default();
    cx.interface.layouts.of_type(ty, None, rules, loc).map_err(|error| cx.report(error))
}

/// The members of the IR struct for a laid-out struct or block.
pub(crate) fn memory_members(cx: &mut Context, members: &[MemberLayout], rules: Rules) -> Lowered<Vec<Member>> {
    members.iter().map(|member| memory_member(cx, member, rules)).collect()
}

fn memory_member(cx: &mut Context, member: &MemberLayout, rules: Rules) -> Lowered<Member> {
    let mut result = Member::new(member.name.clone(), memory_type(cx, &member.ty, &member.layout, rules)?);
    result.decorations.push(cx.b.word_decoration(Decoration::Offset, member.offset));
    let innermost = member.ty.innermost();
    if let Some((stride, major)) = member.layout.matrix().filter(|_| is_native_matrix(innermost)) {
        result.decorations.push(cx.b.word_decoration(Decoration::MatrixStride, stride));
        // A row in HLSL is a column in SPIR-V.
        result.decorations.push(if major == Major::Row { Decoration::ColMajor } else { Decoration::RowMajor }.into());
    }
    if innermost.scalar().is_some_and(Scalar::is_min_precision) {
        result.decorations.push(Decoration::RelaxedPrecision.into());
    }
    Ok(result)
}

fn is_native_matrix(ty: &Type) -> bool {
    matches!(ty, Type::Matrix(scalar, 2.., 2..) if scalar.is_float())
}

fn memory_type(cx: &mut Context, ty: &Type, layout: &Layout, rules: Rules) -> Lowered<ir::Type> {
    match (ty, &layout.parts) {
        (Type::Struct(def), Parts::Struct(members)) => {
            if let Some(&known) = cx.interface.memory_types.get(&(def.id, rules)) {
                return Ok(known);
            }
            let members = memory_members(cx, members, rules)?;
            let made = cx.b.struct_type(StructType { name: def.name.clone(), members, decorations: Vec::new() });
            cx.interface.memory_types.insert((def.id, rules), made);
            Ok(made)
        }
        (Type::Array(array), Parts::Array { stride, element }) => {
            let (element, stride) = (memory_type(cx, &array.element, element, rules)?, Some(*stride));
            Ok(cx.b.intern_type(match array.length {
                Some(length) => TypeKind::Array { element, length, stride },
                None => TypeKind::RuntimeArray { element, stride },
            }))
        }
        (&Type::Matrix(scalar, rows, columns), &Parts::Matrix { stride, major }) if !is_native_matrix(ty) => {
            let (count, length) = if major == Major::Row { (rows, columns) } else { (columns, rows) };
            let element = cx.ir_type(&Type::scalar_or_vector(stored_scalar(scalar), length))?;
            let array = cx.b.intern_type(TypeKind::Array { element, length: count.into(), stride: Some(stride) });
            Ok(if major == Major::Column && length > 1 { columns_struct(cx, array) } else { array })
        }
        _ if ty.scalar() == Some(Scalar::Bool) => cx.ir_type(&ty.with_scalar(Scalar::U32)),
        _ => cx.ir_type(ty),
    }
}

/// SPIR-V has no integer matrices, so this wrapper tells an array of columns from the usual array of rows.
fn columns_struct(cx: &mut Context, columns: ir::Type) -> ir::Type {
    let mut member = Member::new("columns", columns);
    member.decorations.push(cx.b.word_decoration(Decoration::Offset, 0));
    cx.b.struct_type(StructType { name: "ColumnMajor".into(), members: vec![member], decorations: Vec::new() })
}

fn stored_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}
