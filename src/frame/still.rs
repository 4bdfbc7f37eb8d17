//! Keeps the pixels of the still chunks that lie under one that keeps changing, so that they are not painted again.
//!
//! Compositing runs from back to front with 16 bits a channel, so starting from such a copy gives the same bytes.
//! The copy is named by the items that it was painted from, and serves while a frame's list starts with those.

use std::sync::{Arc, Weak};

use kurbo::Vec2;

use super::engine::{Engine, Job, Subject};
use super::passes::{Attempt, Flow};
use super::rasters::{Entry, Key};
use crate::base::wide::Wide;
use crate::damage::{BIN, Bins, Region, TILE};
use crate::filter::{Program, View};
use crate::geometry::{Bounds, Rect};
use crate::prepare::{Cache, DrawList, ItemName};
use crate::profile::routes::Routes;

/// With fewer groups of records than this under the change, painting them costs little more than a copy.
const MIN_GROUPS: usize = 128;

/// For how many frames a chunk must have been still. It doubles whenever a copy is spoilt before it has paid.
const MIN_PATIENCE: u64 = 2;
const MAX_PATIENCE: u64 = 256;
const FRAMES_TO_PAY: u64 = 8;

/// A copy is freed after this many frames that it does not serve.
const MAX_IDLE_FRAMES: u64 = 120;

/// Frames of other canvases may come between those that count as in a row, up to this many.
const MAX_FRAMES_BETWEEN: u64 = 8;

/// It may take this share of what the texel buffer can hold.
const SHARE_OF_TEXELS: u64 = 4;

#[derive(Default)]
pub(crate) struct Still {
    copy: Option<Arc<StillCopy>>,
    /// How often the patience has been doubled.
    setbacks: u32,
    /// How often in a row it was made again to hold more chunks, and did not. Each time doubles the wait.
    vain_tries: u32,
    /// The frames in a row that a copy would have served.
    missed: u64,
    /// The box around their damage.
    missed_area: Rect,
    frames_since_miss: u64,
    /// Whether this frame has used a copy, or asked for one.
    is_in_use: bool,
    /// The frames that the copy has served, and those since the last.
    served: u64,
    idle: u64,
}

struct StillCopy {
    /// Whole tiles.
    area: Rect,
    background: Wide,
    items: Vec<ItemName>,
}

impl Still {
    fn patience(&self) -> u64 {
        (MIN_PATIENCE << self.setbacks).min(MAX_PATIENCE)
    }

    /// How many of the list's items the copy stands for, if it serves.
    fn items_served(&self, list: &DrawList, cache: &Cache, bins: &Bins, background: Wide) -> Option<usize> {
        let copy =
            self.copy.as_ref().filter(|copy| copy.background == background && copy.holds(bins.bounds()))?;
        let shown = copy.items.iter().filter(|item| bins.may_touch(item.scissor)).copied();
        let count = shown.clone().count();
        (count > 0 && list.names(cache).take(count).eq(shown)).then_some(count)
    }

    /// Counts a frame that a copy would have served. Returns the area to copy, once that is worth it.
    fn miss(&mut self, damage: Rect) -> Option<Rect> {
        if self.served < FRAMES_TO_PAY && self.copy.as_ref().is_some_and(|copy| copy.holds(damage)) {
            (self.copy, self.setbacks) = (None, (self.setbacks + 1).min(MAX_PATIENCE.ilog2()));
        }
        (self.missed, self.frames_since_miss) = (self.missed + 1, 0);
        self.missed_area = self.missed_area.hull(damage);
        // The copy costs as much as this many of such frames.
        let area = self.missed_area.hull(self.copy.as_ref().map_or(Rect::EMPTY, |copy| copy.area));
        (self.missed >= self.patience().max(area.area() / damage.area() / 16)).then_some(area)
    }

    /// Does without a copy for a long while. Returns whether that could help this frame to fit.
    pub(super) fn give_up(&mut self) -> bool {
        let was_in_use = self.is_in_use;
        if was_in_use {
            *self = Self { setbacks: MAX_PATIENCE.ilog2(), ..Self::default() };
        }
        was_in_use
    }

    pub fn end_frame(&mut self) {
        (self.idle, self.frames_since_miss, self.is_in_use) =
            (self.idle + 1, self.frames_since_miss + 1, false);
        if self.frames_since_miss > MAX_FRAMES_BETWEEN {
            self.missed = 0;
            self.missed_area = Rect::EMPTY;
        }
        if self.idle > MAX_IDLE_FRAMES && self.copy.is_some() {
            *self = Self::default();
        }
    }
}

impl StillCopy {
    fn holds(&self, area: Rect) -> bool {
        self.area.intersect(area) == area
    }
}

/// What a frame does about the still chunks at the start of its list.
pub(super) enum Under {
    /// It paints them.
    Painted,
    /// It starts from these pixels, and the list's groups leave them out.
    Kept(View),
    /// They are worth copying in this area.
    Wanted(Rect),
}

impl Engine {
    /// Finds the groups of the engine's list, but for those that a copy stands for.
    pub(super) fn find_groups_over_still(&mut self, job: &Job, attempt: &Attempt) -> Under {
        let may_keep =
            matches!(job.subject, Subject::Canvas(_)) && job.underlay.is_none() && !attempt.is_split;
        let served = self.still.items_served(&self.list, &self.cache, &self.bins, job.background);
        // A backdrop is painted from the records under it.
        let may_keep = |engine: &Self| may_keep && !engine.list.has_backdrops(&engine.cache);
        if let Some(count) = served.filter(|_| may_keep(self))
            && let Some(key) = self.still.copy.as_ref().map(key_of)
            && let Some(view) = self.rasters(attempt).get(&key).map(|(entry, _)| entry.view)
        {
            self.list.find_groups(count, &self.cache, &self.bins);
            self.still.is_in_use = true;
            // More chunks have come to rest on it.
            if self.still.served >> self.still.vain_tries >= FRAMES_TO_PAY && self.has_much_still() {
                return Under::Wanted(view.rect);
            }
            let still = &mut self.still;
            (still.missed, still.missed_area, still.served, still.idle) =
                (0, Rect::EMPTY, still.served + 1, 0);
            if still.served == FRAMES_TO_PAY * still.patience() {
                still.setbacks = still.setbacks.saturating_sub(1);
            }
            return Under::Kept(view);
        }
        self.list.find_groups(0, &self.cache, &self.bins);
        if !self.has_much_still() || !may_keep(self) {
            return Under::Painted;
        }
        let most_words = u64::from(self.texel_sizes(attempt).1) / SHARE_OF_TEXELS;
        let area = self
            .still
            .miss(self.bins.bounds())
            .map(|area| in_whole(area, BIN).intersect(in_whole(job.size, TILE)));
        area.filter(|&area| View::words_of(area) <= most_words).map_or(Under::Painted, Under::Wanted)
    }

    /// Whether many of the groups that were found lie still under one that does not.
    fn has_much_still(&self) -> bool {
        self.list.groups().len() >= MIN_GROUPS && {
            let count = self.list.still_items(self.still.patience());
            count < self.list.len() && self.list.groups_before(count) >= MIN_GROUPS
        }
    }

    /// Paints the still chunks of an area into the texel buffer. It spoils the engine's list and bins.
    pub(super) fn copy_still(&mut self, job: &mut Job, area: Rect, attempt: &mut Attempt) -> Flow<()> {
        self.still.is_in_use = true;
        let old_count = self.still.copy.as_ref().filter(|old| old.area == area).map(|old| old.items.len());
        if let Some(old) = self.still.copy.take() {
            self.rasters(attempt).discard(key_of(&old));
        }
        // Before any work, as the buffer may have to grow.
        let range = self.rasters(attempt).allocate(View::words_of(area))?;
        let (mut region, routes) = (Region::default(), Routes::default());
        region.set([area], job.size);
        self.bins.set(&region, job.size);
        self.list_draws(job, region.bounds(), routes, false)?;
        // The copy may reach a backdrop that the damage does not.
        let has_backdrops = self.list.has_backdrops(&self.cache);
        self.list.truncate(if has_backdrops { 0 } else { self.list.still_items(self.still.patience()) });
        self.list.find_groups(0, &self.cache, &self.bins);
        let items: Vec<_> = self.list.names(&self.cache).collect();
        // A chunk that changes outside the damage can end it where the last one ended.
        let is_vain = old_count == Some(items.len()) && self.still.missed == 0;
        let vain_tries = if is_vain { self.still.vain_tries + 1 } else { 0 };
        let (list, bindings) = self.bind_rasters(job, &region, routes, attempt)?;
        let list = list.part(list.all(), area, [-area.x0, -area.y0], &bindings);
        let size = Rect::of_size(area.width(), area.height());
        self.paint_intermediate(&list, size, job.background, (range.start, &Program::default()), attempt)?;

        let copy = Arc::new(StillCopy { area, background: job.background, items });
        let (view, owner): (_, Weak<StillCopy>) = (View::dense(area, range.start), Arc::downgrade(&copy));
        let entry = Entry { range, view, base: Vec2::ZERO, covers: Bounds::EMPTY, moment: 0, owner };
        self.rasters(attempt).insert(key_of(&copy), entry);
        self.still = Still {
            copy: Some(copy),
            setbacks: self.still.setbacks,
            vain_tries,
            is_in_use: true,
            ..Still::default()
        };
        Ok(())
    }
}

fn key_of(copy: &Arc<StillCopy>) -> Key {
    Key::Still(Arc::as_ptr(copy).addr())
}

/// Grown to the cells of a grid.
fn in_whole(area: Rect, pitch: i32) -> Rect {
    let Rect { x0, y0, x1, y1 } = area.cells(pitch);
    Rect::new(x0 * pitch, y0 * pitch, x1 * pitch, y1 * pitch)
}
