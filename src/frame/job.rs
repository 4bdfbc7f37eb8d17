//! What the engine is asked to paint, where the pixels go, and what comes back.

use std::sync::Arc;

use super::overlay::Underlay;
use crate::base::pixels::Rows;
use crate::base::wide::Wide;
use crate::canvas::Viewed;
use crate::damage::Region;
use crate::geometry::{Placement, Rect};
use crate::gpu;
use crate::profile::timeline::OpenFrame;
use crate::scene::Recording;

/// An offscreen target's pixels.
pub(crate) enum Surface {
    Gpu(gpu::Surface),
    Cpu(Vec<u32>),
}

/// What a frame draws.
pub(crate) enum Subject<'a> {
    Canvas(Viewed<'a>),
    /// A submitted scene, with the damage that the caller gave.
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
    /// The id under which the cache holds the nested recording at this index and depth.
    pub fn nested_user(depth: u32, index: usize) -> u64 {
        u64::MAX - (u64::from(depth) << 32 | index as u64)
    }
}

/// Where a frame's pixels go.
pub(crate) enum Destination<'a> {
    Offscreen(&'a mut Surface),
    Host(Rows<'a>),
}

/// A frame to paint.
pub(crate) struct Job<'a, 'b> {
    pub subject: &'a mut Subject<'b>,
    /// The debugging tint, which is drawn over the subject.
    pub highlight: Option<Arc<Recording>>,
    /// The host's frame, which backdrop filters see under the subject.
    pub underlay: Option<&'a mut Underlay>,
    pub size: Rect,
    pub background: Wide,
    /// Whether pixels are rounded to straight alpha, as the target has it. Otherwise they stay premultiplied.
    pub is_straight: bool,
    /// Whether the target keeps its pixels wide, so that they are not rounded at all.
    pub is_deep: bool,
    /// The pixels to paint. Never empty.
    pub damage: &'a Region,
    pub was_split: bool,
    /// How many filters and patterns this job is nested in.
    pub depth: u32,
}

/// A frame that has been submitted, and may not be complete yet.
pub(crate) struct Submitted {
    pub id: u64,
    pub was_split: bool,
    pub samples: Vec<gpu::Sample>,
    /// Keeps the frame pending until it has been delivered.
    pub open: Option<OpenFrame>,
}
