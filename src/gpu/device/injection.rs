//! Makes a device fail on purpose, so that recovery can be tested. Only debug builds have this.

use super::out_of_memory;
use crate::base::error::{ErrorKind, Result, error};
use crate::gpu::Device;

/// A step of a frame at which a device can fail.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceStep {
    /// Creating a buffer or a texture.
    Allocation,
    /// Putting commands on the queue.
    Submit,
    /// Waiting for them.
    Wait,
}

#[derive(Default)]
pub(crate) enum Injection {
    #[default]
    None,
    /// The failure to cause, and how many steps succeed before it.
    Armed(ErrorKind, u32),
    Fired(DeviceStep),
}

impl Device {
    pub fn inject(&self, kind: ErrorKind, after_steps: u32) {
        *self.injection.lock() = Injection::Armed(kind, after_steps);
    }

    /// Ends the injection, and returns the step that it made fail.
    pub fn end_injection(&self) -> Option<DeviceStep> {
        match std::mem::take(&mut *self.injection.lock()) {
            Injection::Fired(step) => Some(step),
            _ => None,
        }
    }

    /// Call before each step that can fail. After an injected loss this still returns `Ok`, so that the step
    /// exercises what wgpu does on a lost device.
    pub(crate) fn before(&self, step: DeviceStep) -> Result<()> {
        let mut injection = self.injection.lock();
        let Injection::Armed(kind, steps) = *injection else { return Ok(()) };
        *injection = steps.checked_sub(1).map_or(Injection::Fired(step), |left| Injection::Armed(kind, left));
        drop(injection);
        match kind {
            _ if steps > 0 => {}
            ErrorKind::DeviceLost => self.lose(),
            ErrorKind::Timeout => return Err(error!(Timeout, "the GPU was made to stall")),
            _ => return Err(out_of_memory()),
        }
        Ok(())
    }
}
