//! Paints and filters what lies under a backdrop.
//!
//! A backdrop is painted from the records before it, back to the nearest isolated layer. With many backdrops, each
//! would paint all the earlier ones again. So once that has cost more than it would to paint all that the remaining
//! backdrops read, this is painted as a *checkpoint*, and later backdrops start from there. Compositing runs from back
//! to front with 16 bits a channel, so a checkpoint changes no byte.

use std::ops::Range;
use std::sync::Weak;

use kurbo::Vec2;

use super::attempt::{Attempt, Flow};
use super::effects::{Effects, Ground, Input};
use super::job::Job;
use super::rasters::{Entry, Key, Rasters};
use super::uses::{Use, listed_records};
use crate::base::blend_mode::BlendMode;
use crate::base::wide::{self, Wide};
use crate::damage::{Bins, TILE};
use crate::filter::{Grid, Program, View};
use crate::geometry::{Bounds, Rect};
use crate::gpu::Reading;
use crate::prepare::{Binding, Cache, DrawList, Position, Raster, flag};

/// The fewest backdrops between two checkpoints. A backdrop that starts from one is not found again by later frames.
const MIN_BACKDROPS: usize = 16;

/// A checkpoint is made once the backdrops since the last have painted this many times its area.
const TIMES_AREA: u64 = 4;

/// Looking at a group of records costs about as much as painting this many pixels.
const PIXELS_PER_GROUP: u64 = 32;

const NEVER: Position = (usize::MAX, 0);

/// A list, and the bindings of its records so far.
type Bound<'a> = (&'a DrawList, &'a [Binding]);

struct Layer {
    start: Position,
    end: Position,
    parent: Option<usize>,
    is_isolated: bool,
    /// Whether it is added to what lies under it.
    is_added: bool,
}

/// The pixels that some records have painted.
struct Checkpoint {
    records: Range<Position>,
    /// Where the innermost layer that those records leave open ends. The pixels serve no further.
    until: Position,
    view: View,
    memory: Range<u32>,
    serial: u64,
}

/// What lies under the backdrops of one list. They must be made from back to front.
#[derive(Default)]
pub(super) struct Beneath {
    /// In the order in which they start.
    layers: Vec<Layer>,
    /// For each backdrop that is still to be made, the next one last: the box around what it and all later ones read.
    still_read: Vec<Rect>,
    /// Each lies in the layer of the one before, or deeper.
    checkpoints: Vec<Checkpoint>,
    /// The backdrops since the last checkpoint: where the first lies, their number, and their work in pixels.
    first: Position,
    count: usize,
    work: u64,
}

impl Beneath {
    /// `bins` are those that the list was made for.
    pub fn of(list: &DrawList, cache: &Cache, bins: &Bins, uses: &[Use]) -> Self {
        let mut beneath = Self::default();
        let mut hull = Rect::EMPTY;
        for used in uses.iter().rev().filter(|used| used.backdrop.is_some()) {
            hull = hull.hull(used.source());
            beneath.still_read.push(hull);
        }
        if beneath.still_read.is_empty() {
            return beneath;
        }
        // Both ends of a layer have the same box, so this keeps both or neither.
        let ends = listed_records(list, cache, |_| true)
            .filter(|&(_, record, shown)| record.has(flag::PUSH | flag::POP) && bins.may_touch(shown));
        let mut open = None;
        for (position, record, _) in ends {
            if record.has(flag::PUSH) {
                let is_isolated = record.has(flag::ISOLATED);
                let parent = open.replace(beneath.layers.len());
                beneath.layers.push(Layer {
                    start: position,
                    end: NEVER,
                    parent,
                    is_isolated,
                    is_added: false,
                });
            } else if let Some(layer) = open {
                beneath.layers[layer].end = position;
                beneath.layers[layer].is_added = record.mode() == BlendMode::Plus as u32;
                open = beneath.layers[layer].parent;
            }
        }
        beneath
    }

    /// The layers around a backdrop, from the inside out. The first is the backdrop's own.
    fn around(&self, backdrop: Position) -> impl Iterator<Item = &Layer> {
        let own = self.layers.partition_point(|layer| layer.start < backdrop) - 1;
        let around =
            std::iter::successors(Some(&self.layers[own]), |layer| Some(&self.layers[layer.parent?]));
        // A masked backdrop is added inside its own layer.
        around.skip(self.layers[own].is_added.into())
    }

    /// The records that a backdrop sees, and whether they start inside an isolated layer.
    fn seen_by(&self, backdrop: Position) -> (Range<Position>, bool) {
        let mut around = self.around(backdrop);
        let end = around.next().expect("a backdrop has a layer of its own").start;
        match around.find(|layer| layer.is_isolated) {
            Some(&Layer { start: (group, record), .. }) => ((group, record + 1)..end, true),
            None => ((0, 0)..end, false),
        }
    }

    /// Where a checkpoint for this backdrop should end, and where it stops serving. It stays outside the layers that
    /// have opened lately, such as a window's clip, because those are likely to close soon.
    fn place_checkpoint(&self, backdrop: Position, seen: &Range<Position>) -> (Position, Position) {
        let mut end = seen.end;
        for layer in self.around(backdrop).skip(1) {
            if layer.start < self.first.max(seen.start) {
                return (end, layer.end);
            }
            end = layer.start;
        }
        (end, NEVER)
    }

    /// The rest of some records after the latest checkpoint, what they are painted over in `area`, and the checkpoint's
    /// serial or 0.
    fn resume(&self, records: Range<Position>, area: Rect, color: Wide) -> (Range<Position>, Ground, u64) {
        let serves = |it: &&Checkpoint| it.records.start == records.start && it.records.end <= records.end;
        match self.checkpoints.last().filter(serves).filter(|_| !area.is_empty()) {
            Some(checkpoint) => {
                let view = checkpoint.view.cropped(area).moved([-area.x0, -area.y0]);
                (checkpoint.records.end..records.end, Ground::Pixels(view), checkpoint.serial)
            }
            None => (records, Ground::Color(color), 0),
        }
    }

    fn release_where(&mut self, rasters: &mut Rasters, is_spent: impl Fn(&Checkpoint) -> bool) {
        while let Some(checkpoint) = self.checkpoints.pop_if(|checkpoint| is_spent(checkpoint)) {
            rasters.free(checkpoint.memory);
        }
    }

    pub fn release(&mut self, rasters: &mut Rasters) {
        self.release_where(rasters, |_| true);
    }
}

impl Effects<'_> {
    /// Paints and filters what lies under a backdrop, unless the result is kept. The key identifies every input, so a
    /// kept result is never out of date.
    pub(super) fn backdrop(
        &mut self,
        used: &Use,
        (list, bindings): Bound,
        beneath: &mut Beneath,
        job: &mut Job,
        attempt: &mut Attempt,
    ) -> Flow<Key> {
        let (Raster::Backdrop(filter, transform, _), Some(plan)) = (&used.raster, &used.backdrop) else {
            unreachable!("a backdrop's use has its plan")
        };
        let (seen, is_isolated) = beneath.seen_by(used.position);
        let background = if is_isolated { wide::CLEAR } else { job.background };
        self.update_checkpoints(beneath, (used.position, &seen), (list, bindings), background, attempt)?;
        let (records, ground, checkpoint) = beneath.resume(seen, plan.source, background);
        let underlay = job.underlay.as_deref_mut().filter(|_| !is_isolated && !plan.source.is_empty());
        let part = list.part(records.clone(), plan.source, [-plan.source.x0, -plan.source.y0], bindings);
        beneath.work += (records.end.0 - records.start.0) as u64 * PIXELS_PER_GROUP;

        let host_serial = underlay.as_ref().map_or(0, |it| it.serial);
        let mut numbers = vec![bytemuck::cast(background), checkpoint, host_serial];
        numbers.extend(transform.as_coeffs().into_iter().chain([plan.base.x, plan.base.y]).map(f64::to_bits));
        numbers
            .extend(filter.pictures().flat_map(|picture| picture.images()).map(|image| image.moment()).max());
        numbers.extend(plan.areas.iter().copied().flat_map(edges));
        name_groups(&part, &self.draws.cache, &mut numbers);
        name_rasters((list, bindings), records, plan.source, &mut numbers);
        let key = Key::Backdrop(filter.clone(), self.backends.look.space, numbers);
        if self.backends.rasters(attempt).get(&key).is_some() {
            return Ok(key);
        }

        beneath.work += part.groups().iter().map(|group| group.scissor.area()).sum::<u64>();
        let grid = Grid { transform: *transform, base: plan.base };
        let sides = self.side_inputs((&plan.steps, &plan.areas), grid, None, job.depth, attempt)?;
        let mut host = None;
        if let Some(underlay) = underlay {
            underlay.note_shown(&[used.needed]);
            host = Some(underlay.fetch(self.backends, &[plan.source], Reading::Frame, attempt)?.1);
        }
        let input = Input { list: part, ground, host, sides };
        let (view, range) = self.paint_and_filter(input, Some(&plan.steps), &plan.areas, attempt)?;
        let owner = Weak::<()>::new();
        let entry = Entry { range, view, base: Vec2::ZERO, covers: Bounds::EMPTY, moment: 0, owner };
        self.backends.rasters(attempt).insert(key.clone(), entry);
        Ok(key)
    }

    /// Frees the checkpoints that no longer serve, and paints a new one if that is due.
    fn update_checkpoints(
        &mut self,
        beneath: &mut Beneath,
        (backdrop, seen): (Position, &Range<Position>),
        (list, bindings): Bound,
        background: Wide,
        attempt: &mut Attempt,
    ) -> Flow<()> {
        beneath.release_where(self.backends.rasters(attempt), |checkpoint| checkpoint.until < backdrop);
        let area = beneath.still_read.pop().expect("there is one for each backdrop");
        if beneath.count == 0 {
            beneath.first = backdrop;
        }
        beneath.count += 1;
        if beneath.count <= MIN_BACKDROPS || beneath.work < TIMES_AREA * area.area() || area.is_empty() {
            return Ok(());
        }
        let (end, until) = beneath.place_checkpoint(backdrop, seen);
        beneath.count = 0;
        beneath.work = 0;

        let (records, ground, _) = beneath.resume(seen.start..end, area, background);
        let part = list.part(records, area, [-area.x0, -area.y0], bindings);
        let size = Rect::of_size(area.width(), area.height());
        // The GPU reads whole tiles, which may end beyond the last row.
        let words = View::words_of(Rect { x1: size.x1 + TILE, y1: size.y1 + TILE, ..size });
        let memory = self.backends.rasters(attempt).allocate(words)?;
        self.paint_intermediate(&part, size, ground, (memory.start, &Program::default()), attempt)?;

        let rasters = self.backends.rasters(attempt);
        beneath.release_where(rasters, |checkpoint| checkpoint.until <= until);
        let view = View::dense(area, memory.start);
        let serial = rasters.new_serial();
        beneath.checkpoints.push(Checkpoint { records: seen.start..end, until, view, memory, serial });
        Ok(())
    }
}

fn pair([low, high]: [i32; 2]) -> u64 {
    u64::from(low as u32) | u64::from(high as u32) << 32
}

fn edges(rect: Rect) -> [u64; 2] {
    [[rect.x0, rect.y0], [rect.x1, rect.y1]].map(pair)
}

/// Adds numbers that identify a list's records and their places.
fn name_groups(list: &DrawList, cache: &Cache, numbers: &mut Vec<u64>) {
    for group in list.groups() {
        let records = pair([group.records.start as i32, group.records.end as i32]);
        numbers.extend([cache.batch(group.slot), group.slot as u64, records, pair(group.corner)]);
        numbers.extend(edges(group.scissor));
    }
}

/// Adds numbers that identify the pixels which some records read in an area.
fn name_rasters((list, bindings): Bound, records: Range<Position>, area: Rect, numbers: &mut Vec<u64>) {
    let [first, last] =
        [records.start, records.end].map(|at| bindings.partition_point(|it| it.position < at));
    let read = bindings[first..last].iter().filter(|it| list.groups()[it.position.0].scissor.meets(area));
    numbers.extend(read.flat_map(|binding| [binding.version.0, binding.version.1]));
}
