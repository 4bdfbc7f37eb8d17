//! Finds the image that stands for one of vello's, so that equal draws compare equal from frame to frame.
//!
//! An image reads its blob in place. A blob is first looked up by its id, and then by its pixels, because vello makes a
//! new blob each time that it draws a bitmap emoji. One table serves the process and keeps nothing alive, so an image
//! keeps its identity for as long as any scene or importer has it.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use parking_lot::Mutex;
use vello::peniko::{ImageAlphaType, ImageData, ImageFormat, WeakBlob};

use crate::base::error::{Result, ensure, error};
use crate::base::pixels::{AlphaMode, BYTES_PER_PIXEL, PixelFormat};
use crate::image::{Image, ImageBuffer, WeakImage};

/// The width, the height, the format and the alpha type, with which a blob is read.
type Layout = [u32; 4];

/// A blob's id and its layout.
type Name = (u64, Layout);

fn name_of(image: &ImageData) -> Name {
    (image.data.id(), [image.width, image.height, image.format as u32, image.alpha_type as u32])
}

/// An image that is no longer drawn stays for at most this many imports.
const KEPT_IMPORTS: u64 = 1024;

/// One importer's images.
#[derive(Default)]
pub(super) struct Images {
    /// By the blob's id.
    overrides: HashMap<u64, Override>,
    /// An image stays while the host has its blob, so that one which comes back is not uploaded again.
    kept: HashMap<Name, Kept>,
    /// How many imports have ended.
    imports: u64,
}

struct Override {
    image: Image,
    last_import: Option<u64>,
}

struct Kept {
    found: Found,
    blob: WeakBlob<u8>,
    last_import: u64,
}

#[derive(Clone)]
struct Found {
    image: Image,
    /// The id of the blob that the image reads.
    source: u64,
}

impl Images {
    pub fn set_override(&mut self, image: &ImageData, replacement: Option<Image>) {
        match replacement {
            Some(replacement) => {
                self.overrides.insert(image.data.id(), Override { image: replacement, last_import: None })
            }
            None => self.overrides.remove(&image.data.id()),
        };
    }

    /// `None` for an image without pixels.
    pub fn find(&mut self, image: &ImageData) -> Result<Option<Image>> {
        if image.width == 0 || image.height == 0 {
            return Ok(None);
        }
        let name = name_of(image);
        if let Some(it) = self.overrides.get_mut(&name.0) {
            it.last_import = Some(self.imports);
            return Ok(Some(it.image.clone()));
        }
        if let Some(kept) = self.kept.get_mut(&name) {
            kept.last_import = self.imports;
            return Ok(Some(kept.found.image.clone()));
        }
        let found = find_in_process(image)?;
        let blob = image.data.downgrade();
        self.kept.insert(name, Kept { found: found.clone(), blob, last_import: self.imports });
        Ok(Some(found.image))
    }

    /// Whether the last import drew the override of the blob with this id.
    pub fn drew_override(&self, id: u64) -> bool {
        self.overrides.get(&id).and_then(|it| it.last_import).is_some_and(|last| last + 1 == self.imports)
    }

    pub fn end_import(&mut self) {
        self.kept.retain(|&(id, _), kept| {
            let age = self.imports - kept.last_import;
            // A host may wrap the same bytes in a new blob for each frame. Those blobs share one count of handles.
            if kept.found.source != id {
                return age == 0;
            }
            // The count includes the handle made here, and the image's.
            age < KEPT_IMPORTS && kept.blob.upgrade().is_some_and(|blob| blob.strong_count() > 2)
        });
        self.imports += 1;
    }
}

static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Table {
    by_name: HashMap<Name, Entry>,
    /// By the hash of the pixels.
    by_pixels: HashMap<(u64, Layout), Entry>,
    /// The size of `by_name` at which both maps are next swept.
    next_sweep: usize,
}

/// An image, and the blob that it reads.
struct Entry {
    image: WeakImage,
    source: u64,
    blob: WeakBlob<u8>,
}

impl Entry {
    fn new(found: &Found, image: &ImageData) -> Self {
        Self { image: found.image.downgrade(), source: found.source, blob: image.data.downgrade() }
    }

    fn found(&self) -> Option<Found> {
        Some(Found { image: self.image.upgrade()?, source: self.source })
    }

    fn is_alive(&self) -> bool {
        self.image.is_alive() && self.blob.upgrade().is_some()
    }
}

/// The pixels are hashed and compared outside the table's lock.
fn find_in_process(image: &ImageData) -> Result<Found> {
    let name @ (_, layout) = name_of(image);
    if let Some(found) = TABLE.lock().by_name.get(&name).and_then(Entry::found) {
        return Ok(found);
    }
    let hasher = TABLE.lock().by_pixels.hasher().clone();
    let pixels = (hasher.hash_one(image.data.data()), layout);
    let candidate =
        TABLE.lock().by_pixels.get(&pixels).and_then(|entry| entry.found().zip(entry.blob.upgrade()));
    let equal = candidate.filter(|(_, blob)| blob.data() == image.data.data());
    if let Some((found, _)) = equal {
        return Ok(found);
    }
    let found = Found { image: lend(image)?, source: name.0 };
    let mut table = TABLE.lock();
    table.by_pixels.insert(pixels, Entry::new(&found, image));
    table.by_name.insert(name, Entry::new(&found, image));
    if table.by_name.len() >= table.next_sweep {
        table.by_name.retain(|_, entry| entry.is_alive());
        table.by_pixels.retain(|_, entry| entry.is_alive());
        table.next_sweep = 2 * table.by_name.len();
    }
    Ok(found)
}

fn lend(image: &ImageData) -> Result<Image> {
    let ImageData { ref data, width, height, .. } = *image;
    ensure!(
        !data.is_empty(),
        InvalidData,
        "its image has no pixels; if it stands for a texture, override it"
    );
    let format = match image.format {
        ImageFormat::Rgba8 => PixelFormat::Rgba8,
        ImageFormat::Bgra8 => PixelFormat::Bgra8,
        other => return Err(error!(Unsupported, "its image has the format {other:?}")),
    };
    // An opaque image takes half the memory on the GPU, and hides what is under it.
    let is_opaque = data.data().as_chunks::<BYTES_PER_PIXEL>().0.iter().all(|pixel| pixel[3] == u8::MAX);
    let alpha = match image.alpha_type {
        _ if is_opaque => AlphaMode::Opaque,
        ImageAlphaType::Alpha => AlphaMode::Straight,
        ImageAlphaType::AlphaPremultiplied => AlphaMode::Premultiplied,
    };
    Image::from_buffer(
        width,
        height,
        ImageBuffer { format, ..ImageBuffer::new(Arc::new(data.clone()), alpha) },
    )
}
