//! The derived cache: which prepared chunks and sheets are in the heap, and where.
//!
//! The CPU keeps a copy of everything here, so whatever is evicted is uploaded again when next painted.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::uploads::{VEC4_BYTES, Writer, vec4s_of};
use crate::base::error::Result;
use crate::base::ranges::Ranges;
use crate::base::workers::Workers;
use crate::outline::Pair;
use crate::prepare::{Cache, GROUP, Group, Prepared, Record, Slot, flag};

/// Address 0 stands for "none" in the shaders.
const FIRST_ADDRESS: u32 = 1;

/// An upload is written in pieces of about this many vec4s, with a thread for every `PIECES_PER_THREAD` pieces.
const PIECE_VEC4S: u64 = 4096;
const PIECES_PER_THREAD: usize = 3;

#[derive(Default)]
struct ResidentChunk {
    /// Where the chunk's records, own outlines and shadings lie in the heap. `None` if it is not resident.
    range: Option<Range<u32>>,
    sheets: Vec<u64>,
    last_painted: u64,
}

struct ResidentSheet {
    range: Range<u32>,
    users: u32,
}

/// One thing that a pass must upload: a chunk's records, or one of that chunk's sheets.
struct Missing {
    slot: Slot,
    sheet: Option<usize>,
    /// In vec4s from the upload's start.
    offset: u64,
}

#[derive(Default)]
pub(crate) struct Residency {
    free: Ranges,
    /// By slot.
    chunks: Vec<ResidentChunk>,
    sheets: HashMap<u64, ResidentSheet>,
    /// The ranges and the sheets that evicted chunks held. Freeing them is put off, so that it happens while the GPU
    /// works, and so that the next pass can still share the sheets.
    evicted_ranges: Vec<Range<u32>>,
    evicted_sheets: Vec<u64>,
    missing: Vec<Missing>,
    missing_vec4s: u64,
    /// For each thread that writes, the addresses of one chunk's sheets.
    sheet_starts: Vec<Vec<u32>>,
    resident_vec4s: u64,
    /// What the last pass's own lists took.
    list_vec4s: u64,
    pass: u64,
}

impl Residency {
    /// Evicts everything, and starts again on a heap of this size.
    pub fn reset(&mut self, heap_bytes: u64) {
        let free = Ranges::new(FIRST_ADDRESS..(heap_bytes / VEC4_BYTES) as u32);
        *self = Self { free, pass: self.pass, ..Self::default() };
    }

    pub fn resident_bytes(&self) -> u64 {
        self.resident_vec4s * VEC4_BYTES
    }

    /// What the heap had to hold for the last pass.
    pub fn recent_bytes(&self) -> u64 {
        self.resident_bytes() + self.list_vec4s * VEC4_BYTES
    }

    /// Evicts a chunk. Its part of the heap still counts as resident until [`Self::free_evicted`].
    pub fn evict(&mut self, slot: Slot) {
        if let Some(chunk) = self.chunks.get_mut(slot) {
            self.evicted_ranges.extend(chunk.range.take());
            self.evicted_sheets.append(&mut chunk.sheets);
        }
    }

    pub fn free_evicted(&mut self) {
        for id in self.evicted_sheets.drain(..) {
            let Entry::Occupied(mut sheet) = self.sheets.entry(id) else { unreachable!("it has a user") };
            sheet.get_mut().users -= 1;
            if sheet.get().users == 0 {
                self.evicted_ranges.push(sheet.remove().range);
            }
        }
        self.resident_vec4s -= self.evicted_ranges.iter().map(|range| range.len() as u64).sum::<u64>();
        self.free.give_back_all(&mut self.evicted_ranges);
    }

    /// Evicts the least recently painted chunks that this pass does not need, down to `bytes` if it can.
    pub fn evict_down_to(&mut self, bytes: u64) {
        let chunks = self.chunks.iter().enumerate();
        let idle = chunks.filter(|(_, chunk)| chunk.range.is_some() && chunk.last_painted < self.pass);
        let mut idle: Vec<_> = idle.map(|(slot, chunk)| (chunk.last_painted, slot)).collect();
        idle.sort_unstable_by_key(|&age| std::cmp::Reverse(age));
        self.free_evicted();
        while self.resident_bytes() > bytes
            && let Some((_, slot)) = idle.pop()
        {
            self.evict(slot);
            self.free_evicted();
        }
    }

    /// Like [`Self::take`], but evicts the least recently painted chunks until a gap is large enough.
    pub fn take_by_evicting(&mut self, vec4s: u64) -> Option<u32> {
        loop {
            if let Some(start) = self.take(vec4s) {
                return Some(start);
            }
            let before = self.resident_bytes();
            self.evict_down_to(before / 8 * 7);
            if self.resident_bytes() == before {
                return None;
            }
        }
    }

    /// Marks the chunks of these groups as in use, and returns how many vec4s of them are not in the heap yet. Either
    /// [`Self::write_missing`] or [`Self::reset`] must follow.
    pub fn claim(&mut self, groups: &[Group], cache: &Cache) -> u64 {
        self.pass += 1;
        self.missing.clear();
        let mut vec4s = 0;
        for &Group { slot, .. } in groups {
            self.chunks.resize_with(self.chunks.len().max(slot + 1), ResidentChunk::default);
            let chunk = &mut self.chunks[slot];
            chunk.last_painted = self.pass;
            if chunk.range.is_some() {
                continue;
            }
            let prepared = cache.get(slot);
            for (index, sheet) in prepared.sheets.iter().enumerate() {
                let resident = self.sheets.entry(sheet.id).or_insert_with(|| {
                    self.missing.push(Missing { slot, sheet: Some(index), offset: vec4s });
                    vec4s += vec4s_of::<Pair>(sheet.pairs.len());
                    ResidentSheet { range: 0..0, users: 0 }
                });
                resident.users += 1;
                chunk.sheets.push(sheet.id);
            }
            self.missing.push(Missing { slot, sheet: None, offset: vec4s });
            vec4s += vec4s_of::<Record>(prepared.records.len()) + vec4s_of::<Pair>(prepared.own_pairs.len());
            vec4s += prepared.shadings.len() as u64;
            chunk.range = Some(0..0);
        }
        self.missing_vec4s = vec4s;
        vec4s
    }

    /// Finds room for a pass's upload.
    pub fn take(&mut self, vec4s: u64) -> Option<u32> {
        let vec4s = u32::try_from(vec4s).ok()?;
        self.free.take(vec4s).or_else(|| {
            self.free_evicted();
            self.free.take(vec4s)
        })
    }

    /// Frees the part of an upload that only its own pass reads. That is safe at once, because the queue runs this
    /// pass before any later upload that overwrites the range.
    pub fn give_back(&mut self, range: Range<u32>) {
        self.list_vec4s = range.len() as u64;
        self.free.give_back(range);
    }

    /// Writes the missing chunks and sheets to the front of `staging`, which will be copied to the heap at `start`.
    /// Returns the heap address after them.
    pub fn write_missing(
        &mut self,
        cache: &Cache,
        staging: &wgpu::Buffer,
        start: u32,
        workers: &Workers,
    ) -> Result<u32> {
        let offset_of = |index: usize| self.missing.get(index).map_or(self.missing_vec4s, |it| it.offset);
        for (index, &Missing { slot, sheet, offset }) in self.missing.iter().enumerate() {
            let range = start + offset as u32..start + offset_of(index + 1) as u32;
            let chunk = &mut self.chunks[slot];
            match sheet {
                Some(sheet) => _ = self.sheets.entry(chunk.sheets[sheet]).and_modify(|it| it.range = range),
                None => chunk.range = Some(range),
            }
        }
        let mut first = 0;
        let pieces =
            self.missing.chunk_by(|a, b| a.offset / PIECE_VEC4S == b.offset / PIECE_VEC4S).map(|piece| {
                first += piece.len();
                (piece, piece[0].offset..offset_of(first))
            });
        let chunks = &self.chunks;
        let sheets = &self.sheets;
        let failure = Mutex::new(None);
        let threads = (self.missing_vec4s / PIECE_VEC4S) as usize / PIECES_PER_THREAD;
        let pieces = pieces.filter(|(_, vec4s)| !vec4s.is_empty());
        workers.for_each(threads, &mut self.sheet_starts, pieces, |sheet_starts, (piece, vec4s)| {
            let bytes = staging.slice(vec4s.start * VEC4_BYTES..vec4s.end * VEC4_BYTES);
            let mut writer = match Writer::new(bytes, start + vec4s.start as u32) {
                Ok(writer) => writer,
                Err(error) => return *failure.lock() = Some(error),
            };
            for &Missing { slot, sheet, .. } in piece {
                let prepared = cache.get(slot);
                if let Some(sheet) = sheet {
                    writer.write(&prepared.sheets[sheet].pairs);
                    continue;
                }
                sheet_starts.clear();
                sheet_starts.extend(chunks[slot].sheets.iter().map(|id| sheets[id].range.start));
                write_chunk(prepared, sheet_starts, &mut writer);
            }
        });
        self.resident_vec4s += self.missing_vec4s;
        failure.into_inner().map_or(Ok(start + self.missing_vec4s as u32), Err)
    }

    /// The address of a group's first record, once it is written.
    pub fn address(&self, group: &Group) -> u32 {
        let range = self.chunks[group.slot].range.as_ref().expect("it was claimed");
        range.start + vec4s_of::<Record>(group.records.start) as u32
    }
}

/// Writes a chunk's records with heap addresses in them, and then its own outlines and its shadings.
fn write_chunk(
    Prepared { records, own_pairs, shadings, .. }: &Prepared,
    sheet_starts: &[u32],
    writer: &mut Writer,
) {
    let own_start = writer.address() + vec4s_of::<Record>(records.len()) as u32;
    let shadings_start = own_start + vec4s_of::<Pair>(own_pairs.len()) as u32;
    let mut batch = [Record::default(); GROUP];
    for records in records.chunks(GROUP) {
        for (placed, record) in batch.iter_mut().zip(records) {
            let sheet_start = sheet_starts.get(record.sheet as usize).unwrap_or(&own_start);
            *placed = Record { start: 2 * sheet_start + record.start, ..*record };
            placed.paint[0] += if record.has(flag::SHADED) { shadings_start } else { 0 };
        }
        writer.write(&batch[..records.len()]);
    }
    writer.write(own_pairs);
    writer.write(shadings);
}
