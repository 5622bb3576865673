#pragma once

// What states and the listeners of entities do when a world's contents are replaced.

#include "schedule/entity_listeners.hpp"
#include "schedule/machine.hpp"

namespace weft::detail {

/// For when nothing can fail any more. `own` says whether the snapshot is of this world.
inline void before_restore(State& state, bool own) noexcept {
    for_each_machine(state, [](Machine& machine) { machine.before_restore(); });
    if (EntityListeners* listeners = state.dispatch.entity_listeners)
        listeners->before_restore(own);
}

/// For when the world is whole again, before the user's on_restore listeners.
inline void after_restore(State& state) {
    if (EntityListeners* listeners = state.dispatch.entity_listeners) listeners->after_restore();
    for_each_machine(state, [](Machine& machine) { machine.after_restore(); });
}

}  // namespace weft::detail
