//! Opens Vulkan with one vendor's drivers. Left to itself the loader starts every installed driver, and each
//! wakes its GPUs.

use std::ffi::{CString, c_void};
use std::path::{Path, PathBuf};

use ash::{ext, khr, lunarg, vk};
use wgpu::hal;

pub(super) const INTEL: u32 = 0x8086;
pub(super) const AMD: u32 = 0x1002;

/// How the names of each vendor's manifests start. The last is Mesa's software driver.
const MANIFESTS: [(u32, &[&str]); 4] =
    [(INTEL, &["intel"]), (AMD, &["radeon", "amd"]), (0x10de, &["nvidia", "nouveau"]), (0x10005, &["lvp"])];

const FOLDERS: [&str; 3] = ["/etc/vulkan/icd.d", "/usr/local/share/vulkan/icd.d", "/usr/share/vulkan/icd.d"];

/// Whoever sets one of these has told the loader which drivers to use.
const LOADER_VARIABLES: [&str; 4] =
    ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE"];

/// `None` if the drivers are not found, or the loader is too old to be handed them.
pub(super) fn instance_of(vendor: u32) -> Option<wgpu::Instance> {
    if LOADER_VARIABLES.iter().any(|name| std::env::var_os(name).is_some()) {
        return None;
    }
    let prefixes = MANIFESTS.iter().find(|known| known.0 == vendor)?.1;
    let files = FOLDERS.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let manifests =
        files.filter(|file| prefixes.iter().any(|it| file.file_name().to_string_lossy().starts_with(it)));
    let mut entry_points: Vec<_> = manifests.filter_map(|file| load(&library_of(&file.path())?)).collect();
    entry_points.sort_unstable();
    entry_points.dedup();
    if entry_points.is_empty() {
        return None;
    }
    // SAFETY: this loads the system's Vulkan loader, as wgpu would.
    let entry = unsafe { ash::Entry::load() }.ok()?;
    // Asking the loader for its extensions would start every driver, so each set is simply tried.
    let all = [
        khr::get_physical_device_properties2::NAME,
        khr::surface::NAME,
        khr::wayland_surface::NAME,
        khr::xcb_surface::NAME,
        khr::xlib_surface::NAME,
        ext::swapchain_colorspace::NAME,
    ];
    [6, 5, 3, 1].into_iter().find_map(|count| create(&entry, &entry_points, &all[..count]))
}

/// The `library_path` of a driver's manifest.
fn library_of(manifest: &Path) -> Option<PathBuf> {
    let json = std::fs::read_to_string(manifest).ok()?;
    let name = json.split_once("\"library_path\"")?.1.split('"').nth(1)?;
    Some(if name.contains('/') { manifest.parent()?.join(name) } else { name.into() })
}

/// A driver's entry point. The driver stays loaded, since its threads may outlive its instances.
fn load(library: &Path) -> Option<*mut c_void> {
    let name = CString::new(library.as_os_str().as_encoded_bytes()).ok()?;
    // SAFETY: both strings end in NUL, and the library is one that the loader would open too.
    let entry_point = unsafe {
        let library = libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL);
        (!library.is_null()).then(|| libc::dlsym(library, c"vk_icdGetInstanceProcAddr".as_ptr()))
    };
    entry_point.filter(|entry_point| !entry_point.is_null())
}

fn create(
    entry: &ash::Entry,
    entry_points: &[*mut c_void],
    extensions: &[&'static std::ffi::CStr],
) -> Option<wgpu::Instance> {
    let driver = |&entry_point: &*mut c_void| {
        // SAFETY: the loader's interface with drivers gives `vk_icdGetInstanceProcAddr` this signature.
        let function =
            unsafe { std::mem::transmute::<*mut c_void, vk::PFN_vkGetInstanceProcAddrLUNARG>(entry_point) };
        vk::DirectDriverLoadingInfoLUNARG::default().pfn_get_instance_proc_addr(function)
    };
    let drivers: Vec<_> = entry_points.iter().map(driver).collect();
    let mut only_those = vk::DirectDriverLoadingListLUNARG::default()
        .mode(vk::DirectDriverLoadingModeLUNARG::EXCLUSIVE)
        .drivers(&drivers);
    let names = extensions.iter().chain([&lunarg::direct_driver_loading::NAME]).map(|name| name.as_ptr());
    let (names, version) = (names.collect::<Vec<_>>(), vk::API_VERSION_1_3);
    let application = vk::ApplicationInfo::default().engine_name(c"touchup").api_version(version);
    let info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_extension_names(&names)
        .push_next(&mut only_those);
    // SAFETY: `info` points only to locals. wgpu is told the version and the extensions that the instance was
    // created with, and without a callback it destroys the instance itself.
    unsafe {
        let raw = entry
            .create_instance(&info, None)
            .inspect_err(|cause| log::debug!("no instance: {cause}"))
            .ok()?;
        let (entry, extensions, flags) = (entry.clone(), extensions.to_vec(), wgpu::InstanceFlags::empty());
        let instance = hal::vulkan::Instance::from_raw(
            entry,
            raw,
            version,
            0,
            None,
            extensions,
            flags,
            Default::default(),
            false,
            None,
        );
        Some(wgpu::Instance::from_hal::<hal::api::Vulkan>(instance.ok()?))
    }
}
