//! Lowers paints to shadings.

use std::f64::consts::TAU;
use std::sync::Arc;

use kurbo::{Affine, Point, Vec2};

use super::{CELL, Context, Lowering};
use crate::base::color::Color;
use crate::base::error::{Result, try_reserve};
use crate::base::space::{Grain, Space};
use crate::base::wide::{self, Wide};
use crate::geometry::{Bounds, Rect, round};
use crate::image::{Extend, Image, Sampler, Sampling};
use crate::outline::FRACTION_BITS;
use crate::prepare::shading::{Extra, PackedStop, Shading, kind, option};
use crate::prepare::{Drawn, Raster, Record, flag};
use crate::scene::{GradientShape, Paint, PaintKind, Ramp, Recording, Shared, Stop, Tiling};

/// The raster of a pattern's tile is no larger than this, and is stretched. Most larger tiles need none: see `patterns`.
pub(super) const MAX_TILE_SIZE: f64 = 4096.0;

/// Numbers are kept between this and its inverse, or are 0, so that their products stay finite and normal.
const LARGE: f64 = 1e12;

/// What the records of one draw are painted with.
#[derive(Clone, Copy)]
pub(super) struct Ink<'a> {
    pub flags: u32,
    pub color: Wide,
    /// Empty for a solid colour.
    pub shades: &'a [Shade],
}

impl Ink<'_> {
    pub const HOLD: Self = Self { flags: flag::HOLD, color: wide::CLEAR, shades: &[] };

    /// The flags that a paint gives its records.
    #[inline]
    pub fn flags_of(paint: &Paint) -> u32 {
        (paint.blend as u32) << flag::MODE_SHIFT | if paint.is_aliased { flag::ALIASED } else { 0 }
    }

    pub fn is_aliased(&self) -> bool {
        self.flags & flag::ALIASED != 0
    }
}

/// A shading that is not yet tied to a record.
#[derive(Clone, Copy, Default)]
pub(super) struct Shade {
    /// Its `stops` count from the chunk's first vec4.
    pub shading: Shading,
    /// From chunk pixels to its positions.
    pub to_position: Affine,
    /// Along each axis, the distance after which it repeats, or 0.
    pub periods: [f64; 2],
    /// One more than its index among the chunk's rasters, or 0.
    pub raster: u32,
    /// A box shadow's half width and half height, before they are narrowed.
    pub halves: [f64; 2],
    /// In perspective, what gives a chunk pixel's depth. A position is divided by that.
    pub depth: [f64; 3],
    /// Only that of a record's first shade counts.
    pub extra: Extra,
}

/// The values that a channel's integers span, in a gradient or a triangle.
#[derive(Clone, Copy)]
pub(super) struct ColorRange {
    low: f32,
    high: f32,
}

impl ColorRange {
    /// It holds black, white and these colours, which are in `space`.
    #[inline]
    pub fn of(space: Space, colors: impl IntoIterator<Item = Color>) -> Self {
        let usual = Self { low: 0.0, high: 1.0 };
        if !space.is_float {
            return usual;
        }
        let channels = colors.into_iter().flat_map(|Color { r, g, b, .. }| [r, g, b]);
        channels.fold(usual, |range, value| Self { low: range.low.min(value), high: range.high.max(value) })
    }

    /// The range that has been given to a gradient's shade.
    pub fn of_shade(shade: &Shade) -> Self {
        let Extra { gain: [span, ..], floor, .. } = shade.extra;
        Self { low: -floor * span, high: (1.0 - floor) * span }
    }

    /// A colour, with light added, in integers.
    #[inline]
    pub fn pixel(self, color: Color, light: Option<Color>) -> Wide {
        let pixel = self.squeezed(color).premultiplied();
        let Some(Color { r, g, b, a }) = light else { return pixel };
        let light = Color { r, g, b, a: a / (self.high - self.low) }.premultiplied();
        let [r, g, b] = std::array::from_fn(|at| pixel[at].saturating_add(light[at]));
        [r, g, b, pixel[3]]
    }

    #[inline]
    pub fn squeezed(self, Color { r, g, b, a }: Color) -> Color {
        let scale = (self.high - self.low).recip();
        let [r, g, b] = [r, g, b].map(|value| (value - self.low) * scale);
        Color { r, g, b, a }
    }

    #[inline]
    pub fn give_to(self, shade: &mut Shade, space: Space) {
        if space.is_float {
            let span = self.high - self.low;
            shade.shading.options |= option::EXTRA;
            shade.extra = Extra {
                gain: shade.extra.gain.map(|gain| gain * span),
                floor: narrowed((-self.low / span).into()),
                ..shade.extra
            };
        }
    }
}

impl Shade {
    pub fn is_as_opaque_as_its_image(&self) -> bool {
        let Shading { kind, tint, options, .. } = self.shading;
        kind == kind::IMAGE
            && options & option::TINTED_BY_NEXT == 0
            && tint[3] == wide::ONE
            && ![options & 3, options >> 2 & 3].contains(&(Extend::None as u16))
    }
}

fn narrowed(value: f64) -> f32 {
    if value.abs() < LARGE.recip() { 0.0 } else { value.clamp(-LARGE, LARGE) as f32 }
}

fn period(extend: Extend, length: f64) -> f64 {
    match extend {
        Extend::Repeat => length,
        Extend::Reflect => 2.0 * length,
        Extend::Pad | Extend::None => 0.0,
    }
}

impl Lowering<'_> {
    /// Lowers a draw with its paint, which lies in the space that `transform` leads from.
    #[inline]
    pub(super) fn with_ink(
        &mut self,
        paint: &Paint,
        transform: Affine,
        context: &Context,
        draw: impl FnOnce(&mut Self, Ink) -> Result<()>,
    ) -> Result<()> {
        let flags = Ink::flags_of(paint);
        let tint = paint.color.tinted(context.tint);
        let Some(shader) = &paint.shader else {
            return draw(self, Ink { flags, color: self.window.space.pixel(tint), shades: &[] });
        };
        let to_pixels = context.transform * transform * shader.transform;
        if let Some(copies) =
            self.copies_of(&shader.source, to_pixels, context).filter(|_| !paint.blend.is_unbounded())
        {
            return self.paint_with_copies(copies, (paint, tint), context, draw);
        }
        let Some(mut shade) = self.shade(&shader.source, to_pixels)? else { return Ok(()) };
        self.tint(&mut shade, tint);
        draw(self, Ink { flags, color: wide::CLEAR, shades: &[shade] })
    }

    /// Sets what a shade's colours are multiplied by.
    #[inline]
    pub(super) fn tint(&self, shade: &mut Shade, tint: Color) {
        let tint @ Color { r, g, b, a } = self.window.space.color(tint);
        shade.shading.tint = tint.premultiplied();
        if self.window.space.is_float {
            shade.shading.options |= option::EXTRA | if shade.raster != 0 { option::HALVES } else { 0 };
            shade.extra.gain = [r, g, b].map(|value| narrowed((value * a * shade.extra.gain[0]).into()));
        }
    }

    /// Lowers a varying paint. Returns `None` if the transform cannot be inverted.
    #[inline(never)]
    pub(super) fn shade(&mut self, source: &PaintKind, to_pixels: Affine) -> Result<Option<Shade>> {
        let from_pixels = to_pixels.inverse();
        let shade = match *source {
            _ if !from_pixels.is_finite() => return Ok(None),
            PaintKind::Gradient(ref gradient) => self.gradient(gradient, from_pixels)?,
            PaintKind::Image(ref image, part, tiling) => self.image((image, part), tiling, from_pixels),
            PaintKind::Pattern(Shared(ref content), tile, tiling) => {
                let size = tile_size(tile, to_pixels).map(|side| side.min(MAX_TILE_SIZE));
                let whole = Bounds::new(0.0, 0.0, size[0], size[1]);
                self.pattern((content, tiling), to_texels(tile, size), whole, from_pixels)
            }
            PaintKind::BoxShadow { rect, radius, sigma } => box_shadow(rect, radius, sigma, from_pixels),
        };
        Ok(Some(shade).filter(|shade| shade.to_position.is_finite()))
    }

    /// Lowers a pattern whose raster holds this part of its tile's texels.
    pub(super) fn pattern(
        &mut self,
        (content, tiling): (&Arc<Recording>, Tiling),
        to_texels: Affine,
        part: Bounds,
        from_pixels: Affine,
    ) -> Shade {
        let to_part = to_texels.then_translate(Vec2::new(-part.x0, -part.y0));
        let size = Rect::of_size((part.x1 - part.x0) as u32, (part.y1 - part.y0) as u32);
        let raster = self.add_raster(Raster::Pattern(Drawn::new(content, None, to_part), size));
        sampled(Sampler::new(size, to_part * from_pixels, tiling.sampling, false), tiling, raster)
    }

    /// Lowers a part of an image. `from_pixels` leads to the part's own pixels.
    pub(super) fn image(
        &mut self,
        (image, part): (&Image, Rect),
        tiling: Tiling,
        from_pixels: Affine,
    ) -> Shade {
        let sampler = Sampler::of_part([image.size(), part], from_pixels, tiling.sampling);
        let own = sampler.source().0.in_space(self.window.space);
        let is_last =
            |raster: &Raster| matches!(raster, Raster::Image(last, level) if (last, *level) == (image, own));
        let raster = match self.prepared.rasters.last().is_some_and(is_last) {
            true => self.prepared.rasters.len() as u32,
            false => self.add_raster(Raster::Image(image.clone(), own)),
        };
        sampled(sampler, tiling, raster)
    }

    /// Adds a raster, and returns the value for a record's `raster`: one more than its index.
    pub(super) fn add_raster(&mut self, raster: Raster) -> u32 {
        self.prepared.rasters.push(raster);
        self.prepared.rasters.len() as u32
    }

    fn gradient(&mut self, gradient: &Ramp, from_pixels: Affine) -> Result<Shade> {
        let vec4s = &mut self.prepared.shadings;
        let address = std::ptr::from_ref(gradient).addr();
        let space = self.window.space;
        let (start, range) = *self.scratch.stops.entry(address).or_insert_with(|| {
            (
                vec4s.len() as u32,
                ColorRange::of(space, gradient.stops.iter().map(|stop| space.color(stop.color))),
            )
        });
        if start as usize == vec4s.len() {
            try_reserve(vec4s, gradient.stops.len(), "a chunk's gradients")?;
            let following = gradient.stops.iter().skip(1).map(|stop| stop.offset).chain([1.0]);
            let stops = gradient
                .stops
                .iter()
                .map(|stop| Stop { color: range.squeezed(space.color(stop.color)), ..*stop });
            let stops = stops.zip(following);
            vec4s.extend(
                stops.map(|(stop, next)| bytemuck::cast::<_, [u32; 4]>(packed(&stop, next, gradient))),
            );
        }
        let options =
            gradient.extend as u16 | if mixes_premultiplied(gradient) { 0 } else { option::STRAIGHT };
        let shading =
            Shading { options, stops: start, stop_count: gradient.stops.len() as u32, ..Shading::default() };
        let found = gradient_space(gradient).filter(|(_, own, _)| (*own * from_pixels).is_finite());
        let Some((kind, own, numbers)) = found else {
            let last = Shading {
                options: options & option::STRAIGHT,
                stops: start + shading.stop_count - 1,
                stop_count: 1,
                ..shading
            };
            let mut shade = Shade { shading: last, ..Shade::default() };
            range.give_to(&mut shade, space);
            return Ok(shade);
        };
        let periods = [if kind == kind::LINEAR { period(gradient.extend, 1.0) } else { 0.0 }, 0.0];
        let shading = Shading { kind, numbers: numbers.map(narrowed), ..shading };
        let mut shade = Shade { shading, to_position: own * from_pixels, periods, ..Shade::default() };
        range.give_to(&mut shade, space);
        if gradient.is_dithered && self.window.grain != Grain::None {
            let span = range.high - range.low;
            shade.shading.options |=
                option::EXTRA | option::DITHERED | if space.is_linear { option::LINEAR_LIGHT } else { 0 };
            shade.extra.noise =
                self.window.grain.step() / if space.is_linear { span.powf(1.0 / 2.4) } else { span };
        }
        Ok(shade)
    }

    /// Writes shadings for a record whose mapping is known, and points the record at them.
    #[inline(never)]
    pub(super) fn attach(&mut self, record: &mut Record, shades: &[Shade]) -> Result<()> {
        let [x, y] = record.mapping.translation.map(|fixed| f64::from(fixed >> FRACTION_BITS));
        let anchor = Point::new(x, y) + self.window.corner + Vec2::splat(0.5);
        let vec4s = &mut self.prepared.shadings;
        try_reserve(vec4s, shades.len() * Shading::VEC4S + Extra::VEC4S, "a chunk's paints")?;
        record.paint = [vec4s.len() as u32, shades[0].raster];
        record.flags |= flag::SHADED;
        for shade in shades {
            let [a, b, c, d, ..] = shade.to_position.as_coeffs();
            let Point { x, y } = shade.to_position * anchor;
            let near = |value: f64, period: f64| {
                narrowed(if period > 0.0 { value.rem_euclid(period) } else { value })
            };
            let mut shading = Shading {
                stops: match shade.shading.kind {
                    kind::IMAGE => shade.shading.stops,
                    _ => vec4s.len() as u32 - shade.shading.stops,
                },
                linear: [a, b, c, d].map(narrowed),
                translation: [near(x, shade.periods[0]), near(y, shade.periods[1])],
                ..shade.shading
            };
            if shading.kind == kind::BOX_SHADOW && shading.options & option::PROJECTED == 0 {
                shorten_box(&mut shading, shade.halves, [x, y]);
            }
            if (shading.kind, shading.options, shading.stop_count) == (kind::LINEAR, 0, 2) {
                let first = shade.shading.stops as usize;
                count_in_parts(&mut shading, [a, c, x], bytemuck::cast([vec4s[first], vec4s[first + 1]]));
            }
            vec4s.extend(bytemuck::cast::<_, [[u32; 4]; Shading::VEC4S]>(shading));
        }
        if shades[0].shading.options & option::EXTRA != 0 {
            let [across, down, first] = shades[0].depth;
            let depth = [across, down, across * anchor.x + down * anchor.y + first].map(narrowed);
            vec4s.extend(bytemuck::cast::<_, [[u32; 4]; Extra::VEC4S]>(Extra { depth, ..shades[0].extra }));
            record.flags |= flag::EXTENDED;
        }
        Ok(())
    }
}

/// Converts a linear gradient to [`kind::TWO_STOPS`], unless its terms could overflow or be rounded.
fn count_in_parts(shading: &mut Shading, [across, down, first]: [f64; 3], [start, end]: [PackedStop; 2]) {
    const MAX_STEP: f64 = (1 << 14) as f64;
    const MAX_FIRST: f64 = (1 << 24) as f64;
    let scale = 65_536.0 / (f64::from(end.offset) - f64::from(start.offset));
    let [across, down] = [across * scale, down * scale];
    let first = (first - f64::from(start.offset)) * scale;
    if across.abs() < MAX_STEP && down.abs() < MAX_STEP && first.abs() < MAX_FIRST {
        shading.kind = kind::TWO_STOPS;
        shading.linear = [narrowed(across), 0.0, narrowed(down), 0.0];
        shading.translation = [round(first) as f32, 0.0];
    }
}

/// Brings the far sides of a long box shadow nearer, so that single precision can place the near ones.
fn shorten_box(shading: &mut Shading, halves: [f64; 2], anchor: [f64; 2]) {
    for axis in 0..2 {
        let step = f64::from(shading.linear[axis].abs() + shading.linear[axis + 2].abs());
        // The record's pixels lie within this of its anchor, and a blur reaches less than 8 further.
        let kept = 4.0 * CELL * step + 8.0;
        let cut = (anchor[axis].abs().min(halves[axis] - f64::from(shading.numbers[2])) - kept).max(0.0);
        shading.numbers[axis] = narrowed(halves[axis] - cut);
        shading.translation[axis] = narrowed(anchor[axis] - cut.copysign(anchor[axis]));
    }
}

/// Whether stops are interpolated premultiplied. For two stops of equal alpha, straight interpolation is the same.
fn mixes_premultiplied(gradient: &Ramp) -> bool {
    gradient.mixes_premultiplied
        || matches!(&gradient.stops[..], [first, second] if first.color.a == second.color.a)
}

fn packed(&Stop { offset, color: Color { r, g, b, a } }: &Stop, next: f32, gradient: &Ramp) -> PackedStop {
    let factor = if mixes_premultiplied(gradient) { a } else { 1.0 };
    let color = [r * factor, g * factor, b * factor, a].map(|value| (value * 65_535.0 + 0.5) as u16);
    PackedStop {
        offset: narrowed(offset.into()),
        steepness: narrowed(f64::from(next - offset).recip()),
        color,
    }
}

/// A gradient's kind, the transform to its positions, and its numbers. `None` if it has no length.
fn gradient_space(gradient: &Ramp) -> Option<(u16, Affine, [f64; 5])> {
    // Moves `origin` to zero, rotates `along` onto the x axis, and scales by `scale`.
    let rotated = |origin: Point, along: Vec2, scale: f64| {
        let Vec2 { x, y } = if along == Vec2::ZERO {
            Vec2::new(scale, 0.0)
        } else {
            along * (scale / along.x.hypot(along.y))
        };
        Affine::new([x, -y, y, x, 0.0, 0.0]).pre_translate(-origin.to_vec2())
    };
    match gradient.shape {
        GradientShape::Linear { start, end } => (start != end)
            .then(|| (kind::LINEAR, rotated(start, end - start, start.distance(end).recip()), [0.0; 5])),
        GradientShape::Radial { start, start_radius, end, end_radius } => {
            let scale = start.distance(end).max(start_radius).max(end_radius).recip();
            let distance = start.distance(end) * scale;
            let growth = (end_radius - start_radius) * scale;
            let squares = distance * distance - growth * growth;
            // Where one circle touches the other from inside, the equation is linear.
            let squares = if squares.abs() < 1e-5 * distance * distance { 0.0 } else { squares };
            let numbers = [distance, start_radius * scale, growth, squares, squares.recip()];
            let has_length = start_radius.max(end_radius) > 0.0 && distance.max(growth.abs()) > 1e-6;
            has_length.then(|| (kind::RADIAL, rotated(start, end - start, scale), numbers))
        }
        GradientShape::Sweep { center, start_angle, end_angle } => {
            let turns = (end_angle - start_angle) / TAU;
            let centered = Affine::translate(-center.to_vec2());
            let (space, start, turns) = match gradient.has_seam_on_axis || gradient.shape.is_within_a_turn() {
                true => (centered, start_angle / TAU, turns),
                false => (
                    centered.then_rotate(-start_angle).then_scale_non_uniform(1.0, turns.signum()),
                    0.0,
                    turns.abs(),
                ),
            };
            (turns != 0.0).then(|| (kind::SWEEP, space, [start, turns.recip(), 0.0, 0.0, 0.0]))
        }
    }
}

/// The whole pixels across and down that a tile takes.
pub(super) fn tile_size(tile: Bounds, to_pixels: Affine) -> [f64; 2] {
    let [a, b, c, d, ..] = to_pixels.as_coeffs();
    [(tile.x1 - tile.x0) * a.hypot(b), (tile.y1 - tile.y0) * c.hypot(d)].map(|side| round(side).max(1.0))
}

pub(super) fn to_texels(tile: Bounds, [across, down]: [f64; 2]) -> Affine {
    Affine::translate((-tile.x0, -tile.y0))
        .then_scale_non_uniform(across / (tile.x1 - tile.x0), down / (tile.y1 - tile.y0))
}

fn sampled(sampler: Sampler, Tiling { extend: [across, down], .. }: Tiling, raster: u32) -> Shade {
    let is_one_to_one = sampler.is_one_to_one();
    let sampling = match sampler.sampling {
        Sampling::Bilinear if !is_one_to_one => 0,
        Sampling::Bicubic if !is_one_to_one => option::BICUBIC,
        Sampling::Mitchell => option::BICUBIC | option::MITCHELL,
        _ => option::NEAREST,
    };
    let (count, step) = sampler.samples;
    let oblique = if count > 1 { option::EXTRA | option::OBLIQUE } else { 0 };
    let options = across as u16 | (down as u16) << 2 | sampling | oblique;
    let [x, y] = sampler.radii.map(narrowed);
    let [stops, stop_count] = sampler.source().1.map_or([0, 0], Rect::packed);
    let shading = Shading {
        kind: kind::IMAGE,
        options,
        stops,
        stop_count,
        numbers: [x, y, narrowed(step.x), narrowed(step.y), count as f32],
        ..Shading::default()
    };
    let periods = [period(across, sampler.size.x1.into()), period(down, sampler.size.y1.into())];
    Shade { shading, to_position: sampler.to_texels, periods, raster, ..Shade::default() }
}

fn box_shadow(rect: Bounds, radius: f64, sigma: f64, from_pixels: Affine) -> Shade {
    // A pixel's own area blurs too.
    let scale = (sigma * sigma + from_pixels.determinant().abs() / 12.0).sqrt().recip();
    let [across, down] = [rect.x1 - rect.x0, rect.y1 - rect.y0].map(|side| 0.5 * side);
    let numbers =
        [across, down, radius.min(across).min(down), 0.0, 0.0].map(|length| narrowed(length * scale));
    let to_position = from_pixels.then_translate(-rect.center().to_vec2()).then_scale(scale);
    Shade {
        shading: Shading { kind: kind::BOX_SHADOW, numbers, ..Shading::default() },
        to_position,
        halves: [across * scale, down * scale],
        ..Shade::default()
    }
}
