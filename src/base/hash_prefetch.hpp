#pragma once

#include <weft/detail/base/bits.hpp>
#include <weft/detail/base/hash_map.hpp>

#include "base/prefetch.hpp"

namespace weft::detail {

/// Starts to load the entry at which a search of the map would begin. It must not be empty.
WEFT_INLINE void prefetch_entry(const HashMap& map, std::uint64_t key) {
    prefetch(&map.entries()[static_cast<std::size_t>(mix(key) & (map.entries().size() - 1))]);
}

}  // namespace weft::detail
