//! Checks the tree, the pairing of draws and the damage of edits, without painting anything.

use std::ops::Range;

use kurbo::{Affine, Point};

use super::pairing::{Lists, Places, pair};
use super::{Chunks, Position, View};
use crate::base::workers::Workers;
use crate::damage::Region;
use crate::{Bounds, Color, ErrorKind, FillRule, Path, Rect, Scene};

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
        chunks.hit_test(chunks.own(), Point::new(x, 5.0), 0.0).unwrap().map(|(chunk, _)| chunk)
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
