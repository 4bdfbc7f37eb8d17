//! PNG, JPEG, GIF and WebP files.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Image, ImageData, check_size};
use crate::base::error::{Error, Result, ensure, error, try_reserve, try_vec};
use crate::base::pixels::AlphaMode;

/// The chunk that ends a PNG: its length, its type and its checksum.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
const JPEG_END: &[u8] = &[0xff, 0xd9];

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

    pub fn format_name(self) -> &'static str {
        ["PNG", "JPEG", "GIF", "WebP"][self.format as usize]
    }

    fn damaged(self, cause: impl Display) -> Error {
        error!(InvalidData, "the {} cannot be decoded: {}", self.format_name(), cause.to_string().trim())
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
        let bytes = with_png_end(self.bytes)?;
        // Exif data cannot be skipped, and its buffer grows by doubling.
        let limits = png::Limits { bytes: png::Limits::default().bytes + 2 * bytes.len() };
        let mut decoder = png::Decoder::new_with_limits(Cursor::new(&*bytes), limits);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|cause| self.damaged(cause))?;
        let mut decoded =
            self.blank(reader.info().size().into(), reader.output_color_type().0.samples(), admit)?;
        reader.next_frame(&mut decoded.samples).map_err(|cause| self.damaged(cause))?;
        Ok(Decoded { orientation: reader.info().exif_metadata.as_deref().and_then(orientation), ..decoded })
    }

    fn jpeg(self, admit: Admit) -> Result<Decoded> {
        let explain = |cause: DecodeErrors| match cause.is_recoverable_eof() {
            true => self.damaged("it is cut off"),
            false => self.damaged(cause),
        };
        let mut decoder = jpeg_decoder(self.bytes).map_err(explain)?;
        let size = decoder.info().map_or([0; 2], |info| [info.width, info.height].map(u32::from));
        let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
        let has_one_scan = decoder.buffers_all_coefficients() == Some(false);
        let mut decoded = self.blank(size, channels, admit)?;
        if let Err(cause) = decoder.decode_into(&mut decoded.samples) {
            // A lone scan may lack only the end marker. After one of several, more may be missing.
            // Zeros are the unwritten part of a file, and would decode as pixels.
            let may_be_whole = cause.is_recoverable_eof() && has_one_scan && !self.bytes.ends_with(&[0; 4]);
            if !may_be_whole {
                return Err(explain(cause));
            }
            let ended = joined(self.bytes, JPEG_END)?;
            let again = jpeg_decoder(&ended).and_then(|mut again| again.decode_into(&mut decoded.samples));
            again.map_err(|_| explain(cause))?;
        }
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

/// A decoder that has read the headers, and fails where it would otherwise make up pixels.
fn jpeg_decoder(bytes: &[u8]) -> Result<JpegDecoder<Cursor<&[u8]>>, DecodeErrors> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    // Stray bytes between headers are common, and lose nothing.
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers()?;
    decoder.set_options(decoder.options().set_strict_mode(true));
    Ok(decoder)
}

/// Adds the end marker to a PNG that stops between two chunks. The decoder still notices missing pixels.
fn with_png_end(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    const SIGNATURE_BYTES: usize = 8;
    // A chunk's length, type and checksum.
    const FRAME_BYTES: usize = 12;
    let mut start = SIGNATURE_BYTES;
    while let Some(rest) = bytes.get(start..) {
        match *rest {
            [_, _, _, _, b'I', b'E', b'N', b'D', ..] => break,
            [a, b, c, d, _, _, _, _, ..] => {
                start = (start + FRAME_BYTES).saturating_add(u32::from_be_bytes([a, b, c, d]) as usize);
            }
            _ => return joined(&bytes[..start], PNG_END).map(Cow::Owned),
        }
    }
    Ok(Cow::Borrowed(bytes))
}

fn joined(start: &[u8], end: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    try_reserve(&mut bytes, start.len() + end.len(), "the image's file")?;
    bytes.extend_from_slice(start);
    bytes.extend_from_slice(end);
    Ok(bytes)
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
