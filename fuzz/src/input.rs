//! Turns the fuzzer's bytes into values: mostly ones that draw on a small target, and now and then any other.

use touchup::ffi::*;

const AWKWARD: [f64; 15] = [
    f64::NAN,
    f64::INFINITY,
    f64::MIN_POSITIVE,
    1e-30,
    1e-7,
    1.0 / 512.0,
    255.999,
    4096.0,
    32_768.0,
    1e6,
    2_147_483_647.0,
    4.3e9,
    1e16,
    1e38,
    1e300,
];

pub struct Input<'a>(pub &'a [u8]);

impl Input<'_> {
    /// 0 once the bytes have run out.
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, count: u32) -> u32 {
        u32::from(self.byte()) % count
    }

    /// An enum's value, rarely an unknown one.
    pub fn choice(&mut self, count: u32) -> u32 {
        let byte = u32::from(self.byte());
        if byte == 255 { count } else { byte % count }
    }

    /// One of the pool, which may be stale. Newer ones are likelier.
    pub fn pick<T: Copy + Default>(&mut self, pool: &[T]) -> T {
        let byte = usize::from(self.byte());
        let age = if byte < 128 { 0 } else { byte % pool.len().max(1) };
        pool.iter().rev().nth(age).copied().unwrap_or_default()
    }

    /// The same, or the null handle.
    pub fn maybe<T: Copy + Default>(&mut self, pool: &[T]) -> T {
        if self.below(3) == 1 { self.pick(pool) } else { T::default() }
    }

    pub fn list<T>(&mut self, most: u32, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..=self.below(most)).map(|_| make(self)).collect()
    }

    pub fn number(&mut self) -> f64 {
        match self.byte() {
            whole @ ..128 => f64::from(whole % 48) - 6.0,
            whole @ ..252 => f64::from(whole % 48) - 6.0 + f64::from(self.byte()) / 251.0,
            252 => 3.0 * f64::from(self.byte()),
            253 => AWKWARD[usize::from(self.byte()) % AWKWARD.len()],
            254 => -AWKWARD[usize::from(self.byte()) % AWKWARD.len()],
            255 => f64::from(f32::from_le_bytes([0; 4].map(|_| self.byte()))),
        }
    }

    /// A width, a radius or a sigma.
    pub fn length(&mut self) -> f64 {
        self.number().abs() / 4.0
    }

    pub fn fraction(&mut self) -> f32 {
        match self.byte() {
            255 => self.number() as f32,
            byte => (f32::from(byte) / 160.0).min(1.0),
        }
    }

    pub fn color(&mut self) -> TouchupColor {
        TouchupColor { r: self.fraction(), g: self.fraction(), b: self.fraction(), a: self.fraction() }
    }

    pub fn point(&mut self) -> TouchupPoint {
        TouchupPoint { x: self.number(), y: self.number() }
    }

    pub fn bounds(&mut self) -> TouchupBounds {
        let (a, b) = (self.point(), self.point());
        TouchupBounds { x0: a.x.min(b.x), y0: a.y.min(b.y), x1: a.x.max(b.x), y1: a.y.max(b.y) }
    }

    pub fn rect(&mut self) -> TouchupRect {
        let [x0, y0, x1, y1] = [0; 4].map(|_| self.number() as i32);
        TouchupRect { x0, y0, x1, y1 }
    }

    pub fn transform(&mut self) -> TouchupTransform {
        let [a, b, c, d] = match self.below(8) {
            0..3 => return TouchupTransform::default(),
            3..6 => [1.0, 0.0, 0.0, 1.0],
            6 => [self.number() / 16.0, 0.0, 0.0, self.number() / 16.0],
            _ => [0; 4].map(|_| self.number() / 16.0),
        };
        TouchupTransform { a, b, c, d, e: self.number(), f: self.number() }
    }

    /// Often small, and sometimes more than one bin.
    pub fn size(&mut self) -> (u32, u32) {
        let (long, short) = (self.below(50) + 240 * (self.below(4) / 3), 1 + self.below(20));
        if self.below(2) == 0 { (long, short) } else { (short, long) }
    }
}
