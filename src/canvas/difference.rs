//! Scene comparison: finds where a new recording paints differently from the old recording that it replaces.
//!
//! The invariant is that both recordings paint the same pixels outside the reported boxes. Reporting too much only
//! costs time, so each refinement below may give up and report whole draws.
//!
//! 1. Blocks of commands that both recordings share in memory are skipped.
//! 2. `pairing` pairs the other commands with their *matches*, the equal commands of the other recording. A command
//!    without a match is damaged.
//! 3. Two layers with the same style, or two equal placements or projections of a scene, are compared by their content, recursively. A
//!    layer's filter spreads the damage found inside it.
//! 4. Where one command has replaced another, the damage is narrowed if possible. Two versions of a path go to `edges`.
//!    Two sets of instances, runs of glyphs or meshes are paired again, item by item.
//! 5. Painting cuts each command to its own bounds. Where those bounds have changed, even shared content may be cut
//!    differently, so [`report_fringe`] damages the strips between the old bounds and the new.

use std::ops::Range;

use kurbo::Affine;

use super::edges::{Difference, Edges};
use super::pairing::{Lists, Places, pair};
use crate::geometry::{Bounds, Lens, is_axis_aligned};
use crate::scene::{CommandRef, Draw, PaintedMesh, Recording};

/// A run with fewer glyphs than this is damaged whole, because many small boxes would cost more than they save.
const MIN_GLYPHS: usize = 32;

/// The margin around an item's damage, in pixels. A glyph or a triangle is not cut to its own bounds, so rounding can
/// carry it outside them, though by less than this.
const ITEM_MARGIN: f64 = 1.0 / 64.0;

/// The same in perspective or under a turn, where a curve may stray beyond the projected box of the draw that holds it.
const PROJECTED_MARGIN: f64 = 0.3;

/// Tight bounds are found for only this many changed shapes of a scene. The rest use their looser recorded bounds.
const MAX_MEASURED: usize = 128;

/// Reports the bounds, under a transform, of each draw without a match in the other recording.
pub(super) fn for_each(old: &Recording, new: &Recording, transform: Affine, report: &mut dyn FnMut(Bounds)) {
    let allowance = &mut Allowance { measures: MAX_MEASURED, edges: Edges::new(), is_projected: false };
    compare([old, new], transform, allowance, report);
}

fn compare(
    recordings: [&Recording; 2],
    transform: Affine,
    allowance: &mut Allowance,
    report: &mut dyn FnMut(Bounds),
) {
    let start = recordings[0].commands_shared_with(recordings[1]);
    pair(&mut Commands { recordings, transform, allowance, report }, start);
}

/// The work that one scene's comparison may still spend on making its damage smaller.
struct Allowance {
    /// How many more shapes may have their tight bounds found.
    measures: usize,
    edges: Edges,
    /// Whether the comparison is in a projected or turned plane, where nothing is known of pixels.
    is_projected: bool,
}

/// The commands of an old and a new recording, as lists to pair.
struct Commands<'a> {
    recordings: [&'a Recording; 2],
    transform: Affine,
    allowance: &'a mut Allowance,
    report: &'a mut dyn FnMut(Bounds),
}

impl<'a> Commands<'a> {
    #[inline]
    fn both(&self, at: Places) -> [CommandRef<'a>; 2] {
        [self.recordings[0].command(at[0]), self.recordings[1].command(at[1])]
    }

    /// If the commands are two versions of a path with the same solid, antialiased paint, damages only where their
    /// outlines differ. Returns `None`, having reported nothing, if they cannot be compared that way.
    fn compare_edges(&mut self, [old, new]: [CommandRef; 2]) -> Option<()> {
        let (old, paint) = old.shape()?;
        let (new, new_paint) = new.shape()?;
        if paint != new_paint || paint.is_aliased || paint.shader.is_some() || self.allowance.is_projected {
            return None;
        }
        let Difference { boxes, hulls, limits } = self.allowance.edges.compare([old, new], self.transform)?;
        let report = &mut |bounds: Bounds| {
            for limit in limits {
                (self.report)(bounds.intersect(limit));
            }
        };
        for bounds in boxes {
            report(bounds);
        }
        report_fringe(hulls[0].intersect(hulls[1]), limits, report);
        Some(())
    }
}

impl Lists for Commands<'_> {
    fn counts(&self) -> Places {
        self.recordings.map(Recording::command_count)
    }

    fn are_equal(&self, at: Places) -> bool {
        let [old, new] = self.both(at);
        old.draws_the_same(new)
    }

    fn known_matches(&self, at: Places) -> usize {
        self.recordings[0].rest_of_shared_block(at[0], self.recordings[1], at[1])
    }

    fn report(&mut self, side: usize, index: usize) {
        let command = self.recordings[side].command(index);
        let bounds = match self.allowance.measures {
            0 => self.quick_bounds(side, index),
            _ => command.tight_bounds().transformed(self.transform),
        };
        self.allowance.measures = self.allowance.measures.saturating_sub(command.shape().is_some().into());
        (self.report)(bounds);
    }

    fn quick_bounds(&self, side: usize, index: usize) -> Bounds {
        let recording = self.recordings[side];
        recording.command(index).bounds.intersect(recording.bounds).transformed(self.transform)
    }

    fn rough_bounds(&self, side: usize, draws: Range<usize>) -> Bounds {
        self.recordings[side].bounds_of(draws).transformed(self.transform)
    }

    fn report_bounds(&mut self, bounds: Bounds) {
        (self.report)(bounds);
    }

    fn report_replaced(&mut self, at: Places) {
        let commands @ [old, new] = self.both(at);
        if self.compare_edges(commands).is_some() {
            return;
        }
        if !differ_only_in_items(&old.draw, &new.draw) {
            self.report(0, at[0]);
            self.report(1, at[1]);
            return;
        }
        let limits = commands.map(|command| command.bounds.transformed(self.transform).rounded_out());
        let report = &mut |bounds: Bounds| (self.report)(bounds.intersect(limits[0].hull(limits[1])));
        pair(&mut Items { commands, transform: self.transform, report }, 0);
        // An unchanged item may stray past the edge of one command's bounds, and then only that command cuts it.
        let shared = limits[0].intersect(limits[1]);
        if !shared.is_empty() {
            // A filter's fringe reaches further than a shape's.
            let may_filter =
                matches!(&old.draw, Draw::Instances { content, .. } if content.extent.nesting > 0);
            let reach = if may_filter { limits[0].hull(limits[1]) } else { shared.inflated(1.0, 1.0) };
            report_fringe(reach, limits, report);
        }
    }

    fn compare_inside(&mut self, at: Places) -> bool {
        let [old, new] = self.both(at);
        compare_inside(old, new, self.transform, self.allowance, self.report)
    }
}

/// Whether both are sets of instances or circles, runs of glyphs or meshes, in which equal items paint the same.
fn differ_only_in_items(old: &Draw, new: &Draw) -> bool {
    match (old, new) {
        (Draw::Instances { content, .. }, Draw::Instances { content: other, .. }) => {
            // A backdrop's pixels depend on the bounds of all instances.
            old.item_count().max(new.item_count()) > 1
                && !content.extent.has_backdrops
                && content.draws_the_same(other)
        }
        (Draw::Circles(own), Draw::Circles(other)) => own.style == other.style,
        (Draw::Glyphs(own), Draw::Glyphs(other)) => {
            own.glyphs.len().min(other.glyphs.len()) >= MIN_GLYPHS
                && (&own.font, own.size, &own.paint, own.transform)
                    == (&other.font, other.size, &other.paint, other.transform)
        }
        (Draw::Mesh(own), Draw::Mesh(other)) => {
            (own.transform, &own.paint, own.mesh.image(), own.mesh.is_premultiplied())
                == (other.transform, &other.paint, other.mesh.image(), other.mesh.is_premultiplied())
        }
        _ => false,
    }
}

/// The items of two commands that [`differ_only_in_items`].
struct Items<'a> {
    commands: [CommandRef<'a>; 2],
    transform: Affine,
    report: &'a mut dyn FnMut(Bounds),
}

impl Lists for Items<'_> {
    fn counts(&self) -> Places {
        self.commands.map(|command| command.draw.item_count())
    }

    fn are_equal(&self, [old, new]: Places) -> bool {
        match self.commands.map(|it| &it.command.draw) {
            [Draw::Instances { instances, .. }, Draw::Instances { instances: others, .. }] => {
                instances[old] == others[new]
            }
            [Draw::Circles(own), Draw::Circles(other)] => own.items[old] == other.items[new],
            [Draw::Glyphs(own), Draw::Glyphs(other)] => own.glyphs[old] == other.glyphs[new],
            [Draw::Mesh(own), Draw::Mesh(other)] => own.mesh.has_same_piece(old, (&other.mesh, new)),
            _ => false,
        }
    }

    fn report(&mut self, side: usize, index: usize) {
        self.report_bounds(self.quick_bounds(side, index));
    }

    fn quick_bounds(&self, side: usize, index: usize) -> Bounds {
        let bounds = match &self.commands[side].draw {
            Draw::Instances { content, instances } => {
                content.bounds.transformed(self.transform * instances[index].transform)
            }
            // A curve may stray further than a glyph or a triangle does.
            Draw::Circles(circles) => circles
                .bounds_under(index..index + 1, self.transform)
                .inflated(PROJECTED_MARGIN, PROJECTED_MARGIN),
            Draw::Glyphs(run) => {
                run.placed_among(index..index + 1, self.transform).fold(Bounds::EMPTY, |_, (id, placed)| {
                    run.font.glyph(id).expect("it was read when it was recorded").bounds.transformed(placed)
                })
            }
            Draw::Mesh(PaintedMesh { mesh, transform, .. }) => Bounds::of_points(
                mesh.piece(index).flat_map(|at| mesh.triangle(at).corners(self.transform * *transform)),
            ),
            _ => Bounds::EMPTY,
        };
        bounds.inflated(ITEM_MARGIN, ITEM_MARGIN)
    }

    fn rough_bounds(&self, side: usize, _: Range<usize>) -> Bounds {
        self.commands[side].bounds.transformed(self.transform)
    }

    fn report_bounds(&mut self, bounds: Bounds) {
        (self.report)(bounds);
    }
}

/// If the commands are the same layer or the same placement, and differ at most in the recording inside, compares those
/// recordings. Returns whether it did so.
fn compare_inside(
    old: CommandRef,
    new: CommandRef,
    transform: Affine,
    allowance: &mut Allowance,
    report: &mut dyn FnMut(Bounds),
) -> bool {
    match (&old.draw, &new.draw) {
        (Draw::Layer { content, style }, Draw::Layer { content: other, style: new_style })
            if style == new_style =>
        {
            let pixels = |bounds: Bounds| bounds.transformed(transform).rounded_out();
            let limits = [old.bounds, new.bounds].map(pixels);
            let mut limited = |bounds: Bounds| report(bounds.intersect(limits[0].hull(limits[1])));
            match &style.filter {
                None => compare([content, other], transform, allowance, &mut limited),
                // The canvas does not know of backdrops inside a filter.
                Some(_) if content.extent.has_backdrops || other.extent.has_backdrops => return false,
                Some(_) if allowance.is_projected => return false,
                Some(filter) => {
                    compare([content, other], transform, allowance, &mut |bounds| {
                        limited(filter.spread(bounds, transform))
                    });
                    let shared = pixels(content.bounds).intersect(pixels(other.bounds));
                    report_fringe(filter.spread(shared, transform), limits, &mut limited);
                }
            }
        }
        (
            Draw::Instances { content, instances },
            Draw::Instances { content: other, instances: new_instances },
        ) if instances.len() == 1
            && instances == new_instances
            && is_axis_aligned(instances[0].transform) =>
        {
            compare([content, other], transform * instances[0].transform, allowance, report);
        }
        (
            Draw::Projected { content, projection },
            Draw::Projected { content: other, projection: new_projection },
        ) if projection == new_projection && !allowance.is_projected => {
            let lens = Lens::new(None, transform, **projection);
            compare_in_plane(
                [old, new],
                [content, other],
                (transform, &|bounds| lens.bounds(bounds)),
                allowance,
                report,
            );
        }
        (
            Draw::Instances { content, instances },
            Draw::Instances { content: other, instances: new_instances },
        ) if instances.len() == 1
            && instances == new_instances
            && !allowance.is_projected
            // A backdrop's pixels depend on the turned bounds of all the content.
            && !(content.extent.has_backdrops || other.extent.has_backdrops) =>
        {
            let to_pixels = |bounds: Bounds| bounds.transformed(transform * instances[0].transform);
            compare_in_plane([old, new], [content, other], (transform, &to_pixels), allowance, report);
        }
        _ => return false,
    }
    true
}

/// Compares the contents of two commands that turn or project them alike. `to_pixels` maps a box of the contents.
fn compare_in_plane(
    commands: [CommandRef; 2],
    contents: [&Recording; 2],
    (transform, to_pixels): (Affine, &dyn Fn(Bounds) -> Bounds),
    allowance: &mut Allowance,
    report: &mut dyn FnMut(Bounds),
) {
    let limits = commands.map(|command| command.bounds.transformed(transform).rounded_out());
    let mut limited = |bounds: Bounds| report(bounds.intersect(limits[0].hull(limits[1])));
    allowance.is_projected = true;
    compare(contents, Affine::IDENTITY, allowance, &mut |bounds| {
        limited(to_pixels(bounds).inflated(PROJECTED_MARGIN, PROJECTED_MARGIN))
    });
    allowance.is_projected = false;
    report_fringe(limits[0].intersect(limits[1]).inflated(1.0, 1.0), limits, &mut limited);
}

/// Reports the parts of `shared` that lie within the hull of the `old` and `new` bounds, but not within both.
///
/// A *fringe* is what a draw paints beyond its geometry, such as a filter's blur. It is cut off at its command's
/// bounds, which follow the content. So when the bounds change, the fringe of unchanged content may be cut in one
/// version and not in the other. `shared` is a box around all such fringes.
pub(super) fn report_fringe(shared: Bounds, [old, new]: [Bounds; 2], report: &mut dyn FnMut(Bounds)) {
    let Bounds { x0, y0, x1, y1 } = shared.intersect(old.hull(new));
    let both = old.intersect(new);
    let sides = [(x0, y0, both.x0, y1), (both.x1, y0, x1, y1), (x0, y0, x1, both.y0), (x0, both.y1, x1, y1)];
    for side in sides.map(|(x0, y0, x1, y1)| Bounds::new(x0, y0, x1, y1).intersect(shared)) {
        if side.x0 < side.x1 && side.y0 < side.y1 {
            report(side);
        }
    }
}
