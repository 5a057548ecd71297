//! The extensions that the compiler knows, and the capabilities that they provide.

use spirv::Capability;

/// A SPIR-V version's minor number.
pub(super) type Minor = u8;

/// Stands for a version that no target has.
const NEVER: Minor = Minor::MAX;

macro_rules! extensions {
    ($($variant:ident $name:literal $from:literal $core:tt [$($capability:ident)*])*) => {
        /// A SPIR-V extension.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Extension { $($variant,)* }

        impl Extension {
            const ALL: &[Extension] = &[$(Extension::$variant,)*];

            pub(super) fn name(self) -> &'static str {
                match self { $(Extension::$variant => $name,)* }
            }

            /// The first version that can use it, and the first that has it built in.
            pub(super) fn versions(self) -> (Minor, Minor) {
                match self { $(Extension::$variant => ($from, $core),)* }
            }

            /// The extension that a capability comes from.
            pub(super) fn providing(capability: Capability) -> Option<Extension> {
                match capability {
                    $($(Capability::$capability => Some(Extension::$variant),)*)*
                    _ => None,
                }
            }
        }
    };
}

extensions! {
    EarlyAndLateTests "SPV_AMD_shader_early_and_late_fragment_tests" 0 NEVER []
    Demote "SPV_EXT_demote_to_helper_invocation" 0 6 [DemoteToHelperInvocation]
    // Its strides take `OpDecorateId`, and its buffers the `StorageBuffer` class.
    DescriptorHeap "SPV_EXT_descriptor_heap" 3 NEVER [DescriptorHeapEXT]
    DescriptorIndexing "SPV_EXT_descriptor_indexing" 0 5 [
        ShaderNonUniform RuntimeDescriptorArray InputAttachmentArrayDynamicIndexing
        UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
        UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
        StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing
        UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing
    ]
    FullyCovered "SPV_EXT_fragment_fully_covered" 0 NEVER [FragmentFullyCoveredEXT]
    InvocationDensity "SPV_EXT_fragment_invocation_density" 0 NEVER [FragmentDensityEXT]
    Interlock "SPV_EXT_fragment_shader_interlock" 0 NEVER [
        FragmentShaderSampleInterlockEXT FragmentShaderPixelInterlockEXT FragmentShaderShadingRateInterlockEXT
    ]
    MeshShader "SPV_EXT_mesh_shader" 4 NEVER [MeshShadingEXT]
    ImageInt64 "SPV_EXT_shader_image_int64" 0 NEVER [Int64ImageEXT]
    StencilExport "SPV_EXT_shader_stencil_export" 0 NEVER [StencilExportEXT]
    ViewportIndexLayer "SPV_EXT_shader_viewport_index_layer" 0 NEVER [ShaderViewportIndexLayerEXT]
    HlslFunctionality "SPV_GOOGLE_hlsl_functionality1" 0 NEVER []
    UserType "SPV_GOOGLE_user_type" 0 NEVER []
    Storage16 "SPV_KHR_16bit_storage" 0 3 [
        StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16
    ]
    ComputeDerivatives "SPV_KHR_compute_shader_derivatives" 0 NEVER [
        ComputeDerivativeGroupQuadsKHR ComputeDerivativeGroupLinearKHR
    ]
    DeviceGroup "SPV_KHR_device_group" 0 3 [DeviceGroup]
    FloatControls "SPV_KHR_float_controls" 0 4 [
        DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
    ]
    Barycentric "SPV_KHR_fragment_shader_barycentric" 0 NEVER [FragmentBarycentricKHR]
    ShadingRate "SPV_KHR_fragment_shading_rate" 0 NEVER [FragmentShadingRateKHR]
    DotProduct "SPV_KHR_integer_dot_product" 0 6 [DotProduct DotProductInput4x8BitPacked]
    MaximalReconvergence "SPV_KHR_maximal_reconvergence" 0 NEVER []
    Multiview "SPV_KHR_multiview" 0 3 [MultiView]
    NonSemanticInfo "SPV_KHR_non_semantic_info" 0 6 []
    PhysicalStorageBuffer "SPV_KHR_physical_storage_buffer" 0 5 [PhysicalStorageBufferAddresses]
    PostDepthCoverage "SPV_KHR_post_depth_coverage" 0 NEVER [SampleMaskPostDepthCoverage]
    QuadControl "SPV_KHR_quad_control" 0 NEVER [QuadControlKHR]
    RayQuery "SPV_KHR_ray_query" 0 NEVER [RayQueryKHR]
    RayTracing "SPV_KHR_ray_tracing" 4 NEVER [RayTracingKHR]
    ShaderClock "SPV_KHR_shader_clock" 0 NEVER [ShaderClockKHR]
    DrawParameters "SPV_KHR_shader_draw_parameters" 0 3 [DrawParameters]
    StorageBufferClass "SPV_KHR_storage_buffer_storage_class" 0 3 []
    UntypedPointers "SPV_KHR_untyped_pointers" 0 NEVER [UntypedPointersKHR]
    VulkanMemoryModel "SPV_KHR_vulkan_memory_model" 3 5 [VulkanMemoryModel VulkanMemoryModelDeviceScope]
    NvComputeDerivatives "SPV_NV_compute_shader_derivatives" 0 NEVER []
    NvMeshShader "SPV_NV_mesh_shader" 0 NEVER [MeshShadingNV]
    NvRayTracing "SPV_NV_ray_tracing" 0 NEVER [RayTracingNV]
    SubgroupPartitioned "SPV_NV_shader_subgroup_partitioned" 3 NEVER [GroupNonUniformPartitionedEXT]
}

/// The word in an allow-list that stands for every extension of Khronos's.
const ALL_KHR: &str = "KHR";

/// Whether `name` may appear in [`Options::extensions`](crate::Options::extensions).
pub fn is_known_extension(name: &str) -> bool {
    name == ALL_KHR || Extension::ALL.iter().any(|extension| extension.name() == name)
}

impl Extension {
    /// Whether an allow-list may omit it: another flag asks for it, or the lists written for DXC cannot name it.
    pub(super) fn is_always_allowed(self) -> bool {
        use Extension::{DotProduct, FloatControls, StorageBufferClass, VulkanMemoryModel};
        matches!(self, VulkanMemoryModel | FloatControls | StorageBufferClass | DotProduct)
    }

    /// Whether `name` is this extension, or the same one from another vendor.
    pub(super) fn is_provided_by(self, name: &str) -> bool {
        use Extension::{Barycentric, ComputeDerivatives, PhysicalStorageBuffer, SubgroupPartitioned};
        let has_twin = matches!(self, Barycentric | ComputeDerivatives | PhysicalStorageBuffer | SubgroupPartitioned);
        name == self.name() || (has_twin && name.splitn(3, '_').last() == self.name().splitn(3, '_').last())
    }

    pub(super) fn is_in(self, list: &[String]) -> bool {
        list.iter().any(|name| name == self.name() || (name == ALL_KHR && self.name().starts_with("SPV_KHR_")))
    }
}
