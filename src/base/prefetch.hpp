#pragma once

#include <weft/detail/base/config.hpp>

namespace weft::detail {

/// Asks for a cache line that is about to be read, where the compiler offers a way to.
WEFT_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

}  // namespace weft::detail
