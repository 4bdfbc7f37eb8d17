//! `touchup_filter_create_graph`.

use std::ptr;

use super::blend::TouchupBlendMode;
use super::filter::{TouchupFilter, hand_over};
use super::filter_details::{
    TouchupChannel, TouchupConvolution, TouchupLighting, TouchupTransferFunction, TouchupTurbulence,
    read_convolution, read_functions, read_lighting, read_turbulence,
};
use super::recording::TouchupScene;
use crate::base::limits::MAX_FILTER_NODES;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::pointers::{self, Strided, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupBounds, TouchupColor, TouchupPoint};
use crate::{Color, Filter, FilterInput, FilterNode, FilterPicture, Primitive};

/// What a node of a filter does. Each names the fields of TouchupFilterNode that it reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPrimitive {
    /// Blurs `input` by `sigma`.
    Blur = 0,
    /// Puts `input` over a copy of its shape in `color`, blurred by `sigma` and moved by `offset`.
    DropShadow = 1,
    /// Applies `matrix` to `input`. Unless the filter has a region, wholly transparent pixels stay so.
    ColorMatrix = 2,
    /// Moves `input` by `offset`.
    Offset = 3,
    /// Fills the filter's region, which it must have, with `color`.
    Flood = 4,
    /// Stacks `inputs` from back to front.
    Merge = 5,
    /// Puts `input` onto `bottom` by `blend`.
    Blend = 6,
    /// Gives `k[0] * input * bottom + k[1] * input + k[2] * bottom + k[3]`, premultiplied. With a
    /// positive `k[3]`, the filter must have a region.
    Arithmetic = 7,
    /// Gives the least of each channel of `input` within `radius`, to the nearest whole pixel.
    Erode = 8,
    /// Gives the greatest, likewise.
    Dilate = 9,
    /// Applies `convolution` to `input`. The filter must have a region.
    Convolve = 10,
    /// Applies `functions` to `input`. Transparent pixels are treated as for a colour matrix.
    Transfer = 11,
    /// Fills the filter's region, which it must have, with `turbulence`.
    Turbulence = 12,
    /// Takes each pixel from `input`, `scale * (channel - 0.5)` away. `channel_x` and `channel_y` are
    /// those of `bottom`.
    Displace = 13,
    /// Lights a surface whose height is the alpha of `input`, by `lighting` in `color`. The filter must
    /// have a region.
    Lighting = 14,
    /// Fills the filter's region, which it must have, with copies of the pixels of `input` in `tile`.
    Tile = 15,
    /// Draws a snapshot of `picture`.
    Picture = 16,
    /// Applies `matrix` to the premultiplied channels of `input`, with its last column multiplied by
    /// alpha. Colours are clamped to 1 and not to their alpha, so what overshoots adds light.
    PremultipliedMatrix = 17,
}
choices!(TouchupPrimitive => TouchupPrimitive {
    Blur, DropShadow, ColorMatrix, Offset, Flood, Merge, Blend, Arithmetic, Erode, Dilate, Convolve, Transfer,
    Turbulence, Displace, Lighting, Tile, Picture, PremultipliedMatrix
});

/// What a node reads, where that is not the index of an earlier node.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupFilterInput {
    /// The node just before, or for the first node the source.
    Previous = -1,
    /// The pixels that are being filtered.
    Source = -2,
    /// Those, turned black.
    SourceAlpha = -3,
}

/// One step of a filter, as in SVG. Start from TOUCHUP_FILTER_NODE_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupFilterNode {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupPrimitive. Default: blur.
    pub primitive: u32,
    /// 1 works on linear light, as SVG's filters do, and 0 on sRGB values. Default: 0.
    pub linear: u32,
    /// An earlier node's index, or a TouchupFilterInput. Default: previous.
    pub input: i32,
    /// What `input` is put onto, given likewise. Default: the source.
    pub bottom: i32,
    /// What a merge stacks, each given likewise.
    pub inputs: *const i32,
    /// The number of those.
    pub input_count: usize,
    /// The standard deviations across and down. Default: 0.
    pub sigma: TouchupPoint,
    /// Default: 0.
    pub offset: TouchupPoint,
    /// Default: black.
    pub color: TouchupColor,
    /// Four rows of five, which take straight red, green, blue, alpha and 1. Default: zeros.
    pub matrix: [f32; 20],
    /// Default: zeros.
    pub k: [f32; 4],
    /// A TouchupBlendMode. Default: normal.
    pub blend: u32,
    /// 1 cuts the node's result to `region`. Default: 0.
    pub has_region: u32,
    /// See `has_region`.
    pub region: TouchupBounds,
    /// Across and down. Default: 0.
    pub radius: TouchupPoint,
    /// Default: 0.
    pub scale: f64,
    /// A TouchupChannel. Default: red.
    pub channel_x: u32,
    /// A TouchupChannel. Default: green.
    pub channel_y: u32,
    /// Default: zeros.
    pub tile: TouchupBounds,
    /// Default: the null handle.
    pub picture: TouchupScene,
    /// Default: NULL.
    pub convolution: *const TouchupConvolution,
    /// Four, for straight red, green, blue and alpha. Default: NULL.
    pub functions: *const TouchupTransferFunction,
    /// Default: NULL.
    pub turbulence: *const TouchupTurbulence,
    /// Default: NULL.
    pub lighting: *const TouchupLighting,
}
growable!(TouchupFilterNode, "TOUCHUP_FILTER_NODE_INIT", {
    primitive: TouchupPrimitive::Blur as u32,
    linear: 0,
    input: TouchupFilterInput::Previous as i32,
    bottom: TouchupFilterInput::Source as i32,
    inputs: ptr::null(),
    input_count: 0,
    sigma: TouchupPoint::default(),
    offset: TouchupPoint::default(),
    color: Color::BLACK.into(),
    matrix: [0.0; 20],
    k: [0.0; 4],
    blend: TouchupBlendMode::Normal as u32,
    has_region: 0,
    region: TouchupBounds::default(),
    radius: TouchupPoint::default(),
    scale: 0.0,
    channel_x: TouchupChannel::Red as u32,
    channel_y: TouchupChannel::Green as u32,
    tile: TouchupBounds::default(),
    picture: TouchupScene::default(),
    convolution: ptr::null(),
    functions: ptr::null(),
    turbulence: ptr::null(),
    lighting: ptr::null(),
});

fn check_node_count(count: usize, argument: &str) -> Outcome {
    if count > MAX_FILTER_NODES {
        refuse!(LimitExceeded, "{argument} has {count} elements; the limit is {MAX_FILTER_NODES}");
    }
    Ok(())
}

fn decode_input(number: i32, node: u32, argument: &str) -> Outcome<FilterInput> {
    const PREVIOUS: i32 = TouchupFilterInput::Previous as i32;
    const SOURCE: i32 = TouchupFilterInput::Source as i32;
    const SOURCE_ALPHA: i32 = TouchupFilterInput::SourceAlpha as i32;
    Ok(match number {
        PREVIOUS => node.checked_sub(1).map_or(FilterInput::Source, FilterInput::Node),
        SOURCE => FilterInput::Source,
        SOURCE_ALPHA => FilterInput::SourceAlpha,
        0.. if number.unsigned_abs() < node => FilterInput::Node(number.unsigned_abs()),
        _ => refuse!(
            InvalidArgument,
            "{argument} is {number}; it must be an earlier node's index or a TouchupFilterInput"
        ),
    })
}

unsafe fn decode_node(node: TouchupFilterNode, index: u32) -> Outcome<FilterNode> {
    let field = |name| format!("nodes[{index}].{name}");
    let input = decode_input(node.input, index, &field("input"))?;
    let bottom = decode_input(node.bottom, index, &field("bottom"))?;
    let mode = TouchupBlendMode::decode(node.blend, &field("blend"))?;
    let [sigma, offset, radius] = [node.sigma, node.offset, node.radius].map(|TouchupPoint { x, y }| [x, y]);
    let color = node.color.into();
    let primitive = match TouchupPrimitive::decode(node.primitive, &field("primitive"))? {
        TouchupPrimitive::Blur => Primitive::Blur { input, sigma },
        TouchupPrimitive::DropShadow => Primitive::DropShadow { input, offset, sigma, color },
        TouchupPrimitive::PremultipliedMatrix => {
            Primitive::PremultipliedMatrix { input, matrix: node.matrix }
        }
        TouchupPrimitive::ColorMatrix => Primitive::ColorMatrix { input, matrix: node.matrix },
        TouchupPrimitive::Offset => Primitive::Offset { input, offset },
        TouchupPrimitive::Flood => Primitive::Flood { color },
        TouchupPrimitive::Merge => {
            let name = field("inputs");
            check_node_count(node.input_count, &name)?;
            // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
            let inputs = unsafe { Strided::new(node.inputs, node.input_count, 0, &name) }?;
            let decode = |(at, number)| decode_input(number, index, &format!("{name}[{at}]"));
            Primitive::Merge { inputs: inputs.iter().enumerate().map(decode).collect::<Outcome<_>>()? }
        }
        TouchupPrimitive::Blend => Primitive::Blend { top: input, bottom, mode },
        TouchupPrimitive::Arithmetic => Primitive::Arithmetic { top: input, bottom, k: node.k },
        TouchupPrimitive::Erode => Primitive::Erode { input, radius },
        TouchupPrimitive::Dilate => Primitive::Dilate { input, radius },
        TouchupPrimitive::Convolve => {
            // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
            let convolution = unsafe { read_convolution(node.convolution, &field("convolution")) }?;
            Primitive::Convolve { input, convolution }
        }
        TouchupPrimitive::Transfer => {
            // SAFETY: as above.
            let functions = unsafe { read_functions(node.functions, &field("functions")) }?;
            Primitive::Transfer { input, functions: functions.into() }
        }
        TouchupPrimitive::Turbulence => {
            // SAFETY: as above.
            Primitive::Turbulence(unsafe { read_turbulence(node.turbulence, &field("turbulence")) }?)
        }
        TouchupPrimitive::Displace => {
            let x = TouchupChannel::decode(node.channel_x, &field("channel_x"))?;
            let y = TouchupChannel::decode(node.channel_y, &field("channel_y"))?;
            Primitive::Displace { input, map: bottom, scale: node.scale, channels: [x, y] }
        }
        TouchupPrimitive::Lighting => {
            // SAFETY: as above.
            let lighting = unsafe { read_lighting(node.lighting, color, &field("lighting")) }?;
            Primitive::Lighting { input, lighting }
        }
        TouchupPrimitive::Tile => Primitive::Tile { input, tile: node.tile.into() },
        TouchupPrimitive::Picture => {
            Primitive::Picture(FilterPicture::new(&node.picture.snapshot(&field("picture"))?))
        }
    };
    let region = (node.has_region != 0).then(|| node.region.into());
    Ok(FilterNode { primitive, region, is_linear: node.linear != 0 })
}

/// Creates a filter from an array of nodes, the last of which gives the result. The source and every
/// node are cut to `region`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_create_graph(
    nodes: *const TouchupFilterNode,
    node_count: usize,
    region: *const TouchupBounds,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    guard(|| {
        check_node_count(node_count, "nodes")?;
        let mut next = nodes;
        let mut decoded = Vec::new();
        // SAFETY: the caller keeps the pointer contract.
        unsafe {
            for index in 0..node_count as u32 {
                let name = format!("nodes[{index}]");
                decoded.push(decode_node(read_growable(next, &name)?, index)?);
                // A host built with an older header has shorter nodes.
                next = next.wrapping_byte_add(next.cast::<usize>().read_unaligned());
            }
            hand_over(Filter::new(decoded, pointers::read_optional(region).map(Into::into))?, out_filter)
        }
    })
}
