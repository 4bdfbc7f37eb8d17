//! `touchup_dmabuf_*`, images from dma-bufs, and sync files.

use std::ptr;

use super::renderer::TouchupRenderer;
use crate::ffi::scene::color_space::TouchupColorSpace;
use crate::ffi::scene::image::TouchupImage;
use crate::ffi::scene::image_planes::{TouchupChromaSiting, TouchupYuvMatrix, TouchupYuvRange};
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, growable, read_growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TouchupRect;
use crate::interop::dmabuf::MAX_PLANES;
use crate::{DmabufImageOptions, DmabufLayout, DmabufPlane};

/// A dma-buf that a renderer has imported: a client's buffer, or an output's. Linux only.
///
/// Ownership: the host's, until `touchup_dmabuf_destroy`. It holds duplicates of the host's descriptors.
///
/// Threads: any number at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupDmabuf {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// A kind of dma-buf that a renderer takes as an image.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupDmabufFormat {
    /// DRM's code of four characters.
    pub format: u32,
    /// 1 if it can be a target too.
    pub renderable: u32,
    /// DRM's modifier.
    pub modifier: u64,
}

/// One plane of a dma-buf.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupDmabufPlane {
    /// The descriptor. It stays the host's, which may close it once the import has returned.
    pub fd: i32,
    /// The bytes before the plane.
    pub offset: u32,
    /// The bytes from one row to the next.
    pub stride: u32,
}

/// A dma-buf, as Wayland's linux-dmabuf and GBM describe one. Start from TOUCHUP_DMABUF_LAYOUT_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupDmabufLayout {
    /// Set by the initialiser.
    pub size: usize,
    /// The planes, in the format's order.
    pub planes: *const TouchupDmabufPlane,
    /// As many as the format and the modifier have.
    pub plane_count: usize,
    /// DRM's modifier. It cannot be DRM_FORMAT_MOD_INVALID. Default: linear.
    pub modifier: u64,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// DRM's code of four characters.
    pub format: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupDmabufLayout, "TOUCHUP_DMABUF_LAYOUT_INIT", {
    planes: ptr::null(),
    plane_count: 0,
    modifier: 0,
    width: 0,
    height: 0,
    format: 0,
    reserved: 0,
});

/// How to read a dma-buf into an image. Start from TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupDmabufImageOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A sync_file to wait for. It stays the host's, which may close it once the call has returned.
    /// Default: -1, for the buffer's implicit fences.
    pub wait_fd: i32,
    /// A TouchupYuvMatrix. Default: BT.709.
    pub matrix: u32,
    /// A TouchupYuvRange. Default: limited.
    pub range: u32,
    /// A TouchupChromaSiting. Default: left.
    pub siting: u32,
    /// What the RGB values mean. Default: zeros.
    pub color_space: TouchupColorSpace,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupDmabufImageOptions, "TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT", {
    wait_fd: -1,
    matrix: TouchupYuvMatrix::Bt709 as u32,
    range: TouchupYuvRange::Limited as u32,
    siting: TouchupChromaSiting::Left as u32,
    color_space: TouchupColorSpace::default(),
    reserved: 0,
});

pub(super) fn optional_fd(fd: i32) -> Option<i32> {
    (fd != -1).then_some(fd)
}

unsafe fn image_options(options: *const TouchupDmabufImageOptions) -> Outcome<DmabufImageOptions> {
    // SAFETY: the caller keeps the pointer contract.
    let options = unsafe { read_options(options) }?;
    pointers::check_reserved(options.reserved, "options")?;
    Ok(DmabufImageOptions {
        wait_fd: optional_fd(options.wait_fd),
        matrix: TouchupYuvMatrix::decode(options.matrix, "options.matrix")?,
        range: TouchupYuvRange::decode(options.range, "options.range")?,
        siting: TouchupChromaSiting::decode(options.siting, "options.siting")?,
        color_space: options.color_space.decode("options.color_space")?,
    })
}

/// Lists the formats and modifiers of the dma-bufs that a renderer takes. The CPU takes linear ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_dmabuf_formats(
    renderer: TouchupRenderer,
    out_formats: *mut TouchupDmabufFormat,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_formats, capacity, out_count, "out_formats") }?;
        out.write(renderer.dmabuf_formats().into_iter().map(|it| TouchupDmabufFormat {
            format: it.format,
            renderable: it.is_renderable.into(),
            modifier: it.modifier,
        }))
    })
}

/// Imports a dma-buf. That takes time, so do it once for each buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_dmabuf_import(
    renderer: TouchupRenderer,
    layout: *const TouchupDmabufLayout,
    out_dmabuf: *mut TouchupDmabuf,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
        let (layout, planes, out) = unsafe {
            let layout = read_growable(layout, "layout")?;
            let planes = pointers::borrow(layout.planes, layout.plane_count, MAX_PLANES, "layout.planes")?;
            (layout, planes, Out::new(out_dmabuf, "out_dmabuf")?)
        };
        pointers::check_reserved(layout.reserved, "layout")?;
        let plane = |&TouchupDmabufPlane { fd, offset, stride }: &_| DmabufPlane { fd, offset, stride };
        let planes = &planes.iter().map(plane).collect::<Vec<_>>();
        let TouchupDmabufLayout { width, height, format, modifier, .. } = layout;
        let imported = renderer.import_dmabuf(&DmabufLayout { width, height, format, modifier, planes })?;
        out.write(TouchupDmabuf::register(imported))
    })
}

/// Closes Touchup's descriptors. Frames and updates in flight still finish, and images keep their pixels.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_dmabuf_destroy(dmabuf: TouchupDmabuf) -> TouchupStatus {
    guard(|| dmabuf.release("dmabuf").map(drop))
}

/// Creates an image with a copy of a dma-buf's pixels. On the GPU back end they stay on the GPU, and only
/// that renderer can draw them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_from_dmabuf(
    dmabuf: TouchupDmabuf,
    options: *const TouchupDmabufImageOptions,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    guard(|| {
        let dmabuf = dmabuf.get("dmabuf")?;
        // SAFETY: the caller keeps the pointer contract.
        let (options, out) = unsafe { (image_options(options)?, Out::new(out_image, "out_image")?) };
        out.write(TouchupImage::register(dmabuf.to_image(&options)?))
    })
}

/// Copies `rects`, or everything for NULL with TOUCHUP_WHOLE_TARGET, into an image that was made from a
/// dma-buf of the same size and format. Up to 2 pixels around each rectangle of YUV are copied too.
///
/// The GPU does not wait. It leaves a fence on the buffer, and `touchup_renderer_create_sync_file` gives
/// another, for explicit synchronisation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_update_dmabuf(
    image: TouchupImage,
    dmabuf: TouchupDmabuf,
    rects: *const TouchupRect,
    rect_count: usize,
    options: *const TouchupDmabufImageOptions,
) -> TouchupStatus {
    guard(|| {
        let (image, dmabuf) = (image.get("image")?, dmabuf.get("dmabuf")?);
        // SAFETY: the caller keeps the pointer contract.
        let (rects, options) =
            unsafe { (pointers::rects(rects, rect_count, "rects")?, image_options(options)?) };
        Ok(dmabuf.update_image(&image, rects, &options)?)
    })
}

/// Creates a sync_file that is signalled once all frames and updates so far are complete. KMS can wait on
/// it. The host owns it, and closes it.
///
/// The CPU has none to give, nor have some drivers. The call then waits, and gives -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_create_sync_file(
    renderer: TouchupRenderer,
    out_fd: *mut i32,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_fd, "out_fd") }?.write(renderer.sync_file()?.unwrap_or(-1))
    })
}
