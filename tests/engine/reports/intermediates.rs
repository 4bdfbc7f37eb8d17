//! The pixels of filtered layers, backdrops and pattern tiles.

use super::*;

const WIDE: u64 = 80;
const HIGH: u64 = 60;
const AREA: u64 = WIDE * HIGH;
/// With a margin of 2 px, in case a filter rounds its bounds outwards.
const PADDED_AREA: u64 = (WIDE + 4) * (HIGH + 4);

/// A pixel in the middle of the panel.
const MIDDLE: Rect = Rect::new(140, 130, 141, 131);

pub(super) fn check(seen: &mut Seen, rig: &Rig) {
    let metrics = |scene: &Scene, damage| rig.submit(scene, damage, RenderOptions::default()).metrics();
    exactly!(seen, metrics(&clipping([rounded()]), None); intermediate_pixels: 0);

    // The panel is painted once, and a matrix writes each of its pixels once.
    let scene = in_layer(Layer::filtered(channel_swap()));
    within!(seen, metrics(&scene, None); intermediate_pixels: 2 * AREA..=2 * PADDED_AREA);
    within!(seen, rig.renderer.metrics(); intermediate_pixels: 2 * AREA..=2 * PADDED_AREA);

    let mut frosted = Layer::clipped(Clip::new(panel()));
    frosted.backdrop = Some(channel_swap());
    within!(seen, metrics(&in_layer(frosted), None); intermediate_pixels: 2 * AREA..=2 * PADDED_AREA);

    // One pixel of a blur needs all that lie within two sigmas of it, and more.
    let scene = in_layer(Layer::filtered(Filter::blur(6.0).unwrap()));
    within!(seen, metrics(&scene, Some(&[MIDDLE])); intermediate_pixels: 25 * 25..);

    // A tile is painted once, however often it repeats.
    let tile = filled(&rect_path(0.0, 0.0, 10.0, 10.0), Color::BLACK);
    let tiling = Tiling::new(Extend::Repeat, Sampling::Nearest);
    let pattern = Paint::pattern(&tile, Bounds::new(0.0, 0.0, 20.0, 20.0), tiling).unwrap();
    let mut scene = Scene::new();
    scene.fill(&rounded(), pattern, FillRule::NonZero, Affine::IDENTITY).unwrap();
    within!(seen, metrics(&scene, None); intermediate_pixels: 20 * 20..=2 * 24 * 24);

    kept_pixels_cost_nothing(seen, &rig.renderer);
}

fn kept_pixels_cost_nothing(seen: &mut Seen, renderer: &Renderer) {
    let mut canvas = canvas_of(renderer, 200, 200, &in_layer(Layer::filtered(channel_swap())));
    let first = render(&mut canvas).metrics();
    within!(seen, first; intermediate_pixels: 2 * AREA..=2 * PADDED_AREA);
    if renderer.backend() == Backend::Gpu {
        // The result is kept with 16 bits a channel.
        within!(seen, first; derived_cache_gpu_bytes: 8 * AREA..first.physical_buffer_bytes);
    }
    canvas.target().invalidate(None);
    exactly!(seen, render(&mut canvas).metrics(); intermediate_pixels: 0);
    exactly!(seen, renderer.metrics(); intermediate_pixels: 0);
}

fn panel() -> Path {
    rect_path(100.0, 100.0, 100.0 + WIDE as f64, 100.0 + HIGH as f64)
}

/// A new scene, with the panel filled both under a layer and in it.
fn in_layer(layer: Layer) -> Scene {
    let mut scene = filled(&panel(), Color::BLACK);
    scene.push_layer(layer).unwrap();
    fill(&mut scene, &panel(), Color::rgba8(200, 0, 0, 100));
    scene.pop_layer().unwrap();
    scene
}

/// Swaps red and green.
fn channel_swap() -> Filter {
    let mut matrix = [0.0; 20];
    for (row, column) in [(0, 1), (1, 0), (2, 2), (3, 3)] {
        matrix[5 * row + column] = 1.0;
    }
    Filter::color_matrix(matrix).unwrap()
}
