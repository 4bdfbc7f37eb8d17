//! A renderer's output, and the two ways of comparing it with a reference.

use std::fmt;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};

/// Levels by which rounding may set two renderers apart.
const ROUNDING: u8 = 3;
/// The unexplained levels that 5 x 5 pixels may hold. On the workloads, slivers between paths reach
/// 100 with 4 x MSAA, and a missing full stop at least 240.
const WINDOW_TOLERANCE: u32 = 180;

/// Premultiplied RGBA in tight rows.
#[derive(Clone)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Place {
    index: usize,
    x: usize,
    y: usize,
}

/// The pixels that failed a comparison.
pub struct Mismatch {
    pub pixels: usize,
    first: Place,
}

impl Mismatch {
    fn of(mut failed: impl Iterator<Item = Place>) -> Option<Self> {
        failed.next().map(|first| Self { pixels: 1 + failed.count(), first })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} pixels, the first at ({}, {})", self.pixels, self.first.x, self.first.y)
    }
}

impl Picture {
    pub fn blank(width: u16, height: u16) -> Self {
        let (width, height) = (usize::from(width), usize::from(height));
        Self { width, height, bytes: vec![0; width * height * 4] }
    }

    pub fn save_png(&self, path: &Path) -> Result<()> {
        let file = std::fs::File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut encoder = png::Encoder::new(BufWriter::new(file), self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.bytes)?;
        Ok(writer.finish()?)
    }

    /// Where any byte differs.
    pub fn differs_from(&self, reference: &Self) -> Option<Mismatch> {
        Mismatch::of(self.unequal_pixels(reference))
    }

    /// Where the pictures differ by more than anti-aliasing explains.
    ///
    /// Renderers disagree on edges that both have drawn, so a pixel may differ by the *lesser* of the
    /// two pictures' contrasts around it. A glyph or path that one of them lacks leaves that one
    /// flat, which explains nothing. One small window with too much unexplained fails the picture.
    pub fn strays_from(&self, reference: &Self) -> Option<Mismatch> {
        let mut unexplained = vec![0; self.width * self.height];
        for at in self.unequal_pixels(reference) {
            let (ours, theirs) = (self.pixels()[at.index], reference.pixels()[at.index]);
            let difference = (0..4).map(|c| ours[c].abs_diff(theirs[c])).max().unwrap_or(0);
            if difference > ROUNDING {
                let contrast = self.contrast(at).min(reference.contrast(at));
                unexplained[at.index] = (difference - ROUNDING).saturating_sub(contrast);
            }
        }
        let window_sum = |at| self.around(at, 2).map(|index| u32::from(unexplained[index])).sum::<u32>();
        let strays = |at: &Place| unexplained[at.index] > 0 && window_sum(*at) > WINDOW_TOLERANCE;
        Mismatch::of(self.unequal_pixels(reference).filter(strays))
    }

    fn pixels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    fn unequal_pixels(&self, reference: &Self) -> impl Iterator<Item = Place> {
        assert_eq!((self.width, self.height), (reference.width, reference.height));
        let pairs = self.pixels().iter().zip(reference.pixels()).enumerate();
        let unequal = pairs.filter(|(_, (ours, theirs))| ours != theirs);
        unequal.map(|(index, _)| Place { index, x: index % self.width, y: index / self.width })
    }

    /// The indices of the pixels in a square, as far as it lies in the picture.
    fn around(&self, centre: Place, radius: usize) -> impl Iterator<Item = usize> {
        let span =
            move |middle: usize, end: usize| middle.saturating_sub(radius)..(middle + radius + 1).min(end);
        span(centre.y, self.height)
            .flat_map(move |y| span(centre.x, self.width).map(move |x| y * self.width + x))
    }

    /// The widest range of any channel over 3 x 3 pixels.
    fn contrast(&self, centre: Place) -> u8 {
        let (mut low, mut high) = ([u8::MAX; 4], [0; 4]);
        self.around(centre, 1).for_each(|index| {
            for (channel, value) in self.pixels()[index].into_iter().enumerate() {
                low[channel] = low[channel].min(value);
                high[channel] = high[channel].max(value);
            }
        });
        (0..4).map(|channel| high[channel] - low[channel]).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Rect;

    use super::*;

    /// Rectangles of a grey level on level 40, with exact coverage.
    fn picture(rects: &[(Rect, f64)]) -> Picture {
        let mut picture = Picture::blank(64, 64);
        for (index, pixel) in picture.bytes.as_chunks_mut().0.iter_mut().enumerate() {
            let square = Rect::from_origin_size(((index % 64) as f64, (index / 64) as f64), (1.0, 1.0));
            let blend = |under: f64, &(rect, level): &(Rect, f64)| {
                under + (level - under) * rect.intersect(square).area()
            };
            let level = rects.iter().fold(40.0, blend).round() as u8;
            *pixel = [level, level, level, 255];
        }
        picture
    }

    const STEM: (Rect, f64) = (Rect::new(10.5, 10.0, 11.8, 30.0), 230.0);

    #[test]
    fn a_third_of_a_pixel_is_close_but_not_equal() {
        let shifted = picture(&[(STEM.0 + kurbo::Vec2::new(0.33, 0.33), STEM.1)]);
        assert!(shifted.strays_from(&picture(&[STEM])).is_none());
        assert!(shifted.differs_from(&picture(&[STEM])).is_some());
        assert!(shifted.differs_from(&shifted).is_none());
    }

    #[test]
    fn a_small_dot_or_a_faint_shape_is_missed_in_neither_picture() {
        let full_stop = (Rect::new(14.3, 28.6, 15.7, 30.0), 230.0);
        let faint = (Rect::new(30.0, 30.0, 38.0, 38.0), 52.0);
        let hairline = (Rect::new(40.0, 63.0, 64.0, 64.0), 100.0);
        for extra in [full_stop, faint, hairline] {
            let (with, without) = (picture(&[STEM, extra]), picture(&[STEM]));
            assert!(without.strays_from(&with).is_some(), "{extra:?} is missing");
            assert!(with.strays_from(&without).is_some(), "{extra:?} is left over");
        }
    }
}
