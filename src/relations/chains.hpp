#pragma once

// Walks along a relation's pairs, to any depth. None recurses, and each ends on a cycle. All are
// safe on several threads at once, provided that no link changes during one.

#include "base/prefetch.hpp"
#include "relations/graph.hpp"
#include "storage/slot_set.hpp"

namespace weft::detail {

/// What a walk does with the slot at the far end of an edge.
enum class Onward : std::uint8_t { pass, enter, stop };

/// Calls `meet(EdgeId, Slot far)` for each edge that has `start` on this `side`, and for each edge
/// of the slots that it enters. `meet` must enter a slot once at most. `waiting` is empty before
/// and after. False if it was stopped. It allocates nothing.
template <class Meet>
bool follow_links(const Graph& graph, const Column& relation, Side::Value side, Slot start,
                  SlotSet& waiting, Meet meet) {
    if (relation.outgoing == nullptr) return true;
    const Column& index = side == Side::source ? *relation.outgoing : *relation.incoming;
    // The lists take turns, an edge at a time, so that their cache misses overlap. A list that does
    // not fit in the ring waits as a bit.
    struct List {
        EdgeId next;
        EdgeId first;
    };
    constexpr std::size_t most_lists = 512;
    List ring[most_lists];
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t overflow = 0;
    const auto queue = [&](List list) {
        prefetch(&graph.edges[list.next]);
        ring[end++ % most_lists] = list;
    };
    const auto enter = [&](Slot slot) {
        const EdgeId* head = head_in(index, slot);
        if (head == nullptr) return;
        if (end - begin != most_lists) return queue({*head, *head});
        waiting.set(slot);
        ++overflow;
    };
    const Finally tidy{[&] { waiting.clear(); }};
    enter(start);
    for (Slot sweep = 0; begin != end;) {
        const List list = ring[begin++ % most_lists];
        const Edge& edge = graph.edges[list.next];
        if (edge.next[side] != list.first) queue({edge.next[side], list.first});
        const Slot other = edge.ends[1 - side];
        const Onward onward = meet(list.next, other);
        if (onward == Onward::stop) return false;
        if (onward == Onward::enter) enter(other);
        if (begin != end) continue;
        for (; overflow != 0 && end - begin < most_lists / 8; --overflow) {
            sweep = waiting.next(sweep);
            if (sweep == none) sweep = waiting.next(0);
            waiting.reset(sweep);
            enter(sweep);
        }
    }
    return true;
}

/// A bit of working memory for each slot.
struct WalkMarks : Pinned {
    explicit WalkMarks(Storage& storage) : seen(storage), waiting(storage) {}
    SlotSet seen;
    SlotSet waiting;
};

/// Empty marks for the length of a scope. The world keeps them for the next walk.
class BorrowedMarks : Pinned {
public:
    explicit BorrowedMarks(const Graph& graph);
    ~BorrowedMarks();
    WalkMarks* operator->() const { return marks_; }

private:
    Graph& graph_;
    WalkMarks* marks_;
};

/// Makes sure that one walk at a time needs no memory from now on.
inline void prepare_walks(const Graph& graph) { const BorrowedMarks kept{graph}; }

/// Calls `visit(Slot)` once for each slot that a chain of one or more pairs leads to from `start`
/// (Side::source), or from which one leads to `start` (Side::target). `start` is among them only on
/// a cycle. The walk ends, with the result false, when `visit` returns false. It may be nested.
template <class Visit>
bool walk_chains(const Graph& graph, const Column& relation, Side::Value side, Slot start,
                 Visit visit) {
    if (first_edge(relation, side, start) == none) return true;
    const BorrowedMarks marks{graph};
    return follow_links(graph, relation, side, start, marks->waiting, [&](EdgeId, Slot slot) {
        if (marks->seen.has(slot)) return Onward::pass;
        marks->seen.set(slot);
        return visit(slot) ? Onward::enter : Onward::stop;
    });
}

/// How far a climb got.
struct Climb {
    /// The goal that it found, or `none`; if it is not `over`, where to go on from.
    Slot slot;
    bool over;
    std::size_t steps;
};

/// Climbs from a source toward the nearest slot that passes `is_goal(Slot)`, for at most `limit`
/// steps, and for as long as there is only one way to go. It needs no memory.
template <class IsGoal>
WEFT_INLINE Climb climb(const Graph& graph, const Column& relation, Slot from, std::size_t limit,
                        IsGoal is_goal) {
    const bool forks = !relation.later_edges.empty();
    // Brent's test for a cycle: the mark moves up at each power of two.
    Slot mark = from;
    for (std::size_t steps = 1; steps <= limit; ++steps) {
        const Outgoing* link = outgoing_of(relation, from);
        if (link == nullptr) return {none, true, steps};
        if (is_goal(link->target)) return {link->target, true, steps};
        if (forks && graph.edges[link->first].next[Side::source] != link->first)
            return {from, false, steps};
        from = link->target;
        if (from == mark) return {none, true, steps};
        if ((steps & (steps - 1)) == 0) mark = from;
    }
    return {from, false, limit};
}

/// Whether a chain of one or more pairs leads from `source` to `target`.
bool reaches(const Graph& graph, const Column& relation, Slot source, Slot target);

/// Whether a resolved key is one pair of a transitive relation, and so is met through chains.
inline bool is_transitive(const Key& key) {
    return key.pair && key.column != nullptr && key.column->traits.transitive && key.target != any;
}

/// As holds(), and through chains if the key is_transitive().
bool holds_or_reaches(const Graph& graph, const Key& key, Slot slot);

}  // namespace weft::detail
