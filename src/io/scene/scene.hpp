#pragma once

// JSON scenes. docs/formats.md gives their layout.

#include "io/bytes.hpp"
#include "mutation/state.hpp"

namespace weft::detail::io {

std::string write_scene(const State& state, Result& result);
/// Fills a scratch world. Entities without an id get handles in the range that it already has.
void read_scene(Bytes input, State& scratch, Reading& reading);

}  // namespace weft::detail::io
