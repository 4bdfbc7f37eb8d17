//! Chooses an adapter, and opens it.

use ash::ext::queue_family_foreign;
use ash::khr::external_semaphore_fd;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::CreateDeviceCallback;
use wgpu::{Adapter, DeviceType, Instance};

use super::{drm, instance};
use crate::base::error::{Result, error};

/// Which GPU to open. An id of 0 matches any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AdapterChoice {
    /// Whether an integrated GPU comes before a discrete one.
    pub low_power: bool,
    /// The GPU's PCI vendor id, such as 0x8086.
    pub vendor_id: u32,
    /// The GPU's PCI device id.
    pub device_id: u32,
    /// The `dev_t` of the GPU's primary or render node in DRM.
    pub drm_device: u64,
}

impl AdapterChoice {
    /// Ranks an adapter: lower is better, and `None` means that it cannot be used.
    fn rank(self, adapter: &Adapter, accepts_software: bool) -> Option<u8> {
        let info = adapter.get_info();
        let has_ids =
            [0, info.vendor].contains(&self.vendor_id) && [0, info.device].contains(&self.device_id);
        let has_node = self.drm_device == 0 || drm::has_node(adapter, self.drm_device);
        match info.device_type {
            _ if !has_ids || !has_node || !adapter.features().contains(wgpu::Features::IMMEDIATES) => None,
            DeviceType::DiscreteGpu => Some(self.low_power.into()),
            DeviceType::IntegratedGpu => Some((!self.low_power).into()),
            DeviceType::VirtualGpu | DeviceType::Other => Some(2),
            DeviceType::Cpu => accepts_software.then_some(3),
        }
    }

    /// The best adapter that the system's drivers offer.
    pub(crate) fn find(self, accepts_software: bool) -> Result<(Instance, Adapter)> {
        let best = instance::with_adapters().and_then(|(instance, adapters)| {
            let rank = |adapter| Some((self.rank(&adapter, accepts_software)?, adapter));
            let (_, adapter) = adapters.into_iter().filter_map(rank).min_by_key(|&(rank, _)| rank)?;
            Some((instance, adapter))
        });
        best.ok_or_else(|| {
            let ids = match (self.vendor_id, self.device_id) {
                (0, 0) => String::new(),
                (vendor, device) => format!(" with vendor_id {vendor:#x} and device_id {device:#x}"),
            };
            let node = match self.drm_device {
                0 => String::new(),
                #[cfg(target_os = "linux")]
                node => format!(" whose drm_device is {}:{}", libc::major(node), libc::minor(node)),
                #[cfg(not(target_os = "linux"))]
                node => format!(" whose drm_device is {node:#x}"),
            };
            error!(
                NoDevice,
                "backend needs a GPU, but no Vulkan, Metal or Direct3D 12 driver offers one{ids}{node}"
            )
        })
    }
}

/// Opens a device. On Vulkan it can share semaphores and dma-bufs where the driver allows, which wgpu does not ask for.
pub(super) fn open(
    adapter: &Adapter,
    descriptor: &wgpu::DeviceDescriptor,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    let refused = |cause: &dyn std::fmt::Display| {
        error!(NoDevice, "{} cannot be opened: {cause}", adapter.get_info().name)
    };
    // SAFETY: nothing of wgpu's is destroyed.
    let Some(raw) = (unsafe { adapter.as_hal::<Vulkan>() }) else {
        return pollster::block_on(adapter.request_device(descriptor)).map_err(|cause| refused(&cause));
    };
    let offer = raw.physical_device_capabilities();
    let version = offer.properties().api_version.min(raw.shared_instance().instance_api_version());
    let is_offered =
        |&name: &&std::ffi::CStr| version >= ash::vk::API_VERSION_1_1 && offer.supports_extension(name);
    let wanted = [external_semaphore_fd::NAME, queue_family_foreign::NAME].into_iter().filter(is_offered);
    let add_extension: Box<CreateDeviceCallback> = Box::new(|request| request.extensions.extend(wanted));
    let wgpu::DeviceDescriptor { required_features, required_limits, memory_hints, .. } = descriptor;
    // SAFETY: the descriptor asks only for what this adapter has, and the extensions need only Vulkan 1.1.
    unsafe {
        let opened =
            raw.open_with_callback(*required_features, required_limits, memory_hints, Some(add_extension));
        let opened = opened.map_err(|cause| refused(&cause))?;
        adapter.create_device_from_hal(opened, descriptor).map_err(|cause| refused(&cause))
    }
}
