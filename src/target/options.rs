//! The kinds of target, and how to create one.

use ash::vk;

use crate::base::color_space::{BlendSpace, ColorSpace};
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_TARGET_SIZE;
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::base::space::{Grain, Look, Space};
use crate::geometry::{OutputTransform, Rect};
use crate::interop;

/// Where a target's pixels are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetKind {
    /// In the renderer's memory, from which the host reads them back.
    #[default]
    Offscreen,
    /// In memory that the host passes with each render, and leaves unchanged in between.
    HostMemory,
    /// In the host's Vulkan images, one of which it lends with each render. The target knows what each shows.
    Vulkan,
    /// In the renderer's memory. Each render blends them over a lent Vulkan image, which backdrops and blend modes see.
    VulkanOverlay,
    /// In memory that OpenGL can import: see [`Target::export`](crate::Target::export).
    Exported,
    /// In a window: see [`Renderer::window`](crate::Renderer::window).
    Window,
    /// In the host's wgpu textures, one of which it [passes with each render](crate::RenderOptions::texture). Each
    /// needs the usage `COPY_DST`. The target keeps the last few alive, and knows what each shows.
    Wgpu,
    /// In dma-bufs of the target's size, format and alpha mode, one of which the host [passes with each
    /// render](crate::RenderOptions::dmabuf). The target knows what each shows.
    Dmabuf,
}

/// How to create a [`Target`](crate::Target).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetOptions {
    /// The buffer's width, in pixels.
    pub width: u32,
    /// The buffer's height, in pixels.
    pub height: u32,
    /// Where its pixels are.
    pub kind: TargetKind,
    /// The format of the pixels that the host gets.
    pub format: PixelFormat,
    /// The alpha mode of the bytes that the host gets.
    pub alpha: AlphaMode,
    /// What the values that the host gets mean. A window is always sRGB.
    pub color_space: ColorSpace,
    /// The values that are mixed while painting.
    pub blend_space: BlendSpace,
    /// How the picture lies in the pixels that the host gets. Every rectangle that goes with the target is in
    /// the buffer's coordinates; scenes and views are upright.
    pub transform: OutputTransform,
    /// For the Vulkan kinds, in place of `format`: `R8G8B8A8` or `B8G8R8A8`, whose `UNORM` and `SRGB` forms get the
    /// same bytes, `A2B10G10R10` or `A2R10G10B10` `UNORM`, `R16G16B16A16` `UNORM` or `SFLOAT`, or `B10G11R11`.
    pub vulkan_format: vk::Format,
    /// For the Vulkan kinds, the usage that all the images have. With `STORAGE`, Touchup writes them directly where their
    /// format allows, which takes less memory.
    pub vulkan_usage: vk::ImageUsageFlags,
    /// For the wgpu kind, in place of `format`: `Rgba8Unorm` or `Bgra8Unorm`, whose `Srgb` forms get the same bytes,
    /// `Rgb10a2Unorm`, `Rgba16Unorm`, `Rgba16Float` or `Rg11b10Ufloat`.
    pub texture_format: wgpu::TextureFormat,
    /// Whether the target has a colour transform.
    pub(crate) is_graded: bool,
}

impl TargetOptions {
    /// Offscreen, premultiplied RGBA8.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            kind: Default::default(),
            format: Default::default(),
            alpha: Default::default(),
            color_space: Default::default(),
            blend_space: Default::default(),
            transform: Default::default(),
            vulkan_format: vk::Format::R8G8B8A8_UNORM,
            vulkan_usage: vk::ImageUsageFlags::empty(),
            texture_format: wgpu::TextureFormat::Rgba8Unorm,
            is_graded: false,
        }
    }

    /// For a host's textures of this one's size and format, with premultiplied alpha.
    pub fn for_texture(texture: &wgpu::Texture) -> Self {
        Self {
            kind: TargetKind::Wgpu,
            texture_format: texture.format(),
            ..Self::new(texture.width(), texture.height())
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_size(self.width, self.height)?;
        ensure!(
            self.kind != TargetKind::Window || self.color_space.is_srgb(),
            InvalidArgument,
            "color_space must be sRGB for a window; for others, lend the images of your own swapchain"
        );
        ensure!(
            self.kind != TargetKind::Exported || self.format.has_bytes(),
            InvalidArgument,
            "format must have 8 bits a channel for an exported target"
        );
        if self.is_graded {
            ensure!(
                !matches!(self.kind, TargetKind::VulkanOverlay | TargetKind::Exported),
                InvalidArgument,
                "target is an overlay or is exported, so it cannot have a colour transform"
            );
            let has_floats = self.format.has_floats() || self.encoding().format.has_floats();
            ensure!(
                !has_floats,
                InvalidArgument,
                "target holds floats, so it cannot have a colour transform"
            );
        }
        self.color_space.check()
    }

    /// How the frames that the host gets are encoded.
    pub(crate) fn encoding(&self) -> Encoding {
        let format = match self.kind {
            TargetKind::Vulkan | TargetKind::VulkanOverlay => interop::pixel_format(self.vulkan_format),
            TargetKind::Wgpu => interop::texture_pixel_format(self.texture_format),
            TargetKind::Window => None,
            _ => Some(self.format),
        };
        Encoding::new(format.unwrap_or_default(), self.alpha, self.color_space)
    }

    /// How the pixels that the host reads back are encoded.
    pub(crate) fn read_encoding(&self) -> Encoding {
        Encoding::new(self.format, self.alpha, self.color_space)
    }

    pub(crate) fn space(&self) -> Space {
        Space::for_target(self.encoding(), self.blend_space)
    }

    pub(crate) fn look(&self) -> Look {
        let is_overlay = self.kind == TargetKind::VulkanOverlay;
        Look { space: self.space(), grain: Grain::of(self.encoding()), is_overlay }
    }

    /// Whether the target keeps its pixels wide, and converts them when they are delivered.
    pub(crate) fn is_deep(&self) -> bool {
        self.is_graded
            || !self.encoding().is_plain()
            || self.blend_space != BlendSpace::Srgb
            || !self.format.has_bytes()
    }

    /// Whether the host's images hold just what the picture would, and can be painted in its place.
    pub(crate) fn paints_in_place(&self) -> bool {
        (self.kind, self.vulkan_format) == (TargetKind::Vulkan, vk::Format::R8G8B8A8_UNORM)
            && self.vulkan_usage.contains(interop::PAINTED_USAGE)
            && self.transform == OutputTransform::Normal
            && self.alpha != AlphaMode::Opaque
            && !self.is_deep()
    }

    /// The size of the upright picture, which is what is painted.
    pub(crate) fn size(&self) -> Rect {
        let (width, height) = self.transform.size((self.width, self.height));
        Rect::of_size(width, height)
    }

    /// Maps rectangles of the buffer to the upright picture.
    pub(crate) fn upright(self, rects: &[Rect]) -> impl Iterator<Item = Rect> {
        rects.iter().map(move |&rect| self.transform.inverse().rect(rect, (self.width, self.height)))
    }
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
    for (name, side) in [("width", width), ("height", height)] {
        ensure!(side > 0, InvalidArgument, "{name} is 0; it must be at least 1");
        ensure!(side <= MAX_TARGET_SIZE, LimitExceeded, "{name} is {side}; the limit is {MAX_TARGET_SIZE}");
    }
    Ok(())
}
