//! Opens one of Mesa's Vulkan drivers without the loader, which would start every installed driver and so wake
//! every GPU. Integrated GPUs have Mesa's, and only those drivers are known to need nothing of the loader.

use std::ffi::{CStr, c_void};

use ash::vk;
use wgpu::hal;

pub(crate) const INTEL: u32 = 0x8086;
pub(crate) const AMD: u32 = 0x1002;
const SOFTWARE: u32 = 0x10005;

const DRIVERS: [(u32, &CStr); 4] = [
    (INTEL, c"libvulkan_intel.so"),
    (INTEL, c"libvulkan_intel_hasvk.so"),
    (AMD, c"libvulkan_radeon.so"),
    (SOFTWARE, c"libvulkan_lvp.so"),
];

/// Whoever sets one of these has asked the loader for drivers or layers.
const LOADER_VARIABLES: [&str; 6] = [
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
    "VK_INSTANCE_LAYERS",
    "VK_LOADER_LAYERS_ENABLE",
];

/// The version of the interface between loader and driver at which a driver takes any version of Vulkan.
const INTERFACE_VERSION: u32 = 5;

/// An instance for each of a vendor's drivers that is installed. Each is loaded only when it is reached.
pub(crate) fn instances_of(vendor: u32) -> impl Iterator<Item = wgpu::Instance> {
    let wants_loader = LOADER_VARIABLES.iter().any(|name| std::env::var_os(name).is_some());
    let drivers = DRIVERS.into_iter().filter(move |driver| driver.0 == vendor && !wants_loader);
    drivers.filter_map(|(_, library)| create_instance(load(library)?))
}

/// The driver stays loaded, since its threads may outlive its instances.
fn load(library: &CStr) -> Option<ash::Entry> {
    type Negotiate = unsafe extern "system" fn(*mut u32) -> vk::Result;
    // SAFETY: the library is one that the loader would open too. The loader's interface with drivers gives both
    // functions these signatures, and has them called in this order.
    unsafe {
        let library = std::ptr::NonNull::new(libc::dlopen(library.as_ptr(), libc::RTLD_LAZY))?;
        let symbol =
            |name: &CStr| Some(libc::dlsym(library.as_ptr(), name.as_ptr())).filter(|it| !it.is_null());
        let negotiate = symbol(c"vk_icdNegotiateLoaderICDInterfaceVersion")?;
        let mut version = INTERFACE_VERSION;
        std::mem::transmute::<*mut c_void, Negotiate>(negotiate)(&raw mut version).result().ok()?;
        let look_up = symbol(c"vk_icdGetInstanceProcAddr")?;
        let get_instance_proc_addr =
            std::mem::transmute::<*mut c_void, vk::PFN_vkGetInstanceProcAddr>(look_up);
        Some(ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr }))
    }
}

fn create_instance(entry: ash::Entry) -> Option<wgpu::Instance> {
    let flags = wgpu::InstanceFlags::empty();
    // SAFETY: `info` points only to locals. wgpu is told the version and the extensions that the instance was
    // created with, and without a callback it destroys the instance itself.
    unsafe {
        let version = entry.try_enumerate_instance_version().ok()??.min(vk::API_VERSION_1_3);
        let extensions = hal::vulkan::Instance::desired_extensions(&entry, version, flags).ok()?;
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let application = vk::ApplicationInfo::default().engine_name(c"touchup").api_version(version);
        let info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        let (raw, thresholds) = (entry.create_instance(&info, None).ok()?, Default::default());
        let instance = hal::vulkan::Instance::from_raw(
            entry, raw, version, 0, None, extensions, flags, thresholds, false, None,
        );
        Some(wgpu::Instance::from_hal::<hal::api::Vulkan>(instance.ok()?))
    }
}
