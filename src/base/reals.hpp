#pragma once

// Tests and spells floating-point numbers, whatever the compiler's flags and the locale.

#include <bit>
#include <cstdint>
#include <string>

namespace weft::detail {

// These look at the bits. Under -ffast-math, std::isnan is always false, and the linker may choose
// a host's copy of it.
inline constexpr std::uint64_t infinity_bits = 0x7FF0000000000000U;
inline bool is_finite(double number) {
    return (std::bit_cast<std::uint64_t>(number) & infinity_bits) != infinity_bits;
}
inline bool is_nan(double number) {
    return std::bit_cast<std::uint64_t>(number) << 1U > infinity_bits << 1U;
}

/// Appends the shortest text that reads back as the same number.
void append_real(std::string& out, float number);
void append_real(std::string& out, double number);

template <class Real> std::string real_text(Real number) {
    std::string text;
    append_real(text, number);
    return text;
}

/// As real_text(), with at most this many significant digits after a point. It needs no
/// std::to_chars, and is slower. `single` says that the number is a float.
std::string rounded_text(double number, bool single, int most_digits);

}  // namespace weft::detail
