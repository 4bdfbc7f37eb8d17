//! How a host holds a pixel, and how its channels are packed.

use super::color_space::{ColorSpace, Transfer};
use super::conversion::{Coding, HALF};
use super::error::{Result, ensure};
use super::pixels::{AlphaMode, PixelFormat};

/// PQ goes no higher.
const MAX_NITS: u32 = 10_000;

/// For each colour of [`PixelFormat::Rg11B10Float`]: where it starts, and how many of a half's lowest bits it lacks.
const SHORT_FLOATS: [(u32, u32); 3] = [(0, 4), (11, 4), (22, 5)];

const HALF_ONE: u16 = 0x3c00;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub format: PixelFormat,
    pub alpha: AlphaMode,
    /// Its transfer is never `Auto`.
    pub color_space: ColorSpace,
}

impl ColorSpace {
    pub(crate) fn check(self) -> Result<()> {
        let nits = self.white_nits;
        ensure!(nits <= MAX_NITS, InvalidArgument, "white_nits is {nits}; it must be at most {MAX_NITS}");
        Ok(())
    }

    /// Whether it is sRGB as it stands for bytes.
    pub(crate) fn is_srgb(self) -> bool {
        matches!(self.transfer, Transfer::Auto | Transfer::Srgb)
            && self.primaries == Default::default()
            && self.white() == 1.0
    }
}

impl Encoding {
    pub fn new(format: PixelFormat, alpha: AlphaMode, space: ColorSpace) -> Self {
        let transfer = match space.transfer {
            Transfer::Auto if format.has_floats() => Transfer::Linear,
            Transfer::Auto => Transfer::Srgb,
            transfer => transfer,
        };
        let alpha = if format == PixelFormat::Rg11B10Float { AlphaMode::Opaque } else { alpha };
        Self { format, alpha, color_space: ColorSpace { transfer, ..space } }
    }

    /// Whether its pixels are sRGB bytes, which need no [`Converter`](super::conversion::Converter).
    pub fn is_plain(self) -> bool {
        self.format.has_bytes() && self.color_space.is_srgb()
    }

    /// Whether its pixels are whole sRGB bytes once they are premultiplied.
    pub fn is_narrow(self) -> bool {
        self.is_plain() && self.alpha != AlphaMode::Straight
    }

    pub fn coding(self) -> Coding {
        let [color_max, alpha_max] = match self.format {
            PixelFormat::Rgba8 | PixelFormat::Bgra8 => [255; 2],
            PixelFormat::Rgb10A2 | PixelFormat::Bgr10A2 => [1023, 3],
            PixelFormat::Rgba16 => [u16::MAX; 2],
            PixelFormat::Rgba16Float | PixelFormat::Rg11B10Float => [HALF; 2],
        };
        Coding { color_max, alpha_max, alpha: self.alpha, color_space: self.color_space }
    }
}

impl PixelFormat {
    /// The bytes that one pixel takes.
    pub fn pixel_bytes(self) -> usize {
        if matches!(self, Self::Rgba16 | Self::Rgba16Float) { 8 } else { 4 }
    }

    pub(crate) fn has_bytes(self) -> bool {
        matches!(self, Self::Rgba8 | Self::Bgra8)
    }

    pub(crate) fn has_floats(self) -> bool {
        matches!(self, Self::Rgba16Float | Self::Rg11B10Float)
    }

    pub(crate) fn starts_with_blue(self) -> bool {
        matches!(self, Self::Bgra8 | Self::Bgr10A2)
    }

    /// For a format of one word: where red, green, blue and alpha start, and the bits of each colour.
    fn fields(self) -> ([u32; 4], u32) {
        let bits = if self.has_bytes() { 8 } else { 10 };
        let [red, blue] = if self.starts_with_blue() { [2, 0] } else { [0, 2] };
        ([red, 1, blue, 3].map(|place| place * bits), bits)
    }

    /// Writes the codes of red, green, blue and alpha of each pixel.
    #[inline]
    pub(crate) fn pack(self, pixels: impl Iterator<Item = [u16; 4]>, row: &mut [u8]) {
        if self.pixel_bytes() == 8 {
            return pixels
                .zip(row.as_chunks_mut::<8>().0)
                .for_each(|(codes, to)| *to = bytemuck::cast(codes));
        }
        let (starts, _) = self.fields();
        for (codes, to) in pixels.zip(row.as_chunks_mut::<4>().0) {
            let word = match self {
                Self::Rg11B10Float => packed_halves(codes),
                _ => (0..4).fold(0, |word, at| word | u32::from(codes[at]) << starts[at]),
            };
            *to = if self.has_bytes() { word.to_le_bytes() } else { word.to_ne_bytes() };
        }
    }

    /// The reverse of [`Self::pack`], for the bytes of one pixel.
    #[inline]
    pub(crate) fn unpack(self, pixel: &[u8]) -> [u16; 4] {
        if self.pixel_bytes() == 8 {
            return bytemuck::pod_read_unaligned(pixel);
        }
        let bytes = bytemuck::pod_read_unaligned(pixel);
        let word = if self.has_bytes() { u32::from_le_bytes(bytes) } else { u32::from_ne_bytes(bytes) };
        if self == Self::Rg11B10Float {
            let [r, g, b] = SHORT_FLOATS.map(|(start, lacking)| (word >> start << lacking) as u16 & 0x7fff);
            return [r, g, b, HALF_ONE];
        }
        let (starts, bits) = self.fields();
        starts.map(|start| (word >> start & ((1 << bits) - 1)) as u16)
    }
}

/// Rounds finite halves to the nearest finite floats without a sign. `shaders/mirror.wgsl` has the twin.
fn packed_halves(codes: [u16; 4]) -> u32 {
    codes.into_iter().zip(SHORT_FLOATS).fold(0, |word, (code, (start, lacking))| {
        let rounded = (u32::from(code) + (1 << lacking >> 1)).min(0x7bff) >> lacking;
        word | if code < 0x8000 { rounded << start } else { 0 }
    })
}
