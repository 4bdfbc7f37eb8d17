//! A canvas's content as pixels or a PNG, whether or not it has been rendered.

use std::path::Path;

use super::{Canvas, Frame, RenderOptions, TargetKind, TargetOptions};
use crate::base::encoding::Encoding;
use crate::base::error::{Result, try_vec};
use crate::base::file::write_file;
use crate::base::pixels::{AlphaMode, PixelFormat, Pixels};
use crate::export::png::{encode_png, png_encoding};

impl Canvas {
    /// Copies its content, with every edit so far, into `pixels`, in the colour space of its own target.
    ///
    /// No target changes, and the next render still reports the damage of those edits.
    pub fn read(&mut self, format: PixelFormat, alpha: AlphaMode, pixels: Pixels) -> Result<()> {
        self.read_as(Encoding::new(format, alpha, self.target().options().color_space), pixels)
    }

    fn read_as(
        &mut self,
        encoding @ Encoding { format, alpha, color_space }: Encoding,
        pixels: Pixels,
    ) -> Result<()> {
        let own = self.target().options();
        if own.encoding() == encoding && self.pending_damage(None)?.is_empty() {
            return self.target().read(None, pixels);
        }
        // In host memory, so that it needs no room for a second target in the memory budget.
        let kind = TargetKind::HostMemory;
        let scratch = self.renderer.target(&TargetOptions { kind, format, alpha, color_space, ..own })?;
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
        let encoding = png_encoding(own.encoding());
        let mut pixels =
            try_vec(0, own.size().area() as usize * encoding.format.pixel_bytes(), "the picture")?;
        self.read_as(encoding, Pixels::new(&mut pixels, 0))?;
        encode_png(pixels, own.width, own.height, encoding)
    }

    /// Writes its content to a PNG file. If that fails, a file that was there is left as it was.
    pub fn save_png(&mut self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), &self.to_png()?)
    }
}
