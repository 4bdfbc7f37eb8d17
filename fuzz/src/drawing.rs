//! The calls that record into a scene.

use touchup::ffi::*;

use crate::host::Host;
use crate::input::Input;

impl Host {
    pub fn draw(&mut self, input: &mut Input) {
        let (kind, scene, transform) = (input.below(16), input.pick(&self.scenes), input.transform());
        match kind {
            0..6 => self.draw_shape(input, scene, transform),
            6 => {
                let (font, size, origin) = (input.pick(&self.fonts), input.number(), input.point());
                let letters = input.list(5, |input| b'a' + input.below(26) as u8);
                let (text, length, paint) =
                    (letters.as_ptr().cast(), letters.len(), input.maybe(&self.paints));
                let options = TouchupTextOptions { transform, paint, ..Default::default() };
                call!(touchup_scene_draw_text(
                    scene,
                    font,
                    size,
                    text,
                    length,
                    origin,
                    input.color(),
                    &options
                ));
            }
            7 => {
                let (sampling, opacity) = (input.choice(3), input.fraction());
                let options = TouchupImageOptions { sampling, opacity, transform, ..Default::default() };
                call!(touchup_scene_draw_image(scene, input.pick(&self.images), input.bounds(), &options));
            }
            8 => {
                let (rect, radius, sigma) = (input.bounds(), input.length(), input.length());
                let options = TouchupBoxShadowOptions { transform, ..Default::default() };
                call!(touchup_scene_draw_box_shadow(scene, rect, radius, sigma, input.color(), &options));
            }
            9 => self.draw_mesh(input, scene, transform),
            10 => _ = call!(touchup_scene_draw_scene(scene, input.pick(&self.scenes), transform)),
            11 => with_instances(input, |input, instances| {
                call!(touchup_scene_draw_scene_instances(scene, input.pick(&self.scenes), instances))
            }),
            12 | 13 => {
                let options = TouchupLayerOptions {
                    alpha: input.fraction(),
                    clip_rule: input.choice(2),
                    clip: input.maybe(&self.paths),
                    clip_transform: transform,
                    blend: if input.below(3) == 1 { input.choice(28) } else { 0 },
                    mask_mode: input.choice(2),
                    mask: input.maybe(&self.scenes),
                    filter: input.maybe(&self.filters),
                    backdrop: input.maybe(&self.filters),
                    isolate: input.below(2),
                    ..Default::default()
                };
                call!(touchup_scene_push_layer(scene, &options));
            }
            14 => _ = call!(touchup_scene_push_clip_rect(scene, input.bounds())),
            _ => _ = call!(touchup_scene_pop_layer(scene)),
        }
    }

    fn draw_shape(&mut self, input: &mut Input, scene: TouchupScene, transform: TouchupTransform) {
        if input.below(4) != 0 {
            self.make_path(input);
        }
        let (path, paint, color) = (input.pick(&self.paths), input.maybe(&self.paints), input.color());
        let (antialias, is_instanced) = (u32::from(input.below(8) != 1), input.below(8) == 1);
        if input.below(2) == 0 {
            let how = &TouchupFillOptions {
                rule: input.choice(2),
                transform,
                paint,
                antialias,
                ..Default::default()
            };
            return match is_instanced {
                true => {
                    with_instances(input, |_, all| call!(touchup_scene_fill_instances(scene, path, all, how)))
                }
                false => _ = call!(touchup_scene_fill_path(scene, path, color, how)),
            };
        }
        let dash = if input.below(3) == 1 { input.list(4, Input::length) } else { Vec::new() };
        let how = &TouchupStrokeOptions {
            cap: input.choice(3),
            join: input.choice(4),
            miter_limit: 1.0 + input.length(),
            transform,
            dash: dash.as_ptr(),
            dash_count: dash.len(),
            dash_offset: input.number(),
            paint,
            antialias,
            ..Default::default()
        };
        let width = input.length();
        match is_instanced {
            true => with_instances(input, |_, all| {
                call!(touchup_scene_stroke_instances(scene, path, all, width, how))
            }),
            false => _ = call!(touchup_scene_stroke_path(scene, path, color, width, how)),
        }
    }

    fn draw_mesh(&mut self, input: &mut Input, scene: TouchupScene, transform: TouchupTransform) {
        let vertices = input.list(5, |input| [0; 4].map(|_| input.number() as f32));
        let triangles = input.list(3, |input| [0; 3].map(|_| input.choice(vertices.len() as u32)));
        let colors: Vec<_> = vertices.iter().map(|_| [input.byte(); 4]).collect();
        let mesh = TouchupMesh {
            vertex_count: vertices.len(),
            positions: vertices.as_ptr().cast(),
            position_stride: size_of::<[f32; 4]>(),
            uvs: vertices.as_flattened()[2..].as_ptr().cast(),
            uv_stride: size_of::<[f32; 4]>(),
            colors: colors.as_ptr().cast(),
            indices: triangles.as_ptr().cast(),
            index_count: 3 * triangles.len(),
            ..Default::default()
        };
        let (image, extend, sampling) = (input.maybe(&self.images), input.choice(4), input.choice(3));
        let options = TouchupMeshOptions { image, extend, sampling, transform, ..Default::default() };
        call!(touchup_scene_draw_mesh(scene, &mesh, &options));
    }
}

fn with_instances(input: &mut Input, draw: impl FnOnce(&mut Input, &TouchupInstances) -> bool) {
    let (list, color) = (input.list(3, Input::transform), input.color());
    draw(
        input,
        &TouchupInstances { count: list.len(), transforms: list.as_ptr(), color, ..Default::default() },
    );
}
