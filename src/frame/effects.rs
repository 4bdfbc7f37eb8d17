//! Makes the pixels that a pass's records read: images, patterns, filtered layers and backdrops.
//!
//! 1. Find the records that read pixels. A backdrop may read beyond the damage, so list again until the list covers
//!    all that backdrops read.
//! 2. From back to front, look each raster up by its key. A missing image is uploaded. Any other missing raster is
//!    painted into the texel buffer by a pass of its own, and filtered there.
//! 3. Bind each record to its raster. Because of the order, all that lies under a backdrop is bound before it is
//!    painted.

use std::cell::RefCell;

use super::HAS_GPU;
use super::attempt::{Attempt, Flow, Output, Stop};
use super::backdrops::Beneath;
use super::backends::Backends;
use super::draws::Draws;
use super::images::check_shrunk_parts;
use super::job::Job;
use super::uses::{Use, whole};
use crate::base::wide::{self, Wide};
use crate::damage::{Bins, Region};
use crate::filter::{Program, Steps, View};
use crate::geometry::Rect;
use crate::prepare::{Binding, DrawList, Pass, Raster};
use crate::profile::routes::Routes;

/// What a list is painted over.
#[derive(Clone, Copy)]
pub(super) enum Ground {
    Color(Wide),
    /// Pixels that start at the origin, in memory that extends to whole tiles.
    Pixels(View),
}

/// What a filter starts from: a list that paints an area at the origin.
pub(super) struct Input {
    pub list: DrawList,
    pub ground: Ground,
    /// The texels of the host's frame, which lie under both the list and the ground.
    pub host: Option<std::ops::Range<u32>>,
    /// The pixels of the filter's side inputs.
    pub sides: Vec<View>,
}

/// Makes the pixels that records read. Nested content is listed in `draws`, which overwrites its list and bins.
pub(super) struct Effects<'a> {
    pub backends: &'a mut Backends,
    pub draws: &'a mut Draws,
}

impl Effects<'_> {
    /// Takes the list out of `draws`, and returns it with a binding for each raster. The list must have been made for
    /// `damage`. It grows beyond the damage where backdrops read further.
    pub fn bind_rasters(
        &mut self,
        job: &mut Job,
        damage: &Region,
        routes: Routes,
        attempt: &mut Attempt,
    ) -> Flow<(DrawList, Vec<Binding>)> {
        let mut region = Region::default();
        let mut listed = damage.area();
        let uses = loop {
            let uses = Use::find_all(
                &self.draws.list,
                &self.draws.cache,
                &self.draws.bins,
                damage,
                job.size,
                (job.depth == 0, self.backends.look.space),
            )?;
            if uses.iter().all(|used| used.backdrop.is_none()) {
                break uses;
            }
            let before = [damage.rects(), region.rects()].concat();
            region.set(before.into_iter().chain(uses.iter().map(Use::source)), job.size);
            if std::mem::replace(&mut listed, region.area()) == listed {
                break uses;
            }
            self.draws.bins.set(&region, job.size);
            self.draws.list_draws(self.backends, job, region.bounds(), routes, attempt.is_split)?;
        };
        check_shrunk_parts(&uses)?;
        let list = std::mem::take(&mut self.draws.list);
        let mut beneath = Beneath::of(&list, &self.draws.cache, &self.draws.bins, &uses);
        let mut bindings = Vec::new();
        self.filter_in_batches(&uses, job.size, job.depth, attempt)?;
        let host = self.host_under_blends(&list, &uses, job, attempt)?;
        for used in &uses {
            let (key, to_target) = match &used.raster {
                Raster::Image(image, level) => {
                    bindings.push(self.backends.bind_image(used, image, *level, attempt)?);
                    continue;
                }
                Raster::Host => {
                    bindings.extend(host.binding(used));
                    continue;
                }
                Raster::Pattern(drawn, size) => {
                    (self.drawn(drawn, [(*size).into(); 2], job.depth, attempt)?, None)
                }
                Raster::Filtered(drawn, window) => {
                    let key = self.drawn(drawn, used.wanted(*window, job.size), job.depth, attempt)?;
                    (key, Some(-used.to_own_pixels(*window)))
                }
                Raster::Backdrop(..) => {
                    let key = self.backdrop(used, (&list, &bindings), &mut beneath, job, attempt)?;
                    (key, Some(used.backdrop_base()))
                }
            };
            let (entry, serial) = self.backends.rasters(attempt).get(&key).expect("it was just made");
            let view = to_target
                .map_or(entry.view, |by| entry.view.moved(whole(entry.base + by)).cropped(used.needed));
            bindings.push(Binding {
                position: used.position,
                count: used.count,
                view,
                is_placed: to_target.is_some(),
                is_opaque: false,
                version: (serial, entry.moment),
            });
        }
        beneath.release(self.backends.rasters(attempt));
        Ok((list, bindings))
    }

    /// Paints the input in `areas[0]`, and runs the filter's steps on it. Returns the result, and the range of the
    /// texel buffer that holds the result.
    pub(super) fn paint_and_filter(
        &mut self,
        Input { list, ground, host, sides }: Input,
        steps: Option<&Steps>,
        areas: &[Rect],
        attempt: &mut Attempt,
    ) -> Flow<(View, std::ops::Range<u32>)> {
        // A filter that reads nothing still runs after a pass.
        let size = Rect::of_size(areas[0].width().max(1), areas[0].height().max(1));
        let rasters = RefCell::new(self.backends.rasters(attempt));
        let range = rasters.borrow_mut().allocate(View::words_of(size))?;
        let address = range.start;
        let source = View::dense(areas[0], range.start);
        let (mut program, view, range) = match steps {
            Some(steps) => {
                let allocate = |words| rasters.borrow_mut().allocate(words);
                let free = |range| rasters.borrow_mut().free(range);
                steps.schedule(areas, (source, range), &sides, allocate, free)?
            }
            None => (Program::default(), source, range),
        };
        if let Some(host) = &host {
            program.start_over(source, View::dense(areas[0], host.start));
        }
        self.paint_intermediate(&list, size, ground, (address, &program), attempt)?;
        if let Some(host) = host {
            self.backends.rasters(attempt).free(host);
        }
        Ok((view, range))
    }

    /// Paints a list into the texel buffer, at an address, and then runs a program there.
    pub fn paint_intermediate(
        &mut self,
        list: &DrawList,
        target: Rect,
        ground: Ground,
        intermediate: (u32, &Program),
        attempt: &mut Attempt,
    ) -> Flow<()> {
        let mut damage = Region::default();
        let mut bins = Bins::default();
        damage.set([target], target);
        bins.set(&damage, target);
        let cache = &self.draws.cache;
        let damage = &damage;
        let bins = &bins;
        let routes = Routes::default();
        let intermediate = Some(intermediate);
        let (background, under) = match ground {
            Ground::Color(color) => (color, None),
            Ground::Pixels(view) => (wide::CLEAR, Some(view)),
        };
        let pass = Pass {
            list,
            cache,
            background,
            under,
            is_straight: false,
            is_deep: true,
            is_float: self.backends.look.space.is_float,
            damage,
            bins,
            tiles: None,
            target,
            is_full: true,
            ends_frame: false,
            routes,
            intermediate,
            cancellation: &self.backends.cancellation,
        };
        match attempt.output {
            Output::Gpu(surface) => {
                let gpu = self.backends.gpu.as_mut().expect(HAS_GPU);
                gpu.paint(&pass, surface, &self.backends.route_modes, attempt.report)?
                    .map_err(Stop::Shortage)?;
            }
            Output::Cpu(_) => self.backends.cpu.paint_intermediate(&pass, &self.backends.workers),
        }
        pass.cancellation.check()?;
        attempt.report.count_intermediate(&pass);
        Ok(())
    }
}
