//! Routes: optional faster ways through one stage, which never change a byte of the picture.
//!
//! This file names the routes and the host's overrides. `planner.rs` picks the routes of each submission.

pub(crate) mod planner;

use std::str::FromStr;

use crate::base::error::{Error, error};

/// A faster way through one stage of the GPU back end. Routes combine freely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// Coarse covers only the damaged bins, not the box from the origin to the damage's far corner.
    ActiveBins,
    /// Picks by cost between the list of damaged bins and the box from the origin to the damage's far corner.
    Adaptive,
    /// Geometry that will not be kept is prepared only inside the damage's box.
    TileBounds,
    /// What lies under an opaque draw that covers a tile is dropped.
    OpaquePrune,
    /// Coverage and a solid colour are one step.
    SolidFuse,
    /// A row of pixels visits only the segments that touch it.
    RowMask,
    /// A tile's segments keep the order of their outline, whatever the GPU's scheduling.
    CanonicalOrder,
    /// Fine shades 8 pixels a thread.
    Ppt8,
    /// One workgroup matches up to 256 clip operations, so that tiles inside a clip skip it.
    ClipSingleGroup,
    /// Fine skips groups of 4 pixels without damage.
    QuadSkip,
}

impl Route {
    /// Every route.
    pub const ALL: [Self; 10] = [
        Self::ActiveBins,
        Self::Adaptive,
        Self::TileBounds,
        Self::OpaquePrune,
        Self::SolidFuse,
        Self::RowMask,
        Self::CanonicalOrder,
        Self::Ppt8,
        Self::ClipSingleGroup,
        Self::QuadSkip,
    ];

    /// Its name, such as `solid_fuse`, which `parse` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ActiveBins => "active_bins",
            Self::Adaptive => "adaptive",
            Self::TileBounds => "tile_bounds",
            Self::OpaquePrune => "opaque_prune",
            Self::SolidFuse => "solid_fuse",
            Self::RowMask => "row_mask",
            Self::CanonicalOrder => "canonical_order",
            Self::Ppt8 => "ppt8",
            Self::ClipSingleGroup => "clip_single_group",
            Self::QuadSkip => "quad_skip",
        }
    }

    pub(crate) const fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl FromStr for Route {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|route| route.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            error!(InvalidArgument, "route is {name:?}; it must be one of {names}")
        })
    }
}

/// Who decides whether a route is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RouteMode {
    /// Touchup, for each frame.
    #[default]
    Auto,
    /// It is taken wherever it applies.
    On,
    /// It is never taken.
    Off,
}

/// The host's mode for each route.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RouteModes([RouteMode; Route::ALL.len()]);

impl RouteModes {
    pub fn get(&self, route: Route) -> RouteMode {
        self.0[route as usize]
    }

    pub fn set(&mut self, route: Route, mode: RouteMode) {
        self.0[route as usize] = mode;
    }
}

/// The routes that one submission takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Routes(u32);

impl Routes {
    pub const NONE: Self = Self(0);

    pub const fn bits(self) -> u32 {
        self.0
    }

    pub const fn has(self, route: Route) -> bool {
        self.0 & route.bit() != 0
    }

    pub const fn with(self, route: Route, is_taken: bool) -> Self {
        Self(if is_taken { self.0 | route.bit() } else { self.0 & !route.bit() })
    }

    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}
