#include "mutation/symmetry.hpp"

#include "mutation/insertion.hpp"
#include "mutation/listener.hpp"
#include "mutation/removal.hpp"
#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"

namespace weft::detail {
namespace {

/// The two directions of a link that is being made.
class TwoWayLink : Pinned {
public:
    TwoWayLink(State& state, const Key& key, Slot slot, Slot target)
        : state_(state),
          key_(key),
          relation_(*key.column),
          ends_{slot, target},
          forth_(state, relation_, slot),
          back_(state, relation_, target) {
        forth_.serial = back_.serial = all_bits;
    }

    bool put(const Source& source) {
        Column* home = value_column(state_, key_);
        make_in_cell(forth_, home, source);
        make_in_cell(back_, home, {nullptr, nullptr, forth_.value});
        FirstException thrown;
        if (relation_.traits.exclusive) part_from_others(thrown);
        thrown.run([&] {
            if (is_wanted()) link_both();
        });
        announce(thrown);
        thrown.rethrow();
        return edges_[0] != none;
    }

private:
    // Constructors and the old pairs' listeners may do anything.
    [[nodiscard]] bool is_wanted() const {
        return !state_.is_dying(ends_[0]) && !state_.is_dying(ends_[1]) &&
               state_.alive(key_.first) && !is_being_destroyed(state_, key_.first) &&
               find_edge(relation_, ends_[0], ends_[1]) == none;
    }

    // Both edges or neither.
    void link_edges() {
        const EdgeId first = link(state_, relation_, ends_[0], ends_[1], forth_.value);
        Finally undo{[&] { unlink(state_, relation_, first); }};
        if (find_edge(relation_, ends_[1], ends_[0]) == none)
            edges_[1] = link(state_, relation_, ends_[1], ends_[0], back_.value);
        undo.dismiss();
        edges_[0] = first;
    }

    void link_both() {
        link_edges();
        forth_.owns_value = forth_.owns_cell = false;
        if (edges_[1] != none) back_.owns_value = back_.owns_cell = false;
    }

    // The memory of edges that are linked and unlinked stays at hand, so the old pairs go only once
    // the new ones are sure to fit.
    void set_memory_aside() {
        relation_.later_edges.reserve(2);
        if (forth_.home != nullptr) state_.edges.reserve(2, true);
        const std::uint64_t serial = state_.edges.serial;
        const Finally restore{[&] { state_.edges.serial = serial; }};
        link_edges();
        for (const int side : {1, 0}) {
            if (edges_[side] != none) unlink(state_, relation_, std::exchange(edges_[side], none));
        }
        // An index that an old pair leaves is prepared afresh.
        for (const Slot end : ends_) {
            Page& page = state_.page(end);
            if (relation_.outgoing->rare || relation_.incoming->rare)
                state_.rare_ids.prepare(page, 4);
            page.blocks.reserve(page.blocks.size() + 2);
        }
    }

    void part_from_others(FirstException& thrown) {
        while (is_wanted()) {
            const int side = first_edge(relation_, Side::source, ends_[0]) != none ? 0 : 1;
            const EdgeId old = first_edge(relation_, Side::source, ends_[side]);
            if (old == none) return;
            if (!replaced_[0] && !replaced_[1]) set_memory_aside();
            replaced_[side] = true;
            remove_and_notify(state_, relation_, ends_[side], old, OpenChange::Kind::replacing,
                              thrown);
        }
    }

    // Both are held first: a listener of one may remove them before the other is heard of.
    void announce(FirstException& thrown) {
        OpenChange holds[2];
        for (const int side : {0, 1}) {
            if (replaced_[side]) cut_chains(state_, relation_, ends_[side]);
            if (edges_[side] == none) continue;
            extend_chains(state_, relation_, edges_[side]);
            open_change(state_, holds[side], OpenChange::Kind::reading, &relation_, ends_[side],
                        edges_[side]);
            record_event(relation_, Event::add, ends_[side], holds[side].target);
        }
        for (const Slot end : ends_) after_change(state_, relation_, end, any, thrown);
        for (OpenChange& held : holds) {
            if (held.column != nullptr) deliver(state_, held, Event::add, thrown);
        }
        for (const int side : {1, 0}) {
            if (holds[side].column != nullptr) close_change(state_, holds[side]);
        }
    }

    State& state_;
    const Key& key_;
    Column& relation_;
    Slot ends_[2];
    ChangeScope forth_;
    ChangeScope back_;
    EdgeId edges_[2] = {none, none};
    bool replaced_[2] = {false, false};
};

}  // namespace

void require_symmetry(const Call& call, const Column& relation) {
    if (!relation.is_tag() &&
        (relation.type->copy == nullptr || relation.type->assign == nullptr)) {
        call.fail(ErrorCode::unsupported,
                  " needs a value that can be copied and assigned, as each direction has its own.");
    }
    const Graph& graph = graph_of(call.storage);
    const Column* sources = relation.outgoing;
    if (sources == nullptr) return;
    for (Slot slot = sources->next_holder(0); slot != none; slot = sources->next_holder(slot + 1)) {
        for_each_edge(graph, relation, Side::source, slot, [&](EdgeId edge) {
            const Slot target = graph.edges[edge].target();
            require_ordinary_ends(call, graph.handle(slot), graph.handle(target));
            if (find_edge(relation, target, slot) != none) return;
            call.fail(ErrorCode::invalid_argument,
                      " came while " + to_string(graph.handle(slot)) + " is linked to " +
                          to_string(graph.handle(target)) +
                          " and not the other way. Add that pair, or make the relation symmetric "
                          "before using it.");
        });
    }
}

void require_ordinary_ends(const Call& call, Entity source, Entity target) {
    if (!is_component_id(source) && !is_component_id(target)) return;
    call.fail(ErrorCode::invalid_id,
              " would give a symmetric relation a component at one end. Link two ordinary "
              "entities, or use a relation that is not symmetric.");
}

bool put_both_ways(const Call& call, Slot slot, Slot target, const Source& source) {
    return TwoWayLink{state_of(const_cast<Storage&>(call.storage)), *call.key, slot, target}.put(
        source);
}

void remove_both_ways(State& state, Column& relation, EdgeId edge, EdgeId back,
                      OpenChange::Kind kind, FirstException& thrown) noexcept {
    const Slot ends[2] = {state.edges[edge].source(), state.edges[edge].target()};
    const bool told[2] = {has_been_told(state, relation, ends[0], state.edges[edge].serial),
                          has_been_told(state, relation, ends[1], state.edges[back].serial)};
    ChangeScope first{state, kind, &relation, ends[0], edge};
    ChangeScope second{state, OpenChange::Kind::removing, &relation, ends[1], back};
    OpenChange* const holds[2] = {&first, &second};
    for (const Slot end : ends) cut_chains(state, relation, end);
    for (const int side : {0, 1}) {
        if (!told[side] && !state.watches.empty())
            update_watches(state, relation, ends[side], any, thrown);
    }
    for (const int side : {0, 1}) {
        if (!told[side] && holds[side]->entity) deliver(state, *holds[side], Event::remove, thrown);
    }
    for (OpenChange* held : holds) {
        if (held->detached) continue;
        erase_in_scope(state, *held);
        if (held->entity) record_event(relation, Event::remove, held->slot, held->target);
    }
    const bool replacing = kind == OpenChange::Kind::replacing;
    cut_chains(state, relation, ends[1]);
    if (!replacing) {
        cut_chains(state, relation, ends[0]);
        after_change(state, relation, ends[0], any, thrown);
    }
    after_change(state, relation, ends[1], any, thrown);
}

EdgeId link_counterpart(State& state, Column& relation, EdgeId edge) {
    const Slot source = state.edges[edge].source();
    const Slot target = state.edges[edge].target();
    if (find_edge(relation, target, source) != none) return none;
    // A copy constructor that changed the world would pull the value from under the copy.
    const StructureLock lock{state};
    void* value = state.edges.value(edge);
    ChangeScope fresh{state, relation, target};
    make_in_cell(fresh, value != nullptr ? &relation : nullptr, {nullptr, nullptr, value});
    return link_in_scope(state, fresh, source);
}

}  // namespace weft::detail
