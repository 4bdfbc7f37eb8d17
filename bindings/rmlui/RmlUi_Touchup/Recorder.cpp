#include "Recorder.h"

#include "Backdrops.h"
#include "Clips.h"

namespace RmlTouchup {
namespace {

constexpr Ground Nothing = {{0, 0, 0, 0}, false};

// What one layer of Touchup's can do, in the order in which it does it.
struct Stage {
    std::vector<TouchupFilterNode> nodes;
    const Items *mask = nullptr;
    float opacity = 1;

    bool CanAdd(const Filter &filter) const {
        if (filter.kind == Filter::Kind::Opacity) return true;
        // Fading can wait for any other filter but a shadow, which shows through what is faded.
        const bool is_shadow = filter.node.primitive == TOUCHUP_PRIMITIVE_DROP_SHADOW;
        return !mask && (opacity == 1 || !is_shadow);
    }
};

// There is always one, so that the content is isolated.
std::vector<Stage> ToStages(const Composite &composite) {
    std::vector<Stage> stages(1);
    for (const auto &filter : composite.filters) {
        if (!stages.back().CanAdd(*filter)) stages.emplace_back();
        Stage &stage = stages.back();
        switch (filter->kind) {
        case Filter::Kind::Node: stage.nodes.push_back(filter->node); break;
        case Filter::Kind::Opacity: stage.opacity *= filter->opacity; break;
        case Filter::Kind::Mask: stage.mask = &filter->mask; break;
        }
    }
    return stages;
}

OpenLayer OpenStage(Errors &errors, TouchupScene scene, const Stage &stage, Point origin) {
    FilterGraph graph;
    if (!stage.nodes.empty())
        errors.Check(touchup_filter_create_graph(stage.nodes.data(), stage.nodes.size(), nullptr, graph.Out()));
    const Scene mask = stage.mask ? Record(errors, *stage.mask, origin) : Scene();
    TouchupLayerOptions options = TOUCHUP_LAYER_OPTIONS_INIT;
    options.filter = graph;
    options.mask = mask;
    options.alpha = stage.opacity;
    options.isolate = 1;
    return OpenLayer(errors, scene, options);
}

void RecordItems(Errors &errors, TouchupScene scene, Rml::Span<const Item> items, Point origin) {
    for (size_t first = 0, end = 0; first < items.size(); first = end) {
        const Item &item = items[first];
        for (end = first + 1; end < items.size() && ShareClips(item, items[end]);) end++;
        const Rml::Span<const Item> run(&item, end - first);
        if (item.drawing && item.state->has_scissor) {
            const OpenLayer scissor(errors, scene, ToBounds(item.state->scissor, origin));
            RecordRun(errors, scene, run, origin, Nothing);
        } else {
            RecordRun(errors, scene, run, origin, Nothing);
        }
    }
}

// The scissor cuts both what the filters read and what they give.
void RecordFiltered(Errors &errors, TouchupScene scene, const Item &item) {
    const OpenClips clips(errors, scene, *item.state, item.position, true);
    const std::vector<Stage> stages = ToStages(*item.composite);
    std::vector<OpenLayer> layers;
    for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage)
        layers.push_back(OpenStage(errors, scene, *stage, item.position));
    layers.emplace_back(errors, scene, ToBounds(item.state->scissor, item.position));
    const Items &content = item.composite->content;
    RecordItems(errors, scene, {content.data(), content.size()}, item.position);
}

// Takes out the share that the clips cover, and adds that share of the content over the ground.
void RecordReplacement(Errors &errors, TouchupScene scene, const Item &item, Ground ground) {
    {
        const OpenLayer erasing(errors, scene, TOUCHUP_BLEND_MODE_DESTINATION_OUT);
        FillClips(errors, scene, *item.state, item.position, {0, 0, 0, 1});
    }
    const OpenLayer adding(errors, scene, TOUCHUP_BLEND_MODE_PLUS);
    if (ground.color.a > 0) FillClips(errors, scene, *item.state, item.position, ground.color);
    RecordFiltered(errors, scene, item);
}

// It gets a scene of its own. A blur's grid is fixed to that, and so does not depend on what chunk holds it.
void RecordComposite(Errors &errors, TouchupScene scene, const Item &item, Point origin, Ground ground) {
    Scene own;
    if (!errors.Check(touchup_scene_create(own.Out()))) return;
    if (LowestRead(item) != NoLayer) {
        RecordBackdrop(errors, own, item, ground.is_opaque);
    } else if (item.composite->replaces) {
        RecordReplacement(errors, own, item, ground);
    } else {
        RecordFiltered(errors, own, item);
    }
    const Point place = item.position - origin;
    errors.Check(touchup_scene_draw_scene(scene, own, TOUCHUP_TRANSLATE(place.x, place.y)));
}

} // namespace

void RecordRun(Errors &errors, TouchupScene scene, Rml::Span<const Item> run, Point origin, Ground ground) {
    if (run[0].composite) return RecordComposite(errors, scene, run[0], origin, ground);
    const OpenClips clips(errors, scene, *run[0].state, origin, false);
    for (const Item &item : run) {
        const Matrix placement = item.state->transform.After(item.position).Then(-origin);
        const TouchupScene drawn = item.drawing->scene;
        errors.Check(placement.IsAffine() ? touchup_scene_draw_scene(scene, drawn, placement.ToAffine())
                                          : touchup_scene_draw_scene_projected(scene, drawn, placement.ToProjection()));
    }
}

Scene Record(Errors &errors, Rml::Span<const Item> items, Point origin) {
    Scene scene;
    if (errors.Check(touchup_scene_create(scene.Out()))) RecordItems(errors, scene, items, origin);
    return scene;
}

Scene RecordCoverage(Errors &errors, const State &state, Point origin) {
    Scene scene;
    if (errors.Check(touchup_scene_create(scene.Out()))) FillClips(errors, scene, state, origin, {0, 0, 0, 1});
    return scene;
}

} // namespace RmlTouchup
