#include "harness/ported.hpp"

#include "common.hpp"

namespace bench::ported {
namespace {

using enum Storage;

struct Movers {
    explicit Movers(Storage how) : positions(world, how), velocities(world, how) {}

    ecs_entity_t spawn(const Position& p, const Velocity& v) const {
        const ecs_entity_t e = ecs_new(world);
        positions.set(e, p);
        velocities.set(e, v);
        return e;
    }
    [[nodiscard]] Entities populate(std::size_t n) const {
        Entities entities(n);
        for (std::size_t i = 0; i < n; ++i) entities[i] = spawn(place(i), heading(i));
        return entities;
    }
    [[nodiscard]] std::int64_t check() const { return total<Position, Velocity>(world); }

    flecs::world world;
    Column<Position> positions;
    Column<Velocity> velocities;
};

template <Storage How> void create(Run& run) {
    std::optional<Movers> movers;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) movers->spawn({}, {});
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { movers.emplace(How); },
              .step = step,
              .check = [&] { return movers->check(); }});
}

template <Storage How> void remove_add(Run& run) {
    const Movers movers{How};
    const Entities entities = movers.populate(run.entities());
    const auto step = [&] {
        for (const ecs_entity_t e : entities) {
            movers.positions.remove(e);
            movers.positions.add(e);
        }
    };
    const auto check = [&] { return movers.check(); };
    run.time({.operations = entities.size(), .step = step, .check = check});
}

template <Storage How> void get(Run& run) {
    const Movers movers{How};
    const Entities entities = movers.populate(run.entities());
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const ecs_entity_t e : entities) {
            sum += reading(movers.positions.get<How>(e), movers.velocities.get<How>(e));
        }
        seen = sum;
    };
    run.time({.operations = entities.size(), .step = step, .check = [&] { return seen; }});
}

void iterate(Run& run) {
    const flecs::world world;
    const Kind<Position> first{world};
    const Kind<Position, Velocity> second{world};
    const Kind<Position, Velocity, Data> third{world};
    for (std::size_t i = 0; i < run.entities(); ++i) {
        if (i % 3 == 0) first.spawn(place(i));
        if (i % 3 == 1) second.spawn(place(i), heading(i));
        if (i % 3 == 2) third.spawn(place(i), heading(i), {});
    }
    const auto one = cached<Position>(world);
    const auto two = cached<Position, Velocity>(world);
    const auto three = cached<Data, Position, Velocity>(world);
    const auto step = [&] {
        each(one, touch_one);
        each(two, touch_two);
        each(three, touch_three);
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        each(one, summing(sum));
        each(two, summing(sum));
        each(three, summing(sum));
        return sum;
    };
    run.time({.operations = matches_of_three_kinds(run.entities()), .step = step, .check = check});
}

void update(Run& run) {
    const flecs::world world;
    const Kind<Position, Velocity, Data, Player, Health, Damage, Sprite> kind{world};
    Entities entities(run.entities());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        entities[i] = kind.spawn(place(i), heading(i), {}, player(i), health(i), damage(i), {});
    }
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const Losses loses{i, entities.size()};
        if (loses.position) world.entity(entities[i]).remove<Position>();
        if (loses.velocity) world.entity(entities[i]).remove<Velocity>();
        if (loses.data) world.entity(entities[i]).remove<Data>();
    }
    const auto travelling = cached<Position, const Velocity>(world);
    const auto aging = cached<Data>(world);
    const auto steering = cached<const Data, const Position, Velocity>(world);
    const auto living = cached<Health>(world);
    const auto fighting = cached<Health, const Damage>(world);
    const auto dressed = cached<Sprite, const Player, const Health>(world);
    const auto visible = cached<const Position, const Sprite>(world);
    Screen screen;
    const auto step = [&] {
        each(travelling, travel);
        each(aging, age);
        each(steering, steer);
        each(living, revive);
        each(fighting, fight);
        each(dressed, dress);
        each(visible, screen.painter());
    };
    const auto check = [&] {
        return screen.total() + total<Position, Velocity, Data, Health, Sprite>(world);
    };
    run.time({.operations = entities.size(), .step = step, .check = check});
}

const Rows ported_rows{{
    {"ported_create", "flecs", at_three_sizes<create<standard>>},
    {"ported_create", "flecs_tuned", at_three_sizes<create<tuned>>},
    {"ported_remove_add", "flecs", at_three_sizes<remove_add<standard>>},
    {"ported_remove_add", "flecs_tuned", at_three_sizes<remove_add<tuned>>},
    {"ported_get", "flecs", at_three_sizes<get<standard>>},
    {"ported_get", "flecs_tuned", at_three_sizes<get<tuned>>},
    {"ported_iterate", "flecs", at_three_sizes<iterate>},
    {"ported_update", "flecs", at_three_sizes<update>},
}};

}  // namespace
}  // namespace bench::ported
