//! The items of one isolated group, as they are collected.
//!
//! Formats have no operators, so a draw that changes what lies under it *wraps* the items so far. An eraser wraps them in a mask.
//! Any other such draw is *deferred*: its box is later cut out of them, and filled with a picture of all that has been drawn.

use std::sync::Arc;

use kurbo::Affine;

use super::{Place, Simplifier, alone};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::export::RasterCause;
use crate::export::plain::{Group, Ink, Item, Shape};
use crate::geometry::{Bounds, FillRule, OwnedShape, Path};
use crate::scene::{Command, CommandRef, Draw, Extent, LayerStyle, MaskMode, Recording};

/// PDFium drops what lies 40 groups deep, and a wrapping can take two. Past this many wrappings, all that is left becomes one picture.
const MAX_WRAPPINGS: u32 = 16;

pub(super) type Area = Arc<(Path, FillRule)>;

pub(super) struct Scope {
    pub items: Vec<Item>,
    pub wrappings: u32,
    place: Place,
    /// The clips that are open, the outermost first. They do not isolate.
    clips: Vec<Area>,
    /// All its draws so far, on the page. It is kept only if some draw may be deferred.
    drawn: Option<Recording>,
    /// The box around the deferred draws, and the first one's cause.
    deferred: Option<(Bounds, RasterCause)>,
    /// Whether the last draw was an eraser, whose mask the next one can share.
    is_erasing: bool,
}

impl Scope {
    pub fn new(extent: Extent, place: &Place) -> Self {
        let drawn = (extent.has_blends || extent.has_backdrops).then(Recording::default);
        Self {
            items: Vec::new(),
            wrappings: 0,
            place: *place,
            clips: Vec::new(),
            drawn,
            deferred: None,
            is_erasing: false,
        }
    }

    pub fn push_clip(&mut self, clip: Area) {
        self.clips.push(clip);
    }

    pub fn pop_clip(&mut self) {
        self.clips.pop();
    }

    /// Whether wrapping can express a blend mode now. `inner` is the most wrappings inside any of its items.
    pub fn can_wrap(&self, blend: BlendMode, inner: u32) -> bool {
        let has_room = self.wrappings + inner < MAX_WRAPPINGS;
        match blend {
            _ if blend.is_eraser() => has_room || self.is_erasing,
            BlendMode::Normal | BlendMode::DestinationOver => has_room,
            _ => false,
        }
    }

    pub fn note(&mut self, command: CommandRef, place: &Place) -> Result<()> {
        let Some(drawn) = &mut self.drawn else { return Ok(()) };
        let clipped = self.clips.iter().rfold(place.around(alone(command)?), |draw, clip| {
            let clip = Some(OwnedShape::new(clip.0.clone(), clip.1, Affine::IDENTITY));
            Draw::Layer {
                content: Recording::of(draw),
                style: Box::new(LayerStyle { clip, ..LayerStyle::default() }),
            }
        });
        drawn.push(Command::new(clipped, 0));
        Ok(())
    }

    pub fn defer(&mut self, command: CommandRef, place: &Place, cause: RasterCause) -> Result<()> {
        let (bounds, _) = self.deferred.get_or_insert((Bounds::EMPTY, cause));
        *bounds = bounds.hull(command.bounds_under(place.transform).intersect(place.visible));
        self.is_erasing = false;
        self.note(command, place)
    }

    pub fn add(&mut self, items: Vec<Item>, blend: BlendMode) -> Result<()> {
        if blend.is_eraser() {
            return self.erase(items);
        }
        self.is_erasing = false;
        if blend == BlendMode::Normal {
            inside(&mut self.items, &self.clips).extend(items);
            return Ok(());
        }
        // The clips go inside the blend, since in SVG they would isolate it.
        let mut clipped = Vec::new();
        inside(&mut clipped, &self.clips).extend(items);
        if blend == BlendMode::DestinationOver {
            self.wrap(|_| {});
            self.items.splice(..0, clipped);
        } else {
            self.items.push(Item::Group(Group { blend, ..Group::of(clipped) }));
        }
        Ok(())
    }

    fn wrap(&mut self, finish: impl FnOnce(&mut Group)) {
        let mut group = Group::isolating(std::mem::take(&mut self.items));
        finish(&mut group);
        self.items.push(Item::Group(group));
        self.wrappings += 1;
    }

    fn erase(&mut self, black: Vec<Item>) -> Result<()> {
        if self.items.is_empty() {
            return Ok(());
        }
        if !std::mem::replace(&mut self.is_erasing, true) {
            let (path, ink) = (Path::rect(self.place.visible.inflated(1.0, 1.0))?, Ink::Color(Color::WHITE));
            let white = Shape {
                path,
                rule: FillRule::NonZero,
                stroke: None,
                transform: Affine::IDENTITY,
                ink,
                tag: 0,
            };
            self.wrap(|group| group.mask = Some((vec![Item::Shape(white)], MaskMode::Luminance)));
        }
        if let [Item::Group(Group { mask: Some((mask, _)), .. })] = &mut self.items[..] {
            inside(mask, &self.clips).extend(black);
        }
        Ok(())
    }
}

/// The list at the end of `items` that lies inside just these clips. Groups are made where there are none yet.
fn inside<'a>(items: &'a mut Vec<Item>, clips: &[Area]) -> &'a mut Vec<Item> {
    clips.iter().fold(items, |items, clip| {
        if !matches!(items.last(), Some(Item::Group(Group { clip: Some(open), .. })) if Arc::ptr_eq(open, clip)) {
            items.push(Item::Group(Group { clip: Some(Arc::clone(clip)), ..Group::of(Vec::new()) }));
        }
        let Some(Item::Group(group)) = items.last_mut() else { unreachable!("the last item is a group") };
        &mut group.items
    })
}

impl Simplifier<'_> {
    /// Puts a picture in the place of a scope's deferred draws.
    #[inline(never)]
    pub(super) fn settle(&mut self, scope: &mut Scope) -> Result<()> {
        let (Some((bounds, cause)), Some(drawn)) = (scope.deferred.take(), &scope.drawn) else {
            return Ok(());
        };
        // On whole units, the border is least likely to show as a seam.
        let Some(bounds) = bounds.non_empty().map(Bounds::rounded_out) else { return Ok(()) };
        let Some(picture) = self.rasterize(Arc::new(drawn.clone()), bounds, &scope.place, cause)? else {
            return Ok(());
        };
        scope.is_erasing = false;
        if picture.pixmap.pixels.as_chunks::<4>().0.iter().any(|pixel| pixel[3] < u8::MAX)
            && !scope.items.is_empty()
        {
            let page = Path::rect(scope.place.visible.hull(bounds).inflated(1.0, 1.0))?;
            let around = page.followed_by(&Path::rect(bounds)?)?;
            scope.wrap(|group| group.clip = Some(Arc::new((around, FillRule::EvenOdd))));
        } else {
            // It nests no deeper, but the count also bounds how often the scope is painted.
            scope.wrappings += 1;
        }
        scope.items.push(Item::Picture(picture));
        Ok(())
    }
}
