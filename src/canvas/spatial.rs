//! Finds the children of a group by their boxes.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use crate::geometry::Bounds;

/// This many of the most recently changed boxes are kept in a plain list instead of the R-tree.
const MAX_RESTLESS: usize = 16;

type Leaf = GeomWithData<Rectangle<[f64; 2]>, usize>;

#[derive(Default)]
pub(super) struct SpatialIndex {
    settled: RTree<Leaf>,
    /// The most recently changed boxes, oldest first. They stay out of the R-tree because changing it allocates, and
    /// what moved once tends to move in every frame.
    restless: Vec<(usize, Bounds)>,
}

impl SpatialIndex {
    /// Changes an item's box from `old` to `new`. An empty box means that the item is not in the index.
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

    /// Visits, in no order, each item whose box `wanted` accepts. If `wanted` accepts a box, it must also accept every
    /// box that contains it.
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
