// The sizes and random choices of the workloads. Subjects take them from here, so all get the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace bench {

inline constexpr std::size_t million = 1'000'000;
inline constexpr std::size_t rare_count = 100;
inline constexpr std::size_t small_count = 1000;
inline constexpr std::size_t per_letter = 100;
inline constexpr int letters = 26;
inline constexpr int combination_tags = 12;
inline constexpr int types_in_use = 64;
inline constexpr std::size_t aging_rounds = 1000;
inline constexpr std::size_t children_per_parent = 5;
inline constexpr std::size_t target_count = 1000;
inline constexpr std::size_t weighed_count = 131'072;
inline constexpr std::size_t unique_tag_count = 10'000;
inline constexpr std::size_t sparse_types = 1000;
inline constexpr std::size_t history_changes = 1000;
inline constexpr std::size_t prefab_children = 4;
inline constexpr std::size_t tiny_population = 20;
inline constexpr int tiny_steps = 10;

using Indexes = std::vector<std::uint32_t>;

/// The minimal standard generator.
class Random {
public:
    explicit Random(std::uint64_t seed = 42) : state_(seed) {}

    /// Draws a number below `n`.
    std::uint32_t operator()(std::size_t n) {
        state_ = state_ * 16807 % 2147483647;
        return static_cast<std::uint32_t>(state_ % n);
    }
    /// Overwrites each element with a number below `n`.
    void fill(Indexes& out, std::size_t n);
    /// Draws a few different numbers below `n`.
    Indexes distinct(std::size_t count, std::size_t n);

private:
    std::uint64_t state_;
};

/// The numbers below `n`, in random order.
Indexes shuffled(std::size_t n);

template <class T> std::vector<T> shuffled(const std::vector<T>& items) {
    std::vector<T> result;
    result.reserve(items.size());
    for (const std::uint32_t i : shuffled(items.size())) result.push_back(items[i]);
    return result;
}

/// `n` flags, of which a random `n / 2` are set.
std::vector<bool> random_half(std::size_t n);

/// For each of `n` entities, a random mask of this many bits.
Indexes tag_masks(std::size_t n, int bits = combination_tags);

/// Which entities gain and lose their velocity in a step of `move_churning`.
class Turnover {
public:
    /// Starts from random_half(n).
    explicit Turnover(std::size_t n) : moving_(random_half(n)) {}

    struct Change {
        std::uint32_t entity;
        bool gains;
    };
    /// Draws the changes of the next step, one for every 200 entities.
    void draw();
    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

private:
    std::vector<bool> moving_;
    std::vector<Change> changes_;
    Random random_{7};
};

inline constexpr int kind_count = 8;
/// Every kind has a Position and its own Block. Those that move have a Velocity too.
constexpr bool moves(int kind) { return kind % 2 == 0; }

/// Spawns `n` entities of each kind in turn. Then, `rounds` times, destroys a random 5% and spawns
/// as many of random kinds under the numbers set free. Returns how many entities move.
std::size_t populate_kinds(std::size_t n, std::size_t rounds,
                           const std::function<void(std::size_t number, int kind)>& spawn,
                           const std::function<void(std::size_t number)>& destroy);

/// Trees of eight levels. The first 1% of the nodes are roots; any other has an earlier parent.
struct Forest {
    explicit Forest(std::size_t n) : Forest(n, n / 100, 7) {}
    Forest(std::size_t n, std::size_t root_count, std::uint32_t deepest);

    std::size_t roots;
    Indexes parent;
    Indexes depth;
};

/// 100 regions, and all else at most six steps inside one of them.
inline Forest regions(std::size_t n) { return {n, 100, 6}; }

/// About 50 ns of arithmetic, out of line so that every caller runs the same instructions.
std::uint32_t churn(std::uint32_t value);

}  // namespace bench
