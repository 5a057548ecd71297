//! Draws a lit, textured scene from HLSL through Vulkan, without a window: `cargo run -p render [scene.png]`.

// Nearly every line is a Vulkan call.
#![allow(unsafe_op_in_unsafe_fn)]

mod gpu;
mod pipelines;

use std::error::Error;

use ash::vk::{self, ImageUsageFlags as Usage, PipelineBindPoint};

use crate::gpu::{Gpu, Image};

const WIDTH: u32 = 800;
const HEIGHT: u32 = 450;
/// The frame is drawn at twice the picture's size, which smooths its edges.
const FRAME: vk::Extent2D = vk::Extent2D { width: 2 * WIDTH, height: 2 * HEIGHT };
const TEXTURE: vk::Extent2D = vk::Extent2D { width: 512, height: 512 };
const COLOUR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// As in scene.hlsl: six vertices for each square of a grid, and three shapes on a floor.
const VERTICES: u32 = 6 * 64 * 64;
const INSTANCES: u32 = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("scene.png".into());
    let picture = halve(&unsafe { draw() }?);
    let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&picture)?;
    println!("wrote {path}");
    Ok(())
}

/// The frame, as RGBA.
unsafe fn draw() -> Result<Vec<u8>, Box<dyn Error>> {
    let gpu = Gpu::open()?;
    let device = &gpu.device;
    let texture = gpu.image(TEXTURE, vk::Format::R8G8B8A8_UNORM, Usage::STORAGE | Usage::SAMPLED)?;
    let colour = gpu.image(FRAME, COLOUR_FORMAT, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?;
    let depth = gpu.image(FRAME, DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT)?;
    let (set, layout) = pipelines::descriptors(device, texture.view)?;
    let (paint_tiles, draw_scene) = (pipelines::paint_tiles(device, layout)?, pipelines::draw_scene(device, layout)?);

    let frame = gpu.run_and_read(&colour, FRAME, |commands| {
        let bind = |point, pipeline| {
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
        };
        gpu.barrier(commands, &[&texture, &colour, &depth]);
        bind(PipelineBindPoint::COMPUTE, paint_tiles);
        device.cmd_dispatch(commands, TEXTURE.width / 8, TEXTURE.height / 8, 1);
        gpu.barrier(commands, &[]);

        let sky = vk::ClearValue { color: vk::ClearColorValue { float32: [0.03, 0.04, 0.07, 1.0] } };
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let (colours, depth) = ([cleared(&colour, sky)], cleared(&depth, far));
        let pass = vk::RenderingInfo::default().render_area(FRAME.into()).layer_count(1);
        device.cmd_begin_rendering(commands, &pass.color_attachments(&colours).depth_attachment(&depth));
        bind(PipelineBindPoint::GRAPHICS, draw_scene);
        device.cmd_draw(commands, VERTICES, INSTANCES, 0, 0);
        device.cmd_end_rendering(commands);
    });
    Ok(frame?)
}

fn cleared(image: &Image, value: vk::ClearValue) -> vk::RenderingAttachmentInfo<'static> {
    let attachment =
        vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(vk::ImageLayout::GENERAL);
    attachment.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(value)
}

/// Averages each square of four RGBA pixels into one RGB pixel.
fn halve(frame: &[u8]) -> Vec<u8> {
    let average = |x: u32, y: u32, channel: u32| {
        let sample = |(dx, dy)| u32::from(frame[(((2 * y + dy) * FRAME.width + 2 * x + dx) * 4 + channel) as usize]);
        ([(0, 0), (1, 0), (0, 1), (1, 1)].map(sample).iter().sum::<u32>() / 4) as u8
    };
    (0..HEIGHT * WIDTH * 3).map(|index| average(index / 3 % WIDTH, index / 3 / WIDTH, index % 3)).collect()
}

#[test]
fn the_shapes_show_in_their_colours() {
    let picture = halve(&unsafe { draw() }.unwrap());
    let share = |is_like: fn(&&[u8]) -> bool| 100 * picture.chunks(3).filter(is_like).count() / (picture.len() / 3);
    let orange = share(|pixel| pixel[0] > pixel[1].saturating_add(50));
    let blue = share(|pixel| pixel[2] > pixel[0].saturating_add(70));
    assert!((4..12).contains(&orange) && (4..12).contains(&blue), "{orange}% orange, {blue}% blue");
}
