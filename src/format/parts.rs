//! Images, paints and filters as bytes. Each is stored as a scene with one draw that uses it.

use kurbo::Affine;

use crate::base::error::{Result, error};
use crate::filter::Filter;
use crate::geometry::{Bounds, FillRule, Path};
use crate::image::Image;
use crate::scene::{Clip, Draw, Layer, Paint, PaintKind, Scene, Tiling};

fn unit_square() -> Result<Path> {
    Path::rect(Bounds::new(0.0, 0.0, 1.0, 1.0))
}

fn first_draw<T>(bytes: &[u8], kind: &str, pick: impl FnOnce(&Draw) -> Option<T>) -> Result<T> {
    let recording = Scene::from_bytes(bytes)?.snapshot();
    let found = recording.commands().next().and_then(|command| pick(&command.draw));
    found.ok_or_else(|| error!(InvalidData, "the data is a scene, but not one that stands for {kind}"))
}

impl Paint {
    /// Encodes it, with any image as it is now.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut scene = Scene::new();
        scene.fill(&unit_square()?, self, FillRule::NonZero, Affine::IDENTITY)?;
        scene.to_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote. The bytes may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        first_draw(bytes, "a paint", |draw| Some(draw.paint()?.0.clone()))
    }
}

impl Image {
    /// Encodes its pixels as they are now, without loss.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Paint::image(self, Tiling::default()).to_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote. The bytes may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        first_draw(bytes, "an image", |draw| match draw.paint()?.0.source()? {
            PaintKind::Image(image, ..) => Some(image.clone()),
            _ => None,
        })
    }
}

impl Filter {
    /// Encodes it, with any pictures as they are now.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut scene = Scene::new();
        scene.push_layer(Layer {
            backdrop: Some(self.clone()),
            ..Layer::clipped(Clip::new(unit_square()?))
        })?;
        scene.to_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote. The bytes may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        first_draw(bytes, "a filter", |draw| draw.filter().cloned())
    }
}
