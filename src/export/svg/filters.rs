//! Filters as SVG's primitives.

use super::element::{Element, blend_name};
use super::{USER_SPACE, Writer};
use crate::base::error::Result;
use crate::{
    BlendMode, Bounds, Channel, Convolution, EdgeMode, Filter, FilterInput, Light, Lighting, Primitive,
    TransferFunction, Turbulence,
};

const FLOOD: [&str; 2] = ["flood-color", "flood-opacity"];

fn name(input: FilterInput) -> String {
    match input {
        FilterInput::Source => "SourceGraphic".into(),
        FilterInput::SourceAlpha => "SourceAlpha".into(),
        FilterInput::Node(index) => format!("n{index}"),
    }
}

impl Writer {
    /// Defines a filter, and returns its id.
    pub(super) fn filter(&mut self, filter: &Filter, region: Bounds) -> Result<usize> {
        let element = Element::new("filter").with("filterUnits", USER_SPACE).within(region);
        self.define(element.with("color-interpolation-filters", "sRGB"), |writer| {
            for (index, node) in filter.nodes().iter().enumerate() {
                if let Primitive::Tile { input, tile } = node.primitive {
                    writer.empty(Element::new("feOffset").with("in", name(input)).within(tile))?;
                }
                // Without a region of its own, a primitive would take that of its inputs.
                let (element, children) = primitive(&node.primitive);
                let element =
                    element.within(node.region.unwrap_or(region)).with("result", format_args!("n{index}"));
                let element =
                    element.maybe("color-interpolation-filters", node.is_linear.then_some("linearRGB"));
                writer.around(element, |writer| {
                    children.into_iter().try_for_each(|child| writer.empty(child))
                })?;
            }
            Ok(())
        })
    }
}

/// The element, and those inside it.
fn primitive(primitive: &Primitive) -> (Element, Vec<Element>) {
    let on = |tag, input| Element::new(tag).with("in", name(input));
    let on_both = |tag, top, bottom| on(tag, top).with("in2", name(bottom));
    let mut children = Vec::new();
    let element = match *primitive {
        Primitive::Blur { input, sigma } => on("feGaussianBlur", input).numbers("stdDeviation", sigma),
        Primitive::DropShadow { input, offset, sigma, color } => on("feDropShadow", input)
            .each(["dx", "dy"], offset)
            .numbers("stdDeviation", sigma)
            .color(FLOOD, color),
        Primitive::ColorMatrix { input, matrix } => on("feColorMatrix", input).numbers("values", matrix),
        Primitive::Offset { input, offset } => on("feOffset", input).each(["dx", "dy"], offset),
        Primitive::Flood { color } => Element::new("feFlood").color(FLOOD, color),
        Primitive::Merge { ref inputs } => {
            children.extend(inputs.iter().map(|&input| on("feMergeNode", input)));
            Element::new("feMerge")
        }
        Primitive::Blend { top, bottom, mode } => match mode {
            BlendMode::DestinationOver => on_both("feComposite", bottom, top),
            BlendMode::SourceAtop => on_both("feComposite", top, bottom).with("operator", "atop"),
            BlendMode::SourceIn => on_both("feComposite", top, bottom).with("operator", "in"),
            BlendMode::SourceOut => on_both("feComposite", top, bottom).with("operator", "out"),
            BlendMode::Xor => on_both("feComposite", top, bottom).with("operator", "xor"),
            mode => on_both("feBlend", top, bottom).with("mode", blend_name(mode)),
        },
        Primitive::Arithmetic { top, bottom, k } => on_both("feComposite", top, bottom)
            .with("operator", "arithmetic")
            .each(["k1", "k2", "k3", "k4"], k.map(f64::from)),
        Primitive::Erode { input, radius } => on("feMorphology", input).numbers("radius", radius),
        Primitive::Dilate { input, radius } => {
            on("feMorphology", input).with("operator", "dilate").numbers("radius", radius)
        }
        Primitive::Convolve { input, ref convolution } => {
            convolved(on("feConvolveMatrix", input), convolution)
        }
        Primitive::Transfer { input, ref functions } => {
            children.extend(
                ["feFuncR", "feFuncG", "feFuncB", "feFuncA"].into_iter().zip(functions.iter()).map(transfer),
            );
            on("feComponentTransfer", input)
        }
        Primitive::Turbulence(Turbulence { frequency, octaves, seed, is_fractal, stitches }) => {
            Element::new("feTurbulence")
                .numbers("baseFrequency", frequency)
                .with("numOctaves", octaves)
                .with("seed", seed)
                .maybe("type", is_fractal.then_some("fractalNoise"))
                .maybe("stitchTiles", stitches.then_some("stitch"))
        }
        Primitive::Displace { input, map, scale, channels } => {
            let [across, down] = channels.map(|channel: Channel| ["R", "G", "B", "A"][channel as usize]);
            on_both("feDisplacementMap", input, map)
                .each(["scale"], [scale])
                .with("xChannelSelector", across)
                .with("yChannelSelector", down)
        }
        Primitive::Lighting { input, lighting: Lighting { light, color, height, strength, shininess } } => {
            children.push(lamp(light));
            let element = match shininess {
                Some(exponent) => on("feSpecularLighting", input)
                    .with("specularConstant", strength)
                    .with("specularExponent", exponent),
                None => on("feDiffuseLighting", input).with("diffuseConstant", strength),
            };
            element
                .with("surfaceScale", height)
                .color(["lighting-color", ""], crate::Color { a: 1.0, ..color })
        }
        // It reads the primitive before it.
        Primitive::Tile { .. } => Element::new("feTile"),
        Primitive::PremultipliedMatrix { .. } | Primitive::Picture(_) => {
            unreachable!("such a filter becomes a picture")
        }
    };
    (element, children)
}

fn convolved(element: Element, convolution: &Convolution) -> Element {
    let Convolution { size, ref kernel, target: [x, y], divisor, bias, edges, keeps_alpha } = *convolution;
    let edges = match edges {
        EdgeMode::Duplicate => "duplicate",
        EdgeMode::Wrap => "wrap",
        EdgeMode::None => "none",
    };
    let element = element.numbers("order", size).numbers("kernelMatrix", kernel.iter().copied());
    let element = element
        .each(["targetX", "targetY", "divisor", "bias"], [x.into(), y.into(), divisor.into(), bias.into()]);
    element.with("edgeMode", edges).with("preserveAlpha", keeps_alpha)
}

fn transfer((tag, function): (&'static str, &TransferFunction)) -> Element {
    let of_type = |kind| Element::new(tag).with("type", kind);
    match *function {
        TransferFunction::Identity => of_type("identity"),
        TransferFunction::Table(ref values) => {
            of_type("table").numbers("tableValues", values.iter().copied())
        }
        TransferFunction::Discrete(ref values) => {
            of_type("discrete").numbers("tableValues", values.iter().copied())
        }
        TransferFunction::Gamma { amplitude, exponent, offset } => {
            of_type("gamma").with("amplitude", amplitude).with("exponent", exponent).with("offset", offset)
        }
    }
}

fn lamp(light: Light) -> Element {
    match light {
        Light::Distant { azimuth, elevation } => Element::new("feDistantLight")
            .each(["azimuth", "elevation"], [azimuth, elevation].map(f64::to_degrees)),
        Light::Point { position } => Element::new("fePointLight").each(["x", "y", "z"], position),
        Light::Spot { position, target, focus, cone } => Element::new("feSpotLight")
            .each(["x", "y", "z"], position)
            .each(["pointsAtX", "pointsAtY", "pointsAtZ"], target)
            .each(["specularExponent", "limitingConeAngle"], [focus.into(), cone.to_degrees().min(90.0)]),
    }
}
