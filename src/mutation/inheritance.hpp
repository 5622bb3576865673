#pragma once

// The part of linked prefabs that plain copies and destruction must know of: shared values, and
// ending a link.

#include "mutation/state.hpp"
#include "relations/chains.hpp"

namespace weft::detail {

inline bool is_shared(const Column& column) {
    return column.observers != nullptr && column.observers->shared;
}

/// The slot itself if it holds the id, or else the nearest of its prefabs that does, or `none`.
Slot holder_for(const State& state, const Column& column, Slot slot);

/// Calls `visit(Column&, Slot holder)` for each shared component that the slot has only through its
/// prefabs; more than once if those form a loop. The visitor must not change the world.
template <class Visit> void for_each_inherited(const State& state, Slot slot, Visit visit) {
    if (WEFT_LIKELY(state.registry.instance_of == nullptr)) return;
    climb(state, *state.registry.instance_of, slot, none - 1, [&](Slot prefab) {
        state.for_each_column(prefab, [&](Column& column) {
            if (is_shared(column) && holder_for(state, column, slot) == prefab)
                visit(column, prefab);
        });
        return false;
    });
}

/// Gives an entity its own copy of each value that it shares, and then ends its link and its
/// parts' ties to it.
void end_link(State& state, Entity instance, FirstException& thrown) noexcept;
/// Ends the link of each instance of a dying entity.
void release_instances(State& state, Slot prefab, FirstException& thrown) noexcept;

}  // namespace weft::detail
