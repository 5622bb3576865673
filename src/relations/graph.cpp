#include "relations/graph.hpp"

#include "storage/tracker.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

std::uint64_t pair_key(Slot source, Slot target) { return std::uint64_t{source} << 32U | target; }

void prepare_index(Column& index, Slot slot) {
    if (index.is_sparse()) {
        if (index.has(slot)) return;
        index.pool.reserve(index.storage->heap, *index.type, 1);
    } else if (index.block(page_of(slot)) != nullptr) {
        return;
    }
    index.prepare(slot);
}

EdgeId* add_head(Column& index, Slot slot) {
    if (Block* block = index.is_sparse() ? nullptr : index.block(page_of(slot))) {
        block->set(offset_of(slot));
    } else {
        index.insert(
            slot, index.is_sparse() ? index.pool.take(index.storage->heap, *index.type) : nullptr);
    }
    return head_in(index, slot);
}

// Returns whether the edge is the only one in its list.
WEFT_INLINE bool attach(Graph& graph, Column& index, Side::Value side, EdgeId id, Edge& edge) {
    const Slot slot = edge.ends[side];
    if (const EdgeId* head = head_in(index, slot)) {
        Edge& first = graph.change_edge(*head);
        edge.next[side] = *head;
        edge.previous[side] = first.previous[side];
        graph.change_edge(first.previous[side]).next[side] = id;
        first.previous[side] = id;
        return false;
    }
    *add_head(index, slot) = edge.next[side] = edge.previous[side] = id;
    if ((index.hooks & Hook::stamped) != 0) index.touch(page_of(slot));
    return true;
}

WEFT_INLINE void detach(Graph& graph, Column& index, Side::Value side, EdgeId id,
                        const Edge& edge) {
    const Slot slot = edge.ends[side];
    if (edge.next[side] == id) {
        if (index.is_sparse()) index.pool.give_back(index.value(slot));
        return index.erase(slot);
    }
    graph.change_edge(edge.next[side]).previous[side] = edge.previous[side];
    graph.change_edge(edge.previous[side]).next[side] = edge.next[side];
    EdgeId& head = *head_in(index, slot);
    if (head != id) return;
    head = edge.next[side];
    if ((index.hooks & Hook::stamped) != 0) index.touch(page_of(slot));
}

WEFT_INLINE void detach_source(Graph& graph, Column& relation, EdgeId id, const Edge& edge) {
    if (edge.next[Side::source] != id) {
        // The hash loses this edge, or else the one that becomes first in its place.
        Outgoing& first = *outgoing_of(relation, edge.source());
        Slot leaving = edge.target();
        if (first.first == id)
            leaving = first.target = graph.edges[edge.next[Side::source]].target();
        relation.later_edges.erase(pair_key(edge.source(), leaving));
    }
    detach(graph, *relation.outgoing, Side::source, id, edge);
}

// `backward` says whether some source may now lie in an earlier slot than its target.
void note_change(Graph& graph, Column& relation, Slot source, bool backward) {
    mark_trackers(*relation.outgoing, source);
    graph.changed();
    ++relation.outgoing->link_changes;
    // The stamp of `outgoing` as a whole stands for all of the relation's links.
    graph.edges.stamp = relation.outgoing->stamp = graph.slot_table.stamp;
    if (&relation != graph.registry.child_of) return;
    ++graph.tree_version;
    if (backward) graph.backward_version = graph.tree_version;
}

void renumber(Graph& graph, Column& relation, EdgeId from, EdgeId to) noexcept {
    Edge& edge = graph.change_edge(to) = graph.edges[from];
    if (void** values = graph.edges.values[to / EdgePool::chunk_size])
        values[to % EdgePool::chunk_size] = graph.edges.value(from);
    for (const Side::Value side : {Side::source, Side::target}) {
        if (edge.next[side] == from) {
            edge.next[side] = edge.previous[side] = to;
        } else {
            graph.change_edge(edge.next[side]).previous[side] = to;
            graph.change_edge(edge.previous[side]).next[side] = to;
        }
        Column& index = side == Side::source ? *relation.outgoing : *relation.incoming;
        EdgeId& head = *head_in(index, edge.ends[side]);
        if (head == from) {
            head = to;
            index.touch(page_of(edge.ends[side]));
        } else if (side == Side::source) {
            relation.later_edges.put(pair_key(edge.source(), edge.target()), to);
        }
    }
    note_change(graph, relation, graph.edges[to].source(), false);
}

}  // namespace

EdgeId find_edge(const Column& relation, Slot source, Slot target) {
    const Outgoing* first = outgoing_of(relation, source);
    if (first == nullptr) return none;
    if (first->target == target) return first->first;
    const std::uint64_t* later = relation.later_edges.find(pair_key(source, target));
    return later != nullptr ? static_cast<EdgeId>(*later) : none;
}

bool holds(const Graph& graph, const Key& key, Slot slot) {
    if (!key.pair) return key.column != nullptr && key.column->has(slot);
    return any_pair(graph, key, slot, [](const Column&, EdgeId) { return true; });
}

Key key_of_edge(const Graph& graph, Column& relation, EdgeId edge) {
    return {nullptr, nullptr, &relation, relation.id, graph.handle(graph.edges[edge].target()),
            true};
}

void prepare_link(Graph& graph, Column& relation, Slot source, Slot target, bool valued) {
    if (relation.outgoing == nullptr) graph.registry.open_pairs(relation);
    graph.edges.prepare(valued);
    prepare_index(*relation.outgoing, source);
    prepare_index(*relation.incoming, target);
    if (!relation.traits.exclusive && relation.outgoing->has(source)) {
        relation.later_edges.reserve(relation.later_edges.size() + 1);
    }
}

void prepare_replacement(Graph& graph, Column& relation, EdgeId old, Slot target, bool valued) {
    // The old edge is the next to be taken, and an index that it leaves is prepared afresh.
    if (valued) graph.edges.open_values(old / EdgePool::chunk_size);
    const Slot source = graph.edges[old].source();
    if (relation.outgoing->rare) graph.rare_ids.prepare(graph.page(source), 2);
    for (const Slot end : {source, target}) {
        Vector<Block*>& listed = graph.page(end).blocks;
        listed.reserve(listed.size() + 2);
    }
}

EdgeId link(Graph& graph, Column& relation, Slot source, Slot target, void* value) {
    prepare_link(graph, relation, source, target, value != nullptr);
    const EdgeId id = graph.edges.take(value);
    Edge& edge = graph.change_edge(id);
    edge.ends[Side::source] = source;
    edge.ends[Side::target] = target;
    edge.serial = ++graph.edges.serial;
    if (attach(graph, *relation.outgoing, Side::source, id, edge)) {
        outgoing_of(relation, source)->target = target;
    } else {
        relation.later_edges.put(pair_key(source, target), id);
    }
    attach(graph, *relation.incoming, Side::target, id, edge);
    note_change(graph, relation, source, target > source);
    return id;
}

void drop_remnant(Graph& graph, Column* relation, EdgeId id, bool source, bool target) noexcept {
    const Edge& edge = graph.change_edge(id);
    if (source) {
        detach_source(graph, *relation, id, edge);
    } else if (relation != nullptr) {
        relation->later_edges.erase(pair_key(edge.source(), edge.target()));
    }
    if (target) detach(graph, *relation->incoming, Side::target, id, edge);
    if (source) mark_trackers(*relation->outgoing, edge.source());
    graph.edges.stamp = graph.slot_table.stamp;
    if (relation != nullptr && relation->outgoing != nullptr)
        relation->outgoing->stamp = graph.slot_table.stamp;
    graph.edges.give_back(id);
}

void unlink(Graph& graph, Column& relation, EdgeId id) noexcept {
    const Edge& edge = graph.change_edge(id);
    detach_source(graph, relation, id, edge);
    detach(graph, *relation.incoming, Side::target, id, edge);
    note_change(graph, relation, edge.source(), false);
    graph.edges.give_back(id);
}

void retarget(Graph& graph, Column& relation, Outgoing& pair, Slot target) {
    Column& incoming = *relation.incoming;
    prepare_index(incoming, target);
    Edge& edge = graph.change_edge(pair.first);
    detach(graph, incoming, Side::target, pair.first, edge);
    edge.ends[Side::target] = pair.target = target;
    edge.serial = ++graph.edges.serial;
    attach(graph, incoming, Side::target, pair.first, edge);
    if ((incoming.hooks & Hook::stamped) != 0) relation.outgoing->touch(page_of(edge.source()));
    note_change(graph, relation, edge.source(), target > edge.source());
}

void pack_edges(Graph& graph) {
    EdgePool& pool = graph.edges;
    if (std::ranges::any_of(pool.values, [](void** chunk) { return chunk != nullptr; })) {
        for (std::size_t i = 0; i * EdgePool::chunk_size < pool.count; ++i) pool.open_values(i);
    }
    EdgeId hole = 0;
    for_each_source(graph, [&](Column& relation, Slot source) {
        const EdgeId& first = outgoing_of(relation, source)->first;
        EdgeId edge = first;
        do {
            if (edge >= pool.count) {
                while (pool[hole].serial != 0) ++hole;
                renumber(graph, relation, std::exchange(edge, hole), hole);
            }
            edge = pool[edge].next[Side::source];
        } while (edge != first);
    });
    pool.free = none;
    pool.used = pool.count;
    pool.stamp = graph.slot_table.stamp;
    // A snapshot's copy of the last chunk is as long as was in use.
    if (pool.used != 0) graph.change_edge(pool.used - 1);
}

void move_last(Graph& graph, Column& relation, EdgeId id) noexcept {
    Edge& edge = graph.change_edge(id);
    if (edge.next[Side::target] != id) {
        detach(graph, *relation.incoming, Side::target, id, edge);
        attach(graph, *relation.incoming, Side::target, id, edge);
    }
    edge.serial = ++graph.edges.serial;
    note_change(graph, relation, edge.source(), false);
}

void follow_move(Graph& graph, Column& index, Slot from, Slot to) noexcept {
    Column& relation = *index.owner;
    const Side::Value side = index.role == Role::outgoing ? Side::source : Side::target;
    bool backward = false;
    for_each_edge(graph, relation, side, to, [&](EdgeId id) {
        Edge& edge = graph.change_edge(id);
        const std::uint64_t old_key = pair_key(edge.source(), edge.target());
        edge.ends[side] = to;
        backward |= edge.target() > edge.source();
        if (relation.later_edges.find(old_key) != nullptr) {
            relation.later_edges.erase(old_key);
            relation.later_edges.put(pair_key(edge.source(), edge.target()), id);
        } else if (side == Side::target) {
            // In a pair with itself, the entity's other end may not have followed yet.
            const Slot source = edge.source() == from ? to : edge.source();
            outgoing_of(relation, source)->target = to;
            relation.outgoing->touch(page_of(source));
        }
    });
    note_change(graph, relation, to, backward);
}

}  // namespace weft::detail
