//! When unused inputs and resources stay in the module although no flag asks for that.
//!
//! An extension or an instruction set may give a variable a meaning that no instruction shows. DXC drops nothing
//! beside one that its optimiser has not been taught, so hosts that reflect such a module see the whole interface.

use crate::options::{Denormals, Options};

/// The extensions, less their `SPV_`, beside which DXC 1.9.2607 does drop what is unused.
const UNDERSTOOD: &str = "\
    AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch AMD_gpu_shader_int16 AMD_shader_ballot \
    AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask AMD_shader_image_load_store_lod \
    AMD_shader_trinary_minmax AMD_texture_gather_bias_lod EXT_demote_to_helper_invocation EXT_descriptor_heap \
    EXT_descriptor_indexing EXT_fragment_fully_covered EXT_fragment_invocation_density EXT_fragment_shader_interlock \
    EXT_mesh_shader EXT_opacity_micromap EXT_physical_storage_buffer EXT_shader_atomic_float16_add \
    EXT_shader_atomic_float_add EXT_shader_image_int64 EXT_shader_invocation_reorder EXT_shader_stencil_export \
    EXT_shader_viewport_index_layer GOOGLE_decorate_string GOOGLE_hlsl_functionality1 GOOGLE_user_type \
    KHR_16bit_storage KHR_8bit_storage KHR_abort KHR_compute_shader_derivatives KHR_constant_data \
    KHR_cooperative_matrix KHR_device_group KHR_fragment_shader_barycentric KHR_fragment_shading_rate \
    KHR_integer_dot_product KHR_maximal_reconvergence KHR_multiview KHR_non_semantic_info \
    KHR_physical_storage_buffer KHR_post_depth_coverage KHR_quad_control KHR_ray_query KHR_ray_tracing \
    KHR_ray_tracing_position_fetch KHR_shader_atomic_counter_ops KHR_shader_ballot KHR_shader_clock \
    KHR_shader_draw_parameters KHR_storage_buffer_storage_class KHR_subgroup_uniform_control_flow KHR_subgroup_vote \
    KHR_terminate_invocation KHR_uniform_group_instructions KHR_untyped_pointers KHR_vulkan_memory_model \
    NVX_multiview_per_view_attributes NV_bindless_texture NV_cluster_acceleration_structure \
    NV_compute_shader_derivatives NV_cooperative_matrix NV_fragment_shader_barycentric \
    NV_geometry_shader_passthrough NV_linear_swept_spheres NV_mesh_shader NV_push_constant_bank NV_ray_tracing \
    NV_sample_mask_override_coverage NV_shader_image_footprint NV_shader_invocation_reorder \
    NV_shader_subgroup_partitioned NV_shading_rate NV_stereo_view_rendering NV_viewport_array2";

/// Whether an extension might need any variable.
pub(crate) fn is_opaque_extension(name: &str) -> bool {
    !name.strip_prefix("SPV_").is_some_and(|name| UNDERSTOOD.split(' ').any(|known| known == name))
}

/// Whether an instruction set might need any variable.
pub(crate) fn is_opaque_instruction_set(name: &str) -> bool {
    name.strip_prefix("NonSemantic.")
        .is_some_and(|name| name != "DebugPrintf" && !name.starts_with("Shader.DebugInfo."))
}

/// Whether the options bring in `SPV_KHR_float_controls`, which is not among the understood ones.
pub(crate) fn has_opaque_options(options: &Options) -> bool {
    (options.ieee_strict || options.denormals != Denormals::Any) && options.target.spirv < (1, 4)
}

/// The options that keep everything, unless `options` already do.
pub(crate) fn keeping_all(options: &Options) -> Option<Options> {
    let mut keeping = options.clone();
    (keeping.bindings.preserve, keeping.stage_io.preserve) = (true, true);
    (!options.bindings.preserve || !options.stage_io.preserve).then_some(keeping)
}
