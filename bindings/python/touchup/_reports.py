# Generated from include/touchup.h by `make header`. Do not edit.
# fmt: off
# ruff: noqa: E501, RUF100
"""What a renderer reports about its state and its frames."""

from dataclasses import dataclass

from . import _abi as abi


@dataclass(frozen=True)
class FrameMetrics:
    """A renderer's state, with every frame and on demand. The GPU's fields are 0 on the CPU back end."""

    tracked_chunks: int
    """Chunks on this renderer's canvases that a frame has painted, resident or not."""
    upload_in_flight_bytes: int
    """Staged bytes whose fence has not yet signalled. 0 once idle."""
    pending_frame_submissions: int
    """Frames submitted and not yet seen complete, their copy to the target included. 0 once idle."""
    last_submission_id: int
    """Id of the newest frame. It only grows."""
    submission_timestamp_ns: int
    """When that frame reached the queue, on the renderer's clock."""
    completion_timestamp_ns: int | None
    """When the host first saw that frame's fence signalled. This is not GPU time."""
    derived_cache_gpu_bytes: int
    """Device bytes kept that could be computed again."""
    derived_cache_peak_gpu_bytes: int
    """The most that `derived_cache_gpu_bytes` has been."""
    physical_buffer_bytes: int
    """Live GPU buffers that Touchup owns, staging included."""
    physical_texture_bytes: int
    """Live GPU textures that Touchup owns."""
    physical_total_bytes: int
    """Buffers and textures together."""
    physical_peak_bytes: int
    """The most that `physical_total_bytes` has been."""
    intermediate_pixels: int
    """Pixels that the latest render painted or filtered for layers, backdrops, patterns and still chunks."""

    @classmethod
    def _from_c(cls, raw: abi.TouchupFrameMetrics) -> "FrameMetrics":
        return cls(
            raw.tracked_chunks,
            raw.upload_in_flight_bytes,
            raw.pending_frame_submissions,
            raw.last_submission_id,
            raw.submission_timestamp_ns,
            raw.completion_timestamp_ns if raw.has_completion_timestamp else None,
            raw.derived_cache_gpu_bytes,
            raw.derived_cache_peak_gpu_bytes,
            raw.physical_buffer_bytes,
            raw.physical_texture_bytes,
            raw.physical_total_bytes,
            raw.physical_peak_bytes,
            raw.intermediate_pixels,
        )


@dataclass(frozen=True)
class OffscreenRenderTiming:
    """What one profiled frame cost. A frame is sparse when it is limited to damage, and full otherwise."""

    damage_setup_us: int
    """Turning damage into regions, tile lists and masks, and getting an intermediate texture."""
    vello_submit_us: int
    """Finding and preparing chunks, uploading, recording and submitting. On the CPU, painting too."""
    copy_submit_us: int
    """Recording the GPU's copies of damaged pixels, for a target that cannot be written in place."""
    settle_wait_us: int
    """Blocked on the GPU, at any point of the frame."""
    full_attempts: int
    """Submissions that painted the whole target."""
    sparse_submissions: int
    """Submissions that were limited to damage."""
    damage_target_creations: int
    """Intermediate textures created. 0 in a steady state."""
    sparse_fine_tiles: int
    """16 px tiles shaded by sparse submissions."""
    sparse_written_pixels: int
    """Pixels that sparse submissions wrote: the area of the damage."""
    coarse_prefix_pixels: int
    """Target pixels that the coarse stage of sparse submissions covered."""
    sparse_coarse_active_bins_submissions: int
    """Sparse submissions whose coarse stage ran over a list of the damaged 256 px bins."""
    sparse_coarse_adaptive_submissions: int
    """Sparse submissions that chose between that list and the dense grid by cost."""
    sparse_coarse_adaptive_dense_submissions: int
    """Those of them that chose the dense grid."""
    sparse_coarse_native_bins: int
    """The target's bins, summed over the adaptive submissions."""
    sparse_coarse_selected_native_bins: int
    """The damaged bins, summed over the adaptive submissions."""
    sparse_path_tile_bounds_submissions: int
    """Sparse submissions that prepared uncached geometry only inside the damage's bounding box."""
    sparse_path_tile_bounds_tiles: int
    """The tiles of those boxes."""
    sparse_coarse_opaque_prune_submissions: int
    """Sparse submissions that dropped what lay under opaque draws."""
    sparse_solid_fuse_submissions: int
    """Sparse submissions that ran coverage and a solid colour as one command."""
    sparse_segment_row_mask_submissions: int
    """Sparse submissions in which each pixel row visited only the segments that touch it."""
    canonical_segment_order_sparse_selected_attempts: int
    """Sparse submissions whose segment order did not depend on GPU scheduling."""
    canonical_segment_order_full_selected_attempts: int
    """Full submissions whose segment order did not depend on GPU scheduling."""
    area_ppt8_sparse_selected_attempts: int
    """Sparse submissions that shaded 8 pixels a thread."""
    area_ppt8_full_selected_attempts: int
    """Full submissions that shaded 8 pixels a thread."""
    clip_single_group_sparse_selected_attempts: int
    """Sparse submissions whose clip operations were matched in one workgroup."""
    clip_single_group_full_selected_attempts: int
    """Full submissions whose clip operations were matched in one workgroup."""
    sparse_fine_quad_skip_submissions: int
    """Sparse submissions that skipped undamaged groups of 4 pixels."""
    sparse_fine_quad_total_quads: int
    """The groups of 4 pixels in those submissions' tiles: active plus skipped."""
    sparse_fine_quad_active_quads: int
    """Groups with a damaged pixel."""
    sparse_fine_quad_skipped_quads: int
    """Groups with none."""
    gpu_timestamp_span_ns: int
    """First pass's start to last pass's end, summed over sampled submissions."""
    gpu_timestamp_pass_ns: int
    """The passes' own durations, summed."""
    gpu_timestamp_pass_count: int
    """The passes that were timed."""
    gpu_timestamp_last_pass_ns: int
    """The part of `gpu_timestamp_pass_ns` in each submission's last compute pass."""
    gpu_timestamp_other_pass_ns: int
    """The part in all passes before it."""
    gpu_timestamp_expected_submissions: int
    """GPU submissions of this frame: sampled plus missing."""
    gpu_timestamp_sampled_submissions: int
    """Submissions with pass timestamps."""
    gpu_timestamp_missing_submissions: int
    """Submissions without: off, unsupported, stale or failed."""
    gpu_dispatch_timestamp_expected_submissions: int
    """Submissions that asked for per-dispatch samples: sampled plus missing."""
    gpu_dispatch_timestamp_sampled_submissions: int
    """Submissions with per-dispatch samples."""
    gpu_dispatch_timestamp_missing_submissions: int
    """Submissions that asked for them and got none."""
    gpu_dispatch_timestamp_stale_submissions: int
    """Samples thrown away because they belonged to an older submission."""
    gpu_dispatch_timestamp_present_stages: int
    """Bit `id - 1` is set for each stage that ran."""
    gpu_dispatch_timestamp_stage_duration_ns: tuple[int, ...]
    """Each stage's time, at index `id - 1`."""
    gpu_dispatch_timestamp_stage_dispatch_count: tuple[int, ...]
    """Each stage's dispatches, at index `id - 1`."""
    gpu_dispatch_timestamp_unknown_duration_ns: int
    """The time of dispatches that have no stage id."""
    gpu_dispatch_timestamp_unknown_dispatch_count: int
    """The number of those dispatches."""
    host_copy_us: int
    """Copying pixels on the CPU: into host memory, or within it for a scroll."""
    other_wait_us: int
    """Blocked on the display or on another thread."""

    @property
    def stage_ns(self) -> dict[str, int]:
        """The GPU time of each stage that ran, by name. It is empty without `profile="stages"`."""
        times, present = self.gpu_dispatch_timestamp_stage_duration_ns, self.gpu_dispatch_timestamp_present_stages
        return {abi.touchup_stage_name(bit + 1).decode(): ns for bit, ns in enumerate(times) if present >> bit & 1}

    @classmethod
    def _from_c(cls, raw: abi.TouchupOffscreenRenderTiming) -> "OffscreenRenderTiming":
        return cls(
            raw.damage_setup_us,
            raw.vello_submit_us,
            raw.copy_submit_us,
            raw.settle_wait_us,
            raw.full_attempts,
            raw.sparse_submissions,
            raw.damage_target_creations,
            raw.sparse_fine_tiles,
            raw.sparse_written_pixels,
            raw.coarse_prefix_pixels,
            raw.sparse_coarse_active_bins_submissions,
            raw.sparse_coarse_adaptive_submissions,
            raw.sparse_coarse_adaptive_dense_submissions,
            raw.sparse_coarse_native_bins,
            raw.sparse_coarse_selected_native_bins,
            raw.sparse_path_tile_bounds_submissions,
            raw.sparse_path_tile_bounds_tiles,
            raw.sparse_coarse_opaque_prune_submissions,
            raw.sparse_solid_fuse_submissions,
            raw.sparse_segment_row_mask_submissions,
            raw.canonical_segment_order_sparse_selected_attempts,
            raw.canonical_segment_order_full_selected_attempts,
            raw.area_ppt8_sparse_selected_attempts,
            raw.area_ppt8_full_selected_attempts,
            raw.clip_single_group_sparse_selected_attempts,
            raw.clip_single_group_full_selected_attempts,
            raw.sparse_fine_quad_skip_submissions,
            raw.sparse_fine_quad_total_quads,
            raw.sparse_fine_quad_active_quads,
            raw.sparse_fine_quad_skipped_quads,
            raw.gpu_timestamp_span_ns,
            raw.gpu_timestamp_pass_ns,
            raw.gpu_timestamp_pass_count,
            raw.gpu_timestamp_last_pass_ns,
            raw.gpu_timestamp_other_pass_ns,
            raw.gpu_timestamp_expected_submissions,
            raw.gpu_timestamp_sampled_submissions,
            raw.gpu_timestamp_missing_submissions,
            raw.gpu_dispatch_timestamp_expected_submissions,
            raw.gpu_dispatch_timestamp_sampled_submissions,
            raw.gpu_dispatch_timestamp_missing_submissions,
            raw.gpu_dispatch_timestamp_stale_submissions,
            raw.gpu_dispatch_timestamp_present_stages,
            tuple(raw.gpu_dispatch_timestamp_stage_duration_ns),
            tuple(raw.gpu_dispatch_timestamp_stage_dispatch_count),
            raw.gpu_dispatch_timestamp_unknown_duration_ns,
            raw.gpu_dispatch_timestamp_unknown_dispatch_count,
            raw.host_copy_us,
            raw.other_wait_us,
        )
