//! A host's window, and the swapchain that shows a mirror in it.

use std::fmt;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use wgpu::{CompositeAlphaMode as Alpha, CurrentSurfaceTexture, TextureFormat, TextureUsages};

use crate::base::error::{ErrorKind, Result, ensure, error};
use crate::base::pixels::AlphaMode;
use crate::geometry::Rect;
use crate::gpu::Origin;
use crate::gpu::{Channels, Device, Encoding, Mirror};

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

pub(crate) enum Acquired {
    Image(wgpu::SurfaceTexture),
    /// The swapchain needs [`Swapchain::configure`].
    Stale,
    /// The window takes no frame now.
    Nothing,
}

/// A window's swapchain. Configuring or dropping it waits for the device, so nothing else may submit meanwhile.
pub(crate) struct Swapchain {
    /// `None` once the surface is lost or closed.
    surface: Option<wgpu::Surface<'static>>,
    window: Window,
    format: TextureFormat,
    alpha: Alpha,
    present_mode: PresentMode,
    /// The size that the surface is configured for, or empty if it must be configured again.
    size: Rect,
}

impl Swapchain {
    pub fn new(device: &Device, window: Window, alpha: AlphaMode) -> Result<Self> {
        let (instance, adapter) = origin(device)?;
        let surface = window
            .surface(instance)
            .map_err(|cause| error!(Unsupported, "window cannot be drawn in: {cause}"))?;
        let offer = surface.get_capabilities(adapter);
        use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
        let format = first([Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb], &offer.formats);
        let format = format.filter(|_| offer.usages.contains(TextureUsages::COPY_DST));
        let format = format
            .ok_or_else(|| error!(Unsupported, "{} cannot show 8-bit frames in window", device.name))?;
        let translucent =
            first([Alpha::PreMultiplied, Alpha::PostMultiplied, Alpha::Inherit], &offer.alpha_modes);
        let opaque = first([Alpha::Opaque], &offer.alpha_modes);
        let alpha = if alpha == AlphaMode::Opaque { opaque.or(translucent) } else { translucent.or(opaque) };
        let alpha = alpha.unwrap_or(Alpha::Auto);
        let present_mode = PresentMode::default();
        Ok(Self { surface: Some(surface), window, format, alpha, present_mode, size: Rect::EMPTY })
    }

    /// Lets go of the device and of the window's surface.
    pub fn close(&mut self) {
        self.surface = None;
        self.size = Rect::EMPTY;
    }

    /// Reopens a closed swapchain on this device, which may offer other formats. Does nothing if it is open.
    pub fn move_to(&mut self, device: &Device, alpha: AlphaMode) -> Result<()> {
        if self.surface.is_none() {
            origin(device)?;
            let opened = Self::new(device, self.window.clone(), alpha);
            let opened = opened.map_err(|cause| error!(WindowLost, "the window is gone: {cause}"))?;
            *self = Self { present_mode: self.present_mode, ..opened };
        }
        Ok(())
    }

    pub fn encoding(&self, alpha: AlphaMode) -> Encoding {
        let is_bgra = self.format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        Encoding {
            channels: if is_bgra { Channels::Bgra8 } else { Channels::Rgba8 },
            is_straight: self.alpha == Alpha::PostMultiplied,
            is_opaque: alpha == AlphaMode::Opaque,
        }
    }

    pub fn set_present_mode(&mut self, mode: PresentMode) {
        if std::mem::replace(&mut self.present_mode, mode) != mode {
            self.size = Rect::EMPTY;
        }
    }

    pub fn configure(&mut self, device: &Device, size: Rect, renews_surface: bool) -> Result<()> {
        let (instance, adapter) = origin(device)?;
        let lost = |cause: &dyn fmt::Display| error!(WindowLost, "the window is gone: {cause}");
        self.size = Rect::EMPTY;
        let surface =
            self.surface.take().filter(|_| !renews_surface).map_or_else(|| self.window.surface(instance), Ok);
        let surface = surface.map_err(|cause| lost(&cause))?;
        let offered = surface.get_capabilities(adapter).present_modes;
        ensure!(!offered.is_empty(), WindowLost, "the window is gone");
        use wgpu::PresentMode::{Fifo, Immediate, Mailbox};
        let present_mode = match self.present_mode {
            PresentMode::Fifo => None,
            PresentMode::Mailbox => first([Mailbox], &offered),
            PresentMode::Immediate => first([Immediate, Mailbox], &offered),
        };
        let configuration = wgpu::SurfaceConfiguration {
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST,
            format: self.format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width: size.width(),
            height: size.height(),
            present_mode: present_mode.unwrap_or(Fifo),
            desired_maximum_frame_latency: 2,
            alpha_mode: self.alpha,
            view_formats: Vec::new(),
        };
        surface.configure(device.raw(), &configuration);
        device
            .check()
            .map_err(|cause| if cause.kind() == ErrorKind::Internal { lost(&cause) } else { cause })?;
        self.surface = Some(surface);
        self.size = size;
        Ok(())
    }

    /// Gets the next image to draw in, which may wait for a refresh.
    pub fn acquire(&mut self, size: Rect) -> Acquired {
        let Some(surface) = self.surface.as_ref().filter(|_| self.size == size) else {
            return Acquired::Stale;
        };
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(image) => Acquired::Image(image),
            CurrentSurfaceTexture::Suboptimal(image) => {
                self.size = Rect::EMPTY;
                Acquired::Image(image)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Acquired::Nothing,
            CurrentSurfaceTexture::Outdated
            | CurrentSurfaceTexture::Lost
            | CurrentSurfaceTexture::Validation => {
                self.size = Rect::EMPTY;
                Acquired::Stale
            }
        }
    }

    /// Runs commands that fill a mirror, copies all of it into an image, and shows that. Returns the submission's id.
    pub fn present(
        device: &Device,
        commands: wgpu::CommandBuffer,
        mirror: &Mirror,
        image: wgpu::SurfaceTexture,
        ends_frame: bool,
    ) -> Result<u64> {
        let bytes_per_row = Some(mirror.stride * mirror.encoding.pixel_bytes());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let from = wgpu::TexelCopyBufferInfo { buffer: mirror.buffer(), layout };
        let mut encoder = device.encoder();
        encoder.copy_buffer_to_texture(from, image.texture.as_image_copy(), image.texture.size());
        let id = device.submit_unstaged([commands, encoder.finish()], (), ends_frame)?;
        device.queue().present(image);
        device.check().map(|()| id)
    }
}

fn origin(device: &Device) -> Result<&(wgpu::Instance, wgpu::Adapter)> {
    match &device.origin {
        Origin::Own(origin) => Ok(origin),
        _ => Err(error!(
            Unsupported,
            "renderer borrows the host's device; render into the images of the host's swapchain"
        )),
    }
}

fn first<T: PartialEq, const N: usize>(wanted: [T; N], offered: &[T]) -> Option<T> {
    wanted.into_iter().find(|it| offered.contains(it))
}
