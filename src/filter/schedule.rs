//! Schedules a filter's steps as operations on the texel buffer, which both back ends run.
//!
//! This is register allocation, with ranges of the buffer as the registers:
//!
//! 1. A shift, a crop, or padding that adds no pixels is only a [`View`] of its input, and needs no operation. Each
//!    step's *owner* is the step whose range holds its pixels.
//! 2. A first pass finds each owner's last reader, counting reads through views.
//! 3. A second pass allocates a range and emits an operation for every other step whose area is not empty. It frees
//!    each range after that range's last reader, so later steps can reuse the memory.
//!
//! A step's output is allocated before its inputs are freed, so the two never overlap. The result's range is never
//! freed here.
//!
//! Operations are grouped into *rounds*, within which none reads what another writes. One filter has a round for each
//! operation. [`Program::together`] merges the rounds of independent filters, so that the GPU can run them at once.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::operations::{Operation, kind};
use super::steps::{Step, Steps};
use crate::base::blend_mode::BlendMode;
use crate::geometry::Rect;

/// The texel buffer's addresses and sizes count words of this many bytes.
pub(crate) const WORD_BYTES: u64 = 4;

/// The words in a texel with 16 bits a channel. Passes and filters write only such texels.
pub(crate) const WIDE_WORDS: u32 = 2;

/// Premultiplied pixels in the texel buffer. A view is transparent outside its rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct View {
    pub rect: Rect,
    /// The address of the rectangle's top left texel, in words.
    pub address: u32,
    /// In texels.
    pub stride: u32,
    /// [`WIDE_WORDS`], or 1 for an image that is held in bytes.
    pub texel_words: u32,
}

impl View {
    /// Wide texels, without gaps.
    pub fn dense(rect: Rect, address: u32) -> Self {
        Self { rect, address, stride: rect.width(), texel_words: WIDE_WORDS }
    }

    /// The number of words that [`Self::dense`] takes for a rectangle.
    pub fn words_of(rect: Rect) -> u64 {
        rect.area() * u64::from(WIDE_WORDS)
    }

    pub fn is_wide(self) -> bool {
        self.texel_words == WIDE_WORDS
    }

    pub fn moved(self, by: [i32; 2]) -> Self {
        if self.rect.is_empty() { Self::default() } else { Self { rect: self.rect.moved(by), ..self } }
    }

    pub fn cropped(self, limit: Rect) -> Self {
        match self.rect.intersect(limit) {
            rect if rect.is_empty() => Self::default(),
            rect => Self { rect, address: self.address_of(rect.x0, rect.y0), ..self },
        }
    }

    /// The pixel must be inside.
    pub fn address_of(self, x: i32, y: i32) -> u32 {
        self.address
            + ((y - self.rect.y0) as u32 * self.stride + (x - self.rect.x0) as u32) * self.texel_words
    }
}

#[derive(Default)]
pub(crate) struct Program {
    pub operations: Vec<Operation>,
    pub words: Vec<u32>,
    /// Where each round ends in `operations`. No operation reads what another in its round writes.
    round_ends: Vec<usize>,
}

impl Steps {
    /// Allocates each step's pixels. Returns the program, a view of its result, and the range that holds the result.
    ///
    /// The caller allocates the source's range, and must free the returned one. Every other range, the source's
    /// included, goes to `free` once no later step reads it. `sides` are the pixels of the side inputs.
    pub fn schedule<E>(
        &self,
        areas: &[Rect],
        source: (View, Range<u32>),
        sides: &[View],
        mut allocate: impl FnMut(u64) -> Result<Range<u32>, E>,
        mut free: impl FnMut(Range<u32>),
    ) -> Result<(Program, View, Range<u32>), E> {
        let is_view = |index: usize| match self.list[index] {
            Step::Shift(..) | Step::Crop(..) => true,
            Step::Pad => areas[index] == areas[index].intersect(areas[0]),
            Step::PadColumns(input) => areas[index] == areas[input],
            _ => false,
        };
        let (mut owners, mut last_readers): (Vec<usize>, Vec<usize>) =
            (Vec::new(), (0..areas.len()).collect());
        for (index, step) in self.list.iter().enumerate() {
            owners.push(if is_view(index) { owners[step.inputs()[0]] } else { index });
            for &input in step.inputs().iter() {
                last_readers[owners[input]] = index;
            }
        }
        let mut program = Program::default();
        let mut views = vec![source.0];
        let mut ranges = vec![source.1];
        for (index, step) in self.list.iter().enumerate().skip(1) {
            let area = areas[index];
            if let Step::Side(side) = *step {
                views.push(sides[side].cropped(area));
                ranges.push(0..0);
                continue;
            }
            let first = step.inputs().first().map_or(View::default(), |&input| views[input]);
            let range =
                if is_view(index) || area.is_empty() { 0..0 } else { allocate(View::words_of(area))? };
            views.push(match *step {
                Step::Shift(_, by) => first.moved(by).cropped(area),
                _ if is_view(index) => first.cropped(area),
                _ => View::dense(area, range.start),
            });
            if !range.is_empty() {
                let second = step.inputs().get(1).map_or(View::default(), |&input| views[input]);
                program.push(step, views[index], [first, second]);
            }
            ranges.push(range);
            for owner in step.inputs().iter().map(|&input| owners[input]) {
                if last_readers[owner] == index && index + 1 < areas.len() {
                    free(std::mem::take(&mut ranges[owner]));
                }
            }
        }
        let last = areas.len() - 1;
        let kept = std::mem::take(&mut ranges[owners[last]]);
        ranges.into_iter().for_each(free);
        Ok((program, views[last], kept))
    }
}

impl Program {
    /// Interleaves programs that share no memory: the first operation of each, then the second of each, and so on.
    pub fn together(programs: Vec<Self>) -> Self {
        let mut all = Self::default();
        let mut steps = Vec::new();
        for program in programs {
            let moved = |operation: &Operation| Operation {
                table: operation.table + all.words.len() as u32,
                ..*operation
            };
            steps.extend(program.operations.iter().map(moved).enumerate());
            all.words.extend(program.words);
        }
        // Blurs get rounds of their own, because they are timed apart from the other operations.
        let round_of = |(step, operation): &(usize, Operation)| (*step, operation.is_blur());
        steps.sort_by_key(round_of);
        for round in steps.chunk_by(|a, b| round_of(a) == round_of(b)) {
            let mut first_workgroup = 0;
            for (_, operation) in round {
                all.operations.push(Operation { first_workgroup, ..*operation });
                first_workgroup += operation.workgroups();
            }
            all.round_ends.push(all.operations.len());
        }
        all
    }

    pub fn rounds(&self) -> impl Iterator<Item = &[Operation]> {
        let starts = std::iter::once(0).chain(self.round_ends.iter().copied());
        starts.zip(&self.round_ends).map(|(start, &end)| &self.operations[start..end])
    }

    /// Appends an operation that copies pixels.
    pub fn copy(&mut self, from: View, to: View) {
        self.push(&Step::Pad, to, [from, View::default()]);
    }

    /// Prepends an operation that blends `source`, which must be dense, over `below`, in place.
    pub fn start_over(&mut self, source: View, below: View) {
        let kind = kind::BLEND;
        let arguments = [BlendMode::Normal as i32, 0, 0];
        let over = Operation {
            kind,
            arguments,
            output: source,
            input: source,
            other: below,
            ..Operation::default()
        };
        self.operations.insert(0, over);
        self.round_ends.push(self.operations.len());
    }

    fn push(&mut self, step: &Step, output: View, [input, other]: [View; 2]) {
        let (kind, arguments, table) = step.operation(output.rect);
        let start = self.words.len() as u32;
        self.operations.push(Operation {
            kind,
            arguments,
            output,
            table: start,
            input,
            other,
            ..Operation::default()
        });
        self.words.extend(table);
        self.round_ends.push(self.operations.len());
    }
}
