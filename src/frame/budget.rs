//! Keeps what is prepared in host memory within a budget, by evicting the chunks that were painted longest ago.

use super::engine::Engine;
use crate::filter::WORD_BYTES;
use crate::prepare::Slot;

/// The default is this, and twice the most that one frame has needed, so that a heavy picture never evicts itself.
const BASE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(crate) struct HostBudget {
    /// 0 for the default.
    given: u64,
    largest_need: u64,
}

impl HostBudget {
    pub fn new(given: u64) -> Self {
        Self { given, largest_need: 0 }
    }

    /// As it was before any frame.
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
}

impl Engine {
    /// What prepared chunks and their coverage take.
    pub fn host_cache_bytes(&self) -> u64 {
        (self.cache.bytes() + self.cpu.strips.bytes()) as u64
    }

    /// Call before the cache's frame ends.
    pub(super) fn keep_host_budget(&mut self) {
        let mut total = self.host_cache_bytes();
        // Below that, no frame can have needed enough to matter.
        if total <= self.host_budget.least() {
            return self.cpu.strips.limit_spare(self.host_budget.limit());
        }
        let need: u64 = self.cache.used_in_frame().map(|slot| self.host_bytes_of(slot)).sum();
        self.host_budget.largest_need = self.host_budget.largest_need.max(need);
        let limit = self.host_budget.limit();
        self.cpu.strips.limit_spare(limit.max(need));
        // Evicting looks at every chunk, so it waits until it can free a good deal.
        if total <= limit || total.saturating_sub(need) <= limit / 8 {
            return;
        }
        let mut evicted = self.cache.idle_from_oldest();
        let count = evicted.iter().position(|&slot| {
            total -= self.host_bytes_of(slot);
            total <= limit - limit / 4
        });
        evicted.truncate(count.map_or(usize::MAX, |last| last + 1));
        self.forget(self.cache.users_of(evicted));
        self.cpu.strips.limit_spare(0);
    }

    fn host_bytes_of(&self, slot: Slot) -> u64 {
        let strips: usize = self.cache.slices(slot).map(|slice| self.cpu.strips.bytes_of(slice)).sum();
        (self.cache.bytes_of(slot) + strips) as u64
    }
}
