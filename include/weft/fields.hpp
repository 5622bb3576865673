#pragma once

#include <cstddef>
#include <vector>

#include <weft/detail/reflect/shape_macros.hpp>
#include <weft/detail/reflect/shape_of.hpp>

/// `WEFT_FIELDS(Type, members...);` describes a type, so that its values can be printed, saved
/// and summed, and the entities in them redirected. Write it in the type's namespace, before the
/// type is first used as a component.
///
/// The first argument, as it is spelt, is the type's name in files. Up to 64 public members follow;
/// a tag has none. Each is a number, bool, enum, Entity, std::string, C array, std::array or
/// std::vector, or has WEFT_FIELDS or a Codec of its own. An aggregate must list every member.
#define WEFT_FIELDS(...) WEFT_DETAIL_FIELDS(WEFT_DETAIL_NAME(__VA_ARGS__), __VA_ARGS__)

/// As WEFT_FIELDS, but written at global scope, for a type whose namespace is not yours. Prefer
/// WEFT_FIELDS for your own types.
#define WEFT_FIELDS_EXTERNAL(...) WEFT_DETAIL_FIELDS(WEFT_DETAIL_NAME(__VA_ARGS__), __VA_ARGS__)

/// In a list of fields, leaves a member out on purpose. Loading gives it its default value.
#define WEFT_SKIP(member) (member)

namespace weft {

/// Specialise this to describe a type through a stand-in, which is any type that can be a field:
///
///     template <> struct weft::Codec<Angle> {
///         static constexpr std::string_view name = "Angle";  // needed only to be a component
///         static float encode(const Angle& angle);
///         static bool decode(float degrees, Angle& angle);   // false refuses the input
///     };
///
/// `decode` overwrites a constructed value, and must accept whatever `encode` returns.
template <class T> struct Codec {};

/// Describes std::vector<bool>, which has no array of elements to point at.
template <class Allocator> struct Codec<std::vector<bool, Allocator>> {
    /// A bool that std::vector does not pack.
    enum class Flag : bool {};
    /// Unpacks the bits.
    static std::vector<Flag> encode(const std::vector<bool, Allocator>& bits) {
        std::vector<Flag> flags(bits.size());
        for (std::size_t i = 0; i < bits.size(); ++i) flags[i] = Flag{bits[i]};
        return flags;
    }
    /// Packs them again.
    static bool decode(const std::vector<Flag>& flags, std::vector<bool, Allocator>& bits) {
        bits.resize(flags.size());
        for (std::size_t i = 0; i < flags.size(); ++i) bits[i] = static_cast<bool>(flags[i]);
        return true;
    }
};

/// A run of values in the `fields` layout: one std::span for each field, named as the field, and
/// `size()`, their common length (hidden if a field is named `size`). T may be const.
template <class T> struct FieldSpans : detail::SpansOf<T> {};

namespace detail {

/// `lanes[i]` points at the first element of field i.
template <class T> FieldSpans<T> make_field_spans(void* const* lanes, std::size_t count) {
    FieldSpans<T> spans;
    spans.weft_count = count;
    spans.weft_bind(lanes);
    return spans;
}

}  // namespace detail
}  // namespace weft
