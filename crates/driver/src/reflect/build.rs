//! Turns what lowering knows of the interface into a [`Reflection`].

use hlsl_lower::description::{self, Description, Resource, ResourceKind, StageVariable};
use hlsl_lower::layout::{self, MemberLayout, Parts};
use hlsl_sema::{hir, types};
use hlslc_ir::spirv::ExecutionMode;
use hlslc_ir::{Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

/// The reflection of the optimised `module`.
pub(crate) fn reflect(description: &Description, module: &Module) -> Reflection {
    let present = module.globals.iter().copied().collect();
    let mut builder = Builder { present, layouts: Vec::new(), layout_of: FxHashMap::default() };
    let mut blocks = |kind| -> Vec<Block> {
        let resources = description.resources.iter().filter(|resource| resource.kind == kind);
        resources.filter_map(|resource| builder.block(resource)).collect()
    };
    let (push_constants, shader_records) = (blocks(ResourceKind::PushConstants), blocks(ResourceKind::ShaderRecord));
    let resources = &description.resources;
    let mut bindings: Vec<Binding> =
        resources.iter().filter_map(|resource| builder.binding(resource, resources)).collect();
    bindings.sort_by_key(|binding| (binding.set, binding.binding));
    Reflection {
        version: VERSION,
        entry_points: description.entry_points.iter().map(|entry| builder.entry_point(entry)).collect(),
        bindings,
        push_constants,
        shader_records,
        specialization_constants: description.specialisation_constants.iter().map(specialization_constant).collect(),
        layouts: builder.layouts,
    }
}

struct Builder {
    /// The variables that survived the optimiser.
    present: FxHashSet<Value>,
    layouts: Vec<Layout>,
    /// Lowering shares the members of equal structs, so their address identifies a layout.
    layout_of: FxHashMap<*const MemberLayout, usize>,
}

impl Builder {
    fn entry_point(&self, entry: &description::EntryPoint) -> EntryPoint {
        let side = |is_output| entry.variables.iter().filter(move |variable| variable.is_output == is_output);
        let size =
            entry.modes.iter().find(|(mode, _)| matches!(mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId));
        EntryPoint {
            name: entry.name.to_string(),
            stage: format!("{:?}", entry.stage).to_lowercase(),
            workgroup_size: size.and_then(|(_, size)| size[..].try_into().ok()),
            inputs: side(false).map(|variable| self.variable(variable)).collect(),
            outputs: side(true).map(|variable| self.variable(variable)).collect(),
        }
    }

    fn variable(&self, variable: &StageVariable) -> Variable {
        Variable {
            name: variable.name.to_string(),
            semantic: variable.semantic.as_ref().map(ToString::to_string),
            ty: describe_type(&variable.ty),
            vertices: variable.vertices,
            location: variable.location,
            component: variable.component,
            built_in: variable.built_in.map(|built_in| format!("{built_in:?}")),
            qualifiers: variable.qualifiers.iter().map(|qualifier| format!("{qualifier:?}")).collect(),
            used: self.present.contains(&variable.variable),
        }
    }

    fn is_used(&self, resource: &Resource) -> bool {
        resource.variable.is_some_and(|variable| self.present.contains(&variable))
    }

    fn block(&mut self, resource: &Resource) -> Option<Block> {
        let layout = self.layout(resource.layout.as_ref()?)?;
        Some(Block { name: resource.name.to_string(), layout, used: self.is_used(resource) })
    }

    fn binding(&mut self, resource: &Resource, all: &[Resource]) -> Option<Binding> {
        let (place, ResourceKind::Descriptor(descriptor_type)) = (resource.binding?, resource.kind) else {
            return None;
        };
        let hlsl_type = match (resource.ty.innermost(), descriptor_type) {
            (types::Type::Void, DescriptorType::UniformBuffer) => "cbuffer".into(),
            (types::Type::Void, _) => "tbuffer".into(),
            (_, DescriptorType::StorageBuffer) if resource.layout.is_none() => "counter".into(),
            (ty, _) => ty.to_string(),
        };
        let image = resource.ty.innermost().as_object().and_then(|object| match object.kind {
            types::ObjectKind::Texture(shape, _) | types::ObjectKind::SampledTexture(shape) => {
                Some(Image { shape: shape.name().into(), texel: describe_type(&object.element) })
            }
            _ => None,
        });
        Some(Binding {
            name: resource.name.to_string(),
            set: place.set,
            binding: place.binding,
            descriptor_type,
            count: if resource.ty.as_array().is_some() { resource.ty.flat_len() as u32 } else { 1 },
            hlsl_type,
            image,
            layout: resource.layout.as_ref().and_then(|layout| self.layout(layout)),
            counter: resource.counter.map(|counter| all[counter].name.to_string()),
            used: self.is_used(resource),
        })
    }

    /// The index of a struct's layout.
    fn layout(&mut self, layout: &layout::Layout) -> Option<usize> {
        let Parts::Struct(members) = &layout.parts else { return None };
        if let Some(&known) = self.layout_of.get(&members.as_ptr()) {
            return Some(known);
        }
        let described =
            Layout { size: layout.size, members: members.iter().map(|member| self.member(member)).collect() };
        self.layout_of.insert(members.as_ptr(), self.layouts.len());
        self.layouts.push(described);
        Some(self.layouts.len() - 1)
    }

    fn member(&mut self, member: &MemberLayout) -> Member {
        let (mut innermost, mut array_strides) = (&member.layout, Vec::new());
        while let Parts::Array { stride, element } = &innermost.parts {
            array_strides.push(*stride);
            innermost = element;
        }
        let matrix = innermost.matrix();
        Member {
            name: member.name.trim_start_matches("@data").into(),
            ty: describe_type(&member.ty),
            offset: member.offset,
            size: member.layout.size,
            array_strides,
            matrix_stride: matrix.map(|(stride, _)| stride),
            row_major: matrix.map(|(_, major)| major == types::Major::Row),
            layout: self.layout(innermost),
        }
    }
}

fn describe_type(ty: &types::Type) -> Type {
    let levels = std::iter::successors(ty.as_array(), |array| array.element.as_array());
    let (rows, columns) = match *ty.innermost() {
        types::Type::Matrix(_, rows, columns) => (rows, columns),
        types::Type::Vector(_, components) => (1, components),
        _ => (1, 1),
    };
    let array = levels.map(|array| array.length.unwrap_or(0)).collect();
    Type { name: ty.to_string(), scalar: ty.innermost().scalar().map(describe_scalar), rows, columns, array }
}

fn describe_scalar(scalar: types::Scalar) -> Scalar {
    use Scalar::*;
    let widths = match scalar {
        types::Scalar::Bool => [Bool; 3],
        _ if scalar.is_float() => [Float16, Float32, Float64],
        _ if scalar.is_signed() => [Int16, Int32, Int64],
        _ => [Uint16, Uint32, Uint64],
    };
    widths[scalar.bits() as usize / 32]
}

fn specialization_constant(constant: &description::SpecialisationConstant) -> SpecializationConstant {
    let ty = describe_type(&constant.ty);
    let default = match constant.default {
        hir::Value::Bool(value) => value.into(),
        hir::Value::Int(value) if ty.scalar == Some(Scalar::Uint64) => value.cast_unsigned().into(),
        hir::Value::Int(value) => value.into(),
        hir::Value::Float(value) => value.into(),
    };
    SpecializationConstant { name: constant.name.to_string(), id: constant.id, ty, default }
}
