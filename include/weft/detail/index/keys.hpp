#pragma once

// Turns a member or a key function into what the compiled indexes call.
//
// An index keeps no keys. It keeps a 64-bit code for each, and where codes cannot settle a question
// it reads the component again.

#include <bit>
#include <cstring>
#include <string_view>

#include <weft/detail/query/fetch.hpp>
#include <weft/detail/schedule/signature.hpp>

namespace weft::detail {

/// Reads what an index needs of a column's holders.
struct KeyReader {
    /// Equal for equal keys. In an order, a lower code means a lower key.
    std::uint64_t (*code)(const KeyReader&, const Column&, Slot) = nullptr;
    /// Orders keys with one code. Null if those are equal.
    bool (*less)(const KeyReader&, const Column&, Slot, Slot) = nullptr;
    /// Stores coordinate `d` of the word's slot `bit` at `out[d * 64 + bit]`.
    void (*gather)(const KeyReader&, const Column&, Slot first, Word bits, void* out) = nullptr;
    /// What these need to know that their type does not say.
    alignas(8) std::byte context[48]{};
};

/// A question about a holder's key, for a search.
struct KeyTest {
    bool (*call)(const void* sought, const Column&, Slot) = nullptr;
    const void* sought = nullptr;
};

template <class List> struct OnlyType {};
template <class P> struct OnlyType<TypeList<P>> {
    using Type = std::remove_cvref_t<P>;
};
/// The component that a member belongs to, or that a function takes.
template <class Get> struct OwnerOf {};
template <class Member, class T> struct OwnerOf<Member T::*> {
    using Type = T;
};
template <class Get>
    requires(!std::is_member_pointer_v<Get> && requires { typename Signature<Get>::Parameters; })
struct OwnerOf<Get> : OnlyType<typename Signature<Get>::Parameters> {};

template <class Get, class T> WEFT_INLINE decltype(auto) key_in(const Get& get, const T& value) {
    if constexpr (std::is_member_object_pointer_v<Get>) {
        return value.*get;
    } else if constexpr (std::is_member_function_pointer_v<Get>) {
        return (value.*get)();
    } else {
        return get(value);
    }
}

/// Stands in for a key that has been refused, so that no second message follows.
struct NoKey {
    int value;
};

template <class Get> constexpr bool is_key_getter() {
    if constexpr (requires { typename OwnerOf<Get>::Type; }) {
        using T = typename OwnerOf<Get>::Type;
        return std::is_invocable_v<const Get&, const T&> && !is_tag<T> && !is_pair<T>;
    } else {
        return false;
    }
}
template <class Get> constexpr auto checked_key(Get get) {
    if constexpr (is_key_getter<Get>()) {
        return get;
    } else {
        static_assert(never<Get>,
                      "weft: a key is a member of a component, such as &Depth::z, or a function "
                      "that takes one const component, with its type spelled out.");
        return &NoKey::value;
    }
}

template <class Get> using ComponentOf = typename OwnerOf<std::remove_cv_t<Get>>::Type;
template <class Get>
using KeyOf = std::remove_cvref_t<std::invoke_result_t<const Get&, const ComponentOf<Get>&>>;

/// A holder's value: a reference, or under the `fields` layout a copy.
template <class T> WEFT_INLINE decltype(auto) value_at(const Column& column, Slot slot) {
    if constexpr (is_paged<T>) {
        return static_cast<const T&>(
            values_of<T>(column.view().known_block(page_of(slot)))[offset_of(slot)]);
    } else if constexpr (is_split<T>) {
        return load_lanes<T>(column.view().known_block(page_of(slot)), offset_of(slot));
    } else {
        return *static_cast<const T*>(column.value(slot));
    }
}

/// Whether order_code() tells any two keys apart.
template <class K>
inline constexpr bool has_exact_code =
    std::is_same_v<K, Entity> ||
    ((std::is_arithmetic_v<K> || std::is_enum_v<K>) && sizeof(K) <= sizeof(std::uint64_t));

template <class K> std::uint64_t order_code(const K& key) {
    constexpr std::uint64_t top = std::uint64_t{1} << 63U;
    if constexpr (std::is_same_v<K, std::string> || std::is_same_v<K, std::string_view>) {
        std::uint64_t code = 0;
        for (std::size_t i = 0; i < 8; ++i)
            code = code << 8U | (i < key.size() ? static_cast<unsigned char>(key[i]) : 0U);
        return code;
    } else if constexpr (!has_exact_code<K>) {
        // All that is known is that NaN comes last.
        if constexpr (std::is_floating_point_v<K>) return key != key ? 1 : 0;  // NOLINT
        return 0;
    } else if constexpr (std::is_same_v<K, Entity>) {
        return key.bits();
    } else if constexpr (std::is_enum_v<K>) {
        return order_code(static_cast<std::underlying_type_t<K>>(key));
    } else if constexpr (std::is_floating_point_v<K>) {
        // By its bits, so that -ffast-math changes nothing.
        const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(key));
        const std::uint64_t magnitude = bits & ~top;
        if (magnitude > std::uint64_t{0x7FF} << 52U) return all_bits;
        return bits == magnitude ? top + magnitude : top - magnitude;
    } else if constexpr (std::is_signed_v<K>) {
        return static_cast<std::uint64_t>(key) ^ top;
    } else {
        return key;
    }
}

template <class K>
concept Hashable = has_exact_code<K> || requires(const K& key) {
    std::hash<K>{}(key);
    key == key;
};
template <class K>
concept Ordered = requires(const K& key) { key < key; };

template <class K> std::uint64_t hash_code(const K& key) {
    if constexpr (has_exact_code<K> && !std::is_floating_point_v<K> && sizeof(K) <= 4) {
        // Codes of 32 bits are quicker to find.
        return order_code(key) & 0xFFFFFFFFU;
    } else if constexpr (has_exact_code<K>) {
        return order_code(key);
    } else if constexpr (Hashable<K>) {
        return std::hash<K>{}(key);
    } else {
        static_assert(never<K>,
                      "weft: an Index needs a key with std::hash and ==. An OrderedIndex needs "
                      "only <.");
        return 0;
    }
}

template <class K> bool key_less(const K& a, const K& b) {
    if constexpr (Ordered<K>) {
        return a < b;
    } else {
        static_assert(never<K>, "weft: an order needs a key that can be compared with <.");
        return false;
    }
}

/// Gives the member or function that is a template's argument.
template <auto Get> struct FixedKey {
    static constexpr auto get(const KeyReader& /*reader*/) { return Get; }
};
/// Gives the one that is in the reader's context.
template <class Get> struct StoredKey {
    static const Get& get(const KeyReader& reader) {
        return *std::launder(reinterpret_cast<const Get*>(reader.context));
    }
};

template <class Get, class From> struct KeyFunctions {
    using T = ComponentOf<Get>;
    using K = KeyOf<Get>;

    static std::uint64_t hash(const KeyReader& reader, const Column& column, Slot slot) {
        return hash_code<K>(key_in(From::get(reader), value_at<T>(column, slot)));
    }
    static std::uint64_t order(const KeyReader& reader, const Column& column, Slot slot) {
        return order_code<K>(key_in(From::get(reader), value_at<T>(column, slot)));
    }
    static bool less(const KeyReader& reader, const Column& column, Slot a, Slot b) {
        const auto& get = From::get(reader);
        return key_less<K>(key_in(get, value_at<T>(column, a)),
                           key_in(get, value_at<T>(column, b)));
    }
    static constexpr KeyReader ordering() { return {order, has_exact_code<K> ? nullptr : less}; }
};

template <class T, class Real, auto... Gets>
void gather_points(const KeyReader& /*reader*/, const Column& column, Slot first, Word bits,
                   void* out) {
    const auto store = [out](const T& value, std::size_t bit) {
        std::size_t axis = 0;
        ((static_cast<Real*>(out)[axis++ * 64 + bit] = static_cast<Real>(key_in(Gets, value))),
         ...);
    };
    if constexpr (is_paged<T>) {
        if (bits == all_bits) {
            const T* values = &value_at<T>(column, first);
            for (std::size_t bit = 0; bit < 64; ++bit) store(values[bit], bit);
            return;
        }
    }
    for (const std::uint32_t bit : SetBits{bits}) store(value_at<T>(column, first + bit), bit);
}

}  // namespace weft::detail
