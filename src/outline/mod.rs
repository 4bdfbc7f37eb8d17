//! Outlines: shapes flattened to polygons, at one level of detail, in the layout that both back ends read.
//!
//! An outline belongs to no pixel grid. A [`Mapping`] puts it on a grid, so the same points serve every
//! translation, every rotation, and scales within a factor of two.
//!
//! `build.rs` makes an outline. It collects the points with `polygons.rs`, marks where they may overlap with
//! `overlap.rs` or `strands.rs`, and indexes long outlines with `tree.rs`. `samples.rs` says how the back ends use
//! those marks. `discs.rs` has the outlines that all small circles share, and `rings.rs` those of their strokes.
//!
//! # Layout
//!
//! A [`Sheet`] keeps its outlines in one array of [`Pair`]s, of 8 bytes each. From [`Outline::start`], an outline
//! has these parts, each of which starts on a vec4:
//!
//! 1. Its points, `lines + 1` pairs, relative to [`Outline::origin`]. Polygons follow one another, and each ends by
//!    repeating its first point. Line `i` runs from point `i` to point `i + 1`, and is skipped if that second point
//!    starts a polygon.
//! 2. Only for [`Overlap::Stranded`]: one byte for each line, which holds the line's strand.
//! 3. Only with more than [`tree::MAX_FLAT_LINES`] lines: the nodes of the tree, six pairs each, lowest level
//!    first.

mod build;
mod discs;
mod mapping;
mod overlap;
mod polygons;
mod rings;
pub(crate) mod samples;
pub(crate) mod strands;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use kurbo::{Affine, Point};
use parking_lot::Mutex;

pub(crate) use build::{MAX_HARD_SIDE, MIN_STEADY_SIDE, OutlineBuilder, on_hard_grid};
pub(crate) use discs::Disc;
pub(crate) use mapping::{FRACTION_BITS, HARD_STEP, Mapping, PIXEL};
pub(crate) use overlap::Overlap;

use crate::base::error::Result;
use crate::geometry::{Bounds, largest_scale_squared};

/// The longest side of an outline, which keeps its 32-bit points within 1/1024 px. Larger shapes are
/// cut into cells first.
const MAX_SIDE: f64 = 16_384.0;

/// The bits of two `f32`s, x and y. In a point, the lowest bit of each is a flag: that of x is set if the point
/// starts a polygon, and that of y if the line that ends at the point is suspect (see `overlap.rs`).
pub(crate) type Pair = [u32; 2];

/// A level of detail: shapes are flattened as if scaled by two to this power.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Detail(i32);

impl Detail {
    /// The level nearest to a transform's scale.
    pub fn of(transform: Affine) -> Self {
        let exponent = (largest_scale_squared(transform).to_bits() >> 52) as i32 - 1023;
        Self((exponent + 1) >> 1)
    }

    pub fn scale(self) -> f64 {
        f64::from_bits(((self.0 + 1023) as u64) << 52)
    }

    pub fn inverse_scale(self) -> f64 {
        Self(-self.0).scale()
    }

    /// Whether a shape with these bounds makes one outline at this level.
    pub fn fits(self, bounds: Bounds) -> bool {
        bounds.longest_side() * self.scale() <= MAX_SIDE
    }
}

/// Where one shape's polygons lie among the pairs of a sheet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    /// The origin of the outline's points, at the scale of its level of detail.
    pub origin: Point,
    pub bounds: [f32; 4],
    /// The shape's tight box, in the shape's space. Flattened lines can stray beyond this box, but paint must not.
    pub limit: Bounds,
    pub core: Option<Core>,
    /// The index of the outline's first pair, which is even. The points come first, then any strands, then any
    /// tree.
    pub start: u32,
    /// The number of points less one, or 0 for an empty outline. This counts the skipped lines between polygons.
    pub lines: u32,
    pub overlap: Overlap,
}

/// A line of an outline, relative to the outline's origin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Line {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub is_suspect: bool,
    pub strand: u8,
}

impl Outline {
    /// The outline's lines, given the pairs of its sheet. The outline must not be empty.
    pub fn lines_in(self, pairs: &[Pair]) -> impl Iterator<Item = Line> {
        let ends = pairs[self.start as usize..=(self.start + self.lines) as usize].windows(2);
        let strands = if self.overlap == Overlap::Stranded {
            strands::of_outline(pairs, self.start, self.lines)
        } else {
            &[]
        };
        ends.enumerate().filter(|(_, ends)| !starts_polygon(ends[1])).map(|(index, ends)| Line {
            from: coordinates(ends[0]),
            to: coordinates(ends[1]),
            is_suspect: ends[1][1] & 1 == 1,
            strand: strands.get(index).copied().unwrap_or(0),
        })
    }
}

/// A large box that no line of an outline enters, so that coverage is constant there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core {
    pub bounds: [f32; 4],
    pub is_inside: bool,
}

/// Outlines that are made, shared, uploaded and freed together.
#[derive(Debug)]
pub(crate) struct Sheet {
    /// Unique in the process.
    pub id: u64,
    pub outlines: Vec<Outline>,
    pub pairs: Vec<Pair>,
}

impl Sheet {
    pub fn new(outlines: Vec<Outline>, pairs: Vec<Pair>) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), outlines, pairs })
    }
}

/// A weak cache of the sheets of one set of shapes, by level of detail. It keeps no sheet alive.
#[derive(Debug, Default)]
pub(crate) struct LiveSheets(Mutex<Vec<(Detail, Weak<Sheet>)>>);

impl LiveSheets {
    pub fn get_or_build(
        &self,
        detail: Detail,
        build: impl FnOnce() -> Result<Arc<Sheet>>,
    ) -> Result<Arc<Sheet>> {
        let mut sheets = self.0.lock();
        if let Some(sheet) =
            sheets.iter().filter(|entry| entry.0 == detail).find_map(|entry| entry.1.upgrade())
        {
            return Ok(sheet);
        }
        let sheet = build()?;
        sheets.retain(|entry| entry.1.strong_count() > 0);
        sheets.push((detail, Arc::downgrade(&sheet)));
        Ok(sheet)
    }

    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }
}

/// A copy starts empty: shapes are copied only to be changed.
impl Clone for LiveSheets {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(crate) fn starts_polygon(point: Pair) -> bool {
    point[0] & 1 == 1
}

fn mark_suspect(line_end: &mut Pair, is_suspect: bool) {
    line_end[1] |= u32::from(is_suspect);
}

/// A point's x and y, without its flags.
pub(crate) fn coordinates([x, y]: Pair) -> [f32; 2] {
    [f32::from_bits(x & !1), f32::from_bits(y & !1)]
}

/// The box around some points, as left, top, right and bottom.
pub(crate) fn hull(points: &[Pair]) -> [f32; 4] {
    // Four points at a time, as independent lanes that compile to vector instructions.
    let (mut low, mut high) = ([f32::INFINITY; 8], [-f32::INFINITY; 8]);
    let mut add = |four: [Pair; 4]| {
        let values: [f32; 8] = bytemuck::cast(four.map(coordinates));
        for ((low, high), value) in low.iter_mut().zip(&mut high).zip(values) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    };
    let (fours, rest) = points.as_chunks::<4>();
    for &four in fours.iter() {
        add(four);
    }
    if let [first, ..] = *rest {
        add([first, rest[rest.len() / 2], rest[rest.len() - 1], first]);
    }
    let lesser = |a: f32, b: f32| if b < a { b } else { a };
    let least = |of: [f32; 8], axis: usize| {
        lesser(lesser(of[axis], of[axis + 2]), lesser(of[axis + 4], of[axis + 6]))
    };
    let negated = high.map(|value| -value);
    [least(low, 0), least(low, 1), -least(negated, 0), -least(negated, 1)]
}
