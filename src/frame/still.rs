//! Keeps the pixels of the still chunks that lie under one that keeps changing, so that they are not painted again.
//!
//! Compositing runs from back to front with 16 bits a channel, so starting from such a copy gives the same bytes.
//! The copy is named by the items that it was painted from, and serves while a frame's list starts with those.

use std::sync::{Arc, Weak};

use kurbo::Vec2;

use super::attempt::{Attempt, Flow};
use super::backends::Backends;
use super::draws::Draws;
use super::effects::{Effects, Ground};
use super::job::{Job, Subject};
use super::rasters::{Entry, Key};
use crate::base::wide::Wide;
use crate::damage::{BIN, Bins, Region, TILE};
use crate::filter::{Program, View};
use crate::geometry::{Bounds, Rect};
use crate::prepare::{Cache, DrawList, ItemName};
use crate::profile::routes::Routes;

/// With fewer groups of records than this under the change, painting them costs little more than a copy.
const MIN_GROUPS: usize = 128;

/// The patience is the number of frames for which a chunk must have been still before it is copied. It doubles
/// whenever a copy goes out of date before it has served `FRAMES_TO_PAY` frames.
const MIN_PATIENCE: u64 = 2;
const MAX_PATIENCE: u64 = 256;
const FRAMES_TO_PAY: u64 = 8;

/// A copy is freed after this many frames that it does not serve.
const MAX_IDLE_FRAMES: u64 = 120;

/// Misses count as consecutive if at most this many frames, such as other canvases', come between them.
const MAX_FRAMES_BETWEEN: u64 = 8;

/// A copy may take one part in this many of the texel buffer's limit.
const SHARE_OF_TEXELS: u64 = 4;

#[derive(Default)]
pub(crate) struct Still {
    copy: Option<Arc<StillCopy>>,
    /// How often the patience has been doubled.
    setbacks: u32,
    /// How many times in a row the copy was remade to hold more chunks, and gained none. Each doubles the wait before
    /// the next try.
    vain_tries: u32,
    /// The frames in a row that a copy would have served.
    missed: u64,
    /// The box around the damage of those frames.
    missed_area: Rect,
    frames_since_miss: u64,
    /// Whether this frame has used a copy, or asked for one.
    is_in_use: bool,
    /// How many frames the copy has served, and how many have passed since it last served one.
    served: u64,
    idle: u64,
}

struct StillCopy {
    /// The area that was copied, in whole tiles.
    area: Rect,
    background: Wide,
    items: Vec<ItemName>,
}

impl Still {
    fn patience(&self) -> u64 {
        (MIN_PATIENCE << self.setbacks).min(MAX_PATIENCE)
    }

    /// How many items at the start of the list the copy replaces, or `None` if it cannot serve this frame.
    fn items_served(&self, list: &DrawList, cache: &Cache, bins: &Bins, background: Wide) -> Option<usize> {
        let copy =
            self.copy.as_ref().filter(|copy| copy.background == background && copy.holds(bins.bounds()))?;
        let mut names = list.names(cache).peekable();
        let mut count = 0;
        for item in copy.items.iter().filter(|item| bins.may_touch(item.scissor)) {
            match names.next_if_eq(item) {
                Some(_) => count += 1,
                // The list leaves out what is hidden within the damage, which the copy's larger area may show.
                None => list.would_hide(item, count, bins.bounds()).then_some(())?,
            }
        }
        (count > 0).then_some(count)
    }

    /// Counts a frame that a copy would have served. Returns the area to copy, once that is worth it.
    fn miss(&mut self, damage: Rect) -> Option<Rect> {
        if self.served < FRAMES_TO_PAY && self.copy.as_ref().is_some_and(|copy| copy.holds(damage)) {
            self.copy = None;
            self.setbacks = (self.setbacks + 1).min(MAX_PATIENCE.ilog2());
        }
        self.missed += 1;
        self.frames_since_miss = 0;
        self.missed_area = self.missed_area.hull(damage);
        // Wait for more misses if the area is large beside the damage, since the copy then costs many such frames.
        let area = self.missed_area.hull(self.copy.as_ref().map_or(Rect::EMPTY, |copy| copy.area));
        (self.missed >= self.patience().max(area.area() / damage.area() / 16)).then_some(area)
    }

    /// Drops the copy, and sets the patience to its maximum, if this frame uses a copy. Returns whether it does, in
    /// which case the frame may fit now.
    pub(super) fn give_up(&mut self) -> bool {
        let was_in_use = self.is_in_use;
        if was_in_use {
            *self = Self { setbacks: MAX_PATIENCE.ilog2(), ..Self::default() };
        }
        was_in_use
    }

    pub fn end_frame(&mut self) {
        self.idle += 1;
        self.frames_since_miss += 1;
        self.is_in_use = false;
        if self.frames_since_miss > MAX_FRAMES_BETWEEN {
            self.missed = 0;
            self.missed_area = Rect::EMPTY;
        }
        if self.idle > MAX_IDLE_FRAMES && self.copy.is_some() {
            *self = Self::default();
        }
    }

    /// Finds the groups of the list in `draws`, leaving out the items that the copy replaces.
    pub(super) fn find_groups(
        &mut self,
        backends: &mut Backends,
        draws: &mut Draws,
        job: &Job,
        attempt: &Attempt,
    ) -> Under {
        let may_keep =
            matches!(job.subject, Subject::Canvas(_)) && job.underlay.is_none() && !attempt.is_split;
        let served = self.items_served(&draws.list, &draws.cache, &draws.bins, job.background);
        // A backdrop is painted from the records under it.
        let may_keep = |draws: &Draws| may_keep && !draws.list.has_backdrops(&draws.cache);
        if let Some(count) = served.filter(|_| may_keep(draws))
            && let Some(key) = self.copy.as_ref().map(key_of)
            && let Some(view) = backends.rasters(attempt).get(&key).map(|(entry, _)| entry.view)
        {
            draws.list.find_groups(count, &draws.cache, &draws.bins);
            self.is_in_use = true;
            // More chunks have become still above the copy, so a new copy could hold them too.
            if self.served >> self.vain_tries >= FRAMES_TO_PAY && self.has_much_still(&draws.list) {
                return Under::Wanted(view.rect);
            }
            self.missed = 0;
            self.missed_area = Rect::EMPTY;
            self.served += 1;
            self.idle = 0;
            if self.served == FRAMES_TO_PAY * self.patience() {
                self.setbacks = self.setbacks.saturating_sub(1);
            }
            return Under::Kept(view);
        }
        draws.list.find_groups(0, &draws.cache, &draws.bins);
        if !self.has_much_still(&draws.list) || !may_keep(draws) {
            return Under::Painted;
        }
        let most_words = u64::from(backends.texel_sizes(attempt).1) / SHARE_OF_TEXELS;
        let area = self
            .miss(draws.bins.bounds())
            .map(|area| in_whole(area, BIN).intersect(in_whole(job.size, TILE)));
        area.filter(|&area| View::words_of(area) <= most_words).map_or(Under::Painted, Under::Wanted)
    }

    /// Whether many of the list's groups are still, and lie under an item that changes.
    fn has_much_still(&self, list: &DrawList) -> bool {
        list.groups().len() >= MIN_GROUPS && {
            let count = list.still_items(self.patience());
            count < list.len() && list.groups_before(count) >= MIN_GROUPS
        }
    }

    /// Paints the still chunks of an area into the texel buffer. This overwrites the list and bins in `draws`.
    pub(super) fn paint_copy(
        &mut self,
        backends: &mut Backends,
        draws: &mut Draws,
        job: &mut Job,
        area: Rect,
        attempt: &mut Attempt,
    ) -> Flow<()> {
        self.is_in_use = true;
        let old_count = self.copy.as_ref().filter(|old| old.area == area).map(|old| old.items.len());
        if let Some(old) = self.copy.take() {
            backends.rasters(attempt).discard(key_of(&old));
        }
        // Allocate before any work, because the attempt starts again if the buffer has to grow.
        let range = backends.rasters(attempt).allocate(View::words_of(area))?;
        let mut region = Region::default();
        let routes = Routes::default();
        region.set([area], job.size);
        draws.bins.set(&region, job.size);
        draws.list_draws(backends, job, region.bounds(), routes, false)?;
        // The copy may reach a backdrop that the damage does not.
        let has_backdrops = draws.list.has_backdrops(&draws.cache);
        draws.list.truncate(if has_backdrops { 0 } else { draws.list.still_items(self.patience()) });
        draws.list.find_groups(0, &draws.cache, &draws.bins);
        let items: Vec<_> = draws.list.names(&draws.cache).collect();
        // A chunk that changes outside the damage can make the new copy end at the same item as the old one.
        let is_vain = old_count == Some(items.len()) && self.missed == 0;
        let vain_tries = if is_vain { self.vain_tries + 1 } else { 0 };
        let mut effects = Effects { backends, draws };
        let (list, bindings) = effects.bind_rasters(job, &region, routes, attempt)?;
        let list = list.part(list.all(), area, [-area.x0, -area.y0], &bindings);
        let size = Rect::of_size(area.width(), area.height());
        effects.paint_intermediate(
            &list,
            size,
            Ground::Color(job.background),
            (range.start, &Program::default()),
            attempt,
        )?;

        let copy = Arc::new(StillCopy { area, background: job.background, items });
        let (view, owner): (_, Weak<StillCopy>) = (View::dense(area, range.start), Arc::downgrade(&copy));
        let entry = Entry { range, view, base: Vec2::ZERO, covers: Bounds::EMPTY, moment: 0, owner };
        backends.rasters(attempt).insert(key_of(&copy), entry);
        *self = Self {
            copy: Some(copy),
            setbacks: self.setbacks,
            vain_tries,
            is_in_use: true,
            ..Self::default()
        };
        Ok(())
    }
}

impl StillCopy {
    fn holds(&self, area: Rect) -> bool {
        self.area.intersect(area) == area
    }
}

/// What a frame does about the still chunks at the start of its list.
pub(super) enum Under {
    /// The frame paints them.
    Painted,
    /// The frame starts from these pixels, and the list's groups leave the chunks out.
    Kept(View),
    /// They are worth copying in this area.
    Wanted(Rect),
}

fn key_of(copy: &Arc<StillCopy>) -> Key {
    Key::Still(Arc::as_ptr(copy).addr())
}

/// Rounds an area outwards to a grid of this pitch.
fn in_whole(area: Rect, pitch: i32) -> Rect {
    let Rect { x0, y0, x1, y1 } = area.cells(pitch);
    Rect::new(x0 * pitch, y0 * pitch, x1 * pitch, y1 * pitch)
}
