//! Fills and strokes.

use kurbo::{Cap, Circle, Ellipse, Join, Stroke};
use vello_encoding::{PathTag, Transform};

use super::*;

const LEANING: Affine = Affine::new([0.9, 0.1, -0.2, 0.85, 9.25, 1.5]);

#[test]
fn polygons_of_both_rules() {
    let rings = path("M6 4 L60 7 L57 59 L3 56 Z M20 19 L45 20 L43 44 L18 42 Z");
    for rule in [Fill::NonZero, Fill::EvenOdd] {
        agree(&format!("rings by {rule:?}"), &scene(|scene| scene.fill(rule, IDENTITY, BLUE, None, &rings)));
    }
    agree("an open polygon", &scene(|scene| fill(scene, RED, &path("M3 5 L60 12 L22 58"))));
}

#[test]
fn transforms_and_appended_scenes() {
    let star = scene(|scene| scene.fill(Fill::NonZero, LEANING, BLUE, None, &path(STAR)));
    agree("a transform", &star);
    let copies = scene(|scene| {
        scene.append(&star, Some(Affine::scale(0.5)));
        // A shape without segments leaves a transform and a style, and no draw.
        scene.stroke(&Stroke::new(3.0), Affine::scale(9.0), RED, None, &BezPath::new());
        scene.append(&star, Some(Affine::new([-0.6, 0.0, 0.0, 0.6, 66.0, 24.0])));
        scene.fill(Fill::NonZero, Affine::scale(0.0), RED, None, &WHOLE);
    });
    agree("appended scenes", &copies);
}

#[test]
fn curves() {
    agree_on_curves(
        "loops",
        &scene(|scene| fill(scene, RED, &path("M5 48 C110 -30 -48 -30 59 48 Q32 76 5 48 Z"))),
    );
    agree_on_curves("a circle", &scene(|scene| fill(scene, BLUE, &Circle::new((30.2, 33.7), 25.0))));
    agree_on_curves(
        "a rounded rectangle",
        &scene(|scene| fill(scene, RED, &Rect::new(5.5, 9.0, 58.25, 50.0).to_rounded_rect(11.0))),
    );
}

#[test]
fn strokes_with_every_pair_of_caps() {
    let caps = [Cap::Butt, Cap::Round, Cap::Square];
    let lines = path("M12 12 L52 22 M14 50 Q30 25 50 48");
    for (start, end) in caps.into_iter().flat_map(|start| caps.map(|end| (start, end))) {
        let stroke = Stroke::new(9.0).with_start_cap(start).with_end_cap(end);
        agree_on_curves(
            &format!("{start:?} to {end:?}"),
            &scene(|scene| scene.stroke(&stroke, IDENTITY, RED, None, &lines)),
        );
    }
}

#[test]
fn strokes_with_every_join_open_and_closed() {
    let corners = path("M8 30 L17 12 L27 30 L50 9 M14 56 L52 53 L40 36 Z");
    for (join, limit) in
        [(Join::Bevel, 4.0), (Join::Round, 4.0), (Join::Miter, 10.0), (Join::Miter, 1.6), (Join::Miter, 0.0)]
    {
        let stroke = Stroke::new(5.0).with_caps(Cap::Butt).with_join(join).with_miter_limit(limit);
        agree_on_curves(
            &format!("{join:?} up to {limit}"),
            &scene(|scene| scene.stroke(&stroke, IDENTITY, BLUE, None, &corners)),
        );
    }
}

#[test]
fn dashed_and_stretched_strokes() {
    let ellipse = Ellipse::new((32.0, 32.0), (24.0, 17.0), 0.3);
    let dashed =
        Stroke::new(5.0).with_start_cap(Cap::Butt).with_end_cap(Cap::Round).with_dashes(3.0, [9.0, 7.0]);
    agree_on_curves("dashes", &scene(|scene| scene.stroke(&dashed, IDENTITY, RED, None, &ellipse)));
    let stretch = Affine::new([2.0, 0.0, 0.0, 0.7, 32.0, 32.0]);
    agree_on_curves(
        "a stretched pen",
        &scene(|scene| scene.stroke(&Stroke::new(5.0), stretch, RED, None, &Circle::new((0.0, 0.0), 12.0))),
    );
}

#[test]
fn points_of_16_bits() {
    let triangle = scene(|scene| {
        let encoding = scene.encoding_mut();
        encoding.encode_transform(Transform::from_kurbo(&Affine::translate((20.0, 0.0))));
        encoding.encode_fill_style(Fill::NonZero);
        let last = PathTag(PathTag::LINE_TO_I16.0 | PathTag::SUBPATH_END_BIT);
        encoding.path_tags.extend([PathTag::LINE_TO_I16, PathTag::LINE_TO_I16, last, PathTag::PATH]);
        encoding.path_data.extend([[-15i16, 5], [40, 12], [3, 58], [-15, 5]].map(bytemuck::cast::<_, u32>));
        (encoding.n_paths, encoding.n_path_segments) = (1, 3);
        encoding.encode_color(RED);
    });
    agree("points of 16 bits", &triangle);
}

#[test]
fn a_path_whose_parts_have_their_own_transforms_and_styles() {
    let parts = scene(|scene| {
        let encoding = scene.encoding_mut();
        for (offset, is_fill) in [((1.0, 1.0), true), ((30.0, 4.0), false), ((12.0, 31.0), true)] {
            encoding
                .encode_transform(Transform::from_kurbo(&Affine::scale(0.5).then_translate(offset.into())));
            if is_fill {
                encoding.encode_fill_style(Fill::NonZero);
            } else {
                assert!(encoding.encode_stroke_style(&Stroke::new(4.0)));
            }
            let mut encoder = encoding.encode_path(is_fill);
            encoder.shape(&path(STAR));
            encoder.finish(offset.1 > 30.0);
        }
        encoding.encode_color(BLUE);
    });
    agree_on_curves("a path in parts", &parts);
}
