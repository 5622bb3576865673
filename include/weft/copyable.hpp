#pragma once

#include <tuple>
#include <type_traits>

namespace weft {
namespace detail {

// The standard containers claim to be copyable whatever they hold, and then fail to compile. So
// the search goes on into containers, tuples, variants and the members of aggregates, to a depth
// that also ends it for recursive types.
template <class T, int Depth> constexpr bool can_copy();

/// Converts to any member's type; if `Picky`, only to those that can be copied.
template <int Depth, bool Picky> struct MemberProbe {
    template <class U>
        requires(can_copy<U, Picky ? Depth : -1>())
    operator U() const;  // NOLINT
    // Not const, or a constructor that takes anything, as a variant's does, would be preferred.
    template <class U>
        requires(!can_copy<U, Picky ? Depth : -1>())
    operator U() = delete;
};

template <class T, class... Probes>
concept BuiltFrom = requires(Probes... probes) { T{probes...}; };

template <class T, int Depth, int... Members> constexpr bool can_copy_members() {
    using Any = MemberProbe<0, false>;
    if constexpr (sizeof...(Members) < 32 && BuiltFrom<T, Any, MemberProbe<Members, false>...>) {
        return can_copy_members<T, Depth, 0, Members...>();
    } else {
        return BuiltFrom<T, MemberProbe<Depth + Members, true>...> ||
               !BuiltFrom<T, MemberProbe<Members, false>...>;
    }
}

template <class T> inline constexpr bool is_tuple = false;
template <class... Ts> inline constexpr bool is_tuple<std::tuple<Ts...>> = true;
template <class A, class B> inline constexpr bool is_tuple<std::pair<A, B>> = true;

/// For a tuple or a variant, whose template's arguments are its members.
template <int Depth, template <class...> class List, class... Ts>
constexpr bool can_copy_arguments(const List<Ts...>* /*list*/) {
    return (can_copy<std::remove_cv_t<Ts>, Depth>() && ...);
}
template <class T>
concept Variant = requires(const T* value) {
    value->valueless_by_exception();
    can_copy_arguments<-1>(value);
};

template <class T, int Depth> constexpr bool can_copy() {
    if constexpr (Depth < 0) {
        return true;
    } else if constexpr (!std::is_copy_constructible_v<T>) {
        return false;
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        return true;
    } else if constexpr (requires { typename T::value_type; }) {
        return can_copy<std::remove_cv_t<typename T::value_type>, Depth - 1>();
    } else if constexpr (is_tuple<T> || Variant<T>) {
        return can_copy_arguments<Depth - 1>(static_cast<const T*>(nullptr));
    } else if constexpr (requires { typename T::second_type; }) {
        return can_copy<typename T::second_type, Depth - 1>();
    } else if constexpr (std::is_aggregate_v<T>) {
        return can_copy_members<T, Depth - 1>();
    } else {
        return true;
    }
}

}  // namespace detail

/// Whether Weft may copy a T, for prefabs and snapshots.
///
/// Specialise it as false for a class whose copy constructor is declared but does not compile, such
/// as one with a private `std::vector<std::unique_ptr<U>>`.
template <class T> inline constexpr bool copyable = detail::can_copy<T, 5>();

}  // namespace weft
