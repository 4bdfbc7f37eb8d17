//! Pixels read back, and ways to compare them.

use touchup::{Pixels, Rect, Target, TargetOptions};

#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub bytes: Vec<u8>,
}

impl Picture {
    pub fn filled(width: u32, height: u32, pixel: [u8; 4]) -> Self {
        Self { width, height, bytes: pixel.repeat((width * height) as usize) }
    }

    /// A pixel of eight bytes counts as two.
    pub fn of(target: &Target) -> Self {
        let TargetOptions { width, height, format, .. } = target.options();
        let mut picture = Self::filled(width * format.pixel_bytes() as u32 / 4, height, [0; 4]);
        target.read(None, picture.pixels()).unwrap();
        picture
    }

    pub fn pixels(&mut self) -> Pixels<'_> {
        Pixels::new(&mut self.bytes, 0)
    }

    pub fn at(&self, x: i32, y: i32) -> [u8; 4] {
        self.bytes.as_chunks().0[y as usize * self.width as usize + x as usize]
    }

    pub fn positions(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let (width, height) = (self.width as i32, self.height as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// This picture with the pixels of `rects` taken from another.
    pub fn patched(&self, from: &Self, rects: &[Rect]) -> Self {
        let mut patched = self.clone();
        for rect in
            rects.iter().map(|rect| rect.intersect(Rect::new(0, 0, self.width as i32, self.height as i32)))
        {
            for y in (rect.y0..rect.y1).filter(|_| !rect.is_empty()) {
                let [start, end] = [rect.x0, rect.x1].map(|x| 4 * (y * self.width as i32 + x) as usize);
                patched.bytes[start..end].copy_from_slice(&from.bytes[start..end]);
            }
        }
        patched
    }

    /// Fails unless the bytes are equal, and then writes both pictures and their difference.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, what: &str) {
        self.assert_near(expected, 0, what);
    }

    /// The same, with each byte allowed to be `levels` off.
    #[track_caller]
    pub fn assert_near(&self, expected: &Self, levels: u8, what: &str) {
        assert_eq!((self.width, self.height), (expected.width, expected.height), "{what}");
        if self == expected {
            return;
        }
        let is_wrong =
            |&(x, y): &_| (0..4).any(|byte| self.at(x, y)[byte].abs_diff(expected.at(x, y)[byte]) > levels);
        let wrong: Vec<_> = self.positions().filter(is_wrong).collect();
        let Some(&(x, y)) = wrong.first() else { return };
        let marks = self.positions().flat_map(|at| if is_wrong(&at) { [255, 0, 0, 255] } else { [255; 4] });
        let difference = Self { bytes: marks.collect(), ..*self };
        let folder = std::env::temp_dir().join("touchup-failures");
        std::fs::create_dir_all(&folder).unwrap();
        let name = what.replace(|character: char| !character.is_alphanumeric(), "-");
        for (kind, picture) in [("actual", self), ("expected", expected), ("difference", &difference)] {
            picture.save(&folder.join(format!("{name}-{kind}.png")));
        }
        let (count, actual, expected) = (wrong.len(), self.at(x, y), expected.at(x, y));
        panic!(
            "{what}: {count} pixels differ, first ({x}, {y}): {actual:?} for {expected:?}; see {}",
            folder.display()
        );
    }

    fn save(&self, path: &std::path::Path) {
        let mut encoder = png::Encoder::new(std::fs::File::create(path).unwrap(), self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&self.bytes).unwrap();
    }
}
