//! The committed header against the Rust that it comes from. The C tests are in `tests/c`.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::io::Write as _;
use std::mem::offset_of;
use std::process::{Command, Stdio};

use touchup::ffi::*;

const HEADER: &str = include_str!("../include/touchup.h");

#[test]
fn the_committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/touchup.h"));
    assert!(HEADER == generated, "include/touchup.h is stale: run `make header`");
}

#[test]
fn each_status_has_the_name_that_the_header_gives_it() {
    let statuses = HEADER.lines().map(str::trim).filter(|line| line.starts_with("TOUCHUP_STATUS_"));
    let mut count = 0;
    for (name, number) in statuses.map(|line| line.trim_end_matches(',').split_once(" = ").unwrap()) {
        // SAFETY: a status's name is a static C string.
        let reported = unsafe { CStr::from_ptr(touchup_status_name(number.parse().unwrap())) };
        assert_eq!(reported.to_str(), Ok(name));
        count += 1;
    }
    assert_eq!(count, TouchupStatus::Cancelled as u32 + 1);
}

struct Struct {
    name: &'static str,
    size: usize,
    alignment: usize,
    fields: Vec<Field>,
}

struct Field {
    name: &'static str,
    offset: usize,
    /// Its value in the struct's `Default`.
    bytes: Vec<u8>,
}

impl Struct {
    /// The macro that goes with a struct that starts with its size.
    fn initialiser(&self) -> Option<String> {
        let words = self.name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c)]);
        let name: String = words.flatten().skip(1).collect();
        (self.fields[0].name == "size").then(|| format!("{}_INIT", name.to_uppercase()))
    }
}

fn bytes_of<T>(field: &T) -> Vec<u8> {
    // SAFETY: no type that the header uses as a field has padding.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(field).cast::<u8>(), size_of::<T>()) }.to_vec()
}

macro_rules! structs {
    ($($name:ident { $($field:ident)* })*) => {
        [$(Struct {
            name: stringify!($name),
            size: size_of::<$name>(),
            alignment: align_of::<$name>(),
            fields: {
                // The pattern has no `..`, so a field that is missing here does not compile.
                let $name { $($field),* } = $name::default();
                vec![$(Field { name: stringify!($field), offset: offset_of!($name, $field), bytes: bytes_of(&$field) }),*]
            },
        }),*]
    };
}

fn rust_structs() -> Vec<Struct> {
    Vec::from(structs! {
        TouchupBatch { size count verb_counts colors color_stride widths width_stride color edges seamless reserved }
        TouchupBounds { x0 y0 x1 y1 }
        TouchupBoxShadowOptions { size transform blend hollow radii offset spread }
        TouchupCanvas { id }
        TouchupCanvasInfo { width height background view }
        TouchupCanvasOptions { size background format alpha color_space blend_space }
        TouchupChunk { id }
        TouchupChunkInfo { parent transform opacity visible blend has_filter snapped projection has_perspective to_canvas host_id hittable is_group isolated }
        TouchupChunkOptions { size parent transform }
        TouchupClipOptions { size rule transform }
        TouchupColor { r g b a }
        TouchupColorSpace { transfer primaries white_nits }
        TouchupColorTransform { size before before_count matrix table table_side after after_count }
        TouchupConvolution { size kernel columns rows target_x target_y divisor bias edges keep_alpha }
        TouchupCornerRadii { top_left top_right bottom_right bottom_left }
        TouchupDmabuf { id }
        TouchupDmabufFormat { format renderable modifier }
        TouchupDmabufImageOptions { size wait_fd matrix range siting color_space reserved }
        TouchupDmabufLayout { size planes plane_count modifier width height format reserved }
        TouchupDmabufPlane { fd offset stride }
        TouchupDocument { id }
        TouchupDocumentOptions { size resolution dpi }
        TouchupEdges { size colors color_stride widths width_stride width color options }
        TouchupExport { fd bytes device_uuid driver_uuid }
        TouchupExportedSemaphores { ready_fd done_fd }
        TouchupFillOptions { size rule transform paint antialias blend }
        TouchupFilter { id }
        TouchupFilterNode {
            size primitive linear input bottom inputs input_count sigma offset color matrix k blend has_region
            region radius scale channel_x channel_y tile picture convolution functions turbulence lighting
        }
        TouchupFont { id }
        TouchupFontAxis { tag min_value default_value max_value value }
        TouchupFontCollection { id }
        TouchupFontCollectionOptions { size system_fonts reserved }
        TouchupFontInfo { glyph_count index has_color hinted_size contrast }
        TouchupFontMetrics { ascent descent line_gap }
        TouchupFontSetting { tag value }
        TouchupFrame { id }
        TouchupFrameInfo { submission_id damage_count damage_pixels full waited profiled presented }
        TouchupFrameMetrics {
            tracked_chunks upload_in_flight_bytes pending_frame_submissions has_completion_timestamp
            last_submission_id submission_timestamp_ns completion_timestamp_ns derived_cache_gpu_bytes
            derived_cache_peak_gpu_bytes physical_buffer_bytes physical_texture_bytes physical_total_bytes
            physical_peak_bytes intermediate_pixels
        }
        TouchupGlyph { id position }
        TouchupGlyphRun { size count ids id_stride positions position_stride }
        TouchupHit { found chunk tag index }
        TouchupGradientOptions { size extend premultiplied transform dither reserved }
        TouchupImage { id }
        TouchupImageData { size pixels length stride format alpha color_space reserved }
        TouchupPlane { data length stride }
        TouchupPlanarData { size planes plane_count format matrix range siting color_space reserved }
        TouchupImageInfo { width height }
        TouchupImageOptions { size sampling opacity transform source tint blend reserved }
        TouchupInsets { left top right bottom }
        TouchupInstances {
            size count transforms transform_stride scales scale_stride positions position_stride colors
            color_stride color edges
        }
        TouchupLayerOptions {
            size alpha clip_rule clip clip_transform blend mask_mode mask filter backdrop isolate reserved
        }
        TouchupLighting { size light height strength shininess azimuth elevation position target cone focus reserved }
        TouchupMesh {
            size vertex_count positions position_stride uvs uv_stride colors color_stride indices index_count
            position_type color_type index_type reserved color
        }
        TouchupMeshOptions { size image extend sampling transform paint antialias blend }
        TouchupOffscreenRenderTiming {
            damage_setup_us vello_submit_us copy_submit_us settle_wait_us full_attempts sparse_submissions
            damage_target_creations sparse_fine_tiles sparse_written_pixels coarse_prefix_pixels
            sparse_coarse_active_bins_submissions sparse_coarse_adaptive_submissions
            sparse_coarse_adaptive_dense_submissions sparse_coarse_native_bins
            sparse_coarse_selected_native_bins sparse_path_tile_bounds_submissions
            sparse_path_tile_bounds_tiles sparse_coarse_opaque_prune_submissions sparse_solid_fuse_submissions
            sparse_segment_row_mask_submissions canonical_segment_order_sparse_selected_attempts
            canonical_segment_order_full_selected_attempts area_ppt8_sparse_selected_attempts
            area_ppt8_full_selected_attempts clip_single_group_sparse_selected_attempts
            clip_single_group_full_selected_attempts sparse_fine_quad_skip_submissions
            sparse_fine_quad_total_quads sparse_fine_quad_active_quads sparse_fine_quad_skipped_quads
            gpu_timestamp_span_ns gpu_timestamp_pass_ns gpu_timestamp_pass_count gpu_timestamp_last_pass_ns
            gpu_timestamp_other_pass_ns gpu_timestamp_expected_submissions gpu_timestamp_sampled_submissions
            gpu_timestamp_missing_submissions gpu_dispatch_timestamp_expected_submissions
            gpu_dispatch_timestamp_sampled_submissions gpu_dispatch_timestamp_missing_submissions
            gpu_dispatch_timestamp_stale_submissions gpu_dispatch_timestamp_present_stages
            gpu_dispatch_timestamp_stage_duration_ns gpu_dispatch_timestamp_stage_dispatch_count
            gpu_dispatch_timestamp_unknown_duration_ns gpu_dispatch_timestamp_unknown_dispatch_count
            host_copy_us other_wait_us
        }
        TouchupPaint { id }
        TouchupParagraph { id }
        TouchupParagraphMetrics { width height min_width max_width baseline }
        TouchupParagraphOptions { size width align direction hinting spans span_count }
        TouchupPath { id }
        TouchupPathData { size verbs verb_count closed points point_count point_stride }
        TouchupPathInfo { verb_count point_count bounds }
        TouchupPathSample { point direction }
        TouchupPipelineInfo { missing stalls cached_bytes }
        TouchupPixels { data length stride }
        TouchupPoint { x y }
        TouchupProjection { matrix }
        TouchupRasterized { bounds page cause }
        TouchupRect { x0 y0 x1 y1 }
        TouchupRenderOptions {
            size wait full profile highlight pixels age max_rects vulkan interruptible dmabuf wait_fd reserved
        }
        TouchupRenderer { id }
        TouchupRendererInfo { backend threads device_name vendor_id device_id drm_device }
        TouchupRendererOptions {
            size backend threads initial_buffer_bytes max_buffer_bytes memory_budget low_power vendor_id device_id
            pipeline_build pipeline_cache vulkan host_cache_budget drm_device
        }
        TouchupScene { id }
        TouchupSceneInfo { empty bounds }
        TouchupStep {
            kind rule tag path transform ink opacity color stops stop_count start end start_radius end_radius ink_transform width miter_limit
            cap join dash dash_count dash_offset font font_size glyphs glyph_count text text_length pixels
            image_width image_height smooth rasterized cause blend isolated mask_mode
        }
        TouchupStop { offset color }
        TouchupStrokeOptions {
            size cap join miter_limit transform dash dash_count dash_offset paint antialias blend width_units
            reserved
        }
        TouchupSvg { id }
        TouchupSvgFamily { generic family }
        TouchupSvgInfo { width height warning_count }
        TouchupSvgOptions {
            size width height resource_dir font_dirs font_dir_count families family_count default_family languages
            system_fonts prefers_dark
        }
        TouchupTarget { id }
        TouchupTargetInfo { width height kind format alpha transform last_submission_id color_space blend_space }
        TouchupTargetOptions {
            size kind format alpha transform vulkan_format vulkan_usage color_space blend_space
        }
        TouchupTextLine { range bounds baseline }
        TouchupTextOptions { size transform out_missing_count paint antialias blend }
        TouchupTextPosition { offset upstream }
        TouchupTextRange { start end }
        TouchupTextSpan { start end style }
        TouchupTextStyle {
            size font family font_size weight style color underline strikethrough letter_spacing line_height
            language features feature_count variations variation_count paint
        }
        TouchupTilingOptions { size extend_x extend_y sampling reserved transform }
        TouchupTransferFunction { kind amplitude exponent offset values value_count }
        TouchupTransform { a b c d e f }
        TouchupTurbulence { size frequency octaves seed fractal stitch }
        TouchupView { id }
        TouchupViewInfo { width height background transform }
        TouchupViewOptions { size background transform }
        TouchupVulkanAccess { size image old_layout new_layout waits wait_count signals signal_count unclipped reserved }
        TouchupVulkanDevice {
            size instance physical_device device queue_family queue_index extensions extension_count
            get_instance_proc_addr lock_queue unlock_queue user_data
        }
        TouchupVulkanImageOptions { size vulkan_format alpha color_space vulkan_usage components }
        TouchupVulkanRequirements { api_version queue_flags extensions extension_count }
        TouchupVulkanSemaphore { semaphore value timeline reserved }
        TouchupWindow { size system xid display surface }
    })
}

#[test]
fn every_struct_of_the_header_is_compared() {
    let bodies = HEADER.split("typedef struct {").skip(1);
    let declared = bodies.filter_map(|body| Some(body.split_once("\n} ")?.1.split_once(';')?.0));
    let compared: BTreeSet<_> = rust_structs().iter().map(|layout| layout.name).collect();
    assert_eq!(declared.collect::<BTreeSet<_>>(), compared);
}

/// A field added into trailing padding would be read from an older program's uninitialised bytes.
#[test]
fn structs_that_can_grow_end_without_padding() {
    for layout in rust_structs().iter().filter(|layout| layout.initialiser().is_some()) {
        let last = layout.fields.last().unwrap();
        assert_eq!(last.offset + last.bytes.len(), layout.size, "{}", layout.name);
    }
}

#[test]
fn layouts_and_initialisers_are_the_same_in_c() {
    let mut checks = Vec::new();
    for layout in rust_structs() {
        let Struct { name, size, alignment, fields } = &layout;
        checks.push(format!("sizeof({name}) == {size} && _Alignof({name}) == {alignment}"));
        for Field { name: field, offset, bytes } in fields {
            let length = bytes.len();
            checks.push(format!(
                "offsetof({name}, {field}) == {offset} && sizeof(({name} *)0)->{field} == {length}"
            ));
            if let Some(initialiser) = layout.initialiser() {
                let literal: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
                checks.push(format!("!memcmp(&(({name}){initialiser}).{field}, \"{literal}\", {length})"));
            }
        }
    }
    let body: String = checks.iter().map(|check| format!("if (!({check})) puts({check:?});\n")).collect();
    let source = format!("{HEADER}\n#include <stdio.h>\n#include <string.h>\nint main(void) {{\n{body}}}\n");

    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/layout");
    let mut compiler = Command::new("cc")
        .args(["-std=c11", "-x", "c", "-", "-o", program])
        .stdin(Stdio::piped())
        .spawn()
        .expect("this test needs a C compiler");
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    assert!(compiler.wait().unwrap().success());
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8_lossy(&output.stdout), "", "these do not hold in C");
}
