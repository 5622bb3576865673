#include "common.hpp"

namespace bench {
namespace {

/// A populated world without flecs's modules, the smallest that it offers.
struct TinyWorld : flecs::world {
    TinyWorld() : flecs::world(ecs_mini()) {
        make_owner();
        const Kind<Block<0>, Block<1>, Block<2>, Block<3>, Block<4>, Block<5>> kind{*this};
        for (std::size_t i = 0; i < tiny_population; ++i) {
            kind.spawn(block<0>(i), block<1>(i), block<2>(i), block<3>(i), block<4>(i),
                       block<5>(i));
        }
    }
};

void tiny_worlds(Run& run) {
    std::int64_t seen = 0;
    const auto step = [&] {
        const TinyWorld world;
        // Uncached, as suits a query that runs ten times.
        const auto first = world.query<Block<0>, const Block<1>>();
        const auto second = world.query<Block<2>, const Block<3>>();
        const auto third = world.query<Block<4>, const Block<5>>();
        for (int i = 0; i < tiny_steps; ++i) {
            each(first, absorb);
            each(second, absorb);
            each(third, absorb);
        }
        seen = total<Block<0>, Block<2>, Block<4>>(world);
    };
    run.time({.step = step, .check = [&] { return seen; }});
}

void bytes_tiny_world(Run& run) {
    // Ten thousand would take gigabytes, and each weighs the same.
    constexpr std::size_t count = 100;
    std::optional<std::vector<TinyWorld>> worlds;
    run.weigh(count, [&] { worlds.emplace(count); });
}

const Rows worlds_rows{{
    {"tiny_worlds", "flecs", tiny_worlds},
    {"bytes_tiny_world", "flecs", bytes_tiny_world},
}};

}  // namespace
}  // namespace bench
