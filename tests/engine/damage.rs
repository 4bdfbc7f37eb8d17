//! Each kind of canvas edit damages all that it changes, and nothing over a pixel beyond that.

use kurbo::Shape;
use touchup::*;

use crate::support::*;

const RED: Color = Color::rgba8(200, 0, 0, 255);
const BLUE: Color = Color::rgba8(0, 0, 200, 160);

/// A box as `x0, y0, x1, y1`.
type Edges = [f64; 4];

fn boxed([x0, y0, x1, y1]: Edges, color: Color) -> Scene {
    filled(&rect_path(x0, y0, x1, y1), color)
}

fn clip([x0, y0, x1, y1]: Edges) -> Clip {
    Clip::new(rect_path(x0, y0, x1, y1))
}

fn shift(x: f64, y: f64) -> Affine {
    Affine::translate((x, y))
}

fn around([x0, y0, x1, y1]: Edges, transform: Affine) -> Edges {
    let kurbo::Rect { x0, y0, x1, y1 } = transform.transform_rect_bbox(kurbo::Rect::new(x0, y0, x1, y1));
    [x0, y0, x1, y1]
}

/// Renders, and checks that the picture changed, that it equals a full render, and that each damaged pixel
/// lies within 1 px of one of `places`.
#[track_caller]
pub fn assert_damages(canvas: &mut Canvas, places: &[Edges]) -> Frame {
    let what = format!("damage at line {}", std::panic::Location::caller().line());
    let before = Picture::of(canvas.target());
    let frame = render(canvas);
    let after = Picture::of(canvas.target());
    assert_eq!(after == before, places.is_empty(), "whether the picture stayed the same");
    after.assert_is(&before.patched(&after, frame.damage()), &what);

    let grown = |&[x0, y0, x1, y1]: &Edges| {
        Rect::new(x0.ceil() as i32 - 1, y0.ceil() as i32 - 1, x1.floor() as i32 + 1, y1.floor() as i32 + 1)
    };
    let allowed: Vec<_> = places.iter().map(grown).collect();
    for rect in frame.damage() {
        let is_allowed = |x, y| allowed.iter().any(|place| place.contains_pixel(x, y));
        let is_tight = (rect.y0..rect.y1).all(|y| (rect.x0..rect.x1).all(|x| is_allowed(x, y)));
        assert!(is_tight, "{rect:?} is not within 1 px of {places:?}");
    }

    let mut options = RenderOptions::default();
    options.full = true;
    canvas.render(None, options, &mut Frame::default()).unwrap();
    after.assert_is(&Picture::of(canvas.target()), &what);
    frame
}

const NEAR: Edges = [10.25, 8.5, 30.75, 20.0];
const BESIDE: Edges = [24.0, 15.5, 41.5, 33.0];
const FAR: Edges = [90.5, 60.0, 110.0, 80.25];

/// A canvas that shows two chunks that overlap, in a group, and one far from them.
struct Stage {
    canvas: Canvas,
    group: ChunkId,
    near: ChunkId,
    beside: ChunkId,
    far: ChunkId,
}

fn stages() -> [Stage; 2] {
    BACKENDS.map(|backend| {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(150, 110)).unwrap();
        let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
        let [near, beside, far] = [(NEAR, RED, Some(group)), (BESIDE, BLUE, Some(group)), (FAR, RED, None)]
            .map(|(edges, color, parent)| {
                canvas.add(&boxed(edges, color), Affine::IDENTITY, parent).unwrap()
            });
        assert!(render(&mut canvas).is_full());
        Stage { canvas, group, near, beside, far }
    })
}

#[test]
fn adding_and_removing() {
    for Stage { mut canvas, group, far, .. } in stages() {
        canvas.add(&boxed(FAR, BLUE), shift(50.0, -70.0), Some(group)).unwrap();
        let cut_by_the_target = [140.5, 0.0, 150.0, 10.25];
        assert_damages(&mut canvas, &[cut_by_the_target]);
        canvas.remove(far, drop).unwrap();
        assert_damages(&mut canvas, &[FAR]);
        canvas.remove(group, drop).unwrap();
        assert_damages(&mut canvas, &[NEAR, BESIDE, cut_by_the_target]);
    }
}

#[test]
fn moving_spares_what_lies_between_and_places_that_no_frame_showed() {
    for Stage { mut canvas, group, near, .. } in stages() {
        let mut shown = Affine::IDENTITY;
        for to in [
            shift(100.0, 80.0),
            shift(100.1, 80.0),
            shift(60.0, 10.0) * Affine::rotate(0.7),
            Affine::scale(1.25),
        ] {
            canvas.set_transform(near, shift(50.0, 50.0)).unwrap();
            canvas.set_transform(near, to).unwrap();
            assert_damages(&mut canvas, &[around(NEAR, shown), around(NEAR, to)]);
            shown = to;
        }
        let (near, down) = (around(NEAR, shown), shift(0.5, 70.0));
        canvas.set_transform(group, down).unwrap();
        assert_damages(&mut canvas, &[near, BESIDE, around(near, down), around(BESIDE, down)]);
    }
}

#[test]
fn hiding_and_fading() {
    for Stage { mut canvas, group, near, far, .. } in stages() {
        for (chunk, places) in [(far, &[FAR][..]), (group, &[NEAR, BESIDE])] {
            for is_visible in [false, true] {
                canvas.set_visible(chunk, is_visible).unwrap();
                assert_damages(&mut canvas, places);
            }
            for opacity in [0.5, 0.0, 1.0] {
                canvas.set_opacity(chunk, opacity).unwrap();
                assert_damages(&mut canvas, places);
            }
        }
        canvas.set_visible(near, false).unwrap();
        render(&mut canvas);
        canvas.set_opacity(group, 0.5).unwrap();
        assert_damages(&mut canvas, &[BESIDE]);
    }
}

#[test]
fn reordering_and_regrouping() {
    for Stage { mut canvas, near, beside, far, .. } in stages() {
        for position in [Position::Front, Position::Back, Position::Above(beside), Position::Below(beside)] {
            canvas.reorder(near, position).unwrap();
            assert_damages(&mut canvas, &[NEAR]);
        }
        canvas.set_parent(near, None).unwrap();
        assert_damages(&mut canvas, &[NEAR]);
        let moved = canvas.add_group(shift(-80.0, 20.0), None).unwrap();
        assert_damages(&mut canvas, &[]);
        canvas.set_parent(far, Some(moved)).unwrap();
        assert_damages(&mut canvas, &[FAR, around(FAR, shift(-80.0, 20.0))]);
    }
}

#[test]
fn clips_limit_the_damage_of_all_below_them() {
    for Stage { mut canvas, group, near, beside, .. } in stages() {
        canvas.set_clip(group, Some(clip([0.0, 0.0, 15.5, 100.0]))).unwrap();
        assert_damages(&mut canvas, &[NEAR, BESIDE]);
        canvas.set_clip(group, Some(clip([0.0, 0.0, 18.0, 100.0]))).unwrap();
        let shown = [10.25, 8.5, 18.0, 20.0];
        assert_damages(&mut canvas, &[shown]);
        canvas.replace(near, &boxed(NEAR, BLUE)).unwrap();
        assert_damages(&mut canvas, &[shown]);
        canvas.set_transform(beside, shift(30.0, 0.0)).unwrap();
        assert_damages(&mut canvas, &[]);
        canvas.set_transform(near, shift(0.0, 50.0)).unwrap();
        let moved = around(shown, shift(0.0, 50.0));
        assert_damages(&mut canvas, &[shown, moved]);
        canvas
            .set_clip(near, Some(Clip::new(Path::ellipse(Point::new(13.0, 12.0), 2.0, 2.5).unwrap())))
            .unwrap();
        assert_damages(&mut canvas, &[moved]);
        canvas.set_opacity(near, 0.5).unwrap();
        assert_damages(&mut canvas, &[[11.0, 59.5, 15.0, 64.5]]);
    }
}

#[test]
fn the_view_and_the_background() {
    for Stage { mut canvas, far, .. } in stages() {
        let mut shown = Affine::IDENTITY;
        for view in [shift(3.0, -2.0), Affine::rotate(0.2), Affine::scale(1.25)] {
            canvas.set_view(view).unwrap();
            let places = [shown, view].map(|view| [NEAR, BESIDE, FAR].map(|edges| around(edges, view)));
            assert_damages(&mut canvas, places.as_flattened());
            shown = view;
        }
        canvas.set_transform(far, shift(0.3, 0.3)).unwrap();
        assert_damages(&mut canvas, &[around(FAR, shown), around(FAR, shown * shift(0.3, 0.3))]);
        canvas.set_background(BLUE).unwrap();
        assert!(assert_damages(&mut canvas, &[[0.0, 0.0, 150.0, 110.0]]).is_full());
    }
}

#[test]
fn edits_that_show_nothing_new_damage_nothing() {
    for Stage { mut canvas, group, near, beside, far } in stages() {
        canvas.set_transform(far, Affine::IDENTITY).unwrap();
        canvas.set_opacity(far, 1.0).unwrap();
        canvas.set_visible(far, true).unwrap();
        canvas.set_clip(far, None).unwrap();
        canvas.replace(far, &boxed(FAR, RED)).unwrap();
        canvas.reorder(beside, Position::Above(near)).unwrap();
        canvas.set_view(Affine::IDENTITY).unwrap();
        canvas.set_background(Color::TRANSPARENT).unwrap();
        canvas.resize(150, 110).unwrap();
        canvas.add(&Scene::new(), Affine::IDENTITY, None).unwrap();
        canvas.add(&boxed(FAR, RED), shift(500.0, 0.0), None).unwrap();
        let passing = canvas.add(&boxed(FAR, BLUE), Affine::IDENTITY, None).unwrap();
        canvas.remove(passing, drop).unwrap();
        assert_damages(&mut canvas, &[]);

        canvas.set_visible(group, false).unwrap();
        render(&mut canvas);
        canvas.set_transform(near, shift(5.0, 5.0)).unwrap();
        canvas.replace(beside, &boxed(FAR, BLUE)).unwrap();
        assert_damages(&mut canvas, &[]);
    }
}

#[test]
fn curves_and_strokes_damage_their_ink_and_not_their_handles() {
    let data = "M20 40 C-40 -30 150 -10 50 45 L70 70";
    let (path, exact) = (Path::from_svg(data).unwrap(), kurbo::BezPath::from_svg(data).unwrap());
    let mut stroke = Stroke::new(9.0);
    stroke.miter_limit = 20.0;
    let outline = kurbo::stroke(
        &exact,
        &kurbo::Stroke::new(9.0)
            .with_caps(kurbo::Cap::Butt)
            .with_join(kurbo::Join::Miter)
            .with_miter_limit(20.0),
        &Default::default(),
        1e-4,
    );
    let mut stroked = Scene::new();
    stroked.stroke(&path, RED, &stroke, Affine::IDENTITY).unwrap();
    for Stage { mut canvas, .. } in stages() {
        for (scene, ink) in [(&filled(&path, BLUE), &exact), (&stroked, &outline)] {
            for transform in
                [shift(20.3, 10.1), shift(60.0, 0.0) * Affine::rotate(0.6), Affine::skew(0.5, 0.2)]
            {
                canvas.add(scene, transform, None).unwrap();
                let kurbo::Rect { x0, y0, x1, y1 } = (transform * ink).bounding_box();
                assert_damages(&mut canvas, &[[x0, y0, x1, y1]]);
            }
        }
    }
}

#[test]
fn replacing_damages_only_the_draws_that_differ() {
    let dot = |index: usize| {
        [6.5 * index as f64, 4.5 * index as f64, 6.5 * index as f64 + 3.0, 4.5 * index as f64 + 3.0]
    };
    let record = |dots: &[(Edges, Color)], layer: &Option<Layer>| {
        let mut scene = Scene::new();
        layer.iter().for_each(|layer| scene.push_layer(layer.clone()).unwrap());
        dots.iter()
            .for_each(|&([x0, y0, x1, y1], color)| fill(&mut scene, &rect_path(x0, y0, x1, y1), color));
        scene
    };
    for layer in [None, Some(Layer::faded(0.8)), Some(Layer::clipped(clip([0.5, 0.5, 149.5, 109.5])))] {
        for Stage { mut canvas, far, .. } in stages() {
            let mut dots: Vec<_> = (0..20).map(|index| (dot(index), Color::BLACK)).collect();
            canvas.replace(far, &record(&dots, &layer)).unwrap();
            render(&mut canvas);
            (dots[2].1, dots[17].1) = (RED, BLUE);
            canvas.replace(far, &record(&dots, &layer)).unwrap();
            assert_damages(&mut canvas, &[dot(2), dot(17)]);
            dots.remove(15);
            dots.insert(3, (FAR, BLUE));
            canvas.replace(far, &record(&dots, &layer)).unwrap();
            assert_damages(&mut canvas, &[FAR, dot(15)]);
        }
    }
}

/// 20 x 20 cards, each a panel, a clipped chart and two labels.
fn dashboard(value_of: impl Fn(u32) -> &'static str) -> Scene {
    let mut scene = Scene::new();
    for card in 0..400 {
        let place = shift(f64::from(card % 20 * 192), f64::from(card / 20 * 108));
        let panel = Path::rounded_rect(Bounds::new(4.0, 4.0, 188.0, 104.0), 8.0).unwrap();
        scene.fill(&panel, Color::WHITE, FillRule::NonZero, place).unwrap();
        scene.push_layer(Layer::clipped(Clip { transform: place, ..Clip::new(panel) })).unwrap();
        let chart =
            (0..24).map(|step| Point::new(f64::from(8 * step), f64::from(60 + (card + step * step) % 40)));
        scene
            .stroke(&Path::polyline(chart.collect(), false).unwrap(), BLUE, &Stroke::new(2.0), place)
            .unwrap();
        scene
            .text(font(), 12.0, &format!("Sensor {card}"), Point::new(12.0, 22.0), Color::BLACK, place)
            .unwrap();
        scene.text(font(), 20.0, value_of(card), Point::new(12.0, 48.0), RED, place).unwrap();
        scene.pop_layer().unwrap();
    }
    scene
}

#[test]
fn one_label_in_a_dashboard_of_one_chunk_damages_under_a_thousandth_of_4k() {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(3840, 2160)).unwrap();
    let chunk = canvas.add(&dashboard(|_| "41.5"), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    canvas.replace(chunk, &dashboard(|card| if card == 210 { "1,207.25" } else { "41.5" })).unwrap();
    let (x, y, width) = (1920.0 + 12.0, 1080.0 + 48.0, font().shape("1,207.25", 20.0).unwrap().advance);
    let frame = assert_damages(&mut canvas, &[[x, y - 16.0, x + width, y + 4.0]]);
    assert!(frame.damage().iter().map(|rect| rect.area()).sum::<u64>() < 3840 * 2160 / 1000);
}
