//! Finds the path around triangles.

use foldhash::HashMap;
use kurbo::Point;

use super::{Path, Verb};
use crate::base::error::Result;

/// A point's bits, without the sign of a zero.
type Key = [u64; 2];

fn key_of(Point { x, y }: Point) -> Key {
    [x, y].map(|value| (value + 0.0).to_bits())
}

impl Path {
    /// The path that holds the triangles' union by the non-zero rule. It lacks the edges that two neighbours share.
    pub(crate) fn around_triangles(triangles: impl Iterator<Item = [Point; 3]>) -> Result<Self> {
        let mut edges = Vec::new();
        for [a, b, c] in triangles {
            let area = (b - a).cross(c - a);
            let [b, c] = if area < 0.0 { [c, b] } else { [b, c] };
            if area != 0.0 {
                edges.extend([[a, b], [b, c], [c, a]]);
            }
        }
        // All triangles now turn the same way, so a shared edge runs both ways, and cancels.
        let mut surplus =
            HashMap::<[Key; 2], i64>::with_capacity_and_hasher(2 * edges.len(), Default::default());
        for &[from, to] in &edges {
            *surplus.entry([from, to].map(key_of)).or_default() += 1;
            *surplus.entry([to, from].map(key_of)).or_default() -= 1;
        }
        edges.retain(|edge| {
            let left = surplus.entry(edge.map(key_of)).or_default();
            *left -= 1;
            *left >= 0
        });
        let mut leaving =
            HashMap::<Key, Vec<Point>>::with_capacity_and_hasher(edges.len(), Default::default());
        for &[from, to] in &edges {
            leaving.entry(key_of(from)).or_default().push(to);
        }
        // As many edges leave each point as reach it, so a walk can end only where it started.
        let (mut verbs, mut points) = (Vec::new(), Vec::new());
        for &[start, _] in &edges {
            let mut step = |from: Point| leaving.get_mut(&key_of(from))?.pop();
            let Some(mut next) = step(start) else { continue };
            verbs.push(Verb::Move);
            points.push(start);
            while next != start {
                verbs.push(Verb::Line);
                points.push(next);
                next = step(next).unwrap_or(start);
            }
            verbs.push(Verb::Close);
        }
        Self::new(verbs, points)
    }
}
