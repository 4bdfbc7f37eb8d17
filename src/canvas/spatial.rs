//! Finds the children of a group by their boxes.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use crate::geometry::Bounds;

/// This many of the boxes that changed last stay out of the tree.
const MAX_RESTLESS: usize = 16;

type Leaf = GeomWithData<Rectangle<[f64; 2]>, usize>;

#[derive(Default)]
pub(super) struct SpatialIndex {
    settled: RTree<Leaf>,
    /// What moved once tends to move in every frame, and changing the tree allocates. Oldest first.
    restless: Vec<(usize, Bounds)>,
}

impl SpatialIndex {
    /// An empty box is not in the index.
    pub fn replace(&mut self, item: usize, old: Bounds, new: Bounds) {
        match self.restless.iter().position(|entry| entry.0 == item) {
            Some(position) => _ = self.restless.remove(position),
            None if !old.is_empty() => _ = self.settled.remove(&leaf((item, old))),
            None => {}
        }
        if new.is_empty() {
            return;
        }
        if self.restless.len() == MAX_RESTLESS {
            self.settled.insert(leaf(self.restless.remove(0)));
        }
        self.restless.push((item, new));
    }

    pub fn bounds(&self) -> Bounds {
        let settled =
            if self.settled.size() == 0 { Bounds::EMPTY } else { bounds_of(self.settled.root().envelope()) };
        self.restless.iter().fold(settled, |hull, entry| hull.hull(entry.1))
    }

    /// Visits, in no order, each item for whose box `wanted` holds. It must hold for any box around one.
    pub fn search(&self, wanted: &impl Fn(Bounds) -> bool, visit: &mut impl FnMut(usize)) {
        descend(self.settled.root(), wanted, visit);
        for entry in self.restless.iter().filter(|entry| wanted(entry.1)) {
            visit(entry.0);
        }
    }
}

fn descend(from: &ParentNode<Leaf>, wanted: &impl Fn(Bounds) -> bool, visit: &mut impl FnMut(usize)) {
    for child in from.children().iter().filter(|child| wanted(bounds_of(child.envelope()))) {
        match child {
            RTreeNode::Parent(inner) => descend(inner, wanted, visit),
            RTreeNode::Leaf(leaf) => visit(leaf.data),
        }
    }
}

fn leaf((item, at): (usize, Bounds)) -> Leaf {
    Leaf::new(Rectangle::from_corners([at.x0, at.y0], [at.x1, at.y1]), item)
}

fn bounds_of(envelope: AABB<[f64; 2]>) -> Bounds {
    let ([x0, y0], [x1, y1]) = (envelope.lower(), envelope.upper());
    Bounds::new(x0, y0, x1, y1)
}
