#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

/// The living entities of a page whose values can all be moved safely.
void find_movable(const Page& page, Word* movable);
/// Moves an entity to the group's lowest free slot, and returns that; or its own, if it has a value
/// that cannot be moved. It makes room there for `gained`, if given. If it throws, nothing has
/// changed.
Slot move_to_group(State& state, Slot from, Group& group, Column* gained = nullptr);
/// Exchanges the slots of two entities of one group that owns its pages.
void swap_slots(State& state, Slot a, Slot b);

}  // namespace weft::detail
