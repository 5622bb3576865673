#pragma once

// The end of a full compaction: memory that only an earlier peak needed goes back to the allocator.

#include "mutation/state.hpp"

namespace weft::detail {

/// If most pages are free, moves the entities down into the first ones, in their order. Returns the
/// number of moves.
std::size_t lower_pages(State& state);
/// Has no bearing on behaviour. Values in pools may move.
void release_peak_memory(State& state);

}  // namespace weft::detail
