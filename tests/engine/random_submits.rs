//! A submit writes exactly the caller's rectangles, with the pixels of a full render.

use touchup::*;

use crate::support::random::Random;
use crate::support::rich::Bitmap;
use crate::support::*;

pub fn check_random_submits(renderer: &Renderer, seed: u64, frames: u64) {
    check(renderer, Random::new(seed, 0.0), seed, frames);
}

fn check(renderer: &Renderer, mut random: Random, seed: u64, frames: u64) {
    let sentinel = Color::rgba8(9, 8, 7, 255);
    for index in 0..frames {
        let (width, height) = random.pick(&[(61, 47), (61, 47), (130, 99), (290, 270)]);
        random.span = width.into();
        let (scene, background, damage) = (random.scene(), random.color(), random.rects(width, height));
        let target = renderer.target(&TargetOptions::new(width, height)).unwrap();
        let mut frame = Frame::default();
        renderer
            .submit(&Scene::new(), &target, None, sentinel, RenderOptions::default(), &mut frame)
            .unwrap();
        renderer
            .submit(&scene, &target, Some(&damage), background, RenderOptions::default(), &mut frame)
            .unwrap();

        let what = format!("{:?} seed {seed} submit {index}", renderer.backend());
        let untouched = Picture::filled(width, height, [9, 8, 7, 255]);
        let full = paint(renderer, &scene, width, height, background);
        Picture::of(&target).assert_is(&untouched.patched(&full, &damage), &what);
        let marked = Picture::filled(width, height, [255; 4]);
        let expected = untouched.patched(&marked, &damage);
        untouched.patched(&marked, frame.damage()).assert_is(&expected, &format!("{what} as reported"));
        let area = expected.positions().filter(|&(x, y)| expected.at(x, y) == [255; 4]).count() as u64;
        assert_eq!(
            frame.damage().iter().map(|rect| rect.area()).sum::<u64>(),
            area,
            "{what}: rectangles overlap"
        );
    }
}

#[test]
fn on_the_cpu() {
    check_random_submits(renderer(Backend::Cpu), 1, setting("FRAMES", 500));
}

#[test]
fn on_the_gpu() {
    check_random_submits(renderer(Backend::Gpu), 2, setting("FRAMES", 100));
}

#[test]
fn with_every_feature() {
    for (backend, frames) in BACKENDS.into_iter().zip([500, 100]) {
        let mut random = Random::new(3, 0.0);
        random.images = random.bitmaps().iter().map(Bitmap::image).collect();
        check(renderer(backend), random, 3, setting("FRAMES", frames));
    }
}
