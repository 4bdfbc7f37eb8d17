//! Tracks the rasters in a back end's texel buffer: images, and painted or filtered pixels.
//!
//! A raster that the current attempt has used is never evicted, since the attempt's passes may still read it. Of the
//! others, those without an owner go first. Those with an owner are evicted only once the buffer cannot grow.

use std::collections::hash_map::Entry as MapEntry;
use std::ops::Range;
use std::sync::Weak;

use foldhash::HashMap;
use kurbo::Vec2;

use crate::base::ranges::Ranges;
use crate::base::space::{Look, Space};
use crate::base::spike::Spike;
use crate::filter::{Filter, View, WORD_BYTES};
use crate::geometry::Bounds;
use crate::image::Level;

/// Pixels that no chunk holds, such as a backdrop's, are kept for this many frames that do not use them.
const FRAMES_WITHOUT_OWNER: u64 = 2;

/// Everything that a raster's pixels depend on, its images' contents aside.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Image(u64, Level),
    Drawn {
        content: u64,
        filter: Option<Filter>,
        side: Option<u32>,
        transform: [u64; 6],
        look: Look,
    },
    /// A backdrop's filter, with numbers that identify all that lies under the backdrop.
    Backdrop(Filter, Space, Vec<u64>),
    /// The host's frame under an overlay's blends, with a number that is never used again.
    Host(u64),
    /// A copy of still chunks, identified by the address of the `StillCopy` that lists them.
    Still(usize),
}

pub(crate) struct Entry {
    pub range: Range<u32>,
    /// The pixels, in coordinates relative to `base`.
    pub view: View,
    pub base: Vec2,
    /// The area that the raster was computed for.
    pub covers: Bounds,
    /// The moment of the latest update to any image that the raster shows.
    pub moment: u64,
    /// The object that the raster was made for. Once that is dropped, the raster may be freed.
    pub owner: Weak<dyn Send + Sync>,
}

struct Kept {
    entry: Entry,
    serial: u64,
    last_attempt: u64,
    last_frame: u64,
}

/// An allocation failed. The buffer needs room for this many words.
pub(crate) struct Full(pub u64);

#[derive(Default)]
pub(crate) struct Rasters {
    free: Ranges,
    capacity: u32,
    /// Whether the buffer can grow no further, so that it must evict.
    is_at_limit: bool,
    used: u64,
    entries: HashMap<Key, Kept>,
    /// Ranges that the attempt under way may still read.
    replaced: Vec<Range<u32>>,
    /// What the attempt under way may evict, the next one last. It is listed when first needed.
    evictable: Option<Vec<Key>>,
    next_serial: u64,
    attempt: u64,
    frame: u64,
    has_grown_since_sweep: bool,
    /// The most that was used at once in this frame.
    peak: u64,
    spike: Spike,
}

impl Rasters {
    /// Forgets everything, and starts again on a buffer of this many words.
    pub fn reset(&mut self, capacity: u32) {
        let Self { next_serial, attempt, frame, .. } = *self;
        *self =
            Self { free: Ranges::new(0..capacity), capacity, next_serial, attempt, frame, ..Self::default() };
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The words that are allocated.
    pub fn used(&self) -> u64 {
        self.used
    }

    /// Starts an attempt. Entries used from here on are not evicted until the next one. A buffer of `limit` words or
    /// more evicts instead of growing.
    pub fn begin_attempt(&mut self, limit: u32) {
        self.is_at_limit = self.capacity >= limit;
        self.attempt += 1;
        self.evictable = None;
        self.free_replaced();
    }

    fn free_replaced(&mut self) {
        while let Some(range) = self.replaced.pop() {
            self.free(range);
        }
    }

    /// Marks an entry as used. Returns it with a serial number that no other entry has had.
    pub fn get(&mut self, key: &Key) -> Option<(&mut Entry, u64)> {
        let kept = self.entries.get_mut(key)?;
        kept.last_attempt = self.attempt;
        kept.last_frame = self.frame;
        Some((&mut kept.entry, kept.serial))
    }

    pub fn insert(&mut self, key: Key, entry: Entry) {
        let kept =
            Kept { entry, serial: self.new_serial(), last_attempt: self.attempt, last_frame: self.frame };
        self.replaced.extend(self.entries.insert(key, kept).map(|old| old.entry.range));
        self.has_grown_since_sweep = true;
    }

    /// Frees an entry that is out of date, unless the attempt under way has used it.
    pub fn discard(&mut self, key: Key) {
        if let MapEntry::Occupied(kept) = self.entries.entry(key)
            && kept.get().last_attempt < self.attempt
        {
            let range = kept.remove().entry.range;
            self.free(range);
        }
    }

    /// Looks at an entry without marking it as used.
    pub fn peek(&self, key: &Key) -> Option<&Entry> {
        self.entries.get(key).map(|kept| &kept.entry)
    }

    pub fn allocate(&mut self, words: u64) -> Result<Range<u32>, Full> {
        let length = u32::try_from(words).map_err(|_| Full(words))?;
        let start =
            self.free.take(length).or_else(|| self.evict_for(length)).ok_or(Full(self.used + words))?;
        self.used += words;
        self.peak = self.peak.max(self.used);
        Ok(start..start + length)
    }

    /// Evicts what has no owner and, at the limit, what was least recently painted, until there is room.
    fn evict_for(&mut self, length: u32) -> Option<u32> {
        let mut evictable = self.evictable.take().unwrap_or_else(|| self.list_evictable());
        let start = std::iter::from_fn(|| evictable.pop()).find_map(|key| {
            self.discard(key);
            self.free.take(length)
        });
        self.evictable = Some(evictable);
        start
    }

    fn list_evictable(&self) -> Vec<Key> {
        let idle = self.entries.iter().filter(|(_, kept)| kept.last_attempt < self.attempt);
        let idle = idle.map(|(key, kept)| (kept.entry.owner.strong_count() > 0, kept.last_attempt, key));
        let mut idle: Vec<_> = idle.filter(|it| self.is_at_limit || !it.0).collect();
        idle.sort_unstable_by_key(|&(has_owner, last_attempt, _)| (has_owner, last_attempt));
        idle.into_iter().rev().map(|(_, _, key)| key.clone()).collect()
    }

    /// A number that no entry or earlier call has had.
    pub fn new_serial(&mut self) -> u64 {
        self.next_serial += 1;
        self.next_serial
    }

    pub fn free(&mut self, range: Range<u32>) {
        self.used -= range.len() as u64;
        self.free.give_back(range);
    }

    /// Whether the buffer has long been far larger than frames need. Call once a frame.
    pub fn is_oversized(&mut self) -> bool {
        let needed = std::mem::take(&mut self.peak).max(self.used);
        self.spike.has_passed(u64::from(self.capacity) * WORD_BYTES, needed * WORD_BYTES)
    }

    /// Ends a frame. A canvas's `views` are rendered one after another, so each view's backdrops must outlast the
    /// other views' frames.
    pub fn end_frame(&mut self, views: u64) {
        const FRAMES_BETWEEN_SWEEPS: u64 = 32;
        self.frame += 1;
        if self.has_grown_since_sweep || self.frame.is_multiple_of(FRAMES_BETWEEN_SWEEPS) {
            self.sweep(FRAMES_WITHOUT_OWNER * views);
        }
    }

    /// Frees what has no owner, and has not been used for this many frames.
    pub fn sweep(&mut self, frames: u64) {
        let is_spent = |_: &Key, kept: &mut Kept| {
            kept.entry.owner.strong_count() == 0 && kept.last_frame + frames <= self.frame
        };
        self.replaced.extend(self.entries.extract_if(is_spent).map(|(_, kept)| kept.entry.range));
        self.free_replaced();
        self.has_grown_since_sweep = false;
    }
}
