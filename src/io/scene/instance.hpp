#pragma once

#include "io/builder.hpp"

namespace weft::detail::io {

/// Gives each copy what its original holds, as World::instantiate() does, in a scratch world. The
/// first pair is the roots, whose Name is not copied; nor are Prefab and ChildOf.
void copy_prefab(Builder& builder, Reading& reading, std::span<const std::pair<Slot, Slot>> copies);

/// Takes a pair out of a scratch world.
void drop_link(State& state, Column& relation, EdgeId edge);

}  // namespace weft::detail::io
