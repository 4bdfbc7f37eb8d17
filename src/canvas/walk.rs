//! Finds the chunks that show in part of a view, and where. Damage and painting both go through this, so
//! they agree to the pixel.

use std::borrow::Cow;

use kurbo::Affine;

use super::spatial::Marks;
use super::tree::{BACKDROPS, Change, Content, Measured, Node, NodeIndex, ROOT, Tree};
use crate::base::limits::MAX_COMPOSED;
use crate::geometry::{Bounds, Placement, Rect, Snapping, all_within};
use crate::prepare::{Part, Request};
use crate::scene::inside_of_clip;

/// Snapping and rounding move content by less than this many pixels.
pub(super) const SNAPPING_REACH: f64 = 1.5;

/// A coordinate space in a view: its transform to the target, and the pixels that content in it may touch.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub transform: Affine,
    pub scissor: Rect,
    /// How content directly in this space is fitted to whole pixels.
    pub snapping: Snapping,
}

impl Setting {
    /// The setting of a node's content, where `self` is the setting that the node lies in.
    pub fn enter(self, node: &Node) -> Self {
        let inner = Self { transform: self.transform * node.transform, snapping: node.snapping, ..self };
        let scissor = match &node.clip {
            _ if !node.is_shown() => Rect::EMPTY,
            Some(clip) if node.projection().is_none() => inner.pixels(clip),
            _ => self.scissor,
        };
        Self { scissor, ..inner }
    }

    /// The setting of a node's content, where `self` is the view's setting.
    pub fn inside(self, tree: &Tree, index: NodeIndex) -> Self {
        if index == ROOT { self } else { self.inside(tree, tree[index].parent()).enter(&tree[index]) }
    }

    /// Like [`Self::inside`], but `None` if the content is faded or isolated, is in a composed drawing, or is out of range. The scissor
    /// leaves out all that a clip may fade.
    pub fn outside_layers(self, tree: &Tree, index: NodeIndex) -> Option<Self> {
        if index == ROOT {
            return Some(self);
        }
        let node = &tree[index];
        let mut inner = self.outside_layers(tree, node.parent())?.enter(node);
        (node.opacity == 1.0 && !node.is_isolated && node.effects.is_none() && !inner.is_out_of_range())
            .then_some(())?;
        if let Some(Placement { local, offset }) = inner.clip_beyond_scissor(node) {
            let clip = node.clip.as_ref()?.recording.first_shape()?;
            inner.scissor = inside_of_clip(&clip, local).moved(offset).pixels_within(inner.scissor);
        }
        Some(inner)
    }

    /// The placement of a node's clip. `None` if there is no clip, or it is a box of whole pixels, for which the
    /// scissor is enough.
    fn clip_beyond_scissor(self, node: &Node) -> Option<Placement> {
        let clip = node.clip.as_ref()?;
        let shape = clip.recording.first_shape()?;
        let placement = self.placement(clip);
        shape.whole_pixels_under(placement.local).is_none().then_some(placement)
    }

    /// Where a recording in this space goes.
    pub fn placement(self, content: &Measured) -> Placement {
        let placement = Placement::new(self.transform, content.recording.extent.has_hard_edges);
        // A plan snaps what is inside its drawing.
        match &content.fitting {
            Some(fitting) if fitting.plan.is_some() => placement,
            Some(_) => placement.snapped(content.recording.bounds, self.snapping),
            None => placement.snapped(content.bounds, self.snapping),
        }
    }

    /// The pixels that a recording in this space may touch.
    pub fn pixels(self, content: &Measured) -> Rect {
        if self.is_out_of_range() {
            return self.scissor;
        }
        let Placement { local, offset } = self.placement(content);
        content.fitted(local).bounds_under(local).rounded_out().moved(offset).pixels_within(self.scissor)
    }

    /// The pixels that a child with this box in the index may touch.
    pub fn pixels_near(self, bounds: Bounds, tree: &Tree) -> Rect {
        let reach = SNAPPING_REACH + tree.stray;
        bounds.transformed(self.transform).inflated(reach, reach).pixels_within(self.scissor)
    }

    /// Whether the transform exceeds the limit. Content in such a space counts as covering the whole scissor, so that
    /// it is prepared and the error is reported.
    pub fn is_out_of_range(self) -> bool {
        !all_within(&self.transform.as_coeffs(), MAX_COMPOSED)
    }
}

/// A chunk's scene, or one end of its layer.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub node: NodeIndex,
    pub part: Part,
    pub placement: Placement,
    pub scissor: Rect,
    /// Whether a layer needs the node's clip, beyond what the scissor does.
    pub is_clipped: bool,
    pub is_out_of_range: bool,
}

impl Step {
    /// What it paints, unless it is the end of a layer.
    pub fn drawing<'a>(&self, tree: &'a Tree) -> Option<Cow<'a, Measured>> {
        let drawing = tree[self.node].drawing().filter(|_| self.part == Part::Drawing)?;
        Some(if self.is_out_of_range { Cow::Borrowed(drawing) } else { drawing.fitted(self.placement.local) })
    }

    /// `drawing` comes from [`Self::drawing`].
    pub fn request<'a>(&self, tree: &'a Tree, drawing: Option<&'a Measured>) -> Request<'a> {
        let node = &tree[self.node];
        let (user, content, layer_alpha) = match self.part {
            Part::Drawing => (node.serial, drawing, None),
            _ => (node.serial + 1, node.clip.as_ref().filter(|_| self.is_clipped), Some(node.opacity)),
        };
        let recording = content.map(|content| &content.recording);
        let is_isolated = layer_alpha.is_some() && node.is_isolated;
        let is_see_through =
            !is_isolated && layer_alpha.is_some_and(|alpha| alpha < 1.0) && node.marks() & BACKDROPS != 0;
        Request {
            user,
            recording,
            layer_alpha,
            is_see_through,
            is_isolated,
            placement: self.placement,
            scissor: self.scissor,
        }
    }
}

/// A walk of the tree, and the steps that it found, from back to front. It keeps its memory between walks.
#[derive(Default)]
pub(super) struct Walk {
    pub steps: Vec<Step>,
    /// The children still to visit at each level, the next one last.
    waiting: Vec<(i128, NodeIndex)>,
}

/// Which nodes a walk takes.
pub(super) struct Filter<F> {
    /// Whether a rectangle is of interest. If it accepts a rectangle, it must accept every rectangle containing that
    /// one.
    pub wants: F,
    /// Whether to leave out the nodes that have changed since damage was last collected, and their descendants.
    pub skips_changed: bool,
}

impl Walk {
    /// Finds the steps of a node and all below it, in the setting of the node's parent.
    pub fn run(
        &mut self,
        tree: &Tree,
        index: NodeIndex,
        outer: Setting,
        filter: &Filter<impl Fn(Rect) -> bool>,
    ) {
        self.steps.clear();
        self.visit(tree, index, outer, filter);
    }

    /// Returns the box around the steps that it added.
    fn visit(
        &mut self,
        tree: &Tree,
        index: NodeIndex,
        outer: Setting,
        filter: &Filter<impl Fn(Rect) -> bool>,
    ) -> Rect {
        let node = &tree[index];
        let setting = outer.enter(node);
        if setting.scissor.is_empty() || (filter.skips_changed && node.change != Change::None) {
            return Rect::EMPTY;
        }
        let clip_placement = setting.clip_beyond_scissor(node);
        // A layer without a clip gets the identity placement, so that its records stay valid wherever the chunk moves.
        let is_clipped = clip_placement.is_some();
        let placement = clip_placement.unwrap_or(Placement::IDENTITY);
        let mut step = Step {
            node: index,
            part: Part::Drawing,
            placement,
            scissor: Rect::EMPTY,
            is_clipped,
            is_out_of_range: setting.is_out_of_range(),
        };
        let start = self.steps.len();
        let has_layer = (is_clipped || node.opacity < 1.0 || node.is_isolated) && node.effects.is_none();
        self.steps.extend(has_layer.then_some(step));
        match (node.drawing(), &node.content) {
            (Some(scene), _) | (None, Content::Scene(scene)) => {
                step.scissor =
                    Some(setting.pixels(scene)).filter(|&rect| (filter.wants)(rect)).unwrap_or_default();
                self.steps.push(Step { placement: setting.placement(scene), ..step });
            }
            (None, Content::Group(children)) => {
                let base = self.waiting.len();
                let takes_all = setting.is_out_of_range();
                let wanted = |bounds| takes_all || (filter.wants)(setting.pixels_near(bounds, tree));
                children.search(0, &wanted, &mut |child| self.waiting.push((tree[child].order(), child)));
                self.waiting[base..].sort_unstable_by_key(|&(order, _)| std::cmp::Reverse(order));
                while self.waiting.len() > base
                    && let Some((_, child)) = self.waiting.pop()
                {
                    step.scissor = step.scissor.hull(self.visit(tree, child, setting, filter));
                }
            }
        }
        if step.scissor.is_empty() {
            self.steps.truncate(start);
        } else if has_layer {
            self.steps[start] = Step { part: Part::LayerStart, ..step };
            self.steps.push(Step { part: Part::LayerEnd, ..step });
        }
        step.scissor
    }
}

/// Visits, in no order, the drawings below a node that have `marks` and whose pixels `wants` accepts, each with its
/// setting. Drawings that are out of range are left out.
pub(super) fn for_each_marked(
    tree: &Tree,
    (index, outer): (NodeIndex, Setting),
    marks: Marks,
    wants: &impl Fn(Rect) -> bool,
    visit: &mut dyn FnMut(NodeIndex, &Measured, Setting),
) {
    let node = &tree[index];
    let setting = outer.enter(node);
    if setting.scissor.is_empty() || setting.is_out_of_range() {
        return;
    }
    match (node.drawing(), &node.content) {
        (Some(drawing), _) | (None, Content::Scene(drawing)) => {
            if wants(setting.pixels(drawing)) {
                visit(index, drawing, setting);
            }
        }
        (None, Content::Group(children)) => {
            let wanted = |bounds| wants(setting.pixels_near(bounds, tree));
            let enter = &mut |child| for_each_marked(tree, (child, setting), marks, wants, visit);
            children.search(marks, &wanted, enter);
        }
    }
}
