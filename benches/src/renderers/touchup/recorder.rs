//! Records a workload's ops into Touchup's scenes.

use anyhow::Result;
use kurbo::{Affine, BezPath, PathEl, Point};
use touchup::ffi::*;

use super::handles::{Owned, check, output};
use crate::workload::{Chunk, Label, Op, Rgba, Workload};

pub struct Recorder {
    font: Owned<TouchupFont>,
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

impl Recorder {
    pub fn new(workload: &Workload) -> Result<Self> {
        let bytes = workload.font.as_slice();
        // SAFETY: the pointer and the length are a slice's.
        let create = |out: &mut _| unsafe { touchup_font_create(bytes.as_ptr().cast(), bytes.len(), 0, out) };
        let font = Owned::new(create, touchup_font_destroy)?;
        Ok(Self { font, verbs: Vec::new(), points: Vec::new(), glyph_ids: Vec::new() })
    }

    /// Appends ops to a scene. Each path goes in as arrays, so Touchup has never seen it before.
    pub fn record(&mut self, scene: TouchupScene, ops: &[Op], transform: Affine) -> Result<()> {
        let transform = transform.into();
        let fill = TouchupFillOptions { transform, ..Default::default() };
        let (cap, join) = (TouchupCap::Round as u32, TouchupJoin::Round as u32);
        let stroke = TouchupStrokeOptions { cap, join, transform, ..Default::default() };
        let text = TouchupTextOptions { transform, ..Default::default() };
        for op in ops {
            // SAFETY: the arrays that `path` and `glyphs` point to stay as they are until the next op.
            check(unsafe {
                match op {
                    Op::Fill { color: rgba, path } => {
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
