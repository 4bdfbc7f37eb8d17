//! What one frame paints, from back to front.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::{Cache, Found, GROUP, Raster, Slot, flag};
use crate::base::cancellation::Cancellation;
use crate::base::wide::Wide;
use crate::damage::{Bins, Region, Tiles};
use crate::filter::{Program, View};
use crate::geometry::Rect;
use crate::profile::routes::Routes;

/// What a back end is asked to do: paint a list of draws over a background, within a region.
pub(crate) struct Pass<'a> {
    pub list: &'a DrawList,
    pub cache: &'a Cache,
    pub background: Wide,
    /// Pixels that take the place of the background. They are wide, and hold every damaged tile.
    pub under: Option<View>,
    /// Whether the target's bytes have straight alpha.
    pub is_straight: bool,
    /// Whether the target keeps its pixels wide instead.
    pub is_deep: bool,
    /// Whether colours are half floats.
    pub is_float: bool,
    /// Not empty.
    pub damage: &'a Region,
    pub bins: &'a Bins,
    /// The damage as tiles, if it is more than one rectangle and the GPU paints it.
    pub tiles: Option<&'a Tiles>,
    pub target: Rect,
    /// Whether the frame is of the whole target, though this pass may be a part of it.
    pub is_full: bool,
    pub ends_frame: bool,
    /// The routes that were taken while the list was built.
    pub routes: Routes,
    /// Set if the pass paints into the texel buffer instead of the frame's target: the address there, and the filter
    /// program that runs afterwards.
    pub intermediate: Option<(u32, &'a Program)>,
    /// Once this is requested, the CPU leaves the rest unpainted. The caller must check it afterwards.
    pub cancellation: &'a Cancellation,
}

impl Pass<'_> {
    /// Whether it needs the extended variant of the fine shader.
    pub fn is_extended(&self) -> bool {
        self.is_float || self.list.flags & flag::EXTENDED != 0
    }
}

/// Which of an entry's records an item stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Drawing,
    LayerStart,
    LayerEnd,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    slot: Slot,
    part: Part,
    corner: [i32; 2],
    scissor: Rect,
    /// How many layers are open around the item.
    depth: u32,
    /// For how many frames the item has been unchanged.
    age: u64,
    /// How many groups the items before it have.
    first_group: usize,
}

/// At most this many covers are used, the largest first.
pub(crate) const MAX_COVERS: usize = 16;

/// Boxes of pixels in which an item hides all those before it, each with that item's index.
pub(crate) type Hiding = ArrayVec<(Rect, usize), MAX_COVERS>;

/// Items with equal names paint the same pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ItemName {
    slot: Slot,
    batch: u64,
    part: Part,
    corner: [i32; 2],
    pub scissor: Rect,
    /// The moment of the last update of any image that the item shows.
    moment: u64,
}

/// Up to [`GROUP`] records of one entry that may touch the damage.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub slot: Slot,
    pub records: Range<usize>,
    /// Where the entry's window lies on the target.
    pub corner: [i32; 2],
    /// The pixels of the target that these records may touch.
    pub scissor: Rect,
    pub is_in_layer: bool,
    /// Whether its entry starts or ends any clip.
    pub has_clips: bool,
    /// Its index among the list's tables.
    pub table: u32,
}

/// A record's place in a list: the index of its group in the list, and the index of the record in its entry.
pub(crate) type Position = (usize, usize);

/// The pixels that a run of consecutive records of one group reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub position: Position,
    pub count: usize,
    pub view: View,
    /// Whether the view lies on the target. Otherwise it is an image, which a shading places.
    pub is_placed: bool,
    /// Whether it is an image that is opaque all over.
    pub is_opaque: bool,
    /// Differs between any two sets of pixels.
    pub version: (u64, u64),
}

/// What the records of one group read.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub views: [View; GROUP],
    pub are_opaque: [bool; GROUP],
}

#[derive(Debug, Default)]
pub(crate) struct DrawList {
    items: Vec<Item>,
    open_layers: u32,
    pub hiding: Hiding,
    groups: Vec<Group>,
    /// The first table is empty, and there are none without rasters.
    tables: Vec<Table>,
    depth: u32,
    /// The flags of all records of its entries.
    flags: u32,
    has_rasters: bool,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.items.clear();
        self.hiding.clear();
        self.open_layers = 0;
    }

    /// Both ends of a layer must have one scissor, which holds those of the items between them.
    pub fn push(&mut self, Found { slot, corner, age }: Found, part: Part, scissor: Rect) {
        self.open_layers -= u32::from(part == Part::LayerEnd);
        self.open_layers += u32::from(part == Part::LayerStart);
        self.items.push(Item { slot, part, corner, scissor, depth: self.open_layers, age, first_group: 0 });
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Keeps the first `count` items, which must leave no layer open.
    pub fn truncate(&mut self, count: usize) {
        self.items.truncate(count);
    }

    /// The length of the longest run of items, from the first, that are at least `age` frames old and leave no layer
    /// open.
    pub fn still_items(&self, age: u64) -> usize {
        let still = self.items.iter().take_while(|item| item.age >= age).count();
        self.items[..still].iter().rposition(|item| item.depth == 0).map_or(0, |last| last + 1)
    }

    /// How many groups the items before this one have.
    pub fn groups_before(&self, item: usize) -> usize {
        self.items[item].first_group
    }

    pub fn names(&self, cache: &Cache) -> impl Iterator<Item = ItemName> {
        self.items.iter().map(|&Item { slot, part, corner, scissor, .. }| {
            let moment = cache.rasters(slot).map(Raster::moment).max().unwrap_or(0);
            ItemName { slot, batch: cache.batch(slot), part, corner, scissor, moment }
        })
    }

    /// Whether a drawing with this name would not show in `area`, if it came just before the item at `index`.
    pub fn would_hide(&self, name: &ItemName, index: usize, area: Rect) -> bool {
        let part = name.scissor.intersect(area);
        name.part == Part::Drawing
            && self.hiding.iter().any(|&(cover, at)| at >= index && cover.contains(part))
    }

    /// Whether a record reads what lies under it, or the host's frame.
    pub fn has_backdrops(&self, cache: &Cache) -> bool {
        self.items
            .iter()
            .flat_map(|item| cache.rasters(item.slot))
            .any(|raster| matches!(raster, Raster::Backdrop(..) | Raster::Host))
    }

    /// Finds the groups of records that may touch the damage, once the entries are prepared. It leaves out the
    /// items before `first`.
    pub fn find_groups(&mut self, first: usize, cache: &Cache, bins: &Bins) {
        self.groups.clear();
        self.tables.clear();
        self.depth = Default::default();
        self.flags = Default::default();
        self.has_rasters = Default::default();
        for index in first..self.items.len() {
            self.items[index].first_group = self.groups.len();
            let item = self.items[index];
            for slot in cache.slices(item.slot) {
                self.add_groups(Item { slot, ..item }, cache, bins);
            }
        }
    }

    fn add_groups(
        &mut self,
        Item { slot, part, corner, scissor, depth, .. }: Item,
        cache: &Cache,
        bins: &Bins,
    ) {
        let prepared = cache.get(slot);
        self.depth = self.depth.max(depth + prepared.depth);
        self.flags |= prepared.flags;
        self.has_rasters |= !prepared.rasters.is_empty();
        let area = scissor.intersect(bins.bounds());
        for (group, bounds) in prepared.groups_meeting(area.moved(corner.map(|shift| -shift))) {
            let mut records = prepared.group_records(group);
            match part {
                Part::Drawing => {}
                Part::LayerStart => records.end = records.end.min(1),
                Part::LayerEnd => records.start = records.start.max(1),
            }
            let scissor = bounds.moved(corner).intersect(area);
            if !records.is_empty() && bins.may_touch(scissor) {
                let is_in_layer = depth > 0;
                let has_clips = prepared.has_clips;
                self.groups.push(Group { slot, records, corner, scissor, is_in_layer, has_clips, table: 0 });
            }
        }
    }

    /// A list of the records in a range that touch `area`, moved `by` whole pixels, with their rasters.
    /// `bindings` must be in order. The range may leave layers open, but must not close any more than it opens.
    pub fn part(&self, range: Range<Position>, area: Rect, by: [i32; 2], bindings: &[Binding]) -> Self {
        let is_whole = range == self.all();
        let tables = vec![Table::default()];
        let mut part = Self { tables, depth: self.depth, flags: self.flags, ..Self::default() };
        for (index, group) in self.groups.iter().enumerate().take(range.end.0 + 1).skip(range.start.0) {
            let [start, end] =
                [group.records.start, group.records.end].map(|at| (index, at).clamp(range.start, range.end));
            let records = start.1..end.1;
            let scissor = group.scissor.intersect(area);
            if start >= end || scissor.is_empty() {
                continue;
            }
            let [first, last] =
                [start, end].map(|at| bindings.partition_point(|binding| binding.position < at));
            let table = if first < last { part.tables.len() } else { 0 };
            part.tables.extend((first < last).then(Table::default));
            for &Binding { position, count, view, is_placed, is_opaque, .. } in &bindings[first..last] {
                let view = if is_placed { view.cropped(area).moved(by) } else { view };
                let lane = position.1 - records.start;
                part.tables[table].views[lane..][..count].fill(view);
                part.tables[table].are_opaque[lane..][..count].fill(is_opaque);
            }
            let corner = [0, 1].map(|axis| group.corner[axis] + by[axis]);
            let scissor = scissor.moved(by);
            // A clip that is left open has no end to be matched with.
            let has_clips = group.has_clips && is_whole;
            part.groups.push(Group { records, corner, scissor, has_clips, table: table as u32, ..*group });
        }
        part
    }

    /// The range of all its records.
    pub fn all(&self) -> Range<Position> {
        (0, 0)..(self.groups.len(), 0)
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// How deeply layers nest among the groups.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Whether any record needs more than solid colours, antialiasing and plain layers.
    pub fn is_rich(&self) -> bool {
        self.flags & flag::RICH != 0
    }

    /// Whether any record may read pixels, so that only a [`Self::part`] of it can be painted.
    pub fn has_rasters(&self) -> bool {
        self.has_rasters
    }
}
