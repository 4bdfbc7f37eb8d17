//! `touchup_scene_draw_image`, `touchup_scene_draw_nine_slice` and `touchup_scene_draw_sprites`.

use std::ptr;

use super::blend::TouchupBlendMode;
use super::image::{TouchupImage, TouchupSampling};
use super::instances::{TouchupInstances, gather};
use super::recording::TouchupScene;
use crate::base::color::check_opacity;
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Strided, check_reserved, growable, read_optional, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupBounds, TouchupColor, TouchupTransform};
use crate::{Affine, Color, ImageOptions, Insets, Instance, Sprite};

/// Start from TOUCHUP_IMAGE_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupImageOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupSampling. Default: bilinear.
    pub sampling: u32,
    /// From 0 to 1. Default: 1.
    pub opacity: f32,
    /// From the rectangle's coordinates to the scene's. Default: identity.
    pub transform: TouchupTransform,
    /// The rectangle of the image that is drawn. No pixel wholly outside it shows, at any scale.
    /// Default: NULL, for all.
    pub source: *const TouchupBounds,
    /// What the image's colours are multiplied by. Default: white.
    pub tint: TouchupColor,
    /// A TouchupBlendMode, which acts only within the rectangle. Default: normal.
    pub blend: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupImageOptions, "TOUCHUP_IMAGE_OPTIONS_INIT", {
    sampling: TouchupSampling::Bilinear as u32,
    opacity: 1.0,
    transform: TouchupTransform::default(),
    source: ptr::null(),
    tint: Color::WHITE.into(),
    blend: TouchupBlendMode::Normal as u32,
    reserved: 0,
}, telltales: [transform, opacity]);

/// A width for each side of a rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TouchupInsets {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl From<TouchupInsets> for Insets {
    fn from(TouchupInsets { left, top, right, bottom }: TouchupInsets) -> Self {
        Self { left, top, right, bottom }
    }
}

unsafe fn image_options(options: *const TouchupImageOptions) -> Outcome<ImageOptions> {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (options, source) = unsafe {
        let options = read_options(options)?;
        (options, read_optional(options.source))
    };
    check_reserved(options.reserved, "options")?;
    let tint = Color::from(options.tint);
    check_opacity(options.opacity, "opacity").and(tint.check("options.tint"))?;
    Ok(ImageOptions {
        source: source.map(Into::into),
        sampling: TouchupSampling::decode(options.sampling, "options.sampling")?,
        tint: Color { a: tint.a * options.opacity, ..tint },
        blend: TouchupBlendMode::decode(options.blend, "options.blend")?,
        transform: options.transform.into(),
    })
}

/// Draws an image, or a part of it, stretched over a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_image(
    scene: TouchupScene,
    image: TouchupImage,
    rect: TouchupBounds,
    options: *const TouchupImageOptions,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { image_options(options) }?;
        scene.record(|scene| scene.draw_image_with(&image, rect.into(), &options))
    })
}

/// Draws a panel without seams. `slices`, in the image's pixels, cut it into corners, edges and a
/// middle. The corners take the size of `borders`, which shrink together until they fit `rect`, and the
/// rest is stretched between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_nine_slice(
    scene: TouchupScene,
    image: TouchupImage,
    rect: TouchupBounds,
    slices: TouchupInsets,
    borders: TouchupInsets,
    options: *const TouchupImageOptions,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { image_options(options) }?;
        scene.record(|scene| {
            scene.draw_nine_slice(&image, rect.into(), slices.into(), borders.into(), &options)
        })
    })
}

/// Draws a rectangle of `atlas` for each instance. `sources` has as many elements as there are instances.
/// A sprite has its corner at the origin and a unit for each pixel, until its instance places it.
/// `options` apply to all, and their `source` must be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_sprites(
    scene: TouchupScene,
    atlas: TouchupImage,
    sources: *const TouchupBounds,
    source_stride: usize,
    instances: *const TouchupInstances,
    options: *const TouchupImageOptions,
) -> TouchupStatus {
    guard(|| {
        let atlas = atlas.get("atlas")?;
        // SAFETY: the caller keeps the pointer contract.
        let (sources, instances, options) = unsafe {
            let instances = gather(instances, Affine::IDENTITY)?;
            (
                Strided::new(sources, instances.len(), source_stride, "sources")?,
                instances,
                image_options(options)?,
            )
        };
        let sprites = sources.iter().zip(instances);
        let sprites = sprites.map(|(source, Instance { transform, color })| Sprite {
            source: source.into(),
            transform,
            color,
        });
        scene.record(|scene| scene.draw_sprites(&atlas, sprites, &options))
    })
}
