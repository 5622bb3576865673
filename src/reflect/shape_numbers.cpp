#include "reflect/shape_numbers.hpp"

#include <cmath>

#include "base/reals.hpp"

namespace weft::detail {

Integer greatest_of(ShapeKind kind) {
    if (kind == ShapeKind::boolean) return {1};
    const std::size_t bits = leaf_shapes[static_cast<std::size_t>(kind)].size * 8;
    return {~std::uint64_t{0} >> (64 - bits + (is_signed(kind) ? 1 : 0))};
}

Integer least_of(ShapeKind kind) {
    return is_signed(kind) ? Integer{~greatest_of(kind).bits, true} : Integer{};
}

bool store_integer(ShapeKind kind, void* value, Integer from) {
    if (from.negative ? !is_signed(kind) || from.bits < least_of(kind).bits
                      : from.bits > greatest_of(kind).bits) {
        return false;
    }
    switch (leaf_shapes[static_cast<std::size_t>(kind)].size) {
        case 1: store_as(value, static_cast<std::uint8_t>(from.bits)); break;
        case 2: store_as(value, static_cast<std::uint16_t>(from.bits)); break;
        case 4: store_as(value, static_cast<std::uint32_t>(from.bits)); break;
        default: store_as(value, from.bits);
    }
    return true;
}

bool store_real(ShapeKind kind, void* value, double from) {
    if (kind == ShapeKind::f64) {
        store_as(value, from);
        return true;
    }
    // From here up, rounding gives infinity and not the greatest float.
    constexpr double overflow = 0x1.FFFFFFp127;
    if (is_finite(from) && std::fabs(from) >= overflow) return false;
    store_as(value, static_cast<float>(from));
    return true;
}

bool to_integer(double from, Integer& result) {
    if (!is_finite(from) || std::trunc(from) != from || from < -0x1p63 || from >= 0x1p64)
        return false;
    result = from < 0 ? Integer::of(static_cast<std::int64_t>(from))
                      : Integer{static_cast<std::uint64_t>(from)};
    return true;
}

std::string to_text(Integer integer) {
    return integer.negative ? std::to_string(static_cast<std::int64_t>(integer.bits))
                            : std::to_string(integer.bits);
}

bool parse_integer(std::string_view text, Integer& result) {
    result = {};
    if (!text.starts_with('-')) return parse_all(text, result.bits, 10);
    std::int64_t number = 0;
    if (!parse_all(text, number, 10)) return false;
    result = Integer::of(number);
    return true;
}

}  // namespace weft::detail
