//! PNG files.

use crate::base::color_space::{ColorSpace, Primaries, Transfer};
use crate::base::encoding::Encoding;
use crate::base::error::{Result, error};
use crate::base::pixels::{AlphaMode, PixelFormat};

/// How a PNG holds the pixels of a target. Viewers know PQ and sRGB's curve, so any other becomes sRGB's.
pub(crate) fn png_encoding(Encoding { format, alpha, color_space }: Encoding) -> Encoding {
    Encoding {
        format: if format.has_bytes() { PixelFormat::Rgba8 } else { PixelFormat::Rgba16 },
        alpha: if alpha == AlphaMode::Opaque { alpha } else { AlphaMode::Straight },
        color_space: match color_space.transfer {
            Transfer::Pq => color_space,
            _ => ColorSpace::new(Transfer::Srgb, color_space.primaries),
        },
    }
}

/// The content of a `cICP` chunk: the numbers of ITU-T H.273, for RGB in its full range.
fn code_points(ColorSpace { transfer, primaries, .. }: ColorSpace) -> [u8; 4] {
    let primaries = match primaries {
        Primaries::Srgb => 1,
        Primaries::Bt2020 => 9,
        Primaries::DisplayP3 => 12,
    };
    [primaries, if transfer == Transfer::Pq { 16 } else { 13 }, 0, 1]
}

/// A PNG file's bytes, from rows without padding in an encoding of [`png_encoding`].
pub(crate) fn encode_png(
    mut pixels: Vec<u8>,
    width: u32,
    height: u32,
    encoding: Encoding,
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    if encoding.format == PixelFormat::Rgba16 {
        encoder.set_depth(png::BitDepth::Sixteen);
        for channel in pixels.as_chunks_mut().0 {
            *channel = u16::from_ne_bytes(*channel).to_be_bytes();
        }
    }
    let written = encoder.write_header().and_then(|mut writer| {
        if !encoding.color_space.is_srgb() {
            writer.write_chunk(png::chunk::cICP, &code_points(encoding.color_space))?;
        }
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    written.map_err(|cause| error!(Internal, "the picture cannot be encoded: {cause}"))?;
    Ok(file)
}
