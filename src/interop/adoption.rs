//! Borrows a host's Vulkan device.
//!
//! wgpu uses whatever a physical device supports, but a host enables less. So wgpu is shown a Vulkan 1.2
//! device with no optional feature, which asks nothing more of the host.

use std::cell::Cell;
use std::ffi::CStr;
use std::fmt;
use std::sync::Arc;

use ash::vk::{self, Handle};
use wgpu::hal;

use super::Vulkan;
use crate::base::error::{Result, ensure, error};
use crate::gpu::{self, QueueLock};
use crate::profile::timeline::Timeline;

/// A host's Vulkan device and one of its queues, for [`RendererOptions::vulkan`](crate::RendererOptions).
#[derive(Clone)]
pub struct VulkanDevice {
    entry: ash::Entry,
    instance: vk::Instance,
    physical_device: vk::PhysicalDevice,
    device: vk::Device,
    queue_family: u32,
    queue_index: u32,
    extensions: Vec<&'static CStr>,
    queue_lock: Option<Arc<dyn QueueLock>>,
}

thread_local! {
    /// The properties that wgpu is given for the physical device. wgpu asks only while a device is being adopted.
    static PROPERTIES: Cell<Option<vk::PhysicalDeviceProperties>> = const { Cell::new(None) };
}

unsafe extern "system" fn get_properties(_: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties) {
    // SAFETY: ash passes a pointer to room for one such struct.
    unsafe { out.write(PROPERTIES.get().unwrap_or_default()) };
}

impl VulkanDevice {
    /// The least `apiVersion` of the instance and the device. No feature needs to be enabled.
    pub const API_VERSION: u32 = vk::API_VERSION_1_2;
    /// What the queue's family must offer.
    pub const QUEUE_FLAGS: vk::QueueFlags =
        vk::QueueFlags::from_raw(vk::QueueFlags::GRAPHICS.as_raw() | vk::QueueFlags::COMPUTE.as_raw());
    /// The device extensions that Touchup uses if they are enabled. Exported targets need the first for their memory, and
    /// the second for their semaphores. Sync files need the second, and dma-bufs all the others.
    pub const EXTENSIONS: [&'static CStr; 5] = [
        ash::khr::external_memory_fd::NAME,
        ash::khr::external_semaphore_fd::NAME,
        ash::ext::external_memory_dma_buf::NAME,
        ash::ext::image_drm_format_modifier::NAME,
        ash::ext::queue_family_foreign::NAME,
    ];

    /// Names a queue by its family and its index there. `extensions` are those enabled on the device.
    ///
    /// # Safety
    ///
    /// The handles must be live and made from one another through `entry`, at [`Self::API_VERSION`] or later,
    /// with that queue. They must outlive every renderer made with this, and its canvases and targets. Without
    /// [`Self::with_queue_lock`], no other thread may use the queue during a call on any of those.
    pub unsafe fn new<'a>(
        entry: &ash::Entry,
        instance: vk::Instance,
        physical_device: vk::PhysicalDevice,
        device: vk::Device,
        (queue_family, queue_index): (u32, u32),
        extensions: impl IntoIterator<Item = &'a CStr>,
    ) -> Self {
        let is_used = |name| Self::EXTENSIONS.into_iter().find(|used| *used == name);
        let entry = entry.clone();
        let extensions = extensions.into_iter().filter_map(is_used).collect();
        Self {
            entry,
            instance,
            physical_device,
            device,
            queue_family,
            queue_index,
            extensions,
            queue_lock: None,
        }
    }

    /// Has Touchup take this lock whenever it uses the queue.
    pub fn with_queue_lock(self, lock: Arc<dyn QueueLock>) -> Self {
        Self { queue_lock: Some(lock), ..self }
    }

    fn check(&self) -> Result<vk::PhysicalDeviceProperties> {
        let handles = [self.instance.as_raw(), self.physical_device.as_raw(), self.device.as_raw()];
        for (name, handle) in ["instance", "physical_device", "device"].into_iter().zip(handles) {
            ensure!(handle != 0, InvalidArgument, "vulkan.{name} is null");
        }
        // SAFETY: the constructor's caller vouched for the handles.
        let (properties, families) = unsafe {
            let instance = ash::Instance::load(self.entry.static_fn(), self.instance);
            let families = instance.get_physical_device_queue_family_properties(self.physical_device);
            (instance.get_physical_device_properties(self.physical_device), families)
        };
        ensure!(
            properties.api_version >= Self::API_VERSION,
            Unsupported,
            "vulkan.device is older than Vulkan 1.2"
        );
        let number = self.queue_family;
        let index = self.queue_index;
        let family = families.get(number as usize).filter(|it| it.queue_flags.contains(Self::QUEUE_FLAGS));
        let count = family.map_or(0, |family| family.queue_count);
        ensure!(
            count > 0,
            InvalidArgument,
            "vulkan.queue_family is {number}; it must offer graphics and compute"
        );
        ensure!(index < count, InvalidArgument, "vulkan.queue_index is {index}, but the family has {count}");
        Ok(properties)
    }

    pub(crate) fn adopt(&self, options: &gpu::Options, timeline: Arc<Timeline>) -> Result<gpu::Device> {
        PROPERTIES
            .set(Some(vk::PhysicalDeviceProperties { api_version: Self::API_VERSION, ..self.check()? }));
        let refused = |cause: &dyn fmt::Display| error!(NoDevice, "vulkan.device cannot be used: {cause}");
        // Given a drop callback, wgpu does not destroy the handle, which stays the host's.
        let borrowed = || Some(Box::new(|| ()) as hal::DropCallback);
        // SAFETY: the constructor's caller vouched for the handles and their lifetimes. Without the extension
        // VK_KHR_get_physical_device_properties2, wgpu finds no optional feature, and of the core ones it
        // uses none for compute pipelines.
        let (device, queue) = unsafe {
            let load = |name: &CStr| match name.to_bytes() {
                b"vkGetPhysicalDeviceProperties" => get_properties as *const _,
                _ => (self.entry.get_instance_proc_addr(self.instance, name.as_ptr()))
                    .map_or(std::ptr::null(), |function| function as *const _),
            };
            let raw_instance = ash::Instance::load_with(load, self.instance);
            let raw_device = ash::Device::load(raw_instance.fp_v1_0(), self.device);
            let instance = hal::vulkan::Instance::from_raw(
                self.entry.clone(),
                raw_instance,
                Self::API_VERSION,
                0,
                None,
                Vec::new(),
                wgpu::InstanceFlags::empty(),
                wgpu::MemoryBudgetThresholds::default(),
                false,
                borrowed(),
            );
            let instance = instance.map_err(|cause| refused(&cause))?;
            let exposed = instance.expose_adapter(self.physical_device);
            let mut exposed = exposed.ok_or_else(|| refused(&"its first queue family has no graphics"))?;
            // Otherwise wgpu builds pipelines to check indirect calls, of which Touchup makes none.
            exposed.capabilities.downlevel.flags.remove(wgpu::DownlevelFlags::INDIRECT_EXECUTION);
            let descriptor = gpu::Device::descriptor(exposed.features, exposed.capabilities.limits.clone());
            let opened = exposed.adapter.device_from_raw(
                raw_device,
                borrowed(),
                &self.extensions,
                descriptor.required_features,
                &descriptor.required_limits,
                &descriptor.memory_hints,
                self.queue_family,
                self.queue_index,
            );
            let opened = opened.map_err(|cause| refused(&cause))?;
            let adapter = wgpu::Instance::from_hal::<Vulkan>(instance).create_adapter_from_hal(exposed);
            adapter.create_device_from_hal(opened, &descriptor).map_err(|cause| refused(&cause))?
        };
        gpu::Device::borrow(device, queue, self.queue_lock.clone(), options, timeline)
    }
}

impl fmt::Debug for VulkanDevice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "VulkanDevice({:?})", self.device)
    }
}
