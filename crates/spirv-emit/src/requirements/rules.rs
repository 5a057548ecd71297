//! What types, variables and instructions need, where that takes more than a look in a table.

use hlslc_ir::{ExecutionMode, Flags, GlslOp, ImageType, Type, TypeKind, Value};
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability, Decoration, Dim, ExecutionModel, GroupOperation, ImageFormat, Op, StorageClass};

use super::Extension;
use super::tables::{self, Descriptor};
use crate::emitter::Emitter;

/// The `sampled` operand of an image that is used without a sampler.
const STORAGE: u8 = 2;
const FORCE_TWO_STATE_MICROMAP: u32 = 0x400;

impl Emitter<'_> {
    pub fn require_for_model(&mut self, model: ExecutionModel) {
        self.require(tables::of_model(model));
    }

    pub fn require_for_mode(&mut self, mode: &ExecutionMode) {
        self.require(tables::of_mode(mode.mode));
        self.require_extension(tables::extension_of_mode(mode.mode));
        if self.has_ids(&mode.operands) {
            self.require_version(2, "an execution mode with constant operands");
        }
    }

    pub fn require_for_built_in(&mut self, built_in: BuiltIn, model: ExecutionModel) {
        self.require(tables::of_built_in(built_in, model, self.options.target.spirv));
    }

    pub fn require_for_decoration(&mut self, kind: Decoration) {
        self.require(tables::of_decoration(kind));
        self.require_extension(tables::extension_of_decoration(kind));
        if kind == Decoration::UserTypeGOOGLE {
            // It provides `OpDecorateString`.
            self.require_extension(Extension::HlslFunctionality);
        }
    }

    pub fn require_for_glsl_operation(&mut self, op: GlslOp) {
        self.require(tables::of_glsl_operation(op));
    }

    pub fn require_for_type(&mut self, ty: Type) {
        let kind = &self.spelt_out(ty);
        self.requirements.has_16_bit_types |= is_16_bit(kind);
        match *kind {
            TypeKind::Int { width: 8, .. } => self.require(Capability::Int8),
            TypeKind::Int { width: 16, .. } => self.require(Capability::Int16),
            TypeKind::Int { width: 64, .. } => self.require(Capability::Int64),
            TypeKind::Float { width: 16 } => self.require(Capability::Float16),
            TypeKind::Float { width: 64 } => self.require(Capability::Float64),
            TypeKind::Image(image) => self.require_for_image(image),
            TypeKind::RayQuery => self.require(Capability::RayQueryKHR),
            TypeKind::AccelerationStructure => self.requirements.acceleration_structure = Some(self.location),
            TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                self.require(Capability::PhysicalStorageBufferAddresses);
            }
            TypeKind::Pointer { class: StorageClass::StorageBuffer, .. } => {
                self.require_extension(Extension::StorageBufferClass)
            }
            _ => {}
        }
    }

    /// The kind of a type, seeing through numbers that are written as inline SPIR-V.
    fn spelt_out(&self, ty: Type) -> TypeKind {
        let kind = self.module.kind(ty);
        let TypeKind::Opaque { opcode, operands } = kind else { return kind.clone() };
        match (Op::from_u32(*opcode), operands.first().and_then(|width| width.small_literal())) {
            (Some(Op::TypeInt), Some(width)) => TypeKind::Int { width: width as u8, signed: false },
            (Some(Op::TypeFloat), Some(width)) if operands.len() == 1 => TypeKind::Float { width: width as u8 },
            _ => kind.clone(),
        }
    }

    fn require_for_image(&mut self, image: ImageType) {
        let is_storage = image.sampled == STORAGE && image.dim != Dim::DimSubpassData;
        self.require(tables::of_dimension(image.dim, is_storage));
        self.require(tables::of_format(image.format));
        let conditions = [
            (self.module.bit_width(image.sampled_type) == 64, Capability::Int64ImageEXT),
            (is_storage && image.multisampled, Capability::StorageImageMultisample),
            (is_storage && image.multisampled && image.arrayed, Capability::ImageMSArray),
            (is_storage && image.dim == Dim::DimCube && image.arrayed, Capability::ImageCubeArray),
        ];
        conditions.into_iter().for_each(|(holds, capability)| self.require(holds.then_some(capability)));
    }

    pub fn require_for_variable(&mut self, class: StorageClass, pointee: Type) {
        if matches!(self.module.kind(pointee), TypeKind::RuntimeArray { .. }) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        self.require_for_contents(class, pointee);
    }

    /// What memory of this class needs to hold a `pointee`.
    pub fn require_for_contents(&mut self, class: StorageClass, pointee: Type) {
        if self.requirements.has_16_bit_types && self.holds_16_bits(pointee, &mut FxHashSet::default()) {
            self.require(match (class, self.descriptor(class, pointee)) {
                (StorageClass::Input | StorageClass::Output, _) => Some(Capability::StorageInputOutput16),
                (StorageClass::PushConstant, _) => Some(Capability::StoragePushConstant16),
                (_, Some(Descriptor::UniformBuffer)) => Some(Capability::UniformAndStorageBuffer16BitAccess),
                (_, Some(Descriptor::StorageBuffer)) => Some(Capability::StorageBuffer16BitAccess),
                _ => None,
            });
        }
    }

    fn holds_16_bits(&self, ty: Type, seen: &mut FxHashSet<Type>) -> bool {
        match self.module.kind(self.innermost_element(ty)) {
            TypeKind::Struct(data) => {
                seen.insert(ty) && data.members.iter().any(|member| self.holds_16_bits(member.ty, seen))
            }
            TypeKind::Vector { element: part, .. } | TypeKind::Matrix { column: part, .. } => {
                self.holds_16_bits(*part, seen)
            }
            kind => is_16_bit(kind),
        }
    }

    /// The kind of descriptor that a variable, or each element of it, is bound to.
    fn descriptor(&self, class: StorageClass, pointee: Type) -> Option<Descriptor> {
        Some(match (class, self.module.kind(self.innermost_element(pointee))) {
            (StorageClass::StorageBuffer, _) => Descriptor::StorageBuffer,
            (StorageClass::Uniform, TypeKind::Struct(data)) => {
                let is_storage = data.decorations.iter().any(|decoration| decoration.kind == Decoration::BufferBlock);
                if is_storage { Descriptor::StorageBuffer } else { Descriptor::UniformBuffer }
            }
            (StorageClass::UniformConstant, TypeKind::Sampler) => Descriptor::SampledImage,
            (StorageClass::UniformConstant, TypeKind::SampledImage { image }) => return self.descriptor(class, *image),
            (StorageClass::UniformConstant, TypeKind::Image(image)) => match (image.dim, image.sampled == STORAGE) {
                (Dim::DimSubpassData, _) => Descriptor::InputAttachment,
                (Dim::DimBuffer, true) => Descriptor::StorageTexelBuffer,
                (Dim::DimBuffer, false) => Descriptor::UniformTexelBuffer,
                (_, true) => Descriptor::StorageImage,
                (_, false) => Descriptor::SampledImage,
            },
            _ => return None,
        })
    }

    #[inline]
    pub fn require_for_operation(&mut self, inst: Value, op: Op, operands: &[Value]) {
        match op {
            Op::Load | Op::Store | Op::CompositeExtract | Op::CompositeConstruct | Op::FMul | Op::FAdd => {}
            Op::AccessChain | Op::InBoundsAccessChain => self.require_for_indexing(inst, operands),
            _ => self.require_for_other_operation(op, operands),
        }
    }

    fn require_for_other_operation(&mut self, op: Op, operands: &[Value]) {
        let module = self.module;
        self.require(tables::of_operation(op));
        let Some(&first) = operands.first() else { return };
        let literal = || operands.iter().find_map(|operand| operand.small_literal());
        match op {
            _ if (Op::ImageSampleImplicitLod..=Op::ImageWrite).contains(&op)
                || (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseDrefGather).contains(&op)
                || op == Op::ImageSparseRead =>
            {
                self.require_for_image_access(op, module.ty(first), literal().unwrap_or(0));
            }
            Op::TraceRayKHR => self.check_ray_flags(operands.get(1)),
            Op::RayQueryInitializeKHR => self.check_ray_flags(operands.get(2)),
            Op::ImageTexelPointer => self.check_atomic_format(first),
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op) => {
                let is_wide = module.as_pointer(module.ty(first)).is_some_and(|(_, ty)| module.bit_width(ty) == 64);
                self.require(is_wide.then_some(Capability::Int64Atomics));
            }
            _ if (Op::GroupNonUniformIAdd..=Op::GroupNonUniformLogicalXor).contains(&op) => {
                self.require(literal().and_then(GroupOperation::from_u32).map(tables::of_group_operation));
            }
            _ if (Op::SDot..=Op::SUDotAccSat).contains(&op) && literal().is_some() => {
                self.require(Capability::DotProductInput4x8BitPacked);
            }
            _ => {}
        }
    }

    /// Reports the flag of Shader Model 6.9, unless inline SPIR-V has declared what it needs.
    fn check_ray_flags(&mut self, flags: Option<&Value>) {
        let flags = flags.and_then(|&flags| self.module.as_constant(flags)).unwrap_or(0) as u32;
        let is_declared = self.module.capabilities.contains(&(Capability::RayTracingOpacityMicromapEXT as u32));
        if flags & FORCE_TWO_STATE_MICROMAP != 0 && !is_declared {
            self.error(format!(
                "the ray flag {FORCE_TWO_STATE_MICROMAP:#x} is for opacity micromaps, which are not supported"
            ));
        }
    }

    /// Reports an image whose texels Vulkan has no atomic operations on.
    pub fn check_atomic_format(&mut self, pointer: Value) {
        use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        if let Some((_, image)) = self.module.as_pointer(self.module.ty(pointer))
            && let TypeKind::Image(image) = self.module.kind(image)
            && !matches!(image.format, R32f | R32i | R32ui | R64i | R64ui)
        {
            let formats = "r32ui, r32i, r32f, r64ui or r64i";
            self.error(format!(
                "an atomic operation needs an image of format {formats}; state it with vk::image_format"
            ));
        }
    }

    fn require_for_image_access(&mut self, op: Op, image: Type, mask: u32) {
        for (operands, capability) in tables::OF_IMAGE_OPERANDS {
            self.require((mask & operands.bits() != 0).then_some(capability));
        }
        if let TypeKind::Image(image) = self.module.kind(image)
            && image.format == ImageFormat::Unknown
            && image.dim != Dim::DimSubpassData
        {
            self.require(tables::of_formatless_access(op));
        }
    }

    /// Vulkan has a feature for each way of choosing from each kind of descriptor array.
    fn require_for_indexing(&mut self, chain: Value, operands: &[Value]) {
        let module = self.module;
        let [base, index, ..] = *operands else { return };
        if !base.is_item() || !index.is_inst() {
            return;
        }
        let Some((class, pointee)) = module.as_pointer(module.ty(base)) else { return };
        if let Some(descriptor) = self.descriptor(class, pointee) {
            let (dynamic, non_uniform) = descriptor.indexing();
            self.require(if module.flags(chain).contains(Flags::NON_UNIFORM) { non_uniform } else { dynamic });
        }
    }
}

fn is_16_bit(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Int { width: 16, .. } | TypeKind::Float { width: 16 })
}
