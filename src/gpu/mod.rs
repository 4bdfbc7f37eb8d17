//! The GPU back end. An ordinary frame is one upload, one pass of up to three dispatches (clips, coarse and fine),
//! and one submit.
//!
//! `device` opens the GPU, submits to its queue and waits for it. `memory` owns the buffers and keeps them within the
//! budget. `paint` has the stages that paint, and `deliver` moves the finished pixels. [`Painter`] ties them
//! together: [`Painter::paint`] bounds a pass's work, chooses its routes, lays out its lists, reserves memory, then
//! uploads and dispatches. The shaders are in `shaders/`.

mod deliver;
mod device;
mod memory;
mod paint;

use std::sync::Arc;

use parking_lot::Mutex;

pub(crate) use self::deliver::mirror::Mirror;
pub(crate) use self::deliver::params::{
    Conversion, Fetch, HostLayout, HostParams, HostStage, MAX_DISPATCHES, Reading,
};
use self::deliver::{mirror, scroll};
pub use self::device::adapter::AdapterChoice;
#[cfg(debug_assertions)]
pub use self::device::injection::DeviceStep;
pub(crate) use self::device::instance::require_wayland;
pub use self::device::queue::QueueLock;
pub(crate) use self::device::scope::ErrorScope;
pub(crate) use self::device::{Device, Origin, refusal};
pub(crate) use self::memory::Shortage;
pub(crate) use self::memory::ledger::Counted;
use self::memory::uploads::{VEC4_BYTES, Writer, vec4s_of};
use self::memory::{Memory, Upload, ledger};
use self::paint::commands::Commands;
use self::paint::counters;
pub use self::paint::pipelines::{PipelineBuild, PipelineInfo};
use self::paint::pipelines::{Pipelines, Variant};
use self::paint::plan::{Params, Plan};
use self::paint::shaders::{COARSE_THREADS, GRID_SIDE};
pub use self::paint::timestamps::Fault;
use self::paint::timestamps::{MAX_PASSES, Spares};
pub(crate) use self::paint::timestamps::{Sample, TimedPass};
use self::paint::workload::{self, Workload};
use crate::base::error::{Result, ensure};
use crate::base::pixels::Rows;
use crate::base::workers::Workers;
use crate::filter::Operation;
use crate::geometry::Rect;
use crate::prepare::iterations::Iterations;
use crate::prepare::{GROUP, Pass, Slot};
use crate::profile::report::{Profile, Report};
use crate::profile::routes::planner::{self, Load};
use crate::profile::routes::{Route, RouteModes, Routes};
use crate::profile::stage::Stage;

/// A driver's compiler may count on as much stack as a main thread has.
const COMPILER_STACK: usize = 8 << 20;

/// What the host chose. `None` is the default.
pub(crate) struct Options {
    pub accepts_software: bool,
    pub adapter: AdapterChoice,
    pub pipeline_build: PipelineBuild,
    pub pipeline_cache: Option<std::path::PathBuf>,
    pub memory_budget: Option<u64>,
    pub initial_buffer_bytes: Option<u64>,
    pub max_buffer_bytes: Option<u64>,
}

/// Pixels on the GPU that fine can write.
pub(crate) struct Surface {
    texture: ledger::Texture,
    /// Whether its pixels are wide. Each then takes two texels, side by side, so that all surfaces have one format.
    pub is_deep: bool,
    bindings: wgpu::BindGroup,
    /// The binding through which scrolling reads the texture. It is made at the first scroll.
    as_source: Option<wgpu::BindGroup>,
    /// The mirror that the surface was last delivered to, and the bindings for delivering there again.
    to_mirror: Mutex<Option<(wgpu::Buffer, wgpu::BindGroup)>>,
}

impl Surface {
    pub fn size(&self) -> Rect {
        Rect::of_size(self.texture.width() >> u32::from(self.is_deep), self.texture.height())
    }

    /// The texels that hold these pixels.
    fn texels(&self, pixels: Rect) -> Rect {
        texels_of(pixels, self.is_deep)
    }
}

fn texels_of(pixels: Rect, is_deep: bool) -> Rect {
    Rect { x0: pixels.x0 << u32::from(is_deep), x1: pixels.x1 << u32::from(is_deep), ..pixels }
}

/// Paints prepared passes on one device, and owns the pipelines and the buffers for that.
pub(crate) struct Painter {
    device: Arc<Device>,
    workers: Arc<Workers>,
    pipelines: Pipelines,
    kernels: Option<mirror::Kernels>,
    memory: Memory,
    plan: Plan,
    workload: Workload,
    most_iterations: Iterations,
    spare_queries: Spares,
    spares: Vec<scroll::Spare>,
    texel_bytes_used: u64,
    /// The timestamps of the profiled submissions, until the caller takes them.
    pub samples: Vec<Sample>,
    pub fault: Option<Fault>,
}

impl Painter {
    pub fn new(device: Arc<Device>, workers: Arc<Workers>, options: &Options) -> Result<Self> {
        let pipelines = Pipelines::new(&device, options.pipeline_build, workers.count())?;
        let memory = Memory::new(&device, options);
        Ok(Self {
            workload: Workload::default(),
            most_iterations: workload::limits_of(device.raw.adapter_info().device_type),
            device,
            workers,
            pipelines,
            kernels: None,
            memory,
            plan: Default::default(),
            spare_queries: Default::default(),
            spares: Vec::new(),
            texel_bytes_used: 0,
            samples: Default::default(),
            fault: Default::default(),
        })
    }

    pub fn pipeline_info(&self) -> PipelineInfo {
        self.pipelines.info()
    }

    #[cfg(debug_assertions)]
    pub fn limit_iterations(&mut self, tile: u64, submission: u64) {
        self.most_iterations = Iterations {
            peak: tile.min(self.most_iterations.peak),
            total: submission.min(self.most_iterations.total),
        };
    }

    pub fn check_size(&self, size: Rect, is_deep: bool) -> Result<()> {
        let limit = self.device.limits.max_texture_dimension_2d;
        let Rect { x1: width, y1: height, .. } = size;
        let fits = texels_of(size, is_deep).width().max(size.height()) <= limit;
        let rest = if is_deep { ", and half that in width beyond 8-bit sRGB" } else { "" };
        ensure!(
            fits,
            LimitExceeded,
            "width and height are {width} x {height}; this GPU's limit is {limit}{rest}"
        );
        Ok(())
    }

    pub fn create_surface(&mut self, size: Rect, is_deep: bool) -> Result<Surface> {
        let size = texels_of(size, is_deep);
        if self.device.ledger.free() < 2 * ledger::texture_bytes(size) {
            self.release_spares();
        }
        let texture = self.memory.create_texture(&self.device, size)?;
        let bindings = self.pipelines.bind_output(&self.device, &texture);
        self.device.check().map(|()| Surface {
            texture,
            is_deep,
            bindings,
            as_source: None,
            to_mirror: Mutex::default(),
        })
    }

    pub fn destroy_surface(&mut self, surface: Surface) {
        self.release_spares();
        self.memory.retire(&self.device, surface);
    }

    /// Evicts the chunk in a cache slot. Its part of the heap is free after the next pass or [`Self::settle`].
    pub fn release(&mut self, slot: Slot) {
        self.memory.residency.evict(slot);
    }

    /// Frees what nothing uses any more.
    pub fn settle(&mut self) {
        self.memory.residency.free_evicted();
        self.memory.drop_retired(&self.device);
        self.device.ledger.set_derived(
            self.memory.residency.resident_bytes() + self.texel_bytes_used.min(self.memory.texel_bytes()),
        );
    }

    /// Frees every buffer. Frames make again what they need.
    pub fn trim(&mut self) {
        self.release_spares();
        self.memory.release_all(&self.device);
        self.plan = Default::default();
        self.workload = Default::default();
        self.spare_queries = Default::default();
    }

    pub fn read(
        &mut self,
        surface: &Surface,
        rects: &[Rect],
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<()> {
        self.memory.prepare_readback(&self.device)?;
        self.memory.readback.read(&self.device, surface, rects, rows, report)
    }

    /// Submits a pass without waiting for it. Every size is known beforehand, so a pass that does not fit returns a
    /// [`Shortage`] before anything is submitted.
    pub fn paint(
        &mut self,
        pass: &Pass,
        surface: &Surface,
        modes: &RouteModes,
        report: &mut Report,
    ) -> Result<Result<(), Shortage>> {
        self.plan.count_tiles(pass);
        let fits = self.workload.divide(pass, self.plan.tile_count(), self.most_iterations, &self.workers);
        if !fits || self.device.check_compiler().is_err() {
            return Ok(Err(Shortage::TooHeavy));
        }
        let is_plain = !pass.list.is_rich() && !pass.is_extended();
        let has_ppt8 = is_plain
            && !self.pipelines.is_on_its_way(Variant::Fine { has_eight_pixels: true, is_rich: false });
        let load = Load {
            tiles: self.plan.tile_count(),
            groups: pass.list.groups().len(),
            has_ppt8,
            clip_operations: self.plan.find_clips(pass),
        };
        let routes = planner::for_load(modes, pass.routes, &load);
        let routes = routes.with(Route::Ppt8, routes.has(Route::Ppt8) && !pass.is_extended());
        self.plan.lay_out(
            pass,
            routes,
            self.memory.scratch_share(&self.device),
            report.profile != Profile::Stages,
        );
        // One vec4 more holds the submission's id, which comes back with its timestamps.
        let reserved =
            self.memory.reserve(&self.device, pass, self.plan.vec4s(pass) + 1, self.plan.scratch_bytes());
        let outcome = reserved.and_then(|reserved| match reserved {
            Ok(upload) => self.submit(pass, surface, upload, routes, report).map(Ok),
            Err(shortage) => Ok(Err(shortage)),
        });
        match outcome {
            Ok(Ok(())) if report.is_profiled() && pass.intermediate.is_none() => {
                counters::count(pass, &self.plan, routes, report)
            }
            Ok(Ok(())) => {}
            _ => self.memory.abandon_pass(),
        }
        self.settle();
        outcome
    }

    fn submit(
        &mut self,
        pass: &Pass,
        surface: &Surface,
        upload: Upload,
        routes: Routes,
        report: &Report,
    ) -> Result<()> {
        let device = &*self.device;
        let operations = pass.intermediate.map_or(&[][..], |(_, program)| &program.operations);
        let mut pipeline =
            |is_needed: bool, variant| is_needed.then(|| self.pipelines.get(variant)).transpose();
        let clips = pipeline(routes.has(Route::ClipSingleGroup), Variant::Clips)?;
        let is_extended = pass.is_float || operations.iter().any(Operation::is_extended);
        let filter = pipeline(!operations.is_empty(), Variant::Filter { is_extended })?;
        let is_rich = pass.list.is_rich();
        let fine = self.pipelines.get(match pass.is_extended() {
            true => Variant::Extended,
            false => Variant::Fine { has_eight_pixels: routes.has(Route::Ppt8), is_rich },
        })?;
        let coarse = self.pipelines.get(Variant::Coarse)?;
        let staging = self.memory.staging(device, upload.bytes)?;
        let residency = &mut self.memory.residency;
        let lists_start =
            residency.write_missing(pass.cache, &staging.buffer, upload.start, &self.workers)?;
        let lists_offset = u64::from(lists_start - upload.start) * VEC4_BYTES;
        let mut writer = Writer::new(staging.buffer.slice(lists_offset..upload.bytes), lists_start)?;
        let mut params = Params { routes: routes.bits(), ..self.plan.write(pass, residency, &mut writer) };
        writer.write(&[device.timeline().newest() + 1]);
        residency.give_back(lists_start..writer.address());
        drop(writer);
        staging.buffer.unmap();

        let fault = self.fault.take_if(|_| cfg!(debug_assertions) && report.is_profiled());
        let is_timed = report.is_profiled() && fault != Some(Fault::NoTimestamps);
        let queries = is_timed.then(|| self.spare_queries.take(device)).flatten();
        let (heap, buffers) = self.memory.bind(device, &self.pipelines);
        let mut encoder = device.raw.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        encoder.copy_buffer_to_buffer(
            &staging.buffer,
            0,
            heap,
            u64::from(upload.start) * VEC4_BYTES,
            upload.bytes,
        );
        let mut commands =
            Commands::new(&mut encoder, [buffers, &surface.bindings], report.profile, queries.as_ref());
        if let Some(clips) = &clips {
            commands.dispatch(Some(Stage::Clips), clips, &params, 1);
        }
        if self.plan.runs_coarse() {
            let stage = (fault != Some(Fault::UnnamedStage)).then_some(Stage::Coarse);
            let workgroups = params.entry_count.div_ceil(COARSE_THREADS / GROUP as u32)
                + params.gridded_count.div_ceil(COARSE_THREADS / GRID_SIDE);
            commands.dispatch(stage, &coarse, &params, workgroups);
        }
        for (part, iterations) in self.workload.parts() {
            commands.reserve(device, *iterations, self.most_iterations.total)?;
            for tiles in self.plan.dispatches(part) {
                params.first_tile = tiles.start;
                params.tile_count = tiles.len() as u32;
                commands.dispatch(Some(Stage::Fine), &fine, &params, params.tile_count);
            }
        }
        let rounds = pass.intermediate.iter().flat_map(|(_, program)| program.rounds());
        for (round, filter) in rounds.zip(filter.iter().cycle()) {
            commands.reserve(
                device,
                round.iter().map(workload::iterations_of).sum(),
                self.most_iterations.total,
            )?;
            let stage = if round[0].is_blur() { Stage::Blur } else { Stage::Filter };
            params.operation_count = round.len() as u32;
            commands.dispatch(Some(stage), filter, &params, round.iter().map(Operation::workgroups).sum());
            params.operation += vec4s_of::<Operation>(round.len()) as u32;
        }
        let passes = commands.finish();
        let queries = queries.filter(|_| passes.len() <= MAX_PASSES);
        if let Some(queries) = queries.as_ref().filter(|_| fault != Some(Fault::StaleTimestamps)) {
            queries.copy_out(&mut encoder, passes.len(), &staging.buffer, upload.bytes - VEC4_BYTES);
        }
        let id = device.submit(encoder.finish(), staging.buffer.slice(..upload.bytes), pass.ends_frame)?;
        self.memory.ring.put_back(staging, id);
        self.pipelines.after_submitting();
        if report.is_profiled() {
            self.samples.push(Sample::request(
                device,
                id,
                report.profile,
                passes,
                queries,
                &self.spare_queries,
            ));
        }
        Ok(())
    }
}
