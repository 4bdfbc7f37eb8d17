//! The operations that a filter's nodes do, and the checks on their numbers.

use std::sync::Arc;

use super::FilterInput;
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_FILTER_NUMBERS;
use crate::geometry::{Bounds, check_length, check_numbers};
use crate::scene::{Recording, Scene};

/// One operation. Lengths are in the layer's units, and turn with it. Blurs are standard deviations across and down.
///
/// One that gives colour where its inputs are transparent needs a filter with a region.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Primitive {
    /// A Gaussian blur.
    Blur { input: FilterInput, sigma: [f64; 2] },
    /// The input over a blurred copy of its shape in one colour, moved by `offset`.
    DropShadow { input: FilterInput, offset: [f64; 2], sigma: [f64; 2], color: Color },
    /// A matrix of four rows and five columns, applied to straight red, green, blue, alpha and 1, all from 0 to 1.
    /// Unless the filter has a region, wholly transparent pixels stay transparent.
    ColorMatrix { input: FilterInput, matrix: [f32; 20] },
    /// The same on premultiplied channels, as games' shaders do it. The last column is multiplied by alpha. Colours are
    /// clamped to 1 and not to their alpha, so it keeps light, and what overshoots becomes light.
    PremultipliedMatrix { input: FilterInput, matrix: [f32; 20] },
    /// The input, moved.
    Offset { input: FilterInput, offset: [f64; 2] },
    /// One colour.
    Flood { color: Color },
    /// The inputs from back to front.
    Merge { inputs: Vec<FilterInput> },
    /// `top` blended or composited onto `bottom`.
    Blend { top: FilterInput, bottom: FilterInput, mode: BlendMode },
    /// `k[0] * top * bottom + k[1] * top + k[2] * bottom + k[3]`, premultiplied.
    Arithmetic { top: FilterInput, bottom: FilterInput, k: [f32; 4] },
    /// The least of each channel within `radius` across and down, to the nearest whole pixel.
    Erode { input: FilterInput, radius: [f64; 2] },
    /// The greatest of each channel, likewise.
    Dilate { input: FilterInput, radius: [f64; 2] },
    /// A weighted sum of neighbouring pixels.
    Convolve { input: FilterInput, convolution: Convolution },
    /// A function for each of straight red, green, blue and alpha. Transparent pixels are treated as in `ColorMatrix`.
    Transfer { input: FilterInput, functions: Arc<[TransferFunction; 4]> },
    /// Perlin noise in all four channels.
    Turbulence(Turbulence),
    /// Each pixel comes from `input`, `scale * (channel - 0.5)` away. The two `channels` of `map` give x and y.
    Displace { input: FilterInput, map: FilterInput, scale: f64, channels: [Channel; 2] },
    /// Lights a surface whose height is the input's alpha.
    Lighting { input: FilterInput, lighting: Lighting },
    /// The input's pixels in `tile`, repeated all over.
    Tile { input: FilterInput, tile: Bounds },
    /// A drawing, such as an image.
    Picture(FilterPicture),
}

/// A channel of a straight colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

/// What a convolution reads beyond the filter's region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeMode {
    /// The nearest pixel inside.
    #[default]
    Duplicate,
    /// The pixels at the other side.
    Wrap,
    /// Nothing.
    None,
}

/// SVG's `feConvolveMatrix`. Its cells are pixels of the target, whatever the layer's scale.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Convolution {
    /// The kernel's columns and rows.
    pub size: [u32; 2],
    /// The kernel, row by row. As in any convolution, the last number weighs the top left neighbour.
    pub kernel: Arc<[f32]>,
    /// The column and the row, among the neighbours, of the pixel that is computed.
    pub target: [u32; 2],
    /// What the sum is divided by.
    pub divisor: f32,
    /// What is then added.
    pub bias: f32,
    /// What lies beyond the filter's region.
    pub edges: EdgeMode,
    /// Whether alpha is kept, and only the straight colours are convolved.
    pub keeps_alpha: bool,
}

impl Convolution {
    /// A kernel around its middle that is divided by its sum, unless that is 0.
    pub fn new(size: [u32; 2], kernel: Vec<f32>) -> Self {
        let sum: f32 = kernel.iter().sum();
        Self {
            size,
            kernel: kernel.into(),
            target: size.map(|side| side / 2),
            divisor: if sum.abs() < 1e-6 { 1.0 } else { sum },
            bias: 0.0,
            edges: EdgeMode::default(),
            keeps_alpha: false,
        }
    }

    fn check(&self) -> Result<()> {
        let Self { size: [columns, rows], target, divisor, .. } = *self;
        check_table(&self.kernel, "kernel")?;
        let count = self.kernel.len();
        let fits = count as u64 == u64::from(columns) * u64::from(rows);
        ensure!(fits, InvalidArgument, "kernel has {count} numbers, but its size is {columns} x {rows}");
        ensure!(
            target[0] < columns && target[1] < rows,
            InvalidArgument,
            "target is {target:?}, outside the kernel"
        );
        ensure!(divisor != 0.0, InvalidArgument, "divisor is 0");
        check_factors(&[divisor, self.bias], "the pair of divisor and bias")
    }
}

/// What becomes of one channel's value, which runs from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum TransferFunction {
    /// It stays.
    #[default]
    Identity,
    /// The results at even steps from 0 to 1, with straight lines between.
    Table(Vec<f32>),
    /// The results for equal parts of the range.
    Discrete(Vec<f32>),
    /// `amplitude * value ^ exponent + offset`. An exponent of 1 gives a straight line.
    #[expect(missing_docs, reason = "the formula describes them")]
    Gamma { amplitude: f32, exponent: f32, offset: f32 },
}

impl TransferFunction {
    fn check(&self) -> Result<()> {
        match self {
            Self::Identity => Ok(()),
            Self::Table(values) | Self::Discrete(values) => {
                check_table(values, "a transfer function's table")
            }
            &Self::Gamma { amplitude, exponent, offset } => check_factors(
                &[amplitude, exponent, offset],
                "a transfer function's amplitude, exponent and offset",
            ),
        }
    }

    fn lifts_zero(&self) -> bool {
        match *self {
            Self::Identity => false,
            Self::Table(ref values) | Self::Discrete(ref values) => {
                values.first().is_some_and(|&first| first > 0.0)
            }
            Self::Gamma { exponent, offset, .. } => offset > 0.0 || exponent <= 0.0,
        }
    }
}

/// SVG's `feTurbulence`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turbulence {
    /// The cycles of the first octave in one of the layer's units, across and down.
    pub frequency: [f64; 2],
    /// How many octaves are summed. Each has twice the frequency and half the strength of the one before.
    pub octaves: u32,
    /// Picks the noise.
    pub seed: i32,
    /// Whether signed noise is summed, which looks like clouds, and not its magnitude.
    pub is_fractal: bool,
    /// Whether the noise joins up with itself at the edges of the node's region.
    pub stitches: bool,
}

impl Turbulence {
    /// One octave of turbulence.
    pub fn new(frequency: [f64; 2]) -> Self {
        Self { frequency, octaves: 1, seed: 0, is_fractal: false, stitches: false }
    }
}

/// Where light comes from. The z axis points at the viewer, and angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Light {
    /// From far away: `azimuth` turns from the x axis to the y axis, and `elevation` rises from the plane.
    Distant { azimuth: f64, elevation: f64 },
    /// From a point.
    Point { position: [f64; 3] },
    /// From a point towards `target`. It falls off by the cosine of the angle from there, raised to `focus`, and ends at
    /// the angle `cone`.
    Spot { position: [f64; 3], target: [f64; 3], focus: f32, cone: f64 },
}

/// SVG's `feDiffuseLighting` and `feSpecularLighting`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// Where it comes from.
    pub light: Light,
    /// Its colour, whose alpha is ignored.
    pub color: Color,
    /// The height of an opaque pixel, in pixels of the target.
    pub height: f32,
    /// What the reflected light is multiplied by.
    pub strength: f32,
    /// The exponent of a highlight, which is transparent where it is dark. `None` gives an opaque, matt surface.
    pub shininess: Option<f32>,
}

impl Lighting {
    /// White light on a matt surface.
    pub fn new(light: Light) -> Self {
        Self { light, color: Color::WHITE, height: 1.0, strength: 1.0, shininess: None }
    }

    fn check(&self) -> Result<()> {
        match self.light {
            Light::Distant { azimuth, elevation } => {
                check_numbers(&[azimuth, elevation], "the light's direction")?
            }
            Light::Point { position } => check_numbers(&position, "the light's position")?,
            Light::Spot { position, target, focus, cone } => {
                check_numbers([position, target].as_flattened(), "the light's position and target")?;
                check_numbers(&[focus.into(), cone], "the light's focus and cone")?;
            }
        }
        check_factors(
            &[self.height, self.strength, self.shininess.unwrap_or(1.0)],
            "height, strength and shininess",
        )?;
        self.color.check("color")
    }
}

/// A drawing that a filter's node shows, in the layer's units.
#[derive(Clone, Debug)]
pub struct FilterPicture(pub(crate) Arc<Recording>);

impl FilterPicture {
    /// A scene as it is now. Its images stay live.
    pub fn new(scene: &Scene) -> Self {
        Self(scene.snapshot())
    }
}

impl PartialEq for FilterPicture {
    fn eq(&self, other: &Self) -> bool {
        self.0.draws_the_same(&other.0)
    }
}

fn check_factors(factors: &[f32], name: &str) -> Result<()> {
    let is_finite = factors.iter().all(|factor| factor.is_finite());
    ensure!(is_finite, InvalidArgument, "{name} is {factors:?}; each number must be finite");
    Ok(())
}

fn check_table(numbers: &[f32], name: &str) -> Result<()> {
    let count = numbers.len();
    ensure!(count > 0, InvalidArgument, "{name} is empty");
    ensure!(
        count <= MAX_FILTER_NUMBERS,
        LimitExceeded,
        "{name} has {count} numbers; the limit is {MAX_FILTER_NUMBERS}"
    );
    ensure!(
        numbers.iter().all(|it| it.is_finite()),
        InvalidArgument,
        "{name} has a number that is not finite"
    );
    Ok(())
}

impl Primitive {
    pub(super) fn inputs_mut(&mut self) -> Vec<&mut FilterInput> {
        match self {
            Self::Blur { input, .. }
            | Self::DropShadow { input, .. }
            | Self::ColorMatrix { input, .. }
            | Self::PremultipliedMatrix { input, .. }
            | Self::Offset { input, .. }
            | Self::Erode { input, .. }
            | Self::Dilate { input, .. }
            | Self::Convolve { input, .. }
            | Self::Transfer { input, .. }
            | Self::Lighting { input, .. }
            | Self::Tile { input, .. } => vec![input],
            Self::Flood { .. } | Self::Turbulence(_) | Self::Picture(_) => Vec::new(),
            Self::Merge { inputs } => inputs.iter_mut().collect(),
            Self::Blend { top, bottom, .. } | Self::Arithmetic { top, bottom, .. } => vec![top, bottom],
            Self::Displace { input, map, .. } => vec![input, map],
        }
    }

    pub(crate) fn inputs(&self) -> Vec<FilterInput> {
        self.clone().inputs_mut().into_iter().map(|input| *input).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        let check_lengths =
            |pair: &[f64; 2], name| pair.iter().try_for_each(|&length| check_length(length, name));
        match self {
            Self::Blur { sigma, .. } => check_lengths(sigma, "sigma"),
            Self::DropShadow { offset, sigma, color, .. } => {
                check_lengths(sigma, "sigma").and(check_numbers(offset, "offset")).and(color.check("color"))
            }
            Self::ColorMatrix { matrix, .. } | Self::PremultipliedMatrix { matrix, .. } => {
                check_factors(matrix, "matrix")
            }
            Self::Offset { offset, .. } => check_numbers(offset, "offset"),
            Self::Flood { color } => color.check("color"),
            Self::Arithmetic { k, .. } => check_factors(k, "k"),
            Self::Erode { radius, .. } | Self::Dilate { radius, .. } => check_lengths(radius, "radius"),
            Self::Convolve { convolution, .. } => convolution.check(),
            Self::Transfer { functions, .. } => functions.iter().try_for_each(TransferFunction::check),
            Self::Turbulence(turbulence) => check_lengths(&turbulence.frequency, "frequency"),
            Self::Displace { scale, .. } => check_numbers(&[*scale], "scale"),
            Self::Lighting { lighting, .. } => lighting.check(),
            Self::Tile { tile, .. } => check_numbers(&tile.edges(), "tile"),
            Self::Merge { .. } | Self::Blend { .. } | Self::Picture(_) => Ok(()),
        }
    }

    /// Whether the primitive gives colour where its inputs are transparent.
    pub(crate) fn fills_region(&self, has_region: bool) -> bool {
        match self {
            Self::Flood { .. } | Self::Turbulence(_) | Self::Lighting { .. } | Self::Tile { .. } => true,
            Self::Arithmetic { k, .. } => k[3] > 0.0,
            Self::ColorMatrix { matrix, .. } => has_region && matrix[19] > 0.0,
            Self::Transfer { functions, .. } => has_region && functions[3].lifts_zero(),
            // Its reach is in pixels, so only the region holds it at every scale.
            Self::Convolve { .. } => true,
            _ => false,
        }
    }

    /// Whether it only mixes and moves pixels. In a linear blend space, such a primitive works on linear light.
    pub(super) fn only_mixes(&self) -> bool {
        matches!(
            self,
            Self::Blur { .. }
                | Self::DropShadow { .. }
                | Self::Offset { .. }
                | Self::Merge { .. }
                | Self::Blend { .. }
                | Self::Erode { .. }
                | Self::Dilate { .. }
                | Self::Tile { .. }
        )
    }
}
