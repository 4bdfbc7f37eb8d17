//! Records a workload's ops into Touchup's scenes.

use std::ptr::null;

use anyhow::Result;
use kurbo::{Affine, BezPath, PathEl, Point};
use touchup::ffi::*;

use super::handles::{Owned, check, output};
use crate::workload::{Chunk, Gradient, Label, Op, Rgba, SPRITE_SIDE, Workload, sprite_pixels};

pub struct Recorder {
    font: Owned<TouchupFont>,
    sprite: Owned<TouchupImage>,
    verbs: Vec<u8>,
    points: Vec<TouchupPoint>,
    glyph_ids: Vec<u32>,
}

pub fn new_scene() -> Result<Owned<TouchupScene>> {
    // SAFETY: the out-pointer is a reference.
    Owned::new(|out| unsafe { touchup_scene_create(out) }, touchup_scene_destroy)
}

pub fn color(rgba: Rgba) -> TouchupColor {
    let [r, g, b, a] = rgba.map(|level| f32::from(level) / 255.0);
    TouchupColor { r, g, b, a }
}

fn gradient(from: Rgba, Gradient { line: [x0, y0, x1, y1], to }: Gradient) -> Result<Owned<TouchupPaint>> {
    let stops = [(0.0, from), (1.0, to)].map(|(offset, rgba)| TouchupStop { offset, color: color(rgba) });
    let [start, end] = [(x0, y0), (x1, y1)].map(|(x, y)| TouchupPoint { x, y });
    // SAFETY: the pointer and the count are an array's, and null options are the defaults.
    let create = |out: &mut _| unsafe {
        touchup_paint_create_linear_gradient(start, end, stops.as_ptr(), stops.len(), null(), out)
    };
    Owned::new(create, touchup_paint_destroy)
}

/// A shadow 2 px to the right and down.
pub fn shadow(sigma: f64) -> Result<Owned<TouchupFilter>> {
    let (offset, color) = (TouchupPoint { x: 2.0, y: 2.0 }, color([0, 0, 0, 160]));
    // SAFETY: the out-pointer is a reference.
    Owned::new(
        |out| unsafe { touchup_filter_create_drop_shadow(offset, sigma, color, out) },
        touchup_filter_destroy,
    )
}

impl Recorder {
    pub fn new(workload: &Workload) -> Result<Self> {
        let bytes = workload.font.as_slice();
        // SAFETY: the pointer and the length are a slice's.
        let create = |out: &mut _| unsafe { touchup_font_create(bytes.as_ptr().cast(), bytes.len(), 0, out) };
        let font = Owned::new(create, touchup_font_destroy)?;
        let (pixels, side) = (sprite_pixels(), SPRITE_SIDE.into());
        let alpha = TouchupAlphaMode::Premultiplied as u32;
        let data = TouchupImageData {
            pixels: pixels.as_ptr().cast(),
            length: pixels.len(),
            alpha,
            ..Default::default()
        };
        // SAFETY: the data describes a vector that outlives the call.
        let sprite =
            Owned::new(|out| unsafe { touchup_image_create(side, side, &data, out) }, touchup_image_destroy)?;
        Ok(Self { font, sprite, verbs: Vec::new(), points: Vec::new(), glyph_ids: Vec::new() })
    }

    /// Appends ops to a scene. Each path goes in as arrays, so Touchup has never seen it before.
    pub fn record(&mut self, scene: TouchupScene, ops: &[Op], transform: Affine) -> Result<()> {
        let (outer, transform) = (transform, transform.into());
        let fill = TouchupFillOptions { transform, ..Default::default() };
        let (cap, join) = (TouchupCap::Round as u32, TouchupJoin::Round as u32);
        let stroke = TouchupStrokeOptions { cap, join, transform, ..Default::default() };
        let text = TouchupTextOptions { transform, ..Default::default() };
        for op in ops {
            // SAFETY: the arrays that `path` and `glyphs` point to stay as they are until the next op.
            check(unsafe {
                match op {
                    Op::Circle { color: rgba, x, y, radius } => touchup_scene_fill_circle(
                        scene,
                        TouchupPoint { x: *x, y: *y },
                        *radius,
                        color(*rgba),
                        &fill,
                    ),
                    Op::Sprite(sprite) => {
                        let options = TouchupImageOptions {
                            transform: (outer * sprite.transform()).into(),
                            ..Default::default()
                        };
                        let area = TouchupBounds {
                            x0: 0.0,
                            y0: 0.0,
                            x1: SPRITE_SIDE.into(),
                            y1: SPRITE_SIDE.into(),
                        };
                        touchup_scene_draw_image(scene, self.sprite.handle, area, &options)
                    }
                    Op::Fill { color: rgba, path, gradient: Some(given) } => {
                        let paint = gradient(*rgba, *given)?;
                        touchup_scene_fill(
                            scene,
                            &self.path(path),
                            color([255; 4]),
                            &TouchupFillOptions { paint: paint.handle, ..fill },
                        )
                    }
                    Op::Fill { color: rgba, path, gradient: None } => {
                        touchup_scene_fill(scene, &self.path(path), color(*rgba), &fill)
                    }
                    Op::Stroke { color: rgba, width, path } => {
                        touchup_scene_stroke(scene, &self.path(path), color(*rgba), *width, &stroke)
                    }
                    Op::Text(label) => {
                        let (run, size) = (self.glyphs(label), label.size.into());
                        touchup_scene_draw_glyphs(
                            scene,
                            self.font.handle,
                            size,
                            &run,
                            color(label.color),
                            &text,
                        )
                    }
                }
            })?;
        }
        Ok(())
    }

    /// Records a chunk. Returns the clip that it must still be given, if any.
    pub fn record_chunk(&mut self, scene: TouchupScene, chunk: &Chunk) -> Result<Option<Owned<TouchupPath>>> {
        let mut clip = chunk.clip.as_ref().map(|clip| self.create_path(clip)).transpose()?;
        if let Some(sigma) = chunk.backdrop_blur {
            // SAFETY: the out-pointer is a reference.
            let blur =
                Owned::new(|out| unsafe { touchup_filter_create_blur(sigma, out) }, touchup_filter_destroy)?;
            let path = clip.take();
            let clip = path.as_ref().map(|path| path.handle).unwrap_or_default();
            let layer = TouchupLayerOptions { clip, backdrop: blur.handle, ..Default::default() };
            // SAFETY: the options are a reference.
            check(unsafe { touchup_scene_push_layer(scene, &layer) })?;
        }
        self.record(scene, &chunk.ops, Affine::IDENTITY).map(|()| clip)
    }

    fn create_path(&mut self, path: &BezPath) -> Result<Owned<TouchupPath>> {
        let data = self.path(path);
        // SAFETY: the arrays that `data` points to stay as they are during the call.
        Owned::new(|out| unsafe { touchup_path_create(&data, out) }, touchup_path_destroy)
    }

    /// Shapes the ops' text and throws the result away, so that shaping can be timed apart.
    pub fn shape(&self, ops: &[Op]) -> Result<()> {
        for op in ops {
            if let Op::Text(Label { size, text, .. }) = op {
                let (font, size) = (self.font.handle, f64::from(*size));
                // SAFETY: the pointer and the length are a string's.
                output(|out| unsafe {
                    touchup_font_measure(font, size, text.as_ptr().cast(), text.len(), out)
                })?;
            }
        }
        Ok(())
    }

    fn path(&mut self, path: &BezPath) -> TouchupPathData {
        self.verbs.clear();
        self.points.clear();
        for element in path.elements() {
            let (verb, points): (_, &[Point]) = match *element {
                PathEl::MoveTo(end) => (TouchupVerb::Move, &[end]),
                PathEl::LineTo(end) => (TouchupVerb::Line, &[end]),
                PathEl::QuadTo(control, end) => (TouchupVerb::Quad, &[control, end]),
                PathEl::CurveTo(first, second, end) => (TouchupVerb::Cubic, &[first, second, end]),
                PathEl::ClosePath => (TouchupVerb::Close, &[]),
            };
            self.verbs.push(verb as u8);
            self.points.extend(points.iter().map(|&Point { x, y }| TouchupPoint { x, y }));
        }
        TouchupPathData {
            verbs: self.verbs.as_ptr(),
            verb_count: self.verbs.len(),
            points: self.points.as_ptr(),
            point_count: self.points.len(),
            ..Default::default()
        }
    }

    fn glyphs(&mut self, label: &Label) -> TouchupGlyphRun {
        self.glyph_ids.clear();
        self.glyph_ids.extend(label.glyphs.iter().map(|glyph| glyph.id));
        self.points.clear();
        self.points
            .extend(label.glyphs.iter().map(|glyph| TouchupPoint { x: glyph.x.into(), y: glyph.y.into() }));
        let (ids, positions) = (self.glyph_ids.as_ptr(), self.points.as_ptr());
        TouchupGlyphRun { count: label.glyphs.len(), ids, positions, ..Default::default() }
    }
}
