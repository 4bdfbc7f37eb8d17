//! Counts the updates of all images, so that one number says what a canvas has seen, and remembers which images the
//! latest updates were of.
//!
//! It takes no lock, which a forked child could find held.

use std::sync::atomic::{AtomicU64, Ordering};

/// The low bits of an image's id. Two images that share them only cost each other a needless check.
pub(crate) type ShortId = u32;

const REMEMBERED: u64 = 4096;

static NOW: AtomicU64 = AtomicU64::new(1);

/// A ring of updates. Each has the low half of its moment above its image's id.
static UPDATES: [AtomicU64; REMEMBERED as usize] = [const { AtomicU64::new(0) }; REMEMBERED as usize];

fn slot(moment: u64) -> &'static AtomicU64 {
    &UPDATES[(moment % REMEMBERED) as usize]
}

/// The moment of the last update of any image.
pub(crate) fn now() -> u64 {
    NOW.load(Ordering::SeqCst)
}

/// Returns the moment of a new update.
pub(super) fn advance(image: ShortId) -> u64 {
    let moment = NOW.fetch_add(1, Ordering::SeqCst) + 1;
    slot(moment).store(moment << 32 | u64::from(image), Ordering::SeqCst);
    moment
}

/// The images that were updated after the moment `seen`, and up to `now`. `None` if an update is no longer in the ring,
/// or another thread has yet to put it there.
pub(crate) fn updated_between(seen: u64, now: u64) -> Option<Vec<ShortId>> {
    if now - seen > REMEMBERED {
        return None;
    }
    let image_at = |moment: u64| {
        let update = slot(moment).load(Ordering::SeqCst);
        ((update >> 32) as u32 == moment as u32).then_some(update as ShortId)
    };
    let mut images = (seen.max(1) + 1..=now).map(image_at).collect::<Option<Vec<_>>>()?;
    images.sort_unstable();
    images.dedup();
    Some(images)
}
