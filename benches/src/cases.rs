//! The cases that are timed.

use std::fmt;

/// The ways of drawing with Touchup. Peers draw a cycle the same way in the first two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Api {
    /// Chunks are edited, and Touchup finds the damage.
    Canvas,
    /// Everything is recorded as one scene, and submitted with the damage.
    Submit,
    /// Everything is encoded as one `vello::Scene`, off the clock. Only stock vello is a peer.
    Vello,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Case {
    pub workload: &'static str,
    pub name: &'static str,
    /// The workload's cycle of frames that it plays.
    pub cycle: &'static str,
    pub api: Api,
    /// Whether recording is on the frame's clock.
    pub counts_recording: bool,
}

/// Grouped by workload.
pub const CASES: &[Case] = &[
    Case::canvas("dashboard", "caret"),
    Case::canvas("dashboard", "card"),
    Case { cycle: "card", api: Api::Submit, ..Case::canvas("dashboard", "submit") },
    Case::canvas("dashboard", "scatter"),
    Case::whole("dashboard", "all"),
    Case { cycle: "card", api: Api::Vello, ..Case::canvas("dashboard", "vello-card") },
    Case { cycle: "all", api: Api::Vello, ..Case::canvas("dashboard", "vello-all") },
    Case::canvas("map", "tooltip"),
    Case::canvas("map", "pan"),
    Case::canvas("map", "zoom"),
    Case::canvas("frosted", "caret"),
    Case::canvas("crowd", "one"),
    Case::canvas("crowd", "idle"),
    Case::canvas("page", "scroll"),
    Case::canvas("drawing", "zoom"),
    Case::canvas("plot", "line"),
    Case::canvas("bare", "line"),
    Case::canvas("labels", "move"),
    Case::whole("whole", "curves"),
    Case::whole("whole", "dots"),
    Case::whole("whole", "sprites"),
    Case::whole("whole", "text"),
    Case::whole("whole", "lines"),
    Case::whole("whole", "shapes"),
    Case::whole("whole", "gradients"),
    Case::whole("whole", "panel"),
];

impl Case {
    pub const fn canvas(workload: &'static str, name: &'static str) -> Self {
        Self { workload, name, cycle: name, api: Api::Canvas, counts_recording: false }
    }

    /// One in which the host records everything anew.
    const fn whole(workload: &'static str, name: &'static str) -> Self {
        Self { counts_recording: true, ..Self::canvas(workload, name) }
    }

    /// Whether `filter` is its workload, its name or both.
    pub fn matches(&self, filter: &str) -> bool {
        filter == self.workload || filter == self.name || filter == self.to_string()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}/{}", self.workload, self.name))
    }
}
