//! What the engine is asked to paint, where the pixels go, and what comes back.

use std::sync::Arc;

use super::overlay::Underlay;
use crate::base::pixels::Rows;
use crate::base::wide::Wide;
use crate::canvas::Viewed;
use crate::damage::Region;
use crate::geometry::{Placement, Rect};
use crate::gpu;
use crate::scene::Recording;

/// An offscreen target's pixels.
pub(crate) enum Surface {
    Gpu(gpu::Surface),
    Cpu(Vec<u32>),
}

pub(crate) enum Subject<'a> {
    Canvas(Viewed<'a>),
    /// With the caller's damage.
    Scene(Arc<Recording>, Option<&'a [Rect]>),
    Nested(Vec<Nested>),
}

/// The content of a filtered layer or of a pattern.
pub(crate) struct Nested {
    pub recording: Arc<Recording>,
    pub placement: Placement,
    pub scissor: Rect,
}

impl Subject<'_> {
    /// The cache's user for one of the recordings that are nested in a source at this depth.
    pub fn nested_user(depth: u32, index: usize) -> u64 {
        u64::MAX - (u64::from(depth) << 32 | index as u64)
    }
}

pub(crate) enum Destination<'a> {
    Offscreen(&'a mut Surface),
    Host(Rows<'a>),
}

/// A frame to paint.
pub(crate) struct Job<'a, 'b> {
    pub subject: &'a mut Subject<'b>,
    /// Drawn over the source.
    pub highlight: Option<Arc<Recording>>,
    /// The host's frame, which backdrops see under the source.
    pub underlay: Option<&'a mut Underlay>,
    pub size: Rect,
    pub background: Wide,
    /// Whether pixels are rounded to straight alpha, as the target has it. Otherwise they stay premultiplied.
    pub is_straight: bool,
    /// Not empty.
    pub damage: &'a Region,
    pub was_split: bool,
    /// How many filters and patterns it lies inside.
    pub depth: u32,
}

/// A frame that is on its way.
pub(crate) struct Submitted {
    pub id: u64,
    pub was_split: bool,
    pub samples: Vec<gpu::Sample>,
}
