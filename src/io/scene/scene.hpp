#pragma once

// JSON scenes. docs/formats.md gives their layout.

#include "io/bytes.hpp"
#include "io/loader.hpp"
#include "io/part/part.hpp"

namespace weft::detail::io {

std::string write_scene(WorldView world, Result& result);
std::string write_scene(WorldPart& part, Result& result);
/// Entities without an id get handles in the range that the loader already has.
void read_scene(Bytes input, Loader& loader);

}  // namespace weft::detail::io
