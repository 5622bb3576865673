#include "common.hpp"

namespace bench {
namespace {

template <class T> std::int64_t total_holders(weft::World& world) {
    std::int64_t sum = 0;
    world.query<const Block<0>>().with<T>().each(
        [&](const Block<0>& value) { sum += digest(value); });
    return sum;
}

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

void get_random(Run& run) {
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
