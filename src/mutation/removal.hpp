#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

/// Takes an id that a slot holds out of the world, and tells everyone who has not yet been told.
/// A symmetric pair takes its counterpart with it. After Kind::replacing, the caller owes a
/// cut_chains() and an after_change().
void remove_and_notify(State& state, Column& column, Slot slot, EdgeId edge, OpenChange::Kind kind,
                       FirstException& thrown) noexcept;
/// The same, but it leaves a counterpart.
void remove_alone(State& state, Column& column, Slot slot, EdgeId edge, OpenChange::Kind kind,
                  FirstException& thrown) noexcept;
/// Whether the listeners have heard, or are hearing, that the id goes. `serial` is its edge's.
bool has_been_told(const State& state, const Column& column, Slot slot, std::uint64_t serial);

/// Removes what a resolved key matches from a slot that is not dying. Returns whether anything was
/// there that was not already being removed.
bool remove_matching(State& state, Slot slot, const Key& key, FirstException& thrown);

/// An error if the key is a wildcard that is not a pair.
void require_removable(const Storage& storage, const char* operation, Entity entity,
                       const Key& key);

}  // namespace weft::detail
