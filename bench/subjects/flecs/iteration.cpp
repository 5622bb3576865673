#include "common.hpp"

namespace bench {
namespace {

using enum Storage;

std::int64_t total_moving(const flecs::query<Position, const Velocity>& moving) {
    std::int64_t sum = 0;
    each(moving, [&](const Position& p, const Velocity&) { sum += digest(p); });
    return sum;
}

void time_move(Run& run, const flecs::world& world, std::size_t matches) {
    const auto moving = cached<Position, const Velocity>(world);
    run.time({.operations = matches,
              .step = [&] { each(moving, advance); },
              .check = [&] { return total_moving(moving); }});
}

template <std::size_t N = 0> void move_all(Run& run) {
    const std::size_t n = N == 0 ? run.entities() : N;
    const flecs::world world;
    const Kind<Position, Velocity> mover{world};
    for (std::size_t i = 0; i < n; ++i) mover.spawn(position(i), velocity(i));
    time_move(run, world, n);
}

template <std::size_t Rounds> void move_kinds(Run& run) {
    const flecs::world world;
    std::vector<Kind<Position, Velocity>> moving;
    std::vector<Kind<Position>> still;
    for (int kind = 0; kind < kind_count; ++kind) {
        const ecs_id_t extra = define_block(world);
        moving.push_back(Kind<Position, Velocity>{world, {extra}});
        still.push_back(Kind<Position>{world, {extra}});
    }
    Entities entities(run.entities());
    const auto spawn = [&](std::size_t i, int kind) {
        const auto k = static_cast<std::size_t>(kind);
        entities[i] =
            moves(kind) ? moving[k].spawn(position(i), velocity(i)) : still[k].spawn(position(i));
    };
    const auto destroy = [&](std::size_t i) { ecs_delete(world, entities[i]); };
    time_move(run, world, populate_kinds(run.entities(), Rounds, spawn, destroy));
}

Entities spawn_mixed(const flecs::world& world, std::size_t n) {
    const std::vector<bool> half = random_half(n);
    Entities entities(n);
    for (std::size_t i = 0; i < n; ++i) {
        entities[i] = world.entity().set(position(i));
        if (half[i]) world.entity(entities[i]).set(velocity(i));
    }
    return entities;
}

void move_mixed(Run& run) {
    const flecs::world world;
    time_move(run, world, spawn_mixed(world, run.entities()).size() / 2);
}

void move_churning(Run& run) {
    const flecs::world world;
    const Entities entities = spawn_mixed(world, run.entities());
    const Column<Velocity> velocities{world};
    const auto moving = cached<Position, const Velocity>(world);
    Turnover turnover{entities.size()};
    const auto step = [&] {
        for (const auto [i, gains] : turnover.changes()) {
            if (gains) {
                velocities.set(entities[i], velocity(i));
            } else {
                velocities.remove(entities[i]);
            }
        }
        each(moving, advance);
    };
    run.time({.operations = entities.size() / 2,
              .prepare = [&] { turnover.draw(); },
              .step = step,
              .check = [&] { return total_moving(moving); }});
}

template <Storage How> void move_combinations(Run& run) {
    const flecs::world world;
    const Kind<Position, Velocity> mover{world};
    Entities tags(combination_tags);
    for (ecs_entity_t& tag : tags) tag = unfragmented_if(How, world.entity());
    const Indexes masks = tag_masks(run.entities());
    for (std::size_t i = 0; i < masks.size(); ++i) {
        const ecs_entity_t e = mover.spawn(position(i), velocity(i));
        for (std::size_t tag = 0; tag < tags.size(); ++tag) {
            if ((masks[i] >> tag & 1U) != 0) ecs_add_id(world, e, tags[tag]);
        }
    }
    time_move(run, world, masks.size());
}

void query_rare(Run& run) {
    const flecs::world world;
    const Kind<Position> plain{world};
    const Column<Picked> picked{world};
    Entities entities;
    for (std::size_t i = 0; i < million; ++i) entities.push_back(plain.spawn(position(i)));
    for (const std::uint32_t i : Random{}.distinct(rare_count, million)) picked.add(entities[i]);
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        // Uncached, as suits a query that runs once.
        each(world.query_builder<const Position>().with(picked.id()).build(),
             [&](const Position& p) { sum += digest(p); });
        seen = sum;
    };
    run.time({.operations = rare_count, .step = step, .check = [&] { return seen; }});
}

const Rows iteration_rows{{
    {"move_10k", "flecs", move_all<10'000>},
    {"move_100k", "flecs", move_all<>},
    {"move_1m", "flecs", move_all<million>},
    {"move_kinds", "flecs", move_kinds<0>},
    {"move_mixed", "flecs", move_mixed},
    {"move_compacted", "flecs", move_mixed},  // Tables are always compact.
    {"move_aged", "flecs", move_kinds<aging_rounds>},
    {"move_combinations", "flecs", move_combinations<standard>},
    {"move_combinations", "flecs_tuned", move_combinations<tuned>},
    {"query_rare", "flecs", query_rare},
    {"move_piecewise", "flecs", move_kinds<0>},  // An entity ends in the same table either way.
    {"move_churning", "flecs", move_churning},
}};

}  // namespace
}  // namespace bench
