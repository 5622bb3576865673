// As a newcomer from another library writes it: an empty spawn, emplace(), and no compact().
#include "harness/ported.hpp"

#include "common.hpp"

namespace bench::ported {
namespace {

weft::Entity spawn_mover(weft::World& world, std::size_t i) {
    const weft::Entity e = world.spawn();
    world.emplace<Position>(e, place(i));
    world.emplace<Velocity>(e, heading(i));
    return e;
}

Entities spawn_movers(weft::World& world, std::size_t n) {
    Entities entities(n);
    for (std::size_t i = 0; i < n; ++i) entities[i] = spawn_mover(world, i);
    return entities;
}

void create(Run& run) {
    std::optional<World> world;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) {
            const weft::Entity e = world->spawn();
            world->emplace<Position>(e);
            world->emplace<Velocity>(e);
        }
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { world.emplace(run); },
              .step = step,
              .check = [&] { return total<Position, Velocity>(*world); }});
}

void remove_add(Run& run) {
    World world{run};
    const Entities entities = spawn_movers(world, run.entities());
    const auto step = [&] {
        for (const weft::Entity e : entities) {
            world.remove<Position>(e);
            world.emplace<Position>(e);
        }
    };
    const auto check = [&] { return total<Position, Velocity>(world); };
    run.time({.operations = entities.size(), .step = step, .check = check});
}

void get(Run& run) {
    World world{run};
    const Entities entities = spawn_movers(world, run.entities());
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const weft::Entity e : entities) {
            sum += reading(world.get<Position>(e), world.get<Velocity>(e));
        }
        seen = sum;
    };
    run.time({.operations = entities.size(), .step = step, .check = [&] { return seen; }});
}

void iterate(Run& run) {
    World world{run};
    for (std::size_t i = 0; i < run.entities(); ++i) {
        const weft::Entity e = world.spawn();
        world.emplace<Position>(e, place(i));
        if (i % 3 >= 1) world.emplace<Velocity>(e, heading(i));
        if (i % 3 == 2) world.emplace<Data>(e);
    }
    const auto one = world.query<Position>();
    const auto two = world.query<Position, Velocity>();
    const auto three = world.query<Data, Position, Velocity>();
    const auto step = [&] {
        one.each(touch_one);
        two.each(touch_two);
        three.each(touch_three);
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        const auto add = summing(sum);
        one.each([&](Position& p) { add(p); });
        two.each([&](Position& p, Velocity& v) { add(p, v); });
        three.each([&](Data& d, Position& p, Velocity& v) { add(d, p, v); });
        return sum;
    };
    run.time({.operations = matches_of_three_kinds(run.entities()), .step = step, .check = check});
}

void update(Run& run) {
    World world{run};
    Entities entities(run.entities());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const weft::Entity e = entities[i] = spawn_mover(world, i);
        world.emplace<Data>(e);
        world.emplace<Player>(e, player(i));
        world.emplace<Health>(e, health(i));
        world.emplace<Damage>(e, damage(i));
        world.emplace<Sprite>(e);
    }
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const Losses loses{i, entities.size()};
        if (loses.position) world.remove<Position>(entities[i]);
        if (loses.velocity) world.remove<Velocity>(entities[i]);
        if (loses.data) world.remove<Data>(entities[i]);
    }
    Screen screen;
    const auto step = [&] {
        world.query<Position, const Velocity>().each(travel);
        world.query<Data>().each(age);
        world.query<const Data, const Position, Velocity>().each(steer);
        world.query<Health>().each(revive);
        world.query<Health, const Damage>().each(fight);
        world.query<Sprite, const Player, const Health>().each(dress);
        world.query<const Position, const Sprite>().each(screen.painter());
    };
    const auto check = [&] {
        return screen.total() + total<Position, Velocity, Data, Health, Sprite>(world);
    };
    run.time({.operations = entities.size(), .step = step, .check = check});
}

const Rows ported_rows{{
    {"ported_create", "weft", at_three_sizes<create>},
    {"ported_remove_add", "weft", at_three_sizes<remove_add>},
    {"ported_get", "weft", at_three_sizes<get>},
    {"ported_iterate", "weft", at_three_sizes<iterate>},
    {"ported_update", "weft", at_three_sizes<update>},
}};

}  // namespace
}  // namespace bench::ported
