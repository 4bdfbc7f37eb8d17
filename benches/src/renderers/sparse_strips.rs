//! What `vello_cpu` and `vello_gpu` share.
//!
//! Neither has a recording that can be placed again: their drawing calls rasterise at once, so
//! those are part of the frame. What the host records is its own list of ops for each chunk.

use crate::stage::Stage;
use crate::workload::{Frame, Op};

pub struct DisplayLists(pub Vec<Vec<Op>>);

impl DisplayLists {
    pub fn new(stage: &Stage) -> Self {
        Self(stage.chunks.iter().map(|chunk| chunk.ops.clone()).collect())
    }

    pub fn record(&mut self, frame: &Frame) {
        for replace in &frame.replace {
            self.0[replace.chunk].clone_from(&replace.content.ops);
        }
    }
}

/// Draws a peer's sheet into its context. The two contexts have the same methods, but no common trait.
macro_rules! draw_sheet {
    ($peer:ident, $glyph:path) => {{
        use $crate::renderers::vello::{color, gradient, round_stroke};
        use $crate::workload::{Op, SPRITE_SIDE};
        use $glyph as Glyph;

        let (context, mut circle) = (&mut $peer.context, kurbo::BezPath::new());
        for patch in &$peer.sheet.patches {
            if patch.needs_clip {
                context.reset_transform();
                context.push_clip_rect(&patch.on_sheet);
            }
            for &(chunk, transform) in &patch.chunks {
                context.set_transform(transform);
                for op in &$peer.lists.0[chunk] {
                    match op {
                        Op::Circle { color: rgba, x, y, radius } => {
                            context.set_paint(color(*rgba));
                            circle.truncate(0);
                            circle.extend(kurbo::Shape::path_elements(
                                &kurbo::Circle::new((*x, *y), *radius),
                                0.1,
                            ));
                            context.fill_path(&circle);
                        }
                        Op::Sprite(sprite) => {
                            context.set_paint($peer.sprite.clone());
                            context.set_transform(transform * sprite.transform());
                            context.fill_rect(&kurbo::Rect::new(
                                0.0,
                                0.0,
                                SPRITE_SIDE.into(),
                                SPRITE_SIDE.into(),
                            ));
                            context.set_transform(transform);
                        }
                        Op::Fill { color: rgba, path, gradient: given } => {
                            match given {
                                Some(given) => context.set_paint(gradient(*rgba, *given)),
                                None => context.set_paint(color(*rgba)),
                            }
                            context.fill_path(path);
                        }
                        Op::Stroke { color: rgba, width, path } => {
                            context.set_paint(color(*rgba));
                            context.set_stroke(round_stroke(*width));
                            context.stroke_path(path);
                        }
                        Op::Text(label) => {
                            context.set_paint(color(label.color));
                            let glyphs = label.glyphs.iter().map(|g| Glyph { id: g.id, x: g.x, y: g.y });
                            let run = context.glyph_run(&mut $peer.resources, &$peer.font);
                            run.font_size(label.size).hint(false).fill_glyphs(glyphs)?;
                        }
                    }
                }
            }
            if patch.needs_clip {
                context.pop_clip();
            }
        }
    }};
}
pub(super) use draw_sheet;
