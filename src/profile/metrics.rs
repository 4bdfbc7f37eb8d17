//! The two reports. A field counts what really ran; `docs/metrics.md` says how to read them.

/// A renderer's state, with every frame and on demand. The GPU's fields are 0 on the CPU back end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameMetrics {
    /// Chunks on this renderer's canvases that a frame has painted, resident or not.
    pub tracked_chunks: usize,
    /// Staged bytes whose fence has not yet signalled. 0 once idle.
    pub upload_in_flight_bytes: u64,
    /// Frames submitted and not yet seen complete, their copy to the target included. 0 once idle.
    pub pending_frame_submissions: u32,
    /// Whether `completion_timestamp_ns` is known: false while the newest frame is pending.
    pub has_completion_timestamp: bool,
    /// Id of the newest frame. It only grows.
    pub last_submission_id: u64,
    /// When that frame reached the queue, on the renderer's clock.
    pub submission_timestamp_ns: u64,
    /// When the host first saw that frame's fence signalled. This is not GPU time.
    pub completion_timestamp_ns: u64,
    /// Device bytes kept that could be computed again.
    pub derived_cache_gpu_bytes: u64,
    /// The most that `derived_cache_gpu_bytes` has been.
    pub derived_cache_peak_gpu_bytes: u64,
    /// Live GPU buffers that Touchup owns, staging included.
    pub physical_buffer_bytes: u64,
    /// Live GPU textures that Touchup owns.
    pub physical_texture_bytes: u64,
    /// Buffers and textures together.
    pub physical_total_bytes: u64,
    /// The most that `physical_total_bytes` has been.
    pub physical_peak_bytes: u64,
    /// Pixels that the latest render painted or filtered for layers, backdrops, patterns and still chunks.
    pub intermediate_pixels: u64,
}

/// What one profiled frame cost. A frame is sparse when it is limited to damage, and full otherwise.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OffscreenRenderTiming {
    /// Turning damage into regions, tile lists and masks, and getting an intermediate texture.
    pub damage_setup_us: u64,
    /// Finding and preparing chunks, uploading, recording and submitting. On the CPU, painting too.
    pub vello_submit_us: u64,
    /// Recording the GPU's copies of damaged pixels, for a target that cannot be written in place.
    pub copy_submit_us: u64,
    /// Blocked on the GPU, at any point of the frame.
    pub settle_wait_us: u64,
    /// Submissions that painted the whole target.
    pub full_attempts: u32,
    /// Submissions that were limited to damage.
    pub sparse_submissions: u32,
    /// Intermediate textures created. 0 in a steady state.
    pub damage_target_creations: u32,
    /// 16 px tiles shaded by sparse submissions.
    pub sparse_fine_tiles: u64,
    /// Pixels that sparse submissions wrote: the area of the damage.
    pub sparse_written_pixels: u64,
    /// Target pixels that the coarse stage of sparse submissions covered.
    pub coarse_prefix_pixels: u64,
    /// Sparse submissions whose coarse stage ran over a list of the damaged 256 px bins.
    pub sparse_coarse_active_bins_submissions: u32,
    /// Sparse submissions that chose between that list and the dense grid by cost.
    pub sparse_coarse_adaptive_submissions: u32,
    /// Those of them that chose the dense grid.
    pub sparse_coarse_adaptive_dense_submissions: u32,
    /// The target's bins, summed over the adaptive submissions.
    pub sparse_coarse_native_bins: u64,
    /// The damaged bins, summed over the adaptive submissions.
    pub sparse_coarse_selected_native_bins: u64,
    /// Sparse submissions that prepared uncached geometry only inside the damage's bounding box.
    pub sparse_path_tile_bounds_submissions: u32,
    /// The tiles of those boxes.
    pub sparse_path_tile_bounds_tiles: u64,
    /// Sparse submissions that dropped what lay under opaque draws.
    pub sparse_coarse_opaque_prune_submissions: u32,
    /// Sparse submissions that ran coverage and a solid colour as one command.
    pub sparse_solid_fuse_submissions: u32,
    /// Sparse submissions in which each pixel row visited only the segments that touch it.
    pub sparse_segment_row_mask_submissions: u32,
    /// Sparse submissions whose segment order did not depend on GPU scheduling.
    pub canonical_segment_order_sparse_selected_attempts: u32,
    /// Full submissions whose segment order did not depend on GPU scheduling.
    pub canonical_segment_order_full_selected_attempts: u32,
    /// Sparse submissions that shaded 8 pixels a thread.
    pub area_ppt8_sparse_selected_attempts: u32,
    /// Full submissions that shaded 8 pixels a thread.
    pub area_ppt8_full_selected_attempts: u32,
    /// Sparse submissions whose clip operations were matched in one workgroup.
    pub clip_single_group_sparse_selected_attempts: u32,
    /// Full submissions whose clip operations were matched in one workgroup.
    pub clip_single_group_full_selected_attempts: u32,
    /// Sparse submissions that skipped undamaged groups of 4 pixels.
    pub sparse_fine_quad_skip_submissions: u32,
    /// The groups of 4 pixels in those submissions' tiles: active plus skipped.
    pub sparse_fine_quad_total_quads: u64,
    /// Groups with a damaged pixel.
    pub sparse_fine_quad_active_quads: u64,
    /// Groups with none.
    pub sparse_fine_quad_skipped_quads: u64,
    /// First pass's start to last pass's end, summed over sampled submissions.
    pub gpu_timestamp_span_ns: u64,
    /// The passes' own durations, summed.
    pub gpu_timestamp_pass_ns: u64,
    /// The passes that were timed.
    pub gpu_timestamp_pass_count: u32,
    /// The part of `gpu_timestamp_pass_ns` in each submission's last compute pass.
    pub gpu_timestamp_last_pass_ns: u64,
    /// The part in all passes before it.
    pub gpu_timestamp_other_pass_ns: u64,
    /// GPU submissions of this frame: sampled plus missing.
    pub gpu_timestamp_expected_submissions: u32,
    /// Submissions with pass timestamps.
    pub gpu_timestamp_sampled_submissions: u32,
    /// Submissions without: off, unsupported, stale or failed.
    pub gpu_timestamp_missing_submissions: u32,
    /// Submissions that asked for per-dispatch samples: sampled plus missing.
    pub gpu_dispatch_timestamp_expected_submissions: u32,
    /// Submissions with per-dispatch samples.
    pub gpu_dispatch_timestamp_sampled_submissions: u32,
    /// Submissions that asked for them and got none.
    pub gpu_dispatch_timestamp_missing_submissions: u32,
    /// Samples thrown away because they belonged to an older submission.
    pub gpu_dispatch_timestamp_stale_submissions: u32,
    /// Bit `id - 1` is set for each stage that ran.
    pub gpu_dispatch_timestamp_present_stages: u32,
    /// Each stage's time, at index `id - 1`.
    pub gpu_dispatch_timestamp_stage_duration_ns: [u64; 32],
    /// Each stage's dispatches, at index `id - 1`.
    pub gpu_dispatch_timestamp_stage_dispatch_count: [u32; 32],
    /// The time of dispatches that have no stage id.
    pub gpu_dispatch_timestamp_unknown_duration_ns: u64,
    /// The number of those dispatches.
    pub gpu_dispatch_timestamp_unknown_dispatch_count: u32,
    /// Copying pixels on the CPU: into host memory, or within it for a scroll.
    pub host_copy_us: u64,
    /// Blocked on the display or on another thread.
    pub other_wait_us: u64,
}
