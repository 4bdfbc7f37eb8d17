//! Converts usvg's filters to Touchup's.

use usvg::filter::{
    self, ColorChannel, ColorInterpolation, ColorMatrixKind, CompositeOperator, Input, Kind, LightSource,
};

use super::paints::{blend_mode, bounds, color};
use super::warnings::warn;
use crate::base::blend_mode::BlendMode;
use crate::base::error::Result;
use crate::filter::{
    Channel, Convolution, EdgeMode, Filter, FilterInput, FilterNode, FilterPicture, Light, Lighting,
    Primitive, TransferFunction, Turbulence,
};
use crate::geometry::Bounds;
use crate::scene::Scene;
use kurbo::Affine;

/// The share of red, green and blue in the grey that saturating and rotating hues keep.
const GREY: [f32; 3] = [0.213, 0.715, 0.072];

/// What the sine of a hue's rotation is multiplied by, in "Filter Effects Level 1".
const HUE_SINE: [[f32; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];

/// Records a group under a transform.
type Record<'a> = &'a mut dyn FnMut(&usvg::Group, Affine) -> Result<Scene>;

/// Converts a filter. Blurs are capped at `widest_blur`.
pub(super) fn convert(source: &filter::Filter, widest_blur: f64, record: Record) -> Result<Filter> {
    let (primitives, region) = (source.primitives(), bounds(source.rect()));
    let mut nodes = Vec::new();
    for (index, given) in primitives.iter().enumerate() {
        let primitive =
            convert_primitive(given, (&primitives[..index], &nodes), (region, widest_blur), record)?;
        // usvg gives the filter's region to a primitive that names none.
        let own = Some(bounds(given.rect())).filter(|&own| own != region);
        nodes.push(FilterNode {
            region: own.or_else(|| default_region(&primitive, &nodes)).or(Some(region)),
            primitive,
            is_linear: given.color_interpolation() == ColorInterpolation::LinearRGB,
        });
    }
    // A function such as `drop-shadow()` has no region, though usvg makes one up.
    // It gives such ids to copies of filters too, but numbers the results that those leave unnamed.
    if super::plain::is_of_filter_function(source.id())
        && matches!(primitives, [only] if only.result() == "result")
    {
        return Filter::new(
            nodes.into_iter().map(|node| FilterNode { region: None, ..node }).collect(),
            None,
        );
    }
    Filter::new(nodes, Some(region))
}

/// The box around the regions of a primitive's inputs, if it has any and all are earlier results. A tile has none.
fn default_region(primitive: &Primitive, earlier: &[FilterNode]) -> Option<Bounds> {
    let regions = primitive.inputs().into_iter().map(|input| match (input, primitive) {
        (_, Primitive::Tile { .. }) => None,
        (FilterInput::Node(index), _) => earlier[index as usize].region,
        _ => None,
    });
    regions.reduce(|all, next| Some(all?.hull(next?)))?
}

fn convert_primitive(
    primitive: &filter::Primitive,
    (earlier, nodes): (&[filter::Primitive], &[FilterNode]),
    (region, widest_blur): (Bounds, f64),
    record: Record,
) -> Result<Primitive> {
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
    Ok(match primitive.kind() {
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
            let functions = [it.func_r(), it.func_g(), it.func_b(), it.func_a()].map(function);
            match transfer_matrix(&functions) {
                Some(matrix) => Primitive::ColorMatrix { input: input(it.input()), matrix },
                None => Primitive::Transfer { input: input(it.input()), functions: functions.into() },
            }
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
        Kind::ConvolveMatrix(it) => {
            Primitive::Convolve { input: input(it.input()), convolution: convolution(it) }
        }
        Kind::DiffuseLighting(it) => Primitive::Lighting {
            input: input(it.input()),
            lighting: lighting(
                it.light_source(),
                it.lighting_color(),
                [it.surface_scale(), it.diffuse_constant()],
            ),
        },
        Kind::SpecularLighting(it) => {
            let matt = lighting(
                it.light_source(),
                it.lighting_color(),
                [it.surface_scale(), it.specular_constant()],
            );
            Primitive::Lighting {
                input: input(it.input()),
                lighting: Lighting { shininess: Some(it.specular_exponent()), ..matt },
            }
        }
        Kind::DisplacementMap(it) => Primitive::Displace {
            input: input(it.input1()),
            map: input(it.input2()),
            scale: it.scale().into(),
            channels: [it.x_channel_selector(), it.y_channel_selector()].map(channel),
        },
        Kind::Image(it) => {
            let Bounds { x0, y0, .. } = bounds(primitive.rect());
            Primitive::Picture(FilterPicture::new(&record(it.root(), Affine::translate((x0, y0)))?))
        }
        Kind::Morphology(it) => {
            let (input, radius) =
                (input(it.input()), [it.radius_x(), it.radius_y()].map(|it| it.get().into()));
            match it.operator() {
                filter::MorphologyOperator::Erode => Primitive::Erode { input, radius },
                filter::MorphologyOperator::Dilate => Primitive::Dilate { input, radius },
            }
        }
        Kind::Tile(it) => match input(it.input()) {
            input @ FilterInput::Node(index) => {
                Primitive::Tile { input, tile: nodes[index as usize].region.unwrap_or(region) }
            }
            input => Primitive::Tile { input, tile: region },
        },
        Kind::Turbulence(it) => Primitive::Turbulence(Turbulence {
            frequency: [it.base_frequency_x(), it.base_frequency_y()].map(|it| it.get().into()),
            octaves: it.num_octaves(),
            seed: it.seed(),
            is_fractal: it.kind() == filter::TurbulenceKind::FractalNoise,
            stitches: it.stitch_tiles(),
        }),
    })
}

fn channel(channel: ColorChannel) -> Channel {
    match channel {
        ColorChannel::R => Channel::Red,
        ColorChannel::G => Channel::Green,
        ColorChannel::B => Channel::Blue,
        ColorChannel::A => Channel::Alpha,
    }
}

fn convolution(source: &filter::ConvolveMatrix) -> Convolution {
    let matrix = source.matrix();
    Convolution {
        size: [matrix.columns(), matrix.rows()],
        kernel: matrix.data().into(),
        target: [matrix.target_x(), matrix.target_y()],
        divisor: source.divisor().get(),
        bias: source.bias(),
        edges: match source.edge_mode() {
            filter::EdgeMode::None => EdgeMode::None,
            filter::EdgeMode::Duplicate => EdgeMode::Duplicate,
            filter::EdgeMode::Wrap => EdgeMode::Wrap,
        },
        keeps_alpha: source.preserve_alpha(),
    }
}

fn lighting(source: LightSource, light_color: usvg::Color, [height, strength]: [f32; 2]) -> Lighting {
    let radians = |degrees: f32| f64::from(degrees).to_radians();
    let light = match source {
        LightSource::DistantLight(it) => {
            Light::Distant { azimuth: radians(it.azimuth), elevation: radians(it.elevation) }
        }
        LightSource::PointLight(it) => Light::Point { position: [it.x, it.y, it.z].map(f64::from) },
        LightSource::SpotLight(it) => Light::Spot {
            position: [it.x, it.y, it.z].map(f64::from),
            target: [it.points_at_x, it.points_at_y, it.points_at_z].map(f64::from),
            focus: it.specular_exponent.get(),
            cone: radians(it.limiting_cone_angle.unwrap_or(180.0)),
        },
    };
    Lighting { light, color: color(light_color, usvg::Opacity::ONE), height, strength, shininess: None }
}

fn function(source: &filter::TransferFunction) -> TransferFunction {
    match *source {
        filter::TransferFunction::Table(ref values) if !values.is_empty() => {
            TransferFunction::Table(values.clone())
        }
        filter::TransferFunction::Discrete(ref values) if !values.is_empty() => {
            TransferFunction::Discrete(values.clone())
        }
        filter::TransferFunction::Linear { slope, intercept } => {
            TransferFunction::Gamma { amplitude: slope, exponent: 1.0, offset: intercept }
        }
        filter::TransferFunction::Gamma { amplitude, exponent, offset } => {
            TransferFunction::Gamma { amplitude, exponent, offset }
        }
        _ => TransferFunction::Identity,
    }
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
fn transfer_matrix(functions: &[TransferFunction; 4]) -> Option<[f32; 20]> {
    let mut matrix = [0.0; 20];
    for (channel, function) in functions.iter().enumerate() {
        (matrix[6 * channel], matrix[5 * channel + 4]) = match *function {
            TransferFunction::Identity => (1.0, 0.0),
            TransferFunction::Gamma { amplitude, exponent: 1.0, offset } => (amplitude, offset),
            TransferFunction::Table(ref values) if values.len() == 2 => (values[1] - values[0], values[0]),
            _ => return None,
        };
    }
    Some(matrix)
}
