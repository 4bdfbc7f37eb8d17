//! The DRM formats that Touchup knows.

use std::fmt;

use ash::vk::Format as Vk;

use crate::base::error::{Result, error};
use crate::base::pixels::AlphaMode::{self, Opaque, Premultiplied};
use crate::base::pixels::PixelFormat;
use crate::geometry::Rect;
use crate::image::PlanarFormat;

/// A kind of dma-buf that a renderer takes as an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DmabufFormat {
    /// DRM's code of four characters.
    pub format: u32,
    /// DRM's modifier.
    pub modifier: u64,
    /// Whether it can be a target too.
    pub is_renderable: bool,
}

/// A format, in Touchup's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Rgb(PixelFormat, AlphaMode),
    Planar(PlanarFormat),
}

impl Content {
    /// A plane's size in samples, and the bytes of each, if the format has that plane.
    pub fn plane(self, index: usize, size: Rect) -> Option<(Rect, usize)> {
        match self {
            Self::Rgb(format, _) => (index == 0).then_some((size, format.pixel_bytes())),
            Self::Planar(format) => format.planes(size).nth(index),
        }
    }

    /// The pixels that an image of it holds.
    pub fn decoded(self) -> (PixelFormat, AlphaMode) {
        match self {
            Self::Rgb(format, alpha) => (format, alpha),
            Self::Planar(format) => (format.decoded(), Opaque),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub code: u32,
    pub content: Content,
    /// Each plane is imported as an image of its own. Unlike Vulkan's YCbCr formats, those can have odd sizes.
    pub(super) planes: &'static [Vk],
}

const KNOWN: [(&[u8; 4], Content, &[Vk]); 16] = [
    (b"AR24", Content::Rgb(PixelFormat::Bgra8, Premultiplied), &[Vk::B8G8R8A8_UNORM]),
    (b"XR24", Content::Rgb(PixelFormat::Bgra8, Opaque), &[Vk::B8G8R8A8_UNORM]),
    (b"AB24", Content::Rgb(PixelFormat::Rgba8, Premultiplied), &[Vk::R8G8B8A8_UNORM]),
    (b"XB24", Content::Rgb(PixelFormat::Rgba8, Opaque), &[Vk::R8G8B8A8_UNORM]),
    (b"AR30", Content::Rgb(PixelFormat::Bgr10A2, Premultiplied), &[Vk::A2R10G10B10_UNORM_PACK32]),
    (b"XR30", Content::Rgb(PixelFormat::Bgr10A2, Opaque), &[Vk::A2R10G10B10_UNORM_PACK32]),
    (b"AB30", Content::Rgb(PixelFormat::Rgb10A2, Premultiplied), &[Vk::A2B10G10R10_UNORM_PACK32]),
    (b"XB30", Content::Rgb(PixelFormat::Rgb10A2, Opaque), &[Vk::A2B10G10R10_UNORM_PACK32]),
    (b"AB48", Content::Rgb(PixelFormat::Rgba16, Premultiplied), &[Vk::R16G16B16A16_UNORM]),
    (b"XB48", Content::Rgb(PixelFormat::Rgba16, Opaque), &[Vk::R16G16B16A16_UNORM]),
    (b"AB4H", Content::Rgb(PixelFormat::Rgba16Float, Premultiplied), &[Vk::R16G16B16A16_SFLOAT]),
    (b"XB4H", Content::Rgb(PixelFormat::Rgba16Float, Opaque), &[Vk::R16G16B16A16_SFLOAT]),
    (b"RG16", Content::Planar(PlanarFormat::Rgb565), &[Vk::R5G6B5_UNORM_PACK16]),
    (b"NV12", Content::Planar(PlanarFormat::Nv12), &[Vk::R8_UNORM, Vk::R8G8_UNORM]),
    (b"P010", Content::Planar(PlanarFormat::P010), &[Vk::R16_UNORM, Vk::R16G16_UNORM]),
    (b"YU12", Content::Planar(PlanarFormat::Yuv420), &[Vk::R8_UNORM; 3]),
];

impl Format {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        KNOWN.into_iter().map(|(name, content, planes)| Self {
            code: u32::from_le_bytes(*name),
            content,
            planes,
        })
    }

    pub(super) fn find(code: u32) -> Result<Self> {
        Self::all().find(|format| format.code == code).ok_or_else(|| {
            let name = code.to_le_bytes();
            error!(Unsupported, "format is {} ({code:#x}), which Touchup does not take", name.escape_ascii())
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code.to_le_bytes().escape_ascii().fmt(formatter)
    }
}
