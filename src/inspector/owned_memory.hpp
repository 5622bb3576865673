#pragma once

#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail::inspector {

/// What a value has allocated for itself, which its world does not see.
struct OwnedMemory {
    std::size_t bytes = 0;
    /// Whether some of it could not be counted.
    bool at_least = false;
};

/// Adds up the described strings, lists and containers, without their spare room. Its work is
/// bounded.
OwnedMemory memory_owned_by(const TypeInfo& type, const void* value);

}  // namespace weft::detail::inspector
