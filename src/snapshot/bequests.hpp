#pragma once

// A restore that takes a local instance's prefab away ends the link as the prefab's death would.

#include "mutation/first_exception.hpp"
#include "mutation/state.hpp"

namespace weft::detail {

/// The local instances that are about to lose their prefab, with copies of what they share.
class Bequests : Pinned {
public:
    explicit Bequests(Heap& heap) : heap_(heap), items_(heap) {}
    ~Bequests() { clear(); }

    /// Before the restore, for an instance that it will cut off.
    void add(const State& state, Slot instance);
    /// Once the world is whole again. Listeners hear of it.
    void hand_over(State& state, FirstException& thrown) noexcept;
    void clear() noexcept;

private:
    /// An instance's last item has no id, and ends its link.
    struct Item {
        Entity heir;
        Entity id;
        const TypeInfo* type;
        void* value;
    };

    Heap& heap_;
    Vector<Item> items_;
};

}  // namespace weft::detail
