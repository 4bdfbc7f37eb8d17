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

/// A JPEG without the parts that tell of its camera, its place and its author, which nobody expects in a drawing. It has
/// its end marker, which some readers need.
#[cfg(feature = "svg")]
pub(super) fn without_metadata(jpeg: &[u8], orientation: Option<u16>, keeps_profile: bool) -> Vec<u8> {
    const START_OF_SCAN: u8 = 0xda;
    const END: u8 = 0xd9;
    let (mut kept, mut rest) = (jpeg[..2].to_vec(), &jpeg[2..]);
    if let Some(code @ 2..) = orientation {
        kept.extend(b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01");
        kept.extend(code.to_be_bytes().into_iter().chain([0; 6]));
    }
    loop {
        // A marker may have any number of fill bytes before it.
        while rest.starts_with(&[0xff; 2]) {
            rest = &rest[1..];
        }
        let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest else { break };
        let Some(segment) = rest.split_off(..2 + usize::from(u16::from_be_bytes([high, low]).max(2))) else {
            break;
        };
        // Of the applications' segments, only JFIF's, the profile's and Adobe's bear on the picture.
        let is = |name: &[u8]| segment[4..].starts_with(name);
        if marker < 0xe0 || is(b"JFIF\0") || is(b"Adobe") || (keeps_profile && is(b"ICC_PROFILE\0")) {
            kept.extend(segment);
        }
        if marker == START_OF_SCAN {
            break;
        }
    }
    // After the end, phones keep previews and videos. Only a later scan's tables can hold its two bytes by chance.
    let mut end = 0;
    while end < rest.len() {
        match rest[end..] {
            [0xff, END, ..] => rest = &rest[..end + 2],
            [0xff, 0xc4 | 0xdb, high, low, ..] => end += usize::from(u16::from_be_bytes([high, low])),
            _ => {}
        }
        end += 1;
    }
    kept.extend(rest.strip_suffix(&[0xff, END]).unwrap_or(rest));
    kept.extend([0xff, END]);
    kept
}
