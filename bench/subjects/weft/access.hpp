// The workloads that reach one entity at a time. The `debug_*` rows compile them again at -O0.
#pragma once

#include "common.hpp"

namespace bench {

template <class T> std::int64_t total_holders(weft::World& world) {
    std::int64_t sum = 0;
    world.query<const Block<0>>().with<T>().each(
        [&](const Block<0>& value) { sum += digest(value); });
    return sum;
}

inline void get_random(Run& run) {
    World world{run};
    const Entities entities = shuffled(spawn_four(world, run.entities()));
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const weft::Entity e : entities) sum += world.get<Block<0>>(e).a;
        seen = sum;
    };
    run.time({.operations = run.entities(), .step = step, .check = [&] { return seen; }});
}

template <class T> void add_remove(Run& run) {
    World world{run};
    Entities entities(run.entities());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        entities[i] = world.spawn(block<0>(i), block<1>(i), block<2>(i), block<3>(i), block<4>(i),
                                  block<5>(i), block<6>(i), block<7>(i), block<8>(i), block<9>(i));
    }
    const auto add = [&] {
        for (const weft::Entity e : entities) {
            if constexpr (std::is_empty_v<T>) {
                world.add<T>(e);
            } else {
                world.set(e, block<10>(1));
            }
        }
    };
    const auto remove = [&] {
        for (const weft::Entity e : entities) world.remove<T>(e);
    };
    const auto check = [&] {
        std::int64_t sum = total_holders<T>(world);
        if constexpr (!std::is_empty_v<T>) sum += total<T>(world);
        return sum;
    };
    run.time({.operations = 2 * entities.size(), .step = add, .undo = remove, .check = check});
}

}  // namespace bench
