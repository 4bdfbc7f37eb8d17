//! What a workload shows after some frames, and the damage that a careful host would find.

use kurbo::{Affine, Rect, Vec2};

use crate::workload::{Chunk, Frame, Workload};

/// With more changed chunks than this, a host repaints the whole target.
const MAX_DAMAGE_RECTS: usize = 100;

pub struct Stage<'w> {
    pub workload: &'w Workload,
    pub chunks: Vec<&'w Chunk>,
    pub offsets: Vec<Vec2>,
    pub view: Affine,
    /// What the last frame changed, in whole pixels within the target.
    pub damage: Vec<Rect>,
}

impl<'w> Stage<'w> {
    pub fn new(workload: &'w Workload) -> Self {
        let chunks: Vec<_> = workload.chunks.iter().collect();
        let offsets = vec![Vec2::ZERO; chunks.len()];
        let mut stage = Self { workload, chunks, offsets, view: Affine::IDENTITY, damage: Vec::new() };
        stage.damage.push(stage.screen());
        stage
    }

    /// The stage after `played` frames of a cycle, with everything damaged.
    pub fn after(workload: &'w Workload, cycle: &'w [Frame], played: usize) -> Self {
        let mut stage = Self::new(workload);
        cycle.iter().cycle().take(played).for_each(|frame| stage.apply(frame));
        stage.damage = vec![stage.screen()];
        stage
    }

    pub fn apply(&mut self, frame: &'w Frame) {
        self.damage.clear();
        for replace in &frame.replace {
            self.edit(replace.chunk, |stage| stage.chunks[replace.chunk] = &replace.content);
        }
        for moved in &frame.moves {
            self.edit(moved.chunk, |stage| stage.offsets[moved.chunk] = Vec2::new(moved.to[0], moved.to[1]));
        }
        if let Some([scale, x, y]) = frame.view {
            self.view = Affine::new([scale, 0.0, 0.0, scale, x, y]);
        }
        if frame.view.is_some() || self.damage.len() > MAX_DAMAGE_RECTS {
            self.damage = vec![self.screen()];
        }
    }

    fn edit(&mut self, chunk: usize, change: impl FnOnce(&mut Self)) {
        let old = self.bounds(chunk);
        change(self);
        let damage = old.union(self.bounds(chunk)).expand().intersect(self.screen());
        if !damage.is_zero_area() {
            self.damage.push(damage);
        }
    }

    pub fn screen(&self) -> Rect {
        Rect::new(0.0, 0.0, self.workload.width.into(), self.workload.height.into())
    }

    /// From a chunk's coordinates to the target's.
    pub fn transform(&self, chunk: usize) -> Affine {
        self.view.pre_translate(self.offsets[chunk])
    }

    /// A chunk's bounds on the target.
    pub fn bounds(&self, chunk: usize) -> Rect {
        self.transform(chunk).transform_rect_bbox(self.chunks[chunk].bounds)
    }
}
