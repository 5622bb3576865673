#include "index/audit.hpp"

namespace weft::test {
namespace {

template <class... Terms> Entities order_of(const Sorted<Terms...>& query) {
    Entities entities;
    query.each([&](Entity entity, auto&&... /*values*/) { entities.push_back(entity); });
    return entities;
}

struct SortedQuery : testing::Test {
    SortedQuery() {
        for (const int hp : {3, 1, 2, 1, 0}) e.push_back(world.spawn(Health{hp}, Position{}));
    }
    World world;
    Entities e;
};

TEST_F(SortedQuery, GoesByKeyThenHandleWhereverEntitiesLie) {
    const auto query = weft::sorted(world.query<const Position>(), &Health::hp);
    world.spawn(Position{});
    world.add<Velocity>(e[1]);
    EXPECT_EQ(order_of(query), (Entities{e[4], e[1], e[3], e[2], e[0]}));
    world.compact();
    EXPECT_EQ(order_of(query), (Entities{e[4], e[1], e[3], e[2], e[0]}));
    EXPECT_EQ(query.count(), 5U);
}

TEST_F(SortedQuery, GivesEveryKindOfTerm) {
    world.add<ChildOf>(e[0], e[2]);
    world.add<ChildOf>(e[1], e[0]);
    world.set(e[0], Sparse{5, -5});
    std::vector<int> seen;
    weft::sorted(world.query<Parent<const Health>, const Sparse*>(), &Health::hp)
        .each([&](Parent<const Health> parent, const Sparse* sparse) {
            seen.push_back(parent->hp * 10 + (sparse != nullptr ? sparse->value : 0));
        });
    EXPECT_EQ(seen, (std::vector{30, 25}));
}

TEST_F(SortedQuery, FollowsTermsThatDependOnOtherEntities) {
    world.set(e[4], Velocity{7, 0});
    world.add<ChildOf>(e[0], e[4]);
    const auto query = weft::sorted(world.query<Up<const Velocity>>().below(e[4]), &Health::hp);
    world.add<ChildOf>(e[1], e[2]);
    EXPECT_EQ(order_of(query), Entities{e[0]});
    world.add<ChildOf>(e[2], e[0]);
    EXPECT_EQ(order_of(query), (Entities{e[1], e[2], e[0]}));
    query.each([&](Up<const Velocity> above) { EXPECT_EQ(above.entity(), e[4]); });
}

TEST_F(SortedQuery, KeepsItsOrderWhileTheCallbackChangesTheWorld) {
    const auto query = weft::sorted(world.query<Health>(), &Health::hp);
    Entities visited;
    Entity born;
    query.each([&](Entity entity, Health& health) {
        visited.push_back(entity);
        health.hp = 10 - health.hp;
        if (entity != e[4]) return;
        world.destroy(e[1]);
        world.add<Disabled>(e[2]);
        born = world.spawn(Health{2});
        EXPECT_EQ(order_of(query), (Entities{e[3], born, e[0], e[4]}));
    });
    EXPECT_EQ(visited, (Entities{e[4], e[3], e[0]}));
    EXPECT_EQ(order_of(query), (Entities{born, e[0], e[3], e[4]}));
}

TEST_F(SortedQuery, RecordsItsWritesAndConsumesItsFilters) {
    const auto moved = world.query<>().changed<Position>();
    matches(moved);
    const auto hurt = weft::sorted(world.query<Position, Health>().changed<Health>(), &Health::hp);
    int calls = 0;
    EXPECT_TRUE(throws([&] {
        hurt.each([&](Position&, Health&) {
            if (++calls == 3) throw Thrown{};
        });
    }));
    EXPECT_EQ(matches(moved), (Entities{e[1], e[3], e[4]}));
    EXPECT_EQ(order_of(hurt), (Entities{e[3], e[2], e[0]}));
    EXPECT_EQ(order_of(hurt), Entities{});
    world.set(e[0], Health{-1});
    world.set(e[4], Health{9});
    EXPECT_EQ(order_of(hurt), (Entities{e[0], e[4]}));
}

TEST_F(SortedQuery, GroupsByARelationsTarget) {
    const Entity wood = world.spawn();
    const Entity steel = world.spawn();
    world.component<Likes>().exclusive();
    for (const Entity entity : {e[0], e[3]}) world.add<Likes>(entity, wood);
    for (const Entity entity : {e[1], e[4]}) world.add<Likes>(entity, steel);
    const auto query = weft::sorted(world.query<>(), &Health::hp).grouped_by<Likes>();
    const auto unkeyed = grouped<Likes>(world.query<const Health>());
    const auto drawn = [&] {
        Entities log;
        const auto note = [&](Entity entity) { log.push_back(entity); };
        query.each(note, note);
        return log;
    };
    EXPECT_EQ(drawn(), (Entities{{}, e[2], wood, e[3], e[0], steel, e[4], e[1]}));
    EXPECT_EQ(order_of(unkeyed), (Entities{e[2], e[0], e[3], e[1], e[4]}));
    world.add<Likes>(e[0], steel);
    EXPECT_EQ(drawn(), (Entities{{}, e[2], wood, e[3], steel, e[4], e[1], e[0]}));
    world.destroy(steel);
    EXPECT_EQ(drawn(), (Entities{{}, e[4], e[1], e[2], e[0], wood, e[3]}));
    world.destroy(e[2]);
    const Entity heir = world.spawn(Health{}, Position{});
    EXPECT_EQ(order_of(unkeyed), (Entities{e[0], e[1], heir, e[4], e[3]}));
}

TEST_F(SortedQuery, ReadsKeysAgainWhenInvalidated) {
    int sign = 1;
    auto query = weft::sorted(world.query<>(), [&](const Health& of) { return sign * of.hp; });
    EXPECT_EQ(order_of(query)[0], e[4]);
    sign = -1;
    query.invalidate();
    EXPECT_EQ(order_of(query)[0], e[0]);
}

TEST_F(SortedQuery, WorksOnAConstWorld) {
    const auto query = weft::sorted(std::as_const(world).query<>(), &Velocity::x);
    EXPECT_EQ(order_of(query), Entities{});
    world.set(e[0], Velocity{2, 0});
    world.set(e[1], Velocity{1, 0});
    EXPECT_EQ(order_of(query), (Entities{e[1], e[0]}));
    world.set(e[1], Velocity{3, 0});
    EXPECT_EQ(order_of(query), (Entities{e[0], e[1]}));
}

}  // namespace
}  // namespace weft::test
