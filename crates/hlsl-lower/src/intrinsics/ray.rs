//! The functions of ray-tracing pipelines.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlsl_sema::types::{Scalar, Type as HlslType};
use hlslc_ir::spirv::{BuiltIn, Decoration, Op as S, StorageClass};
use hlslc_ir::{Builder, Type, Value};
use smallvec::SmallVec;

use super::ops::{Ops, Values};
use super::{Call, linear};
use crate::context::{Context, Lowered};
use crate::interface;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let is_nv = cx.options.requests_extension("SPV_NV_ray_tracing");
    let pick = |nv, khr| if is_nv { nv } else { khr };
    let (b, args) = (&mut cx.b, &call.args[..]);
    Ok(SmallVec::from([match call.intrinsic {
        I::AcceptHitAndEndSearch => b.emit(pick(S::TerminateRayNV, S::TerminateRayKHR), Type::VOID, &[]),
        I::IgnoreHit => b.emit(pick(S::IgnoreIntersectionNV, S::IgnoreIntersectionKHR), Type::VOID, &[]),
        I::ReportHit => {
            share(b, StorageClass::HitAttributeKHR, args[2]);
            b.emit(S::ReportIntersectionKHR, Type::BOOL, &args[..2])
        }
        I::TraceRay => {
            let mut operands = Values::from(&args[..6]);
            operands.extend(b.parts(args[6]));
            run_shader(cx, call, pick(S::TraceNV, S::TraceRayKHR), StorageClass::RayPayloadKHR, operands)?
        }
        I::CallShader => {
            let op = pick(S::ExecuteCallableNV, S::ExecuteCallableKHR);
            run_shader(cx, call, op, StorageClass::CallableDataKHR, call.args.clone())?
        }
        intrinsic => system_value(cx, built_in(intrinsic, is_nv), call.result)?,
    }]))
}

fn built_in(intrinsic: I, is_nv: bool) -> BuiltIn {
    match intrinsic {
        I::DispatchRaysDimensions => BuiltIn::LaunchSizeKHR,
        I::DispatchRaysIndex => BuiltIn::LaunchIdKHR,
        I::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        I::HitKind => BuiltIn::HitKindKHR,
        I::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        I::InstanceIndex => BuiltIn::InstanceId,
        I::ObjectRayDirection => BuiltIn::ObjectRayDirectionKHR,
        I::ObjectRayOrigin => BuiltIn::ObjectRayOriginKHR,
        I::ObjectToWorld | I::ObjectToWorld3x4 | I::ObjectToWorld4x3 => BuiltIn::ObjectToWorldKHR,
        I::WorldToObject | I::WorldToObject3x4 | I::WorldToObject4x3 => BuiltIn::WorldToObjectKHR,
        I::PrimitiveIndex => BuiltIn::PrimitiveId,
        I::RayFlags => BuiltIn::IncomingRayFlagsKHR,
        I::RayTCurrent if is_nv => BuiltIn::HitTNV,
        I::RayTCurrent => BuiltIn::RayTmaxKHR,
        I::RayTMin => BuiltIn::RayTminKHR,
        I::WorldRayDirection => BuiltIn::WorldRayDirectionKHR,
        I::WorldRayOrigin => BuiltIn::WorldRayOriginKHR,
        _ => unreachable!("{intrinsic:?} is not a system value of ray tracing"),
    }
}

/// Vulkan has the transforms only as 4x3 matrices.
fn system_value(cx: &mut Context, built_in: BuiltIn, ty: &HlslType) -> Lowered<Value> {
    if !matches!(ty, HlslType::Matrix(_, 3, 4)) {
        return Ok(interface::built_in(cx, built_in, ty)?.value);
    }
    let matrix = interface::built_in(cx, built_in, &HlslType::Matrix(Scalar::F32, 4, 3))?.value;
    Ok(linear::transpose(&mut cx.b, matrix))
}

/// Runs other shaders on a copy of the `inout` argument, and gives its new value.
fn run_shader(cx: &mut Context, call: &Call, op: S, class: StorageClass, mut operands: Values) -> Lowered<Value> {
    let data = cx.load(&call.places[0])?.value;
    let b = &mut cx.b;
    let (variable, location) = share(b, class, data);
    operands.push(if matches!(op, S::TraceNV | S::ExecuteCallableNV) { b.const_u32(location) } else { variable });
    b.emit(op, Type::VOID, &operands);
    Ok(b.load(variable))
}

/// Stores `value` in the one variable of its type in `class`, and gives that with its location.
fn share(b: &mut Builder, class: StorageClass, value: Value) -> (Value, u32) {
    let ty = b.ty(value);
    let in_class = |global: &Value| b.as_pointer(b.ty(*global)).is_some_and(|(its_class, _)| its_class == class);
    let known: Values = b.globals.iter().copied().filter(in_class).collect();
    let location = known.iter().position(|&variable| b.pointee(variable) == ty).unwrap_or(known.len());
    let variable = known.get(location).copied().unwrap_or_else(|| {
        let variable = b.add_global(class, ty, None);
        if class != StorageClass::HitAttributeKHR {
            b.decorate_word(variable, Decoration::Location, location as u32);
        }
        variable
    });
    b.store(variable, value);
    (variable, location as u32)
}
