//! The gradients of the `COLR` table, which may have negative radii and angles beyond a turn.

use kurbo::Point;

use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::image::Extend;
use crate::scene::{Gradient, GradientShape, Paint, Ramp, Stop};

/// Colours along an endless line, with stops from 0 to 1.
pub(crate) struct ColorLine {
    stops: Vec<Stop>,
    extend: Extend,
}

impl ColorLine {
    pub fn new(stops: Vec<Stop>, extend: Extend) -> Result<Self> {
        ensure!(!stops.is_empty(), InvalidFont, "a gradient has no stops");
        Ok(Self { stops, extend })
    }

    pub fn linear(self, start: Point, end: Point) -> Result<Paint> {
        self.paint(GradientShape::Linear { start, end })
    }

    /// Nothing is drawn where the radius is negative.
    pub fn radial(mut self, centers: [Point; 2], [first, last]: [f64; 2]) -> Result<Paint> {
        let (mut from, mut to) = (0.0, 1.0);
        if first.min(last) < 0.0 {
            if first == last {
                return Ok(Color::TRANSPARENT.into());
            }
            // Start or end at the apex, where the radius is 0, and span all the stops or a whole period of a
            // reflection.
            let apex = first / (first - last);
            let is_padded = self.extend == Extend::Pad;
            (from, to) = match last > first {
                true => (apex, if is_padded { (apex + 0.5).max(1.0) } else { apex + 2.0 }),
                false => (if is_padded { (apex - 0.5).min(0.0) } else { apex - 2.0 }, apex),
            };
            self = self.part(from, to);
        }
        let [(start, start_radius), (end, end_radius)] =
            [from, to].map(|at| (centers[0].lerp(centers[1], at), (first + (last - first) * at).max(0.0)));
        self.paint(GradientShape::Radial { start, start_radius, end, end_radius })
    }

    /// A sweep gradient whose seam is on the x axis, whatever its angles.
    pub fn sweep(self, center: Point, [start_angle, end_angle]: [f64; 2]) -> Result<Paint> {
        self.paint(GradientShape::Sweep { center, start_angle, end_angle })
    }

    fn paint(self, shape: GradientShape) -> Result<Paint> {
        let gradient = Gradient { extend: self.extend, ..Gradient::new(shape, self.stops) };
        Paint::of_ramp(Ramp::from(gradient).with_seam_on_axis())
    }

    /// The colours between two offsets, at most two periods apart unless it is padded, as a new line from 0 to 1.
    fn part(&self, from: f64, to: f64) -> Self {
        let first = if self.extend == Extend::Pad { 0.0 } else { from.floor() };
        let mut stops = vec![Stop { offset: 0.0, color: self.at(from) }];
        for period in
            (0..if self.extend == Extend::Pad { 1 } else { 3 }).map(|count| first + f64::from(count))
        {
            let is_mirrored = self.extend == Extend::Reflect && period.rem_euclid(2.0) == 1.0;
            // A period's ends are stops too, since a repeat jumps there.
            let [start, end] = [(0.0, 0), (1.0, self.stops.len() - 1)]
                .map(|(offset, index)| Stop { offset, ..self.stops[index] });
            let mut own = [&[start][..], &self.stops, &[end]].concat();
            if is_mirrored {
                own.reverse();
            }
            for Stop { offset, color } in own {
                let place = period + f64::from(if is_mirrored { 1.0 - offset } else { offset });
                if from <= place && place <= to {
                    stops.push(Stop { offset: ((place - from) / (to - from)) as f32, color });
                }
            }
        }
        stops.push(Stop { offset: 1.0, color: self.at(to) });
        Self { stops, extend: if self.extend == Extend::Pad { Extend::Pad } else { Extend::Repeat } }
    }

    fn at(&self, offset: f64) -> Color {
        let offset = match self.extend {
            Extend::Repeat => offset.rem_euclid(1.0),
            Extend::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
            _ => offset,
        } as f32;
        let next = self.stops.partition_point(|stop| stop.offset <= offset);
        let before = self.stops[next.saturating_sub(1)];
        let after = self.stops[next.min(self.stops.len() - 1)];
        let share = (offset - before.offset) / (after.offset - before.offset);
        let (first, second) = (before.color, after.color);
        let alpha = first.a + (second.a - first.a) * share;
        if !(share.is_finite() && alpha > 0.0) {
            return Color { a: if share.is_finite() { 0.0 } else { first.a }, ..first };
        }
        // Mixed premultiplied.
        let mix = |one: f32, other: f32| (one + (other - one) * share * second.a / alpha).clamp(0.0, 1.0);
        Color::new(mix(first.r, second.r), mix(first.g, second.g), mix(first.b, second.b), alpha.min(1.0))
    }
}
