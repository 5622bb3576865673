#include "common.hpp"

namespace bench {
namespace {

weft::Entity make_prefab(weft::World& world, std::size_t children) {
    const weft::Entity root = world.spawn(weft::Prefab{}, block<0>(0), block<1>(0), block<2>(0));
    for (std::size_t i = 1; i <= children; ++i) {
        world.add<weft::ChildOf>(world.spawn(block<0>(i), block<1>(i), block<2>(i)), root);
    }
    return root;
}

// Each child also adds its parent's value, so that the links count.
std::int64_t total_instances(weft::World& world) {
    std::int64_t sum = total<Block<0>, Block<1>, Block<2>>(world);
    using Up = weft::Parent<const Block<1>>;
    world.query<Up>().each([&](Up up) { sum += digest(*up); });
    return sum;
}

void instantiate(Run& run) {
    const std::size_t count = run.entities() / (1 + prefab_children);
    std::optional<World> world;
    weft::Entity prefab;
    const auto step = [&] {
        for (std::size_t i = 0; i < count; ++i) world->instantiate(prefab);
    };
    run.time({.operations = count,
              .prepare = [&] { prefab = make_prefab(world.emplace(run), prefab_children); },
              .step = step,
              .check = [&] { return total_instances(*world); }});
}

template <bool AfterBig> void instantiate_small(Run& run) {
    World world{run};
    const weft::Entity big = world.spawn(weft::Prefab{}, position(0));
    for (std::size_t i = 1; i < run.entities(); ++i) {
        world.add<weft::ChildOf>(world.spawn(position(i)), big);
    }
    if (AfterBig) world.instantiate(big);
    const weft::Entity small = make_prefab(world, 0);
    Entities instances;
    const auto prepare = [&] {
        for (const weft::Entity e : instances) world.destroy(e);
        instances.resize(small_count);
    };
    const auto step = [&] {
        for (weft::Entity& e : instances) e = world.instantiate(small);
    };
    const auto check = [&] { return total_instances(world); };
    run.time({.operations = small_count, .prepare = prepare, .step = step, .check = check});
}

const Rows prefabs_rows{{
    {"instantiate", "weft", instantiate},
    {"instantiate_after_big", "weft", instantiate_small<true>},
    {"instantiate_after_big", "weft_plain", instantiate_small<false>},
}};

}  // namespace
}  // namespace bench
