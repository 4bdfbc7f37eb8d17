//! Copies new pixels into parts of an image.

use std::sync::Arc;

use super::texels::needs_wide;
use super::{Image, ImageData, Texels};
use crate::base::error::{Result, ensure};
use crate::base::space::Space;
use crate::damage::Region;
use crate::geometry::Rect;

impl Image {
    /// Replaces a rectangle, or with `None` the whole image. `data` starts at the rectangle's corner.
    ///
    /// Canvases repaint only where that part shows, and prepare nothing again. An image that reads a host's buffer gets
    /// a copy of its own first.
    pub fn update(&self, rect: Option<Rect>, data: ImageData) -> Result<()> {
        self.check_has_pixels()?;
        let rect @ Rect { x0, y0, x1, y1 } = rect.unwrap_or(self.0.size);
        let size = self.0.size;
        ensure!(
            x0 <= x1 && y0 <= y1 && rect.intersect(size) == rect,
            InvalidArgument,
            "rect is ({x0}, {y0}, {x1}, {y1}); it must lie inside the image, which is {} x {}",
            size.x1,
            size.y1
        );
        if rect.is_empty() { Ok(()) } else { self.write_parts(&[(rect, data)]) }
    }

    /// Copies rectangles of a whole picture of the image's size, as one update. They may overlap, be empty or stick out, as
    /// a Wayland client's damage may.
    pub fn update_rects(&self, rects: &[Rect], data: ImageData) -> Result<()> {
        self.check_has_pixels()?;
        let stride = data.checked(self.0.size)?.0.stride;
        let part = |&rect: &Rect| {
            let start = rect.y0 as usize * stride + rect.x0 as usize * data.format.pixel_bytes();
            (rect, ImageData { bytes: &data.bytes[start..], stride, ..data })
        };
        self.write_parts(&self.apart(rects.iter().copied()).rects().iter().map(part).collect::<Vec<_>>())
    }

    /// The pixels of the image that lie in any of the rectangles.
    pub(crate) fn apart(&self, rects: impl Iterator<Item = Rect>) -> Region {
        let mut region = Region::default();
        region.set(rects, self.0.size);
        region
    }

    /// Each part is inside the image and not empty, and its data starts at its corner. All have one encoding.
    pub(super) fn write_parts(&self, parts: &[(Rect, ImageData)]) -> Result<()> {
        let Some(&(first, data)) = parts.first() else { return Ok(()) };
        let (size, given) = (self.0.size, data.checked(first)?.1);
        let planes: Vec<_> =
            parts.iter().map(|(rect, data)| Ok(data.checked(*rect)?.0)).collect::<Result<_>>()?;
        let (is_whole, is_wide) = (first == size, planes.iter().any(needs_wide));
        let mut state = self.0.state.lock();
        let before = state.whole.space;
        // Floats hold any colour, so they serve a picture whose parts come in different spaces.
        let space = match before {
            _ if is_whole || before == given => given,
            Space { is_float: true, .. } => before,
            _ => Space { is_linear: true, is_float: true, ..given },
        };
        // A host's buffer is never written, and 8 bits a channel cannot hold translucent straight pixels.
        let is_unfit = state.whole.is_lent() || (is_wide && !state.whole.is_wide()) || space != before;
        let own = match is_unfit {
            true if is_whole => {
                Some(Texels::new(size, is_wide, "the image")?.in_space(space).following(&state.whole))
            }
            true => Some(state.whole.copied(is_wide, space)?),
            false => None,
        };
        let old = own.map(|own| std::mem::replace(&mut state.whole, Arc::new(own)));
        let rects: Vec<_> = parts.iter().map(|part| part.0).collect();
        for (&rect, plane) in rects.iter().zip(&planes) {
            match space == given {
                true => Arc::make_mut(&mut state.whole).write(rect, plane, 0),
                false => Arc::make_mut(&mut state.whole).write_converted(rect, (plane, given), [0, 0]),
            }
        }
        state.note_update(if space == before { &rects } else { std::slice::from_ref(&size) });
        if is_whole {
            state.host_layout = Some(data.encoding());
        }
        // A buffer's owner is dropped outside the lock.
        drop(state);
        drop(old);
        Ok(())
    }
}
