//! Keeps what is prepared in host memory within a budget, by evicting the chunks that were painted longest ago.

use crate::cpu;
use crate::filter::WORD_BYTES;
use crate::prepare::{Cache, Slot};

/// The default budget is this plus twice the most that one frame has needed, so that a heavy picture never evicts its
/// own chunks.
const BASE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(crate) struct HostBudget {
    /// The host's budget in bytes, or 0 for the default.
    given: u64,
    largest_need: u64,
}

impl HostBudget {
    pub fn new(given: u64) -> Self {
        Self { given, largest_need: 0 }
    }

    /// Forgets what earlier frames needed.
    pub fn reset(&mut self) {
        self.largest_need = 0;
    }

    fn least(&self) -> u64 {
        if self.given > 0 { self.given } else { BASE_BYTES }
    }

    fn limit(&self) -> u64 {
        if self.given > 0 { self.given } else { BASE_BYTES + 2 * self.largest_need }
    }

    /// The CPU's texel buffer grows past this size only for what one frame needs.
    pub fn texel_words(&self) -> u32 {
        (self.limit() / 2 / WORD_BYTES).try_into().unwrap_or(u32::MAX)
    }

    /// Returns the slots to evict, if any, and limits the CPU's spare strips. Call before the cache's frame ends.
    pub fn choose_evicted(&mut self, cache: &Cache, cpu: &mut cpu::Painter) -> Option<Vec<Slot>> {
        let mut total = host_bytes(cache, cpu);
        // The budget is never less than this, so the frame's need does not have to be measured.
        if total <= self.least() {
            cpu.strips.limit_spare(self.limit());
            return None;
        }
        let need: u64 = cache.used_in_frame().map(|slot| host_bytes_of(cache, cpu, slot)).sum();
        self.largest_need = self.largest_need.max(need);
        let limit = self.limit();
        cpu.strips.limit_spare(limit.max(need));
        // Evicting visits every chunk, so it waits until more than an eighth of the budget can be freed.
        if total <= limit || total.saturating_sub(need) <= limit / 8 {
            return None;
        }
        let mut evicted = cache.idle_from_oldest();
        let count = evicted.iter().position(|&slot| {
            total -= host_bytes_of(cache, cpu, slot);
            total <= limit - limit / 4
        });
        evicted.truncate(count.map_or(usize::MAX, |last| last + 1));
        Some(evicted)
    }
}

/// The bytes that prepared chunks and their coverage take.
pub(super) fn host_bytes(cache: &Cache, cpu: &cpu::Painter) -> u64 {
    (cache.bytes() + cpu.strips.bytes()) as u64
}

fn host_bytes_of(cache: &Cache, cpu: &cpu::Painter, slot: Slot) -> u64 {
    let strips: usize = cache.slices(slot).map(|slice| cpu.strips.bytes_of(slice)).sum();
    (cache.bytes_of(slot) + strips) as u64
}
