//! PNG, JPEG, GIF and WebP files.

use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Image, ImageData, check_size};
use crate::base::error::{Error, Result, ensure, error, try_vec};
use crate::base::pixels::AlphaMode;

#[derive(Clone, Copy)]
enum Format {
    Png,
    Jpeg,
    Gif,
    WebP,
}

/// The bytes of an image's file.
#[derive(Clone, Copy)]
pub(crate) struct Encoded<'a> {
    bytes: &'a [u8],
    format: Format,
}

/// Told an image's pixel count before any is decoded, and may refuse it.
type Admit<'a> = &'a mut dyn FnMut(u64) -> Result<()>;

/// Rows without padding, of grey or RGB, with or without straight alpha.
struct Decoded {
    size: [u32; 2],
    channels: usize,
    samples: Vec<u8>,
    /// As Exif numbers it, from 1 to 8.
    orientation: Option<u16>,
}

impl<'a> Encoded<'a> {
    pub fn recognise(bytes: &'a [u8]) -> Option<Self> {
        let format = match bytes {
            [0x89, b'P', b'N', b'G', ..] => Format::Png,
            [0xff, 0xd8, 0xff, ..] => Format::Jpeg,
            [b'G', b'I', b'F', b'8', ..] => Format::Gif,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Format::WebP,
            _ => return None,
        };
        Some(Self { bytes, format })
    }

    pub fn decode(self, admit: Admit) -> Result<Image> {
        let decoded = match self.format {
            Format::Png => self.png(admit),
            Format::Jpeg => self.jpeg(admit),
            Format::Gif => self.gif(admit),
            Format::WebP => self.webp(admit),
        };
        decoded?.upright()
    }

    fn damaged(self, cause: impl Display) -> Error {
        let name = ["PNG", "JPEG", "GIF", "WebP"][self.format as usize];
        error!(InvalidData, "the {name} cannot be decoded: {}", cause.to_string().trim())
    }

    fn blank(self, size @ [width, height]: [u32; 2], channels: usize, admit: Admit) -> Result<Decoded> {
        ensure!(width > 0 && height > 0, InvalidData, "{}", self.damaged("it has no pixels"));
        let pixels = check_size(width, height)?.area();
        admit(pixels)?;
        Ok(Decoded {
            size,
            channels,
            samples: try_vec(0, pixels as usize * channels, "the image")?,
            orientation: None,
        })
    }

    fn png(self, admit: Admit) -> Result<Decoded> {
        let mut decoder = png::Decoder::new(Cursor::new(self.bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|cause| self.damaged(cause))?;
        let mut decoded =
            self.blank(reader.info().size().into(), reader.output_color_type().0.samples(), admit)?;
        reader.next_frame(&mut decoded.samples).map_err(|cause| self.damaged(cause))?;
        Ok(Decoded { orientation: reader.info().exif_metadata.as_deref().and_then(orientation), ..decoded })
    }

    fn jpeg(self, admit: Admit) -> Result<Decoded> {
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
        let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
        let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(self.bytes), options);
        decoder.decode_headers().map_err(|cause| self.damaged(cause))?;
        let size = decoder.info().map_or([0; 2], |info| [info.width, info.height].map(u32::from));
        let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
        let mut decoded = self.blank(size, channels, admit)?;
        decoder.decode_into(&mut decoded.samples).map_err(|cause| self.damaged(cause))?;
        Ok(Decoded { orientation: decoder.exif().and_then(|exif| orientation(exif)), ..decoded })
    }

    fn gif(self, admit: Admit) -> Result<Decoded> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        options.set_memory_limit(gif::MemoryLimit::Unlimited);
        let mut decoder = options.read_info(self.bytes).map_err(|cause| self.damaged(cause))?;
        let screen = [decoder.width(), decoder.height()].map(u32::from);
        let frame = decoder.next_frame_info().map_err(|cause| self.damaged(cause))?;
        let frame = frame.ok_or_else(|| self.damaged("it has no frame"))?;
        let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(u32::from);
        // A frame may cover only a part of the screen, or stick out of it.
        let mut whole = self.blank([screen[0].max(left + width), screen[1].max(top + height)], 4, admit)?;
        let mut part = self.blank([width, height], 4, &mut |_| Ok(()))?;
        decoder.read_into_buffer(&mut part.samples).map_err(|cause| self.damaged(cause))?;
        let rows = whole.samples.chunks_mut(4 * whole.size[0] as usize).skip(top as usize);
        for (to, from) in rows.zip(part.samples.chunks(4 * width as usize)) {
            to[4 * left as usize..][..from.len()].copy_from_slice(from);
        }
        Ok(whole)
    }

    fn webp(self, admit: Admit) -> Result<Decoded> {
        let mut decoder =
            image_webp::WebPDecoder::new(Cursor::new(self.bytes)).map_err(|cause| self.damaged(cause))?;
        let mut decoded =
            self.blank(decoder.dimensions().into(), 3 + usize::from(decoder.has_alpha()), admit)?;
        decoder.read_image(&mut decoded.samples).map_err(|cause| self.damaged(cause))?;
        // A damaged chunk can claim any length.
        decoder.set_memory_limit(self.bytes.len());
        let exif = decoder.exif_metadata().ok().flatten();
        Ok(Decoded { orientation: exif.as_deref().and_then(orientation), ..decoded })
    }
}

impl Decoded {
    fn upright(self) -> Result<Image> {
        let Self { size: [width, height], channels, samples, orientation } = self;
        let turn = orientation.unwrap_or(1);
        if channels == 4 && turn == 1 {
            return Image::new(width, height, ImageData::new(&samples, AlphaMode::Straight));
        }
        let (flips_x, flips_y, swaps) =
            ([2, 3, 7, 8].contains(&turn), [3, 4, 6, 7].contains(&turn), turn > 4);
        let (across, down) = if swaps { (height, width) } else { (width, height) };
        let mut pixels = try_vec([0; 4], samples.len() / channels, "the image")?;
        for (y, row) in (0..).zip(samples.chunks(width as usize * channels)) {
            for (x, sample) in (0..).zip(row.chunks(channels)) {
                let (x, y) =
                    (if flips_x { width - 1 - x } else { x }, if flips_y { height - 1 - y } else { y });
                let (x, y) = if swaps { (y, x) } else { (x, y) };
                pixels[(y * across + x) as usize] = match *sample {
                    [grey] => [grey, grey, grey, 255],
                    [grey, alpha] => [grey, grey, grey, alpha],
                    _ => [sample[0], sample[1], sample[2], sample.get(3).copied().unwrap_or(255)],
                };
            }
        }
        drop(samples);
        Image::new(across, down, ImageData::new(pixels.as_flattened(), AlphaMode::Straight))
    }
}

/// Finds the orientation in the first directory of Exif data.
fn orientation(exif: &[u8]) -> Option<u16> {
    const ORIENTATION_TAG: usize = 0x112;
    const ENTRY_BYTES: usize = 12;
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let number = |at: usize, length: usize| {
        let (bytes, append) =
            (exif.get(at..)?.get(..length)?, |sum: usize, byte: &u8| sum << 8 | usize::from(*byte));
        Some(if exif.starts_with(b"II") {
            bytes.iter().rfold(0, append)
        } else {
            bytes.iter().fold(0, append)
        })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + ENTRY_BYTES * index);
    let entry = entries.find(|&entry| number(entry, 2) == Some(ORIENTATION_TAG))?;
    Some(number(entry + 8, 2)? as u16).filter(|turn| (1..=8).contains(turn))
}
