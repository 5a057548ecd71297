//! The shaders that build.rs compiled, and their descriptors.

use std::ffi::CStr;

use ash::Device;
use ash::prelude::VkResult;
use ash::vk::{self, DescriptorType, ShaderStageFlags};

use crate::{COLOUR_FORMAT, DEPTH_FORMAT, FRAME};

const TILES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tiles.spv"));
const PLACE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/place.spv"));
const SHADE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shade.spv"));

/// The shaders' bindings, in order.
const BINDINGS: [DescriptorType; 3] =
    [DescriptorType::STORAGE_IMAGE, DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER];

/// One set that serves both pipelines, and their layout.
pub unsafe fn descriptors(
    device: &Device,
    texture: vk::ImageView,
) -> VkResult<(vk::DescriptorSet, vk::PipelineLayout)> {
    let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(ShaderStageFlags::ALL);
    let bindings = [0, 1, 2].map(|index| binding.binding(index).descriptor_type(BINDINGS[index as usize]));
    let layouts =
        [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?];
    let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
    let pool =
        device.create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
    let set = device.allocate_descriptor_sets(
        &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
    )?[0];

    let linear = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
    let sampler = device.create_sampler(&linear, None)?;
    let image = [vk::DescriptorImageInfo { sampler, image_view: texture, image_layout: vk::ImageLayout::GENERAL }];
    let write = vk::WriteDescriptorSet::default().dst_set(set).image_info(&image);
    device.update_descriptor_sets(
        &bindings.map(|b| write.dst_binding(b.binding).descriptor_type(b.descriptor_type)),
        &[],
    );
    Ok((set, device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts), None)?))
}

unsafe fn stage(
    device: &Device,
    stage: ShaderStageFlags,
    module: &[u8],
    entry_point: &'static CStr,
) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
    let words = ash::util::read_spv(&mut std::io::Cursor::new(module)).expect("build.rs wrote SPIR-V");
    let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
    Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(entry_point))
}

pub unsafe fn paint_tiles(device: &Device, layout: vk::PipelineLayout) -> VkResult<vk::Pipeline> {
    let stage = stage(device, ShaderStageFlags::COMPUTE, TILES, c"main")?;
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
    Ok(device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|(_, error)| error)?[0])
}

pub unsafe fn draw_scene(device: &Device, layout: vk::PipelineLayout) -> VkResult<vk::Pipeline> {
    let stages = [
        stage(device, ShaderStageFlags::VERTEX, PLACE, c"place")?,
        stage(device, ShaderStageFlags::FRAGMENT, SHADE, c"shade")?,
    ];
    let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let triangles = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewports = [vk::Viewport::default().width(FRAME.width as f32).height(FRAME.height as f32).max_depth(1.0)];
    let scissors = [FRAME.into()];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let filled = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let one_sample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true).depth_write_enable(true);
    let depth = depth.depth_compare_op(vk::CompareOp::LESS);
    let opaque = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOUR_FORMAT]);
    let mut formats = formats.depth_attachment_format(DEPTH_FORMAT);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&no_vertices)
        .input_assembly_state(&triangles)
        .viewport_state(&viewport)
        .rasterization_state(&filled)
        .multisample_state(&one_sample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut formats);
    Ok(device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|(_, error)| error)?[0])
}
