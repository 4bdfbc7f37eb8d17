//! A Vulkan host that enables next to nothing, under the Khronos validation layer.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;

use touchup::ash::vk::{self, ImageLayout};
use touchup::*;

pub struct Host {
    entry: ash::Entry,
    instance: ash::Instance,
    physical_device: vk::PhysicalDevice,
    pub device: ash::Device,
    messenger: vk::DebugUtilsMessengerEXT,
    complaints: Box<Mutex<Vec<String>>>,
}

unsafe extern "system" fn complain(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    complaints: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a message, and the pointer that the messenger was made with.
    let (message, complaints) =
        unsafe { (CStr::from_ptr((*data).p_message), &*complaints.cast::<Mutex<Vec<_>>>()) };
    complaints.lock().unwrap().push(message.to_string_lossy().into_owned());
    vk::FALSE
}

impl Host {
    /// With no feature, or with only timeline semaphores.
    pub fn new(has_timelines: bool) -> Self {
        Self::open(has_timelines, &[], true)
    }

    /// With timeline semaphores, for a test that signals one while another thread waits. The validation layer can
    /// lose track of such a semaphore, so it is left out.
    pub fn unvalidated() -> Self {
        Self::open(true, &[], false)
    }

    /// Whether the device can use images of a format so.
    pub fn offers(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: as below.
        let properties =
            unsafe { self.instance.get_physical_device_format_properties(self.physical_device, format) };
        properties.optimal_tiling_features.contains(features)
    }

    /// With the extension that exports memory.
    pub fn exporting() -> Self {
        Self::open(false, &[ash::khr::external_memory_fd::NAME.as_ptr()], true)
    }

    fn open(has_timelines: bool, device_extensions: &[*const c_char], is_validated: bool) -> Self {
        let application = vk::ApplicationInfo::default().api_version(VulkanDevice::API_VERSION);
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let extensions = [ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()];
        let instance =
            vk::InstanceCreateInfo::default().application_info(&application).push_next(&mut checks);
        let complaints: Box<Mutex<Vec<String>>> = Box::default();
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(complain))
            .user_data((&raw const *complaints).cast_mut().cast());
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut timelines = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(device_extensions);
        let device = if has_timelines { device.push_next(&mut timelines) } else { device };
        // SAFETY: here and below, the validation layer checks every call.
        unsafe {
            let entry = ash::Entry::load().unwrap();
            let instance = match is_validated {
                true => instance.enabled_layer_names(&layers).enabled_extension_names(&extensions),
                false => vk::InstanceCreateInfo::default()
                    .application_info(&application)
                    .enabled_extension_names(&extensions[..1]),
            };
            let instance =
                entry.create_instance(&instance, None).expect("these tests need the validation layer");
            let debug = ash::ext::debug_utils::Instance::new(&entry, &instance);
            let messenger = debug.create_debug_utils_messenger(&messenger, None).unwrap();
            let physical_device = instance.enumerate_physical_devices().unwrap()[0];
            let device = instance.create_device(physical_device, &device, None).unwrap();
            Self { entry, instance, physical_device, device, messenger, complaints }
        }
    }

    pub fn description(&self, queue: (u32, u32)) -> VulkanDevice {
        let (instance, device) = (self.instance.handle(), self.device.handle());
        // SAFETY: tests drop their renderers before the host.
        unsafe { VulkanDevice::new(&self.entry, instance, self.physical_device, device, queue, []) }
    }

    pub fn renderer(&self) -> Renderer {
        renderer_on(self.description((0, 0))).unwrap()
    }

    pub fn description_with(&self, entry: &ash::Entry, extensions: &[&CStr]) -> VulkanDevice {
        let (instance, device) = (self.instance.handle(), self.device.handle());
        // SAFETY: as for `description`.
        unsafe {
            VulkanDevice::new(
                entry,
                instance,
                self.physical_device,
                device,
                (0, 0),
                extensions.iter().copied(),
            )
        }
    }

    /// A renderer whose calls pass through the spy. Only a host that is `exporting` can export memory.
    pub fn spied_renderer(&self) -> Renderer {
        renderer_on(self.description_with(&super::spy::entry(), &VulkanDevice::EXTENSIONS)).unwrap()
    }

    /// It starts with these bytes, and has no usage but transfers.
    pub fn image(&self, size: (u32, u32), format: vk::Format, bytes: &[u8]) -> HostImage<'_> {
        self.image_for(vk::ImageUsageFlags::empty(), size, format, bytes)
    }

    pub fn image_for(
        &self,
        usage: vk::ImageUsageFlags,
        (width, height): (u32, u32),
        format: vk::Format,
        bytes: &[u8],
    ) -> HostImage<'_> {
        let extent = vk::Extent3D { width, height, depth: 1 };
        let image =
            vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(extent);
        let image = image.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1);
        let image =
            image.usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let (device, length) = (&self.device, bytes.len());
        // SAFETY: as above.
        let made = unsafe {
            let image = device.create_image(&image, None).unwrap();
            let buffer = vk::BufferCreateInfo::default().size(length as u64).usage(usage);
            let buffer = device.create_buffer(&buffer, None).unwrap();
            let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memories = [
                self.allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty()),
                self.allocate(device.get_buffer_memory_requirements(buffer), visible),
            ];
            device.bind_image_memory(image, memories[0], 0).unwrap();
            device.bind_buffer_memory(buffer, memories[1], 0).unwrap();
            let mapped =
                device.map_memory(memories[1], 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast();
            HostImage { host: self, image, extent, buffer, memories, mapped, length }
        };
        made.write(bytes);
        made
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> vk::DeviceMemory {
        // SAFETY: as above.
        unsafe {
            let types =
                self.instance.get_physical_device_memory_properties(self.physical_device).memory_types;
            let fits = |&it: &u32| {
                needs.memory_type_bits >> it & 1 == 1 && types[it as usize].property_flags.contains(flags)
            };
            let memory = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            self.device.allocate_memory(&memory.memory_type_index((0..32).find(fits).unwrap()), None).unwrap()
        }
    }

    /// Submits one batch, and waits for the whole queue.
    pub fn submit(&self, batch: vk::SubmitInfo) {
        // SAFETY: as above.
        unsafe {
            let queue = self.device.get_device_queue(0, 0);
            self.device.queue_submit(queue, &[batch], vk::Fence::null()).unwrap();
            self.device.queue_wait_idle(queue).unwrap();
        }
    }
}

/// Fails on any complaint, as of an object that Touchup left behind.
impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe {
            self.device.destroy_device(None);
            let debug = ash::ext::debug_utils::Instance::new(&self.entry, &self.instance);
            debug.destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        let complaints = self.complaints.get_mut().unwrap();
        complaints.truncate(3);
        assert!(complaints.is_empty() || std::thread::panicking(), "{}", complaints.join("\n"));
    }
}

pub fn renderer_on(device: VulkanDevice) -> Result<Renderer> {
    let mut options = RendererOptions::default();
    options.vulkan = Some(device);
    Renderer::new(&options)
}

/// Between uses it is in the general layout.
pub struct HostImage<'a> {
    host: &'a Host,
    pub image: vk::Image,
    extent: vk::Extent3D,
    buffer: vk::Buffer,
    memories: [vk::DeviceMemory; 2],
    mapped: *mut u8,
    length: usize,
}

impl HostImage<'_> {
    pub fn lend(&self) -> VulkanAccess {
        self.lend_with([ImageLayout::GENERAL; 2], &[], &[])
    }

    pub fn lend_with(
        &self,
        layouts: [ImageLayout; 2],
        waits: &[VulkanSemaphore],
        signals: &[VulkanSemaphore],
    ) -> VulkanAccess {
        // SAFETY: dropping it waits for the queue.
        unsafe { VulkanAccess::new(self.image, layouts, waits.to_vec(), signals.to_vec()) }
    }

    pub fn write(&self, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.length);
        // SAFETY: so many bytes are mapped, and no copy is in flight.
        unsafe { self.mapped.copy_from(bytes.as_ptr(), self.length) };
        self.copy(ImageLayout::UNDEFINED);
    }

    pub fn read(&self) -> Vec<u8> {
        self.read_from(ImageLayout::GENERAL)
    }

    pub fn read_from(&self, layout: ImageLayout) -> Vec<u8> {
        self.copy(layout);
        // SAFETY: so many bytes are mapped, and the copy is done.
        unsafe { std::slice::from_raw_parts(self.mapped, self.length) }.to_vec()
    }

    /// To the image if it holds nothing, and otherwise from it.
    fn copy(&self, layout: ImageLayout) {
        let (device, general, color) = (&self.host.device, ImageLayout::GENERAL, vk::ImageAspectFlags::COLOR);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(1);
        let region = [vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.extent)];
        let range = vk::ImageSubresourceRange::default().aspect_mask(color).level_count(1).layer_count(1);
        let barrier = vk::ImageMemoryBarrier::default().image(self.image).subresource_range(range);
        let barrier =
            barrier.dst_access_mask(vk::AccessFlags::TRANSFER_READ | vk::AccessFlags::TRANSFER_WRITE);
        let barrier =
            [barrier.src_access_mask(vk::AccessFlags::MEMORY_WRITE).old_layout(layout).new_layout(general)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: as above.
        unsafe {
            let pool = device.create_command_pool(&Default::default(), None).unwrap();
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&one).unwrap()[0];
            device.begin_command_buffer(commands, &Default::default()).unwrap();
            device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &barrier);
            match layout {
                ImageLayout::UNDEFINED => {
                    device.cmd_copy_buffer_to_image(commands, self.buffer, self.image, general, &region)
                }
                _ => device.cmd_copy_image_to_buffer(commands, self.image, general, self.buffer, &region),
            }
            device.end_command_buffer(commands).unwrap();
            self.host.submit(vk::SubmitInfo::default().command_buffers(&[commands]));
            device.destroy_command_pool(pool, None);
        }
    }
}

impl Drop for HostImage<'_> {
    fn drop(&mut self) {
        self.host.submit(vk::SubmitInfo::default());
        // SAFETY: nothing uses them any more.
        unsafe {
            self.host.device.destroy_image(self.image, None);
            self.host.device.destroy_buffer(self.buffer, None);
            self.memories.iter().for_each(|&memory| self.host.device.free_memory(memory, None));
        }
    }
}
