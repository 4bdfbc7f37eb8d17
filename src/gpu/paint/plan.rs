//! The lists that one submission's stages read, and their places in the scratch buffer.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::shaders::{GRID_SIDE, STACK_LEVELS};
use crate::base::wide::Wide;
use crate::damage::{BIN, Mask, TILE, Tile};
use crate::filter::{Operation, View, WIDE_WORDS};
use crate::geometry::Rect;
use crate::gpu::memory::residency::Residency;
use crate::gpu::memory::uploads::{Writer, vec4s_of};
use crate::prepare::{GROUP, Pass, Record, flag};
use crate::profile::routes::planner::{MAX_MATCHED_CLIPS, fuses_coarse};
use crate::profile::routes::{Route, Routes};

const WORD: u64 = size_of::<u32>() as u64;

/// Deep layers get this much scratch. Tiles that would need more are painted in several dispatches.
const MAX_SPILL_BYTES: u64 = 16 << 20;

/// The twin of `Params` in `shaders/shared.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Params {
    pub damage: [u32; 2],
    pub bin_grid: [u32; 2],
    pub background: Wide,
    pub groups: u32,
    pub entries: u32,
    pub entry_count: u32,
    pub bins: u32,
    pub tiles: u32,
    pub masks: u32,
    pub first_tile: u32,
    pub tile_count: u32,
    pub pixels: u32,
    pub routes: u32,
    pub entry_words: u32,
    pub clips: u32,
    pub clip_count: u32,
    pub clip_interiors: u32,
    pub spill: u32,
    pub spill_levels: u32,
    pub tables: u32,
    pub intermediate: u32,
    pub operation: u32,
    pub operation_tables: u32,
    pub gridded: u32,
    pub gridded_count: u32,
    pub grids: u32,
    pub operation_count: u32,
    pub under: u32,
    pub under_stride: u32,
}

/// The twin of what `load_group` in `shaders/shared.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
struct PlacedGroup {
    records: u32,
    /// Six bits of count, one that is set inside a layer, and then the table.
    group: u32,
    corner: [i32; 2],
    scissor: [u32; 2],
    gridded: u32,
    grids: u32,
}

/// A bin of the damage's box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Bin {
    first_entry: u32,
    end_of_entries: u32,
    damage: [u32; 2],
}

/// The scratch holds each entry's words, then the clips' interiors, then the grids, then deep layers. All in words.
#[derive(Default)]
struct ScratchLayout {
    entry_words: u32,
    clip_interiors: u64,
    grids: u64,
    spill: u64,
    spill_levels: u32,
    tiles_per_dispatch: u32,
}

/// The lists and the scratch layout of one pass. Its allocations are reused from one frame to the next.
#[derive(Default)]
pub(crate) struct Plan {
    bins: Vec<Bin>,
    groups: Vec<PlacedGroup>,
    /// An entry is a group that meets a bin's damage. Each has the group's index, then the bin's.
    entries: Vec<[u32; 2]>,
    /// For each record that gets a grid: its group's index times [`GROUP`], plus its index in that group.
    gridded: Vec<u32>,
    entry_count: u64,
    tile_count: u32,
    /// The starts and ends of clips, in order: a group's index, and a record's in that group.
    clips: Vec<[u32; 2]>,
    scratch: ScratchLayout,
}

impl Plan {
    pub fn count_tiles(&mut self, pass: &Pass) {
        let in_one_rect = || pass.damage.bounds().cells(TILE).area() as u32;
        self.tile_count = pass.tiles.map_or_else(in_one_rect, |tiles| tiles.list().len() as u32);
    }

    /// Lists the clip operations that the damage meets, and returns their number. The list stops at one more than
    /// [`MAX_MATCHED_CLIPS`], which is enough to show that there are too many.
    pub fn find_clips(&mut self, pass: &Pass) -> usize {
        let groups = (0..).zip(pass.list.groups()).filter(|(_, group)| group.has_clips);
        let operations = groups.flat_map(|(index, group)| {
            // Both ends of a clip have one box, so both are listed or neither.
            let is_listed = |record: &Record| {
                let area = record.bounds().moved(group.corner).intersect(group.scissor);
                record.has(flag::CLIPPED) && pass.bins.may_touch(area)
            };
            let records = (0..).zip(&pass.cache.get(group.slot).records[group.records.clone()]);
            records.filter(move |(_, record)| is_listed(record)).map(move |(record, _)| [index, record])
        });
        self.clips.clear();
        self.clips.extend(operations.take(MAX_MATCHED_CLIPS + 1));
        self.clips.len()
    }

    /// Counts each bin's entries, which fixes the size of everything that the stages write.
    pub fn lay_out(&mut self, pass: &Pass, routes: Routes, scratch_share: u64, may_fuse: bool) {
        self.bins.clear();
        let empty =
            |bin| Bin { first_entry: 0, end_of_entries: 0, damage: pass.bins.damage_in(bin).packed() };
        self.bins.extend(pass.bins.bounds().cells(BIN).positions().map(empty));
        for_each_entry(pass, &mut self.bins, |_, _, bin| bin.end_of_entries += 1);
        let most_entries = self.bins.iter().map(|bin| bin.end_of_entries).max().unwrap_or(0);
        let is_fused = may_fuse && fuses_coarse(routes, self.tile_count, most_entries);
        self.entry_count = 0;
        for bin in &mut self.bins {
            let start = self.entry_count as u32;
            self.entry_count += u64::from(bin.end_of_entries);
            bin.first_entry = start;
            bin.end_of_entries = start;
        }
        if !routes.has(Route::ClipSingleGroup) {
            self.clips.clear();
        }
        let sets = if routes.has(Route::ClipSingleGroup) {
            3
        } else {
            1 + u32::from(routes.has(Route::OpaquePrune))
        };
        let entry_words = if is_fused { 0 } else { sets * GROUP as u32 };
        let clip_interiors = self.entry_count * u64::from(entry_words);
        let grids = clip_interiors + 2 * self.clips.len() as u64;
        self.list_gridded(pass, if is_fused { 0 } else { (scratch_share / WORD).saturating_sub(grids) / 2 });
        let spill = grids + u64::from(GRID_SIDE) * self.gridded.len() as u64;
        let spill_levels = pass.list.depth().saturating_sub(STACK_LEVELS);
        let room = MAX_SPILL_BYTES.min(scratch_share.saturating_sub(spill * WORD));
        let tiles = room.checked_div(spill_bytes(spill_levels)).unwrap_or(u64::MAX);
        let tiles_per_dispatch = tiles.clamp(1, self.tile_count.into()) as u32;
        self.scratch =
            ScratchLayout { entry_words, clip_interiors, grids, spill, spill_levels, tiles_per_dispatch };
    }

    /// Lists all records that want a grid, or none if their grids would take more than this many words.
    fn list_gridded(&mut self, pass: &Pass, room: u64) {
        self.gridded.clear();
        for (index, group) in (0..).zip(pass.list.groups()) {
            let mut left = pass.cache.get(group.slot).gridded(&group.records);
            if (self.gridded.len() as u64 + u64::from(left.count_ones())) * u64::from(GRID_SIDE) > room {
                return self.gridded.clear();
            }
            while left != 0 {
                self.gridded.push(index * GROUP as u32 + left.trailing_zeros());
                left &= left - 1;
            }
        }
    }

    pub fn scratch_bytes(&self) -> u64 {
        let ScratchLayout { spill, spill_levels, tiles_per_dispatch, .. } = self.scratch;
        spill * WORD + u64::from(tiles_per_dispatch) * spill_bytes(spill_levels)
    }

    /// Coarse does not run if no draw meets the damage, or if fine does its work.
    pub fn runs_coarse(&self) -> bool {
        self.entry_count > 0 && self.scratch.entry_words > 0
    }

    pub fn tile_count(&self) -> u32 {
        self.tile_count
    }

    /// The dispatches of fine that paint these tiles.
    pub fn dispatches(&self, tiles: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let end = tiles.end;
        let step = self.scratch.tiles_per_dispatch;
        tiles.clone().step_by(step as usize).map(move |first| first..end.min(first + step))
    }

    /// The number of quads (aligned runs of four pixels) that hold damage.
    pub fn active_quads(&self, pass: &Pass) -> u64 {
        if let Some(tiles) = pass.tiles {
            return tiles.active_quads();
        }
        let rect = pass.damage.bounds();
        u64::from(rect.cells(4).width()) * u64::from(rect.height())
    }

    /// The vec4s that [`Self::write`] takes in the heap.
    pub fn vec4s(&self, pass: &Pass) -> u64 {
        let program = pass.intermediate.map_or(0, |(_, program)| {
            vec4s_of::<Operation>(program.operations.len()) + vec4s_of::<u32>(program.words.len())
        });
        let rasters = (pass.list.tables().len() * GROUP) as u64 + program;
        let (tiles, masks) = tile_list(pass);
        let damage =
            vec4s_of::<Tile>(tiles.len()) + vec4s_of::<Mask>(masks.len()) + vec4s_of::<Bin>(self.bins.len());
        let groups = vec4s_of::<PlacedGroup>(pass.list.groups().len()) + vec4s_of::<u32>(self.gridded.len());
        let pairs = [self.entry_count as usize, self.clips.len()].map(vec4s_of::<[u32; 2]>);
        damage + groups + pairs[0] + pairs[1] + rasters
    }

    /// Writes the lists, and returns the parameters that hold their addresses.
    pub fn write(&mut self, pass: &Pass, residency: &Residency, writer: &mut Writer) -> Params {
        self.entries.resize(self.entry_count as usize, [0; 2]);
        for_each_entry(pass, &mut self.bins, |group, index, bin| {
            self.entries[bin.end_of_entries as usize] = [group, index];
            bin.end_of_entries += 1;
        });
        self.place_groups(pass, residency);
        for clip in &mut self.clips {
            let [group, record] = *clip;
            let address = residency.address(&pass.list.groups()[group as usize]);
            *clip = [address + vec4s_of::<Record>(record as usize) as u32, 0];
        }
        let tables = writer.address();
        for table in pass.list.tables() {
            let packed = |lane: usize| {
                let view = table.views[lane];
                let opaque = u32::from(table.are_opaque[lane]);
                [[view.address, view.stride << 3 | opaque << 2 | view.texel_words], view.rect.packed()]
            };
            writer.write(&std::array::from_fn::<_, GROUP, _>(packed));
        }
        let (intermediate, operation, operation_tables) =
            pass.intermediate.map_or((0, 0, 0), |(address, program)| {
                (address + 1, writer.write(&program.operations), writer.write(&program.words))
            });
        let (tiles, masks) = tile_list(pass);
        let View { rect, address, stride, .. } = pass.under.unwrap_or_default();
        Params {
            under: address.wrapping_sub((rect.y0 as u32 * stride + rect.x0 as u32) * WIDE_WORDS),
            under_stride: stride,
            tables,
            intermediate,
            operation,
            operation_tables,
            damage: pass.damage.bounds().packed(),
            bin_grid: pass.bins.bounds().cells(BIN).packed(),
            groups: writer.write(&self.groups),
            gridded: writer.write(&self.gridded),
            gridded_count: self.gridded.len() as u32,
            grids: self.scratch.grids as u32,
            entries: writer.write(&self.entries),
            entry_count: self.entry_count as u32,
            bins: writer.write(&self.bins),
            tiles: if pass.tiles.is_some() { writer.write(tiles) } else { 0 },
            masks: writer.write(masks),
            background: pass.background,
            pixels: u32::from(pass.is_straight)
                | u32::from(pass.is_deep) << 1
                | u32::from(pass.is_float) << 2,
            entry_words: self.scratch.entry_words,
            clips: writer.write(&self.clips),
            clip_count: self.clips.len() as u32,
            clip_interiors: self.scratch.clip_interiors as u32,
            spill: self.scratch.spill as u32,
            spill_levels: self.scratch.spill_levels,
            ..Params::default()
        }
    }

    fn place_groups(&mut self, pass: &Pass, residency: &Residency) {
        let mut next_grid = self.scratch.grids as u32;
        self.groups.clear();
        self.groups.extend(pass.list.groups().iter().map(|group| {
            let gridded =
                if self.gridded.is_empty() { 0 } else { pass.cache.get(group.slot).gridded(&group.records) };
            let grids = next_grid;
            next_grid += GRID_SIDE * gridded.count_ones();
            PlacedGroup {
                records: residency.address(group),
                group: group.records.len() as u32 | u32::from(group.is_in_layer) << 6 | group.table << 7,
                corner: group.corner,
                scissor: group.scissor.packed(),
                gridded,
                grids,
            }
        }));
    }
}

fn tile_list<'a>(pass: &Pass<'a>) -> (&'a [Tile], &'a [Mask]) {
    pass.tiles.map_or((&[], &[]), |tiles| (tiles.list(), tiles.masks()))
}

/// The bytes of scratch that one tile's deep layers take.
fn spill_bytes(levels: u32) -> u64 {
    u64::from(levels) * (TILE * TILE) as u64 * size_of::<Wide>() as u64
}

/// Calls `visit` for each group, in order, and each bin whose damage it meets. The arguments are the group's index,
/// the bin's index, and the bin.
fn for_each_entry(pass: &Pass, bins: &mut [Bin], mut visit: impl FnMut(u32, u32, &mut Bin)) {
    let grid = pass.bins.bounds().cells(BIN);
    // Every scissor lies in the damage's box.
    let meets_all = pass.damage.rects() == [pass.bins.bounds()];
    for (number, group) in (0..).zip(pass.list.groups()) {
        let cells = group.scissor.cells(BIN).moved([-grid.x0, -grid.y0]);
        for y in cells.y0..cells.y1 {
            let first = y as u32 * grid.width() + cells.x0 as u32;
            for (index, bin) in (first..).zip(&mut bins[first as usize..][..cells.width() as usize]) {
                if meets_all || Rect::unpacked(bin.damage).meets(group.scissor) {
                    visit(number, index, bin);
                }
            }
        }
    }
}
