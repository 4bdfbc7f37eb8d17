//! A tree of boxes over a long outline, so that a tile visits only the lines near it.
//!
//! Each node covers a run of consecutive lines: [`FAN_OUT`] at the lowest level, and that many times more at each
//! level above. So a node's children follow from its index, and no links are stored.
//!
//! A chain of lines that lies wholly left of a tile affects the tile only through the heights at which the chain
//! starts and ends, and a closed polygon does not affect it at all. Only a run's first and last chains can be open.
//! So a node keeps the ends of those two, and can replace all its lines. `shaders/lines.wgsl` walks the tree.

use super::{Pair, coordinates, hull, starts_polygon};

/// The most children that a node has.
pub(crate) const FAN_OUT: usize = 64;

/// An outline with no more lines than this has no tree.
pub(crate) const MAX_FLAT_LINES: usize = 192;

/// Appends the tree of the points from `start` on, lowest level first, until a level has at most [`FAN_OUT`] nodes.
/// A node is six pairs: its box, then the start and end of its first chain and of its last chain.
pub(super) fn append(pairs: &mut Vec<Pair>, start: usize, lines: usize) {
    if lines <= MAX_FLAT_LINES {
        return;
    }
    let mut lines_per_child = 1;
    while lines.div_ceil(lines_per_child) > FAN_OUT {
        lines_per_child *= FAN_OUT;
        for first in (0..lines).step_by(lines_per_child) {
            let points = &pairs[start + first..=start + lines.min(first + lines_per_child)];
            let node = node(points);
            pairs.extend(node);
        }
    }
}

fn node(points: &[Pair]) -> [Pair; 6] {
    let [x0, y0, x1, y1] = hull(points).map(f32::to_bits);
    let breaks = || (1..points.len()).filter(|&index| starts_polygon(points[index]));
    let first_end = breaks().next().map_or(0, |index| index - 1);
    let last_start = breaks().next_back().unwrap_or(0);
    let [a, b, c, d] = [0, first_end, last_start, points.len() - 1].map(|index| points[index]);
    [[x0, y0], [x1, y1], a, b, c, d]
}

/// Sorts polygons along a Z-order curve, so that each node holds neighbours. Their order changes no winding number.
pub(super) fn gather_neighbours(points: &mut [Pair], [x0, y0, x1, y1]: [f32; 4]) {
    let scale = 65_535.0 / (x1 - x0).max(y1 - y0);
    let curve_position = |point: Pair| {
        let [x, y] = coordinates(point);
        spread(((x - x0) * scale) as u16) | spread(((y - y0) * scale) as u16) << 1
    };
    let given = points.to_vec();
    let mut polygons: Vec<_> = given.chunk_by(|_, &next| !starts_polygon(next)).collect();
    polygons.sort_by_cached_key(|polygon| curve_position(polygon[0]));
    points.iter_mut().zip(polygons.into_iter().flatten()).for_each(|(to, from)| *to = *from);
}

/// Puts a zero bit above each bit.
fn spread(value: u16) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.into_iter().fold(value.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
