#include "mutation/local_rules.hpp"

#include <algorithm>

#include "mutation/relocation.hpp"
#include "relations/tree.hpp"

namespace weft::detail {

void refuse_to_add_local(const Call& call) {
    call.fail(ErrorCode::invalid_id,
              " would make a living entity local, but that is settled at birth, by its handle. "
              "Give the tag with its first values: spawn(weft::Local{}, ...).");
}

void refuse_to_remove_local(const Call& call) {
    call.fail(ErrorCode::invalid_id,
              " would bring a local entity into the simulation, but that is settled at birth, by "
              "its handle. Destroy it, and spawn another without weft::Local.");
}

void refuse_local_owner(const Call& call, const Column& id, Slot holder) {
    const Key& key = *call.key;
    const bool by_target =
        key.pair && key.target.is_local() && id.traits.on_target_destroyed == Cleanup::destroy;
    const bool by_id = id.id.is_local() && id.traits.on_destroyed == Cleanup::destroy;
    if ((!by_target && !by_id) || call.storage.page(holder).local) return;
    call.fail(ErrorCode::invalid_argument,
              " would make an entity of the simulation die with the local entity " +
                  to_string(by_target ? key.target : id.id) +
                  ". Spawn it with weft::Local{} too, or link the two by a relation that does not "
                  "destroy.");
}

bool is_local_burden(const State& state, Slot holder, const Key& key) {
    if (!key.target.is_local() || state.page(holder).local) return false;
    const Column* home = value_column(state, key);
    return home != nullptr && home->type->copy == nullptr;
}

void drop_local_burdens(const State& state, Vector<Entity>& tree) {
    if (tree[0].is_local()) return;
    Vector<HeldId> held{state.heap};
    const auto cannot_be_copied = [&](HeldId id) {
        const Column* home = value_column(state, key_of(state, id));
        return home != nullptr && home->type->copy == nullptr;
    };
    std::size_t kept = 1;
    for (std::size_t i = 1; i < tree.size(); ++i) {
        held.clear();
        const Slot top = state.entities.find(tree[i]);
        if (tree[i].is_local()) list_held_ids(state, top, held);
        if (std::none_of(held.begin(), held.end(), cannot_be_copied)) {
            tree[kept++] = tree[i];
            continue;
        }
        for (Slot slot = top; (slot = next_in_subtree(state, top, slot)) != none;) ++i;
    }
    while (tree.size() > kept) tree.pop_back();
}

Slot place_target(State& state, Entity target, bool for_local) {
    if (!for_local) return slot_for(state, target);
    Slot slot = state.entities.find(target);
    if (slot == none) seat_guest(state, target, slot = take_guest_slot(state, 0));
    return slot;
}

Slot settle_guest(State& state, Entity id, Slot from) {
    state.entities.create(id.index());
    const Slot to = move_to_group(state, from, state.slot_table.components());
    clear_bit(state.page(to).live, offset_of(to));
    state.entities.locals->guests.erase(id.index());
    state.entities.issue_at(id, to);
    return to;
}

Slot take_guest_slot(State& state, std::size_t waiting) {
    Group& group = guest_group(state);
    HashMap& guests = state.entities.locals->guests;
    guests.reserve(guests.size() + waiting + 1);
    return state.slot_table.take(group);
}

void seat_guest(State& state, Entity id, Slot slot) noexcept {
    state.page(slot).handles[offset_of(slot)] = id;
    state.entities.locals->guests.put(id.index(), Record{id.generation(), slot}.pack());
}

}  // namespace weft::detail
