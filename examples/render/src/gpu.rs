//! The least Vulkan set-up that can draw. Nothing is destroyed, since the program exits after one picture.

use ash::prelude::VkResult;
use ash::vk::{self, ImageAspectFlags, ImageUsageFlags, MemoryPropertyFlags};

pub struct Gpu {
    pub device: ash::Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
    /// Keeps the Vulkan library loaded.
    _entry: ash::Entry,
}

pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub range: vk::ImageSubresourceRange,
}

impl Gpu {
    /// The first device with Vulkan 1.3 and a queue for graphics and compute.
    pub unsafe fn open() -> Result<Gpu, Box<dyn std::error::Error>> {
        // The tests bring their own loader.
        let entry = std::env::var_os("HLSLC_VULKAN_LOADER")
            .map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path))
            .map_err(|error| format!("this example needs the Vulkan loader and a driver: {error}"))?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let suitable = instance.enumerate_physical_devices()?.into_iter().find_map(|physical| {
            let families = instance.get_physical_device_queue_family_properties(physical);
            let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(wanted))?;
            let version = instance.get_physical_device_properties(physical).api_version;
            (version >= vk::API_VERSION_1_3).then_some((physical, family as u32))
        });
        let (physical, queue_family) = suitable.ok_or("no device supports Vulkan 1.3")?;

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let mut features = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        let device = instance.create_device(physical, &info, None)?;
        Ok(Gpu {
            device,
            queue_family,
            memory: instance.get_physical_device_memory_properties(physical),
            _entry: entry,
        })
    }

    unsafe fn allocate(&self, needs: vk::MemoryRequirements, flags: MemoryPropertyFlags) -> VkResult<vk::DeviceMemory> {
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(fits).ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        self.device.allocate_memory(&info, None)
    }

    pub unsafe fn image(&self, size: vk::Extent2D, format: vk::Format, usage: ImageUsageFlags) -> VkResult<Image> {
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(size.into());
        let info = info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1).usage(usage);
        let handle = self.device.create_image(&info, None)?;
        let memory = self.allocate(self.device.get_image_memory_requirements(handle), MemoryPropertyFlags::empty())?;
        self.device.bind_image_memory(handle, memory, 0)?;

        let is_depth = usage.contains(ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { ImageAspectFlags::DEPTH } else { ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageViewCreateInfo::default().image(handle).view_type(vk::ImageViewType::TYPE_2D);
        let view = self.device.create_image_view(&info.format(format).subresource_range(range), None)?;
        Ok(Image { handle, view, range })
    }

    /// Records commands, runs them, and returns the pixels that they leave in `image`, which has four bytes in each.
    pub unsafe fn run_and_read(
        &self,
        image: &Image,
        size: vk::Extent2D,
        record: impl FnOnce(vk::CommandBuffer),
    ) -> VkResult<Vec<u8>> {
        let device = &self.device;
        let bytes = u64::from(size.width * size.height * 4);
        let info = vk::BufferCreateInfo::default().size(bytes).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let buffer = device.create_buffer(&info, None)?;
        let readable = MemoryPropertyFlags::HOST_VISIBLE | MemoryPropertyFlags::HOST_COHERENT;
        let memory = self.allocate(device.get_buffer_memory_requirements(buffer), readable)?;
        device.bind_buffer_memory(buffer, memory, 0)?;

        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(device.create_command_pool(&info, None)?);
        let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
        device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
        record(commands);
        self.barrier(commands, &[]);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(ImageAspectFlags::COLOR).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(size.into());
        device.cmd_copy_image_to_buffer(commands, image.handle, vk::ImageLayout::GENERAL, buffer, &[region]);
        self.barrier(commands, &[]);
        device.end_command_buffer(commands)?;

        let queue = device.get_device_queue(self.queue_family, 0);
        device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
        device.queue_wait_idle(queue)?;
        let pixels = device.map_memory(memory, 0, bytes, vk::MemoryMapFlags::empty())?;
        Ok(std::slice::from_raw_parts(pixels.cast(), bytes as usize).to_vec())
    }

    /// Makes everything wait for everything, and puts `new_images` into the general layout.
    pub unsafe fn barrier(&self, commands: vk::CommandBuffer, new_images: &[&Image]) {
        let stages = vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST;
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let memory = vk::MemoryBarrier2::default().src_stage_mask(stages).src_access_mask(access);
        let memory = [memory.dst_stage_mask(stages).dst_access_mask(access)];
        let layout = vk::ImageMemoryBarrier2::default().dst_stage_mask(stages).dst_access_mask(access);
        let layout = layout.new_layout(vk::ImageLayout::GENERAL);
        let images: Vec<_> =
            new_images.iter().map(|image| layout.image(image.handle).subresource_range(image.range)).collect();
        let info = vk::DependencyInfo::default().memory_barriers(&memory).image_memory_barriers(&images);
        self.device.cmd_pipeline_barrier2(commands, &info);
    }
}
