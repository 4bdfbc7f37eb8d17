//! A scene's list of draws, in the form that snapshots share.
//!
//! Every block but the last is *sealed*, and never changes. So appending to a shared recording copies only the last
//! block and the list of pointers, and two recordings can be compared by their blocks' addresses. A sealed block is
//! full, except in a recording that shares the blocks of others.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use kurbo::Affine;

use super::block::COMMANDS_PER_BLOCK;
use super::command::check_reach;
use super::fitting::Fits;
use super::index::Index;
use super::spares::Spares;
use super::{Block, Command, CommandRef, Draw, Extent, Paint};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Bounds, Shape, is_axis_aligned};

/// Commands from back to front.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    sealed: Vec<Sealed>,
    /// How many commands the sealed blocks hold.
    sealed_commands: usize,
    last_block: Block,
    /// The tight box around all the commands.
    pub bounds: Bounds,
    pub extent: Extent,
    /// Whether the commands are the items of a batch. Their tags then [give](super::batch::item_tag) the items' indices.
    pub is_batch: bool,
    id: OnceLock<u64>,
    /// Built by the first call of [`Self::commands_where`], and discarded when a command is added.
    index: OnceLock<Arc<Index>>,
    pub(super) fits: Fits,
    /// The pool that blocks are taken from and returned to.
    spares: Weak<Spares>,
}

#[derive(Clone, Debug)]
struct Sealed {
    block: Arc<Block>,
    /// A copy of the block's, so that culling need not follow the pointer.
    bounds: Bounds,
    /// The index of the block's first command in the recording.
    start: usize,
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
        let unshared = self.sealed.drain(..).rev().filter_map(|sealed| Arc::into_inner(sealed.block));
        for block in unshared {
            spares.give_back(block);
        }
    }
}

impl Recording {
    /// A recording of one draw, which is no shape.
    pub fn of(draw: Draw) -> Arc<Self> {
        let mut recording = Self::default();
        recording.push(Command::new(draw, 0));
        Arc::new(recording)
    }

    fn using(spares: Weak<Spares>) -> Self {
        Self {
            sealed: Vec::new(),
            sealed_commands: 0,
            last_block: Default::default(),
            bounds: Bounds::EMPTY,
            extent: Default::default(),
            is_batch: false,
            id: Default::default(),
            index: Default::default(),
            fits: Default::default(),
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

    /// Each block with its bounds.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (&Block, Bounds)> {
        let sealed = self.sealed.iter().map(|sealed| (&*sealed.block, sealed.bounds));
        sealed.chain([(&self.last_block, self.last_block.bounds)])
    }

    /// The sealed block that holds the command at `index`, if one does.
    #[inline]
    fn sealed_at(&self, index: usize) -> Option<&Sealed> {
        // Short blocks can only move a command to a later block.
        let earliest = index / COMMANDS_PER_BLOCK;
        if self.sealed_commands == self.sealed.len() * COMMANDS_PER_BLOCK {
            return self.sealed.get(earliest);
        }
        let later = self.sealed.get(earliest..).filter(|_| index < self.sealed_commands)?;
        Some(&later[later.partition_point(|sealed| sealed.start <= index) - 1])
    }

    /// The block that holds the command at `index`, and the command's offset there.
    #[inline]
    fn place_of(&self, index: usize) -> (&Block, usize) {
        match self.sealed_at(index) {
            Some(sealed) => (&sealed.block, index - sealed.start),
            None => (&self.last_block, index - self.sealed_commands),
        }
    }

    /// The command at `index`, which must be below [`Self::command_count`].
    #[inline]
    pub fn command(&self, index: usize) -> CommandRef<'_> {
        let (block, offset) = self.place_of(index);
        block.command(offset)
    }

    pub fn command_count(&self) -> usize {
        self.sealed_commands + self.last_block.commands.len()
    }

    /// The commands of every block whose bounds pass `wanted`, from last to first, each with its index.
    pub fn commands_backwards(
        &self,
        wanted: impl Fn(Bounds) -> bool,
    ) -> impl Iterator<Item = (usize, CommandRef<'_>)> {
        let starts = self.sealed.iter().map(|sealed| sealed.start).chain([self.sealed_commands]);
        let blocks = starts.rev().zip(self.blocks().rev());
        blocks.filter(move |(_, (_, bounds))| wanted(*bounds)).flat_map(|(start, (block, _))| {
            block.commands().enumerate().rev().map(move |(offset, command)| (start + offset, command))
        })
    }

    /// How many leading commands both recordings hold in shared blocks. Those are equal without being compared.
    pub fn commands_shared_with(&self, other: &Self) -> usize {
        if std::ptr::eq(self, other) {
            return self.command_count();
        }
        let pairs = self.sealed.iter().zip(&other.sealed);
        let shared = pairs.take_while(|(own, other)| Arc::ptr_eq(&own.block, &other.block)).count();
        self.sealed.get(shared).map_or(self.sealed_commands, |first_other| first_other.start)
    }

    /// As [`Self::commands_shared_with`], from an index in each recording to the end of that block.
    #[inline]
    pub fn rest_of_shared_block(&self, index: usize, other: &Self, other_index: usize) -> usize {
        let (block, offset) = self.place_of(index);
        let (other_block, other_offset) = other.place_of(other_index);
        if std::ptr::eq(block, other_block) && offset == other_offset {
            block.commands.len() - offset
        } else {
            0
        }
    }

    /// A box around a range of commands. Where the range spans a whole block, the block's bounds are used.
    pub fn bounds_of(&self, commands: Range<usize>) -> Bounds {
        let mut index = commands.start;
        let mut hull = Bounds::EMPTY;
        while index < commands.end {
            let (block, offset) = self.place_of(index);
            let is_whole = offset == 0 && index + block.commands.len() <= commands.end;
            hull = hull.hull(if is_whole { block.bounds } else { block.commands[offset].bounds });
            index += if is_whole { block.commands.len() } else { 1 };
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
        let places = found.into_iter().map(|index| self.place_of(index));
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
        other.commands().try_for_each(|command| self.push_copy(command, command.tag))
    }

    pub fn push_copy(&mut self, command: CommandRef, tag: u64) -> Result<()> {
        match command.shape() {
            Some((shape, paint)) => self.push_shape(shape, paint.clone(), tag, command.extent())?,
            None => self.push(Command { tag, ..Command::clone(&command) }),
        }
        Ok(())
    }

    /// Seals the last block, so that other recordings can share all the commands.
    #[cfg(feature = "vello")]
    pub fn seal(&mut self) {
        if !self.last_block.commands.is_empty() {
            let last = std::mem::take(&mut self.last_block);
            self.push_sealed(Arc::new(last));
        }
    }

    /// Appends the blocks of a recording that has been sealed.
    #[cfg(feature = "vello")]
    pub(super) fn share(&mut self, other: &Self) {
        debug_assert!(other.last_block.commands.is_empty());
        self.seal();
        self.grow(other.extent);
        self.bounds = self.bounds.hull(other.bounds);
        for sealed in &other.sealed {
            self.push_sealed(Arc::clone(&sealed.block));
        }
    }

    fn push_sealed(&mut self, block: Arc<Block>) {
        let start = self.sealed_commands;
        self.sealed_commands += block.commands.len();
        self.sealed.push(Sealed { bounds: block.bounds, start, block });
    }

    /// Adds the extent of commands that are about to be appended.
    #[inline(always)]
    fn grow(&mut self, extent: Extent) {
        // The content is about to change, so its id and its index no longer apply.
        if self.id.get().is_some() || self.has_index() {
            self.id = Default::default();
            self.index = Default::default();
        }
        if self.extent.fitted != 0 {
            self.fits = Default::default();
        }
        self.extent = self.extent.and(extent);
    }

    /// Adds the next command's extent, and returns a block with room for that command.
    #[inline(always)]
    fn open_block(&mut self, extent: Extent) -> &mut Block {
        self.grow(extent);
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
        self.push_sealed(Arc::new(full));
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
