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
    /// A pattern's tile, and its size in pixels.
    Pattern(Arc<Drawn>, Rect),
    /// A filtered layer, and the position of the chunk's window in the layer's pixels.
    Filtered(Arc<Drawn>, Vec2),
    /// What lies under the record, filtered. It has the transform to the backdrop's pixels, and the position of the
    /// chunk's window in those pixels.
    Backdrop(Filter, Affine, Vec2),
    /// The host's frame under an overlay.
    Host,
}

impl Raster {
    /// Grows whenever an image that it shows is updated.
    pub fn moment(&self) -> u64 {
        match self {
            Self::Image(image, _) => image.moment(),
            Self::Pattern(drawn, _) | Self::Filtered(drawn, _) => drawn.moment(),
            Self::Backdrop(..) | Self::Host => 0,
        }
    }
}

/// A recording that is painted into pixels of its own.
#[derive(Clone, Debug)]
pub(crate) struct Drawn {
    pub content: Arc<Recording>,
    pub filter: Option<Filter>,
    /// Set if the pixels are the side input of this node of the filter, and not its result.
    pub side: Option<u32>,
    /// From the recording to those pixels.
    pub transform: Affine,
    /// The images that the recording draws.
    pub images: Vec<Image>,
}

impl Drawn {
    /// The moment of the last update of any image that the recording draws.
    pub fn moment(&self) -> u64 {
        self.images.iter().map(Image::moment).max().unwrap_or(0)
    }

    pub fn new(content: &Arc<Recording>, filter: Option<&Filter>, transform: Affine) -> Arc<Self> {
        Arc::new(Self {
            content: Arc::clone(content),
            filter: filter.cloned(),
            side: None,
            transform,
            images: [content]
                .into_iter()
                .chain(filter.into_iter().flat_map(Filter::pictures))
                .flat_map(|it| it.images())
                .collect(),
        })
    }
}
