//! Chooses an adapter.

use wgpu::{Adapter, DeviceType, Instance};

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
}

impl AdapterChoice {
    /// Ranks an adapter: lower is better, and `None` means that it cannot be used.
    fn rank(self, adapter: &Adapter, accepts_software: bool) -> Option<u8> {
        let info = adapter.get_info();
        let has_ids =
            [0, info.vendor].contains(&self.vendor_id) && [0, info.device].contains(&self.device_id);
        match info.device_type {
            _ if !has_ids || !adapter.features().contains(wgpu::Features::IMMEDIATES) => None,
            DeviceType::DiscreteGpu => Some(self.low_power.into()),
            DeviceType::IntegratedGpu => Some((!self.low_power).into()),
            DeviceType::VirtualGpu | DeviceType::Other => Some(2),
            DeviceType::Cpu => accepts_software.then_some(3),
        }
    }

    /// The best adapter that the system's drivers offer.
    pub(crate) fn find(self, accepts_software: bool) -> Result<(Instance, Adapter)> {
        let backends = wgpu::Backends::PRIMARY;
        let instance = Instance::new(wgpu::InstanceDescriptor {
            backends,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(backends)).into_iter();
        let ranked = adapters.filter_map(|adapter| Some((self.rank(&adapter, accepts_software)?, adapter)));
        let Some((_, adapter)) = ranked.min_by_key(|&(rank, _)| rank) else {
            let ids = match (self.vendor_id, self.device_id) {
                (0, 0) => String::new(),
                (vendor, device) => format!(" with vendor_id {vendor:#x} and device_id {device:#x}"),
            };
            return Err(error!(
                NoDevice,
                "backend needs a GPU, but no Vulkan, Metal or Direct3D 12 driver offers one{ids}"
            ));
        };
        Ok((instance, adapter))
    }
}
