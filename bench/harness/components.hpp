// The components that every subject stores, their first values, and what they add to a check.
//
// Floats hold small multiples of 1/64, so a result is exact whether or not a compiler fuses the
// multiplication and the addition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace bench {

struct Position {
    float x, y, z;
};
struct Velocity {
    float x, y, z;
};
struct Offset {
    float x, y, z;
};

/// A family of 16-byte components. "Four components" are Block<0> to Block<3>.
template <int N> struct Block {
    std::uint32_t a, b, c, d;
};

/// A family of integer components; unsigned, so that doubling may wrap.
template <int N> struct Number {
    std::uint32_t value;
};

template <int N> struct Tag {};
struct Picked {};
struct Marked {};

inline constexpr float dt = 1.0F / 64;

inline constexpr auto advance = [](Position& p, const Velocity& v) {
    p.x += v.x * dt;
    p.y += v.y * dt;
    p.z += v.z * dt;
};
inline constexpr auto twice = [](auto& number) { number.value *= 2; };
inline constexpr auto exchange = [](auto& a, auto& b) { std::swap(a.value, b.value); };
inline constexpr auto absorb = [](auto& block, const auto& other) { block.a += other.a; };

inline Position operator+(const Position& p, const Offset& o) {
    return {p.x + o.x, p.y + o.y, p.z + o.z};
}

inline float cycle(std::size_t i, std::size_t period) { return static_cast<float>(1 + i % period); }

inline Position position(std::size_t i) { return {cycle(i, 997), cycle(i, 101), cycle(i, 13)}; }
inline Velocity velocity(std::size_t i) { return {cycle(i, 7), cycle(i, 5), cycle(i, 3)}; }
inline Offset offset(std::size_t i) { return {cycle(i, 11), cycle(i, 5), cycle(i, 3)}; }

template <int N> Block<N> block(std::size_t i) { return {static_cast<std::uint32_t>(i), N, 1, 2}; }
template <int N> Number<N> number(std::size_t i) { return {static_cast<std::uint32_t>(i + N + 1)}; }

inline std::int64_t digest(const Position& p) {
    return static_cast<std::int64_t>((p.x + 2 * p.y + 3 * p.z) / dt);
}
template <int N> std::int64_t digest(const Block<N>& v) {
    return (std::int64_t{v.a} + v.b + v.c + v.d) * (N + 1);
}
template <int N> std::int64_t digest(const Number<N>& v) { return std::int64_t{v.value} * (N + 1); }

/// What a link adds to a check. It depends on which two entities are joined.
inline std::int64_t digest(const Position& source, const Position& target) {
    return static_cast<std::int64_t>(source.x) * digest(target);
}

/// Calls `f` with each std::integral_constant from 0 to N - 1.
template <int N, class F> void for_each_index(F f) {
    [&]<int... I>(std::integer_sequence<int, I...>) {
        (f(std::integral_constant<int, I>{}), ...);
    }(std::make_integer_sequence<int, N>{});
}

}  // namespace bench
