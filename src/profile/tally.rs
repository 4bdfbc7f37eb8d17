//! The figures of [`FrameMetrics`] that neither the timeline nor a device's ledger holds.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::metrics::FrameMetrics;

#[derive(Default)]
pub(crate) struct Tally {
    /// Each canvas shares this, and counts its own chunks in and out.
    pub tracked_chunks: Arc<AtomicUsize>,
    /// Those of the latest render.
    pub intermediate_pixels: AtomicU64,
    /// The peaks on devices that a recovery has left.
    former_derived_peak: AtomicU64,
    former_physical_peak: AtomicU64,
}

impl Tally {
    /// Call before a device is left, since its ledger goes with it.
    pub fn keep_peaks(&self, metrics: FrameMetrics) {
        self.former_derived_peak.fetch_max(metrics.derived_cache_peak_gpu_bytes, Relaxed);
        self.former_physical_peak.fetch_max(metrics.physical_peak_bytes, Relaxed);
    }

    /// Raises the current device's peaks to those of former ones.
    pub fn report_peaks(&self, metrics: &mut FrameMetrics) {
        let FrameMetrics { derived_cache_peak_gpu_bytes: derived, physical_peak_bytes: physical, .. } =
            metrics;
        *derived = self.former_derived_peak.load(Relaxed).max(*derived);
        *physical = self.former_physical_peak.load(Relaxed).max(*physical);
    }

    pub fn report(&self, metrics: &mut FrameMetrics) {
        metrics.tracked_chunks = self.tracked_chunks.load(Relaxed);
        metrics.intermediate_pixels = self.intermediate_pixels.load(Relaxed);
    }
}
