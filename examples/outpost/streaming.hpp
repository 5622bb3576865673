#pragma once

#include "components.hpp"

namespace outpost {

/// Keeps loaded the chunks that some unit can see or will soon, and stores the others.
void add_streaming(weft::Schedule& schedule);

}  // namespace outpost
