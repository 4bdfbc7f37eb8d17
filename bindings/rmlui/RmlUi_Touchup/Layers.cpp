#include "Layers.h"

#include <algorithm>

namespace RmlTouchup {
namespace {

void FindLowestRead(Composite &composite) {
    composite.lowest_read = composite.is_read ? composite.source : NoLayer;
    for (const Item &item : composite.content) {
        if (LowestRead(item) < composite.source)
            composite.lowest_read = std::min(composite.lowest_read, LowestRead(item));
    }
}

} // namespace

void Layers::Reset() {
    stack.resize(1);
    Base().clear();
}

size_t Layers::Push() {
    stack.emplace_back();
    return stack.size() - 1;
}

void Layers::Pop() {
    stack.pop_back();
}

void Layers::Add(Composite composite, size_t destination, std::shared_ptr<const State> state) {
    const Items &source = stack[composite.source];
    if (source.empty() && composite.source > 0 && !composite.replaces) return;
    if (composite.source <= destination) {
        composite.is_read = true;
        composite.read_count = source.size();
    } else {
        composite.content = source;
        CopyReads(composite.content, composite.source, destination);
    }
    FindLowestRead(composite);

    Item item;
    item.position = composite.content.empty() ? Corner(state->scissor) : composite.content[0].position.Floor();
    item.composite = std::make_shared<Composite>(std::move(composite));
    item.state = std::move(state);
    stack[destination].push_back(std::move(item));
}

Items Layers::CopyTop() const {
    Items items = stack.back();
    CopyReads(items, stack.size() - 1, NoLayer);
    return items;
}

void Layers::CopyReads(Items &items, size_t own, size_t home) const {
    for (Item &item : items) {
        if (LowestRead(item) >= own) continue;
        Composite composite = *item.composite;
        if (composite.is_read) {
            const Items &read = stack[composite.source];
            const bool is_current = composite.read_count == read.size();
            if (home != NoLayer && composite.source <= home && is_current) continue;
            composite.is_read = false;
            composite.content.assign(read.begin(), read.begin() + std::ptrdiff_t(composite.read_count));
        }
        CopyReads(composite.content, std::min(own, composite.source), home);
        FindLowestRead(composite);
        item.composite = std::make_shared<Composite>(std::move(composite));
    }
}

} // namespace RmlTouchup
