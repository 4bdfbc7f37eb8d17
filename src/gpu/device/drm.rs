//! Finds the DRM nodes of a GPU.

use ash::ext::physical_device_drm;
use ash::vk;
use wgpu::hal::api::Vulkan;

use super::Device;

/// Each is a `dev_t`, or 0 if the GPU has no such node.
#[derive(Clone, Copy)]
pub(crate) struct DrmNodes {
    pub primary: u64,
    pub render: u64,
}

/// Linux's `makedev`.
fn device_number(is_present: vk::Bool32, major: i64, minor: i64) -> u64 {
    let (major, minor) = (major as u64, minor as u64);
    let number = (major & 0xfff) << 8 | (major & !0xfff) << 32 | minor & 0xff | (minor & !0xff) << 12;
    if is_present == vk::TRUE { number } else { 0 }
}

/// # Safety
///
/// The physical device must be the instance's, which must be of Vulkan 1.1 or later.
unsafe fn nodes_of(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Option<DrmNodes> {
    let mut drm = vk::PhysicalDeviceDrmPropertiesEXT::default();
    // SAFETY: the caller vouches for the handles, and the extension is looked for first.
    unsafe {
        let offered = instance.enumerate_device_extension_properties(physical).ok()?;
        offered.iter().find(|it| it.extension_name_as_c_str() == Ok(physical_device_drm::NAME))?;
        instance.get_physical_device_properties2(
            physical,
            &mut vk::PhysicalDeviceProperties2::default().push_next(&mut drm),
        );
    }
    Some(DrmNodes {
        primary: device_number(drm.has_primary, drm.primary_major, drm.primary_minor),
        render: device_number(drm.has_render, drm.render_major, drm.render_minor),
    })
}

pub(super) fn has_node(adapter: &wgpu::Adapter, node: u64) -> bool {
    // SAFETY: the handles are wgpu's, and are only read.
    let nodes = unsafe {
        let raw = adapter.as_hal::<Vulkan>();
        let raw = raw.filter(|raw| raw.shared_instance().instance_api_version() >= vk::API_VERSION_1_1);
        raw.and_then(|raw| nodes_of(raw.shared_instance().raw_instance(), raw.raw_physical_device()))
    };
    nodes.is_some_and(|nodes| [nodes.primary, nodes.render].contains(&node))
}

impl Device {
    pub fn drm_nodes(&self) -> Option<DrmNodes> {
        // SAFETY: the handles are wgpu's, and are only read.
        unsafe {
            let raw = self.raw.as_hal::<Vulkan>();
            let raw =
                raw.filter(|raw| raw.shared_instance().instance_api_version() >= vk::API_VERSION_1_1)?;
            nodes_of(raw.shared_instance().raw_instance(), raw.raw_physical_device())
        }
    }
}
