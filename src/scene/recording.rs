//! A scene's list of draws, in the form that snapshots share.
//!
//! Every block but the last is full and never changes. So appending to a shared recording copies only the last block
//! and the list of pointers, and two snapshots of a growing scene can be compared by their blocks' addresses.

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
    /// Each block has a copy of its bounds beside it, so that culling need not follow the pointer.
    full_blocks: Vec<(Arc<Block>, Bounds)>,
    last_block: Block,
    /// The tight box around all the commands.
    pub bounds: Bounds,
    pub extent: Extent,
    /// Whether the commands are the items of a batch. A command's tag is then 0 if the item's index equals its
    /// position, and otherwise the item's index.
    pub is_batch: bool,
    id: OnceLock<u64>,
    /// Built by the first call of [`Self::commands_where`], and discarded when a command is added.
    index: OnceLock<Arc<Index>>,
    /// The pool that blocks are taken from and returned to.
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
        // Return the last block first, so that the next recording takes the blocks in their present order.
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

    /// An empty recording that takes its blocks from `spares`.
    pub(super) fn with_spares(spares: &Arc<Spares>) -> Self {
        Self::using(Arc::downgrade(spares))
    }

    /// An empty recording that shares this one's pool of spare blocks.
    pub(super) fn sibling(&self) -> Self {
        Self::using(self.spares.clone())
    }

    /// An id for the current content. It is never 0, and different content never has the same id.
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

    /// Each block with its bounds. All but the last are full.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (&Block, Bounds)> {
        let full = self.full_blocks.iter().map(|(block, bounds)| (&**block, *bounds));
        full.chain([(&self.last_block, self.last_block.bounds)])
    }

    /// The command at `index`, which must be below [`Self::command_count`].
    #[inline]
    pub fn command(&self, index: usize) -> CommandRef<'_> {
        let full = self.full_blocks.get(index / COMMANDS_PER_BLOCK);
        full.map_or(&self.last_block, |(block, _)| block).command(index % COMMANDS_PER_BLOCK)
    }

    pub fn command_count(&self) -> usize {
        self.full_blocks.len() * COMMANDS_PER_BLOCK + self.last_block.commands.len()
    }

    /// The commands of every block whose bounds pass `wanted`, from last to first, each with its index.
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

    /// How many leading commands both recordings hold in shared blocks. Those are equal without being compared.
    pub fn commands_shared_with(&self, other: &Self) -> usize {
        let pairs = self.full_blocks.iter().zip(&other.full_blocks);
        match std::ptr::eq(self, other) {
            true => self.command_count(),
            false => {
                pairs.take_while(|(own, other)| Arc::ptr_eq(&own.0, &other.0)).count() * COMMANDS_PER_BLOCK
            }
        }
    }

    /// A box around a range of commands. Where the range spans a whole block, the block's bounds are used.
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

    /// The commands whose bounds pass `wanted`, in drawing order, each as a block and an offset in that block. If
    /// `wanted` accepts a box, it must also accept every box that contains that one. The first call builds the index,
    /// which sorts all the commands.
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
        // Most shapes lie within the bounds so far, and then their tight bounds need not be computed.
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

    /// Appends a command that is not a shape, unless it covers nothing.
    pub fn push(&mut self, command: Command) {
        let extent = command.draw.extent();
        self.push_measured(command, extent);
    }

    /// As [`Self::push`], for a caller that already has the draw's extent.
    #[inline]
    pub fn push_measured(&mut self, command: Command, extent: Extent) {
        if !command.bounds.is_empty() {
            self.bounds = self.bounds.hull(command.bounds);
            self.open_block(extent).push(command, extent.work);
        }
    }

    /// Appends all the commands of another recording.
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

    /// Adds the next command's extent, and returns a block with room for that command.
    #[inline(always)]
    fn open_block(&mut self, extent: Extent) -> &mut Block {
        // The content is about to change, so its id and its index no longer apply.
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

    /// The recording's tight bounds under a transform. Unless the transform is axis-aligned, this measures every
    /// path.
    pub fn bounds_under(&self, transform: Affine) -> Bounds {
        if is_axis_aligned(transform) {
            return self.bounds.transformed(transform);
        }
        self.commands().fold(Bounds::EMPTY, |hull, command| hull.hull(command.bounds_under(transform)))
    }
}
