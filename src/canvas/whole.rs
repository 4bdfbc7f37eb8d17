//! A chunk with all below it, or the whole canvas, as one drawing.

use std::sync::Arc;

use kurbo::Affine;

use super::effects::{Wrapping, placed, projected};
use super::fitting::{Composed, Inside, Plan};
use super::tree::{Content, NodeIndex, ROOT};
use super::{ChunkId, Chunks, View};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Bounds, Lens, Primitive, Projection, Snapping};
use crate::scene::{Instance, Recording, Scene};

impl Chunks {
    pub fn to_scene(&self, view: &View) -> Result<Scene> {
        let (mut scene, page) = (Scene::new(), Bounds::from(view.size));
        scene.set_size(Some([page.x1, page.y1]))?;
        if view.background.a > 0.0 {
            scene.fill_primitive(Primitive::rect(page)?, view.background.into(), Affine::IDENTITY)?;
        }
        let chunks = self.whole(ROOT, Wrapping::of(&self.tree[ROOT]), Some(view.transform))?;
        scene.instances(chunks, vec![Instance { transform: view.transform, color: Color::WHITE }])?;
        Ok(scene)
    }

    /// The tight box around what a chunk draws, in the canvas's coordinates.
    pub fn bounds(&self, chunk: ChunkId) -> Result<Option<Bounds>> {
        let index = self.find(chunk, "chunk")?;
        let mut wrapping = Wrapping::of(&self.tree[index]);
        wrapping.look.blend = BlendMode::Normal;
        let (recording, projection) = (self.whole(index, wrapping, None)?, self.to_canvas(chunk)?);
        let bounds = match projection.to_affine() {
            Some(transform) => {
                recording.with_pixel_widths(self.own().transform * transform).bounds_under(transform)
            }
            None => Lens::new(None, Affine::IDENTITY, projection).bounds(recording.bounds),
        };
        Ok(bounds.non_empty())
    }

    pub fn to_canvas(&self, chunk: ChunkId) -> Result<Projection> {
        let mut lineage = self.tree.lineage(self.find(chunk, "chunk")?);
        lineage
            .try_fold(Affine::IDENTITY.into(), |inner, index| Ok(self.projection(self.id_of(index))? * inner))
    }

    /// A node in its own coordinates, before any projection. It snaps only if it has a way `to_pixels`.
    fn whole(
        &self,
        index: NodeIndex,
        wrapping: Wrapping,
        to_pixels: Option<Affine>,
    ) -> Result<Arc<Recording>> {
        let node = &self.tree[index];
        let inside = match &node.content {
            Content::Scene(scene) => Inside::Scene(Arc::clone(&scene.recording)),
            Content::Group(children) => {
                let mut members = Vec::new();
                for child in children.in_order().filter(|&child| self.tree[child].is_shown()) {
                    let (transform, projection) = (self.transform_of(child), self.tree[child].projection());
                    let to_pixels = to_pixels.filter(|_| projection.is_none()).map(|outer| outer * transform);
                    let recording = self.whole(child, Wrapping::of(&self.tree[child]), to_pixels)?;
                    members.push((transform, projection.into_iter().fold(recording, projected)));
                }
                let recording = Arc::new(placed(members));
                recording.extent.check()?;
                if node.snapping == Snapping::Off {
                    return Ok(wrapping.around(recording));
                }
                Inside::Children(vec![(Affine::IDENTITY, Composed { recording, plan: None })])
            }
        };
        let snapping = if to_pixels.is_some() { node.snapping } else { Snapping::Off };
        Ok(Plan { snapping, inside, wrapping, contents: None }.compose(to_pixels.unwrap_or_default()))
    }
}
