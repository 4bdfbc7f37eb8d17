//! A draw's own blend mode acts as far as the draw covers a pixel.

use touchup::*;

use crate::blending::{composite, noise};
use crate::support::formulas::*;
use crate::support::*;

const INK: Color = Color::rgba8(200, 90, 30, 170);

#[test]
fn every_mode_follows_its_formula_inside_the_shape_and_leaves_the_rest() {
    let (below, color_below) = noise(5);
    // The left column is half covered.
    let edges = [8.5, 8.0, 56.0, 56.0];
    let plain_image = Paint::image(&image_of(1, 1, |_, _| [255; 4]), Tiling::default()).tinted(INK).unwrap();
    for (index, mode) in BlendMode::ALL.into_iter().enumerate() {
        let mut scene = below.clone();
        fill_box(
            &mut scene,
            edges,
            if index % 2 == 0 { INK.into() } else { plain_image.clone() }.blended(mode),
        );
        check(&scene, 1, &format!("{mode:?}"), |at| {
            let coverage = if at.x == 8.5 { 0.5 } else { 1.0 } * f64::from(u8::from(is_in(edges, at)));
            match mode {
                BlendMode::Plus | BlendMode::DisjointOver => {
                    composite(mode, scaled(rgba(INK), coverage), color_below(at))
                }
                _ => mix(color_below(at), composite(mode, rgba(INK), color_below(at)), coverage),
            }
        });
    }
}

#[test]
fn an_opaque_draw_that_blends_hides_nothing() {
    let half = Color::rgba8(128, 128, 128, 255);
    let above = boxed(ALL, Paint::from(half).blended(BlendMode::Multiply));
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        let below = canvas.add(&boxed(ALL, RED), Affine::IDENTITY, None).unwrap();
        canvas.add(&above, Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        canvas.replace(below, &boxed(ALL, BLUE)).unwrap();
        render(&mut canvas);
        Picture::of(canvas.target()).assert_is(&Picture::filled(64, 64, [0, 0, 128, 255]), "a product");
    }
}

#[test]
fn a_draw_blends_inside_layers_of_any_depth() {
    let mut scene = boxed(ALL, RED);
    for _ in 0..12 {
        scene.push_layer(Layer::clipped(Clip::new(rect_path(-0.5, -0.5, 64.5, 63.9)))).unwrap();
        fill_box(&mut scene, ALL, Paint::from(Color::WHITE).blended(BlendMode::Difference));
    }
    check(&scene, 0, "twelve inversions", |at| (at.y < 63.0).then(|| rgba(RED)));
}
