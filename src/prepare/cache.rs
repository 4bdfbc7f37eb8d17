//! Keeps prepared chunks until what they show changes.
//!
//! A *user* is a chunk's drawing or layer in one view, and holds the *entry* that it last asked for. An entry's key is
//! the recording and the transform without its whole pixels of translation. So a chunk that moves by whole pixels keeps
//! its entry, and chunks that show the same scene can share an entry.
//!
//! 1. [`Cache::request`] returns an entry that has the right key and whose window holds the pixels needed. It tries the
//!    user's own entry, and then the newest entry with that key. Otherwise it makes an empty entry and queues a job.
//! 2. [`Cache::prepare`] runs the queued jobs in parallel, as one *batch*.
//! 3. An entry is freed when its last user leaves it. [`Cache::take_dropped`] reports the slots whose content has gone,
//!    so that copies of that content can be freed too.
//!
//! An entry normally reaches beyond the target, so that it still serves after a scroll. An entry that is limited to one
//! frame's damage (see [`Reach`]) is never reused by a later batch.
//!
//! A large chunk is prepared in *slices*, which threads work on in parallel. Each slice has a slot of its own, so a
//! back end treats it like any other chunk, and nothing is copied to join the slices.

use std::collections::hash_map::Entry as MapEntry;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kurbo::Affine;
use slab::Slab;

use super::lower::{Lowering, MANY_COMMANDS, Scratch, Tasks, Window};
use super::{Prepared, Raster};
use crate::base::cancellation::Cancellation;
use crate::base::error::Result;
use crate::base::space::Look;
use crate::base::workers::Workers;
use crate::damage::Bins;
use crate::geometry::{Bounds, Placement, Rect};
use crate::scene::Recording;

/// A chunk is prepared this far beyond the target, or half the target's size if that is more.
const MIN_MARGIN: u32 = 512;

/// A batch gets one thread for every this much work, which takes about as long as waking a thread.
const WORK_PER_THREAD: u64 = 250;

/// Threads take jobs in lots of at least this much work.
const WORK_PER_LOT: u64 = 100;

/// A slice has at least this much work.
const WORK_PER_SLICE: u64 = 600;
/// A chunk has up to this many slices for each thread, so that all threads finish at about the same time.
const SLICES_PER_THREAD: usize = 4;

/// Identifies an entry's content, until [`Cache::take_dropped`] reports the slot.
pub(crate) type Slot = usize;

/// The damage of the frame that asks, and what may cancel it.
type Frame<'a> = (&'a Bins, &'a Cancellation);

/// Something to paint.
pub(crate) struct Request<'a> {
    /// The id of the user that asks. Each user holds the entry that it last asked for.
    pub user: u64,
    /// What is drawn, or for a layer its clip, if any.
    pub recording: Option<&'a Arc<Recording>>,
    /// The layer's opacity, if the request is for the two ends of a layer and not for a drawing.
    pub layer_alpha: Option<f32>,
    /// Whether that layer's backdrops see what lies under it.
    pub is_see_through: bool,
    /// Whether that layer starts transparent, even at full opacity.
    pub is_isolated: bool,
    pub placement: Placement,
    /// The pixels of the target that the content may touch.
    pub scissor: Rect,
}

/// How much of a request is prepared.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    /// All that lies on or near this target, to be kept.
    Around(Rect),
    /// Like `Around`, unless the user has just replaced its recording, and so is likely to do that again. Then only
    /// what shows in `damage` is prepared.
    DamageIfFleeting { target: Rect, damage: Rect },
    /// Only what shows in this frame's damage, which lies in this box. An entry that was kept is used if it serves.
    DamageUnlessKept(Rect),
    /// Only what shows in this frame's damage, which lies in this box, even if a kept entry would serve.
    OnlyDamage(Rect),
}

/// The answer to a request.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub slot: Slot,
    /// Where the entry's window lies on the target.
    pub corner: [i32; 2],
    /// For how many frames the user has had this entry at this corner.
    pub age: u64,
}

/// The entry that a user was last given, its corner, and the frame since which both have stayed the same.
#[derive(Clone, Copy)]
struct Held {
    slot: Slot,
    corner: [i32; 2],
    since: u64,
}

/// Everything that records depend on. Users with equal keys share an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    recording: u64,
    local: [u64; 6],
    layer_alpha: Option<u32>,
    is_see_through: bool,
    is_isolated: bool,
    look: Look,
}

struct Entry {
    key: Key,
    /// The chunk pixels that the entry is prepared for.
    window: Bounds,
    /// False if the entry holds only what one frame's damage showed, or could not be prepared.
    is_reusable: bool,
    users: u32,
    /// The batch that it was prepared in.
    batch: u64,
    /// The frame that last asked for it.
    last_frame: Option<u64>,
    /// The memory that all its slices hold.
    bytes: usize,
    /// The first slice. Most entries have no other.
    prepared: Prepared,
    /// The entries that hold the other slices. No user or key refers to them.
    later_slices: Vec<Slot>,
}

/// A run of a large job's tasks.
struct SliceJob<'a> {
    /// The job's index among the large jobs.
    job: usize,
    slot: Slot,
    tasks: &'a Tasks<'a>,
    run: Range<usize>,
    /// Until it runs, what the slot held before.
    result: Result<Prepared>,
}

struct Job {
    slot: Slot,
    key: Key,
    recording: Option<Arc<Recording>>,
    window: Bounds,
    /// The window's corner on the target, if only the damage is to be prepared.
    damage_corner: Option<[i32; 2]>,
    /// Whether the recording replaces another, and so is likely to be replaced soon itself.
    is_fleeting: bool,
    /// Until it runs, what the entry held before.
    result: Result<Prepared>,
}

#[derive(Default)]
pub(crate) struct Cache {
    /// That of the target that the frame paints.
    pub look: Look,
    entries: Slab<Entry>,
    by_user: HashMap<u64, Held>,
    frame: u64,
    /// The entries that this frame has asked for. Some may be gone, or listed twice.
    used: Vec<Slot>,
    bytes: usize,
    /// The newest reusable entry for each key. Storing only the key's hash keeps the table small, and a collision only
    /// loses the sharing.
    by_key: HashMap<u64, Slot>,
    most_keys: usize,
    batch: u64,
    jobs: Vec<Job>,
    /// The estimated work of all queued jobs.
    work: u64,
    /// Entries that users have left. They stay until the jobs have run, because the jobs may share their outlines.
    left: Vec<Slot>,
    dropped: Vec<Slot>,
    scratches: Vec<Scratch>,
}

impl Cache {
    /// Finds or adds the entry for a request. A new entry is empty until [`Self::prepare`].
    pub fn request(&mut self, request: &Request, reach: Reach) -> Found {
        let found = self.find_or_add(request, reach);
        if self.entries[found.slot].last_frame.replace(self.frame) != Some(self.frame) {
            self.used.push(found.slot);
        }
        found
    }

    fn find_or_add(&mut self, request: &Request, reach: Reach) -> Found {
        let Placement { local, offset } = request.placement;
        let key = Key {
            recording: request.recording.map_or(0, |recording| recording.id()),
            local: local.as_coeffs().map(f64::to_bits),
            layer_alpha: request.layer_alpha.map(f32::to_bits),
            is_see_through: request.is_see_through,
            is_isolated: request.is_isolated,
            look: self.look,
        };
        let corner = |window: Bounds| [(window.x0 + offset.x) as i32, (window.y0 + offset.y) as i32];
        let needed = Bounds::from(request.scissor).moved(-offset);
        let serves = |entry: &Entry| {
            entry.is_reusable
                && entry.key == key
                && entry.window.contains(needed)
                && !matches!(reach, Reach::OnlyDamage(_))
        };
        // Both ends of a layer ask, and must get one entry.
        let is_just_made = |entry: &Entry| entry.batch == self.batch && entry.key == key;
        let held = self.by_user.get_mut(&request.user);
        let own = held.as_ref().map(|held| held.slot);
        if let Some(held) =
            held.filter(|held| serves(&self.entries[held.slot]) || is_just_made(&self.entries[held.slot]))
        {
            let corner = corner(self.entries[held.slot].window);
            if std::mem::replace(&mut held.corner, corner) != corner {
                held.since = self.frame;
            }
            return Found { slot: held.slot, corner, age: self.frame - held.since };
        }
        let hash = self.by_key.hasher().hash_one(key);
        if let Some(&slot) = self.by_key.get(&hash).filter(|&&slot| serves(&self.entries[slot])) {
            self.entries[slot].users += 1;
            self.left.extend(own);
            return self.give(request.user, slot, corner(self.entries[slot].window));
        }
        let is_fleeting = own.is_some_and(|slot| self.entries[slot].key.recording != key.recording);
        let (window, is_reusable) = match reach {
            Reach::DamageIfFleeting { damage, .. } if is_fleeting => {
                (Bounds::from(damage).moved(-offset), false)
            }
            Reach::DamageIfFleeting { target, .. } | Reach::Around(target) => {
                (window_around(request, target).hull(needed), true)
            }
            Reach::DamageUnlessKept(damage) | Reach::OnlyDamage(damage) => {
                (Bounds::from(damage).moved(-offset), false)
            }
        };
        let entry = Entry { is_reusable, ..Entry::new(key, window, self.batch) };
        // An entry that only this user holds is rebuilt in place, to reuse its memory.
        let (slot, old) = match own.filter(|&slot| self.entries[slot].users == 1) {
            Some(slot) => {
                self.drop_content(slot);
                let old = std::mem::replace(&mut self.entries[slot], entry);
                self.entries[slot].later_slices = old.later_slices;
                (slot, old.prepared)
            }
            None => {
                let slot = self.entries.insert(entry);
                self.left.extend(own);
                (slot, Prepared::default())
            }
        };
        if is_reusable {
            self.by_key.insert(hash, slot);
            if self.by_key.len() > self.most_keys {
                // A table that is at most half full clears out removed keys in place. A fuller one grows.
                self.most_keys = self.by_key.len();
                self.by_key.reserve(self.most_keys + 2);
            }
        }
        let recording = request.recording.cloned();
        let damage_corner = (!is_reusable).then(|| corner(window));
        let job = Job { slot, key, recording, window, damage_corner, is_fleeting, result: Ok(old) };
        self.work += job.work();
        self.jobs.push(job);
        self.give(request.user, slot, corner(window))
    }

    fn give(&mut self, user: u64, slot: Slot, corner: [i32; 2]) -> Found {
        self.by_user.insert(user, Held { slot, corner, since: self.frame });
        Found { slot, corner, age: 0 }
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.used.clear();
    }

    /// The host memory that all entries hold.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn bytes_of(&self, slot: Slot) -> usize {
        self.entries[slot].bytes
    }

    /// The entries that this frame has asked for.
    pub fn used_in_frame(&self) -> impl Iterator<Item = Slot> {
        let is_used =
            |slot: &Slot| self.entries.get(*slot).is_some_and(|entry| entry.last_frame == Some(self.frame));
        self.used.iter().copied().filter(is_used)
    }

    /// The entries that this frame has not asked for, least recently used first.
    pub fn idle_from_oldest(&self) -> Vec<Slot> {
        let idle =
            self.entries.iter().filter(|(_, entry)| entry.last_frame.is_some_and(|frame| frame < self.frame));
        let mut slots: Vec<_> = idle.map(|(slot, _)| slot).collect();
        slots.sort_by_key(|&slot| self.entries[slot].last_frame);
        slots
    }

    pub fn users_of(&self, mut slots: Vec<Slot>) -> Vec<u64> {
        slots.sort_unstable();
        let holders = self.by_user.iter().filter(|(_, held)| slots.binary_search(&held.slot).is_ok());
        holders.map(|(&user, _)| user).collect()
    }

    /// Updates the counts of bytes. Call once an entry has been prepared.
    fn measure(&mut self, slot: Slot) {
        let bytes = self.slices(slot).map(|slice| size_of::<Entry>() + self.get(slice).bytes()).sum();
        self.bytes += bytes;
        self.bytes -= std::mem::replace(&mut self.entries[slot].bytes, bytes);
    }

    /// How many threads the jobs so far are worth.
    pub fn threads_wanted(&self) -> usize {
        self.jobs.len().min((self.work / WORK_PER_THREAD) as usize)
    }

    pub fn has_jobs_limited_to_damage(&self) -> bool {
        self.jobs.iter().any(|job| job.damage_corner.is_some())
    }

    /// Prepares every new entry, in one batch. The caller's thread does its `own_work` before it joins in.
    pub fn prepare(&mut self, frame: Frame, workers: &Workers, own_work: impl FnOnce()) -> Result<()> {
        let (mut jobs, mut work) = (std::mem::take(&mut self.jobs), std::mem::take(&mut self.work));
        self.batch += 1;
        // Should a job panic, no entry is left claiming to be complete.
        for job in &jobs {
            self.entries[job.slot].is_reusable = false;
        }
        let share = work / workers.count() as u64;
        let large: Vec<_> = jobs.extract_if(.., |job| job.is_large(share)).collect();
        work -= large.iter().map(Job::work).sum::<u64>();
        let mut outcome = self.prepare_in_slices(large, frame, workers);
        let threads = jobs.len().min((work / WORK_PER_THREAD) as usize);
        let lots = (WORK_PER_LOT * jobs.len() as u64).div_ceil(work.max(1)).max(1) as usize;
        let lots = jobs.chunks_mut(lots);
        if lots.len() == 0 {
            own_work();
        } else {
            workers.for_each_beside(own_work, threads, &mut self.scratches, lots, |scratch, lot| {
                for job in lot.iter_mut() {
                    job.run(scratch, frame);
                }
            });
        }
        for job in jobs.drain(..) {
            self.keep_slices(job.slot, 1);
            let entry = &mut self.entries[job.slot];
            match job.result {
                Ok(prepared) => (entry.prepared, entry.is_reusable) = (prepared, job.damage_corner.is_none()),
                Err(error) => outcome = Err(error),
            }
            self.measure(job.slot);
        }
        self.jobs = jobs;
        while let Some(slot) = self.left.pop() {
            self.leave(slot);
        }
        outcome
    }

    fn prepare_in_slices(&mut self, mut jobs: Vec<Job>, frame: Frame, workers: &Workers) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        workers.rouse(workers.count());
        for job in &mut jobs {
            self.entries[job.slot].prepared = job.take_old();
        }
        // The old sheets are kept alive, so that a block that falls into another slice still finds its outlines.
        let old_slices = jobs.iter().flat_map(|job| self.slices(job.slot));
        let _old_sheets: Vec<_> = old_slices.flat_map(|slot| self.get(slot).sheets.clone()).collect();

        let all_tasks = jobs.iter().map(|job| job.tasks(frame)).collect::<Result<Vec<_>>>()?;
        let most = if workers.count() > 1 { SLICES_PER_THREAD * workers.count() } else { 1 };
        let mut slices = Vec::new();
        for (job, tasks) in all_tasks.iter().enumerate() {
            let count = ((tasks.work() / WORK_PER_SLICE) as usize).clamp(1, most);
            self.keep_slices(jobs[job].slot, count);
            for (index, slot) in self.slices(jobs[job].slot).collect::<Vec<_>>().into_iter().enumerate() {
                let old = std::mem::take(&mut self.entries[slot].prepared);
                slices.push(SliceJob { job, slot, tasks, run: tasks.run(index, count), result: Ok(old) });
            }
        }
        workers.for_each(slices.len(), &mut self.scratches, slices.iter_mut(), |scratch, slice| {
            let old = slice.result.as_mut().map(std::mem::take).unwrap_or_default();
            slice.result =
                Lowering::new(scratch, old, slice.tasks.window()).tasks(slice.tasks, slice.run.clone());
        });

        for job in &jobs {
            self.entries[job.slot].is_reusable = job.damage_corner.is_none();
        }
        let mut outcome = Ok(());
        for SliceJob { job, slot, result, .. } in slices {
            self.entries[slot].batch = self.entries[jobs[job].slot].batch;
            match result {
                Ok(prepared) => self.entries[slot].prepared = prepared,
                Err(error) => {
                    self.entries[jobs[job].slot].is_reusable = false;
                    outcome = Err(error);
                }
            }
        }
        for job in &jobs {
            self.measure(job.slot);
        }
        outcome
    }

    /// Resizes an entry to `count` slices. The content of its old slices must have been reported as dropped.
    fn keep_slices(&mut self, slot: Slot, count: usize) {
        let Entry { key, window, batch, ref mut later_slices, .. } = self.entries[slot];
        let mut later = std::mem::take(later_slices);
        for surplus in later.drain(later.len().min(count - 1)..) {
            self.entries.remove(surplus);
        }
        later.resize_with(count - 1, || self.entries.insert(Entry::new(key, window, batch)));
        self.entries[slot].later_slices = later;
    }

    /// The slots of an entry's slices, in painting order.
    pub fn slices(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::once(slot).chain(self.entries[slot].later_slices.iter().copied())
    }

    /// The rasters of all an entry's slices.
    pub fn rasters(&self, slot: Slot) -> impl Iterator<Item = &Raster> {
        self.slices(slot).flat_map(|slot| &self.get(slot).rasters)
    }

    /// Lets go of a user's entry.
    pub fn forget(&mut self, user: u64) {
        if let Some(Held { slot, .. }) = self.by_user.remove(&user) {
            self.leave(slot);
        }
    }

    fn leave(&mut self, slot: Slot) {
        self.entries[slot].users -= 1;
        if self.entries[slot].users == 0 {
            self.drop_content(slot);
            self.keep_slices(slot, 1);
            self.entries.remove(slot);
        }
    }

    fn drop_content(&mut self, slot: Slot) {
        self.bytes -= std::mem::take(&mut self.entries[slot].bytes);
        let hash = self.by_key.hasher().hash_one(self.entries[slot].key);
        if let MapEntry::Occupied(newest) = self.by_key.entry(hash)
            && *newest.get() == slot
        {
            newest.remove();
        }
        self.dropped.push(slot);
        self.dropped.extend(&self.entries[slot].later_slices);
    }

    /// The slots whose content was dropped since the last call. They may hold other content by now.
    pub fn take_dropped(&mut self) -> impl Iterator<Item = Slot> {
        self.dropped.drain(..)
    }

    /// The batch in which an entry was prepared. Slots are reused, but a slot and a batch identify content for good.
    pub fn batch(&self, slot: Slot) -> u64 {
        self.entries[slot].batch
    }

    pub fn get(&self, slot: Slot) -> &Prepared {
        &self.entries[slot].prepared
    }
}

/// The chunk pixels on or near the target that a request can touch.
fn window_around(request: &Request, target: Rect) -> Bounds {
    let Placement { local, offset } = request.placement;
    let margin = |side: u32| f64::from(MIN_MARGIN.max(side / 2));
    let near = Bounds::from(target).inflated(margin(target.width()), margin(target.height())).moved(-offset);
    let content = request.recording.map(|recording| recording.bounds.transformed(local).inflated(1.0, 1.0));
    content.map_or(near, |content| near.intersect(content.rounded_out()))
}

impl Entry {
    fn new(key: Key, window: Bounds, batch: u64) -> Self {
        Self {
            key,
            window,
            is_reusable: false,
            users: 1,
            batch,
            last_frame: None,
            bytes: 0,
            prepared: Prepared::default(),
            later_slices: Vec::new(),
        }
    }
}

impl Job {
    fn local(&self) -> Affine {
        Affine::new(self.key.local.map(f64::from_bits))
    }

    fn work(&self) -> u64 {
        self.recording.as_ref().map_or(0, |recording| recording.extent.work.min(u32::MAX.into()))
    }

    /// Whether the job is cut into tasks: it exceeds one thread's `share` of the batch, or has so many draws that a
    /// spatial index may pay.
    fn is_large(&self, share: u64) -> bool {
        let is_heavy = self.work() > share && self.work() >= 3 * WORK_PER_SLICE;
        let has_many = self.recording.as_ref().is_some_and(|it| it.extent.draws >= MANY_COMMANDS as u64);
        self.key.layer_alpha.is_none() && (is_heavy || (has_many && !self.is_fleeting))
    }

    fn window<'a>(&self, (damage, cancellation): Frame<'a>) -> Window<'a> {
        Window::new(
            self.window,
            self.damage_corner.map(|corner| (damage, corner)),
            self.is_fleeting,
            self.key.look,
            cancellation,
        )
    }

    fn tasks<'a>(&'a self, frame: Frame<'a>) -> Result<Tasks<'a>> {
        Tasks::of(self.recording.as_ref().expect("it is large"), self.local(), self.window(frame))
    }

    fn take_old(&mut self) -> Prepared {
        self.result.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn run(&mut self, scratch: &mut Scratch, frame: Frame) {
        let lowering = Lowering::new(scratch, self.take_old(), self.window(frame));
        let local = self.local();
        self.result = match (self.recording.take(), self.key.layer_alpha.map(f32::from_bits)) {
            (clip, Some(alpha)) => lowering.layer_ends(
                clip.as_deref().and_then(Recording::first_shape),
                &crate::scene::LayerStyle {
                    alpha,
                    is_see_through: self.key.is_see_through,
                    is_isolated: self.key.is_isolated,
                    ..Default::default()
                },
                local,
            ),
            (Some(recording), None) => lowering.drawing(&recording, local),
            (None, None) => Ok(Prepared::default()),
        };
    }
}
