//! Filtered reads of textures.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::spirv::{Dim, Op as S};
use hlslc_ir::{Builder, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::Call;
use super::image::from_texel;
use super::image_access::{Access, image_type, sampled_image, texel_type};
use super::ops::{Ops, Values};
use crate::context::{Context, Lowered};
use crate::interface;
use crate::options::Stage;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let texture = cx.load(call.receiver())?.value;
    let (mut access, location) =
        Access::new(call.intrinsic.roles(call.object_kind()), &call.args, !call.places.is_empty());
    let location = location.expect("sampling takes a location");
    let b = &mut cx.b;
    let image = sampled_image(b, texture, access.sampler);
    let mut outcome = match call.intrinsic {
        I::CalculateLevelOfDetail => return level_of_detail(cx, image, location, 0),
        I::CalculateLevelOfDetailUnclamped => return level_of_detail(cx, image, location, 1),
        I::Gather | I::GatherRed | I::GatherRedOffsets => gather(b, image, location, 0, access),
        I::GatherGreen | I::GatherGreenOffsets => gather(b, image, location, 1, access),
        I::GatherBlue | I::GatherBlueOffsets => gather(b, image, location, 2, access),
        I::GatherAlpha | I::GatherAlphaOffsets => gather(b, image, location, 3, access),
        I::GatherCmp | I::GatherCmpRed | I::GatherCmpOffsets => gather(b, image, location, 0, access),
        intrinsic => {
            if intrinsic == I::SampleCmpLevelZero {
                access.level = Some(b.zero(Type::F32));
            }
            sample(cx, image, location, access)?
        }
    };
    outcome[0] = from_texel(cx, outcome[0], call.result)?.value;
    Ok(outcome)
}

fn level_of_detail(cx: &mut Context, image: Value, location: Value, which: u32) -> Lowered<Values> {
    interface::use_derivatives(cx)?;
    let b = &mut cx.b;
    let ty = b.vector_type(Type::F32, 2);
    let levels = b.emit(S::ImageQueryLod, ty, &[image, location]);
    Ok(SmallVec::from([b.extract(levels, which)]))
}

fn sample(cx: &mut Context, image: Value, location: Value, mut access: Access) -> Lowered<Values> {
    if access.has_implicit_level() {
        // glslang reads the top level in the stages that have no quads of pixels.
        if cx.options.is_glslang() && interface::stage(cx) != Some(Stage::Pixel) {
            access = Access { level: Some(cx.b.zero(Type::F32)), bias: None, clamp: None, ..access };
        } else if access.reference.is_none() && cx.options.stage.is_some_and(|stage| !has_quads(stage)) {
            return Err(
                cx.error("this stage has no derivatives to choose a mip level with: use SampleLevel or SampleGrad")
            );
        } else {
            interface::use_derivatives(cx)?;
        }
    }
    let b = &mut cx.b;
    let texel = texel_type(b, image);
    let ops = match (access.reference.is_some(), access.has_implicit_level()) {
        (false, true) => [S::ImageSampleImplicitLod, S::ImageSparseSampleImplicitLod],
        (false, false) => [S::ImageSampleExplicitLod, S::ImageSparseSampleExplicitLod],
        (true, true) => [S::ImageSampleDrefImplicitLod, S::ImageSparseSampleDrefImplicitLod],
        (true, false) => [S::ImageSampleDrefExplicitLod, S::ImageSparseSampleDrefExplicitLod],
    };
    Ok(match access.reference {
        Some(reference) => access.read(b, ops, b.lanes(texel).0, &[image, location, reference]),
        None => access.read(b, ops, texel, &[image, location]),
    })
}

fn has_quads(stage: Stage) -> bool {
    matches!(stage, Stage::Pixel | Stage::Compute | Stage::Mesh | Stage::Amplification)
}

fn gather(b: &mut Builder, image: Value, location: Value, component: i32, access: Access) -> Values {
    let (ops, last) = match access.reference {
        Some(reference) => ([S::ImageDrefGather, S::ImageSparseDrefGather], reference),
        None => ([S::ImageGather, S::ImageSparseGather], b.const_i32(component)),
    };
    let texel = texel_type(b, image);
    if access.offsets.len() < 2 || access.offsets.iter().all(|&offset| b.is_constant(offset)) {
        return access.read(b, ops, texel, &[image, location, last]);
    }
    // SPIR-V takes four offsets only as constants, so each lane gets a gather of its own.
    let (mut lanes, mut outcome) = (Values::new(), Values::new());
    for (lane, &offset) in (0..).zip(&access.offsets) {
        outcome = Access { offsets: SmallVec::from([offset]), ..access.clone() }.read(
            b,
            ops,
            texel,
            &[image, location, last],
        );
        lanes.push(b.extract(outcome[0], lane));
    }
    outcome[0] = b.join(&lanes);
    outcome
}

/// `tex2D` and its kin.
pub(super) fn lower_legacy(cx: &mut Context, call: &Call) -> Lowered<Value> {
    let (image, mut location, name) = (call.args[0], call.args[1], call.intrinsic.name());
    let b = &mut cx.b;
    if !matches!(b.kind(b.ty(image)), TypeKind::SampledImage { .. }) || call.args.len() == 3 {
        return Err(
            cx.error(format!("'{name}' needs a sampler that includes its texture, and both derivatives or neither"))
        );
    }
    let (dim, lanes): (_, &[u32]) = match &name["tex".len()..][..2] {
        "1D" => (Dim::Dim1D, &[0]),
        "2D" => (Dim::Dim2D, &[0, 1]),
        "3D" => (Dim::Dim3D, &[0, 1, 2]),
        _ => (Dim::DimCube, &[0, 1, 2]),
    };
    if image_type(b, b.ty(image)).dim != dim {
        return Err(cx.error(format!("'{name}' does not take a sampler of these dimensions")));
    }
    let mut access = Access { gradients: Values::from(&call.args[2..]), ..Access::default() };
    if b.lanes(b.ty(location)).1 == 4 {
        let last = b.extract(location, 3);
        location = b.swizzle(location, lanes);
        access.bias = name.ends_with("bias").then_some(last);
        access.level = name.ends_with("lod").then_some(last);
        if name.ends_with("proj") {
            let divisor = b.splat(last, lanes.len() as u32);
            location = b.same(S::FDiv, &[location, divisor]);
        }
    }
    let texel = sample(cx, image, location, access)?[0];
    Ok(from_texel(cx, texel, call.result)?.value)
}
