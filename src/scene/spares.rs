//! Empty blocks that a cleared scene records into again.
//!
//! A recording gives its blocks back when its last snapshot goes. Left to the allocator, they would go back to the
//! system, and the next frame would fault every page in again.

use parking_lot::Mutex;

use super::block::{Block, COMMANDS_PER_BLOCK};

/// A scene keeps twice the blocks of what it last held, or this many bytes if that is more.
const MIN_KEPT_BYTES: usize = 4 << 20;

/// Its lock is never waited for, so that no thread and no forked child can hang on it.
#[derive(Debug, Default)]
pub(super) struct Spares(Mutex<Stock>);

#[derive(Debug, Default)]
struct Stock {
    blocks: Vec<Block>,
    bytes: usize,
}

impl Spares {
    pub fn take(&self) -> Option<Block> {
        self.0.try_lock()?.pop()
    }

    pub fn give_back(&self, mut block: Block) {
        // Not under the lock: this may drop other recordings.
        block.clear();
        if let Some(mut stock) = self.0.try_lock().filter(|_| block.bytes() > 0) {
            stock.bytes += block.bytes();
            stock.blocks.push(block);
        }
    }

    /// Frees what a scene of this many draws is unlikely to need.
    pub fn trim(&self, draws: u64) {
        let blocks = draws as usize / COMMANDS_PER_BLOCK;
        let Some(mut stock) = self.0.try_lock() else { return };
        while stock.blocks.len() > 2 * blocks && stock.bytes > MIN_KEPT_BYTES {
            stock.pop();
        }
    }
}

impl Stock {
    fn pop(&mut self) -> Option<Block> {
        self.blocks.pop().inspect(|block| self.bytes -= block.bytes())
    }
}
