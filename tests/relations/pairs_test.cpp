#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Pairs = WorldTest;

TEST_F(Pairs, KeepTheOrderInWhichTheyWereLinked) {
    const Entities e = spawn_bare(5);
    for (const std::size_t i : {3U, 1U, 4U, 2U}) {
        world.add<Likes>(e[0], e[i]);
        world.add<Likes>(e[i], e[0]);
    }
    world.remove<Likes>(e[0], e[1]);
    world.add<Likes>(e[0], e[1]);
    world.add<Likes>(e[0], e[3]);
    world.compact();
    EXPECT_EQ(listed(world.targets<Likes>(e[0])), (Entities{e[3], e[4], e[2], e[1]}));
    EXPECT_EQ(listed(world.sources<Likes>(e[0])), (Entities{e[3], e[1], e[4], e[2]}));
    EXPECT_TRUE(world.target<Likes>(e[0]) == e[3] && world.target<Likes>(e[0], 2) == e[2]);
    EXPECT_TRUE(!world.target<Likes>(e[0], 4) && !world.target<Owes>(e[0]));
    EXPECT_TRUE(listed(world.targets<Owes>(e[0])).empty() &&
                listed(world.children(Entity{})).empty());
}

TEST_F(Pairs, OfManyRelationsLeaveADyingTargetInTheOrderLinked) {
    const Entities relations = spawn_bare(40);
    const Entities sources = spawn_bare(700);
    const Entity target = world.spawn();
    Entities heard;
    for (const Entity relation : relations)
        world.component(relation).on_remove([&](Entity source) { heard.push_back(source); });
    Random random;
    for (const Entity source : sources)
        world.add(source, pair(relations[random.below(40)], target));
    world.destroy(target);
    EXPECT_EQ(heard, sources);
}

TEST_F(Pairs, ReachOnlyTheWatchesThatTheyConcern) {
    const Entities parents = spawn_bare(3);
    const Entity child = world.spawn();
    const Watch first = world.query<>().with<ChildOf>(parents[0]).watch();
    const Watch second = world.query<>().with(pair(any, parents[1])).watch();
    const Watch hurt = world.query<const Health>().with<ChildOf>().watch();
    for (const std::size_t i : {2U, 0U, 2U, 1U, 0U, 1U, 2U}) {
        world.add<ChildOf>(child, parents[i]);
        EXPECT_TRUE(first.contains(child) == (i == 0) && second.contains(child) == (i == 1)) << i;
    }
    world.set(parents[0], Health{});
    world.add<ChildOf>(parents[0], parents[2]);
    EXPECT_TRUE(hurt.contains(parents[0]));
}

TEST_F(Pairs, TakeTheirValueFromTheRelationOrElseTheTarget) {
    const Entity e =
        world.spawn(Pair<Likes, Health>{Health{1}}, Pair<Position, Health>{Position{2, 3}});
    world.add<Pair<Likes, Frozen>>(e);
    world.get_mut<Pair<Likes, Health>>(e).hp += 10;
    EXPECT_EQ((world.get<Pair<Likes, Health>>(e).hp), 11);
    EXPECT_EQ((world.get<Pair<Position, Health>>(e).y), 3);
    EXPECT_FALSE(world.has<Health>(e) || world.has<Position>(e));

    const Entity likes = world.component<Likes>().id();
    const Entity health = world.component<Health>().id();
    EXPECT_TRUE(world.is_tag(pair(likes, world.component<Frozen>().id())));
    EXPECT_EQ(world.get_raw(e, pair(likes, health)), (world.find<Pair<Likes, Health>>(e)));
    world.set(e, Pair<Likes, Health>{Health{5}});
    int total = 0;
    world.query<const Pair<Likes, Health>>().with<Pair<Likes, Frozen>>().each(
        [&](const Health& h) { total += h.hp; });
    EXPECT_EQ(total, 5);
    EXPECT_TRUE((world.remove<Pair<Likes, Health>>(e) && !world.has<Pair<Likes, Health>>(e)));
}

TEST_F(Pairs, AreSeparateFromTheirRelationHeldAsAComponent) {
    const Entity e = world.spawn(make<Owes>(1));
    world.set(e, e, make<Owes>(2));
    EXPECT_TRUE(world.get<Owes>(e).value == 1 && world.get<Owes>(e, e).value == 2);
    world.remove<Owes>(e);
    EXPECT_TRUE(world.has<Owes>(e, e) && world.query<>().with<Owes>().empty());
}

TEST_F(Pairs, TellATargetFromItsSuccessor) {
    const Entity e = world.spawn();
    const Entity old = world.spawn();
    world.add<Likes>(e, old);
    auto query = world.query<>().with<Likes>(old);
    world.destroy(old);
    const Entity successor = world.spawn();
    EXPECT_FALSE(world.has<Likes>(e, any));
    world.add<Likes>(e, successor);
    EXPECT_FALSE(world.has<Likes>(e, old) || world.has(e, pair(any, old)) ||
                 world.remove<Likes>(e, old));
    EXPECT_TRUE(query.empty() && listed(world.sources<Likes>(old)).empty());
    EXPECT_ERROR(dead_entity, world.add<Likes>(e, old));
    EXPECT_ERROR(dead_entity, world.set(e, Entity{}, Owes{}));
}

TEST_F(Pairs, AreMatchedOnceAndRemovedByWildcards) {
    const Entities e = spawn_bare(4);
    const Entity likes = world.component<Likes>().id();
    const auto link = [&] {
        world.add<Likes>(e[0], e[2]);
        world.add<Likes>(e[0], e[3]);
        world.add<Owes>(e[0], e[2]);
        world.add<Owes>(e[1], e[3]);
    };
    link();
    world.add<Frozen>(e[0]);
    EXPECT_EQ(matches(world.query<>().with<Likes>(any)), Entities{e[0]});
    EXPECT_EQ(matches(world.query<>().with(pair(any, e[2]))), Entities{e[0]});
    EXPECT_EQ(matches(world.query<>().with(pair(any, any))), (Entities{e[0], e[1]}));
    EXPECT_EQ(matches(world.query<>().without(pair(any, e[3]))), (Entities{e[2], e[3]}));
    EXPECT_EQ(matches(world.query<>().with<Owes>(any).without<Likes>(e[2])), Entities{e[1]});
    EXPECT_EQ(matches(world.query<>().any_of({pair(likes, e[2]), pair(any, e[3])})),
              (Entities{e[0], e[1]}));

    for (const auto& [wildcard, left] :
         {std::pair{pair(likes, any), 2U}, {pair(any, e[2]), 2U}, {pair(any, any), 1U}}) {
        EXPECT_TRUE(world.has(e[0], wildcard) && world.remove(e[0], wildcard));
        EXPECT_FALSE(world.has(e[0], wildcard) || world.remove(e[0], wildcard));
        EXPECT_EQ(world.ids(e[0]).size(), left);
        EXPECT_ERROR(invalid_id, world.add(e[0], wildcard));
        EXPECT_ERROR(invalid_id, world.query<>().add_all(wildcard));
        link();
    }
    EXPECT_ERROR(invalid_id, world.set(e[0], any, Owes{}));
}

TEST_F(Pairs, GiveTheirFirstTargetAndValueToALoop) {
    const Entities e = spawn_bare(3);
    world.set(e[0], e[2], make<Owes>(7));
    world.set(e[0], e[1], make<Owes>(8));
    Entities seen;
    world.query<Target<Owes>>().each([&](Entity source, Target<Owes> debt) {
        seen = {source, debt.entity()};
        debt->value = 9;
    });
    EXPECT_EQ(seen, (Entities{e[0], e[2]}));
    EXPECT_EQ(world.get<Owes>(e[0], e[2]).value, 9);
}

TEST_F(Pairs, OfAnExclusiveRelationReplaceEachOther) {
    const Entities e = spawn_bare(3);
    world.component<Aims>().exclusive();
    world.set(e[0], e[1], make<Aims>(1));
    Log log;
    const auto record = [&](const char* event) {
        return [&log, event](Entity, Entity target, const Aims& aims) {
            log.push_back(event + to_string(target) + " " + std::to_string(aims.value));
        };
    };
    const ScopedConnection added{world.component<Aims>().on_add(record("add "))};
    const ScopedConnection changed{world.component<Aims>().on_change(record("change "))};
    const ScopedConnection removed{world.component<Aims>().on_remove(record("remove "))};
    world.set(e[0], e[2], make<Aims>(2));
    world.set(e[0], e[2], make<Aims>(3));
    world.set(e[0], e[1], world.get<Aims>(e[0], e[2]));
    EXPECT_EQ(log, (Log{"remove 1v1 1", "add 2v1 2", "change 2v1 3", "remove 2v1 3", "add 1v1 3"}));
    EXPECT_EQ(listed(world.targets<Aims>(e[0])), Entities{e[1]});
    EXPECT_TRUE(listed(world.sources<Aims>(e[2])).empty());
}

TEST_F(Pairs, BecomeExclusiveOnlyWhileNoOneHoldsTwo) {
    const Entities e = spawn_bare(4);
    world.set(e[3], e[2], make<Owes>(3));
    world.set(e[0], e[1], make<Owes>(1));
    world.set(e[0], e[2], make<Owes>(2));
    EXPECT_THROW(world.component<Owes>().exclusive(), Error);
    EXPECT_EQ(listed(world.targets<Owes>(e[0])).size(), 2U);

    world.remove<Owes>(e[0], e[1]);
    const Owes* address = world.find<Owes>(e[0], e[2]);
    world.component<Owes>().exclusive();
    EXPECT_EQ(world.find<Owes>(e[0], e[2]), address);
    EXPECT_EQ(listed(world.sources<Owes>(e[2])), (Entities{e[3], e[0]}));
    world.add<Owes>(e[0], e[3]);
    EXPECT_EQ(listed(world.targets<Owes>(e[0])), Entities{e[3]});
}

TEST_F(Pairs, AreLinkedAndUnlinkedInLinearTimeAndMemory) {
    const Entity hub = world.spawn();
    const Entities others = spawn_bare(20'000);
    const std::size_t bytes = allocator.bytes();
    for (const Entity other : others) {
        world.add<Likes>(hub, other);
        world.add<Likes>(other, hub);
    }
    EXPECT_LT(allocator.bytes() - bytes, 2 * others.size() * 200);
    EXPECT_EQ(listed(world.targets<Likes>(hub)), others);
    for (const Entity other : Random{}.shuffled(others)) {
        ASSERT_TRUE(other.index() % 4 == 0
                        ? world.destroy(other)
                        : world.remove<Likes>(hub, other) && world.remove<Likes>(other, hub));
    }
    EXPECT_TRUE(world.query<>().with<Likes>(any).empty());
}

TEST_F(Pairs, MayChangeWhileTheirRangeIsWalked) {
    for (int sample = 0; sample < 3; ++sample) {
        const Entity hub = world.spawn();
        const auto link = [&](Entity e) {
            if (sample == 0) return world.add<Likes>(hub, e);
            return sample == 1 ? world.add<Likes>(e, hub) : world.add<ChildOf>(e, hub);
        };
        const auto unlink = [&](Entity e) {
            world.remove(sample == 0 ? hub : e, pair(any, sample == 0 ? e : hub));
        };
        const auto walk = [&](Callback<Entity> body) {
            if (sample == 0) {
                for (const Entity e : world.targets<Likes>(hub)) body(e);
            } else {
                for (const Entity e : sample == 1 ? world.sources<Likes>(hub) : world.children(hub))
                    body(e);
            }
        };
        const Entities e = spawn_bare(8);
        for (const Entity each : e) link(each);
        Entities seen;
        walk([&](Entity current) {
            seen.push_back(current);
            ASSERT_LT(seen.size(), 20U);
            if (current == e[0]) unlink(e[1]);
            if (current == e[2]) world.destroy(e[2]);
            if (current == e[2]) world.destroy(e[3]);
            if (current == e[4]) unlink(e[4]);
            if (current == e[4]) link(e[4]);
            if (current == e[5]) unlink(e[7]);
            link(world.spawn());
        });
        EXPECT_EQ(seen, (Entities{e[0], e[2], e[4], e[5], e[6]})) << sample;

        int visits = 0;
        walk([&](Entity) {
            ++visits;
            EXPECT_ERROR(locked, world.compact());
            world.destroy(hub);
        });
        EXPECT_EQ(visits, 1) << sample;
    }
}

TEST_F(Pairs, AreAddedAndRemovedInBatches) {
    const Entity target = world.spawn();
    world.spawn_n(100, Enemy{});
    auto enemies = world.query<>().with<Enemy>();
    enemies.add_all<Likes>(target);
    enemies.set_all(target, make<Owes>(4));
    EXPECT_EQ(listed(world.sources<Likes>(target)), matches(enemies));
    EXPECT_EQ(world.get<Owes>(enemies.first(), target).value, 4);
    enemies.remove_all<Likes>(target);
    EXPECT_EQ(world.ids(enemies.first()).size(), 2U);
    world.remove_all(pair(any, target));
    EXPECT_TRUE(world.query<>().with(pair(any, any)).empty());
}

}  // namespace
}  // namespace weft::test
