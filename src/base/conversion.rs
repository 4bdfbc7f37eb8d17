//! Converts pixels between encodings and working spaces, with the arithmetic of `shaders/conversion.wgsl`.
//!
//! A pixel's codes become straight numbers, then linear light, which a matrix takes to the other primaries and the
//! other white. The way back ends in the other side's codes.

use std::sync::Arc;

use parking_lot::Mutex;

use super::color_space::{ColorSpace, Transfer};
use super::exact::Exact;
use super::half;
use super::pixels::AlphaMode;

/// In place of a largest code: the channel is a half float.
pub(crate) const HALF: u16 = 0;

/// How many tables the process keeps.
const MAX_TABLES: usize = 8;

/// The constants of SMPTE ST 2084.
const PQ_M1: f32 = 2610.0 / 16_384.0;
const PQ_M2: f32 = 2523.0 / 32.0;
const PQ_C1: f32 = 107.0 / 128.0;
const PQ_C2: f32 = 2413.0 / 128.0;
const PQ_C3: f32 = 299.0 / 16.0;

fn with_sign_of(magnitude: Exact, value: Exact) -> Exact {
    if value.0 < 0.0 { -magnitude } else { magnitude }
}

impl Transfer {
    #[inline]
    pub(crate) fn to_light(self, value: Exact) -> Exact {
        let size = value.abs();
        match self {
            Self::Linear => value,
            Self::Pq => {
                let root = value.clamp(0.0, 1.0).power(PQ_M2.recip());
                ((root - PQ_C1).max(Exact::ZERO) * (Exact(PQ_C2) - root * PQ_C3).inverse())
                    .power(PQ_M1.recip())
            }
            _ if size.0 <= 0.04045 => value * 0.077_399_38,
            _ => with_sign_of(((size + 0.055) * 0.947_867_3).power(2.4), value),
        }
    }

    #[inline]
    pub(crate) fn of_light(self, light: Exact) -> Exact {
        let size = light.abs();
        match self {
            Self::Linear => light,
            Self::Pq => {
                let raised = light.clamp(0.0, 1.0).power(PQ_M1);
                ((raised * PQ_C2 + PQ_C1) * (raised * PQ_C3 + 1.0).inverse()).power(PQ_M2)
            }
            _ if size.0 <= 0.003_130_8 => light * 12.92,
            _ => with_sign_of(size.power(0.416_666_66) * 1.055 - 0.055, light),
        }
    }
}

/// Takes straight colours from one colour space to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recoloring {
    transfers: [Transfer; 2],
    /// On linear light. `None` if the spaces are the same.
    pub matrix: Option<[[f32; 3]; 3]>,
}

impl Recoloring {
    pub fn new(from: ColorSpace, to: ColorSpace) -> Self {
        let gain = to.white() / from.white();
        let differs = (from.transfer, from.primaries, gain) != (to.transfer, to.primaries, 1.0);
        let matrix =
            || from.primaries.matrix_to(to.primaries).map(|row| row.map(|factor| (factor * gain) as f32));
        Self { transfers: [from.transfer, to.transfer], matrix: differs.then(matrix) }
    }

    #[inline]
    pub fn apply(&self, colors: [Exact; 3]) -> [Exact; 3] {
        let Some(matrix) = self.matrix else { return colors };
        let [from, to] = self.transfers;
        let [r, g, b] = colors.map(|value| from.to_light(value));
        matrix.map(|row| to.of_light(r * row[0] + g * row[1] + b * row[2]))
    }
}

/// What the four codes of an unpacked pixel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coding {
    /// The codes that stand for 1, or [`HALF`].
    pub color_max: u16,
    pub alpha_max: u16,
    pub alpha: AlphaMode,
    pub color_space: ColorSpace,
}

/// A host's infinity counts as the largest half, and its NaN as 0.
#[inline]
pub(super) fn number_of(code: u16, max: u16) -> Exact {
    match max {
        HALF if code & 0x7fff > 0x7c00 => Exact::ZERO,
        HALF => half::decoded(code).clamp(-half::MAX, half::MAX),
        _ if code == max => Exact::ONE,
        _ => Exact(code.into()) * Exact(max.into()).inverse(),
    }
}

#[inline]
fn code_of(number: Exact, max: u16) -> u16 {
    if max == HALF { half::encoded(number) } else { number.steps(max.into()) as u16 }
}

#[derive(Clone)]
pub(crate) struct Converter {
    from: Coding,
    to: Coding,
    recoloring: Recoloring,
    /// The result for each code of an opaque pixel, if the channels do not mix.
    table: Option<Arc<[u16]>>,
}

impl Converter {
    pub fn new(from: Coding, to: Coding) -> Self {
        type Known = ([Coding; 2], Arc<[u16]>);
        static TABLES: Mutex<Vec<Known>> = Mutex::new(Vec::new());
        let plain =
            Self { from, to, recoloring: Recoloring::new(from.color_space, to.color_space), table: None };
        if from.color_space.primaries != to.color_space.primaries {
            return plain;
        }
        let known =
            TABLES.lock().iter().find(|known| known.0 == [from, to]).map(|known| Arc::clone(&known.1));
        let table = known.unwrap_or_else(|| {
            let codes = 0..=if from.color_max == HALF { u16::MAX } else { from.color_max };
            let opaque = code_of(Exact::ONE, from.alpha_max);
            let table: Arc<[u16]> = codes.map(|code| plain.compute([code, 0, 0, opaque])[0]).collect();
            let mut tables = TABLES.lock();
            tables.truncate(MAX_TABLES - 1);
            tables.insert(0, ([from, to], Arc::clone(&table)));
            table
        });
        Self { table: Some(table), ..plain }
    }

    #[inline]
    pub fn pixel(&self, codes @ [r, g, b, a]: [u16; 4]) -> [u16; 4] {
        let full = |max| if max == HALF { 0x3c00 } else { max };
        match &self.table {
            Some(table) if a == full(self.from.alpha_max) || self.from.alpha == AlphaMode::Opaque => {
                let found = |code: u16| table[usize::from(code)];
                [found(r), found(g), found(b), full(self.to.alpha_max)]
            }
            _ if codes == [0; 4] && ![self.from.alpha, self.to.alpha].contains(&AlphaMode::Opaque) => codes,
            _ => self.compute(codes),
        }
    }

    /// An opaque result shows a premultiplied pixel over black. Light is converted as a colour of its own, and then added.
    fn compute(&self, [r, g, b, a]: [u16; 4]) -> [u16; 4] {
        let Self { from, to, .. } = self;
        let is_opaque = from.alpha == AlphaMode::Opaque || to.alpha == AlphaMode::Opaque;
        let alpha = if is_opaque { Exact::ONE } else { number_of(a, from.alpha_max).clamp(0.0, 1.0) };
        let alpha_code = code_of(alpha, to.alpha_max);
        if alpha_code == 0 && to.alpha == AlphaMode::Straight {
            return [0; 4];
        }
        let mut colors = [r, g, b].map(|code| number_of(code, from.color_max));
        let mut light = [Exact::ZERO; 3];
        if from.alpha == AlphaMode::Premultiplied && alpha.0 < 1.0 {
            // A half above its alpha is a bright colour, unless there is no alpha.
            let is_half = from.color_max == HALF;
            if !is_half || alpha.0 == 0.0 {
                light = colors.map(|value| (value - alpha).max(Exact::ZERO));
            }
            let inverse = alpha.max(Exact(half::LEAST)).inverse();
            let most = Exact(if is_half { half::MAX } else { 1.0 });
            colors = colors.map(|value| (value * inverse).min(most));
        }
        // Two bits of alpha are so coarse that the colours must follow what those bits say.
        let stored = if to.alpha_max == 3 { number_of(alpha_code, 3) } else { alpha };
        let factor = if to.alpha == AlphaMode::Premultiplied { stored } else { Exact::ONE };
        let recolored = |colors: [Exact; 3]| {
            let colors = self.recoloring.apply(colors);
            if to.color_max == HALF { colors } else { colors.map(|value| value.clamp(0.0, 1.0)) }
        };
        let mut sums = recolored(colors).map(|value| value * factor);
        if to.alpha == AlphaMode::Premultiplied && light.iter().any(|value| value.0 > 0.0) {
            let light = recolored(light);
            sums = std::array::from_fn(|at| sums[at] + light[at]);
        }
        let [r, g, b] = sums.map(|sum| code_of(sum, to.color_max));
        [r, g, b, alpha_code]
    }
}
