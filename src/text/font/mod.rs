//! Fonts, and the caches of their glyphs' paths and flattened outlines.
//!
//! - A [`Font`] is one variant (`settings.rs`, `variant.rs`) of a face. `interned.rs` makes equal files share a face.
//! - `outlines.rs` reads a glyph's path, `per_glyph.rs` stores it, and `line.rs` reads the height of lines.
//! - `fitted.rs` makes the variant for a size in pixels, and `substitutions.rs` keeps a damaged font from stalling the hinter.
//! - `color.rs` records colour glyphs as scenes, through `colr.rs` and `color_line.rs`, `bitmap.rs` or `drawings.rs`.
//! - `woff.rs` unpacks the web's fonts, and `characters.rs` reads glyphs back as text.
//! - `installed.rs`, `aliases.rs` and `menu_names.rs` help paragraphs and SVG to use the system's fonts.

#[cfg(feature = "text")]
pub(crate) mod aliases;
mod bitmap;
pub(crate) mod characters;
mod color;
pub(crate) mod color_line;
mod colr;
#[cfg(feature = "svg")]
mod drawings;
pub(crate) mod fitted;
#[cfg(feature = "text")]
pub(crate) mod installed;
mod interned;
pub(crate) mod line;
#[cfg(feature = "text")]
pub(crate) mod menu_names;
mod outlines;
mod per_glyph;
pub(crate) mod settings;
mod substitutions;
mod variant;
pub(crate) mod woff;

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use harfrust::font::glyph::bitmap::BitmapSource;
use kurbo::Affine;
use parking_lot::{Mutex, RwLock};
use skrifa::string::StringId;

use color::CachedPicture;
use outlines::Outlines;
use per_glyph::PerGlyph;

use self::settings::Variant;
use super::shaping::{ShapedLine, Shaper, lines};
use crate::base::error::{Result, ensure, error};
use crate::geometry::{Bounds, FillRule, OwnedShape, check_length};
use crate::outline::{Detail, OutlineBuilder, Sheet};

/// A font's cache of flattened glyphs is emptied when it passes this size. Chunks keep the sheets that they use
/// alive.
const MAX_CACHED_BYTES: usize = 8 << 20;

/// Fonts put the most used letters first. Glyphs below this id share sheets, so that a label needs few sheets. Every
/// other glyph has a sheet to itself.
const COMMON_GLYPHS: u32 = 128;
const GLYPHS_PER_COMMON_SHEET: u32 = 32;

/// The content of a font file, read into memory. Files are never mapped, since truncating a mapped file would kill
/// the process.
pub(crate) type FontBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// One face of a font file, in one instance. A clone shares it.
#[derive(Clone)]
pub struct Font(Arc<Data>);

/// What the variants of a face share.
struct Face {
    id: u64,
    bytes: FontBytes,
    index: u32,
    face: harfrust::Font,
    has_color: bool,
    /// Whether some glyphs are drawn as scenes: those with colour, and plain bitmaps.
    has_pictures: bool,
    /// Equal variants are one font, so that they share their glyphs and their draws compare equal.
    variants: Mutex<HashMap<Variant, Weak<Data>>>,
}

struct Data {
    id: u64,
    source: Arc<Face>,
    variant: Variant,
    outlines: Outlines,
    shaper: Shaper,
    /// Each glyph's path, read on first use. It has one unit to the em, with y down.
    shapes: PerGlyph<Result<Box<OwnedShape>>>,
    /// Each colour glyph's scene. `None` if the face has no colour glyphs.
    pictures: Option<PerGlyph<CachedPicture>>,
    /// The longest side of any shape read so far, as the bits of an `f64`. Those sort as the values do, since none is
    /// negative.
    longest_side: AtomicU64,
    sheets: RwLock<Sheets>,
    /// The latest fonts that were made from this one for a size in pixels.
    fitted: Mutex<Vec<Font>>,
}

impl Drop for Data {
    fn drop(&mut self) {
        let mut variants = self.source.variants.lock();
        // Another thread may already have replaced the entry with a live font of the same variant.
        if variants.get(&self.variant).is_some_and(|font| font.strong_count() == 0) {
            variants.remove(&self.variant);
        }
    }
}

fn next_id() -> u64 {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    NEXT_ID.fetch_add(1, Ordering::Relaxed)
}

#[derive(Default)]
struct Sheets {
    by_first_glyph: HashMap<(u32, Detail), Arc<Sheet>>,
    bytes: usize,
}

/// A font's vertical measures at one size. Their sum is the distance between baselines.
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
    /// Reads a TrueType, OpenType, WOFF or WOFF2 font. `index` picks a face of a collection, and is otherwise 0.
    pub fn from_bytes(bytes: Vec<u8>, index: u32) -> Result<Self> {
        Self::from_shared(Arc::new(bytes), index)
    }

    pub(crate) fn from_shared(bytes: FontBytes, index: u32) -> Result<Self> {
        let data: &[u8] = (*bytes).as_ref();
        ensure!(!data.is_empty(), InvalidFont, "the font data is empty");
        if let Some(plain) = woff::unpacked(data)? {
            ensure!(!plain.starts_with(b"wOF"), InvalidFont, "the WOFF data holds no font");
            return Self::from_bytes(plain, index);
        }
        if let Some(source) = interned::find(data, index) {
            return Self::of(&source, Variant::default());
        }
        let open = |index| harfrust::Font::new(Arc::clone(&bytes), index);
        let face = open(index).ok_or_else(|| match open(0) {
            Some(_) => error!(InvalidFont, "the font data has no face at index {index}"),
            None => error!(InvalidFont, "the font data is not a TrueType, OpenType or WOFF font"),
        })?;
        let has_outlines = face.outline_glyphs().get(0u32.into()).is_some();
        let has_drawings = cfg!(feature = "svg") && svg_table(data, index).is_some();
        ensure!(
            face.num_glyphs() > 0 && (has_outlines || has_drawings || !face.bitmap_strikes().is_empty()),
            InvalidFont,
            "the font data has no outlines or bitmaps; it may be cut short"
        );
        // Each glyph takes at least a byte of the file. This stops a false count from claiming much memory.
        let count = face.num_glyphs() as usize;
        ensure!(count <= data.len(), InvalidFont, "the font data is too short for its {count} glyphs");
        let has_color = has_drawings || has_color_bitmaps(&face) || !face.color_glyphs().is_empty();
        let has_pictures = has_color || shows_bitmaps(&face);
        let source =
            Face { id: next_id(), bytes, index, face, has_color, has_pictures, variants: Mutex::default() };
        let source = Arc::new(source);
        interned::add(&source);
        Self::of(&source, Variant::default())
    }

    fn of(source: &Arc<Face>, variant: Variant) -> Result<Self> {
        let mut variants = source.variants.lock();
        if let Some(data) = variants.get(&variant).and_then(Weak::upgrade) {
            return Ok(Self(data));
        }
        let data = Arc::new(Data {
            id: next_id(),
            outlines: Outlines::new(source, &variant)?,
            source: Arc::clone(source),
            variant: variant.clone(),
            shaper: Shaper::default(),
            shapes: PerGlyph::new(source.face.num_glyphs()),
            pictures: source.has_pictures.then(|| PerGlyph::new(source.face.num_glyphs())),
            longest_side: AtomicU64::new(0),
            sheets: RwLock::default(),
            fitted: Mutex::default(),
        });
        variants.insert(variant, Arc::downgrade(&data));
        Ok(Self(data))
    }

    /// Reads a font file, as [`Self::from_bytes`] does its content.
    pub fn from_file(path: impl AsRef<std::path::Path>, index: u32) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display();
        let unreadable = |cause| error!(Io, "the font at path {name} cannot be read: {cause}");
        // A device or a pipe might never end.
        ensure!(path.metadata().map_err(unreadable)?.is_file(), Io, "the font at path {name} is not a file");
        let bytes = std::fs::read(path).map_err(unreadable)?;
        Self::from_bytes(bytes, index)
            .map_err(|cause| crate::Error::new(cause.kind(), format!("{name}: {cause}")))
    }

    /// The file that it was read from, unpacked if that was WOFF.
    pub fn data(&self) -> &[u8] {
        (*self.0.source.bytes).as_ref()
    }

    /// Its face in that file.
    pub fn index(&self) -> u32 {
        self.0.source.index
    }

    /// One more than the highest glyph id.
    pub fn glyph_count(&self) -> u32 {
        self.0.shapes.len()
    }

    /// The name of its family, such as "DejaVu Sans". It is empty if the file gives none.
    pub fn family(&self) -> String {
        let names = self.face().names();
        let name = names.get(StringId::TYPOGRAPHIC_FAMILY_NAME).or_else(|| names.get(StringId::FAMILY_NAME));
        let name = name.and_then(|name| name.english_or_first());
        name.map_or_else(String::new, |name| name.name().chars().collect())
    }

    /// Whether it has glyphs with colours of their own, as emoji fonts do.
    pub fn has_color(&self) -> bool {
        self.0.source.has_color
    }

    pub(crate) fn has_pictures(&self) -> bool {
        self.0.source.has_pictures
    }

    /// Its vertical measures at `size` units to the em.
    pub fn metrics(&self, size: f64) -> Result<FontMetrics> {
        check_length(size, "size")?;
        let scale = size / f64::from(self.face().units_per_em());
        let FontMetrics { ascent, descent, line_gap } = line::in_font_units(self.face());
        Ok(FontMetrics { ascent: ascent * scale, descent: descent * scale, line_gap: line_gap * scale })
    }

    /// Shapes one line, with kerning, ligatures and bidirectional text. A character that the font lacks
    /// becomes its missing-glyph box, whose id is 0. A tab is as wide as a space.
    pub fn shape(&self, text: &str, size: f64) -> Result<ShapedLine> {
        check_length(size, "size")?;
        self.0.shaper.line(self.face(), text, size)
    }

    /// The width of the longest line that [`Scene::text`](crate::Scene::text) would draw.
    pub fn measure(&self, text: &str, size: f64) -> Result<f64> {
        lines(text).try_fold(0.0, |widest, line| Ok(self.shape(line, size)?.advance.max(widest)))
    }

    /// The shape of a glyph below [`Self::glyph_count`].
    #[inline]
    pub(crate) fn glyph(&self, id: u32) -> Result<&OwnedShape> {
        let shape = self.0.shapes.get_or_init(id, || self.read_glyph(id).map(Box::new));
        shape.as_deref().map_err(Clone::clone)
    }

    #[cold]
    fn read_glyph(&self, id: u32) -> Result<OwnedShape> {
        let path = self.0.outlines.path(&self.0.source, id)?;
        let shape = OwnedShape::new(path, FillRule::NonZero, Affine::IDENTITY);
        self.0.longest_side.fetch_max(shape.bounds.longest_side().max(0.0).to_bits(), Ordering::Relaxed);
        Ok(shape)
    }

    /// A box whose longest side is at least that of any glyph read so far.
    pub(crate) fn widest_glyph(&self) -> Bounds {
        Bounds::new(0.0, 0.0, f64::from_bits(self.0.longest_side.load(Ordering::Relaxed)), 0.0)
    }

    /// The glyphs that share a sheet with this one.
    pub(crate) fn sheet_mates(&self, id: u32) -> Range<u32> {
        let count = if id < COMMON_GLYPHS { GLYPHS_PER_COMMON_SHEET } else { 1 };
        let first = id & !(count - 1);
        first..self.glyph_count().min(first + count)
    }

    /// The flattened outlines of a range from [`Self::sheet_mates`], from the font's cache if they are there.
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
        let built = builder.sheet(ids.map(|id| self.glyph(id).ok().map(OwnedShape::view)), detail)?;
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

    /// Unique in the process, and the same for all variants of one face.
    pub(crate) fn source_id(&self) -> u64 {
        self.0.source.id
    }

    #[cfg(any(feature = "export", feature = "text"))]
    pub(crate) fn shared_bytes(&self) -> FontBytes {
        Arc::clone(&self.0.source.bytes)
    }

    /// The font's tables, with its variations applied.
    pub(crate) fn face(&self) -> &harfrust::Font {
        &self.0.outlines.face
    }
}

fn has_color_bitmaps(face: &harfrust::Font) -> bool {
    matches!(face.bitmap_strikes().source(), Some(BitmapSource::Sbix | BitmapSource::Cbdt))
}

/// Plain bitmaps serve only a font without outlines.
fn shows_bitmaps(face: &harfrust::Font) -> bool {
    has_color_bitmaps(face) || has_only_plain_bitmaps(face)
}

/// FontForge gives such a font a table of outlines that holds none.
fn has_only_plain_bitmaps(face: &harfrust::Font) -> bool {
    let last = face.num_glyphs().saturating_sub(1);
    !face.bitmap_strikes().is_empty()
        && !has_color_bitmaps(face)
        && face.outline_glyphs().get(last.into()).is_none()
}

fn svg_table(bytes: &[u8], index: u32) -> Option<skrifa::raw::tables::svg::Svg<'_>> {
    skrifa::raw::TableProvider::svg(&skrifa::FontRef::from_index(bytes, index).ok()?).ok()
}

/// Fonts are equal when they are the same variant of one face of equal files.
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
