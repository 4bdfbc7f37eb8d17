//! The device, its fences, and the errors that it reports out of band.
//!
//! `adapter` chooses a GPU, and `queue` submits to it under the host's lock, if there is one. `background` runs the
//! thread that compiles pipelines, and `pipeline_cache` keeps them in a file. `scope` catches errors on a host's
//! wgpu device. `injection` makes a device fail in tests.
//! `instance` loads the drivers that `adapter` chooses from, and `drm` finds a GPU's nodes.

pub(super) mod adapter;
pub(super) mod background;
mod drm;

#[cfg(debug_assertions)]
pub(super) mod injection;
pub(super) mod instance;
pub(super) mod pipeline_cache;
pub(super) mod queue;
pub(super) mod scope;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use wgpu::DeviceType;

use self::pipeline_cache::PipelineCache;
use self::queue::{Queue, QueueLock};
use super::Options;
use super::memory::ledger::Ledger;
use crate::base::cancellation::Cancellation;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::profile::interludes::{self, Interlude};
use crate::profile::report::Phase;
use crate::profile::timeline::Timeline;

/// Sleeping on a fence costs tens of microseconds to wake from, so a wait first polls for this long.
const SPIN: Duration = Duration::from_millis(2);

/// How long a wait that has a timeout sleeps between two polls. It cannot sleep on the fence: if that times out just as
/// another thread sees the work finish, wgpu panics and drops its callbacks.
fn pause_after(waited: Duration) -> Duration {
    (waited / 16).clamp(Duration::from_micros(50), Duration::from_millis(2))
}

/// The sizes of the blocks that small allocations share. wgpu's default starts at 128 MiB.
const MEMORY_BLOCKS: std::ops::Range<u64> = (4 << 20)..(16 << 20);

/// Who opened a device.
pub(crate) enum Origin {
    /// Touchup, from this instance and adapter, which windows need.
    Own((wgpu::Instance, wgpu::Adapter)),
    /// The host, through Vulkan. The wgpu device around it is Touchup's.
    Vulkan,
    /// The host, through wgpu.
    Wgpu,
}

/// A device and its queue. Waiting on it takes no lock that painting holds.
pub(crate) struct Device {
    pub(super) raw: wgpu::Device,
    pub(super) queue: Queue,
    pub origin: Origin,
    pub(super) limits: wgpu::Limits,
    pub is_software: bool,
    pub(super) pipeline_cache: Option<PipelineCache>,
    pub ledger: Arc<Ledger>,
    /// The GPU's PCI vendor id and device id.
    pub ids: (u32, u32),
    pub name: String,
    timeline: Arc<Timeline>,
    /// Touchup's id and wgpu's index for each submission that may still be pending.
    indices: Mutex<VecDeque<(u64, wgpu::SubmissionIndex)>>,
    /// Locked for writing while wgpu uses the queue. A driver may hold up a submit for a whole frame, and wgpu's poll
    /// would block for that long, so [`Self::refresh`] does not poll then.
    submitting: RwLock<()>,
    /// Held for every use of the queue, and taken before `submitting`.
    using_queue: Mutex<()>,
    /// The id of the latest pass that was cut into several submissions.
    last_heavy: AtomicU64,
    pub(super) fault: Arc<Mutex<Option<Error>>>,
    #[cfg(debug_assertions)]
    injection: Mutex<injection::Injection>,
}

impl Device {
    /// Loses the device on purpose. wgpu's device is destroyed too, so that wgpu behaves as after a real loss,
    /// unless it is the host's.
    pub fn lose(&self) {
        *self.fault.lock() = Some(lost("the host asked for that"));
        if !matches!(self.origin, Origin::Wgpu) {
            self.raw.destroy();
        }
    }

    /// Notes a loss that a call past wgpu has met, and returns it.
    pub fn note_loss(&self, cause: &str) -> Error {
        self.fault.lock().insert(lost(cause)).clone()
    }

    /// Opens the adapter that the host chose.
    pub fn open(options: &Options, timeline: Arc<Timeline>) -> Result<Self> {
        let (instance, adapter) = options.adapter.find(options.accepts_software)?;
        let descriptor = Self::descriptor(adapter.features(), adapter.limits());
        let (raw, queue) = adapter::open(&adapter, &descriptor)?;
        Self::new(raw, queue, Origin::Own((instance, adapter)), options, timeline)
    }

    /// The device to request from an adapter with these features and limits.
    pub fn descriptor(features: wgpu::Features, limits: wgpu::Limits) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES
                | (features & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::PIPELINE_CACHE)),
            required_limits: usable(limits),
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: MEMORY_BLOCKS },
            ..Default::default()
        }
    }

    /// Takes a host's Vulkan device.
    pub fn borrow(
        raw: wgpu::Device,
        queue: wgpu::Queue,
        lock: Option<Arc<dyn QueueLock>>,
        options: &Options,
        timeline: Arc<Timeline>,
    ) -> Result<Self> {
        let mut device = Self::new(raw, queue, Origin::Vulkan, options, timeline)?;
        device.queue.lock = lock;
        Ok(device)
    }

    pub fn is_borrowed(&self) -> bool {
        !matches!(self.origin, Origin::Own(_))
    }

    pub fn raw(&self) -> &wgpu::Device {
        &self.raw
    }

    /// The raw queue. Do not submit through it, because a submit must hold the host's lock.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Keeps all other threads off the queue of a device that Touchup opened, as Vulkan asks for a present. They can
    /// still poll.
    pub fn with_raw_queue<T>(&self, work: impl FnOnce() -> T) -> T {
        let _using = interludes::lock(&self.using_queue);
        work()
    }

    /// The same for a call of wgpu's that waits until the device is idle, which would block a poll.
    pub fn with_queue<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_raw_queue(|| {
            let _submitting = self.submitting.write();
            work()
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.raw.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Wraps a device, whether Touchup opened it or the host did.
    pub fn new(
        raw: wgpu::Device,
        queue: wgpu::Queue,
        origin: Origin,
        options: &Options,
        timeline: Arc<Timeline>,
    ) -> Result<Self> {
        #[cfg(unix)]
        background::stop_at_exit()?;
        let fault = Arc::new(Mutex::new(None));
        if !matches!(origin, Origin::Wgpu) {
            handle_faults(&raw, &fault);
        }
        let info = raw.adapter_info();
        let limits = usable(raw.limits());
        let ids = (info.vendor, info.device);
        let is_software = info.device_type == DeviceType::Cpu;
        let name = info.name;
        let ledger = Arc::new(Ledger::new(options.memory_budget));
        let (indices, submitting) = Default::default();
        let mut device = Self {
            raw,
            queue: Queue::new(queue),
            origin,
            limits,
            is_software,
            pipeline_cache: None,
            ledger,
            ids,
            name,
            timeline,
            indices,
            submitting,
            using_queue: Mutex::new(()),
            last_heavy: AtomicU64::new(0),
            fault,
            #[cfg(debug_assertions)]
            injection: Mutex::default(),
        };
        let _shield = device.shield_host();
        let cache_folder = options.pipeline_cache.as_deref();
        device.pipeline_cache = cache_folder.and_then(|folder| PipelineCache::open(&device.raw, folder));
        Ok(device)
    }

    /// Fails if shaders can no longer be compiled. A software driver compiles a shader at its first dispatch, and
    /// crashes if `exit` has torn its compiler down.
    pub fn check_compiler(&self) -> Result<()> {
        match self.is_software && background::is_exiting() {
            true => Err(error!(Unsupported, "the process is exiting, and {} can compile no more", self.name)),
            false => Ok(()),
        }
    }

    /// Reports an error since the last check. A lost device stays lost.
    pub fn check(&self) -> Result<()> {
        let mut fault = self.fault.lock();
        let passing = fault.take_if(|error| !is_loss(error));
        passing.or_else(|| fault.clone()).map_or(Ok(()), Err)
    }

    /// Reports only a loss. Any other fault belongs to the thread that caused it.
    pub fn check_alive(&self) -> Result<()> {
        self.fault.lock().as_ref().filter(|error| is_loss(error)).cloned().map_or(Ok(()), Err)
    }

    pub(super) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Puts commands on the queue, without an id.
    pub(super) fn enqueue(&self, commands: wgpu::CommandBuffer) -> Result<wgpu::SubmissionIndex> {
        self.enqueue_all([commands])
    }

    /// Puts a part of a heavy pass on the queue. The pass's id comes with its last part.
    pub(super) fn enqueue_heavy(&self, commands: wgpu::CommandBuffer) -> Result<()> {
        self.last_heavy.store(self.timeline.newest() + 1, Ordering::Relaxed);
        self.enqueue(commands).map(drop)
    }

    fn enqueue_all(
        &self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> Result<wgpu::SubmissionIndex> {
        #[cfg(debug_assertions)]
        self.before(injection::DeviceStep::Submit)?;
        let _using = interludes::lock(&self.using_queue);
        let _phase = Interlude::of_submit(self.is_software, &self.timeline);
        let _submitting = self.submitting.write();
        let index = self.catching(|| self.queue.submit(commands));
        self.check().map(|()| index)
    }

    /// Submits part of a frame and returns its id. The staging buffer is then mapped again, which can finish only
    /// after the submission has, so the mapping's callback serves as the fence.
    pub(super) fn submit(
        &self,
        commands: wgpu::CommandBuffer,
        staging: wgpu::BufferSlice,
        ends_frame: bool,
    ) -> Result<u64> {
        let id = self.give_id(self.enqueue(commands)?, staging.size(), ends_frame);
        let timeline = Arc::clone(&self.timeline);
        staging.buffer().map_async(wgpu::MapMode::Write, .., move |_| timeline.complete(id));
        Ok(id)
    }

    /// Submits commands that upload nothing, and keeps `used` until they are complete.
    pub fn submit_unstaged(
        &self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
        used: impl Send + 'static,
        ends_frame: bool,
    ) -> Result<u64> {
        let submitted = self.enqueue_all(commands).map(|index| self.give_id(index, 0, ends_frame));
        let (id, timeline) = (submitted.as_ref().ok().copied(), Arc::clone(&self.timeline));
        // An error may be another thread's, and the commands then run all the same.
        self.queue.on_submitted_work_done(move || {
            drop(used);
            id.into_iter().for_each(|id| timeline.complete(id));
        });
        submitted
    }

    fn give_id(&self, index: wgpu::SubmissionIndex, staged_bytes: u64, ends_frame: bool) -> u64 {
        let mut indices = self.indices.lock();
        while indices.pop_front_if(|(id, _)| self.timeline.is_complete(*id)).is_some() {}
        let id = self.timeline.submit(staged_bytes, ends_frame);
        indices.push_back((id, index));
        id
    }

    /// Polls the fences without blocking. Does nothing while another thread submits, since the poll would block then.
    pub fn refresh(&self) -> Result<()> {
        let Some(_idle) = self.submitting.try_read() else { return Ok(()) };
        self.poll(wgpu::PollType::Poll)
    }

    fn index_of(&self, id: u64) -> Option<wgpu::SubmissionIndex> {
        self.indices.lock().iter().find(|entry| entry.0 == id).map(|entry| entry.1.clone())
    }

    pub fn wait(&self, id: u64, timeout: Option<Duration>) -> Result<()> {
        self.wait_until(|| self.timeline.is_complete(id), self.index_of(id), timeout)?;
        self.probe();
        self.check_alive()
    }

    /// Waits for a submission, for at most the timeout that the host has set for calls.
    pub fn wait_in_call(&self, id: u64) -> Result<()> {
        self.wait(id, self.timeout())
    }

    /// As [`Self::wait_in_call`], until the render is cancelled. The GPU then still finishes what it was given.
    pub fn wait_unless_cancelled(&self, id: u64, cancellation: &Cancellation) -> Result<()> {
        let is_over = || self.timeline.is_complete(id) || cancellation.is_requested();
        // Sleeping on the fence wakes soonest but cannot be stopped, so it is for waits that are known to be short.
        let may_be_long =
            self.is_software || !self.timeline.is_complete(self.last_heavy.load(Ordering::Relaxed));
        self.wait_until(is_over, self.index_of(id), self.timeout().or(may_be_long.then_some(Duration::MAX)))?;
        self.probe();
        self.check_alive()?;
        if self.timeline.is_complete(id) { Ok(()) } else { cancellation.check() }
    }

    pub fn timeout(&self) -> Option<Duration> {
        *self.timeline.timeout.lock()
    }

    /// Unless a submission is complete, sleeps as a wait of this length so far does. Returns whether it then is.
    #[cfg(unix)]
    pub fn nap(&self, id: u64, waited: Duration) -> Result<bool> {
        if !self.timeline.is_complete(id) {
            std::thread::sleep(pause_after(waited));
            self.refresh()?;
        }
        Ok(self.timeline.is_complete(id))
    }

    /// Waits until `is_done`, which a callback must make true once the submission `index` is complete.
    pub fn wait_until(
        &self,
        is_done: impl Fn() -> bool,
        index: Option<wgpu::SubmissionIndex>,
        timeout: Option<Duration>,
    ) -> Result<()> {
        #[cfg(debug_assertions)]
        self.before(injection::DeviceStep::Wait)?;
        let _waiting = (!is_done()).then(|| Interlude::of(Phase::SettleWait));
        let start = Instant::now();
        let mut is_first = true;
        while !is_done() {
            let waited = start.elapsed();
            if !std::mem::take(&mut is_first) && timeout.is_some_and(|timeout| waited >= timeout) {
                return Err(error!(Timeout, "the GPU was still working after the timeout of {waited:.1?}"));
            }
            // A software driver needs the core that spinning would take.
            if waited < SPIN && !self.is_software {
                self.refresh()?;
            } else if let Some(timeout) = timeout {
                std::thread::sleep(pause_after(waited).min(timeout.saturating_sub(waited)));
                self.refresh()?;
            } else {
                self.poll(wgpu::PollType::Wait { submission_index: index.clone(), timeout: None })?;
            }
        }
        // A lost device runs the callbacks of work that it never did.
        self.check_alive()
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check_alive()?;
        // wgpu panics here when the device is lost.
        match catch_unwind(AssertUnwindSafe(|| self.raw.poll(how))) {
            Ok(Ok(_) | Err(wgpu::PollError::Timeout)) => {}
            Ok(Err(cause)) => {
                return self.check_alive().and(Err(error!(Internal, "waiting for the GPU failed: {cause}")));
            }
            Err(_) => *self.fault.lock() = Some(lost("it failed during a wait")),
        }
        self.check_alive()
    }
}

/// Some of wgpu asserts that sizes fit 32 bits.
fn usable(limits: wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits { max_buffer_size: limits.max_buffer_size.min(u32::MAX.into()), ..limits }
}

/// Has wgpu put its errors in `fault`. Without a handler, it panics.
fn handle_faults(raw: &wgpu::Device, fault: &Arc<Mutex<Option<Error>>>) {
    let slot = Arc::clone(fault);
    raw.on_uncaptured_error(Arc::new(move |cause| {
        slot.lock().get_or_insert_with(|| refusal(cause));
    }));
    let slot = Arc::clone(fault);
    raw.set_device_lost_callback(move |_, cause| {
        let mut fault = slot.lock();
        if !fault.as_ref().is_some_and(is_loss) {
            *fault = Some(lost(&cause));
        }
    });
}

pub(crate) fn refusal(cause: wgpu::Error) -> Error {
    match cause {
        wgpu::Error::OutOfMemory { .. } => out_of_memory(),
        cause => error!(Internal, "the GPU refused a command: {cause}"),
    }
}

pub(super) fn out_of_memory() -> Error {
    error!(OutOfMemory, "the GPU is out of memory")
}

fn is_loss(error: &Error) -> bool {
    error.kind() == ErrorKind::DeviceLost
}

pub(super) fn lost(cause: &str) -> Error {
    error!(DeviceLost, "the GPU device was lost: {cause}")
}
