//! Hands out ranges of a buffer. Any part of one can be given back on its own, so a frame takes one range
//! for all that it uploads, and needs one copy.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Ranges {
    /// The free ranges' ends, by their starts.
    by_start: BTreeMap<u32, u32>,
    /// The free ranges' lengths and starts.
    by_length: BTreeSet<(u32, u32)>,
}

impl Ranges {
    pub fn new(free: Range<u32>) -> Self {
        let mut ranges = Self::default();
        ranges.insert(free);
        ranges
    }

    /// The start of a range of this length, from the shortest free one that holds it.
    pub fn take(&mut self, length: u32) -> Option<u32> {
        let &(found, start) = self.by_length.range((length, 0)..).next()?;
        self.remove(start..start + found);
        self.insert(start + length..start + found);
        Some(start)
    }

    pub fn give_back(&mut self, Range { mut start, mut end }: Range<u32>) {
        if start == end {
            return;
        }
        if let Some((&before, _)) = self.by_start.range(..start).next_back().filter(|(_, end)| **end == start)
        {
            self.remove(before..start);
            start = before;
        }
        if let Some(&after) = self.by_start.get(&end) {
            self.remove(end..after);
            end = after;
        }
        self.insert(start..end);
    }

    /// Empties the list. What was uploaded together tends to leave together, so neighbours are joined first.
    pub fn give_back_all(&mut self, ranges: &mut Vec<Range<u32>>) {
        ranges.sort_unstable_by_key(|range| range.start);
        for run in ranges.chunk_by(|before, after| before.end == after.start) {
            self.give_back(run[0].start..run[run.len() - 1].end);
        }
        ranges.clear();
    }

    fn insert(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.by_start.insert(range.start, range.end);
            self.by_length.insert((range.end - range.start, range.start));
        }
    }

    fn remove(&mut self, range: Range<u32>) {
        self.by_start.remove(&range.start);
        self.by_length.remove(&(range.end - range.start, range.start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_given_back_in_any_order_join_up_again() {
        let mut ranges = Ranges::new(1..101);
        assert_eq!(ranges.take(60), Some(1));
        assert_eq!(ranges.take(41), None);
        ranges.give_back(11..21);
        assert_eq!(ranges.take(10), Some(11), "the tightest fit");
        for part in [21..41, 1..11, 41..61, 11..21] {
            assert_eq!(ranges.take(100), None);
            ranges.give_back(part);
        }
        assert_eq!(ranges.take(100), Some(1));
    }
}
