//! Reduces a scene to plain draws.
//!
//! This file walks the recordings, and decides for each draw whether the format can express it. `scope.rs` collects the items of
//! one isolated group, and deals with the draws that change what lies under them. `shapes.rs`, `gradients.rs`, `tiles.rs` and
//! `text.rs` convert single draws, and `pictures.rs` makes pixels.

mod gradients;
mod pictures;
mod scope;
mod shapes;
mod text;
mod tiles;

use std::sync::Arc;

use foldhash::HashMap;
use kurbo::Affine;

use self::scope::Scope;
use super::plain::{Group, Item, Pixmap};
use super::{DocumentOptions, RasterCause, Rasterized, Render};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_EXPORTED_POINTS;
use crate::filter::{Filter, Primitive, with_sources};
use crate::geometry::{Bounds, Path, all_within};
use crate::scene::{CommandRef, Draw, Instance, LayerStyle, MaskMode, Paint, Recording, Scene};
use crate::text::font::characters::Characters;

/// Readers compute in single precision, and some in fixed point. So nothing is written that lies further from the page.
const FAR: f64 = 16384.0;

/// The longest side of a page.
const MAX_SIDE: f64 = 1e6;

/// What a draw counts towards the limit on points.
const DRAW_POINTS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Pdf,
    Svg,
    /// A host's own, of which the least is assumed.
    Host,
}

/// What the draws around a draw make of it.
#[derive(Clone, Copy)]
struct Place {
    /// To the page.
    transform: Affine,
    tint: Color,
    tag: u64,
    /// The part of the page that can show.
    visible: Bounds,
    is_in_batch: bool,
    /// Whether it is drawn in black, into the mask that stands for an eraser.
    is_erasing: bool,
    /// Whether it is drawn into a luminance mask.
    is_luminance: bool,
}

impl Place {
    fn new(transform: Affine, visible: Bounds) -> Self {
        Self {
            transform,
            tint: Color::WHITE,
            tag: 0,
            visible,
            is_in_batch: false,
            is_erasing: false,
            is_luminance: false,
        }
    }

    fn under(&self, inner: Affine) -> Self {
        Self { transform: self.transform * inner, ..*self }
    }

    fn shown(&self, bounds: Bounds) -> Option<Bounds> {
        Some(bounds.transformed(self.transform).intersect(self.visible))
            .filter(|it| it.x0 < it.x1 && it.y0 < it.y1)
    }

    /// What draws a recording on the page.
    fn around(&self, content: Arc<Recording>) -> Draw {
        Draw::Instances {
            content,
            instances: Arc::new(vec![Instance { transform: self.transform, color: self.tint }]),
        }
    }
}

fn alone(command: CommandRef) -> Result<Arc<Recording>> {
    let mut recording = Recording::default();
    recording.push_copy(command, 0)?;
    Ok(Arc::new(recording))
}

pub(super) struct Simplifier<'a> {
    format: Format,
    resolution: f64,
    render: Render<'a>,
    pub rasterized: Vec<Rasterized>,
    /// The number of the page that is being made, and what its coordinates are less than the scene's.
    page: (usize, kurbo::Vec2),
    points: u64,
    pixels: u64,
    /// By an image's id, its part and its tint.
    pixmaps: HashMap<(u64, [i32; 4], [u32; 3]), Arc<Pixmap>>,
    /// The images that are written as the files that they came from, by their ids.
    jpegs: HashMap<u64, Arc<Pixmap>>,
    /// By a font's file.
    characters: HashMap<u64, Characters>,
    /// The most wrappings in any scope that has ended inside the present one.
    wrappings: u32,
}

impl<'a> Simplifier<'a> {
    pub fn new(format: Format, options: &DocumentOptions, render: Render<'a>) -> Result<Self> {
        options.check()?;
        Ok(Self {
            format,
            resolution: options.resolution,
            render,
            rasterized: Vec::new(),
            page: Default::default(),
            points: 0,
            pixels: 0,
            pixmaps: HashMap::default(),
            jpegs: HashMap::default(),
            characters: HashMap::default(),
            wrappings: 0,
        })
    }

    /// The next page's box and items. Except for a host, it starts at the origin.
    pub fn page(&mut self, scene: &Scene) -> Result<(Bounds, Vec<Item>)> {
        let sized = scene.size().map(|[width, height]| Bounds::new(0.0, 0.0, width, height));
        let bounds =
            sized.or_else(|| Some(scene.bounds()?.rounded_out())).filter(|it| it.x0 < it.x1 && it.y0 < it.y1);
        let bounds = bounds.ok_or_else(|| {
            error!(InvalidArgument, "the scene draws nothing and has no size, so it has no page")
        })?;
        ensure!(
            bounds.longest_side() <= MAX_SIDE,
            InvalidArgument,
            "the page would be over {MAX_SIDE} units long; give the scene a smaller size"
        );
        self.page.1 =
            if self.format == Format::Host { kurbo::Vec2::ZERO } else { (bounds.x0, bounds.y0).into() };
        let (page, recording) =
            (bounds.moved(-self.page.1), scene.snapshot().with_pixel_widths(Affine::IDENTITY));
        recording.check_fit()?;
        (self.points, self.wrappings) = (0, 0);
        let items = self.isolated(&recording, &Place::new(Affine::translate(-self.page.1), page))?;
        self.page.0 += 1;
        // Or a reader would blend with its paper.
        Ok((
            page,
            if recording.extent.has_blends { vec![Item::Group(Group::isolating(items))] } else { items },
        ))
    }

    fn count(&mut self, points: usize) -> Result<()> {
        self.points += (points + DRAW_POINTS) as u64;
        ensure!(
            self.points <= MAX_EXPORTED_POINTS,
            LimitExceeded,
            "with every copy written out, the page has more points than the limit of {MAX_EXPORTED_POINTS}"
        );
        Ok(())
    }

    /// The items of a recording that starts on nothing.
    fn isolated(&mut self, recording: &Recording, place: &Place) -> Result<Vec<Item>> {
        let outer = std::mem::take(&mut self.wrappings);
        let mut scope = Box::new(Scope::new(recording.extent, place));
        self.recording(recording, place, &mut scope)?;
        self.settle(&mut scope)?;
        self.wrappings = outer.max(self.wrappings + scope.wrappings);
        Ok(scope.items)
    }

    /// The limit on nesting bounds the recursion.
    fn recording(&mut self, recording: &Recording, outer: &Place, scope: &mut Scope) -> Result<()> {
        if outer.transform.determinant() == 0.0 {
            return Ok(());
        }
        let blocks = recording.blocks().filter(|(_, bounds)| outer.shown(*bounds).is_some());
        for command in
            blocks.flat_map(|(block, _)| block.commands()).filter(|it| outer.shown(it.bounds).is_some())
        {
            let tag = if recording.is_batch || command.tag == 0 { outer.tag } else { command.tag };
            let place = &Place { tag, is_in_batch: outer.is_in_batch || recording.is_batch, ..*outer };
            match &command.draw {
                Draw::Instances { content, instances } => instances.iter().try_for_each(|instance| {
                    self.count(0)?;
                    self.recording(
                        content,
                        &Place { tint: place.tint.tinted(instance.color), ..place.under(instance.transform) },
                        scope,
                    )
                }),
                Draw::Circles(circles) => {
                    circles.to_batch().and_then(|batch| self.recording(&batch, place, scope))
                }
                Draw::Layer { content, style } if !style.is_apart() => {
                    self.clipped(content, style, place, scope)
                }
                _ => self.draw(command, place, scope),
            }?;
        }
        Ok(())
    }

    #[inline(never)]
    fn clipped(
        &mut self,
        content: &Recording,
        style: &LayerStyle,
        place: &Place,
        scope: &mut Scope,
    ) -> Result<()> {
        let Some(clip) = &style.clip else { return self.recording(content, place, scope) };
        let Some(visible) = place.shown(clip.bounds) else { return Ok(()) };
        scope.push_clip(self.area(&clip.view(), place)?);
        self.recording(content, &Place { visible, ..*place }, scope)?;
        scope.pop_clip();
        Ok(())
    }

    /// A draw that meets its scope as a whole.
    #[inline(never)]
    fn draw(&mut self, command: CommandRef, place: &Place, scope: &mut Scope) -> Result<()> {
        let blend = match blend_of(&command.draw, place) {
            Ok(BlendMode::Destination) => return Ok(()),
            Ok(blend) if !blend.is_operator() || scope.can_wrap(blend, self.wrappings) => blend,
            refused => return scope.defer(command, place, refused.err().unwrap_or(RasterCause::Operator)),
        };
        if scope.can_wrap(BlendMode::Normal, self.wrappings) {
            self.settle(scope)?;
        }
        scope.note(command, place)?;
        let black = Color { a: if blend == BlendMode::Clear { 1.0 } else { place.tint.a }, ..Color::BLACK };
        let place =
            &if blend.is_eraser() { Place { tint: black, is_erasing: true, ..*place } } else { *place };
        let items = match &command.draw {
            Draw::Layer { content, style } => self.layer(content, style, place),
            _ => self.plain(command, blend, place),
        }?;
        scope.add(items, blend)
    }

    #[inline(never)]
    fn plain(&mut self, command: CommandRef, blend: BlendMode, place: &Place) -> Result<Vec<Item>> {
        let unblended = |paint: &Paint| match blend {
            BlendMode::Clear => Color::BLACK.into(),
            _ => paint.clone().blended(BlendMode::Normal),
        };
        match (&command.draw, command.shape()) {
            (_, Some((shape, paint))) => self.shape(&shape, &unblended(paint), place),
            (Draw::Glyphs(run), _) => self.text(run, &unblended(&run.paint), place),
            (Draw::Mesh(painted), _) => self.mesh(painted, unblended(&painted.paint), place),
            _ => self.picture_of(alone(command)?, place, RasterCause::Perspective),
        }
    }

    /// An isolated layer, apart from its blend mode.
    #[inline(never)]
    fn layer(&mut self, content: &Arc<Recording>, style: &LayerStyle, outer: &Place) -> Result<Vec<Item>> {
        let visible = style.clip.as_ref().map_or(Some(outer.visible), |clip| outer.shown(clip.bounds));
        let Some(visible) = visible.filter(|_| style.alpha > 0.0) else { return Ok(Vec::new()) };
        let place = &Place { visible, ..*outer };
        let items = match &style.filter {
            Some(filter) => self.filtered(content, filter, place)?,
            None => self.isolated(
                &*content.inside_of_mesh().map_or_else(|| Ok(Arc::clone(content)), alone)?,
                place,
            )?,
        };
        let mut group = Group { alpha: style.alpha, ..Group::isolating(items) };
        group.clip = style.clip.as_ref().map(|clip| self.area(&clip.view(), outer)).transpose()?;
        if let Some(mask) = &style.mask {
            let is_luminance = mask.mode == MaskMode::Luminance;
            let place = &Place { is_luminance, ..Place::new(place.transform, visible) };
            group.mask = Some((self.isolated(&mask.content, place)?, mask.mode));
        }
        self.count(0)?;
        Ok(vec![Item::Group(group)])
    }

    #[inline(never)]
    fn filtered(&mut self, content: &Arc<Recording>, filter: &Filter, place: &Place) -> Result<Vec<Item>> {
        let is_untinted = place.tint == Color::WHITE;
        if self.format == Format::Svg
            && is_untinted
            && is_in_svg(filter)
            && all_within(&place.transform.as_coeffs(), FAR)
        {
            let room = place.visible.longest_side();
            let read = with_sources(place.visible, filter.influence(place.transform))
                .intersect(place.visible.inflated(room, room));
            // Each node's result may lie anywhere that the filter reaches.
            let spread = with_sources(
                content.bounds.hull(filter.bounds(content.bounds, Affine::IDENTITY)),
                filter.influence(Affine::IDENTITY),
            );
            let region =
                filter.region().unwrap_or(spread.intersect(read.transformed(place.transform.inverse())));
            let items = self.isolated(content, &Place { visible: read, ..*place })?;
            let group = Group {
                filter: Some(Box::new((filter.clone(), place.transform, region))),
                ..Group::isolating(items)
            };
            return Ok(Vec::from_iter((!region.is_empty()).then_some(Item::Group(group))));
        }
        let through = |filter: Filter| {
            let style = Box::new(LayerStyle { filter: Some(filter), ..LayerStyle::default() });
            Recording::of(Draw::Layer { content: Arc::clone(content), style })
        };
        let Some((rest, color)) = filter.under_source().filter(|_| is_untinted) else {
            return self.picture_of(through(filter.clone()), place, RasterCause::Filter);
        };
        // Only the shadow becomes an image.
        let mut items = self.tinted_picture_of(through(rest), color, place)?;
        let clip =
            filter.region().map(|region| Path::rect(region)?.transformed(place.transform)).transpose()?;
        let clip = clip.map(|path| Arc::new((path, Default::default())));
        items.push(Item::Group(Group { clip, ..Group::isolating(self.isolated(content, place)?) }));
        Ok(items)
    }
}

/// How a draw meets what lies under it, or why no blend mode says that.
fn blend_of(draw: &Draw, place: &Place) -> std::result::Result<BlendMode, RasterCause> {
    match draw {
        Draw::Backdrop(_) => Err(RasterCause::Backdrop),
        Draw::Layer { style, .. } if style.is_see_through => Err(RasterCause::Backdrop),
        Draw::Layer { style, .. } if style.blend.is_unbounded() || style.mix != BlendMode::Normal => {
            Err(RasterCause::Operator)
        }
        Draw::Layer { style, .. } => Ok(style.blend),
        Draw::Projected { content, .. } if content.extent.has_blends || content.extent.has_backdrops => {
            Err(RasterCause::Perspective)
        }
        _ => Ok(draw.paint().map_or(BlendMode::Normal, |(paint, _)| {
            let is_opaque = paint.is_opaque() && place.tint.a == 1.0 && !matches!(draw, Draw::Mesh(_));
            match paint.blend {
                // A seamless batch differs from a plain one only along its edges.
                BlendMode::DisjointOver if place.is_in_batch || is_opaque => BlendMode::Normal,
                BlendMode::Copy if is_opaque => BlendMode::Normal,
                blend => blend,
            }
        })),
    }
}

/// Whether SVG has a primitive for each of a filter's nodes.
fn is_in_svg(filter: &Filter) -> bool {
    use BlendMode::{DestinationOver, SourceAtop, SourceIn, SourceOut, Xor};
    filter.nodes().iter().all(|node| match &node.primitive {
        Primitive::PremultipliedMatrix { .. } | Primitive::Picture(_) => false,
        Primitive::Blend { mode, .. } => {
            !mode.is_operator() || [DestinationOver, SourceAtop, SourceIn, SourceOut, Xor].contains(mode)
        }
        // Without a region, Touchup leaves transparent pixels alone, and SVG would not.
        primitive => filter.region().is_some() || !primitive.fills_region(true),
    })
}
