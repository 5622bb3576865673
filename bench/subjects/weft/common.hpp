// Weft as an ordinary user writes it: the public API, default options, checks on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <weft/weft.hpp>

#include "harness/components.hpp"
#include "harness/plans.hpp"
#include "harness/run.hpp"

namespace bench {

using Entities = std::vector<weft::Entity>;

template <class... Ts> std::int64_t total(weft::World& world) {
    std::int64_t sum = 0;
    (world.query<const Ts>().each([&](const Ts& value) { sum += digest(value); }), ...);
    return sum;
}

inline Entities spawn_four(weft::World& world, std::size_t n) {
    Entities entities(n);
    for (std::size_t i = 0; i < n; ++i) {
        entities[i] = world.spawn(block<0>(i), block<1>(i), block<2>(i), block<3>(i));
    }
    return entities;
}

inline std::int64_t total_four(weft::World& world) {
    return total<Block<0>, Block<1>, Block<2>, Block<3>>(world);
}

/// Defines a new component with the fields of a Block.
inline weft::Entity define_block(weft::World& world, const std::string& name, weft::Layout layout) {
    constexpr auto u32 = weft::FieldType::u32;
    return world.define(
        weft::ComponentSpec{.name = name,
                            .layout = layout,
                            .fields = {{"a", u32}, {"b", u32}, {"c", u32}, {"d", u32}}});
}

/// A world in which the run's further types are in use, on one entity each.
struct World : weft::World {
    explicit World(const Run& run) {
        for (std::size_t type = 0; type < run.types(); ++type) {
            const weft::Id id =
                define_block(*this, "Further" + std::to_string(type), weft::Layout::paged);
            spawn_ids(std::span{&id, 1});
        }
    }
};

/// The yardstick for work that should not grow with the world: one pass that moves everything.
inline void time_one_pass(Run& run, std::size_t population) {
    World world{run};
    for (std::size_t i = 0; i < population; ++i) world.spawn(position(i), velocity(i));
    const auto moving = world.query<Position, const Velocity>();
    run.time(
        {.step = [&] { moving.each(advance); }, .check = [&] { return total<Position>(world); }});
}

}  // namespace bench
