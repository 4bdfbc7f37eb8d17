//! Lists the draws that a damage region shows, and has the cache prepare them.

use super::backends::Backends;
use super::job::{Job, Nested, Subject};
use crate::base::error::Result;
use crate::damage::{Bins, Region, Tiles};
use crate::geometry::{Placement, Rect};
use crate::prepare::{Cache, DrawList, Hiding, Part, Reach, Request};
use crate::profile::routes::{Route, Routes, planner};

/// The ids under which the cache holds a submitted scene and the highlight. Chunks have higher ids.
const SUBMITTED: u64 = 0;
const HIGHLIGHT: u64 = 1;

/// After every this many requests, worker threads are woken so that they are ready to prepare them.
const REQUESTS_PER_CALL: usize = 32;

/// The prepared chunks, and the list of those that the pass under way draws.
#[derive(Default)]
pub(crate) struct Draws {
    pub cache: Cache,
    pub list: DrawList,
    /// The bins and the tiles that the pass's damage touches.
    pub bins: Bins,
    pub tiles: Tiles,
}

impl Draws {
    /// Sets `bins` to those that the damage touches. Returns the routes that the planner chooses for it.
    pub fn set_bins(
        &mut self,
        backends: &Backends,
        damage: &Region,
        target: Rect,
        is_full: bool,
        is_split: bool,
    ) -> Routes {
        self.bins.set(damage, target);
        let dense_pixels = Rect { x0: 0, y0: 0, ..damage.bounds() }.area();
        let facts = planner::Damage { is_full, is_split, pixels: damage.area(), dense_pixels };
        let routes = planner::for_damage(&backends.route_modes, &facts);
        if !routes.has(Route::ActiveBins) && backends.gpu.is_some() {
            self.bins.widen_to_origin();
        }
        routes
    }

    /// Lists and prepares the draws that `bins` touch. `bounds` is the box around the damage. Returns the routes that
    /// were really taken.
    pub fn list_draws(
        &mut self,
        backends: &mut Backends,
        job: &mut Job,
        bounds: Rect,
        routes: Routes,
        is_split: bool,
    ) -> Result<Routes> {
        let routes = self.list_items(backends, job, bounds, routes, is_split, |_| ())?;
        self.list.find_groups(0, &self.cache, &self.bins);
        Ok(routes)
    }

    /// As [`Self::list_draws`], without finding the groups. This thread runs `own_work` while others prepare.
    pub fn list_items(
        &mut self,
        backends: &mut Backends,
        job: &mut Job,
        bounds: Rect,
        routes: Routes,
        is_split: bool,
        own_work: impl FnOnce(&mut Tiles),
    ) -> Result<Routes> {
        let is_one_off = !matches!(job.subject, Subject::Canvas(_)) && routes.has(Route::TileBounds);
        self.list.clear();
        self.cache.look = backends.look;
        let mut asked = 0usize;
        let workers = &backends.workers;
        let mut fits = Ok(());
        let mut add = |request: &Request, part: Part| {
            asked += 1;
            if let Some(Err(cause)) = request.recording.map(|recording| recording.check_fit()) {
                fits = Err(cause);
            }
            if asked.is_multiple_of(REQUESTS_PER_CALL) {
                workers.rouse(self.cache.threads_wanted());
            }
            let reach = if is_split && request.scissor.intersect(bounds) != request.scissor {
                // In a split frame, a chunk may be too large for the heap on its own.
                Reach::OnlyDamage(bounds)
            } else if is_one_off {
                Reach::DamageUnlessKept(request.scissor.intersect(bounds))
            } else if routes.has(Route::TileBounds) && is_far_larger(request, bounds) {
                Reach::DamageIfFleeting { target: job.size, damage: bounds }
            } else {
                Reach::Around(job.size)
            };
            self.list.push(self.cache.request(request, reach), part, request.scissor);
        };
        let whole = |user, recording, placement| Request {
            user,
            recording: Some(recording),
            layer_alpha: None,
            is_see_through: false,
            is_isolated: false,
            placement,
            scissor: job.size,
        };
        let mut hiding = Hiding::new();
        match job.subject {
            Subject::Canvas(chunks) => hiding = chunks.for_each_request(&self.bins, &mut add),
            Subject::Scene(recording, _) => {
                add(&whole(SUBMITTED, recording, Placement::IDENTITY), Part::Drawing)
            }
            Subject::Nested(contents) => {
                for (index, Nested { recording, placement, scissor }) in contents.iter().enumerate() {
                    let request = whole(Subject::nested_user(job.depth - 1, index), recording, *placement);
                    add(&Request { scissor: *scissor, ..request }, Part::Drawing);
                }
            }
        }
        if let Some(tint) = &job.highlight {
            add(&whole(HIGHLIGHT, tint, Placement::IDENTITY), Part::Drawing);
        }
        self.list.hiding = hiding;
        let is_limited_to_damage = self.cache.has_jobs_limited_to_damage();
        let frame = (&self.bins, &backends.cancellation);
        let prepared = self.cache.prepare(frame, &backends.workers, || own_work(&mut self.tiles));
        self.release_dropped(backends);
        fits.and(prepared)?;
        Ok(routes.with(Route::TileBounds, is_limited_to_damage))
    }

    /// Frees what the back ends hold for the entries that the cache has dropped.
    pub fn release_dropped(&mut self, backends: &mut Backends) {
        for slot in self.cache.take_dropped() {
            if let Some(gpu) = &mut backends.gpu {
                gpu.release(slot);
            }
            backends.cpu.strips.release(slot);
        }
    }
}

/// Whether preparing all of a request would cost far more than this damage does, as when a host records
/// its whole interface into one chunk.
fn is_far_larger(request: &Request, damage: Rect) -> bool {
    const MUCH_WORK: u64 = 2000;
    request.scissor.area() > 8 * request.scissor.intersect(damage).area()
        && request.recording.is_some_and(|recording| recording.extent.work > MUCH_WORK)
}
