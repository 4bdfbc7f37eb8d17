//! What a target holds on its renderer's device, and how it comes to hold that again after a recovery.

use super::TargetState;
use super::outlet::{Outlet, needs_gpu};
use crate::base::error::Result;
use crate::frame::engine::Engine;
use crate::renderer::{Renderer, TargetKind};

impl TargetState {
    /// Makes its pixels, unless it has them. If that fails, the next call tries again.
    pub fn attach(&mut self, renderer: &Renderer) -> Result<()> {
        if self.is_attached {
            return Ok(());
        }
        let (mut engine, options) = (renderer.0.engine.lock(), self.options);
        if let Some(swapchain) = &mut self.idle_swapchain {
            swapchain.move_to(engine.gpu.as_ref().ok_or_else(needs_gpu)?.device(), options.alpha)?;
        }
        let is_offscreen = options.kind != TargetKind::HostMemory;
        (self.surface, self.is_attached) = (engine.add_target(options.size(), is_offscreen)?, true);
        if is_offscreen && options.kind != TargetKind::Offscreen {
            let outlet = Outlet::new(&mut engine, &options, &mut self.idle_swapchain);
            self.outlet = Some(Box::new(outlet.inspect_err(|_| self.detach(&mut engine))?));
        }
        Ok(())
    }

    /// Under the engine's lock, since a swapchain waits for the device.
    pub fn detach(&mut self, engine: &mut Engine) {
        if let Some(swapchain) = self.swapchain() {
            self.idle_swapchain = swapchain.take();
        }
        if let Some(swapchain) = &mut self.idle_swapchain {
            swapchain.close();
        }
        if let Some(outlet) = self.outlet.take() {
            outlet.destroy(engine);
        }
        if std::mem::take(&mut self.is_attached) {
            engine.remove_target(self.surface.take());
        }
    }

    /// Gives up all that it has on a device whose last submission was `newest`.
    pub fn leave_device(&mut self, engine: &mut Engine, newest: u64) {
        self.detach(engine);
        self.awaits_export = self.options.kind == TargetKind::Exported;
        if self.options.kind != TargetKind::HostMemory {
            self.shown = None;
            self.written.forget_through(newest);
        }
    }
}
