#pragma once

#include "relations/local_links.hpp"

namespace weft::detail {

/// Counts what a world holds, for a plan. Unless it is `whole`, each figure is the one that the
/// world would give without its local entities.
class Census {
public:
    Census(const Graph& of, bool whole) : graph(of), whole_(whole) {}

    [[nodiscard]] bool counts_slot(Slot slot) const { return whole_ || !graph.page(slot).local; }
    [[nodiscard]] bool counts_edge(EdgeId edge) const {
        return whole_ || !has_local_end(graph, edge);
    }
    [[nodiscard]] double entities() const {
        return static_cast<double>(whole_ ? graph.entities.size() : graph.entities.alive);
    }
    /// Of all relations.
    [[nodiscard]] double pairs() const;
    /// An estimate, for a large column. It is 0 only if there is none.
    [[nodiscard]] double holders(const Column& column) const;
    /// The pairs of a relation that are not the first of their source.
    [[nodiscard]] std::size_t later_pairs(const Column& relation) const;

    const Graph& graph;

private:
    /// Whether a slot of a relation's index has a pair that counts.
    [[nodiscard]] bool has_counted_pair(const Column& index, Slot slot) const;
    /// A page's holders; it may stop once it has found `enough`. With `by_pairs`, the column is an
    /// index of which some holders may have local pairs alone.
    [[nodiscard]] std::uint32_t holders_in(const Column& column, std::uint32_t page, bool by_pairs,
                                           std::uint32_t enough = none) const;

    bool whole_;
};

}  // namespace weft::detail
