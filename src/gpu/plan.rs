//! The lists that one submission's stages read: entries by bin, and damaged tiles.

use bytemuck::{Pod, Zeroable};

use super::residency::Residency;
use super::uploads::{Writer, quads_of};
use crate::damage::{BIN, TILE, Tiles};
use crate::geometry::Rect;
use crate::prepare::{Group, Pass};

/// The twin of `Params` in `shaders/shared.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(super) struct Params {
    pub damage: [u32; 2],
    pub entries: u32,
    pub entry_count: u32,
    pub bins: u32,
    pub tiles: u32,
    pub first_tile: u32,
    pub tile_count: u32,
    pub background: u32,
    pub routes: u32,
    pub entry_words: u32,
    pub spill: u32,
    pub spill_levels: u32,
    pub padding: u32,
}

/// The twin of what `load_entry` in `shaders/shared.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
struct Entry {
    records: u32,
    count: u16,
    is_in_layer: u16,
    corner: [i32; 2],
    scissor: [u32; 2],
    damage: [u32; 2],
}

/// It keeps its memory from one frame to the next.
#[derive(Default)]
pub(super) struct Plan {
    /// For each bin of the damage's box, its first entry and the end of them.
    bins: Vec<[u32; 2]>,
    entries: Vec<Entry>,
    entry_count: u64,
    tiles: Tiles,
    /// False if the damage is one rectangle.
    has_tile_list: bool,
    tile_count: u32,
    tile_list: Vec<[u32; 2]>,
    masks: Vec<[u64; 4]>,
}

impl Plan {
    /// Finds the damaged tiles and their masks.
    pub fn set_damage(&mut self, pass: &Pass) {
        self.has_tile_list = pass.damage.rects().len() > 1;
        self.tile_count = pass.damage.bounds().cells(TILE).area() as u32;
        self.tile_list.clear();
        self.masks.clear();
        if !self.has_tile_list {
            return;
        }
        self.tiles.set(pass.damage, pass.target);
        self.tile_count = self.tiles.list().len() as u32;
        for tile in self.tiles.list() {
            // Tiles along one edge of a rectangle come in a run, and share a mask.
            if !tile.is_whole() && self.masks.last() != Some(&tile.mask) {
                self.masks.push(tile.mask);
            }
            let [x, y] = tile.position.map(u32::from);
            self.tile_list.push([x | y << 16, if tile.is_whole() { 0 } else { self.masks.len() as u32 }]);
        }
    }

    /// Counts each bin's entries, which fixes the size of everything that the stages write.
    pub fn count_entries(&mut self, pass: &Pass) {
        self.bins.clear();
        self.bins.resize(pass.damage.bounds().cells(BIN).area() as usize, [0; 2]);
        for_each_entry(pass, |_, bin, _| self.bins[bin][1] += 1);
        self.entry_count = 0;
        for range in &mut self.bins {
            let start = self.entry_count as u32;
            self.entry_count += u64::from(range[1]);
            *range = [start; 2];
        }
    }

    pub fn entry_count(&self) -> u64 {
        self.entry_count
    }

    pub fn tile_count(&self) -> u32 {
        self.tile_count
    }

    /// The aligned groups of four pixels that hold damage.
    pub fn active_quads(&self, pass: &Pass) -> u64 {
        if self.has_tile_list {
            return self.tiles.list().iter().map(|tile| u64::from(tile.active_quads())).sum();
        }
        let rect = pass.damage.bounds();
        u64::from(rect.cells(4).width()) * u64::from(rect.height())
    }

    /// The room that [`Self::write`] takes.
    pub fn quads(&self) -> u64 {
        let lists = quads_of::<[u32; 2]>(self.bins.len()) + quads_of::<[u32; 2]>(self.tile_list.len());
        lists + quads_of::<Entry>(self.entry_count as usize) + quads_of::<[u64; 4]>(self.masks.len())
    }

    /// Writes the lists, and returns the parameters that find them.
    pub fn write(&mut self, pass: &Pass, residency: &Residency, writer: &mut Writer) -> Params {
        self.entries.resize(self.entry_count as usize, Entry::default());
        for_each_entry(pass, |group, bin, damage| {
            self.entries[self.bins[bin][1] as usize] = Entry {
                records: residency.address(group),
                count: group.records.len() as u16,
                is_in_layer: group.is_in_layer.into(),
                corner: group.corner,
                scissor: group.scissor.intersect(damage).packed(),
                damage: damage.packed(),
            };
            self.bins[bin][1] += 1;
        });
        let masks = writer.write(&self.masks);
        for [_, mask] in self.tile_list.iter_mut().filter(|[_, mask]| *mask != 0) {
            *mask = masks + quads_of::<[u64; 4]>(*mask as usize - 1) as u32;
        }
        Params {
            damage: pass.damage.bounds().packed(),
            entries: writer.write(&self.entries),
            entry_count: self.entry_count as u32,
            bins: writer.write(&self.bins),
            tiles: if self.has_tile_list { writer.write(&self.tile_list) } else { 0 },
            background: pass.background,
            ..Params::default()
        }
    }
}

/// Visits each group, in order, with each bin whose damage it meets: the bin's index, and that damage.
fn for_each_entry(pass: &Pass, mut visit: impl FnMut(&Group, usize, Rect)) {
    let grid = pass.damage.bounds().cells(BIN);
    for group in pass.list.groups() {
        for bin @ [x, y] in group.scissor.cells(BIN).positions() {
            let damage = pass.bins.damage_in(bin);
            if damage.meets(group.scissor) {
                visit(group, ((y - grid.y0) * grid.width() as i32 + x - grid.x0) as usize, damage);
            }
        }
    }
}
