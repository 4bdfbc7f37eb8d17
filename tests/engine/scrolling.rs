//! Moving the view by whole pixels copies what stays on the target, and changes no byte.

use touchup::*;

use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::tuning::*;
use crate::support::*;

fn scroll(canvas: &mut Canvas, x: i32, y: i32) {
    canvas.set_view(canvas.view().then_translate((f64::from(x), f64::from(y)).into())).unwrap();
}

fn has_copied(frame: &Frame) -> bool {
    frame.timing().unwrap().copy_submit_us > 0
}

#[test]
fn scrolls_among_random_edits_equal_a_fresh_render() {
    for (backend, frames) in BACKENDS.into_iter().zip([600, 100]) {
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
