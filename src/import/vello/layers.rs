//! Records vello's layers: clips, blends and luminance masks.

use kurbo::Affine;
use vello_encoding::DrawBeginClip;

use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, error};
use crate::base::limits::MAX_COORDINATE;
use crate::geometry::{Bounds, OwnedShape, Primitive};
use crate::scene::{LayerStyle, Mask, MaskMode, Scene};

/// peniko's operators, in the order of their numbers. Its two sums differ only beyond 1, where pixels stop anyway.
const OPERATORS: [BlendMode; 14] = {
    use BlendMode::*;
    [
        Clear,
        Copy,
        Destination,
        Normal,
        DestinationOver,
        SourceIn,
        DestinationIn,
        SourceOut,
        DestinationOut,
        SourceAtop,
        DestinationAtop,
        Xor,
        Plus,
        Plus,
    ]
};

/// The open layers, from the outermost.
#[derive(Default)]
pub(super) struct Layers(Vec<Open>);

enum Open {
    Plain,
    /// A mask's draws go into a scene of their own, while the scene that they will mask waits here.
    Mask {
        outer: Scene,
        clip: Box<OwnedShape>,
        alpha: f32,
    },
}

impl Layers {
    pub fn has_open(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn begin(
        &mut self,
        scene: &mut Scene,
        DrawBeginClip { blend_mode, alpha }: DrawBeginClip,
        clip: OwnedShape,
    ) -> Result<()> {
        if blend_mode == DrawBeginClip::LUMINANCE_MASK_BLEND_MODE {
            self.0.push(Open::Mask { outer: std::mem::take(scene), clip: Box::new(clip), alpha });
            return Ok(());
        }
        let style = LayerStyle { clip: Some(clip), alpha, ..LayerStyle::default() };
        scene.push_style(if blend_mode == DrawBeginClip::CLIP_BLEND_MODE {
            style
        } else {
            blended(style, blend_mode)?
        })?;
        self.0.push(Open::Plain);
        Ok(())
    }

    pub fn end(&mut self, scene: &mut Scene) -> Result<()> {
        if let Some(Open::Mask { outer, clip, alpha }) = self.0.pop() {
            // What lies under the mask is kept in proportion to a white sheet, seen through the mask.
            let mask = Some(Mask::new(&std::mem::replace(scene, outer), MaskMode::Luminance));
            let Some(area) = clip.bounds.non_empty() else { return Ok(()) };
            // The sheet's own edge must not touch the clip's pixels.
            let margin = area.longest_side() + 2.0;
            let everywhere = Bounds::new(-MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE);
            let sheet = Primitive::rect(area.inflated(margin, margin).intersect(everywhere))?;
            let blend = BlendMode::DestinationIn;
            scene.push_style(LayerStyle {
                clip: Some(*clip),
                alpha,
                blend,
                mask,
                ..LayerStyle::default()
            })?;
            scene.fill_primitive(sheet, Color::WHITE.into(), Affine::IDENTITY)?;
        }
        scene.pop_layer()
    }
}

/// `mode` has one of peniko's operators in its low byte, and one of its blend modes above. Those have Touchup's numbers.
fn blended(style: LayerStyle, mode: u32) -> Result<LayerStyle> {
    let operator = OPERATORS.get(mode as usize % 256);
    let mix = BlendMode::ALL.get(mode as usize / 256).filter(|mix| !mix.is_operator());
    let style = LayerStyle { is_isolated: true, ..style };
    match (mix, operator) {
        (Some(&mix), Some(BlendMode::Normal)) => Ok(LayerStyle { blend: mix, ..style }),
        (Some(&mix), Some(&operator)) => Ok(LayerStyle { blend: operator, mix, ..style }),
        _ => Err(error!(InvalidData, "its blend mode {mode:#x} is unknown")),
    }
}
