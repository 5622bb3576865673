#pragma once

// Reads and writes numbers of any kind. They go through memcpy because the object may be an enum,
// or another integer type of the same width.

#include <charconv>
#include <cstdint>
#include <cstring>

#include <weft/detail/reflect/shape.hpp>

namespace weft::detail {

template <class T> T load_as(const void* value) {
    T result;
    std::memcpy(&result, value, sizeof(T));
    return result;
}
template <class T> void store_as(void* value, T from) { std::memcpy(value, &from, sizeof(T)); }

constexpr bool is_signed(ShapeKind kind) { return kind <= ShapeKind::i64; }
constexpr bool is_integer(ShapeKind kind) { return kind <= ShapeKind::u64; }
constexpr bool is_real(ShapeKind kind) { return kind == ShapeKind::f32 || kind == ShapeKind::f64; }

/// An integer of any width and sign.
struct Integer {
    /// In two's complement.
    std::uint64_t bits = 0;
    bool negative = false;

    static Integer of(std::int64_t value) { return {static_cast<std::uint64_t>(value), value < 0}; }
    [[nodiscard]] double real() const {
        return negative ? static_cast<double>(static_cast<std::int64_t>(bits))
                        : static_cast<double>(bits);
    }
};

inline Integer load_integer(ShapeKind kind, const void* value) {
    switch (kind) {
        case ShapeKind::i8: return Integer::of(load_as<std::int8_t>(value));
        case ShapeKind::i16: return Integer::of(load_as<std::int16_t>(value));
        case ShapeKind::i32: return Integer::of(load_as<std::int32_t>(value));
        case ShapeKind::i64: return Integer::of(load_as<std::int64_t>(value));
        case ShapeKind::u16: return {load_as<std::uint16_t>(value)};
        case ShapeKind::u32: return {load_as<std::uint32_t>(value)};
        case ShapeKind::u64: return {load_as<std::uint64_t>(value)};
        default: return {load_as<std::uint8_t>(value)};
    }
}

/// The bounds of an integer kind, or of bool.
Integer least_of(ShapeKind kind);
Integer greatest_of(ShapeKind kind);
/// Stores into an integer or a bool. False, with nothing stored, if it is out of range.
bool store_integer(ShapeKind kind, void* value, Integer from);
/// False, with nothing stored, if a finite number is too large for the kind.
bool store_real(ShapeKind kind, void* value, double from);
/// False if the number has a fraction or needs more than 64 bits.
bool to_integer(double from, Integer& result);

std::string to_text(Integer integer);
template <class Number> bool parse_all(std::string_view text, Number& number, int base) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number, base);
    return error == std::errc{} && stop == end;
}

/// Reads a whole number in decimal. False if the text is anything else.
bool parse_integer(std::string_view text, Integer& result);

}  // namespace weft::detail
