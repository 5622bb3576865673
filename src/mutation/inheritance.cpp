#include "mutation/inheritance.hpp"

#include "mutation/removal.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

// The slot of an entity that can still change, or `none`.
Slot changeable_slot(const State& state, Entity entity) {
    const Slot slot = state.entities.find(entity);
    return slot != none && !state.is_dying(slot) ? slot : none;
}

// In the order of ids(), because listeners can tell. They may also change anything.
void copy_inherited(State& state, Entity instance, FirstException& thrown) noexcept {
    for (const Column* done = nullptr; changeable_slot(state, instance) != none;) {
        Column* next = nullptr;
        Slot holder = none;
        for_each_inherited(state, state.entities.find(instance), [&](Column& column, Slot at) {
            if (done != nullptr && !comes_before(*done, column)) return;
            if (next != nullptr && !comes_before(column, *next)) return;
            next = &column;
            holder = at;
        });
        if (next == nullptr) return;
        done = next;
        Key key = key_of(next->id);
        key.mirrored = true;
        if (is_being_destroyed(state, next->id)) continue;
        thrown.run([&] {
            put(state, "unlink_instance", instance, key, Put::add,
                {nullptr, nullptr, next->value(holder)});
        });
    }
}

// Removes the entity's pairs on one side of a relation, and needs no memory.
void drop_link_pairs(State& state, Entity entity, Entity relation, Side::Value side,
                     FirstException& thrown) noexcept {
    Column* column = state.registry.find(relation);
    while (column != nullptr && changeable_slot(state, entity) != none) {
        const EdgeId edge =
            search_edges(state, *column, side, state.entities.find(entity), [&](EdgeId id) {
                const Edge& pair = state.edges[id];
                return !state.is_dying(pair.source()) &&
                       !has_been_told(state, *column, pair.source(), pair.serial);
            });
        if (edge == none) return;
        remove_and_notify(state, *column, state.edges[edge].source(), edge,
                          OpenChange::Kind::removing, thrown);
    }
}

}  // namespace

Slot holder_for(const State& state, const Column& column, Slot slot) {
    if (column.has(slot)) return slot;
    if (state.registry.instance_of == nullptr) return none;
    const Climb found = climb(state, *state.registry.instance_of, slot, none - 1,
                              [&](Slot prefab) { return column.has(prefab); });
    return found.over ? found.slot : none;
}

void end_link(State& state, Entity instance, FirstException& thrown) noexcept {
    copy_inherited(state, instance, thrown);
    drop_link_pairs(state, instance, Registry::instance_of_id, Side::source, thrown);
    drop_link_pairs(state, instance, Registry::prefab_value_id, Side::source, thrown);
    drop_link_pairs(state, instance, Registry::part_of_id, Side::target, thrown);
    const Slot slot = changeable_slot(state, instance);
    if (slot != none)
        remove_matching(state, slot, resolve(state, key_of(Registry::prefab_base_id)), thrown);
}

void release_instances(State& state, Slot prefab, FirstException& thrown) noexcept {
    Column& instance_of = *state.registry.instance_of;
    // Nothing can be linked to a dying entity, and each round takes one pair away.
    for (EdgeId edge = none; (edge = first_edge(instance_of, Side::target, prefab)) != none;) {
        const std::uint64_t serial = state.edges[edge].serial;
        end_link(state, state.handle(state.edges[edge].source()), thrown);
        if (!state.edges.is_current(edge, serial)) continue;
        remove_and_notify(state, instance_of, state.edges[edge].source(), edge,
                          OpenChange::Kind::removing, thrown);
    }
}

void share_component(Storage& storage, Entity id) {
    const Key key = resolve(storage, key_of(id));
    const Call call{storage, "shared", &key, {}};
    if (!storage.alive(id)) call.fail_dead("id", id);
    call.require_unlocked();
    Column* column = key.column;
    if (column == nullptr || column->role == Role::entity || column->type->only_pairs ||
        id.index() < Registry::first_plain_index) {
        call.fail(ErrorCode::invalid_id,
                  " names a builtin, an entity tag or a relation. Share a component of your own.");
    }
    if (!column->is_tag() && column->type->copy == nullptr) {
        call.fail(ErrorCode::unsupported,
                  " names a type that cannot be copied, so instances could not keep it when their "
                  "prefab dies. Hold its contents through a std::shared_ptr.");
    }
    if (column->layout == Layout::fields) {
        call.fail(ErrorCode::unsupported,
                  " names a type with the fields layout, which holds no whole object for instances "
                  "to refer to. Give it another layout.");
    }
    column->open_observers().shared = true;
}

}  // namespace weft::detail
