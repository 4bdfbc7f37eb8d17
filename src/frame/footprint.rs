//! Where an overlay's picture may be other than transparent: the pixels that each frame must blend.
//!
//! A pixel changes only when it is painted. So a frame replaces the footprint inside its damage with the boxes of the
//! records that it paints, and leaves the rest alone. The work follows the damage.
//!
//! A *loose* record is a large path or a filtered layer. Its box can shrink without damage over all that it leaves,
//! where it painted nothing. Bins that have held one are therefore trimmed to the chunks' boxes, a few in each frame.

use crate::canvas::Viewed;
use crate::damage::{BIN, Bins, Bitmap, Cap, Region};
use crate::geometry::Rect;
use crate::prepare::Part;

/// Blending this many pixels in vain costs less than one more copy does.
const TOLERATED_WASTE: u64 = 512;
const MAX_BOXES_IN_BIN: usize = 64;

/// A frame trims bins until it has visited this many chunks. A bin itself counts as `CHUNKS_PER_BIN`.
const TRIMMED_CHUNKS: usize = 256;
const CHUNKS_PER_BIN: usize = 16;

pub(super) struct Footprint {
    size: Rect,
    /// By bin, row by row. `None` where the picture is transparent.
    bins: Vec<Option<Box<Shown>>>,
    /// Whether a loose record may have shrunk since `untrimmed` was filled.
    needs_trimming: bool,
    untrimmed: Vec<usize>,
    region: Region,
    cap: Cap,
}

/// The footprint in one bin.
struct Shown {
    pixels: Bitmap,
    /// A few boxes on the target that cover `pixels`.
    boxes: Vec<Rect>,
    has_loose_records: bool,
}

/// What one frame finds out about the footprint.
pub(super) struct Findings {
    size: Rect,
    /// By bin, row by row. `None` where there is no damage.
    bins: Vec<Option<Box<Repainted>>>,
}

struct Repainted {
    damage: Bitmap,
    drawn: Bitmap,
    /// The largest box in `drawn`, which spares adding those inside it.
    largest: Rect,
    has_loose_records: bool,
}

/// The index of each bin that a rectangle meets, and the rectangle's part there, from the bin's corner.
fn parts_by_bin(rect: Rect, size: Rect) -> impl Iterator<Item = (usize, Rect)> {
    let rect = rect.intersect(size);
    let columns = size.cells(BIN).x1;
    let bins = if rect.is_empty() { Rect::EMPTY } else { rect.cells(BIN) };
    bins.positions().map(move |[x, y]| {
        let part = rect.intersect(Rect::cell([x, y], BIN));
        ((y * columns + x) as usize, part.moved([-x * BIN, -y * BIN]))
    })
}

fn by_bin<T>(size: Rect) -> Vec<Option<T>> {
    size.cells(BIN).positions().map(|_| None).collect()
}

impl Findings {
    pub fn new(size: Rect, damage: &Region) -> Self {
        let untouched = || Repainted {
            damage: Bitmap::EMPTY,
            drawn: Bitmap::EMPTY,
            largest: Rect::EMPTY,
            has_loose_records: false,
        };
        let mut bins = by_bin(size);
        for (index, part) in damage.rects().iter().flat_map(|&rect| parts_by_bin(rect, size)) {
            bins[index].get_or_insert_with(|| Box::new(untouched())).damage.add(part);
        }
        Self { size, bins }
    }

    pub fn add(&mut self, drawn: Rect, is_loose: bool) {
        for (index, part) in parts_by_bin(drawn, self.size) {
            if let Some(bin) = &mut self.bins[index] {
                if !bin.largest.contains(part) {
                    bin.drawn.add(part);
                    bin.largest = std::cmp::max_by_key(bin.largest, part, |rect| rect.area());
                }
                bin.has_loose_records |= is_loose;
            }
        }
    }
}

impl Footprint {
    pub fn new(size: Rect) -> Self {
        Self {
            size,
            bins: by_bin(size),
            needs_trimming: false,
            untrimmed: Vec::new(),
            region: Region::default(),
            cap: Cap::default(),
        }
    }

    /// Boxes that cover it, and never overlap.
    pub fn boxes(&self) -> impl Iterator<Item = Rect> {
        self.bins.iter().flatten().flat_map(|bin| bin.boxes.iter().copied())
    }

    pub fn update(&mut self, findings: Findings) {
        for (index, found) in findings.bins.into_iter().enumerate() {
            let Some(found) = found else { continue };
            let transparent = || Shown { pixels: Bitmap::EMPTY, boxes: Vec::new(), has_loose_records: false };
            let mut bin = self.bins[index].take().unwrap_or_else(|| Box::new(transparent()));
            let mut pixels = bin.pixels.clone();
            pixels.replace(&found.damage, &found.drawn);
            self.needs_trimming |= bin.has_loose_records && !pixels.contains(&bin.pixels);
            bin.has_loose_records |= found.has_loose_records;
            self.put_back(index, bin, &pixels);
        }
    }

    /// Goes on dropping the pixels that lie in no chunk's box. The view must have no background.
    pub fn trim(&mut self, viewed: &mut Viewed) {
        if self.untrimmed.is_empty() && std::mem::take(&mut self.needs_trimming) {
            let is_loose =
                |&index: &usize| self.bins[index].as_ref().is_some_and(|bin| bin.has_loose_records);
            self.untrimmed.extend((0..self.bins.len()).filter(is_loose));
        }
        let mut searched = Bins::default();
        let mut visited = 0;
        while visited < TRIMMED_CHUNKS
            && let Some(index) = self.untrimmed.pop()
        {
            let Some(bin) = self.bins[index].take() else { continue };
            let area = self.area_of(index);
            self.region.set(bin.boxes.iter().copied(), area);
            searched.set(&self.region, self.size);
            let mut pixels = Bitmap::EMPTY;
            viewed.for_each_request(&searched, |request, part| {
                visited += 1;
                if part == Part::Drawing && request.scissor.meets(area) {
                    pixels.add(request.scissor.intersect(area).moved([-area.x0, -area.y0]));
                }
            });
            visited += CHUNKS_PER_BIN;
            pixels.intersect(&bin.pixels);
            self.put_back(index, bin, &pixels);
        }
    }

    fn area_of(&self, index: usize) -> Rect {
        let columns = self.size.cells(BIN).x1;
        Rect::cell([index as i32 % columns, index as i32 / columns], BIN)
    }

    /// Gives a bin new pixels, and keeps it if there are any.
    fn put_back(&mut self, index: usize, mut bin: Box<Shown>, pixels: &Bitmap) {
        if bin.pixels != *pixels {
            bin.pixels.clone_from(pixels);
            let area = self.area_of(index);
            self.region.set(pixels.tile_boxes().map(|tile| tile.moved([area.x0, area.y0])), area);
            self.cap.simplify(&mut self.region, MAX_BOXES_IN_BIN, TOLERATED_WASTE);
            self.region.rects().clone_into(&mut bin.boxes);
        }
        self.bins[index] = (!bin.boxes.is_empty()).then_some(bin);
    }
}
