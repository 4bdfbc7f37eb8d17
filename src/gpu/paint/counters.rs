//! Counts the routes of a submission that ran.

use super::plan::Plan;
use super::survey::working_routes;
use crate::damage::{BIN, TILE};
use crate::geometry::Rect;
use crate::prepare::Pass;
use crate::profile::interludes::Interlude;
use crate::profile::metrics::OffscreenRenderTiming;
use crate::profile::report::{Phase, Report};
use crate::profile::routes::{Route, Routes};

pub(crate) fn count(pass: &Pass, plan: &Plan, routes: Routes, report: &mut Report) {
    let _counting = Interlude::of(Phase::Counting);
    let tiles = u64::from(plan.tile_count());
    let total_quads = tiles * (TILE * TILE / 4) as u64;
    let active_quads = if routes.has(Route::QuadSkip) { plan.active_quads(pass) } else { total_quads };
    // Of the routes that work on records, a full submission reports only this one.
    let is_surveyed = !pass.is_full || routes.has(Route::CanonicalOrder);
    let routes = if is_surveyed { working_routes(pass, routes) } else { routes };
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
    if plan.runs_coarse() {
        count_coarse(pass, routes, counters);
    }
    if routes.has(Route::TileBounds) {
        counters.sparse_path_tile_bounds_submissions += 1;
        counters.sparse_path_tile_bounds_tiles += pass.damage.bounds().cells(TILE).area();
    }
    if routes.has(Route::QuadSkip) && active_quads < total_quads {
        counters.sparse_fine_quad_skip_submissions += 1;
        counters.sparse_fine_quad_total_quads += total_quads;
        counters.sparse_fine_quad_active_quads += active_quads;
        counters.sparse_fine_quad_skipped_quads += total_quads - active_quads;
    }
}

fn count_coarse(pass: &Pass, routes: Routes, counters: &mut OffscreenRenderTiming) {
    let has_list = routes.has(Route::ActiveBins);
    counters.sparse_coarse_active_bins_submissions += u32::from(has_list);
    counters.coarse_prefix_pixels += match has_list {
        true => pass.bins.damaged().map(|bin| Rect::cell(bin, BIN).intersect(pass.target).area()).sum(),
        false => pass.bins.bounds().area(),
    };
    if routes.has(Route::Adaptive) {
        counters.sparse_coarse_adaptive_submissions += 1;
        counters.sparse_coarse_adaptive_dense_submissions += u32::from(!has_list);
        counters.sparse_coarse_native_bins += pass.target.cells(BIN).area();
        counters.sparse_coarse_selected_native_bins += pass.bins.really_damaged();
    }
}
