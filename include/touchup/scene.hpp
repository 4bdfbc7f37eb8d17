// Recording drawings.

#pragma once

#include "drawing_options.hpp"
#include "filter.hpp"
#include "hit.hpp"
#include "mesh.hpp"
#include "paragraph.hpp"
#include "path.hpp"
#include "path_builder.hpp"
#include "walk.hpp"

namespace touchup {

struct SceneInfo {
    bool empty;
    // Zeros if it is empty.
    Bounds bounds;

    static SceneInfo from_c(const TouchupSceneInfo &c) noexcept {
        return {c.empty != 0, c.bounds};
    }
};

struct PageSize {
    double width, height;
};

// An open layer of a scene, which closes when this is destroyed or reset. Close the innermost first.
using LayerScope = Owner<TouchupScene, touchup_scene_pop_layer>;

// The same for a transform. Transforms and layers nest in each other.
using TransformScope = Owner<TouchupScene, touchup_scene_pop_transform>;

// A recorded drawing. It needs no renderer. Whatever takes a scene takes a cheap snapshot.
class Scene : public Owner<TouchupScene, touchup_scene_destroy> {
  public:
    using Owner::Owner;

    static Result<Scene> create() {
        return detail::create<Scene>(touchup_scene_create);
    }

    // Reads what `to_bytes` wrote. The bytes may be untrusted.
    static Result<Scene> from_bytes(Bytes bytes) {
        return detail::create<Scene>(touchup_scene_create_from_bytes, bytes.data(), bytes.size());
    }

    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::list<std::uint8_t>(touchup_scene_encode, handle_);
    }

    Result<Scene> clone() const {
        return detail::create<Scene>(touchup_scene_clone, handle_);
    }

    Result<SceneInfo> info() const {
        return detail::report<SceneInfo, TouchupSceneInfo>(touchup_scene_get_info, handle_);
    }

    Result<> clear() {
        return touchup_scene_clear(handle_);
    }

    // About what its draws, fonts and images take.
    Result<std::size_t> memory_bytes() const {
        std::size_t bytes = 0;
        TOUCHUP_TRY(Result<>(touchup_scene_get_memory_bytes(handle_, &bytes)));
        return bytes;
    }

    // Pages

    // That of its page, as an SVG has one.
    Result<std::optional<PageSize>> size() const {
        PageSize page{};
        TOUCHUP_TRY(Result<>(touchup_scene_get_size(handle_, &page.width, &page.height)));
        return page.width == 0 && page.height == 0 ? std::nullopt : std::optional(page);
    }

    // Gives it a page from the origin. That changes no draw.
    Result<> set_size(double width, double height) {
        return touchup_scene_set_size(handle_, width, height);
    }
    Result<> clear_size() {
        return set_size(0, 0);
    }

    // Calls `visit(const Step &)` for each of the plain draws that it reduces to, from back to front. If that returns
    // false, the walk ends with Status::Cancelled. It may also return nothing, or throw.
    template <class Visit> Result<> walk(Visit &&visit, const DocumentOptions &options = {}) const {
        return detail::Walker<Visit>{visit}.walk(handle_, options.to_c());
    }

    // Hit testing

    // What hit tests report for later draws and layers. 0 is none.
    Result<> set_tag(std::uint64_t tag) {
        return touchup_scene_set_tag(handle_, tag);
    }

    Result<std::uint64_t> tag() const {
        std::uint64_t current;
        TOUCHUP_TRY(Result<>(touchup_scene_get_tag(handle_, &current)));
        return current;
    }

    // What it draws within `tolerance` of a point, if anything.
    Result<std::optional<Hit>> hit_test(Point point, double tolerance = 0) const {
        return detail::hit_test<Hit>(touchup_scene_hit_test, handle_, point, tolerance);
    }

    // Layers

    // Opens a layer for as long as the result is kept.
    Result<LayerScope> layer(const LayerOptions &options = {}) {
        TOUCHUP_TRY(push_layer(options));
        return LayerScope(handle_);
    }

    // Clips to a rectangle for as long as the result is kept.
    Result<LayerScope> clip_rect(Bounds rect) {
        TOUCHUP_TRY(push_clip_rect(rect));
        return LayerScope(handle_);
    }

    Result<> push_layer(const LayerOptions &options = {}) {
        return draw(touchup_scene_push_layer, options);
    }
    Result<> push_clip_rect(Bounds rect) {
        return touchup_scene_push_clip_rect(handle_, rect);
    }
    Result<> pop_layer() {
        return touchup_scene_pop_layer(handle_);
    }

    // Transforms

    // Transforms what is drawn for as long as the result is kept.
    Result<TransformScope> transformed(Transform transform) {
        TOUCHUP_TRY(push_transform(transform));
        return TransformScope(handle_);
    }

    Result<> push_transform(Transform transform) {
        return touchup_scene_push_transform(handle_, transform);
    }
    Result<> pop_transform() {
        return touchup_scene_pop_transform(handle_);
    }

    // The product of the open transforms.
    Result<Transform> current_transform() const {
        Transform product;
        TOUCHUP_TRY(Result<>(touchup_scene_get_transform(handle_, &product)));
        return product;
    }

    // Fills

    Result<> fill(const Path &path, Brush brush, const FillOptions &options = {}) {
        return draw(touchup_scene_fill_path, painted(options, brush), path.handle(), brush.color);
    }

    Result<> fill(const PathData &data, Brush brush, const FillOptions &options = {}) {
        TOUCHUP_TRY(data.check());
        const auto c = data.to_c();
        return draw(touchup_scene_fill, painted(options, brush), &c, brush.color);
    }

    Result<> fill(const std::string &svg_path, Brush brush, const FillOptions &options = {}) {
        TOUCHUP_TRY(detail::check_no_nul(svg_path, "svg_path"));
        return draw(touchup_scene_fill_svg_path, painted(options, brush), svg_path.c_str(), brush.color);
    }

    Result<> fill_rect(Bounds rect, Brush brush, const FillOptions &options = {}) {
        return draw(touchup_scene_fill_rect, painted(options, brush), rect, brush.color);
    }

    Result<> fill_rounded_rect(Bounds rect, double radius, Brush brush, const FillOptions &options = {}) {
        return draw(touchup_scene_fill_rounded_rect, painted(options, brush), rect, radius, brush.color);
    }

    Result<> fill_circle(Point center, double radius, Brush brush, const FillOptions &options = {}) {
        return draw(touchup_scene_fill_circle, painted(options, brush), center, radius, brush.color);
    }

    Result<> fill_instances(const Path &path, const Instances &instances, const FillOptions &options = {}) {
        const auto c = instances.to_c();
        TOUCHUP_TRY(c);
        return draw(touchup_scene_fill_instances, options, path.handle(), &*c);
    }

    Result<> fill_batch(const PathData &data, const Batch &batch, const FillOptions &options = {}) {
        TOUCHUP_TRY(data.check());
        const auto paths = data.to_c();
        const auto c = batch.to_c();
        TOUCHUP_TRY(c);
        return draw(touchup_scene_fill_batch, options, &paths, &*c);
    }

    // Strokes

    Result<> stroke(const Path &path, Brush brush, double width, const StrokeOptions &options = {}) {
        return draw(touchup_scene_stroke_path, painted(options, brush), path.handle(), brush.color, width);
    }

    Result<> stroke(const PathData &data, Brush brush, double width, const StrokeOptions &options = {}) {
        TOUCHUP_TRY(data.check());
        const auto c = data.to_c();
        return draw(touchup_scene_stroke, painted(options, brush), &c, brush.color, width);
    }

    Result<> stroke(const std::string &svg_path, Brush brush, double width, const StrokeOptions &options = {}) {
        TOUCHUP_TRY(detail::check_no_nul(svg_path, "svg_path"));
        return draw(touchup_scene_stroke_svg_path, painted(options, brush), svg_path.c_str(), brush.color, width);
    }

    Result<> stroke_rect(Bounds rect, Brush brush, double width, const StrokeOptions &options = {}) {
        return draw(touchup_scene_stroke_rect, painted(options, brush), rect, brush.color, width);
    }

    Result<> stroke_rounded_rect(Bounds rect, double radius, Brush brush, double width,
                                 const StrokeOptions &options = {}) {
        return draw(touchup_scene_stroke_rounded_rect, painted(options, brush), rect, radius, brush.color, width);
    }

    Result<> stroke_circle(Point center, double radius, Brush brush, double width, const StrokeOptions &options = {}) {
        return draw(touchup_scene_stroke_circle, painted(options, brush), center, radius, brush.color, width);
    }

    Result<> stroke_instances(const Path &path, const Instances &instances, double width,
                              const StrokeOptions &options = {}) {
        const auto c = instances.to_c();
        TOUCHUP_TRY(c);
        return draw(touchup_scene_stroke_instances, options, path.handle(), &*c, width);
    }

    Result<> stroke_batch(const PathData &data, const Batch &batch, double width, const StrokeOptions &options = {}) {
        TOUCHUP_TRY(data.check());
        const auto paths = data.to_c();
        const auto c = batch.to_c();
        TOUCHUP_TRY(c);
        return draw(touchup_scene_stroke_batch, options, &paths, &*c, width);
    }

    // Images, meshes and shadows

    // Stretched over `rect`.
    Result<> draw_image(const Image &image, Bounds rect, const ImageOptions &options = {}) {
        return draw(touchup_scene_draw_image, options, image.handle(), rect);
    }

    // A panel. `slices` cut the image into nine, and the corners take the size of `borders`.
    Result<> draw_nine_slice(const Image &image, Bounds rect, Insets slices, Insets borders,
                             const ImageOptions &options = {}) {
        return draw(touchup_scene_draw_nine_slice, options, image.handle(), rect, slices, borders);
    }

    // A rectangle of `atlas` for each instance. Each starts with its corner at the origin, and a unit to a pixel.
    Result<> draw_sprites(const Image &atlas, Strided<Bounds> sources, const Instances &instances,
                          const ImageOptions &options = {}) {
        const auto c = instances.to_c();
        TOUCHUP_TRY(c);
        if (sources.count() != c->count) {
            return Error(Status::InvalidArgument, "sources has " + std::to_string(sources.count()) +
                                                      " elements, but instances has " + std::to_string(c->count));
        }
        return draw(touchup_scene_draw_sprites, options, atlas.handle(), sources.first(), sources.stride(), &*c);
    }

    Result<> draw_mesh(const Mesh &mesh, const MeshOptions &options = {}) {
        const auto c = mesh.to_c();
        TOUCHUP_TRY(c);
        return draw(touchup_scene_draw_mesh, options, &*c);
    }

    // A rounded rectangle under a Gaussian blur.
    Result<> draw_box_shadow(Bounds rect, double radius, double sigma, Color color,
                             const BoxShadowOptions &options = {}) {
        return draw(touchup_scene_draw_box_shadow, options, rect, radius, sigma, color);
    }

    // Other scenes

    Result<> draw_scene(const Scene &source, Transform transform = {}) {
        return touchup_scene_draw_scene(handle_, source.handle(), transform);
    }

    // To put a mesh in perspective, draw it into `source`.
    Result<> draw_scene_projected(const Scene &source, const Projection &projection) {
        return touchup_scene_draw_scene_projected(handle_, source.handle(), projection);
    }

    Result<> draw_scene_instances(const Scene &source, const Instances &instances) {
        const auto c = instances.to_c();
        TOUCHUP_TRY(c);
        return touchup_scene_draw_scene_instances(handle_, source.handle(), &*c);
    }

    // Text

    // UTF-8 in one font, whose first baseline starts at `origin`.
    Result<> draw_text(const Font &font, double size, std::string_view text, Point origin, Brush brush,
                       const TextOptions &options = {}) {
        return draw(touchup_scene_draw_text, painted(options, brush), font.handle(), size, text.data(), text.size(),
                    origin, brush.color);
    }

    // For outlined text, stroke it and then draw it.
    Result<> stroke_text(const Font &font, double size, std::string_view text, Point origin, Brush brush, double width,
                         const StrokeOptions &options = {}) {
        return draw(touchup_scene_stroke_text, painted(options, brush), font.handle(), size, text.data(), text.size(),
                    origin, brush.color, width);
    }

    // With its top left corner at `origin`.
    Result<> draw_paragraph(const Paragraph &paragraph, Point origin, const TextOptions &options = {}) {
        return draw(touchup_scene_draw_paragraph, options, paragraph.handle(), origin);
    }

    Result<> draw_glyphs(const Font &font, double size, const GlyphRun &glyphs, Brush brush,
                         const TextOptions &options = {}) {
        const auto c = glyphs.to_c();
        TOUCHUP_TRY(c);
        return draw(touchup_scene_draw_glyphs, painted(options, brush), font.handle(), size, &*c, brush.color);
    }

    Result<> draw_glyphs(const Font &font, double size, Span<const Glyph> glyphs, Brush brush,
                         const TextOptions &options = {}) {
        return draw_glyphs(font, size, GlyphRun{{glyphs, &Glyph::id}, {glyphs, &Glyph::position}}, brush, options);
    }

  private:
    // Options with a brush's paint, if it has one.
    template <class Options> struct Painted {
        const Options &options;
        const Brush &brush;

        auto to_c() const noexcept {
            auto c = options.to_c();
            if (brush.paint) c.paint = *brush.paint;
            return c;
        }
    };

    template <class Options> static Painted<Options> painted(const Options &options, const Brush &brush) noexcept {
        return {options, brush};
    }

    // Calls `function(scene, arguments..., &options)`.
    template <class Function, class Options, class... Arguments>
    Result<> draw(Function function, const Options &options, Arguments... arguments) {
        const auto c = options.to_c();
        return function(handle_, arguments..., &c);
    }
};

} // namespace touchup
