#pragma once

// The compiler's spelling of a type.

#include <cstddef>
#include <string_view>

namespace weft::detail {

template <class T> constexpr const char* signature() {
#if defined(_MSC_VER) && !defined(__clang__)
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

constexpr std::string_view name_in_signature(std::string_view text) {
    // What surrounds the name is measured on a type whose spelling is known.
    constexpr std::string_view sample = signature<double>();
    constexpr std::size_t before = sample.rfind("double");
    return text.substr(before, text.size() - (sample.size() - 6));
}

}  // namespace weft::detail
