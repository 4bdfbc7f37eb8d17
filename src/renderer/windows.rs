//! The calls that only windows and exported targets have.

use crate::base::error::{Result, ensure, error};
use crate::interop::{Export, PresentMode, Swapchain, Window};
use crate::renderer::{Renderer, Target, TargetKind, TargetOptions};
use crate::target::check_size;
use crate::target::outlet::{Kind, needs_gpu};

impl Renderer {
    /// A target whose frames are shown in a window. Of the options, `kind` and `format` do not apply.
    ///
    /// What lies behind the window shows through where the window system allows, unless `alpha` is opaque.
    pub fn window(&self, window: Window, options: &TargetOptions) -> Result<Target> {
        check_size(options.width, options.height)?;
        let swapchain =
            || Swapchain::new(&*self.device().ok_or_else(needs_gpu)?, window, options.alpha).map(Some);
        Target::with_swapchain(self, TargetOptions { kind: TargetKind::Window, ..*options }, swapchain)
    }
}

impl Target {
    /// Follows a window to a new size in pixels. Its picture starts again, transparent.
    pub fn resize_window(&self, width: u32, height: u32) -> Result<()> {
        let options = self.options();
        ensure!(options.kind == TargetKind::Window, InvalidArgument, "target is not a window");
        if (width, height) == (options.width, options.height) { Ok(()) } else { self.resize(width, height) }
    }

    /// Sets when a window shows its later frames.
    pub fn set_present_mode(&self, mode: PresentMode) -> Result<()> {
        let mut state = self.attached_state()?;
        let swapchain = state.swapchain().and_then(Option::as_mut);
        swapchain.ok_or_else(|| error!(InvalidArgument, "target is not a window"))?.set_present_mode(mode);
        Ok(())
    }

    /// A new file descriptor for the memory of a [`TargetKind::Exported`] target.
    pub fn export(&self) -> Result<Export> {
        let mut state = self.attached_state()?;
        let export = match state.outlet.as_ref().map(|outlet| &outlet.kind) {
            Some(Kind::Exported(image, _)) => image.export(),
            _ => Err(error!(InvalidArgument, "target is not of the exported kind")),
        };
        export.inspect(|_| state.awaits_export = false)
    }
}
