#pragma once

// A state is a described resource, so snapshots, saves, scenes, deltas and checksums hold it as
// they do any other.

#include <cstddef>

#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// The compiled side finds the members by their order in the description.
template <class E> struct StateValue {
    E current{};
    E next{};
    bool requested = false;
    /// The request is to leave `current` and enter it again.
    bool restart = false;
    /// `current` has yet to be entered.
    bool starting = false;
};

/// How the name of every StateValue begins.
inline constexpr std::string_view states_prefix = "weft::States<";
inline constexpr std::string_view scoped_prefix = "weft::Scoped<";

/// Without the functions and unnamed namespaces around it, which each compiler spells its own way.
constexpr std::string_view portable_name(std::string_view name) {
    if (name.starts_with("enum ")) name.remove_prefix(5);
    const std::size_t last = name.find_last_of(")}'");
    return last != std::string_view::npos && name.substr(last + 1).starts_with("::")
               ? name.substr(last + 3)
               : name;
}

/// The prefix, the name of E, and `>`.
template <const std::string_view& Prefix, class E> struct NameAround {
    static constexpr std::string_view inner = portable_name(name_in_signature(signature<E>()));
    struct Text {
        char chars[Prefix.size() + inner.size() + 2];
    };
    static constexpr Text text = [] {
        Text made{};
        char* next = made.chars;
        for (const char c : Prefix) *next++ = c;
        for (const char c : inner) *next++ = c;
        *next = '>';
        return made;
    }();
    static constexpr std::string_view value{text.chars, sizeof text.chars - 1};
};

template <class E, class T> constexpr auto weft_fields(FieldsOf<StateValue<E>> /*tag*/, T* /*of*/) {
    return describe_members(NameAround<states_prefix, E>::value, false,
                            Member<E, true>{"current", offsetof(T, current)},
                            Member<E, true>{"next", offsetof(T, next)},
                            Member<bool, true>{"requested", offsetof(T, requested)},
                            Member<bool, true>{"restart", offsetof(T, restart)},
                            Member<bool, true>{"starting", offsetof(T, starting)});
}
template <class E, class T> void weft_check_fields(FieldsOf<StateValue<E>> /*tag*/, T* /*of*/) {}

}  // namespace weft::detail
