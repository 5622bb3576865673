#include "relations/chains.hpp"

#include <mutex>

namespace weft::detail {

Graph::Graph(const WorldOptions& world_options, bool throws)
    : Storage(world_options, throws), edges(heap), walk_marks(heap) {}

Graph::~Graph() = default;

BorrowedMarks::BorrowedMarks(const Graph& graph) : graph_(const_cast<Graph&>(graph)) {
    const std::lock_guard guard{graph_.walks_lock};
    marks_ = &graph_.walk_marks.take(graph_);
}

BorrowedMarks::~BorrowedMarks() {
    marks_->seen.clear();
    const std::lock_guard guard{graph_.walks_lock};
    graph_.walk_marks.give_back(*marks_);
}

bool reaches(const Graph& graph, const Column& relation, Slot source, Slot target) {
    if (first_edge(relation, Side::target, target) == none) return false;
    if (find_edge(relation, source, target) != none) return true;
    const Climb straight =
        climb(graph, relation, source, ~std::size_t{0} - 1, [&](Slot at) { return at == target; });
    if (straight.over) return straight.slot != none;
    return !walk_chains(graph, relation, Side::source, straight.slot,
                        [&](Slot at) { return at != target; });
}

bool holds_or_reaches(const Graph& graph, const Key& key, Slot slot) {
    if (!is_transitive(key)) return holds(graph, key, slot);
    const Slot target = graph.entities.find(key.target);
    return target != none && reaches(graph, *key.column, slot, target);
}

}  // namespace weft::detail
