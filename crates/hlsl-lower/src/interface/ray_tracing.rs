//! Ray-tracing stages, whose parameters are whole variables rather than locations.

use std::sync::Arc;

use hlsl_sema::{decl::ParamMode, hir::Definition, types::Type};
use spirv::StorageClass::{self, HitAttributeKHR, IncomingCallableDataKHR, IncomingRayPayloadKHR};

use super::entry;
use crate::{
    context::{Context, Lowered},
    options::Stage,
    place::Place,
};

const PAYLOAD: (&str, StorageClass, ParamMode) = ("a ray payload", IncomingRayPayloadKHR, ParamMode::InOut);
const ATTRIBUTES: (&str, StorageClass, ParamMode) = ("intersection attributes", HitAttributeKHR, ParamMode::In);
const CALLABLE_DATA: (&str, StorageClass, ParamMode) = ("callable data", IncomingCallableDataKHR, ParamMode::InOut);

pub(super) fn wrap<'a>(cx: &mut Context<'a>, definition: &'a Arc<Definition>, stage: Stage) -> Lowered<()> {
    let function = &*definition.function;
    let expected: &[_] = match stage {
        Stage::AnyHit | Stage::ClosestHit => &[PAYLOAD, ATTRIBUTES],
        Stage::Miss => &[PAYLOAD],
        Stage::Callable => &[CALLABLE_DATA],
        _ => &[],
    };
    if function.result.ty != Type::Void {
        return Err(cx.error_at(function.result.loc, "a ray-tracing shader must return void"));
    }
    if function.params.len() != expected.len() {
        let roles = expected.iter().map(|(role, ..)| *role).collect::<Vec<_>>().join(" and ");
        let roles = if expected.is_empty() { "no parameters" } else { &roles };
        return Err(cx.error_at(function.result.loc, format!("this kind of shader takes {roles}")));
    }
    let mut arguments = Vec::new();
    for (param, &(role, class, mode)) in function.params.iter().zip(expected) {
        let var = &param.var;
        if param.mode() != mode || var.ty.as_struct().is_none() || var.ty.contains_resource() {
            let keyword = if mode == ParamMode::In { "in" } else { "inout" };
            let message =
                format!("'{}' holds {role}, and so must be an '{keyword}' struct without resources", var.name);
            return Err(cx.error_at(var.loc, message));
        }
        let ty = cx.ir_type(&var.ty)?;
        let variable = cx.b.add_global(class, ty, None);
        cx.b.set_name(variable, var.name.clone());
        arguments.push(Place::memory(&cx.b, variable, &var.ty));
    }
    entry::begin(cx, function, stage)?;
    cx.call_with_places(definition, &arguments).map(drop)
}
