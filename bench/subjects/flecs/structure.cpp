#include <algorithm>

#include "access.hpp"

namespace bench {
namespace {

using enum Storage;

template <Storage How> void create(Run& run) {
    std::optional<Four> four;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) four->create(i);
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { four.emplace(How); },
              .step = step,
              .check = [&] { return four->check(); }});
}

void spawn_bulk(Run& run) {
    std::optional<Four> four;
    const auto step = [&] {
        ecs_bulk_desc_t bulk{};
        bulk.count = static_cast<std::int32_t>(run.entities());
        bulk.ids[0] = four->a.id();
        bulk.ids[1] = four->b.id();
        bulk.ids[2] = four->c.id();
        bulk.ids[3] = four->d.id();
        const ecs_entity_t first = ecs_bulk_init(four->world, &bulk)[0];
        // The new rows are neighbours. Filling them in place spares a copy from source arrays.
        for_each_index<4>([&](auto n) {
            void* column = ecs_get_mut_id(four->world, first, bulk.ids[n()]);
            std::fill_n(static_cast<Block<n()>*>(column), bulk.count, block<n()>(1));
        });
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { four.emplace(standard); },
              .step = step,
              .check = [&] { return four->check(); }});
}

template <bool Shuffled> void destroy(Run& run) {
    std::optional<Four> four;
    Entities entities;
    std::int64_t before = 0;
    const auto prepare = [&] {
        four.emplace(standard);
        entities = four->populate(run.entities());
        if (Shuffled) {
            for (int type = 4; type < types_in_use; ++type) {
                ecs_new_w_id(four->world, define_block(four->world));
            }
            entities = shuffled(entities);
        }
        before = four->check();
    };
    const auto step = [&] {
        for (const ecs_entity_t e : entities) ecs_delete(four->world, e);
    };
    const auto check = [&] { return before - four->check(); };
    run.time({.operations = run.entities(), .prepare = prepare, .step = step, .check = check});
}

template <Storage How> void batch_tag(Run& run) {
    const Four four{standard};
    const Column<Picked> picked{four.world};
    const Column<Marked> marked{four.world, How};
    const Entities entities = four.populate(run.entities());
    const std::vector<bool> half = random_half(entities.size());
    for (std::size_t i = 0; i < half.size(); ++i) {
        if (half[i]) picked.add(entities[i]);
    }
    const auto query = four.world.query_builder<>().with(picked.id()).cached().build();
    Entities matches;
    // flecs has no call that adds to a query's matches. Taking them from the last row to the first
    // leaves no gaps to fill, and needs no command queue.
    const auto add = [&] {
        matches.clear();
        each_table(query, [&](const ecs_iter_t& it) {
            matches.insert(matches.end(), it.entities, it.entities + it.count);
        });
        for (auto e = matches.rbegin(); e != matches.rend(); ++e) marked.add(*e);
    };
    const auto remove = [&] {
        if constexpr (How == tuned) {
            // In flecs 4.1.6, ecs_remove_all leaves a DontFragment tag in place.
            for (const ecs_entity_t e : matches) marked.remove(e);
        } else {
            ecs_remove_all(four.world, marked.id());
        }
    };
    run.time({.operations = half.size() / 2 * 2, .step = add, .undo = remove, .check = [&] {
                  return four.check_holders(marked.id());
              }});
}

const Rows structure_rows{{
    {"create", "flecs", create<standard>},
    {"create", "flecs_tuned", create<tuned>},
    {"spawn_bulk", "flecs", spawn_bulk},
    {"destroy", "flecs", destroy<false>},
    {"destroy_shuffled", "flecs", destroy<true>},
    {"get_random", "flecs", get_random<standard>},
    {"get_random", "flecs_tuned", get_random<tuned>},
    {"add_remove", "flecs", add_remove<standard, Block<10>>},
    {"add_remove", "flecs_tuned", add_remove<tuned, Block<10>>},
    {"tag_untag", "flecs", add_remove<standard, Marked>},
    {"tag_untag", "flecs_tuned", add_remove<tuned, Marked>},
    {"batch_tag", "flecs", batch_tag<standard>},
    {"batch_tag", "flecs_tuned", batch_tag<tuned>},
    // These go through the C API as they are.
    {"c_spawn_bulk", "flecs", spawn_bulk},
    {"c_get", "flecs", get_random<standard>},
    {"c_get", "flecs_tuned", get_random<tuned>},
    {"c_add_remove", "flecs", add_remove<standard, Block<10>>},
    {"c_add_remove", "flecs_tuned", add_remove<tuned, Block<10>>},
}};

}  // namespace
}  // namespace bench
