//! Built-in object types: resources, samplers, streams, patches and the like.

use std::fmt;

use super::{Major, TemplateArg, Type};

/// A built-in object type with its template arguments, defaults filled in.
#[derive(Clone, Debug)]
pub struct ObjectType {
    /// Which object this is.
    pub kind: ObjectKind,
    /// The texel, element or pointee type; `Void` if the object has none.
    pub element: Type,
    /// The arguments after the element type: a patch size, sample count, ray flags or alignment.
    /// For `vk::SpirvType`: opcode, size, alignment and operands. For `vk::SpirvOpaqueType`: opcode and operands.
    pub args: Box<[TemplateArg]>,
    /// The order written on a matrix element, or else the one in force where the type was named.
    pub major: Option<Major>,
}

impl ObjectType {
    /// The integer among [`ObjectType::args`] at `index`.
    pub fn int_arg(&self, index: usize) -> Option<i64> {
        self.args.get(index)?.as_int()
    }
}

/// Matrix order is a matter of layout, not of identity.
impl PartialEq for ObjectType {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.element == other.element && self.args == other.args
    }
}

impl Eq for ObjectType {}

impl std::hash::Hash for ObjectType {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.kind, &self.element, &self.args).hash(state);
    }
}

/// The families of built-in objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ObjectKind {
    /// Textures and typed buffers.
    Texture(TextureShape, Access),
    /// `vk::SampledTexture2D` and its kin, and Direct3D 9's `sampler2D`: a texture with its sampler.
    SampledTexture(TextureShape),
    FeedbackTexture(TextureShape),
    SubpassInput {
        multisampled: bool,
    },
    Sampler,
    ComparisonSampler,
    StructuredBuffer(Access),
    AppendBuffer,
    ConsumeBuffer,
    ByteAddressBuffer(Access),
    ConstantBuffer,
    TextureBuffer,
    InputPatch,
    OutputPatch,
    Stream(Topology),
    AccelerationStructure,
    RayQuery,
    /// The type of `ResourceDescriptorHeap`.
    ResourceHeap,
    /// The type of `SamplerDescriptorHeap`.
    SamplerHeap,
    /// An entry of `ResourceDescriptorHeap` before it is converted to a resource type.
    HeapResource,
    /// An entry of `SamplerDescriptorHeap` before it is converted to a sampler type.
    HeapSampler,
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    /// `vk::integral_constant<T, value>`: an operand of `vk::SpirvType` that is a constant's id.
    IntegralConstant,
    /// `vk::Literal<vk::integral_constant<T, value>>`: an operand of `vk::SpirvType` that is a literal word.
    SpirvLiteral,
    /// `vk::ext_type<id>`.
    ExtType,
    /// `vk::ext_result_id<T>`.
    ExtResultId,
}

/// What a shader may do to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

/// The primitive of a geometry shader's output stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

/// The dimensions of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum TextureShape {
    Buffer,
    D1,
    D1Array,
    D2,
    D2Array,
    D2Ms,
    D2MsArray,
    D3,
    Cube,
    CubeArray,
}

impl TextureShape {
    /// The number of coordinates that name a position within one layer.
    pub fn dimensions(self) -> u8 {
        use TextureShape::*;
        match self {
            Buffer | D1 | D1Array => 1,
            D2 | D2Array | D2Ms | D2MsArray => 2,
            D3 | Cube | CubeArray => 3,
        }
    }

    /// The number of coordinates, layer included.
    pub fn coordinates(self) -> u8 {
        self.dimensions() + u8::from(self.is_array())
    }

    /// Whether the texture has layers.
    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MsArray | Self::CubeArray)
    }

    /// Whether a texel has several samples.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Ms | Self::D2MsArray)
    }

    /// Whether the texture is a cube map or an array of them.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// The name of the read-only type.
    pub fn name(self) -> &'static str {
        use TextureShape::*;
        match self {
            Buffer => "Buffer",
            D1 => "Texture1D",
            D1Array => "Texture1DArray",
            D2 => "Texture2D",
            D2Array => "Texture2DArray",
            D2Ms => "Texture2DMS",
            D2MsArray => "Texture2DMSArray",
            D3 => "Texture3D",
            Cube => "TextureCube",
            CubeArray => "TextureCubeArray",
        }
    }
}

impl Access {
    /// What the access adds to the front of a type's name.
    pub fn prefix(self) -> &'static str {
        match self {
            Access::Read => "",
            Access::ReadWrite => "RW",
            Access::RasterizerOrdered => "RasterizerOrdered",
        }
    }
}

impl ObjectKind {
    /// The class of register that binds the object (`b`, `t`, `s` or `u`), if it is a resource.
    pub fn register_class(self) -> Option<char> {
        use ObjectKind::*;
        match self {
            ConstantBuffer => Some('b'),
            Sampler | ComparisonSampler => Some('s'),
            _ if self.is_writable() => Some('u'),
            Texture(..) | StructuredBuffer(_) | ByteAddressBuffer(_) => Some('t'),
            SampledTexture(_) | SubpassInput { .. } | TextureBuffer | AccelerationStructure => Some('t'),
            _ => None,
        }
    }

    /// Whether the object is bound through a descriptor.
    pub fn is_resource(self) -> bool {
        self.register_class().is_some()
    }

    /// Whether the object is an unordered-access view.
    pub fn is_writable(self) -> bool {
        use ObjectKind::*;
        match self {
            Texture(_, access) | StructuredBuffer(access) | ByteAddressBuffer(access) => access != Access::Read,
            AppendBuffer | ConsumeBuffer | FeedbackTexture(_) => true,
            _ => false,
        }
    }
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ObjectKind::*;
        let (prefix, name) = match *self {
            Texture(shape, access) => (access.prefix(), shape.name()),
            SampledTexture(shape) => ("vk::Sampled", shape.name()),
            FeedbackTexture(shape) => ("Feedback", shape.name()),
            SubpassInput { multisampled } => ("SubpassInput", if multisampled { "MS" } else { "" }),
            Sampler => ("", "SamplerState"),
            ComparisonSampler => ("", "SamplerComparisonState"),
            StructuredBuffer(access) => (access.prefix(), "StructuredBuffer"),
            AppendBuffer => ("Append", "StructuredBuffer"),
            ConsumeBuffer => ("Consume", "StructuredBuffer"),
            ByteAddressBuffer(access) => (access.prefix(), "ByteAddressBuffer"),
            Stream(topology) => return write!(f, "{topology:?}Stream"),
            AccelerationStructure => ("Raytracing", "AccelerationStructure"),
            IntegralConstant => ("vk::", "integral_constant"),
            SpirvLiteral => ("vk::", "Literal"),
            ExtType => ("vk::", "ext_type"),
            ExtResultId => ("vk::", "ext_result_id"),
            BufferPointer | SpirvType | SpirvOpaqueType => return write!(f, "vk::{self:?}"),
            _ => return write!(f, "{self:?}"),
        };
        write!(f, "{prefix}{name}")
    }
}
