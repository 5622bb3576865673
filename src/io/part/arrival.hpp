#pragma once

// How a file's entities meet those of the world that they are read into.

#include "io/loader.hpp"
#include "io/part/part.hpp"

namespace weft::detail::io {

/// The entity of the loader's target that an outsider is. Null, with a note, if there is none, as
/// in every load.
Entity find_outsider(Loader& loader, const Outsider& outsider);

/// Ends the staging of a merge. It gives the entities without a parent the loader's
/// `default_parent`, and drops the pairs that would take a living entity's only partner.
void settle_arrivals(Loader& loader);

}  // namespace weft::detail::io
