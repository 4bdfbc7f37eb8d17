//! `touchup_scene_walk`.

use std::ffi::{c_char, c_void};

use super::blend::{TouchupBlendMode, TouchupMaskMode};
use super::document::{TouchupDocumentOptions, TouchupRasterCause, document_options};
use super::paint::TouchupStop;
use super::path::{TouchupFillRule, TouchupPath};
use super::recording::TouchupScene;
use super::shapes::{TouchupCap, TouchupJoin};
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupColor, TouchupPoint, TouchupTransform};
use crate::ffi::text::font::{TouchupFont, TouchupGlyph};
use crate::plain::{Group, Ink, Item, Picture, Shape, Text};
use crate::{Color, GradientShape, Path, Point};

/// What a step of a walk is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupStepKind {
    /// `path` is filled by `rule` with the ink.
    Fill = 0,
    /// `path` is stroked with the ink.
    Stroke = 1,
    /// One line of `glyphs` is filled with the ink.
    Text = 2,
    /// `pixels` are drawn.
    Image = 3,
    /// A group starts. At its end it is masked, faded by `opacity`, clipped to any `path` by `rule`, and
    /// blended.
    Push = 4,
    /// The open group's content is complete, and the steps up to its end draw its mask.
    Mask = 5,
    /// The open group ends.
    Pop = 6,
}

/// What a step is painted with.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupInk {
    /// `color`.
    Color = 0,
    /// A padded gradient from `start` to `end`.
    Linear = 1,
    /// A padded gradient between the circles around them.
    Radial = 2,
}

/// One step of a walk. Its handles and pointers end when the callback returns, and it must not destroy them.
/// Fields that its kind does not use are zero, or the identity. Later versions add fields at the end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupStep {
    /// A TouchupStepKind.
    pub kind: u32,
    /// A TouchupFillRule.
    pub rule: u32,
    /// The draw's tag, or that of the nearest tagged draw around it.
    pub tag: u64,
    /// What is filled or stroked, or a group's clip.
    pub path: TouchupPath,
    /// From the path, the glyphs or the pixels to the scene. Transforms do not nest.
    pub transform: TouchupTransform,
    /// A TouchupInk.
    pub ink: u32,
    /// A group's, from 0 to 1.
    pub opacity: f32,
    /// The ink's colour.
    pub color: TouchupColor,
    /// A gradient's stops, whose colours mix straight.
    pub stops: *const TouchupStop,
    /// The number of `stops`.
    pub stop_count: usize,
    /// Where the gradient starts.
    pub start: TouchupPoint,
    /// Where it ends.
    pub end: TouchupPoint,
    /// The radius of its first circle.
    pub start_radius: f64,
    /// The radius of its last.
    pub end_radius: f64,
    /// From the gradient's coordinates to the scene's.
    pub ink_transform: TouchupTransform,
    /// A stroke's width.
    pub width: f64,
    /// Its longest miter, in widths.
    pub miter_limit: f64,
    /// A TouchupCap.
    pub cap: u32,
    /// A TouchupJoin.
    pub join: u32,
    /// The lengths of its dashes and gaps.
    pub dash: *const f64,
    /// The number of those lengths.
    pub dash_count: usize,
    /// How far into them each subpath starts.
    pub dash_offset: f64,
    /// A text's font.
    pub font: TouchupFont,
    /// The size of its em.
    pub font_size: f64,
    /// Its glyphs, from left to right.
    pub glyphs: *const TouchupGlyph,
    /// The number of `glyphs`.
    pub glyph_count: usize,
    /// What they stand for, in reading order. It has no NUL.
    pub text: *const c_char,
    /// The bytes of `text`.
    pub text_length: usize,
    /// An image's straight RGBA8, without padding. Each draw of one image has the same address.
    pub pixels: *const u8,
    /// Its columns.
    pub image_width: u32,
    /// Its rows.
    pub image_height: u32,
    /// 0 if its enlarged pixels are to stay squares.
    pub smooth: u32,
    /// 1 if it stands for a part of the scene that no other step can express.
    pub rasterized: u32,
    /// A TouchupRasterCause, if it does.
    pub cause: u32,
    /// A TouchupBlendMode for a group, which is never an operator.
    pub blend: u32,
    /// 1 if the group must start on nothing. If not, it may.
    pub isolated: u32,
    /// A TouchupMaskMode.
    pub mask_mode: u32,
}

/// Takes one step of a walk, and returns 0 to go on. It may call Touchup.
pub type TouchupStepCallback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, step: *const TouchupStep) -> u32>;

struct Visitor<'a>(&'a dyn Fn(&TouchupStep) -> u32);

fn point(Point { x, y }: Point) -> TouchupPoint {
    TouchupPoint { x, y }
}

fn step(kind: TouchupStepKind) -> TouchupStep {
    TouchupStep { kind: kind as u32, ..TouchupStep::default() }
}

impl Visitor<'_> {
    fn items(&self, items: &[Item]) -> Outcome {
        items.iter().try_for_each(|item| match item {
            Item::Shape(shape) => self.shape(shape),
            Item::Text(text) => self.text(text),
            Item::Picture(picture) => self.picture(picture),
            Item::Group(group) => {
                self.push(group)?;
                self.items(&group.items)?;
                if let Some((items, mode)) = &group.mask {
                    self.mark(TouchupStepKind::Mask, TouchupMaskMode::encode(*mode))?;
                    self.items(items)?;
                }
                self.mark(TouchupStepKind::Pop, 0)
            }
        })
    }

    fn visit(&self, mut step: TouchupStep, path: Option<&Path>, ink: Option<&Ink>) -> Outcome {
        let mut stops = Vec::new();
        if let Some(Ink::Gradient(gradient)) = ink {
            let (gradient, transform) = &**gradient;
            stops.extend(
                gradient.stops.iter().map(|it| TouchupStop { offset: it.offset, color: it.color.into() }),
            );
            (step.stops, step.stop_count, step.ink_transform) =
                (stops.as_ptr(), stops.len(), (*transform).into());
            if let GradientShape::Linear { start, end } | GradientShape::Radial { start, end, .. } =
                gradient.shape
            {
                (step.ink, step.start, step.end) = (TouchupInk::Linear as u32, point(start), point(end));
            }
            if let GradientShape::Radial { start_radius, end_radius, .. } = gradient.shape {
                (step.ink, step.start_radius, step.end_radius) =
                    (TouchupInk::Radial as u32, start_radius, end_radius);
            }
        }
        step.color = if let Some(&Ink::Color(color)) = ink { color } else { Color::TRANSPARENT }.into();
        step.path = path.cloned().map(TouchupPath::register).unwrap_or_default();
        let answer = (self.0)(&step);
        // Either may be null.
        drop((step.path.release("path"), step.font.release("font")));
        if answer != 0 {
            refuse!(Cancelled, "callback returned {answer}");
        }
        Ok(())
    }

    #[inline(never)]
    fn mark(&self, kind: TouchupStepKind, mask_mode: u32) -> Outcome {
        self.visit(TouchupStep { mask_mode, ..step(kind) }, None, None)
    }

    #[inline(never)]
    fn push(&self, Group { clip, alpha, blend, is_isolated, .. }: &Group) -> Outcome {
        let step = TouchupStep {
            rule: clip.as_ref().map_or(0, |clip| TouchupFillRule::encode(clip.1)),
            opacity: *alpha,
            blend: TouchupBlendMode::encode(*blend),
            isolated: (*is_isolated).into(),
            ..step(TouchupStepKind::Push)
        };
        self.visit(step, clip.as_ref().map(|clip| &clip.0), None)
    }

    #[inline(never)]
    fn shape(&self, Shape { path, rule, stroke, transform, ink, tag }: &Shape) -> Outcome {
        let mut step = TouchupStep {
            rule: TouchupFillRule::encode(*rule),
            tag: *tag,
            transform: (*transform).into(),
            ..step(TouchupStepKind::Fill)
        };
        if let Some(stroke) = stroke {
            (step.kind, step.width, step.miter_limit) =
                (TouchupStepKind::Stroke as u32, stroke.width, stroke.miter_limit);
            (step.cap, step.join) = (TouchupCap::encode(stroke.cap), TouchupJoin::encode(stroke.join));
            if let Some(dash) = &stroke.dash {
                (step.dash, step.dash_count, step.dash_offset) =
                    (dash.lengths().as_ptr(), dash.lengths().len(), dash.offset());
            }
        }
        self.visit(step, Some(path), Some(ink))
    }

    #[inline(never)]
    fn text(&self, text: &Text) -> Outcome {
        let glyphs = Vec::from_iter(
            text.glyphs
                .iter()
                .map(|it| TouchupGlyph { id: it.id, position: TouchupPoint { x: it.x, y: it.y } }),
        );
        let step = TouchupStep {
            tag: text.tag,
            transform: text.transform.into(),
            font: TouchupFont::register(text.font.clone()),
            font_size: text.size,
            glyphs: glyphs.as_ptr(),
            glyph_count: glyphs.len(),
            text: text.text.as_ptr().cast(),
            text_length: text.text.len(),
            ..step(TouchupStepKind::Text)
        };
        self.visit(step, None, Some(&text.ink))
    }

    #[inline(never)]
    fn picture(&self, Picture { pixmap, transform, is_smooth, cause, tag }: &Picture) -> Outcome {
        let step = TouchupStep {
            tag: *tag,
            transform: (*transform).into(),
            pixels: pixmap.pixels.as_ptr(),
            image_width: pixmap.size[0],
            image_height: pixmap.size[1],
            smooth: (*is_smooth).into(),
            rasterized: cause.is_some().into(),
            cause: cause.map_or(0, TouchupRasterCause::encode),
            ..step(TouchupStepKind::Image)
        };
        self.visit(step, None, None)
    }
}

/// Calls `callback` for each of the plain draws that a scene reduces to within its size, from back to front,
/// so that a host can write a format of its own. If that returns other than 0, the walk ends with
/// TOUCHUP_STATUS_CANCELLED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_walk(
    scene: TouchupScene,
    options: *const TouchupDocumentOptions,
    callback: TouchupStepCallback,
    user_data: *mut c_void,
) -> TouchupStatus {
    guard(|| {
        let scene = scene.snapshot("scene")?;
        let Some(callback) = callback else {
            refuse!(NullPointer, "callback is NULL; it must be a function")
        };
        // SAFETY: the caller keeps the pointer contract.
        let page = scene.walk(&unsafe { document_options(options) }?)?;
        // SAFETY: the host vouches for its callback, and the step outlives the call.
        Visitor(&|step| unsafe { callback(user_data, step) }).items(&page.items)
    })
}
