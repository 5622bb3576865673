#include "common.hpp"

namespace bench {
namespace {

void populate(weft::World& world) {
    for (std::size_t i = 0; i < tiny_population; ++i) {
        world.spawn(block<0>(i), block<1>(i), block<2>(i), block<3>(i), block<4>(i), block<5>(i));
    }
}

template <int N> void absorb_next(weft::World& world) {
    world.query<Block<N>, const Block<N + 1>>().each(
        [](Block<N>& value, const Block<N + 1>& next) { absorb(value, next); });
}

void tiny_worlds(Run& run) {
    std::int64_t seen = 0;
    const auto step = [&] {
        weft::World world;
        populate(world);
        for (int i = 0; i < tiny_steps; ++i) {
            absorb_next<0>(world);
            absorb_next<2>(world);
            absorb_next<4>(world);
        }
        seen = total<Block<0>, Block<2>, Block<4>>(world);
    };
    run.time({.step = step, .check = [&] { return seen; }});
}

void bytes_tiny_world(Run& run) {
    constexpr std::size_t count = 10'000;
    std::vector<weft::World> worlds;
    run.weigh(count, [&] {
        worlds.resize(count);
        for (weft::World& world : worlds) populate(world);
    });
}

const Rows worlds_rows{{
    {"tiny_worlds", "weft", tiny_worlds},
    {"bytes_tiny_world", "weft", bytes_tiny_world},
}};

}  // namespace
}  // namespace bench
