// RmlUi's stack of layers, as lists of items.
//
// A backdrop filter reaches the interface as a composite *up* the stack, and later ones that bring it back down.
// The first is kept as a read. If the result returns to the layer that was read, and that has gained nothing
// meanwhile, it becomes a backdrop of Touchup's, which also sees an overlay's host. Any other read is replaced by a
// copy of the items that it stands for.
#pragma once

#include "Items.h"

namespace RmlTouchup {

class Layers {
  public:
    // Leaves an empty base layer.
    void Reset();
    size_t Push();
    void Pop();

    size_t Count() const {
        return stack.size();
    }
    Items &Base() {
        return stack.front();
    }
    Items &Top() {
        return stack.back();
    }

    // Fills in the composite's content, and adds it to a layer.
    void Add(Composite composite, size_t destination, std::shared_ptr<const State> state);
    // The top layer's items, with no read of another layer.
    Items CopyTop() const;

  private:
    // Replaces the reads of the layers under `own`, except those that can still come home to `home` or lower.
    void CopyReads(Items &items, size_t own, size_t home) const;

    std::vector<Items> stack = std::vector<Items>(1);
};

} // namespace RmlTouchup
