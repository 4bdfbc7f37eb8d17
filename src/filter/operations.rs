//! What both back ends run for one step of a filter, and the table of words that goes with it.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::schedule::View;
use super::steps::Step;
use super::{Convolution, TransferFunction};
use crate::base::color_space::Transfer;
use crate::base::exact::Exact;
use crate::base::wide;
use crate::geometry::Rect;

/// The table of a [`kind::LOOK_UP`] has 2 to this power intervals from 0 to 1.
pub(crate) const LOOK_UP_BITS: u32 = 10;

/// The kinds of [`Operation`], with what their arguments and their table hold.
pub(crate) mod kind {
    /// Copies the nearest pixel of the input.
    pub const PAD: u32 = 0;
    /// Arguments: the axis, the radius and the stride. Table: the weights.
    pub const CONVOLVE: u32 = 1;
    /// Arguments: the base-2 logarithms of both strides.
    pub const ENLARGE: u32 = 2;
    /// Arguments: whether the matrix applies to transparent pixels, and whether it gives one colour. Table: its twenty
    /// floats.
    pub const MATRIX: u32 = 3;
    /// Argument: whether it converts to linear light. Table: the results for evenly spaced straight values from 0 to 1.
    /// Values between are interpolated.
    pub const LOOK_UP: u32 = 4;
    /// Argument: the blend mode.
    pub const BLEND: u32 = 5;
    /// Table: the four factors, as floats.
    pub const ARITHMETIC: u32 = 6;
    /// Interpolates the input at each pixel's position. Table: a lattice.
    pub const WARP: u32 = 7;
    /// Keeps the part of each pixel that lies in a box of positions. Table: a lattice, and the box in 256ths.
    pub const MASK: u32 = 8;
    /// The extreme of three pixels. Arguments: the axis, their spacing, and whether it is the greatest.
    pub const EXTREME: u32 = 9;
    /// Arguments: the columns, the rows, and the edge mode with 4 added if alpha is kept. Table: the target, the edges,
    /// the bias, and the weight of each neighbour.
    pub const WEIGH: u32 = 10;
    /// Argument: whether it applies to transparent pixels. Table: four words for each channel, which hold a
    /// [`function`](super::function) and its numbers, and then the functions' own tables.
    pub const TRANSFER: u32 = 11;
    /// Arguments: the octaves, and whether it is fractal. Table: a lattice, the seams, and the noise's tables.
    pub const NOISE: u32 = 12;
    /// Arguments: the channels for x and y. Table: the matrix from those, less a half, to pixels.
    pub const DISPLACE: u32 = 13;
    /// Arguments: the kind of light, and whether it is specular. Table: a lattice, the edges, and the lamp's numbers.
    pub const LIGHT: u32 = 14;
    /// Table: the tile's box.
    pub const TILE: u32 = 15;
    /// Table: the twenty floats of a matrix on premultiplied channels.
    pub const MIX: u32 = 16;
}

/// The kinds of transfer function in a table.
pub(crate) mod function {
    pub const IDENTITY: u32 = 0;
    /// Where its values start in the table, and their number.
    pub const TABLE: u32 = 1;
    pub const DISCRETE: u32 = 2;
    /// The amplitude, the exponent and the offset.
    pub const GAMMA: u32 = 3;
}

/// One operation, in the layout that `load_operation` in `shaders/filter.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Operation {
    pub kind: u32,
    pub arguments: [i32; 3],
    /// A view is seven words and must start on a vec4, so a one-word field follows each view.
    pub output: View,
    /// Where its table starts among the program's words.
    pub table: u32,
    pub input: View,
    /// How many workgroups the operations before it in its round take on the GPU.
    pub first_workgroup: u32,
    pub other: View,
    pub padding: u32,
}

impl Operation {
    pub const PIXELS_PER_WORKGROUP: u32 = 64;

    pub fn workgroups(&self) -> u32 {
        self.output.rect.area().div_ceil(Self::PIXELS_PER_WORKGROUP.into()) as u32
    }

    pub fn is_blur(&self) -> bool {
        matches!(self.kind, kind::CONVOLVE | kind::ENLARGE)
    }

    /// Whether only the extended variant of the filter shader has it.
    pub fn is_extended(&self) -> bool {
        self.kind > kind::ARITHMETIC
    }

    /// Roughly how many pixels are read for each that is written, or as much other work.
    pub fn taps(&self) -> u64 {
        let [first, second, _] = self.arguments.map(|argument| u64::from(argument.unsigned_abs()));
        match self.kind {
            kind::CONVOLVE => 2 * second + 1,
            kind::WEIGH => 4 * first * second,
            kind::NOISE => 32 * first + 1,
            _ if self.is_extended() => 16,
            _ => 1,
        }
    }
}

/// The shaders keep products of these finite, and clear of denormal numbers.
fn floats(values: &[f32]) -> impl Iterator<Item = u32> {
    values.iter().map(|&value| if value.abs() < 1e-12 { 0 } else { value.clamp(-1e9, 1e9).to_bits() })
}

fn edges(rect: Rect) -> [u32; 4] {
    bytemuck::cast(rect)
}

impl Step {
    /// The kind, the arguments and the table of the operation that computes `area`.
    pub(super) fn operation(&self, area: Rect) -> (u32, [i32; 3], Vec<u32>) {
        match *self {
            Self::Convolve(_, axis, kernel) => {
                (kind::CONVOLVE, [axis as i32, kernel.radius, kernel.stride], kernel.weights().collect())
            }
            Self::Enlarge(_, [x, y]) => (kind::ENLARGE, [x.ilog2() as i32, y.ilog2() as i32, 0], Vec::new()),
            Self::Matrix(_, matrix, fills) => {
                let is_one_color = matrix[..15].chunks(5).all(|row| row[..4] == [0.0; 4]);
                (kind::MATRIX, [fills.into(), is_one_color.into(), 0], floats(&matrix).collect())
            }
            Self::Mix(_, matrix) => (kind::MIX, [0; 3], floats(&matrix).collect()),
            Self::Convert(_, to_linear) => {
                (kind::LOOK_UP, [to_linear.into(), 0, 0], CURVES[usize::from(to_linear)].clone())
            }
            Self::Blend(_, mode) => (kind::BLEND, [mode as i32, 0, 0], Vec::new()),
            Self::Arithmetic(_, k) => (kind::ARITHMETIC, [0; 3], floats(&k).collect()),
            Self::Warp(_, lattice) => (kind::WARP, [0; 3], lattice.words(area).into()),
            Self::Mask(_, lattice, edges) => {
                (kind::MASK, [0; 3], [&lattice.words(area)[..], bytemuck::cast_slice(&edges)].concat())
            }
            Self::Extreme { axis, spacing, is_greatest, .. } => {
                (kind::EXTREME, [axis as i32, spacing, is_greatest.into()], Vec::new())
            }
            Self::Weigh(_, ref convolution, rect) => {
                let Convolution { size: [columns, rows], target, divisor, bias, keeps_alpha, .. } =
                    *convolution;
                let mode = convolution.edges_within(rect) as i32 + 4 * i32::from(keeps_alpha);
                let weights: Vec<_> =
                    convolution.kernel.iter().rev().map(|weight| weight / divisor).collect();
                let table = target
                    .into_iter()
                    .chain(edges(rect))
                    .chain(floats(&[bias]))
                    .chain(floats(&weights))
                    .collect();
                (kind::WEIGH, [columns as i32, rows as i32, mode], table)
            }
            Self::Transfer(_, ref functions, fills) => {
                (kind::TRANSFER, [fills.into(), 0, 0], transfer_table(functions))
            }
            Self::Noise(ref noise) => {
                let table =
                    [&noise.lattice.words(area)[..], bytemuck::cast_slice(&noise.seams), &noise.tables()]
                        .concat();
                (kind::NOISE, [noise.octaves as i32, noise.is_fractal.into(), 0], table)
            }
            Self::Displace(_, matrix, [x, y]) => {
                (kind::DISPLACE, [x as i32, y as i32, 0], floats(&matrix).collect())
            }
            Self::Light(_, ref lamp) => {
                let table = lamp
                    .lattice
                    .words(area)
                    .into_iter()
                    .chain(edges(lamp.edges))
                    .chain(floats(&lamp.numbers));
                (kind::LIGHT, [lamp.kind, lamp.is_specular.into(), 0], table.collect())
            }
            Self::Tile(_, tile) => (kind::TILE, [0; 3], edges(tile).into()),
            Self::Pad
            | Self::PadColumns(_)
            | Self::Source
            | Self::Side(_)
            | Self::Shift(..)
            | Self::Crop(..) => (kind::PAD, [0; 3], Vec::new()),
        }
    }
}

fn transfer_table(functions: &[TransferFunction; 4]) -> Vec<u32> {
    let mut table = vec![function::IDENTITY; 16];
    for (channel, function) in functions.iter().enumerate() {
        let head: Vec<u32> = match *function {
            TransferFunction::Identity => continue,
            TransferFunction::Table(ref values) | TransferFunction::Discrete(ref values) => {
                let is_table = matches!(function, TransferFunction::Table(_));
                let start = table.len() as u32;
                table.extend(floats(values));
                vec![
                    if is_table { function::TABLE } else { function::DISCRETE },
                    start,
                    values.len() as u32,
                    0,
                ]
            }
            TransferFunction::Gamma { amplitude, exponent, offset } => {
                [function::GAMMA].into_iter().chain(floats(&[amplitude, exponent, offset])).collect()
            }
        };
        table[4 * channel..][..4].copy_from_slice(&head);
    }
    table
}

/// The tables from linear light to sRGB, and back.
static CURVES: LazyLock<[Vec<u32>; 2]> = LazyLock::new(|| {
    let steps = 1u16 << LOOK_UP_BITS;
    let values = (0..=steps).map(|step| Exact(f32::from(step) / f32::from(steps)));
    [Transfer::of_light, Transfer::to_light].map(|curve| {
        values.clone().map(|value| curve(Transfer::Srgb, value).steps(wide::ONE.into())).collect()
    })
});
