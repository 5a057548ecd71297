//! What each operation and enumerant needs on its own.
//!
//! SPIR-V's grammar often lists several capabilities of which any one will do, and some rules depend on the stage.
//! These tables give the choice that asks least of a Vulkan device.

use spirv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, GlslStd450Op, GroupOperation, ImageFormat,
    ImageOperands, Op,
};

use super::Extension;

/// Defines a function from the enumerants left of each `=>` to the one on its right.
macro_rules! table {
    ($name:ident: $key:ident -> $value:ident { $($($keys:ident)+ => $need:ident,)* }) => {
        pub(crate) fn $name(key: $key) -> Option<$value> {
            match key {
                $($($key::$keys)|+ => Some($value::$need),)*
                _ => None,
            }
        }
    };
}

table!(of_model: ExecutionModel -> Capability {
    Vertex Fragment GLCompute => Shader,
    Geometry => Geometry,
    TessellationControl TessellationEvaluation => Tessellation,
    RayGenerationKHR IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR => RayTracingKHR,
    TaskNV MeshNV => MeshShadingNV,
    TaskEXT MeshEXT => MeshShadingEXT,
});

table!(of_operation: Op -> Capability {
    DPdxCoarse DPdyCoarse FwidthCoarse DPdxFine DPdyFine FwidthFine => DerivativeControl,
    ImageQuerySizeLod ImageQuerySize ImageQueryLod ImageQueryLevels ImageQuerySamples => ImageQuery,
    ImageSparseSampleImplicitLod ImageSparseSampleExplicitLod ImageSparseSampleDrefImplicitLod
    ImageSparseSampleDrefExplicitLod ImageSparseFetch ImageSparseGather ImageSparseDrefGather ImageSparseRead
    ImageSparseTexelsResident => SparseResidency,
    GroupNonUniformElect => GroupNonUniform,
    GroupNonUniformAny GroupNonUniformAll GroupNonUniformAllEqual => GroupNonUniformVote,
    GroupNonUniformBallot GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract GroupNonUniformBallotBitCount
    GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB GroupNonUniformBroadcast
    GroupNonUniformBroadcastFirst => GroupNonUniformBallot,
    GroupNonUniformShuffle GroupNonUniformShuffleXor => GroupNonUniformShuffle,
    GroupNonUniformShuffleUp GroupNonUniformShuffleDown => GroupNonUniformShuffleRelative,
    GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap => GroupNonUniformQuad,
    GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR => QuadControlKHR,
    GroupNonUniformPartitionEXT => GroupNonUniformPartitionedEXT,
    DemoteToHelperInvocation IsHelperInvocationEXT => DemoteToHelperInvocation,
    EmitStreamVertex EndStreamPrimitive => GeometryStreams,
    ReadClockKHR => ShaderClockKHR,
    SDot UDot SUDot SDotAccSat UDotAccSat SUDotAccSat => DotProduct,
    TraceRayKHR ExecuteCallableKHR ReportIntersectionKHR IgnoreIntersectionKHR TerminateRayKHR => RayTracingKHR,
});

table!(of_formatless_access: Op -> Capability {
    ImageRead ImageSparseRead => StorageImageReadWithoutFormat,
    ImageWrite => StorageImageWriteWithoutFormat,
});

table!(of_glsl_operation: GlslStd450Op -> Capability {
    InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset => InterpolationFunction,
    PackDouble2x32 UnpackDouble2x32 => Float64,
});

table!(of_mode: ExecutionMode -> Capability {
    PostDepthCoverage => SampleMaskPostDepthCoverage,
    StencilRefReplacingEXT StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD
    StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD => StencilExportEXT,
    DenormPreserve => DenormPreserve,
    DenormFlushToZero => DenormFlushToZero,
    SignedZeroInfNanPreserve => SignedZeroInfNanPreserve,
    RoundingModeRTE => RoundingModeRTE,
    RoundingModeRTZ => RoundingModeRTZ,
    PixelInterlockOrderedEXT PixelInterlockUnorderedEXT => FragmentShaderPixelInterlockEXT,
    SampleInterlockOrderedEXT SampleInterlockUnorderedEXT => FragmentShaderSampleInterlockEXT,
    ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT => FragmentShaderShadingRateInterlockEXT,
    DerivativeGroupQuadsKHR => ComputeDerivativeGroupQuadsKHR,
    DerivativeGroupLinearKHR => ComputeDerivativeGroupLinearKHR,
    QuadDerivativesKHR RequireFullQuadsKHR => QuadControlKHR,
    Xfb => TransformFeedback,
});

table!(extension_of_mode: ExecutionMode -> Extension {
    EarlyAndLateFragmentTestsAMD StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD
    StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD => EarlyAndLateTests,
    MaximallyReconvergesKHR => MaximalReconvergence,
});

table!(of_decoration: Decoration -> Capability {
    Sample => SampleRateShading,
    NonUniform => ShaderNonUniform,
    PerVertexKHR => FragmentBarycentricKHR,
    LinkageAttributes => Linkage,
    InputAttachmentIndex => InputAttachment,
    Stream => GeometryStreams,
    XfbBuffer XfbStride => TransformFeedback,
});

table!(extension_of_decoration: Decoration -> Extension {
    UserSemantic CounterBuffer => HlslFunctionality,
    UserTypeGOOGLE => UserType,
});

table!(of_built_in_anywhere: BuiltIn -> Capability {
    SampleId SamplePosition => SampleRateShading,
    SubgroupSize NumSubgroups SubgroupId SubgroupLocalInvocationId => GroupNonUniform,
    SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask => GroupNonUniformBallot,
    BaseVertex BaseInstance DrawIndex => DrawParameters,
    DeviceIndex => DeviceGroup,
    ViewIndex => MultiView,
    ClipDistance => ClipDistance,
    CullDistance => CullDistance,
    FragStencilRefEXT => StencilExportEXT,
    FullyCoveredEXT => FragmentFullyCoveredEXT,
    FragSizeEXT FragInvocationCountEXT => FragmentDensityEXT,
    BaryCoordKHR BaryCoordNoPerspKHR => FragmentBarycentricKHR,
    ShadingRateKHR PrimitiveShadingRateKHR => FragmentShadingRateKHR,
});

table!(of_format: ImageFormat -> Capability {
    Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rg32i
    Rg16i Rg8i R16i R8i Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui => StorageImageExtendedFormats,
    R64ui R64i => Int64ImageEXT,
});

/// Image operands and the capability that any of them needs.
pub(crate) const OF_IMAGE_OPERANDS: [(ImageOperands, Capability); 2] = [
    (ImageOperands::OFFSET.union(ImageOperands::CONST_OFFSETS), Capability::ImageGatherExtended),
    (ImageOperands::MIN_LOD, Capability::MinLod),
];

/// What a stage needs to use a built-in. SPIR-V 1.5 split the layer and the viewport into capabilities of their own.
pub(crate) fn of_built_in(built_in: BuiltIn, model: ExecutionModel, spirv: (u8, u8)) -> Option<Capability> {
    use ExecutionModel::{Fragment, Geometry, TessellationControl, TessellationEvaluation, Vertex};
    let is_before_geometry = matches!(model, Vertex | TessellationControl | TessellationEvaluation);
    Some(match built_in {
        BuiltIn::Layer | BuiltIn::ViewportIndex if is_before_geometry && spirv < (1, 5) => {
            Capability::ShaderViewportIndexLayerEXT
        }
        BuiltIn::Layer if is_before_geometry => Capability::ShaderLayer,
        BuiltIn::ViewportIndex if is_before_geometry => Capability::ShaderViewportIndex,
        BuiltIn::Layer | BuiltIn::PrimitiveId if model == Fragment => Capability::Geometry,
        BuiltIn::ViewportIndex if matches!(model, Fragment | Geometry) => Capability::MultiViewport,
        _ => return of_built_in_anywhere(built_in),
    })
}

/// Whether the module's types alone tell if this is needed, so that asking for it in the source adds nothing.
pub(crate) fn is_for_a_number_type(capability: Capability) -> bool {
    matches!(capability, Capability::Int16 | Capability::Int64 | Capability::Float16 | Capability::Float64)
}

/// What arithmetic across a wave needs.
pub(crate) fn of_group_operation(operation: GroupOperation) -> Capability {
    match operation {
        GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => {
            Capability::GroupNonUniformArithmetic
        }
        GroupOperation::ClusteredReduce => Capability::GroupNonUniformClustered,
        _ => Capability::GroupNonUniformPartitionedEXT,
    }
}

/// What declaring an image of this shape needs.
pub(crate) fn of_dimension(dim: Dim, is_storage: bool) -> Option<Capability> {
    Some(match (dim, is_storage) {
        (Dim::Dim1D, false) => Capability::Sampled1D,
        (Dim::Dim1D, true) => Capability::Image1D,
        (Dim::DimBuffer, false) => Capability::SampledBuffer,
        (Dim::DimBuffer, true) => Capability::ImageBuffer,
        (Dim::DimRect, false) => Capability::SampledRect,
        (Dim::DimRect, true) => Capability::ImageRect,
        (Dim::DimSubpassData, _) => Capability::InputAttachment,
        _ => return None,
    })
}

/// Whether a built-in's value can change while an invocation runs, so that Vulkan wants its reads volatile.
pub(crate) fn is_volatile(built_in: BuiltIn, model: ExecutionModel, spirv: (u8, u8)) -> bool {
    use BuiltIn::*;
    match built_in {
        HelperInvocation => spirv >= (1, 6),
        RayTmaxKHR => model == ExecutionModel::IntersectionKHR,
        SMIDNV
        | WarpIDNV
        | SubgroupSize
        | SubgroupLocalInvocationId
        | SubgroupEqMask
        | SubgroupGeMask
        | SubgroupGtMask
        | SubgroupLeMask
        | SubgroupLtMask => of_model(model) == Some(Capability::RayTracingKHR) && model != ExecutionModel::AnyHitKHR,
        _ => false,
    }
}

/// The kinds of descriptor that Vulkan has a separate indexing feature for.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor {
    UniformBuffer,
    StorageBuffer,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    InputAttachment,
}

impl Descriptor {
    /// What an index into an array of these needs if it is not constant, and if it is not uniform either.
    pub(crate) fn indexing(self) -> (Capability, Capability) {
        use Capability::*;
        match self {
            Descriptor::UniformBuffer => (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing),
            Descriptor::StorageBuffer => (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing),
            Descriptor::SampledImage => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
            Descriptor::StorageImage => (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing),
            Descriptor::UniformTexelBuffer => {
                (UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing)
            }
            Descriptor::StorageTexelBuffer => {
                (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
            }
            Descriptor::InputAttachment => {
                (InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing)
            }
        }
    }
}
