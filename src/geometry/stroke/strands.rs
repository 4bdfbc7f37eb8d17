//! Numbers the stretches of a stroke that cannot overlap themselves.
//!
//! A *strand* runs on smoothly, never turns more tightly than its pen, and turns by less than half a circle in all.
//! It includes its caps, and the outside of the join at its end. So a pixel that only one strand's lines touch
//! holds just two winding numbers, which is known without searching the outline.

use kurbo::Vec2;

/// The cosine of the most that a strand turns by.
const WIDEST_TURN: f64 = -0.85;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Strand(pub u16);

impl Strand {
    /// Marks a line of a *fold*, where the inside of a join doubles back under the stroke.
    pub const FOLD: Self = Self(u16::MAX);
}

/// Assigns strands while a stroke is walked from its start.
#[derive(Default)]
pub(super) struct Strands {
    pub current: Strand,
    /// The two outermost directions of the current strand. The second lies clockwise of the first.
    directions: [Vec2; 2],
}

impl Strands {
    /// Starts the next strand, in a unit direction.
    #[inline]
    pub fn start(&mut self, direction: Vec2) {
        self.current.0 = (self.current.0 + 1).min(Strand::FOLD.0 - 1);
        self.directions = [direction; 2];
    }

    /// Adds a piece that turns smoothly from one direction to another. Starts a new strand if the current strand
    /// would turn too far.
    #[inline]
    pub fn follow(&mut self, from: Vec2, to: Vec2) {
        if !self.widen(to) {
            self.start(from);
            self.widen(to);
        }
    }

    /// Widens the strand's range of directions to include `direction`. Returns whether the range is still allowed.
    #[inline]
    fn widen(&mut self, direction: Vec2) -> bool {
        let [first, last] = &mut self.directions;
        // A direction far from the range's middle can seem to lie beyond both ends, so the middle picks the end.
        if (*first + *last).cross(direction) >= 0.0 {
            *last = if last.cross(direction) > 0.0 { direction } else { *last };
        } else {
            *first = if direction.cross(*first) > 0.0 { direction } else { *first };
        }
        let cosine = first.dot(*last);
        (cosine > 0.0) | ((cosine > WIDEST_TURN) & (first.cross(*last) > 0.0))
    }
}
