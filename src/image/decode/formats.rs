//! Recognises an image file, and reads JPEG, GIF, WebP and BMP.

use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::png::read_png;
use super::{Admit, Decoded, damaged, joined, orientation, profiles};
use crate::base::error::{Error, Result};
use crate::image::Image;
use crate::image::file::{ImageFile, without_metadata};

const JPEG_END: &[u8] = &[0xff, 0xd9];

#[derive(Clone, Copy)]
enum Format {
    Png,
    Jpeg,
    Gif,
    WebP,
    Bmp,
}

/// The bytes of an image's file.
#[derive(Clone, Copy)]
pub(crate) struct Encoded<'a> {
    bytes: &'a [u8],
    format: Format,
}

impl<'a> Encoded<'a> {
    pub fn recognise(bytes: &'a [u8]) -> Option<Self> {
        let format = match bytes {
            [0x89, b'P', b'N', b'G', ..] => Format::Png,
            [0xff, 0xd8, 0xff, ..] => Format::Jpeg,
            [b'G', b'I', b'F', b'8', ..] => Format::Gif,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Format::WebP,
            [b'B', b'M', ..] if zune_bmp::probe_bmp(bytes) => Format::Bmp,
            _ => return None,
        };
        Some(Self { bytes, format })
    }

    pub fn decode(self, admit: Admit) -> Result<Image> {
        let decoded = match self.format {
            Format::Png => read_png(self.bytes, admit),
            Format::Jpeg => self.jpeg(admit),
            Format::Gif => self.gif(admit),
            Format::WebP => self.webp(admit),
            Format::Bmp => self.bmp(admit),
        };
        let decoded = decoded?;
        let file = self.to_keep(&decoded)?;
        Ok(decoded.upright()?.with_file(file))
    }

    fn to_keep(self, decoded: &Decoded) -> Result<ImageFile> {
        let Format::Jpeg = self.format else {
            return Ok(ImageFile { bytes: joined(self.bytes, &[])?.into(), is_plain_jpeg: false });
        };
        // A conversion adds a channel, so three mean that any profile has changed nothing.
        let is_as_stored = decoded.channels == 3 && decoded.color_space == Default::default();
        let has_plain_colors = is_as_stored
            && jpeg_decoder(self.bytes, ColorSpace::RGB).is_ok_and(|decoder| {
                matches!(decoder.input_colorspace(), Some(ColorSpace::YCbCr | ColorSpace::Luma))
            });
        let is_plain_jpeg = has_plain_colors && decoded.orientation.unwrap_or(1) == 1;
        let bytes = without_metadata(self.bytes, decoded.orientation, !has_plain_colors);
        Ok(ImageFile { bytes: bytes.into(), is_plain_jpeg })
    }

    pub fn format_name(self) -> &'static str {
        ["PNG", "JPEG", "GIF", "WebP", "BMP"][self.format as usize]
    }

    fn damaged(self, cause: impl Display) -> Error {
        damaged(self.format_name(), cause)
    }

    fn blank(self, size: [u32; 2], channels: usize, admit: Admit) -> Result<Decoded> {
        Decoded::blank(self.format_name(), size, channels, admit)
    }

    fn jpeg(self, admit: Admit) -> Result<Decoded> {
        let explain = |cause: DecodeErrors| match cause.is_recoverable_eof() {
            true => self.damaged("it is cut off"),
            false => self.damaged(cause),
        };
        let mut decoder = jpeg_decoder(self.bytes, ColorSpace::RGB).map_err(explain)?;
        let profile = decoder.icc_profile().as_deref().and_then(profiles::embedded);
        let has_inks = matches!(decoder.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK));
        let is_cmyk = has_inks && profile.as_ref().is_some_and(profiles::converts_inks);
        let output = if is_cmyk { ColorSpace::CMYK } else { ColorSpace::RGB };
        if is_cmyk {
            decoder = jpeg_decoder(self.bytes, output).map_err(explain)?;
        }
        let size = decoder.info().map_or([0; 2], |info| [info.width, info.height].map(u32::from));
        let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
        let has_one_scan = decoder.buffers_all_coefficients() == Some(false);
        let mut decoded = self.blank(size, channels, admit)?;
        if let Err(cause) = decoder.decode_into(&mut decoded.samples) {
            // A file with a single scan may lack only its end marker, so it is tried again with one. A file with
            // several may lack whole scans. Trailing zeros are the unwritten part of a file, and would decode as
            // pixels.
            let may_be_whole = cause.is_recoverable_eof() && has_one_scan && !self.bytes.ends_with(&[0; 4]);
            if !may_be_whole {
                return Err(explain(cause));
            }
            let ended = joined(self.bytes, JPEG_END)?;
            let again =
                jpeg_decoder(&ended, output).and_then(|mut again| again.decode_into(&mut decoded.samples));
            again.map_err(|_| explain(cause))?;
        }
        if is_cmyk {
            // A JPEG holds what each ink leaves white.
            decoded.samples.iter_mut().for_each(|sample| *sample = !*sample);
        }
        in_profile(
            Decoded { orientation: first_exif(self.bytes).and_then(orientation), is_cmyk, ..decoded },
            profile,
        )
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
        let profile = decoder.icc_profile().ok().flatten().as_deref().and_then(profiles::embedded);
        in_profile(Decoded { orientation: exif.as_deref().and_then(orientation), ..decoded }, profile)
    }

    fn bmp(self, admit: Admit) -> Result<Decoded> {
        let explain = |cause: zune_bmp::BmpDecoderErrors| self.damaged(format_args!("{cause:?}"));
        let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
        let unpadded = without_padding(self.bytes)?;
        let bytes = unpadded.as_ref().map_or(self.bytes, |(bytes, _)| bytes);
        let mut decoder = zune_bmp::BmpDecoder::new_with_options(Cursor::new(bytes), options);
        decoder.decode_headers().map_err(explain)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        let channels = decoder.colorspace().map_or(3, |space| space.num_components());
        let mut decoded = self.blank([width as u32, height as u32], channels, admit)?;
        decoder.decode_into(&mut decoded.samples).map_err(explain)?;
        if let Some((_, shown)) = unpadded {
            let rows =
                decoded.samples.chunks(channels * width).flat_map(|row| &row[..channels * shown as usize]);
            (decoded.samples, decoded.size[0]) = (rows.copied().collect(), shown);
        }
        // Many programs leave the fourth byte 0, and browsers then take it for padding.
        if channels == 4 && decoded.samples.chunks(4).all(|pixel| pixel[3] == 0) {
            decoded.samples.chunks_mut(4).for_each(|pixel| pixel[3] = u8::MAX);
        }
        in_profile(decoded, decoder.icc_profile().and_then(|bytes| profiles::embedded(bytes)))
    }
}

fn in_profile(decoded: Decoded, profile: Option<moxcms::ColorProfile>) -> Result<Decoded> {
    match profile {
        Some(profile) => decoded.converted(&profile),
        None => Ok(decoded),
    }
}

/// A JPEG's first Exif segment, which is the camera's. The decoder keeps the last.
fn first_exif(jpeg: &[u8]) -> Option<&[u8]> {
    const EXIF: u8 = 0xe1;
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = &jpeg[2..];
    loop {
        rest = match *rest {
            [] | [0xff, START_OF_SCAN, ..] => return None,
            [0xff, marker @ 0xc0..=0xfe, high, low, ..] => {
                let (segment, after) =
                    rest[2..].split_at_checked(u16::from_be_bytes([high, low]).max(2).into())?;
                if marker == EXIF && segment[2..].starts_with(b"Exif\0\0") {
                    return Some(&segment[2..]);
                }
                after
            }
            _ => &rest[1..],
        };
    }
}

/// A decoder that has read the headers, and fails where it would otherwise make up pixels.
fn jpeg_decoder(bytes: &[u8], output: ColorSpace) -> Result<JpegDecoder<Cursor<&[u8]>>, DecodeErrors> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(output);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    // Stray bytes between headers are common, and lose nothing.
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers()?;
    decoder.set_options(decoder.options().set_strict_mode(true));
    Ok(decoder)
}

/// The decoder loses its place in padded rows of under 8 bits a pixel. So such a BMP is widened until its padding counts as
/// pixels. This gives that file, and the true width.
fn without_padding(bmp: &[u8]) -> Result<Option<(Vec<u8>, u32)>> {
    const WIDTH: usize = 18;
    let word =
        |at: usize| bmp.get(at..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes));
    // The header's size, the width, the bits of a pixel, and the compression.
    let (Some(40..), Some(width @ 1..0x1000_0000), Some(bits @ (1 | 2 | 4)), Some(0)) =
        (word(14), word(WIDTH), word(26).map(|it| it >> 16), word(30))
    else {
        return Ok(None);
    };
    let mut widened = joined(bmp, &[])?;
    widened[WIDTH..][..4].copy_from_slice(&width.next_multiple_of(32 / bits).to_le_bytes());
    Ok(Some((widened, width)))
}
