#pragma once

#include "io/loader.hpp"

namespace weft::detail::io {

/// Gives each copy what its original holds, as World::instantiate() does. The
/// first pair is the roots, whose Name is not copied; nor are Prefab and ChildOf.
void copy_prefab(Loader& loader, std::span<const std::pair<Slot, Slot>> copies);

}  // namespace weft::detail::io
