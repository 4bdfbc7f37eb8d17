//! Checks regions, bins and tiles against a bitmap.

use std::collections::BTreeSet;

use super::*;
use crate::geometry::Rect;

const TARGET: Rect = Rect::new(0, 0, 300, 70);

fn pixels(rects: impl IntoIterator<Item = Rect>) -> BTreeSet<[i32; 2]> {
    rects.into_iter().flat_map(|rect| rect.intersect(TARGET).positions()).collect()
}

fn random_rect(rng: &mut fastrand::Rng) -> Rect {
    let (x, y) = (rng.i32(-20..310), rng.i32(-20..80));
    Rect::new(x, y, x + rng.i32(-3..70), y + rng.i32(-3..40))
}

#[test]
fn regions_bins_and_tiles_hold_exactly_the_union() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut region = Region::default();
    let mut bins = Bins::default();
    let mut tiles = Tiles::default();
    for _ in 0..200 {
        let rects: Vec<_> = (0..rng.usize(..12)).map(|_| random_rect(&mut rng)).collect();
        let expected = pixels(rects.clone());
        region.set(rects, TARGET);
        assert_eq!(pixels(region.rects().to_vec()), expected);
        assert_eq!(region.area(), expected.len() as u64, "rectangles overlap");

        tiles.set(&region, TARGET);
        let masked = tiles.list().iter().flat_map(|&tile| {
            let [left, top] = tile.position().map(|cell| cell * TILE);
            let mask = tiles.mask(tile);
            let inside =
                Rect::cell([0, 0], TILE).positions().filter(move |&[x, y]| mask[y as usize] >> x & 1 == 1);
            inside.map(move |[x, y]| [left + x, top + y])
        });
        assert_eq!(masked.collect::<BTreeSet<_>>(), expected);
        let cells = |width, height| -> BTreeSet<_> {
            expected.iter().map(|[x, y]| [x / width, y / height]).collect()
        };
        assert_eq!(tiles.list().len(), cells(TILE, TILE).len());
        assert_eq!(tiles.active_quads() as usize, cells(4, 1).len());

        bins.set(&region, TARGET);
        assert_eq!(bins.damaged().collect::<BTreeSet<_>>(), cells(BIN, BIN));
        let probe = random_rect(&mut rng);
        assert!(bins.may_touch(probe) || pixels([probe]).is_disjoint(&expected));
    }
}

#[test]
fn separate_rectangles_come_out_unchanged() {
    let rects = [Rect::new(0, 0, 10, 30), Rect::new(50, 10, 60, 20), Rect::new(20, 15, 30, 50)];
    let mut region = Region::default();
    region.set(rects, TARGET);
    assert_eq!(region.rects(), rects);
}

#[test]
fn history_falls_back_to_everything_only_where_it_has_forgotten() {
    let dot = |x| Rect::new(x, 0, x + 1, 1);
    let mut history = History::default();
    history.record(1, &[dot(1)]);
    history.record(2, &[dot(2)]);
    history.record(3, &[dot(3)]);
    assert_eq!(history.since(0, TARGET).collect::<Vec<_>>(), [TARGET]);
    assert_eq!(history.since(1, TARGET).collect::<Vec<_>>(), [dot(3), dot(2)]);
    assert_eq!(history.since(3, TARGET).count(), 0);
    history.record(4, &vec![dot(4); 20_000]);
    assert_eq!(history.since(2, TARGET).collect::<Vec<_>>(), [TARGET]);
    assert_eq!(history.since(3, TARGET).count(), 20_000);
}
