//! The file that an image was decoded from, which stands for its pixels until it is updated.

use std::sync::Arc;

use super::Image;

#[derive(Clone)]
pub(crate) struct ImageFile {
    pub bytes: Arc<Vec<u8>>,
    /// Whether it is a JPEG that needs no turning and no conversion of its colours, so that any reader shows it alike.
    pub is_plain_jpeg: bool,
}

impl Image {
    pub(crate) fn file(&self) -> Option<ImageFile> {
        self.0.state.lock().file.clone()
    }

    /// Keeps a file, if it is smaller than the pixels.
    #[cfg(feature = "svg")]
    pub(super) fn with_file(self, file: ImageFile) -> Self {
        self.0.state.lock().file = ((file.bytes.len() as u64) < 4 * self.size().area()).then_some(file);
        self
    }

    /// What its pixels and its file take in host memory.
    pub(crate) fn memory_bytes(&self) -> usize {
        let state = self.0.state.lock();
        let pixel_bytes = usize::from(self.has_pixels()) * if state.whole.is_wide() { 8 } else { 4 };
        pixel_bytes * self.size().area() as usize + state.file.as_ref().map_or(0, |file| file.bytes.len())
    }
}

/// A JPEG without the segments that tell of its camera, its place and its author, which nobody expects in a drawing.
#[cfg(feature = "svg")]
pub(super) fn without_metadata(jpeg: &[u8], orientation: Option<u16>) -> Vec<u8> {
    const START_OF_SCAN: u8 = 0xda;
    let (mut kept, mut rest) = (jpeg[..2].to_vec(), &jpeg[2..]);
    if let Some(code @ 2..) = orientation {
        kept.extend(b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01");
        kept.extend(code.to_be_bytes().into_iter().chain([0; 6]));
    }
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
        && let Some(segment) = rest.split_off(..2 + usize::from(u16::from_be_bytes([high, low])))
    {
        // Of the applications' segments, JFIF's, the profile's and Adobe's bear on the colours.
        if matches!(marker, 0..=0xe0 | 0xe2 | 0xee) {
            kept.extend(segment);
        }
    }
    kept.extend(rest);
    kept
}
