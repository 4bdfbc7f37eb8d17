//! Lowers a recording to records: a flat list of steps that a back end can paint.
//!
//! A record depends on its draw, the linear transform and the fraction of a pixel, and on nothing else. The window and
//! the damage decide only which records are made, and where their boxes are cut. That is why a partial repaint gives
//! the same pixels as a full repaint.
//!
//! This file walks the commands, and lowers shapes and glyphs. `layers`, `meshes`, `paints`, `patterns` and
//! `perspective` lower the rest. `window` culls what cannot show, and `tasks` splits a large recording between threads.

mod layers;
mod meshes;
mod paints;
mod patterns;
mod perspective;
mod tasks;
mod window;

use std::ops::Range;

use foldhash::HashMap;
use kurbo::{Affine, Vec2};

use self::layers::Ending;
use self::paints::{ColorRange, Ink};
pub(super) use self::tasks::{MANY_COMMANDS, Tasks};
use self::window::Context;
pub(super) use self::window::Window;
use super::sheets::{Name, SheetList};
use super::{Prepared, Raster, Record, flag};
use crate::base::color::Color;
use crate::base::error::{Result, try_reserve};
use crate::base::wide;
use crate::geometry::{Bounds, FillRule, Lens, Rect, Shape, all_within, check_composed, round};
use crate::outline::{
    Detail, Disc, MAX_HARD_SIDE, Mapping, Outline, OutlineBuilder, Overlap, PIXEL, on_hard_grid,
};
use crate::scene::{Block, Circles, CommandRef, Draw, GlyphRun, LayerStyle, Paint, Recording};

/// Shapes too large for one outline are cut along a grid of this pitch, fixed in the chunk's pixels.
const CELL: f64 = 8192.0;

/// The pitch for a [dense](Shape::is_dense_under) stroke, whose cost follows the size of its cells.
const SMALL_CELL: f64 = 256.0;

/// In a block with less work, such as a marker's, checking for a cancellation would show in the time.
const WORK_TO_CHECK: u64 = 128;

/// Working memory, kept from one chunk to the next.
#[derive(Default)]
pub(super) struct Scratch {
    records: Vec<Record>,
    own: OutlineBuilder,
    sheets: SheetList,
    /// Where the stops of each gradient start among the chunk's shadings, and their range, by the gradient's address.
    stops: HashMap<usize, (u32, ColorRange)>,
}

/// One chunk being lowered.
pub(super) struct Lowering<'a> {
    scratch: &'a mut Scratch,
    window: Window<'a>,
    prepared: Prepared,
    depth: u32,
    /// How many patterns are being drawn as copies, one inside the other.
    pattern_depth: u32,
    /// Set inside a projection: see `perspective`.
    lens: Option<Lens>,
}

/// A shape's outline, as a sheet and an index in it, if it has been flattened already.
type Flattened = Option<(u32, usize)>;

impl<'a> Lowering<'a> {
    /// The result takes over the memory of `old`.
    pub fn new(scratch: &'a mut Scratch, mut old: Prepared, window: Window<'a>) -> Self {
        scratch.sheets.begin(&mut old);
        let mut lowering = Self { scratch, window, prepared: old, depth: 0, pattern_depth: 0, lens: None };
        lowering.clear();
        lowering
    }

    fn clear(&mut self) {
        self.scratch.records.clear();
        self.scratch.own.clear();
        self.scratch.stops.clear();
        self.prepared.shadings.clear();
        self.prepared.rasters.clear();
        self.prepared.depth = 0;
        self.prepared.has_clips = false;
        self.prepared.flags = 0;
    }

    pub fn drawing(self, recording: &Recording, transform: Affine) -> Result<Prepared> {
        self.window.cancellation.check()?;
        self.counted(|this| this.recording(recording, this.window.context(transform)))
    }

    /// Runs `lower`. If that makes very many lines, a first run only counts them, so that a refusal takes little memory.
    fn counted(mut self, lower: impl Fn(&mut Self) -> Result<()>) -> Result<Prepared> {
        self.scratch.own.start_counting();
        let lowered = lower(&mut self);
        if self.scratch.own.stop_counting() && lowered.is_ok() {
            self.clear();
            lower(&mut self)?;
        }
        lowered.map(|()| self.finish())
    }

    /// Lowers the two ends of a layer around other chunks. The first record starts the layer, and the others end it.
    pub fn layer_ends(self, clip: Option<Shape>, style: &LayerStyle, transform: Affine) -> Result<Prepared> {
        let context = self.window.context(transform);
        check_composed(transform)?;
        let ending = Ending::of(style, clip, None);
        let prepared = self.counted(|this| {
            let start = this.open_layer()?;
            this.close_layer(start, ending, &context)
        })?;
        // The draw list itself counts the layers around chunks.
        Ok(Prepared { depth: 0, ..prepared })
    }

    fn finish(mut self) -> Prepared {
        // A large list is handed over, so that the scratch neither copies nor keeps it.
        match &mut self.scratch.records {
            records if records.len() > 4096 => self.prepared.records = std::mem::take(records),
            records => refill(&mut self.prepared.records, records),
        }
        refill(&mut self.prepared.own_pairs, self.scratch.own.pairs());
        self.scratch.sheets.end();
        self.prepared.index_groups();
        self.prepared.is_one_image = matches!(self.prepared.rasters[..], [Raster::Image(..)])
            && self.prepared.records.iter().all(|record| record.raster() != 0);
        self.prepared.iterations = super::iterations::Estimates::of(&self.prepared.records);
        self.prepared
    }

    fn recording(&mut self, recording: &Recording, context: Context) -> Result<()> {
        check_composed(context.transform)?;
        if let Some(lens) = self.lens_for(&context) {
            return self.seen_recording(recording, &lens, &context);
        }
        for (block, bounds) in recording.blocks() {
            if self.window.may_show(bounds, &context) {
                self.commands(block, bounds, 0..block.commands.len(), &context)?;
            }
        }
        Ok(())
    }

    /// Lowers a range of a block's commands. `bounds` are the whole block's.
    #[inline]
    fn commands(
        &mut self,
        block: &Block,
        bounds: Bounds,
        range: Range<usize>,
        context: &Context,
    ) -> Result<()> {
        let is_kept = self.window.damage.is_none();
        let is_all_kept = is_kept && self.window.contains(bounds, context);
        // A block's shared sheet holds all its shapes, visible or not. Flattening a few that do not show is cheaper
        // than flattening the rest again at every step of a zoom.
        let is_shared = context.is_instanced
            || (is_kept && !self.window.is_fleeting && self.window.nearly_contains(bounds, context));
        let sheet = if is_shared { self.block_sheet(block, context)? } else { None };
        for (index, command) in range.map(|index| (index, block.command(index))) {
            if block.work >= WORK_TO_CHECK {
                self.window.cancellation.check()?;
            }
            if is_all_kept || self.window.may_show(command.bounds, context) {
                self.command(
                    command,
                    0..command.draw.item_count(),
                    sheet.map(|sheet| (sheet, index)),
                    context,
                )?;
            }
        }
        Ok(())
    }

    /// Lowers a command. If it has instances, glyphs or triangles, only those in `items` are lowered.
    fn command(
        &mut self,
        command: CommandRef,
        items: Range<usize>,
        flattened: Flattened,
        outer: &Context,
    ) -> Result<()> {
        let context = &self.window.cut_to(command.bounds, outer);
        if context.scissor.is_empty() {
            return Ok(());
        }
        match &command.draw {
            Draw::Shape { shape, paint } => {
                self.painted_shape(&command.block.shape(shape, command.bounds), paint, flattened, context)
            }
            Draw::Circles(circles) => self.circles(circles, items, context),
            Draw::Glyphs(run) => {
                let is_all_shown = self.window.contains(command.bounds, context);
                self.with_ink(&run.paint, run.transform, context, |this, ink| {
                    this.glyphs(run, items, ink, is_all_shown, context)
                })
            }
            Draw::Instances { content, instances } => instances[items]
                .iter()
                .try_for_each(|instance| self.recording(content, context.placing(content, instance))),
            Draw::Mesh(painted) => self.mesh(painted, items, context),
            Draw::Layer { content, style } => self.layer(content, style, flattened, *context),
            Draw::Backdrop(backdrop) => self.backdrop(backdrop, flattened, *context),
            Draw::Projected { content, projection } => self.projected(content, **projection, context),
        }
    }

    #[inline(always)]
    fn painted_shape(
        &mut self,
        shape: &Shape,
        paint: &Paint,
        flattened: Flattened,
        context: &Context,
    ) -> Result<()> {
        let tint = Color { a: context.tint.a * shape.density(context.detail.scale()), ..context.tint };
        self.with_ink(paint, shape.transform, &Context { tint, ..*context }, |this, ink| {
            this.shape(shape, flattened, ink, context)
        })
    }

    #[inline(never)]
    fn circles(&mut self, circles: &Circles, mut items: Range<usize>, outer: &Context) -> Result<()> {
        items.try_for_each(|index| {
            circles.shapes(index, |shape, paint| {
                let context = &self.window.cut_to(shape.bounds, outer);
                let may_show = !context.scissor.is_empty() && self.window.may_show(shape.bounds, outer);
                if may_show { self.painted_shape(shape, &paint, None, context) } else { Ok(()) }
            })
        })
    }

    #[inline(never)]
    fn glyphs(
        &mut self,
        run: &GlyphRun,
        items: Range<usize>,
        ink: Ink,
        is_all_shown: bool,
        context: &Context,
    ) -> Result<()> {
        let em_transform = run.em_transform(context.transform);
        check_composed(em_transform)?;
        let detail = Detail::of(em_transform);
        let needs_no_look = is_all_shown && detail.fits(run.font.widest_glyph());
        let mut latest = (0..0, 0);
        for (id, transform) in run.placed_among(items, context.transform) {
            if !needs_no_look {
                let shape = run.font.glyph(id)?;
                let context = Context { transform, detail, ..*context };
                if !self.window.may_show(shape.bounds, &context) {
                    continue;
                }
                if !detail.fits(shape.bounds) {
                    self.shape_in_cells(&shape.view(), ink, &context)?;
                    continue;
                }
            }
            if !latest.0.contains(&id) {
                let mates = run.font.sheet_mates(id);
                let name = Name::Glyphs { font: run.font.id(), first: mates.start, detail };
                let get = |builder: &mut OutlineBuilder| run.font.sheet(mates.clone(), detail, builder);
                latest = (mates.clone(), self.scratch.sheets.index(&mut self.prepared, name, get)?);
            }
            let outline = self.prepared.sheets[latest.1 as usize].outlines[(id - latest.0.start) as usize];
            self.outline(
                &outline,
                latest.1,
                transform.pre_scale(detail.inverse_scale()),
                ink,
                context.scissor,
            )?;
        }
        Ok(())
    }

    /// The index of the block's sheet, if it has any shape of its own.
    #[inline(never)]
    fn block_sheet(&mut self, block: &Block, context: &Context) -> Result<Option<u32>> {
        if !block.has_shapes() {
            return Ok(None);
        }
        let detail = context.detail;
        let name = Name::Block(std::ptr::from_ref(block).addr(), detail);
        let get = |builder: &mut OutlineBuilder| block.sheet(detail, builder);
        self.scratch.sheets.index(&mut self.prepared, name, get).map(Some)
    }

    #[inline(never)]
    fn shape(&mut self, shape: &Shape, flattened: Flattened, mut ink: Ink, context: &Context) -> Result<()> {
        // A shading is anchored at the box's corner, which may be too far away if the box is too large for one outline.
        let detail = context.detail;
        let fits = context.detail.fits(shape.bounds);
        let pixels = match ink.is_aliased() {
            true => shape.box_under(context.transform).map(centres_within),
            false => shape.whole_pixels_under(context.transform),
        };
        if let Some(bounds) = pixels.filter(|_| fits || ink.shades.is_empty()) {
            return self.whole_pixels(bounds, ink, context);
        }
        ink.flags |= if shape.rule() == FillRule::EvenOdd { flag::EVEN_ODD } else { 0 };
        if ink.is_aliased() || !fits {
            let context = &self.window.cut_to(shape.tight_bounds(Bounds::EMPTY), context);
            return match ink.is_aliased() {
                true => self.hard_shape(shape, ink, context),
                false => self.shape_in_cells(shape, ink, context),
            };
        }
        if let Some(disc) = Disc::of(shape, context.transform, detail) {
            let sheet = self.scratch.sheets.index_of_discs(&mut self.prepared)?;
            let outline = self.prepared.sheets[sheet as usize].outlines[disc.index];
            let scissor = self.window.cut_to(shape.tight_bounds(Bounds::EMPTY), context).scissor;
            return self.outline(&outline, sheet, disc.transform, ink, scissor);
        }
        let (sheet, outline) = match flattened {
            Some((sheet, index)) => (sheet, self.prepared.sheets[sheet as usize].outlines[index]),
            None => (Record::OWN_SHEET, self.scratch.own.add(shape, detail)?),
        };
        self.outline(
            &outline,
            sheet,
            context.transform.pre_scale(detail.inverse_scale()),
            ink,
            self.window.cut_to(outline.limit, context).scissor,
        )
    }

    /// Adds the record for a box of whole chunk pixels.
    #[inline(always)]
    fn whole_pixels(&mut self, bounds: Bounds, ink: Ink, context: &Context) -> Result<()> {
        let pixels = self.window.pixels(bounds, context.scissor);
        let mut record = Record::of_box(pixels, ink.flags & !flag::ALIASED, ink.color);
        if !ink.shades.is_empty() {
            let corner = (Vec2::new(bounds.x0, bounds.y0) - self.window.corner) * f64::from(PIXEL);
            record.mapping.translation = [corner.x as i32, corner.y as i32];
        }
        self.push_inked(record, ink)
    }

    /// Lowers a shape without antialiasing. Two such shapes must agree exactly on a common edge. Shared outlines are
    /// each rounded in their own way, so these shapes are flattened directly in chunk pixels.
    fn hard_shape(&mut self, shape: &Shape, ink: Ink, context: &Context) -> Result<()> {
        if shape.bounds.transformed(context.transform).longest_side() > MAX_HARD_SIDE {
            return self.shape_in_cells(shape, ink, context);
        }
        let outline = self.scratch.own.add_hard(shape, context.transform)?;
        self.outline(&outline, Record::OWN_SHEET, Affine::IDENTITY, ink, context.scissor)
    }

    /// Adds a record for each cell that the shape touches within the scissor.
    fn shape_in_cells(&mut self, shape: &Shape, ink: Ink, context: &Context) -> Result<()> {
        let bounds = shape.bounds.transformed(context.transform).inflated(1.0, 1.0).rounded_out();
        let area = self.window.pixels(bounds, context.scissor);
        // Shapes without antialiasing must be cut alike wherever they share an edge.
        let is_dense = !ink.is_aliased() && shape.is_dense_under(context.transform, SMALL_CELL);
        for cell in self.window.cells(area, if is_dense { SMALL_CELL } else { CELL }) {
            self.window.cancellation.check()?;
            let in_chunk = Bounds::from(cell).moved(self.window.corner);
            let outline = self.scratch.own.add_part(shape, context.transform, in_chunk, ink.is_aliased())?;
            self.outline(&outline, Record::OWN_SHEET, Affine::IDENTITY, ink, cell.intersect(area))?;
        }
        Ok(())
    }

    /// Adds the record for an outline. `transform` leads from the scale at which it was flattened to chunk pixels.
    #[inline(always)]
    fn outline(
        &mut self,
        outline: &Outline,
        sheet: u32,
        transform: Affine,
        ink: Ink,
        scissor: Rect,
    ) -> Result<()> {
        let unit = f64::from(PIXEL);
        let origin = transform * outline.origin;
        // The origin is rounded before the window's corner is subtracted, so that the window cannot affect rounding.
        let translation = [
            round(origin.x * unit) - self.window.corner.x * unit,
            round(origin.y * unit) - self.window.corner.y * unit,
        ];
        // No outline reaches the window from further away, and nearer ones cannot overflow.
        if outline.lines == 0 || !all_within(&translation, f64::from(1 << 29)) {
            return Ok(());
        }
        let [a, b, c, d, ..] = transform.as_coeffs();
        let linear = [a, b, c, d].map(|factor| (factor * unit) as f32);
        let mapping = Mapping { linear, translation: translation.map(|shift| shift as i32) };
        let bounds = mapping.pixels_around(outline.bounds).intersect(scissor);
        let core =
            outline.core.map_or(Rect::EMPTY, |core| mapping.pixels_inside(core.bounds).intersect(bounds));
        let inside = if outline.core.is_some_and(|core| core.is_inside) { flag::CORE_INSIDE } else { 0 };
        let overlap = match outline.overlap {
            // A pixel's centre has one winding number, whatever lies around it.
            _ if ink.is_aliased() => 0,
            Overlap::None => 0,
            Overlap::Possible => flag::MAY_OVERLAP,
            Overlap::Found => flag::MAY_OVERLAP | flag::OVERLAPS,
            Overlap::Stranded => flag::MAY_OVERLAP | flag::OVERLAPS | flag::STRANDED,
        };
        let start = outline.start;
        let lines = outline.lines;
        let flags = ink.flags | inside | overlap;
        let bounds = bounds.packed();
        let core = core.packed();
        let paint = bytemuck::cast(ink.color);
        self.push_inked(Record { bounds, core, mapping, start, lines, flags, paint, sheet }, ink)
    }

    #[inline]
    fn push_inked(&mut self, mut record: Record, ink: Ink) -> Result<()> {
        if !ink.shades.is_empty() && !record.bounds().is_empty() {
            self.attach(&mut record, ink.shades)?;
        }
        if record.bounds().is_empty() {
            return Ok(());
        }
        if record.mode() != 0 {
            return self.push_blended(record);
        }
        let is_opaque = match ink.shades {
            [] => ink.color[3] == wide::ONE,
            [shade] => shade.is_as_opaque_as_its_image(),
            _ => false,
        };
        if self.depth == 0 && is_opaque && record.has(flag::CORE_INSIDE) {
            record.flags |= flag::OCCLUDES;
        }
        self.push(record)
    }

    #[inline]
    fn push(&mut self, record: Record) -> Result<()> {
        try_reserve(&mut self.scratch.records, 1, "a chunk's draws")?;
        self.prepared.flags |= record.flags;
        self.scratch.records.push(record);
        Ok(())
    }
}

/// The pixels whose centres a box holds. A centre on its left or top edge is inside, as in any shape without
/// antialiasing.
fn centres_within(bounds: Bounds) -> Bounds {
    let [first, last] =
        [(bounds.x0, bounds.y0), (bounds.x1, bounds.y1)].map(|corner| on_hard_grid(corner.into()));
    let [x0, y0, x1, y1] = [first.x, first.y, last.x, last.y].map(|edge| (edge - 0.5).ceil());
    Bounds::new(x0, y0, x1, y1)
}

/// Replaces a list's content, in its old memory unless that is too small or far too large.
fn refill<T: Copy>(list: &mut Vec<T>, content: &[T]) {
    if !(content.len()..=2 * content.len() + 8).contains(&list.capacity()) {
        *list = Vec::with_capacity(content.len() + content.len() / 8);
    }
    list.clear();
    list.extend_from_slice(content);
}
