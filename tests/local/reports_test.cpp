#include <algorithm>

#include "snapshot/support.hpp"

namespace snapshot_test {
namespace {

using testing::UnorderedElementsAre;

TEST(LocalFilters, ReportExactlyWhatARewindChanged) {
    World world;
    Entities all(2000);
    world.spawn_n(all, Health{1}, Split{1, "a"}, Rare{});
    const Entity bare = world.spawn();
    History history{world, 2};
    history.capture();
    auto changed = world.query<>().changed<Health>().local();
    auto added = world.query<>().local().added<Health>();
    auto removed = world.query<>().removed<Health>().local();
    auto split = world.query<>().changed<Split>().local();
    auto rare = world.query<>().changed<Rare>().local();

    world.set(all[1], Health{2});
    world.set(all[2], Health{1});
    world.remove<Health>(all[3]);
    world.destroy(all[1500]);
    world.set(bare, Health{});
    world.set(all[5], Split{1, "b"});
    world.set(all[6], Rare{Counted{3}});
    world.compact();
    for (auto* query : {&changed, &added, &removed, &split, &rare}) visit(*query);

    history.rewind();
    EXPECT_THAT(visit(changed), ElementsAre(all[1], all[3], all[1500]));
    EXPECT_THAT(visit(added), ElementsAre(all[3], all[1500]));
    EXPECT_THAT(visit(removed), ElementsAre(bare));
    EXPECT_THAT(visit(split), ElementsAre(all[5], all[1500]));
    EXPECT_THAT(visit(rare), ElementsAre(all[6], all[1500]));
    history.rewind();
    EXPECT_THAT(visit(changed), IsEmpty());
}

TEST(LocalFilters, KeepWhatTheyHadPendingAndForgetWhatTheyHadSeen) {
    World world;
    const Entity seen = world.spawn(Health{});
    const Entity unseen = world.spawn(Health{});
    auto changed = world.query<>().changed<Health>().local();
    Snapshot snapshot;
    weft::capture(world, snapshot);
    EXPECT_THAT(visit(changed), ElementsAre(seen, unseen));
    world.modified<Health>(unseen);
    weft::restore(world, snapshot);
    EXPECT_THAT(visit(changed), ElementsAre(unseen));
}

TEST(LocalFilters, ReportPairs) {
    World world;
    Entities all(4);
    world.spawn_n(all);
    for (const Entity entity : {all[1], all[2]}) world.set(entity, all[0], Owes{Counted{1}});
    Snapshot snapshot;
    weft::capture(world, snapshot);
    auto changed = world.query<>().changed<Owes>().local();
    auto removed = world.query<>().removed<Owes>().local();
    const Entity camera = world.spawn(weft::Local{});
    world.set(all[2], all[0], Owes{Counted{2}});
    world.set(all[3], all[0], Owes{});
    world.set(camera, world.spawn(), Owes{});
    visit(changed);
    weft::restore(world, snapshot);
    EXPECT_THAT(visit(changed), ElementsAre(all[2]));
    EXPECT_THAT(visit(removed), ElementsAre(all[3], camera));
}

TEST(LocalFilters, ASystemsCanBeOne) {
    World world;
    const Entity ship = world.spawn(Health{1});
    weft::Schedule schedule{world};
    std::vector<int> drawn;
    schedule
        .each(weft::phase::input, "draw", [&](const Health& health) { drawn.push_back(health.hp); })
        .changed<Health>()
        .local();
    schedule.step(0.F);
    Snapshot snapshot;
    weft::capture(world, snapshot);
    world.set(ship, Health{2});
    schedule.step(0.F);
    weft::restore(world, snapshot);
    schedule.step(0.F);
    EXPECT_THAT(drawn, ElementsAre(1, 2, 1));
}

TEST(OrdinaryFilters, KeepWhatLocalEntitiesHavePending) {
    World world;
    auto changed = world.query<>().changed<Health>();
    weft::Watch watch = world.query<>().with<Health>().watch();
    const Entity seen = world.spawn(weft::Local{}, Health{});
    Snapshot snapshot;
    weft::capture(world, snapshot);
    visit(changed);
    drain(watch, true);
    world.destroy(seen);
    const Entity unseen = world.spawn(weft::Local{}, Health{});
    weft::restore(world, snapshot);
    EXPECT_THAT(visit(changed), ElementsAre(unseen));
    EXPECT_THAT(drain(watch, true), ElementsAre(unseen));
    EXPECT_THAT(drain(watch, false), ElementsAre(seen));
}

TEST(LocalWatches, TellTheirListenersAndDrainsWhatARestoreChanged) {
    World world;
    const Entity steady = world.spawn(Health{});
    const Entity killed = world.spawn(Health{});
    const Entity healed = world.spawn();
    Snapshot snapshot;
    weft::capture(world, snapshot);
    const Entity born = world.spawn(Health{});
    world.destroy(killed);
    world.set(healed, Health{});

    weft::Watch watch = world.query<>().with<Health>().local().watch();
    Entities entered;
    Entities exited;
    watch.on_enter([&](Entity entity) { entered.push_back(entity); });
    watch.on_exit([&](Entity entity) { exited.push_back(entity); });
    weft::on_restore(world, [&] { EXPECT_EQ(entered.size() + exited.size(), 3U); });
    weft::restore(world, snapshot);
    EXPECT_THAT(entered, ElementsAre(killed));
    EXPECT_THAT(exited, UnorderedElementsAre(born, healed));
    EXPECT_EQ(drain(watch, true), entered);
    EXPECT_EQ(drain(watch, false), exited);
    EXPECT_TRUE(watch.contains(steady));
    world.validate();
}

TEST(LocalWatches, DrainNothingOfAnEntityThatAReplayBringsBack) {
    World world;
    weft::Watch watch = world.query<>().with<Health>().watch().local();
    History history{world, 2};
    history.capture();
    const Entity shell = world.spawn(Health{});
    drain(watch, true);
    history.rewind();
    ASSERT_EQ(world.spawn(Health{}), shell);
    EXPECT_THAT(drain(watch, true), IsEmpty());
    EXPECT_THAT(drain(watch, false), IsEmpty());
    world.destroy(shell);
    EXPECT_THAT(drain(watch, false), ElementsAre(shell));
}

}  // namespace
}  // namespace snapshot_test
