//! Acquires and presents the images of a Vulkan swapchain that wgpu has made.
//!
//! wgpu's own calls will not do. They discard a present's result, and after a lost device they keep the acquired
//! image and panic when the swapchain goes. They also have the queue wait for an image, which holds up every target.
//! Here the window's own thread waits, on a fence.

use std::sync::Arc;

use ash::vk::{self, ImageLayout};

use super::{PATIENCE, Refusal};
use crate::base::error::{Error, Result, error};
use crate::gpu::{Device, Mirror};
use crate::interop::{Copy, Handover, Vulkan, VulkanAccess, VulkanSemaphore};

/// A swapchain's images. Drop this only after the swapchain, which may use the fence and the semaphores until then.
pub(super) struct Images {
    device: Arc<Device>,
    raw: ash::Device,
    functions: ash::khr::swapchain::Device,
    swapchain: vk::SwapchainKHR,
    /// Each image, with the semaphore that says that it is filled.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// Says that the display is done with the acquired image.
    fence: vk::Fence,
    /// The acquired image, and whether the swapchain still fits the window. It stays if the wait for it times out.
    acquired: Option<(u32, bool)>,
}

impl Images {
    /// Call each time that the surface has been configured. Returns `None` if it is not Vulkan's.
    pub fn new(device: &Arc<Device>, surface: &wgpu::Surface) -> Result<Option<Self>> {
        // SAFETY: the handles are only read.
        let (hal, surface) = unsafe { (device.raw().as_hal::<Vulkan>(), surface.as_hal::<Vulkan>()) };
        let Some((hal, swapchain)) = hal.zip(surface.and_then(|it| it.raw_native_swapchain())) else {
            return Ok(None);
        };
        let raw = hal.raw_device().clone();
        let functions = ash::khr::swapchain::Device::new(hal.shared_instance().raw_instance(), &raw);
        let mut own = Self {
            device: Arc::clone(device),
            raw,
            functions,
            swapchain,
            images: Vec::new(),
            fence: vk::Fence::null(),
            acquired: None,
        };
        own.create_objects().map_err(|cause| own.failure(cause))?;
        Ok(Some(own))
    }

    fn create_objects(&mut self) -> Result<(), vk::Result> {
        // SAFETY: the device and the swapchain are alive.
        unsafe {
            self.fence = self.raw.create_fence(&vk::FenceCreateInfo::default(), None)?;
            for image in self.functions.get_swapchain_images(self.swapchain)? {
                self.images
                    .push((image, self.raw.create_semaphore(&vk::SemaphoreCreateInfo::default(), None)?));
            }
        }
        Ok(())
    }

    /// Waits for an image. Returns its index, and whether the swapchain still fits the window.
    pub fn acquire(&mut self) -> Result<Result<(u32, bool), Refusal>> {
        let outcome = self.wait_for_image();
        self.sorted(outcome)
    }

    fn wait_for_image(&mut self) -> Result<(u32, bool), vk::Result> {
        let timeout = PATIENCE.as_nanos() as u64;
        // SAFETY: the target's lock guards the swapchain. The fence is reset only after it has been waited for.
        unsafe {
            let acquired = match self.acquired {
                Some(acquired) => acquired,
                None => {
                    self.raw.reset_fences(&[self.fence])?;
                    let (index, is_suboptimal) = self.functions.acquire_next_image(
                        self.swapchain,
                        timeout,
                        vk::Semaphore::null(),
                        self.fence,
                    )?;
                    *self.acquired.insert((index, !is_suboptimal))
                }
            };
            self.raw.wait_for_fences(&[self.fence], true, timeout).map(|()| acquired)
        }
    }

    /// Runs commands that fill a mirror, and copies all of it into the acquired image. Returns the submission's id.
    pub fn fill(
        &self,
        index: u32,
        commands: wgpu::CommandBuffer,
        mirror: &Arc<Mirror>,
        ends_frame: bool,
    ) -> Result<u64> {
        let (image, semaphore) = self.images[index as usize];
        let layouts = [ImageLayout::UNDEFINED, ImageLayout::PRESENT_SRC_KHR];
        let signals = vec![VulkanSemaphore { semaphore, value: None }];
        // SAFETY: the swapchain was made for this mirror, and waits for the device before it goes. The image's last
        // present is over, so its semaphore is free.
        let access = unsafe { VulkanAccess::new(image, layouts, Vec::new(), signals) };
        let mut handover = Handover::new(access);
        handover.push(commands);
        handover.copy(&self.device, mirror, Copy::ToImage, &[mirror.size]);
        handover.finish(&self.device, ends_frame)
    }

    /// Shows the acquired image, once it is filled.
    pub fn present(&mut self, index: u32) -> Result<Result<(), Refusal>> {
        self.acquired = None;
        let waits = [self.images[index as usize].1];
        let swapchains = [self.swapchain];
        let indices = [index];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: nothing else uses the queue meanwhile, and the signal of the semaphore has been submitted.
        let outcome = self.device.with_raw_queue(|| unsafe {
            let queue = self.device.queue().as_hal::<Vulkan>().expect("the device is Vulkan's").as_raw();
            self.functions.queue_present(queue, &info)
        });
        self.sorted(outcome.map(drop))
    }

    /// Tells the window's refusals from the device's failures.
    fn sorted<T>(&self, outcome: Result<T, vk::Result>) -> Result<Result<T, Refusal>> {
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(Err(Refusal::Hidden)),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(Err(Refusal::Outdated)),
            Err(vk::Result::ERROR_SURFACE_LOST_KHR) => Ok(Err(Refusal::Lost)),
            Err(cause) => Err(self.failure(cause)),
        }
    }

    fn failure(&self, cause: vk::Result) -> Error {
        match cause {
            vk::Result::ERROR_DEVICE_LOST => self.device.note_loss("it failed to show a window's frame"),
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                error!(OutOfMemory, "there is no memory to show a window's frame")
            }
            _ => error!(WindowLost, "the window is gone: the driver gave {cause:?}"),
        }
    }
}

impl Drop for Images {
    fn drop(&mut self) {
        // SAFETY: the swapchain is gone, and it waited for the device first. That wait does not cover the display, so a
        // fence that the display has yet to signal is left to end with the device.
        unsafe {
            if self.acquired.is_none() || self.raw.get_fence_status(self.fence) != Ok(false) {
                self.raw.destroy_fence(self.fence, None);
            }
            for &(_, semaphore) in &self.images {
                self.raw.destroy_semaphore(semaphore, None);
            }
        }
    }
}

/// Whether a surface can have no swapchain for now, as a minimised window on Windows cannot.
pub(super) fn has_no_area(device: &Device, surface: &wgpu::Surface) -> bool {
    // SAFETY: the handles are only read, and come from one instance.
    let capabilities = unsafe {
        let surface = surface.as_hal::<Vulkan>().and_then(|it| it.raw_native_handle());
        let Some((hal, surface)) = device.raw().as_hal::<Vulkan>().zip(surface) else { return false };
        let instance = hal.shared_instance();
        let functions = ash::khr::surface::Instance::new(instance.entry(), instance.raw_instance());
        functions.get_physical_device_surface_capabilities(hal.raw_physical_device(), surface)
    };
    capabilities.is_ok_and(|it| it.max_image_extent.width == 0 || it.max_image_extent.height == 0)
}
