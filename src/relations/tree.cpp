#include "relations/tree.hpp"

namespace weft::detail {

Slot next_in_subtree(const Graph& graph, Slot root, Slot slot, bool descend) {
    const Column& child_of = *graph.registry.child_of;
    EdgeId edge = descend ? first_edge(child_of, Side::target, slot) : none;
    while (edge == none && slot != root) {
        const Outgoing& up = *outgoing_of(child_of, slot);
        edge = next_edge(graph, Side::target, up.first);
        slot = up.target;
    }
    return edge != none ? graph.edges[edge].source() : none;
}

bool would_cycle(const Graph& graph, Slot child, Slot parent) {
    // A parent below the child is fewer steps from it than the subtree has members, so the climb
    // can stop when a walk of the subtree, in step with it, runs out.
    Slot below = child;
    for (Slot above = parent; above != child;) {
        below = next_in_subtree(graph, child, below);
        if (below == none) return false;
        above = parent_of(graph, above);
        if (above == none) return false;
    }
    return true;
}

bool belongs_in_prefab(const Graph& graph, Slot slot) {
    const Slot parent = parent_of(graph, slot);
    return parent != none && (graph.registry.prefab->has(parent) || is_in_prefab(graph, parent));
}

}  // namespace weft::detail
