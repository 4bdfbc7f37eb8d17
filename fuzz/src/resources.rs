//! The calls that make paths, paints, images, filters and fonts.

use std::ptr::null;

use touchup::ffi::*;

use crate::host::Host;
use crate::input::Input;

const FONTS: [&[u8]; 3] = [
    include_bytes!("../../tests/fixtures/square.ttf"),
    include_bytes!("../../tests/fixtures/colr.ttf"),
    include_bytes!("../../tests/fixtures/sbix.ttf"),
];

impl Host {
    pub fn make_resource(&mut self, input: &mut Input) {
        match input.below(12) {
            0..3 => self.make_path(input),
            3..6 => self.make_paint(input),
            6 => {
                let (width, height) = (1 + input.below(40), 1 + input.below(40));
                with_pixels(input, |data| create!(self.images, touchup_image_create(width, height, data)));
            }
            7 | 8 => self.make_filter(input),
            9 => {
                let font = input.pick(&FONTS);
                create!(self.fonts, touchup_font_create(font.as_ptr().cast(), font.len(), 0));
            }
            10 => create!(self.scenes, touchup_scene_create()),
            _ => match input.below(8) {
                0 => _ = call!(touchup_path_destroy(input.pick(&self.paths))),
                1 => _ = call!(touchup_paint_destroy(input.pick(&self.paints))),
                2 => _ = call!(touchup_image_destroy(input.pick(&self.images))),
                3 => _ = call!(touchup_filter_destroy(input.pick(&self.filters))),
                4 => _ = call!(touchup_scene_destroy(input.pick(&self.scenes))),
                5 => _ = call!(touchup_scene_clear(input.pick(&self.scenes))),
                6 => create!(self.fonts, touchup_font_create_hinted(input.pick(&self.fonts), input.number())),
                _ => create!(self.scenes, touchup_scene_clone(input.pick(&self.scenes))),
            },
        }
    }

    pub fn make_path(&mut self, input: &mut Input) {
        match input.below(6) {
            0 => create!(self.paths, touchup_path_create_rect(input.bounds())),
            1 => create!(self.paths, touchup_path_create_rounded_rect(input.bounds(), input.length())),
            2 => {
                let (center, [x, y, start, sweep]) = (input.point(), [0; 4].map(|_| input.length()));
                create!(self.paths, touchup_path_create_pie(center, 4.0 * x, 4.0 * y, start, sweep));
            }
            _ => {
                let verbs = [vec![0], input.list(6, |input| input.choice(5) as u8)].concat();
                let count = verbs.iter().map(|&verb| [1, 1, 2, 3, 0, 0][usize::from(verb)]).sum();
                let points: Vec<_> = (0..count).map(|_| input.point()).collect();
                let data = TouchupPathData {
                    verbs: verbs.as_ptr(),
                    verb_count: verbs.len(),
                    points: points.as_ptr(),
                    point_count: count,
                    ..Default::default()
                };
                create!(self.paths, touchup_path_create(&data));
            }
        }
    }

    fn make_paint(&mut self, input: &mut Input) {
        let (kind, transform, extend, paints) =
            (input.below(6), input.transform(), input.choice(4), &mut self.paints);
        if kind < 3 {
            let mut stops =
                input.list(4, |input| TouchupStop { offset: input.fraction(), color: input.color() });
            stops.sort_by(|a, b| a.offset.total_cmp(&b.offset));
            let (first, count, from, to) = (stops.as_ptr(), stops.len(), input.point(), input.point());
            let [a, b] = [0; 2].map(|_| input.number().abs());
            let premultiplied = input.below(2);
            let how = &TouchupGradientOptions { extend, premultiplied, transform, ..Default::default() };
            return match kind {
                0 => create!(paints, touchup_paint_create_linear_gradient(from, to, first, count, how)),
                1 => create!(paints, touchup_paint_create_radial_gradient(from, a, to, b, first, count, how)),
                _ => create!(paints, touchup_paint_create_sweep_gradient(from, a, b, first, count, how)),
            };
        }
        let (extend_y, sampling) = (input.choice(4), input.choice(3));
        let how =
            &TouchupTilingOptions { extend_x: extend, extend_y, sampling, transform, ..Default::default() };
        match kind {
            3 => create!(paints, touchup_paint_create_image(input.pick(&self.images), how)),
            4 => create!(paints, touchup_paint_create_pattern(input.pick(&self.scenes), input.bounds(), how)),
            _ => {
                create!(paints, touchup_paint_create_variant(input.pick(paints), transform, input.fraction()))
            }
        }
    }

    fn make_filter(&mut self, input: &mut Input) {
        let merged = [-1, -2, -3];
        let nodes = input.list(3, |input| {
            let (primitive, flags) = (input.choice(8), input.below(32));
            let mut node = TouchupFilterNode {
                primitive,
                linear: flags & 1,
                has_region: u32::from(flags & 6 == 6),
                input: -1 - (flags >> 3) as i32 % 3,
                bottom: input.below(4) as i32 - 3,
                ..Default::default()
            };
            match primitive {
                0 | 1 | 3 | 4 => {
                    node.sigma = TouchupPoint { x: input.length(), y: input.length() };
                    (node.offset, node.color) = (input.point(), input.color());
                }
                2 => {
                    (0..5).for_each(|_| node.matrix[input.below(20) as usize] = input.number() as f32 / 24.0)
                }
                5 => (node.inputs, node.input_count) = (merged.as_ptr(), input.below(4) as usize),
                6 => node.blend = input.choice(28),
                _ => node.k = [0; 4].map(|_| input.number() as f32 / 24.0),
            }
            if node.has_region != 0 {
                node.region = input.bounds();
            }
            node
        });
        let region = (input.below(2) == 1).then(|| input.bounds());
        let region = region.as_ref().map_or(null(), std::ptr::from_ref);
        create!(self.filters, touchup_filter_create_graph(nodes.as_ptr(), nodes.len(), region));
    }
}

/// Lends enough pixels for the largest image.
pub fn with_pixels(input: &mut Input, call: impl FnOnce(&TouchupImageData)) {
    let mut bytes = [0; 4 * 40 * 40];
    fastrand::Rng::with_seed(input.byte().into()).fill(&mut bytes);
    let (pixels, length, format, alpha) =
        (bytes.as_ptr().cast(), bytes.len(), input.choice(2), input.choice(3));
    call(&TouchupImageData { pixels, length, format, alpha, ..Default::default() });
}
