#pragma once

// A symmetric relation keeps two edges for each link, one in either direction, so that all that
// reads pairs needs to know nothing of it. They come and go together, before any listener is
// called. Only a delta changes one alone, so a counterpart may be missing in a replica.

#include "mutation/state.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

/// The edge in the other direction; `none` if there is none, or if both ends are one.
inline EdgeId counterpart_of(const Graph& graph, const Column& relation, EdgeId id) {
    const Edge& edge = graph.edges[id];
    return edge.source() != edge.target() ? find_edge(relation, edge.target(), edge.source())
                                          : none;
}

/// An error unless the relation can be made symmetric.
void require_symmetry(const Call& call, const Column& relation);
/// An error if an end of a symmetric pair is a component, whose pairs may have another value.
void require_ordinary_ends(const Call& call, Entity source, Entity target);

/// As put() of a pair that is not there yet, between two different entities.
bool put_both_ways(const Call& call, Slot slot, Slot target, const Source& source);
/// As remove_and_notify(), for an edge and its counterpart.
void remove_both_ways(State& state, Column& relation, EdgeId edge, EdgeId back,
                      OpenChange::Kind kind, FirstException& thrown) noexcept;
/// Links an edge's missing counterpart, with a copy of its value, and tells no one. Returns it, or
/// `none` if there was nothing to do.
EdgeId link_counterpart(State& state, Column& relation, EdgeId edge);

}  // namespace weft::detail
