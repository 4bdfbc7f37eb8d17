//! Chunks that blend, filter or are in perspective.
//!
//! Such a chunk and its descendants are composed into one recording that holds one layer, so that painting, caching and
//! finding damage work as they do inside a scene. After an edit of a descendant, the chunk is composed again.

use std::sync::Arc;

use super::tree::{Content, Measured, Node, NodeIndex, Tree};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::filter::Filter;
use crate::geometry::{Projection, Shape};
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
}

impl Effects {
    /// Returns `None` for the default look, which needs no composing.
    pub fn new(look: Look) -> Option<Box<Self>> {
        (look != Look::default())
            .then(|| Box::new(Self { look, composed: Measured::new(Arc::default()), is_stale: false }))
    }

    /// The content of the chunk's layer when it was last composed.
    fn content(&self) -> Option<&Arc<Recording>> {
        self.composed.recording.commands().next()?.command.draw.recordings().next()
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
            let composed = Measured::new(self.compose(index));
            let effects = self[index].effects.as_mut().expect("it was just seen");
            effects.composed = composed;
            effects.is_stale = false;
            self.reindex(index);
        }
    }

    fn compose(&mut self, index: NodeIndex) -> Arc<Recording> {
        let content = match &self[index].content {
            Content::Scene(scene) => Arc::clone(&scene.recording),
            Content::Group(children) => {
                let (children, mut recording): (Vec<_>, _) =
                    (children.in_order().collect(), Recording::default());
                for child in children {
                    self.refresh(child);
                    if !self[child].is_shown() {
                        continue;
                    }
                    let kept =
                        self[child].effects.as_ref().map(|effects| Arc::clone(&effects.composed.recording));
                    let content = kept.unwrap_or_else(|| self.compose(child));
                    let instances =
                        Arc::new(vec![Instance { transform: self[child].transform, color: Color::WHITE }]);
                    recording.push(Command::new(Draw::Instances { content, instances }, 0));
                }
                // Filtered pixels are cached by the recording's id, so an equal old recording is reused.
                let before = self[index].effects.as_ref().and_then(|effects| effects.content());
                before.filter(|it| it.draws_the_same(&recording)).map_or(Arc::new(recording), Arc::clone)
            }
        };
        let layer = in_layer(&self[index], content);
        let Some(projection) = self[index].projection() else { return layer };
        let mut recording = Recording::default();
        recording.push(Command::new(Draw::Projected { content: layer, projection: Box::new(projection) }, 0));
        Arc::new(recording)
    }
}

fn in_layer(node: &Node, content: Arc<Recording>) -> Arc<Recording> {
    let clip = node.clip.as_ref().map(|clip| clip.recording.first_shape().map(Shape::to_owned));
    let Look { blend, filter, .. } = node.look();
    let only_fades = blend == BlendMode::Normal && filter.is_none() && node.opacity < 1.0;
    let mut recording = Recording::default();
    // A clip without a shape is empty.
    if clip != Some(None) {
        let style = LayerStyle {
            mix: BlendMode::Normal,
            clip: clip.flatten(),
            alpha: node.opacity,
            blend,
            mask: None,
            filter,
            is_isolated: false,
            is_see_through: only_fades && content.extent.has_backdrops,
        };
        if style.clip.is_none() && !style.isolates() && !style.is_see_through {
            return content;
        }
        recording.push(Command::new(Draw::Layer { content, style: Box::new(style) }, 0));
    }
    Arc::new(recording)
}
