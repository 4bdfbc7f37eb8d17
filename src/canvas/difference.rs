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
        if compare_inside(before, after, transform, report) || are_equal(before, after) {
            (old.at, new.at) = (old.at + 1, new.at + 1);
            continue;
        }
        let nearby = (1..=LOOKAHEAD.min(old.left().max(new.left()))).flat_map(|skip| [(skip, 0), (0, skip)]);
        let from_the_end = (old.left().saturating_sub(new.left()), new.left().saturating_sub(old.left()));
        let twins = nearby.chain([from_the_end]).find(|&(old_skip, new_skip)| {
            old.ahead(old_skip).zip(new.ahead(new_skip)).is_some_and(|(old, new)| are_equal(old, new))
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
    let (old_content, new_content, transform, limit) = match (&old.draw, &new.draw) {
        (
            Draw::Layer { content, clip, alpha },
            Draw::Layer { content: other, clip: new_clip, alpha: new_alpha },
        ) if (clip, alpha) == (new_clip, new_alpha) => (
            content,
            other,
            transform,
            clip.as_ref().map(|clip| clip.bounds.transformed(transform).rounded_out()),
        ),
        (
            Draw::Instances { content, instances },
            Draw::Instances { content: other, instances: new_instances },
        ) if instances.len() == 1
            && instances == new_instances
            && is_axis_aligned(instances[0].transform) =>
        {
            (content, other, transform * instances[0].transform, None)
        }
        _ => return false,
    };
    let mut clipped = |bounds: Bounds| report(limit.map_or(bounds, |limit| bounds.intersect(limit)));
    for_each(old_content, new_content, transform, &mut clipped);
    true
}

fn are_equal(old: &Command, new: &Command) -> bool {
    let same_content = |old: &Arc<Recording>, new: &Arc<Recording>| {
        Arc::ptr_eq(old, new)
            || (old.command_count() == new.command_count()
                && old.commands().zip(new.commands()).all(|(old, new)| are_equal(old, new)))
    };
    old.bounds == new.bounds
        && match (&old.draw, &new.draw) {
            (Draw::Shape { shape, color }, Draw::Shape { shape: new_shape, color: new_color }) => {
                (color, shape) == (new_color, new_shape)
            }
            (Draw::Glyphs(old), Draw::Glyphs(new)) => old == new,
            (
                Draw::Instances { content, instances },
                Draw::Instances { content: other, instances: new_instances },
            ) => instances == new_instances && same_content(content, other),
            (
                Draw::Layer { content, clip, alpha },
                Draw::Layer { content: other, clip: new_clip, alpha: new_alpha },
            ) => (alpha, clip) == (new_alpha, new_clip) && same_content(content, other),
            _ => false,
        }
}
