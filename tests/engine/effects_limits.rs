//! Images and filters at their limits, under a budget, and with extreme numbers.

use touchup::limits::*;
use touchup::*;

use crate::support::formulas::*;
use crate::support::tuning::*;
use crate::support::*;

const BOX: [f64; 4] = [20.0, 16.0, 44.0, 40.0];

fn offset(x: f64, y: f64) -> FilterNode {
    Primitive::Offset { input: FilterInput::Source, offset: [x, y] }.into()
}

fn pattern_of(scene: &Scene, side: f64) -> Paint {
    Paint::pattern(scene, Bounds::new(0.0, 0.0, side, side), Tiling::new(Extend::Repeat, Sampling::Bilinear))
        .unwrap()
}

#[test]
fn each_limit_is_refused_by_the_call_that_passes_it() {
    let image = |width, height, bytes| {
        Image::new(width, height, ImageData::new(&vec![0; bytes], AlphaMode::Straight))
    };
    assert_fails(image(8, 8, 255), ErrorKind::BufferTooSmall, "255 bytes");
    assert_fails(image(0, 8, 0), ErrorKind::InvalidArgument, "width is 0");
    assert_fails(image(1, MAX_IMAGE_SIZE + 1, 0), ErrorKind::LimitExceeded, MAX_IMAGE_SIZE);
    assert_fails(image(MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 0), ErrorKind::LimitExceeded, MAX_IMAGE_PIXELS);
    let (small, data) = (image(8, 8, 256).unwrap(), ImageData::new(&[0; 256], AlphaMode::Straight));
    for rect in [Rect::new(4, 4, 9, 8), Rect::new(i32::MIN, 0, i32::MAX, 1), Rect::new(5, 5, 4, 4)] {
        assert_fails(small.update(Some(rect), data), ErrorKind::InvalidArgument, "inside the image");
    }

    let shape = GradientShape::Linear { start: Point::ZERO, end: Point::new(1.0, 0.0) };
    let stops = vec![Stop { offset: 0.0, color: RED }; MAX_STOPS + 1];
    assert_fails(Paint::gradient(Gradient::new(shape, stops)), ErrorKind::LimitExceeded, MAX_STOPS);
    let merge = Primitive::Merge { inputs: vec![FilterInput::Source; MAX_FILTER_NODES + 2] };
    for nodes in [vec![offset(0.0, 0.0); MAX_FILTER_NODES + 1], vec![merge.into()]] {
        assert_fails(Filter::new(nodes, None), ErrorKind::LimitExceeded, MAX_FILTER_NODES);
    }
    for sigma in [f64::NAN, -1.0, f64::INFINITY] {
        assert_fails(Filter::blur(sigma), ErrorKind::InvalidArgument, "sigma");
    }
}

#[test]
fn a_frame_past_a_limit_is_refused_and_the_next_is_whole() {
    let nested =
        |wrap: &dyn Fn(&Scene) -> Scene, depth| (0..depth).fold(boxed(BOX, RED), |inner, _| wrap(&inner));
    let in_filter = |inner: &Scene| filtered(inner, Filter::blur(0.0).unwrap());
    let in_pattern = |inner: &Scene| boxed(ALL, pattern_of(inner, 64.0));
    let expected = |at| scaled(rgba(RED), is_in(BOX, at).into());
    let vast = boxed([-1e6, -1e6, 1e6, 1e6], RED);
    let refused = [
        (nested(&in_filter, MAX_EFFECT_NESTING + 1), "limit of 32"),
        (nested(&in_pattern, MAX_EFFECT_NESTING + 1), "limit of 32"),
        (filtered(&boxed(BOX, RED), Filter::blur(MAX_BLUR + 1.0).unwrap()), "limit is 4096"),
        (filtered(&vast, Filter::blur(MAX_BLUR).unwrap()), "limit is 16384"),
    ];
    for (backend, (scene, cause)) in
        BACKENDS.iter().flat_map(|&it| refused.iter().map(move |case| (it, case)))
    {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        let chunk = canvas.add(scene, Affine::IDENTITY, None).unwrap();
        let outcome = canvas.render(None, RenderOptions::default(), &mut Frame::default());
        assert_fails(outcome, ErrorKind::LimitExceeded, cause);
        canvas.replace(chunk, &boxed(BOX, RED)).unwrap();
        render(&mut canvas);
        assert_follows(&Picture::of(canvas.target()), 0, "after a refusal", expected);
    }
    check(&nested(&in_filter, MAX_EFFECT_NESTING), 0, "nested filters", expected);
    check(&nested(&in_pattern, MAX_EFFECT_NESTING), 0, "nested patterns", expected);
}

#[test]
fn masks_and_blends_nest_as_deep_as_layers() {
    let (mut masked, mut blended) = (boxed(BOX, RED), Scene::new());
    for _ in 0..MAX_NESTING {
        let mut layer = Layer::default();
        layer.mask = Some(Mask::new(&std::mem::take(&mut masked), MaskMode::Alpha));
        masked.push_layer(layer).unwrap();
        fill_box(&mut masked, BOX, RED);
        blended.push_layer(Layer::blended(BlendMode::Screen)).unwrap();
    }
    fill_box(&mut blended, BOX, RED);
    for scene in [masked, blended] {
        check(&scene, 0, "deep nest", |at| scaled(rgba(RED), is_in(BOX, at).into()));
    }
}

#[test]
fn thousands_of_filtered_layers_and_backdrops_are_all_drawn() {
    let rows = if setting("LARGE", 0) == 1 { 64 } else { 4 };
    let swap =
        Filter::color_matrix(std::array::from_fn(|at| f32::from([2, 6, 10, 18].contains(&at)))).unwrap();
    for (backend, rows) in [(Backend::Cpu, 32), (Backend::Gpu, rows)] {
        let (mut layers, mut backdrops) = (Scene::new(), boxed(ALL, RED));
        fill_box(&mut layers, ALL, RED);
        for (x, y) in (0..64 * rows).map(|at| (f64::from(at % 64), f64::from(at / 64))) {
            layers.push_layer(Layer::filtered(swap.clone())).unwrap();
            fill_box(&mut layers, [x, y, x + 1.0, y + 1.0], RED);
            layers.pop_layer().unwrap();
            backdrops = layered(&backdrops, &Scene::new(), |layer| {
                (layer.backdrop, layer.clip) = (Some(swap.clone()), clip_to([x, y, x + 1.0, y + 1.0]));
            });
        }
        for scene in [layers, backdrops] {
            let picture = paint_clear(renderer(backend), &scene, 64).unwrap();
            assert_follows(&picture, 0, "many filters", |at| {
                rgba(if at.y < rows.into() { BLUE } else { RED })
            });
        }
    }
}

#[test]
fn content_comes_in_from_any_distance() {
    for far in [1e3, 2e4, 1e6, 2e8, 1e9, 1e13] {
        let content = placed(&boxed(BOX, RED), Affine::translate((-far, far)));
        let scene = filtered(&content, Filter::new(vec![offset(far, -far)], None).unwrap());
        check(&scene, 0, &format!("offset {far}"), |at| scaled(rgba(RED), is_in(BOX, at).into()));
        let content = placed(&boxed(BOX, RED), Affine::translate((-far, far)));
        let scene = placed(&filtered(&content, Filter::blur(7.0).unwrap()), Affine::translate((far, -far)));
        let blurred = blurred_box(BOX, [7.0; 2]);
        check(&scene, 2, &format!("blur at {far}"), |at| scaled(rgba(RED), blurred(at)));
    }
}

/// One draw of any kind, with each number taken from `number`.
fn extreme_scene(rng: &mut fastrand::Rng, depth: u32) -> Result<Scene> {
    const SIZES: [f64; 14] =
        [0.0, 1.0, 1.0, 3.0, 20.0, 50.0, 1e-300, 1e-30, 1e-6, 4e4, 2.6e8, 2.2e9, 1e18, 1e39];
    let (kind, choice) = (rng.u32(..if depth == 0 { 6 } else { 12 }), rng.usize(..));
    let inner = if kind >= 6 { extreme_scene(rng, depth - 1)? } else { Scene::new() };
    let [a, b, c, d, e, f, g, h] = [0; 8].map(|_| SIZES[rng.usize(..14)] * [1.0, 1.0, -1.0][rng.usize(..3)]);
    let (start, end, rect) =
        (Point::new(a, b), Point::new(c, d), Bounds::new(-a.abs(), -b.abs(), c.abs(), d.abs()));
    let transforms =
        [Affine::IDENTITY, Affine::scale(g), Affine::translate((g, h)), Affine::new([g, h, e, f, a, b])];
    let extend = [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None][choice % 4];
    let tiling = Tiling::new(extend, [Sampling::Nearest, Sampling::Bilinear, Sampling::Bicubic][choice % 3]);
    let (transform, image) =
        (transforms[rng.usize(..4)], image_of(5, 3, |x, y| [50 * x as u8, 99 * y as u8, 0, 255]));
    let painted = |paint: Paint| Ok(boxed(ALL, paint.transformed(transform)?));
    let (input, mut scene) = (FilterInput::Source, Scene::new());
    match kind {
        0..3 => {
            let shapes = [
                GradientShape::Linear { start, end },
                GradientShape::Radial { start, start_radius: e.abs(), end, end_radius: f.abs() },
                GradientShape::Sweep { center: start, start_angle: e, end_angle: f },
            ];
            let stops =
                vec![Stop { offset: 0.0, color: RED }, Stop { offset: f.abs().min(1.0) as f32, color: BLUE }];
            let mut gradient = Gradient::new(shapes[kind as usize], stops);
            gradient.extend = extend;
            scene = painted(Paint::gradient(gradient)?)?;
        }
        3 => scene = painted(Paint::image(&image, tiling))?,
        4 => scene.box_shadow(rect, e.abs(), f.abs(), RED, transform)?,
        5 => {
            let corners = [(start, end, RED), (end, start, BLUE), (Point::new(e, f), Point::ZERO, RED)];
            let vertices = corners.map(|(position, uv, color)| Vertex { position, color, uv }).to_vec();
            scene.draw_mesh(&Mesh::new(vertices, vec![0, 1, 2], Some((&image, tiling)))?, transform)?;
        }
        6 => scene = boxed(ALL, Paint::pattern(&inner, Bounds::new(a, 0.0, a + c.abs(), 9.0), tiling)?),
        7 => scene.draw_scene(&inner, transform)?,
        _ => {
            let factors = [a, b, c, d].map(|factor| factor.clamp(-3e38, 3e38) as f32);
            let primitives = [
                Primitive::DropShadow { input, offset: [e, f], sigma: [g.abs(), h.abs()], color: BLUE },
                Primitive::Blur { input, sigma: [e.abs(), f.abs()] },
                Primitive::Offset { input, offset: [e, f] },
                Primitive::ColorMatrix { input, matrix: std::array::from_fn(|at| factors[at % 4]) },
                Primitive::Arithmetic { top: input, bottom: FilterInput::SourceAlpha, k: factors },
            ];
            let back = Primitive::Offset { input: FilterInput::Node(0), offset: [g, h] };
            let nodes =
                [primitives[choice % 5].clone(), back].map(FilterNode::from)[..rng.usize(1..3)].to_vec();
            let (filter, mut layer) = (Filter::new(nodes, rng.bool().then_some(rect))?, Layer::default());
            if kind < 10 {
                layer.filter = Some(filter);
            } else {
                layer.backdrop = Some(filter);
                scene.draw_scene(&inner, Affine::IDENTITY)?;
            }
            scene.push_layer(layer)?;
            scene.draw_scene(&inner, Affine::IDENTITY)?;
        }
    }
    Ok(scene)
}

#[test]
fn extreme_numbers_are_drawn_alike_on_both_back_ends_or_refused() {
    let (rounds, mut drawn) = (setting("FRAMES", 1500), 0);
    for seed in (0..rounds).map(|round| round + 1_000_000 * setting("SEED", 0)) {
        let Ok(scene) = extreme_scene(&mut fastrand::Rng::with_seed(seed), 3) else { continue };
        let frames = |backend| {
            let mut canvas = renderer(backend).canvas(&CanvasOptions::new(40, 24))?;
            let dot = canvas.add(&boxed([3.0, 3.0, 9.0, 9.0], BLUE), Affine::IDENTITY, None)?;
            canvas.add(&scene, Affine::IDENTITY, None)?;
            canvas.render(None, RenderOptions::default(), &mut Frame::default())?;
            canvas.set_transform(dot, Affine::translate((9.0, 5.0)))?;
            canvas.render(None, RenderOptions::default(), &mut Frame::default())?;
            let (partial, mut options) = (Picture::of(canvas.target()), RenderOptions::default());
            options.full = true;
            canvas.render(None, options, &mut Frame::default())?;
            partial.assert_is(&Picture::of(canvas.target()), &format!("extreme {seed} in part"));
            Ok::<_, Error>(partial)
        };
        match frames(Backend::Cpu) {
            Err(error) => assert_eq!(error.kind(), ErrorKind::LimitExceeded, "seed {seed}: {error}"),
            Ok(picture) if seed % 5 == 0 => {
                frames(Backend::Gpu).unwrap().assert_is(&picture, &format!("extreme {seed}"))
            }
            Ok(_) => drawn += 1,
        }
    }
    assert!(drawn > rounds / 3, "only {drawn} were drawn");
}

#[test]
fn the_widest_backdrop_blur_takes_little_memory() {
    let mut below = boxed(ALL, BLUE);
    fill_box(&mut below, [0.0, 0.0, 32.0, 32.0], RED);
    let scene = layered(&below, &Scene::new(), |layer| layer.backdrop = Filter::blur(MAX_BLUR).ok());
    for backend in BACKENDS {
        // The corner carries on over a quarter of the plane.
        let picture = paint_clear(&own_renderer(backend, 32 << 20), &scene, 64).unwrap();
        assert_follows(&picture, 2, "widest backdrop", |_| mix(rgba(BLUE), rgba(RED), 0.25));
    }
}

/// A blurred image of its own in each of 9 bins.
fn gallery() -> Scene {
    let mut scene = Scene::new();
    for (index, x, y) in (0..9).map(|at| (at as u8, f64::from(at % 3 * 256), f64::from(at / 3 * 256))) {
        let image = image_of(512, 512, |x, y| [x as u8, y as u8, 25 * index, 255]);
        let paint = Paint::image(&image, Tiling::new(Extend::Repeat, Sampling::Nearest));
        let card = boxed([x + 10.0, y + 10.0, x + 60.0, y + 60.0], paint);
        scene.draw_scene(&filtered(&card, Filter::blur(2.0).unwrap()), Affine::IDENTITY).unwrap();
    }
    scene
}

#[test]
fn images_and_filters_that_outgrow_the_budget_are_painted_in_parts() {
    let (scene, budget) = (gallery(), 7 << 20);
    let tight = own_renderer(Backend::Gpu, budget);
    let expected = paint(renderer(Backend::Cpu), &scene, 580, 580, Color::TRANSPARENT);
    let mut canvas = canvas_of(&tight, 580, 580, &scene);
    render(&mut canvas);
    Picture::of(canvas.target()).assert_is(&expected, "gallery under a budget");

    let paint = Paint::image(&image_of(2048, 1024, |_, _| [255; 4]), Tiling::default());
    let large = canvas.add(&boxed(BOX, paint), Affine::IDENTITY, None).unwrap();
    let outcome = canvas.render(None, RenderOptions::default(), &mut Frame::default());
    assert_fails(outcome, ErrorKind::OutOfMemory, format!("memory_budget is {budget}"));
    canvas.remove(large, |_| ()).unwrap();
    render(&mut canvas);
    Picture::of(canvas.target()).assert_is(&expected, "gallery after a refusal");
    assert!(tight.metrics().physical_peak_bytes <= budget);
}

#[test]
fn their_memory_is_returned() {
    let renderer = own_renderer(Backend::Gpu, 0);
    let mut canvas = canvas_of(&renderer, 580, 580, &boxed(BOX, RED));
    let plain = render(&mut canvas).metrics();
    let chunk = canvas.add(&gallery(), Affine::IDENTITY, None).unwrap();
    assert!(render(&mut canvas).metrics().derived_cache_gpu_bytes > 9 << 20);
    canvas.remove(chunk, |_| ()).unwrap();
    for _ in 0..200 {
        canvas.target().invalidate(Some(&[Rect::new(0, 0, 1, 1)]));
        render(&mut canvas);
    }
    let after = renderer.metrics();
    assert_eq!(after.derived_cache_gpu_bytes, plain.derived_cache_gpu_bytes);
    assert!(after.physical_total_bytes < plain.physical_total_bytes + (2 << 20), "{after:?}");

    canvas.add(&gallery(), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    drop(canvas);
    assert_eq!((renderer.metrics().physical_total_bytes, renderer.allocations()), (0, Some(vec![])));
}
