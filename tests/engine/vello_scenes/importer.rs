//! Random scenes, and what an importer takes over from one frame to the next.

use fastrand::Rng;
use kurbo::{Circle, Point, Stroke};
use touchup::{Backend, Canvas, CanvasOptions, ChunkId, VelloImporter};
use vello::peniko::{Gradient, ImageBrush, Mix};

use super::glyphs::{dejavu, glyphs_of, installed};
use super::*;
use crate::support::fonts::EMOJI;
use crate::support::{render, setting};

struct Resources {
    font: FontData,
    images: [ImageData; 2],
}

impl Resources {
    fn new() -> Self {
        Self { font: dejavu(), images: [noise(1, 3, 3), noise(2, 3, 3)] }
    }

    /// One small thing of any kind. `shape` picks its kind and place, and `look` picks one of its properties.
    fn draw(&self, scene: &mut vello::Scene, [shape, look]: [u64; 2], depth: u32) {
        let rng = &mut Rng::with_seed(shape);
        let at = Point::new(rng.f64() * 56.0 + 4.0, rng.f64() * 56.0 + 4.0);
        let mut place = Affine::rotate(rng.f64() * 6.0).then_translate(at.to_vec2());
        let mut color = Color::from_rgba8(rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(100..));
        let mut size = 4.0 + rng.f64() * 6.0;
        let is_other = look % 8 >= 4;
        match look % 4 {
            1 => place = place.then_translate((1.5, 0.0).into()),
            2 => color = color.multiply_alpha(0.5),
            3 => size += 1.0,
            _ => {}
        }
        let disc = Circle::new((0.0, 0.0), size);
        match rng.u32(..if depth < 2 { 8 } else { 6 }) {
            0 => scene.fill(Fill::NonZero, place, color, None, &disc),
            1 => scene.stroke(&Stroke::new(if is_other { 1.0 } else { 2.5 }), place, color, None, &disc),
            2 => {
                let gradient = Gradient::new_radial((0.0, 0.0), 14.0)
                    .with_stops([color, if is_other { RED } else { GREEN }]);
                scene.fill(Fill::NonZero, place, &gradient, Some(Affine::translate((size, 0.0))), &disc);
            }
            3 => scene.draw_image(
                &ImageBrush::new(self.images[usize::from(is_other)].clone()),
                place.pre_scale(size),
            ),
            4 | 5 => {
                let glyphs =
                    glyphs_of(&self.font, if is_other { "ab" } else { "ae" }, [0.0; 2], 14.0).into_iter();
                scene
                    .draw_glyphs(&self.font)
                    .font_size(2.0 * size as f32)
                    .transform(place)
                    .brush(color)
                    .draw(Fill::NonZero, glyphs);
            }
            kind => {
                let mix = if kind == 6 { Mix::Normal } else { Mix::Multiply };
                scene.push_layer(Fill::NonZero, mix, color.components[3], place.pre_scale(3.0), &disc);
                for index in 0..3 {
                    self.draw(scene, [rng.u64(..), if index == 0 { look / 8 } else { 0 }], depth + 1);
                }
                scene.pop_layer();
            }
        }
    }

    /// The middle third of the things lie in a long layer.
    fn scene_of(&self, things: &[[u64; 2]]) -> vello::Scene {
        scene(|scene| {
            for (index, &thing) in things.iter().enumerate() {
                if index == things.len() / 3 {
                    scene.push_clip_layer(Fill::NonZero, IDENTITY, &Rect::new(2.0, 3.0, 60.0, 62.0));
                }
                if index == 2 * things.len() / 3 {
                    scene.pop_layer();
                }
                self.draw(scene, thing, 0);
            }
        })
    }
}

fn canvas_of(backend: Backend, side: u32) -> (Canvas, ChunkId) {
    let mut canvas = support::renderer(backend).canvas(&CanvasOptions::new(side, side)).unwrap();
    let chunk = canvas.add(&Scene::new(), IDENTITY, None).unwrap();
    (canvas, chunk)
}

#[test]
fn random_scenes_agree_with_stock_vello() {
    let resources = Resources::new();
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed + 1000 * setting("SEED", 0));
        let theirs = scene(|scene| (0..6).for_each(|_| resources.draw(scene, [rng.u64(..), 0], 0)));
        // Where edges of two draws cross in a pixel, its coverages multiply, which the larger picture avoids. So a single
        // pixel may have the errors of two edges.
        let expected = stock(&theirs, 8, Color::WHITE);
        let actual = ours(&format!("random scene {seed}"), &theirs, Color::WHITE);
        actual.assert_near(&expected, 2 * CURVE_LEVELS, &format!("random scene {seed}"));
        assert!(mean_error_along_edges(&actual, &expected) <= MEAN_CURVE_LEVELS, "random scene {seed}");
    }
}

#[test]
fn after_random_edits_an_importer_gives_what_a_fresh_import_does() {
    let resources = Resources::new();
    for backend in BACKENDS {
        let rng = &mut Rng::with_seed(7 + setting("SEED", 0));
        let mut things: Vec<_> = (0..120).map(|_| [rng.u64(..), 0]).collect();
        let mut importer = support::renderer(backend).vello_importer();
        let (mut canvas, chunk) = canvas_of(backend, SIDE);
        for frame in 0..setting("FRAMES", if backend == Backend::Cpu { 150 } else { 20 }) {
            let index = rng.usize(..things.len());
            match rng.u32(..6) {
                0 => things.insert(index, [rng.u64(..), 0]),
                1 if things.len() > 50 => _ = things.remove(index),
                2 => things.swap(index, 0),
                _ => things[index][1] = rng.u64(..),
            }
            let theirs = resources.scene_of(&things);
            let (imported, fresh) = (importer.import(&theirs).unwrap(), Scene::from_vello(&theirs).unwrap());
            assert!(imported.to_bytes().unwrap() == fresh.to_bytes().unwrap(), "frame {frame}");
            canvas.replace(chunk, &imported).unwrap();
            render(&mut canvas);
            let full = support::paint(
                support::renderer(Backend::Cpu),
                &fresh,
                SIDE,
                SIDE,
                touchup::Color::TRANSPARENT,
            );
            Picture::of(canvas.target()).assert_is(&full, &format!("vello frame {frame} on {backend:?}"));
        }
    }
}

#[test]
fn an_edit_records_and_damages_only_its_surroundings() {
    let cell = |index: u32| {
        Rect::from_origin_size((f64::from(index % 64 * 4), f64::from(index / 64 * 4)), (3.0, 3.0))
    };
    let grid = |missing: &[u32], recolored: u32| {
        scene(|scene| {
            scene.push_clip_layer(Fill::NonZero, IDENTITY, &Rect::new(0.0, 0.0, 256.0, 256.0));
            for index in (0..4096).filter(|index| !missing.contains(index)) {
                fill(scene, if index == recolored { RED } else { GREEN }, &cell(index));
            }
        })
    };
    let (mut canvas, chunk) = canvas_of(Backend::Cpu, 256);
    let mut importer = VelloImporter::new();
    let mut show = |theirs: vello::Scene| {
        canvas.replace(chunk, &importer.import(&theirs).unwrap()).unwrap();
        (render(&mut canvas).damage().to_vec(), importer.recorded_draws())
    };
    let pixels = |index| {
        touchup::Rect::new(
            cell(index).x0 as i32,
            cell(index).y0 as i32,
            cell(index).x1 as i32,
            cell(index).y1 as i32,
        )
    };
    assert_eq!(show(grid(&[], 9999)).1, 4096);
    assert_eq!(show(grid(&[], 9999)), (vec![], 0));
    let (damage, recorded) = show(grid(&[], 2000));
    assert!(damage == [pixels(2000)] && recorded <= 32, "{damage:?}, {recorded}");
    // Removing a draw moves all those after it in the streams.
    for removed in [100, 101, 777, 3000] {
        show(grid(&[], 9999));
        let (damage, recorded) = show(grid(&[removed, 4000], 9999));
        assert!(damage == [pixels(removed), pixels(4000)] && recorded <= 400, "{damage:?}, {recorded}");
    }
}

#[test]
fn images_and_fonts_keep_their_identity_in_new_blobs() {
    let emoji = installed(EMOJI);
    let frame = || {
        scene(|scene| {
            let font = dejavu();
            scene.draw_image(&noise(5, 8, 8), IDENTITY);
            scene
                .draw_glyphs(&font)
                .hint(true)
                .draw(Fill::NonZero, glyphs_of(&font, "abc", [9.0, 30.0], 9.0).into_iter());
            scene
                .draw_glyphs(&emoji)
                .font_size(20.0)
                .draw(Fill::NonZero, glyphs_of(&emoji, "😀", [30.0, 55.0], 0.0).into_iter());
        })
    };
    let (mut canvas, chunk) = canvas_of(Backend::Cpu, SIDE);
    let mut importer = VelloImporter::new();
    for round in 0..6 {
        // With and without an importer that remembers.
        let imported = if round < 3 { Scene::from_vello(&frame()) } else { importer.import(&frame()) };
        canvas.replace(chunk, &imported.unwrap()).unwrap();
        assert_eq!(render(&mut canvas).damage().is_empty(), round > 0, "round {round}");
    }
    assert_eq!(importer.recorded_draws(), 0);
}

#[test]
fn an_importer_keeps_an_image_only_while_the_host_does() {
    let image = noise(77, 8, 8);
    let blob = image.data.downgrade();
    let mut importer = VelloImporter::new();
    importer.import(&scene(|scene| scene.draw_image(&image, IDENTITY))).unwrap();
    importer.import(&vello::Scene::new()).unwrap();
    assert_eq!(image.data.strong_count(), 2, "the importer's image reads the blob");
    drop(image);
    importer.import(&vello::Scene::new()).unwrap();
    assert!(blob.upgrade().is_none());
}

#[test]
fn an_override_takes_an_images_place_and_size() {
    let named = ImageData { data: Blob::from(Vec::new()), ..noise(0, 40, 20) };
    let theirs = scene(|scene| {
        scene.draw_image(
            ImageBrush::new(named.clone()).with_quality(vello::peniko::ImageQuality::Low).as_ref(),
            IDENTITY,
        )
    });
    let mut importer = VelloImporter::new();
    support::assert_fails(importer.import(&theirs), touchup::ErrorKind::InvalidData, "override it");
    for pixels in [[[255, 0, 0, 255], [0, 0, 255, 255]], [[0, 255, 0, 255], [9, 9, 9, 9]]] {
        importer.override_image(&named, Some(support::formulas::image_of(2, 1, |x, _| pixels[x as usize])));
        support::formulas::check(&importer.import(&theirs).unwrap(), 0, "an override", |at| {
            match at.x < 40.0 && at.y < 20.0 {
                true => pixels[at.x as usize / 20].map(|byte| f64::from(byte) / 255.0),
                false => [0.0; 4],
            }
        });
    }
    importer.override_image(&named, None);
    assert!(importer.import(&theirs).is_err());
}

#[test]
fn the_c_library_reads_an_imported_scene() {
    use touchup::ffi::*;
    let resources = Resources::new();
    let things: Vec<_> = (0..40).map(|seed| [seed, 0]).collect();
    let bytes = Scene::from_vello(&resources.scene_of(&things)).unwrap().to_bytes().unwrap();
    let mut read = TouchupScene::default();
    let mut again = vec![0; bytes.len()];
    let mut count = 0;
    // SAFETY: each pointer is a slice's, with its length, or a reference.
    unsafe {
        assert_eq!(
            touchup_scene_create_from_bytes(bytes.as_ptr().cast(), bytes.len(), &mut read),
            TouchupStatus::Ok
        );
        assert_eq!(
            touchup_scene_encode(read, again.as_mut_ptr(), again.len(), &mut count),
            TouchupStatus::Ok
        );
    }
    assert_eq!(touchup_scene_destroy(read), TouchupStatus::Ok);
    assert!(again == bytes);
}

#[test]
fn bytes_that_the_host_wraps_anew_for_each_frame_are_released() {
    let pixels = noise(77, 4, 4);
    let bytes = std::sync::Arc::new(pixels.data.data().to_vec());
    let weak = std::sync::Arc::downgrade(&bytes);
    let mut importer = VelloImporter::new();
    for _ in 0..3 {
        let image = ImageData { data: vello::peniko::Blob::new(bytes.clone()), ..pixels.clone() };
        importer.import(&scene(|scene| scene.draw_image(&image, IDENTITY))).unwrap();
    }
    drop(bytes);
    importer.import(&vello::Scene::new()).unwrap();
    assert_eq!(weak.strong_count(), 0);
}
