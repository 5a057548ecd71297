//! Holds the compiler's reflection against what spirq, an independent library, reads from the module.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::Value;
use spirq::constant::ConstantValue;
use spirq::entry_point::EntryPoint;
use spirq::spirv::{ExecutionMode, ExecutionModel};
use spirq::ty::{DescriptorType, MatrixAxisOrder, ScalarType, Type};
use spirq::var::Variable;

/// Both sides are boiled down to sets of facts in the same words.
type Facts = BTreeSet<String>;

pub fn check(module: &[u8], json: &[u8]) -> Result<()> {
    let reflection: Value = serde_json::from_slice(json)?;
    // spirq panics on instructions that are newer than it is.
    const TOO_NEW: &[u8] = b"SPV_KHR_untyped_pointers";
    if module.windows(TOO_NEW.len()).any(|name| name == TOO_NEW) {
        return Ok(());
    }
    let entry_points = spirq::ReflectConfig::new().spv(module).ref_all_rscs(true).reflect()?;
    let variables = entry_points.iter().flat_map(|entry| &entry.vars).filter_map(found_fact);
    let found: Facts = variables.chain(entry_points.iter().map(found_entry_point)).collect();
    let claimed = claimed_facts(&reflection);
    let (missing, invented) = (Vec::from_iter(found.difference(&claimed)), Vec::from_iter(claimed.difference(&found)));
    ensure!(found == claimed, "reflection lacks {missing:#?}\nand the module lacks {invented:#?}");
    let declared = |id| items(&reflection["specialization_constants"]).any(|constant| constant["id"] == id);
    for variable in entry_points.iter().flat_map(|entry| &entry.vars) {
        if let Variable::SpecConstant { spec_id, .. } = variable {
            ensure!(declared(*spec_id), "reflection lacks specialisation constant {spec_id}");
        }
    }
    Ok(())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn claimed_facts(reflection: &Value) -> Facts {
    let used = |list| items(list).filter(|item| item["used"] == true);
    let mut facts = Facts::new();
    for entry in items(&reflection["entry_points"]) {
        let size: Vec<_> = items(&entry["workgroup_size"]).filter_map(Value::as_u64).collect();
        facts.insert(format!("entry {} {} {size:?}", entry["name"], entry["stage"]));
        for side in ["inputs", "outputs"] {
            let located = used(&entry[side]).filter(|variable| !variable["location"].is_null());
            facts.extend(located.map(|variable| format!("{side} {}.{}", variable["location"], variable["component"])));
        }
    }
    for binding in used(&reflection["bindings"]) {
        let kind = binding["descriptor_type"].as_str().unwrap_or_default();
        let layout =
            if binding["hlsl_type"] == "counter" { "{0 int32x1}".into() } else { claimed_layout(reflection, binding) };
        facts.insert(format!("{}.{} {kind} x{} {layout}", binding["set"], binding["binding"], binding["count"]));
    }
    facts
        .extend(used(&reflection["push_constants"]).map(|block| format!("push {}", claimed_layout(reflection, block))));
    facts
}

/// Each member's offset and strides, and its numbers or inner members.
fn claimed_layout(reflection: &Value, owner: &Value) -> String {
    let Some(index) = owner["layout"].as_u64() else { return String::new() };
    let members = items(&reflection["layouts"][index as usize]["members"]).map(|member| {
        let strides =
            items(&member["array_strides"]).chain(Some(&member["matrix_stride"]).filter(|stride| !stride.is_null()));
        let strides: String = strides.map(|stride| format!("+{stride}")).collect();
        format!("{}{strides}{}{}", member["offset"], claimed_numbers(member), claimed_layout(reflection, member))
    });
    format!("{{{}}}", Vec::from_iter(members).join(" "))
}

/// The numbers that lie side by side: a matrix's row or column. Signs do not bear on the layout.
fn claimed_numbers(member: &Value) -> String {
    let Some(scalar) = member["type"]["scalar"].as_str() else { return String::new() };
    let side = |name| member["type"][name].as_u64().unwrap_or(0);
    let count = match member["row_major"].as_bool() {
        Some(true) => side("columns"),
        Some(false) => side("rows"),
        None => side("rows") * side("columns"),
    };
    format!(" {}x{count}", scalar.replace("bool", "int32").trim_start_matches('u'))
}

fn found_entry_point(entry: &EntryPoint) -> String {
    use ExecutionModel::*;
    let stage = match entry.exec_model {
        Fragment => "pixel".into(),
        GLCompute => "compute".into(),
        TessellationControl => "hull".into(),
        TessellationEvaluation => "domain".into(),
        TaskNV | TaskEXT => "amplification".into(),
        other => format!("{other:?}").trim_end_matches(char::is_uppercase).to_lowercase(),
    };
    let number = |value: &ConstantValue| match value {
        ConstantValue::Typeless(bytes) => Some(u32::from_le_bytes(*bytes.first_chunk()?)),
        ConstantValue::U32(number) => Some(*number),
        _ => None,
    };
    let sizes = [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId];
    let operands =
        entry.exec_modes.iter().filter(|mode| sizes.contains(&mode.exec_mode)).flat_map(|mode| &mode.operands);
    let size: Vec<_> = operands.filter_map(|operand| number(&operand.value)).collect();
    format!("entry {:?} {stage:?} {size:?}", entry.name)
}

fn found_fact(variable: &Variable) -> Option<String> {
    Some(match variable {
        Variable::Input { location, .. } => format!("inputs {}.{}", location.loc(), location.comp()),
        Variable::Output { location, .. } => format!("outputs {}.{}", location.loc(), location.comp()),
        Variable::Descriptor { desc_bind, desc_ty, ty, nbind, .. } => {
            format!(
                "{}.{} {} x{nbind} {}",
                desc_bind.set(),
                desc_bind.bind(),
                descriptor_type(desc_ty),
                found_layout(ty)
            )
        }
        Variable::PushConstant { ty, .. } => format!("push {}", found_layout(ty)),
        Variable::SpecConstant { .. } => return None,
    })
}

fn found_layout(ty: &Type) -> String {
    let stride = |stride: Option<usize>| format!("+{}", stride.unwrap_or(0));
    match ty {
        // The wrapper around the columns of an integer matrix.
        Type::Struct(wrapper) if wrapper.name.as_deref() == Some("ColumnMajor") => found_layout(&wrapper.members[0].ty),
        Type::Struct(block) => {
            let members = block
                .members
                .iter()
                .map(|member| format!("{}{}", member.offset.unwrap_or(0), found_layout(&member.ty)));
            format!("{{{}}}", Vec::from_iter(members).join(" "))
        }
        Type::Array(array) => stride(array.stride) + &found_layout(&array.element_ty),
        Type::Matrix(matrix) => {
            let by_rows = matrix.axis_order == Some(MatrixAxisOrder::RowMajor);
            let count = if by_rows { matrix.nvector } else { matrix.vector_ty.nscalar };
            stride(matrix.stride) + &found_numbers(&matrix.vector_ty.scalar_ty, count)
        }
        Type::Vector(vector) => found_numbers(&vector.scalar_ty, vector.nscalar),
        Type::Scalar(scalar) => found_numbers(scalar, 1),
        _ => String::new(),
    }
}

fn found_numbers(scalar: &ScalarType, count: u32) -> String {
    match scalar {
        ScalarType::Integer { bits, .. } => format!(" int{bits}x{count}"),
        ScalarType::Float { bits } => format!(" float{bits}x{count}"),
        other => format!(" {other:?}"),
    }
}

fn descriptor_type(kind: &DescriptorType) -> &'static str {
    match kind {
        DescriptorType::Sampler() => "sampler",
        DescriptorType::CombinedImageSampler() => "combined_image_sampler",
        DescriptorType::SampledImage() => "sampled_image",
        DescriptorType::StorageImage(_) => "storage_image",
        DescriptorType::UniformTexelBuffer() => "uniform_texel_buffer",
        DescriptorType::StorageTexelBuffer(_) => "storage_texel_buffer",
        DescriptorType::UniformBuffer() => "uniform_buffer",
        DescriptorType::StorageBuffer(_) => "storage_buffer",
        DescriptorType::InputAttachment(_) => "input_attachment",
        DescriptorType::AccelStruct() => "acceleration_structure",
    }
}
