//! Recording drawings. Nothing here needs a renderer.

mod encoding;
mod font;
mod recording;
mod shaping;

use std::sync::Arc;

use kurbo::{Affine, Point};

pub use font::{Font, FontMetrics};
pub(crate) use recording::{Block, Command, Draw, Extent, GlyphRun, Recording};
pub use shaping::ShapedLine;

use crate::color::{Color, check_opacity};
use crate::error::{Result, ensure, error};
use crate::geometry::{Bounds, FillRule, Path, Shape, Stroke, Style};
use crate::geometry::{check_length, check_numbers, check_point, check_transform};

/// A glyph of a font, placed by its origin on the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glyph {
    /// Its index in the font.
    pub id: u32,
    /// Where it is, across.
    pub x: f64,
    /// Where it is, down.
    pub y: f64,
}

/// One copy of a path or a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Where it goes. Strokes widen with it.
    pub transform: Affine,
    /// A path's colour, or what each of a scene's colours is multiplied by.
    pub color: Color,
}

/// The area that drawing is limited to.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Its border.
    pub path: Path,
    /// What counts as inside.
    pub rule: FillRule,
    /// Applied to the path alone.
    pub transform: Affine,
}

impl Clip {
    /// The inside of a path, by the non-zero rule.
    pub fn new(path: Path) -> Self {
        Self { path, rule: FillRule::NonZero, transform: Affine::IDENTITY }
    }

    pub(crate) fn into_shape(self) -> Result<Shape> {
        check_transform(self.transform, "the clip's transform")?;
        Ok(Shape::new(self.path, Style::Fill(self.rule), self.transform))
    }
}

/// What is done to a group of draws as a whole.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What the group is limited to.
    pub clip: Option<Clip>,
    /// The group's opacity, from 0 to 1.
    pub alpha: f32,
}

impl Default for Layer {
    fn default() -> Self {
        Self::faded(1.0)
    }
}

impl Layer {
    /// A layer that only clips.
    pub fn clipped(clip: Clip) -> Self {
        Self { clip: Some(clip), alpha: 1.0 }
    }

    /// A layer that only fades.
    pub fn faded(alpha: f32) -> Self {
        Self { clip: None, alpha }
    }
}

/// A recorded drawing, from back to front.
///
/// A clone is a cheap snapshot, and whatever takes a scene takes one, with any open layers closed.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The content of the innermost open layer, or of the whole scene.
    current: Arc<Recording>,
    open: Vec<OpenLayer>,
    /// The draws outside `current`, the open layers among them.
    outer_draws: u64,
}

#[derive(Clone, Debug)]
struct OpenLayer {
    /// What was recorded before it was pushed.
    outer: Arc<Recording>,
    clip: Option<Shape>,
    alpha: f32,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets every draw and open layer.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Whether it draws nothing.
    pub fn is_empty(&self) -> bool {
        self.bounds().is_none()
    }

    /// The box around what it draws.
    pub fn bounds(&self) -> Option<Bounds> {
        self.snapshot().bounds.non_empty()
    }

    /// Fills a path, closing any open subpath.
    pub fn fill(&mut self, path: &Path, color: Color, rule: FillRule, transform: Affine) -> Result<()> {
        self.shape(path, Style::Fill(rule), color, transform)
    }

    /// Strokes a path. The transform applies to the stroke's width too.
    pub fn stroke(&mut self, path: &Path, color: Color, stroke: &Stroke, transform: Affine) -> Result<()> {
        stroke.check(path)?;
        self.shape(path, Style::Stroke(stroke.clone()), color, transform)
    }

    /// Fills a path once for each instance, flattening it only once.
    pub fn fill_instances(&mut self, path: &Path, rule: FillRule, instances: Vec<Instance>) -> Result<()> {
        let shape = Shape::new(path.clone(), Style::Fill(rule), Affine::IDENTITY);
        self.instances(Recording::of_shape(shape)?, instances)
    }

    /// Strokes a path once for each instance, flattening it only once.
    pub fn stroke_instances(&mut self, path: &Path, stroke: &Stroke, instances: Vec<Instance>) -> Result<()> {
        stroke.check(path)?;
        let shape = Shape::new(path.clone(), Style::Stroke(stroke.clone()), Affine::IDENTITY);
        self.instances(Recording::of_shape(shape)?, instances)
    }

    /// Draws another scene as it is now, without copying it.
    pub fn draw_scene(&mut self, scene: &Scene, transform: Affine) -> Result<()> {
        check_transform(transform, "transform")?;
        self.instances(scene.snapshot(), vec![Instance { transform, color: Color::WHITE }])
    }

    /// Draws another scene once for each instance.
    pub fn draw_scene_instances(&mut self, scene: &Scene, instances: Vec<Instance>) -> Result<()> {
        self.instances(scene.snapshot(), instances)
    }

    /// Draws glyphs that are already shaped, unhinted, at `size` units to the em.
    pub fn glyphs(
        &mut self,
        font: &Font,
        size: f64,
        glyphs: Vec<Glyph>,
        color: Color,
        transform: Affine,
    ) -> Result<()> {
        check_length(size, "size")?;
        color.check("color")?;
        check_transform(transform, "transform")?;
        for (index, glyph) in glyphs.iter().enumerate() {
            check_numbers(&[glyph.x, glyph.y], format_args!("the position of glyphs[{index}]"))?;
            let (id, count) = (glyph.id, font.glyph_count());
            ensure!(
                id < count,
                InvalidArgument,
                "glyphs[{index}] has id {id}, but the font has {count} glyphs"
            );
            font.glyph(id)?;
        }
        self.add(Draw::Glyphs(GlyphRun { font: font.clone(), size, glyphs: glyphs.into(), color, transform }))
    }

    /// Shapes and draws one line of text, whose left end is at `origin` on the baseline.
    pub fn text(
        &mut self,
        font: &Font,
        size: f64,
        text: &str,
        origin: Point,
        color: Color,
        transform: Affine,
    ) -> Result<()> {
        check_point(origin, "origin")?;
        let mut glyphs = font.shape(text, size)?.glyphs;
        for glyph in &mut glyphs {
            (glyph.x, glyph.y) = (glyph.x + origin.x, glyph.y + origin.y);
        }
        self.glyphs(font, size, glyphs, color, transform)
    }

    /// Starts a layer, which holds the draws up to the matching [`Self::pop_layer`] or the scene's end.
    pub fn push_layer(&mut self, layer: Layer) -> Result<()> {
        check_opacity(layer.alpha, "alpha")?;
        let clip = layer.clip.map(Clip::into_shape).transpose()?;
        self.check_room(Extent { draws: 1, work: 0, nesting: 1 })?;
        let outer = std::mem::take(&mut self.current);
        self.outer_draws += outer.extent.draws + 1;
        self.open.push(OpenLayer { outer, clip, alpha: layer.alpha });
        Ok(())
    }

    /// Ends the innermost layer.
    pub fn pop_layer(&mut self) -> Result<()> {
        let layer =
            self.open.pop().ok_or_else(|| error!(InvalidArgument, "the scene has no open layer to pop"))?;
        self.outer_draws -= layer.outer.extent.draws + 1;
        self.current = layer.close(Arc::clone(&self.current));
        Ok(())
    }

    pub(crate) fn snapshot(&self) -> Arc<Recording> {
        self.open.iter().rfold(Arc::clone(&self.current), |content, layer| layer.clone().close(content))
    }

    fn shape(&mut self, path: &Path, style: Style, color: Color, transform: Affine) -> Result<()> {
        color.check("color")?;
        check_transform(transform, "transform")?;
        self.add(Draw::Shape { shape: Shape::new(path.clone(), style, transform), color })
    }

    fn instances(&mut self, content: Arc<Recording>, instances: Vec<Instance>) -> Result<()> {
        for (index, instance) in instances.iter().enumerate() {
            check_transform(instance.transform, format_args!("the transform of instances[{index}]"))?;
            instance.color.check(format_args!("the color of instances[{index}]"))?;
        }
        self.add(Draw::Instances { content, instances: instances.into() })
    }

    fn check_room(&self, added: Extent) -> Result<()> {
        let Extent { draws, work, nesting } = self.current.extent.and(added);
        let (draws, nesting) = (draws.saturating_add(self.outer_draws), nesting + self.open.len() as u32);
        Extent { draws, work, nesting }.check()
    }

    fn add(&mut self, draw: Draw) -> Result<()> {
        self.check_room(draw.extent())?;
        let command = Command::new(draw)?;
        Arc::make_mut(&mut self.current).push(command);
        Ok(())
    }
}

impl OpenLayer {
    /// The outer recording with this layer appended.
    fn close(mut self, content: Arc<Recording>) -> Arc<Recording> {
        let draw = Draw::Layer { content, clip: self.clip, alpha: self.alpha };
        Arc::make_mut(&mut self.outer).push(Command { bounds: draw.bounds_under(Affine::IDENTITY), draw });
        self.outer
    }
}
