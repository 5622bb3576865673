#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

/// Destroys an entity that is not yet dying, after everything that depends on it.
void cascade(State& state, Slot root, FirstException& thrown) noexcept;
/// Frees the slot of an entity that was never issued a handle, with all that it holds.
void discard(State& state, Slot slot) noexcept;
/// Destroys the entities of `mask` in one page a word at a time, if that needs no user code.
bool destroy_page_unobserved(State& state, Page& page, const Word* mask) noexcept;
/// One round of a world's teardown. It swallows what listeners throw.
void destroy_everything(State& state) noexcept;

}  // namespace weft::detail
