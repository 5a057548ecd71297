//! The operands and opcodes of SPIR-V's instructions that read images.

use hlsl_sema::intrinsics::Role;
use hlslc_ir::spirv::{ImageOperands, Op as S};
use hlslc_ir::{Builder, ImageType, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::ops::{Ops, Values};

/// Everything that a read may take beyond the image and the location.
#[derive(Clone, Default)]
pub(super) struct Access {
    pub sampler: Option<Value>,
    pub reference: Option<Value>,
    pub bias: Option<Value>,
    pub level: Option<Value>,
    pub gradients: Values,
    pub offsets: Values,
    pub sample: Option<Value>,
    pub clamp: Option<Value>,
    /// Whether the residency status is wanted.
    pub is_sparse: bool,
}

impl Access {
    /// Sorts a method's `in` arguments by role, and gives the location beside them.
    pub fn new(roles: impl Iterator<Item = Role>, args: &[Value], is_sparse: bool) -> (Access, Option<Value>) {
        let (mut access, mut location) = (Access { is_sparse, ..Access::default() }, None);
        for (role, &value) in roles.zip(args) {
            match role {
                Role::Location => location = Some(value),
                Role::Sampler => access.sampler = Some(value),
                Role::Reference => access.reference = Some(value),
                Role::Bias => access.bias = Some(value),
                Role::Level => access.level = Some(value),
                Role::Gradient => access.gradients.push(value),
                Role::Offset => access.offsets.push(value),
                Role::Sample => access.sample = Some(value),
                Role::Clamp => access.clamp = Some(value),
                _ => {}
            }
        }
        (access, location)
    }

    pub fn has_implicit_level(&self) -> bool {
        self.level.is_none() && self.gradients.is_empty()
    }

    /// Appends the mask of image operands and their values, if there are any.
    ///
    /// The optimiser marks an offset constant if it folds to one, and otherwise allows it only in a gather.
    pub fn append_operands(&self, b: &mut Builder, operands: &mut SmallVec<Value, 8>) {
        let is_zero = |b: &mut Builder, value: Value| {
            let ty = b.ty(value);
            value == b.zero(ty)
        };
        let (offset, offsets) = match self.offsets[..] {
            [] => (None, None),
            [only] => (Some(only).filter(|&only| !is_zero(b, only)), None),
            _ => (None, Some(b.join(&self.offsets))),
        };
        let is_constant = offset.is_some_and(|offset| offset.is_item());
        let offset_bit = if is_constant { ImageOperands::CONST_OFFSET } else { ImageOperands::OFFSET };
        let groups = [
            (ImageOperands::BIAS, self.bias.as_slice()),
            (ImageOperands::LOD, self.level.as_slice()),
            (ImageOperands::GRAD, &self.gradients),
            (offset_bit, offset.as_slice()),
            (ImageOperands::CONST_OFFSETS, offsets.as_slice()),
            (ImageOperands::SAMPLE, self.sample.as_slice()),
            (ImageOperands::MIN_LOD, self.clamp.as_slice()),
        ];
        let present = groups.iter().filter(|(_, values)| !values.is_empty());
        let mask = present.clone().fold(0, |mask, (bit, _)| mask | bit.bits());
        if mask != 0 {
            operands.push(Value::literal(mask));
            operands.extend(present.flat_map(|(_, values)| values.iter().copied()));
        }
    }

    /// Emits the plain or the sparse opcode, and gives the texel and then any status.
    pub fn read(&self, b: &mut Builder, [plain, sparse]: [S; 2], texel: Type, leading: &[Value]) -> Values {
        let mut operands = SmallVec::from(leading);
        self.append_operands(b, &mut operands);
        if !self.is_sparse {
            return SmallVec::from([b.emit(plain, texel, &operands)]);
        }
        let ty = b.tuple_type(&[Type::U32, texel]);
        let pair = b.emit(sparse, ty, &operands);
        SmallVec::from([b.extract(pair, 1), b.extract(pair, 0)])
    }
}

/// The description of an image or of a sampled image.
pub(super) fn image_type(b: &Builder, ty: Type) -> ImageType {
    match *b.kind(ty) {
        TypeKind::Image(image) => image,
        TypeKind::SampledImage { image } => image_type(b, image),
        ref other => unreachable!("{other:?} is not an image"),
    }
}

/// The type of the four components that a read of `image` gives.
pub(super) fn texel_type(b: &mut Builder, image: Value) -> Type {
    let component = image_type(b, b.ty(image)).sampled_type;
    b.vector_type(component, 4)
}

/// `texture` without the sampler that it may include.
pub(super) fn bare_image(b: &mut Builder, texture: Value) -> Value {
    let TypeKind::SampledImage { image } = *b.kind(b.ty(texture)) else { return texture };
    b.emit(S::Image, image, &[texture])
}

/// `texture` with a sampler, unless it includes one.
pub(super) fn sampled_image(b: &mut Builder, texture: Value, sampler: Option<Value>) -> Value {
    let image = b.ty(texture);
    match (b.kind(image), sampler) {
        (TypeKind::Image(_), Some(sampler)) => {
            let ty = b.intern_type(TypeKind::SampledImage { image });
            b.emit(S::SampledImage, ty, &[texture, sampler])
        }
        _ => texture,
    }
}
