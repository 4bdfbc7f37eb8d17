//! A block: a run of commands whose short paths share two flat arrays, so that recording a draw allocates nothing.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Point};

use super::{Command, CommandRef, Draw};
use crate::base::error::Result;
use crate::geometry::{Bounds, Figure, Path, PathView, Primitive, Shape, Style, Verb};
use crate::outline::{Detail, Disc, LiveSheets, OutlineBuilder, Sheet};

pub(super) const COMMANDS_PER_BLOCK: usize = 32;

/// A longer path gets memory of its own, so that copying a block stays cheap.
pub(crate) const MAX_FLAT_PATH: usize = 256;

/// A first block starts with room for one command, since many recordings hold no more. It then grows straight to this
/// capacity.
const SECOND_CAPACITY: usize = 8;

/// The unit that is culled, flattened, and copied when a shared recording grows.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub bounds: Bounds,
    /// The sum of its commands' [`Extent::work`](super::Extent::work).
    pub work: u64,
    pub commands: Vec<Command>,
    verbs: Vec<Verb>,
    points: Vec<Point>,
    /// Whether any command owns heap memory or a reference count, and so needs its destructor to run.
    has_references: bool,
    /// The flattened outlines of the commands' own shapes, indexed by command.
    sheets: LiveSheets,
}

/// A shape in stored form. A short path is a pair of ranges into its block's arrays.
#[derive(Clone, Debug)]
pub(crate) struct StoredShape {
    figure: StoredFigure,
    style: Style,
    pub transform: Affine,
}

#[derive(Clone, Debug)]
enum StoredFigure {
    Shared(Path),
    Flat { verbs: Range<u16>, points: Range<u16> },
    Primitive(Primitive),
}

impl Default for Block {
    fn default() -> Self {
        Self {
            bounds: Bounds::EMPTY,
            work: 0,
            commands: Default::default(),
            verbs: Default::default(),
            points: Default::default(),
            has_references: false,
            sheets: Default::default(),
        }
    }
}

impl Block {
    /// An empty block with room for what this one holds, and a little more.
    pub(super) fn successor(&self) -> Self {
        let roomy = |count: usize| count + count / 4;
        Self {
            commands: Vec::with_capacity(COMMANDS_PER_BLOCK),
            verbs: Vec::with_capacity(roomy(self.verbs.len())),
            points: Vec::with_capacity(roomy(self.points.len())),
            ..Self::default()
        }
    }

    /// Empties the block, keeping its memory for reuse.
    pub(super) fn clear(&mut self) {
        // Free arrays that are mostly unused, so that a block which once held long paths does not stay large.
        if self.points.capacity() > 4 * self.points.len() + MAX_FLAT_PATH {
            self.verbs = Default::default();
            self.points = Default::default();
        }
        // Dropping a command reads it into the cache, so skip that when none has anything to free.
        match std::mem::take(&mut self.has_references) {
            true => self.commands.clear(),
            false => self.commands.drain(..).for_each(std::mem::forget),
        }
        self.verbs.clear();
        self.points.clear();
        self.sheets.clear();
        self.bounds = Bounds::EMPTY;
        self.work = 0;
    }

    /// The bytes allocated for commands and points.
    pub(super) fn bytes(&self) -> usize {
        self.commands.capacity() * size_of::<Command>() + self.points.capacity() * size_of::<Point>()
    }

    /// Stores a shape's path, for the command that is pushed next.
    #[inline(always)]
    pub(super) fn store(&mut self, shape: Shape) -> StoredShape {
        let figure = match shape.figure {
            Figure::Shared(path) => StoredFigure::Shared(path.clone()),
            Figure::Primitive(primitive) => StoredFigure::Primitive(primitive),
            Figure::Arrays(path) if path.points.len().max(path.verbs.len()) > MAX_FLAT_PATH => {
                StoredFigure::Shared(Path::copy_of(path))
            }
            Figure::Arrays(PathView { verbs, points }) => StoredFigure::Flat {
                verbs: append(&mut self.verbs, verbs),
                points: append(&mut self.points, points),
            },
        };
        StoredShape { figure, style: shape.style.clone(), transform: shape.transform }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, command: Command, work: u64) {
        self.sheets.clear();
        self.bounds = self.bounds.hull(command.bounds);
        self.work = self.work.saturating_add(work);
        self.has_references |= match &command.draw {
            Draw::Shape { shape, paint } => {
                matches!(shape.figure, StoredFigure::Shared(_))
                    || shape.style.is_dashed()
                    || paint.shader.is_some()
            }
            _ => true,
        };
        if self.commands.len() == self.commands.capacity() {
            self.grow();
        }
        self.commands.push(command);
    }

    #[cold]
    fn grow(&mut self) {
        let count = self.commands.len();
        let room = if count == 0 { 1 } else { (2 * count).clamp(SECOND_CAPACITY, COMMANDS_PER_BLOCK) };
        self.commands.reserve_exact(room - count);
    }

    /// Borrows a shape that this block stores. `bounds` are those of the shape's command.
    #[inline]
    pub fn shape<'a>(&'a self, stored: &'a StoredShape, bounds: Bounds) -> Shape<'a> {
        let widened = |range: &Range<u16>| range.start.into()..range.end.into();
        let figure = match &stored.figure {
            StoredFigure::Shared(path) => Figure::Shared(path),
            StoredFigure::Primitive(primitive) => Figure::Primitive(*primitive),
            StoredFigure::Flat { verbs, points } => Figure::Arrays(PathView {
                verbs: &self.verbs[widened(verbs)],
                points: &self.points[widened(points)],
            }),
        };
        Shape { bounds, figure, style: &stored.style, transform: stored.transform }
    }

    pub fn command(&self, index: usize) -> CommandRef<'_> {
        CommandRef { block: self, command: &self.commands[index] }
    }

    pub fn commands(&self) -> impl ExactSizeIterator<Item = CommandRef<'_>> + DoubleEndedIterator + Clone {
        self.commands.iter().map(|command| CommandRef { block: self, command })
    }

    pub fn has_shapes(&self) -> bool {
        self.commands().any(|command| command.own_shape().is_some())
    }

    /// The flattened outlines of the block's shapes, built on demand. Circles that are drawn as a [`Disc`] are left
    /// out.
    pub fn sheet(&self, detail: Detail, builder: &mut OutlineBuilder) -> Result<Arc<Sheet>> {
        let is_no_disc = |shape: &Shape| Disc::circle_of(shape, detail).is_none();
        let shapes = self.commands().map(|command| command.own_shape().filter(is_no_disc));
        self.sheets.get_or_build(detail, || builder.sheet(shapes, detail))
    }
}

fn append<T: Copy>(list: &mut Vec<T>, values: &[T]) -> Range<u16> {
    const { assert!(COMMANDS_PER_BLOCK * MAX_FLAT_PATH <= u16::MAX as usize) };
    let start = list.len() as u16;
    list.extend_from_slice(values);
    start..list.len() as u16
}
