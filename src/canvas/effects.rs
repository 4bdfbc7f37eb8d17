//! Chunks that blend, filter or are in perspective.
//!
//! Such a chunk and its descendants are composed into one recording that holds one layer, so that painting, caching and
//! finding damage work as they do inside a scene. After an edit of a descendant, the chunk is composed again.

use std::sync::Arc;

use kurbo::Affine;

use super::fitting::{Composed, Contents, Fitting, Inside, Plan};
use super::tree::{Content, Measured, Node, NodeIndex, Tree};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::filter::Filter;
use crate::geometry::{OwnedShape, Projection, Shape, Snapping};
use crate::scene::{Command, Draw, Instance, LayerStyle, Recording};

/// What is done to a chunk as a whole.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Look {
    pub blend: BlendMode,
    pub filter: Option<Filter>,
    /// It comes after the chunk's clip, and before its transform.
    pub projection: Option<Projection>,
}

pub(super) struct Effects {
    pub look: Look,
    /// The composed drawing, in the chunk's own coordinates. It includes the chunk's opacity and clip.
    pub composed: Measured,
    /// Whether there has been an edit since `composed` was made.
    pub is_stale: bool,
    /// What `composed` was made from.
    unsnapped: Arc<Recording>,
    contents: Contents,
}

impl Effects {
    /// Returns `None` for the default look, which needs no composing.
    pub fn new(look: Look) -> Option<Box<Self>> {
        (look != Look::default()).then(|| {
            let composed = Measured::new(Arc::default());
            Box::new(Self {
                look,
                composed,
                is_stale: false,
                unsnapped: Arc::default(),
                contents: Contents::default(),
            })
        })
    }

    /// The content of the chunk's layer when it was last composed.
    fn content(&self) -> Option<&Arc<Recording>> {
        self.unsnapped.commands().next()?.command.draw.recordings().next()
    }
}

impl Node {
    pub fn look(&self) -> Look {
        self.effects.as_ref().map(|effects| effects.look.clone()).unwrap_or_default()
    }

    pub fn projection(&self) -> Option<Projection> {
        self.effects.as_ref()?.look.projection
    }
}

impl Tree {
    /// The outermost node with effects among a node and its ancestors. Its composed drawing paints all nodes below it.
    pub fn outermost_with_effects(&self, index: NodeIndex) -> Option<NodeIndex> {
        self.lineage(index).filter(|&index| self[index].effects.is_some()).last()
    }

    /// Composes a node again if it is stale.
    pub fn refresh(&mut self, index: NodeIndex) {
        if self[index].effects.as_ref().is_some_and(|effects| effects.is_stale) {
            let Composed { recording, plan } = self.compose(index);
            self.may_stray |= plan.is_some();
            let effects = self[index].effects.as_mut().expect("it was just seen");
            effects.unsnapped = Arc::clone(&recording);
            // A guide's box, images and backdrops must include those of every placement.
            let guide = plan.as_ref().map(|plan| [plan.unclipped(), Arc::clone(&recording)]);
            let guide = guide.map(|parts| Arc::new(placed(parts.map(|part| (Affine::IDENTITY, part)))));
            let mut composed = Measured::new(guide.unwrap_or(recording));
            if plan.is_some() {
                let fitting = composed.fitting.insert(Fitting::new(plan));
                effects
                    .composed
                    .fitting
                    .iter()
                    .for_each(|earlier| fitting.renew(&composed.recording, earlier));
            }
            effects.composed = composed;
            effects.is_stale = false;
            self.reindex(index);
        }
    }

    fn compose(&mut self, index: NodeIndex) -> Composed {
        let (content, inside) = match &self[index].content {
            Content::Scene(scene) => {
                (Arc::clone(&scene.recording), Inside::Scene(Arc::clone(&scene.recording)))
            }
            Content::Group(children) => {
                let children: Vec<_> = children.in_order().collect();
                let children: Vec<_> = children.into_iter().filter_map(|child| self.member(child)).collect();
                let recording =
                    placed(children.iter().map(|(at, child)| (*at, Arc::clone(&child.recording))));
                // Filtered pixels are cached by the recording's id, so an equal old recording is reused.
                let before = self[index].effects.as_ref().and_then(|effects| effects.content());
                let before = before.filter(|it| it.draws_the_same(&recording));
                (before.map_or(Arc::new(recording), Arc::clone), Inside::Children(children))
            }
        };
        let node = &self[index];
        let wrapping = Wrapping::of(node);
        let layer = wrapping.clone().around(content);
        if let Some(projection) = node.projection() {
            return Composed { recording: projected(layer, projection), plan: None };
        }
        let snaps = node.snapping != Snapping::Off
            || matches!(&inside, Inside::Children(all) if all.iter().any(|(_, child)| child.plan.is_some()));
        let contents = node.effects.as_ref().map(|effects| effects.contents.clone());
        let plan = snaps.then(|| Arc::new(Plan { snapping: node.snapping, inside, wrapping, contents }));
        Composed { recording: layer, plan }
    }

    /// A child with its transform, if it shows.
    fn member(&mut self, child: NodeIndex) -> Option<(Affine, Composed)> {
        self.refresh(child);
        if !self[child].is_shown() {
            return None;
        }
        let kept = self[child].effects.as_ref().map(|effects| Composed {
            recording: Arc::clone(&effects.unsnapped),
            plan: effects.composed.fitting.as_ref().and_then(|fitting| fitting.plan.clone()),
        });
        Some((self[child].transform, kept.unwrap_or_else(|| self.compose(child))))
    }
}

/// A recording that draws each of these under its transform.
pub(super) fn placed(parts: impl IntoIterator<Item = (Affine, Arc<Recording>)>) -> Recording {
    let mut recording = Recording::default();
    for (transform, content) in parts {
        let instances = Arc::new(vec![Instance { transform, color: Color::WHITE }]);
        recording.push(Command::new(Draw::Instances { content, instances }, 0));
    }
    recording
}

pub(super) fn projected(content: Arc<Recording>, projection: Projection) -> Arc<Recording> {
    Recording::of(Draw::Projected { content, projection: Box::new(projection) })
}

/// The layer that a chunk puts around its content.
#[derive(Clone)]
pub(super) struct Wrapping {
    /// A clip without a shape is empty.
    pub clip: Option<Option<OwnedShape>>,
    opacity: f32,
    is_isolated: bool,
    pub look: Look,
}

impl Wrapping {
    pub fn of(node: &Node) -> Self {
        let clip = node.clip.as_ref().map(|clip| clip.recording.first_shape().map(Shape::to_owned));
        Self { clip, opacity: node.opacity, is_isolated: node.is_isolated, look: node.look() }
    }

    /// `None` if the clip is empty.
    pub fn style(self, has_backdrops: bool) -> Option<LayerStyle> {
        let Self { clip, opacity, is_isolated, look: Look { blend, filter, .. } } = self;
        let only_fades = blend == BlendMode::Normal && filter.is_none() && !is_isolated && opacity < 1.0;
        (clip != Some(None)).then(|| LayerStyle {
            mix: BlendMode::Normal,
            clip: clip.flatten(),
            alpha: opacity,
            blend,
            mask: None,
            filter,
            is_isolated,
            is_see_through: only_fades && has_backdrops,
        })
    }

    pub fn around(self, content: Arc<Recording>) -> Arc<Recording> {
        match self.style(content.extent.has_backdrops) {
            None => Arc::default(),
            Some(style) if style.clip.is_none() && !style.is_apart() => content,
            Some(style) => Recording::of(Draw::Layer { content, style: Box::new(style) }),
        }
    }
}
