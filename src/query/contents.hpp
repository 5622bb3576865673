#pragma once

#include "relations/graph.hpp"

namespace weft::detail {

/// One id of one entity.
struct HeldId {
    Column* column;
    /// `none` unless it is a pair.
    EdgeId edge;
    /// The start of the name that list_held_ids() sorts by, which decides most comparisons.
    std::uint32_t initials = 0;
};

/// Appends what a slot holds: components by name, then entity tags by handle, then pairs in the
/// order linked. No part of that order depends on when the world first met a type.
void list_held_ids(const Graph& graph, Slot slot, Vector<HeldId>& out);
/// Puts some ids of one entity in that order.
void sort_held_ids(const Graph& graph, std::span<HeldId> ids);

inline Key key_of(const Graph& graph, HeldId holding) {
    if (holding.edge != none) return key_of_edge(graph, *holding.column, holding.edge);
    return {nullptr, nullptr, holding.column, holding.column->id, {}, false};
}

/// The order of list_held_ids() among plain ids.
bool comes_before(const Column& a, const Column& b);

/// The slot's Name, or null. Accepts `none`.
const std::string* name_at(const Storage& storage, Slot slot);

}  // namespace weft::detail
