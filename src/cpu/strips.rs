//! Caches the strips of painted records, by slot and by group, and rasterizes the missing groups in parallel.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::glyphs::Glyphs;
use super::raster::{Rasterizer, Strip};
use crate::base::workers::Workers;
use crate::prepare::{GROUP, Pass, Prepared, Slot};

/// Rasterizing uses one more thread for each of these amounts of work, which take about as long as waking a thread.
const GROUPS_PER_THREAD: usize = 2;
const LINES_PER_THREAD: usize = 2000;

/// If threads would otherwise be idle, a group with many lines is split by rows into at most this many tasks.
const MAX_PARTS: usize = 8;

/// At most `MAX_SPARE` groups' allocations are kept for reuse. One is reused only if its capacity is at most
/// `MAX_SLACK_STRIPS` more than twice what is needed.
const MAX_SPARE: usize = 2048;
const MAX_SLACK_STRIPS: usize = 4096;

/// The strips of one group of records.
#[derive(Default)]
struct Group {
    strips: Vec<Strip>,
    /// Where each record's strips start, and where the last one's end.
    starts: Vec<u32>,
}

/// A share of the rows of every record in a group.
struct Task {
    slot: Slot,
    group: usize,
    /// This task's index among its group's tasks, and the number of those tasks.
    part: [usize; 2],
    result: Group,
}

/// A thread's working memory.
#[derive(Default)]
struct Scratch {
    rasterizer: Rasterizer,
    glyphs: Glyphs,
    strips: Vec<Strip>,
}

#[derive(Default)]
pub(crate) struct Strips {
    slots: Vec<Vec<Option<Group>>>,
    /// The allocations of replaced chunks, for new chunks to reuse.
    spare: Spare,
    /// The memory that `slots` holds.
    bytes: usize,
    missing: Vec<(Slot, usize)>,
    tasks: Vec<Task>,
    scratches: Vec<Scratch>,
}

/// Groups whose allocations can be reused, and their total size.
#[derive(Default)]
struct Spare {
    groups: Vec<Group>,
    bytes: usize,
}

impl Spare {
    fn keep(&mut self, groups: impl Iterator<Item = Group>) {
        for group in groups.take(MAX_SPARE.saturating_sub(self.groups.len())) {
            self.bytes += group.bytes();
            self.groups.push(group);
        }
    }

    fn take(&mut self) -> Group {
        let group = self.groups.pop().unwrap_or_default();
        self.bytes -= group.bytes();
        group
    }
}

impl Group {
    fn bytes(&self) -> usize {
        self.strips.capacity() * size_of::<Strip>() + self.starts.capacity() * size_of::<u32>()
    }

    #[inline(always)]
    fn of_record(&self, lane: usize) -> &[Strip] {
        &self.strips[self.starts[lane] as usize..self.starts[lane + 1] as usize]
    }

    fn joined(parts: &[Task]) -> Self {
        let strips = Vec::with_capacity(parts.iter().map(|part| part.result.strips.len()).sum());
        let mut all = Self { strips, starts: vec![0] };
        for lane in 0..GROUP {
            for part in parts.iter() {
                all.strips.extend_from_slice(part.result.of_record(lane));
            }
            all.starts.push(all.strips.len() as u32);
        }
        all
    }
}

impl Strips {
    /// The record's group must have been rasterized.
    #[inline(always)]
    pub(super) fn of_record(&self, slot: Slot, index: usize) -> &[Strip] {
        let group = self.slots[slot][index / GROUP].as_ref().expect("every listed group is rasterized");
        group.of_record(index % GROUP)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn bytes_of(&self, slot: Slot) -> usize {
        self.slots.get(slot).map_or(0, |groups| groups.iter().flatten().map(Group::bytes).sum())
    }

    pub fn release(&mut self, slot: Slot) {
        self.bytes -= self.bytes_of(slot);
        if let Some(groups) = self.slots.get_mut(slot) {
            self.spare.keep(groups.drain(..).flatten());
        }
    }

    /// Frees the spare groups if they hold more than this.
    pub fn limit_spare(&mut self, bytes: u64) {
        if self.spare.bytes as u64 > bytes {
            self.spare = Spare::default();
        }
    }

    pub fn rasterize_missing(&mut self, pass: &Pass, level: Level, workers: &Workers) {
        self.find_missing(pass);
        let threads = self.plan_tasks(pass, workers.count());
        workers.for_each(threads, &mut self.scratches, self.tasks.iter_mut(), |scratch, task| {
            let prepared = pass.cache.get(task.slot);
            if !pass.cancellation.is_requested() {
                dispatch!(level, simd => task.run(simd, scratch, prepared));
            }
        });
        if pass.cancellation.is_requested() {
            return self.tasks.clear();
        }
        for parts in self.tasks.chunk_by_mut(|_, next| next.part[0] > 0) {
            let group = match parts {
                [only] => std::mem::take(&mut only.result),
                _ => Group::joined(parts),
            };
            self.bytes += group.bytes();
            self.slots[parts[0].slot][parts[0].group] = Some(group);
        }
        let parts = self.tasks.drain(..).map(|task| task.result).filter(|part| part.bytes() > 0);
        self.spare.keep(parts);
    }

    fn find_missing(&mut self, pass: &Pass) {
        self.missing.clear();
        for group in pass.list.groups() {
            self.slots.resize_with(self.slots.len().max(group.slot + 1), Vec::new);
            let groups = &mut self.slots[group.slot];
            let index = group.records.start / GROUP;
            groups.resize_with(groups.len().max(index + 1), || None);
            if groups[index].is_none() {
                self.missing.push((group.slot, index));
            }
        }
        self.missing.sort_unstable();
        self.missing.dedup();
    }

    /// Fills `tasks` from the missing groups. Returns how many threads the work is worth.
    fn plan_tasks(&mut self, pass: &Pass, most_threads: usize) -> usize {
        self.tasks.clear();
        let mut threads = self.missing.len() / GROUPS_PER_THREAD;
        let mut all_lines = 0;
        // With twice as many tasks as threads, all threads finish at about the same time.
        let most_parts = (2 * most_threads / self.missing.len().max(1)).clamp(1, MAX_PARTS.min(most_threads));
        for &(slot, group) in &self.missing {
            let prepared = pass.cache.get(slot);
            let records =
                if threads < most_threads { &prepared.records[prepared.group_records(group)] } else { &[] };
            let lines: usize = records.iter().map(|record| record.lines as usize).sum();
            let parts = (lines / LINES_PER_THREAD).clamp(1, most_parts);
            for part in 0..parts {
                let result = self.spare.take();
                self.tasks.push(Task { slot, group, part: [part, parts], result });
            }
            all_lines += lines;
        }
        threads = threads.max(self.tasks.len().min(all_lines / LINES_PER_THREAD));
        threads
    }
}

impl Task {
    /// This task's share of the rows of a record that is `height` high.
    fn rows(&self, height: u32) -> Range<i32> {
        let [part, parts] = self.part;
        let edge = |part: usize| (height as usize * part / parts) as i32;
        edge(part)..edge(part + 1)
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        Scratch { rasterizer, glyphs, strips }: &mut Scratch,
        prepared: &Prepared,
    ) {
        let mut count = 0;
        self.result.starts.clear();
        self.result.starts.push(0);
        for record in &prepared.records[prepared.group_records(self.group)] {
            let rows = self.rows(record.bounds().height());
            if record.lines > 0 && !rows.is_empty() {
                let name = Glyphs::name(prepared, record).filter(|_| self.part[1] == 1);
                let start = count;
                count = match name.and_then(|name| glyphs.recall(&name, record, strips, start)) {
                    Some(end) => end,
                    None => {
                        let outline = (record, prepared.points(record), prepared.strands(record));
                        let end = rasterizer.rasterize(simd, outline, rows, strips, start);
                        if let Some(name) = &name {
                            glyphs.note(name, record, &strips[start..end]);
                        }
                        end
                    }
                };
            }
            self.result.starts.push(count as u32);
        }
        self.result.starts.resize(GROUP + 1, count as u32);
        let kept = &mut self.result.strips;
        if kept.capacity() > MAX_SLACK_STRIPS + 2 * count {
            *kept = Vec::new();
        }
        kept.clear();
        kept.extend_from_slice(&strips[..count]);
    }
}
