//! Finds items, such as the children of a group, by their boxes.
//!
//! The index is a binary tree whose leaves are the items. Each fork holds the box around its two halves. A new leaf
//! goes down the half whose box grows least, and rotations keep the tree's height logarithmic.
//!
//! An item is removed through its [`Leaf`], from the bottom up. An R-tree would have to search for it, and would then
//! visit every box that shares its spot.

use slab::Slab;

use crate::geometry::Bounds;

/// A fork is rotated once one half is this much higher than the other. Each rotation mixes boxes that lie apart, so a
/// stricter balance makes searches slower.
const MAX_LEAN: u32 = 4;

/// A box with a longer side than this stands for an unknown area.
const VAST: f64 = 1e20;

/// Kinds of content, as bits, by which a search can skip the items that have none.
pub(super) type Marks = u8;

/// An item's place in the index.
#[derive(Clone, Copy)]
pub(super) struct Leaf(usize);

struct Branch {
    bounds: Bounds,
    marks: Marks,
    /// 0 for a leaf.
    height: u32,
    parent: Option<usize>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Item(usize),
    Fork([usize; 2]),
}

#[derive(Default)]
pub(super) struct SpatialIndex {
    branches: Slab<Branch>,
    /// Vast boxes have a tree of their own. Any box fits inside one, so they would attract every new leaf.
    roots: [Option<usize>; 2],
}

impl SpatialIndex {
    /// The box must be finite, and not empty.
    pub fn insert(&mut self, item: usize, bounds: Bounds, marks: Marks) -> Leaf {
        let kind = Kind::Item(item);
        let leaf = self.branches.insert(Branch { bounds, marks, height: 0, parent: None, kind });
        let tree = usize::from(bounds.longest_side() > VAST);
        let Some(root) = self.roots[tree] else {
            self.roots[tree] = Some(leaf);
            return Leaf(leaf);
        };
        let sibling = self.best_sibling(root, bounds);
        let kind = Kind::Fork([sibling, leaf]);
        let fork = self.branches.insert(Branch { bounds, marks, height: 1, parent: None, kind });
        self.take_place(fork, sibling);
        self.set_halves(fork, [sibling, leaf]);
        self.refit_from(Some(fork));
        Leaf(leaf)
    }

    pub fn remove(&mut self, Leaf(leaf): Leaf) {
        let Some(fork) = self.branches.remove(leaf).parent else {
            return self.replace_root(leaf, None);
        };
        let [first, second] = self.halves(fork);
        self.take_place(if first == leaf { second } else { first }, fork);
        let above = self.branches.remove(fork).parent;
        self.refit_from(above);
    }

    /// The box around all items, and all their marks.
    pub fn summary(&self) -> (Bounds, Marks) {
        let roots = self.roots.iter().flatten().map(|&root| &self.branches[root]);
        roots.fold((Bounds::EMPTY, 0), |(bounds, marks), root| (bounds.hull(root.bounds), marks | root.marks))
    }

    /// Visits, in no order, each item that has all of `marks` and whose box `wanted` accepts. If `wanted` accepts a box,
    /// it must also accept every box that contains it.
    pub fn search(&self, marks: Marks, wanted: &impl Fn(Bounds) -> bool, visit: &mut impl FnMut(usize)) {
        for &root in self.roots.iter().flatten() {
            self.descend(root, marks, wanted, visit);
        }
    }

    fn descend(
        &self,
        from: usize,
        marks: Marks,
        wanted: &impl Fn(Bounds) -> bool,
        visit: &mut impl FnMut(usize),
    ) {
        let branch = &self.branches[from];
        if branch.marks & marks != marks || !wanted(branch.bounds) {
            return;
        }
        match branch.kind {
            Kind::Item(item) => visit(item),
            Kind::Fork([first, second]) => {
                self.descend(first, marks, wanted, visit);
                self.descend(second, marks, wanted, visit);
            }
        }
    }

    /// The leaf to pair a new box with. Of two halves that grow equally, the lower one takes it.
    fn best_sibling(&self, mut branch: usize, bounds: Bounds) -> usize {
        while let Kind::Fork([first, second]) = self.branches[branch].kind {
            let cost = |half: usize| {
                let half = &self.branches[half];
                (girth(half.bounds.hull(bounds)) - girth(half.bounds), half.height)
            };
            branch = if cost(first) <= cost(second) { first } else { second };
        }
        branch
    }

    /// Updates a fork and all above it, after a change below.
    fn refit_from(&mut self, mut next: Option<usize>) {
        while let Some(fork) = next {
            next = self.branches[fork].parent;
            let [first, second] = self.halves(fork);
            match [first, second].map(|half| self.branches[half].height) {
                [high, low] if high > low + MAX_LEAN => self.rotate(fork, first, second),
                [low, high] if high > low + MAX_LEAN => self.rotate(fork, second, first),
                _ => self.measure(fork),
            }
        }
    }

    /// Lowers a fork by giving its `low` half a part of its `high` half. The higher part stays at the top.
    fn rotate(&mut self, fork: usize, high: usize, low: usize) {
        let [mut moved, mut raised] = self.halves(high);
        let cost = |part: usize| {
            let part = &self.branches[part];
            (part.height, girth(part.bounds.hull(self.branches[low].bounds)))
        };
        if cost(raised) < cost(moved) {
            std::mem::swap(&mut moved, &mut raised);
        }
        self.set_halves(high, [moved, low]);
        self.set_halves(fork, [raised, high]);
    }

    fn halves(&self, fork: usize) -> [usize; 2] {
        match self.branches[fork].kind {
            Kind::Fork(halves) => halves,
            Kind::Item(_) => unreachable!("only forks are parents"),
        }
    }

    fn set_halves(&mut self, fork: usize, halves: [usize; 2]) {
        self.branches[fork].kind = Kind::Fork(halves);
        for half in halves {
            self.branches[half].parent = Some(fork);
        }
        self.measure(fork);
    }

    fn measure(&mut self, fork: usize) {
        let [first, second] = self.halves(fork).map(|half| &self.branches[half]);
        let bounds = first.bounds.hull(second.bounds);
        let marks = first.marks | second.marks;
        let height = 1 + first.height.max(second.height);
        let fork = &mut self.branches[fork];
        *fork = Branch { bounds, marks, height, ..*fork };
    }

    /// Hangs `new` where `old` hangs.
    fn take_place(&mut self, new: usize, old: usize) {
        let parent = self.branches[old].parent;
        self.branches[new].parent = parent;
        let Some(parent) = parent else { return self.replace_root(old, Some(new)) };
        let halves = self.halves(parent).map(|half| if half == old { new } else { half });
        self.branches[parent].kind = Kind::Fork(halves);
    }

    fn replace_root(&mut self, old: usize, new: Option<usize>) {
        let tree = usize::from(self.roots[1] == Some(old));
        self.roots[tree] = new;
    }
}

/// Half a box's perimeter. Unlike its area, this tells boxes apart that all lie on one line.
fn girth(Bounds { x0, y0, x1, y1 }: Bounds) -> f64 {
    (x1 - x0) + (y1 - y0)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    fn square(x: f64, y: f64) -> Bounds {
        Bounds::new(x, y, x + 8.0, y + 8.0)
    }

    #[test]
    fn a_search_finds_what_checking_every_box_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut index = SpatialIndex::default();
        let mut items: Vec<Option<(Leaf, Bounds, Marks)>> = vec![None; 300];
        for _ in 0..5000 {
            let item = rng.usize(..items.len());
            if let Some((leaf, ..)) = items[item].take() {
                index.remove(leaf);
            }
            let spot = square(100.0 * rng.f64(), 100.0 * rng.f64());
            let bounds = if rng.u8(..20) == 0 { spot.inflated(1e100, 1e100) } else { spot };
            let marks = rng.u8(..4);
            items[item] = rng.bool().then(|| (index.insert(item, bounds, marks), bounds, marks));

            let area = square(100.0 * rng.f64(), 100.0 * rng.f64());
            let asked = rng.u8(..4);
            let mut found = Vec::new();
            index.search(asked, &|bounds| bounds.meets(area), &mut |item| found.push(item));
            found.sort_unstable();
            let is_wanted = |&item: &usize| {
                items[item].is_some_and(|(_, bounds, marks)| marks & asked == asked && bounds.meets(area))
            };
            assert_eq!(found, (0..items.len()).filter(is_wanted).collect::<Vec<_>>());
            let hull = items.iter().flatten().fold(Bounds::EMPTY, |hull, item| hull.hull(item.1));
            assert_eq!(index.summary().0.non_empty(), hull.non_empty());
        }
    }

    /// Inserting and removing visit one branch at each height.
    #[test]
    fn the_tree_stays_low_whatever_the_boxes() {
        let one_spot = |_| square(0.0, 0.0);
        let in_a_row = |at: f64| square(10.0 * at, 0.0);
        let nested = |at: f64| square(0.0, 0.0).inflated(at, at);
        for place in [one_spot, in_a_row, nested] {
            let mut index = SpatialIndex::default();
            let leaves: Vec<_> = (0..20_000).map(|item| index.insert(item, place(item as f64), 0)).collect();
            let height = |index: &SpatialIndex| index.branches[index.roots[0].unwrap()].height;
            assert!(height(&index) <= 40, "{}", height(&index));
            for &leaf in &leaves[100..] {
                index.remove(leaf);
            }
            assert!(height(&index) <= 20, "{}", height(&index));
        }
    }

    #[test]
    fn a_small_search_checks_few_boxes_in_whatever_order_they_came() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut grid: Vec<_> =
            (0..90_000).map(|at| square(f64::from(at % 300 * 10), f64::from(at / 300 * 10))).collect();
        for order in ["row by row", "shuffled"] {
            let mut index = SpatialIndex::default();
            // A chunk that filters has a vast box until it is composed.
            let vast: Vec<_> =
                (0..grid.len()).map(|item| index.insert(item, Bounds::EVERYWHERE, 0)).collect();
            for (item, &bounds) in grid.iter().enumerate() {
                index.remove(vast[item]);
                index.insert(item, bounds, 0);
            }
            let checks = Cell::new(0);
            for _ in 0..100 {
                let area = square(3000.0 * rng.f64(), 3000.0 * rng.f64());
                let wanted = |bounds: Bounds| {
                    checks.set(checks.get() + 1);
                    bounds.meets(area)
                };
                index.search(0, &wanted, &mut |_| ());
            }
            assert!(checks.get() < 100 * 150, "{order}: {} checks a search", checks.get() / 100);
            rng.shuffle(&mut grid);
        }
    }
}
