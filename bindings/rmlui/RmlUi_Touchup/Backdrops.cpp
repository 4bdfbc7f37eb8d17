#include "Backdrops.h"

#include "Clips.h"
#include "Filters.h"
#include "Recorder.h"

#include <algorithm>
#include <map>

namespace RmlTouchup {
namespace {

// A node's index, or the backdrop itself.
using Node = int32_t;
constexpr Node Source = TOUCHUP_FILTER_INPUT_SOURCE;
constexpr Node Blank = INT32_MIN;

// For each layer, the node that stands for its pixels so far.
using LayerNodes = std::map<size_t, Node>;

class Graph {
  public:
    Graph(Errors &sink, Point window_origin) : errors(sink), origin(window_origin) {}

    // A composite's source after its filters, but before its clips. `is_cut` cuts what the filters read.
    Node Filtered(const Item &item, const LayerNodes &layers, bool is_cut) {
        const Composite &composite = *item.composite;
        Node node = composite.is_read ? layers.find(composite.source)->second : Stack(item, layers);
        if (is_cut && !composite.filters.empty()) node = Cut(node, item.state->scissor);
        for (const auto &filter : composite.filters) {
            switch (filter->kind) {
            case Filter::Kind::Node: node = Add(filter->node, node); break;
            case Filter::Kind::Opacity: node = Add(FadingNode(filter->opacity), node); break;
            case Filter::Kind::Mask: node = Within(node, Record(errors, filter->mask, origin)); break;
            }
        }
        return node;
    }

    Node Blend(Node top, Node bottom, TouchupBlendMode mode) {
        if (bottom == Blank && mode == TOUCHUP_BLEND_MODE_NORMAL) return top;
        TouchupFilterNode node = TOUCHUP_FILTER_NODE_INIT;
        node.primitive = TOUCHUP_PRIMITIVE_BLEND;
        node.bottom = Real(bottom);
        node.blend = mode;
        return Add(node, top);
    }

    FilterGraph Finish(Node result) {
        // The last node gives the result.
        if (nodes.empty() || result != Node(nodes.size() - 1)) Add(Unchanging(), result);
        FilterGraph graph;
        errors.Check(touchup_filter_create_graph(nodes.data(), nodes.size(), nullptr, graph.Out()));
        return graph;
    }

  private:
    static TouchupFilterNode Unchanging() {
        TouchupFilterNode node = TOUCHUP_FILTER_NODE_INIT;
        node.primitive = TOUCHUP_PRIMITIVE_OFFSET;
        return node;
    }

    static bool IsPicture(const Item &item) {
        return LowestRead(item) == NoLayer && !(item.composite && item.composite->replaces);
    }

    // What a composite's content adds up to.
    Node Stack(const Item &parent, LayerNodes layers) {
        const Items &items = parent.composite->content;
        Node &sum = layers[parent.composite->source] = Blank;
        for (auto item = items.begin(); item != items.end();) {
            const auto end = std::find_if_not(item, items.end(), IsPicture);
            if (end != item) {
                const Node picture = Picture(Record(errors, {&*item, size_t(end - item)}, origin));
                sum = Blend(picture, sum, TOUCHUP_BLEND_MODE_NORMAL);
                item = end;
            } else {
                sum = Put(*item++, sum, layers, parent);
            }
        }
        return sum;
    }

    // Puts one of `parent`'s composites onto `under`.
    Node Put(const Item &item, Node under, const LayerNodes &layers, const Item &parent) {
        const State &state = *item.state;
        // RmlUi makes a read's scissor wide enough for its filters.
        Node node = Filtered(item, layers, !item.composite->is_read);
        const bool is_clipped_anyway = parent.composite->filters.empty() && Contains(state, *parent.state);
        if (!is_clipped_anyway)
            node = state.masks.empty() ? Cut(node, state.scissor) : Within(node, RecordCoverage(errors, state, origin));
        if (!item.composite->replaces) return Blend(node, under, TOUCHUP_BLEND_MODE_NORMAL);
        const Node coverage = Picture(RecordCoverage(errors, state, origin));
        return Blend(node, Blend(coverage, under, TOUCHUP_BLEND_MODE_DESTINATION_OUT), TOUCHUP_BLEND_MODE_PLUS);
    }

    Node Cut(Node input, Rml::Rectanglei region) {
        TouchupFilterNode node = Unchanging();
        node.has_region = 1;
        node.region = ToBounds(region, origin);
        return Add(node, input);
    }

    Node Within(Node input, Scene mask) {
        return Blend(input, Picture(std::move(mask)), TOUCHUP_BLEND_MODE_SOURCE_IN);
    }

    Node Picture(Scene scene) {
        TouchupFilterNode node = TOUCHUP_FILTER_NODE_INIT;
        node.primitive = TOUCHUP_PRIMITIVE_PICTURE;
        node.picture = scene;
        pictures.push_back(std::move(scene));
        return Add(node, Source);
    }

    Node Real(Node node) {
        return node == Blank ? Picture(Record(errors, Items(), origin)) : node;
    }

    Node Add(TouchupFilterNode node, Node input) {
        node.input = Real(input);
        nodes.push_back(node);
        return Node(nodes.size() - 1);
    }

    Errors &errors;
    Point origin;
    std::vector<TouchupFilterNode> nodes;
    std::vector<Scene> pictures;
};

// Whether it is a plain `backdrop-filter` whose result is opaque wherever its source is.
bool KeepsOpaque(const Item &item) {
    const Composite &composite = *item.composite;
    if (!composite.filters.empty() || composite.content.size() != 1) return false;
    const Item &read = composite.content[0];
    const auto is_node = [](const auto &filter) { return filter->kind == Filter::Kind::Node; };
    return read.composite->is_read && Contains(*read.state, *item.state) &&
           std::all_of(read.composite->filters.begin(), read.composite->filters.end(), is_node);
}

} // namespace

void RecordBackdrop(Errors &errors, TouchupScene scene, const Item &item, bool is_over_opaque) {
    Graph graph(errors, item.position);
    Node result = graph.Filtered(item, {{LowestRead(item), Source}}, true);
    // Touchup's backdrop replaces its source, and RmlUi's lies over it. An opaque one spares that step.
    if (!item.composite->replaces && !(is_over_opaque && KeepsOpaque(item)))
        result = graph.Blend(result, Source, TOUCHUP_BLEND_MODE_NORMAL);
    const FilterGraph filter = graph.Finish(result);

    const State &state = *item.state;
    Path area;
    errors.Check(touchup_path_create_rect(ToBounds(state.scissor, item.position), area.Out()));
    TouchupLayerOptions options = TOUCHUP_LAYER_OPTIONS_INIT;
    options.clip = area;
    options.backdrop = filter;
    if (std::any_of(state.masks.begin(), state.masks.end(), [](const ClipMask &mask) { return mask.is_inverse; })) {
        const Scene coverage = RecordCoverage(errors, state, item.position);
        options.mask = coverage;
        const OpenLayer backdrop(errors, scene, options);
    } else {
        const OpenClips clips(errors, scene, state, item.position, false);
        const OpenLayer backdrop(errors, scene, options);
    }
}

} // namespace RmlTouchup
