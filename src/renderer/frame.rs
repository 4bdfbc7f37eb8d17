//! What goes into a render, and what comes out.

use crate::geometry::Rect;
use crate::metrics::{FrameMetrics, OffscreenRenderTiming};
use crate::pixels::Pixels;
use crate::report::Profile;

/// How to render one frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct RenderOptions<'a> {
    /// Whether to return only once the frame is complete. Otherwise it is complete in time, and
    /// [`Renderer::poll`](crate::Renderer::poll) says when. On by default.
    pub wait: bool,
    /// Whether to paint the whole target, whatever the damage.
    pub full: bool,
    /// What to measure. A frame that is waited for has it in [`Frame::timing`]; for any other, ask
    /// [`Renderer::timing`](crate::Renderer::timing) later.
    pub profile: Profile,
    /// Whether to tint what changed, for debugging. The target's next frame repaints those pixels too.
    pub highlight: bool,
    /// The memory of a host-memory target, and only of that. Such a frame waits.
    pub pixels: Option<Pixels<'a>>,
}

impl Default for RenderOptions<'_> {
    fn default() -> Self {
        Self { wait: true, full: false, profile: Profile::Off, highlight: false, pixels: None }
    }
}

/// What a render reports. Reuse one, and steady frames allocate nothing for it.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub(super) submission_id: u64,
    pub(super) damage: Vec<Rect>,
    pub(super) is_full: bool,
    pub(super) waited: bool,
    pub(super) metrics: FrameMetrics,
    pub(super) timing: Option<OffscreenRenderTiming>,
}

impl Frame {
    /// The id to poll or wait for. A frame without damage submits nothing, and repeats the newest id.
    pub fn submission_id(&self) -> u64 {
        self.submission_id
    }

    /// The pixels that were written, as rectangles that never overlap.
    pub fn damage(&self) -> &[Rect] {
        &self.damage
    }

    /// Whether that was the whole target.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether the call returned only once the frame was complete. A frame that had to be split always does.
    pub fn waited(&self) -> bool {
        self.waited
    }

    /// The renderer's state when the call returned.
    pub fn metrics(&self) -> FrameMetrics {
        self.metrics
    }

    /// What the frame cost, if it was profiled and waited for.
    pub fn timing(&self) -> Option<&OffscreenRenderTiming> {
        self.timing.as_ref()
    }
}
