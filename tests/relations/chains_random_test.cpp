// Holds the terms that follow chains against a search over targets(), while links change at random.

#include <functional>
#include <set>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

struct Via {};

class RandomChains : public WorldTest, public testing::WithParamInterface<int> {
protected:
    // Breadth first, and so nearest first.
    template <class R> Entities above(Entity entity) {
        Entities found{entity};
        std::set<Entity> seen;
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const Entity target : world.targets<R>(found[i])) {
                if (seen.insert(target).second) found.push_back(target);
            }
        }
        found.erase(found.begin());
        return found;
    }
    template <class R> bool leads(Entity from, Entity to) {
        return std::ranges::count(above<R>(from), to) != 0;
    }
    template <class R> Entity holder_above(Entity entity) {
        for (const Entity at : above<R>(entity)) {
            if (world.has<Health>(at)) return at;
        }
        return {};
    }

    Entity pick() {
        Entity& entity = pool[random.below(pool.size())];
        if (!world.alive(entity)) entity = world.spawn();
        return entity;
    }
    // Mostly neighbours, so that chains grow long.
    template <class R> void link() {
        const std::size_t i = 1 + random.below(pool.size() - 1);
        const Entity target = random.below(8) != 0 ? pool[i - 1] : pick();
        if (!world.alive(pool[i]) || !world.alive(target)) return;
        if (std::is_same_v<R, ChildOf> && (target == pool[i] || leads<R>(target, pool[i]))) return;
        world.add<R>(pool[i], target);
    }
    void change() {
        const Entity entity = pick();
        const std::size_t choice = random.below(100);
        if (choice < 45) return link<Via>();
        if (choice < 75) return link<ChildOf>();
        if (choice < 81) world.remove<Via>(entity, world.target<Via>(entity));
        if (choice == 81) world.remove<Via>(entity, any);
        if (choice == 82) world.remove<ChildOf>(entity);
        if (choice == 83 && entity != goal && !leads<ChildOf>(goal, entity)) world.destroy(entity);
        if (choice == 84 || choice == 85) world.set(entity, Health{});
        if (choice > 85 && choice < 98) world.remove<Health>(entity);
        if (choice == 98 && !world.has<Via>(entity, any)) {
            const Id id = pair(world.component<Via>().id(), entity);
            if (!world.being_destroyed(entity)) world.spawn_ids({&id, 1});
        }
        if (choice == 99) world.add<Frozen>(entity);
    }

    struct Case {
        Query<> query;
        std::function<bool(Entity)> expected;
        Watch watch;
    };
    template <class R> void check_up(const Watch& watch) {
        std::size_t found = 0;
        world.query<Up<const Health, R>*>().each([&](Entity entity, auto* up) {
            EXPECT_EQ(up != nullptr ? up->entity() : Entity{}, holder_above<R>(entity));
            EXPECT_EQ(watch.contains(entity), up != nullptr);
            found += up != nullptr ? 1 : 0;
        });
        EXPECT_EQ((world.query<Up<const Health, R>>().count()), found);
    }

    Random random;
    Entities pool = spawn_bare(48);
    Entity goal = pool[2];
};

TEST_P(RandomChains, QueriesAndWatchesAgreeWithASearch) {
    const auto via = world.component<Via>().transitive();
    const bool symmetric = (GetParam() & 2) != 0;
    const bool meddles = (GetParam() & 4) != 0;
    if ((GetParam() & 1) != 0) via.exclusive();
    if (symmetric) via.symmetric();

    std::vector<Case> cases;
    const auto add_case = [&](const Query<>& query, const std::function<bool(Entity)>& expected) {
        cases.push_back({query, expected, query.watch()});
    };
    const Query<> all = world.query<>();
    add_case(all.with<Via>(goal), [&](Entity e) { return leads<Via>(e, goal); });
    add_case(all.without<Via>(goal), [&](Entity e) { return !leads<Via>(e, goal); });
    add_case(all.below(goal), [&](Entity e) { return leads<ChildOf>(e, goal); });
    add_case(all.any_of({pair(via.id(), goal), world.component<Frozen>().id()}),
             [&](Entity e) { return leads<Via>(e, goal) || world.has<Frozen>(e); });
    Watch by_parents = world.query<Up<const Health>>().watch();
    Watch by_links = world.query<Up<const Health, Via>>().watch();

    int budget = 0;
    const auto meddle = [&](Entity) {
        if (budget > 0 && budget-- % 2 == 0) change();
    };
    std::vector<ScopedConnection> connections;
    for (const Connection& connection :
         {via.on_add(meddle), via.on_remove(meddle), by_links.on_exit(meddle),
          cases[0].watch.on_enter(meddle), cases[0].watch.on_exit(meddle),
          world.component<Health>().on_remove(meddle)})
        connections.emplace_back(connection);

    History history{world, 2};
    for (int step = 0; step < 400 && !HasFailure(); ++step) {
        SCOPED_TRACE(step);
        for (int i = 0; i < 3; ++i) {
            budget = meddles ? 4 : 0;
            change();
        }
        if (step % 50 == 10) history.capture();
        if (step % 50 == 20) history.rewind();
        if (step % 50 == 30) world.compact();
        if (step % 5 == 0) {
            world.query<Up<const Health, Via>>().with<Via>(goal).each([&](Entity entity, auto up) {
                EXPECT_TRUE(leads<Via>(entity, goal) && up.entity() == holder_above<Via>(entity));
                if (random.below(8) == 0) change();
            });
        }
        budget = 0;
        world.validate();
        if (step % 4 != 0) continue;
        const Entities living = matches(all);
        for (const Case& one : cases) {
            Entities expected = living;
            std::erase_if(expected, std::not_fn(one.expected));
            EXPECT_EQ(matches(one.query), expected);
            EXPECT_EQ(one.watch.size(), expected.size());
        }
        check_up<ChildOf>(by_parents);
        check_up<Via>(by_links);
        for (const Entity entity : living) {
            EXPECT_EQ(world.has<Via>(entity, goal), cases[0].watch.contains(entity));
            if (!symmetric) continue;
            EXPECT_EQ(sorted(listed(world.targets<Via>(entity))),
                      sorted(listed(world.sources<Via>(entity))));
        }
    }
}

// Bit 0 makes the relation exclusive, bit 1 symmetric, and bit 2 lets listeners change the world.
INSTANTIATE_TEST_SUITE_P(, RandomChains, testing::Range(0, 8));

}  // namespace
}  // namespace weft::test
