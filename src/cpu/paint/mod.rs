//! The colours of gradients, images, box shadows and triangles, with the arithmetic of `shaders/paint.wgsl`.
//!
//! Each kind of paint is a [`Source`], and gets a loop of its own. Nothing here may pass vectors to a function that
//! is not inlined, such as an array's `map`: that would be compiled without the caller's instruction set.

mod gradient;
mod image;
mod shadow;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

use self::gradient::Gradient;
use self::image::{Bilinear, Filtered, Nearest, Picture, Unscaled};
use self::shadow::BoxShadow;
use super::blend::{Colors, load, repeated, scaled};
use super::lanes::Lanes;
use super::pieces::counting;
use super::raster::STRIP;
use super::sums::{Sums, doubled};
use super::texels::Texels;
use crate::base::wide::{self, Wide};
use crate::filter::View;
use crate::geometry::Rect;
use crate::image::Extend;
use crate::prepare::shading::{PackedStop, Quad, Shading, kind, option};

/// Gives the colours of a paint.
pub(super) trait Source<S: Simd> {
    /// A strip from `pixel` on, which counts from the one that holds the record's translation.
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S>;

    /// Whether each row has one colour.
    #[inline(always)]
    fn is_level(&self) -> bool {
        false
    }
}

/// Paints with whichever source it is given.
pub(super) trait Brush<S: Simd> {
    fn paint(self, simd: S, source: impl Source<S>);
}

/// A record's shading, and what that reads.
pub(super) struct Shader<'a> {
    shading: &'a Shading,
    /// The triangle that tints it.
    next: Option<&'a Shading>,
    stops: &'a [PackedStop],
    view: View,
    texels: Texels<'a>,
}

impl<'a> Shader<'a> {
    #[inline(always)]
    pub fn new(quads: &'a [Quad], at: usize, view: View, texels: Texels<'a>) -> Self {
        let load = |at: usize| -> &Shading { &bytemuck::cast_slice(&quads[at..at + Shading::QUADS])[0] };
        let shading = load(at);
        let next = (shading.options & option::TINTED_BY_NEXT != 0).then(|| load(at + Shading::QUADS));
        let stops =
            bytemuck::cast_slice(&quads[at - shading.stops as usize..][..shading.stop_count as usize]);
        Self { shading, next, stops, view, texels }
    }

    /// Hands the brush the quickest source that gives its colours.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, brush: impl Brush<S>) {
        let (shading, stops) = (self.shading, self.stops);
        match shading.kind {
            kind::LINEAR => {
                self.tinted(simd, brush, Gradient::<S, { kind::LINEAR }>::new(simd, shading, stops))
            }
            kind::RADIAL => {
                self.tinted(simd, brush, Gradient::<S, { kind::RADIAL }>::new(simd, shading, stops))
            }
            kind::SWEEP => {
                self.tinted(simd, brush, Gradient::<S, { kind::SWEEP }>::new(simd, shading, stops))
            }
            kind::BOX_SHADOW => self.tinted(simd, brush, BoxShadow(shading)),
            kind::TRIANGLE => apart(simd, brush, Triangle(shading)),
            _ => match Picture::new(shading, self.view, self.texels) {
                // An image without pixels is transparent.
                None => {}
                Some(picture) if picture.is_unscaled() => self.tinted(simd, brush, Unscaled::new(picture)),
                Some(picture) if picture.is_nearest() => self.tinted(simd, brush, Nearest(picture)),
                Some(picture) if picture.is_plain_bilinear() => self.tinted(simd, brush, Bilinear(picture)),
                Some(picture) => self.tinted(simd, brush, Filtered(picture)),
            },
        }
    }

    /// The same for a raster that lies on the target, whose pixels count from the target's corner.
    #[inline(always)]
    pub fn paint_placed<S: Simd>(&self, simd: S, brush: impl Brush<S>) {
        self.tinted(simd, brush, Placed(self.view, self.texels));
    }

    /// Whether it is an image that is opaque in all of these pixels. It looks at the texels, which change.
    #[inline(always)]
    pub fn is_opaque_image(&self, pixels: Rect) -> bool {
        let is_plain =
            self.shading.kind == kind::IMAGE && self.next.is_none() && self.shading.tint[3] == wide::ONE;
        is_plain
            && Picture::new(self.shading, self.view, self.texels).is_some_and(
                #[inline(always)]
                |picture| picture.is_opaque(pixels),
            )
    }

    #[inline(always)]
    fn tinted<S: Simd>(&self, simd: S, brush: impl Brush<S>, source: impl Source<S>) {
        let tint = Some(self.shading.tint).filter(|&tint| tint != [wide::ONE; 4]);
        apart(simd, brush, Tinted { source, tint, triangle: self.next.map(Triangle) });
    }
}

/// Each loop is compiled on its own, so that it keeps its registers.
#[inline(always)]
fn apart<S: Simd>(simd: S, brush: impl Brush<S>, source: impl Source<S>) {
    simd.vectorize(
        #[inline(always)]
        || brush.paint(simd, source),
    );
}

struct Tinted<'a, T> {
    source: T,
    tint: Option<Wide>,
    /// It takes the place of the tint.
    triangle: Option<Triangle<'a>>,
}

impl<S: Simd, T: Source<S>> Source<S> for Tinted<'_, T> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let colors = self.source.strip(simd, pixel);
        match (&mut self.triangle, self.tint) {
            (Some(triangle), _) => scaled(colors, triangle.strip(simd, pixel)),
            (None, Some(tint)) => scaled(colors, repeated(simd, tint)),
            (None, None) => colors,
        }
    }

    #[inline(always)]
    fn is_level(&self) -> bool {
        self.source.is_level() && self.triangle.is_none()
    }
}

struct Placed<'a>(View, Texels<'a>);

impl<S: Simd> Source<S> for Placed<'_> {
    #[inline(always)]
    fn strip(&mut self, simd: S, [x, y]: [i32; 2]) -> Colors<S> {
        if let Some(pixels) = self.1.wide_run(self.0, x, y) {
            return load(simd, pixels);
        }
        let mut colors = [wide::CLEAR; STRIP];
        self.1.read(self.0, x, y, &mut colors);
        load(simd, &colors)
    }
}

struct Triangle<'a>(&'a Shading);

impl<S: Simd> Source<S> for Triangle<'_> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let ([x, y], [numbers @ .., _]) = (positions(simd, self.0, pixel), self.0.numbers);
        let [b, c]: [Wide; 2] = bytemuck::cast(numbers);
        let second = x.steps(65_536.0);
        let third = y.steps(65_536.0).min(-second + 65_536);
        let a = Sums::of(repeated(simd, self.0.tint));
        let (to_b, to_c) = (Sums::of(repeated(simd, b)) - a, Sums::of(repeated(simd, c)) - a);
        (a.raised() + to_b * doubled(second) + to_c * doubled(third)).high_halves()
    }
}

#[inline(always)]
fn positions<S: Simd>(simd: S, shading: &Shading, [x, y]: [i32; 2]) -> [Lanes<S>; 2] {
    let Shading { linear: [a, b, c, d], translation: [e, f], .. } = *shading;
    let (x, y) = (Lanes((counting(simd) + x).to_float()), Lanes::all(simd, y as f32));
    [(x * a + y * c + e).clamp(-1e9, 1e9), (x * b + y * d + f).clamp(-1e9, 1e9)]
}

#[inline(always)]
fn extend(shading: &Shading, axis: usize) -> Extend {
    [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None][shading.options as usize >> (2 * axis) & 3]
}
