//! PNG files.

use std::borrow::Cow;
use std::io::Cursor;

use super::{Admit, Decoded, damaged, joined, orientation};
use crate::base::color_space::{ColorSpace, Primaries, Transfer};
use crate::base::error::Result;
use crate::image::Image;

/// The chunk that ends a PNG: its length, its type and its checksum.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// The pixels as they are stored, whatever Exif data says, as a font's glyph needs them.
pub(crate) fn decode_png(bytes: &[u8], admit: Admit) -> Result<Image> {
    Decoded { orientation: None, ..read_png(bytes, admit)? }.upright()
}

pub(super) fn read_png(bytes: &[u8], admit: Admit) -> Result<Decoded> {
    let bytes = with_png_end(bytes)?;
    // Exif data cannot be skipped, and its buffer grows by doubling.
    let limits = png::Limits { bytes: png::Limits::default().bytes + 2 * bytes.len() };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(&*bytes), limits);
    decoder.set_ignore_text_chunk(true);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(|cause| damaged("PNG", cause))?;
    let (kind, depth) = reader.output_color_type();
    let is_wide = depth == png::BitDepth::Sixteen;
    let mut decoded =
        Decoded::blank("PNG", reader.info().size().into(), kind.samples() << usize::from(is_wide), admit)?;
    reader.next_frame(&mut decoded.samples).map_err(|cause| damaged("PNG", cause))?;
    let orientation = reader.info().exif_metadata.as_deref().and_then(orientation);
    let named = reader.info().coding_independent_code_points.and_then(color_space);
    let decoded = Decoded { orientation, is_wide, color_space: named.unwrap_or_default(), ..decoded };
    #[cfg(feature = "svg")]
    if let Some(profile) = super::profiles::of_png(reader.info()).filter(|_| named.is_none()) {
        return decoded.converted(&profile);
    }
    Ok(decoded)
}

/// The colour space that a `cICP` chunk names by the numbers of ITU-T H.273, if Touchup has it.
fn color_space(points: png::CodingIndependentCodePoints) -> Option<ColorSpace> {
    let primaries = [(1, Primaries::Srgb), (9, Primaries::Bt2020), (12, Primaries::DisplayP3)];
    let transfers = [(8, Transfer::Linear), (13, Transfer::Srgb), (16, Transfer::Pq)];
    let (_, primaries) = primaries.into_iter().find(|known| known.0 == points.color_primaries)?;
    let (_, transfer) = transfers.into_iter().find(|known| known.0 == points.transfer_function)?;
    points.is_video_full_range_image.then_some(ColorSpace::new(transfer, primaries))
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
