//! Finds the records of a list that read pixels, and which of those pixels a pass needs.

use std::ops::Range;

use kurbo::Vec2;

use crate::base::error::Result;
use crate::damage::{Bins, Region};
use crate::filter::Steps;
use crate::geometry::{Bounds, Rect};
use crate::prepare::{Cache, DrawList, Position, Raster, Record, flag};

/// A filter's coordinates are relative to a multiple of this, so that they stay small and every stride fits.
const GRID: f64 = 4096.0;

/// A filtered layer that is needed again is computed this far beyond the target, in case it moves.
const MARGIN: f64 = 128.0;

/// A record that reads a raster.
pub(crate) struct Use {
    pub position: Position,
    /// How many consecutive records this stands for. Only records that draw the same image are merged.
    pub count: usize,
    pub raster: Raster,
    /// Where the window of the record's cache entry lies on the target.
    corner: [i32; 2],
    /// The record's box, on the target or off it.
    pub area: Rect,
    /// The part that the damage shows, or that a later backdrop reads.
    pub needed: Rect,
    pub backdrop: Option<BackdropPlan>,
}

pub(crate) struct BackdropPlan {
    pub steps: Steps,
    pub areas: Vec<Rect>,
    /// Where the steps' origin lies among the backdrop's own pixels.
    pub base: Vec2,
    /// The pixels of the target that the backdrop reads.
    pub source: Rect,
}

pub(crate) fn grid_base(bounds: Bounds) -> Vec2 {
    (Vec2::new(bounds.x0, bounds.y0) / GRID).floor() * GRID
}

pub(crate) fn whole(Vec2 { x, y }: Vec2) -> [i32; 2] {
    [x as i32, y as i32]
}

impl Use {
    /// Finds a list's uses, and returns them from back to front. `bins` are those that the list was made for. If
    /// `is_padded`, backdrops treat the target's edge pixels as repeating outwards.
    pub fn find_all(
        list: &DrawList,
        cache: &Cache,
        bins: &Bins,
        damage: &Region,
        target: Rect,
        is_padded: bool,
    ) -> Result<Vec<Self>> {
        let mut uses = Vec::<Self>::new();
        let mut sources = Vec::new();
        let mut latest_raster = 0;
        for (position, record, shown) in
            records_backwards(list, cache, list.all().end, |it| !it.rasters.is_empty() && !it.is_one_image)
        {
            if let Some(next @ Self { raster: Raster::Image(..), .. }) = uses.last_mut()
                && (next.position, latest_raster) == ((position.0, position.1 + 1), record.raster())
            {
                next.position = position;
                next.count += 1;
                continue;
            }
            if record.raster() == 0 || !bins.may_touch(shown) {
                continue;
            }
            let group = &list.groups()[position.0];
            let raster = cache.get(group.slot).rasters[record.raster() as usize - 1].clone();
            let needed = match record.has(flag::FILTERED) {
                true => damage
                    .rects()
                    .iter()
                    .chain(&sources)
                    .fold(Rect::EMPTY, |hull, rect| hull.hull(shown.intersect(*rect))),
                false => shown,
            };
            if needed.is_empty() {
                continue;
            }
            let area = record.bounds().moved(group.corner);
            let mut used =
                Self { position, count: 1, raster, corner: group.corner, area, needed, backdrop: None };
            used.backdrop = used.plan_backdrop(target, is_padded)?;
            sources.extend(used.backdrop.as_ref().map(|plan| plan.source));
            uses.push(used);
            latest_raster = record.raster();
        }
        // An entry that draws only one image, as sprites do, is one use, so its records need not be visited.
        for (index, group) in
            list.groups().iter().enumerate().filter(|(_, group)| cache.get(group.slot).is_one_image)
        {
            let raster = cache.get(group.slot).rasters[0].clone();
            let area = group.scissor;
            let position = (index, group.records.start);
            let count = group.records.len();
            uses.push(Self {
                position,
                count,
                raster,
                corner: group.corner,
                area,
                needed: area,
                backdrop: None,
            });
        }
        uses.sort_by_key(|used| used.position);
        Ok(uses)
    }

    /// The offset from the target's pixels to the raster's. `window` is the window's position in the raster's pixels.
    pub fn to_own_pixels(&self, window: Vec2) -> Vec2 {
        window - Vec2::new(self.corner[0].into(), self.corner[1].into())
    }

    /// Two areas in a filtered layer's own pixels: what is needed now, and what is worth keeping if the layer is used
    /// again.
    pub fn wanted(&self, window: Vec2, target: Rect) -> [Bounds; 2] {
        let near = Bounds::from(target).inflated(MARGIN, MARGIN).intersect(self.area.into());
        [self.needed.into(), near].map(|bounds: Bounds| bounds.moved(self.to_own_pixels(window)))
    }

    /// Where the origin of a backdrop's steps lies on the target.
    pub fn backdrop_base(&self) -> Vec2 {
        match (&self.raster, &self.backdrop) {
            (Raster::Backdrop(_, _, window), Some(plan)) => plan.base - self.to_own_pixels(*window),
            _ => Vec2::ZERO,
        }
    }

    fn plan_backdrop(&self, target: Rect, is_padded: bool) -> Result<Option<BackdropPlan>> {
        let Raster::Backdrop(filter, transform, window) = &self.raster else { return Ok(None) };
        let to_own = self.to_own_pixels(*window);
        let base = grid_base(Bounds::from(self.needed).moved(to_own));
        let by = whole(to_own - base);
        let steps = Steps::new(filter, transform.then_translate(-base), is_padded)?;
        let areas = steps.areas(target.moved(by), self.needed.moved(by));
        let source = if areas[0].is_empty() { Rect::EMPTY } else { areas[0].moved(by.map(|by| -by)) };
        Ok(Some(BackdropPlan { steps, areas, base, source }))
    }
}

/// Adds to `listed` the areas that backdrops read beyond it. Returns whether any was added.
pub(crate) fn cover_backdrops(uses: &[Use], listed: &mut Vec<Rect>) -> bool {
    let before = listed.len();
    for source in uses.iter().filter_map(|used| Some(used.backdrop.as_ref()?.source)) {
        if !source.is_empty() && !listed.iter().any(|rect| rect.intersect(source) == source) {
            listed.push(source);
        }
    }
    listed.len() > before
}

/// The records that a backdrop sees, and whether they start inside an isolated layer.
pub(crate) fn below(list: &DrawList, cache: &Cache, backdrop: &Use) -> (Range<Position>, bool) {
    // A layer's push and pop records have the same box, so this filter keeps both or neither.
    let ends = records_backwards(list, cache, backdrop.position, |_| true)
        .filter(|(_, record, shown)| record.has(flag::PUSH | flag::POP) && shown.meets(backdrop.needed));
    let mut closed = 0;
    let mut open = ends.filter(|(_, record, _)| {
        let is_open = record.has(flag::PUSH) && closed == 0;
        closed = if record.has(flag::POP) { closed + 1 } else { u32::saturating_sub(closed, 1) };
        is_open
    });
    let end = open.next().expect("a backdrop has a layer of its own").0;
    match open.find(|(_, record, _)| record.has(flag::ISOLATED)) {
        Some(((group, record), ..)) => ((group, record + 1)..end, true),
        None => (list.all().start..end, false),
    }
}

/// The records before `end`, last first, in the entries that `wants` accepts. Each comes with the pixels that it may
/// touch.
fn records_backwards<'a>(
    list: &'a DrawList,
    cache: &'a Cache,
    end: Position,
    wants: impl Fn(&crate::prepare::Prepared) -> bool + 'a,
) -> impl Iterator<Item = (Position, &'a Record, Rect)> {
    let groups = list.groups().iter().enumerate().take(end.0 + 1).rev();
    groups.filter(move |(_, group)| wants(cache.get(group.slot))).flat_map(move |(index, group)| {
        let positions =
            group.records.clone().rev().map(move |record| (index, record)).filter(move |&at| at < end);
        positions.map(move |position| {
            let record = &cache.get(group.slot).records[position.1];
            (position, record, record.bounds().moved(group.corner).intersect(group.scissor))
        })
    })
}
