//! `touchup_scene_*`: its life, its layers and transforms, and scenes inside it.

use std::sync::Arc;

use parking_lot::Mutex;

use super::blend::{TouchupBlendMode, TouchupMaskMode};
use super::filter::TouchupFilter;
use super::path::{TouchupFillRule, TouchupPath};
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{
    Out, check_not_zeroed, check_reserved, growable, read_options_maybe_zeroed,
};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupBounds, TouchupTransform};
use crate::{Clip, Layer, Mask, Path, Scene};

/// A recorded drawing. It needs no renderer.
///
/// Ownership: the host's, until `touchup_scene_destroy`. Whatever takes a scene takes a cheap
/// snapshot, with open layers and transforms closed, so the scene can be drawn on, cleared or destroyed at once.
///
/// Threads: any. Calls on one scene take turns; different scenes are recorded in parallel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupScene {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

pub(crate) type SharedScene = Arc<Mutex<Scene>>;

impl TouchupScene {
    /// Leaves no lock held, so that a scene can be drawn into itself.
    pub(crate) fn snapshot(self, argument: &str) -> Outcome<Scene> {
        Ok(self.get(argument)?.lock().clone())
    }

    /// `draw` must use no handle.
    #[inline(always)]
    pub(crate) fn record(self, draw: impl FnOnce(&mut Scene) -> crate::Result<()>) -> Outcome {
        Ok(self.with(
            "scene",
            #[inline(always)]
            |scene| draw(&mut scene.lock()),
        )??)
    }
}

/// A layer is filtered, masked, faded, and blended within its clip. Start from
/// TOUCHUP_LAYER_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupLayerOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// Fades the layer as one picture, from 0 to 1. Default: 1.
    pub alpha: f32,
    /// The TouchupFillRule of `clip`. Default: non-zero.
    pub clip_rule: u32,
    /// Only what lies inside this shows. Default: the null handle, for no clip.
    pub clip: TouchupPath,
    /// From the coordinates of `clip` to the scene's. Default: identity.
    pub clip_transform: TouchupTransform,
    /// A TouchupBlendMode. An operator such as copy acts on the whole clip. Default: normal.
    pub blend: u32,
    /// The TouchupMaskMode of `mask`. Default: alpha.
    pub mask_mode: u32,
    /// The layer shows through a snapshot of this. Default: the null handle, for no mask.
    pub mask: TouchupScene,
    /// What is done to the layer's pixels. Default: the null handle.
    pub filter: TouchupFilter,
    /// What is done first to the pixels under the layer, within its clip. Default: the null handle.
    pub backdrop: TouchupFilter,
    /// 1 hides what lies under the layer from blends and backdrops inside it, as fading, blending,
    /// masking and filtering do anyway. Default: 0.
    pub isolate: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupLayerOptions, "TOUCHUP_LAYER_OPTIONS_INIT", {
    alpha: 1.0,
    clip_rule: TouchupFillRule::NonZero as u32,
    clip: TouchupPath::default(),
    clip_transform: TouchupTransform::default(),
    blend: TouchupBlendMode::Normal as u32,
    mask_mode: TouchupMaskMode::Alpha as u32,
    mask: TouchupScene::default(),
    filter: TouchupFilter::default(),
    backdrop: TouchupFilter::default(),
    isolate: 0,
    reserved: 0,
}, telltales: [clip_transform, alpha]);

/// What `touchup_scene_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupSceneInfo {
    /// 1 if nothing is recorded.
    pub empty: u32,
    /// A rectangle that holds all that the scene draws; zeros if it draws nothing.
    pub bounds: TouchupBounds,
}

unsafe fn hand_over(scene: Scene, out_scene: *mut TouchupScene) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { Out::new(out_scene, "out_scene") }?.write(TouchupScene::register(Arc::new(Mutex::new(scene))))
}

/// Creates an empty scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_create(out_scene: *mut TouchupScene) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Scene::new(), out_scene) })
}

/// Creates a scene that starts as a snapshot of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_clone(
    scene: TouchupScene,
    out_scene: *mut TouchupScene,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(scene.snapshot("scene")?, out_scene) })
}

/// Destroys the scene. Snapshots of it stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_destroy(scene: TouchupScene) -> TouchupStatus {
    guard(|| scene.release("scene").map(drop))
}

/// Empties the scene, to record it anew in the same memory. Snapshots of it stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_clear(scene: TouchupScene) -> TouchupStatus {
    guard(|| {
        scene.get("scene")?.lock().clear();
        Ok(())
    })
}

/// Reports the bounds. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_get_info(
    scene: TouchupScene,
    out_info: *mut TouchupSceneInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let scene = scene.snapshot("scene")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(TouchupSceneInfo {
            empty: scene.is_empty().into(),
            bounds: scene.bounds().map(Into::into).unwrap_or_default(),
        })
    })
}

/// Opens a layer, which holds all that is drawn until its `touchup_scene_pop_layer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_push_layer(
    scene: TouchupScene,
    options: *const TouchupLayerOptions,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { read_options_maybe_zeroed(options) }?;
        let rule = TouchupFillRule::decode(options.clip_rule, "options.clip_rule")?;
        let transform = options.clip_transform.into();
        let clip = options.clip.get_optional("options.clip")?.map(|path| Clip { path, rule, transform });
        check_reserved(options.reserved, "options")?;
        let mask_mode = TouchupMaskMode::decode(options.mask_mode, "options.mask_mode")?;
        let layer = Layer {
            clip,
            alpha: options.alpha,
            blend: TouchupBlendMode::decode(options.blend, "options.blend")?,
            mask: options.mask.get_optional("options.mask")?.map(|mask| Mask::new(&mask.lock(), mask_mode)),
            filter: options.filter.get_optional("options.filter")?,
            backdrop: options.backdrop.get_optional("options.backdrop")?,
            is_isolated: options.isolate != 0,
        };
        // Last, so that a bad handle is still reported by its own status.
        check_not_zeroed(&options, "options")?;
        scene.record(|scene| scene.push_layer(layer))
    })
}

/// Opens a layer that only clips to a rectangle.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_push_clip_rect(scene: TouchupScene, rect: TouchupBounds) -> TouchupStatus {
    guard(|| scene.record(|scene| scene.push_layer(Layer::clipped(Clip::new(Path::rect(rect.into())?)))))
}

/// Closes the newest open layer.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_pop_layer(scene: TouchupScene) -> TouchupStatus {
    guard(|| scene.record(Scene::pop_layer))
}

/// Applies a transform to all that is drawn until its `touchup_scene_pop_transform`, inside any that
/// are open already. Transforms and layers nest: the one that was pushed last is popped first.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_push_transform(
    scene: TouchupScene,
    transform: TouchupTransform,
) -> TouchupStatus {
    guard(|| scene.record(|scene| scene.push_transform(transform.into())))
}

/// Closes the newest open transform.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_pop_transform(scene: TouchupScene) -> TouchupStatus {
    guard(|| scene.record(Scene::pop_transform))
}

/// Reports the product of the open transforms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_get_transform(
    scene: TouchupScene,
    out_transform: *mut TouchupTransform,
) -> TouchupStatus {
    guard(|| {
        let transform = scene.get("scene")?.lock().transform();
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_transform, "out_transform") }?.write(transform.into())
    })
}

/// Draws a snapshot of `source`, without copying its contents.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_draw_scene(
    scene: TouchupScene,
    source: TouchupScene,
    transform: TouchupTransform,
) -> TouchupStatus {
    guard(|| {
        let source = source.snapshot("source")?;
        scene.record(|scene| scene.draw_scene(&source, transform.into()))
    })
}

/// Reports the width and height of its page, as an SVG has one, or two zeros if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_get_size(
    scene: TouchupScene,
    out_width: *mut f64,
    out_height: *mut f64,
) -> TouchupStatus {
    guard(|| {
        let [width, height] = scene.get("scene")?.lock().size().unwrap_or_default();
        // SAFETY: the caller keeps the pointer contract.
        let (out_width, out_height) =
            unsafe { (Out::new(out_width, "out_width")?, Out::new(out_height, "out_height")?) };
        out_width.write(width).and(out_height.write(height))
    })
}

/// Gives it a page from the origin, or with two zeros none. That changes no draw. It is encoded with the
/// scene, and cleared with it.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_set_size(scene: TouchupScene, width: f64, height: f64) -> TouchupStatus {
    guard(|| {
        Ok(scene.get("scene")?.lock().set_size(Some([width, height]).filter(|size| *size != [0.0; 2]))?)
    })
}
