//! The renderer's calls that meet the host's system: windows, Vulkan images, wgpu textures and file descriptors.

use ash::vk;

use super::{Renderer, Target, TargetKind, TargetOptions};
use crate::base::color_space::ColorSpace;
use crate::base::error::Result;
use crate::base::pixels::AlphaMode;
use crate::damage::Region;
use crate::frame::backends::Backends;
use crate::frame::gpu_images::HostFormat;
use crate::frame::needs_gpu;
use crate::geometry::Rect;
use crate::gpu::{Origin, require_wayland};
use crate::image::Image;
use crate::interop::{Loan, Swapchain, VulkanAccess, VulkanImageOptions, Window};
use crate::target::options::check_size;

impl Renderer {
    /// A target whose frames are shown in a window. Of the options, `kind` and `format` do not apply.
    ///
    /// What lies behind the window shows through where the window system allows, unless `alpha` is opaque.
    pub fn window(&self, window: Window, options: &TargetOptions) -> Result<Target> {
        check_size(options.width, options.height)?;
        if window.is_on_wayland() {
            self.enable_wayland()?;
        }
        let swapchain =
            || Swapchain::new(&self.device().ok_or_else(needs_gpu)?, window, options.alpha).map(Some);
        Target::with_swapchain(self, TargetOptions { kind: TargetKind::Window, ..*options }, swapchain)
    }

    /// Opens the GPU again if it was opened without Wayland: see `gpu/device/instance.rs`.
    fn enable_wayland(&self) -> Result<()> {
        let must_reopen = self.device().is_some_and(|device| match &device.origin {
            Origin::Own((instance, _)) => require_wayland(instance),
            _ => false,
        });
        if must_reopen { self.reopen() } else { Ok(()) }
    }

    /// Creates an image for [`Self::update_vulkan_image`], which holds zeros until its first update. Only this
    /// renderer can draw it.
    ///
    /// [`VulkanImageOptions`] says which formats there are, and what usage they need.
    pub fn vulkan_image(
        &self,
        width: u32,
        height: u32,
        format: vk::Format,
        alpha: AlphaMode,
    ) -> Result<Image> {
        self.vulkan_image_in(width, height, format, alpha, ColorSpace::default())
    }

    /// Like [`Self::vulkan_image`], for pixels in a colour space.
    pub fn vulkan_image_in(
        &self,
        width: u32,
        height: u32,
        format: vk::Format,
        alpha: AlphaMode,
        color_space: ColorSpace,
    ) -> Result<Image> {
        self.vulkan_image_with(
            width,
            height,
            &VulkanImageOptions { color_space, ..VulkanImageOptions::new(format, alpha) },
        )
    }

    /// Like [`Self::vulkan_image`], with all options.
    pub fn vulkan_image_with(&self, width: u32, height: u32, options: &VulkanImageOptions) -> Result<Image> {
        self.gpu_image(width, height, HostFormat::Vulkan(*options), options.alpha, options.color_space)
    }

    pub(super) fn gpu_image(
        &self,
        width: u32,
        height: u32,
        format: HostFormat,
        alpha: AlphaMode,
        color_space: ColorSpace,
    ) -> Result<Image> {
        let image = Image::without_pixels(width, height, alpha)?;
        let backends = &mut self.0.engine.lock().backends;
        let _shield = self.shield_host();
        backends.add_gpu_image(&image, format, alpha, color_space).map(|()| image)
    }

    /// Has the GPU copy these rectangles, or with `None` all, from a Vulkan image of the same size and format.
    /// Canvases repaint only where they show.
    ///
    /// It does not wait. The host's image is free once the access's semaphores are signalled, or the submission
    /// whose id this returns is complete.
    pub fn update_vulkan_image(
        &self,
        image: &Image,
        rects: Option<&[Rect]>,
        access: VulkanAccess,
    ) -> Result<u64> {
        access.check("access", true)?;
        self.change_gpu_image(image, rects, |backends, region| {
            backends.update_gpu_image(image, region, Loan::Vulkan(access))
        })
    }

    /// Has frames sample a Vulkan image where it is, without a copy of it. `rects`, or with `None` all, say where it differs
    /// from what `image` showed. After each change to it, lend it again. `image` needs the usage `SAMPLED`.
    ///
    /// The loan lasts until the next one, an [update](Self::update_vulkan_image) or [`Image::release_buffer`]. The access's
    /// semaphores order only its change of layout.
    ///
    /// # Safety
    ///
    /// Whenever a frame that draws `image` is rendered during the loan, the Vulkan image must be in the access's new
    /// layout, and must live until that frame is complete.
    pub unsafe fn lend_vulkan_image(
        &self,
        image: &Image,
        rects: Option<&[Rect]>,
        access: VulkanAccess,
    ) -> Result<u64> {
        access.check("access", true)?;
        self.change_gpu_image(image, rects, |backends, region| backends.lend_gpu_image(image, region, access))
    }

    /// Creates an image with a copy of a texture, which stays on the GPU. Only this renderer can draw it.
    ///
    /// The texture must be on the [renderer's device](crate::RendererOptions::wgpu), with the usage `COPY_SRC` and one of
    /// the formats of [`TargetOptions::texture_format`]. Its first level and layer are read.
    pub fn texture_image(&self, texture: &wgpu::Texture, alpha: AlphaMode) -> Result<Image> {
        self.texture_image_in(texture, alpha, ColorSpace::default())
    }

    /// Like [`Self::texture_image`], for pixels in a colour space.
    pub fn texture_image_in(
        &self,
        texture: &wgpu::Texture,
        alpha: AlphaMode,
        color_space: ColorSpace,
    ) -> Result<Image> {
        let format = HostFormat::Wgpu(texture.format());
        let image = self.gpu_image(texture.width(), texture.height(), format, alpha, color_space)?;
        self.update_texture_image(&image, None, texture)?;
        Ok(image)
    }

    /// Has the GPU copy these rectangles, or with `None` all, from a texture of the same size and format. The copy
    /// follows all that the host has submitted so far. Canvases repaint only where the rectangles show.
    pub fn update_texture_image(
        &self,
        image: &Image,
        rects: Option<&[Rect]>,
        texture: &wgpu::Texture,
    ) -> Result<()> {
        let loan = Loan::Wgpu(texture.clone());
        self.change_gpu_image(image, rects, |backends, region| backends.update_gpu_image(image, region, loan))
            .map(drop)
    }

    /// Calls `change` with the pixels of the image that lie in `rects`. It returns a submission's id.
    fn change_gpu_image(
        &self,
        image: &Image,
        rects: Option<&[Rect]>,
        change: impl FnOnce(&mut Backends, &Region) -> Result<u64>,
    ) -> Result<u64> {
        let region = image.apart(rects.unwrap_or(&[image.size()]).iter().copied());
        let backends = &mut self.0.engine.lock().backends;
        let _shield = self.shield_host();
        let id = change(backends, &region);
        self.check_alive().and(id)
    }

    /// A new descriptor that polls readable once a frame is complete or the device is lost, for an event loop.
    #[cfg(unix)]
    pub fn completion_fd(&self, submission_id: u64) -> Result<std::os::fd::OwnedFd> {
        use std::os::unix::net::UnixDatagram;

        use super::completion::signal;
        use crate::base::error::error;

        let is_complete = self.poll(submission_id)?;
        let failure = |cause| error!(Io, "the frame's file descriptor cannot be made: {cause}");
        let (hosts, own) = UnixDatagram::pair().map_err(failure)?;
        // Locked first, so that no recovery comes between finding the device and watching it.
        let mut watcher = self.0.watcher.lock();
        match self.device().filter(|_| !is_complete) {
            Some(device) => watcher.watch(&device, (submission_id, own)).map_err(failure)?,
            None => signal(&own),
        }
        Ok(hosts.into())
    }
}
