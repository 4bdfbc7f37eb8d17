//! Picks each submission's routes. The rules follow `touchup-bench --ablate`, whose figures are in
//! `docs/performance.md`.

use super::{Route, RouteMode, RouteModes, Routes};

/// The most clip operations that one workgroup matches.
pub(crate) const MAX_MATCHED_CLIPS: usize = 256;

/// With fewer tiles than this, a GPU is mostly idle, and the slowest tile decides the frame's time.
const MANY_TILES: u32 = 4096;

/// From this many tiles on, it is faster to run fewer threads that each shade more pixels, provided that the shapes
/// are large.
const MOST_TILES: u32 = 16_384;
/// Shapes count as large if there are at least this many tiles for each group of records.
const TILES_PER_GROUP_OF_LARGE_SHAPES: usize = 256;

/// If no bin has more entries than this, the fine stage finds a tile's records faster than a separate coarse dispatch
/// would.
pub(crate) const MAX_FUSED_ENTRIES: u32 = 16;

/// What is known of a submission before its draws are listed.
pub(crate) struct Damage {
    pub is_full: bool,
    /// Whether it is one part of a frame that was too large, so that it must stay as small as it can.
    pub is_split: bool,
    pub pixels: u64,
    /// The pixels in the box from the origin to the damage's far corner.
    pub dense_pixels: u64,
}

/// What is known of a submission once its draws are listed.
pub(crate) struct Load {
    pub tiles: u32,
    pub groups: usize,
    /// False if the variant of fine with 8 pixels a thread is not worth waiting for: the frame needs the rich shader,
    /// or the variant is still being built.
    pub has_ppt8: bool,
    /// Counted no further than one past [`MAX_MATCHED_CLIPS`].
    pub clip_operations: usize,
}

fn takes(modes: &RouteModes, route: Route, pays: bool) -> bool {
    match modes.get(route) {
        RouteMode::Auto => pays,
        mode => mode == RouteMode::On,
    }
}

/// The routes that decide what is listed and prepared.
pub(crate) fn for_damage(modes: &RouteModes, damage: &Damage) -> Routes {
    let is_sparse = !damage.is_full;
    let is_adaptive = is_sparse && !damage.is_split && takes(modes, Route::Adaptive, true);
    // The dense box saves testing each chunk and group against the bins, which pays only if the box is barely larger
    // than the damage.
    let is_dense_cheaper = is_adaptive && 16 * damage.pixels >= 15 * damage.dense_pixels;
    let has_list = damage.is_split || takes(modes, Route::ActiveBins, !is_dense_cheaper);
    Routes::default()
        .with(Route::Adaptive, is_adaptive)
        .with(Route::ActiveBins, has_list)
        .with(Route::TileBounds, is_sparse && takes(modes, Route::TileBounds, true))
        .with(Route::QuadSkip, is_sparse && takes(modes, Route::QuadSkip, true))
}

/// Whether fine does coarse's work too, which saves a small frame a dispatch and a barrier.
pub(crate) fn fuses_coarse(routes: Routes, tiles: u32, most_entries: u32) -> bool {
    tiles < MANY_TILES && most_entries <= MAX_FUSED_ENTRIES && !routes.has(Route::ClipSingleGroup)
}

/// Adds the routes that depend on the listed draws to those from [`for_damage`].
pub(crate) fn for_load(modes: &RouteModes, routes: Routes, load: &Load) -> Routes {
    let is_large = load.tiles >= MANY_TILES;
    let can_match = (1..=MAX_MATCHED_CLIPS).contains(&load.clip_operations);
    let has_large_shapes = load.tiles as usize >= TILES_PER_GROUP_OF_LARGE_SHAPES * load.groups;
    let paying = [
        (Route::OpaquePrune, true),
        (Route::SolidFuse, false),
        (Route::RowMask, true),
        (Route::CanonicalOrder, false),
        (Route::Ppt8, load.tiles >= MOST_TILES && has_large_shapes && load.has_ppt8),
    ];
    let routes =
        paying.into_iter().fold(routes, |all, (route, pays)| all.with(route, takes(modes, route, pays)));
    routes.with(Route::ClipSingleGroup, can_match && takes(modes, Route::ClipSingleGroup, is_large))
}
