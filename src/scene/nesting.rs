//! Opens and closes a scene's layers and transforms. Each holds a recording of its own, which becomes one draw of the
//! recording around it.

use std::sync::Arc;

use kurbo::Affine;

use super::{Backdrop, Command, Draw, Extent, Instance, Layer, LayerStyle, Recording, Scene};
use crate::base::color::Color;
use crate::base::error::{Result, error};
use crate::geometry::check_transform;

#[derive(Clone, Debug)]
pub(crate) struct Open {
    /// The enclosing recording, as it was when this was pushed.
    pub(super) outer: Arc<Recording>,
    kind: Kind,
    tag: u64,
}

#[derive(Clone, Debug)]
enum Kind {
    Layer(Box<LayerStyle>),
    Transform(Affine),
}

impl Kind {
    /// What it adds to the extent of its content.
    fn extent(&self) -> Extent {
        match self {
            Self::Layer(style) => style.extent(),
            Self::Transform(_) => Extent { nesting: 1, ..Extent::default() },
        }
    }

    fn name(&self) -> &'static str {
        if matches!(self, Self::Layer(_)) { "layer" } else { "transform" }
    }
}

impl Open {
    /// The outer recording with this appended.
    fn close(mut self, content: Arc<Recording>) -> Arc<Recording> {
        let draw = match self.kind {
            Kind::Layer(style) => Draw::Layer { content, style },
            Kind::Transform(transform) => Draw::Instances {
                content,
                instances: vec![Instance { transform, color: Color::WHITE }].into(),
            },
        };
        Arc::make_mut(&mut self.outer).push(Command::new(draw, self.tag));
        self.outer
    }
}

impl Scene {
    /// Starts a layer, which holds the draws up to the matching [`Self::pop_layer`] or the scene's end.
    pub fn push_layer(&mut self, layer: Layer) -> Result<()> {
        let (backdrop, style) = layer.into_parts()?;
        self.check_room(style.extent().and(backdrop.as_ref().map(Backdrop::extent).unwrap_or_default()))?;
        backdrop.map_or(Ok(()), |backdrop| self.add(Draw::Backdrop(Box::new(backdrop))))?;
        self.push_style(style)
    }

    /// Starts a layer from its recorded form.
    pub(crate) fn push_style(&mut self, style: LayerStyle) -> Result<()> {
        style.check()?;
        self.push(Kind::Layer(Box::new(style)))
    }

    /// Ends the innermost layer.
    pub fn pop_layer(&mut self) -> Result<()> {
        self.pop("layer")
    }

    /// Applies a transform to all that is drawn up to the matching [`Self::pop_transform`] or the scene's end, inside any
    /// that are open already. Transforms and layers nest: the one that was pushed last is popped first.
    pub fn push_transform(&mut self, transform: Affine) -> Result<()> {
        check_transform(transform, "transform")?;
        // Closing measures the content under each of these products, and cannot fail.
        self.transforms().try_rfold(transform, |inner, outer| {
            check_transform(outer * inner, "the product of the open transforms").map(|()| outer * inner)
        })?;
        self.push(Kind::Transform(transform))
    }

    /// Ends the innermost transform.
    pub fn pop_transform(&mut self) -> Result<()> {
        self.pop("transform")
    }

    /// The product of the open transforms.
    pub fn transform(&self) -> Affine {
        self.transforms().rfold(Affine::IDENTITY, |inner, outer| outer * inner)
    }

    /// The recording so far, with all that is open closed. The scene itself stays as it is.
    pub(crate) fn snapshot(&self) -> Arc<Recording> {
        self.open.iter().rfold(Arc::clone(&self.current), |content, open| open.clone().close(content))
    }

    /// Makes several draws, or none if one fails. What they leave open is closed.
    pub(crate) fn all_or_nothing(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut drawn = Self::new();
        drawn.set_tag(self.tag);
        draw(&mut drawn)?;
        let drawn = drawn.snapshot();
        self.check_room(drawn.extent)?;
        Arc::make_mut(&mut self.current).append(&drawn)
    }

    fn transforms(&self) -> impl DoubleEndedIterator<Item = Affine> {
        self.open.iter().filter_map(|open| if let Kind::Transform(it) = open.kind { Some(it) } else { None })
    }

    fn push(&mut self, kind: Kind) -> Result<()> {
        self.check_room(kind.extent())?;
        let inner = Arc::new(self.current.sibling());
        let outer = std::mem::replace(&mut self.current, inner);
        self.outer_draws += outer.extent.draws + kind.extent().draws;
        self.open.push(Open { outer, kind, tag: self.tag });
        Ok(())
    }

    fn pop(&mut self, name: &str) -> Result<()> {
        let Some(open) = self.open.pop_if(|open| open.kind.name() == name) else {
            return Err(
                match self.open.last().filter(|_| self.open.iter().any(|open| open.kind.name() == name)) {
                    Some(inner) => {
                        error!(
                            InvalidArgument,
                            "a {} is open inside the {name}; pop that first",
                            inner.kind.name()
                        )
                    }
                    None => error!(InvalidArgument, "the scene has no open {name} to pop"),
                },
            );
        };
        self.outer_draws -= open.outer.extent.draws + open.kind.extent().draws;
        self.current = open.close(Arc::clone(&self.current));
        Ok(())
    }
}
