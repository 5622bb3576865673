#pragma once

// What WEFT_FIELDS records about a type, and the check that it left no member out.

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

/// Brings the global namespace into argument-dependent lookup, for WEFT_FIELDS_EXTERNAL.
struct WeftDetailGlobalScope {};

namespace weft::detail {

/// The argument by which a type's description is found. A derived type does not inherit one.
template <class T> struct FieldsOf : WeftDetailGlobalScope {};

template <class M, bool Kept> struct Member {
    using Type = M;
    static constexpr bool kept = Kept;
    std::string_view name;
    std::size_t offset;
};

struct MemberPlace {
    std::string_view name;
    std::size_t offset;
};

template <class... Ms> struct Description {
    static constexpr std::size_t kept = (std::size_t{0} + ... + (Ms::kept ? 1 : 0));
    static constexpr bool skips = kept != sizeof...(Ms);
    std::string_view name;
    /// Whether an aggregate takes another initialiser after a pair of braces for each member
    /// listed.
    bool takes_more;
    MemberPlace places[sizeof...(Ms) + 1];
};

template <class... Ms>
constexpr Description<Ms...> describe_members(std::string_view name, bool takes_more, Ms... ms) {
    return {name, takes_more, {{ms.name, ms.offset}..., {}}};
}

template <class T>
inline constexpr bool has_fields =
    requires { weft_fields(FieldsOf<T>{}, static_cast<T*>(nullptr)); };

template <class T>
inline constexpr auto description_of = weft_fields(FieldsOf<T>{}, static_cast<T*>(nullptr));

// An aggregate's members are counted by the initialisers that it takes. None of the conversions
// below is ever called; they have bodies because they can be instantiated for local types.
[[noreturn]] void never_called();

/// Initialises any one member. It refuses bases, so that it goes on to their members.
template <class T> struct AnyMember {
    template <class U>
        requires(!std::is_base_of_v<U, T>)
    operator U() const {  // NOLINT(google-explicit-constructor)
        never_called();
    }
};

template <class T, bool OnlyEmpty> struct AnyBase {
    template <class U>
        requires(std::is_base_of_v<U, T> && !std::is_same_v<U, T> &&
                 (!OnlyEmpty || std::is_empty_v<U>))
    operator U() const {  // NOLINT(google-explicit-constructor)
        never_called();
    }
};

template <class T, std::size_t> using Repeat = T;

template <class T, class... Bases, std::size_t... I>
constexpr bool takes_initialisers(std::index_sequence<I...> /*members*/) {
    using Base = AnyBase<T, true>;
    if constexpr (requires { T{Bases{}..., Base{}}; }) {
        return takes_initialisers<T, Bases..., Base>(std::index_sequence<I...>{});
    } else {
        return requires { T{Bases{}..., Repeat<AnyMember<T>, I>{}...}; };
    }
}

/// A C array takes one initialiser for each of its elements.
template <class M> inline constexpr std::size_t initialisers_for = 1;
template <class M, std::size_t N>
inline constexpr std::size_t initialisers_for<M[N]> = N * initialisers_for<M>;

template <class T, class... Ms>
constexpr bool lists_every_member(const Description<Ms...>& listed) {
    constexpr std::size_t count = (std::size_t{0} + ... + initialisers_for<typename Ms::Type>);
    if constexpr (!std::is_aggregate_v<T> || std::is_empty_v<T>) {
        return true;
    } else if constexpr (count != sizeof...(Ms) && !requires { T{AnyBase<T, false>{}}; }) {
        // Braces count an array as one, however long it is.
        return !listed.takes_more;
    } else {
        return !takes_initialisers<T>(std::make_index_sequence<count + 1>{});
    }
}

/// A base of the struct of spans, so that a field named `size` hides the function.
struct SpanCount {
    std::size_t weft_count = 0;
    [[nodiscard]] constexpr std::size_t size() const { return weft_count; }
};

template <class T, class M>
using FieldSpan = std::span<std::conditional_t<std::is_const_v<T>, const M, M>>;

template <class Element> void bind_span(std::span<Element>& span, void* lane, std::size_t count) {
    span = std::span<Element>{static_cast<Element*>(lane), count};
}

template <class T>
using SpansOf =
    decltype(weft_field_spans(FieldsOf<std::remove_const_t<T>>{}, static_cast<T*>(nullptr)));

}  // namespace weft::detail
