//! Whole frames take shortcuts: grids, batches of filters, and a copy of what lies still. None changes a byte.

use touchup::*;

use crate::support::formulas::{boxed, filtered, image_of, placed};
use crate::support::random::Random;
use crate::support::tuning::{canvas_of, dots, own_renderer, profiled, render_with};
use crate::support::*;

const SIDE: u32 = 160;

#[test]
fn tiles_that_a_grid_passes_over_or_fills_are_as_on_the_cpu() {
    let mut random = Random::new(130, 330.0);
    for index in 0..setting("FRAMES", 12) {
        let scene = (0..3).fold(Scene::new(), |mut scene, _| {
            scene.draw_scene(&random.scene(), Affine::IDENTITY).unwrap();
            scene
        });
        let mut canvas = canvas_of(renderer(Backend::Gpu), 330, 290, &scene);
        // Coarse, which makes the grids, then always runs.
        render_with(&mut canvas, profiled(Profile::Stages));
        let expected = paint(renderer(Backend::Cpu), &scene, 330, 290, Color::TRANSPARENT);
        Picture::of(canvas.target()).assert_is(&expected, &format!("scene {index}"));
    }
}

#[test]
fn filtered_layers_look_together_as_each_does_alone() {
    let mut random = Random::new(131, 40.0);
    let shadow = Filter::drop_shadow([2.0, 3.0], 1.5, Color::rgba8(0, 0, 0, 160)).unwrap();
    // A blur of nothing leaves its result where it was painted.
    let filters =
        [shadow, Filter::blur(0.0).unwrap(), Filter::blur(7.0).unwrap(), Filter::blur(1.0).unwrap()];
    let layers: Vec<_> = (0..14)
        .map(|index| {
            let mut content = random.scene();
            if index % 5 == 0 {
                content.draw_scene(&filtered(&random.scene(), filters[0].clone()), Affine::IDENTITY).unwrap();
            }
            placed(
                &filtered(&content, filters[index % 4].clone()),
                Affine::translate((9.3 * index as f64, 7.1 * index as f64)),
            )
        })
        .collect();
    for backend in BACKENDS {
        let renderer = own_renderer(backend, 0);
        let mut one_by_one = canvas_of(&renderer, SIDE, SIDE, &Scene::new());
        for layer in &layers {
            one_by_one.add(layer, Affine::IDENTITY, None).unwrap();
            one_by_one.target().invalidate(None);
            render(&mut one_by_one);
        }
        let mut together = canvas_of(&own_renderer(backend, 0), SIDE, SIDE, &Scene::new());
        layers.iter().for_each(|layer| _ = together.add(layer, Affine::IDENTITY, None).unwrap());
        render(&mut together);
        Picture::of(together.target()).assert_is(&Picture::of(one_by_one.target()), &format!("{backend:?}"));
    }
}

#[test]
fn a_copy_of_still_chunks_serves_only_while_they_stay_as_they_are() {
    let image = image_of(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 0, 255]);
    let mut picture = Scene::new();
    picture
        .draw_image(&image, Bounds::new(30.0, 30.0, 90.0, 90.0), Sampling::Bilinear, Affine::IDENTITY)
        .unwrap();
    let cloud = dots(4500, Rect::new(0, 0, 150, 150));
    let cursor =
        |frame: u32| boxed([20.5 + f64::from(frame % 7), 10.0, 100.0, 130.25], Color::rgba8(200, 0, 0, 90));
    // The first is painted frame by frame, and the second from nothing each time.
    for backend in BACKENDS {
        let renderers = [own_renderer(backend, 0), own_renderer(Backend::Cpu, 0)];
        let mut canvases = renderers.each_ref().map(|it| it.canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap());
        let chunks = canvases.each_mut().map(|canvas| {
            [&picture, &cloud, &boxed([60.0, 60.0, 70.0, 140.0], Color::BLACK), &cursor(0)]
                .map(|scene| canvas.add(scene, Affine::IDENTITY, None).unwrap())
        });
        for frame in 0..110 {
            // A copy is made within 5 frames, and has paid by the 14th.
            let edit = (frame % 14 == 13).then_some(frame / 14);
            if edit == Some(0) {
                let update = ImageData::new(&[9, 9, 200, 255], AlphaMode::Premultiplied);
                image.update(Some(Rect::new(2, 2, 3, 3)), update).unwrap();
            }
            for (canvas, [picture, cloud, bar, top]) in canvases.iter_mut().zip(chunks) {
                canvas.replace(top, &cursor(frame)).unwrap();
                match edit {
                    Some(1) => canvas.set_transform(cloud, Affine::translate((1.0, 0.0))),
                    Some(2) => canvas.set_background(Color::rgba8(0, 90, 0, 200)),
                    Some(3) => canvas.reorder(bar, Position::Back),
                    Some(4) => canvas.set_opacity(cloud, 0.5),
                    Some(5) => canvas.set_visible(picture, false),
                    Some(6) => canvas.set_blend(top, BlendMode::Difference),
                    _ => Ok(()),
                }
                .unwrap();
            }
            render(&mut canvases[0]);
            if frame % 14 >= 12 || frame % 14 == 0 {
                renderers[1].trim().unwrap();
                canvases[1].target().invalidate(None);
                render(&mut canvases[1]);
                let [repainted, fresh] = canvases.each_ref().map(|canvas| Picture::of(canvas.target()));
                repainted.assert_is(&fresh, &format!("frame {frame} on {backend:?}"));
            }
        }
    }
}

#[test]
fn a_copy_of_still_chunks_never_shows_a_chunk_that_went_while_it_was_hidden() {
    let (red, cloud) = (Color::rgba8(200, 0, 0, 255), dots(4500, Rect::new(40, 40, 100, 100)));
    let cursor =
        |frame: u32| boxed([45.5 + f64::from(frame % 7), 45.0, 95.0, 95.0], Color::rgba8(0, 0, 0, 90));
    let under =
        [boxed([10.0, 10.0, 120.0, 120.0], red), boxed([30.0, 30.0, 110.0, 110.0], Color::BLACK), cloud];
    for backend in BACKENDS {
        let mut canvas = own_renderer(backend, 0).canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
        let chunks = under.each_ref().map(|scene| canvas.add(scene, Affine::IDENTITY, None).unwrap());
        let top = canvas.add(&cursor(0), Affine::IDENTITY, None).unwrap();
        for frame in 0..48u32 {
            let gone = (frame / 16) as usize;
            if gone > 0 {
                canvas.set_visible(chunks[gone - 1], false).unwrap();
            }
            canvas.replace(top, &cursor(frame)).unwrap();
            render(&mut canvas);
            if frame % 16 < 2 {
                let mut fresh = canvas_of(renderer(Backend::Cpu), SIDE, SIDE, &Scene::new());
                for scene in under[gone..].iter().chain([&cursor(frame)]) {
                    fresh.add(scene, Affine::IDENTITY, None).unwrap();
                }
                render(&mut fresh);
                let what = format!("frame {frame} on {backend:?}");
                Picture::of(canvas.target()).assert_is(&Picture::of(fresh.target()), &what);
            }
        }
    }
}

#[test]
fn a_stack_of_unscaled_images_is_painted_as_the_gpu_paints_it() {
    for seed in 0..24 {
        let mut random = Random::new(seed, 60.0);
        let mut scene = Scene::new();
        for index in 0..random.pick(&[2, 3, 4, 6]) {
            let [x, y] = [(); 2].map(|_| random.pick(&[0.0, 3.0, 9.0, 17.0]));
            let (width, shade) = (random.pick(&[5, 16, 37, 100]), random.pick(&[3, 50, 111]));
            let image = image_of(width, 60, |x, y| {
                let alpha = if index == 0 { 255 } else { (x * 7 + y * shade) as u8 };
                [alpha / 2, alpha / 3, (u32::from(alpha) * y / 60) as u8, alpha]
            });
            let mut options = ImageOptions::default();
            options.tint.a = if index == 0 { 1.0 } else { random.pick(&[1.0, 0.6]) };
            let place = Bounds::new(x, y, x + f64::from(width), y + 60.0);
            scene.draw_image_with(&image, place, &options).unwrap();
        }
        let [cpu, gpu] = BACKENDS.map(|backend| {
            let mut canvas = canvas_of(renderer(backend), SIDE, SIDE, &scene);
            render(&mut canvas);
            Picture::of(canvas.target())
        });
        cpu.assert_is(&gpu, &format!("stack {seed}"));
    }
}

#[test]
fn a_copy_of_still_chunks_that_does_not_fit_is_done_without() {
    let mut options = RendererOptions::new(Backend::Gpu);
    options.max_buffer_bytes = 2 << 20;
    let renderer = Renderer::new(&options).unwrap();
    // It takes nearly all of the buffer.
    let (image, mut picture) = (image_of(700, 700, |x, y| [x as u8, y as u8, 0, 255]), Scene::new());
    picture
        .draw_image(&image, Bounds::new(0.0, 0.0, 700.0, 700.0), Sampling::Nearest, Affine::IDENTITY)
        .unwrap();
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &picture);
    let cloud = dots(4500, Rect::new(0, 0, 150, 150));
    let [_, top] = [&cloud, &Scene::new()].map(|scene| canvas.add(scene, Affine::IDENTITY, None).unwrap());
    let cursor = |frame: u8| boxed([20.5, 10.0, 140.0, 130.25], Color::rgba8(20 * frame, 0, 0, 90));
    for frame in 0..8 {
        canvas.replace(top, &cursor(frame)).unwrap();
        render(&mut canvas);
    }
    [cloud, cursor(7)].iter().for_each(|scene| picture.draw_scene(scene, Affine::IDENTITY).unwrap());
    let expected = paint(crate::support::renderer(Backend::Cpu), &picture, SIDE, SIDE, Color::TRANSPARENT);
    Picture::of(canvas.target()).assert_is(&expected, "the last frame");
}

#[test]
fn what_an_opaque_image_hides_shows_again_through_a_hole() {
    let mut random = Random::new(132, 330.0);
    for (index, bounds) in
        [[0.0, 0.0, 300.0, 60.0], [40.0, 7.0, 340.0, 67.0], [20.3, -9.5, 310.1, 80.0]].into_iter().enumerate()
    {
        let (image, mut scene) = (image_of(300, 60, |x, y| [x as u8, 4 * y as u8, 9, 255]), random.scene());
        scene
            .draw_scene(&boxed([0.0, 0.0, 330.0, 70.0], Color::rgba8(0, 200, 0, 200)), Affine::IDENTITY)
            .unwrap();
        let [x0, y0, x1, y1] = bounds;
        scene.draw_image(&image, Bounds::new(x0, y0, x1, y1), Sampling::Bilinear, Affine::IDENTITY).unwrap();
        let mut canvases = BACKENDS.map(|backend| canvas_of(renderer(backend), 330, 70, &scene));
        for hole in [Rect::default(), Rect::new(150, 31, 151, 32), Rect::new(299, 16, 300, 17)] {
            image.update(Some(hole), ImageData::new(&[0; 4], AlphaMode::Premultiplied)).unwrap();
            let [first, second] = canvases.each_mut().map(|canvas| {
                canvas.target().invalidate(None);
                render(canvas);
                Picture::of(canvas.target())
            });
            let mut isolated = Scene::new();
            let mut layer = Layer::default();
            layer.is_isolated = true;
            isolated.push_layer(layer).unwrap();
            isolated.draw_scene(&scene, Affine::IDENTITY).unwrap();
            // Nothing is hidden inside a layer of its own.
            first.assert_is(
                &paint(renderer(Backend::Cpu), &isolated, 330, 70, Color::TRANSPARENT),
                "isolated",
            );
            first.assert_is(&second, &format!("place {index} with a hole at {hole:?}"));
        }
    }
}
