//! Conversions from and to kurbo's types. `Affine` and `Point` need none, since they are kurbo's.

use kurbo::{BezPath, PathEl};

use super::{Bounds, Cap, Dash, Join, Path, Stroke, Verb};
use crate::base::error::{Error, Result, ensure};

impl Path {
    /// A path from any of kurbo's shapes. Arcs become curves that stray from them by at most `tolerance`.
    pub fn from_shape(shape: &impl kurbo::Shape, tolerance: f64) -> Result<Self> {
        ensure!(tolerance > 0.0, InvalidArgument, "tolerance is {tolerance}; it must be above 0");
        Self::from_elements(shape.path_elements(tolerance))
    }
}

impl TryFrom<&BezPath> for Path {
    type Error = Error;

    fn try_from(path: &BezPath) -> Result<Self> {
        Self::from_elements(path.iter())
    }
}

impl From<&Path> for BezPath {
    fn from(path: &Path) -> Self {
        let mut points = path.points().iter().copied();
        let mut next = || points.next().expect("a path has the points of its verbs");
        let elements = path.verbs().iter().map(|verb| match verb {
            Verb::Move => PathEl::MoveTo(next()),
            Verb::Line => PathEl::LineTo(next()),
            Verb::Quad => PathEl::QuadTo(next(), next()),
            Verb::Cubic => PathEl::CurveTo(next(), next(), next()),
            Verb::Close => PathEl::ClosePath,
        });
        elements.collect()
    }
}

impl From<kurbo::Rect> for Bounds {
    fn from(kurbo::Rect { x0, y0, x1, y1 }: kurbo::Rect) -> Self {
        Self { x0, y0, x1, y1 }
    }
}

impl From<Bounds> for kurbo::Rect {
    fn from(Bounds { x0, y0, x1, y1 }: Bounds) -> Self {
        Self { x0, y0, x1, y1 }
    }
}

impl From<kurbo::Cap> for Cap {
    fn from(cap: kurbo::Cap) -> Self {
        match cap {
            kurbo::Cap::Butt => Self::Butt,
            kurbo::Cap::Round => Self::Round,
            kurbo::Cap::Square => Self::Square,
        }
    }
}

impl From<kurbo::Join> for Join {
    fn from(join: kurbo::Join) -> Self {
        match join {
            kurbo::Join::Miter => Self::Miter,
            kurbo::Join::Round => Self::Round,
            kurbo::Join::Bevel => Self::Bevel,
        }
    }
}

impl Join {
    /// kurbo has no clipped miter, so that becomes a miter.
    pub(crate) fn to_kurbo(self) -> kurbo::Join {
        match self {
            Self::Miter | Self::MiterClip => kurbo::Join::Miter,
            Self::Round => kurbo::Join::Round,
            Self::Bevel => kurbo::Join::Bevel,
        }
    }
}

impl TryFrom<&kurbo::Stroke> for Stroke {
    type Error = Error;

    fn try_from(stroke: &kurbo::Stroke) -> Result<Self> {
        Ok(Self {
            width: stroke.width,
            width_units: Default::default(),
            cap: stroke.start_cap.into(),
            end_cap: (stroke.end_cap != stroke.start_cap).then(|| stroke.end_cap.into()),
            join: stroke.join.into(),
            // kurbo bevels every corner under a lower limit, as this one does.
            miter_limit: stroke.miter_limit.clamp(1.0, f32::MAX.into()),
            dash: Dash::new(&stroke.dash_pattern, stroke.dash_offset)?,
        })
    }
}
