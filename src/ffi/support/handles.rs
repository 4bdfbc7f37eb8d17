//! The kinds of handle, and the checks that each use of one gets.

use super::fork;
use super::status::{Failure, Outcome, TouchupStatus, refuse};
use super::table::{self, Table};
use crate::ffi::render::canvas::{SharedCanvas, TouchupCanvas};
use crate::ffi::render::chunk::{PlacedChunk, TouchupChunk};
use crate::ffi::render::dmabuf::TouchupDmabuf;
use crate::ffi::render::frame::{SharedFrame, TouchupFrame};
use crate::ffi::render::renderer::TouchupRenderer;
use crate::ffi::render::target::{HeldTarget, TouchupTarget};
use crate::ffi::render::view::{PlacedView, TouchupView};
use crate::ffi::scene::document::{SharedDocument, TouchupDocument};
use crate::ffi::scene::filter::TouchupFilter;
use crate::ffi::scene::image::TouchupImage;
use crate::ffi::scene::paint::TouchupPaint;
use crate::ffi::scene::path::TouchupPath;
use crate::ffi::scene::recording::{SharedScene, TouchupScene};
use crate::ffi::scene::svg::{SharedSvg, TouchupSvg};
use crate::ffi::text::font::TouchupFont;
use crate::ffi::text::font_collection::TouchupFontCollection;
use crate::ffi::text::paragraph::{SharedParagraph, TouchupParagraph};
use crate::{Dmabuf, Filter, Font, FontCollection, Image, Paint, Path, Renderer};

/// A C handle type, and the cheaply cloned reference that it stands for.
pub(crate) trait Handle: Copy {
    type Held: Clone;
    const KIND: u8;

    fn id(self) -> u64;
    fn from_id(id: u64) -> Self;
    fn wrap(held: Self::Held) -> Object;
    fn unwrap(object: &Object) -> Option<&Self::Held>;
    fn into_held(object: Object) -> Option<Self::Held>;

    fn register(held: Self::Held) -> Self {
        fork::watch();
        let id = TABLE.insert(Self::KIND, Self::wrap(held));
        Self::from_id(id)
    }

    fn get(self, argument: &str) -> Outcome<Self::Held> {
        self.with(argument, Clone::clone)
    }

    /// Uses the object in place. Ending the handle waits for that.
    #[inline(always)]
    fn with<R>(self, argument: &str, work: impl FnOnce(&Self::Held) -> R) -> Outcome<R> {
        let Some(found) = TABLE.find(self.id()) else { return Err(explain(self.id(), Self::KIND, argument)) };
        let Some(held) = Self::unwrap(found.object()) else {
            return Err(explain(self.id(), Self::KIND, argument));
        };
        if NEEDS_THREADS.contains(&Self::KIND) && found.is_inherited() {
            refuse!(WrongOwner, "{argument} was made before fork; a child must create its own renderer");
        }
        Ok(work(held))
    }

    /// As [`Handle::get`], where the null handle means "none".
    #[inline]
    fn get_optional(self, argument: &str) -> Outcome<Option<Self::Held>> {
        (self.id() != 0).then(|| self.get(argument)).transpose()
    }

    /// Ends the handle. Of two threads that race to do so, one gets the object.
    fn release(self, argument: &str) -> Outcome<Self::Held> {
        if NEEDS_THREADS.contains(&Self::KIND) {
            self.with(argument, |_| ())?;
        }
        let removed = (table::kind(self.id()) == Self::KIND).then(|| TABLE.remove(self.id())).flatten();
        removed.and_then(Self::into_held).ok_or_else(|| explain(self.id(), Self::KIND, argument))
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

            fn into_held(object: Object) -> Option<$held> {
                if let Object::$variant(held) = object { Some(held) } else { None }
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
    13 Dmabuf: TouchupDmabuf => Dmabuf,
    16 FontCollection: TouchupFontCollection => FontCollection,
    17 Paragraph: TouchupParagraph => SharedParagraph,
    25 Document: TouchupDocument => SharedDocument,
    24 Svg: TouchupSvg => SharedSvg,
    8 Scene: TouchupScene => SharedScene,
}

/// The kinds that hold a renderer.
const NEEDS_THREADS: [u8; 6] = [
    TouchupRenderer::KIND,
    TouchupTarget::KIND,
    TouchupCanvas::KIND,
    TouchupChunk::KIND,
    TouchupView::KIND,
    TouchupDmabuf::KIND,
];

#[cold]
fn explain(id: u64, expected_kind: u8, argument: &str) -> Failure {
    let kind = table::kind(id);
    let (status, problem) = match kind_name(kind) {
        _ if id == 0 => (TouchupStatus::NullHandle, "is the null handle".into()),
        None => (TouchupStatus::StaleHandle, format!("({id:#x}) is not a handle that Touchup made")),
        Some(name) if kind != expected_kind => (TouchupStatus::WrongKind, format!("is a {name}")),
        Some(_) => (TouchupStatus::StaleHandle, "has been destroyed or removed".into()),
    };
    let expected = kind_name(expected_kind).unwrap_or("handle");
    Failure { status, message: format!("{argument} {problem}; it must be a live {expected}") }
}

static TABLE: Table<Object> = Table::new();
