//! Decodes image files. `png` is always there, since colour fonts need it. `formats` recognises a file, and reads
//! JPEG, GIF, WebP and BMP. Each decoder fills a [`Decoded`], which `profiles` converts, and which then becomes an image.

#[cfg(feature = "svg")]
mod formats;
mod png;
#[cfg(feature = "svg")]
mod profiles;

use std::fmt::Display;

#[cfg(feature = "svg")]
pub(crate) use self::formats::Encoded;
pub(crate) use self::png::decode_png;
use super::{Image, ImageData, check_size};
use crate::base::color_space::ColorSpace;
use crate::base::error::{Error, Result, ensure, error, try_reserve, try_vec};
use crate::base::pixels::{AlphaMode, PixelFormat};

/// A callback that gets an image's width and height before any pixel is decoded, and may refuse the image.
type Admit<'a> = &'a mut dyn FnMut([u32; 2]) -> Result<()>;

/// Rows without padding, of grey or RGB, with or without straight alpha.
struct Decoded {
    size: [u32; 2],
    /// The bytes of one pixel.
    channels: usize,
    /// Whether a channel has two bytes, the high one first.
    is_wide: bool,
    /// Whether its four channels are inks, which a profile must convert.
    #[cfg_attr(not(feature = "svg"), expect(dead_code))]
    is_cmyk: bool,
    color_space: ColorSpace,
    samples: Vec<u8>,
    /// As Exif numbers it, from 1 to 8.
    orientation: Option<u16>,
}

fn damaged(format_name: &str, cause: impl Display) -> Error {
    error!(InvalidData, "the {format_name} cannot be decoded: {}", cause.to_string().trim())
}

fn joined(start: &[u8], end: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    try_reserve(&mut bytes, start.len() + end.len(), "the image's file")?;
    bytes.extend_from_slice(start);
    bytes.extend_from_slice(end);
    Ok(bytes)
}

impl Decoded {
    /// Zeroed rows for a decoder to fill. `name` is the file format's name, for errors.
    fn blank(name: &str, size @ [width, height]: [u32; 2], channels: usize, admit: Admit) -> Result<Self> {
        ensure!(width > 0 && height > 0, InvalidData, "{}", damaged(name, "it has no pixels"));
        let pixels = check_size(width, height)?.area();
        admit(size)?;
        let samples = try_vec(0, pixels as usize * channels, "the image")?;
        Ok(Self {
            size,
            channels,
            is_wide: false,
            is_cmyk: false,
            color_space: ColorSpace::default(),
            samples,
            orientation: None,
        })
    }

    /// The image, rotated and flipped as its Exif data says.
    fn upright(self) -> Result<Image> {
        let [width, height] = self.size;
        let data = ImageData { color_space: self.color_space, ..ImageData::new(&[], AlphaMode::Straight) };
        match self {
            Self { is_wide: true, .. } => {
                let (size, pixels) = self.pixels(u16::from_be_bytes, u16::MAX)?;
                Image::new(
                    size[0],
                    size[1],
                    ImageData { bytes: bytemuck::cast_slice(&pixels), format: PixelFormat::Rgba16, ..data },
                )
            }
            Self { channels: 4, orientation: None | Some(1), .. } => {
                Image::new(width, height, ImageData { bytes: &self.samples, ..data })
            }
            _ => {
                let (size, pixels) = self.pixels(u8::from_be_bytes, u8::MAX)?;
                Image::new(size[0], size[1], ImageData { bytes: pixels.as_flattened(), ..data })
            }
        }
    }

    /// The upright size and RGBA pixels, with channels of `N` bytes.
    fn pixels<T: Copy, const N: usize>(
        self,
        read: impl Fn([u8; N]) -> T + Copy,
        opaque: T,
    ) -> Result<([u32; 2], Vec<[T; 4]>)> {
        let Self { size: [width, height], channels, samples, orientation, .. } = self;
        let code = orientation.unwrap_or(1);
        let flips_x = [2, 3, 7, 8].contains(&code);
        let flips_y = [3, 4, 6, 7].contains(&code);
        let swaps = code > 4;
        let (across, down) = if swaps { (height, width) } else { (width, height) };
        let mut pixels = try_vec([opaque; 4], samples.len() / channels, "the image")?;
        for (y, row) in (0..).zip(samples.chunks(width as usize * channels)) {
            for (x, sample) in (0..).zip(row.chunks(channels)) {
                let (x, y) =
                    (if flips_x { width - 1 - x } else { x }, if flips_y { height - 1 - y } else { y });
                let (x, y) = if swaps { (y, x) } else { (x, y) };
                pixels[(y * across + x) as usize] = match *sample.as_chunks().0 {
                    [grey] => [read(grey), read(grey), read(grey), opaque],
                    [grey, alpha] => [grey, grey, grey, alpha].map(read),
                    [red, green, blue] => [read(red), read(green), read(blue), opaque],
                    ref all => [all[0], all[1], all[2], all[3]].map(read),
                };
            }
        }
        Ok(([across, down], pixels))
    }
}

/// Finds the orientation in the first directory of Exif data.
fn orientation(exif: &[u8]) -> Option<u16> {
    const ORIENTATION_TAG: usize = 0x112;
    const ENTRY_BYTES: usize = 12;
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let number = |at: usize, length: usize| {
        let bytes = exif.get(at..)?.get(..length)?;
        let append = |sum: usize, byte: &u8| sum << 8 | usize::from(*byte);
        Some(if exif.starts_with(b"II") {
            bytes.iter().rfold(0, append)
        } else {
            bytes.iter().fold(0, append)
        })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + ENTRY_BYTES * index);
    let entry = entries.find(|&entry| number(entry, 2) == Some(ORIENTATION_TAG))?;
    Some(number(entry + 8, 2)? as u16).filter(|code| (1..=8).contains(code))
}
