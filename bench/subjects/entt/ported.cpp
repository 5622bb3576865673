#include "harness/ported.hpp"

#include "common.hpp"

namespace bench::ported {
namespace {

using enum Access;

template <Access How> struct Movers {
    Movers() { select<How, Position, Velocity>(registry); }

    entt::entity spawn(std::size_t i) {
        const entt::entity e = handles.generate();
        positions.emplace(e, place(i));
        velocities.emplace(e, heading(i));
        return e;
    }
    Entities populate(std::size_t n) {
        Entities entities(n);
        for (std::size_t i = 0; i < n; ++i) entities[i] = spawn(i);
        return entities;
    }
    std::int64_t check() { return total<Position, Velocity>(registry); }

    entt::registry registry;
    entt::storage_for_t<entt::entity>& handles = registry.storage<entt::entity>();
    entt::storage_for_t<Position>& positions = registry.storage<Position>();
    entt::storage_for_t<Velocity>& velocities = registry.storage<Velocity>();
};

/// A view of the types, or a group that owns only those of `Owned`, as another owns the rest.
template <Access How, class... Owned, class... Others>
auto select_owning(entt::registry& registry, entt::get_t<Others...> others) {
    if constexpr (grouped<How>) {
        return registry.group<Owned...>(others);
    } else {
        return registry.view<Owned..., Others...>();
    }
}

template <Access How> void create(Run& run) {
    std::optional<Movers<How>> movers;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) {
            const entt::entity e = movers->handles.generate();
            movers->positions.emplace(e);
            movers->velocities.emplace(e);
        }
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { movers.emplace(); },
              .step = step,
              .check = [&] { return movers->check(); }});
}

template <Access How> void remove_add(Run& run) {
    Movers<How> movers;
    const Entities entities = movers.populate(run.entities());
    const auto step = [&] {
        for (const entt::entity e : entities) {
            movers.positions.erase(e);
            movers.positions.emplace(e);
        }
    };
    const auto check = [&] { return movers.check(); };
    run.time({.operations = entities.size(), .step = step, .check = check});
}

void get(Run& run) {
    Movers<view> movers;
    const Entities entities = movers.populate(run.entities());
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const entt::entity e : entities) {
            sum += reading(movers.positions.get(e), movers.velocities.get(e));
        }
        seen = sum;
    };
    run.time({.operations = entities.size(), .step = step, .check = [&] { return seen; }});
}

template <Access How> void iterate(Run& run) {
    entt::registry registry;
    for (std::size_t i = 0; i < run.entities(); ++i) {
        const entt::entity e = spawn(registry, place(i));
        if (i % 3 >= 1) registry.emplace<Velocity>(e, heading(i));
        if (i % 3 == 2) registry.emplace<Data>(e);
    }
    const auto one = registry.view<Position>();
    const auto two = select<How, Position, Velocity>(registry);
    const auto three = select_owning<How, Data>(registry, entt::get<Position, Velocity>);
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

template <Access How> void update(Run& run) {
    entt::registry registry;
    Entities entities(run.entities());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        entities[i] = spawn(registry, place(i), heading(i), Data{}, player(i), health(i), damage(i),
                            Sprite{});
    }
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const Losses loses{i, entities.size()};
        if (loses.position) registry.erase<Position>(entities[i]);
        if (loses.velocity) registry.erase<Velocity>(entities[i]);
        if (loses.data) registry.erase<Data>(entities[i]);
    }
    const auto travelling = select<How, Position, Velocity>(registry);
    const auto aging = registry.view<Data>();
    const auto steering = select_owning<How, Data>(registry, entt::get<Position, Velocity>);
    const auto living = registry.view<Health>();
    const auto fighting = select<How, Health, Damage>(registry);
    const auto dressed = select_owning<How, Sprite, Player>(registry, entt::get<Health>);
    const auto visible = registry.view<Position, Sprite>();
    Screen screen;
    const auto step = [&] {
        travelling.each(travel);
        aging.each(age);
        steering.each(steer);
        living.each(revive);
        fighting.each(fight);
        dressed.each(dress);
        visible.each(screen.painter());
    };
    const auto check = [&] {
        return screen.total() + total<Position, Velocity, Data, Health, Sprite>(registry);
    };
    run.time({.operations = entities.size(), .step = step, .check = check});
}

const EnttRows ported_rows{{
    {"ported_create", "entt_view", at_three_sizes<create<view>>},
    {"ported_create", "entt_group", at_three_sizes<create<group>>},
    {"ported_remove_add", "entt_view", at_three_sizes<remove_add<view>>},
    {"ported_remove_add", "entt_group", at_three_sizes<remove_add<group>>},
    {"ported_get", "entt_view", at_three_sizes<get>},
    {"ported_iterate", "entt_view", at_three_sizes<iterate<view>>},
    {"ported_iterate", "entt_group", at_three_sizes<iterate<group>>},
    {"ported_update", "entt_view", at_three_sizes<update<view>>},
    {"ported_update", "entt_group", at_three_sizes<update<group>>},
}};

}  // namespace
}  // namespace bench::ported
