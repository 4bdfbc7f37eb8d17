//! A best-fit allocator for ranges of a buffer. Any part of a range can be given back on its own, so a frame takes
//! one range for all that it uploads, and needs only one copy.

use std::ops::Range;

/// When more ranges than this are given back at once, rebuilding the lists is quicker than inserting each range.
const MAX_INSERTED: usize = 64;

/// The free ranges, in two sorted lists. Unlike trees, lists allocate nothing once they have grown.
#[derive(Debug, Default)]
pub(crate) struct Ranges {
    /// The free ranges' starts and ends.
    by_start: Vec<(u32, u32)>,
    /// The free ranges' lengths and starts.
    by_length: Vec<(u32, u32)>,
}

impl Ranges {
    pub fn new(free: Range<u32>) -> Self {
        let mut ranges = Self::default();
        ranges.insert(free);
        ranges
    }

    /// Takes `length` units from the shortest free range that is long enough, and returns their start.
    pub fn take(&mut self, length: u32) -> Option<u32> {
        let &(found, start) = self.by_length.get(place_of((length, 0), &self.by_length))?;
        self.remove(start..start + found);
        self.insert(start + length..start + found);
        Some(start)
    }

    pub fn give_back(&mut self, Range { mut start, mut end }: Range<u32>) {
        if start == end {
            return;
        }
        let (earlier, later) = self.by_start.split_at(place_of((start, 0), &self.by_start));
        let (before, after) = (earlier.last().copied(), later.first().copied());
        if let Some((before, _)) = before.filter(|before| before.1 == start) {
            self.remove(before..start);
            start = before;
        }
        if let Some((_, after)) = after.filter(|after| after.0 == end) {
            self.remove(end..after);
            end = after;
        }
        self.insert(start..end);
    }

    /// Gives back all of `ranges`, leaving it empty. Data that was uploaded together tends to be freed together, so
    /// adjacent ranges are joined first.
    pub fn give_back_all(&mut self, ranges: &mut Vec<Range<u32>>) {
        join_neighbours(ranges);
        if ranges.len() <= MAX_INSERTED {
            for range in ranges.drain(..) {
                self.give_back(range);
            }
            return;
        }
        ranges.extend(self.by_start.drain(..).map(|(start, end)| start..end));
        join_neighbours(ranges);
        self.by_start.extend(ranges.drain(..).map(|range| (range.start, range.end)));
        self.by_length.clear();
        self.by_length.extend(self.by_start.iter().map(|&(start, end)| (end - start, start)));
        self.by_length.sort_unstable();
    }

    fn insert(&mut self, Range { start, end }: Range<u32>) {
        if start < end {
            self.by_start.insert(place_of((start, end), &self.by_start), (start, end));
            self.by_length.insert(place_of((end - start, start), &self.by_length), (end - start, start));
        }
    }

    fn remove(&mut self, Range { start, end }: Range<u32>) {
        self.by_start.remove(place_of((start, end), &self.by_start));
        self.by_length.remove(place_of((end - start, start), &self.by_length));
    }
}

fn place_of(pair: (u32, u32), sorted: &[(u32, u32)]) -> usize {
    sorted.partition_point(|&other| other < pair)
}

fn join_neighbours(ranges: &mut Vec<Range<u32>>) {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|after, before| (before.end == after.start).then(|| before.end = after.end).is_some());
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

    #[test]
    fn many_scattered_parts_join_up_too() {
        let mut ranges = Ranges::new(400..500);
        ranges.give_back_all(&mut (0..200).map(|index| 2 * index..2 * index + 1).collect());
        assert_eq!(ranges.take(101), None);
        ranges.give_back_all(&mut (0..200).map(|index| 2 * index + 1..2 * index + 2).collect());
        assert_eq!(ranges.take(500), Some(0));
    }
}
