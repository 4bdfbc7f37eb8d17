//! Records usvg's tree as a scene.

use foldhash::HashMap;
use kurbo::Affine;
use usvg::{ClipPath, Group, ImageKind, Node, Tree};

use super::fonts::Fonts;
use super::paints::{self, affine, bounds};
use super::warnings::warn;
use super::{filters, fonts};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{ErrorKind, Result, error};
use crate::base::limits::MAX_BLUR;
use crate::geometry::{Bounds, FillRule, Path, largest_scale_squared};
use crate::image::{Extend, Image, Sampling};
use crate::scene::{Clip, Layer, Mask, MaskMode, Paint, Scene, Tiling};

/// The content of an `<image>`.
pub(super) enum Picture {
    Raster(Image),
    Drawing(Scene),
}

/// What usvg lays out in place of a picture: an empty document of the same size, which holds the picture's index.
/// Each picture is thus decoded once, however often it is used.
pub(super) fn stand_in(index: usize, [width, height]: [f64; 2]) -> Option<ImageKind> {
    let text = format!(r#"<svg width="{width}" height="{height}"><g id="{index}"/></svg>"#);
    Tree::from_str(&text, &usvg::Options::default()).ok().map(ImageKind::SVG)
}

/// usvg's tree, and the colour of the page under it.
pub(super) struct Page {
    pub tree: Tree,
    pub background: Option<Color>,
}

/// Records all that a tree draws, under a scale.
pub(super) fn content(tree: &Tree, scale: Affine, pictures: &[Picture], fonts: &Fonts) -> Result<Scene> {
    Recorder {
        pictures,
        fonts,
        shared: HashMap::default(),
        glyphs: HashMap::default(),
        outer: Affine::IDENTITY,
    }
    .scene(tree.root(), scale)
}

/// Records a document under a scale, clipped to the document's size.
pub(super) fn document(
    Page { tree, background }: &Page,
    scale: Affine,
    pictures: &[Picture],
    fonts: &Fonts,
) -> Result<Scene> {
    let content = content(tree, scale, pictures, fonts)?;
    let page =
        Bounds::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into()).transformed(scale);
    let sticks_out = content.bounds().is_some_and(|drawn| !page.contains(drawn));
    let clip = sticks_out.then(|| Path::rect(page).map(Clip::new)).transpose()?;
    let layer = Layer { clip, is_isolated: blends(tree.root()), ..Layer::default() };
    let background = background.filter(|color| color.a > 0.0);
    if layer == Layer::default() && background.is_none() {
        return Ok(content);
    }
    let mut scene = Scene::new();
    if let Some(color) = background {
        scene.fill(&Path::rect(page)?, color, FillRule::NonZero, Affine::IDENTITY)?;
    }
    within(&mut scene, Vec::from_iter(Some(layer).filter(|it| *it != Layer::default())), |scene| {
        scene.draw_scene(&content, Affine::IDENTITY)
    })?;
    Ok(scene)
}

/// Whether anything in a group blends with what lies under the group, unless that is isolated.
fn blends(group: &Group) -> bool {
    group.children().iter().any(|child| match child {
        Node::Group(inner) if inner.blend_mode() != usvg::BlendMode::Normal => true,
        Node::Group(inner) => !inner.should_isolate() && blends(inner),
        Node::Text(text) => blends(text.flattened()),
        _ => false,
    })
}

/// Draws inside layers, outermost first, and closes them even if that fails.
fn within(scene: &mut Scene, layers: Vec<Layer>, draw: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
    let mut open = 0;
    let pushed = layers.into_iter().try_for_each(|layer| scene.push_layer(layer).map(|()| open += 1));
    let drawn = pushed.and_then(|()| draw(scene));
    (0..open).try_for_each(|_| scene.pop_layer()).and(drawn)
}

fn placed(content: &Scene, transform: Affine) -> Result<Scene> {
    let mut scene = Scene::new();
    scene.draw_scene(content, transform)?;
    Ok(scene)
}

fn masking(scene: &Scene, mode: MaskMode) -> Layer {
    Layer { mask: Some(Mask::new(scene, mode)), ..Layer::default() }
}

/// The one path in a clip, if it has no more than that.
fn only_path(group: &Group, transform: Affine) -> Option<(&usvg::Path, Affine)> {
    match group.children() {
        [Node::Path(path)] if path.is_visible() => Some((path, transform)),
        [Node::Group(inner)] if !inner.should_isolate() => {
            only_path(inner, transform * affine(inner.transform()))
        }
        _ => None,
    }
}

/// How a path or a span of text is painted.
#[derive(Clone, Copy)]
struct Look<'a> {
    fill: Option<&'a usvg::Fill>,
    stroke: Option<&'a usvg::Stroke>,
    order: usvg::PaintOrder,
    is_smooth: bool,
}

struct Recorder<'a> {
    pictures: &'a [Picture],
    fonts: &'a Fonts<'a>,
    /// The content of patterns, masks and clips, by its address.
    shared: HashMap<*const Group, Scene>,
    /// Fonts' bitmaps, by their address.
    glyphs: HashMap<*const u8, Image>,
    /// From the scene being recorded to the document's.
    outer: Affine,
}

impl Recorder<'_> {
    fn scene(&mut self, group: &Group, transform: Affine) -> Result<Scene> {
        let mut scene = Scene::new();
        self.children(&mut scene, group, transform)?;
        Ok(scene)
    }

    fn shared(&mut self, root: &Group) -> Result<Scene> {
        let address = std::ptr::from_ref(root);
        if let Some(scene) = self.shared.get(&address) {
            return Ok(scene.clone());
        }
        let scene = self.scene(root, Affine::IDENTITY)?;
        self.shared.insert(address, scene.clone());
        Ok(scene)
    }

    fn children(&mut self, scene: &mut Scene, group: &Group, transform: Affine) -> Result<()> {
        for child in group.children() {
            let drawn = match child {
                Node::Group(group) => self.group(scene, group, transform),
                Node::Text(text) => self.text(scene, text, transform),
                Node::Path(path) if path.is_visible() => self.path(scene, path, transform),
                Node::Image(image) if image.is_visible() => self.image(scene, image, transform),
                _ => Ok(()),
            };
            match drawn {
                Err(cause) if matches!(cause.kind(), ErrorKind::InvalidArgument | ErrorKind::InvalidData) => {
                    warn(format_args!("an element is left out: {cause}"));
                }
                _ => drawn?,
            }
        }
        Ok(())
    }

    fn group(&mut self, scene: &mut Scene, group: &Group, outer: Affine) -> Result<()> {
        let transform = outer * affine(group.transform());
        if !group.should_isolate() {
            return self.children(scene, group, transform);
        }
        within(scene, self.layers(group, transform)?, |scene| match group.filters() {
            [] => self.children(scene, group, transform),
            _ => scene.draw_scene(&self.filtered(group, transform)?, transform),
        })
    }

    /// All that is done to a group but its filters, outermost first.
    #[inline(never)]
    fn layers(&mut self, group: &Group, transform: Affine) -> Result<Vec<Layer>> {
        let mut layers = Vec::new();
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            layers.push(self.clip(clip, transform)?);
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            layers.push(self.mask(mask, transform)?);
        }
        let alpha = group.opacity().get();
        let blend = paints::blend_mode(group.blend_mode());
        let is_isolated = blends(group);
        match layers.first_mut() {
            Some(first) => *first = Layer { alpha, blend, is_isolated, ..first.clone() },
            None if alpha == 1.0 && blend == BlendMode::Normal && !is_isolated => {}
            None => layers.push(Layer { alpha, blend, is_isolated, ..Layer::default() }),
        }
        Ok(layers)
    }

    fn clip(&mut self, clip: &ClipPath, outer: Affine) -> Result<Layer> {
        let transform = outer * affine(clip.transform());
        let only = only_path(clip.root(), transform);
        let only = only.filter(|(path, _)| path.rendering_mode().use_shape_antialiasing());
        if let Some((path, transform, fill)) = only.and_then(|(path, at)| Some((path, at, path.fill()?))) {
            return Ok(Layer::clipped(Clip {
                path: paints::path(path.data())?,
                rule: paints::rule(fill),
                transform,
            }));
        }
        // usvg has made every shape in it opaque and unstroked, so together they paint their union.
        Ok(masking(&placed(&self.shared(clip.root())?, transform)?, MaskMode::Alpha))
    }

    fn mask(&mut self, mask: &usvg::Mask, transform: Affine) -> Result<Layer> {
        let mode = match mask.kind() {
            usvg::MaskType::Alpha => MaskMode::Alpha,
            usvg::MaskType::Luminance => MaskMode::Luminance,
        };
        let region = Clip { transform, ..Clip::new(Path::rect(bounds(mask.rect()))?) };
        Ok(Layer { clip: Some(region), ..masking(&placed(&self.shared(mask.root())?, transform)?, mode) })
    }

    /// A filter's lengths are in its scene's units, so the group gets a scene of its own.
    #[inline(never)]
    fn filtered(&mut self, group: &Group, transform: Affine) -> Result<Scene> {
        let outer = self.outer;
        let inner = self.outer * transform;
        // A wider blur has faded its region to almost nothing, so it is capped. Half the limit leaves room to zoom.
        let widest_blur = 0.5 * MAX_BLUR / largest_scale_squared(inner).sqrt();
        let mut layers = Vec::new();
        for filter in group.filters().iter().rev() {
            match filters::convert(filter, widest_blur, &mut |group, at| placed(&self.shared(group)?, at)) {
                Ok(filter) => layers.push(Layer::filtered(filter)),
                Err(cause) => warn(format_args!("the filter {:?} is left out: {cause}", filter.id())),
            }
        }
        let mut scene = Scene::new();
        self.outer = inner;
        let drawn = within(&mut scene, layers, |scene| self.children(scene, group, Affine::IDENTITY));
        self.outer = outer;
        drawn.map(|()| scene)
    }

    #[inline(never)]
    fn text(&mut self, scene: &mut Scene, text: &usvg::Text, transform: Affine) -> Result<()> {
        fonts::report_boxes(text);
        if !self.fonts.must_emphasise(text) {
            return self.group(scene, text.flattened(), transform);
        }
        let is_smooth = text.rendering_mode() != usvg::TextRendering::OptimizeSpeed;
        for span in text.layouted().iter().filter(|span| span.visible) {
            for rule in span.overline.iter().chain(&span.underline) {
                self.path(scene, rule, transform)?;
            }
            let (fill, stroke) = (span.fill.as_ref(), span.stroke.as_ref());
            let look = Look { fill, stroke, order: span.paint_order, is_smooth };
            self.painted(scene, &self.fonts.emphasised(span)?, look, transform)?;
            if let Some(rule) = &span.line_through {
                self.path(scene, rule, transform)?;
            }
        }
        // Each glyph that is a picture has a group.
        text.flattened().children().iter().try_for_each(|child| match child {
            Node::Group(glyph) => self.group(scene, glyph, transform),
            _ => Ok(()),
        })
    }

    #[inline(never)]
    fn path(&mut self, scene: &mut Scene, source: &usvg::Path, transform: Affine) -> Result<()> {
        let is_smooth = source.rendering_mode().use_shape_antialiasing();
        let look =
            Look { fill: source.fill(), stroke: source.stroke(), order: source.paint_order(), is_smooth };
        self.painted(scene, &paints::path(source.data())?, look, transform)
    }

    fn painted(&mut self, scene: &mut Scene, path: &Path, look: Look, transform: Affine) -> Result<()> {
        let edged = |paint: Paint| if look.is_smooth { paint } else { paint.aliased() };
        let fills_first = look.order == usvg::PaintOrder::FillAndStroke;
        for is_fill in [fills_first, !fills_first] {
            if let Some(fill) = look.fill.filter(|_| is_fill) {
                let paint = edged(self.paint(fill.paint(), fill.opacity())?);
                scene.fill(path, paint, paints::rule(fill), transform)?;
            }
            if let Some(stroke) = look.stroke.filter(|_| !is_fill) {
                let paint = edged(self.paint(stroke.paint(), stroke.opacity())?);
                let style = paints::stroke(stroke)?;
                scene.stroke(&paints::without_stray_handles(path, style.width)?, paint, &style, transform)?;
            }
        }
        Ok(())
    }

    fn paint(&mut self, paint: &usvg::Paint, opacity: usvg::Opacity) -> Result<Paint> {
        let opaque = match paint {
            usvg::Paint::Color(color) => return Ok(paints::color(*color, opacity).into()),
            usvg::Paint::LinearGradient(gradient) => paints::linear(gradient)?,
            usvg::Paint::RadialGradient(gradient) => paints::radial(gradient)?,
            usvg::Paint::Pattern(pattern) => {
                let rect = pattern.rect();
                let tile = Bounds::new(0.0, 0.0, rect.width().into(), rect.height().into());
                let corner = Affine::translate((f64::from(rect.x()), f64::from(rect.y())));
                let tiling = Tiling::new(Extend::Repeat, Sampling::Bicubic);
                Paint::pattern(&self.shared(pattern.root())?, tile, tiling)?
                    .transformed(affine(pattern.transform()) * corner)?
            }
        };
        opaque.faded(opacity.get())
    }

    #[inline(never)]
    fn image(&mut self, scene: &mut Scene, source: &usvg::Image, transform: Affine) -> Result<()> {
        let image = match source.kind() {
            ImageKind::SVG(stand_in) => {
                let index =
                    stand_in.root().children().first().and_then(|node| node.id().parse::<usize>().ok());
                match index.and_then(|index| self.pictures.get(index)) {
                    Some(Picture::Raster(image)) => image.clone(),
                    Some(Picture::Drawing(drawing)) => return scene.draw_scene(drawing, transform),
                    None => return Err(error!(InvalidData, "an SVG image in a font is not supported")),
                }
            }
            ImageKind::PNG(bytes)
            | ImageKind::JPEG(bytes)
            | ImageKind::GIF(bytes)
            | ImageKind::WEBP(bytes) => {
                let known = self.glyphs.get(&bytes.as_ptr()).cloned();
                let image = known.map_or_else(|| Image::from_encoded(bytes), Ok)?;
                self.glyphs.insert(bytes.as_ptr(), image.clone());
                image
            }
        };
        let rect = Bounds::new(0.0, 0.0, source.size().width().into(), source.size().height().into());
        scene.draw_image(
            &image,
            rect,
            paints::sampling(source.rendering_mode(), self.outer * transform),
            transform,
        )
    }
}
