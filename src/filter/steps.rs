//! A filter under one transform, as simple steps on whole pixels.
//!
//! `lower.rs` makes the steps. A step reads only earlier steps. The first is the source, and the last is the result.
//!
//! [`Steps::areas`] then finds how little of each step has to be computed:
//!
//! 1. Forwards, it finds each step's *extent*, outside which the step's result is transparent.
//! 2. Backwards from the wanted pixels, it finds each step's *area*: the box around all that later steps read of it,
//!    cropped to its extent.

use std::sync::Arc;

use super::kernel::Kernel;
use super::lamp::Lamp;
use super::lattice::Lattice;
use super::noise::Noise;
use super::side::Side;
use super::{Channel, Convolution, EdgeMode, TransferFunction};
use crate::base::blend_mode::BlendMode;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_TARGET_SIZE;
use crate::geometry::Rect;

const EVERYWHERE: Rect = Steps::EVERYWHERE;
const FAR: i32 = 1 << 28;

/// A step's first field names the earlier steps that it reads, by index. Step 0 is the source.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Source,
    /// The pixels of the side input with this index.
    Side(usize),
    /// The source, with its edge pixels repeated outwards.
    Pad,
    /// Repeats the input's columns at the source's left and right edges outwards. In a padded source, the columns
    /// beyond would come out equal to those, so they need not be computed.
    PadColumns(usize),
    Shift(usize, [i32; 2]),
    Crop(usize, Rect),
    /// Convolves along an axis, where 0 is x. On that axis, the result's coordinates count the kernel's strides.
    Convolve(usize, usize, Kernel),
    /// Interpolates a result with these strides back to whole pixels.
    Enlarge(usize, [i32; 2]),
    /// A colour matrix, and whether it applies to transparent pixels too.
    Matrix(usize, [f32; 20], bool),
    /// A matrix on premultiplied channels.
    Mix(usize, [f32; 20]),
    /// Converts to linear light if the flag is set, and otherwise to sRGB.
    Convert(usize, bool),
    Blend([usize; 2], BlendMode),
    Arithmetic([usize; 2], [f32; 4]),
    /// Interpolates the input at the lattice's positions.
    Warp(usize, Lattice),
    /// Keeps what lies in a box of the lattice's positions, whose edges are in 256ths.
    Mask(usize, Lattice, [i32; 4]),
    /// The least or the greatest of a pixel and those `spacing` away on both sides.
    Extreme {
        input: usize,
        axis: usize,
        spacing: i32,
        is_greatest: bool,
    },
    /// A convolution, and the edges beyond which its edge mode applies.
    Weigh(usize, Convolution, Rect),
    /// Transfer functions, and whether they apply to transparent pixels too.
    Transfer(usize, Arc<[TransferFunction; 4]>, bool),
    Noise(Noise),
    /// The input and the map, and the matrix from the map's channels to pixels.
    Displace([usize; 2], [f32; 4], [Channel; 2]),
    Light(usize, Box<Lamp>),
    Tile(usize, Rect),
}

pub(crate) struct Steps {
    pub(super) list: Vec<Step>,
    pub sides: Vec<Side>,
}

impl Steps {
    /// Stands for the whole plane. Sums of a few such coordinates still fit.
    pub const EVERYWHERE: Rect = Rect::new(-FAR, -FAR, FAR, FAR);

    /// Steps count their coordinates from a multiple of this, so that those stay small and every stride fits. They move
    /// a side input by less than this, and the rest of its offset goes into its origin.
    pub const GRID: f64 = 4096.0;

    /// For each step, the pixels that must be computed to get the `wanted` part of the result. Outside `source`, the
    /// source is transparent, or repeats its edges if it is padded.
    pub fn areas(&self, source: Rect, wanted: Rect) -> Result<Vec<Rect>> {
        let mut extents = Vec::with_capacity(self.list.len());
        for step in &self.list {
            // A strided result is limited to the part of the plane that still fits `EVERYWHERE` once it is enlarged.
            let limit = match *step {
                Step::Convolve(_, axis, Kernel { stride, .. }) => {
                    along(EVERYWHERE, axis, |start, end| (start / stride, end / stride))
                }
                Step::Side(index) => (0..2).fold(EVERYWHERE, |rect, axis| {
                    let stride = self.sides[index].strides[axis];
                    along(rect, axis, |start, end| (start / stride, end / stride))
                }),
                _ => EVERYWHERE,
            };
            extents.push(step.extent(source, &extents).intersect(limit));
        }
        let mut areas = vec![Rect::EMPTY; self.list.len() - 1];
        areas.push(wanted);
        for (index, step) in self.list.iter().enumerate().rev() {
            let area = Some(areas[index].intersect(extents[index])).filter(|area| !area.is_empty());
            areas[index] = area.unwrap_or_default();
            let Some(area) = area else { continue };
            step.check_size(area)?;
            for (place, &input) in step.inputs().iter().enumerate() {
                areas[input] = areas[input].hull(if place == 0 { step.needs(area, source) } else { area });
            }
        }
        Ok(areas)
    }
}

impl Convolution {
    /// Its edge mode, which does nothing without edges.
    pub(super) fn edges_within(&self, edges: Rect) -> EdgeMode {
        if edges.is_empty() || edges == EVERYWHERE { EdgeMode::None } else { self.edges }
    }

    /// How far it reads before and after a pixel along an axis.
    fn reach(&self, axis: usize) -> (i32, i32) {
        (self.target[axis] as i32, (self.size[axis] - 1 - self.target[axis]) as i32)
    }
}

fn on_both_axes(rect: Rect, change: impl Fn(usize, i32, i32) -> (i32, i32)) -> Rect {
    (0..2).fold(rect, |rect, axis| along(rect, axis, |start, end| change(axis, start, end)))
}

fn span(rect: Rect, axis: usize) -> (i32, i32) {
    [(rect.x0, rect.x1), (rect.y0, rect.y1)][axis]
}

/// The pixels of `tile` that an area shows where the tile repeats.
fn wrapped(area: Rect, tile: Rect) -> Rect {
    on_both_axes(area, |axis, start, end| {
        let (low, high) = span(tile, axis);
        let first = low + (start - low).rem_euclid(high - low);
        if end - start <= high - first { (first, first + end - start) } else { (low, high) }
    })
}

/// The box around all that a displacement with this matrix can reach from an area.
fn displaced(area: Rect, matrix: [f32; 4]) -> Rect {
    on_both_axes(area, |axis, start, end| {
        let reach = (0.5 * (matrix[axis].abs() + matrix[axis + 2].abs())) as i32 + 2;
        (start - reach, end + reach)
    })
}

fn along(rect: Rect, axis: usize, change: impl Fn(i32, i32) -> (i32, i32)) -> Rect {
    let mut edges = [rect.x0, rect.y0, rect.x1, rect.y1];
    (edges[axis], edges[axis + 2]) = change(edges[axis], edges[axis + 2]);
    Rect::new(edges[0], edges[1], edges[2], edges[3])
}

impl Step {
    pub(super) fn inputs(&self) -> &[usize] {
        match self {
            Self::Source | Self::Side(_) | Self::Noise(_) => &[],
            Self::Pad => &[0],
            Self::Blend(inputs, _) | Self::Arithmetic(inputs, _) | Self::Displace(inputs, ..) => inputs,
            Self::Shift(input, _)
            | Self::PadColumns(input)
            | Self::Crop(input, _)
            | Self::Convolve(input, ..)
            | Self::Enlarge(input, _)
            | Self::Matrix(input, ..)
            | Self::Mix(input, _)
            | Self::Warp(input, _)
            | Self::Mask(input, ..)
            | Self::Extreme { input, .. }
            | Self::Weigh(input, ..)
            | Self::Transfer(input, ..)
            | Self::Light(input, _)
            | Self::Tile(input, _)
            | Self::Convert(input, _) => std::slice::from_ref(input),
        }
    }

    /// A lattice counts an area's pixels in 16 bits, and these steps can ask for far more than shows.
    fn check_size(&self, area: Rect) -> Result<()> {
        const MAX_SIDE: u32 = 2 * MAX_TARGET_SIZE;
        let is_limited = matches!(self, Self::Warp(..) | Self::Mask(..) | Self::Noise(_) | Self::Light(..));
        let (width, height) = (area.width(), area.height());
        ensure!(
            !is_limited || width.max(height) <= MAX_SIDE,
            LimitExceeded,
            "a filter would compute {width} x {height} pixels; the limit is {MAX_SIDE} a side"
        );
        Ok(())
    }

    /// The box outside which this step's result is transparent. `extents` has those of the earlier steps.
    fn extent(&self, source: Rect, extents: &[Rect]) -> Rect {
        let read = self.inputs().iter().fold(Rect::EMPTY, |hull, &input| hull.hull(extents[input]));
        match *self {
            Self::Source => source,
            Self::Pad | Self::Side(_) | Self::Matrix(_, _, true) => EVERYWHERE,
            Self::Arithmetic(_, k) if k[3] > 0.0 => EVERYWHERE,
            Self::Noise(_) | Self::Light(..) | Self::Transfer(_, _, true) => EVERYWHERE,
            Self::Weigh(_, Convolution { bias, keeps_alpha: false, .. }, _) if bias > 0.0 => EVERYWHERE,
            _ if read.is_empty() => Rect::EMPTY,
            Self::Warp(_, lattice) => lattice.reading(read),
            Self::Extreme { axis, spacing, .. } => {
                along(read, axis, |start, end| (start - spacing, end + spacing))
            }
            Self::Weigh(_, ref it, edges) if it.edges_within(edges) != EdgeMode::None => EVERYWHERE,
            Self::Weigh(_, ref it, _) => {
                on_both_axes(read, |axis, start, end| (start - it.reach(axis).1, end + it.reach(axis).0))
            }
            Self::Displace(_, matrix, _) => displaced(read, matrix),
            Self::Tile(_, tile) => {
                if tile.meets(read) {
                    EVERYWHERE
                } else {
                    Rect::EMPTY
                }
            }
            Self::Shift(_, by) => read.moved(by),
            Self::Crop(_, rect) => read.intersect(rect),
            Self::Convolve(_, axis, Kernel { radius, stride, .. }) => along(read, axis, |start, end| {
                ((start - radius).div_euclid(stride), (end - 1 + radius).div_euclid(stride) + 1)
            }),
            Self::Enlarge(_, strides) => (0..2).fold(read, |rect, axis| {
                along(rect, axis, |start, end| ((start - 1) * strides[axis] + 1, end * strides[axis]))
            }),
            _ => read,
        }
    }

    /// The pixels of its first input that this step reads to compute `area`. Of a second, it reads `area` itself.
    fn needs(&self, area: Rect, source: Rect) -> Rect {
        match *self {
            Self::Pad => {
                let (last_x, last_y) = (source.x1 - 1, source.y1 - 1);
                let [x0, x1] = [area.x0, area.x1 - 1].map(|x| x.clamp(source.x0, last_x));
                let [y0, y1] = [area.y0, area.y1 - 1].map(|y| y.clamp(source.y0, last_y));
                Rect::new(x0, y0, x1 + 1, y1 + 1)
            }
            Self::PadColumns(_) => {
                let [x0, x1] = [area.x0, area.x1 - 1].map(|x| x.clamp(source.x0, source.x1 - 1));
                Rect { x0, x1: x1 + 1, ..area }
            }
            Self::Shift(_, by) => area.moved(by.map(|by| -by)),
            Self::Convolve(_, axis, Kernel { radius, stride, .. }) => {
                along(area, axis, |start, end| (start * stride - radius, (end - 1) * stride + radius + 1))
            }
            Self::Enlarge(_, strides) => (0..2).fold(area, |rect, axis| {
                let stride = strides[axis];
                along(rect, axis, |start, end| {
                    (start.div_euclid(stride), (end + stride - 2).div_euclid(stride) + 1)
                })
            }),
            Self::Warp(_, lattice) => lattice.read_by(area),
            Self::Extreme { axis, spacing, .. } => {
                along(area, axis, |start, end| (start - spacing, end + spacing))
            }
            Self::Weigh(_, ref it, edges) => {
                let read =
                    on_both_axes(area, |axis, start, end| (start - it.reach(axis).0, end + it.reach(axis).1));
                match it.edges_within(edges) {
                    EdgeMode::None => read,
                    EdgeMode::Wrap => wrapped(read, edges),
                    EdgeMode::Duplicate => on_both_axes(read, |axis, start, end| {
                        let (low, high) = span(edges, axis);
                        (start.clamp(low, high - 1), end.clamp(low + 1, high))
                    }),
                }
                .hull(area)
            }
            Self::Displace(_, matrix, _) => displaced(area, matrix),
            Self::Light(..) => on_both_axes(area, |_, start, end| (start - 1, end + 1)),
            Self::Tile(_, tile) => wrapped(area, tile),
            _ => area,
        }
    }
}
