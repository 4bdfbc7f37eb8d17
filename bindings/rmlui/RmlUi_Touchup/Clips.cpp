#include "Clips.h"

namespace RmlTouchup {
namespace {

// What lies nearer to the eye than this lands far outside any window.
constexpr double LeastW = 1e-4;

struct Homogeneous {
    double x, y, w;
};

// Appends the part of a polygon that lies before the eye.
void AppendVisible(const std::vector<Homogeneous> &polygon, std::vector<uint8_t> &verbs,
                   std::vector<TouchupPoint> &points) {
    const size_t start = verbs.size();
    const auto add = [&](Homogeneous point) {
        verbs.push_back(verbs.size() == start ? TOUCHUP_VERB_MOVE : TOUCHUP_VERB_LINE);
        points.push_back({point.x / point.w, point.y / point.w});
    };
    for (size_t i = 0; i < polygon.size(); i++) {
        const Homogeneous a = polygon[i];
        const Homogeneous b = polygon[(i + 1) % polygon.size()];
        if (a.w >= LeastW) add(a);
        if ((a.w >= LeastW) == (b.w >= LeastW)) continue;
        const double t = (LeastW - a.w) / (b.w - a.w);
        add({a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, LeastW});
    }
    if (verbs.size() > start) verbs.push_back(TOUCHUP_VERB_CLOSE);
}

// A clip's own transform is affine, so an outline in perspective is projected here. It has only straight lines.
Path Project(Errors &errors, TouchupPath outline, const Matrix &matrix) {
    TouchupPathInfo info = {};
    errors.Check(touchup_path_get_info(outline, &info, sizeof info));
    std::vector<uint8_t> flat_verbs(info.verb_count);
    std::vector<TouchupPoint> flat_points(info.point_count);
    size_t count;
    errors.Check(touchup_path_get_verbs(outline, flat_verbs.data(), flat_verbs.size(), &count));
    errors.Check(touchup_path_get_points(outline, flat_points.data(), flat_points.size(), &count));

    std::vector<uint8_t> verbs;
    std::vector<TouchupPoint> points;
    std::vector<Homogeneous> polygon;
    auto next = flat_points.begin();
    for (uint8_t verb : flat_verbs) {
        if (verb != TOUCHUP_VERB_LINE) AppendVisible(std::exchange(polygon, {}), verbs, points);
        if (verb == TOUCHUP_VERB_CLOSE) continue;
        const Matrix placed = matrix.After({next->x, next->y});
        polygon.push_back({placed.at[2], placed.at[5], placed.at[8]});
        ++next;
    }
    AppendVisible(polygon, verbs, points);

    TouchupPathData data = TOUCHUP_PATH_DATA_INIT;
    data.verbs = verbs.data();
    data.verb_count = verbs.size();
    data.points = points.data();
    data.point_count = points.size();
    Path path;
    errors.Check(touchup_path_create(&data, path.Out()));
    return path;
}

TouchupLayerOptions Blending(TouchupBlendMode blend) {
    TouchupLayerOptions options = TOUCHUP_LAYER_OPTIONS_INIT;
    options.blend = blend;
    options.isolate = 1;
    return options;
}

} // namespace

OpenLayer::OpenLayer(Errors &errors, TouchupScene scene, const TouchupLayerOptions &options) {
    if (errors.Check(touchup_scene_push_layer(scene, &options))) open = scene;
}

OpenLayer::OpenLayer(Errors &errors, TouchupScene scene, TouchupBlendMode blend)
    : OpenLayer(errors, scene, Blending(blend)) {}

OpenLayer::OpenLayer(Errors &errors, TouchupScene scene, TouchupBounds clip) {
    if (errors.Check(touchup_scene_push_clip_rect(scene, clip))) open = scene;
}

OpenLayer::~OpenLayer() {
    if (open.id) touchup_scene_pop_layer(open);
}

OpenClips::OpenClips(Errors &sink, TouchupScene into, const State &state, Point origin, bool with_scissor)
    : errors(sink), scene(into) {
    if (with_scissor) layers.emplace_back(errors, scene, ToBounds(state.scissor, origin));
    for (const ClipMask &mask : state.masks) {
        const Matrix placement = mask.placement.Then(-origin);
        TouchupLayerOptions options = TOUCHUP_LAYER_OPTIONS_INIT;
        if (placement.IsAffine()) {
            options.clip = *mask.outline;
            options.clip_transform = placement.ToAffine();
        } else {
            projected.push_back(Project(errors, *mask.outline, placement));
            options.clip = projected.back();
        }
        if (mask.is_inverse) {
            holes.push_back({options.clip, options.clip_transform});
        } else {
            layers.emplace_back(errors, scene, options);
        }
    }
    if (!holes.empty()) layers.emplace_back(errors, scene, TOUCHUP_BLEND_MODE_NORMAL);
}

OpenClips::~OpenClips() {
    for (const Hole &hole : holes) {
        TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
        options.transform = hole.transform;
        options.blend = TOUCHUP_BLEND_MODE_DESTINATION_OUT;
        errors.Check(touchup_scene_fill_path(scene, hole.path, {0, 0, 0, 1}, &options));
    }
}

void FillClips(Errors &errors, TouchupScene scene, const State &state, Point origin, TouchupColor color) {
    const OpenClips clips(errors, scene, state, origin, false);
    errors.Check(touchup_scene_fill_rect(scene, ToBounds(state.scissor, origin), color, nullptr));
}

} // namespace RmlTouchup
