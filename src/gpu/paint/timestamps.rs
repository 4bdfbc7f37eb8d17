//! Times a submission's passes on the GPU, and reads the times once it is done.

use std::ops::Range;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use wgpu::BufferUsages;

use crate::base::error::Result;
use crate::gpu::Device;
use crate::gpu::memory::ledger::Buffer;
use crate::profile::metrics::OffscreenRenderTiming;
use crate::profile::report::Profile;
use crate::profile::stage::Stage;

/// The timestamps of a submission with more passes than this are reported as missing.
pub(crate) const MAX_PASSES: usize = 62;

const TICK_BYTES: u64 = size_of::<u64>() as u64;
const TIMES_BYTES: u64 = 2 * MAX_PASSES as u64 * TICK_BYTES;

/// A fault that tests can ask for, once.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The next profiled submission runs as if the device had no timestamps.
    NoTimestamps,
    /// The next profiled submission's times are never copied out, so that an older submission's are read.
    StaleTimestamps,
    /// The next profiled submission's coarse stage is dispatched without an id.
    UnnamedStage,
}

/// What one submission's timestamps are written to.
pub(crate) struct Queries {
    pub set: wgpu::QuerySet,
    resolved: Buffer,
    /// The times, then the id of the submission that they belong to.
    readable: Buffer,
}

/// Queries that no submission is using.
#[derive(Default)]
pub(crate) struct Spares(Arc<Mutex<Option<Queries>>>);

impl Spares {
    /// `None` if the device has no timestamps, or the budget no room for more of them.
    pub fn take(&self, device: &Device) -> Option<Queries> {
        if !device.raw.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        self.0.lock().take().or_else(|| Queries::new(device).inspect_err(|cause| log::warn!("{cause}")).ok())
    }
}

impl Queries {
    fn new(device: &Device) -> Result<Self> {
        let ty = wgpu::QueryType::Timestamp;
        let count = 2 * MAX_PASSES as u32;
        let set = device.raw.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        let create = |bytes, usage| device.create_buffer("touchup timestamps", bytes, usage);
        let resolved = create(TIMES_BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
        let readable = create(TIMES_BYTES + TICK_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        Ok(Self { set, resolved, readable })
    }

    /// Copies the times out, with the submission's id, which lies at `id_offset` in `staging`.
    pub fn copy_out(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        passes: usize,
        staging: &wgpu::Buffer,
        id_offset: u64,
    ) {
        encoder.resolve_query_set(&self.set, 0..2 * passes as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, 2 * passes as u64 * TICK_BYTES);
        encoder.copy_buffer_to_buffer(staging, id_offset, &self.readable, TIMES_BYTES, TICK_BYTES);
    }
}

/// A compute pass of a profiled submission.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PassContent {
    /// Set if the pass holds only one stage, and that stage has an id.
    pub stage: Option<Stage>,
    pub dispatches: u32,
}

/// A pass, and when it ran: in nanoseconds after its submission's first pass began.
#[derive(Clone, Debug)]
pub(crate) struct TimedPass {
    pub content: PassContent,
    pub span: Range<u64>,
}

/// One profiled submission's timestamps, which may not have arrived yet.
pub(crate) struct Sample {
    pub submission: u64,
    pub submitted_ns: u64,
    profile: Profile,
    passes: Vec<PassContent>,
    queries: Option<Queries>,
    spares: Weak<Mutex<Option<Queries>>>,
    is_mapped: Arc<OnceLock<bool>>,
    nanoseconds_per_tick: f64,
}

enum Reading {
    Times(Vec<TimedPass>),
    Stale,
    Missing,
}

impl Sample {
    /// Call once the submission is on the queue.
    pub(crate) fn request(
        device: &Device,
        submission: u64,
        profile: Profile,
        passes: Vec<PassContent>,
        queries: Option<Queries>,
        spares: &Spares,
    ) -> Self {
        let is_mapped = Arc::new(OnceLock::new());
        if let Some(queries) = &queries {
            let signal = Arc::clone(&is_mapped);
            queries
                .readable
                .map_async(wgpu::MapMode::Read, .., move |outcome| _ = signal.set(outcome.is_ok()));
        }
        let submitted_ns = device.timeline().now_ns();
        let spares = Arc::downgrade(&spares.0);
        let nanoseconds_per_tick = device.queue.get_timestamp_period().into();
        Self { submission, submitted_ns, profile, passes, queries, spares, is_mapped, nanoseconds_per_tick }
    }

    /// Whether the timestamps have arrived or never will, so that [`Self::collect`] gains nothing by waiting.
    pub fn is_ready(&self) -> bool {
        self.queries.is_none() || self.is_mapped.get().is_some()
    }

    fn read(&mut self) -> Reading {
        let Some(queries) = self.queries.take().filter(|_| self.is_mapped.get() == Some(&true)) else {
            return Reading::Missing;
        };
        let Ok(view) = queries.readable.get_mapped_range(..) else { return Reading::Missing };
        let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&view[..]);
        drop(view);
        queries.readable.unmap();
        if let Some(spares) = self.spares.upgrade() {
            *spares.lock() = Some(queries);
        }
        if ticks.last() != Some(&self.submission) {
            return Reading::Stale;
        }
        let ticks = &ticks[..2 * self.passes.len()];
        if !ticks.as_chunks().0.iter().all(|&[start, end]| ticks[0] <= start && start <= end) {
            return Reading::Missing;
        }
        // A pass may begin before the previous one has ended. The overlap is counted once, for the earlier pass.
        let mut latest = 0;
        let mut advance = |tick: u64| {
            latest = latest.max(((tick - ticks[0]) as f64 * self.nanoseconds_per_tick) as u64);
            latest
        };
        let passes = self.passes.iter().zip(ticks.as_chunks().0);
        let timed =
            passes.map(|(&content, &[start, end])| TimedPass { content, span: advance(start)..advance(end) });
        Reading::Times(timed.collect())
    }

    /// Adds the times to a frame's report, and returns the passes if they were timed.
    pub fn collect(mut self, timing: &mut OffscreenRenderTiming) -> Vec<TimedPass> {
        let reading = self.read();
        let by_stage = u32::from(self.profile == Profile::Stages);
        timing.gpu_timestamp_expected_submissions += 1;
        timing.gpu_dispatch_timestamp_expected_submissions += by_stage;
        let Reading::Times(passes) = reading else {
            timing.gpu_timestamp_missing_submissions += 1;
            timing.gpu_dispatch_timestamp_missing_submissions += by_stage;
            timing.gpu_dispatch_timestamp_stale_submissions +=
                by_stage * u32::from(matches!(reading, Reading::Stale));
            return Vec::new();
        };
        timing.gpu_timestamp_sampled_submissions += 1;
        timing.gpu_dispatch_timestamp_sampled_submissions += by_stage;
        for (index, pass) in passes.iter().enumerate() {
            let duration = pass.span.end - pass.span.start;
            timing.gpu_timestamp_pass_count += 1;
            timing.gpu_timestamp_pass_ns += duration;
            if index + 1 == passes.len() {
                timing.gpu_timestamp_last_pass_ns += duration;
                timing.gpu_timestamp_span_ns += pass.span.end;
            } else {
                timing.gpu_timestamp_other_pass_ns += duration;
            }
            if self.profile == Profile::Stages {
                count_stage(timing, pass.content, duration);
            }
        }
        passes
    }
}

fn count_stage(
    timing: &mut OffscreenRenderTiming,
    PassContent { stage, dispatches }: PassContent,
    duration: u64,
) {
    let Some(index) = stage.map(|stage| stage.id() as usize - 1) else {
        timing.gpu_dispatch_timestamp_unknown_duration_ns += duration;
        timing.gpu_dispatch_timestamp_unknown_dispatch_count += dispatches;
        return;
    };
    timing.gpu_dispatch_timestamp_present_stages |= 1 << index;
    timing.gpu_dispatch_timestamp_stage_duration_ns[index] += duration;
    timing.gpu_dispatch_timestamp_stage_dispatch_count[index] += dispatches;
}
