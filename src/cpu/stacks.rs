//! Blends a few unscaled images straight into a target, as a compositor's windows lie. It gives the bytes that a
//! [`Buffer`](super::buffer::Buffer) would, in one pass over memory.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::blend::{narrowed, over, repeated, scaled};
use super::paint::Shifted;
use super::placed::Placed;
use crate::base::pixels::{PixelFormat, Rows};
use crate::base::prefetch::prefetch;
use crate::base::wide;
use crate::geometry::Rect;
use crate::image::plane::{Decoder, load_rest, store_rest, widened};
use crate::prepare::flag;

const MAX_IMAGES: usize = 4;

/// The bytes of the pixels in a vector.
const RUN: usize = 64;

/// Images that each cover all of a box, from back to front. The first is opaque there.
pub(super) struct Stack<'a>(ArrayVec<Shifted<'a>, MAX_IMAGES>);

impl<'a> Stack<'a> {
    /// `None` unless the records are such images, of which the first is known to be opaque.
    #[inline(always)]
    pub fn of(records: impl Iterator<Item = Placed<'a>>, part: Rect) -> Option<Self> {
        let mut images = ArrayVec::new();
        for placed in records {
            let record = placed.record;
            let is_draw = record.has(flag::SHADED) && !record.has(flag::PUSH | flag::POP | flag::HOLD);
            (is_draw && record.mode() == 0 && placed.inside().contains(part)).then_some(())?;
            let image = placed.shader().shifted(part)?;
            // An opaque region changes alphas, which only the first image can do without.
            let is_changed = image.plane.opaque_rects().any(|rect| rect.meets(part.moved(image.step)));
            (images.is_empty() || !is_changed).then_some(())?;
            images.try_push(image).ok()?;
        }
        (images.first()?.tint == [wide::ONE; 4]).then_some(Self(images))
    }

    pub fn prefetch(&self, part: Rect) {
        for image in &self.0 {
            image.plane.prefetch(part.moved(image.step));
        }
    }

    /// Writes a rectangle of the box into rows of bytes.
    #[inline(never)]
    pub fn paint<S: Simd>(&self, simd: S, rect: Rect, rows: &mut Rows) {
        simd.vectorize(
            #[inline(always)]
            || self.paint_rows(simd, rect, rows),
        );
    }

    #[inline(always)]
    fn paint_rows<S: Simd>(&self, simd: S, rect: Rect, rows: &mut Rows) {
        let (format, reorder, width) = (rows.format(), rows.reorder(simd), rect.width() as usize);
        let place = |image: &Shifted, y| [rect.x0 + image.step[0], y + image.step[1]];
        if let [only] = &self.0[..] {
            for y in rect.y0..rect.y1 {
                only.plane.read_bytes(simd, place(only, y), format, rows.span([rect.x0, y], width));
            }
            return;
        }
        let mut sources = ArrayVec::<_, MAX_IMAGES>::new();
        for image in &self.0 {
            let decoder = Decoder::new(simd, image.plane.layout, PixelFormat::Rgba8);
            sources.push(Source { image, decoder, tint: repeated(simd, image.tint), span: &[] });
        }
        // As a constant, this sends LLVM 22 into an endless loop.
        let opaque = repeated(simd, std::hint::black_box([0, 0, 0, wide::ONE]));
        for y in rect.y0..rect.y1 {
            for source in &mut sources {
                source.span = source.image.plane.span(place(source.image, y), width);
            }
            let output = rows.span([rect.x0, y], width).as_flattened_mut();
            for (run, start) in output.as_chunks_mut::<RUN>().0.iter_mut().zip((0..).step_by(RUN)) {
                prefetch(run, 4 * RUN);
                *run = reorder.apply(blend(simd, &sources, opaque, Some(start))).into();
            }
            if !output.len().is_multiple_of(RUN) {
                store_rest(&reorder.apply(blend(simd, &sources, opaque, None)).to_array(), output);
            }
        }
    }
}

/// An image, and its part of the row that is being painted.
struct Source<'a, S: Simd> {
    image: &'a Shifted<'a>,
    decoder: Decoder<S>,
    tint: u16x32<S>,
    span: &'a [u8],
}

impl<S: Simd> Source<'_, S> {
    /// The run that starts at this byte of the span, or else the last.
    #[inline(always)]
    fn read(&self, simd: S, start: Option<usize>) -> [u16x32<S>; 2] {
        let bytes = match start {
            Some(start) => {
                prefetch(self.span, start + self.image.plane.stride);
                u8x64::from_slice(simd, &self.span[start..][..RUN])
            }
            None => load_rest(simd, self.span),
        };
        widened(self.decoder.premultiplied(bytes))
    }
}

#[inline(always)]
fn blend<S: Simd>(simd: S, sources: &[Source<S>], opaque: u16x32<S>, start: Option<usize>) -> u8x64<S> {
    let [left, right] = sources[0].read(simd, start);
    let (mut left, mut right) = (left | opaque, right | opaque);
    for source in &sources[1..] {
        let [mut first, mut second] = source.read(simd, start);
        if source.image.tint != [wide::ONE; 4] {
            (first, second) = (scaled(first, source.tint), scaled(second, source.tint));
        }
        (left, right) = (over(first, left), over(second, right));
    }
    narrowed(left, right)
}
