//! One try at painting, and the reasons for which it can stop.

use super::rasters::Full;
use crate::base::error::{Error, Result, error};
use crate::base::pixels::Rows;
use crate::gpu::{self, Shortage};
use crate::profile::report::Report;

/// Where one back end paints.
pub(crate) enum Output<'a, 'b> {
    Gpu(&'a gpu::Surface),
    Cpu(&'a mut Rows<'b>),
}

/// One try at painting a part of a frame.
pub(crate) struct Attempt<'a, 'b, 'c> {
    pub output: &'a mut Output<'b, 'c>,
    pub report: &'a mut Report,
    /// Whether the frame was too large, so that this attempt paints only a part of it.
    pub is_split: bool,
}

/// Why an attempt stopped.
pub(crate) enum Stop {
    Error(Error),
    Shortage(Shortage),
    Full(Full),
}

pub(crate) type Flow<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Full> for Stop {
    fn from(full: Full) -> Self {
        Self::Full(full)
    }
}

/// The error of the CPU, which paints frames that are too heavy for the GPU, when it meets a host's Vulkan image.
pub(super) fn too_heavy() -> crate::Error {
    error!(LimitExceeded, "a frame that reads a lent Vulkan image holds too much for the GPU")
}
