//! Linux's dma-bufs, and the fences that order their use.
//!
//! A [`Buffer`] is a checked layout with descriptors of its own, and belongs to no device. The CPU maps it. For a GPU,
//! `import` makes Vulkan images of it, and `fences` passes sync files in and out. `formats` says what DRM's formats
//! hold, and `descriptor` makes the system's calls.

#[cfg_attr(not(target_os = "linux"), path = "absent.rs")]
mod descriptor;
mod fences;
mod formats;
mod import;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use self::descriptor::{Descriptor, Mapping};
pub(crate) use self::fences::{Fences, Release, sync_file};
pub use self::formats::DmabufFormat;
pub(crate) use self::formats::{Content, Format};
pub(crate) use self::import::Imported;
use crate::base::error::{Result, ensure, error};
use crate::base::pixels::{Pixels, check_named_rows};
use crate::geometry::Rect;
use crate::gpu::Device;
use crate::image::{PlaneData, check_size};

/// `DRM_FORMAT_MOD_LINEAR`.
const LINEAR: u64 = 0;
/// `DRM_FORMAT_MOD_INVALID`, which leaves the layout to the driver that made the buffer.
const IMPLICIT: u64 = (1 << 56) - 1;

pub(crate) const MAX_PLANES: usize = 4;

/// One plane of a dma-buf.
#[derive(Clone, Copy, Debug)]
pub struct DmabufPlane {
    /// The descriptor, which stays the caller's.
    pub fd: i32,
    /// The bytes before the plane.
    pub offset: u32,
    /// The bytes from one row to the next.
    pub stride: u32,
}

/// A dma-buf, as Wayland's `linux-dmabuf` and GBM describe one.
#[derive(Clone, Copy, Debug)]
pub struct DmabufLayout<'a> {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// DRM's code of four characters.
    pub format: u32,
    /// DRM's modifier.
    pub modifier: u64,
    /// As many as the format and the modifier have.
    pub planes: &'a [DmabufPlane],
}

/// Whether Touchup reads a buffer or writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Read,
    Write,
}

struct Plane {
    descriptor: Descriptor,
    offset: u32,
    stride: u32,
}

pub(crate) struct Buffer {
    /// Unique in the process.
    pub id: u64,
    pub size: Rect,
    pub format: Format,
    modifier: u64,
    planes: Vec<Plane>,
    /// One for each plane, once the CPU has used the buffer.
    mappings: Mutex<Vec<Mapping>>,
}

/// What a device takes, or with `None` the CPU.
pub(crate) fn formats(device: Option<&Device>) -> Vec<DmabufFormat> {
    let of_cpu = |format: Format| {
        let is_renderable = matches!(format.content, Content::Rgb(..));
        DmabufFormat { format: format.code, modifier: LINEAR, is_renderable }
    };
    match device {
        _ if !cfg!(target_os = "linux") => Vec::new(),
        Some(device) => import::formats(device),
        None => Format::all().map(of_cpu).collect(),
    }
}

impl Buffer {
    pub fn new(layout: &DmabufLayout) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let size = check_size(layout.width, layout.height)?;
        let format = Format::find(layout.format)?;
        let DmabufLayout { modifier, planes, .. } = *layout;
        ensure!(
            modifier != IMPLICIT,
            Unsupported,
            "modifier is DRM_FORMAT_MOD_INVALID; Touchup needs one that states the layout"
        );
        let (count, wanted) = (planes.len(), format.planes.len());
        // A modifier can give RGB more planes, as for compression. The driver knows how many.
        let most = if modifier != LINEAR && wanted == 1 { MAX_PLANES } else { wanted };
        ensure!(
            (wanted..=most).contains(&count),
            InvalidArgument,
            "planes has {count}; {format} takes {wanted}"
        );
        let own = |(index, &DmabufPlane { fd, offset, stride }): (usize, &DmabufPlane)| {
            let descriptor = Descriptor::of_dmabuf(fd, &format!("planes[{index}].fd"))?;
            Ok(Plane { descriptor, offset, stride })
        };
        let planes = planes.iter().enumerate().map(own).collect::<Result<_>>()?;
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let buffer = Self { id, size, format, modifier, planes, mappings: Mutex::default() };
        (0..count).try_for_each(|index| buffer.check_plane(index)).map(|()| buffer)
    }

    /// Checks that a plane's descriptor holds its rows. A tiled plane takes at least as much as a linear one.
    fn check_plane(&self, index: usize) -> Result<()> {
        let Plane { ref descriptor, offset, stride } = self.planes[index];
        let length = descriptor.length();
        ensure!(
            u64::from(offset) < length,
            BufferTooSmall,
            "planes[{index}].offset is {offset}, but its descriptor holds {length} bytes"
        );
        let Some((size, sample_bytes)) = self.format.content.plane(index, self.size) else { return Ok(()) };
        ensure!(stride > 0, InvalidArgument, "planes[{index}].stride is 0");
        let rest = usize::try_from(length - u64::from(offset)).unwrap_or(usize::MAX);
        check_named_rows(
            size,
            sample_bytes,
            (stride as usize, format_args!("planes[{index}].stride")),
            (rest, format_args!("from its offset on, planes[{index}].fd")),
        )
        .map(drop)
    }

    /// A read-only descriptor limits only mappings, so real drivers export buffers that way, and write them.
    fn check_writable(&self) -> Result<()> {
        let is_writable = self.planes.iter().all(|plane| plane.descriptor.is_writable());
        ensure!(is_writable, InvalidArgument, "dmabuf has a read-only descriptor, so it cannot be a target");
        Ok(())
    }

    pub fn check_mappable(&self) -> Result<()> {
        self.locked_mappings().map(drop)
    }

    /// Maps the planes, unless that has been done.
    fn locked_mappings(&self) -> Result<MutexGuard<'_, Vec<Mapping>>> {
        let modifier = self.modifier;
        ensure!(
            modifier == LINEAR,
            Unsupported,
            "modifier is {modifier:#x}; the CPU takes only linear dma-bufs"
        );
        let mut mappings = self.mappings.lock();
        if mappings.is_empty() {
            let mapped = self.planes.iter().map(|plane| plane.descriptor.map());
            *mappings = mapped.collect::<std::io::Result<_>>().map_err(|cause| {
                error!(Unsupported, "the dma-buf cannot be mapped into memory for the CPU: {cause}")
            })?;
        }
        Ok(mappings)
    }

    /// Waits for the fences, and gives the CPU the buffer's memory.
    pub fn map(&self, usage: Use, fences: Fences, timeout: Option<Duration>) -> Result<Mapped<'_>> {
        if usage == Use::Write {
            self.check_writable()?;
        }
        fences.wait(timeout)?;
        // Beginning an access waits for the implicit fences too, but without a timeout.
        self.fences(usage, None, timeout)?.wait(timeout)?;
        let mappings = self.locked_mappings()?;
        let mut mapped = Mapped { buffer: self, mappings, usage, begun: 0 };
        for plane in &self.planes {
            let begun = plane.descriptor.begin_access(usage);
            begun.map_err(|cause| error!(Io, "dmabuf cannot be made ready for the CPU: {cause}"))?;
            mapped.begun += 1;
        }
        Ok(mapped)
    }
}

/// A buffer while the CPU uses it.
pub(crate) struct Mapped<'a> {
    pub buffer: &'a Buffer,
    mappings: MutexGuard<'a, Vec<Mapping>>,
    usage: Use,
    /// The planes whose access must be ended.
    begun: usize,
}

impl Mapped<'_> {
    pub fn planes(&self) -> Vec<PlaneData<'_>> {
        let both = self.buffer.planes.iter().zip(self.mappings.iter());
        both.map(|(plane, mapping)| PlaneData {
            bytes: &mapping.bytes()[plane.offset as usize..],
            stride: plane.stride as usize,
        })
        .collect()
    }

    /// The rows of a buffer that is writable.
    pub fn pixels(&mut self) -> Pixels<'_> {
        let Plane { offset, stride, .. } = self.buffer.planes[0];
        Pixels::new(&mut self.mappings[0].bytes_mut()[offset as usize..], stride as usize)
    }
}

impl Drop for Mapped<'_> {
    fn drop(&mut self) {
        for plane in &self.buffer.planes[..self.begun] {
            plane.descriptor.end_access(self.usage);
        }
    }
}
