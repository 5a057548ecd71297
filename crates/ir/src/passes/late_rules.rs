//! Vulkan's rules that can be judged only after folding: what is dead breaks none, and more has become constant.

use spirv::{ExecutionModel as Model, ImageOperands, Op as S};

use super::Error;
use crate::{Module, Op, Value};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let has_quads = |model| {
        matches!(
            model,
            Model::Fragment | Model::GLCompute | Model::MeshEXT | Model::TaskEXT | Model::MeshNV | Model::TaskNV
        )
    };
    let allows_derivatives =
        module.entry_points.is_empty() || module.entry_points.iter().any(|entry| has_quads(entry.model));
    let mut variable_offsets = Vec::new();
    for inst in module.functions().flat_map(|function| module.walk(module.function(function).body)) {
        let Op::Spv(op) = module.op(inst) else { continue };
        let error = |message: &str| Err(Error { location: module.location(inst), message: message.to_owned() });
        if !allows_derivatives && needs_derivatives(op) {
            return error(
                "derivatives, and sampling without an explicit level, need a pixel, compute, mesh or amplification shader",
            );
        }
        match variable_offset(module, inst) {
            Some(mask) if is_gather(op) => variable_offsets.push((inst, mask)),
            Some(_) => return error("the offset of a texture access must be a constant, except for a gather"),
            None => {}
        }
    }
    for (inst, position) in variable_offsets {
        let mask = mask_at(module, inst, position) ^ (ImageOperands::CONST_OFFSET | ImageOperands::OFFSET);
        module.set_operand(inst, position, Value::literal(mask.bits()));
    }
    Ok(())
}

fn needs_derivatives(op: S) -> bool {
    (S::DPdx as u32..=S::FwidthCoarse as u32).contains(&(op as u32))
        || matches!(op, S::ImageSampleImplicitLod | S::ImageSampleDrefImplicitLod | S::ImageQueryLod)
        || matches!(op, S::ImageSparseSampleImplicitLod | S::ImageSparseSampleDrefImplicitLod)
}

fn is_gather(op: S) -> bool {
    matches!(op, S::ImageGather | S::ImageDrefGather | S::ImageSparseGather | S::ImageSparseDrefGather)
}

fn mask_at(module: &Module, inst: Value, position: usize) -> ImageOperands {
    let word = module.operands(inst).get(position).and_then(|&mask| module.as_literal(mask));
    ImageOperands::from_bits_retain(word.unwrap_or(0))
}

/// The position of the image operands' mask, if it promises a constant offset that is not one yet.
pub(super) fn variable_offset(module: &Module, inst: Value) -> Option<usize> {
    let position = match module.op(inst) {
        Op::Spv(S::ImageSampleImplicitLod | S::ImageSampleExplicitLod) => 2,
        Op::Spv(S::ImageSparseSampleImplicitLod | S::ImageSparseSampleExplicitLod) => 2,
        Op::Spv(S::ImageSampleDrefImplicitLod | S::ImageSampleDrefExplicitLod) => 3,
        Op::Spv(S::ImageSparseSampleDrefImplicitLod | S::ImageSparseSampleDrefExplicitLod) => 3,
        Op::Spv(op) if is_gather(op) => 3,
        _ => return None,
    };
    let mask = mask_at(module, inst, position);
    let sizes = [(ImageOperands::BIAS, 1), (ImageOperands::LOD, 1), (ImageOperands::GRAD, 2)];
    let earlier: usize = sizes.iter().filter(|(bit, _)| mask.contains(*bit)).map(|(_, size)| size).sum();
    (mask.contains(ImageOperands::CONST_OFFSET) && module.operands(inst)[position + 1 + earlier].is_inst())
        .then_some(position)
}
