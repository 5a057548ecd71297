//! The system-value semantics: where each may appear, and which built-in it is there.

use crate::options::Stage;
use spirv::BuiltIn;

/// A place in the pipeline where values cross a shader's boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Point {
    VertexIn,
    VertexOut,
    HullIn,
    HullControlPointIn,
    HullControlPointOut,
    PatchFunctionIn,
    PatchConstantOut,
    DomainIn,
    DomainControlPointIn,
    DomainOut,
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    AmplificationIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

use Point::*;

impl Point {
    /// Where a stage's plain `in` parameters come from.
    pub fn input_of(stage: Stage) -> Option<Point> {
        Some(match stage {
            Stage::Vertex => VertexIn,
            Stage::Hull => HullIn,
            Stage::Domain => DomainIn,
            Stage::Geometry => GeometryIn,
            Stage::Pixel => PixelIn,
            Stage::Compute => ComputeIn,
            Stage::Amplification => AmplificationIn,
            Stage::Mesh => MeshIn,
            _ => return None,
        })
    }

    /// Where a stage's result and plain `out` parameters go.
    pub fn output_of(stage: Stage) -> Option<Point> {
        Some(match stage {
            Stage::Vertex => VertexOut,
            Stage::Hull => HullControlPointOut,
            Stage::Domain => DomainOut,
            Stage::Pixel => PixelOut,
            _ => return None,
        })
    }

    /// The point of the inputs that belong to the primitive whose vertices come in here.
    pub fn whole_primitive(self) -> Point {
        match self {
            HullControlPointIn => HullIn,
            GeometryVertexIn => GeometryIn,
            other => other,
        }
    }

    pub fn is_output(self) -> bool {
        OUTPUTS.contains(self)
    }

    /// Whether a semantic that occurs twice here is an error. Other values are told apart by position alone.
    pub fn has_unique_semantics(self) -> bool {
        PER_VERTEX.contains(self) || matches!(self, VertexIn | PixelIn | PixelOut)
    }

    pub fn is_per_patch(self) -> bool {
        matches!(self, PatchConstantOut | DomainIn)
    }

    /// Whether a position written here goes to the rasteriser, unless a later stage follows.
    pub fn may_feed_rasteriser(self) -> bool {
        matches!(self, VertexOut | DomainOut | GeometryOut | MeshVertexOut)
    }

    /// The point in words, for messages.
    pub fn describe(self) -> &'static str {
        match self {
            VertexIn => "a vertex shader input",
            VertexOut => "a vertex shader output",
            HullIn => "a hull shader input",
            HullControlPointIn => "a hull shader's input control point",
            HullControlPointOut => "a hull shader's output control point",
            PatchFunctionIn => "a patch constant function input",
            PatchConstantOut => "a patch constant",
            DomainIn => "a domain shader input",
            DomainControlPointIn => "a domain shader's input control point",
            DomainOut => "a domain shader output",
            GeometryIn => "a geometry shader input",
            GeometryVertexIn => "a geometry shader's input vertex",
            GeometryOut => "a geometry shader output",
            PixelIn => "a pixel shader input",
            PixelOut => "a pixel shader output",
            ComputeIn => "a compute shader input",
            AmplificationIn => "an amplification shader input",
            MeshIn => "a mesh shader input",
            MeshVertexOut => "a mesh shader's vertex output",
            MeshPrimitiveOut => "a mesh shader's primitive output",
        }
    }
}

/// A set of [`Point`]s.
#[derive(Clone, Copy)]
pub(super) struct Points(u32);

impl Points {
    const fn and(self, other: Points) -> Points {
        Points(self.0 | other.0)
    }

    pub fn contains(self, point: Point) -> bool {
        self.0 >> point as u32 & 1 != 0
    }
}

macro_rules! at {
    ($($point:ident),*) => { Points(0 $(| 1 << $point as u32)*) };
}

const OUTPUTS: Points = at![
    VertexOut,
    HullControlPointOut,
    PatchConstantOut,
    DomainOut,
    GeometryOut,
    PixelOut,
    MeshVertexOut,
    MeshPrimitiveOut
];
const INPUTS: Points = Points(!OUTPUTS.0);
/// Vertices on their way between two programmable stages.
const RELAYED: Points = at![HullControlPointIn, HullControlPointOut, DomainControlPointIn, GeometryVertexIn];
const RASTERISED: Points = at![VertexOut, DomainOut, GeometryOut];
const PER_VERTEX: Points = RELAYED.and(RASTERISED).and(at![MeshVertexOut]);
/// Where Direct3D gives most system values no meaning, and passes them along like any other.
const UNINTERPRETED: Points = at![VertexIn, PatchConstantOut, DomainIn];
const WORKGROUP: Points = at![ComputeIn, AmplificationIn, MeshIn];
const TESSELLATION_LEVEL: Points = at![PatchConstantOut, DomainIn];
const LAYERED: Points = RASTERISED.and(at![PixelIn, MeshPrimitiveOut]);
const PER_PRIMITIVE_IN: Points = at![HullIn, PatchFunctionIn, DomainIn, GeometryIn, PixelIn];

/// Where a semantic of the user's own may appear.
pub(super) const USER_DEFINED: Points = PER_VERTEX.and(UNINTERPRETED).and(at![PixelIn, MeshPrimitiveOut]);

/// The type that Vulkan demands of a built-in, whatever the shader declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Bool,
    /// A 32-bit integer scalar or vector, of either signedness.
    Int(u8),
    Float(u8),
    IntArray(u8),
    FloatArray(u8),
    /// The flat list of vertex indices of `SPV_NV_mesh_shader`.
    Uints(u32),
    /// A float array that all variables with this built-in share.
    Distances,
}

/// One meaning of a system-value semantic.
pub(super) struct SystemValue {
    /// The semantic without `SV_`, or the argument of `vk::builtin`.
    pub name: &'static str,
    pub built_in: BuiltIn,
    pub shape: Shape,
    /// Where it is the built-in.
    pub at: Points,
    /// Where it is allowed as an ordinary variable with a location.
    pub ordinary_at: Points,
    /// The minor version of the first Shader Model 6 that has it.
    pub since: u8,
    /// Where glslang makes it an ordinary variable although it could be the built-in.
    pub not_in_glslang: Points,
}

const fn row(name: &'static str, built_in: BuiltIn, shape: Shape, at: Points) -> SystemValue {
    SystemValue { name, built_in, shape, at, ordinary_at: at![], since: 0, not_in_glslang: at![] }
}

impl SystemValue {
    const fn ordinary_at(mut self, points: Points) -> SystemValue {
        self.ordinary_at = points;
        self
    }

    const fn since(mut self, minor: u8) -> SystemValue {
        self.since = minor;
        self
    }

    const fn not_in_glslang(mut self, points: Points) -> SystemValue {
        self.not_in_glslang = points;
        self
    }
}

use BuiltIn as B;
use Shape::{Bool, Distances, Float, FloatArray, Int, IntArray};

static SYSTEM_VALUES: &[SystemValue] = &[
    row("Position", B::Position, Float(4), PER_VERTEX).ordinary_at(UNINTERPRETED),
    row("Position", B::FragCoord, Float(4), at![PixelIn]),
    row("DispatchThreadID", B::GlobalInvocationId, Int(3), WORKGROUP),
    row("GroupID", B::WorkgroupId, Int(3), WORKGROUP),
    row("GroupThreadID", B::LocalInvocationId, Int(3), WORKGROUP),
    row("GroupIndex", B::LocalInvocationIndex, Int(1), WORKGROUP),
    row("VertexID", B::VertexIndex, Int(1), at![VertexIn]),
    row("InstanceID", B::InstanceIndex, Int(1), at![VertexIn]).ordinary_at(RELAYED.and(RASTERISED).and(at![PixelIn])),
    row("StartVertexLocation", B::BaseVertex, Int(1), at![VertexIn]).since(8),
    row("StartInstanceLocation", B::BaseInstance, Int(1), at![VertexIn]).since(8),
    row("ClipDistance", B::ClipDistance, Distances, PER_VERTEX.and(at![PixelIn])).ordinary_at(UNINTERPRETED),
    row("CullDistance", B::CullDistance, Distances, PER_VERTEX.and(at![PixelIn])).ordinary_at(UNINTERPRETED),
    row("RenderTargetArrayIndex", B::Layer, Int(1), LAYERED)
        .ordinary_at(RELAYED.and(UNINTERPRETED))
        .not_in_glslang(at![DomainOut]),
    row("ViewportArrayIndex", B::ViewportIndex, Int(1), LAYERED)
        .ordinary_at(RELAYED.and(UNINTERPRETED))
        .not_in_glslang(at![DomainOut]),
    row("PrimitiveID", B::PrimitiveId, Int(1), PER_PRIMITIVE_IN.and(at![GeometryOut, MeshPrimitiveOut]))
        .not_in_glslang(at![DomainIn]),
    row("ViewID", B::ViewIndex, Int(1), PER_PRIMITIVE_IN.and(at![VertexIn, MeshIn])).since(1),
    row("OutputControlPointID", B::InvocationId, Int(1), at![HullIn]),
    row("GSInstanceID", B::InvocationId, Int(1), at![GeometryIn]),
    row("DomainLocation", B::TessCoord, Float(3), at![DomainIn]),
    row("TessFactor", B::TessLevelOuter, FloatArray(4), TESSELLATION_LEVEL),
    row("InsideTessFactor", B::TessLevelInner, FloatArray(2), TESSELLATION_LEVEL),
    row("IsFrontFace", B::FrontFacing, Bool, at![PixelIn]).ordinary_at(at![GeometryOut]),
    row("SampleIndex", B::SampleId, Int(1), at![PixelIn]),
    row("Coverage", B::SampleMask, IntArray(1), at![PixelIn, PixelOut]),
    row("InnerCoverage", B::FullyCoveredEXT, Bool, at![PixelIn]),
    row("Barycentrics", B::BaryCoordKHR, Float(3), at![PixelIn]).since(1),
    row("Depth", B::FragDepth, Float(1), at![PixelOut]),
    row("DepthGreaterEqual", B::FragDepth, Float(1), at![PixelOut]),
    row("DepthLessEqual", B::FragDepth, Float(1), at![PixelOut]),
    row("StencilRef", B::FragStencilRefEXT, Int(1), at![PixelOut]),
    row("ShadingRate", B::ShadingRateKHR, Int(1), at![PixelIn]).since(4),
    row("ShadingRate", B::PrimitiveShadingRateKHR, Int(1), at![VertexOut, GeometryOut, MeshPrimitiveOut]).since(4),
    row("CullPrimitive", B::CullPrimitiveEXT, Bool, at![MeshPrimitiveOut]),
];

/// The arguments of `[[vk::builtin]]`.
static VULKAN_BUILT_INS: &[SystemValue] = &[
    row("PointSize", B::PointSize, Float(1), PER_VERTEX.and(at![PixelIn])),
    row("HelperInvocation", B::HelperInvocation, Bool, at![PixelIn]),
    row("BaseVertex", B::BaseVertex, Int(1), at![VertexIn]),
    row("BaseInstance", B::BaseInstance, Int(1), at![VertexIn]),
    row("DrawIndex", B::DrawIndex, Int(1), at![VertexIn, AmplificationIn, MeshIn]),
    row("DeviceIndex", B::DeviceIndex, Int(1), INPUTS),
    row("ViewportMaskNV", B::ViewportMaskNV, IntArray(1), at![MeshPrimitiveOut]),
];

/// Direct3D 9's semantics, each with where it is special and the name that took its place.
static DIRECT3D_9: &[(&str, Point, &str)] = &[
    ("POSITION", VertexOut, "Position"),
    ("PSIZE", VertexOut, "PointSize"),
    ("VPOS", PixelIn, "Position"),
    ("COLOR", PixelOut, "Target"),
    ("DEPTH", PixelOut, "Depth"),
];

/// The modern name, without `SV_`, of what Direct3D 9 calls `semantic` at `point`.
pub(super) fn direct3d_9_name(semantic: &str, point: Point) -> Option<&'static str> {
    DIRECT3D_9.iter().find(|(old, at, _)| *at == point && old.eq_ignore_ascii_case(semantic)).map(|(.., new)| *new)
}

/// The part of a semantic's name after `SV_`, if it has that prefix.
pub(super) fn system_name(semantic: &str) -> Option<&str> {
    semantic.split_at_checked(3).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("SV_")).map(|(_, name)| name)
}

/// The meanings of `SV_name`; none if there is no such system value.
pub(super) fn system_values(name: &str) -> impl Iterator<Item = &'static SystemValue> + Clone {
    SYSTEM_VALUES.iter().filter(move |row| row.name.eq_ignore_ascii_case(name))
}

/// The system-value semantics without their `SV_`, some more than once.
pub fn system_value_names() -> impl Iterator<Item = &'static str> {
    SYSTEM_VALUES.iter().map(|row| row.name).chain(["Target"])
}

/// The meaning of `[[vk::builtin(name)]]`.
pub(super) fn vulkan_built_in(name: &str) -> Option<&'static SystemValue> {
    VULKAN_BUILT_INS.iter().find(|row| row.name == name)
}
