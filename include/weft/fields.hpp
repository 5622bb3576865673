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
/// a tag has none. Each is a number, bool, enum, Entity, std::string or C array; a std::array,
/// vector, optional, pair, tuple, variant, set, map, unordered_set or unordered_map; or has
/// WEFT_FIELDS or a Codec of its own. An aggregate must list every member.
#define WEFT_FIELDS(...) WEFT_DETAIL_FIELDS(WEFT_DETAIL_NAME(__VA_ARGS__), __VA_ARGS__)

/// As WEFT_FIELDS, but written at global scope, for a type whose namespace is not yours. Prefer
/// WEFT_FIELDS for your own types.
#define WEFT_FIELDS_EXTERNAL(...) WEFT_DETAIL_FIELDS(WEFT_DETAIL_NAME(__VA_ARGS__), __VA_ARGS__)

/// In a list of fields, leaves a member out on purpose. Loading gives it its default value.
#define WEFT_SKIP(member) (member)

/// `WEFT_ENUM(Type, enumerators...);` names an enum's values, so that they are printed, saved and
/// summed by name. Write it in the enum's namespace or at global scope, outside any class, before a
/// type that holds the enum is first used as a component.
///
/// Up to 256 enumerators follow, in any order. Of two with one value, the first is the one written.
/// Any other value is named as flags, `read|write`, if each of its bits is an enumerator, and is
/// otherwise a number.
#define WEFT_ENUM(...) WEFT_DETAIL_ENUM(WEFT_DETAIL_NAME(__VA_ARGS__), __VA_ARGS__)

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

template <class M, class T, class Visit>
void visit_member(T& value, const MemberPlace& place, Visit& visit) {
    if constexpr (M::kept) {
        using Field =
            std::conditional_t<std::is_const_v<T>, const typename M::Type, typename M::Type>;
        visit(place.name, *static_cast<Field*>(byte_offset(&value, place.offset)));
    }
}

template <class T, class Visit, class... Ms>
void visit_members([[maybe_unused]] T& value, const Description<Ms...>& members,
                   [[maybe_unused]] Visit& visit) {
    [[maybe_unused]] const MemberPlace* place = members.places;
    (visit_member<Ms>(value, *place++, visit), ...);
}

}  // namespace detail

/// Calls `visit(std::string_view name, auto& field)` for each member that the value's WEFT_FIELDS
/// lists and does not skip, in that order. The fields are const if the value is.
template <class T, class Visit> void for_each_field(T&& value, Visit&& visit) {
    if constexpr (detail::has_fields<std::remove_cvref_t<T>>)
        detail::visit_members(value, detail::description_of<std::remove_cvref_t<T>>, visit);
    else
        static_assert(detail::never<T>, "weft: for_each_field() needs a type with WEFT_FIELDS.");
}

/// The name that WEFT_ENUM lists first for this value; empty if there is none.
template <class Enum> [[nodiscard]] constexpr std::string_view enumerator_name(Enum value) {
    if constexpr (detail::has_enumerators<Enum>) {
        for (const detail::ShapeEnumerator& item : detail::enumerators_of<Enum>.items) {
            if (item.bits == detail::enum_bits(value)) return item.name;
        }
    } else {
        static_assert(detail::never<Enum>, "weft: enumerator_name() needs an enum with WEFT_ENUM.");
    }
    return {};
}

/// Sets `value` to the enumerator of this name. False, with nothing set, if WEFT_ENUM lists none.
template <class Enum>
[[nodiscard]] constexpr bool find_enumerator(std::string_view name, Enum& value) {
    if constexpr (detail::has_enumerators<Enum>) {
        for (const detail::ShapeEnumerator& item : detail::enumerators_of<Enum>.items) {
            if (name.empty() || item.name != name) continue;
            value = static_cast<Enum>(static_cast<std::underlying_type_t<Enum>>(item.bits));
            return true;
        }
    } else {
        static_assert(detail::never<Enum>, "weft: find_enumerator() needs an enum with WEFT_ENUM.");
    }
    return false;
}

}  // namespace weft
