//! A scene's list of draws, in the immutable form that snapshots share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use kurbo::Affine;

use super::{Font, Glyph, Instance};
use crate::color::Color;
use crate::error::{Result, ensure};
use crate::geometry::{Bounds, Shape, all_within, is_axis_aligned};
use crate::limits::{MAX_COMPOSED, MAX_DRAWS, MAX_NESTING};
use crate::outline::LiveSheets;

const COMMANDS_PER_BLOCK: usize = 32;

/// Commands from back to front.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub blocks: Vec<Arc<Block>>,
    pub bounds: Bounds,
    pub extent: Extent,
    id: OnceLock<u64>,
}

/// A run of commands: the unit that is culled, flattened, and copied when a shared recording grows.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub bounds: Bounds,
    pub commands: Vec<Command>,
    /// The outlines of the commands' own shapes, by index.
    pub sheets: LiveSheets,
}

#[derive(Clone, Debug)]
pub(crate) struct Command {
    pub bounds: Bounds,
    pub draw: Draw,
}

#[derive(Clone, Debug)]
pub(crate) enum Draw {
    Shape { shape: Shape, color: Color },
    Glyphs(GlyphRun),
    Instances { content: Arc<Recording>, instances: Arc<Vec<Instance>> },
    Layer { content: Arc<Recording>, clip: Option<Shape>, alpha: f32 },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GlyphRun {
    pub font: Font,
    pub size: f64,
    pub glyphs: Arc<Vec<Glyph>>,
    pub color: Color,
    pub transform: Affine,
}

/// How much a recording holds once every instance is counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub draws: u64,
    /// Roughly the points to flatten: enough to tell whether threads are worth waking.
    pub work: u64,
    pub nesting: u32,
}

impl Extent {
    /// This followed by `other`.
    pub fn and(self, other: Self) -> Self {
        let (draws, work) = (self.draws.saturating_add(other.draws), self.work.saturating_add(other.work));
        Self { draws, work, nesting: self.nesting.max(other.nesting) }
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
        Self { blocks: Vec::new(), bounds: Bounds::EMPTY, extent: Extent::default(), id: OnceLock::new() }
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
        recording.push(Command::new(Draw::Shape { shape, color: Color::WHITE })?);
        Ok(Arc::new(recording))
    }

    /// The shape of a recording made by [`Self::of_shape`], unless it was empty.
    pub fn first_shape(&self) -> Option<&Shape> {
        self.commands().next()?.draw.own_shape()
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.blocks.iter().flat_map(|block| &block.commands)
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

    /// Appends a command, unless it covers nothing.
    pub fn push(&mut self, command: Command) {
        if command.bounds.is_empty() {
            return;
        }
        self.id = OnceLock::new();
        self.bounds = self.bounds.hull(command.bounds);
        self.extent = self.extent.and(command.draw.extent());
        match self.blocks.last_mut().filter(|block| block.commands.len() < COMMANDS_PER_BLOCK) {
            Some(block) => {
                let block = Arc::make_mut(block);
                block.sheets.clear();
                block.bounds = block.bounds.hull(command.bounds);
                block.commands.push(command);
            }
            None => {
                let bounds = command.bounds;
                let mut commands =
                    Vec::with_capacity(if self.blocks.is_empty() { 1 } else { COMMANDS_PER_BLOCK });
                commands.push(command);
                self.blocks.push(Arc::new(Block { bounds, commands, sheets: LiveSheets::default() }));
            }
        }
    }

    /// The tight box around it under a transform. Unless that keeps the axes, every path is measured.
    pub fn bounds_under(&self, transform: Affine) -> Bounds {
        if is_axis_aligned(transform) {
            return self.bounds.transformed(transform);
        }
        self.commands().fold(Bounds::EMPTY, |hull, command| hull.hull(command.draw.bounds_under(transform)))
    }
}

impl Command {
    pub fn new(draw: Draw) -> Result<Self> {
        let bounds = draw.bounds_under(Affine::IDENTITY);
        ensure!(
            bounds.is_empty() || all_within(&bounds.edges(), MAX_COMPOSED),
            LimitExceeded,
            "the transform carries the drawing beyond the limit of {MAX_COMPOSED:e}"
        );
        Ok(Self { bounds, draw })
    }
}

impl Draw {
    /// The shape that it paints or clips with.
    pub fn own_shape(&self) -> Option<&Shape> {
        match self {
            Self::Shape { shape, .. } => Some(shape),
            Self::Layer { clip, .. } => clip.as_ref(),
            Self::Glyphs(_) | Self::Instances { .. } => None,
        }
    }

    pub fn extent(&self) -> Extent {
        let single = |draws, work| Extent { draws, work, nesting: 0 };
        let nested = |inner: Extent, copies: u64| Extent {
            draws: inner.draws.saturating_mul(copies),
            work: inner.work.saturating_add(inner.draws.saturating_mul(copies)),
            nesting: inner.nesting + 1,
        };
        match self {
            Self::Shape { shape, .. } => single(1, 4 + shape.path.points().len() as u64),
            Self::Glyphs(run) => single(run.glyphs.len() as u64, run.glyphs.len() as u64),
            Self::Instances { content, instances } => nested(content.extent, instances.len() as u64),
            Self::Layer { content, .. } => nested(content.extent, 1).and(single(1, 4)),
        }
    }

    pub fn bounds_under(&self, outer: Affine) -> Bounds {
        match self {
            Self::Shape { shape, .. } => shape.bounds_under(outer),
            Self::Glyphs(run) => {
                let placed = run.placed(outer).filter_map(|(id, transform)| {
                    run.font.glyph(id).ok().map(|shape| shape.bounds_under(transform))
                });
                placed.fold(Bounds::EMPTY, Bounds::hull)
            }
            Self::Instances { content, instances } => {
                let placed =
                    instances.iter().map(|instance| content.bounds_under(outer * instance.transform));
                placed.fold(Bounds::EMPTY, Bounds::hull)
            }
            Self::Layer { content, clip, .. } => {
                let inner = content.bounds_under(outer);
                clip.as_ref().map_or(inner, |clip| inner.intersect(clip.bounds_under(outer)))
            }
        }
    }
}

impl GlyphRun {
    /// From the font's shapes, at the run's origin, to the space of `outer`.
    pub fn em_transform(&self, outer: Affine) -> Affine {
        outer * self.transform * Affine::scale(self.size)
    }

    /// Each glyph's id, with the transform of its shape.
    pub fn placed(&self, outer: Affine) -> impl Iterator<Item = (u32, Affine)> {
        let (positions, em) = (outer * self.transform, self.em_transform(outer));
        self.glyphs.iter().map(move |glyph| {
            (glyph.id, em.with_translation((positions * kurbo::Point::new(glyph.x, glyph.y)).to_vec2()))
        })
    }
}
