//! Counts the routes of a submission that ran.

use super::plan::Plan;
use crate::damage::{BIN, TILE};
use crate::geometry::Rect;
use crate::prepare::Pass;
use crate::profile::report::Report;
use crate::profile::routes::{Route, Routes};

/// The routes through coarse and through coverage, which need a draw to work on.
const NEEDING_DRAWS: [Route; 6] = [
    Route::ActiveBins,
    Route::Adaptive,
    Route::OpaquePrune,
    Route::SolidFuse,
    Route::RowMask,
    Route::CanonicalOrder,
];

pub(crate) fn count(pass: &Pass, plan: &Plan, routes: Routes, report: &mut Report) {
    let if_drawn = |routes: Routes, route| routes.with(route, routes.has(route) && plan.has_entries());
    let routes = NEEDING_DRAWS.into_iter().fold(routes, if_drawn);
    let tiles = u64::from(plan.tile_count());
    let took = |route| u32::from(routes.has(route));
    report.count_submission(pass.damage, pass.is_full, tiles);
    let counters = &mut report.counters;
    if pass.is_full {
        counters.canonical_segment_order_full_selected_attempts += took(Route::CanonicalOrder);
        counters.area_ppt8_full_selected_attempts += took(Route::Ppt8);
        counters.clip_single_group_full_selected_attempts += took(Route::ClipSingleGroup);
        return;
    }
    counters.canonical_segment_order_sparse_selected_attempts += took(Route::CanonicalOrder);
    counters.area_ppt8_sparse_selected_attempts += took(Route::Ppt8);
    counters.clip_single_group_sparse_selected_attempts += took(Route::ClipSingleGroup);
    counters.sparse_coarse_opaque_prune_submissions += took(Route::OpaquePrune);
    counters.sparse_solid_fuse_submissions += took(Route::SolidFuse);
    counters.sparse_segment_row_mask_submissions += took(Route::RowMask);
    counters.sparse_coarse_active_bins_submissions += took(Route::ActiveBins);
    counters.coarse_prefix_pixels += match routes.has(Route::ActiveBins) {
        true => pass.bins.damaged().map(|bin| Rect::cell(bin, BIN).intersect(pass.target).area()).sum(),
        false if plan.has_entries() => pass.bins.bounds().area(),
        false => 0,
    };
    if routes.has(Route::Adaptive) {
        counters.sparse_coarse_adaptive_submissions += 1;
        counters.sparse_coarse_adaptive_dense_submissions += 1 - took(Route::ActiveBins);
        counters.sparse_coarse_native_bins += pass.target.cells(BIN).area();
        counters.sparse_coarse_selected_native_bins += pass.bins.really_damaged();
    }
    if routes.has(Route::TileBounds) {
        counters.sparse_path_tile_bounds_submissions += 1;
        counters.sparse_path_tile_bounds_tiles += pass.damage.bounds().cells(TILE).area();
    }
    if routes.has(Route::QuadSkip) {
        let total = tiles * (TILE * TILE / 4) as u64;
        let active = plan.active_quads(pass);
        counters.sparse_fine_quad_skip_submissions += 1;
        counters.sparse_fine_quad_total_quads += total;
        counters.sparse_fine_quad_active_quads += active;
        counters.sparse_fine_quad_skipped_quads += total - active;
    }
}
