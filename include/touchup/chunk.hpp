// What a canvas is made of.

#pragma once

#include "scene.hpp"

namespace touchup {

struct ChunkInfo;

struct ClipOptions {
    FillRule rule = FillRule::NonZero;
    Transform transform{};

    TouchupClipOptions to_c() const noexcept {
        TouchupClipOptions c = TOUCHUP_CLIP_OPTIONS_INIT;
        c.rule = detail::number(rule);
        c.transform = detail::meant(transform);
        return c;
    }
};

// A scene placed on a canvas, or a group of chunks. The canvas owns it, so this can be copied or dropped freely.
class Chunk : public Ref<TouchupChunk> {
  public:
    using Ref::Ref;

    Result<ChunkInfo> info() const;

    // The box around what it and its visible descendants draw, in the canvas's coordinates, if that is anything.
    Result<std::optional<Bounds>> bounds() const {
        Bounds box{};
        TOUCHUP_TRY(Result<>(touchup_chunk_get_bounds(handle_, &box)));
        return box == Bounds{} ? std::nullopt : std::optional(box);
    }

    // A copy of its scene, or null for a group.
    Result<Scene> scene() const {
        return detail::create<Scene>(touchup_chunk_get_scene, handle_);
    }

    // Removes it and all below it.
    Result<> remove() const {
        return touchup_chunk_remove(handle_);
    }

    Result<> replace(const Scene &scene) const {
        return touchup_chunk_replace(handle_, scene.handle());
    }
    Result<> set_transform(Transform transform) const {
        return touchup_chunk_set_transform(handle_, transform);
    }
    Result<> set_projection(const Projection &projection) const {
        return touchup_chunk_set_projection(handle_, projection);
    }
    Result<> set_opacity(float opacity) const {
        return touchup_chunk_set_opacity(handle_, opacity);
    }
    Result<> set_visible(bool visible) const {
        return touchup_chunk_set_visible(handle_, visible);
    }

    // A number of the host's, which `info` reports.
    Result<> set_host_id(std::uint64_t host_id) const {
        return touchup_chunk_set_host_id(handle_, host_id);
    }

    // Whether hit tests and `chunks_in` find it and those below it.
    Result<> set_hittable(bool hittable) const {
        return touchup_chunk_set_hittable(handle_, hittable);
    }

    // Whether its erasers, blends and backdrops stay inside it.
    Result<> set_isolated(bool isolated) const {
        return touchup_chunk_set_isolated(handle_, isolated);
    }

    // Fits the box around its scene, and that around its clip, to whole pixels in every view.
    Result<> set_snapped(bool snapped) const {
        return touchup_chunk_set_snapped(handle_, snapped);
    }

    Result<> set_snapped(Snapping snapping) const {
        return touchup_chunk_set_snapping(handle_, detail::number(snapping));
    }

    Result<> set_blend(BlendMode blend) const {
        return touchup_chunk_set_blend(handle_, detail::number(blend));
    }

    // A null Filter removes it.
    Result<> set_filter(const Filter &filter) const {
        return touchup_chunk_set_filter(handle_, filter.handle());
    }
    // Null if it has none.
    Result<Filter> filter() const {
        return detail::create<Filter>(touchup_chunk_get_filter, handle_);
    }

    Result<> set_clip(const Path &path, const ClipOptions &options = {}) const {
        const auto c = options.to_c();
        return touchup_chunk_set_clip(handle_, path.handle(), &c);
    }

    Result<> set_clip_rect(Bounds rect) const {
        return touchup_chunk_set_clip_rect(handle_, rect);
    }
    Result<> clear_clip() const {
        return set_clip(Path());
    }

    // Moves it to the front of a group, or of the top level for a null Chunk.
    Result<> set_parent(Chunk parent) const {
        return touchup_chunk_set_parent(handle_, parent.handle());
    }

    // `sibling` is the one to go above or below.
    Result<> reorder(Position position, Chunk sibling = {}) const {
        return touchup_chunk_reorder(handle_, detail::number(position), sibling.handle());
    }
};

struct ChunkOptions {
    Transform transform{};
    // The group to add it to, or null for the top level.
    Chunk parent{};

    TouchupChunkOptions to_c() const noexcept {
        TouchupChunkOptions c = TOUCHUP_CHUNK_OPTIONS_INIT;
        c.transform = detail::meant(transform);
        c.parent = parent.handle();
        return c;
    }
};

struct ChunkInfo {
    // Null at the top level.
    Chunk parent;
    Transform transform;
    float opacity;
    bool visible;
    BlendMode blend;
    bool has_filter;
    bool snapped;
    // With perspective, `transform` is zeros.
    bool has_perspective;
    Projection projection;
    Snapping snapping;
    bool isolated;
    // Through all its groups.
    Projection to_canvas;
    std::uint64_t host_id;
    bool hittable;
    bool is_group;

    static ChunkInfo from_c(const TouchupChunkInfo &c) noexcept {
        return {Chunk(c.parent),    c.transform,         c.opacity,       c.visible != 0,
                BlendMode{c.blend}, c.has_filter != 0,   c.snapped != 0,  c.has_perspective != 0,
                c.projection,       Snapping{c.snapped}, c.isolated != 0, c.to_canvas,
                c.host_id,          c.hittable != 0,     c.is_group != 0};
    }
};

inline Result<ChunkInfo> Chunk::info() const {
    return detail::report<ChunkInfo, TouchupChunkInfo>(touchup_chunk_get_info, handle_);
}

} // namespace touchup
