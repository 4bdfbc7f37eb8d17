//! Lowers a filter's nodes to steps, with the crops and conversions of colour that each implies.
//!
//! Steps work on the target's pixels, so that what a filter leaves alone stays sharp. Under a rotation, a node that
//! has a direction gets its input warped to an *upright* grid, whose axes are the layer's, and its result warped back.

use kurbo::{Affine, Vec2};

use super::kernel::{Blur, Kernel};
use super::lamp::Lamp;
use super::lattice::{Grid, Lattice};
use super::noise::Noise;
use super::reach::{is_oblique, placed_offset, placed_sigma, split_offset};
use super::side::{self, MAX_NEAR_OFFSET, Side};
use super::steps::{Step, Steps};
use super::{Filter, FilterInput, FilterNode, Primitive};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_BLUR, MAX_FILTER_OFFSET};
use crate::base::space::Space;
use crate::geometry::{Bounds, Rect, is_axis_aligned, round};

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

/// A colour matrix that keeps only the input's alpha, and gives that shape a colour.
pub(super) fn tint(Color { r, g, b, a }: Color) -> [f32; 20] {
    let mut matrix = [0.0; 20];
    matrix[4] = r;
    matrix[9] = g;
    matrix[14] = b;
    matrix[18] = a;
    matrix
}

struct Lowering<'a> {
    steps: Steps,
    filter: &'a Filter,
    kind: Source,
    grid: Grid,
    space: Space,
    source: usize,
    /// Those of the nodes so far.
    results: Vec<Value>,
}

impl Steps {
    /// The source and the result are in `space`.
    pub fn new(filter: &Filter, grid: Grid, space: Space, kind: Source) -> Result<Self> {
        let steps = Self { list: vec![Step::Source], sides: Vec::new() };
        let mut lowering = Lowering { steps, filter, kind, grid, space, source: 0, results: Vec::new() };
        let end = if let Source::LayerForSide(node) = kind { node as usize } else { filter.nodes().len() };
        lowering.nodes(end)?;
        let result = match filter.nodes().get(end) {
            Some(node) => lowering.side_input_of(node)?,
            None => lowering.input(FilterInput::Node(end as u32 - 1), space.is_linear),
        };
        // The result may be an earlier step. A shift by nothing makes it the last, and copies no pixels.
        lowering.add(Step::Shift(result, [0, 0]));
        Ok(lowering.steps)
    }
}

fn check_reach(pixels: f64, name: &str) -> Result<()> {
    // The limit keeps the sum of a whole graph's offsets within `Steps::EVERYWHERE`.
    ensure!(
        pixels <= MAX_FILTER_OFFSET,
        LimitExceeded,
        "a filter's {name} comes to {pixels:.0} px; the limit is {MAX_FILTER_OFFSET}"
    );
    Ok(())
}

impl Lowering<'_> {
    fn add(&mut self, step: Step) -> usize {
        self.steps.list.push(step);
        self.steps.list.len() - 1
    }

    /// Adds the steps of the source, and of the nodes before `end`.
    fn nodes(&mut self, end: usize) -> Result<()> {
        let (nodes, region) = (self.filter.nodes(), self.filter.region());
        let source =
            if self.kind == (Source::Backdrop { is_padded: true }) { self.add(Step::Pad) } else { 0 };
        self.source = self.crop(source, region, false);
        for (index, node) in nodes[..end].iter().enumerate() {
            let (result, is_linear) = self.node(node)?;
            let own = node.region.filter(|own| region.is_none_or(|region| !own.contains(region)));
            let result = self.crop(result, own, true);
            let result = self.crop(result, region, index + 1 == nodes.len());
            self.results.push((result, is_linear));
        }
        Ok(())
    }

    /// A turned region has an antialiased edge if it `is_final`. Otherwise it keeps all that it touches, since one edge
    /// must not fade twice.
    fn crop(&mut self, input: usize, region: Option<Bounds>, is_final: bool) -> usize {
        let Some(region) = region else { return input };
        let boxed = self.add(Step::Crop(input, self.grid.pixels(region)));
        let turned =
            self.grid.upright().filter(|_| !is_axis_aligned(self.grid.transform) && !region.is_empty());
        let Some((upright, to_upright)) = turned else { return boxed };
        let margin = if is_final { 0.0 } else { 1.0 };
        let edges = region.transformed(upright.transform).inflated(margin, margin).edges();
        let bases = [upright.base.x, upright.base.y];
        let edges =
            [0, 1, 2, 3].map(|at| (round(256.0 * edges[at]) - 256.0 * bases[at % 2]).clamp(-1e9, 1e9) as i32);
        self.add(Step::Mask(boxed, Lattice::new(self.grid, to_upright, upright.base), edges))
    }

    fn value(&mut self, input: FilterInput, prefers_linear: bool) -> Value {
        match input {
            FilterInput::Source => (self.source, self.space.is_linear),
            // Black is the same in sRGB and in linear light, so it needs no conversion.
            FilterInput::SourceAlpha => {
                (self.add(Step::Matrix(self.source, tint(Color::BLACK), false)), prefers_linear)
            }
            FilterInput::Node(index) => self.results[index as usize],
        }
    }

    fn converted(&mut self, (step, is_linear): Value, as_linear: bool) -> usize {
        if is_linear == as_linear { step } else { self.add(Step::Convert(step, as_linear)) }
    }

    fn input(&mut self, input: FilterInput, as_linear: bool) -> usize {
        let value = self.value(input, as_linear);
        self.converted(value, as_linear)
    }

    /// A colour in the target's primaries.
    fn color(&self, color: Color, is_linear: bool) -> Color {
        Space { is_linear, ..self.space }.color(color)
    }

    fn is_linear(&self, node: &FilterNode) -> bool {
        node.is_linear || (self.space.is_linear && node.primitive.only_mixes())
    }

    fn node(&mut self, node: &FilterNode) -> Result<Value> {
        let (primitive, is_linear) = (&node.primitive, self.is_linear(node));
        let transform = self.grid.transform;
        let fills = primitive.fills_region(self.filter.region().is_some());
        let strides = self.strides(primitive);
        let step = match *primitive {
            Primitive::Blur { input, sigma } => {
                // Without a blur there is no reason to lose precision to a conversion.
                if placed_sigma(sigma, transform).iter().all(|&sigma| Blur::new(sigma).reach() == 0) {
                    return Ok(self.value(input, is_linear));
                }
                let input = self.input(input, is_linear);
                self.blur_and_shift(input, (sigma, strides), [0.0; 2])?
            }
            Primitive::DropShadow { input, offset, sigma, color } => {
                let shape = self.input_to_move(input, offset, is_linear)?;
                let shape = self.blur_and_shift(shape, (sigma, strides), offset)?;
                let input = self.input(input, is_linear);
                let shadow = self.add(Step::Matrix(shape, tint(self.color(color, is_linear)), false));
                self.add(Step::Blend([input, shadow], BlendMode::Normal))
            }
            Primitive::ColorMatrix { input, matrix } => {
                let input = self.input(input, is_linear);
                self.add(Step::Matrix(input, matrix, fills))
            }
            Primitive::PremultipliedMatrix { input, matrix } => {
                let input = self.input(input, is_linear);
                self.add(Step::Mix(input, matrix))
            }
            Primitive::Offset { input, offset } => {
                // Only a side input has to be in the node's own colour space.
                let is_linear = if self.is_far(offset) { is_linear } else { self.value(input, is_linear).1 };
                let input = self.input_to_move(input, offset, is_linear)?;
                return Ok((self.blur_and_shift(input, ([0.0; 2], strides), offset)?, is_linear));
            }
            Primitive::Flood { color } => {
                let mut matrix = tint(self.color(color, false));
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
            _ if strides != [1, 1] => self.side(strides, Vec2::ZERO, None),
            Primitive::Erode { input, radius } | Primitive::Dilate { input, radius } => {
                let input = self.input(input, is_linear);
                let is_greatest = matches!(primitive, Primitive::Dilate { .. });
                self.upright(input, |this, input| this.extremes(input, radius, is_greatest))?
            }
            Primitive::Convolve { input, ref convolution } => {
                let input = self.input(input, is_linear);
                self.upright(input, |this, input| {
                    Ok(this.add(Step::Weigh(input, convolution.clone(), this.edges())))
                })?
            }
            Primitive::Transfer { input, ref functions } => {
                let input = self.input(input, is_linear);
                self.add(Step::Transfer(input, functions.clone(), fills))
            }
            Primitive::Turbulence(turbulence) => {
                let region = node.region.or(self.filter.region()).unwrap_or_default();
                self.add(Step::Noise(Noise::new(turbulence, self.grid, region)))
            }
            Primitive::Displace { input, map, scale, channels } => {
                let ((input, is_moved_linear), map) =
                    (self.value(input, is_linear), self.input(map, is_linear));
                let [a, b, c, d, ..] = transform.as_coeffs().map(|factor| factor * scale);
                check_reach((a.abs() + c.abs()).max(b.abs() + d.abs()), "displacement")?;
                let step = Step::Displace([input, map], [a, b, c, d].map(|factor| factor as f32), channels);
                return Ok((self.add(step), is_moved_linear));
            }
            Primitive::Lighting { input, lighting } => {
                let ((input, _), color) =
                    (self.value(input, is_linear), self.color(lighting.color, is_linear));
                self.upright(input, |this, input| {
                    Ok(this.add(Step::Light(
                        input,
                        Box::new(Lamp::new(lighting, color, this.grid, this.edges())),
                    )))
                })?
            }
            Primitive::Tile { input, tile } => {
                let (input, is_linear) = self.value(input, is_linear);
                let tiled = self
                    .upright(input, |this, input| Ok(this.add(Step::Tile(input, this.nearest_pixels(tile)))));
                return Ok((tiled?, is_linear));
            }
            Primitive::Picture(ref picture) => {
                return Ok((self.side([1, 1], Vec2::ZERO, Some(picture.clone())), self.space.is_linear));
            }
        };
        Ok((step, is_linear))
    }

    /// The pixels of the filter's region.
    fn edges(&self) -> Rect {
        self.filter.region().map_or(Steps::EVERYWHERE, |region| self.grid.pixels(region))
    }

    /// A box with its edges moved to the nearest lines between pixels, but at least one pixel apart.
    fn nearest_pixels(&self, bounds: Bounds) -> Rect {
        let [x0, y0, x1, y1] = bounds.transformed(self.grid.transform).edges().map(round);
        Bounds::new(x0, y0, x1.max(x0 + 1.0), y1.max(y0 + 1.0))
            .moved(-self.grid.base)
            .pixels_within(Steps::EVERYWHERE)
    }

    /// Has `lower` add its steps on a grid whose axes are the layer's.
    fn upright(
        &mut self,
        input: usize,
        lower: impl FnOnce(&mut Self, usize) -> Result<usize>,
    ) -> Result<usize> {
        let Some((upright, to_upright)) = self.grid.upright() else { return lower(self, input) };
        // A warp's positions are those of the first of the four pixels that it reads.
        let warp = |from: Grid, to: Grid, map: Affine| {
            Lattice::new(to, map.then_translate(Vec2::splat(-0.5)), from.base)
        };
        let own = std::mem::replace(&mut self.grid, upright);
        let input = self.add(Step::Warp(input, warp(own, upright, to_upright.inverse())));
        let result = lower(self, input);
        self.grid = own;
        Ok(self.add(Step::Warp(result?, warp(upright, own, to_upright))))
    }

    /// Each step looks at three pixels, and so reaches three times as far as all the steps before it.
    fn extremes(&mut self, mut step: usize, radius: [f64; 2], is_greatest: bool) -> Result<usize> {
        for (axis, radius) in placed_sigma(radius, self.grid.transform).into_iter().enumerate() {
            check_reach(radius, "radius")?;
            let (wanted, mut reached) = (radius.round() as i32, 0);
            while reached < wanted {
                let spacing = (2 * reached + 1).min(wanted - reached);
                step = self.add(Step::Extreme { input: step, axis, spacing, is_greatest });
                reached += spacing;
            }
        }
        Ok(step)
    }

    fn side_input_of(&mut self, node: &FilterNode) -> Result<usize> {
        let is_linear = self.is_linear(node);
        let (input, sigma) = match node.primitive {
            Primitive::Blur { input, sigma } | Primitive::DropShadow { input, sigma, .. } => (input, sigma),
            Primitive::Offset { input, .. } => (input, [0.0; 2]),
            _ => return self.node(node).map(|value| self.converted(value, is_linear)),
        };
        let input = self.input(input, is_linear);
        self.blur_and_shift(input, (sigma, self.strides(&node.primitive)), [0.0; 2])
    }

    fn strides(&self, primitive: &Primitive) -> [i32; 2] {
        match self.kind {
            Source::Backdrop { .. } => [1, 1],
            _ => side::strides(primitive, self.grid.transform),
        }
    }

    /// The side input of the node that is being lowered, enlarged and then moved by whole pixels.
    fn side(&mut self, strides: [i32; 2], by: Vec2, picture: Option<super::FilterPicture>) -> usize {
        let near = Vec2::new(by.x.rem_euclid(Steps::GRID), by.y.rem_euclid(Steps::GRID));
        let step = self.add(Step::Side(self.steps.sides.len()));
        self.steps.sides.push(Side {
            node: self.results.len() as u32,
            step,
            picture,
            strides,
            far: by - near,
        });
        // This copies even if it enlarges nothing, so that the result never lies in another raster's memory.
        let enlarged = self.add(Step::Enlarge(step, strides));
        self.add(Step::Shift(enlarged, [near.x as i32, near.y as i32]))
    }

    fn is_long(&self, offset: [f64; 2]) -> bool {
        let by = placed_offset(offset, self.grid.transform);
        by.x.abs().max(by.y.abs()) > MAX_NEAR_OFFSET
    }

    /// Whether an offset takes its input from a side input.
    fn is_far(&self, offset: [f64; 2]) -> bool {
        self.is_long(offset)
            && match self.kind {
                Source::Backdrop { .. } => false,
                Source::Layer => true,
                Source::LayerForSide(node) => self.filter.may_nest_sides_before(node),
            }
    }

    /// The input of a node that moves it by `offset`. A backdrop has no side inputs, so for a far offset its earlier
    /// nodes are lowered again. Shared steps would have to cover all between a pixel and the place that it comes from.
    fn input_to_move(&mut self, input: FilterInput, offset: [f64; 2], as_linear: bool) -> Result<usize> {
        let is_apart = matches!(self.kind, Source::Backdrop { .. })
            && self.is_long(offset)
            && self.filter.may_nest_sides_before(self.results.len() as u32);
        if !is_apart {
            return Ok(self.input(input, as_linear));
        }
        let (source, results) = (self.source, std::mem::take(&mut self.results));
        self.nodes(results.len())?;
        let step = self.input(input, as_linear);
        (self.source, self.results) = (source, results);
        Ok(step)
    }

    /// Blurs and moves the input of the node that is being lowered, through a side input where that reads less.
    fn blur_and_shift(
        &mut self,
        input: usize,
        (sigma, strides): ([f64; 2], [i32; 2]),
        offset: [f64; 2],
    ) -> Result<usize> {
        let (whole, fractions) = split_offset(offset, self.grid.transform);
        let mut step = if strides != [1, 1] || self.is_far(offset) {
            self.side(strides, whole, None)
        } else {
            check_reach(whole.x.abs().max(whole.y.abs()), "offset")?;
            let blurred = match is_oblique(sigma, self.grid.transform) {
                true => self.upright(input, |this, input| this.blur(input, sigma))?,
                false => self.blur(input, sigma)?,
            };
            if whole == Vec2::ZERO {
                blurred
            } else {
                self.add(Step::Shift(blurred, [whole.x as i32, whole.y as i32]))
            }
        };
        for (axis, fraction) in fractions.into_iter().enumerate().filter(|&(_, fraction)| fraction > 0.0) {
            step = self.add(Step::Convolve(step, axis, Kernel::shifting(fraction)));
        }
        Ok(step)
    }

    fn blur(&mut self, mut step: usize, sigma: [f64; 2]) -> Result<usize> {
        let sigma = placed_sigma(sigma, self.grid.transform);
        let widest = sigma[0].max(sigma[1]);
        ensure!(
            widest <= MAX_BLUR,
            LimitExceeded,
            "a blur's sigma comes to {widest:.0} px; the limit is {MAX_BLUR}"
        );
        let [across, down] = sigma.map(Blur::new);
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
        match self.steps.list[step] {
            Step::Pad => true,
            Step::Matrix(input, ..) | Step::Mix(input, _) | Step::Convert(input, _) => self.is_padded(input),
            _ => false,
        }
    }
}
