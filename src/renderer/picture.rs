//! A canvas's content as pixels or a PNG, whether or not it has been rendered.

use std::path::Path;

use super::{Canvas, Frame, RenderOptions, TargetKind, TargetOptions};
use crate::base::error::{Result, try_vec};
use crate::base::file::write_file;
use crate::base::pixels::{AlphaMode, BYTES_PER_PIXEL, PixelFormat, Pixels};
use crate::export::png::encode_png;

impl Canvas {
    /// Copies its content, with every edit so far, into `pixels`.
    ///
    /// No target changes, and the next render still reports the damage of those edits.
    pub fn read(&mut self, format: PixelFormat, alpha: AlphaMode, pixels: Pixels) -> Result<()> {
        let own = self.target().options();
        if own.format == format && own.alpha == alpha && self.pending_damage(None)?.is_empty() {
            return self.target().read(None, pixels);
        }
        // In host memory, so that it needs no room for a second target in the memory budget.
        let kind = TargetKind::HostMemory;
        let scratch = self.renderer.target(&TargetOptions { kind, format, alpha, ..own })?;
        let options = RenderOptions { pixels: Some(pixels), ..RenderOptions::default() };
        // No display shows this frame, so the next one's changes must count from the one before it.
        let last_frame = self.chunks.through_own().last_frame().clone();
        let rendered = self.render(Some(&scratch), options, &mut Frame::default());
        self.chunks.through_own().restore_last_frame(last_frame);
        rendered
    }

    /// Its content as a PNG file's bytes. See [`Self::read`].
    pub fn to_png(&mut self) -> Result<Vec<u8>> {
        let own = self.target().options();
        let alpha = if own.alpha == AlphaMode::Opaque { AlphaMode::Opaque } else { AlphaMode::Straight };
        let mut pixels = try_vec(0, own.size().area() as usize * BYTES_PER_PIXEL, "the picture")?;
        self.read(PixelFormat::Rgba8, alpha, Pixels::new(&mut pixels, 0))?;
        encode_png(&pixels, own.width, own.height)
    }

    /// Writes its content to a PNG file. If that fails, a file that was there is left as it was.
    pub fn save_png(&mut self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), &self.to_png()?)
    }
}
