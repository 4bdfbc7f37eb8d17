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
    adaptive(seen, rig);
    set_all_routes(&rig.renderer, RouteMode::Auto);
}

fn sparse(seen: &mut Seen, rig: &Rig, taken: u32) {
    let if_taken = |value: u64| value * u64::from(taken);
    // Six quads on each of two rows, and three on each of ten.
    let active_quads = 6 * 2 + 3 * 10;
    exactly!(seen, rig.timing(&clipping([rounded()]), Some(&CORNERS), Profile::On);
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
