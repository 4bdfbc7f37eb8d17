//! Blends a few unscaled images straight into a target, as a compositor's windows lie. It gives the bytes that a
//! [`Buffer`](super::buffer::Buffer) would, in one pass over memory.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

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
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, rect: Rect, rows: &mut Rows) {
        let (format, width) = (rows.format(), rect.width() as usize);
        for y in rect.y0..rect.y1 {
            let (reorder, output) = (rows.reorder(simd), rows.span([rect.x0, y], width));
            let place = |image: &Shifted| [rect.x0 + image.step[0], y + image.step[1]];
            if let [only] = &self.0[..] {
                only.plane.read_bytes(simd, place(only), format, output);
                continue;
            }
            let spans: ArrayVec<_, MAX_IMAGES> =
                self.0.iter().map(|it| it.plane.span(place(it), width)).collect();
            let output = output.as_flattened_mut();
            for (run, start) in output.as_chunks_mut::<RUN>().0.iter_mut().zip((0..).step_by(RUN)) {
                prefetch(run, 4 * RUN);
                *run = reorder.apply(self.blend(simd, &spans, Some(start))).into();
            }
            if !output.len().is_multiple_of(RUN) {
                store_rest(&reorder.apply(self.blend(simd, &spans, None)).to_array(), output);
            }
        }
    }

    /// The run that starts at this byte of each image's span, or else the last.
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, spans: &[&[u8]], start: Option<usize>) -> u8x64<S> {
        let mut result = [repeated(simd, wide::CLEAR); 2];
        for (index, (image, span)) in self.0.iter().zip(spans).enumerate() {
            let bytes = match start {
                Some(start) => {
                    prefetch(span, start + image.plane.stride);
                    u8x64::from_slice(simd, &span[start..][..RUN])
                }
                None => load_rest(simd, span),
            };
            let [mut first, mut second] =
                widened(Decoder::new(simd, image.plane.layout, PixelFormat::Rgba8).premultiplied(bytes));
            if index == 0 {
                let opaque = repeated(simd, [0, 0, 0, wide::ONE]);
                result = [first | opaque, second | opaque];
                continue;
            }
            if image.tint != [wide::ONE; 4] {
                let tint = repeated(simd, image.tint);
                (first, second) = (scaled(first, tint), scaled(second, tint));
            }
            result = [over(first, result[0]), over(second, result[1])];
        }
        narrowed(result[0], result[1])
    }
}
