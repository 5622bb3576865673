#pragma once

// What WEFT_ENUM records about an enum.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <weft/detail/reflect/shape.hpp>
#include <weft/detail/reflect/shape_macros.hpp>
#include <weft/detail/reflect/shape_members.hpp>

namespace weft::detail {

/// The sign of the character types differs between platforms, and files must not.
template <class T>
inline constexpr bool is_signed_in_files =
    std::is_signed_v<T> && !std::is_same_v<T, char> && !std::is_same_v<T, wchar_t>;

/// The value as ShapeEnumerator::bits has it.
template <class Enum> constexpr std::uint64_t enum_bits(Enum value) {
    using Number = std::underlying_type_t<Enum>;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): the sign is meant to be extended
    const auto bits = static_cast<std::uint64_t>(static_cast<Number>(value));
    return is_signed_in_files<Number> ? bits : bits & ~std::uint64_t{0} >> (64 - 8 * sizeof(Enum));
}

template <std::size_t Count> struct EnumDescription {
    static constexpr std::size_t count = Count;
    std::string_view name;
    ShapeEnumerator items[Count + 1];
};

/// The list ends in an empty item.
template <std::size_t N>
constexpr EnumDescription<N - 1> describe_enum(std::string_view name,
                                               const ShapeEnumerator (&items)[N]) {
    static_assert(N > 1, "WEFT_ENUM needs the names of the enumerators after that of the enum.");
    EnumDescription<N - 1> description{name, {}};
    for (std::size_t i = 0; i < N; ++i) description.items[i] = items[i];
    return description;
}

template <class T>
inline constexpr bool has_enumerators =
    requires { weft_enumerators(FieldsOf<T>{}, static_cast<T*>(nullptr)); };

template <class T>
inline constexpr auto enumerators_of = weft_enumerators(FieldsOf<T>{}, static_cast<T*>(nullptr));

}  // namespace weft::detail

// An enum can be far longer than a struct. So its list is not counted, but padded with skipped
// items and taken 16 at a time.

// clang-format off
#define WEFT_DETAIL_ITEM_KEPT(x) {#x, ::weft::detail::enum_bits(WeftType::x)},
#define WEFT_DETAIL_ITEM_SKIPPED(x)
#define WEFT_DETAIL_EXCESS_KEPT(x) static_assert(sizeof(WeftType) == 0, \
    "WEFT_ENUM takes up to 256 enumerators. Leave some out, or give the enum a weft::Codec.");
#define WEFT_DETAIL_EXCESS_SKIPPED(x)
#define WEFT_DETAIL_ITEM(x) WEFT_DETAIL_ONE(WEFT_DETAIL_ITEM, x)
#define WEFT_DETAIL_TIMES_16(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define WEFT_DETAIL_DROP_1(a, ...) __VA_ARGS__
#define WEFT_DETAIL_DROP_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) __VA_ARGS__
#define WEFT_DETAIL_DROP_16(...) WEFT_DETAIL_ID(WEFT_DETAIL_DROP_(__VA_ARGS__))
#define WEFT_DETAIL_DROP_32(...) WEFT_DETAIL_DROP_16(WEFT_DETAIL_DROP_16(__VA_ARGS__))
#define WEFT_DETAIL_DROP_64(...) WEFT_DETAIL_DROP_32(WEFT_DETAIL_DROP_32(__VA_ARGS__))
#define WEFT_DETAIL_DROP_128(...) WEFT_DETAIL_DROP_64(WEFT_DETAIL_DROP_64(__VA_ARGS__))
#define WEFT_DETAIL_TAKE_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
    WEFT_DETAIL_ITEM(a) WEFT_DETAIL_ITEM(b) WEFT_DETAIL_ITEM(c) WEFT_DETAIL_ITEM(d) \
    WEFT_DETAIL_ITEM(e) WEFT_DETAIL_ITEM(f) WEFT_DETAIL_ITEM(g) WEFT_DETAIL_ITEM(h) \
    WEFT_DETAIL_ITEM(i) WEFT_DETAIL_ITEM(j) WEFT_DETAIL_ITEM(k) WEFT_DETAIL_ITEM(l) \
    WEFT_DETAIL_ITEM(m) WEFT_DETAIL_ITEM(n) WEFT_DETAIL_ITEM(o) WEFT_DETAIL_ITEM(p)
#define WEFT_DETAIL_TAKE_16(...) WEFT_DETAIL_ID(WEFT_DETAIL_TAKE_(__VA_ARGS__))
#define WEFT_DETAIL_TAKE_32(...) \
    WEFT_DETAIL_TAKE_16(__VA_ARGS__) WEFT_DETAIL_TAKE_16(WEFT_DETAIL_DROP_16(__VA_ARGS__))
#define WEFT_DETAIL_TAKE_64(...) \
    WEFT_DETAIL_TAKE_32(__VA_ARGS__) WEFT_DETAIL_TAKE_32(WEFT_DETAIL_DROP_32(__VA_ARGS__))
#define WEFT_DETAIL_TAKE_128(...) \
    WEFT_DETAIL_TAKE_64(__VA_ARGS__) WEFT_DETAIL_TAKE_64(WEFT_DETAIL_DROP_64(__VA_ARGS__))
#define WEFT_DETAIL_EXCESS(x) WEFT_DETAIL_ONE(WEFT_DETAIL_EXCESS, x)
#define WEFT_DETAIL_ENUM_BODY(name, ...) \
    WEFT_DETAIL_EXCESS(WEFT_DETAIL_FIRST(WEFT_DETAIL_DROP_128(WEFT_DETAIL_DROP_128(__VA_ARGS__)))) \
    return ::weft::detail::describe_enum(name, {WEFT_DETAIL_TAKE_128(__VA_ARGS__) \
        WEFT_DETAIL_TAKE_128(WEFT_DETAIL_DROP_128(__VA_ARGS__)) ::weft::detail::ShapeEnumerator{}});

#define WEFT_DETAIL_ENUM(name, ...) \
    static_assert(::std::is_enum_v<WEFT_DETAIL_FIRST(__VA_ARGS__)>, \
        "WEFT_ENUM is for enums. For a struct, write WEFT_FIELDS."); \
    template <class WeftType> requires ::std::is_enum_v<WeftType> \
    constexpr auto weft_enumerators(::weft::detail::FieldsOf<WEFT_DETAIL_FIRST(__VA_ARGS__)>, WeftType*) { \
        WEFT_DETAIL_ENUM_BODY(name, WEFT_DETAIL_ID(WEFT_DETAIL_DROP_1(__VA_ARGS__, \
            WEFT_DETAIL_TIMES_16(WEFT_DETAIL_TIMES_16(())), ()))) \
    } \
    static_assert(!::std::is_enum_v<WEFT_DETAIL_FIRST(__VA_ARGS__)> || \
                      ::weft::detail::has_enumerators<WEFT_DETAIL_FIRST(__VA_ARGS__)>, \
        "Put WEFT_ENUM in the enum's own namespace, outside any class, before a type that holds " \
        "the enum is first used as a component.")
// clang-format on
