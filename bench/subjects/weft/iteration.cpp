#include "common.hpp"

namespace bench {
namespace {

void spawn_movers(weft::World& world, std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) world.spawn(position(i), velocity(i));
}

std::int64_t total_moving(weft::World& world) {
    std::int64_t sum = 0;
    world.query<const Position>().with<Velocity>().each(
        [&](const Position& p) { sum += digest(p); });
    return sum;
}

void time_move(Run& run, weft::World& world, std::size_t matches) {
    auto moving = world.query<Position, const Velocity>();
    run.time({.operations = matches,
              .step = [&] { moving.each(advance); },
              .check = [&] { return total_moving(world); }});
}

template <std::size_t N = 0> void move_all(Run& run) {
    const std::size_t n = N == 0 ? run.entities() : N;
    World world{run};
    spawn_movers(world, n);
    time_move(run, world, n);
}

void move_range_for(Run& run) {
    World world{run};
    spawn_movers(world, run.entities());
    auto moving = world.query<Position, const Velocity>();
    const auto step = [&] {
        for (auto [e, p, v] : moving) advance(p, v);
    };
    const auto check = [&] { return total_moving(world); };
    run.time({.operations = run.entities(), .step = step, .check = check});
}

template <int Kind, bool Piecewise> weft::Entity spawn_kind(weft::World& world, std::size_t i) {
    if constexpr (Piecewise) {
        const weft::Entity e = world.spawn();
        world.set(e, position(i));
        if (moves(Kind)) world.set(e, velocity(i));
        world.set(e, block<Kind>(i));
        return e;
    } else if constexpr (moves(Kind)) {
        return world.spawn(position(i), velocity(i), block<Kind>(i));
    } else {
        return world.spawn(position(i), block<Kind>(i));
    }
}

template <std::size_t Rounds, bool Piecewise = false> void move_kinds(Run& run) {
    World world{run};
    Entities entities(run.entities());
    const auto spawn = [&](std::size_t i, int kind) {
        for_each_index<kind_count>([&](auto k) {
            if (k() == kind) entities[i] = spawn_kind<k(), Piecewise>(world, i);
        });
    };
    const auto destroy = [&](std::size_t i) { world.destroy(entities[i]); };
    time_move(run, world, populate_kinds(run.entities(), Rounds, spawn, destroy));
}

Entities spawn_mixed(weft::World& world, std::size_t n) {
    const std::vector<bool> half = random_half(n);
    Entities entities(n);
    for (std::size_t i = 0; i < n; ++i) {
        entities[i] = world.spawn();
        world.set(entities[i], position(i));
        if (half[i]) world.set(entities[i], velocity(i));
    }
    return entities;
}

template <bool Compacted> void move_mixed(Run& run) {
    World world{run};
    spawn_mixed(world, run.entities());
    if (Compacted) world.compact();
    time_move(run, world, run.entities() / 2);
}

void move_churning(Run& run) {
    World world{run};
    const Entities entities = spawn_mixed(world, run.entities());
    auto moving = world.query<Position, const Velocity>();
    Turnover turnover{entities.size()};
    const auto step = [&] {
        for (const auto [i, gains] : turnover.changes()) {
            if (gains) {
                world.set(entities[i], velocity(i));
            } else {
                world.remove<Velocity>(entities[i]);
            }
        }
        world.compact(entities.size());
        moving.each(advance);
    };
    run.time({.operations = entities.size() / 2,
              .prepare = [&] { turnover.draw(); },
              .step = step,
              .check = [&] { return total_moving(world); }});
}

void move_combinations(Run& run) {
    World world{run};
    const Indexes masks = tag_masks(run.entities());
    for (std::size_t i = 0; i < masks.size(); ++i) {
        const weft::Entity e = world.spawn(position(i), velocity(i));
        for_each_index<combination_tags>([&](auto tag) {
            if ((masks[i] >> tag() & 1U) != 0) world.add<Tag<tag()>>(e);
        });
    }
    time_move(run, world, masks.size());
}

Entities spawn_positions(weft::World& world) {
    Entities entities(million);
    for (std::size_t i = 0; i < million; ++i) entities[i] = world.spawn(position(i));
    return entities;
}

void query_rare(Run& run) {
    World world{run};
    const Entities entities = spawn_positions(world);
    for (const std::uint32_t i : Random{}.distinct(rare_count, million)) {
        world.add<Picked>(entities[i]);
    }
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        world.query<const Position>().with<Picked>().each(
            [&](const Position& p) { sum += digest(p); });
        seen = sum;
    };
    run.time({.operations = rare_count, .step = step, .check = [&] { return seen; }});
}

void changed_sparse(Run& run) {
    World world{run};
    const Entities entities = spawn_positions(world);
    auto changed = world.query<const Position>().changed<Position>();
    changed.each([](const Position&) {});  // The first pass sees every holder as added.
    Random random;
    Indexes picks(rare_count);
    std::int64_t seen = 0;
    const auto step = [&] {
        for (const std::uint32_t i : picks) world.set(entities[i], position(i + 1));
        std::int64_t sum = 0;
        changed.each([&](const Position& p) { sum += digest(p); });
        seen = sum;
    };
    const auto pick = [&] { random.fill(picks, million); };
    const auto check = [&] { return seen; };
    run.time({.operations = rare_count, .prepare = pick, .step = step, .check = check});
}

const Rows iteration_rows{{
    {"move_10k", "weft", move_all<10'000>},
    {"move_100k", "weft", move_all<>},
    {"move_1m", "weft", move_all<million>},
    {"move_range_for", "weft", move_range_for},
    {"move_kinds", "weft", move_kinds<0>},
    {"move_mixed", "weft", move_mixed<false>},
    {"move_compacted", "weft", move_mixed<true>},
    {"move_aged", "weft", move_kinds<aging_rounds>},
    {"move_combinations", "weft", move_combinations},
    {"query_rare", "weft", query_rare},
    {"changed_sparse", "weft", changed_sparse},
    {"move_piecewise", "weft", move_kinds<0, true>},
    {"move_churning", "weft", move_churning},
}};

}  // namespace
}  // namespace bench
