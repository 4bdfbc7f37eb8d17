//! Spent blocks that a cleared scene records into again.
//!
//! A recording gives its blocks back when its last snapshot goes. Left to the allocator, they would go back to the
//! system, and the next frame would fault every page in again. A block is emptied only when it is taken, so that it is
//! brought into the cache once, and what it frees is the first that the allocator hands out.

use std::sync::Arc;

use parking_lot::Mutex;

use super::block::{Block, COMMANDS_PER_BLOCK};

/// A scene keeps twice the blocks of what it last held, or this many if that is more.
const MIN_KEPT: usize = 512;

/// Its lock is never waited for, so that no thread and no forked child can hang on it.
#[derive(Debug, Default)]
pub(super) struct Spares(Mutex<Stock>);

#[derive(Debug, Default)]
struct Stock {
    full: Vec<Arc<Block>>,
    last: Vec<Block>,
    /// The longest that either list gets.
    most: usize,
}

impl Spares {
    /// An empty block.
    pub fn take(&self) -> Option<Block> {
        let mut stock = self.0.try_lock()?;
        let (full, last) = match stock.full.pop() {
            None => (None, stock.last.pop()),
            full => (full, None),
        };
        drop(stock);
        let mut block = last.or_else(|| Arc::into_inner(full?))?;
        block.clear();
        block.claim_memory();
        Some(block)
    }

    /// The first is taken first.
    pub fn give_back(&self, full: impl DoubleEndedIterator<Item = Arc<Block>>, last: Block) {
        let Some(mut stock) = self.0.try_lock() else { return };
        let room = stock.most.saturating_sub(stock.full.len());
        stock.full.extend(full.rev().filter(|block| Arc::strong_count(block) == 1).take(room));
        if stock.last.len() < stock.most {
            stock.last.push(last);
        }
    }

    /// Frees what a scene of this many draws is unlikely to need.
    pub fn trim(&self, draws: u64) {
        let most = MIN_KEPT.max(2 * draws as usize / COMMANDS_PER_BLOCK);
        let surplus = self.0.try_lock().map(|mut stock| {
            stock.most = most;
            let Stock { full, last, .. } = &mut *stock;
            (full.split_off(most.min(full.len())), last.split_off(most.min(last.len())))
        });
        drop(surplus);
    }
}
