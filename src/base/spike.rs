//! Says when a buffer that grew for a spike can shrink again.

/// How many frames in a row must need under a quarter of the buffer. With fewer, a host's periodic large frames would
/// each have to allocate.
const CALM_FRAMES: u32 = 60;

/// No buffer this small is worth shrinking.
const SMALL: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Spike {
    calm_frames: u32,
}

impl Spike {
    /// Whether the buffer should shrink now. Call this once a frame, with the buffer's size and the amount that the
    /// frame needs.
    pub fn has_passed(&mut self, size: u64, needed: u64) -> bool {
        self.calm_frames = if size > SMALL && size / 4 > needed { self.calm_frames + 1 } else { 0 };
        let has_passed = self.calm_frames >= CALM_FRAMES;
        if has_passed {
            self.calm_frames = 0;
        }
        has_passed
    }
}
