//! Finds the draws that differ between two recordings.
//!
//! Any pairing of equal draws that keeps their order is sound: outside the bounds of the draws left over,
//! both recordings paint the same things in the same order. A better pairing only makes the damage smaller.

use std::sync::Arc;

use kurbo::Affine;

use crate::geometry::{Bounds, is_axis_aligned};
use crate::scene::{Command, Draw, Recording};

/// How far ahead a pairing is looked for, after draws were added or removed.
const LOOKAHEAD: usize = 16;

/// Reports the bounds, under an axis-aligned transform, of each draw without a twin in the other recording.
pub(super) fn for_each(old: &Recording, new: &Recording, transform: Affine, report: &mut dyn FnMut(Bounds)) {
    let shared = old.blocks.iter().zip(&new.blocks).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
    let [mut old, mut new] =
        [old, new].map(|recording| Cursor { recording, at: recording.commands_in_blocks(shared) });
    while let (Some(before), Some(after)) = (old.ahead(0), new.ahead(0)) {
        if compare_inside(before, after, transform, report) || before.draws_the_same(after) {
            (old.at, new.at) = (old.at + 1, new.at + 1);
            continue;
        }
        let nearby = (1..=LOOKAHEAD.min(old.left().max(new.left()))).flat_map(|skip| [(skip, 0), (0, skip)]);
        let from_the_end = (old.left().saturating_sub(new.left()), new.left().saturating_sub(old.left()));
        let twins = nearby.chain([from_the_end]).find(|&(old_skip, new_skip)| {
            old.ahead(old_skip).zip(new.ahead(new_skip)).is_some_and(|(old, new)| old.draws_the_same(new))
        });
        let (old_skip, new_skip) = twins.unwrap_or((1, 1));
        old.report(old_skip, transform, report);
        new.report(new_skip, transform, report);
    }
    old.report(old.left(), transform, report);
    new.report(new.left(), transform, report);
}

struct Cursor<'a> {
    recording: &'a Recording,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn left(&self) -> usize {
        self.recording.command_count() - self.at
    }

    fn ahead(&self, skip: usize) -> Option<&'a Command> {
        self.recording.command(self.at + skip)
    }

    /// Passes over commands that have no twin.
    fn report(&mut self, count: usize, transform: Affine, report: &mut dyn FnMut(Bounds)) {
        (0..count)
            .filter_map(|skip| self.ahead(skip))
            .for_each(|command| report(command.bounds.transformed(transform)));
        self.at += count;
    }
}

/// If both commands are the same layer or placement around other recordings, compares those.
fn compare_inside(old: &Command, new: &Command, transform: Affine, report: &mut dyn FnMut(Bounds)) -> bool {
    match (&old.draw, &new.draw) {
        (Draw::Layer { content, style }, Draw::Layer { content: other, style: new_style })
            if style == new_style =>
        {
            let pixels = |bounds: Bounds| bounds.transformed(transform).rounded_out();
            let limits = [old.bounds, new.bounds].map(pixels);
            let mut limited = |bounds: Bounds| report(bounds.intersect(limits[0].hull(limits[1])));
            match &style.filter {
                None => for_each(content, other, transform, &mut limited),
                // The canvas does not know of backdrops inside a filter.
                Some(_) if content.extent.has_backdrops || other.extent.has_backdrops => return false,
                Some(filter) => {
                    for_each(content, other, transform, &mut |bounds| {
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
            for_each(content, other, transform * instances[0].transform, report);
        }
        _ => return false,
    }
    true
}

/// A filter's faint fringe is cut off at its layer's bounds, which follow the content. Reports the fringe of
/// what both contents may share, where only one of the layers cuts it.
fn report_fringe(shared: Bounds, [old, new]: [Bounds; 2], report: &mut dyn FnMut(Bounds)) {
    let (Bounds { x0, y0, x1, y1 }, both) = (shared.intersect(old.hull(new)), old.intersect(new));
    let sides = [(x0, y0, both.x0, y1), (both.x1, y0, x1, y1), (x0, y0, x1, both.y0), (x0, both.y1, x1, y1)];
    for side in sides.map(|(x0, y0, x1, y1)| Bounds::new(x0, y0, x1, y1).intersect(shared)) {
        if side.x0 < side.x1 && side.y0 < side.y1 {
            report(side);
        }
    }
}
