//! Finds the chunks whose ink lies in an area, with the search of `scene/ink.rs`.

use std::cmp::Reverse;

use kurbo::Affine;

use super::effects::Wrapping;
use super::spatial::Marks;
use super::tree::{Children, Content, ERASERS, NodeIndex, ROOT};
use super::{ChunkId, Chunks, View};
use crate::base::error::Result;
use crate::geometry::{Bounds, Figure, FillRule, Mapping, Path, Shape, Spans, Style};
use crate::scene::Wanted;

/// In pixels.
const LARGE_AREA: f64 = 16384.0;

/// The chunks that a search has found, from front to back, each with its box.
#[derive(Default)]
struct Finds {
    list: Vec<(NodeIndex, Bounds)>,
    /// If only one chunk is looked for: it and its groups.
    lineage: Option<Vec<NodeIndex>>,
}

impl Chunks {
    /// From back to front.
    pub fn chunks_in(&self, view: &View, area: &Path, needs_all: bool) -> Result<Vec<ChunkId>> {
        let area = Shape::new(Figure::Shared(area), &Style::Fill(FillRule::NonZero), Affine::IDENTITY);
        let part_of = |window: &Spans| window.within(&area, &Affine::IDENTITY.into(), true);
        let search = |mut window: Spans, lineage| {
            let mut finds = Finds { list: Vec::new(), lineage };
            self.ink_below(ROOT, &view.transform.into(), &mut Wanted::Any, &mut window, &mut finds)
                .map(|()| finds.list)
        };
        let inside = part_of(&Spans::of_box(self.worth_searching(view, area.bounds)?))?;
        let mut found = Vec::new();
        for (index, bounds) in search(inside.clone(), None)?.into_iter().rev() {
            if needs_all && !inside.covers(bounds) {
                let mut outside = Spans::of_box(bounds);
                outside.subtract(&part_of(&outside)?);
                if !search(outside, Some(self.tree.lineage(index).collect()))?.is_empty() {
                    continue;
                }
            }
            found.push(self.id_of(index));
        }
        Ok(found)
    }

    /// A box of the pixels, cut to the chunks if it is so large that its rows would be coarse.
    fn worth_searching(&self, view: &View, area: Bounds) -> Result<Bounds> {
        if area.longest_side() <= LARGE_AREA {
            return Ok(area);
        }
        let moved =
            self.unindexed().next().map(|index| self.bounds(self.id_of(index))).transpose()?.flatten();
        let reach = self.tree.stray + 1.0;
        Ok(moved
            .into_iter()
            .fold(self.tree[ROOT].bounds(), Bounds::hull)
            .transformed(view.transform)
            .inflated(reach, reach)
            .intersect(area))
    }

    /// Takes what a node erases of the chunks behind it out of a window.
    pub(super) fn erase(&self, index: NodeIndex, outer: Affine, window: &mut Spans) -> Result<()> {
        self.ink_below(index, &outer.into(), &mut Wanted::Nothing, window, &mut Finds::default())
    }

    /// The shown children that have some marks and may reach into a box of the pixels, from front to back.
    pub(super) fn children_near(
        &self,
        (group, children): (NodeIndex, &Children),
        marks: Marks,
        (area, mapping): (Bounds, &Mapping),
    ) -> Vec<NodeIndex> {
        let (mut near, area) = (Vec::new(), area.inflated(self.tree.stray, self.tree.stray));
        children.search(marks, &|bounds| area.meets(mapping.bounds(bounds)), &mut |child| near.push(child));
        near.extend(
            self.unindexed()
                .filter(|&child| self.tree[child].parent() == group && self.tree[child].is_shown()),
        );
        near.sort_unstable_by_key(|&child| Reverse(self.tree[child].order()));
        near.dedup();
        near
    }

    /// The node whose move is held, and its ancestors. The spatial indices lack that move, so a search may miss them.
    fn unindexed(&self) -> impl Iterator<Item = NodeIndex> {
        let held = self
            .log
            .held_move
            .filter(|held| self.tree.get(held.node).is_some_and(|node| node.serial == held.serial));
        held.into_iter().flat_map(|held| self.tree.lineage(held.node))
    }

    fn ink_below(
        &self,
        index: NodeIndex,
        outer: &Mapping,
        wanted: &mut Wanted,
        window: &mut Spans,
        finds: &mut Finds,
    ) -> Result<()> {
        let node = &self.tree[index];
        let is_sought = node.is_hittable
            && finds.lineage.as_ref().is_none_or(|all| index == ROOT || all.contains(&index));
        let nothing = &mut Wanted::Nothing;
        let wanted = if matches!(wanted, Wanted::Any) && !is_sought { nothing } else { wanted };
        let mapping = outer.under(self.transform_of(index));
        let mapping = node.projection().map_or(mapping.clone(), |projection| mapping.through(projection));
        let Some(style) = Wrapping::of(node).style(false) else { return Ok(()) };
        wanted.layer((&style, node.marks() & ERASERS != 0), &mapping, window, &mut |wanted, window| {
            let is_seeking = matches!(wanted, Wanted::Any);
            match &node.content {
                Content::Scene(scene) => {
                    let recording = scene.recording.with_pixel_widths(mapping.transform);
                    wanted.recording(&recording, &mapping, window)?;
                    if is_seeking && wanted.is_nothing() {
                        finds.list.push((index, mapping.bounds(recording.bounds)));
                        *wanted = Wanted::Any;
                    }
                    Ok(())
                }
                Content::Group(children) => {
                    let next = finds
                        .lineage
                        .iter()
                        .flatten()
                        .copied()
                        .find(|&it| is_seeking && self.tree[it].parent() == index);
                    let marks = if wanted.is_nothing() || next.is_some() { ERASERS } else { 0 };
                    let mut near = self.children_near((index, children), marks, (window.area, &mapping));
                    if let Some(next) = next {
                        near.retain(|&child| self.tree[child].order() > self.tree[next].order());
                        near.push(next);
                    }
                    near.into_iter()
                        .try_for_each(|child| self.ink_below(child, &mapping, wanted, window, finds))
                }
            }
        })
    }
}
