//! An element's start tag, and the forms that SVG's values take.

use std::fmt::{Display, Write};

use kurbo::{Affine, BezPath, PathEl};
use quick_xml::events::BytesStart;

use crate::geometry::round;
use crate::{BlendMode, Bounds, Color, Path};

pub(super) struct Element(pub BytesStart<'static>);

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self(BytesStart::new(name))
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.push_attribute((name, value.to_string().as_str()));
        self
    }

    pub fn maybe(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |element, value| element.with(name, value))
    }

    pub fn numbers(self, name: &str, values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        self.with(name, list(values))
    }

    /// An attribute for each name.
    pub fn each<const N: usize>(self, names: [&str; N], values: [f64; N]) -> Self {
        names.into_iter().zip(values).fold(self, |element, (name, value)| element.with(name, value as f32))
    }

    pub fn within(self, Bounds { x0, y0, x1, y1 }: Bounds) -> Self {
        self.each(["x", "y", "width", "height"], [x0, y0, (x1 - x0).max(0.0), (y1 - y0).max(0.0)])
    }

    pub fn transform(self, name: &str, transform: Affine) -> Self {
        self.maybe(
            name,
            (transform != Affine::IDENTITY).then(|| format!("matrix({})", list(transform.as_coeffs()))),
        )
    }

    pub fn color(self, [name, opacity]: [&str; 2], Color { r, g, b, a }: Color) -> Self {
        let [red, green, blue] = [r, g, b].map(|value| (255.0 * value + 0.5) as u8);
        self.with(name, format_args!("#{red:02x}{green:02x}{blue:02x}"))
            .maybe(opacity, (a < 1.0).then(|| (1e4 * a).round() / 1e4))
    }

    /// Its coordinates are rounded to so many steps in a unit, which must be a power of ten.
    pub fn path(path: &Path, steps: f64) -> Self {
        let (mut data, mut previous) = (String::new(), ' ');
        for element in BezPath::from(path) {
            let (verb, points): (_, &[_]) = match element {
                PathEl::MoveTo(to) => ('M', &[to]),
                PathEl::LineTo(to) => ('L', &[to]),
                PathEl::QuadTo(by, to) => ('Q', &[by, to]),
                PathEl::CurveTo(first, second, to) => ('C', &[first, second, to]),
                PathEl::ClosePath => ('Z', &[]),
            };
            let mut gap = if verb == previous && !"MZ".contains(verb) { ' ' } else { verb };
            data.extend(points.is_empty().then_some(verb));
            for value in points.iter().flat_map(|point| [point.x, point.y]) {
                write!(data, "{gap}{}", (round(value * steps) / steps) as f32)
                    .expect("a string takes any text");
                gap = ' ';
            }
            previous = verb;
        }
        Self::new("path").with("d", data)
    }
}

fn list(values: impl IntoIterator<Item = impl Into<f64>>) -> String {
    Vec::from_iter(values.into_iter().map(|value| (value.into() as f32).to_string())).join(" ")
}

/// CSS's name for a mode that is no operator.
pub(super) fn blend_name(blend: BlendMode) -> &'static str {
    const NAMES: &str = "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light \
                         difference exclusion hue saturation color luminosity";
    NAMES.split(' ').nth(blend as usize).expect("it is no operator")
}
