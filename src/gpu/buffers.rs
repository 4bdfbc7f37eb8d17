//! The two persistent buffers, and when they grow.

use wgpu::BufferUsages;

use super::Device;
use super::ledger::Buffer;
use super::pipelines::Pipelines;
use super::residency::Residency;
use super::uploads::QUAD;
use crate::error::Result;
use crate::prepare::Pass;

const DEFAULT_INITIAL_BYTES: u64 = 1 << 20;
const MIN_BYTES: u64 = 256;

/// The shaders count words in 32 bits.
const MAX_BYTES: u64 = 1 << 31;

pub(super) struct Buffers {
    /// The derived cache, and each frame's lists.
    pub heap: Buffer,
    /// What the stages write.
    scratch: Buffer,
    pub bindings: wgpu::BindGroup,
    pub residency: Residency,
    /// The largest that either may be.
    pub limit: u64,
    /// Outgrown buffers, with the last submission that may use each.
    retired: Vec<(u64, Buffer)>,
}

fn create_heap(device: &Device, bytes: u64) -> Result<Buffer> {
    device.create_buffer("touchup heap", bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST)
}

fn create_scratch(device: &Device, bytes: u64) -> Result<Buffer> {
    device.create_buffer("touchup scratch", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
}

impl Buffers {
    /// A size of 0 means the default.
    pub fn new(device: &Device, pipelines: &Pipelines, initial: u64, limit: u64) -> Result<Self> {
        let most =
            MAX_BYTES.min(device.limits.max_storage_buffer_binding_size).min(device.limits.max_buffer_size);
        let limit = if limit == 0 { most } else { limit.clamp(MIN_BYTES, most) } / QUAD * QUAD;
        let initial =
            if initial == 0 { DEFAULT_INITIAL_BYTES } else { initial }.clamp(MIN_BYTES, limit) / QUAD * QUAD;
        let (heap, scratch) = (create_heap(device, initial)?, create_scratch(device, initial)?);
        let bindings = pipelines.bind_buffers(device, &heap, &scratch);
        let mut residency = Residency::default();
        residency.reset(initial);
        Ok(Self { heap, scratch, bindings, residency, limit, retired: Vec::new() })
    }

    /// The size to give a buffer that needs this much, so that it seldom grows again.
    pub fn with_room(&self, bytes: u64) -> u64 {
        bytes.next_power_of_two().min(self.limit)
    }

    pub fn drop_retired(&mut self, device: &Device) {
        self.retired.retain(|(submission, _)| !device.timeline().is_complete(*submission));
    }

    /// Makes the scratch hold this much, which must be within the limit.
    pub fn fit_scratch(&mut self, device: &Device, pipelines: &Pipelines, bytes: u64) -> Result<()> {
        if bytes > self.scratch.size() {
            let grown = create_scratch(device, self.with_room(bytes))?;
            let old = std::mem::replace(&mut self.scratch, grown);
            self.retire(device, pipelines, old);
        }
        Ok(())
    }

    /// Claims what a pass needs and finds one range of the heap for what is missing and `list_quads` more.
    /// Returns that range's start and length, or as the inner error the bytes that the heap would need.
    pub fn reserve(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        pass: &Pass,
        list_quads: u64,
    ) -> Result<Result<(u32, u64), u64>> {
        let claim = |residency: &mut Residency| residency.claim(pass.list.groups(), pass.cache) + list_quads;
        let quads = claim(&mut self.residency);
        if self.heap.size() == self.limit && self.residency.resident_bytes() + quads * QUAD > self.limit {
            // Leave some slack, so that the next frames need not evict too.
            self.residency.evict_down_to((self.limit / 4 * 3).saturating_sub(quads * QUAD));
        }
        if let Some(start) = self.residency.take(quads) {
            return Ok(Ok((start, quads)));
        }
        // Starting again compacts the heap. It grows too, unless that leaves it half empty.
        let wanted = self.with_room((self.residency.resident_bytes() + quads * QUAD) / 2 * 3 + QUAD);
        self.residency.reset(self.heap.size());
        if wanted > self.heap.size() {
            let old = std::mem::replace(&mut self.heap, create_heap(device, wanted)?);
            self.retire(device, pipelines, old);
            self.residency.reset(wanted);
        }
        let quads = claim(&mut self.residency);
        let start = self.residency.take(quads);
        if start.is_none() {
            self.residency.reset(self.heap.size());
        }
        Ok(start.map(|start| (start, quads)).ok_or((quads + 1) * QUAD))
    }

    fn retire(&mut self, device: &Device, pipelines: &Pipelines, old: Buffer) {
        self.bindings = pipelines.bind_buffers(device, &self.heap, &self.scratch);
        self.retired.push((device.timeline().newest(), old));
        self.drop_retired(device);
    }
}
