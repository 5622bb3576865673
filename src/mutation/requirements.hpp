#pragma once

// Components that bring others with them.

#include "mutation/state.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

inline bool has_requirements(const Column& column) {
    return column.observers != nullptr && !column.observers->required.empty();
}

/// Appends a default of all that the resolved parts require, directly or not, unless they have it
/// or the slot `holder` does. Returns whether there was any.
bool add_required_parts(const State& state, Vector<Part>& parts, Slot holder = none);

/// Gives a slot a plain id that it lacks, together with what that requires, and then tells
/// everyone. If one value cannot be made, none is added.
void put_with_required(State& state, const Call& call, Slot slot, Put mode, const Source& source);

}  // namespace weft::detail
