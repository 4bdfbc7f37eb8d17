//! Stands between Touchup and the driver, to see what Touchup asks for and to offer what lavapipe lacks.
//!
//! The layouts for presenting become the general one. A semaphore that is to be exported becomes a plain one, and its
//! file descriptor only names it, so that a test can take OpenGL's part.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::mem::{transmute, transmute_copy};
use std::os::fd::{FromRawFd, IntoRawFd, OwnedFd};
use std::sync::{Mutex, OnceLock};

use touchup::ash::vk::{self, ImageLayout};
use touchup::*;

#[derive(Default)]
pub struct Seen {
    /// Each image that was made with a struct in its `pNext`, as an exported one is.
    pub images: Vec<(vk::ImageCreateFlags, vk::ImageUsageFlags)>,
    /// The layouts that images were put in, or copied to or from in.
    pub layouts: Vec<(vk::Image, ImageLayout)>,
    exportable: Vec<vk::Semaphore>,
    exported: BTreeMap<i32, vk::Semaphore>,
}

thread_local! {
    /// Touchup makes all these calls on its caller's thread.
    pub static SEEN: RefCell<Seen> = RefCell::default();
}

/// The functions that the spy's own stand in front of, by name.
static REAL: Mutex<BTreeMap<CString, unsafe extern "system" fn()>> = Mutex::new(BTreeMap::new());

pub fn entry() -> ash::Entry {
    // SAFETY: it behaves as the loader's function does.
    unsafe { ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr }) }
}

/// Closes a descriptor as an import would, and returns the semaphore that it names.
pub fn import_semaphore(fd: i32) -> vk::Semaphore {
    let semaphore = SEEN.with_borrow_mut(|seen| seen.exported.remove(&fd)).unwrap();
    // SAFETY: the spy opened it, and Touchup passed it on.
    drop(unsafe { OwnedFd::from_raw_fd(fd) });
    semaphore
}

/// `F` must be the type of the function with this name.
unsafe fn real<F>(name: &CStr) -> F {
    // SAFETY: the caller vouches for the type.
    unsafe { transmute_copy(&REAL.lock().unwrap()[name]) }
}

unsafe fn interpose(name: *const c_char, found: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
    // SAFETY: here and below, the pointers are those that Vulkan's rules ask of the caller.
    let name = unsafe { CStr::from_ptr(name) };
    let own = match name.to_bytes() {
        b"vkGetDeviceProcAddr" => get_device_proc_addr as *const (),
        b"vkCreateImage" => create_image as _,
        b"vkCmdPipelineBarrier" => pipeline_barrier as _,
        b"vkCmdCopyBufferToImage" => copy_to_image as _,
        b"vkCmdCopyImageToBuffer" => copy_from_image as _,
        b"vkGetPhysicalDeviceExternalSemaphoreProperties" => get_semaphore_properties as _,
        b"vkCreateSemaphore" => create_semaphore as _,
        b"vkGetSemaphoreFdKHR" => get_semaphore_fd as _,
        _ => return found,
    };
    REAL.lock().unwrap().extend(found.map(|found| (name.to_owned(), found)));
    // SAFETY: the caller casts it back to its own type.
    unsafe { transmute::<*const (), vk::PFN_vkVoidFunction>(own) }
}

unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    static LOADER: OnceLock<ash::Entry> = OnceLock::new();
    // SAFETY: as above.
    unsafe {
        let loader = LOADER.get_or_init(|| ash::Entry::load().unwrap());
        interpose(name, loader.get_instance_proc_addr(instance, name))
    }
}

unsafe extern "system" fn get_device_proc_addr(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: as above.
    unsafe { interpose(name, real::<vk::PFN_vkGetDeviceProcAddr>(c"vkGetDeviceProcAddr")(device, name)) }
}

unsafe extern "system" fn create_image(
    device: vk::Device,
    info: &vk::ImageCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Image,
) -> vk::Result {
    if !info.p_next.is_null() {
        SEEN.with_borrow_mut(|seen| seen.images.push((info.flags, info.usage)));
    }
    // SAFETY: as above.
    unsafe { real::<vk::PFN_vkCreateImage>(c"vkCreateImage")(device, info, allocator, out) }
}

fn for_driver(layout: ImageLayout) -> ImageLayout {
    let is_for_presenting = [ImageLayout::PRESENT_SRC_KHR, ImageLayout::SHARED_PRESENT_KHR].contains(&layout);
    if is_for_presenting { ImageLayout::GENERAL } else { layout }
}

fn noted(image: vk::Image, layout: ImageLayout) -> ImageLayout {
    SEEN.with_borrow_mut(|seen| seen.layouts.push((image, layout)));
    for_driver(layout)
}

unsafe extern "system" fn pipeline_barrier(
    commands: vk::CommandBuffer,
    from: vk::PipelineStageFlags,
    to: vk::PipelineStageFlags,
    flags: vk::DependencyFlags,
    memory_count: u32,
    memory: *const vk::MemoryBarrier,
    buffer_count: u32,
    buffers: *const vk::BufferMemoryBarrier,
    image_count: u32,
    images: *const vk::ImageMemoryBarrier,
) {
    // SAFETY: as above.
    unsafe {
        let mut images: Vec<_> = (0..image_count as usize).map(|index| *images.add(index)).collect();
        for barrier in &mut images {
            barrier.old_layout = for_driver(barrier.old_layout);
            barrier.new_layout = noted(barrier.image, barrier.new_layout);
        }
        let real = real::<vk::PFN_vkCmdPipelineBarrier>(c"vkCmdPipelineBarrier");
        real(
            commands,
            from,
            to,
            flags,
            memory_count,
            memory,
            buffer_count,
            buffers,
            image_count,
            images.as_ptr(),
        )
    }
}

unsafe extern "system" fn copy_to_image(
    commands: vk::CommandBuffer,
    buffer: vk::Buffer,
    image: vk::Image,
    layout: ImageLayout,
    count: u32,
    regions: *const vk::BufferImageCopy,
) {
    // SAFETY: as above.
    unsafe {
        let real = real::<vk::PFN_vkCmdCopyBufferToImage>(c"vkCmdCopyBufferToImage");
        real(commands, buffer, image, noted(image, layout), count, regions)
    }
}

unsafe extern "system" fn copy_from_image(
    commands: vk::CommandBuffer,
    image: vk::Image,
    layout: ImageLayout,
    buffer: vk::Buffer,
    count: u32,
    regions: *const vk::BufferImageCopy,
) {
    // SAFETY: as above.
    unsafe {
        let real = real::<vk::PFN_vkCmdCopyImageToBuffer>(c"vkCmdCopyImageToBuffer");
        real(commands, image, noted(image, layout), buffer, count, regions)
    }
}

const OPAQUE_FD: vk::ExternalSemaphoreHandleTypeFlags = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;

extern "system" fn get_semaphore_properties(
    _: vk::PhysicalDevice,
    question: &vk::PhysicalDeviceExternalSemaphoreInfo,
    answer: &mut vk::ExternalSemaphoreProperties,
) {
    if question.handle_type == OPAQUE_FD {
        answer.external_semaphore_features = vk::ExternalSemaphoreFeatureFlags::EXPORTABLE;
    }
}

unsafe extern "system" fn create_semaphore(
    device: vk::Device,
    info: &vk::SemaphoreCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: &mut vk::Semaphore,
) -> vk::Result {
    // SAFETY: as above.
    unsafe {
        let real = real::<vk::PFN_vkCreateSemaphore>(c"vkCreateSemaphore");
        let kind = info.p_next.cast::<vk::BaseInStructure>().as_ref().map(|next| next.s_type);
        let is_exportable = kind == Some(vk::StructureType::EXPORT_SEMAPHORE_CREATE_INFO)
            && (*info.p_next.cast::<vk::ExportSemaphoreCreateInfo>()).handle_types == OPAQUE_FD;
        if !is_exportable {
            return real(device, info, allocator, out);
        }
        let result = real(device, &vk::SemaphoreCreateInfo::default(), allocator, out);
        SEEN.with_borrow_mut(|seen| seen.exportable.push(*out));
        result
    }
}

extern "system" fn get_semaphore_fd(
    _: vk::Device,
    request: &vk::SemaphoreGetFdInfoKHR,
    out: &mut i32,
) -> vk::Result {
    SEEN.with_borrow_mut(|seen| {
        if request.handle_type != OPAQUE_FD || !seen.exportable.contains(&request.semaphore) {
            return vk::Result::ERROR_INVALID_EXTERNAL_HANDLE;
        }
        *out = tempfile::tempfile().unwrap().into_raw_fd();
        seen.exported.insert(*out, request.semaphore);
        vk::Result::SUCCESS
    })
}
