#include "mutation/removal.hpp"

#include "mutation/insertion.hpp"
#include "mutation/listener.hpp"
#include "mutation/local_rules.hpp"
#include "mutation/symmetry.hpp"
#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"

namespace weft::detail {
namespace {

std::uint64_t serial_of(const State& state, EdgeId edge) {
    return edge != none ? state.edges[edge].serial : 0;
}

bool remove_one(State& state, Slot slot, const Key& key, FirstException& thrown) {
    if (!holds(state, key, slot)) return false;
    const EdgeId edge =
        key.pair ? find_edge(*key.column, slot, state.entities.find(key.target)) : none;
    if (removal_of(state, *key.column, slot, serial_of(state, edge)) != OpenChange::Kind::reading)
        return false;
    (key.mirrored ? remove_alone : remove_and_notify)(state, *key.column, slot, edge,
                                                      OpenChange::Kind::removing, thrown);
    return true;
}

// Removes those of the slot's present ids that `wanted(Key)` picks.
template <class Wanted>
bool remove_several(State& state, Slot slot, Wanted wanted, FirstException& thrown) {
    const Borrowed<Vector<HeldId>> holdings{state.held_id_lists, state.heap};
    const Borrowed<Vector<Part>> parts{state.part_lists, state.heap};
    list_held_ids(state, slot, *holdings);
    for (const HeldId holding : *holdings) {
        const Key key = key_of(state, holding);
        if (wanted(key)) parts->push_back({key_of(key.id()), {}});
    }
    const ChangeScope guard{state, OpenChange::Kind::reading, nullptr, slot};
    bool removed = false;
    for (const Part& part : *parts) {
        if (state.is_dying(slot)) break;
        removed |= remove_one(state, slot, resolve(state, part.key), thrown);
    }
    return removed;
}

// A removal of bytes with no one to notify. False if it is anything else.
WEFT_INLINE bool remove_plain(State& state, Entity entity, Column& column) {
    const Slot slot = state.entities.locate(entity);
    Block* block = column.block(page_of(slot));
    if (block == nullptr || !block->has(offset_of(slot)) || state.busy != 0 ||
        (column.hooks & (Hook::general | Hook::on_remove | Hook::local)) != 0 ||
        concerns_watches(column, slot))
        return false;
    block->clear(offset_of(slot));
    state.changed_only(slot);
    record_event(*block, Event::remove, offset_of(slot) / 64, bit_of(slot));
    column.close_block(*block);
    return true;
}

WEFT_NOINLINE bool remove_generally(State& state, Entity entity, const Key& given) {
    const Key key = as_pattern(resolve(state, given));
    const Call call{state, "remove", &key, entity};
    require_removable(state, "remove", entity, key);
    const Slot slot = state.entities.find(entity);
    if (slot == none) return state.alive(entity) ? call.skip_absent() : call.skip_dead();
    if (state.is_dying(slot)) return false;
    if (!holds(state, key, slot)) return call.skip_absent();
    call.require_unlocked();
    FirstException thrown;
    const bool removed = remove_matching(state, slot, key, thrown);
    thrown.rethrow();
    return removed;
}

}  // namespace

bool has_been_told(const State& state, const Column& column, Slot slot, std::uint64_t serial) {
    if (removal_of(state, column, slot, serial) != OpenChange::Kind::reading) return true;
    const OpenChange* death = dying_change_of(state, slot);
    if (death == nullptr) return false;
    const std::uint64_t rank = column.observers != nullptr ? column.observers->rank : 0;
    return rank < death->rank || (rank == death->rank && serial <= death->serial);
}

void remove_and_notify(State& state, Column& column, Slot slot, EdgeId edge, OpenChange::Kind kind,
                       FirstException& thrown) noexcept {
    const EdgeId back =
        column.traits.symmetric && edge != none ? counterpart_of(state, column, edge) : none;
    if (back != none) return remove_both_ways(state, column, edge, back, kind, thrown);
    remove_alone(state, column, slot, edge, kind, thrown);
}

void remove_alone(State& state, Column& column, Slot slot, EdgeId edge, OpenChange::Kind kind,
                  FirstException& thrown) noexcept {
    const bool chained = edge != none && kind == OpenChange::Kind::removing;
    const bool told = has_been_told(state, column, slot, serial_of(state, edge));
    ChangeScope held{state, kind, &column, slot, edge};
    if (!told && held.entity) {
        if (chained && state.watched_chains != 0) cut_chains(state, column, slot);
        if (!state.watches.empty())
            update_watches(state, column, slot, changed_target(held), thrown);
        deliver(state, held, Event::remove, thrown);
    }
    if (held.detached) return;
    erase_in_scope(state, held);
    if (held.entity) record_event(column, Event::remove, slot, held.target);
    if (chained && state.watched_chains != 0) cut_chains(state, column, slot);
    if (kind == OpenChange::Kind::removing)
        after_change(state, column, slot, changed_target(held), thrown);
}

bool remove_matching(State& state, Slot slot, const Key& key, FirstException& thrown) {
    if (!key.is_wildcard()) return remove_one(state, slot, key, thrown);
    if (key.first != any) {
        const EdgeId first =
            key.column != nullptr ? first_edge(*key.column, Side::source, slot) : none;
        if (first == none) return false;
        if (next_edge(state, Side::source, first) == none) {
            return remove_one(state, slot, key_of_edge(state, *key.column, first), thrown);
        }
    }
    const auto wanted = [&](const Key& held) {
        return held.pair && (key.first == any || key.first == held.first) &&
               (key.target == any || key.target == held.target);
    };
    return remove_several(state, slot, wanted, thrown);
}

void require_removable(const Storage& storage, const char* operation, Entity entity,
                       const Key& key) {
    if (key.pair) return;
    if (key.first == local_tag && (!entity || (entity.is_local() && storage.alive(entity))))
        refuse_to_remove_local({storage, operation, &key, entity});
    if (key.first != any) return;
    Call{storage, operation, &key, entity}.fail(
        ErrorCode::invalid_id,
        " names a wildcard outside a pair. To remove everything, use clear().");
}

bool remove(Storage& storage, Entity entity, const Key& key) {
    State& state = state_of(storage);
    Column* column = state.cached_column(key);
    return (column != nullptr && remove_plain(state, entity, *column)) ||
           remove_generally(state, entity, key);
}

void clear(Storage& storage, Entity entity) {
    State& state = state_of(storage);
    const Call call{state, "clear", nullptr, entity};
    if (!state.alive(entity)) call.fail_dead();
    call.require_unlocked();
    const Slot slot = state.entities.find(entity);
    if (slot == none || state.is_dying(slot)) return;
    FirstException thrown;
    remove_several(
        state, slot, [](const Key& key) { return key.pair || key.first != local_tag; }, thrown);
    thrown.rethrow();
}

}  // namespace weft::detail
