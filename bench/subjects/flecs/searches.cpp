#include "harness/searches.hpp"

#include "common.hpp"

namespace bench {
namespace {

template <Storage How> void lookup(Run& run) {
    const flecs::world world;
    const Column<Number<0>> numbers{world};
    NamePlan::populate<ecs_entity_t>(
        [&](ecs_entity_t parent, const std::string& name, std::size_t i) {
            ecs_entity_t e = 0;
            if (How == Storage::tuned && parent != 0) {
                e = ecs_new_w_parent(world, parent, name.c_str());
            } else {
                e = parent != 0 ? ecs_new_w_pair(world, EcsChildOf, parent) : ecs_new(world);
                ecs_set_name(world, e, name.c_str());
            }
            numbers.set(e, number<0>(i));
            return e;
        });
    const std::vector<std::string> paths = NamePlan::paths();
    Entities found(paths.size());
    const auto step = [&] {
        for (std::size_t i = 0; i < paths.size(); ++i)
            found[i] = ecs_lookup_path_w_sep(world, 0, paths[i].c_str(), "/", nullptr, false);
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const ecs_entity_t e : found) sum += digest(numbers.get(e));
        return sum;
    };
    run.time({.operations = paths.size(), .step = step, .check = check});
}

int compare_depths(ecs_entity_t /*first*/, const void* a, ecs_entity_t /*second*/, const void* b) {
    const std::uint32_t left = static_cast<const Depth*>(a)->z;
    const std::uint32_t right = static_cast<const Depth*>(b)->z;
    return left < right ? -1 : left > right ? 1 : 0;
}

void sorted(Run& run) {
    const flecs::world world;
    DepthPlan plan;
    const Kind<Block<0>, Depth> kind{world};
    const Column<Depth> depths{world};
    Entities entities(searched_count);
    for (std::size_t i = 0; i < entities.size(); ++i)
        entities[i] = kind.spawn(block<0>(i), plan.depth());
    const auto sprites = world.query_builder<const Block<0>, const Depth>()
                             .order_by(depths.id(), compare_depths)
                             .build();
    std::int64_t seen = 0;
    const auto step = [&] {
        for (std::size_t n = 0; n < plan.changed.size(); ++n)
            depths.set(entities[plan.changed[n]], plan.depths[n]);
        Drawing drawing;
        each(sprites, [&](const Block<0>& sprite, const Depth& depth) { drawing(sprite, depth); });
        seen = drawing.check();
    };
    run.time({.prepare = [&] { plan.next(); }, .step = step, .check = [&] { return seen; }});
}

const Rows search_rows{{
    {"lookup", "flecs", lookup<Storage::standard>},
    {"lookup", "flecs_tuned", lookup<Storage::tuned>},
    {"sorted", "flecs", sorted},
}};

}  // namespace
}  // namespace bench
