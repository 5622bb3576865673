#pragma once

// A pair is local if its source, its target or its relation is a local entity.

#include "relations/graph.hpp"
#include "storage/locals.hpp"

namespace weft::detail {

inline bool has_local_end(const Graph& graph, EdgeId id) {
    const Edge& edge = graph.edges[id];
    return graph.page(edge.source()).local || graph.page(edge.target()).local;
}

/// Calls `visit(EdgeId)` for each of a relation's local pairs, in time that follows their number.
template <class Visit>
void for_each_local_pair(const Graph& graph, const Column& relation, Visit visit) {
    if (relation.outgoing == nullptr || graph.entities.locals == nullptr) return;
    const Column& sources = *relation.outgoing;
    const auto from = [&](Slot slot) { for_each_edge(graph, relation, Side::source, slot, visit); };
    if (relation.id.is_local()) {
        for (Slot slot = sources.next_holder(0); slot != none; slot = sources.next_holder(slot + 1))
            from(slot);
        return;
    }
    for_each_local_holder(sources, from);
    // Only local entities can be the children of one.
    if (&relation == graph.registry.child_of) return;
    for_each_local_holder(*relation.incoming, [&](Slot target) {
        for_each_edge(graph, relation, Side::target, target, [&](EdgeId edge) {
            if (!graph.page(graph.edges[edge].source()).local) visit(edge);
        });
    });
}

}  // namespace weft::detail
