#pragma once

// Which worlds have met which libraries.

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

/// Each does nothing if that is so already.
void link_library(Storage& world, Binary& library);
void unlink_library(Storage& world, Binary& library) noexcept;
/// Takes a library that is about to be closed out of each world, or else makes it stay in memory.
void leave_worlds(Binary& library, Binary* host) noexcept;

}  // namespace weft::detail
