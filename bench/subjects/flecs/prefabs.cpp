// By default an instance owns copies of its prefab's components, as in Weft.
#include "common.hpp"

namespace bench {
namespace {

ecs_entity_t make_prefab(const flecs::world& world, Storage storage) {
    const auto node = [&](std::size_t i) -> ecs_entity_t {
        return world.prefab().set(block<0>(i)).set(block<1>(i)).set(block<2>(i));
    };
    const ecs_entity_t root = node(0);
    for (std::size_t i = 1; i <= prefab_children; ++i) adopt(world, storage, node(i), root);
    return root;
}

// Each child also adds its parent's value, so that the links count.
std::int64_t total_instances(const flecs::world& world) {
    std::int64_t sum = total<Block<0>, Block<1>, Block<2>>(world);
    const Column<Block<1>> values{world};
    world.each([&](flecs::entity e, const Block<0>&) {
        if (const ecs_entity_t parent = ecs_get_parent(world, e)) sum += digest(values.get(parent));
    });
    return sum;
}

template <Storage How> void instantiate(Run& run) {
    const std::size_t count = run.entities() / (1 + prefab_children);
    std::optional<flecs::world> world;
    ecs_entity_t prefab = 0;
    const auto step = [&] {
        for (std::size_t i = 0; i < count; ++i) ecs_new_w_pair(*world, EcsIsA, prefab);
    };
    run.time({.operations = count,
              .prepare = [&] { prefab = make_prefab(world.emplace(), How); },
              .step = step,
              .check = [&] { return total_instances(*world); }});
}

const Rows prefabs_rows{{
    {"instantiate", "flecs", instantiate<Storage::standard>},
    {"instantiate", "flecs_tuned", instantiate<Storage::tuned>},
}};

}  // namespace
}  // namespace bench
