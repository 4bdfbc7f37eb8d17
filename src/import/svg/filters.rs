//! Converts usvg's filters to Touchup's.

use usvg::filter::{
    self, ColorInterpolation, ColorMatrixKind, CompositeOperator, Input, Kind, TransferFunction,
};

use super::paints::{blend_mode, bounds, color};
use super::warnings::warn;
use crate::base::blend_mode::BlendMode;
use crate::base::error::{Result, error};
use crate::filter::{Filter, FilterInput, FilterNode, Primitive};

/// The share of red, green and blue in the grey that saturating and rotating hues keep.
const GREY: [f32; 3] = [0.213, 0.715, 0.072];

/// What the sine of a hue's rotation is multiplied by, in "Filter Effects Level 1".
const HUE_SINE: [[f32; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];

/// Converts a filter, and fails if any primitive is unsupported. Blurs are capped at `widest_blur`.
pub(super) fn convert(source: &filter::Filter, widest_blur: f64) -> Result<Filter> {
    let primitives = source.primitives();
    let nodes = primitives.iter().enumerate().map(|(index, primitive)| {
        Ok(FilterNode {
            primitive: convert_primitive(primitive.kind(), &primitives[..index], widest_blur)?,
            region: Some(bounds(primitive.rect())),
            is_linear: primitive.color_interpolation() == ColorInterpolation::LinearRGB,
        })
    });
    Filter::new(nodes.collect::<Result<_>>()?, Some(bounds(source.rect())))
}

fn convert_primitive(kind: &Kind, earlier: &[filter::Primitive], widest_blur: f64) -> Result<Primitive> {
    let input = |input: &Input| match input {
        Input::SourceGraphic => FilterInput::Source,
        Input::SourceAlpha => FilterInput::SourceAlpha,
        Input::Reference(name) => {
            let index = earlier.iter().rposition(|primitive| primitive.result() == name);
            index.map_or(FilterInput::Source, |index| FilterInput::Node(index as u32))
        }
    };
    let sigma = |sigma: [usvg::PositiveF32; 2]| {
        let sigma = sigma.map(|sigma| f64::from(sigma.get()));
        if sigma[0].max(sigma[1]) > widest_blur {
            warn(format_args!("a blur's stdDeviation is cut to {widest_blur:.0}"));
        }
        sigma.map(|sigma| sigma.min(widest_blur))
    };
    let unsupported = |name| error!(Unsupported, "{name} is not supported");
    Ok(match kind {
        Kind::GaussianBlur(blur) => {
            Primitive::Blur { input: input(blur.input()), sigma: sigma([blur.std_dev_x(), blur.std_dev_y()]) }
        }
        Kind::DropShadow(shadow) => Primitive::DropShadow {
            input: input(shadow.input()),
            offset: [shadow.dx(), shadow.dy()].map(f64::from),
            sigma: sigma([shadow.std_dev_x(), shadow.std_dev_y()]),
            color: color(shadow.color(), shadow.opacity()),
        },
        Kind::ColorMatrix(it) => {
            Primitive::ColorMatrix { input: input(it.input()), matrix: matrix(it.kind()) }
        }
        Kind::ComponentTransfer(it) => {
            let matrix = transfer_matrix([it.func_r(), it.func_g(), it.func_b(), it.func_a()]);
            let matrix = matrix.ok_or_else(|| unsupported("a <feComponentTransfer> that is not linear"))?;
            Primitive::ColorMatrix { input: input(it.input()), matrix }
        }
        Kind::Offset(it) => {
            Primitive::Offset { input: input(it.input()), offset: [it.dx(), it.dy()].map(f64::from) }
        }
        Kind::Flood(flood) => Primitive::Flood { color: color(flood.color(), flood.opacity()) },
        Kind::Merge(merge) => Primitive::Merge { inputs: merge.inputs().iter().map(input).collect() },
        Kind::Blend(it) => Primitive::Blend {
            top: input(it.input1()),
            bottom: input(it.input2()),
            mode: blend_mode(it.mode()),
        },
        Kind::Composite(it) => composite(input(it.input1()), input(it.input2()), it.operator()),
        Kind::ConvolveMatrix(_) => return Err(unsupported("<feConvolveMatrix>")),
        Kind::DiffuseLighting(_) => return Err(unsupported("<feDiffuseLighting>")),
        Kind::DisplacementMap(_) => return Err(unsupported("<feDisplacementMap>")),
        Kind::Image(_) => return Err(unsupported("<feImage>")),
        Kind::Morphology(_) => return Err(unsupported("<feMorphology>")),
        Kind::SpecularLighting(_) => return Err(unsupported("<feSpecularLighting>")),
        Kind::Tile(_) => return Err(unsupported("<feTile>")),
        Kind::Turbulence(_) => return Err(unsupported("<feTurbulence>")),
    })
}

fn composite(top: FilterInput, bottom: FilterInput, operator: CompositeOperator) -> Primitive {
    let mode = match operator {
        CompositeOperator::Over => BlendMode::Normal,
        CompositeOperator::In => BlendMode::SourceIn,
        CompositeOperator::Out => BlendMode::SourceOut,
        CompositeOperator::Atop => BlendMode::SourceAtop,
        CompositeOperator::Xor => BlendMode::Xor,
        CompositeOperator::Lighter => BlendMode::Plus,
        CompositeOperator::Arithmetic { k1, k2, k3, k4 } => {
            return Primitive::Arithmetic { top, bottom, k: [k1, k2, k3, k4] };
        }
    };
    Primitive::Blend { top, bottom, mode }
}

fn matrix(kind: &ColorMatrixKind) -> [f32; 20] {
    let about_grey = |cosine: f32, sine: f32| {
        std::array::from_fn(|index| match (index / 5, index % 5) {
            (row @ ..3, column @ ..3) => {
                GREY[column]
                    + cosine * (f32::from(row == column) - GREY[column])
                    + sine * HUE_SINE[row][column]
            }
            (row, column) => f32::from(row == column),
        })
    };
    match kind {
        ColorMatrixKind::Matrix(numbers) => std::array::from_fn(|index| numbers[index]),
        ColorMatrixKind::Saturate(amount) => about_grey(amount.get(), 0.0),
        ColorMatrixKind::HueRotate(angle) => about_grey(angle.to_radians().cos(), angle.to_radians().sin()),
        ColorMatrixKind::LuminanceToAlpha => {
            let mut matrix = [0.0; 20];
            matrix[15..18].copy_from_slice(&[0.2125, 0.7154, 0.0721]);
            matrix
        }
    }
}

/// The colour matrix for four transfer functions, if all are linear. Those of CSS's `brightness`, `contrast`,
/// `invert` and `opacity` are.
fn transfer_matrix(functions: [&TransferFunction; 4]) -> Option<[f32; 20]> {
    let mut matrix = [0.0; 20];
    for (channel, function) in functions.into_iter().enumerate() {
        (matrix[6 * channel], matrix[5 * channel + 4]) = match function {
            TransferFunction::Identity => (1.0, 0.0),
            TransferFunction::Linear { slope, intercept } => (*slope, *intercept),
            TransferFunction::Table(values) | TransferFunction::Discrete(values) => match values[..] {
                [] => (1.0, 0.0),
                [only] => (0.0, only),
                [first, last] if matches!(function, TransferFunction::Table(_)) => (last - first, first),
                _ => return None,
            },
            TransferFunction::Gamma { .. } => return None,
        };
    }
    Some(matrix)
}
