//! The one table of handles.
//!
//! An id is `kind << 56 | generation << 32 | index`. The table's lock is held only to copy a
//! reference in or out: never during a call's work, and never while an object is dropped.

use parking_lot::RwLock;

use super::fork;
use super::status::{Failure, Outcome, TouchupStatus, refuse};
use crate::ffi::render::canvas::{SharedCanvas, TouchupCanvas};
use crate::ffi::render::chunk::{PlacedChunk, TouchupChunk};
use crate::ffi::render::frame::{SharedFrame, TouchupFrame};
use crate::ffi::render::renderer::TouchupRenderer;
use crate::ffi::render::target::{HeldTarget, TouchupTarget};
use crate::ffi::render::view::{PlacedView, TouchupView};
use crate::ffi::scene::filter::TouchupFilter;
use crate::ffi::scene::image::TouchupImage;
use crate::ffi::scene::paint::TouchupPaint;
use crate::ffi::scene::path::TouchupPath;
use crate::ffi::scene::recording::{SharedScene, TouchupScene};
use crate::ffi::scene::svg::{SharedSvg, TouchupSvg};
use crate::ffi::text::font::TouchupFont;
use crate::ffi::text::font_collection::TouchupFontCollection;
use crate::ffi::text::paragraph::{SharedParagraph, TouchupParagraph};
use crate::{Filter, Font, FontCollection, Image, Paint, Path, Renderer};

const KIND_SHIFT: u32 = 56;
const GENERATION_SHIFT: u32 = 32;
const LAST_GENERATION: u32 = (1 << (KIND_SHIFT - GENERATION_SHIFT)) - 1;

/// A C handle type, and the cheaply cloned reference that it stands for.
pub(crate) trait Handle: Copy {
    type Held: Clone;
    const KIND: u8;

    fn id(self) -> u64;
    fn from_id(id: u64) -> Self;
    fn wrap(held: Self::Held) -> Object;
    fn unwrap(object: &Object) -> Option<&Self::Held>;

    fn register(held: Self::Held) -> Self {
        fork::watch();
        let id = TABLE.write().insert(Self::KIND, Self::wrap(held));
        Self::from_id(id)
    }

    fn get(self, argument: &str) -> Outcome<Self::Held> {
        let table = TABLE.read();
        let held = table
            .get(self.id())
            .and_then(Self::unwrap)
            .ok_or_else(|| explain(self.id(), Self::KIND, argument))?;
        if NEEDS_THREADS.contains(&Self::KIND) && table.is_inherited(self.id()) {
            refuse!(WrongOwner, "{argument} was made before fork; a child must create its own renderer");
        }
        Ok(held.clone())
    }

    /// As [`Handle::get`], where the null handle means "none".
    fn get_optional(self, argument: &str) -> Outcome<Option<Self::Held>> {
        (self.id() != 0).then(|| self.get(argument)).transpose()
    }

    /// Ends the handle. Of two threads that race to do so, one gets the object.
    fn release(self, argument: &str) -> Outcome<Self::Held> {
        let held = self.get(argument)?;
        let removed = TABLE.write().remove(self.id());
        removed.map(|_| held).ok_or_else(|| explain(self.id(), Self::KIND, argument))
    }
}

macro_rules! kinds {
    ($($kind:literal $variant:ident: $handle:ident => $held:ty,)*) => {
        pub(crate) enum Object {
            $($variant($held),)*
        }

        fn kind_name(kind: u8) -> Option<&'static str> {
            match kind {
                $($kind => Some(stringify!($handle)),)*
                _ => None,
            }
        }

        $(impl Handle for $handle {
            type Held = $held;
            const KIND: u8 = $kind;

            fn id(self) -> u64 {
                self.id
            }

            fn from_id(id: u64) -> Self {
                Self { id }
            }

            fn wrap(held: $held) -> Object {
                Object::$variant(held)
            }

            fn unwrap(object: &Object) -> Option<&$held> {
                if let Object::$variant(held) = object { Some(held) } else { None }
            }
        })*
    };
}

kinds! {
    1 Renderer: TouchupRenderer => Renderer,
    2 Target: TouchupTarget => HeldTarget,
    3 Frame: TouchupFrame => SharedFrame,
    4 Canvas: TouchupCanvas => SharedCanvas,
    5 Chunk: TouchupChunk => PlacedChunk,
    6 Path: TouchupPath => Path,
    7 Font: TouchupFont => Font,
    9 Image: TouchupImage => Image,
    10 Paint: TouchupPaint => Paint,
    11 Filter: TouchupFilter => Filter,
    12 View: TouchupView => PlacedView,
    16 FontCollection: TouchupFontCollection => FontCollection,
    17 Paragraph: TouchupParagraph => SharedParagraph,
    24 Svg: TouchupSvg => SharedSvg,
    8 Scene: TouchupScene => SharedScene,
}

/// The kinds that hold a renderer.
const NEEDS_THREADS: [u8; 5] =
    [TouchupRenderer::KIND, TouchupTarget::KIND, TouchupCanvas::KIND, TouchupChunk::KIND, TouchupView::KIND];

#[cold]
fn explain(id: u64, expected_kind: u8, argument: &str) -> Failure {
    let kind = (id >> KIND_SHIFT) as u8;
    let (status, problem) = match kind_name(kind) {
        _ if id == 0 => (TouchupStatus::NullHandle, "is the null handle".into()),
        None => (TouchupStatus::StaleHandle, format!("({id:#x}) is not a handle that Touchup made")),
        Some(name) if kind != expected_kind => (TouchupStatus::WrongKind, format!("is a {name}")),
        Some(_) => (TouchupStatus::StaleHandle, "has been destroyed or removed".into()),
    };
    let expected = kind_name(expected_kind).unwrap_or("handle");
    Failure { status, message: format!("{argument} {problem}; it must be a live {expected}") }
}

static TABLE: RwLock<Table<Object>> = RwLock::new(Table::new());

struct Table<T> {
    slots: Vec<Slot<T>>,
    vacant: Vec<u32>,
}

struct Slot<T> {
    /// The id of the newest handle to this slot.
    id: u64,
    object: Option<T>,
    /// The forks so far when it was filled.
    forks: u32,
}

impl<T> Table<T> {
    const fn new() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }

    fn insert(&mut self, kind: u8, object: T) -> u64 {
        let index = self.vacant.pop().unwrap_or_else(|| {
            let index = u32::try_from(self.slots.len()).expect("memory runs out before 2^32 handles do");
            self.slots.push(Slot { id: 0, object: None, forks: 0 });
            index
        });
        let slot = &mut self.slots[index as usize];
        let generation = u64::from(generation(slot.id) + 1);
        let id = u64::from(kind) << KIND_SHIFT | generation << GENERATION_SHIFT | u64::from(index);
        *slot = Slot { id, object: Some(object), forks: fork::count() };
        id
    }

    fn get(&self, id: u64) -> Option<&T> {
        self.slots.get(index(id) as usize).filter(|slot| slot.id == id)?.object.as_ref()
    }

    /// Whether a live object belongs to the process that this one was forked from.
    fn is_inherited(&self, id: u64) -> bool {
        self.slots[index(id) as usize].forks != fork::count()
    }

    fn remove(&mut self, id: u64) -> Option<T> {
        let object = self.slots.get_mut(index(id) as usize).filter(|slot| slot.id == id)?.object.take()?;
        // A slot out of generations is retired, so that no id is ever issued twice.
        if generation(id) < LAST_GENERATION {
            self.vacant.push(index(id));
        }
        Some(object)
    }
}

fn index(id: u64) -> u32 {
    id as u32
}

fn generation(id: u64) -> u32 {
    (id >> GENERATION_SHIFT) as u32 & LAST_GENERATION
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_slot_does_not_answer_to_its_old_id() {
        let mut table = Table::new();
        let old = table.insert(1, "old");
        assert_eq!(table.remove(old), Some("old"));
        let new = table.insert(1, "new");
        assert_eq!(index(new), index(old));
        assert_eq!((table.get(old), table.get(new)), (None, Some(&"new")));
        assert_eq!(table.remove(old), None);
    }

    #[test]
    fn a_slot_out_of_generations_is_retired() {
        let mut table = Table::new();
        for _ in 0..LAST_GENERATION {
            let id = table.insert(1, ());
            assert_eq!((index(id), id >> KIND_SHIFT), (0, 1));
            table.remove(id);
        }
        assert_eq!(index(table.insert(1, ())), 1);
    }
}
