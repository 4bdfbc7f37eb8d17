//! A filter: its nodes, each a record of its own.

use super::records::{Input, Output, unexpected};
use super::{Tag, tag};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_FILTER_NODES;
use crate::filter::{Filter, FilterNode, Primitive};

pub(super) fn read(fields: &mut Input) -> Result<Filter> {
    let count = fields.get::<u32>()? as usize;
    ensure!(
        count <= MAX_FILTER_NODES,
        LimitExceeded,
        "the filter has {count} nodes; the limit is {MAX_FILTER_NODES}"
    );
    let nodes = (0..count).map(|_| fields.record(read_node)).collect::<Result<_>>()?;
    Filter::new(nodes, fields.option_with(tag::REGION, Input::get)?)
}

fn read_node(tag: Tag, fields: &mut Input) -> Result<FilterNode> {
    let primitive = match tag {
        tag::BLUR => Primitive::Blur { input: fields.get()?, sigma: fields.get()? },
        tag::DROP_SHADOW => Primitive::DropShadow {
            input: fields.get()?,
            offset: fields.get()?,
            sigma: fields.get()?,
            color: fields.get()?,
        },
        tag::COLOR_MATRIX => Primitive::ColorMatrix { input: fields.get()?, matrix: fields.get()? },
        tag::OFFSET => Primitive::Offset { input: fields.get()?, offset: fields.get()? },
        tag::FLOOD => Primitive::Flood { color: fields.get()? },
        tag::MERGE => Primitive::Merge { inputs: fields.array()? },
        tag::COMPOSITE => Primitive::Blend { top: fields.get()?, bottom: fields.get()?, mode: fields.get()? },
        tag::ARITHMETIC => {
            Primitive::Arithmetic { top: fields.get()?, bottom: fields.get()?, k: fields.get()? }
        }
        _ => return Err(unexpected(tag, "primitive")),
    };
    let region = fields.option_with(tag::REGION, Input::get)?;
    Ok(FilterNode { primitive, region, is_linear: fields.flag(tag::LINEAR_LIGHT)? })
}

pub(super) fn write(filter: &Filter, out: &mut Output) -> Result<()> {
    out.put(filter.nodes().len() as u32)?;
    filter.nodes().iter().try_for_each(|node| write_node(node, out))?;
    out.optional(tag::REGION, filter.region())
}

fn write_node(node: &FilterNode, out: &mut Output) -> Result<()> {
    let mut fields = Output::default();
    let (tag, written) = match node.primitive {
        Primitive::Blur { input, sigma } => (tag::BLUR, fields.put((input, sigma))),
        Primitive::DropShadow { input, offset, sigma, color } => {
            (tag::DROP_SHADOW, fields.put((input, [offset, sigma], color)))
        }
        Primitive::ColorMatrix { input, matrix } => (tag::COLOR_MATRIX, fields.put((input, matrix))),
        Primitive::Offset { input, offset } => (tag::OFFSET, fields.put((input, offset))),
        Primitive::Flood { color } => (tag::FLOOD, fields.put(color)),
        Primitive::Merge { ref inputs } => (tag::MERGE, fields.array(inputs)),
        Primitive::Blend { top, bottom, mode } => (tag::COMPOSITE, fields.put((top, bottom, mode))),
        Primitive::Arithmetic { top, bottom, k } => (tag::ARITHMETIC, fields.put((top, bottom, k))),
    };
    written?;
    out.record(tag, |out| {
        out.bytes(&fields.0)?;
        out.optional(tag::REGION, node.region)?;
        out.flag(tag::LINEAR_LIGHT, node.is_linear)
    })
}
