//! Finds the chunk at a point.

use std::cmp::Reverse;

use kurbo::{Affine, Point};

use super::tree::{Content, NodeIndex, ROOT};
use super::{ChunkId, Chunks, View};
use crate::base::error::Result;
use crate::geometry::Probe;
use crate::scene::Hit;

impl Chunks {
    pub fn hit_test(&self, view: &View, point: Point, tolerance: f64) -> Result<Option<(ChunkId, Hit)>> {
        self.hit_below(ROOT, Probe::new(point, tolerance)?, view.transform)
    }

    /// The node whose move is held, and its ancestors. The spatial indices lack that move, so a search may miss them.
    fn around_held_move(&self) -> impl Iterator<Item = NodeIndex> {
        let held = self
            .log
            .held_move
            .filter(|held| self.tree.get(held.node).is_some_and(|node| node.serial == held.serial));
        held.into_iter().flat_map(|held| self.tree.lineage(held.node))
    }

    /// Finds the frontmost hit in a node or its descendants. Hidden chunks are in no index, so they are never reached.
    fn hit_below(&self, index: NodeIndex, mut probe: Probe, outer: Affine) -> Result<Option<(ChunkId, Hit)>> {
        let node = &self.tree[index];
        let transform = outer * self.transform_of(index);
        let transform =
            node.projection().map_or(Some(transform), |projection| probe.through(transform, projection));
        let Some(transform) = transform else { return Ok(None) };
        if let Some(clip) = &node.clip {
            let Some(shape) = clip.recording.first_shape() else { return Ok(None) };
            let Some(inside) = probe.inside(&shape, transform)? else { return Ok(None) };
            probe = inside;
        }
        match &node.content {
            Content::Scene(scene) => {
                Ok(scene.recording.hit_test(probe, transform)?.map(|hit| (self.id_of(index), hit)))
            }
            Content::Group(children) => {
                let mut near = Vec::new();
                let widened = probe.widened(self.tree.stray);
                children
                    .search(0, &|bounds| widened.may_hit(bounds, transform), &mut |child| near.push(child));
                near.extend(
                    self.around_held_move()
                        .filter(|&child| self.tree[child].parent() == index && self.tree[child].is_shown()),
                );
                near.sort_unstable_by_key(|&child| Reverse(self.tree[child].order()));
                near.dedup();
                near.into_iter()
                    .find_map(|child| self.hit_below(child, probe, transform).transpose())
                    .transpose()
            }
        }
    }
}
