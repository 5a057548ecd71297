//! Reflection in the form that `glslang -q` prints, with OpenGL's numbers for types.

use super::{Binding, DescriptorType, Image, Reflection, Scalar, Type, Variable};

/// The most members that are listed for one block, since nested structs multiply.
const MAX_MEMBERS: usize = 1 << 16;

/// One line of the output.
#[derive(Default)]
struct Line {
    name: String,
    offset: i64,
    type_code: u32,
    size: u32,
    index: i64,
    binding: i64,
    /// What follows the common fields; each is left out if it has no value.
    extras: Vec<(&'static str, Option<u64>)>,
}

impl Reflection {
    /// What the module uses, as `glslang -q --reflect-all-block-variables` lists it.
    pub fn to_glslang_text(&self) -> String {
        let (mut uniforms, mut blocks) = (Vec::new(), Vec::new());
        let used = || self.bindings.iter().filter(|binding| binding.used);
        let buffers = used().filter(|binding| binding.image.is_none() && is_buffer(binding));
        for (index, binding) in (0..).zip(buffers.clone()) {
            let is_named = !matches!(binding.hlsl_type.as_str(), "cbuffer" | "tbuffer");
            let mut block = self.block(&binding.name, is_named, binding.layout, index, &mut uniforms);
            let counter = buffers.clone().position(|other| Some(&other.name) == binding.counter.as_ref());
            block.extras.insert(0, ("counter", counter.map(|counter| counter as u64)));
            blocks.push(Line { binding: binding.binding.into(), ..block });
        }
        for constants in self.push_constants.iter().filter(|constants| constants.used) {
            blocks.push(self.block(&constants.name, true, Some(constants.layout), blocks.len() as i64, &mut uniforms));
        }
        uniforms.extend(used().filter(|binding| !is_buffer(binding)).map(handle));

        let Some(entry) = self.entry_points.first() else { return String::new() };
        let stages =
            ["vertex", "hull", "domain", "geometry", "pixel", "compute"].iter().position(|&stage| stage == entry.stage);
        // glslang lists the two ends of a whole pipeline only.
        let end = |stage, variables: &[Variable]| {
            variables.iter().filter(|v| v.used && entry.stage == stage).map(pipeline_variable).collect()
        };
        let sections: [(&str, Vec<Line>); 6] = [
            ("Uniform", uniforms),
            ("Uniform block", blocks),
            ("Buffer variable", Vec::new()),
            ("Buffer block", Vec::new()),
            ("Pipeline input", end("vertex", &entry.inputs)),
            ("Pipeline output", end("pixel", &entry.outputs)),
        ];
        let mut text = String::new();
        for (title, lines) in sections {
            let lines: String = lines.iter().map(|line| line.render(1 << stages.unwrap_or(0))).collect();
            text += &format!("{title} reflection:\n{lines}\n");
        }
        if let Some(size @ [(2..), ..]) = entry.workgroup_size {
            let axes = ['X', 'Y', 'Z'].into_iter().zip(size).filter(|(_, size)| *size > 1);
            text.extend(axes.map(|(axis, size)| format!("Local size {axis}: {size}\n")).chain(["\n".into()]));
        }
        text
    }

    /// The line of a block, whose members go to `uniforms`. A block without a layout is a counter.
    fn block(&self, name: &str, is_named: bool, layout: Option<usize>, index: i64, uniforms: &mut Vec<Line>) -> Line {
        let mut members = Vec::new();
        let prefix = if is_named { format!("{name}.") } else { String::new() };
        match layout {
            Some(layout) => self.members(layout, &prefix, 0, None, &mut members),
            None => members.push(Line { name: prefix + "@count", type_code: 0x1405, size: 1, ..Line::default() }),
        }
        let extras = vec![("numMembers", Some(members.len() as u64))];
        uniforms.extend(members.into_iter().map(|member| Line { index, binding: -1, ..member }));
        let size = layout.map_or(4, |layout| self.layouts[layout].size);
        Line { name: name.into(), offset: -1, type_code: u32::MAX, size, index, binding: -1, extras }
    }

    fn members(&self, layout: usize, prefix: &str, base: u32, outer_stride: Option<u32>, lines: &mut Vec<Line>) {
        for member in &self.layouts[layout].members {
            let name = format!("{prefix}{}", if member.name.is_empty() { "@data" } else { &member.name });
            let (offset, outer_stride) = (base + member.offset, outer_stride.or(member.array_strides.first().copied()));
            match member.layout {
                _ if lines.len() >= MAX_MEMBERS => return,
                Some(inner) => self.members(inner, &(name + "."), offset, outer_stride, lines),
                None => {
                    let strides =
                        [("arrayStride", member.array_strides.last().copied()), ("topLevelArrayStride", outer_stride)];
                    let extras = strides.map(|(label, stride)| (label, stride.map(u64::from))).into();
                    lines.push(Line { name, offset: offset.into(), extras, ..typed(&member.ty) });
                }
            }
        }
    }
}

impl Line {
    fn render(&self, stages: u32) -> String {
        let Line { name, offset, type_code, size, index, binding, extras } = self;
        let extras: String =
            extras.iter().filter_map(|(label, value)| Some(format!(", {label} {}", (*value)?))).collect();
        format!(
            "{name}: offset {offset}, type {type_code:x}, size {size}, index {index}, binding {binding}, stages {stages}{extras}\n"
        )
    }
}

fn is_buffer(binding: &Binding) -> bool {
    matches!(binding.descriptor_type, DescriptorType::UniformBuffer | DescriptorType::StorageBuffer)
}

fn typed(ty: &Type) -> Line {
    Line { type_code: numeric_code(ty), size: ty.array.last().copied().unwrap_or(1), ..Line::default() }
}

fn pipeline_variable(variable: &Variable) -> Line {
    Line { name: variable.name.clone(), binding: -1, ..typed(&variable.ty) }
}

fn handle(binding: &Binding) -> Line {
    let is_storage =
        matches!(binding.descriptor_type, DescriptorType::StorageImage | DescriptorType::StorageTexelBuffer);
    let type_code = binding.image.as_ref().map_or(0, |image| image_code(image, is_storage));
    let (name, size) = (binding.name.clone(), binding.count);
    Line { name, offset: -1, type_code, size, index: -1, binding: binding.binding.into(), extras: Vec::new() }
}

fn numeric_code(ty: &Type) -> u32 {
    /// The order of OpenGL's matrix types, by HLSL's rows and columns.
    const MATRICES: [(u8, u8); 9] = [(2, 2), (3, 3), (4, 4), (2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)];
    // The codes of the scalar, the two-component vector, the first square matrix and the first other matrix.
    let (scalar, vector, matrices) = match ty.scalar {
        None => return 0,
        Some(Scalar::Bool) => (0x8b56, 0x8b57, None),
        Some(Scalar::Int16) => (0x8fe4, 0x8fe5, None),
        Some(Scalar::Int32) => (0x1404, 0x8b53, None),
        Some(Scalar::Int64) => (0x140e, 0x8fe9, None),
        Some(Scalar::Uint16) => (0x8ff0, 0x8ff1, None),
        Some(Scalar::Uint32) => (0x1405, 0x8dc6, None),
        Some(Scalar::Uint64) => (0x140f, 0x8ff5, None),
        Some(Scalar::Float16) => (0x8ff8, 0x8ff9, Some((0x91c5, 0x91c8))),
        Some(Scalar::Float32) => (0x1406, 0x8b50, Some((0x8b5a, 0x8b65))),
        Some(Scalar::Float64) => (0x140a, 0x8ffc, Some((0x8f46, 0x8f49))),
    };
    match ((0..).zip(MATRICES).find(|(_, shape)| *shape == (ty.rows, ty.columns)), matrices) {
        (Some((position @ ..3, _)), Some((square, _))) => square + position,
        (Some((position, _)), Some((_, other))) => other + position - 3,
        (Some(_), None) => 0,
        (None, _) if ty.rows * ty.columns == 1 => scalar,
        (None, _) => vector + u32::from(ty.rows * ty.columns) - 2,
    }
}

fn image_code(image: &Image, is_storage: bool) -> u32 {
    /// For each shape: the sampled float, int and uint types, and the float storage image.
    const CODES: [(&str, [u32; 3], u32); 10] = [
        ("Texture1D", [0x8b5d, 0x8dc9, 0x8dd1], 0x904c),
        ("Texture2D", [0x8b5e, 0x8dca, 0x8dd2], 0x904d),
        ("Texture3D", [0x8b5f, 0x8dcb, 0x8dd3], 0x904e),
        ("TextureCube", [0x8b60, 0x8dcc, 0x8dd4], 0x9050),
        ("Buffer", [0x8dc2, 0x8dd0, 0x8dd8], 0x9051),
        ("Texture1DArray", [0x8dc0, 0x8dce, 0x8dd6], 0x9052),
        ("Texture2DArray", [0x8dc1, 0x8dcf, 0x8dd7], 0x9053),
        ("TextureCubeArray", [0x900c, 0x900e, 0x900f], 0x9054),
        ("Texture2DMS", [0x9108, 0x9109, 0x910a], 0x9055),
        ("Texture2DMSArray", [0x910b, 0x910c, 0x910d], 0x9056),
    ];
    /// OpenGL has this many float storage image types, then as many int and uint ones.
    const STORAGE_SHAPES: u32 = 11;
    let family = match image.texel.scalar {
        Some(Scalar::Int16 | Scalar::Int32 | Scalar::Int64) => 1,
        Some(Scalar::Uint16 | Scalar::Uint32 | Scalar::Uint64 | Scalar::Bool) => 2,
        _ => 0,
    };
    let codes = CODES.iter().find(|(shape, ..)| *shape == image.shape);
    codes.map_or(
        0,
        |(_, sampled, storage)| if is_storage { storage + family * STORAGE_SHAPES } else { sampled[family as usize] },
    )
}
