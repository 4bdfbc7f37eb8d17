//! The buffers, and how they grow, shrink and share the budget.
//!
//! The stages use three buffers: the *heap* has what the CPU uploads, the *scratch* what one stage writes for
//! another, and the *texel buffer* images and filtered pixels. `ledger` counts every allocation against the budget,
//! `residency` tracks what is in the heap, and `uploads` has the staging buffers that fill it.
//!
//! What the targets leave of the budget is the *room*. The texel buffer takes up to three quarters of it. The scratch
//! takes an eighth of what remains, or more if a pass needs that. The heap takes at most half of the rest, so that
//! the other half can stage an upload of the whole heap.

pub(super) mod ledger;
pub(super) mod residency;
pub(super) mod uploads;

use wgpu::BufferUsages;

use self::ledger::{Buffer, Texture, texture_bytes};
use self::residency::Residency;
use self::uploads::{Ring, Staging, VEC4_BYTES};
use super::deliver::readback::{self, Readback};
use super::paint::pipelines::Pipelines;
use super::{Device, Options};
use crate::base::error::{Result, ensure};
use crate::base::spike::Spike;
use crate::geometry::Rect;
use crate::prepare::Pass;

const DEFAULT_INITIAL_BYTES: u64 = 1 << 20;
const MIN_BYTES: u64 = 256;
const MIN_STAGING_BYTES: u64 = 1 << 16;
const MAX_TEXEL_UPLOAD: u64 = 8 << 20;

/// The shaders count words in 32 bits.
const MAX_BYTES: u64 = 1 << 31;

/// Targets must leave this much room, which holds the widest row of a readback.
pub(super) const MIN_ROOM: u64 = 1 << 16;

/// Why a pass does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shortage {
    /// The pass needs a larger memory budget. Both numbers are bytes.
    Budget { needed: u64, budget: u64 },
    /// The pass needs a single buffer that is larger than the host allows. Both numbers are bytes.
    Buffer { needed: u64, limit: u64 },
    /// The pass needs a single buffer that is larger than the device allows. If splitting the pass does not help, the
    /// CPU must stand in.
    TooLarge,
    /// A tile is too heavy for the GPU, so the CPU must stand in.
    TooHeavy,
}

/// The range of the heap that a pass's upload goes to.
#[derive(Clone, Copy)]
pub(super) struct Upload {
    pub start: u32,
    pub bytes: u64,
}

/// A buffer that exists only while it is needed.
#[derive(Default)]
struct Elastic {
    buffer: Option<Buffer>,
    spike: Spike,
}

impl Elastic {
    fn size(&self) -> u64 {
        self.buffer.as_ref().map_or(0, |buffer| buffer.size())
    }
}

pub(super) struct Memory {
    /// The derived cache, and each frame's lists.
    heap: Elastic,
    /// What the stages write.
    scratch: Elastic,
    /// Images, and the pixels that filters work on.
    pub texels: Option<Buffer>,
    bindings: Option<wgpu::BindGroup>,
    pub residency: Residency,
    pub ring: Ring,
    pub readback: Readback,
    /// What is no longer wanted, with the last submission that may use it.
    retired: Vec<(u64, Box<dyn Send>)>,
    initial: u64,
    /// The largest that one buffer may be.
    limit: u64,
    /// Whether the host set that limit, below the device's.
    is_hosts_limit: bool,
}

impl Memory {
    pub fn new(device: &Device, options: &Options) -> Self {
        let limits = &device.limits;
        let most = MAX_BYTES.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
        let limit = options.max_buffer_bytes.unwrap_or(most).clamp(MIN_BYTES, most) / VEC4_BYTES * VEC4_BYTES;
        let initial = options.initial_buffer_bytes.unwrap_or(DEFAULT_INITIAL_BYTES).clamp(MIN_BYTES, limit);
        Self {
            heap: Default::default(),
            scratch: Default::default(),
            texels: None,
            bindings: Default::default(),
            residency: Default::default(),
            ring: Default::default(),
            readback: Default::default(),
            retired: Default::default(),
            initial,
            limit,
            is_hosts_limit: options.max_buffer_bytes.is_some_and(|bytes| bytes < most),
        }
    }

    /// The size to give a buffer that needs this much, so that it seldom grows again.
    fn roomy(&self, bytes: u64, most: u64) -> u64 {
        bytes.max(self.initial).next_power_of_two().min(most) / VEC4_BYTES * VEC4_BYTES
    }

    /// What the scratch may take without crowding the heap.
    pub fn scratch_share(&self, device: &Device) -> u64 {
        (self.room(device) / 8).min(self.limit)
    }

    /// Sizes the buffers for a pass, and claims the chunks that it paints. Finds one range of the heap for the chunks
    /// that must be uploaded and for `list_vec4s` of the pass's own lists.
    pub fn reserve(
        &mut self,
        device: &Device,
        pass: &Pass,
        list_vec4s: u64,
        scratch_bytes: u64,
    ) -> Result<Result<Upload, Shortage>> {
        // A destroyed target still counts against the room until its last frame is done.
        if !self.retired.is_empty() {
            self.make_room(device, device.ledger.budget / 2)?;
        }
        let scratch_bytes = scratch_bytes.max(VEC4_BYTES).next_multiple_of(VEC4_BYTES);
        let most_scratch = scratch_bytes.max(self.scratch_share(device));
        let most_heap =
            (self.room(device).saturating_sub(most_scratch) / 2).min(self.limit) / VEC4_BYTES * VEC4_BYTES;
        let heap = self.heap.size();
        let scratch = self.scratch.size();
        if !(scratch_bytes..=most_scratch).contains(&scratch)
            || self.scratch.spike.has_passed(scratch, scratch_bytes)
        {
            self.release_scratch(device);
        }
        if heap > most_heap || self.heap.spike.has_passed(heap, self.residency.recent_bytes()) {
            self.release_heap(device);
        }
        let upload = match self.reserve_heap(device, pass, list_vec4s, most_heap)? {
            Ok(upload) if scratch_bytes <= self.limit => upload,
            // A retired resource may be a target, and freeing it may make enough room. Wait for that, and try again.
            _ if !self.retired.is_empty() => {
                self.abandon_pass();
                self.make_room(device, u64::MAX)?;
                return self.reserve(device, pass, list_vec4s, scratch_bytes);
            }
            outcome => {
                return Ok(Err(self.shortage(device, outcome.err().unwrap_or(0), scratch_bytes)));
            }
        };
        if self.scratch.buffer.is_none() {
            let size = self.roomy(scratch_bytes, most_scratch);
            let usage = BufferUsages::STORAGE;
            self.scratch.buffer = Some(self.create(device, "touchup scratch", size, usage)?);
        }
        Ok(Ok(upload))
    }

    /// Finds room in the heap for a pass's upload, by evicting or by growing up to `most` bytes. The inner error has
    /// the bytes that the heap would need.
    fn reserve_heap(
        &mut self,
        device: &Device,
        pass: &Pass,
        list_vec4s: u64,
        most: u64,
    ) -> Result<Result<Upload, u64>> {
        let claim = |residency: &mut Residency| residency.claim(pass.list.groups(), pass.cache) + list_vec4s;
        let vec4s = claim(&mut self.residency);
        let is_at_most = self.heap.size() == most;
        if is_at_most && self.residency.resident_bytes() + vec4s * VEC4_BYTES > most / 8 * 7 {
            // Leave some slack, so that the next frames need not evict too.
            self.residency.evict_down_to((most / 4 * 3).saturating_sub(vec4s * VEC4_BYTES));
        }
        let found =
            if is_at_most { self.residency.take_by_evicting(vec4s) } else { self.residency.take(vec4s) };
        if let Some(start) = found {
            return Ok(Ok(Upload { start, bytes: vec4s * VEC4_BYTES }));
        }
        // No gap is large enough, so evict everything, which compacts the heap. The heap also grows, unless its
        // contents would fill no more than about two thirds of it.
        let wanted =
            self.roomy((self.residency.resident_bytes() + vec4s * VEC4_BYTES) / 2 * 3 + VEC4_BYTES, most);
        self.residency.reset(wanted.max(self.heap.size()));
        let vec4s = claim(&mut self.residency);
        let Some(start) = self.residency.take(vec4s) else { return Ok(Err((vec4s + 1) * VEC4_BYTES)) };
        if wanted > self.heap.size() {
            let old = self.heap.buffer.take();
            self.retire(device, old);
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
            self.heap.buffer = Some(self.create(device, "touchup heap", wanted, usage)?);
        }
        Ok(Ok(Upload { start, bytes: vec4s * VEC4_BYTES }))
    }

    fn over_limit(&self, needed: u64) -> Shortage {
        if self.is_hosts_limit { Shortage::Buffer { needed, limit: self.limit } } else { Shortage::TooLarge }
    }

    fn shortage(&self, device: &Device, heap: u64, scratch: u64) -> Shortage {
        if heap.max(scratch) > self.limit {
            return self.over_limit(heap.max(scratch));
        }
        let room = (2 * heap + scratch).max((2 * heap).div_ceil(7) * 8);
        let room = if self.texels.is_some() { 4 * room + 4 } else { room };
        Shortage::Budget { needed: device.ledger.fixed() + room, budget: device.ledger.budget }
    }

    /// Forgets what a pass claimed, which may never have reached the heap.
    pub fn abandon_pass(&mut self) {
        self.residency.reset(self.heap.size());
    }

    /// The heap and the bindings, once a pass is reserved.
    pub fn bind(&mut self, device: &Device, pipelines: &Pipelines) -> (&wgpu::Buffer, &wgpu::BindGroup) {
        let [heap, scratch] =
            [&self.heap, &self.scratch].map(|it| it.buffer.as_ref().expect("it is reserved"));
        // Without a texel buffer no stage reads that binding, so any buffer will do.
        let buffers = [heap, scratch, self.texels.as_ref().unwrap_or(scratch)].map(|buffer| &**buffer);
        (heap, self.bindings.get_or_insert_with(|| pipelines.bind_buffers(device, buffers)))
    }

    /// A mapped buffer of at least `bytes`.
    pub fn staging(&mut self, device: &Device, bytes: u64) -> Result<Staging> {
        self.readback.note_frame();
        if let Some(staging) = self.ring.take(device, bytes)? {
            return Ok(staging);
        }
        self.make_room(device, bytes)?;
        let size = bytes.max(MIN_STAGING_BYTES).next_power_of_two().min(self.limit).min(device.ledger.free());
        Staging::new(device, bytes.max(size / VEC4_BYTES * VEC4_BYTES))
    }

    pub fn create_texture(&mut self, device: &Device, size: Rect) -> Result<Texture> {
        self.make_lasting_room(device, size, texture_bytes(size))?;
        device.create_texture(size)
    }

    /// Makes room for pixels that no frame can free.
    pub fn make_lasting_room(&mut self, device: &Device, size: Rect, bytes: u64) -> Result<()> {
        self.make_any_room(device, bytes + MIN_ROOM)?;
        let needed = device.ledger.fixed() + bytes + MIN_ROOM;
        let budget = device.ledger.budget;
        ensure!(
            needed <= budget,
            OutOfMemory,
            "with one of {} x {}, the targets need {needed} bytes, but memory_budget is {budget}",
            size.width(),
            size.height()
        );
        Ok(())
    }

    /// Makes sure that the budget lets a readback go ahead, if only a row at a time.
    pub fn prepare_readback(&mut self, device: &Device) -> Result<()> {
        if self.readback.size() < MIN_ROOM {
            self.make_room(device, readback::MAX_BYTES.min(self.room(device) / 4))?;
            self.make_any_room(device, MIN_ROOM)?;
        }
        Ok(())
    }

    fn create(&mut self, device: &Device, label: &str, size: u64, usage: BufferUsages) -> Result<Buffer> {
        self.make_room(device, size)?;
        device.create_buffer(label, size, usage)
    }

    /// If this many bytes are not free, waits for the GPU and frees the buffers that hold nothing lasting.
    fn make_room(&mut self, device: &Device, bytes: u64) -> Result<()> {
        if device.ledger.free() < bytes {
            device.wait_in_call(device.timeline().newest())?;
            self.retired.clear();
            self.ring = Ring::default();
            self.readback = Readback::default();
        }
        Ok(())
    }

    /// Like [`Self::make_room`], but frees the derived cache too if it must. Call it only between passes.
    pub fn make_any_room(&mut self, device: &Device, bytes: u64) -> Result<()> {
        self.make_room(device, bytes)?;
        if device.ledger.free() < bytes {
            self.release_all(device);
        }
        Ok(())
    }

    fn release_heap(&mut self, device: &Device) {
        let old = self.heap.buffer.take();
        self.retire(device, old);
        self.residency.reset(0);
    }

    fn release_scratch(&mut self, device: &Device) {
        let old = self.scratch.buffer.take();
        self.retire(device, old);
    }

    /// Frees every buffer, as soon as the frames in flight are done with it.
    pub fn release_all(&mut self, device: &Device) {
        self.release_heap(device);
        self.release_scratch(device);
        self.readback = Readback::default();
        let old = (std::mem::take(&mut self.ring), self.texels.take());
        self.retire(device, old);
        device.ledger.set_derived(0);
    }

    /// Drops a resource once the frames in flight are done with it. Until then it stays in the ledger.
    pub fn retire(&mut self, device: &Device, old: impl Send + 'static) {
        self.bindings = None;
        self.retired.push((device.timeline().newest(), Box::new(old)));
        self.drop_retired(device);
    }

    pub fn drop_retired(&mut self, device: &Device) {
        self.retired.retain(|(submission, _)| !device.timeline().is_complete(*submission));
    }

    /// The room that the texels leave.
    fn room(&self, device: &Device) -> u64 {
        device.ledger.budget.saturating_sub(device.ledger.fixed() + self.texel_bytes())
    }

    pub fn texel_bytes(&self) -> u64 {
        self.texels.as_ref().map_or(0, |buffer| buffer.size())
    }

    pub fn most_texel_bytes(&self, device: &Device) -> u64 {
        (device.ledger.budget.saturating_sub(device.ledger.fixed()) / 4 * 3).min(self.limit)
    }

    /// The most to stage at once for the texels.
    pub fn texel_upload_bytes(&self, device: &Device) -> u64 {
        (self.room(device) / 4).min(self.limit).clamp(VEC4_BYTES, MAX_TEXEL_UPLOAD) / VEC4_BYTES * VEC4_BYTES
    }

    pub fn texel_shortage(&self, device: &Device, needed: u64) -> Shortage {
        match needed > self.limit {
            true => self.over_limit(needed),
            false => Shortage::Budget {
                needed: device.ledger.fixed() + needed.div_ceil(3) * 4,
                budget: device.ledger.budget,
            },
        }
    }

    /// Replaces the texel buffer with an empty one of this size, or with none if `bytes` is 0.
    pub fn resize_texels(&mut self, device: &Device, bytes: u64) -> Result<()> {
        let old = self.texels.take();
        self.retire(device, old);
        if bytes > 0 {
            self.make_any_room(device, bytes)?;
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
            let texels = self.texels.insert(device.create_buffer("touchup texels", bytes, usage)?);
            if matches!(device.origin, crate::gpu::Origin::Vulkan) {
                device.clear_now(texels)?;
            }
            if 2 * self.heap.size() + self.scratch.size() > self.room(device) {
                self.release_heap(device);
                self.release_scratch(device);
            }
        }
        Ok(())
    }
}
