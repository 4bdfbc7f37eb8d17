#include "Matching.h"

#include <algorithm>

namespace RmlTouchup {
namespace {

// A drawing is sought this far ahead before it is looked up. That finds the right copy of one that is drawn often.
constexpr size_t LookAhead = 16;

// A composite goes by its first drawing, if it has any.
const Drawing *KeyOf(const Item &item) {
    if (item.drawing) return item.drawing.get();
    for (const Item &inner : item.composite->content) {
        if (const Drawing *key = KeyOf(inner)) return key;
    }
    return nullptr;
}

bool IsRetired(const Item &item) {
    const Drawing *key = KeyOf(item);
    return key && key->is_retired;
}

class Finder {
  public:
    explicit Finder(const Items &searched) : items(searched) {}

    size_t Find(const Drawing *key, size_t from) {
        for (size_t i = from; i < std::min(from + LookAhead, items.size()); i++) {
            if (KeyOf(items[i]) == key) return i;
        }
        if (!key) return NoItem;
        if (places.empty()) {
            for (size_t i = 0; i < items.size(); i++) places.emplace(KeyOf(items[i]), i);
        }
        const auto found = places.find(key);
        return found == places.end() ? NoItem : found->second;
    }

  private:
    const Items &items;
    // Most frames never need this.
    Rml::UnorderedMap<const Drawing *, size_t> places;
};

} // namespace

void Match(const Items &before, const Items &after, uint64_t first_new_id, std::vector<size_t> &matches) {
    matches.clear();
    Finder finder(before);
    size_t next = 0;
    // Of the last item that was found.
    Point move;
    for (const Item &item : after) {
        const Drawing *key = KeyOf(item);
        size_t match = key && key->id >= first_new_id ? NoItem : finder.Find(key, next);
        if (match != NoItem) {
            move = item.position - before[match].position;
            next = match + 1;
        } else if (next < before.size() && IsRetired(before[next])) {
            // Unrelated items must not match, or a new screen would inherit the old one's runs.
            const Point place = before[next].position;
            if (item.position == place || item.position == place + move) match = next;
            next++;
        }
        matches.push_back(match);
    }
}

} // namespace RmlTouchup
