//! `touchup_scene_draw_mesh` and `touchup_path_create_mesh`.

use std::ffi::c_void;
use std::ptr;

use super::blend::TouchupBlendMode;
use super::image::{TouchupImage, TouchupSampling};
use super::paint::{Brush, TouchupExtend, TouchupPaint};
use super::path::{TouchupPath, hand_over};
use super::recording::TouchupScene;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{
    Strided, check_count, check_reserved, collect, growable, read_growable, read_options,
};
use crate::ffi::support::status::{Failure, Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupColor, TouchupPoint, TouchupTransform};
use crate::{Color, Image, Mesh, Point, Tiling, Vertex};

/// How a vertex's position is stored.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPositionType {
    /// Two floats.
    Float = 0,
    /// Two doubles: a TouchupPoint.
    Double = 1,
}
choices!(TouchupPositionType => TouchupPositionType { Float, Double });

/// How a vertex's colour is stored.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupColorType {
    /// Four bytes with straight alpha, as Dear ImGui has them.
    Rgba8 = 0,
    /// Four bytes with premultiplied alpha, as RmlUi has them. A colour above its alpha adds light.
    Rgba8Premultiplied = 1,
    /// A TouchupColor.
    Float = 2,
}
choices!(TouchupColorType => TouchupColorType { Rgba8, Rgba8Premultiplied, Float });

/// How an index is stored.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupIndexType {
    /// In 32 bits.
    Uint32 = 0,
    /// In 16 bits.
    Uint16 = 1,
}
choices!(TouchupIndexType => TouchupIndexType { Uint32, Uint16 });

/// Triangles from back to front, as the host's arrays. Start from TOUCHUP_MESH_INIT.
///
/// The call copies only the vertices from the least index to the greatest, so many draws can share
/// one large array. For an array of structs, point at the first one's fields and give its size as
/// each stride.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupMesh {
    /// Set by the initialiser.
    pub size: usize,
    /// The number of vertices.
    pub vertex_count: usize,
    /// Each vertex's position.
    pub positions: *const c_void,
    /// The stride of `positions`.
    pub position_stride: usize,
    /// Each vertex's place in the image, as two floats from 0 to 1. Read only if there is an image.
    pub uvs: *const c_void,
    /// The stride of `uvs`.
    pub uv_stride: usize,
    /// Each vertex's colour, which multiplies the image's. May be NULL.
    pub colors: *const c_void,
    /// The stride of `colors`.
    pub color_stride: usize,
    /// Three for each triangle, tightly packed.
    pub indices: *const c_void,
    /// The number of indices.
    pub index_count: usize,
    /// A TouchupPositionType. Default: float.
    pub position_type: u32,
    /// A TouchupColorType. Default: RGBA8.
    pub color_type: u32,
    /// A TouchupIndexType. Default: 32 bits.
    pub index_type: u32,
    /// Must be 0.
    pub reserved: u32,
    /// The colour of all, where `colors` is NULL. Default: white, which leaves the image as it is.
    pub color: TouchupColor,
}
growable!(TouchupMesh, "TOUCHUP_MESH_INIT", {
    vertex_count: 0,
    positions: ptr::null(),
    position_stride: 0,
    uvs: ptr::null(),
    uv_stride: 0,
    colors: ptr::null(),
    color_stride: 0,
    indices: ptr::null(),
    index_count: 0,
    position_type: TouchupPositionType::Float as u32,
    color_type: TouchupColorType::Rgba8 as u32,
    index_type: TouchupIndexType::Uint32 as u32,
    reserved: 0,
    color: Color::WHITE.into(),
});

/// Start from TOUCHUP_MESH_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupMeshOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// What the triangles show. Default: the null handle, for their colours alone.
    pub image: TouchupImage,
    /// The image's TouchupExtend. Default: pad.
    pub extend: u32,
    /// The image's TouchupSampling. Default: bilinear.
    pub sampling: u32,
    /// From the positions' coordinates to the scene's. Default: identity.
    pub transform: TouchupTransform,
    /// What the triangles show in place of an image, in the positions' coordinates. Their colours multiply
    /// it. Default: the null handle.
    pub paint: TouchupPaint,
    /// With 1, the outer edge is antialiased, and the triangles are blended as one picture. Default: 0.
    pub antialias: u32,
    /// A TouchupBlendMode, which acts only within the triangles. Default: normal.
    pub blend: u32,
}
growable!(TouchupMeshOptions, "TOUCHUP_MESH_OPTIONS_INIT", {
    image: TouchupImage::default(),
    extend: TouchupExtend::Pad as u32,
    sampling: TouchupSampling::Bilinear as u32,
    transform: TouchupTransform::default(),
    paint: TouchupPaint::default(),
    antialias: 0,
    blend: TouchupBlendMode::Normal as u32,
}, telltales: [transform, sampling]);

/// One property of each vertex, by its index.
type Column<T> = Box<dyn Fn(usize) -> T>;

impl TouchupMesh {
    unsafe fn column<Stored: Copy + 'static, T>(
        &self,
        first: *const c_void,
        stride: usize,
        argument: &str,
        convert: impl Fn(Stored) -> T + 'static,
    ) -> Outcome<Column<T>> {
        // SAFETY: the caller keeps the pointer contract, and drops the column before its call ends.
        let stored = unsafe { Strided::new(first.cast(), self.vertex_count, stride, argument) }?;
        Ok(Box::new(move |index| convert(stored.get(index).expect("the indices have been checked"))))
    }

    unsafe fn positions(&self) -> Outcome<Column<Point>> {
        let first = self.positions;
        let stride = self.position_stride;
        let name = "mesh.positions";
        // SAFETY: the caller keeps the pointer contract.
        unsafe {
            match TouchupPositionType::decode(self.position_type, "mesh.position_type")? {
                TouchupPositionType::Float => self.column(first, stride, name, widened),
                TouchupPositionType::Double => self.column(first, stride, name, TouchupPoint::into),
            }
        }
    }

    unsafe fn colors(&self) -> Outcome<Column<Color>> {
        let first = self.colors;
        let stride = self.color_stride;
        let name = "mesh.colors";
        let shared = self.color;
        let of_bytes = |[r, g, b, a]: [u8; 4]| Color::rgba8(r, g, b, a);
        // SAFETY: the caller keeps the pointer contract.
        unsafe {
            match TouchupColorType::decode(self.color_type, "mesh.color_type")? {
                _ if first.is_null() => Ok(Box::new(move |_| shared.into())),
                TouchupColorType::Rgba8 | TouchupColorType::Rgba8Premultiplied => {
                    self.column(first, stride, name, of_bytes)
                }
                TouchupColorType::Float => self.column(first, stride, name, TouchupColor::into),
            }
        }
    }

    unsafe fn indices(&self) -> Outcome<Vec<u32>> {
        let first = self.indices;
        let count = self.index_count;
        let name = "mesh.indices";
        // SAFETY: the caller keeps the pointer contract.
        let indices = unsafe {
            match TouchupIndexType::decode(self.index_type, "mesh.index_type")? {
                TouchupIndexType::Uint32 => collect(Strided::new(first.cast(), count, 0, name)?.iter(), name),
                TouchupIndexType::Uint16 => {
                    collect(Strided::<u16>::new(first.cast(), count, 0, name)?.iter().map(u32::from), name)
                }
            }
        }?;
        let count = self.vertex_count;
        if let Some(at) = indices.iter().position(|&index| index as usize >= count) {
            refuse!(InvalidArgument, "{name}[{at}] is {}, but there are {count} vertices", indices[at]);
        }
        Ok(indices)
    }

    unsafe fn read(&self, image: Option<(&Image, Tiling)>) -> Outcome<Mesh> {
        check_reserved(self.reserved, "mesh")?;
        check_count(self.vertex_count, "mesh.positions")?;
        // SAFETY: the caller keeps the pointer contract.
        let (position, color, uv, mut indices) = unsafe {
            let uv = image.map(|_| self.column(self.uvs, self.uv_stride, "mesh.uvs", widened));
            (self.positions()?, self.colors()?, uv.transpose()?, self.indices()?)
        };
        let first = indices.iter().copied().min().unwrap_or(0);
        let end = indices.iter().max().map_or(0, |last| last + 1);
        for index in &mut indices {
            *index -= first;
        }
        let vertices = (first as usize..end as usize).map(|index| Vertex {
            position: position(index),
            color: color(index),
            uv: uv.as_ref().map_or(Point::ZERO, |uv| uv(index)),
        });
        let is_premultiplied =
            self.color_type == TouchupColorType::Rgba8Premultiplied as u32 && !self.colors.is_null();
        Mesh::checked(collect(vertices, "mesh")?, indices, image, is_premultiplied)
            .map_err(Failure::from)
            .map_err(|cause| {
                let counted =
                    if first == 0 { String::new() } else { format!(" (vertices count from {first})") };
                Failure { message: cause.message + &counted, ..cause }
            })
    }
}

fn widened([x, y]: [f32; 2]) -> Point {
    Point::new(x.into(), y.into())
}

/// Draws triangles. A pixel belongs to the triangle that holds its centre, so neighbours meet without a
/// seam.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_mesh(
    scene: TouchupScene,
    mesh: *const TouchupMesh,
    options: *const TouchupMeshOptions,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (mesh, options) = unsafe { (read_growable(mesh, "mesh")?, read_options(options)?) };
        let image = options.image.get_optional("options.image")?;
        let tiling = Tiling::new(
            TouchupExtend::decode(options.extend, "options.extend")?,
            TouchupSampling::decode(options.sampling, "options.sampling")?,
        );
        // SAFETY: the contract covers the pointers inside a struct too.
        let mesh = unsafe { mesh.read(image.as_ref().map(|image| (image, tiling))) }?;
        let brush = Brush::new(options.paint, options.antialias, options.blend)?;
        scene.record(|scene| scene.fill_mesh(&mesh, brush.with(Color::WHITE)?, options.transform.into()))
    })
}

/// Creates the path around all that a mesh's triangles cover, by the non-zero rule. With it, a mesh can
/// be a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_mesh(
    mesh: *const TouchupMesh,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    guard(|| unsafe { hand_over(read_growable(mesh, "mesh")?.read(None)?.outline()?, out_path) })
}
