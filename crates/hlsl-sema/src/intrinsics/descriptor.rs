//! What a row of the table is made of.
//!
//! A row has one element slot, one shape slot and three size slots. Parameters that mention a slot
//! bind it together, and the result refers back to it.

use super::Namespace;
use crate::decl::ParamMode;
use crate::types::{Access, ObjectKind, Scalar, TextureShape, Type};

/// The most parameters that a row has.
const MAX_PARAMETERS: usize = 8;

/// One overload.
pub(super) struct Row {
    pub owner: Owner,
    /// What the element slot may hold.
    pub class: Class,
    parameters: [Descriptor; MAX_PARAMETERS],
    required: u8,
    count: u8,
    pub result: Descriptor,
}

/// A parameter that a row has on a particular object.
#[derive(Clone, Copy)]
pub(super) struct Present {
    pub descriptor: Descriptor,
    /// The position among all the row's parameters.
    pub index: usize,
    pub is_optional: bool,
}

impl Row {
    pub const fn new(
        owner: Owner,
        class: Class,
        required: &[Descriptor],
        optional: &[Descriptor],
        result: Descriptor,
    ) -> Row {
        let mut parameters = [Descriptor::VOID; MAX_PARAMETERS];
        let (head, tail) = parameters.split_at_mut(required.len());
        head.copy_from_slice(required);
        tail.split_at_mut(optional.len()).0.copy_from_slice(optional);
        let count = (required.len() + optional.len()) as u8;
        Row { owner, class, parameters, required: required.len() as u8, count, result }
    }

    /// The parameters that apply to `object`: a cube map takes no offset, for one.
    pub fn parameters(&self, object: Option<ObjectKind>) -> impl Iterator<Item = Present> + Clone {
        let all = self.parameters[..self.count.into()].iter().enumerate();
        all.filter(move |(_, descriptor)| object.is_none_or(|kind| descriptor.role.applies_to(kind)))
            .map(|(index, &descriptor)| Present { descriptor, index, is_optional: index >= self.required.into() })
    }
}

/// The namespace or the family of objects that a row belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Global,
    /// Global, but only in glslang's dialect.
    Glslang,
    Vk,
    Texture,
    TypedBuffer,
    Feedback,
    Addressed,
    Filtered,
    Compared,
    Gathered,
    Planar,
    Multisampled,
    Subpass,
    Bytes,
    WritableBytes,
    Elements,
    Structured,
    Counted,
    Append,
    Consume,
    Stream,
    Query,
    Pointer,
}

impl Owner {
    pub fn is_in(self, namespace: Namespace) -> bool {
        match namespace {
            Namespace::Global => matches!(self, Owner::Global | Owner::Glslang),
            Namespace::Vk => self == Owner::Vk,
        }
    }

    /// Whether `object` belongs to the family.
    pub fn has(self, object: &Type) -> bool {
        use {ObjectKind as Kind, TextureShape::*};
        let Some(kind) = object.object_kind() else { return false };
        let shape = texture_shape(kind);
        let filtered = shape.filter(|_| has_levels(kind));
        match self {
            Owner::Global | Owner::Glslang | Owner::Vk => false,
            Owner::Texture => shape.is_some_and(|shape| shape != Buffer),
            Owner::TypedBuffer => shape == Some(Buffer),
            Owner::Feedback => matches!(kind, Kind::FeedbackTexture(_)),
            Owner::Addressed => shape.is_some_and(|shape| !shape.is_cube()),
            Owner::Filtered => filtered.is_some(),
            Owner::Compared => filtered.is_some_and(|shape| shape != D3),
            Owner::Gathered => matches!(filtered, Some(D2 | D2Array | Cube | CubeArray)),
            Owner::Planar => matches!(filtered, Some(D2 | D2Array)),
            Owner::Multisampled => shape.is_some_and(TextureShape::is_multisampled),
            Owner::Subpass => matches!(kind, Kind::SubpassInput { .. }),
            Owner::Bytes => matches!(kind, Kind::ByteAddressBuffer(_)),
            Owner::WritableBytes => matches!(kind, Kind::ByteAddressBuffer(_)) && kind.is_writable(),
            Owner::Elements => matches!(kind, Kind::StructuredBuffer(_) | Kind::AppendBuffer | Kind::ConsumeBuffer),
            Owner::Structured => matches!(kind, Kind::StructuredBuffer(_)),
            Owner::Counted => matches!(kind, Kind::StructuredBuffer(_)) && kind.is_writable(),
            Owner::Append => kind == Kind::AppendBuffer,
            Owner::Consume => kind == Kind::ConsumeBuffer,
            Owner::Stream => matches!(kind, Kind::Stream(_)),
            Owner::Query => kind == Kind::RayQuery,
            Owner::Pointer => kind == Kind::BufferPointer,
        }
    }
}

/// The shape of a texture or typed buffer, with or without a sampler of its own.
pub fn texture_shape(kind: ObjectKind) -> Option<TextureShape> {
    match kind {
        ObjectKind::Texture(shape, _) | ObjectKind::SampledTexture(shape) => Some(shape),
        _ => None,
    }
}

/// Whether the object is a texture with mip levels, which is also what can be sampled.
pub fn has_levels(kind: ObjectKind) -> bool {
    let has_room = |shape: TextureShape| shape != TextureShape::Buffer && !shape.is_multisampled();
    matches!(kind, ObjectKind::Texture(shape, Access::Read) | ObjectKind::SampledTexture(shape) if has_room(shape))
}

/// The element types that a slot may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Any,
    /// Anything but `bool`.
    Number,
    Floating,
    /// Floating-point types of up to 32 bits.
    Real,
    /// Floating-point types of 32 bits.
    Single,
    Integer,
    Integer32,
    Integer64,
    // The classes below refuse other types, since converting would change the meaning.
    /// As `Number`.
    Attribute,
    Double,
    Signed,
    Unsigned,
    Bits16,
    Bits32,
    AtomicInteger,
    Atomic,
}

impl Class {
    pub fn contains(self, scalar: Scalar) -> bool {
        use Scalar::*;
        match self {
            Class::Any => true,
            Class::Number | Class::Attribute => !matches!(scalar, Bool | PackedI8 | PackedU8),
            Class::Floating => scalar.is_float(),
            Class::Real => scalar.is_float() && scalar != F64,
            Class::Single => matches!(scalar, F32 | Half),
            Class::Integer => matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64),
            Class::Integer32 => matches!(scalar, I32 | U32),
            Class::Integer64 => matches!(scalar, I64 | U64),
            Class::Double => scalar == F64,
            Class::Signed => matches!(scalar, I16 | I32),
            Class::Unsigned => matches!(scalar, U32 | U64),
            Class::Bits16 => scalar.bits() == 16,
            Class::Bits32 => scalar != Bool && scalar.bits() == 32 && !scalar.is_min_precision(),
            Class::AtomicInteger => matches!(scalar, I32 | U32 | I64 | U64),
            Class::Atomic => matches!(scalar, I32 | U32 | I64 | U64 | F32),
        }
    }

    /// Whether arguments of other types are refused rather than converted. Literals always convert.
    pub fn is_strict(self) -> bool {
        use Class::*;
        matches!(self, Attribute | Double | Signed | Unsigned | Bits16 | Bits32 | AtomicInteger | Atomic)
    }

    /// The member of the class that `scalar` converts to.
    pub fn convert(self, scalar: Scalar) -> Scalar {
        let scalar = scalar.concrete();
        match self {
            _ if self.contains(scalar) => scalar,
            Class::Integer | Class::Integer32 | Class::Signed | Class::AtomicInteger | Class::Atomic => Scalar::I32,
            Class::Integer64 => Scalar::I64,
            Class::Double => Scalar::F64,
            Class::Unsigned => Scalar::U32,
            Class::Bits16 if scalar.is_float() => Scalar::F16,
            Class::Bits16 => Scalar::I16,
            Class::Bits32 if scalar.is_signed() => Scalar::I32,
            Class::Number | Class::Bits32 if scalar.is_integer() => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    /// The members, for people.
    pub fn description(self) -> &'static str {
        match self {
            Class::Any => "any scalar type",
            Class::Number | Class::Attribute => "an integer or floating-point type",
            Class::Floating => "half, float or double",
            Class::Real => "half or float",
            Class::Single => "float",
            Class::Integer => "an integer type",
            Class::Integer32 => "int or uint",
            Class::Integer64 => "int64_t or uint64_t",
            Class::Double => "double",
            Class::Signed => "int or int16_t",
            Class::Unsigned => "uint or uint64_t",
            Class::Bits16 => "a 16-bit type",
            Class::Bits32 => "int, uint or float",
            Class::AtomicInteger => "a 32- or 64-bit integer type",
            Class::Atomic => "float or a 32- or 64-bit integer type",
        }
    }
}

/// The type of a parameter or result, and how it is passed.
#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    pub pattern: Pattern,
    pub mode: ParamMode,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pattern {
    Void,
    Numeric(Element, Form),
    /// The object's element type.
    Contents,
    /// The template argument; without one, the argument's type, or `uint` for a result.
    Given,
    /// A `vk::BufferPointer` made from the template arguments.
    GivenPointer,
    /// The argument's own type, which must be of this sort.
    Own(Sort),
    /// Any number of further arguments.
    Rest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Object,
    Sampler,
    ComparisonSampler,
    AnySampler,
    SampledTexture,
    AccelerationStructure,
    BufferPointer,
    Struct,
    RayDesc,
    String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Fixed(Scalar),
    /// `uint`, for arguments of unsigned types only.
    Unsigned,
    /// The element slot, which the argument helps to bind.
    Slot,
    /// The element slot, as other arguments bound it.
    Same,
    /// The scalar type of the object's texels.
    Texel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A scalar. Only glslang cuts a larger argument down to it.
    Scalar,
    /// A scalar that takes no vector or matrix.
    ExactScalar,
    /// The shape slot: a scalar, vector or matrix.
    Slot,
    Vector(Size),
    Matrix(Size, Size),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Fixed(u8),
    /// One of the size slots, bound to the least size that an argument has there.
    Slot(u8),
    /// The texture's number of dimensions.
    Dimensions,
    /// The dimensions and the layer.
    Coordinates,
    /// The dimensions, the layer and the mip level.
    Position,
}

/// What an argument of a texture method means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Other,
    Sampler,
    Location,
    Reference,
    Bias,
    Level,
    Gradient,
    Offset,
    Clamp,
    Sample,
    Status,
    Width,
    Height,
    Depth,
    Layers,
    LevelCount,
    SampleCount,
}

impl Role {
    fn applies_to(self, kind: ObjectKind) -> bool {
        let Some(shape) = texture_shape(kind) else {
            return self != Role::Sample || kind == ObjectKind::SubpassInput { multisampled: true };
        };
        match self {
            Role::Sampler => !matches!(kind, ObjectKind::SampledTexture(_)),
            Role::Offset => !shape.is_cube() && shape != TextureShape::Buffer && !kind.is_writable(),
            Role::Sample | Role::SampleCount => shape.is_multisampled(),
            Role::Height => shape.dimensions() > 1,
            Role::Depth => shape == TextureShape::D3,
            Role::Layers => shape.is_array(),
            _ => true,
        }
    }
}

impl Descriptor {
    pub const VOID: Descriptor = Descriptor::new(Pattern::Void);

    const fn new(pattern: Pattern) -> Descriptor {
        Descriptor { pattern, mode: ParamMode::In, role: Role::Other }
    }

    const fn scalar(element: Element) -> Descriptor {
        Descriptor::new(Pattern::Numeric(element, Form::Scalar))
    }

    const fn fixed(scalar: Scalar) -> Descriptor {
        Descriptor::scalar(Element::Fixed(scalar))
    }

    const fn own(sort: Sort) -> Descriptor {
        Descriptor::new(Pattern::Own(sort))
    }

    const fn with_form(self, form: Form) -> Descriptor {
        let Pattern::Numeric(element, _) = self.pattern else { panic!("only numeric descriptors have a form") };
        Descriptor { pattern: Pattern::Numeric(element, form), ..self }
    }

    const fn playing(self, role: Role) -> Descriptor {
        Descriptor { role, ..self }
    }

    pub const fn shaped(self) -> Descriptor {
        self.with_form(Form::Slot)
    }

    pub const fn exactly(self) -> Descriptor {
        self.with_form(Form::ExactScalar)
    }

    pub const fn of(self, components: u8) -> Descriptor {
        self.vector(Size::Fixed(components))
    }

    pub const fn vector(self, size: Size) -> Descriptor {
        self.with_form(Form::Vector(size))
    }

    pub const fn matrix(self, rows: Size, columns: Size) -> Descriptor {
        self.with_form(Form::Matrix(rows, columns))
    }

    pub const fn out(self) -> Descriptor {
        Descriptor { mode: ParamMode::Out, ..self }
    }

    pub const fn in_out(self) -> Descriptor {
        Descriptor { mode: ParamMode::InOut, ..self }
    }

    pub const fn place(self) -> Descriptor {
        Descriptor { mode: ParamMode::Reference, ..self }
    }
}

/// The words in which the table is written.
pub(super) mod vocabulary {
    use super::{Descriptor as D, Element, Pattern, Role, Scalar, Size, Sort};

    pub const N: Size = Size::Slot(0);
    pub const R: Size = Size::Slot(1);
    pub const C: Size = Size::Slot(2);

    pub const SCALAR: D = D::scalar(Element::Slot);
    pub const VECTOR: D = SCALAR.vector(N);
    pub const T: D = SCALAR.shaped();
    pub const SAME: D = D::scalar(Element::Same);
    pub const TARGET: D = SCALAR.exactly().place();

    pub const BOOL: D = D::fixed(Scalar::Bool);
    pub const INT: D = D::fixed(Scalar::I32);
    pub const UINT: D = D::fixed(Scalar::U32);
    pub const UNSIGNED: D = D::scalar(Element::Unsigned);
    pub const INT16: D = D::fixed(Scalar::I16);
    pub const UINT16: D = D::fixed(Scalar::U16);
    pub const UINT64: D = D::fixed(Scalar::U64);
    pub const PACKED_INT: D = D::fixed(Scalar::PackedI8);
    pub const PACKED_UINT: D = D::fixed(Scalar::PackedU8);
    pub const HALF: D = D::fixed(Scalar::F16);
    pub const FLOAT: D = D::fixed(Scalar::F32);
    pub const DOUBLE: D = D::fixed(Scalar::F64);
    pub const FLOAT3X4: D = FLOAT.matrix(Size::Fixed(3), Size::Fixed(4));
    pub const FLOAT4X3: D = FLOAT.matrix(Size::Fixed(4), Size::Fixed(3));

    pub const CONTENTS: D = D::new(Pattern::Contents);
    pub const GIVEN: D = D::new(Pattern::Given);
    pub const GIVEN_POINTER: D = D::new(Pattern::GivenPointer);
    pub const REST: D = D::new(Pattern::Rest);
    pub const OBJECT: D = D::own(Sort::Object);
    pub const COMBINED: D = D::own(Sort::SampledTexture);
    pub const SCENE: D = D::own(Sort::AccelerationStructure);
    pub const POINTER: D = D::own(Sort::BufferPointer);
    pub const STRUCT: D = D::own(Sort::Struct);
    pub const RAY: D = D::own(Sort::RayDesc);
    pub const STRING: D = D::own(Sort::String);

    pub const SAMPLER: D = D::own(Sort::Sampler).playing(Role::Sampler);
    pub const COMPARISON: D = D::own(Sort::ComparisonSampler).playing(Role::Sampler);
    pub const ANY_SAMPLER: D = D::own(Sort::AnySampler).playing(Role::Sampler);
    pub const LOCATION: D = FLOAT.vector(Size::Coordinates).playing(Role::Location);
    pub const DIRECTION: D = FLOAT.vector(Size::Dimensions).playing(Role::Location);
    pub const POSITION: D = INT.vector(Size::Position).playing(Role::Location);
    pub const REFERENCE: D = FLOAT.playing(Role::Reference);
    pub const BIAS: D = FLOAT.playing(Role::Bias);
    pub const LOD: D = FLOAT.playing(Role::Level);
    pub const MIP: D = UINT.playing(Role::Level);
    pub const GRADIENT: D = FLOAT.vector(Size::Dimensions).playing(Role::Gradient);
    pub const OFFSET: D = INT.vector(Size::Dimensions).playing(Role::Offset);
    pub const CLAMP: D = FLOAT.playing(Role::Clamp);
    pub const SAMPLE: D = INT.playing(Role::Sample);
    pub const STATUS: D = UNSIGNED.out().playing(Role::Status);
    pub const TEXEL4: D = D::scalar(Element::Texel).of(4);
    pub const LENGTH: D = UNSIGNED.out().playing(Role::Width);
    pub const WIDTH: D = UINT.out().playing(Role::Width);
    pub const HEIGHT: D = UINT.out().playing(Role::Height);
    pub const DEPTH: D = UINT.out().playing(Role::Depth);
    pub const LAYERS: D = UINT.out().playing(Role::Layers);
    pub const LEVELS: D = UINT.out().playing(Role::LevelCount);
    pub const SAMPLES: D = UINT.out().playing(Role::SampleCount);
}
