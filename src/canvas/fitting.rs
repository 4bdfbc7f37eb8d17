//! Fits drawings to a view's pixels: it snaps the chunks inside a composed drawing, and has a scene [fit](Recording::fitted)
//! its strokes and text.
//!
//! Where a chunk's edges land depends on the view, and a composed drawing knows no view. So one that holds a snapped chunk
//! keeps a [`Plan`], from which it is composed again for each placement that is asked for.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use kurbo::Affine;
use parking_lot::Mutex;

use super::effects::{Wrapping, placed};
use super::tree::Measured;
use crate::geometry::{Bounds, Placement, Snapping};
use crate::scene::Recording;

/// A drawing remembers this many placements, for views at different scales.
const MAX_FITS: usize = 8;

/// After an edit, this many of them are made again at once, while their filtered pixels can still be taken over.
const RENEWED_FITS: usize = 2;

/// A chunk with its descendants as one recording, in its own coordinates.
#[derive(Clone)]
pub(super) struct Composed {
    /// With nothing snapped.
    pub recording: Arc<Recording>,
    /// `None` if nothing in it snaps.
    pub plan: Option<Arc<Plan>>,
}

/// A chunk as it was when it was composed.
pub(super) struct Plan {
    pub snapping: Snapping,
    pub inside: Inside,
    pub wrapping: Wrapping,
    /// For a chunk with effects.
    pub contents: Option<Contents>,
}

pub(super) enum Inside {
    Scene(Arc<Recording>),
    /// From back to front, each with its transform.
    Children(Vec<(Affine, Composed)>),
}

/// What a chunk's layer holds in each placement that is still in use.
#[derive(Clone, Default)]
pub(super) struct Contents(Arc<Mutex<Vec<Weak<Recording>>>>);

impl Contents {
    /// Filtered pixels are cached by the recording's id, so an equal one that exists is reused.
    fn shared(&self, content: Arc<Recording>) -> Arc<Recording> {
        let mut known = self.0.lock();
        known.retain(|it| it.strong_count() > 0);
        let equal = known.iter().filter_map(Weak::upgrade).find(|it| it.draws_the_same(&content));
        equal.unwrap_or_else(|| {
            known.push(Arc::downgrade(&content));
            content
        })
    }
}

impl Plan {
    /// `to_pixels` maps the chunk's coordinates to pixels.
    pub fn compose(&self, to_pixels: Affine) -> Arc<Recording> {
        let content = match &self.inside {
            Inside::Scene(scene) => match self.stretch(scene.bounds, to_pixels) {
                Some(stretch) => Arc::new(placed([(stretch, Arc::clone(scene))])),
                None => Arc::clone(scene),
            },
            Inside::Children(children) => Arc::new(placed(children.iter().map(|(transform, child)| {
                let fitted = child.plan.as_ref().map(|plan| plan.compose(to_pixels * *transform));
                (*transform, fitted.unwrap_or_else(|| Arc::clone(&child.recording)))
            }))),
        };
        let content = self.contents.iter().fold(content, |content, known| known.shared(content));
        let mut wrapping = self.wrapping.clone();
        if let Some(Some(clip)) = &mut wrapping.clip
            && let Some(stretch) = self.stretch(clip.bounds, to_pixels)
        {
            (clip.bounds, clip.transform) = (clip.bounds.transformed(stretch), stretch * clip.transform);
        }
        wrapping.around(content)
    }

    /// With nothing snapped, and without the clips that snapping can bring content into.
    pub fn unclipped(&self) -> Arc<Recording> {
        let content = match &self.inside {
            Inside::Scene(scene) => Arc::clone(scene),
            Inside::Children(children) => Arc::new(placed(children.iter().map(|(transform, child)| {
                (
                    *transform,
                    child.plan.as_deref().map_or_else(|| Arc::clone(&child.recording), Self::unclipped),
                )
            }))),
        };
        let mut wrapping = self.wrapping.clone();
        wrapping.clip = None;
        wrapping.around(content)
    }

    /// What snaps a box, in the chunk's own coordinates. `None` if the box stays as it is.
    fn stretch(&self, bounds: Bounds, to_pixels: Affine) -> Option<Affine> {
        let plain = Placement::new(to_pixels, true);
        let snapped = plain.snapped(bounds, self.snapping);
        let whole = |it: Placement| it.local.then_translate(it.offset);
        (whole(snapped) != whole(plain))
            .then(|| to_pixels.inverse() * whole(snapped))
            .filter(Affine::is_finite)
    }
}

/// What a drawing has given lately, the newest first.
#[derive(Clone)]
pub(super) struct Fitting {
    /// `None` if nothing snaps inside the drawing.
    pub plan: Option<Arc<Plan>>,
    fits: RefCell<Vec<(Affine, Measured)>>,
}

impl Fitting {
    pub fn new(plan: Option<Arc<Plan>>) -> Box<Self> {
        Box::new(Self { plan, fits: RefCell::default() })
    }

    /// Makes the latest fits of the same chunk's drawing from before an edit again.
    pub fn renew(&self, recording: &Arc<Recording>, earlier: &Self) {
        for &(local, _) in earlier.fits.borrow().iter().take(RENEWED_FITS).rev() {
            self.under(recording, local);
        }
    }

    /// The drawing for a placement whose `local` is this. `recording` is the drawing before it is fitted.
    pub fn under(&self, recording: &Arc<Recording>, local: Affine) -> Measured {
        let mut fits = self.fits.borrow_mut();
        let known = fits.iter().position(|fit| fit.0 == local).map(|index| fits.remove(index));
        let fit = known.unwrap_or_else(|| {
            let composed = self.plan.as_ref().map(|plan| plan.compose(local));
            (local, Measured::as_it_is(composed.as_ref().unwrap_or(recording).fitted(local)))
        });
        fits.truncate(MAX_FITS - 1);
        fits.insert(0, fit);
        fits[0].1.clone()
    }
}
