//! Prepares chunks for painting, keeps the results, and lists what a frame paints. Both back ends share this code.
//!
//! 1. A frame asks the `cache` for each chunk that may touch the damage.
//! 2. On a miss, `lower` converts the chunk's recording into a [`Prepared`]: a flat list of `record`s. Records refer to
//!    flattened outlines and glyphs (`sheets`), to gradients and other varying paints (`shading`), and to images and
//!    filtered pixels (`raster`).
//! 3. The frame's `list` names the groups of records to paint, from back to front, and goes to a back end.
//!
//! `iterations` bounds the work that records cost the GPU.

mod cache;
pub(crate) mod iterations;
mod list;
mod lower;
mod raster;
mod record;
pub(crate) mod shading;
mod sheets;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use cache::Found;
pub(crate) use cache::{Cache, Reach, Request, Slot};
pub(crate) use list::{Binding, DrawList, Group, Hiding, ItemName, MAX_COVERS, Part, Pass, Position};
pub(crate) use raster::{Drawn, Raster};
pub(crate) use record::{Record, flag, mode};

use crate::geometry::Rect;
use crate::outline::{Pair, Sheet, strands};

/// Records are culled, and their tiles found, in groups of this many: one bit of a word each.
pub(crate) const GROUP: usize = 32;

/// A recording lowered to records, for one linear transform and one fraction of a pixel. It holds only what lies in a
/// *window*, a box of the chunk's pixels, and positions count from the window's corner.
#[derive(Debug, Default)]
pub(crate) struct Prepared {
    pub records: Vec<Record>,
    /// The outlines that this chunk shares with other chunks.
    pub sheets: Vec<Arc<Sheet>>,
    sheet_names: Vec<sheets::Name>,
    /// The outlines that only this chunk uses.
    pub own_pairs: Vec<Pair>,
    /// Its shadings and their stops.
    pub shadings: Vec<shading::Vec4>,
    pub rasters: Vec<Raster>,
    /// The flags of all its records together.
    pub flags: u32,
    /// How deeply its layers nest.
    pub depth: u32,
    pub has_clips: bool,
    /// Whether every record reads its only raster, an image.
    pub is_one_image: bool,
    pub iterations: iterations::Estimates,
    /// The box around each group of records.
    group_bounds: Vec<Rect>,
    /// The box around each section of [`GROUP`] groups. Empty if there is only one section.
    section_bounds: Vec<Rect>,
    /// For each group, a bit for each record that [wants a grid](Record::wants_grid).
    gridded: Vec<u32>,
}

impl Prepared {
    /// The bytes of memory that this holds. A font's outlines are left out, as every chunk shares them.
    fn bytes(&self) -> usize {
        fn room<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let sheets = self.sheets.iter().zip(&self.sheet_names);
        let of_blocks = sheets.filter(|(_, name)| matches!(name, sheets::Name::Block(..)));
        let outlines: usize = of_blocks.map(|(sheet, _)| room(&sheet.pairs) + room(&sheet.outlines)).sum();
        let lists =
            room(&self.sheets) + room(&self.sheet_names) + room(&self.rasters) + room(&self.group_bounds);
        outlines + lists + room(&self.records) + room(&self.own_pairs) + room(&self.shadings)
    }

    /// The points of a record's outline.
    pub fn points(&self, record: &Record) -> &[Pair] {
        &self.sheet_of(record)[record.start as usize..=(record.start + record.lines) as usize]
    }

    /// The strand of each of a record's lines. Empty unless the record is [`flag::STRANDED`].
    pub fn strands(&self, record: &Record) -> &[u8] {
        if record.has(flag::STRANDED) {
            strands::of_outline(self.sheet_of(record), record.start, record.lines)
        } else {
            &[]
        }
    }

    fn sheet_of(&self, record: &Record) -> &[Pair] {
        self.sheets.get(record.sheet as usize).map_or(&self.own_pairs, |sheet| &sheet.pairs)
    }

    pub fn group_records(&self, group: usize) -> Range<usize> {
        group * GROUP..self.records.len().min((group + 1) * GROUP)
    }

    /// A bit for each of `records`, set if that record wants a grid. The records must lie in one group.
    pub fn gridded(&self, records: &Range<usize>) -> u32 {
        (self.gridded[records.start / GROUP] >> (records.start % GROUP))
            & (u32::MAX >> (GROUP - records.len()))
    }

    fn index_groups(&mut self) {
        let hull = |rects: &mut dyn Iterator<Item = Rect>| rects.fold(Rect::EMPTY, Rect::hull);
        let groups = self.records.chunks(GROUP).map(|group| hull(&mut group.iter().map(Record::bounds)));
        self.group_bounds.clear();
        self.group_bounds.extend(groups);
        let bits = |group: &[Record]| {
            group.iter().rfold(0, |bits, record| bits << 1 | u32::from(record.wants_grid()))
        };
        self.gridded.clear();
        self.gridded.extend(self.records.chunks(GROUP).map(bits));
        self.section_bounds.clear();
        if self.group_bounds.len() > GROUP {
            let sections = self.group_bounds.chunks(GROUP).map(|section| hull(&mut section.iter().copied()));
            self.section_bounds.extend(sections);
        }
    }

    /// The groups whose boxes meet `area`, in order, with those boxes.
    fn groups_meeting(&self, area: Rect) -> impl Iterator<Item = (usize, Rect)> {
        let sections = self.group_bounds.chunks(GROUP).enumerate();
        sections
            .filter(move |(section, _)| self.section_bounds.get(*section).is_none_or(|hull| hull.meets(area)))
            .flat_map(|(section, groups)| (section * GROUP..).zip(groups.iter().copied()))
            .filter(move |(_, bounds)| bounds.meets(area))
    }
}
