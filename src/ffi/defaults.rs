//! Each initialiser macro as a function, for languages that cannot read C's macros.

use super::support::guard::guard;
use super::support::pointers::write_defaults;
use super::*;

/// Writes TOUCHUP_BATCH_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_batch_init(out: *mut TouchupBatch, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_BOX_SHADOW_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_box_shadow_options_init(
    out: *mut TouchupBoxShadowOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_CANVAS_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_options_init(
    out: *mut TouchupCanvasOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_CHUNK_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_chunk_options_init(
    out: *mut TouchupChunkOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_CLIP_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_clip_options_init(
    out: *mut TouchupClipOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_COLOR_TRANSFORM_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_color_transform_init(
    out: *mut TouchupColorTransform,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_CONVOLUTION_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_convolution_init(
    out: *mut TouchupConvolution,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_dmabuf_image_options_init(
    out: *mut TouchupDmabufImageOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_DMABUF_LAYOUT_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_dmabuf_layout_init(
    out: *mut TouchupDmabufLayout,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_DOCUMENT_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_document_options_init(
    out: *mut TouchupDocumentOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_EDGES_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_edges_init(out: *mut TouchupEdges, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_FILL_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_fill_options_init(
    out: *mut TouchupFillOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_FILTER_NODE_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_node_init(
    out: *mut TouchupFilterNode,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_FONT_COLLECTION_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_collection_options_init(
    out: *mut TouchupFontCollectionOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_GLYPH_RUN_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_glyph_run_init(out: *mut TouchupGlyphRun, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_GRADIENT_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_gradient_options_init(
    out: *mut TouchupGradientOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_IMAGE_DATA_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_data_init(
    out: *mut TouchupImageData,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_IMAGE_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_options_init(
    out: *mut TouchupImageOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_INSTANCES_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_instances_init(
    out: *mut TouchupInstances,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_LAYER_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_layer_options_init(
    out: *mut TouchupLayerOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_LIGHTING_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_lighting_init(out: *mut TouchupLighting, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_MESH_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_mesh_init(out: *mut TouchupMesh, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_MESH_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_mesh_options_init(
    out: *mut TouchupMeshOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_PARAGRAPH_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_options_init(
    out: *mut TouchupParagraphOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_PATH_DATA_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_data_init(out: *mut TouchupPathData, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_PLANAR_DATA_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_planar_data_init(
    out: *mut TouchupPlanarData,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_RENDER_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_render_options_init(
    out: *mut TouchupRenderOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_RENDERER_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_options_init(
    out: *mut TouchupRendererOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_STROKE_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_stroke_options_init(
    out: *mut TouchupStrokeOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_SVG_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_svg_options_init(
    out: *mut TouchupSvgOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_TARGET_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_options_init(
    out: *mut TouchupTargetOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_TEXT_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_text_options_init(
    out: *mut TouchupTextOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_TEXT_STYLE_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_text_style_init(
    out: *mut TouchupTextStyle,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_TILING_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_tiling_options_init(
    out: *mut TouchupTilingOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_TURBULENCE_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_turbulence_init(
    out: *mut TouchupTurbulence,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_VIEW_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_view_options_init(
    out: *mut TouchupViewOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_VULKAN_ACCESS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_vulkan_access_init(
    out: *mut TouchupVulkanAccess,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_VULKAN_DEVICE_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_vulkan_device_init(
    out: *mut TouchupVulkanDevice,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_vulkan_image_options_init(
    out: *mut TouchupVulkanImageOptions,
    out_size: usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}

/// Writes TOUCHUP_WINDOW_INIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_window_init(out: *mut TouchupWindow, out_size: usize) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { write_defaults(out, out_size) })
}
