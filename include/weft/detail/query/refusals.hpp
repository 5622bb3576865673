#pragma once

// Says why a callback does not fit a query. None of this is instantiated for one that does.

#include <span>
#include <type_traits>

#include <weft/detail/base/config.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

/// The argument that a term would give without its const.
template <class Argument> struct Unconst {
    using Type = Argument;
};
template <class T> struct Unconst<const T&> {
    using Type = T&;
};
template <class T> struct Unconst<const T*> {
    using Type = T*;
};
template <class T> struct Unconst<std::span<const T>&> {
    using Type = std::span<T>&;
};

/// The argument that a term would give without its `*`.
template <class Argument>
using Dereferenced =
    std::conditional_t<std::is_pointer_v<Argument>, std::remove_pointer_t<Argument>&, Argument>;

template <class Callback, class Subject, class... Arguments>
inline constexpr bool would_take = std::is_invocable_v<Callback&, Arguments...> ||
                                   std::is_invocable_v<Callback&, Subject, Arguments...>;

template <class Callback, class... Arguments> void refuse_each() {
    if constexpr (would_take<Callback, Entity, typename Unconst<Arguments>::Type...>) {
        static_assert(never<Callback>,
                      "weft: a const term gives a const T&, or a const T*. Add the const to the "
                      "callback's parameter or, to write, take it off the term.");
    } else if constexpr (would_take<Callback, Entity, Dereferenced<Arguments>...>) {
        static_assert(never<Callback>,
                      "weft: an optional term gives a pointer, which is null where the component "
                      "is absent. Take a T* in the callback.");
    } else if constexpr ((std::is_empty_v<std::remove_reference_t<Arguments>> || ...)) {
        static_assert(never<Callback>,
                      "weft: a tag among the terms is an argument of the callback too. Move it to "
                      ".with<T>(), and take the other terms in order, after an Entity if wanted.");
    } else {
        static_assert(never<Callback>,
                      "weft: each() needs a callback that takes the query's terms in order, as "
                      "(T&, const U&, V*), after an Entity if it wants one.");
    }
}

template <class Callback, class... Spans> void refuse_spans() {
    if constexpr (would_take<Callback, std::span<const Entity>,
                             typename Unconst<Spans&>::Type...>) {
        static_assert(never<Callback>,
                      "weft: a const term gives a std::span<const T>. Add the const to the "
                      "callback's parameter or, to write, take it off the term.");
    } else {
        static_assert(
            never<Callback>,
            "weft: spans() needs a callback that takes a std::span (or FieldSpans) for each "
            "term in order, after a std::span<const Entity> if it wants one.");
    }
}

}  // namespace weft::detail
