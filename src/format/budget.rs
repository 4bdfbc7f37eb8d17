//! Limits the time that reading takes.
//!
//! To find the bounds of a stroke, or of anything rotated, recording visits every point. With shared paths and nested
//! instances, a few kilobytes could demand almost endless work. So each draw is charged in points before it is
//! recorded, against a limit that grows with the size of the input.

use kurbo::Affine;

use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_DECODED_PIXELS, MAX_DECODED_POINTS, MAX_DECODED_POINTS_PER_BYTE};
use crate::filter::Filter;
use crate::geometry::{Path, Stroke, is_axis_aligned};
use crate::text::Font;

/// What it costs to reach a draw, in points.
const DRAW_POINTS: u64 = 4;
/// What each point of a stroked path with curves costs, as tight turns are cut into many small parts.
const STROKED_CURVE_POINTS: u64 = 64;
/// What a variant of a font costs. Hinting runs the font's programs, or sorts all its glyphs by script.
const VARIANT_POINTS: u64 = 1 << 12;
const HINTING_POINTS: u64 = 1 << 16;
/// What it costs to carry a box through one node of a filter, or through one input of a merge.
const FILTER_NODE_POINTS: u64 = 32;

/// The most pixels that the image files in so many bytes of data may become.
pub(super) fn pixels_for(bytes: usize) -> u64 {
    MAX_DECODED_PIXELS.saturating_add(64 * bytes as u64)
}

pub(super) struct Budget {
    pixels_left: u64,
    limit: u64,
    spent: u64,
    /// What it would cost to measure the scene being read.
    scene_points: u64,
}

impl Budget {
    pub fn for_input(bytes: usize) -> Self {
        let earned = MAX_DECODED_POINTS_PER_BYTE.saturating_mul(bytes as u64);
        Self {
            pixels_left: pixels_for(bytes),
            limit: MAX_DECODED_POINTS.saturating_add(earned),
            spent: 0,
            scene_points: 0,
        }
    }

    pub fn image_file(&mut self, [width, height]: [u32; 2]) -> Result<()> {
        let pixels = u64::from(width) * u64::from(height);
        ensure!(
            pixels <= self.pixels_left,
            LimitExceeded,
            "its image files hold more pixels than the limit of {MAX_DECODED_PIXELS}, and 64 for each byte of the data"
        );
        self.pixels_left -= pixels;
        Ok(())
    }

    pub fn fill(&mut self, path: &Path, transform: Affine) -> Result<()> {
        self.place(points_of(path), transform)
    }

    pub fn stroke(&mut self, path: &Path, stroke: &Stroke, transform: Affine) -> Result<()> {
        // With round caps and joins, a stroke's bounds follow from the path's, so it costs no more than a fill.
        if stroke.is_all_round() && stroke.dash.is_none() {
            return self.fill(path, transform);
        }
        self.draw(points_of(path) * if path.view().has_curves() { STROKED_CURVE_POINTS } else { 1 }, true)
    }

    pub fn variant(&mut self, font: &Font, is_hinted: bool) -> Result<()> {
        let points = if is_hinted { HINTING_POINTS } else { VARIANT_POINTS };
        let limit = self.limit;
        self.spent = self.spent.saturating_add(points + u64::from(font.glyph_count()));
        ensure!(
            self.spent <= limit,
            LimitExceeded,
            "it has too many variants of fonts for data of this size"
        );
        Ok(())
    }

    /// Counts one copy of a scene. `points` is what [`Self::end_scene`] returned for that scene.
    pub fn place(&mut self, points: u64, transform: Affine) -> Result<()> {
        self.draw(points, !is_axis_aligned(transform))
    }

    pub fn filter(&mut self, filter: &Filter) -> Result<()> {
        self.draw(filter.size() as u64 * FILTER_NODE_POINTS, true)
    }

    /// What it would cost to measure the scene that ends here.
    pub fn end_scene(&mut self) -> u64 {
        std::mem::take(&mut self.scene_points)
    }

    /// Counts a draw before it is recorded. Its points are spent now only if `is_measured`, but always add to the
    /// cost of its scene, which may later be placed under a rotation.
    pub fn draw(&mut self, points: u64, is_measured: bool) -> Result<()> {
        let points = points.saturating_add(DRAW_POINTS);
        let limit = self.limit;
        self.scene_points = self.scene_points.saturating_add(points);
        self.spent = self.spent.saturating_add(if is_measured { points } else { 0 });
        ensure!(
            self.spent <= limit,
            LimitExceeded,
            "it strokes or rotates more than {limit} points, with meshes and filters, the limit for data of this size"
        );
        Ok(())
    }
}

/// A close counts too, though it has no point of its own.
fn points_of(path: &Path) -> u64 {
    path.points().len().max(path.verbs().len()) as u64
}
