//! Calls of intrinsic functions and of the methods of built-in objects.
//!
//! [`lower_call`] evaluates the arguments, hands them to the module for the intrinsic's family, and
//! stores what comes back in the `out` arguments. Families that need only values see only the builder.

mod atomic;
mod barrier;
mod bits;
mod byte_buffer;
mod image;
mod image_access;
mod linear;
mod maths;
mod ops;
mod packed;
mod pixel;
mod ray;
mod ray_query;
mod residency;
mod sample_position;
mod sampling;
mod structured_buffer;
mod tessellation;
mod vk;
mod wave;

use hlsl_sema::decl::ParamMode;
use hlsl_sema::hir::IntrinsicCall;
use hlsl_sema::intrinsics::{Family, Intrinsic};
use hlsl_sema::types::{ObjectKind, Type};
use hlslc_ir::spirv::{BuiltIn, Op as S};
use hlslc_ir::{self as ir, Flags, Value};
use smallvec::SmallVec;

pub(crate) use image::{read_texel, write_texel};
use ops::{Ops, Values, by_rows};
pub(crate) use residency::decode_statuses;

use crate::context::{Context, Lowered, Typed};
use crate::interface;
use crate::place::Place;
use crate::types::precision_flags;

/// A call whose arguments have been evaluated.
struct Call<'a> {
    hir: &'a IntrinsicCall,
    intrinsic: Intrinsic,
    result: &'a Type,
    /// The result's type in the IR.
    ty: ir::Type,
    receiver: Option<Place>,
    /// The arguments that are passed as values, in order.
    args: Values,
    /// The other arguments, in order.
    places: SmallVec<Place, 1>,
}

impl Call<'_> {
    fn receiver(&self) -> &Place {
        self.receiver.as_ref().expect("a method has a receiver")
    }

    fn object_kind(&self) -> ObjectKind {
        self.receiver().ty.object_kind().expect("a receiver is an object")
    }

    /// The value argument at `index`, which no place precedes.
    fn typed(&self, index: usize) -> Typed {
        Typed::new(self.args[index], &self.hir.args[index].ty)
    }
}

/// Lowers a call whose result has the type `result`, and gives that unless it is `void`.
pub(crate) fn lower_call(cx: &mut Context, hir: &IntrinsicCall, result: &Type) -> Lowered<Option<Typed>> {
    if hir.intrinsic == Intrinsic::DispatchMesh {
        interface::await_group(cx);
    }
    let call = evaluate(cx, hir, result)?;
    let mut outcome = dispatch(cx, &call)?.into_iter();
    let value = if *result == Type::Void { None } else { outcome.next() };
    if let Some(value) = value.filter(|value| value.is_inst()) {
        cx.b.add_flags(value, precision_flags(result));
    }
    let places = hir.args.iter().filter(|arg| arg.mode != ParamMode::In).zip(&call.places);
    let outs = places.filter(|(arg, _)| matches!(arg.mode, ParamMode::Out | ParamMode::InOut));
    for ((arg, place), value) in outs.zip(outcome) {
        cx.store(place, Typed::new(value, &arg.ty))?;
    }
    Ok(value.map(|value| Typed::new(value, result)))
}

fn evaluate<'a>(cx: &mut Context, hir: &'a IntrinsicCall, result: &'a Type) -> Lowered<Call<'a>> {
    let receiver = hir.receiver.map(|receiver| cx.place(receiver)).transpose()?;
    let (mut args, mut places) = (Values::new(), SmallVec::new());
    for arg in &hir.args {
        if let Some(source) = structured_buffer::moved_from(cx.body(), hir) {
            let source = cx.place(source)?;
            let element = structured_buffer::consume(cx, &source)?;
            args.push(cx.load_as_stored(&element)?.value);
        } else if arg.mode == ParamMode::In {
            args.push(cx.value(arg.value)?.value);
        } else {
            places.push(cx.place(arg.value)?);
        }
    }
    Ok(Call { hir, intrinsic: hir.intrinsic, result, ty: cx.ir_type(result)?, receiver, args, places })
}

fn dispatch(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let (intrinsic, args, options) = (call.intrinsic, &call.args[..], cx.options);
    let b = &mut cx.b;
    let element = b.lanes(if ops::is_matrix_type(b, call.ty) { b.part_type(call.ty, 0) } else { call.ty }).0;
    Ok(match intrinsic.family() {
        Family::Maths => {
            by_rows(b, args, |b, args| maths::lower(b, intrinsic, element, args, !options.finite_math_only))
        }
        Family::Logic => SmallVec::from([maths::all_or_any(b, intrinsic == Intrinsic::All, args[0])]),
        Family::Linear => SmallVec::from([linear::lower(b, intrinsic, call.ty, &call.hir.args[0].ty, args)]),
        Family::Packed => SmallVec::from([packed::lower(b, intrinsic, call.ty, args)]),
        Family::Bits => by_rows(b, args, |b, args| bits::lower(b, intrinsic, element, args)),
        Family::Barrier => barrier::lower(cx, intrinsic, args).map(|()| Values::new())?,
        Family::Wave => lower_wave(cx, call)?,
        Family::Pixel => pixel::lower(cx, call)?,
        Family::Atomic => SmallVec::from([atomic::lower(cx, call)?]),
        Family::Ray => ray::lower(cx, call)?,
        Family::RayQuery => {
            let query = cx.pointer(call.receiver())?;
            let flags = call.receiver().ty.as_object().and_then(|object| object.int_arg(0)).unwrap_or(0);
            SmallVec::from([ray_query::lower(&mut cx.b, intrinsic, call.ty, query, flags as u32, args)])
        }
        Family::Sampling => sampling::lower(cx, call)?,
        Family::LegacySampling => SmallVec::from([sampling::lower_legacy(cx, call)?]),
        Family::Image => image::lower(cx, call)?,
        Family::ByteBuffer => byte_buffer::lower(cx, call)?,
        Family::StructuredBuffer => structured_buffer::lower(cx, call)?,
        Family::Mesh | Family::Stream => lower_stage_output(cx, call).map(|()| Values::new())?,
        Family::Tessellation => {
            let spacing = interface::spacing(cx)
                .ok_or_else(|| cx.error("tessellation factors can be processed only in a hull shader"))?;
            tessellation::lower(&mut cx.b, intrinsic, spacing, args)
        }
        Family::Later => return Err(cx.error("work graphs, and Shader Model 6.9 and later, are not supported")),
        Family::Vk => vk::lower(cx, call)?,
        Family::Miscellany => SmallVec::from([miscellany(b, call)]),
        Family::Unsupported => return Err(cx.error(format!("Vulkan has no equivalent of '{}'", intrinsic.name()))),
    })
}

fn lower_wave(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let (intrinsic, options) = (call.intrinsic, cx.options);
    if options.target.spirv < (1, 3) {
        return Err(cx.error(format!("'{}' needs Vulkan 1.1: add -fspv-target-env=vulkan1.1", intrinsic.name())));
    }
    if intrinsic.name().starts_with("Quad") && !options.is_glslang() {
        interface::use_derivatives(cx)?;
    }
    let b = &mut cx.b;
    let built_in = match intrinsic {
        Intrinsic::WaveGetLaneCount => BuiltIn::SubgroupSize,
        Intrinsic::WaveGetLaneIndex => BuiltIn::SubgroupLocalInvocationId,
        Intrinsic::WaveMatch => return Ok(SmallVec::from([wave::matching_lanes(b, call.args[0])])),
        _ => return Ok(by_rows(b, &call.args, |b, args| SmallVec::from([wave::lower(b, options, intrinsic, args)]))),
    };
    Ok(SmallVec::from([interface::built_in(cx, built_in, call.result)?.value]))
}

fn lower_stage_output(cx: &mut Context, call: &Call) -> Lowered<()> {
    let args = &call.args;
    match call.intrinsic {
        Intrinsic::DispatchMesh => interface::dispatch_mesh(cx, [args[0], args[1], args[2]], &call.places[0]),
        Intrinsic::SetMeshOutputCounts => interface::set_mesh_output_counts(cx, args[0], args[1]),
        Intrinsic::StreamAppend => interface::append_vertex(cx, call.receiver(), call.typed(0)),
        _ => interface::restart_strip(cx, call.receiver()),
    }
}

fn miscellany(b: &mut ir::Builder, call: &Call) -> Value {
    /// The only instruction of its set.
    const DEBUG_PRINTF: Value = Value::literal(1);
    match call.intrinsic {
        Intrinsic::CheckAccessFullyMapped => b.emit(S::ImageSparseTexelsResident, call.ty, &call.args),
        Intrinsic::NonUniformResourceIndex => {
            let copy = b.same(S::CopyObject, &call.args);
            b.add_flags(copy, Flags::NON_UNIFORM);
            copy
        }
        _ => {
            let mut operands = call.args.clone();
            operands.insert_from_slice_copy(0, &[b.ext_set("NonSemantic.DebugPrintf"), DEBUG_PRINTF]);
            b.emit(S::ExtInst, ir::Type::VOID, &operands)
        }
    }
}
