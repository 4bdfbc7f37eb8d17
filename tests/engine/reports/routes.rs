//! The routes' counters.

use super::*;

/// Two tiles in the first bin, and two in the last.
const CORNERS: [Rect; 2] = [SLIVER, Rect::new(520, 260, 530, 270)];

pub(super) fn check(seen: &mut Seen, rig: &Rig) {
    for (mode, taken) in [(RouteMode::On, 1), (RouteMode::Off, 0)] {
        set_all_routes(&rig.renderer, mode);
        sparse(seen, rig, taken);
        full(seen, rig, taken);
    }
    set_all_routes(&rig.renderer, RouteMode::On);
    only_where_they_apply(seen, rig);
    only_with_records_to_work_on(seen, rig);
    only_with_quads_to_skip(seen, rig);
    only_where_coarse_runs(seen, rig);
    adaptive(seen, rig);
    set_all_routes(&rig.renderer, RouteMode::Auto);
}

const WASH: Color = Color::rgba8(0, 90, 0, 100);

fn whole_target() -> Path {
    rect_path(0.0, 0.0, WIDTH.into(), HEIGHT.into())
}

/// A new scene with work for every route: a wash, an opaque fill that hides it, and a colour in a curved clip.
fn work_for_all() -> Scene {
    let mut scene = filled(&whole_target(), WASH);
    fill(&mut scene, &whole_target(), Color::BLACK);
    scene.draw_scene(&clipping([rounded()]), Affine::IDENTITY).unwrap();
    scene
}

fn sparse(seen: &mut Seen, rig: &Rig, taken: u32) {
    let if_taken = |value: u64| value * u64::from(taken);
    // Six quads on each of two rows, and three on each of ten.
    let active_quads = 6 * 2 + 3 * 10;
    // Timing the stages makes coarse run, however small the frame.
    exactly!(seen, rig.timing(&work_for_all(), Some(&CORNERS), Profile::Stages);
        coarse_prefix_pixels: if taken == 1 { 256 * 256 + 88 * 44 } else { 530 * 270 },
        sparse_coarse_active_bins_submissions: taken,
        sparse_coarse_adaptive_submissions: taken,
        sparse_coarse_adaptive_dense_submissions: 0,
        sparse_coarse_native_bins: if_taken(6),
        sparse_coarse_selected_native_bins: if_taken(2),
        sparse_path_tile_bounds_submissions: taken,
        sparse_path_tile_bounds_tiles: if_taken(34 * 17),
        sparse_coarse_opaque_prune_submissions: taken,
        sparse_solid_fuse_submissions: taken,
        sparse_segment_row_mask_submissions: taken,
        canonical_segment_order_sparse_selected_attempts: taken,
        canonical_segment_order_full_selected_attempts: 0,
        area_ppt8_sparse_selected_attempts: taken,
        area_ppt8_full_selected_attempts: 0,
        clip_single_group_sparse_selected_attempts: taken,
        clip_single_group_full_selected_attempts: 0,
        sparse_fine_quad_skip_submissions: taken,
        sparse_fine_quad_total_quads: if_taken(4 * 64),
        sparse_fine_quad_active_quads: if_taken(active_quads),
        sparse_fine_quad_skipped_quads: if_taken(4 * 64 - active_quads),
    );
    // One rectangle takes another path than a list of them.
    exactly!(seen, rig.timing(&clipping([rounded()]), Some(&[SLIVER]), Profile::On);
        sparse_fine_quad_active_quads: if_taken(12),
        sparse_fine_quad_skipped_quads: if_taken(2 * 64 - 12),
    );
}

fn full(seen: &mut Seen, rig: &Rig, taken: u32) {
    let timing = rig.timing(&clipping([rounded()]), None, Profile::On);
    exactly!(seen, timing;
        coarse_prefix_pixels: 0,
        canonical_segment_order_full_selected_attempts: taken,
        area_ppt8_full_selected_attempts: taken,
        clip_single_group_full_selected_attempts: taken,
    );
    let listed = format!("{timing:#?}");
    assert!(
        listed.lines().filter(|line| line.contains("sparse_")).all(|line| line.ends_with(": 0,")),
        "{listed}"
    );
}

/// A route that is on, but has nothing to do, is not counted.
fn only_where_they_apply(seen: &mut Seen, rig: &Rig) {
    let timing = |scene: &Scene| rig.timing(scene, Some(&[SLIVER]), Profile::On);
    let kept = clipping([rounded()]);
    rig.timing(&kept, None, Profile::On);
    exactly!(seen, timing(&kept); sparse_path_tile_bounds_submissions: 0, sparse_path_tile_bounds_tiles: 0);

    // Where no draw meets the damage, coarse does not run and fine has no coverage to find.
    let elsewhere = filled(&rect_path(400.0, 200.0, 410.0, 210.0), Color::BLACK);
    exactly!(seen, timing(&elsewhere);
        sparse_fine_tiles: 2,
        area_ppt8_sparse_selected_attempts: 1,
        coarse_prefix_pixels: 0,
        sparse_coarse_active_bins_submissions: 0,
        sparse_coarse_adaptive_submissions: 0,
        sparse_coarse_adaptive_dense_submissions: 0,
        sparse_coarse_opaque_prune_submissions: 0,
        sparse_solid_fuse_submissions: 0,
        sparse_segment_row_mask_submissions: 0,
        canonical_segment_order_sparse_selected_attempts: 0,
        sparse_fine_quad_skip_submissions: 0,
    );
    exactly!(seen, rig.timing(&Scene::new(), None, Profile::On);
        full_attempts: 1, canonical_segment_order_full_selected_attempts: 0);

    // A clip is two operations: its start and its end. One to whole pixels is a scissor, and none.
    let disc = || Path::ellipse(Point::new(10.0, 4.0), 6.0, 6.0).unwrap();
    for (clips, taken) in
        [(vec![rect_path(4.0, 2.0, 9.0, 9.0)], 0), (vec![disc(); 128], 1), (vec![disc(); 129], 0)]
    {
        exactly!(seen, timing(&clipping(clips)); clip_single_group_sparse_selected_attempts: taken);
    }
}

fn only_with_records_to_work_on(seen: &mut Seen, rig: &Rig) {
    let disc = Path::ellipse(Point::new(10.0, 4.0), 6.0, 6.0).unwrap();
    let far_disc = Path::ellipse(Point::new(200.0, 200.0), 6.0, 6.0).unwrap();
    let whole = whole_target();
    let stops = vec![Stop { offset: 0.0, color: WASH }, Stop { offset: 1.0, color: Color::WHITE }];
    let line = GradientShape::Linear { start: Point::ZERO, end: Point::new(20.0, 0.0) };
    let gradient = Paint::gradient(Gradient::new(line, stops)).unwrap();
    let [wash, black] = [WASH, Color::BLACK].map(Paint::from);
    // The draws, and whether the damage then has a solid colour, an outline, and a draw that is hidden.
    let cases = [
        (vec![(&disc, &gradient)], [0, 1, 0]),
        (vec![(&whole, &gradient), (&far_disc, &black)], [0, 0, 0]),
        (vec![(&whole, &wash), (&whole, &wash)], [1, 0, 0]),
        (vec![(&whole, &black)], [1, 0, 0]),
        (vec![(&whole, &wash), (&disc, &black)], [1, 1, 0]),
        (vec![(&disc, &wash), (&whole, &black)], [1, 0, 1]),
    ];
    for (draws, [solid, outline, hidden]) in cases {
        let mut scene = Scene::new();
        for (path, paint) in draws {
            scene.fill(path, paint.clone(), FillRule::NonZero, Affine::IDENTITY).unwrap();
        }
        // After a full frame all of the scene is kept, so its draws outside the damage are listed too.
        rig.timing(&scene, None, Profile::On);
        exactly!(seen, rig.timing(&scene, Some(&[SLIVER, Rect::new(250, 250, 251, 251)]), Profile::On);
            sparse_solid_fuse_submissions: solid,
            sparse_segment_row_mask_submissions: outline,
            canonical_segment_order_sparse_selected_attempts: outline,
            sparse_coarse_opaque_prune_submissions: hidden,
        );
    }
    exactly!(seen, rig.timing(&filled(&whole, WASH), None, Profile::On);
        canonical_segment_order_full_selected_attempts: 0);
}

fn only_with_quads_to_skip(seen: &mut Seen, rig: &Rig) {
    // A whole tile, one that lacks a pixel of some quads, and one that lacks a row.
    for (damage, skipped) in
        [(Rect::new(0, 0, 16, 16), 0), (Rect::new(1, 0, 16, 16), 0), (Rect::new(0, 0, 16, 15), 4)]
    {
        let taken = skipped > 0;
        exactly!(seen, rig.timing(&work_for_all(), Some(&[damage]), Profile::On);
            sparse_fine_quad_skip_submissions: u32::from(taken),
            sparse_fine_quad_total_quads: u64::from(taken) * 64,
            sparse_fine_quad_active_quads: u64::from(taken) * 60,
            sparse_fine_quad_skipped_quads: skipped,
        );
    }
}

/// Fine does coarse's work in a frame with few tiles and at most 16 groups of 32 records in a bin.
fn only_where_coarse_runs(seen: &mut Seen, rig: &Rig) {
    let area = Rect::new(0, 0, 30, 10);
    for (count, profile, ran) in [(10, Profile::On, 0), (10, Profile::Stages, 1), (17 * 32, Profile::On, 1)] {
        exactly!(seen, rig.timing(&dots(count, area), Some(&[area]), profile);
            coarse_prefix_pixels: u64::from(ran) * 256 * 256,
            sparse_coarse_active_bins_submissions: ran,
            sparse_coarse_adaptive_submissions: ran,
            sparse_coarse_native_bins: u64::from(ran) * 6,
        );
    }
}

/// No list is shorter than the grid where every bin is damaged, and none is longer where one of six is.
fn adaptive(seen: &mut Seen, rig: &Rig) {
    rig.renderer.set_route(Route::ActiveBins, RouteMode::Auto);
    let timing = |damage| rig.timing(&clipping([rounded()]), Some(&[damage]), Profile::On);
    exactly!(seen, timing(Rect::new(1, 1, 599, 299));
        sparse_coarse_adaptive_submissions: 1,
        sparse_coarse_adaptive_dense_submissions: 1,
        sparse_coarse_active_bins_submissions: 0,
        sparse_coarse_selected_native_bins: 6,
        coarse_prefix_pixels: 599 * 299,
    );
    exactly!(seen, timing(CORNERS[1]);
        sparse_coarse_adaptive_submissions: 1,
        sparse_coarse_adaptive_dense_submissions: 0,
        sparse_coarse_active_bins_submissions: 1,
        sparse_coarse_selected_native_bins: 1,
        coarse_prefix_pixels: 88 * 44,
    );
}
