//! Chooses how an image is read under a transform, and finds where a part of it shows.
//!
//! A pixel of a shrunk image should average all the texels that it covers, but the back ends read at most 4 x 4. So:
//!
//! 1. The transform gives the *step* along each of the image's axes: the texels from one pixel to the next.
//! 2. Each axis is halved on its own until its step is under 2. That picks a [`Level`], which `reduce.rs` computes.
//! 3. A tent whose radius is the remaining step, from 1 to 2, does the rest of the averaging. It also replaces bicubic
//!    sampling in a shrunk image. Nearest and plain bilinear sampling always read the image at its full size.
//!
//! That blurs an image that shrinks along a direction between its axes. Such an *oblique* pixel is cut into a row of
//! samples along that direction, and the steps above apply to one sample.
//!
//! A *part* of an image is sampled as an image of its own, with levels of its own, so nothing around it bleeds in.
//!
//! The two queries err in opposite directions. [`Sampler::positions_reading`] finds damage, so it may give too much but
//! never too little. [`Sampler::pixels_reading_only`] may give too little but never too much.

use kurbo::{Affine, Vec2};

use crate::base::space::Space;
use crate::geometry::{Bounds, Rect, is_axis_aligned, largest_scale_squared, round};

/// If a repeating image shows more copies than this along an axis, the whole visible span counts as showing a part.
const MAX_COPIES: f64 = 16.0;

/// The most samples in an oblique pixel.
const MAX_SAMPLES: f64 = 16.0;

/// Sampling is oblique once the box around a pixel, among the texels, has this many times the area that it needs.
const MAX_WASTE: f64 = 1.5;

/// What a gradient, an image or a pattern shows beyond its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extend {
    /// The colour at the nearest end.
    #[default]
    Pad,
    /// Copies.
    Repeat,
    /// Copies, every other one mirrored.
    Reflect,
    /// Nothing.
    None,
}

/// How an image is read between its pixels. When an image is shrunk, every mode but `Nearest` and `PlainBilinear`
/// averages the area that a pixel covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// The pixel under the centre.
    Nearest,
    /// A linear mix of four pixels.
    #[default]
    Bilinear,
    /// A Catmull-Rom spline through sixteen.
    Bicubic,
    /// Mitchell and Netravali's filter over sixteen, as in vello. It is softer, even at 1:1, and rings less.
    Mitchell,
    /// A linear mix of four pixels at any scale, as a GPU samples a texture without mipmaps.
    PlainBilinear,
}

impl Sampling {
    fn averages(self) -> bool {
        !matches!(self, Self::Nearest | Self::PlainBilinear)
    }
}

/// The form in which a frame reads an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Level {
    /// How many times it is halved, across and down.
    halvings: [u8; 2],
    /// The rectangle of the image that is halved, unless that is all of it.
    pub part: Option<Rect>,
    pub space: Space,
}

impl Level {
    pub const WHOLE: Self = Self::whole(Space::SRGB);

    pub const fn whole(space: Space) -> Self {
        Self { halvings: [0, 0], part: None, space }
    }

    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    pub fn size(self, whole: Rect) -> Rect {
        let ([across, down], source) = (self.halvings, self.part.unwrap_or(whole));
        Rect::of_size(source.width().div_ceil(1 << across), source.height().div_ceil(1 << down))
    }

    /// What a rectangle of the image has in the part, counted from the part's corner.
    fn in_part(self, rect: Rect) -> Rect {
        self.part.map_or(rect, |part| rect.intersect(part).moved([-part.x0, -part.y0]))
    }

    /// This level's pixels that depend on a rectangle of the whole image.
    pub fn covering(self, rect: Rect, whole: Rect) -> Rect {
        let (rect, whole) = (self.in_part(rect), self.part.unwrap_or(whole));
        if rect.is_empty() {
            return Rect::EMPTY;
        }
        let along = |start: i32, end: i32, reduced: u32, source: u32| {
            let (reduced, source) = (u64::from(reduced), u64::from(source));
            ((start as u64 * reduced / source) as i32, (end as u64 * reduced).div_ceil(source) as i32)
        };
        let size = self.size(whole);
        let (x0, x1) = along(rect.x0, rect.x1, size.width(), whole.width());
        let (y0, y1) = along(rect.y0, rect.y1, size.height(), whole.height());
        Rect::new(x0, y0, x1, y1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampler {
    level: Level,
    /// The size of the image, or of its part, at that level.
    pub size: Rect,
    /// From the target's pixels to the level's.
    pub to_texels: Affine,
    pub sampling: Sampling,
    /// For `Bilinear`, how far its tent reaches along each axis: from 1 to 2 of the level's pixels.
    pub radii: [f64; 2],
    /// How many samples a pixel averages, and the step from one to the next in the level's pixels.
    pub samples: (u32, Vec2),
    whole: Rect,
}

impl Sampler {
    /// Reads a part of an image of the size `whole`. `to_part` maps the target's pixels to those of the part, which count
    /// from its corner.
    pub fn of_part([whole, part]: [Rect; 2], to_part: Affine, sampling: Sampling) -> Self {
        let sampler = Self::new(Rect::of_size(part.width(), part.height()), to_part, sampling, true);
        Self { level: Level { part: (part != whole).then_some(part), ..sampler.level }, ..sampler }
    }

    /// The level to read, and the rectangle of that, unless all is read. A part at its full size needs no copy.
    pub fn source(&self) -> (Level, Option<Rect>) {
        if self.level.halvings == [0, 0] { (Level::WHOLE, self.level.part) } else { (self.level, None) }
    }

    /// `to_image` maps the target's pixels to the image's. Without `may_reduce`, the level is [`Level::WHOLE`].
    pub fn new(whole: Rect, to_image: Affine, sampling: Sampling, may_reduce: bool) -> Self {
        let steps = |transform: Affine| {
            let [a, b, c, d, ..] = transform.as_coeffs();
            [(a * a + c * c).sqrt(), (b * b + d * d).sqrt()]
        };
        let halvings = |step: f64, side: u32| match may_reduce && sampling.averages() {
            true => ((step * (1.0 + 1e-9)) as u32).max(1).ilog2().min(side.next_power_of_two().ilog2()),
            false => 0,
        };
        let (count, step, to_sample) = split_pixel(to_image, sampling);
        let sample_of = |transform: Affine| if count > 1 { transform * to_sample } else { transform };
        let [across, down] = steps(sample_of(to_image));
        let halvings = [halvings(across, whole.width()), halvings(down, whole.height())].map(|it| it as u8);
        let level = Level { halvings, ..Level::WHOLE };
        let size = level.size(whole);
        let to_texels = to_image.then_scale_non_uniform(ratio(size.x1, whole.x1), ratio(size.y1, whole.y1));
        let widest = if sampling == Sampling::PlainBilinear { 1.0 } else { 2.0 };
        let radii = steps(sample_of(to_texels)).map(|step| step.clamp(1.0, widest));
        let is_shrunk = across.max(down) > 1.001 || count > 1;
        let is_cubic = matches!(sampling, Sampling::Bicubic | Sampling::Mitchell);
        let sampling = if (is_shrunk && is_cubic) || sampling == Sampling::PlainBilinear {
            Sampling::Bilinear
        } else {
            sampling
        };
        let samples = (count, (to_texels.with_translation(Vec2::ZERO) * step.to_point()).to_vec2());
        Self { level, size, to_texels, sampling, radii, samples, whole }
    }

    /// Whether each pixel is one texel, so that the sampling gives what the nearest does.
    pub fn is_one_to_one(&self) -> bool {
        let [a, b, c, d, e, f] = self.to_texels.as_coeffs();
        let is_whole = |value: f64| (value - round(value)).abs() < 1e-6;
        let is_unscaled = [a - 1.0, b, c, d - 1.0].iter().all(|off| off.abs() < 1e-9);
        is_unscaled && is_whole(e) && is_whole(f) && self.sampling != Sampling::Mitchell
    }

    /// Whole pixels of the target that read only `rect`, a rectangle of the unreduced image. There are none unless the
    /// image is axis-aligned.
    pub fn pixels_reading_only(&self, rect: Rect, extend: [Extend; 2]) -> Bounds {
        let to_pixels = self.to_texels.inverse();
        let rect = self.level.in_part(rect);
        if !is_axis_aligned(self.to_texels) || !to_pixels.is_finite() || rect.is_empty() {
            return Bounds::EMPTY;
        }
        // A texel of a reduced level may straddle the rectangle's edge, and taps lie up to two further.
        let margin = if self.is_one_to_one() && self.level.halvings == [0, 0] { -0.25 } else { 3.0 };
        let along = |[start, end]: [i32; 2], whole: i32, reduced: i32, extend: Extend| {
            let inset = |is_edge: bool| if is_edge && extend == Extend::Pad { -0.25 } else { margin };
            let scale = ratio(reduced, whole);
            [f64::from(start) * scale + inset(start == 0), f64::from(end) * scale - inset(end == whole)]
        };
        let [x0, x1] = along([rect.x0, rect.x1], self.whole.x1, self.size.x1, extend[0]);
        let [y0, y1] = along([rect.y0, rect.y1], self.whole.y1, self.size.y1, extend[1]);
        Bounds::new(x0, y0, x1, y1).transformed(to_pixels).rounded_in()
    }

    /// The positions in the level that read a rectangle of the whole image, within `visible`.
    pub fn positions_reading(&self, rect: Rect, extend: [Extend; 2], visible: Bounds) -> Vec<Bounds> {
        let reach = self.radii.map(|radius| match self.sampling {
            Sampling::Nearest => 0.0,
            Sampling::Bilinear | Sampling::PlainBilinear => radius - 0.5,
            Sampling::Bicubic | Sampling::Mitchell => 1.5,
        });
        let spread = self.samples.1 * (0.5 * f64::from(self.samples.0 - 1));
        let reach = [reach[0] + spread.x.abs(), reach[1] + spread.y.abs()];
        let covered @ Rect { x0, y0, x1, y1 } = self.level.covering(rect, self.whole);
        if covered.is_empty() {
            return Vec::new();
        }
        let across = spans([x0, x1], reach[0], self.size.x1, extend[0], [visible.x0, visible.x1]);
        let down = spans([y0, y1], reach[1], self.size.y1, extend[1], [visible.y0, visible.y1]);
        let boxes = down.iter().flat_map(|y| across.iter().map(|x| Bounds::new(x[0], y[0], x[1], y[1])));
        boxes.filter_map(|bounds| bounds.intersect(visible).non_empty()).collect()
    }
}

/// Cuts an oblique pixel into samples. Returns their number, the step between them in pixels, and the transform that
/// squeezes a pixel to one sample.
#[inline]
fn split_pixel(to_image: Affine, sampling: Sampling) -> (u32, Vec2, Affine) {
    let whole = (1, Vec2::ZERO, Affine::IDENTITY);
    if is_axis_aligned(to_image) || !sampling.averages() {
        return whole;
    }
    let [a, b, c, d, ..] = to_image.as_coeffs();
    let longest = largest_scale_squared(to_image).sqrt();
    let shortest = (to_image.determinant().abs() / longest).max(1.0);
    let boxed = (a * a + c * c).max(1.0).sqrt() * (b * b + d * d).max(1.0).sqrt();
    if !(boxed > MAX_WASTE * longest.max(1.0) * shortest && boxed < 1e18) {
        return whole;
    }
    let count = (longest / shortest).ceil().min(MAX_SAMPLES);
    // The direction on the target in which the image shrinks most.
    let angle = 0.5 * (2.0 * (a * c + b * d)).atan2(a * a + b * b - c * c - d * d);
    let squeeze = Affine::rotate(-angle).then_scale_non_uniform(count.recip(), 1.0).then_rotate(angle);
    (count as u32, Vec2::from_angle(angle) / count, squeeze)
}

fn ratio(part: i32, whole: i32) -> f64 {
    f64::from(part) / f64::from(whole)
}

/// Along one axis, the positions that read the pixels from `start` up to `end`.
fn spans([start, end]: [i32; 2], reach: f64, size: i32, extend: Extend, visible: [f64; 2]) -> Vec<[f64; 2]> {
    let (from, to, length) = (f64::from(start), f64::from(end), f64::from(size));
    // The margin allows for rounding errors in the positions that the back ends compute.
    let reach = reach + 1.0 / 128.0 + (length + visible[1] - visible[0]) / f64::from(1 << 20);
    let (from, to) = (from - reach, to + reach);
    let period = match extend {
        Extend::None => return vec![[from, to]],
        Extend::Pad => {
            return vec![[
                if start == 0 { visible[0] } else { from },
                if end == size { visible[1] } else { to },
            ]];
        }
        Extend::Repeat => length,
        Extend::Reflect => 2.0 * length,
    };
    let first = ((visible[0] - reach) / period).floor();
    let last = ((visible[1] + reach) / period).floor();
    if last - first >= MAX_COPIES {
        return vec![visible];
    }
    let origins = (0..=(last - first) as u32).map(|copy| (first + f64::from(copy)) * period);
    let mirrored = (extend == Extend::Reflect).then_some([period - to, period - from]);
    let within = [[from, to]].into_iter().chain(mirrored);
    origins.flat_map(|origin| within.clone().map(move |span| span.map(|edge| origin + edge))).collect()
}
