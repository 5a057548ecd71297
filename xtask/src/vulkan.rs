//! Runs a compute shader on a Vulkan driver, with buffers in and out.
//!
//! Every `unsafe` block calls Vulkan with handles made just before it and destroyed only by [`Objects`].

use std::ffi::{CStr, CString};
use std::io::Cursor;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use ash::vk;

use crate::tools::Tools;

/// How long a dispatch may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(60);

/// Where a buffer is bound.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Copy)]
pub enum BufferKind {
    Storage,
    Uniform,
}

/// A buffer's contents before a dispatch and after it. Buffers that share a slot form a descriptor array.
pub struct Buffer {
    pub slot: Slot,
    pub kind: BufferKind,
    pub bytes: Vec<u8>,
}

/// One run of a module's first entry point.
pub struct Dispatch<'a> {
    pub module: &'a [u8],
    pub push_constants: &'a [u8],
    pub groups: [u32; 3],
}

/// A device with all of its features enabled. It lives until the process ends.
pub struct Device {
    _loader: ash::Entry,
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    nanoseconds_per_tick: f64,
    queue: Mutex<vk::Queue>,
}

impl Device {
    /// Opens the driver that `tools` chose. Call this before starting any thread: it sets an environment variable.
    pub fn open(tools: &Tools) -> Result<Device> {
        unsafe {
            std::env::set_var("VK_DRIVER_FILES", tools.vulkan_driver()?);
            let loader = tools.vulkan_loader().map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path));
            let loader = loader.context("cannot load Vulkan")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("Vulkan has no device")?;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            let queue = Mutex::new(device.get_device_queue(0, 0));
            Ok(Device {
                _loader: loader,
                device,
                memory: instance.get_physical_device_memory_properties(physical),
                nanoseconds_per_tick: instance.get_physical_device_properties(physical).limits.timestamp_period.into(),
                queue,
            })
        }
    }

    /// Runs the shader and leaves its results in `buffers`.
    pub fn run(&self, dispatch: &Dispatch, buffers: &mut [Buffer]) -> Result<()> {
        self.time(dispatch, buffers, 1).map(drop)
    }

    /// Runs the shader several times and returns its best time by the device's clock. The first run may include compiling it.
    pub fn time(&self, dispatch: &Dispatch, buffers: &mut [Buffer], rounds: usize) -> Result<Duration> {
        let mut objects = Objects { owner: self, device: &self.device, destructors: Vec::new() };
        let uploaded = buffers.iter().map(|buffer| objects.upload(&buffer.bytes)).collect::<Result<Vec<_>>>()?;
        let (layout, sets) = objects.bind(buffers, &uploaded)?;
        let pipeline = objects.pipeline(dispatch.module, layout)?;
        let clock = objects.clock()?;
        let commands = objects.record(dispatch, pipeline, layout, &sets, clock)?;
        let elapsed = (0..rounds).try_fold(Duration::MAX, |best, _| Ok(best.min(objects.submit(commands, clock)?)));
        if elapsed.is_err() {
            // The driver may still be using them.
            objects.destructors.clear();
        }
        for (buffer, (_, memory)) in buffers.iter_mut().zip(uploaded) {
            unsafe { memory.copy_to(buffer.bytes.as_mut_ptr(), buffer.bytes.len()) };
        }
        elapsed
    }
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;

/// The Vulkan objects of one run.
struct Objects<'a> {
    owner: &'a Device,
    device: &'a ash::Device,
    destructors: Vec<Destructor>,
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy(self.device));
    }
}

impl Objects<'_> {
    fn own<T: Copy + 'static>(
        &mut self,
        handle: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        self.destructors.push(Box::new(move |device| unsafe { destroy(device, handle, None) }));
        handle
    }

    /// A buffer that holds `bytes`, and the address where it is mapped.
    fn upload(&mut self, bytes: &[u8]) -> Result<(vk::Buffer, *mut u8)> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(4) as u64).usage(usage);
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer = self.own(self.device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let (kind, _) = (0..)
                .zip(self.owner.memory.memory_types_as_slice())
                .filter(|(index, kind)| {
                    needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(visible)
                })
                // From the host's memory, a kernel on a GPU would time the bus.
                .min_by_key(|(_, kind)| !kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
                .context("the device has no memory that the host can see")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let memory = self.own(self.device.allocate_memory(&info, None)?, ash::Device::free_memory);
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped))
        }
    }

    /// A pipeline layout for `buffers`, and descriptor sets that point at their uploaded copies.
    fn bind(
        &mut self,
        buffers: &[Buffer],
        uploaded: &[(vk::Buffer, *mut u8)],
    ) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSet>)> {
        let mut descriptors: Vec<(Slot, vk::DescriptorType, Vec<vk::DescriptorBufferInfo>)> = Vec::new();
        for (buffer, (handle, _)) in buffers.iter().zip(uploaded) {
            let info = vk::DescriptorBufferInfo::default().buffer(*handle).range(vk::WHOLE_SIZE);
            match descriptors.iter_mut().find(|(slot, ..)| *slot == buffer.slot) {
                Some((.., infos)) => infos.push(info),
                None => descriptors.push((buffer.slot, descriptor_type(buffer.kind), vec![info])),
            }
        }
        let last_set = buffers.iter().map(|buffer| buffer.slot.set).max().unwrap_or(0);
        let mut layouts = Vec::new();
        for set in 0..=last_set {
            let in_set = descriptors.iter().filter(|(slot, ..)| slot.set == set);
            let bindings: Vec<_> = in_set
                .map(|(slot, kind, infos)| {
                    let binding =
                        vk::DescriptorSetLayoutBinding::default().binding(slot.binding).descriptor_type(*kind);
                    binding.descriptor_count(infos.len() as u32).stage_flags(vk::ShaderStageFlags::COMPUTE)
                })
                .collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layout = unsafe { self.device.create_descriptor_set_layout(&info, None)? };
            layouts.push(self.own(layout, ash::Device::destroy_descriptor_set_layout));
        }
        let sets = self.allocate_sets(&layouts, buffers.len() as u32)?;
        for (slot, kind, infos) in &descriptors {
            let write = vk::WriteDescriptorSet::default().dst_set(sets[slot.set as usize]).dst_binding(slot.binding);
            unsafe { self.device.update_descriptor_sets(&[write.descriptor_type(*kind).buffer_info(infos)], &[]) };
        }
        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&push);
        let layout = unsafe { self.device.create_pipeline_layout(&info, None)? };
        Ok((self.own(layout, ash::Device::destroy_pipeline_layout), sets))
    }

    fn allocate_sets(&mut self, layouts: &[vk::DescriptorSetLayout], buffers: u32) -> Result<Vec<vk::DescriptorSet>> {
        let sizes = [BufferKind::Storage, BufferKind::Uniform]
            .map(|kind| vk::DescriptorPoolSize { ty: descriptor_type(kind), descriptor_count: buffers.max(1) });
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
        unsafe {
            let pool = self.own(self.device.create_descriptor_pool(&info, None)?, ash::Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
            Ok(self.device.allocate_descriptor_sets(&info)?)
        }
    }

    fn pipeline(&mut self, module: &[u8], layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let words = ash::util::read_spv(&mut Cursor::new(module))?;
        let name = entry_point_name(&words).context("the module has no entry point")?;
        unsafe {
            let shader = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
            self.own(shader, ash::Device::destroy_shader_module);
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage.module(shader).name(&name)).layout(layout);
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(self.own(pipelines.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
        }
    }

    /// Two timestamps, for the start and the end of a dispatch.
    fn clock(&mut self) -> Result<vk::QueryPool> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        Ok(self.own(unsafe { self.device.create_query_pool(&info, None)? }, ash::Device::destroy_query_pool))
    }

    fn record(
        &mut self,
        dispatch: &Dispatch,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        sets: &[vk::DescriptorSet],
        clock: vk::QueryPool,
    ) -> Result<vk::CommandBuffer> {
        let (device, compute, [x, y, z]) = (self.device, vk::PipelineBindPoint::COMPUTE, dispatch.groups);
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (shader, host) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        unsafe {
            let pool =
                self.own(device.create_command_pool(&Default::default(), None)?, ash::Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, sets, &[]);
            if !dispatch.push_constants.is_empty() {
                device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::COMPUTE, 0, dispatch.push_constants);
            }
            device.cmd_reset_query_pool(commands, clock, 0, 2);
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::TOP_OF_PIPE, clock, 0);
            device.cmd_dispatch(commands, x, y, z);
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, clock, 1);
            device.cmd_pipeline_barrier(commands, shader, host, Default::default(), &[to_host], &[], &[]);
            device.end_command_buffer(commands)?;
            Ok(commands)
        }
    }

    fn submit(&mut self, commands: vk::CommandBuffer, clock: vk::QueryPool) -> Result<Duration> {
        let queue = self.owner.queue.lock().expect("nothing panics while holding the queue");
        unsafe {
            let fence = self.own(self.device.create_fence(&Default::default(), None)?, ash::Device::destroy_fence);
            self.device.queue_submit(*queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], fence)?;
            self.device.wait_for_fences(&[fence], true, PATIENCE.as_nanos() as u64).context("the shader hangs")?;
            let mut ticks = [0u64; 2];
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            self.device.get_query_pool_results(clock, 0, &mut ticks, flags)?;
            let elapsed = ticks[1].saturating_sub(ticks[0]) as f64;
            Ok(Duration::from_nanos((elapsed * self.owner.nanoseconds_per_tick) as u64))
        }
    }
}

fn descriptor_type(kind: BufferKind) -> vk::DescriptorType {
    match kind {
        BufferKind::Storage => vk::DescriptorType::STORAGE_BUFFER,
        BufferKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
    }
}

fn entry_point_name(words: &[u32]) -> Option<CString> {
    const HEADER_WORDS: usize = 5;
    const OP_ENTRY_POINT: u32 = 15;
    let mut rest = words.get(HEADER_WORDS..)?;
    while rest.first()? & 0xffff != OP_ENTRY_POINT {
        rest = rest.get((rest[0] as usize >> 16).max(1)..)?;
    }
    let bytes: Vec<u8> = rest.get(3..rest[0] as usize >> 16)?.iter().flat_map(|word| word.to_le_bytes()).collect();
    Some(CStr::from_bytes_until_nul(&bytes).ok()?.to_owned())
}
