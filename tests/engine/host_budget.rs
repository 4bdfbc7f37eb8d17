//! Prepared chunks stay within a budget in host memory, and evicting them changes no byte.

use touchup::*;

use crate::support::tuning::dots;
use crate::support::*;

const ROW: i32 = 64;

/// Pages through rows of so many dots. Returns the most that was held, and the last picture.
fn page_through(backend: Backend, budget: u64, rows: i32, count: u32) -> (u64, Picture) {
    let mut options = RendererOptions::new(backend);
    options.host_cache_budget = budget;
    let renderer = Renderer::new(&options).unwrap();
    let mut canvas = renderer.canvas(&CanvasOptions::new(96, ROW as u32)).unwrap();
    for row in 0..rows {
        canvas
            .add(&dots(count, Rect::new(4, row * ROW + 4, 90, (row + 1) * ROW - 8)), Affine::IDENTITY, None)
            .unwrap();
    }
    let held = (0..rows).chain([0]).map(|row| {
        canvas.set_view(Affine::translate((0.0, f64::from(-row * ROW)))).unwrap();
        render(&mut canvas);
        renderer.host_cache_bytes()
    });
    let found = (held.max().unwrap(), Picture::of(canvas.target()));
    drop(canvas);
    assert_eq!(renderer.host_cache_bytes(), 0);
    found
}

#[test]
fn a_given_budget_holds_on_both_back_ends() {
    for backend in BACKENDS {
        let (unbounded, expected) = page_through(backend, u64::MAX, 24, 100);
        let (bounded, picture) = page_through(backend, unbounded / 4, 24, 100);
        assert!(unbounded >= 24 * 100 * 64 && bounded <= unbounded / 4, "{bounded} of {unbounded}");
        picture.assert_is(&expected, "after eviction");
        page_through(backend, 1, 3, 100).1.assert_is(&expected, "with no room at all");
    }
}

#[test]
fn the_default_stops_a_long_list_from_growing() {
    let (one, _) = page_through(Backend::Cpu, 0, 1, 3000);
    let (all, _) = page_through(Backend::Cpu, 0, ((24 << 20) / one) as i32, 3000);
    assert!((12 << 20..=(16 << 20) + 3 * one).contains(&all), "{all} bytes, with {one} for a row");
}
