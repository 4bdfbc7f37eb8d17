//! What goes into a render, and what comes out.

use super::Dmabuf;
use crate::base::pixels::Pixels;
use crate::geometry::Rect;
use crate::interop::VulkanAccess;
use crate::profile::metrics::{FrameMetrics, OffscreenRenderTiming};
use crate::profile::report::Profile;
use crate::target::TargetState;

/// How to render one frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct RenderOptions<'a> {
    /// Whether to return only once the frame is complete. Otherwise it completes later, and
    /// [`Renderer::poll`](crate::Renderer::poll) says when. On by default.
    pub wait: bool,
    /// Whether to paint the whole target, whatever the damage.
    pub full: bool,
    /// What to measure. A frame that is waited for has it in [`Frame::timing`]; for any other, ask
    /// [`Renderer::timing`](crate::Renderer::timing) later.
    pub profile: Profile,
    /// Whether to tint what changed, for debugging. The target's next frame repaints those pixels too.
    pub highlight: bool,
    /// The memory of a host-memory target. Other targets refuse it. A frame in host memory always waits.
    pub pixels: Option<Pixels<'a>>,
    /// For a host that renders several buffers through one host-memory target: how many frames ago `pixels`
    /// was painted. 1 is the previous frame, and 0 is unknown. Each frame that has damage counts.
    pub age: Option<u32>,
    /// The most rectangles in each of the frame's damages, or 0 for no limit. More are merged, and the pixels
    /// between them are painted too.
    pub max_rects: usize,
    /// The image of a Vulkan target. Other targets refuse it.
    pub vulkan: Option<VulkanAccess>,
    /// The texture of a [wgpu target](crate::TargetKind::Wgpu). Other targets refuse it.
    pub texture: Option<&'a wgpu::Texture>,
    /// The buffer of a [dma-buf target](crate::TargetKind::Dmabuf). Other targets refuse it. The render leaves a fence on
    /// it.
    pub dmabuf: Option<Dmabuf>,
    /// A sync file to wait for before `dmabuf` is written, which stays the caller's. Without one, the buffer's implicit
    /// fences are waited for.
    pub wait_fd: Option<i32>,
    /// Whether SIGINT [cancels](crate::Renderer::cancel) the render on Unix, after it has gone to the host's handler.
    /// That handler is wrapped for the length of the call. Without one, this does nothing.
    pub interruptible: bool,
}

impl Default for RenderOptions<'_> {
    fn default() -> Self {
        Self {
            wait: true,
            full: false,
            profile: Profile::Off,
            highlight: false,
            pixels: None,
            age: None,
            max_rects: 0,
            vulkan: None,
            texture: None,
            dmabuf: None,
            wait_fd: None,
            interruptible: false,
        }
    }
}

/// What a render reports. Reuse one, and steady frames allocate nothing for it.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub(crate) submission_id: u64,
    pub(crate) damage: Vec<Rect>,
    pub(crate) changes: Vec<Rect>,
    /// Whether the changes may differ from the damage. If not, `changes` is left empty.
    pub(crate) changes_differ: bool,
    pub(crate) is_full: bool,
    pub(crate) waited: bool,
    pub(crate) presented: bool,
    pub(crate) metrics: FrameMetrics,
    pub(crate) timing: Option<OffscreenRenderTiming>,
}

impl Frame {
    /// The id to poll or wait for. A frame without damage submits nothing, and repeats the newest id.
    pub fn submission_id(&self) -> u64 {
        self.submission_id
    }

    /// The pixels that were written, as rectangles that never overlap, in the buffer's coordinates.
    pub fn damage(&self) -> &[Rect] {
        &self.damage
    }

    /// The pixels that differ from the view's previous frame, whichever target that was in: the damage to pass on
    /// to a display. For a submit they are the caller's. They too never overlap, and are in the buffer's
    /// coordinates.
    pub fn changes(&self) -> &[Rect] {
        if self.changes_differ { &self.changes } else { &self.damage }
    }

    /// Whether the whole target was written.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether the call returned only once the frame was complete. A frame that had to be split always does.
    pub fn waited(&self) -> bool {
        self.waited
    }

    /// Whether a window was given a new image. It is not if nothing changed, or if it takes no frame now, as
    /// when it is hidden. The damage then stays pending.
    pub fn presented(&self) -> bool {
        self.presented
    }

    /// The renderer's state when the call returned.
    pub fn metrics(&self) -> FrameMetrics {
        self.metrics
    }

    /// What the frame cost, if it was profiled and waited for.
    pub fn timing(&self) -> Option<&OffscreenRenderTiming> {
        self.timing.as_ref()
    }

    /// Reports what was painted and what changed, in the buffer's coordinates.
    pub(super) fn report_damage(&mut self, target: &TargetState) {
        self.damage.clear();
        self.damage.extend(target.in_buffer(&target.region));
        self.changes.clear();
        self.changes_differ = target.repaint.changes_differ;
        if self.changes_differ {
            self.changes.extend(target.in_buffer(&target.repaint.changes));
        }
    }

    /// Makes a frame's damage what was delivered, which may be more than was painted.
    pub(super) fn report_delivery(&mut self, target: &TargetState) {
        let Some(outlet) = &target.storage.outlet else { return };
        if !std::mem::replace(&mut self.changes_differ, true) {
            std::mem::swap(&mut self.changes, &mut self.damage);
        }
        self.damage.clear();
        self.damage.extend(target.in_buffer(&outlet.region));
        self.is_full = outlet.region.area() == target.size().area();
    }
}
