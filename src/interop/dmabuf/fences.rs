//! Sync files: those that a use of a dma-buf waits for, and the one that it leaves behind.
//!
//! The GPU waits and signals through semaphores. Where the driver or the kernel cannot pass a sync file, the calling
//! thread waits instead.

use std::sync::Arc;
use std::time::Duration;

use ash::khr::external_semaphore_fd;
use ash::vk::{
    self, ExternalSemaphoreFeatureFlags as Ability, ExternalSemaphoreHandleTypeFlags as HandleType,
};

use super::{Buffer, Descriptor, Use};
use crate::base::error::{Result, ensure};
use crate::gpu::Device;
use crate::interop::handover::with_semaphores;
use crate::interop::{Vulkan, VulkanSemaphore};

/// Sync files that were not signalled yet when they were gathered.
pub(crate) struct Fences(Vec<Descriptor>);

fn wait_for(descriptor: &Descriptor, usage: Use, timeout: Option<Duration>) -> Result<()> {
    ensure!(descriptor.wait(usage, timeout), Timeout, "dmabuf's fence was not signalled within the timeout");
    Ok(())
}

impl Buffer {
    /// What a use must wait for: the host's sync file, or without one the buffer's implicit fences.
    pub fn fences(&self, usage: Use, wait_fd: Option<i32>, timeout: Option<Duration>) -> Result<Fences> {
        let mut fences =
            Vec::from_iter(wait_fd.map(|fd| Descriptor::of_sync_file(fd, "wait_fd")).transpose()?);
        for plane in self.planes.iter().filter(|_| wait_fd.is_none()) {
            match plane.descriptor.implicit_fences(usage) {
                Some(fence) => fences.push(fence),
                None => wait_for(&plane.descriptor, usage, timeout)?,
            }
        }
        fences.retain(|fence| !fence.wait(Use::Read, Some(Duration::ZERO)));
        Ok(Fences(fences))
    }
}

impl Fences {
    pub(super) fn wait(self, timeout: Option<Duration>) -> Result<()> {
        self.0.iter().try_for_each(|fence| wait_for(fence, Use::Read, timeout))
    }

    /// Semaphores for one submission to wait on.
    pub(super) fn into_semaphores(self, device: &Device) -> Result<Vec<Semaphore>> {
        let mut semaphores = Vec::new();
        for fence in self.0 {
            match Semaphore::of_sync_file(device, fence.duplicate()?) {
                Some(semaphore) => semaphores.push(semaphore),
                None => wait_for(&fence, Use::Read, device.timeout())?,
            }
        }
        Ok(semaphores)
    }
}

/// A binary semaphore for one use. The submission that uses it must keep it until it is complete.
pub(super) struct Semaphore {
    handle: vk::Semaphore,
    raw: ash::Device,
    descriptors: external_semaphore_fd::Device,
    /// Keeps `raw` alive.
    _device: wgpu::Device,
}

impl Drop for Semaphore {
    fn drop(&mut self) {
        // SAFETY: no submission uses it any more.
        unsafe { self.raw.destroy_semaphore(self.handle, None) };
    }
}

impl Semaphore {
    /// `None` if the driver lacks that ability for sync files.
    fn new(device: &Device, ability: Ability) -> Option<Self> {
        // SAFETY: nothing of wgpu's is destroyed.
        let hal = unsafe { device.raw().as_hal::<Vulkan>() }?;
        if !cfg!(target_os = "linux")
            || !hal.enabled_device_extensions().contains(&external_semaphore_fd::NAME)
        {
            return None;
        }
        let (instance, raw) = (hal.shared_instance().raw_instance(), hal.raw_device());
        let question = vk::PhysicalDeviceExternalSemaphoreInfo::default().handle_type(HandleType::SYNC_FD);
        let mut answer = vk::ExternalSemaphoreProperties::default();
        let exported = if ability == Ability::EXPORTABLE { HandleType::SYNC_FD } else { HandleType::empty() };
        let mut exported = vk::ExportSemaphoreCreateInfo::default().handle_types(exported);
        // SAFETY: the handles are wgpu's, of Vulkan 1.1 or later.
        let handle = unsafe {
            let physical = hal.raw_physical_device();
            instance.get_physical_device_external_semaphore_properties(physical, &question, &mut answer);
            answer.external_semaphore_features.contains(ability).then_some(())?;
            raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut exported), None).ok()?
        };
        let descriptors = external_semaphore_fd::Device::new(instance, raw);
        Some(Self { handle, raw: raw.clone(), descriptors, _device: device.raw().clone() })
    }

    fn of_sync_file(device: &Device, fence: Descriptor) -> Option<Self> {
        let semaphore = Self::new(device, Ability::IMPORTABLE)?;
        let import = vk::ImportSemaphoreFdInfoKHR::default()
            .semaphore(semaphore.handle)
            .flags(vk::SemaphoreImportFlags::TEMPORARY)
            .handle_type(HandleType::SYNC_FD)
            .fd(fence.raw());
        // SAFETY: the descriptor is a sync file, which the driver owns once this has succeeded.
        unsafe { semaphore.descriptors.import_semaphore_fd(&import) }.ok()?;
        fence.into_raw();
        Some(semaphore)
    }

    pub fn for_submission(&self) -> VulkanSemaphore {
        VulkanSemaphore { semaphore: self.handle, value: None }
    }

    /// A sync file for its signal, which has been submitted. `None` if the driver gives none.
    fn export(&self) -> Option<Descriptor> {
        let request =
            vk::SemaphoreGetFdInfoKHR::default().semaphore(self.handle).handle_type(HandleType::SYNC_FD);
        // SAFETY: it was made to be exported so, and the descriptor is new.
        unsafe {
            self.descriptors
                .get_semaphore_fd(&request)
                .ok()
                .filter(|&fd| fd >= 0)
                .map(|fd| Descriptor::adopt(fd))
        }
    }
}

/// Makes a buffer's other users wait for Touchup's use of it.
pub(crate) struct Release {
    buffer: Arc<Buffer>,
    usage: Use,
    pub(super) signal: Option<Arc<Semaphore>>,
}

impl Release {
    pub(super) fn new(device: &Device, buffer: &Arc<Buffer>, usage: Use) -> Self {
        Self {
            buffer: Arc::clone(buffer),
            usage,
            signal: Semaphore::new(device, Ability::EXPORTABLE).map(Arc::new),
        }
    }

    pub fn buffer_id(&self) -> u64 {
        self.buffer.id
    }

    /// Call once the submission that signals has been made.
    pub fn leave_fence(self, device: &Device, submission: u64) -> Result<()> {
        let add = |fence: Descriptor| {
            self.buffer.planes.iter().all(|it| it.descriptor.add_fence(&fence, self.usage))
        };
        match self.signal.as_deref().and_then(Semaphore::export).is_some_and(add) {
            true => Ok(()),
            false => device.wait_in_call(submission),
        }
    }
}

/// A new sync file that is signalled once all that has been submitted is complete, or `None` if the driver gives none.
/// The caller must have the painter.
pub(crate) fn sync_file(device: &Device) -> Result<Option<i32>> {
    let Some(signal) = Semaphore::new(device, Ability::EXPORTABLE).map(Arc::new) else { return Ok(None) };
    with_semaphores(device, &[], &[signal.for_submission()], || {
        device.submit_unstaged([device.encoder().finish()], Arc::clone(&signal), false)
    })?;
    Ok(signal.export().map(Descriptor::into_raw))
}
