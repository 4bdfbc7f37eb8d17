//! Paints a recording into pixels of its own: a filtered layer, or a pattern's tile.

use std::ops::Range;
use std::sync::{Arc, Weak};

use kurbo::Vec2;

use super::attempt::{Attempt, Flow};
use super::effects::{Effects, Ground, Input};
use super::job::{Job, Nested, Subject};
use super::rasters::{Entry, Key, Rasters};
use super::uses::{grid_base, whole};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_EFFECT_NESTING, MAX_TARGET_SIZE};
use crate::base::wide;
use crate::damage::Region;
use crate::filter::{Grid, Source, Steps, View, with_sources};
use crate::geometry::{Bounds, Placement, Rect};
use crate::prepare::{DrawList, Drawn};
use crate::profile::routes::{Route, Routes};

/// A raster that is missing, and how to make it. Areas are relative to `base`.
pub(super) struct Wanted {
    pub key: Key,
    pub drawn: Arc<Drawn>,
    pub base: Vec2,
    pub steps: Option<Steps>,
    /// The area to paint, followed by the area that each step must produce.
    pub areas: Vec<Rect>,
    /// The box around all that the recording paints.
    content: Rect,
    covers: Bounds,
    moment: u64,
}

impl Wanted {
    /// The most words that painting and the filter's steps write.
    pub fn words(&self) -> u64 {
        self.areas.iter().copied().map(View::words_of).sum()
    }

    pub fn has_side_inputs(&self) -> bool {
        self.steps.as_ref().is_some_and(|steps| !steps.sides.is_empty())
    }

    pub fn keep(self, (view, range): (View, Range<u32>), rasters: &mut Rasters) {
        let owner: Weak<Drawn> = Arc::downgrade(&self.drawn);
        let entry = Entry { range, view, base: self.base, covers: self.covers, moment: self.moment, owner };
        rasters.insert(self.key, entry);
    }

    /// The area to paint, grown by what backdrops in the content read. Each backdrop may read the previous one's
    /// result, so their reaches add up.
    fn frame(&self) -> Rect {
        let mut reaches = Vec::new();
        self.drawn.content.for_each_backdrop(self.drawn.transform, &mut |_, filter, transform| {
            let region = filter.region().map(|region| region.transformed(transform).moved(-self.base));
            reaches.push((filter.influence(transform), region.unwrap_or(Bounds::EVERYWHERE)));
        });
        // Some primitives reach anywhere, but only within the filter's region.
        let frame = reaches.into_iter().rfold(Bounds::from(self.areas[0]), |frame, (influence, region)| {
            frame.hull(with_sources(frame, influence).intersect(region.inflated(2.0, 2.0).rounded_out()))
        });
        frame.pixels_within(self.content).hull(self.areas[0])
    }
}

impl Effects<'_> {
    fn key_of(&self, drawn: &Drawn) -> Key {
        let transform = drawn.transform.as_coeffs().map(f64::to_bits);
        let look = self.backends.look;
        Key::Drawn {
            content: drawn.content.id(),
            filter: drawn.filter.clone(),
            side: drawn.side,
            transform,
            look,
        }
    }

    /// Makes the raster unless it is kept, and returns its key. `pixels` holds the area that is needed now, and the
    /// larger area that is worth keeping if the layer is used again.
    pub(super) fn drawn(
        &mut self,
        drawn: &Arc<Drawn>,
        pixels: [Bounds; 2],
        depth: u32,
        attempt: &mut Attempt,
    ) -> Flow<Key> {
        let Some(wanted) = self.plan_drawn(drawn, pixels, attempt)? else { return Ok(self.key_of(drawn)) };
        self.backends.rasters(attempt).discard(wanted.key.clone());
        let area = wanted.areas[0];
        let frame = if wanted.areas[0].is_empty() { Rect::EMPTY } else { wanted.frame() };
        check_size(frame)?;
        let grid = Grid { transform: drawn.transform, base: wanted.base };
        let sides = match &wanted.steps {
            Some(steps) => self.side_inputs((steps, &wanted.areas), grid, Some(drawn), depth, attempt)?,
            None => Vec::new(),
        };
        let to_frame = [-frame.x0, -frame.y0];
        let size = Rect::of_size(frame.width(), frame.height());
        let offset = -wanted.base - Vec2::new(frame.x0.into(), frame.y0.into());
        let placement = Placement { local: drawn.transform, offset };
        let content = Nested { recording: Arc::clone(&drawn.content), placement, scissor: size };
        let made = self.with_nested(
            vec![content],
            [size, area.moved(to_frame)],
            depth,
            attempt,
            |effects, list, attempt| {
                let input = Input { list, ground: Ground::Color(wide::CLEAR), host: None, sides };
                effects.paint_and_filter(input, wanted.steps.as_ref(), &wanted.areas, attempt)
            },
        )?;
        wanted.keep(made, self.backends.rasters(attempt));
        Ok(self.key_of(drawn))
    }

    /// Makes the side inputs of a filter, and returns them in the coordinates of their steps. A backdrop has no `layer`,
    /// and no side inputs but pictures.
    pub(super) fn side_inputs(
        &mut self,
        (steps, areas): (&Steps, &[Rect]),
        grid: Grid,
        layer: Option<&Arc<Drawn>>,
        depth: u32,
        attempt: &mut Attempt,
    ) -> Flow<Vec<View>> {
        let mut views = Vec::new();
        for side in &steps.sides {
            let area = areas[side.step];
            if area.is_empty() {
                views.push(View::default());
                continue;
            }
            let transform = side.transform(grid.transform);
            let (drawn, depth) = match (&side.picture, layer) {
                (Some(picture), _) => (Drawn::new(&picture.0, None, transform), depth + 1),
                (None, layer) => {
                    let layer = Drawn::clone(layer.expect("only a layer is painted again"));
                    (Arc::new(Drawn { side: Some(side.node), transform, ..layer }), depth)
                }
            };
            let origin = side.origin(grid.base);
            let key = self.drawn(&drawn, [Bounds::from(area).moved(origin); 2], depth, attempt)?;
            let (entry, _) = self.backends.rasters(attempt).get(&key).expect("it was just made");
            views.push(entry.view.moved(whole(entry.base - origin)));
        }
        Ok(views)
    }

    /// Plans the raster. Returns `None` if the needed pixels are kept already, and protects them from eviction during
    /// this attempt.
    pub(super) fn plan_drawn(
        &mut self,
        drawn: &Arc<Drawn>,
        [needed, near]: [Bounds; 2],
        attempt: &Attempt,
    ) -> Result<Option<Wanted>> {
        let key = self.key_of(drawn);
        let moment = drawn.moment();
        let kept = self
            .backends
            .rasters(attempt)
            .peek(&key)
            .filter(|entry| entry.moment == moment)
            .map(|entry| entry.covers);
        if kept.is_some_and(|covers| covers.contains(needed)) {
            let owner: Weak<Drawn> = Arc::downgrade(drawn);
            self.backends.rasters(attempt).get(&key).expect("it was just seen").0.owner = owner;
            return Ok(None);
        }
        let covers = if kept.is_some() && !attempt.is_split { near.hull(needed) } else { needed };
        let base = grid_base(covers);
        let wanted = covers.moved(-base).pixels_within(Steps::EVERYWHERE);
        let content = drawn.content.bounds.transformed(drawn.transform).inflated(1.0, 1.0).rounded_out();
        let content = content.moved(-base).pixels_within(Steps::EVERYWHERE);
        let source = drawn.side.map_or(Source::Layer, Source::LayerForSide);
        let steps = drawn.filter.as_ref().map(|filter| {
            Steps::new(filter, Grid { transform: drawn.transform, base }, self.backends.look.space, source)
        });
        let steps = steps.transpose()?;
        let areas = steps.as_ref().map_or(Ok(vec![wanted]), |steps| steps.areas(content, wanted))?;
        Ok(Some(Wanted { key, drawn: Arc::clone(drawn), base, steps, areas, content, covers, moment }))
    }

    /// Lists `area` of some recordings in a frame of `size`, and passes `paint` the list, moved so that the area's
    /// corner is the origin. The cache then forgets the recordings.
    pub(super) fn with_nested<T>(
        &mut self,
        contents: Vec<Nested>,
        [size, area]: [Rect; 2],
        depth: u32,
        attempt: &mut Attempt,
        paint: impl FnOnce(&mut Self, DrawList, &mut Attempt) -> Flow<T>,
    ) -> Flow<T> {
        check_depth(depth)?;
        let count = contents.len();
        let list = if area.is_empty() {
            Ok(DrawList::default())
        } else {
            self.list_nested(contents, [size, area], depth, attempt)
        };
        let made = list.and_then(|list| paint(self, list, attempt));
        for index in 0..count {
            self.draws.cache.forget(Subject::nested_user(depth, index));
        }
        self.draws.release_dropped(self.backends);
        made
    }

    fn list_nested(
        &mut self,
        contents: Vec<Nested>,
        [size, area]: [Rect; 2],
        depth: u32,
        attempt: &mut Attempt,
    ) -> Flow<DrawList> {
        let mut damage = Region::default();
        damage.set([area], size);
        let job = &mut Job {
            subject: &mut Subject::Nested(contents),
            highlight: None,
            underlay: None,
            size,
            background: wide::CLEAR,
            is_straight: false,
            is_deep: true,
            damage: &damage,
            was_split: false,
            depth: depth + 1,
        };
        let routes = Routes::default().with(Route::TileBounds, true);
        self.draws.bins.set(&damage, size);
        self.draws.list_draws(self.backends, job, area, routes, attempt.is_split)?;
        let (list, bindings) = self.bind_rasters(job, &damage, routes, attempt)?;
        Ok(list.part(list.all(), area, [-area.x0, -area.y0], &bindings))
    }
}

fn check_depth(depth: u32) -> Result<()> {
    let is_within = depth < MAX_EFFECT_NESTING;
    ensure!(
        is_within,
        LimitExceeded,
        "filters and patterns nest deeper than the limit of {MAX_EFFECT_NESTING}"
    );
    Ok(())
}

fn check_size(area: Rect) -> Result<()> {
    let (width, height) = (area.width(), area.height());
    ensure!(
        width.max(height) <= MAX_TARGET_SIZE,
        LimitExceeded,
        "a filter would read {width} x {height} pixels; the limit is {MAX_TARGET_SIZE} a side"
    );
    Ok(())
}
