//! Touchup and its peers, behind one interface.

pub mod femtovg;
pub mod one_vello_scene;
mod patches;
pub mod skia;
mod sparse_strips;
pub mod touchup;
pub mod vello;
pub mod vello_cpu;
pub mod vello_gpu;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;

use crate::cases::{Api, Case};
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::Frame;

/// A renderer in this process. It is made from a stage, which it draws once in full.
///
/// For each frame, the first three methods are called in order, on a stage that has its edits.
pub trait Subject {
    /// Records the frame's scenes anew. This has a clock of its own.
    fn record(&mut self, stage: &Stage, frame: &Frame) -> Result<()>;

    /// Finds the chunks that meet the damage. This is on no clock, in the peers' favour.
    fn cull(&mut self, _stage: &Stage) {}

    /// Makes the edits, renders and waits: the frame's time.
    fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<()>;

    fn picture(&mut self) -> Result<Picture>;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Renderer {
    Touchup,
    Vello,
    VelloCulled,
    VelloGpu,
    Femtovg,
    SkiaGl,
    SkiaGlMsaa8,
    TouchupCpu,
    VelloCpu,
    SkiaCpu,
}

impl Renderer {
    pub fn on_gpu(self) -> bool {
        !matches!(self, Self::TouchupCpu | Self::VelloCpu | Self::SkiaCpu)
    }

    /// The Touchup back end that it is compared with.
    pub fn baseline(self) -> Self {
        if self.on_gpu() { Self::Touchup } else { Self::TouchupCpu }
    }

    /// Whether it is timed on a case.
    pub fn draws(self, case: Case) -> bool {
        match self {
            _ if case.api == Api::Vello => matches!(self, Self::Touchup | Self::TouchupCpu | Self::Vello),
            Self::Femtovg => case.counts_recording,
            // With everything damaged, there is nothing to cull.
            Self::VelloCulled => case.workload != "whole",
            _ => true,
        }
    }

    pub fn is_peer(self) -> bool {
        self != self.baseline()
    }
}

impl fmt::Display for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
