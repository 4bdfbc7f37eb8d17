//! The host's Vulkan device, and how it lends an image. Vulkan's handles and enums cross as pointers and integers.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::Arc;

use ash::vk::{self, Handle as _};

use crate::base::error::error;
use crate::ffi::support::guard::guard;
use crate::ffi::support::pointers::{Out, Strided, check_reserved, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::{QueueLock, VulkanAccess, VulkanDevice, VulkanSemaphore};

/// What `touchup_vulkan_get_requirements` reports. No device feature or instance extension is needed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupVulkanRequirements {
    /// The least `apiVersion` of the instance and of the device.
    pub api_version: u32,
    /// The VkQueueFlags that the queue's family must have.
    pub queue_flags: u32,
    /// Device extensions to enable where the device has them. Only exported targets, dma-bufs and sync
    /// files need them. They are static strings.
    pub extensions: *const *const c_char,
    /// How many.
    pub extension_count: usize,
}

/// Any function of Vulkan, cast to this type.
pub type TouchupVulkanFunction = Option<unsafe extern "C" fn()>;

/// Locks or unlocks a queue. It may be called on any thread that calls Touchup.
pub type TouchupQueueCallback = Option<unsafe extern "C" fn(user_data: *mut c_void)>;

/// A device that a renderer borrows. Start from TOUCHUP_VULKAN_DEVICE_INIT.
///
/// The handles, the callbacks and `user_data` must stay valid until the renderer, and each canvas and
/// target made from it, is destroyed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupVulkanDevice {
    /// Set by the initialiser.
    pub size: usize,
    /// The VkInstance.
    pub instance: *mut c_void,
    /// The VkPhysicalDevice.
    pub physical_device: *mut c_void,
    /// The VkDevice.
    pub device: *mut c_void,
    /// The family of the queue that Touchup submits to.
    pub queue_family: u32,
    /// That queue's index in its family. Default: 0.
    pub queue_index: u32,
    /// The extensions that are enabled on the device. Default: none.
    pub extensions: *const *const c_char,
    /// How many.
    pub extension_count: usize,
    /// The host's vkGetInstanceProcAddr. Default: NULL, that of the system's loader.
    pub get_instance_proc_addr: TouchupVulkanFunction,
    /// Called before each use of the queue, if other threads use it too. A thread that holds this
    /// lock must not call Touchup. Default: NULL.
    pub lock_queue: TouchupQueueCallback,
    /// Called after it, on the same thread. Default: NULL.
    pub unlock_queue: TouchupQueueCallback,
    /// Passed to both.
    pub user_data: *mut c_void,
}
growable!(TouchupVulkanDevice, "TOUCHUP_VULKAN_DEVICE_INIT", {
    instance: ptr::null_mut(),
    physical_device: ptr::null_mut(),
    device: ptr::null_mut(),
    queue_family: 0,
    queue_index: 0,
    extensions: ptr::null(),
    extension_count: 0,
    get_instance_proc_addr: None,
    lock_queue: None,
    unlock_queue: None,
    user_data: ptr::null_mut(),
});

/// A semaphore to wait on or to signal.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupVulkanSemaphore {
    /// The VkSemaphore.
    pub semaphore: u64,
    /// A timeline semaphore's value.
    pub value: u64,
    /// 1 for a timeline semaphore, 0 for a binary one.
    pub timeline: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// Lends a VkImage for the commands of one call. Start from TOUCHUP_VULKAN_ACCESS_INIT.
///
/// The image is 2D with one sample, and has the size and format that Touchup was told. It needs the
/// usage that its target or image was given, or without one TRANSFER_DST to be written and TRANSFER_SRC
/// to be read, or SAMPLED if it is always sampled. It and the semaphores must live until the call's
/// submission is complete.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupVulkanAccess {
    /// Set by the initialiser.
    pub size: usize,
    /// The VkImage. Its first level and layer are used.
    pub image: u64,
    /// The VkImageLayout that it is in. UNDEFINED discards its pixels. Default: GENERAL.
    pub old_layout: u32,
    /// The VkImageLayout to leave it in. SHARED_PRESENT_KHR cannot be left for another. Default: GENERAL.
    pub new_layout: u32,
    /// The GPU waits on these before it touches the image. Default: none.
    pub waits: *const TouchupVulkanSemaphore,
    /// How many.
    pub wait_count: usize,
    /// The GPU signals these once it is done with the image. Default: none.
    pub signals: *const TouchupVulkanSemaphore,
    /// How many.
    pub signal_count: usize,
    /// 1 if the image's swapchain was made without `clipped`, and so keeps its pixels. Default: 0, with
    /// which an image that is lent or left in a layout for presenting gets a canvas's whole picture.
    pub unclipped: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupVulkanAccess, "TOUCHUP_VULKAN_ACCESS_INIT", {
    image: 0,
    old_layout: vk::ImageLayout::GENERAL.as_raw() as u32,
    new_layout: vk::ImageLayout::GENERAL.as_raw() as u32,
    waits: ptr::null(),
    wait_count: 0,
    signals: ptr::null(),
    signal_count: 0,
    unclipped: 0,
    reserved: 0,
});

struct Callbacks {
    lock: unsafe extern "C" fn(*mut c_void),
    unlock: unsafe extern "C" fn(*mut c_void),
    user_data: *mut c_void,
}

// SAFETY: the header says that any thread may call them.
unsafe impl Send for Callbacks {}
// SAFETY: the same.
unsafe impl Sync for Callbacks {}

impl QueueLock for Callbacks {
    fn with_lock(&self, work: &mut dyn FnMut()) {
        struct Unlock<'a>(&'a Callbacks);
        impl Drop for Unlock<'_> {
            fn drop(&mut self) {
                // SAFETY: the host keeps the callback and its data valid.
                unsafe { (self.0.unlock)(self.0.user_data) };
            }
        }
        // SAFETY: the same.
        unsafe { (self.lock)(self.user_data) };
        let _even_after_a_panic = Unlock(self);
        work();
    }
}

/// `None` if it is null.
pub(crate) unsafe fn read_device(
    pointer: *const TouchupVulkanDevice,
    argument: &str,
) -> Outcome<Option<VulkanDevice>> {
    if pointer.is_null() {
        return Ok(None);
    }
    let extensions = format!("{argument}.extensions");
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (host, names) = unsafe {
        let host = read_growable(pointer, argument)?;
        (host, Strided::new(host.extensions, host.extension_count, 0, &extensions)?)
    };
    if let Some(index) = names.iter().position(<*const c_char>::is_null) {
        refuse!(NullPointer, "{extensions}[{index}] is NULL; it must be a name");
    }
    let lock = match (host.lock_queue, host.unlock_queue) {
        (Some(lock), Some(unlock)) => Some(Callbacks { lock, unlock, user_data: host.user_data }),
        (None, None) => None,
        _ => refuse!(NullPointer, "{argument} has only one of lock_queue and unlock_queue"),
    };
    // SAFETY: the struct's comments ask of the host what these calls ask of their caller.
    let device = unsafe {
        let entry = match host.get_instance_proc_addr {
            Some(function) => ash::Entry::from_static_fn(ash::StaticFn {
                get_instance_proc_addr: std::mem::transmute::<
                    unsafe extern "C" fn(),
                    vk::PFN_vkGetInstanceProcAddr,
                >(function),
            }),
            None => {
                ash::Entry::load().map_err(|cause| error!(NoDevice, "{argument} has no loader: {cause}"))?
            }
        };
        VulkanDevice::new(
            &entry,
            vk::Instance::from_raw(host.instance.expose_provenance() as u64),
            vk::PhysicalDevice::from_raw(host.physical_device.expose_provenance() as u64),
            vk::Device::from_raw(host.device.expose_provenance() as u64),
            (host.queue_family, host.queue_index),
            names.iter().map(|name| CStr::from_ptr(name)),
        )
    };
    Ok(Some(match lock {
        Some(lock) => device.with_queue_lock(Arc::new(lock)),
        None => device,
    }))
}

pub(crate) unsafe fn read_access(
    pointer: *const TouchupVulkanAccess,
    argument: &str,
) -> Outcome<VulkanAccess> {
    // SAFETY: the caller keeps the pointer contract.
    let access = unsafe { read_growable(pointer, argument) }?;
    check_reserved(access.reserved, argument)?;
    let semaphores = |first, count, list: &str| -> Outcome<Vec<_>> {
        let argument = &format!("{argument}.{list}");
        // SAFETY: the contract covers the pointers inside a struct too.
        let all = unsafe { Strided::new(first, count, 0, argument) }?;
        let each = all.iter().map(|TouchupVulkanSemaphore { semaphore, value, timeline, reserved }| {
            let semaphore = vk::Semaphore::from_raw(semaphore);
            let value = (timeline != 0).then_some(value);
            check_reserved(reserved, argument).map(|()| VulkanSemaphore { semaphore, value })
        });
        each.collect()
    };
    let waits = semaphores(access.waits, access.wait_count, "waits")?;
    let signals = semaphores(access.signals, access.signal_count, "signals")?;
    let layouts = [access.old_layout, access.new_layout].map(|it| vk::ImageLayout::from_raw(it as i32));
    // SAFETY: the struct's comment asks of the host what this asks of its caller.
    let lent = unsafe { VulkanAccess::new(vk::Image::from_raw(access.image), layouts, waits, signals) };
    Ok(if access.unclipped == 0 { lent } else { lent.unclipped() })
}

/// Reports what a device needs for a renderer to borrow it. `out_size` is `sizeof *out_requirements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_vulkan_get_requirements(
    out_requirements: *mut TouchupVulkanRequirements,
    out_size: usize,
) -> TouchupStatus {
    const NAMES: &[*const c_char] = {
        const ALL: [&std::ffi::CStr; 5] = VulkanDevice::EXTENSIONS;
        &[ALL[0].as_ptr(), ALL[1].as_ptr(), ALL[2].as_ptr(), ALL[3].as_ptr(), ALL[4].as_ptr()]
    };
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_requirements, out_size, "out_requirements") }?.write(
            TouchupVulkanRequirements {
                api_version: VulkanDevice::API_VERSION,
                queue_flags: VulkanDevice::QUEUE_FLAGS.as_raw(),
                extensions: NAMES.as_ptr(),
                extension_count: NAMES.len(),
            },
        )
    })
}
