//! A filter under one transform, as simple steps on whole pixels.
//!
//! [`Steps::new`] lowers each node to steps, and adds the crops and colour space conversions that the node implies. A
//! step reads only earlier steps. The first is the source, and the last is the result.
//!
//! [`Steps::areas`] then finds how little of each step has to be computed:
//!
//! 1. Forwards, it finds each step's *extent*, outside which the step's result is transparent.
//! 2. Backwards from the wanted pixels, it finds each step's *area*: the box around all that later steps read of it,
//!    cropped to its extent.

use kurbo::{Affine, Vec2};

use super::kernel::{Blur, Kernel};
use super::reach::{placed_offset, placed_sigma, whole};
use super::side::{self, MAX_NEAR_OFFSET, Side};
use super::{Filter, FilterInput, FilterNode, Primitive};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_BLUR, MAX_FILTER_OFFSET};
use crate::geometry::{Bounds, Rect};

const EVERYWHERE: Rect = Steps::EVERYWHERE;
const FAR: i32 = 1 << 28;

/// A step's first field names the earlier steps that it reads, by index. Step 0 is the source.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Source,
    /// The pixels of the side input with this index.
    Side(usize),
    /// The source, with its edge pixels repeated outwards.
    Pad,
    /// Repeats the input's columns at the source's left and right edges outwards. In a padded source, the columns
    /// beyond would come out equal to those, so they need not be computed.
    PadColumns(usize),
    Shift(usize, [i32; 2]),
    Crop(usize, Rect),
    /// Convolves along an axis, where 0 is x. On that axis, the result's coordinates count the kernel's strides.
    Convolve(usize, usize, Kernel),
    /// Interpolates a result with these strides back to whole pixels.
    Enlarge(usize, [i32; 2]),
    /// A colour matrix, and whether it applies to transparent pixels too.
    Matrix(usize, [f32; 20], bool),
    /// Converts to linear light if the flag is set, and otherwise to sRGB.
    Convert(usize, bool),
    Blend([usize; 2], BlendMode),
    Arithmetic([usize; 2], [f32; 4]),
}

/// A step's index, and whether its result is in linear light.
type Value = (usize, bool);

/// What a filter reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// The pixels under a backdrop. If they are padded, those at the edges repeat outwards. Otherwise the source is
    /// transparent beyond its edges.
    Backdrop { is_padded: bool },
    /// A layer, which can be painted again for side inputs.
    Layer,
    /// The same, where the result is the side input of the node with this index.
    LayerForSide(u32),
}

pub(crate) struct Steps {
    pub(super) list: Vec<Step>,
    pub sides: Vec<Side>,
    filter: Filter,
    kind: Source,
    has_far_sides: bool,
    transform: Affine,
    source: usize,
    region: Option<Bounds>,
    results: Vec<Value>,
}

/// A colour matrix that keeps only the input's alpha, and gives that shape a colour.
pub(super) fn tint(Color { r, g, b, a }: Color) -> [f32; 20] {
    let mut matrix = [0.0; 20];
    matrix[4] = r;
    matrix[9] = g;
    matrix[14] = b;
    matrix[18] = a;
    matrix
}

impl Steps {
    /// Stands for the whole plane. Sums of a few such coordinates still fit.
    pub const EVERYWHERE: Rect = Rect::new(-FAR, -FAR, FAR, FAR);

    /// Steps count their coordinates from a multiple of this, so that those stay small and every stride fits. They move
    /// a side input by less than this, and the rest of its offset goes into its origin.
    pub const GRID: f64 = 4096.0;

    /// `transform` maps the filter's units to pixels.
    pub fn new(filter: &Filter, transform: Affine, kind: Source) -> Result<Self> {
        let list = vec![Step::Source];
        let has_far_sides = match kind {
            Source::Backdrop { .. } => false,
            Source::Layer => true,
            Source::LayerForSide(node) => filter.may_nest_sides_before(node),
        };
        let region = filter.region();
        let mut steps = Self {
            list,
            sides: Vec::new(),
            filter: filter.clone(),
            kind,
            has_far_sides,
            transform,
            source: 0,
            region,
            results: Vec::new(),
        };
        let end = if let Source::LayerForSide(node) = kind { node as usize } else { filter.nodes().len() };
        steps.lower_nodes(end)?;
        let result = match filter.nodes().get(end) {
            Some(node) => steps.side_input_of(node)?,
            None => steps.input(FilterInput::Node(end as u32 - 1), false),
        };
        // The result may be an earlier step. A shift by nothing makes it the last, and copies no pixels.
        steps.add(Step::Shift(result, [0, 0]));
        Ok(steps)
    }

    /// Adds the steps of the source, and of the nodes before `end`.
    fn lower_nodes(&mut self, end: usize) -> Result<()> {
        let source =
            if self.kind == (Source::Backdrop { is_padded: true }) { self.add(Step::Pad) } else { 0 };
        self.source = self.crop(source, self.region);
        for node in &self.filter.clone().nodes()[..end] {
            let (result, is_linear) = self.node(node)?;
            let result = self.crop(result, node.region);
            let result = self.crop(result, self.region);
            self.results.push((result, is_linear));
        }
        Ok(())
    }

    /// The input of a node that moves it by `offset`. A backdrop has no side inputs, so for a far offset its earlier
    /// nodes are lowered again. Shared steps would have to cover all between a pixel and the place that it comes from.
    fn input_to_move(&mut self, input: FilterInput, offset: [f64; 2], as_linear: bool) -> Result<usize> {
        let by = placed_offset(offset, self.transform);
        let is_apart = matches!(self.kind, Source::Backdrop { .. })
            && by.x.abs().max(by.y.abs()) > MAX_NEAR_OFFSET
            && self.filter.may_nest_sides_before(self.results.len() as u32);
        if !is_apart {
            return Ok(self.input(input, as_linear));
        }
        let (source, results) = (self.source, std::mem::take(&mut self.results));
        self.lower_nodes(results.len())?;
        let step = self.input(input, as_linear);
        (self.source, self.results) = (source, results);
        Ok(step)
    }

    fn side_input_of(&mut self, node: &FilterNode) -> Result<usize> {
        let (input, sigma) = match node.primitive {
            Primitive::Blur { input, sigma } | Primitive::DropShadow { input, sigma, .. } => (input, sigma),
            Primitive::Offset { input, .. } => (input, [0.0; 2]),
            _ => unreachable!("only blurs and offsets have side inputs"),
        };
        let input = self.input(input, node.is_linear);
        self.blur_and_shift(input, sigma, [0.0; 2])
    }

    fn add(&mut self, step: Step) -> usize {
        self.list.push(step);
        self.list.len() - 1
    }

    fn crop(&mut self, input: usize, region: Option<Bounds>) -> usize {
        let Some(region) = region else { return input };
        self.add(Step::Crop(
            input,
            region.transformed(self.transform).rounded_out().pixels_within(EVERYWHERE),
        ))
    }

    fn value(&mut self, input: FilterInput, prefers_linear: bool) -> Value {
        match input {
            FilterInput::Source => (self.source, false),
            // Black is the same in sRGB and in linear light, so it needs no conversion.
            FilterInput::SourceAlpha => {
                (self.add(Step::Matrix(self.source, tint(Color::BLACK), false)), prefers_linear)
            }
            FilterInput::Node(index) => self.results[index as usize],
        }
    }

    fn input(&mut self, input: FilterInput, as_linear: bool) -> usize {
        let (step, is_linear) = self.value(input, as_linear);
        if is_linear == as_linear { step } else { self.add(Step::Convert(step, as_linear)) }
    }

    fn node(&mut self, &FilterNode { ref primitive, is_linear, .. }: &FilterNode) -> Result<Value> {
        let step = match *primitive {
            Primitive::Blur { input, sigma } => {
                // Without a blur there is no reason to lose precision to a conversion.
                if placed_sigma(sigma, self.transform).iter().all(|&sigma| Blur::new(sigma).reach() == 0) {
                    return Ok(self.value(input, is_linear));
                }
                let input = self.input(input, is_linear);
                self.blur_and_shift(input, sigma, [0.0; 2])?
            }
            Primitive::DropShadow { input, offset, sigma, color } => {
                let shape = self.input_to_move(input, offset, is_linear)?;
                let shape = self.blur_and_shift(shape, sigma, offset)?;
                let input = self.input(input, is_linear);
                let mut shadow = self.add(Step::Matrix(shape, tint(color), false));
                if is_linear {
                    shadow = self.add(Step::Convert(shadow, true));
                }
                self.add(Step::Blend([input, shadow], BlendMode::Normal))
            }
            Primitive::ColorMatrix { input, matrix } => {
                let input = self.input(input, is_linear);
                self.add(Step::Matrix(input, matrix, primitive.fills_region(self.region.is_some())))
            }
            Primitive::Offset { input, offset } if self.is_far(offset) => {
                let input = self.input(input, is_linear);
                self.blur_and_shift(input, [0.0; 2], offset)?
            }
            Primitive::Offset { input, offset } => {
                let (_, is_linear) = self.value(input, is_linear);
                let input = self.input_to_move(input, offset, is_linear)?;
                return Ok((self.shift(input, offset)?, is_linear));
            }
            Primitive::Flood { color } => {
                let mut matrix = tint(color);
                // Alpha becomes a constant, instead of a multiple of the input's.
                matrix.swap(18, 19);
                let nothing = self.add(Step::Crop(0, Rect::EMPTY));
                return Ok((self.add(Step::Matrix(nothing, matrix, true)), false));
            }
            Primitive::Merge { ref inputs } => {
                let inputs: Vec<_> = inputs.iter().map(|&input| self.input(input, is_linear)).collect();
                let merged = inputs
                    .into_iter()
                    .reduce(|below, top| self.add(Step::Blend([top, below], BlendMode::Normal)));
                merged.unwrap_or_else(|| self.add(Step::Crop(0, Rect::EMPTY)))
            }
            Primitive::Blend { top, bottom, mode } => {
                let inputs = [top, bottom].map(|input| self.input(input, is_linear));
                self.add(Step::Blend(inputs, mode))
            }
            Primitive::Arithmetic { top, bottom, k } => {
                let inputs = [top, bottom].map(|input| self.input(input, is_linear));
                self.add(Step::Arithmetic(inputs, k))
            }
        };
        Ok((step, is_linear))
    }

    fn is_far(&self, offset: [f64; 2]) -> bool {
        let by = placed_offset(offset, self.transform);
        self.has_far_sides && by.x.abs().max(by.y.abs()) > MAX_NEAR_OFFSET
    }

    /// Blurs and moves the input of the node that is being lowered, through a side input where that reads less.
    fn blur_and_shift(&mut self, input: usize, sigma: [f64; 2], offset: [f64; 2]) -> Result<usize> {
        let is_backdrop = matches!(self.kind, Source::Backdrop { .. });
        let strides = if is_backdrop { [1, 1] } else { side::strides(sigma, self.transform) };
        if strides == [1, 1] && !self.is_far(offset) {
            let blurred = self.blur(input, sigma)?;
            return if offset == [0.0; 2] { Ok(blurred) } else { self.shift(blurred, offset) };
        }
        let by = whole(placed_offset(offset, self.transform));
        let near = Vec2::new(by.x.rem_euclid(Self::GRID), by.y.rem_euclid(Self::GRID));
        let step = self.add(Step::Side(self.sides.len()));
        self.sides.push(Side { node: self.results.len() as u32, step, strides, far: by - near });
        // This copies even if it enlarges nothing, so that the result never lies in another raster's memory.
        let enlarged = self.add(Step::Enlarge(step, strides));
        Ok(self.add(Step::Shift(enlarged, [near.x as i32, near.y as i32])))
    }

    fn blurs(&self, sigma: [f64; 2]) -> Result<[Blur; 2]> {
        let sigma @ [across, down] = placed_sigma(sigma, self.transform);
        let widest = across.max(down);
        ensure!(
            widest <= MAX_BLUR,
            LimitExceeded,
            "a blur's sigma comes to {widest:.0} px; the limit is {MAX_BLUR}"
        );
        Ok(sigma.map(Blur::new))
    }

    fn blur(&mut self, mut step: usize, sigma: [f64; 2]) -> Result<usize> {
        let [across, down] = self.blurs(sigma)?;
        let is_padded = self.is_padded(step);
        // The vertical tent is the cheaper one, so it runs first, while there are the most pixels.
        let kernels = [(1, down.tent), (0, across.tent), (0, across.gaussian), (1, down.gaussian)];
        for (index, (axis, kernel)) in
            kernels.into_iter().enumerate().filter(|(_, (_, kernel))| kernel.radius > 0)
        {
            step = self.add(Step::Convolve(step, axis, kernel));
            // A wide blur would otherwise pad a square of its reach, however small the source.
            if is_padded && index == 0 {
                step = self.add(Step::PadColumns(step));
            }
        }
        let strides = [across.tent.stride, down.tent.stride];
        Ok(if strides == [1, 1] { step } else { self.add(Step::Enlarge(step, strides)) })
    }

    /// Whether a step's result carries on unchanged beyond the source's edges.
    fn is_padded(&self, step: usize) -> bool {
        match self.list[step] {
            Step::Pad => true,
            Step::Matrix(input, ..) | Step::Convert(input, _) => self.is_padded(input),
            _ => false,
        }
    }

    fn shift(&mut self, input: usize, offset: [f64; 2]) -> Result<usize> {
        let by = whole(placed_offset(offset, self.transform));
        let furthest = by.x.abs().max(by.y.abs());
        // The limit keeps the sum of a whole graph's offsets within `EVERYWHERE`.
        ensure!(
            furthest <= MAX_FILTER_OFFSET,
            LimitExceeded,
            "a filter's offset comes to {furthest:.0} px; the limit is {MAX_FILTER_OFFSET}"
        );
        Ok(self.add(Step::Shift(input, [by.x as i32, by.y as i32])))
    }

    /// For each step, the pixels that must be computed to get the `wanted` part of the result. Outside `source`, the
    /// source is transparent, or repeats its edges if it is padded.
    pub fn areas(&self, source: Rect, wanted: Rect) -> Vec<Rect> {
        let mut extents = Vec::with_capacity(self.list.len());
        for step in &self.list {
            // A strided result is limited to the part of the plane that still fits `EVERYWHERE` once it is enlarged.
            let limit = match *step {
                Step::Convolve(_, axis, Kernel { stride, .. }) => {
                    along(EVERYWHERE, axis, |start, end| (start / stride, end / stride))
                }
                Step::Side(index) => (0..2).fold(EVERYWHERE, |rect, axis| {
                    let stride = self.sides[index].strides[axis];
                    along(rect, axis, |start, end| (start / stride, end / stride))
                }),
                _ => EVERYWHERE,
            };
            extents.push(step.extent(source, &extents).intersect(limit));
        }
        let mut areas = vec![Rect::EMPTY; self.list.len() - 1];
        areas.push(wanted);
        for (index, step) in self.list.iter().enumerate().rev() {
            let area = Some(areas[index].intersect(extents[index])).filter(|area| !area.is_empty());
            areas[index] = area.unwrap_or_default();
            for (&input, area) in step.inputs().iter().zip(area.iter().cycle()) {
                areas[input] = areas[input].hull(step.needs(*area, source));
            }
        }
        areas
    }
}

fn along(rect: Rect, axis: usize, change: impl Fn(i32, i32) -> (i32, i32)) -> Rect {
    let mut edges = [rect.x0, rect.y0, rect.x1, rect.y1];
    (edges[axis], edges[axis + 2]) = change(edges[axis], edges[axis + 2]);
    Rect::new(edges[0], edges[1], edges[2], edges[3])
}

impl Step {
    pub(super) fn inputs(&self) -> &[usize] {
        match self {
            Self::Source | Self::Side(_) => &[],
            Self::Pad => &[0],
            Self::Blend(inputs, _) | Self::Arithmetic(inputs, _) => inputs,
            Self::Shift(input, _)
            | Self::PadColumns(input)
            | Self::Crop(input, _)
            | Self::Convolve(input, ..)
            | Self::Enlarge(input, _)
            | Self::Matrix(input, ..)
            | Self::Convert(input, _) => std::slice::from_ref(input),
        }
    }

    /// The box outside which this step's result is transparent. `extents` has those of the earlier steps.
    fn extent(&self, source: Rect, extents: &[Rect]) -> Rect {
        let read = self.inputs().iter().fold(Rect::EMPTY, |hull, &input| hull.hull(extents[input]));
        match *self {
            Self::Source => source,
            Self::Pad | Self::Side(_) | Self::Matrix(_, _, true) => EVERYWHERE,
            Self::Arithmetic(_, k) if k[3] > 0.0 => EVERYWHERE,
            _ if read.is_empty() => Rect::EMPTY,
            Self::Shift(_, by) => read.moved(by),
            Self::Crop(_, rect) => read.intersect(rect),
            Self::Convolve(_, axis, Kernel { radius, stride, .. }) => along(read, axis, |start, end| {
                ((start - radius).div_euclid(stride), (end - 1 + radius).div_euclid(stride) + 1)
            }),
            Self::Enlarge(_, strides) => (0..2).fold(read, |rect, axis| {
                along(rect, axis, |start, end| ((start - 1) * strides[axis] + 1, end * strides[axis]))
            }),
            _ => read,
        }
    }

    /// The pixels of its inputs that this step reads to compute `area`.
    fn needs(&self, area: Rect, source: Rect) -> Rect {
        match *self {
            Self::Pad => {
                let (last_x, last_y) = (source.x1 - 1, source.y1 - 1);
                let [x0, x1] = [area.x0, area.x1 - 1].map(|x| x.clamp(source.x0, last_x));
                let [y0, y1] = [area.y0, area.y1 - 1].map(|y| y.clamp(source.y0, last_y));
                Rect::new(x0, y0, x1 + 1, y1 + 1)
            }
            Self::PadColumns(_) => {
                let [x0, x1] = [area.x0, area.x1 - 1].map(|x| x.clamp(source.x0, source.x1 - 1));
                Rect { x0, x1: x1 + 1, ..area }
            }
            Self::Shift(_, by) => area.moved(by.map(|by| -by)),
            Self::Convolve(_, axis, Kernel { radius, stride, .. }) => {
                along(area, axis, |start, end| (start * stride - radius, (end - 1) * stride + radius + 1))
            }
            Self::Enlarge(_, strides) => (0..2).fold(area, |rect, axis| {
                let stride = strides[axis];
                along(rect, axis, |start, end| {
                    (start.div_euclid(stride), (end + stride - 2).div_euclid(stride) + 1)
                })
            }),
            _ => area,
        }
    }
}
