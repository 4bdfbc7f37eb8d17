//! What the nodes of a filter graph take that is more than a few numbers.

use std::ptr;

use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::pointers::{Strided, check_reserved, growable, read_growable};
use crate::ffi::support::status::{Outcome, refuse};
use crate::ffi::support::values::TouchupPoint;
use crate::limits::MAX_FILTER_NUMBERS;
use crate::{Channel, Color, Convolution, EdgeMode, Light, Lighting, TransferFunction, Turbulence};

/// A channel of a straight colour.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TouchupChannel {
    Red = 0,
    Green = 1,
    Blue = 2,
    Alpha = 3,
}
choices!(TouchupChannel => Channel { Red, Green, Blue, Alpha });

/// What a convolution reads beyond the filter's region.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupEdgeMode {
    /// The nearest pixel inside.
    Duplicate = 0,
    /// The pixels at the other side.
    Wrap = 1,
    /// Nothing.
    None = 2,
}
choices!(TouchupEdgeMode => EdgeMode { Duplicate, Wrap, None });

/// SVG's feConvolveMatrix. Its cells are pixels of the target. Start from TOUCHUP_CONVOLUTION_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupConvolution {
    /// Set by the initialiser.
    pub size: usize,
    /// `columns` times `rows` numbers, row by row. The last weighs the top left neighbour.
    pub kernel: *const f32,
    /// Default: 3.
    pub columns: u32,
    /// Default: 3.
    pub rows: u32,
    /// The column, among the neighbours, of the pixel that is computed. Default: -1, for the middle.
    pub target_x: i32,
    /// Its row, likewise.
    pub target_y: i32,
    /// What the sum is divided by. Default: 0, for the kernel's sum, or for 1 if that is 0.
    pub divisor: f32,
    /// What is then added. Default: 0.
    pub bias: f32,
    /// A TouchupEdgeMode. Default: duplicate.
    pub edges: u32,
    /// 1 keeps alpha, and convolves only the straight colours. Default: 0.
    pub keep_alpha: u32,
}
growable!(TouchupConvolution, "TOUCHUP_CONVOLUTION_INIT", {
    kernel: ptr::null(),
    columns: 3,
    rows: 3,
    target_x: -1,
    target_y: -1,
    divisor: 0.0,
    bias: 0.0,
    edges: TouchupEdgeMode::Duplicate as u32,
    keep_alpha: 0,
});

/// What becomes of a channel's value, which runs from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupFunctionKind {
    /// It stays.
    Identity = 0,
    /// `values` are the results at even steps, with straight lines between.
    Table = 1,
    /// `values` are the results for equal parts of the range.
    Discrete = 2,
    /// `amplitude * value ^ exponent + offset`.
    Gamma = 3,
}
choices!(TouchupFunctionKind => TouchupFunctionKind { Identity, Table, Discrete, Gamma });

/// A function of one channel. Zeros give the identity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupTransferFunction {
    /// A TouchupFunctionKind.
    pub kind: u32,
    /// For a gamma.
    pub amplitude: f32,
    /// For a gamma.
    pub exponent: f32,
    /// For a gamma.
    pub offset: f32,
    /// For a table, or a discrete function.
    pub values: *const f32,
    /// The number of those.
    pub value_count: usize,
}

/// SVG's feTurbulence. Start from TOUCHUP_TURBULENCE_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupTurbulence {
    /// Set by the initialiser.
    pub size: usize,
    /// The cycles of the first octave in one of the layer's units, across and down. Default: 0.
    pub frequency: TouchupPoint,
    /// Default: 1.
    pub octaves: u32,
    /// Picks the noise. Default: 0.
    pub seed: i32,
    /// 1 sums signed noise, which looks like clouds, and 0 its magnitude. Default: 0.
    pub fractal: u32,
    /// 1 makes the noise join up with itself at the edges of the node's region. Default: 0.
    pub stitch: u32,
}
growable!(TouchupTurbulence, "TOUCHUP_TURBULENCE_INIT", {
    frequency: TouchupPoint::default(),
    octaves: 1,
    seed: 0,
    fractal: 0,
    stitch: 0,
});

/// Where light comes from. Each names the fields of TouchupLighting that it reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupLight {
    /// From far away, by `azimuth` and `elevation`.
    Distant = 0,
    /// From `position`.
    Point = 1,
    /// From `position` towards `target`, by `focus` and `cone`.
    Spot = 2,
}
choices!(TouchupLight => TouchupLight { Distant, Point, Spot });

/// SVG's feDiffuseLighting and feSpecularLighting. The z axis points at the viewer, and angles are in
/// radians. Start from TOUCHUP_LIGHTING_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupLighting {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupLight. Default: distant.
    pub light: u32,
    /// The height of an opaque pixel, in pixels of the target. Default: 1.
    pub height: f32,
    /// What the reflected light is multiplied by. Default: 1.
    pub strength: f32,
    /// The exponent of a highlight, which is transparent where it is dark. Default: 0, for an opaque,
    /// matt surface.
    pub shininess: f32,
    /// From the x axis towards the y axis. Default: 0.
    pub azimuth: f64,
    /// Up from the plane. Default: 0.
    pub elevation: f64,
    /// Default: the origin.
    pub position: [f64; 3],
    /// Default: the origin.
    pub target: [f64; 3],
    /// The angle from its axis at which a spot ends. Default: 2, which leaves all that lies ahead.
    pub cone: f64,
    /// A spot falls off by the cosine of that angle, raised to this. Default: 1.
    pub focus: f32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupLighting, "TOUCHUP_LIGHTING_INIT", {
    light: TouchupLight::Distant as u32,
    height: 1.0,
    strength: 1.0,
    shininess: 0.0,
    azimuth: 0.0,
    elevation: 0.0,
    position: [0.0; 3],
    target: [0.0; 3],
    cone: 2.0,
    focus: 1.0,
    reserved: 0,
});

unsafe fn read_numbers(numbers: *const f32, count: usize, name: &str) -> Outcome<Vec<f32>> {
    if count > MAX_FILTER_NUMBERS {
        refuse!(LimitExceeded, "{name} has {count} numbers; the limit is {MAX_FILTER_NUMBERS}");
    }
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    Ok(unsafe { Strided::new(numbers, count, 0, name) }?.iter().collect())
}

pub(super) unsafe fn read_convolution(
    convolution: *const TouchupConvolution,
    name: &str,
) -> Outcome<Convolution> {
    // SAFETY: the caller keeps the pointer contract.
    let given = unsafe { read_growable(convolution, name) }?;
    let count = (given.columns as usize).saturating_mul(given.rows as usize);
    // SAFETY: as above.
    let kernel = unsafe { read_numbers(given.kernel, count, &format!("{name}.kernel")) }?;
    let usual = Convolution::new([given.columns, given.rows], kernel);
    let target = |given: i32, middle: u32| if given == -1 { middle } else { given as u32 };
    Ok(Convolution {
        target: [target(given.target_x, usual.target[0]), target(given.target_y, usual.target[1])],
        divisor: if given.divisor == 0.0 { usual.divisor } else { given.divisor },
        bias: given.bias,
        edges: TouchupEdgeMode::decode(given.edges, &format!("{name}.edges"))?,
        keeps_alpha: given.keep_alpha != 0,
        ..usual
    })
}

pub(super) unsafe fn read_functions(
    functions: *const TouchupTransferFunction,
    name: &str,
) -> Outcome<[TransferFunction; 4]> {
    let mut all: [TransferFunction; 4] = Default::default();
    // SAFETY: the caller keeps the pointer contract.
    for (index, given) in unsafe { Strided::new(functions, 4, 0, name) }?.iter().enumerate() {
        let TouchupTransferFunction { kind, amplitude, exponent, offset, values, value_count } = given;
        // SAFETY: as above.
        let values = || unsafe { read_numbers(values, value_count, &format!("{name}[{index}].values")) };
        all[index] = match TouchupFunctionKind::decode(kind, &format!("{name}[{index}].kind"))? {
            TouchupFunctionKind::Identity => TransferFunction::Identity,
            TouchupFunctionKind::Table => TransferFunction::Table(values()?),
            TouchupFunctionKind::Discrete => TransferFunction::Discrete(values()?),
            TouchupFunctionKind::Gamma => TransferFunction::Gamma { amplitude, exponent, offset },
        };
    }
    Ok(all)
}

pub(super) unsafe fn read_turbulence(
    turbulence: *const TouchupTurbulence,
    name: &str,
) -> Outcome<Turbulence> {
    // SAFETY: the caller keeps the pointer contract.
    let TouchupTurbulence { frequency, octaves, seed, fractal, stitch, .. } =
        unsafe { read_growable(turbulence, name) }?;
    Ok(Turbulence {
        frequency: [frequency.x, frequency.y],
        octaves,
        seed,
        is_fractal: fractal != 0,
        stitches: stitch != 0,
    })
}

pub(super) unsafe fn read_lighting(
    lighting: *const TouchupLighting,
    color: Color,
    name: &str,
) -> Outcome<Lighting> {
    // SAFETY: the caller keeps the pointer contract.
    let given = unsafe { read_growable(lighting, name) }?;
    check_reserved(given.reserved, name)?;
    let TouchupLighting {
        height,
        strength,
        shininess,
        azimuth,
        elevation,
        position,
        target,
        cone,
        focus,
        ..
    } = given;
    let light = match TouchupLight::decode(given.light, &format!("{name}.light"))? {
        TouchupLight::Distant => Light::Distant { azimuth, elevation },
        TouchupLight::Point => Light::Point { position },
        TouchupLight::Spot => Light::Spot { position, target, focus, cone },
    };
    Ok(Lighting { light, color, height, strength, shininess: (shininess != 0.0).then_some(shininess) })
}
