//! The swapchain that shows a mirror in a window.
//!
//! A frame is three steps: acquire, fill and present. Only filling needs the engine. The others may wait for the
//! display, so they must run without its lock.

use std::fmt::Display;
use std::sync::Arc;

use raw_window_handle::RawWindowHandle;
use wgpu::{CompositeAlphaMode as Alpha, CurrentSurfaceTexture, TextureFormat, TextureUsages};

#[cfg(unix)]
use super::wayland::Pacer;
use super::{PresentMode, Refusal, Window, vulkan};
use crate::base::encoding::Encoding;
use crate::base::error::{Error, ErrorKind, Result, ensure, error};
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::geometry::Rect;
use crate::gpu::{self, Device, Mirror, Origin};
use crate::profile::interludes::Interlude;
use crate::profile::report::Phase;

/// An image that a window has given out.
pub(crate) enum Image {
    /// Its index in the swapchain.
    Vulkan(u32),
    /// Metal's or Direct3D's.
    Wgpu(wgpu::SurfaceTexture),
}

/// A window's surface, and all that must go with it.
struct Surface {
    /// `None` only while this is dropped.
    raw: Option<wgpu::Surface<'static>>,
    /// `None` on other APIs, and until the surface is configured.
    vulkan: Option<vulkan::Images>,
    /// Stands in for the driver's FIFO.
    #[cfg(unix)]
    pacer: Option<Pacer>,
    device: Arc<Device>,
}

impl Surface {
    fn new(device: &Arc<Device>, window: &Window) -> Result<Box<Self>> {
        let raw = window.surface(&origin(device)?.0);
        Ok(Box::new(Self {
            raw: Some(raw.map_err(|cause| error!(Unsupported, "window cannot be drawn in: {cause}"))?),
            vulkan: None,
            #[cfg(unix)]
            pacer: None,
            device: Arc::clone(device),
        }))
    }

    fn raw(&self) -> &wgpu::Surface<'static> {
        self.raw.as_ref().expect("it is there until it is dropped")
    }
}

impl Drop for Surface {
    /// Destroying a swapchain waits for the device, so nothing may use the queue meanwhile.
    fn drop(&mut self) {
        let raw = self.raw.take();
        self.device.with_queue(|| drop(raw));
    }
}

/// A window's swapchain, which is made again whenever the window asks for that.
pub(crate) struct Swapchain {
    /// `None` once the surface is lost or closed.
    surface: Option<Box<Surface>>,
    window: Window,
    format: TextureFormat,
    alpha: Alpha,
    present_mode: PresentMode,
    /// The size that the surface is configured for, or empty if it must be configured again.
    size: Rect,
}

impl Swapchain {
    pub fn new(device: &Arc<Device>, window: Window, alpha: AlphaMode) -> Result<Self> {
        let surface = Surface::new(device, &window)?;
        let offer = surface.raw().get_capabilities(&origin(device)?.1);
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
    pub fn move_to(&mut self, device: &Arc<Device>, alpha: AlphaMode) -> Result<()> {
        if self.surface.is_none() {
            origin(device)?;
            let opened = Self::new(device, self.window.clone(), alpha).map_err(gone)?;
            *self = Self { present_mode: self.present_mode, ..opened };
        }
        Ok(())
    }

    pub fn encoding(&self, alpha: AlphaMode) -> Encoding {
        let is_bgra = self.format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        // Core Animation blends premultiplied pixels, but wgpu and MoltenVK call its translucent mode post-multiplied.
        let is_apples = matches!(self.window.window, RawWindowHandle::AppKit(_) | RawWindowHandle::UiKit(_));
        let alpha = match alpha {
            AlphaMode::Opaque => AlphaMode::Opaque,
            _ if self.alpha == Alpha::PostMultiplied && !is_apples => AlphaMode::Straight,
            _ => AlphaMode::Premultiplied,
        };
        Encoding::new(
            if is_bgra { PixelFormat::Bgra8 } else { PixelFormat::Rgba8 },
            alpha,
            Default::default(),
        )
    }

    pub fn set_present_mode(&mut self, mode: PresentMode) {
        if std::mem::replace(&mut self.present_mode, mode) != mode {
            self.size = Rect::EMPTY;
        }
    }

    /// Makes a new swapchain. Returns false if the window has no area, as when it is minimised.
    fn renew(&mut self, device: &Arc<Device>, size: Rect) -> Result<bool> {
        self.size = Rect::EMPTY;
        if let Some(surface) = self.surface.take() {
            match self.configure(surface, size) {
                // Only the surface may be lost, and not the window.
                Err(cause) if cause.kind() == ErrorKind::WindowLost => {}
                outcome => return outcome,
            }
        }
        self.configure(Surface::new(device, &self.window).map_err(gone)?, size)
    }

    /// As [`Self::renew`], on this surface, which is kept unless that fails.
    fn configure(&mut self, mut surface: Box<Surface>, size: Rect) -> Result<bool> {
        let device = Arc::clone(&surface.device);
        let adapter = &origin(&device)?.1;
        let offered = surface.raw().get_capabilities(adapter).present_modes;
        ensure!(!offered.is_empty(), WindowLost, "the window is gone");
        if vulkan::has_no_area(&device, surface.raw()) {
            self.surface = Some(surface);
            return Ok(false);
        }
        use wgpu::PresentMode::{Fifo, Immediate, Mailbox};
        let present_mode = match self.present_mode {
            PresentMode::Fifo => None,
            PresentMode::Mailbox => first([Mailbox], &offered),
            PresentMode::Immediate => first([Immediate, Mailbox], &offered),
        };
        #[cfg(unix)]
        let present_mode = {
            let may_pace = present_mode.is_none() && offered.contains(&Mailbox);
            surface.pacer = may_pace.then(|| Pacer::new(&self.window)).flatten();
            surface.pacer.as_ref().map_or(present_mode, |_| Some(Mailbox))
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
        checked(&device, || device.with_queue(|| surface.raw().configure(device.raw(), &configuration)))?;
        surface.vulkan = vulkan::Images::new(&device, surface.raw())?;
        self.surface = Some(surface);
        self.size = size;
        Ok(true)
    }

    /// Has the next [`Self::acquire`] make again what the window refused.
    fn note<T>(&mut self, outcome: Result<Result<T, Refusal>>) -> Result<Result<T, Refusal>> {
        match outcome {
            Ok(Ok(_) | Err(Refusal::Hidden)) => {}
            Ok(Err(Refusal::Lost)) => self.close(),
            Ok(Err(Refusal::Outdated)) | Err(_) => self.size = Rect::EMPTY,
        }
        outcome
    }

    /// Gets the next image to fill, which may wait for a refresh.
    pub fn acquire(&mut self, device: &Arc<Device>, size: Rect) -> Result<Result<Image, Refusal>> {
        if self.size != size && !self.renew(device, size)? {
            return Ok(Err(Refusal::Hidden));
        }
        let surface = self.surface.as_mut().expect("it is configured");
        #[cfg(unix)]
        if surface.pacer.as_mut().is_some_and(|pacer| !pacer.wait()) {
            return Ok(Err(Refusal::Hidden));
        }
        let acquired = match &mut surface.vulkan {
            Some(images) => images.acquire().map(|it| it.map(|(index, fits)| (Image::Vulkan(index), fits))),
            None => checked(device, || acquire_texture(surface.raw())),
        };
        Ok(self.note(acquired)?.map(|(image, fits)| {
            if !fits {
                self.size = Rect::EMPTY;
            }
            image
        }))
    }

    /// Runs commands that fill a mirror, and copies all of it into an image. Returns the submission's id.
    pub fn fill(
        &mut self,
        image: &Image,
        commands: wgpu::CommandBuffer,
        mirror: &Arc<Mirror>,
        ends_frame: bool,
    ) -> Result<u64> {
        let _recording = Interlude::of(Phase::CopySubmit);
        let Surface { vulkan, device, .. } = self.surface.as_deref().expect("the image is its own");
        let id = match image {
            Image::Vulkan(index) => {
                vulkan.as_ref().expect("the image is its own").fill(*index, commands, mirror, ends_frame)
            }
            Image::Wgpu(image) => {
                let bytes_per_row = Some(mirror.stride * mirror.encoding.format.pixel_bytes() as u32);
                let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
                let from = wgpu::TexelCopyBufferInfo { buffer: mirror.buffer(), layout };
                let mut encoder = device.encoder();
                encoder.copy_buffer_to_texture(from, image.texture.as_image_copy(), image.texture.size());
                device.submit_unstaged([commands, encoder.finish()], (), ends_frame)
            }
        };
        // An image that is never presented comes back only with a new swapchain.
        id.inspect_err(|_| self.size = Rect::EMPTY)
    }

    /// Shows an image that has been filled.
    pub fn present(&mut self, image: Image) -> Result<Result<(), Refusal>> {
        let surface = self.surface.as_mut().expect("the image is its own");
        #[cfg(unix)]
        if let Some(pacer) = &mut surface.pacer {
            pacer.ask();
        }
        let device = &surface.device;
        let outcome = match image {
            Image::Vulkan(index) => surface.vulkan.as_mut().expect("the image is its own").present(index),
            Image::Wgpu(image) => {
                checked(device, || device.with_queue(|| device.queue().present(image))).map(Ok)
            }
        };
        self.note(outcome)
    }
}

/// The next image, and whether the swapchain still fits the window.
fn acquire_texture(surface: &wgpu::Surface) -> Result<(Image, bool), Refusal> {
    match surface.get_current_texture() {
        CurrentSurfaceTexture::Success(image) => Ok((Image::Wgpu(image), true)),
        CurrentSurfaceTexture::Suboptimal(image) => Ok((Image::Wgpu(image), false)),
        CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Err(Refusal::Hidden),
        CurrentSurfaceTexture::Outdated => Err(Refusal::Outdated),
        CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => Err(Refusal::Lost),
    }
}

/// Makes a call on a surface. Its errors are caught on this thread, so that no other thread's frame gets the blame.
fn checked<T>(device: &Device, call: impl FnOnce() -> T) -> Result<T> {
    let scope = device.error_scope();
    let result = call();
    let failure = scope.end();
    device.check_alive()?;
    match failure {
        None => Ok(result),
        Some(cause @ wgpu::Error::OutOfMemory { .. }) => Err(gpu::refusal(cause)),
        Some(cause) => Err(gone(cause)),
    }
}

fn gone(cause: impl Display) -> Error {
    error!(WindowLost, "the window is gone: {cause}")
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

#[cfg(test)]
mod tests {
    use std::ptr::NonNull;

    use raw_window_handle::{
        AndroidDisplayHandle, AndroidNdkWindowHandle, AppKitDisplayHandle, AppKitWindowHandle,
    };

    use super::*;

    #[test]
    fn post_multiplied_means_straight_alpha_except_on_macos() {
        let is_straight = |display, window| {
            let swapchain = Swapchain {
                surface: None,
                window: Window { display, window, _owner: None },
                format: TextureFormat::Bgra8Unorm,
                alpha: Alpha::PostMultiplied,
                present_mode: PresentMode::Fifo,
                size: Rect::EMPTY,
            };
            swapchain.encoding(AlphaMode::Premultiplied).alpha == AlphaMode::Straight
        };
        let unused = NonNull::dangling();
        assert!(is_straight(AndroidDisplayHandle::new().into(), AndroidNdkWindowHandle::new(unused).into()));
        assert!(!is_straight(AppKitDisplayHandle::new().into(), AppKitWindowHandle::new(unused).into()));
    }
}
