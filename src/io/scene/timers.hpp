#pragma once

// The timers of systems and groups in a scene.

#include "io/json/document.hpp"
#include "io/loader.hpp"

namespace weft::detail::io {

/// A JSON object for each of the world's timers, oldest first.
std::vector<std::string> spell_timers(WorldView world);
void read_timers(Json root, Loader& loader);

}  // namespace weft::detail::io
