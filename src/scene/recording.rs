//! A scene's list of draws, in the immutable form that snapshots share.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use kurbo::Affine;

use super::block::COMMANDS_PER_BLOCK;
use super::command::check_reach;
use super::index::Index;
use super::spares::Spares;
use super::{Block, Command, CommandRef, Draw, Extent, Paint};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Bounds, Shape, is_axis_aligned};

/// Commands from back to front.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    /// Each with its bounds, so that culling need not visit it.
    full_blocks: Vec<(Arc<Block>, Bounds)>,
    last_block: Block,
    /// Tight.
    pub bounds: Bounds,
    pub extent: Extent,
    /// Whether its commands are a batch's items. A tag is then the index of an item that follows a gap.
    pub is_batch: bool,
    id: OnceLock<u64>,
    /// Made by the first search.
    index: OnceLock<Arc<Index>>,
    /// Where its blocks come from, and go back to.
    spares: Weak<Spares>,
}

impl Default for Recording {
    fn default() -> Self {
        Self::using(Weak::new())
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let Some(spares) = self.spares.upgrade() else { return };
        // Last first, so that the next recording takes them in the same order.
        spares.give_back(std::mem::take(&mut self.last_block));
        let unshared = self.full_blocks.drain(..).rev().filter_map(|(block, _)| Arc::into_inner(block));
        for block in unshared {
            spares.give_back(block);
        }
    }
}

impl Recording {
    fn using(spares: Weak<Spares>) -> Self {
        Self {
            full_blocks: Default::default(),
            last_block: Default::default(),
            bounds: Bounds::EMPTY,
            extent: Default::default(),
            is_batch: false,
            id: Default::default(),
            index: Default::default(),
            spares,
        }
    }

    /// An empty recording that takes its blocks from these.
    pub(super) fn with_spares(spares: &Arc<Spares>) -> Self {
        Self::using(Arc::downgrade(spares))
    }

    /// An empty recording that takes its blocks from where this one does.
    pub(super) fn sibling(&self) -> Self {
        Self::using(self.spares.clone())
    }

    /// Names this content: never 0, and never the same for other content.
    pub fn id(&self) -> u64 {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        *self.id.get_or_init(|| NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }

    /// A recording of one white shape.
    pub fn of_shape(shape: Shape) -> Result<Arc<Self>> {
        let mut recording = Self::default();
        let paint = Color::WHITE.into();
        let extent = Extent::of_shape(&shape, &paint);
        recording.push_shape(shape, paint, 0, extent)?;
        Ok(Arc::new(recording))
    }

    /// The shape of a recording made by [`Self::of_shape`], unless it was empty.
    pub fn first_shape(&self) -> Option<Shape<'_>> {
        self.commands().next()?.own_shape()
    }

    pub fn commands(&self) -> impl DoubleEndedIterator<Item = CommandRef<'_>> {
        self.blocks().flat_map(|(block, _)| block.commands())
    }

    /// Each with its bounds. Only the last can be short.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (&Block, Bounds)> {
        let full = self.full_blocks.iter().map(|(block, bounds)| (&**block, *bounds));
        full.chain([(&self.last_block, self.last_block.bounds)])
    }

    /// The index must be below the count.
    #[inline]
    pub fn command(&self, index: usize) -> CommandRef<'_> {
        let full = self.full_blocks.get(index / COMMANDS_PER_BLOCK);
        full.map_or(&self.last_block, |(block, _)| block).command(index % COMMANDS_PER_BLOCK)
    }

    pub fn command_count(&self) -> usize {
        self.full_blocks.len() * COMMANDS_PER_BLOCK + self.last_block.commands.len()
    }

    /// From the last, the commands of the blocks for whose bounds `wanted` holds, each with its index.
    pub fn commands_backwards(
        &self,
        wanted: impl Fn(Bounds) -> bool,
    ) -> impl Iterator<Item = (usize, CommandRef<'_>)> {
        let numbered = (0..=self.full_blocks.len()).rev().zip(self.blocks().rev());
        numbered.filter(move |(_, (_, bounds))| wanted(*bounds)).flat_map(|(number, (block, _))| {
            let commands = block.commands().enumerate().rev();
            commands.map(move |(place, command)| (number * COMMANDS_PER_BLOCK + place, command))
        })
    }

    /// How many commands at the start of both lie in the very same blocks.
    pub fn commands_shared_with(&self, other: &Self) -> usize {
        let pairs = self.full_blocks.iter().zip(&other.full_blocks);
        match std::ptr::eq(self, other) {
            true => self.command_count(),
            false => {
                pairs.take_while(|(own, other)| Arc::ptr_eq(&own.0, &other.0)).count() * COMMANDS_PER_BLOCK
            }
        }
    }

    /// A box around a range of its commands, mostly from those of their blocks.
    pub fn bounds_of(&self, commands: Range<usize>) -> Bounds {
        let mut index = commands.start;
        let mut hull = Bounds::EMPTY;
        while index < commands.end {
            let is_whole =
                index.is_multiple_of(COMMANDS_PER_BLOCK) && index + COMMANDS_PER_BLOCK <= commands.end;
            let (bounds, count) = match self.full_blocks.get(index / COMMANDS_PER_BLOCK) {
                Some(&(_, whole)) if is_whole => (whole, COMMANDS_PER_BLOCK),
                _ => (self.command(index).bounds, 1),
            };
            hull = hull.hull(bounds);
            index += count;
        }
        hull.intersect(self.bounds)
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
        let places = found.into_iter().map(|index| (self.command(index).block, index % COMMANDS_PER_BLOCK));
        Ok(places.filter(|(block, offset)| wanted(block.commands[*offset].bounds)).collect())
    }

    /// Appends a shape, unless it covers nothing.
    #[inline(always)]
    pub fn push_shape(&mut self, shape: Shape, paint: Paint, tag: u64, extent: Extent) -> Result<()> {
        if shape.bounds.is_empty() {
            return Ok(());
        }
        // Most shapes lie within those before them, and need not be measured.
        if !self.bounds.contains(shape.bounds) {
            let bounds = shape.tight_bounds(self.bounds);
            check_reach(bounds)?;
            if bounds.is_empty() {
                return Ok(());
            }
            self.bounds = bounds;
        }
        let block = self.open_block(extent);
        let draw = Draw::Shape { shape: block.store(shape), paint };
        block.push(Command { bounds: shape.bounds, draw, tag }, extent.work);
        Ok(())
    }

    /// Appends any other command, unless it covers nothing.
    pub fn push(&mut self, command: Command) {
        let extent = command.draw.extent();
        self.push_measured(command, extent);
    }

    /// The same, given its draw's extent.
    #[inline]
    pub fn push_measured(&mut self, command: Command, extent: Extent) {
        if !command.bounds.is_empty() {
            self.bounds = self.bounds.hull(command.bounds);
            self.open_block(extent).push(command, extent.work);
        }
    }

    /// Appends all of another's commands.
    pub fn append(&mut self, other: &Self) -> Result<()> {
        for command in other.commands() {
            match command.shape() {
                Some((shape, paint)) => {
                    self.push_shape(shape, paint.clone(), command.tag, command.extent())?
                }
                None => self.push(Command::clone(&command)),
            }
        }
        Ok(())
    }

    /// Counts a command that is about to come, and returns a block with room for it.
    #[inline(always)]
    fn open_block(&mut self, extent: Extent) -> &mut Block {
        if self.id.get().is_some() || self.has_index() {
            self.id = Default::default();
            self.index = Default::default();
        }
        self.extent = self.extent.and(extent);
        if self.last_block.commands.len().is_multiple_of(COMMANDS_PER_BLOCK) {
            self.start_block();
        }
        &mut self.last_block
    }

    fn start_block(&mut self) {
        let spare = self.spares.upgrade().and_then(|spares| spares.take());
        if self.last_block.commands.is_empty() {
            return self.last_block = spare.unwrap_or_default();
        }
        let next = spare.unwrap_or_else(|| self.last_block.successor());
        let full = std::mem::replace(&mut self.last_block, next);
        let bounds = full.bounds;
        self.full_blocks.push((Arc::new(full), bounds));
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
        self.commands().fold(Bounds::EMPTY, |hull, command| hull.hull(command.bounds_under(transform)))
    }
}
