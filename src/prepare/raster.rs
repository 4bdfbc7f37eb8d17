//! Pixels that records read, and that a frame must have ready before it paints them.

use std::sync::Arc;

use kurbo::{Affine, Vec2};

use crate::filter::Filter;
use crate::geometry::Rect;
use crate::image::{Image, Level};
use crate::scene::Recording;

#[derive(Clone, Debug)]
pub(crate) enum Raster {
    Image(Image, Level),
    /// A tile of this size.
    Pattern(Arc<Drawn>, Rect),
    /// With the place of the chunk's window among its pixels.
    Filtered(Arc<Drawn>, Vec2),
    /// What lies under the record, filtered. With the transform to its pixels, and the window's place there.
    Backdrop(Filter, Affine, Vec2),
}

impl Raster {
    /// Grows whenever an image that it shows is updated.
    pub fn moment(&self) -> u64 {
        match self {
            Self::Image(image, _) => image.moment(),
            Self::Pattern(drawn, _) | Self::Filtered(drawn, _) => drawn.moment(),
            Self::Backdrop(..) => 0,
        }
    }
}

/// A recording that is painted into pixels of its own.
#[derive(Debug)]
pub(crate) struct Drawn {
    pub content: Arc<Recording>,
    pub filter: Option<Filter>,
    /// From the recording to those pixels.
    pub transform: Affine,
    /// Those that the recording draws.
    pub images: Vec<Image>,
}

impl Drawn {
    /// That of the last update of an image that it shows.
    pub fn moment(&self) -> u64 {
        self.images.iter().map(Image::moment).max().unwrap_or(0)
    }

    pub fn new(content: &Arc<Recording>, filter: Option<&Filter>, transform: Affine) -> Arc<Self> {
        Arc::new(Self {
            content: Arc::clone(content),
            filter: filter.cloned(),
            transform,
            images: content.images(),
        })
    }
}
