#include "support/fixtures.hpp"

namespace weft::test {
namespace {

struct LocatedIn {};

class Transitive : public WorldTest {
protected:
    Transitive() { world.component<LocatedIn>().transitive(); }

    /// Each entity lies in the one before it.
    Entities chain(std::size_t length) {
        const Entities e = spawn_bare(length);
        for (std::size_t i = 1; i < length; ++i) world.add<LocatedIn>(e[i], e[i - 1]);
        return e;
    }
    Query<> in(Entity place) { return world.query<>().with<LocatedIn>(place); }
};

TEST_F(Transitive, HoldsThroughAChainAndOnlyUpward) {
    const Entities e = chain(4);
    EXPECT_TRUE(world.has<LocatedIn>(e[3], e[0]) && world.has<LocatedIn>(e[3], e[2]));
    EXPECT_FALSE(world.has<LocatedIn>(e[0], e[3]) || world.has<LocatedIn>(e[1], e[1]));
    EXPECT_TRUE(has_direct<LocatedIn>(world, e[3], e[2]) &&
                !has_direct<LocatedIn>(world, e[3], e[0]));
    EXPECT_EQ(matches(in(e[1])), (Entities{e[2], e[3]}));
    EXPECT_EQ(matches(world.query<>().without<LocatedIn>(e[1])), (Entities{e[0], e[1]}));
    EXPECT_TRUE(in(e[0]).contains(e[3]) &&
                world.info(world.component<LocatedIn>().id()).transitive);
    EXPECT_EQ(listed(world.targets<LocatedIn>(e[3])), Entities{e[2]});

    EXPECT_FALSE(world.remove<LocatedIn>(e[3], e[0]));
    EXPECT_TRUE(world.add<LocatedIn>(e[3], e[0]));
    world.destroy(e[1]);
    EXPECT_EQ(matches(in(e[0])), Entities{e[3]});
}

TEST_F(Transitive, EndsOnACycleWhoseMembersReachThemselves) {
    const Entities e = chain(5);
    const Entity outside = world.spawn();
    world.add<LocatedIn>(world.spawn(), outside);
    world.add<LocatedIn>(e[0], e[2]);
    EXPECT_TRUE(world.has<LocatedIn>(e[1], e[1]) && !world.has<LocatedIn>(e[3], e[3]));
    EXPECT_FALSE(world.has<LocatedIn>(e[4], outside));
    EXPECT_EQ(matches(in(e[1])), e);
}

TEST_F(Transitive, KeepsValuesToDirectPairs) {
    const Entities e = spawn_bare(3);
    const Entity owes = world.component<Owes>().transitive().id();
    world.set(e[2], e[1], make<Owes>(1));
    world.set(e[1], e[0], make<Owes>(2));
    EXPECT_TRUE(world.has<Owes>(e[2], e[0]) && world.find<Owes>(e[2], e[0]) == nullptr);
    expect_mentions(EXPECT_ERROR(absent, world.get<Owes>(e[2], e[0])), {"chain", "has_direct"});
    Owes copy;
    EXPECT_ERROR(absent, world.read_raw(e[2], pair(owes, e[0]), &copy));
    EXPECT_EQ(matches(world.query<>().reads(pair(owes, e[0]))), Entities{e[1]});
}

TEST_F(Transitive, IsRefusedForChildOf) {
    EXPECT_ERROR(invalid_id, world.component<ChildOf>().transitive());
    EXPECT_ERROR(invalid_id, world.component<ChildOf>().symmetric());
}

TEST_F(Transitive, ReachesQueriesAndWatchesThatAreOlderThanTheTrait) {
    const Entities e = spawn_bare(3);
    world.add<Likes>(e[2], e[1]);
    world.add<Likes>(e[1], e[0]);
    const auto fans = world.query<>().with<Likes>(e[0]);
    Watch watch = fans.watch();
    Snapshot before;
    Snapshot after;
    capture(world, before);
    world.component<Likes>().transitive();
    EXPECT_TRUE(fans.count() == 2 && watch.contains(e[2]));
    capture(world, after);

    restore(world, before);
    EXPECT_TRUE(fans.count() == 1 && watch.size() == 1);
    Watch younger = fans.watch();
    restore(world, after);
    EXPECT_TRUE(fans.count() == 2 && watch.size() == 2 && younger.size() == 2);
    world.remove<Likes>(e[1], e[0]);
    EXPECT_TRUE(watch.size() == 0 && younger.size() == 0);
}

TEST_F(Transitive, AWatchIsSilentAboutAMoveWithinItsPlace) {
    world.component<LocatedIn>().exclusive();
    const Entities e = chain(4);
    Watch watch = in(e[0]).watch();
    Log log;
    watch.on_enter([&](Entity) { log.push_back("enter"); });
    watch.on_exit([&](Entity gone) {
        log.push_back(world.has<LocatedIn>(gone, e[0]) ? "about to leave" : "left");
    });
    world.add<LocatedIn>(e[2], e[0]);
    EXPECT_EQ(log, Log{});
    world.remove<LocatedIn>(e[2], any);
    EXPECT_EQ(log, (Log{"about to leave", "about to leave"}));
}

TEST_F(Transitive, ALoopSeesLinksChangeAheadOfIt) {
    const Entities e = chain(6);
    const Entity late = world.spawn();
    Entities visited;
    in(e[0]).each([&](Entity entity) {
        visited.push_back(entity);
        if (entity != e[1]) return;
        world.remove<LocatedIn>(e[4], e[3]);
        world.add<LocatedIn>(late, e[2]);
    });
    EXPECT_EQ(visited, (Entities{e[1], e[2], e[3], late}));
}

TEST_F(Transitive, FindsMoreBranchesThanAWalkKeepsOnItsStack) {
    const Entity root = world.spawn();
    const Entities middle = spawn_bare(3000);
    for (const Entity room : Random{}.shuffled(middle)) {
        world.add<LocatedIn>(room, root);
        const Entity box = world.spawn();
        world.add<LocatedIn>(box, room);
        world.add<LocatedIn>(world.spawn(), box);
    }
    EXPECT_EQ(in(root).count(), 9000U);
}

TEST_F(Transitive, DestroyingNeedsNoMemory) {
    const Entities e = chain(40);
    for (std::size_t i = 2; i < e.size(); ++i) world.add<LocatedIn>(e[i], e[i - 2]);
    const Watch watch = in(e[0]).watch();
    const auto deepest = in(e[30]);
    allocator.fail_after(0);
    deepest.destroy_all();
    EXPECT_EQ(watch.size(), 30U);
    world.destroy(e[10]);
    world.destroy(e[11]);
    EXPECT_EQ(watch.size(), 9U);
}

}  // namespace
}  // namespace weft::test
