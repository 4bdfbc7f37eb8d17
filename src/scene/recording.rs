//! A scene's list of draws, in the immutable form that snapshots share.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use kurbo::Affine;
use smallvec::SmallVec;

use super::index::Index;
use super::{Backdrop, Instance, LayerStyle, Mesh, Paint, Shared, Source};
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_COMPOSED, MAX_DRAWS, MAX_NESTING};
use crate::geometry::{Bounds, Shape, all_within, is_axis_aligned};
use crate::outline::{Detail, LiveSheets, OutlineBuilder, Sheet};
use crate::text::{Font, Glyph};

const COMMANDS_PER_BLOCK: usize = 32;

/// Many recordings hold one command. The others' first block skips to this size.
const SECOND_CAPACITY: usize = 8;

/// Commands from back to front.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub blocks: SmallVec<[Arc<Block>; 1]>,
    /// Those of all blocks but the last, side by side, so that culling need not visit each block.
    full_bounds: Vec<Bounds>,
    pub bounds: Bounds,
    pub extent: Extent,
    /// Whether its commands are a batch's items. A tag is then the index of an item that follows a gap.
    pub is_batch: bool,
    id: OnceLock<u64>,
    /// Made by the first search.
    index: OnceLock<Arc<Index>>,
}

/// A run of commands: the unit that is culled, flattened, and copied when a shared recording grows.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub bounds: Bounds,
    /// The sum of its commands' [`Extent::work`].
    pub work: u64,
    pub commands: Vec<Command>,
    /// The outlines of the commands' own shapes, by index.
    pub sheets: LiveSheets,
}

#[derive(Clone, Debug)]
pub(crate) struct Command {
    pub bounds: Bounds,
    pub draw: Draw,
    /// What a hit test reports. 0 is none.
    pub tag: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Draw {
    Shape { shape: Shape, paint: Paint },
    Glyphs(GlyphRun),
    Instances { content: Arc<Recording>, instances: Arc<Vec<Instance>> },
    Mesh(Mesh, Affine),
    Layer { content: Arc<Recording>, style: Box<LayerStyle> },
    Backdrop(Box<Backdrop>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GlyphRun {
    pub font: Font,
    pub size: f64,
    pub glyphs: Arc<[Glyph]>,
    pub paint: Paint,
    pub transform: Affine,
}

/// How much a recording holds once every instance is counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub draws: u64,
    /// Roughly the points to flatten: enough to tell whether threads are worth waking.
    pub work: u64,
    pub nesting: u32,
    pub has_images: bool,
    pub has_backdrops: bool,
    /// Whether some draw has no antialiasing.
    pub has_hard_edges: bool,
}

impl Extent {
    /// This followed by `other`.
    pub fn and(self, other: Self) -> Self {
        Self {
            draws: self.draws.saturating_add(other.draws),
            work: self.work.saturating_add(other.work),
            nesting: self.nesting.max(other.nesting),
            has_images: self.has_images | other.has_images,
            has_backdrops: self.has_backdrops | other.has_backdrops,
            has_hard_edges: self.has_hard_edges | other.has_hard_edges,
        }
    }

    /// This many copies of it, one level further down.
    pub fn nested(self, copies: u64) -> Self {
        let draws = self.draws.saturating_mul(copies);
        Self { draws, work: self.work.saturating_add(draws), nesting: self.nesting + 1, ..self }
    }

    pub fn check(self) -> Result<()> {
        let Self { draws, nesting, .. } = self;
        ensure!(
            draws <= MAX_DRAWS,
            LimitExceeded,
            "the scene would hold {draws} draws; the limit is {MAX_DRAWS}"
        );
        ensure!(
            nesting <= MAX_NESTING,
            LimitExceeded,
            "layers and scenes would nest {nesting} deep; the limit is {MAX_NESTING}"
        );
        Ok(())
    }
}

impl Default for Recording {
    fn default() -> Self {
        Self {
            blocks: SmallVec::new(),
            full_bounds: Vec::new(),
            bounds: Bounds::EMPTY,
            extent: Extent::default(),
            is_batch: false,
            id: OnceLock::new(),
            index: OnceLock::new(),
        }
    }
}

impl Recording {
    /// Names this content: never 0, and never the same for other content.
    pub fn id(&self) -> u64 {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        *self.id.get_or_init(|| NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }

    /// A recording of one white shape.
    pub fn of_shape(shape: Shape) -> Result<Arc<Self>> {
        let mut recording = Self::default();
        let command = Command::new(Draw::Shape { shape, paint: Color::WHITE.into() }, 0);
        command.check()?;
        recording.push(command);
        Ok(Arc::new(recording))
    }

    /// The shape of a recording made by [`Self::of_shape`], unless it was empty.
    pub fn first_shape(&self) -> Option<&Shape> {
        self.commands().next()?.draw.own_shape()
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.blocks.iter().flat_map(|block| &block.commands)
    }

    pub fn blocks_with_bounds(&self) -> impl Iterator<Item = (&Arc<Block>, Bounds)> {
        self.blocks
            .iter()
            .zip(self.full_bounds.iter().copied().chain(self.blocks.last().map(|last| last.bounds)))
    }

    pub fn command(&self, index: usize) -> Option<&Command> {
        self.blocks.get(index / COMMANDS_PER_BLOCK)?.commands.get(index % COMMANDS_PER_BLOCK)
    }

    pub fn command_count(&self) -> usize {
        self.commands_in_blocks(self.blocks.len())
    }

    /// The commands in its first `count` blocks. Only the last block can be short.
    pub fn commands_in_blocks(&self, count: usize) -> usize {
        self.blocks[..count].last().map_or(0, |last| (count - 1) * COMMANDS_PER_BLOCK + last.commands.len())
    }

    /// A box around a range of its commands, mostly from those of their blocks.
    pub fn bounds_of(&self, commands: Range<usize>) -> Bounds {
        let (mut index, mut hull) = (commands.start, Bounds::EMPTY);
        while index < commands.end {
            let (block, offset) = (index / COMMANDS_PER_BLOCK, index % COMMANDS_PER_BLOCK);
            let (bounds, count) = match self.full_bounds.get(block) {
                Some(&whole) if offset == 0 && index + COMMANDS_PER_BLOCK <= commands.end => {
                    (whole, COMMANDS_PER_BLOCK)
                }
                _ => (self.blocks[block].commands[offset].bounds, 1),
            };
            hull = hull.hull(bounds);
            index += count;
        }
        hull
    }

    pub fn has_index(&self) -> bool {
        self.index.get().is_some()
    }

    /// In order, the commands for whose bounds `wanted` holds, each as its block and its place there. `wanted` must
    /// hold for any box around one. The first call sorts them all.
    pub fn commands_where(&self, wanted: impl Fn(Bounds) -> bool + Copy) -> Result<Vec<(&Block, usize)>> {
        let index = match self.index.get() {
            Some(index) => index,
            None => Index::of(self).map(|index| self.index.get_or_init(|| Arc::new(index)))?,
        };
        let mut found: Vec<_> = index.candidates(wanted).collect();
        found.sort_unstable();
        let places = found
            .into_iter()
            .map(|index| (&*self.blocks[index / COMMANDS_PER_BLOCK], index % COMMANDS_PER_BLOCK));
        Ok(places.filter(|(block, offset)| wanted(block.commands[*offset].bounds)).collect())
    }

    /// Appends a command, unless it covers nothing.
    pub fn push(&mut self, command: Command) {
        let extent = command.draw.extent();
        self.push_measured(command, extent);
    }

    /// The same, given its draw's extent.
    #[inline]
    pub fn push_measured(&mut self, command: Command, extent: Extent) {
        if command.bounds.is_empty() {
            return;
        }
        self.id.take();
        self.index.take();
        self.bounds = self.bounds.hull(command.bounds);
        self.extent = self.extent.and(extent);
        match self.blocks.last_mut().filter(|block| block.commands.len() < COMMANDS_PER_BLOCK) {
            Some(block) => {
                let block = Arc::make_mut(block);
                block.sheets.clear();
                block.bounds = block.bounds.hull(command.bounds);
                block.work = block.work.saturating_add(extent.work);
                if block.commands.len() == 1 {
                    block.commands.reserve(SECOND_CAPACITY - 1);
                }
                block.commands.push(command);
            }
            None => {
                super::spent::free_one();
                self.full_bounds.extend(self.blocks.last().map(|block| block.bounds));
                let bounds = command.bounds;
                let mut commands =
                    Vec::with_capacity(if self.blocks.is_empty() { 1 } else { COMMANDS_PER_BLOCK });
                commands.push(command);
                self.blocks.push(Arc::new(Block {
                    bounds,
                    work: extent.work,
                    commands,
                    sheets: LiveSheets::default(),
                }));
            }
        }
    }

    /// Whether both paint the same things in the same order.
    pub fn draws_the_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.command_count() == other.command_count()
                && self.commands().zip(other.commands()).all(|(own, other)| own.draws_the_same(other)))
    }

    /// The tight box around it under a transform. Unless that keeps the axes, every path is measured.
    pub fn bounds_under(&self, transform: Affine) -> Bounds {
        if is_axis_aligned(transform) {
            return self.bounds.transformed(transform);
        }
        self.commands().fold(Bounds::EMPTY, |hull, command| hull.hull(command.draw.bounds_under(transform)))
    }
}

impl Block {
    pub fn has_shapes(&self) -> bool {
        self.commands.iter().any(|command| command.draw.own_shape().is_some())
    }

    pub fn sheet(&self, detail: Detail, builder: &mut OutlineBuilder) -> Result<Arc<Sheet>> {
        let shapes = self.commands.iter().map(|command| command.draw.own_shape());
        self.sheets.get_or_build(detail, || builder.sheet(shapes, detail))
    }
}

impl Command {
    pub fn new(draw: Draw, tag: u64) -> Self {
        Self { bounds: draw.bounds_under(Affine::IDENTITY), draw, tag }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            self.bounds.is_empty() || all_within(&self.bounds.edges(), MAX_COMPOSED),
            LimitExceeded,
            "the transform carries the drawing beyond the limit of {MAX_COMPOSED:e}"
        );
        Ok(())
    }

    pub fn draws_the_same(&self, other: &Self) -> bool {
        self.bounds == other.bounds
            && match (&self.draw, &other.draw) {
                (Draw::Shape { shape, paint }, Draw::Shape { shape: other, paint: other_paint }) => {
                    (paint, shape) == (other_paint, other)
                }
                (Draw::Glyphs(own), Draw::Glyphs(other)) => own == other,
                (
                    Draw::Instances { content, instances },
                    Draw::Instances { content: other, instances: others },
                ) => instances == others && content.draws_the_same(other),
                (Draw::Mesh(mesh, transform), Draw::Mesh(other, other_transform)) => {
                    (transform, mesh) == (other_transform, other)
                }
                (Draw::Layer { content, style }, Draw::Layer { content: other, style: other_style }) => {
                    style == other_style && content.draws_the_same(other)
                }
                (Draw::Backdrop(own), Draw::Backdrop(other)) => own == other,
                _ => false,
            }
    }
}

impl Draw {
    /// The shape that it paints or clips with.
    pub fn own_shape(&self) -> Option<&Shape> {
        match self {
            // One without antialiasing is flattened where it is placed.
            Self::Shape { shape, paint } => Some(shape).filter(|_| !paint.is_aliased),
            Self::Layer { style, .. } => style.clip.as_ref(),
            Self::Backdrop(backdrop) => backdrop.clip.as_ref(),
            Self::Glyphs(_) | Self::Instances { .. } | Self::Mesh(..) => None,
        }
    }

    /// Its paint, and the transform of the space that this lies in.
    pub fn paint(&self) -> Option<(&Paint, Affine)> {
        match self {
            Self::Shape { shape, paint } => Some((paint, shape.transform)),
            Self::Glyphs(run) => Some((&run.paint, run.transform)),
            _ => None,
        }
    }

    /// How many instances, glyphs or triangles it has. Each is drawn as if the others were not there.
    pub fn item_count(&self) -> usize {
        match self {
            Self::Instances { instances, .. } => instances.len(),
            Self::Glyphs(run) => run.glyphs.len(),
            Self::Mesh(mesh, _) => mesh.triangle_count(),
            Self::Shape { .. } | Self::Layer { .. } | Self::Backdrop(_) => 0,
        }
    }

    /// The recordings that it refers to.
    pub fn recordings(&self) -> impl Iterator<Item = &Arc<Recording>> {
        let both = match (self, self.paint().and_then(|(paint, _)| paint.source())) {
            (Self::Layer { content, style }, _) => {
                [Some(content), style.mask.as_ref().map(|mask| &mask.content)]
            }
            (Self::Instances { content, .. }, _) | (_, Some(Source::Pattern(Shared(content), ..))) => {
                [Some(content), None]
            }
            _ => [None, None],
        };
        both.into_iter().flatten()
    }

    pub fn extent(&self) -> Extent {
        let flat = |draws: usize, work: usize| Extent {
            draws: draws as u64,
            work: work as u64,
            ..Extent::default()
        };
        match self {
            Self::Shape { shape, paint } => flat(1, 4 + shape.path.points().len()).and(paint.extent()),
            Self::Glyphs(run) => flat(run.glyphs.len(), run.glyphs.len()).and(run.paint.extent()),
            Self::Instances { content, instances } => content.extent.nested(instances.len() as u64),
            Self::Mesh(mesh, _) => Extent {
                has_images: mesh.image().is_some(),
                has_hard_edges: true,
                ..flat(mesh.triangle_count(), mesh.indices().len())
            },
            Self::Layer { content, style } => content.extent.nested(1).and(style.extent()),
            Self::Backdrop(_) => Extent { has_backdrops: true, ..flat(1, 4) },
        }
    }

    pub fn bounds_under(&self, outer: Affine) -> Bounds {
        match self {
            Self::Shape { shape, .. } => shape.bounds_under(outer),
            Self::Glyphs(run) => run.bounds_under(outer).expect("its glyphs were read when it was recorded"),
            Self::Instances { content, instances } => {
                let has_area = |instance: &&Instance| instance.transform.determinant() != 0.0;
                let placed = instances
                    .iter()
                    .filter(has_area)
                    .map(|instance| content.bounds_under(outer * instance.transform));
                placed.fold(Bounds::EMPTY, Bounds::hull)
            }
            Self::Mesh(mesh, transform) => mesh.bounds_under(outer * *transform),
            Self::Layer { content, style } => style.bounds_under(content, outer),
            Self::Backdrop(backdrop) => backdrop.bounds_under(outer),
        }
    }
}

impl GlyphRun {
    /// Fails if a glyph cannot be read.
    pub fn bounds_under(&self, outer: Affine) -> Result<Bounds> {
        let (positions, size, mut hull) = (outer * self.transform, self.size, Bounds::EMPTY);
        if !is_axis_aligned(positions) || size == 0.0 {
            for (id, transform) in self.placed(outer) {
                hull = hull.hull(self.font.glyph(id)?.bounds_under(transform));
            }
            return Ok(hull);
        }
        for &Glyph { id, x, y } in &*self.glyphs {
            let Bounds { x0, y0, x1, y1 } = self.font.glyph(id)?.bounds;
            hull = hull.hull(Bounds::new(x + size * x0, y + size * y0, x + size * x1, y + size * y1));
        }
        Ok(hull.transformed(positions))
    }

    /// From the font's shapes, at the run's origin, to the space of `outer`.
    pub fn em_transform(&self, outer: Affine) -> Affine {
        outer * self.transform * Affine::scale(self.size)
    }

    /// Each glyph's id, with the transform of its shape.
    pub fn placed(&self, outer: Affine) -> impl Iterator<Item = (u32, Affine)> {
        self.placed_among(0..self.glyphs.len(), outer)
    }

    /// The same for some of them.
    pub fn placed_among(&self, glyphs: Range<usize>, outer: Affine) -> impl Iterator<Item = (u32, Affine)> {
        let (positions, em) = (outer * self.transform, self.em_transform(outer));
        self.glyphs[glyphs].iter().map(move |glyph| {
            (glyph.id, em.with_translation((positions * kurbo::Point::new(glyph.x, glyph.y)).to_vec2()))
        })
    }
}
