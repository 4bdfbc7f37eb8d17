//! Scenes as PDF and SVG files.

use std::path::Path;

use super::plain::Page;
use super::simplify::{Format, Simplifier};
use crate::base::error::{Result, ensure};
use crate::base::file::write_file;
use crate::geometry::Bounds;
use crate::scene::Scene;

/// Paints a scene into so many columns and rows of straight RGBA8.
pub(crate) type Render<'a> = &'a mut dyn FnMut(&Scene, [u32; 2]) -> Result<Vec<u8>>;

/// How to export a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DocumentOptions {
    /// The pixels to a unit, in the images that stand for what the format cannot express. The default is 2.
    pub resolution: f64,
    /// The units to an inch of a PDF's page. The default is 72, at which a unit is a point.
    pub dpi: f64,
}

impl Default for DocumentOptions {
    fn default() -> Self {
        Self { resolution: 2.0, dpi: 72.0 }
    }
}

impl DocumentOptions {
    pub(super) fn check(&self) -> Result<()> {
        for (name, value) in [("resolution", self.resolution), ("dpi", self.dpi)] {
            ensure!(
                (1e-3..=1e5).contains(&value),
                InvalidArgument,
                "{name} is {value}; it must be from 0.001 to 100000"
            );
        }
        Ok(())
    }
}

/// What a format could not express.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RasterCause {
    /// A layer's filter, or a box shadow's blur.
    Filter,
    /// A filter of what lies under a layer.
    Backdrop,
    /// A Porter-Duff operator.
    Operator,
    /// Content in perspective.
    Perspective,
    /// A mesh whose colours vary within a triangle.
    Mesh,
    /// A gradient, an image or a pattern, or the way that it extends.
    Paint,
}

/// A part of a page that became an image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rasterized {
    /// Its page, counting from 0.
    pub page: usize,
    /// The box around it, in the scene's coordinates.
    pub bounds: Bounds,
    /// Why.
    pub cause: RasterCause,
}

/// A PDF or an SVG file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// The parts that became images.
    pub rasterized: Vec<Rasterized>,
}

pub(crate) fn walk(scene: &Scene, options: &DocumentOptions, render: Render) -> Result<Page> {
    let mut simplifier = Simplifier::new(Format::Host, options, render)?;
    let (bounds, items) = simplifier.page(scene)?;
    Ok(Page { bounds, items, rasterized: simplifier.rasterized })
}

impl Document {
    pub(crate) fn of_pages(pages: &[Scene], options: &DocumentOptions, render: Render) -> Result<Self> {
        ensure!(!pages.is_empty(), InvalidArgument, "pages is empty; a PDF needs at least one");
        Self::written(Simplifier::new(Format::Pdf, options, render)?, |simplifier| {
            cfg_select! {
                feature = "export" => { super::pdf::write(pages.iter().map(|scene| simplifier.page(scene)), options.dpi) }
                _ => { simplifier.page(&pages[0]).and(Err(crate::Error::without_feature("export"))) }
            }
        })
    }

    pub(crate) fn of_drawing(scene: &Scene, options: &DocumentOptions, render: Render) -> Result<Self> {
        Self::written(Simplifier::new(Format::Svg, options, render)?, |simplifier| {
            cfg_select! {
                feature = "export" => { super::svg::write(simplifier.page(scene)?) }
                _ => { simplifier.page(scene).and(Err(crate::Error::without_feature("export"))) }
            }
        })
    }

    fn written(
        mut simplifier: Simplifier,
        write: impl FnOnce(&mut Simplifier) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        Ok(Self { bytes: write(&mut simplifier)?, rasterized: simplifier.rasterized })
    }

    /// Writes the file. If that fails, one that was there is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), &self.bytes)
    }
}
