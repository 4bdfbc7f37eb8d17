//! Box shadows, as CSS has them.

use kurbo::{Affine, Vec2};

use super::{Clip, Layer, Paint, PaintKind, Scene};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::filter::Filter;
use crate::geometry::{Bounds, FillRule, Path, Primitive, check_length, check_numbers, check_transform};

/// This many standard deviations away, a corner no longer shows in a shadow.
const CORNER_REACH: f64 = 3.5;

/// What [`Scene::box_shadow_with`] can do beyond [`Scene::box_shadow`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShadowOptions {
    /// The box's corners, clockwise from the top left. As in CSS, they all shrink by one factor until no two overlap.
    pub radii: [f64; 4],
    /// How far the shadow lies from the box.
    pub offset: Vec2,
    /// How much larger than the box the shadow is on each side, before its blur. Round corners grow with it.
    pub spread: f64,
    /// Whether the box itself is left out, so that no shadow shows through a translucent window.
    pub is_hollow: bool,
    /// With `Plus`, the shadow is a glow.
    pub blend: BlendMode,
    /// From the box's coordinates to the scene's.
    pub transform: Affine,
}

/// A blurred box with round corners.
#[derive(Clone, Copy)]
struct Shadow {
    rect: Bounds,
    radii: [f64; 4],
    sigma: f64,
    color: Color,
    blend: BlendMode,
}

impl Shadow {
    /// The rectangle that carries the paint. Even a tiny sigma needs a margin, or its edge would show.
    fn area(&self) -> Bounds {
        let margin = 3.0 * self.sigma + (self.rect.longest_side() / 16.0).min(0.5);
        self.rect.inflated(margin, margin)
    }

    /// Paints the shadow that it would be with this radius at every corner.
    fn paint(&self, radius: f64) -> Paint {
        let Self { rect, sigma, color, blend, .. } = *self;
        Paint::shaded(PaintKind::BoxShadow { rect, radius, sigma }, color).blended(blend)
    }

    fn has_one_radius(&self) -> bool {
        self.radii == [self.radii[0]; 4]
    }

    fn draw(&self, scene: &mut Scene, transform: Affine) -> Result<()> {
        let Self { rect, radii, sigma, color, blend } = *self;
        let area = self.area();
        if self.has_one_radius() {
            let sharp = Primitive::rounded_rect(rect, radii[0])?;
            return match sigma > 0.0 {
                true => scene.fill_primitive(Primitive::rect(area)?, self.paint(radii[0]), transform),
                false => scene.fill_primitive(sharp, Paint::from(color).blended(blend), transform),
            };
        }
        let outline = Path::rounded_corners(rect, radii)?;
        if sigma == 0.0 {
            return scene.fill(&outline, Paint::from(color).blended(blend), FillRule::NonZero, transform);
        }
        // Where no corner reaches the middle of a side, each quarter is that of a shadow with one radius.
        let room = 0.5 * (rect.x1 - rect.x0).min(rect.y1 - rect.y0) - CORNER_REACH * sigma;
        if radii.iter().all(|&radius| radius <= room) {
            let corners = [(area.x0, area.y0), (area.x1, area.y0), (area.x1, area.y1), (area.x0, area.y1)];
            let middle = rect.center();
            return corners.into_iter().zip(radii).try_for_each(|((x, y), radius)| {
                let quarter = Primitive::rect(Bounds::new(x, y, middle.x, middle.y).ordered())?;
                scene.fill_primitive(quarter, self.paint(radius).aliased(), transform)
            });
        }
        // Hit tests pass over a shadow's paint, so the outline is filled with the flat middle of a larger shadow.
        let margin = rect.longest_side() + 8.0 * sigma;
        let flat = Self { rect: rect.inflated(margin, margin), blend: BlendMode::Normal, ..*self };
        let clip = blend.is_unbounded().then(|| Path::rect(area).map(Clip::new)).transpose()?;
        scene.push_transform(transform)?;
        scene.push_layer(Layer { blend, clip, ..Layer::filtered(Filter::blur(sigma)?) })?;
        scene.fill(&outline, flat.paint(0.0), FillRule::NonZero, Affine::IDENTITY)
    }
}

/// By CSS's rule, under which a small radius grows less, and a square corner stays square.
fn spread_radius(radius: f64, spread: f64) -> f64 {
    let share = if radius < spread { 1.0 + (radius / spread - 1.0).powi(3) } else { 1.0 };
    (radius + share * spread).max(0.0)
}

impl Scene {
    /// Draws a rounded rectangle under a Gaussian blur. It is computed for each pixel, and needs no filter.
    pub fn box_shadow(
        &mut self,
        rect: Bounds,
        radius: f64,
        sigma: f64,
        color: Color,
        transform: Affine,
    ) -> Result<()> {
        self.box_shadow_with(
            rect,
            sigma,
            color,
            &ShadowOptions { radii: [radius; 4], transform, ..Default::default() },
        )
    }

    /// Draws the shadow of a box. One with unequal corners that is blurred so much that they meet takes a filter.
    pub fn box_shadow_with(
        &mut self,
        rect: Bounds,
        sigma: f64,
        color: Color,
        options: &ShadowOptions,
    ) -> Result<()> {
        let ShadowOptions { radii, offset, spread, is_hollow, blend, transform } = *options;
        check_length(sigma, "sigma")?;
        check_numbers(&rect.edges(), "rect")?;
        radii.into_iter().try_for_each(|radius| check_length(radius, "radius"))?;
        check_numbers(&[offset.x, offset.y], "offset")?;
        check_numbers(&[spread], "spread")?;
        color.check("color")?;
        check_transform(transform, "transform")?;
        let rect = rect.ordered();
        let radii = Path::fitted_radii(rect, radii);
        let Bounds { x0, y0, x1, y1 } = rect;
        let grown = Bounds::new(x0 - spread, y0 - spread, x1 + spread, y1 + spread);
        if grown.x1 < grown.x0 || grown.y1 < grown.y0 {
            return Ok(());
        }
        let grown_radii = radii.map(|radius| spread_radius(radius, spread));
        let shadow = Shadow { rect: grown.moved(offset), radii: grown_radii, sigma, color, blend };
        if shadow.has_one_radius() && !is_hollow {
            return shadow.draw(self, transform);
        }
        self.all_or_nothing(|scene| {
            if !is_hollow {
                return shadow.draw(scene, transform);
            }
            let around =
                Path::rect(shadow.area().hull(rect))?.followed_by(&Path::rounded_corners(rect, radii)?)?;
            if shadow.has_one_radius() && sigma > 0.0 && !blend.is_unbounded() {
                return scene.fill(&around, shadow.paint(shadow.radii[0]), FillRule::EvenOdd, transform);
            }
            scene.push_layer(Layer::clipped(Clip { path: around, rule: FillRule::EvenOdd, transform }))?;
            shadow.draw(scene, transform)
        })
    }
}
