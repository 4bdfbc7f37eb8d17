//! Checks the tree, the pairing of draws and the damage of edits, without painting anything.

use std::ops::Range;

use kurbo::{Affine, Point};

use super::pairing::{Lists, Places, pair};
use super::{Chunks, Position, View};
use crate::base::workers::Workers;
use crate::damage::Region;
use crate::{
    AlphaMode, Bounds, Clip, Color, ErrorKind, FillRule, Filter, Image, ImageData, Layer, Path, Rect,
    Sampling, Scene,
};

const TARGET: Rect = Rect::new(0, 0, 200, 200);
const SQUARE: Rect = Rect::new(0, 0, 10, 10);

fn empty_canvas() -> Chunks {
    Chunks::new(
        View { size: TARGET, background: Color::WHITE, transform: Affine::IDENTITY },
        Default::default(),
    )
}

fn scene_of(rects: &[Rect]) -> Scene {
    let mut scene = Scene::new();
    for &rect in rects {
        let path = Path::rect(Bounds::from(rect)).unwrap();
        scene.fill(&path, Color::BLACK, FillRule::NonZero, Affine::IDENTITY).unwrap();
    }
    scene
}

/// The damage of all edits since the last call, ordered by top edge and then by left edge.
fn take_damage(chunks: &mut Chunks) -> Vec<Rect> {
    let mut viewed = chunks.through_own();
    let before = viewed.history().newest();
    viewed.collect(&Workers::new(1));
    let mut region = Region::default();
    region.set(viewed.history().since(before, TARGET), TARGET);
    region.rects().to_vec()
}

#[test]
fn the_first_frame_damages_everything_and_an_idle_frame_nothing() {
    let mut chunks = empty_canvas();
    chunks.add(Some(&scene_of(&[SQUARE])), Affine::IDENTITY, None).unwrap();
    assert_eq!(take_damage(&mut chunks), [TARGET]);
    assert_eq!(take_damage(&mut chunks), []);
}

#[test]
fn moves_damage_only_the_first_and_the_last_place() {
    let mut chunks = empty_canvas();
    let chunk = chunks.add(Some(&scene_of(&[SQUARE])), Affine::IDENTITY, None).unwrap();
    take_damage(&mut chunks);
    chunks.set_transform(chunk, Affine::translate((50.0, 0.0))).unwrap();
    chunks.set_transform(chunk, Affine::translate((100.0, 0.0))).unwrap();
    assert_eq!(take_damage(&mut chunks), [SQUARE, Rect::new(100, 0, 110, 10)]);
}

#[test]
fn replacing_a_scene_damages_only_the_draw_that_was_removed() {
    let [left, middle, right] = [0, 40, 80].map(|x| SQUARE.moved([x, 0]));
    let mut chunks = empty_canvas();
    let chunk = chunks.add(Some(&scene_of(&[left, middle, right])), Affine::IDENTITY, None).unwrap();
    take_damage(&mut chunks);
    chunks.replace(chunk, &scene_of(&[left, right])).unwrap();
    assert_eq!(take_damage(&mut chunks), [middle]);
}

#[test]
fn an_edit_behind_an_opaque_chunk_damages_nothing() {
    let mut chunks = empty_canvas();
    let behind = chunks.add(Some(&scene_of(&[SQUARE])), Affine::translate((90.0, 90.0)), None).unwrap();
    chunks.add(Some(&scene_of(&[TARGET])), Affine::IDENTITY, None).unwrap();
    take_damage(&mut chunks);
    chunks.set_visible(behind, false).unwrap();
    assert_eq!(take_damage(&mut chunks), []);
}

#[test]
fn a_hit_test_finds_the_chunk_in_front() {
    let mut chunks = empty_canvas();
    let first = chunks.add(Some(&scene_of(&[SQUARE])), Affine::IDENTITY, None).unwrap();
    let second = chunks.add(Some(&scene_of(&[SQUARE])), Affine::IDENTITY, None).unwrap();
    let chunk_at = |chunks: &Chunks, x: f64| {
        chunks.hit_test(chunks.own(), Point::new(x, 5.0), 0.0, 1).unwrap().pop().map(|(chunk, _)| chunk)
    };
    assert_eq!(chunk_at(&chunks, 5.0), Some(second));
    chunks.reorder(second, Position::Back).unwrap();
    assert_eq!(chunk_at(&chunks, 5.0), Some(first));
    assert_eq!(chunk_at(&chunks, 50.0), None);
}

#[test]
fn the_id_of_a_removed_chunk_never_names_a_later_chunk() {
    let mut chunks = empty_canvas();
    let removed = chunks.add(None, Affine::IDENTITY, None).unwrap();
    chunks.remove(removed, |_, _| ()).unwrap();
    chunks.add(None, Affine::IDENTITY, None).unwrap();
    assert_eq!(chunks.opacity(removed).unwrap_err().kind(), ErrorKind::RemovedChunk);
}

/// A place in a grid of 100 columns, of which the target shows 20.
fn in_grid(index: u32) -> Affine {
    Affine::translate((f64::from(index % 100 * 10), f64::from(index / 100 * 10)))
}

#[test]
fn an_update_looks_only_at_the_chunks_that_show_the_image() {
    let pixels = ImageData::new(&[9; 4], AlphaMode::Premultiplied);
    let new_image = || Image::new(1, 1, pixels).unwrap();
    let (shared, mut chunks) = (new_image(), empty_canvas());
    let own: Vec<_> = (0..5000).map(|_| new_image()).collect();
    for (index, image) in (0..).zip(&own) {
        let mut scene = Scene::new();
        for image in [image, &shared] {
            scene.draw_image(image, SQUARE.into(), Sampling::Nearest, Affine::IDENTITY).unwrap();
        }
        chunks.add(Some(&scene), in_grid(index), None).unwrap();
    }
    take_damage(&mut chunks);
    let mut asked_after = |image: &Image, damage: Rect| {
        image.update(None, pixels).unwrap();
        assert_eq!(take_damage(&mut chunks), [damage]);
        chunks.log.live.asked()
    };
    assert_eq!(asked_after(&shared, TARGET), 20 * 20);
    // Another test's update, half made on its own thread, can force a look at all that shows.
    assert_eq!((0..9).map(|_| asked_after(&own[0], SQUARE)).min(), Some(1));
}

/// The boxes that are checked to spread a mark's damage through backdrops.
fn checks_of_backdrops(count: u32, place: fn(u32) -> Affine) -> usize {
    let clip = Clip::new(Path::rect(Bounds::new(0.0, 0.0, 4.0, 4.0)).unwrap());
    let mut pane = Scene::new();
    pane.push_layer(Layer { backdrop: Filter::blur(0.5).ok(), ..Layer::clipped(clip) }).unwrap();
    pane.pop_layer().unwrap();
    let mut chunks = empty_canvas();
    let mark = chunks.add(Some(&scene_of(&[SQUARE])), Affine::IDENTITY, None).unwrap();
    for index in 0..count {
        chunks.add(Some(&pane), place(index), None).unwrap();
    }
    take_damage(&mut chunks);
    chunks.set_visible(mark, false).unwrap();
    assert!(!take_damage(&mut chunks).is_empty());
    chunks.log.views[0].backdrops.checks.get()
}

#[test]
fn a_small_edit_looks_only_at_the_backdrops_near_it() {
    let checks = checks_of_backdrops(10_000, in_grid);
    assert!(checks < 1000, "{checks}");
}

#[test]
fn damage_spreads_through_overlapping_backdrops_in_near_linear_time() {
    let [usual, large] = [500, 5000].map(|count| checks_of_backdrops(count, |_| Affine::IDENTITY));
    assert!(large < 15 * usual, "{usual}, then {large}");
}

/// An old and a new list in which each letter stands for a draw, and the letters of each that were reported.
struct Letters {
    lists: [&'static str; 2],
    reported: [String; 2],
}

impl Lists for Letters {
    fn counts(&self) -> Places {
        self.lists.map(str::len)
    }

    fn are_equal(&self, [old, new]: Places) -> bool {
        self.lists[0].as_bytes()[old] == self.lists[1].as_bytes()[new]
    }

    fn report(&mut self, side: usize, index: usize) {
        self.reported[side].push(self.lists[side].as_bytes()[index].into());
    }

    fn quick_bounds(&self, _: usize, _: usize) -> Bounds {
        unreachable!("short lists are paired draw by draw")
    }

    fn rough_bounds(&self, _: usize, _: Range<usize>) -> Bounds {
        unreachable!("short lists are paired draw by draw")
    }

    fn report_bounds(&mut self, _: Bounds) {
        unreachable!("short lists are paired draw by draw")
    }
}

#[test]
fn pairing_reports_only_the_draws_without_a_match() {
    let unpaired = |old, new| {
        let mut letters = Letters { lists: [old, new], reported: Default::default() };
        pair(&mut letters, 0);
        letters.reported
    };
    assert_eq!(unpaired("abcd", "abcd"), ["", ""]);
    assert_eq!(unpaired("abcd", "abXcd"), ["", "X"]);
    assert_eq!(unpaired("abcd", "acd"), ["b", ""]);
    assert_eq!(unpaired("abcd", "aXcd"), ["b", "X"]);
    assert_eq!(unpaired("ab", "abXY"), ["", "XY"]);
}
