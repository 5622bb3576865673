#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

/// Takes an id that a slot holds out of the world, and tells everyone who has not yet been told.
/// After Kind::replacing, the caller owes an after_change().
void remove_and_notify(State& state, Column& column, Slot slot, EdgeId edge, OpenChange::Kind kind,
                       FirstException& thrown) noexcept;

/// Removes what a resolved key matches from a slot that is not dying. Returns whether anything was
/// there that was not already being removed.
bool remove_matching(State& state, Slot slot, const Key& key, FirstException& thrown);

/// An error if the key is a wildcard that is not a pair.
void require_removable(const Storage& storage, const char* operation, Entity entity,
                       const Key& key);

}  // namespace weft::detail
