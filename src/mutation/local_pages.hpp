#pragma once

// A local page can take another number while the world is idle. Its values stay where they are.

#include "mutation/state.hpp"

namespace weft::detail {

/// Moves the local pages in use from page `first` on to `end` or beyond, and keeps their order.
/// Each leaves a free local page behind.
void raise_local_pages(State& state, std::uint32_t first, std::uint32_t end);
/// Moves those that lie far beyond the last other page in use down to it, so that the pages between
/// can be given back.
void lower_local_pages(State& state, std::size_t least_gain);

}  // namespace weft::detail
