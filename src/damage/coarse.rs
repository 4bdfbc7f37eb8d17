//! Gathers many rectangles in a bitmap of tiles, which is far quicker than finding their exact union.

use super::TILE;
use crate::geometry::Rect;

/// The tiles that the rectangles touch, as runs in each row, cut to the box around the rectangles.
pub(crate) fn covering_tiles(rects: impl Iterator<Item = Rect> + Clone) -> Vec<Rect> {
    let rects = rects.filter(|rect| !rect.is_empty());
    let hull = rects.clone().fold(Rect::EMPTY, Rect::hull);
    if hull.is_empty() {
        return Vec::new();
    }
    let grid = hull.cells(TILE);
    let width = grid.width() as usize;
    let mut is_touched = vec![false; grid.area() as usize];
    for rect in rects {
        let tiles = rect.cells(TILE).moved([-grid.x0, -grid.y0]);
        for row in is_touched.chunks_mut(width).take(tiles.y1 as usize).skip(tiles.y0 as usize) {
            row[tiles.x0 as usize..tiles.x1 as usize].fill(true);
        }
    }
    let mut runs = Vec::new();
    for (y, row) in (grid.y0..).zip(is_touched.chunks(width)) {
        let mut x = grid.x0;
        for run in row.chunk_by(|a, b| a == b) {
            let end = x + run.len() as i32;
            if run[0] {
                runs.push(Rect::new(x * TILE, y * TILE, end * TILE, (y + 1) * TILE).intersect(hull));
            }
            x = end;
        }
    }
    runs
}
