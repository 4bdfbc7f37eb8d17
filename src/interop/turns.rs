//! The semaphores by which Touchup and OpenGL take turns at an exported image.
//!
//! OpenGL learns an image's layout only by waiting for a semaphore, and restores it only by signalling one. Both are
//! binary, so each signal needs exactly one wait. The turns alternate strictly, and a call out of turn is refused.

use std::sync::Arc;

use ash::khr::external_semaphore_fd;
use ash::vk::{self, ExternalSemaphoreHandleTypeFlags as HandleType};

use super::export::failed;
use super::handover::with_semaphores;
use super::{Vulkan, VulkanSemaphore};
use crate::base::error::{Result, ensure, error};
use crate::gpu::Device;

/// Opaque file descriptors, which the caller now owns. Importing one passes ownership to OpenGL.
#[derive(Debug)]
#[non_exhaustive]
pub struct ExportedSemaphores {
    /// [`Target::hand_over`](crate::Target::hand_over) signals this one, and OpenGL waits for it.
    pub ready_fd: i32,
    /// OpenGL signals this one, and [`Target::take_back`](crate::Target::take_back) waits for it.
    pub done_fd: i32,
}

struct Semaphores {
    ready: vk::Semaphore,
    done: vk::Semaphore,
    raw: ash::Device,
    exporter: external_semaphore_fd::Device,
    /// Keeps `raw` alive.
    _device: wgpu::Device,
}

impl Drop for Semaphores {
    fn drop(&mut self) {
        // SAFETY: each handle is its own or null, and every submission that uses one keeps this alive.
        unsafe {
            self.raw.destroy_semaphore(self.ready, None);
            self.raw.destroy_semaphore(self.done, None);
        }
    }
}

impl Semaphores {
    fn new(device: &Device) -> Result<Self> {
        // SAFETY: nothing of wgpu's is destroyed.
        let hal = unsafe { device.raw().as_hal::<Vulkan>() };
        let hal = hal.filter(|hal| hal.enabled_device_extensions().contains(&external_semaphore_fd::NAME));
        let hal = hal.ok_or_else(|| error!(Unsupported, "semaphores need VK_KHR_external_semaphore_fd"))?;
        let instance = hal.shared_instance().raw_instance();
        let raw = hal.raw_device();

        let question = vk::PhysicalDeviceExternalSemaphoreInfo::default().handle_type(HandleType::OPAQUE_FD);
        let mut answer = vk::ExternalSemaphoreProperties::default();
        // SAFETY: the handles are wgpu's, of Vulkan 1.1 or later.
        unsafe {
            instance.get_physical_device_external_semaphore_properties(
                hal.raw_physical_device(),
                &question,
                &mut answer,
            )
        };
        ensure!(
            answer.external_semaphore_features.contains(vk::ExternalSemaphoreFeatureFlags::EXPORTABLE),
            Unsupported,
            "this driver cannot export semaphores as opaque file descriptors"
        );

        let mut made = Self {
            ready: vk::Semaphore::null(),
            done: vk::Semaphore::null(),
            raw: raw.clone(),
            exporter: external_semaphore_fd::Device::new(instance, raw),
            _device: device.raw().clone(),
        };
        let mut exported = vk::ExportSemaphoreCreateInfo::default().handle_types(HandleType::OPAQUE_FD);
        let semaphore = vk::SemaphoreCreateInfo::default().push_next(&mut exported);
        for handle in [&mut made.ready, &mut made.done] {
            // SAFETY: the driver exports such semaphores, and `Drop` frees what is made, even halfway.
            *handle = unsafe { raw.create_semaphore(&semaphore, None) }.map_err(failed)?;
        }
        Ok(made)
    }

    fn export(&self) -> Result<ExportedSemaphores> {
        let open = |semaphore| {
            let request = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore);
            // SAFETY: the semaphore was made to be exported so.
            unsafe { self.exporter.get_semaphore_fd(&request.handle_type(HandleType::OPAQUE_FD)) }
                .map_err(failed)
        };
        let ready_fd = open(self.ready)?;
        // SAFETY: nothing else knows of the descriptor.
        let done_fd = open(self.done).inspect_err(|_| _ = unsafe { libc::close(ready_fd) })?;
        Ok(ExportedSemaphores { ready_fd, done_fd })
    }
}

#[derive(Default)]
pub(crate) struct Turns {
    /// `None` until the host asks for them, since many drivers have none.
    semaphores: Option<Arc<Semaphores>>,
    is_handed_over: bool,
}

impl Turns {
    pub fn export(&mut self, device: &Device) -> Result<ExportedSemaphores> {
        let semaphores = self.semaphores.clone().map_or_else(|| Semaphores::new(device).map(Arc::new), Ok)?;
        semaphores.export().inspect(|_| self.semaphores = Some(semaphores))
    }

    /// Refuses a use of the image while it is OpenGL's turn.
    pub fn check_own(&self) -> Result<()> {
        ensure!(!self.is_handed_over, InvalidArgument, "target is handed over; take it back first");
        Ok(())
    }

    /// Signals `ready` after all that has been submitted. Each frame has already released the image.
    pub fn hand_over(&mut self, device: &Device) -> Result<()> {
        self.check_own()?;
        let ready = self.semaphores()?.ready;
        self.pass_turn(device, &[], &[VulkanSemaphore { semaphore: ready, value: None }])
    }

    /// Makes all that is submitted from now on wait for `done`.
    pub fn take_back(&mut self, device: &Device) -> Result<()> {
        ensure!(self.is_handed_over, InvalidArgument, "target is not handed over");
        let done = self.semaphores()?.done;
        self.pass_turn(device, &[VulkanSemaphore { semaphore: done, value: None }], &[])
    }

    fn semaphores(&self) -> Result<&Arc<Semaphores>> {
        self.semaphores
            .as_ref()
            .ok_or_else(|| error!(InvalidArgument, "target has no semaphores; export them first"))
    }

    fn pass_turn(
        &mut self,
        device: &Device,
        waits: &[VulkanSemaphore],
        signals: &[VulkanSemaphore],
    ) -> Result<()> {
        let used = Arc::clone(self.semaphores()?);
        with_semaphores(device, waits, signals, || {
            device.submit_unstaged([device.encoder().finish()], used, false)
        })?;
        self.is_handed_over = !self.is_handed_over;
        Ok(())
    }
}
