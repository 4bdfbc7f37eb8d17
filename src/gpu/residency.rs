//! The derived cache: which prepared chunks and sheets are in the heap, and where.
//!
//! The CPU keeps a copy of everything here, so whatever is evicted is uploaded again when next painted.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::ranges::Ranges;
use super::uploads::{QUAD, Writer, quads_of};
use crate::outline::{Pair, Sheet};
use crate::prepare::{Cache, GROUP, Group, Record, Slot};

/// Address 0 stands for "none" in the shaders.
const FIRST_ADDRESS: u32 = 1;

struct ResidentChunk {
    /// Its records, then its own outlines. Empty until it is written.
    range: Range<u32>,
    sheets: Vec<u64>,
    last_painted: u64,
}

struct ResidentSheet {
    range: Range<u32>,
    users: u32,
}

#[derive(Default)]
pub(super) struct Residency {
    free: Ranges,
    /// By slot.
    chunks: Vec<Option<ResidentChunk>>,
    sheets: HashMap<u64, ResidentSheet>,
    /// Sheets whose last user left. They stay until the next frame has claimed what it shares.
    unused_sheets: Vec<u64>,
    missing_chunks: Vec<Slot>,
    missing_sheets: Vec<Arc<Sheet>>,
    sheet_starts: Vec<u32>,
    resident_quads: u64,
    frame: u64,
}

impl Residency {
    /// Evicts everything, and starts again on a heap of this size.
    pub fn reset(&mut self, heap_bytes: u64) {
        let free = Ranges::new(FIRST_ADDRESS..(heap_bytes / QUAD) as u32);
        *self = Self { free, frame: self.frame, ..Self::default() };
    }

    pub fn resident_bytes(&self) -> u64 {
        self.resident_quads * QUAD
    }

    pub fn evict(&mut self, slot: Slot) {
        let Some(chunk) = self.chunks.get_mut(slot).and_then(Option::take) else { return };
        self.vacate(chunk.range);
        for id in chunk.sheets {
            let sheet = self.sheets.get_mut(&id).expect("a sheet stays while it has users");
            sheet.users -= 1;
            self.unused_sheets.extend((sheet.users == 0).then_some(id));
        }
    }

    pub fn evict_unused_sheets(&mut self) {
        while let Some(id) = self.unused_sheets.pop() {
            if let Entry::Occupied(sheet) = self.sheets.entry(id)
                && sheet.get().users == 0
            {
                let range = sheet.remove().range;
                self.vacate(range);
            }
        }
    }

    /// Evicts the least recently painted chunks that this frame does not need, down to `bytes` if it can.
    pub fn evict_down_to(&mut self, bytes: u64) {
        let ages = self
            .chunks
            .iter()
            .enumerate()
            .filter_map(|(slot, chunk)| Some((chunk.as_ref()?.last_painted, slot)));
        let mut idle: Vec<_> = ages.filter(|&(last_painted, _)| last_painted < self.frame).collect();
        idle.sort_unstable_by_key(|&age| std::cmp::Reverse(age));
        while self.resident_bytes() > bytes
            && let Some((_, slot)) = idle.pop()
        {
            self.evict(slot);
            self.evict_unused_sheets();
        }
    }

    fn vacate(&mut self, range: Range<u32>) {
        self.resident_quads -= range.len() as u64;
        self.free.give_back(range);
    }

    /// Claims what these groups need, and returns the quads that are not there yet. Either
    /// [`Self::write_missing`] or [`Self::reset`] must follow.
    pub fn claim(&mut self, groups: &[Group], cache: &Cache) -> u64 {
        self.frame += 1;
        let mut quads = 0;
        for &Group { slot, .. } in groups {
            self.chunks.resize_with(self.chunks.len().max(slot + 1), || None);
            if let Some(chunk) = &mut self.chunks[slot] {
                chunk.last_painted = self.frame;
                continue;
            }
            let prepared = cache.get(slot);
            quads += quads_of::<Record>(prepared.records.len()) + quads_of::<Pair>(prepared.own_pairs.len());
            for sheet in &prepared.sheets {
                let resident = self.sheets.entry(sheet.id).or_insert_with(|| {
                    quads += quads_of::<Pair>(sheet.pairs.len());
                    self.missing_sheets.push(Arc::clone(sheet));
                    ResidentSheet { range: 0..0, users: 0 }
                });
                resident.users += 1;
            }
            let sheets = prepared.sheets.iter().map(|sheet| sheet.id).collect();
            self.chunks[slot] = Some(ResidentChunk { range: 0..0, sheets, last_painted: self.frame });
            self.missing_chunks.push(slot);
        }
        self.evict_unused_sheets();
        quads
    }

    /// Finds room for a frame's upload.
    pub fn take(&mut self, quads: u64) -> Option<u32> {
        self.free.take(u32::try_from(quads).ok()?)
    }

    /// Frees the part of an upload that only its own frame reads. The queue's order makes that safe at once.
    pub fn give_back(&mut self, range: Range<u32>) {
        self.free.give_back(range);
    }

    pub fn write_missing(&mut self, cache: &Cache, writer: &mut Writer) {
        let first = writer.address();
        for sheet in self.missing_sheets.drain(..) {
            let range = writer.write(&sheet.pairs)..writer.address();
            self.sheets.entry(sheet.id).and_modify(|resident| resident.range = range);
        }
        let mut batch = [Record::default(); GROUP];
        for slot in self.missing_chunks.drain(..) {
            let (prepared, start) = (cache.get(slot), writer.address());
            let own_start = start + quads_of::<Record>(prepared.records.len()) as u32;
            self.sheet_starts.clear();
            self.sheet_starts.extend(prepared.sheets.iter().map(|sheet| self.sheets[&sheet.id].range.start));
            for records in prepared.records.chunks(GROUP) {
                for (placed, record) in batch.iter_mut().zip(records) {
                    let sheet_start = self.sheet_starts.get(record.sheet as usize).unwrap_or(&own_start);
                    *placed = Record { start: 2 * sheet_start + record.start, ..*record };
                }
                writer.write(&batch[..records.len()]);
            }
            writer.write(&prepared.own_pairs);
            self.chunks[slot].as_mut().expect("it was claimed").range = start..writer.address();
        }
        self.resident_quads += u64::from(writer.address() - first);
    }

    /// The address of a group's first record, once it is written.
    pub fn address(&self, group: &Group) -> u32 {
        let chunk = self.chunks[group.slot].as_ref().expect("it was claimed");
        chunk.range.start + quads_of::<Record>(group.records.start) as u32
    }
}
