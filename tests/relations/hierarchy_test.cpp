#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Hierarchy = WorldTest;

TEST_F(Hierarchy, IsWalkedUpAndDown) {
    const Entity root = world.spawn();
    const Entity left = spawn_child(root);
    const Entity right = spawn_child(root);
    const Entity leaf = spawn_child(left);
    EXPECT_TRUE(world.parent(leaf) == left && !world.parent(root));
    EXPECT_EQ(listed(world.children(root)), (Entities{left, right}));
    EXPECT_EQ(listed(world.ancestors(leaf)), (Entities{left, root}));
    const Entities below = listed(world.descendants(root));
    EXPECT_EQ(sorted(below), (Entities{left, right, leaf}));
    EXPECT_EQ(below[0], left);

    world.add<ChildOf>(left, right);
    EXPECT_EQ(listed(world.descendants(root)), (Entities{right, left, leaf}));
    Entities seen;
    for (const Entity e : world.descendants(root)) {
        seen.push_back(e);
        world.destroy(left);
    }
    EXPECT_EQ(seen, Entities{right});
}

TEST_F(Hierarchy, RefusesACycleNamingBothEntities) {
    const Entity top = world.spawn();
    const Entity root = spawn_child(top);
    Entity e = root;
    for (int depth = 0; depth < 5; ++depth, e = spawn_child(e)) {
        spawn_child(root);
        expect_mentions(EXPECT_ERROR(cycle, world.add<ChildOf>(root, e)),
                        {to_string(root), to_string(e)});
        EXPECT_EQ(world.parent(root), top);
    }
    EXPECT_ERROR(cycle, world.query<>().add_all<ChildOf>(e));
}

TEST_F(Hierarchy, RefusesACycleThatAListenerSetsUp) {
    const Entities e = spawn_bare(3);
    world.add<ChildOf>(e[0], e[1]);
    const ScopedConnection listener{world.component<ChildOf>().on_remove([&](Entity child) {
        if (child == e[0]) world.add<ChildOf>(e[2], e[0]);
    })};
    EXPECT_ERROR(cycle, world.add<ChildOf>(e[0], e[2]));
    EXPECT_NE(world.parent(e[0]), e[2]);
}

TEST_F(Hierarchy, BuildsALongChainFromEitherEnd) {
    const Entities chain = spawn_bare(100'000);
    for (std::size_t i = 1; i < 50'000; ++i) world.add<ChildOf>(chain[i], chain[i - 1]);
    for (std::size_t i = chain.size() - 1; i >= 50'000; --i)
        world.add<ChildOf>(chain[i], chain[i - 1]);
    EXPECT_ERROR(cycle, world.add<ChildOf>(chain.front(), chain.back()));
    Entities order;
    world.query<>().parents_first().collect(order);
    EXPECT_TRUE(order == chain);
    EXPECT_EQ(listed(world.descendants(chain.front())).size(), chain.size() - 1);
}

TEST_F(Hierarchy, PassesValuesDownRightAfterReparenting) {
    Random random;
    Entities all(400);
    world.spawn_n(std::span{all}, Health{0});
    auto depths = world.query<Health, Parent<const Health>>().parents_first();
    for (int round = 0; round < 5; ++round) {
        all = random.shuffled(all);
        world.remove<ChildOf>(all[0], any);
        world.query<>().set_all(Health{0});
        for (std::size_t i = 1; i < all.size(); ++i)
            world.add<ChildOf>(all[i], all[random.below(i)]);
        if (round == 3) world.compact();
        if (round % 2 == 0) {
            depths.each([](Health& depth, Parent<const Health> up) { depth.hp = up->hp + 1; });
        } else {
            for (auto [e, depth, up] : depths) depth.hp = world.get<Health>(up.entity()).hp + 1;
        }
        for (const Entity e : all) {
            ASSERT_EQ(static_cast<std::size_t>(world.get<Health>(e).hp),
                      listed(world.ancestors(e)).size());
        }
    }
}

TEST_F(Hierarchy, OrdersMatchesAcrossAParentThatDoesNotMatch) {
    const Entity leaf = world.spawn(Enemy{});
    const Entity middle = world.spawn();
    const Entity root = world.spawn(Enemy{});
    world.add<ChildOf>(leaf, middle);
    world.add<ChildOf>(middle, root);
    Entities order;
    world.query<>().with<Enemy>().parents_first().collect(order);
    EXPECT_EQ(order, (Entities{root, leaf}));
}

TEST_F(Hierarchy, MatchesAParentTermOnlyWhereTheParentHasTheValue) {
    const Entity parent = world.spawn(make<Sparse>(3));
    const Entities children{spawn_child(parent), spawn_child(parent)};
    spawn_child(children[0]);
    auto query = world.query<Parent<const Sparse>>();
    EXPECT_EQ(matches(query), children);
    EXPECT_TRUE(query.count() == 2 && query.contains(children[0]) && !query.contains(parent));
    int total = 0;
    query.each([&](Parent<const Sparse> up) {
        total += (*up).value;
        world.remove<Sparse>(up.entity());
    });
    EXPECT_EQ(total, 3);
}

TEST_F(Hierarchy, NoticesAParentLosingItsValueDuringTheLoop) {
    for (const Loop loop : {Loop::each, Loop::range_for}) {
        restart({});
        Entities chain(5);
        world.spawn_n(std::span{chain}, Health{});
        for (std::size_t i = 1; i < chain.size(); ++i) world.add<ChildOf>(chain[i], chain[i - 1]);
        Entities seen;
        const auto visit = [&](Entity e, Parent<const Health> /*up*/) {
            seen.push_back(e);
            world.remove<Health>(e);
        };
        auto query = world.query<Parent<const Health>>();
        if (loop == Loop::each) {
            query.each(visit);
        } else {
            for (auto [e, up] : query) visit(e, up);
        }
        EXPECT_EQ(seen, (Entities{chain[1], chain[3]}));
    }
}

TEST_F(Hierarchy, TellsAParentsPairFromItsRelationHeldAlone) {
    using Debt = Pair<Paged, Frozen>;
    const Entity parent = world.spawn(make<Paged>(1));
    const Entity child = spawn_child(parent);
    const auto visited = [&] {
        Entities seen;
        for (auto [e, up] : world.query<Parent<const Debt>>()) seen.push_back(e);
        return seen;
    };
    EXPECT_EQ(visited(), Entities{});
    world.add<Debt>(parent);
    EXPECT_EQ(visited(), Entities{child});
}

TEST_F(Hierarchy, MayChangeDuringAParentsFirstLoop) {
    const Entity root = world.spawn();
    const Entities e{spawn_child(root), spawn_child(root), spawn_child(root)};
    const Entity leaf = spawn_child(e[0]);
    auto query = world.query<>().parents_first();
    Entities seen;
    query.each([&](Entity current) {
        seen.push_back(current);
        if (current == root) world.destroy(e[1]);
        if (current == e[0]) world.add<ChildOf>(e[0], e[2]);
        spawn_child(current);
        Entities inner;
        query.collect(inner);
    });
    EXPECT_EQ(sorted(seen), (Entities{root, e[0], e[2], leaf}));
}

TEST_F(Hierarchy, IsSearchedByPath) {
    const Entity ship = world.spawn(Name{"ship"});
    const Entity twin = world.spawn(Name{"ship"});
    const Entity turret = spawn_child(twin);
    world.set(turret, Name{"turret"});
    EXPECT_EQ(world.lookup("ship"), ship);
    EXPECT_EQ(world.lookup("ship/turret"), turret);
    EXPECT_EQ(world.lookup("turret", twin), turret);
    EXPECT_EQ(world.path(turret), "ship/turret");
    for (const char* path : {"turret", "shi", "ship/turret/barrel", "", "/"})
        EXPECT_FALSE(world.lookup(path)) << path;

    world.get_mut<Name>(turret).value = "cannon";
    EXPECT_TRUE(!world.lookup("ship/turret") && world.lookup("ship/cannon") == turret);
    world.destroy(ship);
    EXPECT_EQ(world.lookup("ship"), twin);
    EXPECT_FALSE(world.lookup("ship", ship));
}

TEST_F(Hierarchy, MayChangeWhileChildrenThatLieBeforeTheirParentsAreVisited) {
    const Entities e = spawn_bare(200);
    for (std::size_t i = 0; i < 199; ++i) world.add<ChildOf>(e[i], e[i < 100 ? i + 99 : 199]);
    std::vector<bool> seen(e.size());
    std::size_t visits = 0;
    world.query<>().parents_first().each([&](Entity entity) {
        const Entity parent = world.parent(entity);
        EXPECT_TRUE(!seen[entity.index()] && (!parent || seen[parent.index()])) << entity;
        seen[entity.index()] = true;
        ++visits;
        world.add<Frozen>(entity);
        if (entity == e[10]) world.destroy(e[11]);
    });
    EXPECT_EQ(visits, 199U);
}

}  // namespace
}  // namespace weft::test
