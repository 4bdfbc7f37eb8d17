//! Images from YUV and RGB565.

use std::ffi::c_void;
use std::ptr;

use super::color_space::TouchupColorSpace;
use super::image::TouchupImage;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TouchupRect;
use crate::{ChromaSiting, Image, PlanarData, PlanarFormat, PlaneData, YuvMatrix, YuvRange};

/// Layouts of opaque pixels, by DRM's names. Chroma has half the width and the height, rounded up.
/// Words of 16 bits are in the machine's byte order.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPlanarFormat {
    /// A plane of Y bytes, and one of Cb and Cr in turn.
    Nv12 = 0,
    /// The same in words, whose highest 10 bits count.
    P010 = 1,
    /// Planes of bytes for Y, Cb and Cr.
    Yuv420 = 2,
    /// One plane of words, with 5 bits of red at the top, 6 of green and 5 of blue.
    Rgb565 = 3,
}
choices!(TouchupPlanarFormat => PlanarFormat { Nv12, P010, Yuv420, Rgb565 });

/// The standard whose weights of red and blue make luma.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupYuvMatrix {
    /// HD video.
    Bt709 = 0,
    /// SD video and JPEG.
    Bt601 = 1,
    /// UHD video, with non-constant luminance.
    Bt2020 = 2,
}
choices!(TouchupYuvMatrix => YuvMatrix { Bt709, Bt601, Bt2020 });

/// Which codes are black and white.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupYuvRange {
    /// In 8 bits, luma runs from 16 to 235, and chroma from 16 to 240.
    Limited = 0,
    /// All codes are used.
    Full = 1,
}
choices!(TouchupYuvRange => YuvRange { Limited, Full });

/// Where a sample of chroma lies among its 2 x 2 pixels. The numbers are H.273's Chroma420SampleLocType.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupChromaSiting {
    /// Between the left two, as in MPEG-2 and H.264.
    Left = 0,
    /// Between all four, as in JPEG.
    Center = 1,
    /// On the top left one, as in BT.2020.
    TopLeft = 2,
    /// Between the top two.
    Top = 3,
    /// On the bottom left one.
    BottomLeft = 4,
    /// Between the bottom two.
    Bottom = 5,
}
choices!(TouchupChromaSiting => ChromaSiting { Left, Center, TopLeft, Top, BottomLeft, Bottom });

/// The rows of one plane, top row first.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupPlane {
    /// The top left sample.
    pub data: *const c_void,
    /// The bytes at `data`. The last row needs no padding.
    pub length: usize,
    /// The bytes from one row to the next, or 0 for rows without padding.
    pub stride: usize,
}

/// A whole picture in a TouchupPlanarFormat. Start from TOUCHUP_PLANAR_DATA_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupPlanarData {
    /// Set by the initialiser.
    pub size: usize,
    /// The planes, in the format's order.
    pub planes: *const TouchupPlane,
    /// As many as the format has.
    pub plane_count: usize,
    /// A TouchupPlanarFormat. Default: NV12.
    pub format: u32,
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
growable!(TouchupPlanarData, "TOUCHUP_PLANAR_DATA_INIT", {
    planes: ptr::null(),
    plane_count: 0,
    format: TouchupPlanarFormat::Nv12 as u32,
    matrix: TouchupYuvMatrix::Bt709 as u32,
    range: TouchupYuvRange::Limited as u32,
    siting: TouchupChromaSiting::Left as u32,
    color_space: TouchupColorSpace::default(),
    reserved: 0,
});

/// No format has more planes.
const MAX_PLANES: usize = 3;

unsafe fn with_planes<T>(
    data: *const TouchupPlanarData,
    work: impl FnOnce(&PlanarData) -> crate::Result<T>,
) -> Outcome<T> {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (data, given) = unsafe {
        let data = read_growable(data, "data")?;
        (data, pointers::borrow(data.planes, data.plane_count, MAX_PLANES, "data.planes")?)
    };
    pointers::check_reserved(data.reserved, "data")?;
    let mut planes = Vec::new();
    for (index, plane) in given.iter().enumerate() {
        // SAFETY: as above.
        let bytes = unsafe {
            pointers::borrow_bytes(plane.data.cast(), plane.length, &format!("data.planes[{index}].data"))
        }?;
        planes.push(PlaneData { bytes, stride: plane.stride });
    }
    Ok(work(&PlanarData {
        format: TouchupPlanarFormat::decode(data.format, "data.format")?,
        planes: &planes,
        matrix: TouchupYuvMatrix::decode(data.matrix, "data.matrix")?,
        range: TouchupYuvRange::decode(data.range, "data.range")?,
        siting: TouchupChromaSiting::decode(data.siting, "data.siting")?,
        color_space: data.color_space.decode("data.color_space")?,
    })?)
}

/// Creates an opaque image from a copy of the host's planes. P010 keeps 16 bits a channel, and the others 8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_from_planes(
    width: u32,
    height: u32,
    data: *const TouchupPlanarData,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        let out = Out::new(out_image, "out_image")?;
        out.write(TouchupImage::register(with_planes(data, |data| Image::from_planes(width, height, data))?))
    })
}

/// As `touchup_image_update_rects`, from planes. Chroma is interpolated, so up to 2 pixels around each
/// rectangle are copied too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_update_planes(
    image: TouchupImage,
    rects: *const TouchupRect,
    rect_count: usize,
    data: *const TouchupPlanarData,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        let (image, rects) = (image.get("image")?, pointers::rects(rects, rect_count, "rects")?);
        with_planes(data, |data| image.update_planes(rects, data))
    })
}
