//! Filters: graphs of operations on a layer's pixels, as in SVG.
//!
//! This file defines and checks the graph, and `primitive.rs` its operations. `reach.rs` finds where its result lies and
//! how far damage spreads, without touching pixels. To run a filter, `lower.rs` turns the graph under a transform into
//! the simple steps of `steps.rs`, with the numbers from `kernel.rs`, `lamp.rs`, `lattice.rs` and `noise.rs`.
//! `schedule.rs` then gives the steps memory, and emits what `operations.rs` describes, which both back ends run.
//! `side.rs` keeps a zoom from multiplying the pixels that a filter reads.
//!
//! A new primitive needs a variant in `primitive.rs`, its reach in `reach.rs`, and its steps in `lower.rs`.

mod kernel;
mod lamp;
mod lattice;
mod lower;
mod noise;
mod operations;
mod primitive;
mod reach;
mod schedule;
mod side;
mod steps;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use self::kernel::WEIGHT_BITS;
pub(crate) use self::lamp::light;
pub(crate) use self::lattice::Grid;
pub(crate) use self::lower::Source;
pub(crate) use self::noise::NOISE_CELLS;
pub(crate) use self::operations::{LOOK_UP_BITS, Operation, function, kind as operation};
pub use self::primitive::{
    Channel, Convolution, EdgeMode, FilterPicture, Light, Lighting, Primitive, TransferFunction, Turbulence,
};
pub(crate) use self::reach::with_sources;
pub(crate) use self::schedule::{Program, View, WIDE_WORDS, WORD_BYTES};
pub(crate) use self::steps::Steps;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_FILTER_NODES;
use crate::geometry::{Bounds, check_numbers};
use crate::scene::{Extent, Recording};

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
                Primitive::ColorMatrix { matrix, .. } | Primitive::PremultipliedMatrix { matrix, .. } => {
                    add(&matrix.map(f64::from))
                }
                Primitive::Flood { color } => add(&channels(color)),
                Primitive::Arithmetic { k, .. } => add(&k.map(f64::from)),
                Primitive::Erode { radius, .. } | Primitive::Dilate { radius, .. } => add(&radius),
                Primitive::Turbulence(turbulence) => add(&[turbulence.seed.into()]),
                _ => {}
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
            node.check(index, region.is_some())?;
        }
        let filter = Self(Arc::new(Graph { nodes, region }));
        filter.extent().check().map(|()| filter)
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
            nodes.push(Primitive::ColorMatrix { input: result, matrix: lower::tint(Color::BLACK) }.into());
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

    /// If the filter ends by putting its source over the rest: a filter for that rest, and the colour to tint it with.
    pub(crate) fn under_source(&self) -> Option<(Self, Color)> {
        let (last, earlier) = self.nodes().split_last()?;
        let mut nodes = earlier.to_vec();
        let color = match last.primitive {
            _ if last.is_linear || last.region.is_some() => return None,
            Primitive::DropShadow { input: FilterInput::Source, offset, sigma, color } => {
                // A region would cut the blur before it is moved.
                if self.region().is_some() {
                    return None;
                }
                let shadow = [
                    Primitive::ColorMatrix { input: FilterInput::Source, matrix: lower::tint(Color::WHITE) },
                    Primitive::Blur { input: FilterInput::Node(0), sigma },
                    Primitive::Offset { input: FilterInput::Node(1), offset },
                ];
                nodes = shadow.map(FilterNode::from).into();
                color
            }
            Primitive::Merge { ref inputs } => {
                let [rest @ .., FilterInput::Source] = &inputs[..] else { return None };
                nodes.push(Primitive::Merge { inputs: rest.to_vec() }.into());
                Color::WHITE
            }
            _ => return None,
        };
        Some((Self::new(nodes, self.region()).ok()?, color))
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

    /// The drawings that its nodes show.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = &Arc<Recording>> {
        self.nodes().iter().filter_map(|node| match &node.primitive {
            Primitive::Picture(picture) => Some(&picture.0),
            _ => None,
        })
    }

    /// What those add to a recording. A backdrop in one sees only that picture.
    pub(crate) fn extent(&self) -> Extent {
        let all = self.pictures().fold(Extent::default(), |all, picture| all.and(picture.extent.nested(1)));
        Extent { has_backdrops: false, ..all }
    }
}

/// The number of nodes, with a merge counted once for each input after its first.
fn size_of_graph(nodes: &[FilterNode]) -> usize {
    nodes.iter().map(|node| node.primitive.inputs().len().saturating_sub(1).max(1)).sum()
}

impl FilterNode {
    fn check(&self, index: u32, has_region: bool) -> Result<()> {
        for input in self.primitive.inputs() {
            let is_earlier = !matches!(input, FilterInput::Node(other) if other >= index);
            ensure!(
                is_earlier,
                InvalidArgument,
                "nodes[{index}] reads {input:?}, which does not come before it"
            );
        }
        self.primitive.check()?;
        ensure!(
            has_region || !self.primitive.fills_region(false),
            InvalidArgument,
            "nodes[{index}] would fill the whole plane; give the filter a region"
        );
        Ok(())
    }
}
