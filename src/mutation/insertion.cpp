// Adding and overwriting.

#include "mutation/insertion.hpp"

#include "mutation/listener.hpp"
#include "mutation/local_rules.hpp"
#include "mutation/removal.hpp"
#include "mutation/replacement.hpp"
#include "mutation/requirements.hpp"
#include "mutation/symmetry.hpp"
#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"
#include "relations/tree.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

State& state_for(const Call& call) { return state_of(const_cast<Storage&>(call.storage)); }

// A value that was removed may still lie in its place, kept for listeners that are hearing of it.
// It is moved aside. One that cannot be is destroyed; then the result is true, and its changes,
// with null values, wait for the new one.
bool clear_place(const Call& call, Column& column, Slot slot) {
    const auto for_each_change = [&](auto visit) {
        for (OpenChange* change = state_for(call).open_changes; change != nullptr;
             change = change->outer) {
            if (change->in_block && change->detached && change->is_of(column, slot, 0))
                visit(*change);
        }
    };
    OpenChange* owner = nullptr;
    for_each_change([&](OpenChange& change) {
        if (change.kind == OpenChange::Kind::building) {
            call.fail(ErrorCode::locked,
                      " came from the constructor or destructor of that very value. Make the "
                      "change once it has returned.");
        }
        if (change.owns_value) owner = &change;
    });
    if (owner == nullptr) return false;
    const TypeInfo& type = *column.type;
    if (column.layout == Layout::paged && type.relocate != nullptr) {
        void* cell = column.pool.take(column.storage->heap, type);
        type.relocate(type, cell, owner->value);
        owner->owns_cell = true;
        for_each_change([&](OpenChange& change) {
            change.value = cell;
            change.in_block = false;
        });
        return false;
    }
    owner->owns_value = false;
    for_each_change([](OpenChange& change) { change.value = nullptr; });
    destroy_in_block(*owner->block, offset_of(slot));
    return true;
}

void announce(State& state, Column& column, Slot slot, EdgeId edge, FirstException& thrown,
              bool replaced = false) {
    record_event(column, Event::add, slot,
                 edge != none ? state.handle(state.edges[edge].target()) : Entity{});
    if ((column.hooks & Hook::on_add) == 0 && state.watches.empty()) {
        return after_change(state, column, slot, edge != none ? any : Entity{}, thrown);
    }
    if (edge != none) extend_chains(state, column, edge);
    ChangeScope held{state, OpenChange::Kind::reading, &column, slot, edge};
    after_change(state, column, slot, replaced ? any : changed_target(held), thrown);
    deliver(state, held, Event::add, thrown);
}

void overwrite_value(State& state, const Key& key, Slot slot, EdgeId edge, const Source* source) {
    Column& column = *key.column;
    ChangeScope held{state, OpenChange::Kind::reading, &column, slot, edge};
    FirstException thrown;
    if (source != nullptr && has_replace_listeners(column)) {
        replace_and_notify(state, held, *source, thrown);
    } else {
        // Recorded first, as an assignment that throws may have changed the value too.
        record_event(column, Event::change, slot, key.target);
        if (source != nullptr && held.in_block) {
            assign_in_block(*held.block, offset_of(slot), *source);
        } else if (source != nullptr) {
            assign_from(*held.home->type, held.value, *source);
        }
    }
    deliver(state, held, Event::change, thrown);
    thrown.rethrow();
}

// Each direction hears of its own change, once the one before it is done.
void overwrite_both_ways(State& state, const Key& key, Slot slot, EdgeId edge,
                         const Source& source) {
    Column& relation = *key.column;
    const ChangeScope held{state, OpenChange::Kind::reading, &relation, slot, edge};
    FirstException thrown;
    thrown.run([&] { overwrite_value(state, key, slot, edge, &source); });
    thrown.run([&] {
        const EdgeId back = held.detached ? none : counterpart_of(state, relation, edge);
        const Source copy{nullptr, nullptr, held.value};
        if (back != none)
            overwrite_value(state, key.to(held.entity), state.edges[back].source(), back, &copy);
    });
    thrown.rethrow();
}

bool goes_both_ways(const Key& key) {
    return key.pair && key.column->traits.symmetric && !key.mirrored;
}

bool put_again(const Call& call, Slot slot, EdgeId edge, Put mode, const Source& source) {
    if (mode == Put::add) return call.skip_present();
    if (mode == Put::emplace)
        call.fail(ErrorCode::present, ", which already has it. Use set() to overwrite.");
    if (const Column* home = value_column(call.storage, *call.key)) {
        require_usable(call.storage, *home->type, source, true);
        if (goes_both_ways(*call.key)) {
            overwrite_both_ways(state_for(call), *call.key, slot, edge, source);
        } else {
            overwrite_value(state_for(call), *call.key, slot, edge, &source);
        }
    }
    return false;
}

void refuse_cycle(const Call& call, Slot child, Slot parent) {
    const State& state = state_for(call);
    if (call.key->column != state.registry.child_of || !would_cycle(state, child, parent)) return;
    call.fail(ErrorCode::cycle,
              " would make " + to_string(call.entity) + " its own ancestor, through " +
                  to_string(call.key->target) +
                  ". Choose a parent outside its subtree, or detach that one first.");
}

bool put_pair(const Call& call, Slot slot, const Source& source) {
    State& state = state_for(call);
    const Key& key = *call.key;
    Column& relation = *key.column;
    Column* home = value_column(state, key);
    if (relation.traits.symmetric) require_ordinary_ends(call, call.entity, key.target);
    Slot target = slot_for_target(state, key.target, slot);
    if (goes_both_ways(key) && target != slot) return put_both_ways(call, slot, target, source);
    refuse_cycle(call, slot, target);
    prepare_link(state, relation, slot, target, home != nullptr);

    ChangeScope fresh{state, relation, slot};
    fresh.serial = all_bits;
    const Version before = state.version;
    make_in_cell(fresh, home, source);
    // The constructor and the old pair's listeners may do anything.
    const auto still_wanted = [&] {
        return state.version == before ||
               (!state.is_dying(slot) && state.alive(key.first) && state.alive(key.target) &&
                !is_being_destroyed(state, key.first) && !is_being_destroyed(state, key.target));
    };
    FirstException thrown;
    bool replaced = false;
    while (relation.traits.exclusive && still_wanted()) {
        const EdgeId old = first_edge(relation, Side::source, slot);
        if (old == none) break;
        if (!replaced) prepare_replacement(state, relation, old, target, home != nullptr);
        (key.mirrored ? remove_alone : remove_and_notify)(state, relation, slot, old,
                                                          OpenChange::Kind::replacing, thrown);
        replaced = true;
    }
    EdgeId edge = none;
    thrown.run([&] {
        if (!still_wanted()) return;
        // A guest may have been settled meanwhile.
        if (state.version != before) target = state.entities.find(key.target);
        if (find_edge(relation, slot, target) != none) return;
        if (state.version != before) refuse_cycle(call, slot, target);
        edge = link_in_scope(state, fresh, target);
    });
    if (replaced) cut_chains(state, relation, slot);
    if (edge != none) {
        announce(state, relation, slot, edge, thrown, replaced);
    } else if (replaced) {
        after_change(state, relation, slot, any, thrown);
    }
    thrown.rethrow();
    return edge != none;
}

// The slot of the id that the entity holds, and the edge if it is a pair.
bool locate_id(const State& state, Entity entity, const Key& key, Slot& slot, EdgeId& edge) {
    slot = state.entities.find(entity);
    edge = none;
    if (slot == none || key.column == nullptr) return false;
    if (!key.pair) return key.column->has(slot);
    const Slot target = state.entities.find(key.target);
    if (target != none) edge = find_edge(*key.column, slot, target);
    return edge != none;
}

enum class PlainPut : std::uint8_t { declined, added, overwritten };

// A put of bytes with no one to notify. It declines all else, every mistake included.
WEFT_INLINE PlainPut put_plain(State& state, Entity entity, Column& column, Put mode,
                               const Source& source) {
    Slot slot = state.entities.locate(entity);
    if (slot >= slot_limit || !is_plain(column, source)) return PlainPut::declined;
    Block* block = column.block(page_of(slot));
    if (block != nullptr && block->has(offset_of(slot))) {
        if (mode != Put::set || (column.hooks & Hook::on_change) != 0) return PlainPut::declined;
        if (column.is_tag()) return PlainPut::overwritten;
        store_plain(*block, offset_of(slot), source);
        record_event(column, Event::change, slot);
        return PlainPut::overwritten;
    }
    if (state.busy != 0 || (column.hooks & (Hook::on_add | Hook::local)) != 0 ||
        concerns_watches(column, slot) || (block == nullptr && column.type->only_pairs))
        return PlainPut::declined;

    if (may_move(state, entity, column)) {
        slot = place_newborn(state, slot, column);
        block = nullptr;
    } else if (block == nullptr && is_component_id(entity)) {
        return PlainPut::declined;  // It may be a guest.
    }
    if (block == nullptr) block = &column.open_block(page_of(slot));

    block->set(offset_of(slot));
    if (!column.is_tag()) store_plain(*block, offset_of(slot), source);
    state.changed_only(slot);
    record_event(*block, Event::add, offset_of(slot) / 64, bit_of(slot));
    return PlainPut::added;
}

WEFT_NOINLINE bool put_and_notify(State& state, const char* operation, Entity entity,
                                  const Key& given, Put mode, const Source& source) {
    Key key = declare(state, given);
    const Call call{state, operation, &key, entity};
    Slot slot = none;
    EdgeId edge = none;
    if (locate_id(state, entity, key, slot, edge)) return put_again(call, slot, edge, mode, source);
    if (slot == none && !state.alive(entity)) call.fail_dead();
    require_addable(call, source);
    call.require_unlocked();
    for (const Entity party : {entity, key.first, key.target}) {
        if (is_being_destroyed(state, party)) return call.skip_dying(party);
    }

    if (key.column == nullptr || key.column->role == Role::entity)
        key.column = &state.registry.open(key.first);
    if (!key.pair && is_local_tag(key.column)) refuse_to_add_local(call);
    if (is_component_id(entity)) slot = place_component(state, entity);
    require_no_local_owner(call, *key.column, slot);
    if (key.pair) return put_pair(call, slot, source);
    Column& column = *key.column;
    if (has_requirements(column)) {
        put_with_required(state, call, slot, mode, source);
        return true;
    }
    slot = place_for(state, entity, slot, column, mode);

    if (!insert_value(call, column, slot, source)) return false;
    FirstException thrown;
    announce(state, column, slot, none, thrown);
    thrown.rethrow();
    return true;
}

WEFT_INLINE bool are_plain_ends(Entity source, Entity target) {
    return WEFT_LIKELY(is_simulated(source) && is_simulated(target)) ||
           (source.is_local() && !is_component_id(target));
}

// A link without a value and with no one to notify. False if it is anything else.
WEFT_INLINE bool link_plain(State& state, Column* relation, Entity entity, Entity target_entity) {
    const Slot slot = state.entities.locate(entity);
    const Slot target = state.entities.locate(target_entity);
    if (relation == nullptr || state.busy != 0 ||
        (relation->hooks & ~std::uint32_t{Hook::stamped | Hook::watched}) != 0 ||
        !relation->is_tag() || relation->retired || relation->traits.symmetric ||
        (slot | target) >= slot_limit || !are_plain_ends(entity, target_entity) ||
        find_edge(*relation, slot, target) != none) {
        return false;
    }
    if (relation == state.registry.child_of) {
        if (would_cycle(state, slot, target)) return false;
        const Column& prefab = *state.registry.prefab;
        if (!prefab.empty() &&
            (prefab.has(target) || is_in_prefab(state, target)) != is_in_prefab(state, slot))
            return false;
    }
    Outgoing* old = relation->traits.exclusive ? outgoing_of(*relation, slot) : nullptr;
    if (WEFT_UNLIKELY((relation->hooks & Hook::watched) != 0 || !state.pair_watches.empty()) &&
        (link_concerns_watches(state, *relation, slot, target_entity) ||
         (old != nullptr && state.aimed_at.find(state.handle(old->target).bits()) != nullptr)))
        return false;
    if (old != nullptr) {
        if (state.edges.value(old->first) != nullptr) return false;
        retarget(state, *relation, *old, target);
    } else {
        link(state, *relation, slot, target, nullptr);
    }
    return true;
}

}  // namespace

void store_plain_fields(Block& block, std::uint32_t offset, std::uint32_t count,
                        const Source& source) {
    const TypeInfo& type = *block.column->type;
    alignas(max_fields_alignment) std::byte defaults[max_fields_size];
    if (source.from == nullptr) type.construct(type, defaults);
    const void* const whole = source.from != nullptr ? source.from : defaults;
    std::byte* const values = block.column->values(block);
    for (const ShapeField& field : std::span{type.shape->fields, type.shape->field_count}) {
        for (std::uint32_t i = 0; i < count; ++i) {
            copy_value(lane_element(values, field, offset + i), byte_offset(whole, field.offset),
                       field.shape->size);
        }
    }
}

void require_addable(const Call& call, const Source& source) {
    const Key& key = *call.key;
    if (key.is_wildcard())
        call.fail(ErrorCode::invalid_id,
                  " names a wildcard, which only matches. Name the id in full.");
    if (key.type == nullptr && !call.storage.alive(key.first))
        call.fail_dead(key.pair ? "relation" : "id", key.first);
    if (key.pair && !call.storage.alive(key.target)) call.fail_dead("target", key.target);
    if (!key.mirrored) call.require_target();
    if (const Column* home = value_column(call.storage, key))
        require_usable(call.storage, *home->type, source, false);
}

Source raw_source(const Call& call, const void* value) {
    const bool tag = value_column(call.storage, *call.key) == nullptr;
    if (tag && value != nullptr) {
        require_addable(call, {});
        call.fail(ErrorCode::invalid_id, " gives a value to a tag, which has none. Use add().");
    }
    if (!tag && value == nullptr)
        call.fail(ErrorCode::invalid_argument,
                  " was given no value. For the default one, use add().");
    return {nullptr, nullptr, const_cast<void*>(value)};
}

Slot place_for(State& state, Entity entity, Slot slot, Column& column, Put mode) {
    if (may_move(state, entity, column)) slot = place_newborn(state, slot, column);
    // A value that was never copied or moved may rely on its address.
    if (entity == state.newborn.entity && mode != Put::set && column.is_paged() &&
        !column.type->trivial)
        state.fix_newborn();
    return slot;
}

bool insert_value(const Call& call, Column& column, Slot slot, const Source& source) {
    if (column.is_tag()) {
        column.insert(slot);
        return true;
    }
    State& state = state_for(call);
    column.prepare(slot);
    const bool awaited = column.is_paged() && clear_place(call, column, slot);
    ChangeScope fresh{state, column, slot};
    fresh.home = &column;
    if (column.is_sparse()) {
        make_in_cell(fresh, &column, source);
    } else {
        fresh.block = &column.open_block(page_of(slot));
        ++fresh.block->pins;
        fresh.in_block = true;
        construct_in_block(*fresh.block, offset_of(slot), source);
        fresh.owns_value = true;
    }
    if (state.is_dying(slot) || column.retired || column.has(slot)) return false;
    column.insert(slot, fresh.value);
    fresh.owns_value = fresh.owns_cell = false;
    for (OpenChange* change = awaited ? fresh.outer : nullptr; change != nullptr;
         change = change->outer) {
        if (!change->in_block || change->value != nullptr || !change->is_of(column, slot, 0))
            continue;
        change->value = column.value(slot);
        change->detached = false;
    }
    return true;
}

void make_in_cell(OpenChange& change, Column* home, const Source& source) {
    if (home == nullptr) return;
    change.home = home;
    change.value = home->pool.take(home->storage->heap, *home->type);
    change.owns_cell = true;
    construct_from(*home->type, change.value, source);
    change.owns_value = true;
}

EdgeId link_in_scope(State& state, OpenChange& change, Slot target) {
    const EdgeId edge = link(state, *change.column, change.slot, target, change.value);
    change.owns_value = change.owns_cell = false;
    return edge;
}

void after_change(State& state, Column& column, Slot slot, Entity target,
                  FirstException& thrown) noexcept {
    const bool pair = static_cast<bool>(target);
    const bool watched = !state.watches.empty();
    if (&column == (pair ? state.registry.child_of : state.registry.prefab)) {
        refresh_in_prefab(state, slot, !pair, [&](Slot flipped) {
            if (watched) state.unsettled.set(flipped);
            state.has_unsettled |= watched;
        });
    }
    if (watched) update_watches(state, column, slot, target, thrown);
}

bool put(Storage& storage, const char* operation, Entity entity, const Key& key, Put mode,
         const Source& source) {
    State& state = state_of(storage);
    Column* column = state.cached_column(key);
    const PlainPut plain =
        column != nullptr ? put_plain(state, entity, *column, mode, source) : PlainPut::declined;
    if (WEFT_LIKELY(plain != PlainPut::declined)) return plain == PlainPut::added;
    return put_and_notify(state, operation, entity, key, mode, source);
}

bool add_pair(Storage& storage, Entity entity, const Key& relation, Entity target) {
    State& state = state_of(storage);
    return link_plain(state, state.cached_column(relation), entity, target) ||
           put_and_notify(state, "add", entity, relation.to(target), Put::add, {});
}

void put_raw(Storage& storage, Entity entity, Id id, const void* value) {
    State& state = state_of(storage);
    Column* column = state.cached_column(key_of(id));
    if (column != nullptr && value != nullptr && !column->is_tag() &&
        put_plain(state, entity, *column, Put::set, {nullptr, nullptr, const_cast<void*>(value)}) !=
            PlainPut::declined)
        return;
    const Key key = resolve(storage, key_of(id));
    put(state, "set_raw", entity, key, Put::set,
        raw_source({storage, "set_raw", &key, entity}, value));
}

void modified(Storage& storage, Entity entity, const Key& given) {
    State& state = state_of(storage);
    const Key key = resolve(state, given);
    const Call call{state, "modified", &key, entity};
    Slot slot = none;
    EdgeId edge = none;
    if (!state.alive(entity)) call.fail_dead();
    if (as_pattern(key).is_wildcard()) require_addable(call, {});
    if (!locate_id(state, entity, key, slot, edge)) call.fail_absent();
    overwrite_value(state, key, slot, edge, nullptr);
}

}  // namespace weft::detail
