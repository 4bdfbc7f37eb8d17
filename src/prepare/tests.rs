//! Checks the records of simple scenes and what the cache keeps, without painting anything.

use std::sync::Arc;

use kurbo::Affine;

use super::cache::Found;
use super::iterations::Tally;
use super::{Cache, Reach, Request, flag};
use crate::base::cancellation::Cancellation;
use crate::base::workers::Workers;
use crate::damage::Bins;
use crate::geometry::Placement;
use crate::scene::Recording;
use crate::{Bounds, Color, FillRule, Path, Rect, Scene};

const TARGET: Rect = Rect::new(0, 0, 200, 200);
const RECT: Rect = Rect::new(10, 20, 30, 50);

fn filled_rect(color: Color) -> Arc<Recording> {
    let mut scene = Scene::new();
    let path = Path::rect(Bounds::from(RECT)).unwrap();
    scene.fill(&path, color, FillRule::NonZero, Affine::IDENTITY).unwrap();
    scene.snapshot()
}

/// Runs a frame in which one user asks for a [`filled_rect`], moved by whole pixels.
fn prepare_frame(cache: &mut Cache, user: u64, recording: &Arc<Recording>, by: [i32; 2]) -> Found {
    let request = Request {
        user,
        recording: Some(recording),
        layer_alpha: None,
        is_see_through: false,
        is_isolated: false,
        placement: Placement::new(Affine::translate((f64::from(by[0]), f64::from(by[1]))), false),
        scissor: RECT.moved(by),
    };
    let found = cache.request(&request, Reach::Around(TARGET));
    cache.prepare((&Bins::default(), &Cancellation::default()), &Workers::new(1), || ()).unwrap();
    cache.end_frame();
    found
}

#[test]
fn a_rectangle_of_whole_pixels_is_one_record_that_covers_them() {
    let mut cache = Cache::default();
    let found = prepare_frame(&mut cache, 1, &filled_rect(Color::BLACK), [5, 7]);
    let records = &cache.get(found.slot).records;
    assert_eq!(records.len(), 1);
    assert_eq!(records[0].bounds().moved(found.corner), Rect::new(15, 27, 35, 57));
    assert_eq!(records[0].inside(), records[0].bounds());
}

#[test]
fn only_an_opaque_fill_occludes() {
    for (alpha, occludes) in [(1.0, true), (0.5, false)] {
        let mut cache = Cache::default();
        let found = prepare_frame(&mut cache, 1, &filled_rect(Color { a: alpha, ..Color::BLACK }), [0, 0]);
        assert_eq!(cache.get(found.slot).records[0].has(flag::OCCLUDES), occludes, "alpha {alpha}");
    }
}

#[test]
fn a_move_by_whole_pixels_prepares_nothing_again() {
    let mut cache = Cache::default();
    let recording = filled_rect(Color::BLACK);
    let before = prepare_frame(&mut cache, 1, &recording, [0, 0]);
    let batch = cache.batch(before.slot);
    let after = prepare_frame(&mut cache, 1, &recording, [40, 3]);
    assert_eq!(after.slot, before.slot);
    assert_eq!(cache.batch(after.slot), batch);
    assert_eq!(after.corner, [before.corner[0] + 40, before.corner[1] + 3]);
}

#[test]
fn users_of_one_recording_share_an_entry_until_the_last_is_forgotten() {
    let mut cache = Cache::default();
    let recording = filled_rect(Color::BLACK);
    let first = prepare_frame(&mut cache, 1, &recording, [0, 0]);
    let second = prepare_frame(&mut cache, 2, &recording, [40, 3]);
    assert_eq!(first.slot, second.slot);
    cache.forget(1);
    assert_eq!(cache.take_dropped().count(), 0);
    cache.forget(2);
    assert_eq!(cache.take_dropped().collect::<Vec<_>>(), [first.slot]);
    assert_eq!(cache.bytes(), 0);
}

#[test]
fn a_tally_sums_the_boxes_that_meet_each_cell() {
    let mut tally = Tally::default();
    tally.start(Rect::new(0, 0, 64, 32), 16);
    tally.add(Rect::new(0, 0, 32, 16), 5);
    tally.add(Rect::new(16, 0, 48, 32), 7);
    assert_eq!(tally.finish(), 12);
    assert_eq!([0, 1, 2, 3].map(|x| tally.at([x, 0])), [5, 12, 7, 0]);
    assert_eq!([0, 1, 2, 3].map(|x| tally.at([x, 1])), [0, 7, 7, 0]);
}
