//! Filters, backdrops and box shadows, against a true Gaussian and the formulas of "Filter Effects".

use std::array::from_fn;

use touchup::FilterInput::{Node, Source, SourceAlpha};
use touchup::*;

use crate::blending::{composite, noise};
use crate::support::formulas::*;
use crate::support::*;

const BOX: [f64; 4] = [20.0, 16.0, 44.0, 40.0];

fn graph(primitives: impl IntoIterator<Item = Primitive>, region: Option<Bounds>) -> Filter {
    Filter::new(primitives.into_iter().map(FilterNode::from).collect(), region).unwrap()
}

fn blur(sigma: [f64; 2]) -> Filter {
    graph([Primitive::Blur { input: Source, sigma }], None)
}

#[test]
fn a_blur_is_a_gaussian_narrow_or_wide() {
    let even = [0.0, 0.3, 0.5, 1.0, 2.5, 6.9, 7.0, 12.0, 14.0, 14.3, 28.3, 100.0].map(|sigma| [sigma; 2]);
    for sigma in even.into_iter().chain([[4.0, 0.0], [0.0, 13.0], [30.0, 1.0], [4096.0, 0.0]]) {
        // The second reaches far off the target.
        for edges in [BOX, [-90.0, 30.0, 33.0, 150.0]] {
            let (scene, blurred) = (filtered(&boxed(edges, RED), blur(sigma)), blurred_box(edges, sigma));
            // It separates, which spares summing the widest for every pixel.
            let peak = blurred(Point::new(25.5, 35.5));
            let across: [f64; 64] = from_fn(|x| blurred(Point::new(x as f64 + 0.5, 35.5)));
            let down: [f64; 64] = from_fn(|y| blurred(Point::new(25.5, y as f64 + 0.5)) / peak);
            let expected = |at: Point| scaled(rgba(RED), across[at.x as usize] * down[at.y as usize]);
            check(&scene, 2, &format!("blur {sigma:?}"), expected);
        }
    }
}

#[test]
fn a_blur_leaves_flat_colour_as_it_is() {
    let color = Color::rgba8(255, 51, 0, 200);
    for sigma in [0.7, 5.0, 30.0] {
        check(&filtered(&boxed([-1e9, -1e9, 1e9, 1e9], color), blur([sigma; 2])), 0, "flat", |_| rgba(color));
    }
}

#[test]
fn lengths_follow_the_transform() {
    let scene = filtered(&boxed([8.0, 5.0, 20.0, 11.0], RED), blur([2.0, 0.5]));
    let blurred = blurred_box(BOX, [2.0, 4.0]);
    let swapped = placed(&scene, Affine::new([0.0, 2.0, 4.0, 0.0, 0.0, 0.0]));
    check(&swapped, 1, "transformed blur", |at| scaled(rgba(RED), blurred(at)));
}

#[test]
fn a_drop_shadow_lies_under_its_layer() {
    let (color, shade) = (Color::rgba8(255, 200, 0, 180), Color::rgba8(0, 40, 200, 200));
    for sigma in [0.0, 2.0, 8.0] {
        let scene = filtered(&boxed(BOX, color), Filter::drop_shadow([7.0, -5.0], sigma, shade).unwrap());
        let blurred = blurred_box(BOX, [sigma; 2]);
        check(&scene, 2, "drop shadow", |at| {
            let shadow = scaled(rgba(shade), blurred(at - (7.0, -5.0)) * f64::from(color.a));
            over(scaled(rgba(color), is_in(BOX, at).into()), shadow)
        });
    }
}

#[test]
fn a_colour_matrix_takes_straight_colours() {
    let rows = [
        [0.4, 0.8, 0.2, 0.0, 0.0],
        [-1.0, 0.0, 0.0, 0.0, 1.0],
        [0.0, 0.0, 2.0, -0.5, 0.1],
        [0.2, 0.0, 0.0, 0.6, 0.1],
    ];
    let (matrix, (scene, source)) = (from_fn(|at| rows[at / 5][at % 5] as f32), noise(6));
    for region in [None, Some(Bounds::new(0.0, 0.0, 64.0, 64.0))] {
        let filter = graph([Primitive::ColorMatrix { input: Source, matrix }], region);
        check(&filtered(&scene, filter), 1, "matrix", |at| {
            let given = straight(source(at));
            let apply =
                |row: [f64; 5]| (row[4] + (0..4).map(|at| row[at] * given[at]).sum::<f64>()).clamp(0.0, 1.0);
            if given[3] == 0.0 && region.is_none() { CLEAR } else { premultiplied(rows.map(apply)) }
        });
    }
}

#[test]
fn a_premultiplied_matrix_makes_light_of_what_overshoots() {
    let rows = [
        [0.4, 0.8, 0.9, 0.0, 0.0],
        [-1.0, 0.0, 0.0, 0.0, 1.0],
        [0.0, 0.0, 2.0, -0.5, 0.1],
        [0.0, 0.0, 0.0, 0.6, 0.0],
    ];
    let (matrix, (scene, source)) = (from_fn(|at| rows[at / 5][at % 5] as f32), noise(6));
    let scene = filtered(&scene, graph([Primitive::PremultipliedMatrix { input: Source, matrix }], None));
    for scene in [Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap(), scene] {
        check(&scene, 1, "a premultiplied matrix", |at| {
            let given = source(at);
            rows.map(|row| (0..5).map(|at| row[at] * given[at.min(3)]).sum::<f64>().clamp(0.0, 1.0))
        });
    }
}

#[test]
fn offsets_blends_merges_and_arithmetic() {
    let ((scene, source), region) = (noise(7), Some(Bounds::new(0.0, 0.0, 64.0, 64.0)));
    let check_last = |last: Primitive, expected: &dyn Fn(Rgba, Rgba) -> Rgba| {
        let what = format!("{last:?}");
        let filter = graph([Primitive::Offset { input: Source, offset: [5.0, -3.0] }, last], region);
        check(&filtered(&scene, filter), 1, &what, |at| expected(source(at), source(at - (5.0, -3.0))));
    };
    for mode in BlendMode::ALL {
        check_last(Primitive::Blend { top: Source, bottom: Node(0), mode }, &|own, moved| {
            composite(mode, own, moved)
        });
    }
    let merge = Primitive::Merge { inputs: vec![Source, SourceAlpha, Node(0)] };
    check_last(merge, &|own, moved| over(moved, over([0.0, 0.0, 0.0, own[3]], own)));
    check_last(Primitive::Merge { inputs: Vec::new() }, &|_, _| CLEAR);
    check_last(
        Primitive::Arithmetic { top: Source, bottom: Node(0), k: [0.5, 0.75, -0.5, 0.125] },
        &|a, b| {
            let sum: Rgba =
                from_fn(|at| (0.5 * a[at] * b[at] + 0.75 * a[at] - 0.5 * b[at] + 0.125).clamp(0.0, 1.0));
            sum.map(|value| value.min(sum[3]))
        },
    );
}

#[test]
fn regions_cut_the_source_and_the_results() {
    let (region, shade) = (Bounds::new(26.0, 4.0, 60.0, 42.0), Color::rgba8(0, 0, 255, 102));
    let mut flood = FilterNode::from(Primitive::Flood { color: shade });
    flood.region = Some(Bounds::new(0.0, 8.0, 50.0, 20.0));
    let blur = Primitive::Blur { input: Source, sigma: [2.0; 2] }.into();
    let nodes = vec![flood, blur, Primitive::Merge { inputs: vec![Node(0), Node(1)] }.into()];
    let blurred = blurred_box([26.0, 16.0, 44.0, 40.0], [2.0; 2]);
    check(&filtered(&boxed(BOX, RED), Filter::new(nodes, Some(region)).unwrap()), 1, "regions", |at| {
        let flood = scaled(rgba(shade), is_in([0.0, 8.0, 50.0, 20.0], at).into());
        scaled(over(scaled(rgba(RED), blurred(at)), flood), is_in([26.0, 4.0, 60.0, 42.0], at).into())
    });
    let flood = graph([Primitive::Flood { color: shade }], Some(Bounds::new(0.0, 0.0, 64.0, 64.0)));
    check(&filtered(&Scene::new(), flood), 0, "flood of an empty layer", |_| rgba(shade));
}

#[test]
fn a_node_can_work_in_linear_light() {
    let mut scene = boxed([-99.0, -99.0, 199.0, 199.0], Color::rgba8(128, 128, 128, 255));
    fill_box(&mut scene, BOX, Color::WHITE);
    let mut node = FilterNode::from(Primitive::Blur { input: Source, sigma: [4.0; 2] });
    node.is_linear = true;
    let (blurred, grey) = (blurred_box(BOX, [4.0; 2]), ((128.0 / 255.0 + 0.055) / 1.055f64).powf(2.4));
    check(&filtered(&scene, Filter::new(vec![node], None).unwrap()), 2, "linear light", |at| {
        let level = 1.055 * (grey + (1.0 - grey) * blurred(at)).powf(1.0 / 2.4) - 0.055;
        [level, level, level, 1.0]
    });
}

#[test]
fn chained_and_nested_filters_apply_in_order() {
    let first = Filter::drop_shadow([9.0, 0.0], 0.0, BLUE).unwrap();
    let second = graph([Primitive::Offset { input: SourceAlpha, offset: [0.0, 7.0] }], None);
    let content = boxed(BOX, RED);
    for scene in
        [filtered(&content, first.then(&second).unwrap()), filtered(&filtered(&content, first), second)]
    {
        check(&scene, 0, "chain", |at| [0.0, 0.0, 0.0, is_in([20.0, 23.0, 53.0, 47.0], at).into()]);
    }
}

/// How much of a blurred rounded box falls on a point, summed over thin rows.
fn shadow_at([x0, y0, x1, y1]: [f64; 4], radii: [f64; 4], sigma: f64, at: Point) -> f64 {
    // The normal distribution, to within 0.0002.
    let below = |x: f64| 0.5 + 0.5 * (0.797_884_56 * (x / sigma + 0.044_715 * (x / sigma).powi(3))).tanh();
    let (top, bottom) = (y0.max(at.y - 5.0 * sigma), y1.min(at.y + 5.0 * sigma));
    let height = (bottom - top).max(0.0) / 100.0;
    let row = |y: f64| {
        let inset = |radius: f64, from_edge: f64| {
            radius - (radius * radius - (radius - from_edge).clamp(0.0, radius).powi(2)).sqrt()
        };
        let left = inset(radii[0], y - y0) + inset(radii[3], y1 - y);
        let right = inset(radii[1], y - y0) + inset(radii[2], y1 - y);
        (below(x1 - right - at.x) - below(x0 + left - at.x))
            * (below(y + height / 2.0 - at.y) - below(y - height / 2.0 - at.y))
    };
    (0..100).map(|index| row(top + (f64::from(index) + 0.5) * height)).sum()
}

#[test]
fn a_box_shadow_is_the_blurred_shape() {
    let card = [14.0, 18.5, 50.25, 44.5];
    let plain = [(0.0, 3.0), (4.0, 1.0), (8.0, 4.0), (13.0, 0.6), (13.0, 2.0), (13.0, 12.0), (4.0, 40.0)];
    let vast = [1e4, 1e7, 1e12].map(|far| ([14.0, -far, far, 44.5], 8.0, 2.0));
    let cases = plain.map(|(radius, sigma)| (card, radius, sigma)).into_iter().chain(vast);
    for (edges @ [x0, y0, x1, y1], radius, sigma) in cases.chain([([30.0, 4.0, 32.0, 60.0], 1.0, 3.0)]) {
        for transform in [Affine::IDENTITY, Affine::rotate_about(0.6, (32.0, 32.0))] {
            let mut scene = Scene::new();
            scene.box_shadow(Bounds::new(x0, y0, x1, y1), radius, sigma, BLUE, transform).unwrap();
            // A pixel's own area adds a variance of a twelfth.
            let spread = (sigma * sigma + 1.0 / 12.0f64).sqrt();
            check(&scene, 2, &format!("box shadow {x1} {radius} {sigma}"), |at| {
                scaled(rgba(BLUE), shadow_at(edges, [radius; 4], spread, transform.inverse() * at))
            });
        }
    }
}

#[test]
fn a_box_shadow_has_a_radius_for_each_corner_and_can_leave_out_its_box() {
    let (card, cast) = ([10.0, 8.0, 50.0, 48.0], [11.0, 10.0, 55.0, 54.0]);
    let cases = [([10.0; 4], 2.0), ([12.0, 0.0, 5.0, 9.0], 1.5), ([30.0, 0.0, 5.0, 9.0], 3.0)];
    for ((radii, sigma), is_hollow) in cases.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut options = ShadowOptions::default();
        (options.radii, options.is_hollow, options.offset, options.spread) =
            (radii, is_hollow, Vec2::new(3.0, 4.0), 2.0);
        let (rect, mut scene) = (Bounds::new(card[0], card[1], card[2], card[3]), Scene::new());
        scene.box_shadow_with(rect, sigma, BLUE, &options).unwrap();
        assert!(scene.hit_test(Point::new(40.0, 51.0), 0.0).unwrap().is_none());
        let grown = radii.map(|radius| if radius > 0.0 { radius + 2.0 } else { 0.0 });
        check(&scene, 3, &format!("{options:?}"), |at| {
            let shade = shadow_at(cast, grown, (sigma * sigma + 1.0 / 12.0f64).sqrt(), at);
            let inside = if is_hollow { shadow_at(card, radii, 0.25, at) } else { 0.0 };
            let is_on_a_curve = (0.001..0.999).contains(&inside);
            (!is_on_a_curve).then(|| scaled(rgba(BLUE), shade * (1.0 - inside.round())))
        });
    }
}

#[test]
fn a_spread_rounds_a_small_corner_only_a_little() {
    let (mut options, mut scene) = (ShadowOptions::default(), Scene::new());
    (options.radii, options.spread) = ([2.0; 4], 20.0);
    scene.box_shadow_with(Bounds::new(26.0, 26.0, 38.0, 38.0), 1.0, BLUE, &options).unwrap();
    // CSS Backgrounds 3 gives 2 + 20 * (1 + (0.1 - 1)^3).
    check(&scene, 2, "a spread", |at| {
        scaled(rgba(BLUE), shadow_at([6.0, 6.0, 58.0, 58.0], [7.42; 4], (13.0f64 / 12.0).sqrt(), at))
    });
}

#[test]
fn a_box_shadow_without_blur_is_the_sharp_shape() {
    let (rect, mut scene) = (Bounds::new(16.0, 16.0, 48.0, 48.0), Scene::new());
    scene.box_shadow(rect, 4.0, 0.0, Color::BLACK, Affine::IDENTITY).unwrap();
    check(&scene, 0, "sharp shadow", |at| {
        let [x, y] = [at.x, at.y].map(|at| ((at - 32.0).abs() - 12.0).max(0.0));
        let depth = 4.0 - x.hypot(y);
        (x * y == 0.0 || depth.abs() > 0.96).then_some([0.0, 0.0, 0.0, f64::from(depth > 0.0)])
    });
}

#[test]
fn a_backdrop_blurs_the_chunks_below_within_its_clip() {
    let (panel, label) = ([8.0, 24.0, 64.0, 60.0], [30.0, 30.0, 34.0, 50.0]);
    for (backend, sigma, alpha) in BACKENDS.into_iter().flat_map(|it| [(it, 2.0, 1.0), (it, 9.0, 0.5)]) {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        canvas.set_background(Color::WHITE).unwrap();
        let glass = layered(&Scene::new(), &Scene::new(), |layer| {
            (layer.backdrop, layer.clip, layer.alpha) = (Filter::blur(sigma).ok(), clip_to(panel), alpha);
        });
        let bar = [54.0, 0.0, 64.0, 64.0];
        for scene in [boxed(BOX, RED), boxed(bar, RED), glass, boxed(label, BLUE)] {
            canvas.add(&scene, Affine::IDENTITY, None).unwrap();
        }
        render(&mut canvas);
        // The target's edges carry on outwards.
        let blurred = [BOX, [54.0, -1e3, 1e3, 1e3]].map(|edges| blurred_box(edges, [sigma; 2]));
        assert_follows(&Picture::of(canvas.target()), 2, "backdrop", |at| {
            let (sharp, soft) =
                (f64::from(is_in(BOX, at) || is_in(bar, at)), blurred[0](at) + blurred[1](at));
            let red = sharp + (soft - sharp) * f64::from(alpha) * f64::from(is_in(panel, at));
            if is_in(label, at) { rgba(BLUE) } else { mix([1.0; 4], rgba(RED), red) }
        });
    }
}

#[test]
fn a_backdrop_sees_back_to_the_nearest_isolated_layer() {
    let inner = layered(&boxed(BOX, RED), &Scene::new(), |layer| layer.backdrop = Filter::blur(2.0).ok());
    let (stripe, blurred) = ([0.0, 50.0, 64.0, 54.0], blurred_box(BOX, [2.0; 2]));
    for is_isolated in [false, true] {
        let scene = layered(&boxed(stripe, BLUE), &inner, |layer| {
            (layer.is_isolated, layer.clip) = (is_isolated, clip_to([-0.5, -0.5, 70.0, 70.0]));
        });
        let below = blurred_box([-99.0, 50.0, 199.0, 54.0], [if is_isolated { 0.0 } else { 2.0 }; 2]);
        check(&scene, 2, "isolated backdrop", |at| {
            over(scaled(rgba(RED), blurred(at)), scaled(rgba(BLUE), below(at)))
        });
    }
}
