//! What one frame paints, from back to front.

use std::ops::Range;

use super::{Cache, Slot};
use crate::damage::{Bins, Region};
use crate::geometry::Rect;
use crate::routes::Routes;

/// What a back end is asked to do: paint a list of draws over a background, within a region.
pub(crate) struct Pass<'a> {
    pub list: &'a DrawList,
    pub cache: &'a Cache,
    /// Premultiplied.
    pub background: u32,
    /// Not empty.
    pub damage: &'a Region,
    pub bins: &'a Bins,
    pub target: Rect,
    /// Whether the frame is of the whole target, though this pass may be a part of it.
    pub is_full: bool,
    pub ends_frame: bool,
    /// Those that the listing took.
    pub routes: Routes,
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
    /// The layers around it.
    depth: u32,
}

/// Up to [`GROUP`](super::GROUP) records of one entry that may touch the damage.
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
}

#[derive(Debug, Default)]
pub(crate) struct DrawList {
    items: Vec<Item>,
    open_layers: u32,
    groups: Vec<Group>,
    depth: u32,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.items.clear();
        self.open_layers = 0;
    }

    /// Both ends of a layer must have one scissor, which holds those of the items between them.
    pub fn push(&mut self, (slot, corner): (Slot, [i32; 2]), part: Part, scissor: Rect) {
        self.open_layers -= u32::from(part == Part::LayerEnd);
        self.open_layers += u32::from(part == Part::LayerStart);
        self.items.push(Item { slot, part, corner, scissor, depth: self.open_layers });
    }

    /// Finds the groups of records that may touch the damage, once the entries are prepared.
    pub fn find_groups(&mut self, cache: &Cache, bins: &Bins) {
        self.groups.clear();
        self.depth = 0;
        for &Item { slot, part, corner, scissor, depth } in &self.items {
            let prepared = cache.get(slot);
            self.depth = self.depth.max(depth + prepared.depth);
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
                    let (is_in_layer, has_clips) = (depth > 0, prepared.has_clips);
                    self.groups.push(Group { slot, records, corner, scissor, is_in_layer, has_clips });
                }
            }
        }
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// How deeply layers nest among the groups.
    pub fn depth(&self) -> u32 {
        self.depth
    }
}
