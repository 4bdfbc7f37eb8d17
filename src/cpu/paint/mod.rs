//! The colours of gradients, images, box shadows and triangles, with the arithmetic of `shaders/paint.wgsl`.
//!
//! A [`Shader`] picks the quickest [`ColorSource`] that gives a record's colours, and lends it to a [`Brush`], which
//! asks for colours a row at a time. `gradient.rs` and `shadow.rs` have the sources for gradients and box shadows.
//! `image.rs` has the general sources for images, and `upright.rs` and `bilinear.rs` have quicker ones for common
//! cases. `extended.rs` has what only some shadings need.
//!
//! Nothing here may pass vectors to a function that is not inlined, such as an array's `map`: that function would be
//! compiled without the caller's instruction set.

mod bilinear;
mod extended;
mod gradient;
mod image;
mod shadow;
#[cfg(test)]
mod tests;
mod upright;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use self::bilinear::Bilinear;
use self::extended::General;
pub(super) use self::gradient::Ramp;
use self::gradient::{Gradient, TwoStops};
use self::image::{Filtered, Nearest, Picture, Unscaled};
pub(super) use self::shadow::Shadows;
use self::shadow::{BoxShadow, Tabled};
pub(super) use self::upright::Scratch;
use self::upright::Upright;
use super::blend::{Colors, load, repeated, scaled, store};
use super::lanes::Lanes;
use super::raster::STRIP;
use super::sums::{Sums, doubled};
use super::texels::TexelBuffer;
use crate::base::wide::{self, Wide};
use crate::filter::View;
use crate::geometry::Rect;
use crate::image::Extend;
use crate::image::plane::Plane;
use crate::prepare::shading::{Extra, PackedStop, Shading, Vec4, kind, option};

/// Pixels that a source works on at once: a vector of positions.
pub(super) const RUN: usize = 2 * STRIP;

/// The colours of a run.
type Run<S> = [Colors<S>; 2];

/// Fills whole runs with the colours from a pixel of the target on.
pub(super) type Fill<'a> = dyn FnMut([i32; 2], &mut [Wide]) + 'a;

/// The consumer of a source's colours. `paint` is given a [`Fill`], and calls it for each row that it needs.
pub(super) struct Brush<'a> {
    /// Each row that the brush asks for starts in this area, a whole number of strips from its left edge, and ends at
    /// most a run beyond it.
    pub area: Rect,
    /// Whether the brush asks for most of `area`.
    pub is_dense: bool,
    pub paint: &'a mut dyn FnMut(&mut Fill),
}

/// Gives the colours of a paint. Positions are relative to the pixel that holds the record's translation.
trait ColorSource<S: Simd> {
    fn fill(&mut self, simd: S, pixel: [i32; 2], colors: &mut [Wide]);
}

/// A record's shading, and what that reads.
pub(super) struct Shader<'a> {
    shading: &'a Shading,
    /// The shading of a triangle whose colours tint this one, if there is one.
    next: Option<&'a Shading>,
    extra: Option<&'a Extra>,
    is_float: bool,
    stops: &'a [PackedStop],
    /// The pixel that holds the record's translation. There is none for a raster that lies on the target.
    origin: Option<[i32; 2]>,
    /// The record's box.
    bounds: Rect,
    view: View,
    texels: TexelBuffer<'a>,
    shadows: &'a Shadows,
}

impl<'a> Shader<'a> {
    #[inline(always)]
    pub fn new(
        (vec4s, at): (&'a [Vec4], usize),
        origin: Option<[i32; 2]>,
        bounds: Rect,
        (view, texels): (View, TexelBuffer<'a>),
        (shadows, is_float): (&'a Shadows, bool),
    ) -> Self {
        let load = |at: usize| -> &Shading { &bytemuck::cast_slice(&vec4s[at..at + Shading::VEC4S])[0] };
        let shading = load(at);
        let next = (shading.options & option::TINTED_BY_NEXT != 0).then(|| load(at + Shading::VEC4S));
        let stops = match shading.kind {
            kind::IMAGE => &[],
            _ => bytemuck::cast_slice(&vec4s[at - shading.stops as usize..][..shading.stop_count as usize]),
        };
        let end = at + Shading::VEC4S * (1 + usize::from(next.is_some()));
        let extra = (shading.options & option::EXTRA != 0)
            .then(|| &bytemuck::cast_slice(&vec4s[end..end + Extra::VEC4S])[0]);
        Self { shading, next, extra, is_float, stops, origin, bounds, view, texels, shadows }
    }

    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, scratch: &mut Scratch, brush: Brush) {
        simd.vectorize(
            #[inline(always)]
            || self.choose(simd, scratch, brush),
        );
    }

    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, scratch: &mut Scratch, brush: Brush) {
        let shading = self.shading;
        let stops = self.stops;
        if let Some(source) = General::new(simd, self) {
            return self.lend(simd, brush, source);
        }
        match shading.kind {
            _ if self.origin.is_none() => self.lend(simd, brush, OnTarget(self.view, self.texels)),
            kind::TWO_STOPS => self.lend(simd, brush, TwoStops(shading, stops)),
            kind::LINEAR => {
                self.lend(simd, brush, Gradient::<S, { kind::LINEAR }>::new(simd, shading, stops))
            }
            kind::RADIAL => {
                self.lend(simd, brush, Gradient::<S, { kind::RADIAL }>::new(simd, shading, stops))
            }
            kind::SWEEP => self.lend(simd, brush, Gradient::<S, { kind::SWEEP }>::new(simd, shading, stops)),
            kind::BOX_SHADOW => match Tabled::new(shading, self.own(self.bounds), self.shadows) {
                Some(source) => self.lend(simd, brush, source),
                None => self.lend(simd, brush, BoxShadow(shading)),
            },
            kind::TRIANGLE => self.lend(simd, brush, Triangle(shading)),
            _ => {
                // An image without pixels is transparent.
                if let Some(picture) = self.picture() {
                    self.choose_for_image(simd, picture, scratch, brush);
                }
            }
        }
    }

    #[inline(always)]
    fn choose_for_image<S: Simd>(&self, simd: S, picture: Picture, scratch: &mut Scratch, brush: Brush) {
        if let Some(source) = Unscaled::new(picture) {
            self.lend(simd, brush, source);
        } else if picture.is_nearest() {
            self.lend(simd, brush, Nearest(picture));
        } else if brush.is_dense
            && let Some(source) = Upright::new(simd, picture, self.own(brush.area), scratch)
        {
            self.lend(simd, brush, source);
        } else if let Some(source) = Bilinear::new(picture) {
            self.lend(simd, brush, source);
        } else {
            self.lend(simd, brush, Filtered(picture));
        }
    }

    /// Each source's loop is compiled on its own, so that it keeps its registers.
    #[inline(always)]
    fn lend<S: Simd>(&self, simd: S, brush: Brush, mut source: impl ColorSource<S>) {
        let [left, top] = self.origin.unwrap_or_default();
        let has_tint = self.next.is_some()
            || (self.shading.tint != [wide::ONE; 4] && self.shading.kind != kind::TRIANGLE);
        (brush.paint)(&mut |[x, y], colors| {
            simd.vectorize(
                #[inline(always)]
                || source.fill(simd, [x - left, y - top], colors),
            );
            if let Some(extra) = self.extra {
                self.finish(simd, extra, [x - left, y - top], colors);
            } else if has_tint {
                self.tint(simd, [x - left, y - top], colors);
            }
        });
    }

    fn tint<S: Simd>(&self, simd: S, pixel: [i32; 2], colors: &mut [Wide]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let tint = repeated(simd, self.shading.tint);
                for (run, x) in colors.as_chunks_mut::<RUN>().0.iter_mut().zip((pixel[0]..).step_by(RUN)) {
                    let tints = match self.next {
                        Some(triangle) => Triangle(triangle).run(simd, [x, pixel[1]]),
                        None => [tint; 2],
                    };
                    for (strip, tint) in run.as_chunks_mut().0.iter_mut().zip(tints) {
                        store(scaled(load(simd, strip), tint), strip);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn picture(&self) -> Option<Picture<'a>> {
        let is_image =
            self.shading.kind == kind::IMAGE && self.origin.is_some() && !self.view.rect.is_empty();
        let plane = is_image.then(|| self.texels.plane(self.view))?;
        Some(Picture {
            shading: self.shading,
            plane: self.shading.part().map_or(plane, |part| plane.part(part)),
        })
    }

    /// Converts a rectangle of the target to a source's positions, which are relative to `origin`.
    #[inline(always)]
    fn own(&self, pixels: Rect) -> Rect {
        pixels.moved(self.origin.unwrap_or_default().map(|at| -at))
    }

    /// If the shading is an untinted gradient of two stops, returns that gradient and its origin on the target.
    #[inline(always)]
    pub fn two_stops(&self) -> Option<(TwoStops<'a>, [i32; 2])> {
        let is_plain = self.shading.kind == kind::TWO_STOPS
            && self.next.is_none()
            && self.shading.tint == [wide::ONE; 4];
        self.origin.filter(|_| is_plain).map(|origin| (TwoStops(self.shading, self.stops), origin))
    }

    /// A large part of `pixels` in which the paint is opaque. It may be empty.
    pub fn opaque_part(&self, pixels: Rect) -> Rect {
        if self.next.is_some()
            || self.shading.tint[3] != wide::ONE
            || self.shading.options & option::PROJECTED != 0
        {
            return Rect::EMPTY;
        }
        if self.origin.is_some() && gradient::is_opaque(self.shading, self.stops) {
            return pixels;
        }
        self.picture()
            .map_or(Rect::EMPTY, |it| it.opaque_part(self.own(pixels)).moved(self.origin.unwrap_or_default()))
    }

    /// The 8-bit image of which each of `pixels` shows one texel, if there is one.
    #[inline(always)]
    pub fn shifted(&self, pixels: Rect) -> Option<Shifted<'a>> {
        let picture = self.picture().filter(|_| self.next.is_none() && self.extra.is_none())?;
        let plane = picture.plane;
        let texels = self.own(pixels).moved(picture.shift()?);
        let step = [texels.x0 - pixels.x0, texels.y0 - pixels.y0];
        (plane.layout.fits_bytes() && plane.size.contains(texels)).then_some(Shifted {
            plane,
            step,
            tint: self.shading.tint,
        })
    }
}

pub(super) struct Shifted<'a> {
    pub plane: Plane<'a>,
    /// From a pixel to its texel.
    pub step: [i32; 2],
    pub tint: Wide,
}

#[inline(always)]
fn store_run<S: Simd>([first, second]: Run<S>, output: &mut [Wide; RUN]) {
    let (left, right) = output.as_flattened_mut().split_at_mut(4 * STRIP);
    first.store_slice(left);
    second.store_slice(right);
}

/// Implements [`ColorSource`] for a type whose method `run` gives the colours of one run.
macro_rules! source_by_runs {
    ([$($generics:tt)*] $type:ty) => {
        impl<S: Simd, $($generics)*> ColorSource<S> for $type {
            #[inline(always)]
            fn fill(&mut self, simd: S, [x, y]: [i32; 2], colors: &mut [Wide]) {
                for (run, x) in colors.as_chunks_mut().0.iter_mut().zip((x..).step_by(RUN)) {
                    store_run(self.run(simd, [x, y]), run);
                }
            }
        }
    };
}
use source_by_runs;

/// A raster that lies on the target.
struct OnTarget<'a>(View, TexelBuffer<'a>);

impl<S: Simd> ColorSource<S> for OnTarget<'_> {
    #[inline(always)]
    fn fill(&mut self, _: S, [x, y]: [i32; 2], colors: &mut [Wide]) {
        self.1.read(self.0, x, y, colors);
    }
}

struct Triangle<'a>(&'a Shading);
source_by_runs!([] Triangle<'_>);

impl Triangle<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, pixel: [i32; 2]) -> Run<S> {
        self.at(simd, positions(simd, self.0, pixel))
    }

    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, [x, y]: [Lanes<S>; 2]) -> Run<S> {
        let [numbers @ .., _] = self.0.numbers;
        let [b, c]: [Wide; 2] = bytemuck::cast(numbers);
        let second = x.steps(65_536.0);
        let (second, third) = (doubled(second), doubled(y.steps(65_536.0).min(-second + 65_536)));
        let a = Sums::of(repeated(simd, self.0.tint));
        let (to_b, to_c) = (Sums::of(repeated(simd, b)) - a, Sums::of(repeated(simd, c)) - a);
        [
            (a.raised() + to_b * second[0] + to_c * third[0]).high_halves(),
            (a.raised() + to_b * second[1] + to_c * third[1]).high_halves(),
        ]
    }
}

/// The x and y, in the shading's own space, of each pixel of a run.
#[inline(always)]
fn positions<S: Simd>(simd: S, shading: &Shading, pixel: [i32; 2]) -> [Lanes<S>; 2] {
    positions_of(simd, shading.linear, shading.translation, pixel)
}

#[inline(always)]
fn positions_of<S: Simd>(
    simd: S,
    [a, b, c, d]: [f32; 4],
    [e, f]: [f32; 2],
    [x, y]: [i32; 2],
) -> [Lanes<S>; 2] {
    let (x, y) = (Lanes(columns(simd, x)), Lanes::all(simd, y as f32));
    [(x * a + y * c + e).clamp(-1e9, 1e9), (x * b + y * d + f).clamp(-1e9, 1e9)]
}

/// The columns of a run that starts at `x`.
#[inline(always)]
fn columns<S: Simd>(simd: S, x: i32) -> f32x16<S> {
    f32x16::from_fn(simd, |lane| lane as f32) + x as f32
}

/// Copies each pixel's 16-bit number into all four of its channels.
#[inline(always)]
fn spread<S: Simd>(values: i32x16<S>) -> Run<S> {
    let [first, second] = doubled(values | (values << 16));
    [first.bitcast(), second.bitcast()]
}

/// A run's colours where `shown` has all ones, and transparent where it has none.
#[inline(always)]
fn only<S: Simd>(colors: Run<S>, shown: i32x16<S>) -> Run<S> {
    let [first, second] = doubled(shown);
    [colors[0] & first.bitcast::<Colors<S>>(), colors[1] & second.bitcast::<Colors<S>>()]
}

#[inline(always)]
fn extend(shading: &Shading, axis: usize) -> Extend {
    [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None][shading.options as usize >> (2 * axis) & 3]
}
