//! A host's window.
//!
//! `swapchain` shows a mirror in it. On Vulkan, `vulkan` acquires and presents the images, and on Wayland, `wayland`
//! waits for the display.

mod swapchain;
mod vulkan;
#[cfg(unix)]
mod wayland;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

pub(crate) use self::swapchain::Swapchain;
use crate::base::error::{Result, error};

/// A window that takes no frame for this long counts as hidden. wgpu waits as long for an image.
const PATIENCE: Duration = Duration::from_secs(1);

/// Why a window did not give an image, or did not show one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// It takes no frame now.
    Hidden,
    /// It needs a new swapchain.
    Outdated,
    /// It needs a new surface.
    Lost,
}

/// When a window shows a frame. If the window lacks a mode, the nearest is used, and `Fifo` as the last resort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PresentMode {
    /// Every frame is shown, in order, at a refresh. A render waits while the queue is full.
    #[default]
    Fifo,
    /// The newest frame is shown at each refresh.
    Mailbox,
    /// Each frame is shown at once, which may tear.
    Immediate,
}

/// A host's window, for [`Renderer::window`](crate::Renderer::window).
#[derive(Clone)]
pub struct Window {
    display: RawDisplayHandle,
    window: RawWindowHandle,
    _owner: Option<Arc<dyn Send + Sync>>,
}

// SAFETY: both constructors ask for handles that any thread may use.
unsafe impl Send for Window {}
// SAFETY: as for `Send`.
unsafe impl Sync for Window {}

impl Window {
    /// Wraps a window of winit, or of any library that implements raw-window-handle, and keeps that window alive.
    pub fn new<T: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>(owner: Arc<T>) -> Result<Self> {
        let handles =
            owner.display_handle().and_then(|it| Ok((it.as_raw(), owner.window_handle()?.as_raw())));
        let (display, window) =
            handles.map_err(|cause| error!(InvalidArgument, "window has no handle: {cause}"))?;
        Ok(Self { display, window, _owner: Some(owner) })
    }

    /// From the window system's own handles.
    ///
    /// # Safety
    ///
    /// They must outlive every target made from this, and be usable on each thread that uses such a target.
    pub unsafe fn from_raw(display: RawDisplayHandle, window: RawWindowHandle) -> Self {
        Self { display, window, _owner: None }
    }

    pub(crate) fn is_on_wayland(&self) -> bool {
        matches!(self.window, RawWindowHandle::Wayland(_))
    }

    fn surface(&self, instance: &wgpu::Instance) -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError> {
        let raw_display_handle = Some(self.display);
        let raw_window_handle = self.window;
        // SAFETY: the handles are valid while this `Window` lives, and the swapchain drops its surface first.
        unsafe {
            instance.create_surface_unsafe(wgpu::SurfaceTargetUnsafe::RawHandle {
                raw_display_handle,
                raw_window_handle,
            })
        }
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Window({:?})", self.window)
    }
}
