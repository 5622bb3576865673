#pragma once

// For loaders, which build a world on the side so that a failure changes nothing.

#include <weft/snapshot.hpp>

namespace weft::detail {

/// A world without entities that has the same options, types, ids, traits and modules. Its run-time
/// components are alive, and get their slots when they need them.
World blank_like(const World& world);
/// The same, for a tool's own use. It has neither the world's allocator nor its error handler, and
/// is not strict.
World private_blank_like(const World& world);
/// Such a world, with all that clone() copies but the requirements.
World private_clone(const World& world);

/// Restores the state of `scratch` into `world`, moving the values that cannot be copied. Calls
/// `before_signal(context)`, if given, before the on_restore listeners.
void adopt(World& world, World& scratch, void (*before_signal)(void*) = nullptr,
           void* context = nullptr);

/// As merge(), but moves the values that cannot be copied. `stand_ins` leads from the bits of
/// entities that are not to be copied, to those of the entities of `into` that they stand for.
HandleMap merge_scratch(World& into, World& scratch, const HashMap& stand_ins, bool transients_too);

}  // namespace weft::detail
