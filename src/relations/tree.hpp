#pragma once

// Walks of the ChildOf hierarchy. None recurses or allocates.

#include "relations/graph.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {

inline Slot parent_of(const Graph& graph, Slot slot) {
    const Outgoing* pair = outgoing_of(*graph.registry.child_of, slot);
    return pair != nullptr ? pair->target : none;
}

/// The slot after `slot` in a walk of `root`'s subtree, parents first; `none` at its end. Unless
/// `descend`, the walk passes over what is below `slot`.
Slot next_in_subtree(const Graph& graph, Slot root, Slot slot, bool descend = true);

/// Whether `parent` is `child` or lies below it. Costs the lesser of the parent's depth and the
/// size of the child's subtree.
bool would_cycle(const Graph& graph, Slot child, Slot parent);

inline bool is_in_prefab(const Graph& graph, Slot slot) {
    return test_bit(graph.page(slot).in_prefab, offset_of(slot));
}
/// Whether the slot's parent is a prefab or lies below one.
bool belongs_in_prefab(const Graph& graph, Slot slot);

/// Brings Page::in_prefab up to date after the slot's parent or Prefab tag has changed, and calls
/// `flipped(Slot)` for each bit that changes.
template <class Flipped>
void refresh_in_prefab(Graph& graph, Slot root, bool tag_changed, Flipped flipped) {
    for (Slot slot = root; slot != none;) {
        Page& page = graph.page(slot);
        const bool hidden = belongs_in_prefab(graph, slot);
        const bool flips = hidden != test_bit(page.in_prefab, offset_of(slot));
        if (flips) {
            write_bit(page.in_prefab, offset_of(slot), hidden);
            page.stamp = graph.slot_table.stamp;
            mark_trackers(*graph.registry.prefab, slot);
            flipped(slot);
        }
        slot = next_in_subtree(graph, root, slot, flips || (tag_changed && slot == root));
    }
}

}  // namespace weft::detail
