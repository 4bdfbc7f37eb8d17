//! Makes the pixels that a pass's records read: images, patterns, filtered layers and backdrops.
//!
//! 1. Find the records that read pixels. A backdrop may read beyond the damage, so list again until the list covers
//!    all that backdrops read.
//! 2. From back to front, look each raster up by its key. A missing image is uploaded. Any other missing raster is
//!    painted into the texel buffer by a pass of its own, and filtered there.
//! 3. Bind each record to its raster. Because of the order, all that lies under a backdrop is bound before it is
//!    painted.

use std::cell::RefCell;
use std::sync::Weak;

use kurbo::{Affine, Vec2};

use super::HAS_GPU;
use super::attempt::{Attempt, Flow, Output, Stop};
use super::backends::Backends;
use super::draws::Draws;
use super::job::Job;
use super::rasters::{Entry, Key};
use super::uses::{Use, below, cover_backdrops, whole};
use crate::base::wide::{self, Wide};
use crate::damage::{Bins, Region};
use crate::filter::{Program, Steps, View};
use crate::geometry::{Bounds, Rect};
use crate::prepare::{Binding, DrawList, Pass, Raster};
use crate::profile::routes::Routes;

/// What a filter starts from: a list that paints an area at the origin, over a background.
pub(super) struct Input {
    pub list: DrawList,
    pub background: Wide,
    /// The texels of the host's frame, which lie under both the list and the background.
    pub under: Option<std::ops::Range<u32>>,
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
        let mut listed = damage.rects().to_vec();
        let mut region = Region::default();
        let uses = loop {
            let uses = Use::find_all(
                &self.draws.list,
                &self.draws.cache,
                &self.draws.bins,
                damage,
                job.size,
                job.depth == 0,
            )?;
            if !cover_backdrops(&uses, &mut listed) {
                break uses;
            }
            region.set(listed.iter().copied(), job.size);
            self.draws.bins.set(&region, job.size);
            self.draws.list_draws(self.backends, job, region.bounds(), routes, attempt.is_split)?;
        };
        let list = std::mem::take(&mut self.draws.list);
        let mut bindings = Vec::new();
        self.filter_in_batches(&uses, job.size, job.depth, attempt)?;
        for used in &uses {
            let (key, to_target) = match &used.raster {
                Raster::Image(image, level) => {
                    bindings.push(self.backends.bind_image(used, image, *level, attempt)?);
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
                    (self.backdrop(used, &list, &bindings, job, attempt)?, Some(used.backdrop_base()))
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
        Ok((list, bindings))
    }

    /// Paints and filters what lies under a backdrop, unless the result is kept. The key identifies every input, so a
    /// kept result is never out of date.
    fn backdrop(
        &mut self,
        used: &Use,
        list: &DrawList,
        bindings: &[Binding],
        job: &mut Job,
        attempt: &mut Attempt,
    ) -> Flow<Key> {
        let (Raster::Backdrop(filter, transform, _), Some(plan)) = (&used.raster, &used.backdrop) else {
            unreachable!("a backdrop's use has its plan")
        };
        let (range, is_isolated) = below(list, &self.draws.cache, used);
        let background = if is_isolated { wide::CLEAR } else { job.background };
        let underlay = job.underlay.as_deref_mut().filter(|_| !is_isolated && !plan.source.is_empty());
        let part = list.part(range.clone(), plan.source, [-plan.source.x0, -plan.source.y0], bindings);
        let key = Key::Backdrop(filter.clone(), {
            let pair = |[low, high]: [i32; 2]| u64::from(low as u32) | u64::from(high as u32) << 32;
            let edges = |rect: Rect| [[rect.x0, rect.y0], [rect.x1, rect.y1]].map(pair);
            let placed: Affine = transform.then_translate(-plan.base);
            let mut numbers = vec![bytemuck::cast(background), underlay.as_ref().map_or(0, |it| it.serial)];
            numbers.extend(placed.as_coeffs().map(f64::to_bits));
            numbers.extend(plan.areas.iter().copied().flat_map(edges));
            for group in part.groups() {
                let records = pair([group.records.start as i32, group.records.end as i32]);
                numbers.extend([
                    self.draws.cache.batch(group.slot),
                    group.slot as u64,
                    records,
                    pair(group.corner),
                ]);
                numbers.extend(edges(group.scissor));
            }
            let read = bindings.iter().filter(|binding| {
                range.contains(&binding.position)
                    && list.groups()[binding.position.0].scissor.meets(plan.source)
            });
            numbers.extend(read.flat_map(|binding| [binding.version.0, binding.version.1]));
            numbers
        });
        if self.backends.rasters(attempt).get(&key).is_none() {
            let under = underlay
                .map(|it| it.fetch(self.backends, [plan.source, used.needed], attempt))
                .transpose()?;
            let (view, range) = self.paint_and_filter(
                Input { list: part, background, under },
                Some(&plan.steps),
                &plan.areas,
                attempt,
            )?;
            let base = Vec2::ZERO;
            let covers = Bounds::EMPTY;
            let owner = Weak::<()>::new();
            self.backends
                .rasters(attempt)
                .insert(key.clone(), Entry { range, view, base, covers, moment: 0, owner });
        }
        Ok(key)
    }

    /// Paints the input in `areas[0]`, and runs the filter's steps on it. Returns the result, and the range of the
    /// texel buffer that holds the result.
    pub(super) fn paint_and_filter(
        &mut self,
        Input { list, background, under }: Input,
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
                steps.schedule(areas, (source, range), allocate, |range| rasters.borrow_mut().free(range))?
            }
            None => (Program::default(), source, range),
        };
        if let Some(under) = &under {
            program.start_over(source, View::dense(areas[0], under.start));
        }
        self.paint_intermediate(&list, size, background, (address, &program), attempt)?;
        if let Some(under) = under {
            self.backends.rasters(attempt).free(under);
        }
        Ok((view, range))
    }

    /// Paints a list into the texel buffer, at an address, and then runs a program there.
    pub fn paint_intermediate(
        &mut self,
        list: &DrawList,
        target: Rect,
        background: Wide,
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
        let pass = Pass {
            list,
            cache,
            background,
            under: None,
            is_straight: false,
            damage,
            bins,
            tiles: None,
            target,
            is_full: true,
            ends_frame: false,
            routes,
            intermediate,
        };
        match attempt.output {
            Output::Gpu(surface) => {
                let gpu = self.backends.gpu.as_mut().expect(HAS_GPU);
                gpu.paint(&pass, surface, &self.backends.route_modes, attempt.report)?
                    .map_err(Stop::Shortage)?;
            }
            Output::Cpu(_) => self.backends.cpu.paint_intermediate(&pass, &self.backends.workers),
        }
        attempt.report.count_intermediate(&pass);
        Ok(())
    }
}
