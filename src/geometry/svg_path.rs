//! Reads SVG path data.

use std::borrow::Cow;
use std::f64::consts::{FRAC_PI_4, PI};

use kurbo::{Affine, PathEl, Point, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};

use crate::base::error::{Error, Result, error};

/// The path's elements, with absolute points, and arcs as cubics.
pub(super) fn parse(data: &str) -> Result<Vec<PathEl>> {
    let mut reader = Reader::default();
    for segment in PathParser::from(&*with_plain_separators(data)) {
        reader.add(segment.map_err(|cause| describe(cause, reader.elements.is_empty()))?);
    }
    Ok(reader.elements)
}

/// The grammar allows form feeds, and space between an arc's flag and its comma. The parser takes neither.
fn with_plain_separators(data: &str) -> Cow<'_, str> {
    let is_space_then_comma = |&[first, second]: &[u8; 2]| first.is_ascii_whitespace() && second == b',';
    if !data.contains('\x0c') && !data.as_bytes().array_windows().any(is_space_then_comma) {
        return data.into();
    }
    let mut plain = String::with_capacity(data.len());
    for character in data.chars() {
        match character {
            ',' => plain.insert(plain.trim_ascii_end().len(), ','),
            '\x0c' => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain.into()
}

fn describe(cause: svgtypes::Error, is_first: bool) -> Error {
    let cause = match cause {
        svgtypes::Error::UnexpectedData(_) if is_first => "it must start with M or m".into(),
        svgtypes::Error::UnexpectedData(at) => format!("character {at} is no command or arc flag"),
        svgtypes::Error::InvalidNumber(at) => format!("a finite number is needed at character {at}"),
        svgtypes::Error::UnexpectedEndOfStream => "it ends inside a command".into(),
        other => other.to_string(),
    };
    error!(InvalidArgument, "the SVG path data cannot be read: {cause}")
}

#[derive(Default)]
struct Reader {
    elements: Vec<PathEl>,
    start: Point,
    at: Point,
    /// The last command, if it was a curve whose handle the next may mirror.
    curve: Option<PathEl>,
}

impl Reader {
    fn add(&mut self, segment: PathSegment) {
        let is_closed = self.elements.last() == Some(&PathEl::ClosePath);
        match segment {
            PathSegment::ClosePath { .. } if is_closed => return,
            PathSegment::MoveTo { .. } => {}
            _ if is_closed => self.elements.push(PathEl::MoveTo(self.start)),
            _ => {}
        }
        let at = self.at;
        let before = self.curve.take();
        let base = if segment.is_abs() { Point::ZERO } else { at };
        let point = |x, y| base + Vec2::new(x, y);
        let element = match segment {
            PathSegment::MoveTo { x, y, .. } => {
                self.start = point(x, y);
                PathEl::MoveTo(self.start)
            }
            PathSegment::LineTo { x, y, .. } => PathEl::LineTo(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => PathEl::LineTo(Point::new(base.x + x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => PathEl::LineTo(Point::new(at.x, base.y + y)),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                PathEl::CurveTo(point(x1, y1), point(x2, y2), point(x, y))
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                let handle = if let Some(PathEl::CurveTo(_, handle, _)) = before { handle } else { at };
                PathEl::CurveTo(at + (at - handle), point(x2, y2), point(x, y))
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => PathEl::QuadTo(point(x1, y1), point(x, y)),
            PathSegment::SmoothQuadratic { x, y, .. } => {
                let handle = if let Some(PathEl::QuadTo(handle, _)) = before { handle } else { at };
                PathEl::QuadTo(at + (at - handle), point(x, y))
            }
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let radii = Vec2::new(rx.abs(), ry.abs());
                let x_rotation = x_axis_rotation.to_radians();
                self.at = point(x, y);
                return self.add_arc(SvgArc { from: at, to: self.at, radii, x_rotation, large_arc, sweep });
            }
            PathSegment::ClosePath { .. } => PathEl::ClosePath,
        };
        self.at = element.end_point().unwrap_or(self.start);
        self.curve = Some(element);
        self.elements.push(element);
    }

    /// Adds a cubic for each eighth of a turn, as ellipses have. It measures from the arc's start, because
    /// the centre of a very flat arc is too far away to be exact.
    fn add_arc(&mut self, SvgArc { from, to, radii, x_rotation, large_arc, sweep }: SvgArc) {
        if from == to {
            return;
        }
        if radii.x == 0.0 || radii.y == 0.0 {
            return self.elements.push(PathEl::LineTo(to));
        }
        let longer = radii.x.max(radii.y);
        let squash = Vec2::new(radii.x / longer, radii.y / longer);
        let from_circle = Affine::rotate(x_rotation) * Affine::scale_non_uniform(squash.x, squash.y);
        let chord = Affine::rotate(-x_rotation) * (to - from).to_point();
        let chord = Vec2::new(chord.x / squash.x, chord.y / squash.y);

        // Radii too short to span the chord grow until they do.
        let half_chord = 0.5 * chord.x.hypot(chord.y);
        let radius = longer.max(half_chord);
        let small_half = (half_chord / radius).asin();
        let half_turn = if large_arc { PI - small_half } else { small_half };
        let count = (2.0 * half_turn / FRAC_PI_4 - 1e-6).ceil().max(1.0) as u32;
        let step = 2.0 * half_turn / f64::from(count);

        let along = |turn: f64, length: f64| {
            let angle = chord.atan2() + if sweep { turn - half_turn } else { half_turn - turn };
            (from_circle * (length * Vec2::from_angle(angle)).to_point()).to_vec2()
        };
        let handle = |turn| along(turn, 4.0 / 3.0 * (0.25 * step).tan() * radius);
        let mut start = from;
        for index in 1..=count {
            let turn = f64::from(index) * step;
            let reach = 2.0 * (0.5 * turn).sin() * radius;
            let end = if index == count { to } else { from + along(0.5 * turn, reach) };
            self.elements.push(PathEl::CurveTo(start + handle(turn - step), end - handle(turn), end));
            start = end;
        }
    }
}
