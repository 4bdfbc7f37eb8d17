//! A filter: its nodes, each a record of its own.

use super::read::Table;
use super::records::{Input, Output, unexpected};
use super::{Tag, tag};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_FILTER_NODES;
use crate::filter::{
    Convolution, Filter, FilterNode, FilterPicture, Light, Lighting, Primitive, TransferFunction,
};
use crate::scene::Scene;

pub(super) fn read(fields: &mut Input, scenes: &Table<(Scene, u64)>) -> Result<Filter> {
    let count = fields.get::<u32>()? as usize;
    ensure!(
        count <= MAX_FILTER_NODES,
        LimitExceeded,
        "the filter has {count} nodes; the limit is {MAX_FILTER_NODES}"
    );
    let nodes = (0..count)
        .map(|_| fields.record(|tag, fields| read_node(tag, fields, scenes)))
        .collect::<Result<_>>()?;
    Filter::new(nodes, fields.option_with(tag::REGION, Input::get)?)
}

fn read_node(tag: Tag, fields: &mut Input, scenes: &Table<(Scene, u64)>) -> Result<FilterNode> {
    let primitive = match tag {
        tag::BLUR => Primitive::Blur { input: fields.get()?, sigma: fields.get()? },
        tag::DROP_SHADOW => Primitive::DropShadow {
            input: fields.get()?,
            offset: fields.get()?,
            sigma: fields.get()?,
            color: fields.get()?,
        },
        tag::PREMULTIPLIED_MATRIX => {
            Primitive::PremultipliedMatrix { input: fields.get()?, matrix: fields.get()? }
        }
        tag::COLOR_MATRIX => Primitive::ColorMatrix { input: fields.get()?, matrix: fields.get()? },
        tag::OFFSET => Primitive::Offset { input: fields.get()?, offset: fields.get()? },
        tag::FLOOD => Primitive::Flood { color: fields.get()? },
        tag::MERGE => Primitive::Merge { inputs: fields.array()? },
        tag::COMPOSITE => Primitive::Blend { top: fields.get()?, bottom: fields.get()?, mode: fields.get()? },
        tag::ARITHMETIC => {
            Primitive::Arithmetic { top: fields.get()?, bottom: fields.get()?, k: fields.get()? }
        }
        tag::ERODE => Primitive::Erode { input: fields.get()?, radius: fields.get()? },
        tag::DILATE => Primitive::Dilate { input: fields.get()?, radius: fields.get()? },
        tag::CONVOLVE => Primitive::Convolve { input: fields.get()?, convolution: read_convolution(fields)? },
        tag::TRANSFER => {
            let input = fields.get()?;
            let mut next = || fields.record(read_function);
            Primitive::Transfer { input, functions: [next()?, next()?, next()?, next()?].into() }
        }
        tag::TURBULENCE => Primitive::Turbulence(fields.get()?),
        tag::DISPLACE => Primitive::Displace {
            input: fields.get()?,
            map: fields.get()?,
            scale: fields.get()?,
            channels: fields.get()?,
        },
        tag::LIGHTING => Primitive::Lighting { input: fields.get()?, lighting: read_lighting(fields)? },
        tag::TILE => Primitive::Tile { input: fields.get()?, tile: fields.get()? },
        tag::PICTURE => Primitive::Picture(FilterPicture::new(&scenes.find(fields)?.0)),
        _ => return Err(unexpected(tag, "primitive")),
    };
    let region = fields.option_with(tag::REGION, Input::get)?;
    Ok(FilterNode { primitive, region, is_linear: fields.flag(tag::LINEAR_LIGHT)? })
}

fn read_convolution(fields: &mut Input) -> Result<Convolution> {
    Ok(Convolution {
        size: fields.get()?,
        target: fields.get()?,
        divisor: fields.get()?,
        bias: fields.get()?,
        edges: fields.get()?,
        keeps_alpha: fields.get()?,
        kernel: fields.array::<f32>()?.into(),
    })
}

fn read_function(tag: Tag, fields: &mut Input) -> Result<TransferFunction> {
    Ok(match tag {
        tag::IDENTITY => TransferFunction::Identity,
        tag::TABLE => TransferFunction::Table(fields.array()?),
        tag::DISCRETE => TransferFunction::Discrete(fields.array()?),
        tag::GAMMA => TransferFunction::Gamma {
            amplitude: fields.get()?,
            exponent: fields.get()?,
            offset: fields.get()?,
        },
        _ => return Err(unexpected(tag, "function")),
    })
}

fn read_lighting(fields: &mut Input) -> Result<Lighting> {
    let (color, height, strength) = fields.get()?;
    let light = fields.record(|tag, fields| match tag {
        tag::DISTANT_LIGHT => Ok(Light::Distant { azimuth: fields.get()?, elevation: fields.get()? }),
        tag::POINT_LIGHT => Ok(Light::Point { position: fields.get()? }),
        tag::SPOT_LIGHT => Ok(Light::Spot {
            position: fields.get()?,
            target: fields.get()?,
            focus: fields.get()?,
            cone: fields.get()?,
        }),
        _ => Err(unexpected(tag, "light")),
    })?;
    Ok(Lighting {
        light,
        color,
        height,
        strength,
        shininess: fields.option_with(tag::SHININESS, Input::get)?,
    })
}

fn write_function(function: &TransferFunction, out: &mut Output) -> Result<()> {
    match *function {
        TransferFunction::Identity => out.flag(tag::IDENTITY, true),
        TransferFunction::Table(ref values) => out.record(tag::TABLE, |out| out.array(values)),
        TransferFunction::Discrete(ref values) => out.record(tag::DISCRETE, |out| out.array(values)),
        TransferFunction::Gamma { amplitude, exponent, offset } => {
            out.optional(tag::GAMMA, Some([amplitude, exponent, offset]))
        }
    }
}

fn write_lighting(
    Lighting { light, color, height, strength, shininess }: Lighting,
    out: &mut Output,
) -> Result<()> {
    out.put((color, height, strength))?;
    match light {
        Light::Distant { azimuth, elevation } => out.optional(tag::DISTANT_LIGHT, Some([azimuth, elevation])),
        Light::Point { position } => out.optional(tag::POINT_LIGHT, Some(position)),
        Light::Spot { position, target, focus, cone } => {
            out.optional(tag::SPOT_LIGHT, Some(([position, target], focus, cone)))
        }
    }?;
    out.optional(tag::SHININESS, shininess)
}

/// `pictures` are the numbers of the scenes that its nodes show.
pub(super) fn write(filter: &Filter, pictures: &[u32], out: &mut Output) -> Result<()> {
    out.put(filter.nodes().len() as u32)?;
    let mut pictures = pictures.iter().copied();
    filter.nodes().iter().try_for_each(|node| write_node(node, &mut pictures, out))?;
    out.optional(tag::REGION, filter.region())
}

fn write_node(node: &FilterNode, pictures: &mut impl Iterator<Item = u32>, out: &mut Output) -> Result<()> {
    let mut fields = Output::default();
    let (tag, written) = match node.primitive {
        Primitive::Blur { input, sigma } => (tag::BLUR, fields.put((input, sigma))),
        Primitive::DropShadow { input, offset, sigma, color } => {
            (tag::DROP_SHADOW, fields.put((input, [offset, sigma], color)))
        }
        Primitive::PremultipliedMatrix { input, matrix } => {
            (tag::PREMULTIPLIED_MATRIX, fields.put((input, matrix)))
        }
        Primitive::ColorMatrix { input, matrix } => (tag::COLOR_MATRIX, fields.put((input, matrix))),
        Primitive::Offset { input, offset } => (tag::OFFSET, fields.put((input, offset))),
        Primitive::Flood { color } => (tag::FLOOD, fields.put(color)),
        Primitive::Merge { ref inputs } => (tag::MERGE, fields.array(inputs)),
        Primitive::Blend { top, bottom, mode } => (tag::COMPOSITE, fields.put((top, bottom, mode))),
        Primitive::Arithmetic { top, bottom, k } => (tag::ARITHMETIC, fields.put((top, bottom, k))),
        Primitive::Erode { input, radius } => (tag::ERODE, fields.put((input, radius))),
        Primitive::Dilate { input, radius } => (tag::DILATE, fields.put((input, radius))),
        Primitive::Convolve { input, ref convolution } => {
            let Convolution { size, target, divisor, bias, edges, keeps_alpha, ref kernel } = *convolution;
            fields.put((input, [size, target], ([divisor, bias], edges, keeps_alpha)))?;
            (tag::CONVOLVE, fields.array(kernel))
        }
        Primitive::Transfer { input, ref functions } => {
            fields.put(input)?;
            (tag::TRANSFER, functions.iter().try_for_each(|function| write_function(function, &mut fields)))
        }
        Primitive::Turbulence(turbulence) => (tag::TURBULENCE, fields.put(turbulence)),
        Primitive::Displace { input, map, scale, channels } => {
            (tag::DISPLACE, fields.put(([input, map], scale, channels)))
        }
        Primitive::Lighting { input, lighting } => {
            fields.put(input)?;
            (tag::LIGHTING, write_lighting(lighting, &mut fields))
        }
        Primitive::Tile { input, tile } => (tag::TILE, fields.put((input, tile))),
        Primitive::Picture(_) => (tag::PICTURE, fields.put(pictures.next().expect("each has a number"))),
    };
    written?;
    out.record(tag, |out| {
        out.bytes(&fields.0)?;
        out.optional(tag::REGION, node.region)?;
        out.flag(tag::LINEAR_LIGHT, node.is_linear)
    })
}
