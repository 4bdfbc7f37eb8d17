//! Shadows and patterns under a deep zoom: the right picture, at a cost that follows the pixels that show.

use kurbo::Vec2;
use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const SHAPE: [f64; 4] = [-100.0, -20.0, 0.0, 30.0];

/// Puts a point of the drawing in the middle of what `check` paints.
fn zoomed(zoom: f64, at: (f64, f64)) -> Affine {
    Affine::translate((-at.0, -at.1)).then_scale(zoom).then_translate((32.0, 32.0).into())
}

/// The standard normal distribution up to `x`, by the midpoint rule.
fn normal(x: f64) -> f64 {
    let step = x.clamp(-6.0, 6.0) / 50.0;
    let heights = (0..50).map(|strip| (-0.5 * ((f64::from(strip) + 0.5) * step).powi(2)).exp());
    0.5 + heights.sum::<f64>() * step / std::f64::consts::TAU.sqrt()
}

fn blurred([x0, y0, x1, y1]: [f64; 4], sigma: f64, Point { x, y }: Point) -> f64 {
    let part = |start: f64, end: f64, at: f64| normal((end - at) / sigma) - normal((start - at) / sigma);
    part(x0, x1, x) * part(y0, y1, y)
}

fn intermediate_pixels(scene: &Scene, transform: Affine) -> u64 {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(64, 64)).unwrap();
    canvas.add(scene, transform, None).unwrap();
    render(&mut canvas).metrics().intermediate_pixels
}

#[test]
fn a_shadow_is_a_gaussian_at_any_zoom_and_costs_no_more() {
    let scene = filtered(&boxed(SHAPE, RED), Filter::drop_shadow([2.0, -1.0], 4.0, BLUE).unwrap());
    for (zoom, at) in [(40.0, (0.0, 28.0)), (700.0, (5.0, 31.0)), (1e4, (0.0, 0.0)), (1e9, (1.0, -22.0))] {
        let transform = zoomed(zoom, at);
        check(&placed(&scene, transform), 2, &format!("shadow at {zoom}"), |pixel| {
            let at = transform.inverse() * pixel;
            let shadow = scaled(rgba(BLUE), blurred(SHAPE, 4.0, at - Vec2::new(2.0, -1.0)));
            if is_in(SHAPE, at) { rgba(RED) } else { shadow }
        });
        // A sigma of 128 px reads a square of 870.
        assert!(intermediate_pixels(&scene, transform) < 1_500_000, "at {zoom}");
    }
}

#[test]
fn a_graph_that_moves_and_blurs_in_linear_light_is_right_at_any_zoom() {
    let offset = |input| Primitive::Offset { input, offset: [1.0, 2.0] };
    let blur = |input| Primitive::Blur { input, sigma: [3.0; 2] };
    let first = FilterInput::Node(0);
    for primitives in [[offset(FilterInput::Source), blur(first)], [blur(FilterInput::Source), offset(first)]]
    {
        let mut nodes = primitives.map(FilterNode::from).to_vec();
        for node in &mut nodes {
            node.is_linear = true;
        }
        // The region's right edge runs through the picture, and must stay sharp.
        let filter = Filter::new(nodes, Some(Bounds::new(-200.0, -200.0, 2.0, 200.0))).unwrap();
        let scene = filtered(&boxed([-100.0, -20.0, -5.0, 30.0], RED), filter);
        let transform = zoomed(3000.0, (0.0, 30.0));
        check(&placed(&scene, transform), 2, "moved and blurred", |pixel| {
            let at = transform.inverse() * pixel - Vec2::new(1.0, 2.0);
            scaled(rgba(RED), blurred([-100.0, -20.0, -5.0, 30.0], 3.0, at))
        });
        assert!(intermediate_pixels(&scene, transform) < 1_500_000);
    }
}

#[test]
fn a_filters_region_stays_sharp_under_a_zoom() {
    let blur = Primitive::Blur { input: FilterInput::Source, sigma: [3.0; 2] };
    let filter = Filter::new(vec![blur.into()], Some(Bounds::new(-200.0, -200.0, 2.0, 200.0))).unwrap();
    let transform = zoomed(3000.0, (2.0, 0.0));
    check(&placed(&filtered(&boxed(SHAPE, RED), filter), transform), 2, "cropped blur", |pixel| {
        let at = transform.inverse() * pixel;
        scaled(rgba(RED), if at.x < 2.0 { blurred(SHAPE, 3.0, at) } else { 0.0 })
    });
}

#[test]
fn a_hard_shadow_reads_nothing_between_it_and_its_shape() {
    let scene = filtered(&boxed(SHAPE, RED), Filter::drop_shadow([2.0, -1.0], 0.0, BLUE).unwrap());
    for zoom in [300.0, 5000.0, 1e9] {
        let transform = zoomed(zoom, (2.0, -21.0));
        check(&placed(&scene, transform), 0, &format!("hard shadow at {zoom}"), |pixel| {
            scaled(rgba(BLUE), (pixel.x < 32.0 && pixel.y > 32.0).into())
        });
        assert!(intermediate_pixels(&scene, transform) < 10 * 64 * 64, "at {zoom}");
    }
}

#[test]
fn a_shadow_of_a_shadow_reads_little_too() {
    let shadow = Filter::drop_shadow([2.0, -1.0], 0.0, BLUE).unwrap();
    let scene = filtered(&boxed(SHAPE, RED), shadow.then(&shadow).unwrap());
    let transform = zoomed(1e4, (4.0, -22.0));
    check(&placed(&scene, transform), 0, "two shadows", |pixel| {
        scaled(rgba(BLUE), (pixel.x < 32.0 && pixel.y > 32.0).into())
    });
    assert!(intermediate_pixels(&scene, transform) < 30 * 64 * 64);
}

#[test]
fn shadows_in_a_backdrop_read_little_too() {
    let shadow = Filter::drop_shadow([2.0, -1.0], 0.0, BLUE).unwrap();
    let mut layer = Layer::default();
    layer.backdrop = Some(shadow.then(&shadow).unwrap());
    let mut scene = boxed(SHAPE, RED);
    scene.push_layer(layer).unwrap();
    // The backdrop repeats the picture's edges, which are red above the middle. The shadows come from far below.
    let transform = zoomed(1e4, (-50.0, 30.0));
    check(&placed(&scene, transform), 0, "backdrop", |pixel| scaled(rgba(RED), (pixel.y < 32.0).into()));
    assert!(intermediate_pixels(&scene, transform) < 30 * 64 * 64);
}

/// Red on the left, and half-transparent blue on the right. Both stick out of the tile.
fn halves(extend: Extend) -> Paint {
    let mut tile = boxed([-9.0, -9.0, 6.0, 19.0], RED);
    fill_box(&mut tile, [6.0, -9.0, 19.0, 19.0], Color { a: 0.5, ..BLUE });
    Paint::pattern(&tile, Bounds::new(1.0, 2.0, 11.0, 12.0), Tiling::new(extend, Sampling::Bilinear)).unwrap()
}

#[test]
fn a_pattern_is_sharp_at_any_zoom_and_needs_no_raster() {
    let colors = [rgba(RED), scaled(rgba(BLUE), 0.5)];
    for extend in [Extend::Repeat, Extend::Reflect, Extend::None] {
        let scene = boxed([-50.0, -50.0, 50.0, 12.0], halves(extend));
        for (zoom, x) in [(128.0, 6.0), (1e3, 11.0), (1e3, -9.0), (1e6, 1.0), (1e6, 16.0)] {
            let transform = zoomed(zoom, (x, 12.0));
            check(&placed(&scene, transform), 1, &format!("{extend:?} at {zoom}, {x}"), |pixel| {
                let at = transform.inverse() * pixel;
                let (copy, half) = ((at.x - 1.0).div_euclid(10.0), (at.x - 1.0).rem_euclid(10.0) >= 5.0);
                match extend {
                    _ if at.y > 12.0 => CLEAR,
                    Extend::None if copy != 0.0 => CLEAR,
                    Extend::Reflect if copy % 2.0 != 0.0 => colors[usize::from(!half)],
                    _ => colors[usize::from(half)],
                }
            });
            assert_eq!(intermediate_pixels(&scene, transform), 0);
        }
    }
}

#[test]
fn large_tiles_meet_without_a_seam() {
    let tile = boxed([-1.0, -1.0, 11.0, 11.0], RED);
    let tiling = Tiling::new(Extend::Repeat, Sampling::Bilinear);
    let scene = boxed(
        [-50.0, -50.0, 50.0, 50.0],
        Paint::pattern(&tile, Bounds::new(0.0, 0.0, 10.0, 10.0), tiling).unwrap(),
    );
    for angle in [0.0, 0.4] {
        let transform = zoomed(999.0, (10.0003, 20.0006)).then_rotate_about(angle, (32.0, 32.0));
        check(&placed(&scene, transform), 2, &format!("seam at {angle}"), |_| rgba(RED));
    }
}

#[test]
fn edits_under_a_zoom_repaint_as_a_whole_frame_does() {
    let card = |step: u8| {
        let mut content = boxed(SHAPE, halves(Extend::Reflect));
        // Out of sight, but within the blur's reach.
        fill_box(&mut content, [-4.0, 20.0, f64::from(step), 24.0], BLUE);
        filtered(&content, Filter::drop_shadow([2.0, -1.0], 4.0, BLUE).unwrap())
    };
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        let chunk = canvas.add(&card(0), Affine::IDENTITY, None).unwrap();
        for step in 0..6u8 {
            // The last moves cross a multiple of 4,096 px, at which a filter's steps get a new origin.
            let view = zoomed(273.0, (0.0, 30.0)).then_translate((0.0, -25.0 * f64::from(step / 2)).into());
            canvas.set_view(view).unwrap();
            let scene = card(step.div_ceil(2));
            canvas.replace(chunk, &scene).unwrap();
            render(&mut canvas);
            let whole =
                paint_chunk(renderer(Backend::Cpu), &card(step.div_ceil(2)), view, 64, Color::TRANSPARENT);
            Picture::of(canvas.target()).assert_is(&whole, &format!("zoomed edit {step} on {backend:?}"));
        }
    }
}
