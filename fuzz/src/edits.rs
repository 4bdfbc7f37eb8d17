//! The calls that change a canvas, or what it shows.

use touchup::ffi::*;

use crate::host::Host;
use crate::input::Input;
use crate::resources::with_pixels;

impl Host {
    pub fn edit(&mut self, input: &mut Input) {
        let (kind, canvas, chunk) = (input.below(24), self.canvas, input.pick(&self.chunks));
        if kind < 6 {
            let (parent, transform) = (input.maybe(&self.chunks), input.transform());
            let options = &TouchupChunkOptions { parent, transform, ..Default::default() };
            return match kind {
                0 => create!(self.chunks, touchup_canvas_add_group(canvas, options)),
                _ => create!(self.chunks, touchup_canvas_add(canvas, input.pick(&self.scenes), options)),
            };
        }
        match kind {
            6 | 7 => call!(touchup_chunk_replace(chunk, input.pick(&self.scenes))),
            8 => call!(touchup_chunk_set_transform(chunk, input.transform())),
            9 => call!(touchup_chunk_set_opacity(chunk, input.fraction())),
            10 => call!(touchup_chunk_set_visible(chunk, input.below(2) == 0)),
            11 => call!(touchup_chunk_set_snapping(chunk, input.below(4))),
            12 => {
                let (rule, transform) = (input.choice(2), input.transform());
                let options = TouchupClipOptions { rule, transform, ..Default::default() };
                call!(touchup_chunk_set_clip(chunk, input.maybe(&self.paths), &options))
            }
            13 => call!(touchup_chunk_set_clip_rect(chunk, input.bounds())),
            14 => call!(touchup_chunk_set_blend(chunk, input.choice(28))),
            15 => call!(touchup_chunk_set_filter(chunk, input.maybe(&self.filters))),
            16 => call!(touchup_chunk_set_parent(chunk, input.maybe(&self.chunks))),
            17 => call!(touchup_chunk_reorder(chunk, input.choice(4), input.maybe(&self.chunks))),
            18 => call!(touchup_chunk_remove(chunk)),
            19 => call!(touchup_canvas_set_view(canvas, input.transform())),
            20 => call!(touchup_canvas_set_background(canvas, input.color())),
            21 => {
                let (image, [x0, y0, width, height]) =
                    (input.pick(&self.images), [0; 4].map(|_| input.below(12) as i32));
                let rect = TouchupRect { x0, y0, x1: x0 + width, y1: y0 + height };
                return with_pixels(input, |data| _ = call!(touchup_image_update(image, &rect, data)));
            }
            _ => self.tune(input),
        };
    }

    fn tune(&mut self, input: &mut Input) -> bool {
        match input.below(4) {
            0 => {
                let (width, height) = input.size();
                call!(touchup_canvas_resize(self.canvas, width, height))
            }
            1 => {
                let route = touchup_route_name(input.below(16));
                call!(touchup_renderer_set_route(self.renderer, route, input.choice(3)))
            }
            2 => {
                let mut target = TouchupTarget::default();
                call!(touchup_canvas_get_target(self.canvas, &mut target))
                    && call!(touchup_target_invalidate(target, &input.rect(), 1))
            }
            _ => {
                let (point, tolerance, mut hit) = (input.point(), input.length(), TouchupHit::default());
                call!(touchup_canvas_hit_test(
                    self.canvas,
                    point,
                    tolerance,
                    &mut hit,
                    size_of::<TouchupHit>()
                ))
            }
        }
    }
}
