//! Fonts, and their glyphs as shapes and outlines.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use kurbo::{Affine, PathEl, Point};
use parking_lot::RwLock;

use super::shaping::{ShapedLine, Shaper};
use crate::error::{Result, ensure, error};
use crate::geometry::{Bounds, FillRule, Path, Shape, Style, check_length};
use crate::outline::{Detail, OutlineBuilder, Sheet};

/// Flattened glyphs are forgotten when they pass this size. Chunks that show them keep their own.
const MAX_CACHED_BYTES: usize = 8 << 20;

/// Fonts put the letters that most text uses first. Those share sheets, so that a label needs few.
const COMMON_GLYPHS: u32 = 128;
const GLYPHS_PER_COMMON_SHEET: u32 = 32;

/// A font with outlines, in its default instance. A clone shares it.
#[derive(Clone)]
pub struct Font(Arc<Data>);

struct Data {
    id: u64,
    bytes: Arc<Vec<u8>>,
    index: u32,
    face: harfrust::Font,
    shaper: Shaper,
    /// By glyph id, one unit to the em, with y down.
    shapes: Box<[OnceLock<Result<Box<Shape>>>]>,
    /// The bits of the longest side among them.
    longest_side: AtomicU64,
    sheets: RwLock<Sheets>,
}

#[derive(Default)]
struct Sheets {
    by_first_glyph: HashMap<(u32, Detail), Arc<Sheet>>,
    bytes: usize,
}

/// A font's vertical measures at one size. Lines are their sum apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FontMetrics {
    /// From the baseline up.
    pub ascent: f64,
    /// From the baseline down.
    pub descent: f64,
    /// Between one line's descent and the next one's ascent.
    pub line_gap: f64,
}

impl Font {
    /// Reads a TrueType or OpenType font. `index` picks a face of a collection, and is otherwise 0.
    pub fn from_bytes(bytes: Vec<u8>, index: u32) -> Result<Self> {
        ensure!(!bytes.is_empty(), InvalidFont, "the font data is empty");
        let is_woff = bytes.starts_with(b"wOF");
        ensure!(!is_woff, InvalidFont, "the font data is WOFF; convert it to TrueType or OpenType");
        let bytes = Arc::new(bytes);
        let open =
            |index| harfrust::Font::new(Arc::clone(&bytes) as Arc<dyn AsRef<[u8]> + Send + Sync>, index);
        let face = open(index).ok_or_else(|| match open(0) {
            Some(_) => error!(InvalidFont, "the font data has no face at index {index}"),
            None => error!(InvalidFont, "the font data is not a TrueType or OpenType font"),
        })?;
        let has_outlines = face.num_glyphs() > 0 && face.outline_glyphs().get(0u32.into()).is_some();
        ensure!(
            has_outlines,
            InvalidFont,
            "the font data has no glyph outlines; it is cut short or a bitmap font"
        );
        // Each glyph takes bytes of its own, so a false count cannot claim much memory.
        let count = face.num_glyphs() as usize;
        ensure!(count <= bytes.len(), InvalidFont, "the font data is too short for its {count} glyphs");
        let shapes = (0..face.num_glyphs()).map(|_| OnceLock::new()).collect();
        let (shaper, longest_side, sheets) = Default::default();
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Ok(Self(Arc::new(Data { id, bytes, index, face, shaper, shapes, longest_side, sheets })))
    }

    /// Reads a font file, as [`Self::from_bytes`] does its content.
    pub fn from_file(path: impl AsRef<std::path::Path>, index: u32) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display();
        let unreadable = |cause| error!(Io, "the font at path {name} cannot be read: {cause}");
        // A device or a pipe might never end.
        ensure!(path.metadata().map_err(unreadable)?.is_file(), Io, "the font at path {name} is not a file");
        let bytes = std::fs::read(path).map_err(unreadable)?;
        Self::from_bytes(bytes, index).map_err(|cause| error!(InvalidFont, "{name}: {cause}"))
    }

    /// The file that it was read from.
    pub fn data(&self) -> &[u8] {
        &self.0.bytes
    }

    /// Its face in that file.
    pub fn index(&self) -> u32 {
        self.0.index
    }

    /// One more than the highest glyph id.
    pub fn glyph_count(&self) -> u32 {
        self.0.shapes.len() as u32
    }

    /// Its vertical measures at `size` units to the em.
    pub fn metrics(&self, size: f64) -> Result<FontMetrics> {
        check_length(size, "size")?;
        let metrics = self.0.face.metrics();
        let preferred = metrics.typo_line.filter(|_| metrics.use_typo_metrics);
        let scale = size / f64::from(metrics.units_per_em);
        Ok(preferred.or(metrics.hhea_line).map_or_else(FontMetrics::default, |line| FontMetrics {
            ascent: line.ascender.to_f64() * scale,
            descent: -line.descender.to_f64() * scale,
            line_gap: line.line_gap.to_f64() * scale,
        }))
    }

    /// Shapes one line, with kerning, ligatures and bidirectional text. A character that the font lacks
    /// becomes its missing-glyph box.
    pub fn shape(&self, text: &str, size: f64) -> Result<ShapedLine> {
        check_length(size, "size")?;
        self.0.shaper.line(&self.0.face, text, size)
    }

    /// The shape of a glyph below [`Self::glyph_count`].
    pub(crate) fn glyph(&self, id: u32) -> Result<&Shape> {
        let shape = self.0.shapes[id as usize].get_or_init(|| self.read_glyph(id).map(Box::new));
        shape.as_deref().map_err(Clone::clone)
    }

    fn read_glyph(&self, id: u32) -> Result<Shape> {
        let face = &self.0.face;
        let mut pen = Pen { elements: Vec::new(), scale: f64::from(face.units_per_em()).recip() };
        let outline = face.outline_glyphs().get(id.into());
        let outline = outline.ok_or_else(|| error!(InvalidFont, "the font has no outline for glyph {id}"))?;
        let drawn = outline.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen);
        drawn.map_err(|cause| error!(InvalidFont, "glyph {id} of the font cannot be read: {cause}"))?;
        let shape =
            Shape::new(Path::from_elements(pen.elements)?, Style::Fill(FillRule::NonZero), Affine::IDENTITY);
        self.0.longest_side.fetch_max(shape.bounds.longest_side().max(0.0).to_bits(), Ordering::Relaxed);
        Ok(shape)
    }

    /// A box that is at least as large as any glyph read so far.
    pub(crate) fn widest_glyph(&self) -> Bounds {
        Bounds::new(0.0, 0.0, f64::from_bits(self.0.longest_side.load(Ordering::Relaxed)), 0.0)
    }

    /// The glyphs that share a sheet with this one.
    pub(crate) fn sheet_mates(&self, id: u32) -> Range<u32> {
        let count = if id < COMMON_GLYPHS { GLYPHS_PER_COMMON_SHEET } else { 1 };
        let first = id & !(count - 1);
        first..self.glyph_count().min(first + count)
    }

    /// The outlines of a range from [`Self::sheet_mates`].
    pub(crate) fn sheet(
        &self,
        ids: Range<u32>,
        detail: Detail,
        builder: &mut OutlineBuilder,
    ) -> Result<Arc<Sheet>> {
        let key = (ids.start, detail);
        if let Some(sheet) = self.0.sheets.read().by_first_glyph.get(&key) {
            return Ok(Arc::clone(sheet));
        }
        let built = builder.sheet(ids.map(|id| self.glyph(id).ok()), detail)?;
        let mut sheets = self.0.sheets.write();
        if sheets.bytes > MAX_CACHED_BYTES {
            *sheets = Sheets::default();
        }
        sheets.bytes += size_of_val(&built.pairs[..]) + size_of_val(&built.outlines[..]);
        Ok(Arc::clone(sheets.by_first_glyph.entry(key).or_insert(built)))
    }

    /// Unique in the process.
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }
}

/// Fonts are equal when one is a clone of the other.
impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Font({} glyphs)", self.glyph_count())
    }
}

struct Pen {
    elements: Vec<PathEl>,
    scale: f64,
}

impl Pen {
    fn point(&self, x: f32, y: f32) -> Point {
        Point::new(f64::from(x) * self.scale, f64::from(y) * -self.scale)
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.elements.push(PathEl::MoveTo(self.point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.elements.push(PathEl::LineTo(self.point(x, y)));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.elements.push(PathEl::QuadTo(self.point(x1, y1), self.point(x, y)));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.elements.push(PathEl::CurveTo(self.point(x1, y1), self.point(x2, y2), self.point(x, y)));
    }

    fn close(&mut self) {
        self.elements.push(PathEl::ClosePath);
    }
}
