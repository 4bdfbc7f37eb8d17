//! Loads the system's drivers and lists their adapters, without making them print.
//!
//! If a Vulkan instance has the extension for Wayland, Mesa's layer that sorts the adapters connects to the
//! compositor. Where the environment names none, libwayland then prints an error. Where it names an inherited socket,
//! the layer uses that up. So the extension is left out there, until the host shows that it has a Wayland window.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::khr::wayland_surface;
use wgpu::hal::api::Vulkan;
use wgpu::hal::{self, Instance as _};
use wgpu::{Adapter, Instance};

static HOST_USES_WAYLAND: AtomicBool = AtomicBool::new(false);

pub(super) fn with_adapters() -> Option<(Instance, Vec<Adapter>)> {
    if leaves_out_wayland() {
        return without_wayland();
    }
    let backends = wgpu::Backends::PRIMARY;
    let instance = Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapters = pollster::block_on(instance.enumerate_adapters(backends));
    Some((instance, adapters))
}

/// Gives every later instance the extension for Wayland. Returns whether this one must be replaced to get it.
pub(crate) fn require_wayland(instance: &Instance) -> bool {
    HOST_USES_WAYLAND.store(true, Ordering::Relaxed);
    // SAFETY: the instance is only read.
    let Some(instance) = (unsafe { instance.as_hal::<Vulkan>() }) else { return false };
    let shared = instance.shared_instance();
    let is_offered = || {
        let flags = wgpu::InstanceFlags::empty();
        hal::vulkan::Instance::desired_extensions(shared.entry(), shared.instance_api_version(), flags)
            .is_ok_and(|offered| offered.contains(&wayland_surface::NAME))
    };
    !shared.extensions().contains(&wayland_surface::NAME) && is_offered()
}

fn leaves_out_wayland() -> bool {
    let is_absolute = |name| std::env::var_os(name).is_some_and(|path| Path::new(&path).is_absolute());
    let has_path = is_absolute("XDG_RUNTIME_DIR") || is_absolute("WAYLAND_DISPLAY");
    let is_harmless = has_path && std::env::var_os("WAYLAND_SOCKET").is_none();
    cfg!(all(unix, not(target_vendor = "apple")))
        && !is_harmless
        && !HOST_USES_WAYLAND.load(Ordering::Relaxed)
}

fn without_wayland() -> Option<(Instance, Vec<Adapter>)> {
    let descriptor = hal::InstanceDescriptor {
        name: "wgpu",
        flags: wgpu::InstanceFlags::empty(),
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    let leave_out: Box<hal::vulkan::CreateInstanceCallback> =
        Box::new(|request| request.extensions.retain(|&name| name != wayland_surface::NAME));
    // SAFETY: wgpu treats the extension as one that the driver lacks, and looks for it before each use. The adapters
    // are the instance's own.
    unsafe {
        let raw = hal::vulkan::Instance::init_with_callback(&descriptor, Some(leave_out));
        let raw = raw.inspect_err(|cause| log::debug!("Vulkan cannot start: {cause}")).ok()?;
        let exposed = raw.enumerate_adapters(None);
        let instance = Instance::from_hal::<Vulkan>(raw);
        let wrap = |mut exposed: hal::ExposedAdapter<Vulkan>| {
            // Otherwise wgpu builds pipelines to check indirect calls, of which Touchup makes none.
            exposed.capabilities.downlevel.flags.remove(wgpu::DownlevelFlags::INDIRECT_EXECUTION);
            instance.create_adapter_from_hal(exposed)
        };
        let adapters = exposed.into_iter().map(wrap).collect();
        Some((instance, adapters))
    }
}
