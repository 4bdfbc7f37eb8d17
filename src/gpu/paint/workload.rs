//! Bounds a pass's work before it is submitted, in iterations of the shaders' loops. `src/prepare/iterations.rs` has
//! the estimates.
//!
//! A driver's watchdog resets a GPU that spends too long on one submission, so a heavy pass is cut between tiles. One
//! tile cannot be cut, and Mesa's lavapipe silently ends a thread's loops after 65,535 iterations. So a pass with a
//! tile that is too heavy is painted by the CPU.
//!
//! Every estimate is an upper bound. Each of these is closer and slower than the one before, and is computed only if
//! that one does not fit:
//!
//! 1. The sum of the chunks' rough bounds.
//! 2. A sum for each bin, with closer bounds for the large chunks.
//! 3. A sum for each tile, in which only heavy records are followed along their outlines. From here on, the pass may
//!    be cut into several parts.
//! 4. The same, following every record.

use std::ops::Range;

use wgpu::DeviceType;

use crate::base::workers::Workers;
use crate::damage::{BIN, TILE};
use crate::filter::{Operation, operation};
use crate::geometry::Rect;
use crate::prepare::iterations::{ITERATIONS_PER_RECORD, ITERATIONS_PER_RICH_RECORD, Iterations, Tally};
use crate::prepare::{Group, Pass, Prepared};

/// At first, a chunk within 1 / `LARGE_SHARE` of the limits keeps its rough bound, and so does a record within 1 /
/// `LIGHT_SHARE` of them.
const LARGE_SHARE: u64 = 64;
const LIGHT_SHARE: u64 = 256;

/// When tiles are counted, threads take the groups in lots of this many. At most one thread runs for each lot.
const GROUPS_PER_LOT: usize = 8;

/// The most that a device of this type is given at once.
pub(crate) fn limits_of(device: DeviceType) -> Iterations {
    match device {
        DeviceType::Cpu => Iterations { peak: 65_535, total: 1 << 32 },
        DeviceType::DiscreteGpu => Iterations { peak: 1 << 25, total: 1 << 33 },
        _ => Iterations { peak: 1 << 25, total: 1 << 31 },
    }
}

/// The iterations of one step of a filter. Even over the largest area, a step fits a submission.
pub(crate) fn iterations_of(step: &Operation) -> u64 {
    let each =
        (4 * step.taps()).max(if step.kind == operation::CONVOLVE { 0 } else { ITERATIONS_PER_RICH_RECORD });
    step.output.rect.area().div_ceil((TILE * TILE) as u64) * each
}

/// Cuts a pass into submissions. Its allocations are reused from one frame to the next.
#[derive(Default)]
pub(crate) struct Workload {
    /// Runs of tiles that each fit a submission, with their iterations.
    parts: Vec<(Range<u32>, u64)>,
    tally: Tally,
    /// One for each thread.
    chunk_tallies: Vec<Tally>,
    tile_tallies: Vec<Tally>,
}

impl Workload {
    pub fn parts(&self) -> &[(Range<u32>, u64)] {
        &self.parts
    }

    /// Finds the parts, with the first of the module's estimates that fits. Returns false if a tile is too heavy.
    pub fn divide(&mut self, pass: &Pass, tile_count: u32, limits: Iterations, workers: &Workers) -> bool {
        // A tile also looks through its bin's entries, 32 or more at a time.
        let base = ITERATIONS_PER_RECORD + pass.list.groups().len() as u64 / 8;
        let fitting = |Iterations { peak, total }| {
            let total = total.saturating_add(base * u64::from(tile_count));
            (base + peak <= limits.peak && total <= limits.total).then_some(total)
        };
        let rough = sum_chunks(pass, tile_count, |prepared, _| prepared.iterations.rough);
        let whole = fitting(rough).or_else(|| fitting(self.by_bins(pass, tile_count, limits, workers)));
        self.parts.clear();
        self.parts.push((0..tile_count, whole.unwrap_or(0)));
        whole.is_some()
            || [limits.share(LIGHT_SHARE), Iterations::default()].into_iter().any(|light| {
                self.count_tiles(pass, light, workers);
                self.cut_between_tiles(pass, base, limits)
            })
    }

    /// A bound in which chunks add up only in the bins that they share, and a large chunk's records only where they
    /// overlap.
    fn by_bins(&mut self, pass: &Pass, tile_count: u32, limits: Iterations, workers: &Workers) -> Iterations {
        let chunks =
            pass.list.groups().chunk_by(|a, b| a.slot == b.slot).map(|run| pass.cache.get(run[0].slot));
        let large = chunks.filter(|chunk| {
            !chunk.iterations.is_close() && !chunk.iterations.rough.is_within(limits.share(LARGE_SHARE))
        });
        workers.for_each(large.clone().count(), &mut self.chunk_tallies, large, |tally, chunk| {
            chunk.find_close_iterations(tally, limits.share(LIGHT_SHARE));
        });
        self.tally.start(pass.bins.bounds(), BIN);
        let sum = sum_chunks(pass, tile_count, |prepared, area| {
            self.tally.add(area, prepared.iterations.closest().peak);
            prepared.iterations.closest()
        });
        Iterations { peak: self.tally.finish(), ..sum }
    }

    fn count_tiles(&mut self, pass: &Pass, light: Iterations, workers: &Workers) {
        let cache = pass.cache;
        let area = pass.bins.bounds();
        let lots = pass.list.groups().chunks(GROUPS_PER_LOT);
        workers.for_each(lots.len(), &mut self.tile_tallies, lots, |tally, lot| {
            if !tally.is_started() {
                tally.start(area, TILE);
            }
            for group in lot {
                let prepared = cache.get(group.slot);
                let limit = group.scissor.moved(group.corner.map(|by| -by));
                for record in &prepared.records[group.records.clone()] {
                    prepared.for_each_load(record, limit, light, |area, iterations| {
                        tally.add(area.moved(group.corner), iterations)
                    });
                }
            }
        });
        self.tally.start(area, TILE);
        for other in &mut self.tile_tallies {
            self.tally.absorb(other);
        }
        self.tally.finish();
    }

    fn cut_between_tiles(&mut self, pass: &Pass, base: u64, limits: Iterations) -> bool {
        // In the order in which fine numbers them.
        let listed = pass.tiles.iter().flat_map(|tiles| tiles.list()).map(|tile| tile.position());
        let in_one_rect = if pass.tiles.is_some() { Rect::EMPTY } else { pass.damage.bounds().cells(TILE) };
        self.parts.clear();
        for (number, position) in (0..).zip(listed.chain(in_one_rect.positions())) {
            let iterations = base + self.tally.at(position);
            match self.parts.last_mut() {
                _ if iterations > limits.peak => return false,
                Some((tiles, sum)) if *sum + iterations <= limits.total => {
                    (tiles.end, *sum) = (number + 1, *sum + iterations)
                }
                _ => self.parts.push((number..number + 1, iterations)),
            }
        }
        true
    }
}

/// Adds up the bounds of a pass's chunks. `estimate` is given each chunk and the box in which it is painted.
fn sum_chunks(
    pass: &Pass,
    tile_count: u32,
    mut estimate: impl FnMut(&Prepared, Rect) -> Iterations,
) -> Iterations {
    let continues = |earlier: &Group, later: &Group| {
        (earlier.slot, earlier.corner) == (later.slot, later.corner)
            && earlier.records.end <= later.records.start
    };
    pass.list.groups().chunk_by(continues).fold(Iterations::default(), |sum, groups| {
        let area = groups.iter().map(|group| group.scissor).fold(Rect::EMPTY, Rect::hull);
        let Iterations { peak, total } = estimate(pass.cache.get(groups[0].slot), area);
        let total = total.min(peak.saturating_mul(area.cells(TILE).area().min(tile_count.into())));
        Iterations { peak: sum.peak + peak, total: sum.total.saturating_add(total) }
    })
}
