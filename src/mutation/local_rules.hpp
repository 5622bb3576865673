#pragma once

// What keeps local entities from having a bearing on the rest.

#include "mutation/state.hpp"
#include "storage/locals.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

inline bool has_local_tag(std::span<const Part> parts) {
    for (const Part& part : parts) {
        if (WEFT_UNLIKELY(part.key.first == local_tag) && !part.key.pair) return true;
    }
    return false;
}

/// For a call that would give Local to a living entity, or take it from one.
[[noreturn]] void refuse_to_add_local(const Call& call);
[[noreturn]] void refuse_to_remove_local(const Call& call);

void refuse_local_owner(const Call& call, const Column& id, Slot holder);
/// An error if the call's id would let a local entity's death take a holder that is not local.
inline void require_no_local_owner(const Call& call, const Column& id, Slot holder) {
    if (WEFT_UNLIKELY(call.storage.entities.local_alive != 0)) refuse_local_owner(call, id, holder);
}

/// The slot of a living target. A component that has none is given one: as a guest in a local page,
/// if the source is local.
Slot place_target(State& state, Entity target, bool for_local);
inline Slot slot_for_target(State& state, Entity target, Slot source) {
    return WEFT_LIKELY(!is_component_id(target))
               ? state.entities.find(target)
               : place_target(state, target, state.page(source).local);
}
/// Moves a guest to the pages of the components, where it would have gone without local entities.
Slot settle_guest(State& state, Entity id, Slot from);
/// Takes a slot in a page of guests, with room for one more record of a guest than `waiting`.
Slot take_guest_slot(State& state, std::size_t waiting);
void seat_guest(State& state, Entity id, Slot slot) noexcept;

/// Whether an id links an entity of the simulation to a local one, with a value that cannot be
/// copied. What is local must not make a copy of the simulation fail, so those leave it out.
bool is_local_burden(const State& state, Slot holder, const Key& key);
/// The same for a tree in pre-order: drops each local descendant with such a value, and its own.
void drop_local_burdens(const State& state, Vector<Entity>& tree);

}  // namespace weft::detail
