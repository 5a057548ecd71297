//! The methods of `RayQuery`.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::{Builder, Type, Value, spirv::Op as S};

use super::linear::transpose;
use super::ops::{Ops, Values};

/// `query` is a pointer, and `fixed_flags` is the template argument of its type.
pub(super) fn lower(b: &mut Builder, intrinsic: I, ty: Type, query: Value, fixed_flags: u32, args: &[Value]) -> Value {
    let op = match intrinsic {
        I::TraceRayInline => return start(b, query, fixed_flags, args),
        I::CandidateProceduralPrimitiveNonOpaque => {
            let is_opaque = b.emit(S::RayQueryGetIntersectionCandidateAABBOpaqueKHR, ty, &[query]);
            return b.same(S::LogicalNot, &[is_opaque]);
        }
        I::CommitProceduralPrimitiveHit => return b.emit(S::RayQueryGenerateIntersectionKHR, ty, &[query, args[0]]),
        I::Abort => S::RayQueryTerminateKHR,
        I::CommitNonOpaqueTriangleHit => S::RayQueryConfirmIntersectionKHR,
        I::Proceed => S::RayQueryProceedKHR,
        I::QueryRayFlags => S::RayQueryGetRayFlagsKHR,
        I::QueryRayTMin => S::RayQueryGetRayTMinKHR,
        I::QueryWorldRayDirection => S::RayQueryGetWorldRayDirectionKHR,
        I::QueryWorldRayOrigin => S::RayQueryGetWorldRayOriginKHR,
        _ => return hit_property(b, intrinsic, ty, query),
    };
    b.emit(op, ty, &[query])
}

fn start(b: &mut Builder, query: Value, fixed_flags: u32, args: &[Value]) -> Value {
    let flags = b.with_bits(S::BitwiseOr, args[1], fixed_flags.into());
    let mut operands = Values::from(&[query, args[0], flags, args[2]]);
    operands.extend(b.parts(args[3]));
    b.emit(S::RayQueryInitializeKHR, Type::VOID, &operands)
}

fn hit_property(b: &mut Builder, intrinsic: I, ty: Type, query: Value) -> Value {
    let is_committed = intrinsic.name().starts_with("Committed");
    let operands = [query, b.const_u32(is_committed.into())];
    let op = property_op(intrinsic);
    if !intrinsic.name().ends_with("3x4") {
        return b.emit(op, ty, &operands);
    }
    let column = b.vector_type(Type::F32, 3);
    let ty = b.matrix_type(column, 4);
    let matrix = b.emit(op, ty, &operands);
    transpose(b, matrix)
}

fn property_op(intrinsic: I) -> S {
    match intrinsic {
        I::CandidateType | I::CommittedStatus => S::RayQueryGetIntersectionTypeKHR,
        I::CandidateTriangleRayT | I::CommittedRayT => S::RayQueryGetIntersectionTKHR,
        I::CandidateGeometryIndex | I::CommittedGeometryIndex => S::RayQueryGetIntersectionGeometryIndexKHR,
        I::CandidateInstanceId | I::CommittedInstanceId => S::RayQueryGetIntersectionInstanceCustomIndexKHR,
        I::CandidateInstanceIndex | I::CommittedInstanceIndex => S::RayQueryGetIntersectionInstanceIdKHR,
        I::CandidatePrimitiveIndex | I::CommittedPrimitiveIndex => S::RayQueryGetIntersectionPrimitiveIndexKHR,
        I::CandidateObjectRayOrigin | I::CommittedObjectRayOrigin => S::RayQueryGetIntersectionObjectRayOriginKHR,
        I::CandidateTriangleFrontFace | I::CommittedTriangleFrontFace => S::RayQueryGetIntersectionFrontFaceKHR,
        I::CandidateTriangleBarycentrics | I::CommittedTriangleBarycentrics => {
            S::RayQueryGetIntersectionBarycentricsKHR
        }
        I::CandidateObjectRayDirection | I::CommittedObjectRayDirection => {
            S::RayQueryGetIntersectionObjectRayDirectionKHR
        }
        I::CandidateInstanceContributionToHitGroupIndex | I::CommittedInstanceContributionToHitGroupIndex => {
            S::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        }
        I::CandidateObjectToWorld3x4
        | I::CandidateObjectToWorld4x3
        | I::CommittedObjectToWorld3x4
        | I::CommittedObjectToWorld4x3 => S::RayQueryGetIntersectionObjectToWorldKHR,
        I::CandidateWorldToObject3x4
        | I::CandidateWorldToObject4x3
        | I::CommittedWorldToObject3x4
        | I::CommittedWorldToObject4x3 => S::RayQueryGetIntersectionWorldToObjectKHR,
        _ => unreachable!("{intrinsic:?} is not a method of a ray query"),
    }
}
