#pragma once

// The part of a save that says which entity sits in which slot, and where the next will go.

#include "io/builder.hpp"
#include "io/type_list.hpp"

namespace weft::detail::io {

void write_placement(Writer& out, const Contents& contents);

/// The slots of the components that a save lists as entities.
using TypeSlots = std::unordered_map<Slot, SavedType*>;

/// Gives a scratch world its entities. The slot of a component that it lacks stays free.
TypeSlots read_placement(Parser& parser, Builder& builder);

/// Reads one of a rising list of slots. `after` is the one before it, or `none`.
Slot read_slot(Parser& parser, const State& state, Slot after = none);

}  // namespace weft::detail::io
