//! Counts the work of styling a document, in steps of about one test of an element.

use std::cell::Cell;

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_SVG_STYLE_STEPS;

const FREE_STEPS_PER_ELEMENT: u64 = 1024;
const STEPS_PER_DECLARATION: u64 = 8;

/// How many bytes are scanned in the time of a step.
pub(super) const BYTES_PER_STEP: usize = 16;

pub(super) struct Budget {
    spent: Cell<u64>,
    most: u64,
}

impl Budget {
    pub fn new(elements: usize) -> Self {
        Self { spent: Cell::new(0), most: MAX_SVG_STYLE_STEPS + FREE_STEPS_PER_ELEMENT * elements as u64 }
    }

    /// Spends steps, and says whether the budget still holds.
    pub fn allows(&self, steps: u64) -> bool {
        self.spent.set(self.spent.get().saturating_add(steps));
        self.spent.get() <= self.most
    }

    pub fn spend(&self, steps: u64) -> Result<()> {
        ensure!(
            self.allows(steps),
            LimitExceeded,
            "applying the SVG's styles takes more than the limit of {MAX_SVG_STYLE_STEPS} steps; \
             its selectors or styles are too many or too long"
        );
        Ok(())
    }

    pub fn spend_on_declarations(&self, count: usize) -> Result<()> {
        self.spend(STEPS_PER_DECLARATION * count as u64)
    }
}
