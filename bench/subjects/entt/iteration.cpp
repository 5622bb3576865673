#include "common.hpp"

namespace bench {
namespace {

using enum Access;

template <Access How> struct Movers {
    void populate(std::size_t n) {
        for (std::size_t i = 0; i < n; ++i) spawn(registry, position(i), velocity(i));
    }
    Entities populate_mixed(std::size_t n) {
        const std::vector<bool> half = random_half(n);
        Entities entities(n);
        for (std::size_t i = 0; i < n; ++i) {
            entities[i] = spawn(registry, position(i));
            if (half[i]) registry.emplace<Velocity>(entities[i], velocity(i));
        }
        return entities;
    }
    std::int64_t check() {
        std::int64_t sum = 0;
        moving.each([&](const Position& p, const Velocity&) { sum += digest(p); });
        return sum;
    }
    void time(Run& run, std::size_t matches) {
        // A view is led by the pool that was the smallest when it was made.
        if constexpr (How == view) moving.refresh();
        run.time({.operations = matches,
                  .step = [&] { moving.each(advance); },
                  .check = [&] { return check(); }});
    }

    entt::registry registry;
    decltype(select<How, Position, const Velocity>(registry)) moving =
        select<How, Position, const Velocity>(registry);
};

template <Access How, std::size_t N = 0> void move_all(Run& run) {
    const std::size_t n = N == 0 ? run.entities() : N;
    Movers<How> movers;
    movers.populate(n);
    movers.time(run, n);
}

template <Access How> void move_range_for(Run& run) {
    Movers<How> movers;
    movers.populate(run.entities());
    const auto step = [&] {
        for (auto [e, p, v] : movers.moving.each()) advance(p, v);
    };
    run.time({.operations = run.entities(), .step = step, .check = [&] { return movers.check(); }});
}

template <Access How, std::size_t Rounds> void move_kinds(Run& run) {
    Movers<How> movers;
    entt::registry& registry = movers.registry;
    Entities entities(run.entities());
    const auto spawn_kind = [&](std::size_t i, int kind) {
        entities[i] = spawn(registry, position(i));
        if (moves(kind)) registry.emplace<Velocity>(entities[i], velocity(i));
        named_pool<Block<0>>(registry, kind).emplace(entities[i], block<0>(i));
    };
    const auto destroy = [&](std::size_t i) { registry.destroy(entities[i]); };
    movers.time(run, populate_kinds(run.entities(), Rounds, spawn_kind, destroy));
}

template <Access How, bool Sorted> void move_mixed(Run& run) {
    Movers<How> movers;
    entt::registry& registry = movers.registry;
    movers.populate_mixed(run.entities());
    // Sorting one pool by the other is a view's way to compact. A group is always compact.
    if constexpr (Sorted) registry.sort<Position, Velocity>();
    movers.time(run, run.entities() / 2);
}

template <Access How> void move_churning(Run& run) {
    Movers<How> movers;
    const Entities entities = movers.populate_mixed(run.entities());
    if constexpr (How == view) movers.moving.refresh();
    auto& velocities = movers.registry.template storage<Velocity>();
    Turnover turnover{entities.size()};
    const auto step = [&] {
        for (const auto [i, gains] : turnover.changes()) {
            if (gains) {
                velocities.emplace(entities[i], velocity(i));
            } else {
                velocities.erase(entities[i]);
            }
        }
        movers.moving.each(advance);
    };
    run.time({.operations = entities.size() / 2,
              .prepare = [&] { turnover.draw(); },
              .step = step,
              .check = [&] { return movers.check(); }});
}

template <Access How> void move_combinations(Run& run) {
    Movers<How> movers;
    entt::registry& registry = movers.registry;
    const Indexes masks = tag_masks(run.entities());
    for (std::size_t i = 0; i < masks.size(); ++i) {
        const entt::entity e = spawn(registry, position(i), velocity(i));
        for (int tag = 0; tag < combination_tags; ++tag) {
            if ((masks[i] >> tag & 1U) != 0) named_pool<Picked>(registry, tag).emplace(e);
        }
    }
    movers.time(run, masks.size());
}

template <Access How> void query_rare(Run& run) {
    entt::registry registry;
    Entities entities;
    for (std::size_t i = 0; i < million; ++i) entities.push_back(spawn(registry, position(i)));
    for (const std::uint32_t i : Random{}.distinct(rare_count, million)) {
        registry.emplace<Picked>(entities[i]);
    }
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        select<How, const Position, const Picked>(registry).each(
            [&](const Position& p) { sum += digest(p); });
        seen = sum;
    };
    run.time({.operations = rare_count, .step = step, .check = [&] { return seen; }});
}

void changed_sparse(Run& run) {
    entt::registry registry;
    Entities entities;
    for (std::size_t i = 0; i < million; ++i) entities.push_back(spawn(registry, position(i)));
    auto& positions = registry.storage<Position>();
    auto& changed = registry.storage<entt::reactive>();
    changed.on_update<Position>();
    Random random;
    Indexes picks(rare_count);
    std::int64_t seen = 0;
    const auto step = [&] {
        for (const std::uint32_t i : picks) {
            positions.patch(entities[i], [&](Position& p) { p = position(i + 1); });
        }
        std::int64_t sum = 0;
        for (const entt::entity e : changed) sum += digest(positions.get(e));
        changed.clear();
        seen = sum;
    };
    const auto pick = [&] { random.fill(picks, million); };
    const auto check = [&] { return seen; };
    run.time({.operations = rare_count, .prepare = pick, .step = step, .check = check});
}

const EnttRows iteration_rows{{
    {"move_10k", "entt_view", move_all<view, 10'000>},
    {"move_10k", "entt_group", move_all<group, 10'000>},
    {"move_100k", "entt_view", move_all<view>},
    {"move_100k", "entt_group", move_all<group>},
    {"move_1m", "entt_view", move_all<view, million>},
    {"move_1m", "entt_group", move_all<group, million>},
    {"move_range_for", "entt_view", move_range_for<view>},
    {"move_range_for", "entt_group", move_range_for<group>},
    {"move_kinds", "entt_view", move_kinds<view, 0>},
    {"move_kinds", "entt_group", move_kinds<group, 0>},
    {"move_mixed", "entt_view", move_mixed<view, false>},
    {"move_mixed", "entt_group", move_mixed<group, false>},
    {"move_compacted", "entt_view", move_mixed<view, true>},
    {"move_compacted", "entt_group", move_mixed<group, false>},
    {"move_aged", "entt_view", move_kinds<view, aging_rounds>},
    {"move_aged", "entt_group", move_kinds<group, aging_rounds>},
    {"move_combinations", "entt_view", move_combinations<view>},
    {"move_combinations", "entt_group", move_combinations<group>},
    {"query_rare", "entt_view", query_rare<view>},
    {"query_rare", "entt_group", query_rare<group>},
    {"changed_sparse", "entt_view", changed_sparse},
    // Every entity is built piece by piece as it is.
    {"move_piecewise", "entt_view", move_kinds<view, 0>},
    {"move_piecewise", "entt_group", move_kinds<group, 0>},
    {"move_churning", "entt_view", move_churning<view>},
    {"move_churning", "entt_group", move_churning<group>},
}};

}  // namespace
}  // namespace bench
