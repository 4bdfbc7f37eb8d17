//! Filters: graphs of operations on a layer's pixels, as in SVG.
//!
//! This file defines and checks the graph. `reach.rs` finds where its result lies and how far damage spreads, without
//! touching pixels. To run a filter, `steps.rs` lowers the graph under a transform to simple steps, with blur kernels
//! from `kernel.rs`. `schedule.rs` then gives the steps memory, and emits the operations that both back ends run.
//! `side.rs` keeps a zoom from multiplying the pixels that a filter reads.
//!
//! A new primitive needs a variant here, its reach in `reach.rs`, and its steps in `steps.rs`.

mod kernel;
mod reach;
mod schedule;
mod side;
mod steps;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use self::kernel::WEIGHT_BITS;
pub(crate) use self::reach::with_sources;
pub(crate) use self::schedule::{LOOK_UP_BITS, Operation, Program, View, WIDE_WORDS, WORD_BYTES, operation};
pub(crate) use self::steps::{Source, Steps};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_FILTER_NODES;
use crate::geometry::{Bounds, check_length, check_numbers};

/// What a primitive reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterInput {
    /// The layer's pixels.
    Source,
    /// The layer's alpha, with black as the colour.
    SourceAlpha,
    /// The result of the earlier node with this index.
    Node(u32),
}

/// One operation. Lengths are in the layer's units, and blurs are standard deviations across and down.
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
    /// The input, moved by the nearest whole number of pixels.
    Offset { input: FilterInput, offset: [f64; 2] },
    /// One colour. The filter must have a region.
    Flood { color: Color },
    /// The inputs from back to front.
    Merge { inputs: Vec<FilterInput> },
    /// `top` blended or composited onto `bottom`.
    Blend { top: FilterInput, bottom: FilterInput, mode: BlendMode },
    /// `k[0] * top * bottom + k[1] * top + k[2] * bottom + k[3]`, premultiplied. With a positive `k[3]`, the
    /// filter must have a region.
    Arithmetic { top: FilterInput, bottom: FilterInput, k: [f32; 4] },
}

/// A primitive in a filter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilterNode {
    /// The node's operation.
    pub primitive: Primitive,
    /// The box that the node's result is cropped to.
    pub region: Option<Bounds>,
    /// Whether the node works on linear light, as SVG's filters do by default, and not on sRGB values.
    pub is_linear: bool,
}

impl From<Primitive> for FilterNode {
    fn from(primitive: Primitive) -> Self {
        Self { primitive, region: None, is_linear: false }
    }
}

/// A graph of operations on a layer's pixels. Clones share the graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter(Arc<Graph>);

#[derive(Debug, PartialEq)]
struct Graph {
    nodes: Vec<FilterNode>,
    region: Option<Bounds>,
}

/// No filter holds a NaN.
impl Eq for Filter {}

impl Hash for Filter {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns -0 into the 0 that it equals.
        let mut add =
            |numbers: &[f64]| numbers.iter().for_each(|number| (number + 0.0).to_bits().hash(state));
        let channels = |Color { r, g, b, a }| [r, g, b, a].map(f64::from);
        add(&self.region().unwrap_or_default().edges());
        for node in self.nodes() {
            add(&node.region.unwrap_or_default().edges());
            match node.primitive {
                Primitive::Blur { sigma: pair, .. } | Primitive::Offset { offset: pair, .. } => add(&pair),
                Primitive::DropShadow { offset, sigma, color, .. } => {
                    add(&offset);
                    add(&sigma);
                    add(&channels(color));
                }
                Primitive::ColorMatrix { matrix, .. } => add(&matrix.map(f64::from)),
                Primitive::Flood { color } => add(&channels(color)),
                Primitive::Arithmetic { k, .. } => add(&k.map(f64::from)),
                Primitive::Merge { .. } | Primitive::Blend { .. } => {}
            }
        }
    }
}

impl Filter {
    /// A graph whose last node gives the result. The source and every node are cut to `region`.
    pub fn new(nodes: Vec<FilterNode>, region: Option<Bounds>) -> Result<Self> {
        ensure!(!nodes.is_empty(), InvalidArgument, "nodes is empty; a filter needs at least one");
        let count = size_of_graph(&nodes);
        ensure!(
            count <= MAX_FILTER_NODES,
            LimitExceeded,
            "the filter has {count} nodes; the limit is {MAX_FILTER_NODES}"
        );
        for region in nodes.iter().filter_map(|node| node.region).chain(region) {
            check_numbers(&region.edges(), "region")?;
        }
        for (index, node) in (0..).zip(&nodes) {
            node.primitive.check(index, region.is_some())?;
        }
        Ok(Self(Arc::new(Graph { nodes, region })))
    }

    /// A Gaussian blur with this standard deviation.
    pub fn blur(sigma: f64) -> Result<Self> {
        Self::new(vec![Primitive::Blur { input: FilterInput::Source, sigma: [sigma; 2] }.into()], None)
    }

    /// The layer over its own shadow.
    pub fn drop_shadow(offset: [f64; 2], sigma: f64, color: Color) -> Result<Self> {
        let shadow = Primitive::DropShadow { input: FilterInput::Source, offset, sigma: [sigma; 2], color };
        Self::new(vec![shadow.into()], None)
    }

    /// See [`Primitive::ColorMatrix`].
    pub fn color_matrix(matrix: [f32; 20]) -> Result<Self> {
        Self::new(vec![Primitive::ColorMatrix { input: FilterInput::Source, matrix }.into()], None)
    }

    /// This filter, and then another on its result. Neither may have a region.
    pub fn then(&self, next: &Self) -> Result<Self> {
        let has_region = self.region().or(next.region()).is_some();
        ensure!(!has_region, InvalidArgument, "a filter with a region cannot be chained; nest two layers");
        let mut nodes = self.nodes().to_vec();
        let result = FilterInput::Node(nodes.len() as u32 - 1);
        if next.nodes().iter().any(|node| node.primitive.inputs().contains(&FilterInput::SourceAlpha)) {
            nodes.push(Primitive::ColorMatrix { input: result, matrix: steps::tint(Color::BLACK) }.into());
        }
        let first = nodes.len() as u32;
        for mut node in next.nodes().iter().cloned() {
            for input in node.primitive.inputs_mut() {
                *input = match *input {
                    FilterInput::Source => result,
                    FilterInput::SourceAlpha => FilterInput::Node(first - 1),
                    FilterInput::Node(index) => FilterInput::Node(first + index),
                };
            }
            nodes.push(node);
        }
        Self::new(nodes, None)
    }

    /// Its nodes.
    pub fn nodes(&self) -> &[FilterNode] {
        &self.0.nodes
    }

    /// The box that the source and every node are cropped to.
    pub fn region(&self) -> Option<Bounds> {
        self.0.region
    }

    pub(crate) fn size(&self) -> usize {
        size_of_graph(self.nodes())
    }
}

/// The number of nodes, with a merge counted once for each input after its first.
fn size_of_graph(nodes: &[FilterNode]) -> usize {
    nodes.iter().map(|node| node.primitive.inputs().len().saturating_sub(1).max(1)).sum()
}

impl Primitive {
    fn inputs_mut(&mut self) -> Vec<&mut FilterInput> {
        match self {
            Self::Blur { input, .. }
            | Self::DropShadow { input, .. }
            | Self::ColorMatrix { input, .. }
            | Self::Offset { input, .. } => vec![input],
            Self::Flood { .. } => Vec::new(),
            Self::Merge { inputs } => inputs.iter_mut().collect(),
            Self::Blend { top, bottom, .. } | Self::Arithmetic { top, bottom, .. } => vec![top, bottom],
        }
    }

    fn inputs(&self) -> Vec<FilterInput> {
        self.clone().inputs_mut().into_iter().map(|input| *input).collect()
    }

    fn check(&self, index: u32, has_region: bool) -> Result<()> {
        for input in self.inputs() {
            let is_earlier = !matches!(input, FilterInput::Node(other) if other >= index);
            ensure!(
                is_earlier,
                InvalidArgument,
                "nodes[{index}] reads {input:?}, which does not come before it"
            );
        }
        let check_sigma = |sigma: &[f64; 2]| sigma.iter().try_for_each(|&sigma| check_length(sigma, "sigma"));
        let check_factors = |factors: &[f32], name| {
            let is_finite = factors.iter().all(|factor| factor.is_finite());
            ensure!(is_finite, InvalidArgument, "{name} is {factors:?}; each number must be finite");
            Ok(())
        };
        match self {
            Self::Blur { sigma, .. } => check_sigma(sigma)?,
            Self::DropShadow { offset, sigma, color, .. } => {
                check_sigma(sigma)?;
                check_numbers(offset, "offset")?;
                color.check("color")?;
            }
            Self::ColorMatrix { matrix, .. } => check_factors(matrix, "matrix")?,
            Self::Offset { offset, .. } => check_numbers(offset, "offset")?,
            Self::Flood { color } => color.check("color")?,
            Self::Arithmetic { k, .. } => check_factors(k, "k")?,
            Self::Merge { .. } | Self::Blend { .. } => {}
        }
        ensure!(
            has_region || !self.fills_region(false),
            InvalidArgument,
            "nodes[{index}] would fill the whole plane; give the filter a region"
        );
        Ok(())
    }

    /// Whether the primitive gives colour where its inputs are transparent.
    fn fills_region(&self, has_region: bool) -> bool {
        match self {
            Self::Flood { .. } => true,
            Self::Arithmetic { k, .. } => k[3] > 0.0,
            Self::ColorMatrix { matrix, .. } => has_region && matrix[19] > 0.0,
            _ => false,
        }
    }
}
