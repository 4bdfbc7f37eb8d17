//! Finds the chunks at a point.

use kurbo::{Affine, Point};

use super::tree::{Content, ERASERS, NodeIndex, ROOT};
use super::{ChunkId, Chunks, View};
use crate::base::error::Result;
use crate::geometry::{Probe, Spans};
use crate::scene::Hit;

/// Hits from front to back, and how many are wanted.
struct Hits {
    list: Vec<(ChunkId, Hit)>,
    most: usize,
}

impl Chunks {
    /// The topmost hits, from front to back.
    pub fn hit_test(
        &self,
        view: &View,
        point: Point,
        tolerance: f64,
        most: usize,
    ) -> Result<Vec<(ChunkId, Hit)>> {
        let mut hits = Hits { list: Vec::new(), most };
        self.hits_below(ROOT, Probe::new(point, tolerance)?, view.transform, None, &mut hits)?;
        Ok(hits.list)
    }

    /// `window` is what the erasers in front have left of the probe, if there are any. Hidden chunks are in no index, so they
    /// are never reached.
    fn hits_below(
        &self,
        index: NodeIndex,
        mut probe: Probe,
        outer: Affine,
        window: Option<&Spans>,
        hits: &mut Hits,
    ) -> Result<()> {
        let node = &self.tree[index];
        let transform = outer * self.transform_of(index);
        let transform =
            node.projection().map_or(Some(transform), |projection| probe.through(transform, projection));
        let Some(transform) = transform.filter(|_| node.is_hittable && !node.look().blend.is_eraser()) else {
            return Ok(());
        };
        if let Some(clip) = &node.clip {
            let Some(shape) = clip.recording.first_shape() else { return Ok(()) };
            let Some(inside) = probe.inside(&shape, transform)? else { return Ok(()) };
            probe = inside;
        }
        match &node.content {
            Content::Scene(scene) => {
                hits.list.extend(
                    scene.recording.hit_test(probe, transform, window)?.map(|hit| (self.id_of(index), hit)),
                );
            }
            Content::Group(children) => {
                let mut narrowed = None;
                for child in self.children_near((index, children), 0, (probe.area(), &transform.into())) {
                    self.hits_below(child, probe, transform, narrowed.as_ref().or(window), hits)?;
                    if hits.list.len() >= hits.most {
                        break;
                    }
                    if self.tree[child].marks() & ERASERS != 0 {
                        let mut left =
                            narrowed.or_else(|| window.cloned()).map_or_else(|| probe.window(), Ok)?;
                        self.erase(child, transform, &mut left)?;
                        narrowed = Some(left);
                    }
                }
            }
        }
        Ok(())
    }
}
