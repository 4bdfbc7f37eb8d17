//! Moving the view or a pane's content by whole pixels copies what stays on the target, and changes no byte.

use touchup::*;

use crate::support::desktop::Desktop;
use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::tuning::*;
use crate::support::*;

fn scroll(canvas: &mut Canvas, x: i32, y: i32) {
    canvas.set_view(canvas.view().then_translate((f64::from(x), f64::from(y)).into())).unwrap();
}

fn has_copied(frame: &Frame) -> bool {
    frame.timing().is_some_and(|timing| timing.copy_submit_us + timing.host_copy_us > 0)
}

#[test]
fn scrolls_among_random_edits_equal_a_fresh_render() {
    for (backend, frames) in BACKENDS.into_iter().zip([400, 60]) {
        let (renderer, frames, mut copies) = (renderer(backend), setting("FRAMES", frames), 0);
        for (seed, is_rich) in [(21, false), (22, true)] {
            let mut random = Random::new(seed, 90.0);
            let mut model = Model::new(renderer, 101, 75, 90.0);
            if is_rich {
                model.enrich(&mut random);
            }
            (0..12).for_each(|_| model.add(&mut random));
            for index in 0..frames / 2 {
                if random.one_in(2) {
                    model.edit(&mut random);
                }
                if random.one_in(10) {
                    model.canvas.set_view(Affine::scale(random.pick(&[1.0, 1.25, 2.0]))).unwrap();
                }
                scroll(&mut model.canvas, random.rng.i32(-9..=9), random.rng.i32(-9..=9));
                if random.one_in(3) {
                    model.edit(&mut random);
                }
                if random.one_in(8) {
                    let (target, spoiled) = (model.canvas.target(), Some(&[Rect::new(30, 20, 50, 33)][..]));
                    let (options, frame) = (RenderOptions::default(), &mut Frame::default());
                    renderer.submit(&Scene::new(), target, spoiled, Color::WHITE, options, frame).unwrap();
                }
                copies += u64::from(has_copied(&render_with(&mut model.canvas, profiled(Profile::On))));
                let mut fresh = model.fresh(renderer);
                render(&mut fresh);
                let what = format!("{backend:?} seed {seed} frame {index}");
                Picture::of(model.canvas.target()).assert_is(&Picture::of(fresh.target()), &what);
            }
        }
        assert!(copies > frames / 10, "only {copies} of {frames} frames copied");
    }
}

fn stripes() -> Scene {
    let mut scene = filled(&rect_path(-99.0, -99.0, 999.0, 999.0), Color::WHITE);
    (0..40)
        .map(|row| f64::from(row) * 7.3)
        .for_each(|y| fill(&mut scene, &rect_path(y, y, 999.0, y + 2.0), Color::BLACK));
    scene
}

#[test]
fn only_the_strip_that_comes_in_is_shaded() {
    for backend in BACKENDS {
        let mut canvas = canvas_of(renderer(backend), 128, 96, &stripes());
        render(&mut canvas);
        scroll(&mut canvas, 0, -16);
        let frame = render_with(&mut canvas, profiled(Profile::On));
        let timing = frame.timing().unwrap();
        assert!(frame.is_full());
        assert_eq!((timing.sparse_fine_tiles, timing.sparse_written_pixels), (8, 128 * 96));
    }
}

#[test]
fn the_spare_texture_is_made_once_and_yields_to_the_budget() {
    let (texture, scene) = (512 * 512 * 4, stripes());
    for (budget, spares) in [(0, 1), (2 * texture, 0)] {
        let renderer = own_renderer(Backend::Gpu, budget);
        let mut canvas = canvas_of(&renderer, 512, 512, &scene);
        render(&mut canvas);
        for creations in [spares, 0] {
            scroll(&mut canvas, 3, 0);
            let frame = render_with(&mut canvas, profiled(Profile::On));
            assert_eq!(u64::from(frame.timing().unwrap().damage_target_creations), creations);
            assert_eq!(frame.metrics().physical_texture_bytes, (1 + spares) * texture);
        }
        let expected =
            paint_chunk(self::renderer(Backend::Cpu), &scene, canvas.view(), 512, Color::TRANSPARENT);
        Picture::of(canvas.target()).assert_is(&expected, "scrolled stripes");
        renderer.trim().unwrap();
        assert_eq!(renderer.metrics().physical_texture_bytes, texture);
    }
}

#[test]
fn the_spare_texture_yields_to_a_new_targets_mirror() {
    // The canvas takes 3 MiB, its spare 3 more, and an exported target three times 4.
    let renderer = own_renderer(Backend::Gpu, 17 << 20);
    let mut canvas = canvas_of(&renderer, 1024, 768, &stripes());
    render(&mut canvas);
    scroll(&mut canvas, 3, 0);
    assert_eq!(render(&mut canvas).metrics().physical_texture_bytes, 6 << 20);
    let mut options = TargetOptions::new(1024, 1024);
    options.kind = TargetKind::Exported;
    renderer.target(&options).unwrap();
}

fn host_target(
    renderer: &Renderer,
    (width, height): (u32, u32),
    transform: OutputTransform,
) -> (Target, Picture) {
    let (width, height) = transform.size((width, height));
    let mut options = TargetOptions::new(width, height);
    (options.kind, options.transform) = (TargetKind::HostMemory, transform);
    (renderer.target(&options).unwrap(), Picture::filled(width, height, [0; 4]))
}

fn render_into(canvas: &mut Canvas, (target, picture): &mut (Target, Picture)) -> Frame {
    let (mut options, mut frame) = (profiled(Profile::On), Frame::default());
    options.pixels = Some(picture.pixels());
    canvas.render(Some(target), options, &mut frame).unwrap();
    frame
}

/// Whether it shaded fewer pixels than it wrote.
fn has_spared_shading(frame: &Frame) -> bool {
    frame.timing().is_some_and(|timing| 256 * timing.sparse_fine_tiles < timing.sparse_written_pixels)
}

#[test]
fn a_pane_that_scrolls_among_random_edits_equals_a_fresh_render() {
    for (backend, frames) in BACKENDS.into_iter().zip([900, 60]) {
        let (renderer, frames, mut copies) = (renderer(backend), setting("FRAMES", frames), [0; 2]);
        for seed in 0..frames / 30 {
            let mut random = Random::new(160 + seed, 60.0);
            let mut desktop = Desktop::new(renderer, &mut random);
            let turn = random.pick(&[
                OutputTransform::Normal,
                OutputTransform::Normal,
                OutputTransform::Rotate90,
                OutputTransform::Flipped180,
            ]);
            let mut buffers = [(); 2].map(|()| host_target(renderer, desktop::SIZE, turn));
            for index in 0..30 {
                for step in 0..3 {
                    if step == 1 || random.one_in(12) {
                        desktop.scroll(&mut random);
                    } else if random.one_in(4) {
                        desktop.edit(&mut random);
                    }
                }
                let what = format!("{backend:?} pane {seed} frame {index}");
                copies[0] +=
                    u64::from(has_spared_shading(&render_with(&mut desktop.canvas, profiled(Profile::On))));
                let expected = desktop.expected(renderer);
                Picture::of(desktop.canvas.target()).assert_is(&expected, &what);

                let buffer = &mut buffers[index % 2];
                copies[1] += u64::from(has_spared_shading(&render_into(&mut desktop.canvas, buffer)));
                let upright = expected.positions().flat_map(|(x, y)| {
                    let turned = turn.rect(Rect::new(x, y, x + 1, y + 1), desktop::SIZE);
                    buffer.1.at(turned.x0, turned.y0)
                });
                Picture { bytes: upright.collect(), ..expected }
                    .assert_is(&expected, &format!("{what} in host memory"));
            }
        }
        assert!(copies.iter().all(|&count| count > frames / 20), "only {copies:?} of {frames} frames copied");
    }
}

#[test]
fn a_list_in_a_window_shades_only_the_rows_that_come_in() {
    for backend in BACKENDS {
        let mut window = filled(&rect_path(0.0, 0.0, 192.0, 160.0), Color::rgba8(200, 200, 220, 255));
        window
            .stroke(&rect_path(14.0, 30.0, 178.0, 146.0), Color::BLACK, &Stroke::new(1.0), Affine::IDENTITY)
            .unwrap();
        let mut canvas = canvas_of(renderer(backend), 192, 160, &window);
        let pane = canvas.add_group(Affine::IDENTITY, None).unwrap();
        canvas.set_clip(pane, Some(Clip::new(rect_path(16.0, 32.0, 176.0, 144.0)))).unwrap();
        let list = canvas.add_group(Affine::IDENTITY, Some(pane)).unwrap();
        let rows: Vec<_> = (0..40)
            .map(|row| {
                let scene = filled(&rect_path(16.0, 0.0, 176.0, 16.0), Color::rgba8(6 * row, 0, 0, 100));
                canvas.add(&scene, Affine::translate((0.0, 16.0 * f64::from(row))), Some(list)).unwrap()
            })
            .collect();
        let mut host = host_target(renderer(backend), (192, 160), OutputTransform::Normal);
        render(&mut canvas);
        render_into(&mut canvas, &mut host);

        canvas.set_transform(list, Affine::translate((0.0, -160.0))).unwrap();
        assert_eq!(canvas.hit_test(Point::new(50.0, 40.0), 0.0).unwrap().unwrap().0, rows[12]);
        canvas.set_transform(list, Affine::translate((0.0, -16.0))).unwrap();
        assert_eq!(canvas.transform(list).unwrap(), Affine::translate((0.0, -16.0)));
        for frame in [render_with(&mut canvas, profiled(Profile::On)), render_into(&mut canvas, &mut host)] {
            let timing = frame.timing().unwrap();
            assert_eq!((timing.sparse_fine_tiles, timing.sparse_written_pixels), (10, 160 * 112));
        }
        canvas.target().invalidate(None);
        render(&mut canvas);
        host.1.assert_is(&Picture::of(canvas.target()), "the scrolled list");
    }
}
