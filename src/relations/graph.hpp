#pragma once

// Pairs are edges. Each is in two circular lists, its source's and its target's, both in the order
// linked. A relation's `outgoing` and `incoming` columns hold the heads, and double as the bitsets
// of its sources and targets. A pair is found as its source's first, or else by hash.

#include <weft/detail/relations/link_walk.hpp>
#include <weft/detail/storage/edge.hpp>
#include <weft/detail/storage/key.hpp>
#include <weft/detail/storage/storage.hpp>

#include "base/recycler.hpp"

namespace weft::detail {

struct WalkMarks;

/// The arrays are indexed by Side.
struct Edge {
    Slot ends[2];
    EdgeId next[2];
    EdgeId previous[2];
    /// Rises with each link; zero while the edge is free.
    std::uint64_t serial;

    [[nodiscard]] Slot source() const { return ends[Side::source]; }
    [[nodiscard]] Slot target() const { return ends[Side::target]; }
};

/// The edges of all relations, in chunks that never move.
struct EdgePool : Pinned {
    static constexpr std::uint32_t chunk_size = 512;

    explicit EdgePool(Heap& heap) : chunks(heap), values(heap), chunk_stamps(heap) {}
    ~EdgePool();

    Edge& operator[](EdgeId edge) const { return chunks[edge / chunk_size][edge % chunk_size]; }
    /// The pair's value, a cell of its value column's pool; null for a tag.
    [[nodiscard]] void* value(EdgeId edge) const {
        void** chunk = values[edge / chunk_size];
        return chunk != nullptr ? chunk[edge % chunk_size] : nullptr;
    }
    /// Whether the edge is still the link that had this serial.
    [[nodiscard]] bool is_current(EdgeId edge, std::uint64_t of) const {
        return edge < used && (*this)[edge].serial == of;
    }

    /// Makes room for `more` edges; if `valued`, for their values too.
    void reserve(std::size_t more, bool valued);
    /// Does the allocating for one take().
    void prepare(bool valued);
    EdgeId take(void* value) noexcept;
    void give_back(EdgeId edge) noexcept;
    void open_values(std::size_t chunk);
    /// Gives back the chunks from which no edge has been taken.
    void drop_unused_chunks() noexcept;

    Vector<Edge*> chunks;
    /// Beside `chunks`; null until an edge of that chunk has a value.
    Vector<void**> values;
    /// Beside `chunks`: SlotTable::stamp at the last change to one of its edges.
    Vector<std::uint64_t> chunk_stamps;
    /// Linked through `next[0]`.
    EdgeId free = none;
    /// No edge from here on has ever been taken.
    std::uint32_t used = 0;
    std::uint32_t count = 0;
    /// The serial last given.
    std::uint64_t serial = 0;
    /// SlotTable::stamp at the last change to any edge.
    std::uint64_t stamp = 0;
};

struct Graph : Storage {
    Graph(const WorldOptions& world_options, bool throws);
    ~Graph();

    /// An edge, for writing.
    WEFT_INLINE Edge& change_edge(EdgeId edge) {
        edges.chunk_stamps[edge / EdgePool::chunk_size] = slot_table.stamp;
        return edges[edge];
    }

    EdgePool edges;
    /// Advances whenever an order of parents before children may have gone stale.
    std::uint64_t tree_version = 1;
    /// What that was when a parent may last have come to lie in a later slot than its child.
    std::uint64_t backward_version = 1;
    Recycler<WalkMarks> walk_marks;
    /// Guards the working memory that walks and passes borrow.
    SpinLock walks_lock;
};

inline const Graph& graph_of(const Storage& storage) { return static_cast<const Graph&>(storage); }

/// Where an index keeps a slot's first edge, or null. In `outgoing` it is the start of an Outgoing.
inline EdgeId* head_in(const Column& index, Slot slot) {
    if (WEFT_UNLIKELY(index.is_sparse())) return index.cells.find_pointer<EdgeId>(slot);
    Block* block = index.block(page_of(slot));
    if (block == nullptr || !block->has(offset_of(slot))) return nullptr;
    return index.role == Role::outgoing ? &values_of<Outgoing>(block)[offset_of(slot)].first
                                        : values_of<EdgeId>(block) + offset_of(slot);
}

inline Outgoing* outgoing_of(const Column& relation, Slot source) {
    if (relation.outgoing == nullptr) return nullptr;
    return reinterpret_cast<Outgoing*>(head_in(*relation.outgoing, source));
}

/// The first edge that has the slot on this side, or `none`.
inline EdgeId first_edge(const Column& relation, Side::Value side, Slot slot) {
    if (relation.outgoing == nullptr) return none;
    const EdgeId* head =
        head_in(side == Side::source ? *relation.outgoing : *relation.incoming, slot);
    return head != nullptr ? *head : none;
}

/// The edge after this one, or `none` at the end of the list.
inline EdgeId next_edge(const Graph& graph, Side::Value side, EdgeId edge) {
    const EdgeId next = graph.edges[edge].next[side];
    return graph.edges[next].serial > graph.edges[edge].serial ? next : none;
}

/// The first edge of a slot's list that passes `test(EdgeId)`, or `none`.
template <class Test>
EdgeId search_edges(const Graph& graph, const Column& relation, Side::Value side, Slot slot,
                    Test test) {
    const EdgeId first = first_edge(relation, side, slot);
    if (first == none) return none;
    EdgeId edge = first;
    do {
        if (test(edge)) return edge;
        edge = graph.edges[edge].next[side];
    } while (edge != first);
    return none;
}

/// Calls `visit(EdgeId)` for each edge of a slot's list. The visitor must not change links.
template <class Visit>
void for_each_edge(const Graph& graph, const Column& relation, Side::Value side, Slot slot,
                   Visit visit) {
    search_edges(graph, relation, side, slot, [&](EdgeId edge) {
        visit(edge);
        return false;
    });
}

/// Calls `visit(Column& relation, Slot source)` for each source of each relation.
template <class Visit> void for_each_source(const Graph& graph, Visit visit) {
    for (Column* relation : graph.registry.columns) {
        const Column* sources = relation->outgoing;
        if (sources == nullptr) continue;
        for (Slot slot = sources->next_holder(0); slot != none;
             slot = sources->next_holder(slot + 1))
            visit(*relation, slot);
    }
}

/// The edge of one pair, or `none`.
EdgeId find_edge(const Column& relation, Slot source, Slot target);

/// Whether any of the source's pairs that a resolved key matches, wildcards included, passes
/// `test(Column& relation, EdgeId)`.
template <class Test> bool any_pair(const Graph& graph, const Key& key, Slot source, Test test) {
    const Slot target = key.target == any ? none : graph.entities.find(key.target);
    if (target == none && key.target != any) return false;
    const auto under = [&](Column& relation) {
        const auto passes = [&](EdgeId edge) { return edge != none && test(relation, edge); };
        return target != none ? passes(find_edge(relation, source, target))
                              : search_edges(graph, relation, Side::source, source, passes) != none;
    };
    if (key.first != any) return key.column != nullptr && under(*key.column);
    bool found = false;
    graph.for_each_column(source, [&](const Column& column) {
        found = found || (column.role == Role::outgoing && under(*column.owner));
    });
    return found;
}

/// Whether the slot holds what a resolved key names, wildcards included.
bool holds(const Graph& graph, const Key& key, Slot slot);
/// The key of an edge's pair.
Key key_of_edge(const Graph& graph, Column& relation, EdgeId edge);

/// Does all the allocating for link(), and changes nothing else.
void prepare_link(Graph& graph, Column& relation, Slot source, Slot target, bool valued);
/// After prepare_link(), does the further allocating that link() needs if the source's only pair,
/// `old`, is unlinked first.
void prepare_replacement(Graph& graph, Column& relation, EdgeId old, Slot target, bool valued);
/// Adds a pair that is not there yet, last in both lists. It checks nothing and tells no one.
EdgeId link(Graph& graph, Column& relation, Slot source, Slot target, void* value);
/// Takes an edge out. Its value is left to the caller.
void unlink(Graph& graph, Column& relation, EdgeId edge) noexcept;
/// As unlink(), for a restored edge of which only the sides given were restored with it. Without a
/// relation, neither was.
void drop_remnant(Graph& graph, Column* relation, EdgeId edge, bool source, bool target) noexcept;
/// Has the effect of unlinking a source's only pair, a tag, and linking it to another target.
void retarget(Graph& graph, Column& relation, Outgoing& pair, Slot target);
/// Gives the edges the lowest ids, so that none is free below EdgePool::used.
void pack_edges(Graph& graph);
/// Makes an edge the last of its target's list, with a new serial. Its source must have no other.
void move_last(Graph& graph, Column& relation, EdgeId edge) noexcept;
/// Updates the edges of an entity that has moved, once for each index that it is in.
void follow_move(Graph& graph, Column& index, Slot from, Slot to) noexcept;

}  // namespace weft::detail
