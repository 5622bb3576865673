#pragma once

#include <weft/detail/storage/storage.hpp>

#include "schedule/owned.hpp"

namespace weft::detail {

/// Throws an Error that names the culprit, with the exception being handled nested in it.
[[noreturn]] WEFT_COLD void rethrow_named(const Storage& storage, const char* culprit,
                                          const Text& name);

/// Runs user code, and adds a name to whatever it throws.
template <class Action>
WEFT_INLINE auto blaming([[maybe_unused]] const Storage& storage,
                         [[maybe_unused]] const char* culprit, [[maybe_unused]] const Text& name,
                         Action action) {
#if WEFT_EXCEPTIONS
    try {
        return action();
    } catch (...) {
        rethrow_named(storage, culprit, name);
    }
#else
    return action();
#endif
}

}  // namespace weft::detail
