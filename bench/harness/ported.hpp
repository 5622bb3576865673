// The components and systems of the `ported_*` workloads. Every member has a default initialiser,
// as in most game code. Floats hold multiples of 1/64, so that every subject's sums are exact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <benchmark/benchmark.h>

#include "harness/components.hpp"
#include "harness/plans.hpp"
#include "harness/run.hpp"

namespace bench::ported {

struct Position {
    float x = 0;
    float y = 0;
};
struct Velocity {
    float x = 1;
    float y = 1;
};
struct Data {
    int ticks = 0;
    double age = 0;
    bool odd = false;
    std::uint32_t dice = 88172645;
};
enum class Role : std::uint8_t { bystander, hero, monster };
struct Player {
    std::uint32_t number = 0;
    Role role = Role::bystander;
};
enum class Life : std::uint8_t { arriving, alive, dead };
struct Health {
    int points = 0;
    int most = 10;
    Life life = Life::arriving;
};
struct Damage {
    int attack = 0;
    int defence = 0;
};
struct Sprite {
    std::uint8_t glyph = ' ';
};

/// Reports the geometric mean of a workload over a small, a middling and a large population.
template <void (*Workload)(Run&)> void at_three_sizes(Run& run) {
    run.average_over({1024, 32'768, million}, Workload);
}

inline Position place(std::size_t i) { return {cycle(i, 419), cycle(i, 331)}; }
inline Velocity heading(std::size_t i) { return {cycle(i, 7), cycle(i, 5)}; }
inline Player player(std::size_t i) {
    const auto number = static_cast<std::uint32_t>(i);
    const std::uint32_t lot = (number * 2654435761U >> 16) % 100;
    return {number, lot < 3 ? Role::bystander : lot < 30 ? Role::hero : Role::monster};
}
inline Health health(std::size_t i) { return {0, 5 + static_cast<int>(i % 11), Life::arriving}; }
inline Damage damage(std::size_t i) {
    return {static_cast<int>(i * 7 % 9), static_cast<int>(i % 5)};
}

/// What entity `i` of `n` loses in `ported_update`, after all have been built.
struct Losses {
    Losses(std::size_t i, std::size_t n) {
        if (i < n / 2 || i >= n / 4 * 3 || i % 10 != 0) return;
        position = i % 7 == 0;
        velocity = i % 11 == 0;
        data = i % 13 == 0;
    }
    bool position = false;
    bool velocity = false;
    bool data = false;
};

// The callbacks of `ported_iterate`.
inline constexpr auto touch_one = [](Position& p) { benchmark::DoNotOptimize(p); };
inline constexpr auto touch_two = [](Position& p, Velocity& v) {
    benchmark::DoNotOptimize(p);
    benchmark::DoNotOptimize(v);
};
inline constexpr auto touch_three = [](Data& d, Position& p, Velocity& v) {
    benchmark::DoNotOptimize(d);
    benchmark::DoNotOptimize(p);
    benchmark::DoNotOptimize(v);
};
/// The matches of its three passes, where entity `i` has the first `1 + i % 3` components.
inline std::size_t matches_of_three_kinds(std::size_t n) { return n + (n - (n + 2) / 3) + n / 3; }

// The systems of `ported_update`, in order. The seventh is Screen::painter().
inline constexpr auto travel = [](Position& p, const Velocity& v) {
    p.x += v.x * dt;
    p.y += v.y * dt;
};
inline constexpr auto age = [](Data& d) {
    d.ticks = (d.ticks + 1) % 1'000'000;
    d.age += dt;
    d.odd = !d.odd;
    d.dice ^= d.dice << 13;
    d.dice ^= d.dice >> 17;
    d.dice ^= d.dice << 5;
};
inline constexpr auto steer = [](const Data& d, const Position& p, Velocity& v) {
    if (d.ticks % 10 != 1) return;
    const auto speed = static_cast<float>(d.dice % 8);
    v = p.x > p.y ? Velocity{-speed, speed} : Velocity{speed, -speed};
};
inline constexpr auto revive = [](Health& h) {
    if (h.life == Life::arriving) {
        h = {h.most, h.most, Life::alive};
    } else if (h.life == Life::dead) {
        h.life = Life::arriving;
    } else if (h.points <= 0) {
        h = {0, h.most, Life::dead};
    }
};
inline constexpr auto fight = [](Health& h, const Damage& d) {
    if (h.points > 0 && d.attack > d.defence) h.points -= d.attack - d.defence;
};
inline constexpr auto dress = [](Sprite& s, const Player& p, const Health& h) {
    if (h.life != Life::alive) {
        s.glyph = h.life == Life::dead ? '+' : '.';
    } else {
        s.glyph = p.role == Role::hero ? '@' : p.role == Role::monster ? 'm' : 'b';
    }
};

class Screen {
public:
    /// Adds each glyph to its cell, so that the order of the entities does not matter.
    auto painter() {
        return [cells = cells_.data()](const Position& p, const Sprite& s) {
            const int x = static_cast<int>(p.x);
            const int y = static_cast<int>(p.y);
            if (x >= 0 && x < width && y >= 0 && y < height) cells[y * width + x] += s.glyph;
        };
    }
    [[nodiscard]] std::int64_t total() const {
        return std::accumulate(cells_.begin(), cells_.end(), std::int64_t{0});
    }

private:
    static constexpr int width = 320;
    static constexpr int height = 240;
    std::vector<std::uint32_t> cells_ = std::vector<std::uint32_t>(std::size_t{width} * height);
};

inline std::int64_t digest(const Position& p) {
    return 1 + static_cast<std::int64_t>((p.x + 2 * p.y) / dt);
}
inline std::int64_t digest(const Velocity& v) { return static_cast<std::int64_t>(v.x + 3 * v.y); }
inline std::int64_t digest(const Data& d) { return d.ticks + std::int64_t{d.dice % 1000}; }
inline std::int64_t digest(const Health& h) { return h.points; }
inline std::int64_t digest(const Sprite& s) { return s.glyph; }

/// What `ported_get` reads of an entity.
inline std::int64_t reading(const Position& p, const Velocity& v) {
    return static_cast<std::int64_t>(p.x + v.x);
}

/// A callback that adds the digests of its arguments to `sum`.
inline auto summing(std::int64_t& sum) {
    return [&sum](const auto&... values) { sum += (digest(values) + ...); };
}

}  // namespace bench::ported
