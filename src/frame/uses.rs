//! Finds the records of a list that read pixels, and which of those pixels a pass needs.

use kurbo::Vec2;

use crate::base::error::Result;
use crate::base::space::Space;
use crate::damage::{Bins, Region};
use crate::filter::{Grid, Source, Steps};
use crate::geometry::{Bounds, Rect};
use crate::prepare::{Cache, DrawList, Position, Prepared, Raster, Record, flag};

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
    (Vec2::new(bounds.x0, bounds.y0) / Steps::GRID).floor() * Steps::GRID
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
        (is_padded, space): (bool, Space),
    ) -> Result<Vec<Self>> {
        let mut uses = Vec::<Self>::new();
        let mut needs = Needs::of(damage, target);
        let mut latest_raster = 0;
        let reading = listed_records(list, cache, |it| !it.rasters.is_empty() && !it.is_one_image);
        for (position, record, shown) in reading.rev() {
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
            let needed =
                if record.has(flag::FILTERED | flag::SEES_HOST) { needs.within(shown) } else { shown };
            if needed.is_empty() {
                continue;
            }
            let area = record.bounds().moved(group.corner);
            let mut used =
                Self { position, count: 1, raster, corner: group.corner, area, needed, backdrop: None };
            used.backdrop = used.plan_backdrop(target, is_padded, space)?;
            needs.add(used.source());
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

    /// The pixels of the target that it reads. Only a backdrop reads any.
    pub fn source(&self) -> Rect {
        self.backdrop.as_ref().map_or(Rect::EMPTY, |plan| plan.source)
    }

    /// Where the origin of a backdrop's steps lies on the target.
    pub fn backdrop_base(&self) -> Vec2 {
        match (&self.raster, &self.backdrop) {
            (Raster::Backdrop(_, _, window), Some(plan)) => plan.base - self.to_own_pixels(*window),
            _ => Vec2::ZERO,
        }
    }

    fn plan_backdrop(&self, target: Rect, is_padded: bool, space: Space) -> Result<Option<BackdropPlan>> {
        let Raster::Backdrop(filter, transform, window) = &self.raster else { return Ok(None) };
        let to_own = self.to_own_pixels(*window);
        let base = grid_base(Bounds::from(self.needed).moved(to_own));
        let by = whole(to_own - base);
        let steps =
            Steps::new(filter, Grid { transform: *transform, base }, space, Source::Backdrop { is_padded })?;
        let areas = steps.areas(target.moved(by), self.needed.moved(by))?;
        let source = if areas[0].is_empty() { Rect::EMPTY } else { areas[0].moved(by.map(|by| -by)) };
        Ok(Some(BackdropPlan { steps, areas, base, source }))
    }
}

/// The pixels that a pass needs: its damage, and what its backdrops read.
struct Needs<'a> {
    damage: &'a [Rect],
    sources: Vec<Rect>,
    target: Rect,
    /// The rectangles that were too many to check one by one.
    rest: Option<Bins>,
}

impl<'a> Needs<'a> {
    const MAX_APART: usize = 64;

    fn of(damage: &'a Region, target: Rect) -> Self {
        Self { damage: damage.rects(), sources: Vec::new(), target, rest: None }
    }

    fn add(&mut self, source: Rect) {
        self.sources.extend((!source.is_empty()).then_some(source));
    }

    /// A box around the needed pixels in an area.
    fn within(&mut self, area: Rect) -> Rect {
        if self.damage.len() + self.sources.len() > Self::MAX_APART {
            let rest = self.rest.get_or_insert_with(|| Bins::empty(self.target));
            for rect in std::mem::take(&mut self.damage).iter().copied().chain(self.sources.drain(..)) {
                rest.add(rect.intersect(self.target));
            }
        }
        let rest = self.rest.as_ref().map_or(Rect::EMPTY, |rest| rest.damage_within(area));
        self.damage.iter().chain(&self.sources).fold(rest, |hull, rect| hull.hull(area.intersect(*rect)))
    }
}

/// A list's records, in the entries that `wants` accepts. Each comes with the pixels that it may touch.
pub(super) fn listed_records<'a>(
    list: &'a DrawList,
    cache: &'a Cache,
    wants: impl Fn(&Prepared) -> bool + 'a,
) -> impl DoubleEndedIterator<Item = (Position, &'a Record, Rect)> {
    let groups = list.groups().iter().enumerate();
    groups.filter(move |(_, group)| wants(cache.get(group.slot))).flat_map(move |(index, group)| {
        group.records.clone().map(move |at| {
            let record = &cache.get(group.slot).records[at];
            ((index, at), record, record.bounds().moved(group.corner).intersect(group.scissor))
        })
    })
}
