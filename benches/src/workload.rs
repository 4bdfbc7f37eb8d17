//! A workload as `make_workloads.py` writes it, with its paths parsed and its text laid out.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kurbo::{Affine, BezPath, Rect};
use serde::{Deserialize, Deserializer};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use tempfile::TempDir;

use crate::options::Options;
use crate::{drawings, python};

/// Straight-alpha sRGB.
pub type Rgba = [u8; 4];

/// The files of some workloads.
pub struct Workloads {
    directory: TempDir,
    font: Arc<Vec<u8>>,
}

impl Workloads {
    pub fn make(options: &Options, font: Arc<Vec<u8>>, scale: u32, names: &[&str]) -> Result<Self> {
        let directory = tempfile::tempdir()?;
        let mut generated = Vec::new();
        for &name in names {
            let workload = match (name, &options.svg) {
                ("page", _) => drawings::page(scale),
                ("drawing", Some(file)) => {
                    drawings::svg(file).with_context(|| format!("cannot use {}", file.display()))?
                }
                _ => {
                    generated.push(name);
                    continue;
                }
            };
            std::fs::write(directory.path().join(name).with_extension("json"), workload.to_string())?;
        }
        if !generated.is_empty() {
            let flags = format!("--seed={} --scale={scale} --only {}", options.seed, generated.join(" "));
            let mut arguments = vec![directory.path().as_os_str()];
            arguments.extend(flags.split(' ').map(OsStr::new));
            python::run(&options.python, python::MAKE_WORKLOADS, &arguments)
                .context("cannot make the workloads")?;
        }
        Ok(Self { directory, font })
    }

    /// Makes some of them again, at another scale.
    pub fn remake(&self, options: &Options, scale: u32, names: &[&str]) -> Result<Self> {
        Self::make(options, self.font.clone(), scale, names)
    }

    pub fn load(&self, name: &str) -> Result<Workload> {
        Workload::load(&self.directory.path().join(name).with_extension("json"), self.font.clone())
    }
}

#[derive(Deserialize)]
pub struct Workload {
    pub width: u16,
    pub height: u16,
    pub background: Rgba,
    /// Back to front.
    pub chunks: Vec<Chunk>,
    /// Cycles of frames, by name.
    pub cases: HashMap<String, Vec<Frame>>,
    /// False if only Touchup is timed on it.
    pub has_peers: Option<bool>,
    #[serde(skip)]
    pub file: PathBuf,
    /// The font file's bytes.
    #[serde(skip)]
    pub font: Arc<Vec<u8>>,
}

#[derive(Deserialize)]
pub struct Chunk {
    /// For peers, which cannot find damage themselves.
    #[serde(deserialize_with = "rect")]
    pub bounds: Rect,
    pub ops: Vec<Op>,
    /// Only Touchup draws workloads with clips.
    #[serde(default, deserialize_with = "some_svg_path")]
    pub clip: Option<BezPath>,
    /// The standard deviation by which what lies under its clip is blurred.
    #[serde(default)]
    pub backdrop_blur: Option<f64>,
    /// That of the shadow that it casts, 2 px to the right and down.
    #[serde(default)]
    pub shadow_blur: Option<f64>,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Op {
    /// By the non-zero rule.
    Fill {
        color: Rgba,
        #[serde(deserialize_with = "svg_path")]
        path: BezPath,
        #[serde(default)]
        gradient: Option<Gradient>,
    },
    /// With round caps and joins.
    Stroke {
        color: Rgba,
        width: f64,
        #[serde(deserialize_with = "svg_path")]
        path: BezPath,
    },
    Circle {
        color: Rgba,
        x: f64,
        y: f64,
        radius: f64,
    },
    Sprite(Sprite),
    Text(Label),
}

/// It runs along a line, from a fill's colour to another with the same alpha.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct Gradient {
    pub line: [f64; 4],
    pub to: Rgba,
}

/// The image of [`sprite_pixels`], by its centre.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct Sprite {
    x: f64,
    y: f64,
    /// The cosine and the sine of its angle.
    turn: [f64; 2],
}

impl Sprite {
    /// From the image's pixels.
    pub fn transform(&self) -> Affine {
        let ([cosine, sine], half) = (self.turn, 0.5 * f64::from(SPRITE_SIDE));
        Affine::new([cosine, sine, -sine, cosine, self.x, self.y]).pre_translate((-half, -half).into())
    }
}

pub const SPRITE_SIDE: u16 = 40;

/// A shaded diamond with a clear border, as premultiplied RGBA. `skia_baseline.py` has the twin.
pub fn sprite_pixels() -> Vec<u8> {
    let side = i32::from(SPRITE_SIDE);
    let pixel = |x: i32, y: i32| {
        let alpha = (40 * (side - 4 - (2 * x + 1 - side).abs() - (2 * y + 1 - side).abs())).clamp(0, 255);
        [6 * x, 6 * y, 200, 255].map(|level| (level * alpha / 255) as u8)
    };
    (0..side * side).flat_map(|index| pixel(index % side, index / side)).collect()
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Label {
    pub color: Rgba,
    pub size: f32,
    pub x: f32,
    pub y: f32,
    pub text: String,
    #[serde(skip)]
    pub glyphs: Vec<Glyph>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Glyph {
    pub id: u32,
    pub x: f32,
    pub y: f32,
}

/// The edits of one frame.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub replace: Vec<Replace>,
    #[serde(rename = "move")]
    pub moves: Vec<Move>,
    /// Scale, then translation.
    pub view: Option<[f64; 3]>,
}

#[derive(Deserialize)]
pub struct Replace {
    pub chunk: usize,
    #[serde(flatten)]
    pub content: Chunk,
}

#[derive(Deserialize)]
pub struct Move {
    pub chunk: usize,
    pub to: [f64; 2],
}

impl Workload {
    pub fn load(file: &Path, font: Arc<Vec<u8>>) -> Result<Self> {
        let json = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut workload: Self =
            serde_json::from_slice(&json).with_context(|| format!("{} is no workload", file.display()))?;
        workload.check_replacements()?;
        workload.lay_out_text(&skrifa::FontRef::new(&font).context("the font cannot be parsed")?)?;
        Ok(Self { file: file.to_owned(), font, ..workload })
    }

    pub fn cycle(&self, name: &str) -> Result<&[Frame]> {
        let frames = self.cases.get(name).map_or(&[][..], Vec::as_slice);
        ensure!(!frames.is_empty(), "{} has no frames for the case {name}", self.file.display());
        Ok(frames)
    }

    /// Touchup skips a chunk that is replaced by its equal, so such a frame would measure nothing.
    fn check_replacements(&self) -> Result<()> {
        for (name, frames) in &self.cases {
            let mut shown: Vec<&Chunk> = self.chunks.iter().collect();
            for Replace { chunk, content } in frames.iter().chain(frames).flat_map(|frame| &frame.replace) {
                let old = std::mem::replace(&mut shown[*chunk], content);
                ensure!(old.ops != content.ops, "the case {name} replaces chunk {chunk} by what it shows");
            }
        }
        Ok(())
    }

    /// Places glyphs by their advances, as Skia's `drawString` does, so that all draw the same.
    fn lay_out_text(&mut self, font: &skrifa::FontRef) -> Result<()> {
        let charmap = font.charmap();
        let replacements = self.cases.values_mut().flatten().flat_map(|frame| &mut frame.replace);
        let chunks = self.chunks.iter_mut().chain(replacements.map(|replace| &mut replace.content));
        for op in chunks.flat_map(|chunk| &mut chunk.ops) {
            let Op::Text(label) = op else { continue };
            let metrics = font.glyph_metrics(Size::new(label.size), LocationRef::default());
            let mut x = label.x;
            for character in label.text.chars() {
                let id = charmap.map(character).with_context(|| format!("the font has no {character:?}"))?;
                label.glyphs.push(Glyph { id: id.to_u32(), x, y: label.y });
                x += metrics.advance_width(id).unwrap_or_default();
            }
        }
        Ok(())
    }
}

fn rect<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rect, D::Error> {
    let [x0, y0, x1, y1] = Deserialize::deserialize(deserializer)?;
    Ok(Rect::new(x0, y0, x1, y1))
}

fn svg_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BezPath, D::Error> {
    BezPath::from_svg(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

fn some_svg_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<BezPath>, D::Error> {
    svg_path(deserializer).map(Some)
}
