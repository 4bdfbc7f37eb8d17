//! Encodings that are cut short or inconsistent.

use kurbo::Stroke;
use touchup::{ErrorKind, VelloImporter};
use vello::peniko::{Gradient, Mix};
use vello_encoding::{DrawTag, Encoding, Patch, PathTag};

use super::glyphs::{dejavu, glyphs_of};
use super::*;
use crate::support::assert_fails;

/// Its draws are a stroke, a layer, a gradient, glyphs, an image, the layer's end and a fill.
fn sound() -> Encoding {
    let font = dejavu();
    let theirs = scene(|scene| {
        scene.stroke(&Stroke::new(2.0), IDENTITY, RED, None, &path(STAR));
        scene.push_layer(Fill::NonZero, Mix::Screen, 0.5, Affine::scale(2.0), &WHOLE);
        fill(scene, &Gradient::new_linear((0.0, 0.0), (9.0, 0.0)).with_stops([RED, BLUE]), &WHOLE);
        scene
            .draw_glyphs(&font)
            .normalized_coords(&[1, 2])
            .draw(Fill::NonZero, glyphs_of(&font, "ab", [9.0; 2], 9.0).into_iter());
        scene.draw_image(&noise(1, 2, 2), IDENTITY);
        scene.pop_layer();
        fill(scene, RED, &path(STAR));
    });
    theirs.encoding().clone()
}

#[test]
fn every_cut_of_every_stream_is_refused() {
    type Pop = fn(&mut Encoding) -> bool;
    let streams: [(&str, Pop); 11] = [
        ("path_tags", |it| it.path_tags.pop().is_some()),
        ("path_data", |it| it.path_data.pop().is_some()),
        ("draw_tags", |it| it.draw_tags.pop().is_some()),
        ("draw_data", |it| it.draw_data.pop().is_some()),
        ("transforms", |it| it.transforms.pop().is_some()),
        ("styles", |it| it.styles.pop().is_some()),
        ("patches", |it| it.resources.patches.pop().is_some()),
        ("color_stops", |it| it.resources.color_stops.pop().is_some()),
        ("glyphs", |it| it.resources.glyphs.pop().is_some()),
        ("glyph_runs", |it| it.resources.glyph_runs.pop().is_some()),
        ("normalized_coords", |it| it.resources.normalized_coords.pop().is_some()),
    ];
    let mut importer = VelloImporter::new();
    importer.import_encoding(&sound()).unwrap();
    for (name, pop) in streams {
        let mut encoding = sound();
        assert!(pop(&mut encoding));
        loop {
            assert_fails(importer.import_encoding(&encoding), ErrorKind::InvalidData, name);
            if !pop(&mut encoding) {
                break;
            }
        }
    }
    // A refusal costs the importer nothing.
    importer.import_encoding(&sound()).unwrap();
    assert_eq!(importer.recorded_draws(), 0);
}

#[test]
fn each_inconsistency_is_named() {
    type Change = fn(&mut Encoding);
    let changes: [(&str, Change); 17] = [
        ("n_paths is 0", |it| it.n_paths = 0),
        ("n_open_clips is 1", |it| it.n_open_clips = 1),
        ("path_data has", |it| it.path_data.push(0)),
        ("draw 0 of the vello scene: its tag 0x7 is unknown", |it| it.draw_tags[0] = DrawTag(7)),
        ("draw 0 of the vello scene: it ends a layer", |it| it.draw_tags[0] = DrawTag::END_CLIP),
        ("path tag 0x80", |it| it.path_tags[2] = PathTag(0x80)),
        ("no transform comes before", |it| it.path_tags[..14].rotate_left(1)),
        ("has no end", |it| it.path_tags.swap(12, 13)),
        ("unknown cap or join", |it| it.styles[0].flags_and_miter_limit |= 0x3000_0000),
        ("width is NaN", |it| it.styles[0].line_width = f32::NAN),
        ("points[0]", |it| it.path_data[0] = f32::INFINITY.to_bits()),
        ("draw 1 of the vello scene: transform", |it| it.transforms[1].matrix[0] = f32::NAN),
        ("blend mode 0x6303", |it| it.draw_data[1] = 0x6303),
        ("alpha is 2", |it| it.draw_data[2] = 2f32.to_bits()),
        ("stops[1]", |it| it.resources.color_stops[1].offset = f32::NAN),
        ("glyphs[1] has id 99999", |it| it.resources.glyphs[1].id = 99_999),
        ("draw 4 of the vello scene", |it| {
            if let Some(Patch::Image { image, .. }) = it.resources.patches.last_mut() {
                image.height = 3;
            }
        }),
    ];
    for (words, change) in changes {
        let mut encoding = sound();
        change(&mut encoding);
        assert_fails(Scene::from_vello_encoding(&encoding), ErrorKind::InvalidData, words);
    }
    let mut encoding = sound();
    encoding.resources.glyph_runs[0].font = font_of(b"no font");
    assert_fails(Scene::from_vello_encoding(&encoding), ErrorKind::InvalidFont, "draw 3 of the vello scene");
}

#[test]
fn layers_past_the_limit_are_refused() {
    let deep = scene(|scene| {
        (0..100_000).for_each(|_| scene.push_luminance_mask_layer(Fill::NonZero, 1.0, IDENTITY, &WHOLE))
    });
    assert_fails(Scene::from_vello(&deep), ErrorKind::LimitExceeded, "the limit is 512");
    assert!(Scene::from_vello(&vello::Scene::new()).unwrap().is_empty());
}

#[test]
fn runs_that_all_name_the_same_glyphs_count_against_the_limit() {
    let font = dejavu();
    let glyph = glyphs_of(&font, "a", [9.0; 2], 9.0)[0];
    let theirs = scene(|scene| {
        for _ in 0..5000 {
            scene.draw_glyphs(&font).draw(Fill::NonZero, [glyph].into_iter());
        }
    });
    let mut encoding = theirs.encoding().clone();
    for run in &mut encoding.resources.glyph_runs {
        run.glyphs = 0..5000;
    }
    assert_fails(Scene::from_vello_encoding(&encoding), ErrorKind::LimitExceeded, "glyphs and stops");
}
