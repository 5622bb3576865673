#include "access.hpp"

namespace bench {
namespace {

void create(Run& run) {
    std::optional<World> world;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) {
            const weft::Entity e = world->spawn();
            world->set(e, block<0>(i));
            world->set(e, block<1>(i));
            world->set(e, block<2>(i));
            world->set(e, block<3>(i));
        }
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { world.emplace(run); },
              .step = step,
              .check = [&] { return total_four(*world); }});
}

void spawn_bulk(Run& run) {
    std::optional<World> world;
    const auto step = [&] {
        world->spawn_n(run.entities(), block<0>(1), block<1>(1), block<2>(1), block<3>(1));
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { world.emplace(run); },
              .step = step,
              .check = [&] { return total_four(*world); }});
}

template <bool Shuffled> void destroy(Run& run) {
    std::optional<World> world;
    Entities entities;
    std::int64_t before = 0;
    const auto prepare = [&] {
        entities = spawn_four(world.emplace(run), run.entities());
        if (Shuffled) {
            for (int type = 4; type < types_in_use; ++type) {
                const weft::Entity id =
                    define_block(*world, "Other" + std::to_string(type), weft::Layout::paged);
                world->add(world->spawn(), id);
            }
            entities = shuffled(entities);
        }
        before = total_four(*world);
    };
    const auto step = [&] {
        for (const weft::Entity e : entities) world->destroy(e);
    };
    const auto check = [&] { return before - total_four(*world); };
    run.time({.operations = run.entities(), .prepare = prepare, .step = step, .check = check});
}

void batch_tag(Run& run) {
    World world{run};
    const Entities entities = spawn_four(world, run.entities());
    const std::vector<bool> half = random_half(entities.size());
    for (std::size_t i = 0; i < half.size(); ++i) {
        if (half[i]) world.add<Picked>(entities[i]);
    }
    auto picked = world.query<>().with<Picked>();
    run.time({.operations = half.size() / 2 * 2,
              .step = [&] { picked.add_all<Marked>(); },
              .undo = [&] { world.remove_all<Marked>(); },
              .check = [&] { return total_holders<Marked>(world); }});
}

const Rows structure_rows{{
    {"create", "weft", create},
    {"spawn_bulk", "weft", spawn_bulk},
    {"destroy", "weft", destroy<false>},
    {"destroy_shuffled", "weft", destroy<true>},
    {"get_random", "weft", get_random},
    {"add_remove", "weft", add_remove<Block<10>>},
    {"tag_untag", "weft", add_remove<Marked>},
    {"batch_tag", "weft", batch_tag},
}};

}  // namespace
}  // namespace bench
