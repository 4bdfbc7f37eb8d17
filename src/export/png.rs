//! PNG files.

use crate::base::error::{Result, error};

/// A PNG file's bytes, from rows of straight RGBA8 without padding.
pub(crate) fn encode_png(pixels: &[u8], width: u32, height: u32) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.map_err(|cause| error!(Internal, "the picture cannot be encoded: {cause}"))?;
    Ok(file)
}
