//! A target, drawn as an image.

use touchup::*;

use crate::support::formulas::*;
use crate::support::random::Random;
use crate::support::*;

fn showing(image: &Image, sides: &[f64]) -> Scene {
    let mut scene = Scene::new();
    for &side in sides {
        scene
            .draw_image(image, Bounds::new(0.0, 0.0, side, side), Sampling::Bilinear, Affine::IDENTITY)
            .unwrap();
    }
    scene
}

#[test]
fn an_image_is_a_copy_until_it_is_updated_and_then_damages_what_changed() {
    for backend in BACKENDS {
        let [mut inner, mut outer] =
            [(); 2].map(|()| renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap());
        inner.add(&boxed(ALL, RED), Affine::IDENTITY, None).unwrap();
        render(&mut inner);
        let image = inner.target().to_image().unwrap();
        outer.add(&showing(&image, &[64.0]), Affine::IDENTITY, None).unwrap();
        inner.add(&boxed([8.0, 9.0, 20.0, 30.0], BLUE), Affine::IDENTITY, None).unwrap();
        render(&mut inner);
        render(&mut outer);
        assert_follows(&Picture::of(outer.target()), 0, "the copy", |_| rgba(RED));

        inner.target().update_image(&image).unwrap();
        let damage = render(&mut outer).damage().to_vec();
        assert!(damage.iter().all(|rect| rect.intersect(Rect::new(7, 8, 21, 31)) == *rect), "{damage:?}");
        assert_follows(&Picture::of(outer.target()), 0, "the update", |at| {
            rgba(if is_in([8.0, 9.0, 20.0, 30.0], at) { BLUE } else { RED })
        });
        inner.target().update_image(&image).unwrap();
        assert_eq!(render(&mut outer).damage(), []);
    }
}

#[test]
fn both_back_ends_give_the_same_bytes_in_every_format() {
    let mut random = Random::new(setting("SEED", 3), 60.0);
    let formats = spaces::FORMATS.into_iter().chain([PixelFormat::Rg11B10Float]);
    for (index, format) in formats.enumerate() {
        let (mut scene, mut inner) = (Scene::new(), TargetOptions::new(64, 50));
        (0..8).for_each(|_| random.draw(&mut scene, 1));
        inner.format = format;
        inner.alpha = [AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::Opaque][index % 3];
        inner.transform = OutputTransform::ALL[index];
        let mut outer = TargetOptions::new(64, 64);
        outer.blend_space = [BlendSpace::Linear, BlendSpace::Srgb][index % 2];
        let [cpu, gpu] = BACKENDS.map(|backend| {
            let renderer = renderer(backend);
            let draw = |scene: &Scene, options: &TargetOptions| {
                let target = renderer.target(options).unwrap();
                renderer
                    .submit(
                        scene,
                        &target,
                        None,
                        Color::TRANSPARENT,
                        RenderOptions::default(),
                        &mut Frame::default(),
                    )
                    .unwrap();
                target
            };
            let image = draw(&scene, &inner).to_image().unwrap();
            let (mut shown, mut part) = (showing(&image, &[64.0, 19.0, 1.5]), ImageOptions::default());
            part.source = Some(Bounds::new(9.0, 5.0, 60.0, 41.0));
            shown.draw_image_with(&image, Bounds::new(40.0, 40.0, 51.0, 49.0), &part).unwrap();
            Picture::of(&draw(&shown, &outer))
        });
        assert!(cpu.bytes.iter().any(|&byte| byte != 0));
        gpu.assert_is(&cpu, &format!("a target in {format:?}"));
    }
}

#[test]
fn a_frame_that_is_too_heavy_for_the_gpu_still_shows_the_image() {
    let gpu = renderer(Backend::Gpu);
    let mut canvas = gpu.canvas(&CanvasOptions::new(8, 8)).unwrap();
    canvas.set_background(RED).unwrap();
    render(&mut canvas);
    let mut scene = showing(&canvas.target().to_image().unwrap(), &[8.0]);
    let dots = vec![Instance { transform: Affine::IDENTITY, color: Color::new(0.0, 0.0, 1.0, 0.5) }; 500_000];
    scene.fill_instances(&rect_path(0.0, 0.0, 1.0, 1.0), FillRule::NonZero, dots).unwrap();
    let picture = paint(gpu, &scene, 8, 8, Color::WHITE);
    assert_eq!([picture.at(0, 0), picture.at(5, 5)], [[0, 0, 255, 255], [255, 0, 0, 255]]);
}

#[test]
fn an_image_of_another_size_or_renderer_is_refused() {
    let gpu = renderer(Backend::Gpu);
    let [small, large] = [8, 9].map(|side| gpu.target(&TargetOptions::new(side, side)).unwrap());
    let image = small.to_image().unwrap();
    assert_fails(large.update_image(&image), ErrorKind::InvalidArgument, "image is 8 x 8");
    let on_cpu = try_paint(renderer(Backend::Cpu), &showing(&image, &[8.0]), 8, 8, RED);
    assert_fails(on_cpu, ErrorKind::Unsupported, "another renderer");
    assert_fails(showing(&image, &[8.0]).to_bytes(), ErrorKind::Unsupported, "stay on the GPU");
}
