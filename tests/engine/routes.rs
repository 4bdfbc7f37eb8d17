//! Neither routes nor eviction change a byte. The CPU back end, which has neither, is the reference.

use touchup::*;

use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::tuning::*;
use crate::support::*;

/// Two bins each way, and no multiple of a tile.
const WIDTH: u32 = 277;
const HEIGHT: u32 = 263;
const SPAN: f64 = HEIGHT as f64;

/// For each of the 22 fixed sets of routes.
fn frames_per_set() -> u64 {
    (setting("FRAMES", 100) / 10).max(10)
}

/// The submissions that took a route.
fn times_taken(route: Route, timing: &OffscreenRenderTiming) -> u32 {
    match route {
        Route::ActiveBins => timing.sparse_coarse_active_bins_submissions,
        Route::Adaptive => timing.sparse_coarse_adaptive_submissions,
        Route::TileBounds => timing.sparse_path_tile_bounds_submissions,
        Route::OpaquePrune => timing.sparse_coarse_opaque_prune_submissions,
        Route::SolidFuse => timing.sparse_solid_fuse_submissions,
        Route::RowMask => timing.sparse_segment_row_mask_submissions,
        Route::CanonicalOrder => {
            timing.canonical_segment_order_sparse_selected_attempts
                + timing.canonical_segment_order_full_selected_attempts
        }
        Route::Ppt8 => timing.area_ppt8_sparse_selected_attempts + timing.area_ppt8_full_selected_attempts,
        Route::ClipSingleGroup => {
            timing.clip_single_group_sparse_selected_attempts
                + timing.clip_single_group_full_selected_attempts
        }
        Route::QuadSkip => timing.sparse_fine_quad_skip_submissions,
        _ => panic!("{route:?} has no counter here"),
    }
}

/// Not on whole pixels, which would make it a scissor, and with many whole tiles inside.
fn large_clip(random: &mut Random) -> Clip {
    let [x0, y0, right, bottom] = [(); 4].map(|()| random.between(0.0, 70.0) + 0.25);
    let bounds = Bounds::new(x0, y0, SPAN - right, SPAN - bottom);
    Clip::new(Path::rounded_rect(bounds, random.pick(&[0.0, 5.0, 24.0])).unwrap())
}

/// Random draws between nested large clips, with washes that show every edge of them.
fn clipped_scene(random: &mut Random) -> Scene {
    let (mut scene, depth) = (random.scene(), random.rng.u32(1..4));
    for _ in 0..depth {
        let mut layer = Layer::clipped(large_clip(random));
        layer.alpha = random.pick(&[1.0, 1.0, 1.0, 0.6]);
        scene.push_layer(layer).unwrap();
        fill(&mut scene, &rect_path(0.0, 0.0, SPAN, random.between(100.0, SPAN)), random.color());
        random.draw(&mut scene, 1);
    }
    for _ in 0..depth {
        scene.pop_layer().unwrap();
        random.draw(&mut scene, 0);
    }
    scene
}

/// A random canvas, with a large clipped group that stays at the back.
struct Editor {
    model: Model,
    random: Random,
    group: ChunkId,
    clipped: ChunkId,
}

impl Editor {
    fn new(renderer: &Renderer, seed: u64) -> Self {
        let (mut model, mut random) = (Model::new(renderer, WIDTH, HEIGHT, SPAN), Random::new(seed, SPAN));
        let group = model.canvas.add_group(Affine::IDENTITY, None).unwrap();
        model.canvas.set_clip(group, Some(large_clip(&mut random))).unwrap();
        let clipped = model.canvas.add(&clipped_scene(&mut random), Affine::IDENTITY, Some(group)).unwrap();
        (0..6).for_each(|_| model.add(&mut random));
        Self { model, random, group, clipped }
    }

    fn edit(&mut self) {
        let Self { model, random, group, clipped } = self;
        (0..random.pick(&[1, 1, 2, 5])).for_each(|_| model.edit(random));
        match random.rng.u32(..8) {
            0 => model.canvas.replace(*clipped, &clipped_scene(random)).unwrap(),
            1 => model.canvas.set_clip(*group, Some(large_clip(random))).unwrap(),
            2 => model.canvas.set_view(Affine::IDENTITY).unwrap(),
            _ => {}
        }
    }
}

/// The same edits and submits on a GPU and on the CPU.
struct Twins<'a> {
    gpu: &'a Renderer,
    editors: [Editor; 2],
    target: Target,
    submitted: Picture,
    random: Random,
}

impl<'a> Twins<'a> {
    fn new(gpu: &'a Renderer, seed: u64) -> Self {
        Self {
            gpu,
            editors: [gpu, renderer(Backend::Cpu)].map(|renderer| Editor::new(renderer, seed)),
            target: gpu.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap(),
            submitted: Picture::filled(WIDTH, HEIGHT, [0; 4]),
            random: Random::new(seed + 500, SPAN),
        }
    }

    fn check_edit(&mut self, what: &str) -> Frame {
        self.editors.iter_mut().for_each(Editor::edit);
        let [gpu, cpu] = self.editors.each_mut().map(|editor| &mut editor.model.canvas);
        let frame = render_with(gpu, profiled(self.random.pick(&[Profile::On, Profile::Stages])));
        cpu.target().invalidate(None);
        render(cpu);
        Picture::of(gpu.target()).assert_is(&Picture::of(cpu.target()), &format!("{what} edit"));
        frame
    }

    fn check_submit(&mut self, what: &str) -> Frame {
        let random = &mut self.random;
        let (scene, background, damage) =
            (clipped_scene(random), random.color(), random.rects(WIDTH, HEIGHT));
        self.check_scene(&scene, background, &damage, Profile::On, what)
    }

    /// Random frames may give a route nothing to do. This one has work for each: an opaque fill that hides another,
    /// a curved clip, tiles that are partly damaged, and a coarse stage.
    fn check_work_for_all(&mut self, what: &str) -> Frame {
        let whole = rect_path(0.0, 0.0, WIDTH.into(), HEIGHT.into());
        let mut scene = filled(&whole, Color::WHITE);
        fill(&mut scene, &whole, Color::BLACK);
        let disc = Path::ellipse(Point::new(40.0, 40.0), 30.0, 30.0).unwrap();
        scene.push_layer(Layer::clipped(Clip::new(disc))).unwrap();
        fill(&mut scene, &whole, Color::rgba8(0, 200, 0, 100));
        scene.pop_layer().unwrap();
        self.check_scene(&scene, Color::WHITE, &[Rect::new(3, 3, 90, 70)], Profile::Stages, what)
    }

    fn check_scene(
        &mut self,
        scene: &Scene,
        background: Color,
        damage: &[Rect],
        profile: Profile,
        what: &str,
    ) -> Frame {
        let mut frame = Frame::default();
        self.gpu
            .submit(scene, &self.target, Some(damage), background, profiled(profile), &mut frame)
            .unwrap();
        let full = paint(renderer(Backend::Cpu), scene, WIDTH, HEIGHT, background);
        self.submitted = self.submitted.patched(&full, damage);
        Picture::of(&self.target).assert_is(&self.submitted, &format!("{what} submit"));
        frame
    }
}

/// Forces these routes on and the others off, and checks that exactly these ran.
fn check_set(gpu: &Renderer, name: &str, seed: u64, is_on: impl Fn(Route) -> bool) {
    for route in Route::ALL {
        gpu.set_route(route, if is_on(route) { RouteMode::On } else { RouteMode::Off });
    }
    let (mut twins, mut taken) = (Twins::new(gpu, seed), Route::ALL.map(|_| 0));
    let mut count_routes = |frame: Frame| {
        for (route, count) in Route::ALL.into_iter().zip(&mut taken) {
            *count += times_taken(route, frame.timing().unwrap());
        }
    };
    count_routes(twins.check_work_for_all(name));
    for index in 0..frames_per_set() {
        let what = format!("{name} frame {index}");
        count_routes(twins.check_edit(&what));
        count_routes(twins.check_submit(&what));
    }
    assert_eq!(taken.map(|count| count > 0), Route::ALL.map(is_on), "{name}: {taken:?}");
}

#[test]
fn each_route_alone() {
    let gpu = own_renderer(Backend::Gpu, 0);
    for (seed, alone) in (100..).zip(Route::ALL) {
        check_set(&gpu, &format!("only {}", alone.name()), seed, |route| route == alone);
    }
}

#[test]
fn each_route_removed() {
    let gpu = own_renderer(Backend::Gpu, 0);
    for (seed, removed) in (200..).zip(Route::ALL) {
        check_set(&gpu, &format!("all but {}", removed.name()), seed, |route| route != removed);
    }
}

#[test]
fn all_routes_and_none() {
    let gpu = own_renderer(Backend::Gpu, 0);
    check_set(&gpu, "all routes", 300, |_| true);
    check_set(&gpu, "no route", 301, |_| false);
}

fn shuffle_routes(gpu: &Renderer, random: &mut Random) {
    for route in Route::ALL {
        gpu.set_route(route, random.pick(&[RouteMode::Auto, RouteMode::On, RouteMode::Off]));
    }
}

#[test]
fn random_subsets_that_change_with_every_frame() {
    let gpu = own_renderer(Backend::Gpu, 0);
    let (mut twins, mut random) = (Twins::new(&gpu, 400), Random::new(401, SPAN));
    for index in 0..setting("FRAMES", 50) {
        shuffle_routes(&gpu, &mut random);
        twins.check_edit(&format!("subset {index}"));
        twins.check_submit(&format!("subset {index}"));
    }
}

/// Two other canvases take turns with the edited one, and the budget has no room for both of them.
#[test]
fn under_a_budget_that_evicts_on_most_frames() {
    const DOTS: u32 = 30_000;
    let ballast_bytes = resident_bytes(&ballast(DOTS));
    // A resize needs a third target.
    let budget = 3 * 4 * u64::from(WIDTH * HEIGHT) + 7 * ballast_bytes / 2;
    let gpu = own_renderer(Backend::Gpu, budget);
    let mut rivals = [(); 2].map(|()| canvas_of(&gpu, 16, 16, &ballast(DOTS)));
    let (mut twins, mut random) = (Twins::new(&gpu, 402), Random::new(403, SPAN));
    let (frames, mut evictions) = (setting("FRAMES", 50), 0);
    for index in 0..frames {
        shuffle_routes(&gpu, &mut random);
        let what = format!("evicting frame {index}");
        let resident = twins.check_edit(&what).metrics().derived_cache_gpu_bytes;
        if random.one_in(3) {
            twins.check_submit(&what);
        }
        for rival in &mut rivals {
            rival.target().invalidate(None);
            render_with(rival, without_waiting());
        }
        // The edited canvas had chunks beside the last rival's, and now that rival's alone are left.
        let left = gpu.metrics().derived_cache_gpu_bytes;
        evictions += u64::from(resident > ballast_bytes && left == ballast_bytes);
    }
    assert!(evictions > frames / 2, "only {evictions} of {frames} frames were evicted");
    assert!(gpu.metrics().physical_peak_bytes <= budget);
}

#[test]
fn a_route_is_found_by_its_name() {
    for route in Route::ALL {
        assert_eq!(route.name().parse::<Route>().unwrap(), route);
    }
    assert_fails("SolidFuse".parse::<Route>(), ErrorKind::InvalidArgument, "solid_fuse");
}
