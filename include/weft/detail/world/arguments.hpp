#pragma once

// Lets World and Query take their arguments as people write them.

#include <type_traits>

#include <weft/detail/base/config.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

/// A value, as opposed to an id or a target.
template <class T>
concept NoId = !std::is_convertible_v<T, Id> && !std::is_convertible_v<T, Entity>;
template <class T>
concept NoReference = !std::is_reference_v<T>;

/// A handle that cannot be spelt as two numbers in braces.
struct NamedTarget : Entity {
    template <class Handle>
        requires std::is_convertible_v<Handle, Entity>
    constexpr NamedTarget(Handle&& handle)  // NOLINT
        : Entity(implicitly(static_cast<Handle&&>(handle))) {}

private:
    static constexpr Entity implicitly(Entity entity) { return entity; }
};

template <class T> inline constexpr bool takes_two_numbers = requires { T{1, 1}; };

/// The target of a pair. Where `{1, 1}` could be a value of the relation, it is never a handle.
template <class Relation>
using TargetFor = std::conditional_t<takes_two_numbers<Relation>, NamedTarget, Entity>;

/// A number that becomes any other kind of number, which braces would refuse as narrowing.
template <class From> struct AnyNumber {
    template <class To>
        requires std::is_arithmetic_v<To>
    WEFT_ALWAYS_INLINE operator To() const {  // NOLINT
        return static_cast<To>(number);
    }
    From number;
};
template <class Arg>
using Converting = std::conditional_t<std::is_arithmetic_v<std::remove_reference_t<Arg>>,
                                      AnyNumber<std::remove_cvref_t<Arg>>, Arg&&>;

template <class T, class... Args>
concept AggregateOf =
    std::is_aggregate_v<T> && requires(Args&&... args) { T{static_cast<Args&&>(args)...}; };

template <class Arg> WEFT_ALWAYS_INLINE Converting<Arg> converting(Arg&& arg) {
    if constexpr (std::is_reference_v<Converting<Arg>>) {
        return static_cast<Arg&&>(arg);
    } else {
        return {arg};
    }
}

// The caller has no place to put inner braces, and may leave members to their defaults.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
/// A T from these arguments. Braces come first for an aggregate, as they reach into nested members
/// and as Clang before 16 has no parentheses for one.
template <class T, class... Args> WEFT_ALWAYS_INLINE T construct(Args&&... args) {
    if constexpr (AggregateOf<T, Args...>) {
        return T{static_cast<Args&&>(args)...};
    } else if constexpr (AggregateOf<T, Converting<Args>...>) {
        return T{converting(static_cast<Args&&>(args))...};
    } else if constexpr (std::is_constructible_v<T, Args...>) {
        return T(static_cast<Args&&>(args)...);
    } else {
        static_assert(never<T>,
                      "weft: emplace<T>() was given arguments that no constructor of T takes, and "
                      "that are not its members in order.");
    }
}
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

}  // namespace weft::detail
