// The data and the random choices of the workloads that search and sort.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/components.hpp"
#include "harness/plans.hpp"

namespace bench {

inline constexpr std::size_t searched_count = 100'000;

/// Three levels of names, which repeat between parents.
struct NamePlan {
    static constexpr std::size_t fleets = 100, ships = 27, parts = 36;
    static_assert(fleets * (1 + ships * (1 + parts)) == searched_count);

    /// Calls `spawn(parent, name, number)` for each entity, and passes what it gives to the
    /// children.
    template <class Handle, class Spawn> static void populate(Spawn spawn) {
        std::size_t number = 0;
        for (std::size_t f = 0; f < fleets; ++f) {
            const Handle fleet = spawn(Handle{}, "fleet" + std::to_string(f), number++);
            for (std::size_t s = 0; s < ships; ++s) {
                const Handle ship = spawn(fleet, "ship" + std::to_string(s), number++);
                for (std::size_t p = 0; p < parts; ++p)
                    spawn(ship, "part" + std::to_string(p), number++);
            }
        }
    }
    static std::vector<std::string> paths() {
        Random random;
        std::vector<std::string> all(1000);
        for (std::string& path : all) {
            path = "fleet" + std::to_string(random(fleets));
            path += "/ship" + std::to_string(random(ships));
            path += "/part" + std::to_string(random(parts));
        }
        return all;
    }
};

struct NetId {
    std::uint32_t value;
};

/// Keys that are scattered and never repeat. Each step has its own changes and searches.
class KeyPlan {
public:
    KeyPlan() {
        while (keys_.size() < searched_count) keys_.push_back(fresh());
    }
    [[nodiscard]] std::uint32_t key(std::size_t i) const { return keys_[i]; }
    void next() {
        changed = random_.distinct(100, searched_count);
        for (std::size_t n = 0; n < changed.size(); ++n) new_keys[n] = keys_[changed[n]] = fresh();
        for (std::uint32_t& key : sought) key = keys_[random_(searched_count)];
    }

    Indexes changed;
    Indexes new_keys = Indexes(100);
    Indexes sought = Indexes(1000);

private:
    // The generator gives each number once in its period.
    std::uint32_t fresh() { return source_(2147483647); }

    Random random_;
    Random source_{7};
    Indexes keys_;
};

struct Spot {
    float x, y;
};
struct Drift {
    float x, y;
};

/// Points in a square that wraps round. They are whole numbers, so every distance is exact.
struct SpacePlan {
    static constexpr std::size_t side = 1024;
    static constexpr float radius = 8;
    static constexpr std::size_t searches = 10'000;

    Spot spot() { return {static_cast<float>(random(side)), static_cast<float>(random(side))}; }
    Drift drift() { return {static_cast<float>(random(7)) - 3, static_cast<float>(random(7)) - 3}; }
    std::vector<Spot> centres() {
        std::vector<Spot> all(searches);
        for (Spot& centre : all) centre = spot();
        return all;
    }
    static constexpr auto move = [](Spot& at, const Drift& by) {
        const auto wrap = [](float coordinate) {
            return static_cast<float>(static_cast<int>(coordinate) & int{side - 1});
        };
        at = {wrap(at.x + by.x), wrap(at.y + by.y)};
    };

    Random random;
};

struct Depth {
    std::uint32_t z;
};

/// Each step gives one entity in a hundred a new random depth.
struct DepthPlan {
    Depth depth() { return {random(std::size_t{1} << 24U)}; }
    void next() {
        random.fill(changed, searched_count);
        for (Depth& one : depths) one = depth();
    }

    Random random;
    Indexes changed = Indexes(searched_count / 100);
    std::vector<Depth> depths = std::vector<Depth>(searched_count / 100);
};

/// Sums a pass. The result depends on the order of depths, and not on that of equal ones.
struct Drawing {
    void operator()(const Block<0>& sprite, const Depth& depth) {
        sum += ++rank * depth.z + sprite.a;
    }
    [[nodiscard]] std::int64_t check() const { return static_cast<std::int64_t>(sum >> 16U); }

    std::uint64_t rank = 0;
    std::uint64_t sum = 0;
};

}  // namespace bench
