//! SVG documents, read by usvg and recorded as scenes. Nothing here needs a renderer.
//!
//! `reader.rs` runs these steps on a thread of its own, while `warnings.rs` collects what is left out:
//!
//! 1. `encoding.rs` unpacks the bytes and decodes them to text.
//! 2. `css` works out the styles, and `font_faces.rs` loads the fonts that those bring.
//! 3. `plain` writes the document again through `markup.rs`, in the part of SVG that usvg reads as a browser does.
//! 4. `expansion.rs` and `arcs.rs` refuse a document that would grow past a limit, and `audit.rs` warns of elements that usvg
//!    would silently ignore. They read it through `properties.rs`.
//! 5. `long_text` cuts long lines of text, through `rewrite.rs`.
//! 6. usvg builds its tree. `fonts.rs`, `faces.rs` and `coverage.rs` supply its fonts, and `files.rs` reads linked images.
//! 7. `record.rs` records the tree as a scene, converting values with `paints.rs`, `filters.rs` and `emphasis.rs`.

#[cfg(feature = "svg")]
mod arcs;
#[cfg(feature = "svg")]
mod audit;
#[cfg(feature = "svg")]
mod coverage;
#[cfg(feature = "svg")]
mod css;
#[cfg(feature = "svg")]
mod emphasis;
#[cfg(feature = "svg")]
mod encoding;
#[cfg(feature = "svg")]
mod expansion;
#[cfg(feature = "svg")]
mod faces;
#[cfg(feature = "svg")]
mod files;
#[cfg(feature = "svg")]
mod filters;
#[cfg(feature = "svg")]
mod font_faces;
#[cfg(feature = "svg")]
mod fonts;
#[cfg(feature = "svg")]
mod long_text;
#[cfg(feature = "svg")]
mod markup;
#[cfg(feature = "svg")]
mod paints;
#[cfg(feature = "svg")]
mod plain;
#[cfg(feature = "svg")]
mod properties;
#[cfg(feature = "svg")]
mod reader;
#[cfg(feature = "svg")]
mod record;
#[cfg(feature = "svg")]
mod rewrite;

mod warnings;

use std::path::{Path, PathBuf};

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_COORDINATE;
use crate::scene::Scene;

/// How an SVG is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SvgOptions {
    /// The width to scale it to. With `height` too, it is made as large as fits both, in its own proportions.
    pub width: Option<f64>,
    /// The height to scale it to.
    pub height: Option<f64>,
    /// The folder outside which no image is read. Relative paths are tried from there, and then from the document's
    /// folder. If it is `None`, a file can read only inside its own folder, and a document given as bytes can read no
    /// file.
    pub resource_dir: Option<PathBuf>,
    /// Folders or files of fonts, which come before the system's.
    pub font_dirs: Vec<PathBuf>,
    /// Whether its text may use the system's fonts. On by default.
    pub system_fonts: bool,
    /// Pairs of a generic family, such as "serif", and the family that it stands for.
    pub families: Vec<(String, String)>,
    /// For text that names no family: "serif" by default.
    pub default_family: String,
    /// What `systemLanguage` is compared with: "en" by default.
    pub languages: Vec<String>,
    /// Whether the dark colour scheme is preferred, for `@media` and `light-dark()`. Off by default.
    pub prefers_dark: bool,
}

impl Default for SvgOptions {
    fn default() -> Self {
        Self {
            width: None,
            height: None,
            resource_dir: None,
            font_dirs: Vec::new(),
            system_fonts: true,
            families: Vec::new(),
            default_family: "serif".into(),
            languages: vec!["en".into()],
            prefers_dark: false,
        }
    }
}

/// An SVG document that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Svg {
    /// What it draws, from the origin to `width` and `height`.
    pub scene: Scene,
    /// After scaling.
    pub width: f64,
    /// After scaling.
    pub height: f64,
    /// What is left out of the scene, or drawn otherwise than the document asks.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "svg"), expect(dead_code))]
enum Input<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
}

impl Svg {
    /// Reads the bytes of a document, gzipped or not.
    pub fn from_bytes(bytes: &[u8], options: &SvgOptions) -> Result<Self> {
        Self::read(Input::Bytes(bytes), options)
    }

    /// Reads a file, and the images that it names inside its folder or `resource_dir`.
    pub fn from_file(path: impl AsRef<Path>, options: &SvgOptions) -> Result<Self> {
        Self::read(Input::File(path.as_ref()), options)
    }

    /// Adds a log record to the warnings of the SVG that caused it, if one did, and says whether one did.
    ///
    /// usvg reports malformed values only to the log, and a Rust program owns its logger. So call this from your
    /// logger, with warnings enabled. The C library does so itself.
    pub fn take_log_record(record: &log::Record) -> bool {
        warnings::take_log_record(record)
    }

    fn read(source: Input, options: &SvgOptions) -> Result<Self> {
        for (name, side) in [("width", options.width), ("height", options.height)] {
            let side = side.unwrap_or(1.0);
            ensure!(
                side > 0.0 && side <= MAX_COORDINATE,
                InvalidArgument,
                "{name} is {side}; it must be above 0 and at most {MAX_COORDINATE:e}"
            );
        }
        read(source, options)
    }
}

#[cfg(feature = "svg")]
use reader::read;
#[cfg(feature = "svg")]
pub(crate) use {plain::Glyph, reader::read_glyph};

#[cfg(not(feature = "svg"))]
fn read(_: Input, _: &SvgOptions) -> Result<Svg> {
    Err(crate::Error::without_feature("svg"))
}
