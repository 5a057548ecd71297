//! The few rules on calls that a row cannot express.

use super::{Call, Intrinsic as I, Resolved, texel_scalar};
use crate::leniency::Leniency;
use crate::types::{ObjectKind, ObjectType, Scalar};

/// Says what is wrong with a call that fits its row, if anything is.
pub(super) fn violation(call: &Call<'_>, resolved: &Resolved) -> Option<String> {
    let (intrinsic, options) = (resolved.intrinsic, call.options);
    let name = intrinsic.name();
    match intrinsic {
        _ if options.allows(Leniency::LooseIntrinsicArguments) => None,
        I::ByteLoad | I::ByteStore if options.version < 2018 && !call.template_args.is_empty() => {
            Some(format!("template arguments of '{name}' need HLSL 2018 or later"))
        }
        I::Sample | I::SampleBias | I::SampleGrad | I::SampleLevel => {
            unfilterable(call, name, options.shader_model >= (6, 7))
        }
        I::SampleCmp | I::SampleCmpLevel | I::SampleCmpLevelZero => unfilterable(call, name, false),
        I::CalculateLevelOfDetail | I::CalculateLevelOfDetailUnclamped => {
            let compares = call.arguments[0].object_kind() == Some(ObjectKind::ComparisonSampler);
            (compares && options.shader_model < (6, 8))
                .then(|| format!("'{name}' takes a comparison sampler only from Shader Model 6.8"))
        }
        I::StaticPointerCast | I::ReinterpretPointerCast => {
            bad_pointer_cast(intrinsic, call.arguments[0].as_object()?, resolved.result.as_object()?)
        }
        _ => None,
    }
}

fn unfilterable(call: &Call<'_>, name: &str, allows_integers: bool) -> Option<String> {
    let texel = &call.object?.as_object()?.element;
    let scalar = texel_scalar(texel);
    let is_allowed = if scalar.is_integer() { allows_integers } else { !matches!(scalar, Scalar::Bool | Scalar::F64) };
    let hint = if scalar.is_integer() && !name.contains("Cmp") { " before Shader Model 6.7" } else { "" };
    (!is_allowed).then(|| format!("'{name}' cannot read a texture of '{texel}'{hint}"))
}

fn bad_pointer_cast(intrinsic: I, from: &ObjectType, to: &ObjectType) -> Option<String> {
    let path_to_base = || from.element.as_struct()?.path_to_base(to.element.as_struct()?);
    if intrinsic == I::StaticPointerCast && from.element != to.element && path_to_base().is_none() {
        return Some(format!("'{}' is not a base of '{}'", to.element, from.element));
    }
    (to.int_arg(0).unwrap_or(0) > from.int_arg(0).unwrap_or(0))
        .then(|| "a cast cannot raise the alignment of a buffer pointer".to_owned())
}
