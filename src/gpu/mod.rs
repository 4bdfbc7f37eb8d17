//! The GPU back end. A frame is one upload, one pass of two dispatches, and one submit.

mod buffers;
mod device;
mod ledger;
mod pipelines;
mod plan;
mod ranges;
mod readback;
mod residency;
mod shaders;
mod uploads;

use std::sync::Arc;

use self::buffers::Buffers;
pub(crate) use self::device::Device;
use self::pipelines::Pipelines;
use self::plan::{Params, Plan};
use self::readback::Readback;
use self::shaders::{COARSE_THREADS, DISPATCH_ROW, STACK_LEVELS};
use self::uploads::{QUAD, Ring, Writer};
use crate::damage::{BIN, TILE};
use crate::error::{Result, ensure};
use crate::geometry::Rect;
use crate::pixels::Rows;
use crate::prepare::{GROUP, Pass, Slot};
use crate::report::Report;
use crate::routes::Routes;

const WORD: u64 = size_of::<u32>() as u64;

/// Deep layers get this much scratch. Tiles that would need more are painted in several dispatches.
const MAX_SPILL_BYTES: u64 = 16 << 20;

/// Pixels on the GPU that fine can write.
pub(crate) struct Surface {
    texture: ledger::Texture,
    bindings: wgpu::BindGroup,
}

impl Surface {
    pub fn size(&self) -> Rect {
        Rect::of_size(self.texture.width(), self.texture.height())
    }
}

pub(crate) enum Outcome {
    Submitted(u64),
    /// Nothing was done: the pass needs a buffer of this many bytes, which is over the limit.
    TooLarge {
        needed: u64,
        limit: u64,
    },
}

pub(crate) struct Painter {
    device: Arc<Device>,
    pipelines: Pipelines,
    buffers: Buffers,
    ring: Ring,
    plan: Plan,
    readback: Readback,
}

/// How a pass uses the scratch buffer.
struct ScratchLayout {
    entry_words: u32,
    coarse_bytes: u64,
    spill_levels: u32,
    tiles_per_dispatch: u32,
    bytes: u64,
}

impl Painter {
    /// The sizes are those that the buffers start at and may grow to. 0 means the default.
    pub fn new(device: Arc<Device>, initial_bytes: u64, max_bytes: u64) -> Result<Self> {
        let pipelines = Pipelines::new(&device)?;
        let buffers = Buffers::new(&device, &pipelines, initial_bytes, max_bytes)?;
        let (ring, plan, readback) = Default::default();
        Ok(Self { device, pipelines, buffers, ring, plan, readback })
    }

    pub fn check_size(&self, size: Rect) -> Result<()> {
        let (limit, Rect { x1: width, y1: height, .. }) = (self.device.limits.max_texture_dimension_2d, size);
        let fits = size.width().max(size.height()) <= limit;
        ensure!(fits, LimitExceeded, "width and height are {width} x {height}; this GPU's limit is {limit}");
        Ok(())
    }

    pub fn create_surface(&self, size: Rect) -> Result<Surface> {
        let texture = self.device.create_texture(size.width(), size.height())?;
        let bindings = self.pipelines.bind_output(&self.device, &texture);
        self.device.check().map(|()| Surface { texture, bindings })
    }

    /// Frees a dropped entry's room. What it shared stays until the next pass or [`Self::settle`].
    pub fn release(&mut self, slot: Slot) {
        self.buffers.residency.evict(slot);
    }

    /// Frees what nothing uses any more.
    pub fn settle(&mut self) {
        self.buffers.residency.evict_unused_sheets();
        self.buffers.drop_retired(&self.device);
        self.device.ledger.set_derived(self.buffers.residency.resident_bytes());
    }

    pub fn read(
        &mut self,
        surface: &Surface,
        rects: &[Rect],
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<()> {
        self.readback.read(&self.device, &surface.texture, rects, rows, report)
    }

    /// Submits a pass without waiting for it. Every size is known beforehand, so it cannot fall short.
    pub fn paint(&mut self, pass: &Pass, surface: &Surface, report: &mut Report) -> Result<Outcome> {
        report.lap(|report| &mut report.submit);
        self.plan.set_damage(pass);
        report.lap(|report| &mut report.damage_setup);
        self.plan.count_entries(pass);
        let routes = Routes::default().with(Routes::ROW_MASK, true).with(Routes::OPAQUE_PRUNE, true);
        let routes = routes.with(Routes::QUAD_SKIP, !pass.is_full);
        let (layout, limit) = (self.scratch_layout(pass, routes), self.buffers.limit);
        if layout.bytes > limit {
            return Ok(Outcome::TooLarge { needed: layout.bytes, limit });
        }
        self.buffers.fit_scratch(&self.device, &self.pipelines, layout.bytes)?;
        let outcome = match self.buffers.reserve(&self.device, &self.pipelines, pass, self.plan.quads()) {
            Ok(Ok(upload)) => self.submit(pass, surface, upload, routes, &layout).map(Outcome::Submitted),
            Ok(Err(needed)) => Ok(Outcome::TooLarge { needed, limit }),
            Err(error) => Err(error),
        };
        match outcome {
            Ok(Outcome::Submitted(_)) if report.is_profiled() => self.count(pass, routes, report),
            // What was claimed may never have reached the heap.
            Err(_) => self.buffers.residency.reset(self.buffers.heap.size()),
            Ok(_) => {}
        }
        self.settle();
        outcome
    }

    fn scratch_layout(&self, pass: &Pass, routes: Routes) -> ScratchLayout {
        let entry_words = GROUP as u32 * (1 + u32::from(routes.has(Routes::OPAQUE_PRUNE)));
        let coarse_bytes = self.plan.entry_count() * u64::from(entry_words) * WORD;
        let spill_levels = pass.list.depth().saturating_sub(STACK_LEVELS);
        let tile_bytes = u64::from(spill_levels) * (TILE * TILE) as u64 * WORD;
        let room = MAX_SPILL_BYTES.min(self.buffers.limit.saturating_sub(coarse_bytes));
        let tiles = room.checked_div(tile_bytes).unwrap_or(u64::MAX).clamp(1, self.plan.tile_count().into());
        let bytes = coarse_bytes + tiles * tile_bytes;
        ScratchLayout { entry_words, coarse_bytes, spill_levels, tiles_per_dispatch: tiles as u32, bytes }
    }

    fn submit(
        &mut self,
        pass: &Pass,
        surface: &Surface,
        (start, quads): (u32, u64),
        routes: Routes,
        layout: &ScratchLayout,
    ) -> Result<u64> {
        let (device, bytes) = (&*self.device, quads * QUAD);
        let fine = self.pipelines.fine(device, routes.has(Routes::PPT8))?;
        let staging = self.ring.take(device, bytes, self.buffers.with_room(bytes.max(1 << 16)))?;
        let residency = &mut self.buffers.residency;
        let mut writer = Writer::new(staging.buffer.slice(..bytes), start)?;
        residency.write_missing(pass.cache, &mut writer);
        let lists_start = writer.address();
        let mut params = Params {
            routes: routes.bits(),
            entry_words: layout.entry_words,
            spill: (layout.coarse_bytes / WORD) as u32,
            spill_levels: layout.spill_levels,
            ..self.plan.write(pass, residency, &mut writer)
        };
        residency.give_back(lists_start..writer.address());
        drop(writer);
        staging.buffer.unmap();

        let mut encoder = device.raw.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        encoder.copy_buffer_to_buffer(&staging.buffer, 0, &self.buffers.heap, u64::from(start) * QUAD, bytes);
        let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        compute.set_bind_group(0, &self.buffers.bindings, &[]);
        compute.set_bind_group(1, &surface.bindings, &[]);
        if params.entry_count > 0 {
            compute.set_pipeline(&self.pipelines.coarse);
            dispatch(&mut compute, &params, params.entry_count.div_ceil(COARSE_THREADS / GROUP as u32));
        }
        compute.set_pipeline(&fine);
        while params.first_tile < self.plan.tile_count() {
            params.tile_count = layout.tiles_per_dispatch.min(self.plan.tile_count() - params.first_tile);
            dispatch(&mut compute, &params, params.tile_count);
            params.first_tile += params.tile_count;
        }
        drop(compute);
        let id = device.submit(encoder.finish(), staging.buffer.slice(..bytes), pass.ends_frame)?;
        self.ring.put_back(staging, id);
        Ok(id)
    }

    fn count(&self, pass: &Pass, routes: Routes, report: &mut Report) {
        let tiles = u64::from(self.plan.tile_count());
        report.count_submission(pass.damage, pass.is_full, tiles);
        let counters = &mut report.counters;
        counters.gpu_timestamp_expected_submissions += 1;
        counters.gpu_timestamp_missing_submissions += 1;
        if pass.is_full {
            counters.canonical_segment_order_full_selected_attempts += 1;
            return;
        }
        let bins = pass.bins.damaged().map(|bin| Rect::cell(bin, BIN).intersect(pass.target).area());
        counters.coarse_prefix_pixels += bins.sum::<u64>();
        counters.sparse_coarse_active_bins_submissions += 1;
        counters.canonical_segment_order_sparse_selected_attempts += 1;
        counters.sparse_coarse_opaque_prune_submissions += u32::from(routes.has(Routes::OPAQUE_PRUNE));
        counters.sparse_segment_row_mask_submissions += u32::from(routes.has(Routes::ROW_MASK));
        if routes.has(Routes::QUAD_SKIP) {
            let (total, active) = (tiles * (TILE * TILE / 4) as u64, self.plan.active_quads(pass));
            counters.sparse_fine_quad_skip_submissions += 1;
            counters.sparse_fine_quad_total_quads += total;
            counters.sparse_fine_quad_active_quads += active;
            counters.sparse_fine_quad_skipped_quads += total - active;
        }
    }
}

fn dispatch(compute: &mut wgpu::ComputePass, params: &Params, workgroups: u32) {
    compute.set_immediates(0, bytemuck::bytes_of(params));
    compute.dispatch_workgroups(workgroups.min(DISPATCH_ROW), workgroups.div_ceil(DISPATCH_ROW), 1);
}
