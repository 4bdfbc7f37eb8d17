//! A table of objects by id, in which threads that use different objects never wait for each other.
//!
//! An id is `kind << 56 | generation << 32 | index`. Slots never move, and each has a lock of its own. That is held
//! to copy a reference in or out, or to record a draw: never during a render, and never while an object is dropped.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::fork;

const KIND_SHIFT: u32 = 56;
const GENERATION_SHIFT: u32 = 32;
const LAST_GENERATION: u32 = (1 << (KIND_SHIFT - GENERATION_SHIFT)) - 1;

/// The first segment has two to this many slots, and each that follows twice as many as the one before.
const FIRST_SEGMENT_BITS: u32 = 8;
const SEGMENTS: usize = (u32::BITS + 1 - FIRST_SEGMENT_BITS) as usize;

/// Threads take turns at this many lists of vacant slots.
const LISTS: usize = 64;

/// Keeps a value out of its neighbours' cache line.
#[repr(align(64))]
struct Apart<T>(T);

type Segment<T> = Box<[Apart<RwLock<Slot<T>>>]>;

pub(super) struct Table<T> {
    segments: [OnceLock<Segment<T>>; SEGMENTS],
    slots_taken: AtomicU32,
    vacant: [Apart<Mutex<Vec<u32>>>; LISTS],
}

struct Slot<T> {
    /// The id of the newest handle to this slot.
    id: u64,
    object: Option<T>,
    /// How often the process had forked when this slot was filled.
    forks: u32,
    /// The list that it goes back to: that of the thread that filled it, which is likely to fill more.
    list: u8,
}

/// A live object, which cannot be destroyed while this guard exists.
pub(super) struct Found<'a, T>(RwLockReadGuard<'a, Slot<T>>);

impl<T> Found<'_, T> {
    pub fn object(&self) -> &T {
        self.0.object.as_ref().expect("it was live when it was found")
    }

    /// Whether it belongs to the process that this one was forked from.
    pub fn is_inherited(&self) -> bool {
        self.0.forks != fork::count()
    }
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self {
            segments: [const { OnceLock::new() }; SEGMENTS],
            slots_taken: AtomicU32::new(0),
            vacant: [const { Apart(Mutex::new(Vec::new())) }; LISTS],
        }
    }

    pub fn insert(&self, kind: u8, object: T) -> u64 {
        let list = own_list();
        let reused = self.vacant[list].0.lock().pop();
        let index = reused.unwrap_or_else(|| self.add_slot());
        let mut slot = self.slot(index).expect("its segment was made").write();
        let generation = u64::from(generation(slot.id) + 1);
        let id = u64::from(kind) << KIND_SHIFT | generation << GENERATION_SHIFT | u64::from(index);
        *slot = Slot { id, object: Some(object), forks: fork::count(), list: list as u8 };
        id
    }

    #[inline]
    pub fn find(&self, id: u64) -> Option<Found<'_, T>> {
        let slot = self.slot(id as u32)?.read();
        (slot.id == id && slot.object.is_some()).then_some(Found(slot))
    }

    pub fn remove(&self, id: u64) -> Option<T> {
        let mut slot = self.slot(id as u32)?.write();
        let is_named = slot.id == id;
        let list = usize::from(slot.list);
        let object = slot.object.take_if(|_| is_named)?;
        drop(slot);
        // A slot out of generations is retired, so that no id is ever issued twice.
        if generation(id) < LAST_GENERATION {
            self.vacant[list].0.lock().push(id as u32);
        }
        Some(object)
    }

    fn add_slot(&self) -> u32 {
        let taken =
            self.slots_taken.try_update(Ordering::Relaxed, Ordering::Relaxed, |taken| taken.checked_add(1));
        let index = taken.expect("memory runs out before 2^32 handles do");
        let segment = place_of(index).0;
        self.segments[segment].get_or_init(|| {
            let empty = |_| Apart(RwLock::new(Slot { id: 0, object: None, forks: 0, list: 0 }));
            (0..1usize << (FIRST_SEGMENT_BITS + segment as u32)).map(empty).collect()
        });
        index
    }

    fn slot(&self, index: u32) -> Option<&RwLock<Slot<T>>> {
        let (segment, offset) = place_of(index);
        Some(&self.segments[segment].get()?[offset].0)
    }
}

/// A slot's segment, and its place there.
fn place_of(index: u32) -> (usize, usize) {
    let number = u64::from(index) + (1 << FIRST_SEGMENT_BITS);
    let bits = number.ilog2();
    ((bits - FIRST_SEGMENT_BITS) as usize, (number - (1 << bits)) as usize)
}

fn own_list() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    // It has no destructor, so it still works in a host's exit handlers.
    thread_local!(static LIST: Cell<Option<usize>> = const { Cell::new(None) });
    let list = LIST.get().unwrap_or_else(|| THREADS.fetch_add(1, Ordering::Relaxed) % LISTS);
    LIST.set(Some(list));
    list
}

pub(super) fn kind(id: u64) -> u8 {
    (id >> KIND_SHIFT) as u8
}

fn generation(id: u64) -> u32 {
    (id >> GENERATION_SHIFT) as u32 & LAST_GENERATION
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get<T: Copy>(table: &Table<T>, id: u64) -> Option<T> {
        table.find(id).map(|found| *found.object())
    }

    #[test]
    fn a_reused_slot_does_not_answer_to_its_old_id() {
        let table = Table::new();
        let old = table.insert(1, "old");
        assert_eq!(table.remove(old), Some("old"));
        let new = table.insert(1, "new");
        assert_eq!(new as u32, old as u32);
        assert_eq!((get(&table, old), get(&table, new)), (None, Some("new")));
        assert_eq!(table.remove(old), None);
        assert_eq!(get(&table, u64::MAX), None);
    }

    #[test]
    fn a_slot_out_of_generations_is_retired() {
        let table = Table::new();
        for _ in 0..LAST_GENERATION {
            let id = table.insert(1, ());
            assert_eq!((id as u32, kind(id)), (0, 1));
            table.remove(id);
        }
        assert_eq!(table.insert(1, ()) as u32, 1);
    }

    #[test]
    fn a_thread_that_holds_one_object_keeps_no_other_waiting() {
        let table = Table::new();
        let held = table.insert(1, 0);
        let found = table.find(held);
        // Enough to add segments.
        let others = || {
            let ids: Vec<_> = (1..2000).map(|number| (table.insert(1, number), number)).collect();
            ids.into_iter().all(|(id, number)| table.remove(id) == Some(number))
        };
        assert!(std::thread::scope(|scope| scope.spawn(others).join().unwrap()));
        assert_eq!(found.map(|found| *found.object()), Some(0));
        assert_eq!(table.remove(held), Some(0));
    }

    #[test]
    fn slots_that_another_thread_empties_are_filled_again() {
        let table = Table::new();
        for _ in 0..10 {
            let id = table.insert(1, ());
            std::thread::scope(|scope| scope.spawn(|| table.remove(id)).join().unwrap());
            assert_eq!(id as u32, 0);
        }
    }
}
