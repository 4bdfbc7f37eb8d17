//! Says when a buffer that grew for a spike can shrink again.

/// Frames in a row that must need far less. Fewer would make a host's periodic large frames allocate.
const CALM_FRAMES: u32 = 60;

/// No buffer this small is worth shrinking.
const SMALL: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Spike {
    calm_frames: u32,
}

impl Spike {
    /// Call once a frame, with the buffer's size and what the frame needs of it.
    pub fn has_passed(&mut self, size: u64, needed: u64) -> bool {
        self.calm_frames = if size > SMALL && size / 4 > needed { self.calm_frames + 1 } else { 0 };
        let has_passed = self.calm_frames >= CALM_FRAMES;
        if has_passed {
            self.calm_frames = 0;
        }
        has_passed
    }
}
