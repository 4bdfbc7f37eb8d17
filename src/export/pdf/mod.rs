//! Writes plain draws as a PDF, through krilla. `values.rs` converts what needs no document.

mod values;

use std::sync::Arc;

use foldhash::HashMap;
use krilla::geom::{PathBuilder, Point, Size};
use krilla::mask::{Mask, MaskType};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{self, Fill};
use krilla::stream::Stream;
use krilla::surface::Surface;
use krilla::text::{GlyphId, KrillaGlyph, Tag};
use kurbo::{Affine, BezPath, PathEl};

use self::values::{Samples, blend_mode, fraction, matrix, rule, stroke};
use super::plain::{Group, Ink, Item, Picture, Shape, Text, steps_per_unit};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Error, Result, error};
use crate::geometry::{Bounds, FillRule, Path, round};
use crate::scene::MaskMode;

const POINTS_PER_INCH: f64 = 72.0;

pub(super) fn write(pages: impl Iterator<Item = Result<(Bounds, Vec<Item>)>>, dpi: f64) -> Result<Vec<u8>> {
    let settings =
        krilla::SerializeSettings { xmp_metadata: false, enable_tagging: false, ..Default::default() };
    let (mut document, mut writer, scale) =
        (krilla::Document::new_with(settings), Writer::default(), POINTS_PER_INCH / dpi);
    for page in pages {
        let (bounds, items) = page?;
        let size = PageSettings::from_wh((scale * bounds.x1) as f32, (scale * bounds.y1) as f32);
        let mut page =
            document.start_page_with(size.ok_or_else(|| error!(InvalidArgument, "the page has no area"))?);
        writer.steps = steps_per_unit(bounds);
        writer.under(&mut page.surface(), Affine::scale(scale), |writer, surface| {
            writer.items(surface, &items)
        });
    }
    writer.failure.map_or(Ok(()), Err)?;
    document.finish().map_err(|cause| match cause {
        krilla::error::KrillaError::Font(_, cause) => {
            error!(InvalidFont, "a font cannot be embedded in the PDF: {cause}")
        }
        cause => error!(Unsupported, "the PDF cannot be written: {cause:?}"),
    })
}

fn blends(items: &[Item]) -> bool {
    items.iter().any(|item| matches!(item, Item::Group(group) if group.blend != BlendMode::Normal))
}

#[derive(Default)]
struct Writer {
    steps: f64,
    /// Set inside a luminance mask. PDF weighs colours otherwise, so they are made grey first.
    is_grey: bool,
    /// By a font's id. `None` where the file cannot give its outlines.
    fonts: HashMap<u64, Option<krilla::text::Font>>,
    /// By a pixmap's address, whether it is smooth, and whether grey. Each pixmap is kept, so that no other gets its address.
    images: HashMap<(usize, bool, bool), (Arc<super::plain::Pixmap>, krilla::image::Image)>,
    /// A surface panics if it is dropped with something open, so an error waits here until the end.
    failure: Option<Error>,
}

impl Writer {
    fn under(
        &mut self,
        surface: &mut Surface,
        transform: Affine,
        draw: impl FnOnce(&mut Self, &mut Surface),
    ) {
        surface.push_transform(&matrix(transform));
        draw(self, surface);
        surface.pop();
    }

    fn items(&mut self, surface: &mut Surface, items: &[Item]) {
        for item in items {
            match item {
                Item::Shape(shape) => self.shape(surface, shape),
                Item::Text(text) => self.text(surface, text),
                Item::Picture(picture) => self.picture(surface, picture),
                Item::Group(group) => self.group(surface, group),
            }
        }
    }

    #[inline(never)]
    fn stream(&mut self, surface: &mut Surface, items: &[Item], is_grey: bool) -> Stream {
        let was_grey = std::mem::replace(&mut self.is_grey, is_grey);
        let mut builder = surface.stream_builder();
        self.items(&mut builder.surface(), items);
        self.is_grey = was_grey;
        builder.finish()
    }

    fn group(&mut self, surface: &mut Surface, group: &Group) {
        if let Some(pushed) = self.open(surface, group) {
            self.items(surface, &group.items);
            (0..pushed).for_each(|_| surface.pop());
        }
    }

    /// Returns how many things it has pushed, or `None` if nothing of the group shows.
    #[inline(never)]
    fn open(&mut self, surface: &mut Surface, group: &Group) -> Option<usize> {
        let Group { clip, alpha, blend, mask, is_isolated, items, .. } = group;
        if items.is_empty() || mask.as_ref().is_some_and(|(items, _)| items.is_empty()) {
            return None;
        }
        if let Some(clip) = clip {
            surface.push_clip_path(&self.path(&clip.0)?, &rule(clip.1));
        }
        let is_blended = *blend != BlendMode::Normal;
        is_blended.then(|| surface.push_blend_mode(blend_mode(*blend)));
        // This isolates too, unless it is 1.
        surface.push_opacity(fraction(*alpha));
        if let Some((items, mode)) = mask {
            let kind = if *mode == MaskMode::Alpha { MaskType::Alpha } else { MaskType::Luminosity };
            let stream = self.stream(surface, items, *mode == MaskMode::Luminance);
            surface.push_mask(Mask::new(stream, kind));
        }
        // Readers follow forms only so deep, so one is added only where it matters.
        let has_own_form = *alpha < 1.0 || mask.is_some();
        let is_plain = matches!(items[..], [Item::Shape(Shape { ink: Ink::Color(_), .. })]);
        let isolates = (is_blended && !has_own_form && !is_plain) || (*is_isolated && blends(items));
        isolates.then(|| surface.push_isolated());
        Some([clip.is_some(), is_blended, true, mask.is_some(), isolates].into_iter().map(usize::from).sum())
    }

    fn path(&self, path: &Path) -> Option<krilla::geom::Path> {
        let mut builder = PathBuilder::new();
        let short = |value: f64| (round(value * self.steps) / self.steps) as f32;
        for element in BezPath::from(path) {
            match element {
                PathEl::MoveTo(to) => builder.move_to(short(to.x), short(to.y)),
                PathEl::LineTo(to) => builder.line_to(short(to.x), short(to.y)),
                PathEl::QuadTo(by, to) => builder.quad_to(short(by.x), short(by.y), short(to.x), short(to.y)),
                PathEl::CurveTo(first, second, to) => {
                    builder.cubic_to(
                        short(first.x),
                        short(first.y),
                        short(second.x),
                        short(second.y),
                        short(to.x),
                        short(to.y),
                    );
                }
                PathEl::ClosePath => builder.close(),
            }
        }
        builder.finish()
    }

    /// `transform` is that of the item that it paints.
    fn paint(
        &mut self,
        surface: &mut Surface,
        ink: &Ink,
        transform: Affine,
    ) -> (paint::Paint, NormalizedF32) {
        match ink {
            Ink::Color(color) => (values::color(*color, self.is_grey).into(), fraction(color.a)),
            Ink::Gradient(it) => {
                (values::gradient(&it.0, transform.inverse() * it.1, self.is_grey), NormalizedF32::ONE)
            }
            Ink::Pattern(pattern) => {
                let (stream, [width, height]) = (
                    self.stream(surface, &pattern.items, self.is_grey),
                    pattern.size.map(|side| side as f32),
                );
                (
                    paint::Pattern {
                        stream,
                        transform: matrix(transform.inverse() * pattern.transform),
                        width,
                        height,
                    }
                    .into(),
                    NormalizedF32::ONE,
                )
            }
        }
    }

    fn set_fill(&mut self, surface: &mut Surface, ink: &Ink, transform: Affine, fill_rule: FillRule) {
        let (paint, opacity) = self.paint(surface, ink, transform);
        surface.set_stroke(None);
        surface.set_fill(Some(Fill { paint, opacity, rule: rule(fill_rule) }));
    }

    #[inline(never)]
    fn shape(&mut self, surface: &mut Surface, shape: &Shape) {
        let Some(path) = self.path(&shape.path) else { return };
        match &shape.stroke {
            None => self.set_fill(surface, &shape.ink, shape.transform, shape.rule),
            Some(style) => {
                let paint = self.paint(surface, &shape.ink, shape.transform);
                surface.set_fill(None);
                surface.set_stroke(Some(stroke(style, paint)));
            }
        }
        self.under(surface, shape.transform, |_, surface| surface.draw_path(&path));
    }

    #[inline(never)]
    fn text(&mut self, surface: &mut Surface, text: &Text) {
        let Text { font, size, glyphs, transform, .. } = text;
        let variant = font.variant();
        let embedded = self.fonts.entry(font.id()).or_insert_with(|| {
            let variations =
                Vec::from_iter(variant.variations.iter().map(|it| (Tag::new(&it.tag), it.value)));
            krilla::text::Font::new_variable(font.shared_bytes().into(), font.index(), &variations)
        });
        let embedded = embedded.clone();
        self.set_fill(surface, &text.ink, *transform, FillRule::NonZero);
        self.under(surface, *transform, |writer, surface| {
            // The file has no such outlines, so they are drawn as a path, and the text is only there to be selected.
            if embedded.is_none() || variant.bolding.is_some() || !variant.coords.is_empty() {
                match font.path_of_glyphs(glyphs, *size) {
                    Ok(path) => writer.path(&path).iter().for_each(|path| surface.draw_path(path)),
                    Err(cause) => writer.failure = Some(cause),
                }
                writer.set_fill(surface, &Ink::Color(Color::TRANSPARENT), *transform, FillRule::NonZero);
            }
            let ends = glyphs.iter().skip(1).map(|next| next.x).chain([text.width]);
            let glyphs =
                glyphs.iter().zip(ends).zip(&text.clusters).map(|((glyph, end), cluster)| KrillaGlyph {
                    glyph_id: GlyphId::new(glyph.id),
                    text_range: cluster.clone(),
                    x_advance: ((end - glyph.x) / size) as f32,
                    x_offset: 0.0,
                    y_offset: (-glyph.y / size) as f32,
                    y_advance: 0.0,
                    location: None,
                });
            if let Some(embedded) = embedded {
                surface.draw_glyphs(
                    Point::from_xy(0.0, 0.0),
                    &Vec::from_iter(glyphs),
                    embedded,
                    &text.text,
                    *size as f32,
                    false,
                );
            }
        });
    }

    #[inline(never)]
    fn picture(&mut self, surface: &mut Surface, Picture { pixmap, transform, is_smooth, .. }: &Picture) {
        let key = (Arc::as_ptr(pixmap).addr(), *is_smooth, self.is_grey);
        if !self.images.contains_key(&key) {
            let image = match pixmap.jpeg.clone().filter(|_| !self.is_grey) {
                Some(file) => krilla::image::Image::from_jpeg(file.into(), *is_smooth),
                None => krilla::image::Image::from_custom(Samples::of(pixmap, self.is_grey), *is_smooth),
            };
            match image {
                Ok(image) => self.images.insert(key, (Arc::clone(pixmap), image)),
                Err(cause) => {
                    return self.failure =
                        Some(error!(InvalidData, "an image cannot be put in the PDF: {cause}"));
                }
            };
        }
        let (image, [width, height]) = (self.images[&key].1.clone(), pixmap.size.map(|side| side as f32));
        let size = Size::from_wh(width, height).expect("a pixmap has pixels");
        self.under(surface, *transform, |_, surface| surface.draw_image(image, size));
    }
}
