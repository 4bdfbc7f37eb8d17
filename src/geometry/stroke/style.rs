//! How a path is stroked.

use std::f64::consts::SQRT_2;

use crate::base::error::{Result, ensure};
use crate::geometry::{Dash, Figure, check_length};

/// How an open subpath ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cap {
    /// Flat, at the end point.
    #[default]
    Butt,
    /// A half circle.
    Round,
    /// Flat, half the width past the end point.
    Square,
}

/// How two segments meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    /// A point, or a bevel past the miter limit.
    #[default]
    Miter,
    /// An arc.
    Round,
    /// A straight cut.
    Bevel,
    /// A point, cut off at the miter limit, as in SVG 2.
    MiterClip,
}

/// What a stroke's width and its dashes are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WidthUnits {
    /// The path's units, so that every transform applies to them.
    #[default]
    Scene,
    /// The target's pixels, whatever the transforms. In a pattern, a filter's picture or perspective, a pixel is one unit of
    /// the scene that holds the stroke.
    Pixels,
}

/// How a path is stroked, as in SVG.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// The width, before any transform.
    pub width: f64,
    /// What the width and the dashes are measured in.
    pub width_units: WidthUnits,
    /// How open subpaths end.
    pub cap: Cap,
    /// A different cap for the end of each open subpath and dash. Their starts keep `cap`.
    pub end_cap: Option<Cap>,
    /// How segments meet.
    pub join: Join,
    /// The longest miter, in widths. At least 1.
    pub miter_limit: f64,
    /// The dash pattern. `None` gives a solid stroke.
    pub dash: Option<Dash>,
}

impl Stroke {
    /// A solid stroke with butt caps, miter joins and a miter limit of 4.
    pub const fn new(width: f64) -> Self {
        Self {
            width,
            width_units: WidthUnits::Scene,
            cap: Cap::Butt,
            end_cap: None,
            join: Join::Miter,
            miter_limit: 4.0,
            dash: None,
        }
    }

    /// The same with another cap.
    pub fn with_cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// The same with another join.
    pub fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// The same with another miter limit.
    pub fn with_miter_limit(self, miter_limit: f64) -> Self {
        Self { miter_limit, ..self }
    }

    /// The same with other dashes.
    pub fn with_dash(self, dash: Option<Dash>) -> Self {
        Self { dash, ..self }
    }

    /// The same in other units.
    pub fn with_width_units(self, width_units: WidthUnits) -> Self {
        Self { width_units, ..self }
    }

    /// The same with its width and its dashes multiplied.
    pub(crate) fn scaled(self, factor: f64) -> Result<Self> {
        let dash = self.dash.as_ref().map(|dash| {
            Dash::new(
                &Vec::from_iter(dash.lengths().iter().map(|length| length * factor)),
                dash.offset() * factor,
            )
        });
        Ok(Self { width: self.width * factor, dash: dash.transpose()?.flatten(), ..self })
    }

    /// The caps at a subpath's start and at its end.
    pub(crate) fn caps(&self) -> [Cap; 2] {
        [self.cap, self.end_cap.unwrap_or(self.cap)]
    }

    /// Whether the stroke, if it is solid, is exactly the points within a radius of its path.
    pub(crate) fn is_all_round(&self) -> bool {
        self.caps() == [Cap::Round; 2] && self.join == Join::Round
    }

    /// Whether a turn with this cosine gets its whole miter.
    pub(crate) fn is_within_miter_limit(&self, cosine: f64) -> bool {
        0.5 * (1.0 + cosine) * self.miter_limit.powi(2) >= 1.0
    }

    /// For a clipped miter at a turn with this cosine: how far each outer edge runs past the corner before the cut.
    pub(crate) fn clipped_miter_side(&self, cosine: f64) -> f64 {
        let [half_cosine, half_sine] =
            [1.0 + cosine, 1.0 - cosine].map(|twice| (0.5 * twice).max(0.0).sqrt());
        if half_sine == 0.0 { 0.0 } else { 0.5 * self.width * (self.miter_limit - half_cosine) / half_sine }
    }

    /// The furthest that the stroke can reach from its path, in radii.
    pub(crate) fn reach(&self) -> f64 {
        let at_caps = if self.caps().contains(&Cap::Square) { SQRT_2 } else { 1.0 };
        match self.join {
            Join::Miter => at_caps.max(self.miter_limit),
            // The limit is measured to the middle of the cut, and the cut's corners lie further out.
            Join::MiterClip => self.miter_limit + 1.0,
            Join::Round | Join::Bevel => at_caps,
        }
    }

    #[inline]
    pub(crate) fn check(&self, figure: Figure) -> Result<()> {
        check_length(self.width, "width")?;
        let limit = self.miter_limit;
        check_length(limit, "miter_limit")?;
        ensure!(limit >= 1.0, InvalidArgument, "miter_limit is {limit}; it must be at least 1");
        self.dash.as_ref().map_or(Ok(()), |dash| dash.check_against(figure))
    }
}
