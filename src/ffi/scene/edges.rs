//! The edges that batches and instances draw after each of their fills.

use std::ptr;

use super::paint::Brush;
use super::shapes::{TouchupStrokeOptions, stroke_style};
use crate::ffi::support::pointers::{Strided, growable, read_growable};
use crate::ffi::support::status::{Failure, Outcome, refuse};
use crate::ffi::support::values::TouchupColor;
use crate::geometry::{Figure, Style, check_length, uniform_scale};
use crate::scene::Batch;
use crate::{Affine, Color, Stroke, WidthUnits};

/// A stroke around each item of a batch or each instance, drawn right after that one's fill. Start from
/// TOUCHUP_EDGES_INIT.
///
/// Each array is NULL or has an element for each item, which the call copies.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupEdges {
    /// Set by the initialiser.
    pub size: usize,
    /// A colour for each.
    pub colors: *const TouchupColor,
    /// The stride of `colors`.
    pub color_stride: usize,
    /// A width for each. An instance's own scale and transform do not apply to it.
    pub widths: *const f64,
    /// The stride of `widths`.
    pub width_stride: usize,
    /// The width of all, where `widths` is NULL. Default: 1.
    pub width: f64,
    /// The colour of all, where `colors` is NULL. Default: black.
    pub color: TouchupColor,
    /// How they are stroked. Its transform must be the identity, since the fill's applies. Default: NULL.
    pub options: *const TouchupStrokeOptions,
}
growable!(TouchupEdges, "TOUCHUP_EDGES_INIT", {
    colors: ptr::null(),
    color_stride: 0,
    widths: ptr::null(),
    width_stride: 0,
    width: 1.0,
    color: Color::BLACK.into(),
    options: ptr::null(),
});

pub(super) struct Edges<'a> {
    colors: Strided<'a, TouchupColor>,
    widths: Strided<'a, f64>,
    color: TouchupColor,
    pub stroke: Stroke,
    pub brush: Brush,
}

impl Edges<'_> {
    /// `None` for the null pointer.
    pub unsafe fn read(edges: *const TouchupEdges, count: usize) -> Outcome<Option<Self>> {
        if edges.is_null() {
            return Ok(None);
        }
        // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
        unsafe {
            let given = read_growable(edges, "edges")?;
            let (stroke, brush, transform) = stroke_style(given.width, given.options)
                .map_err(|cause| Failure { message: format!("edges: {}", cause.message), ..cause })?;
            if transform != Affine::IDENTITY {
                refuse!(
                    InvalidArgument,
                    "edges.options.transform must be the identity; the fill's transform applies"
                );
            }
            Ok(Some(Self {
                colors: Strided::optional(given.colors, count, given.color_stride, "edges.colors")?,
                widths: Strided::optional(given.widths, count, given.width_stride, "edges.widths")?,
                color: given.color,
                stroke,
                brush,
            }))
        }
    }

    /// An item's colour and width.
    #[inline]
    pub fn get(&self, index: usize) -> (Color, f64) {
        (
            self.colors.get(index).unwrap_or(self.color).into(),
            self.widths.get(index).unwrap_or(self.stroke.width),
        )
    }

    /// Adds an item's edge. `outer` applies to its width, and `inner` only to its figure.
    pub fn add(
        &self,
        batch: &mut Batch,
        index: usize,
        figure: Figure,
        [outer, inner]: [Affine; 2],
    ) -> crate::Result<()> {
        let (color, width) = self.get(index);
        color.check("the edge's color")?;
        check_length(width, "the edge's width")?;
        if color.a == 0.0 || width == 0.0 {
            return Ok(());
        }
        let (stroke, paint) = (Stroke { width, ..self.stroke.clone() }, self.brush.clone().with(color)?);
        match uniform_scale(inner) {
            _ if stroke.width_units == WidthUnits::Pixels => {
                batch.add_part(figure, &Style::Stroke(stroke), paint, outer * inner)
            }
            Some(scale) => {
                batch.add_part(figure, &Style::Stroke(stroke.scaled(scale.recip())?), paint, outer * inner)
            }
            None => {
                let path = figure.transformed(inner)?;
                batch.add_part(
                    Figure::Shared(&path),
                    &Style::Stroke(stroke),
                    paint.transformed(inner)?,
                    outer,
                )
            }
        }
    }
}
