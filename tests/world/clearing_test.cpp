#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Clearing = WorldTest;

TEST_F(Clearing, DestroysHiddenEntitiesTooAndKeepsAllElse) {
    const Entity number = define_number(world, "Number", Layout::paged);
    world.set_resource(Health{7});
    const auto query = world.query<const Owning>();
    Watch watch = query.watch();
    int removals = 0;
    const ScopedConnection count = world.component<Owning>().on_remove([&](Entity) { ++removals; });
    const Entity first = world.spawn(Owning{}, Disabled{});
    world.set(spawn_child(world.spawn(Prefab{})), Owning{});
    world.spawn_n(2 * page_size, Owning{});

    allocator.fail_after(0);
    world.clear();
    allocator.recover();
    EXPECT_EQ(removals, 2 * page_size + 2);
    EXPECT_EQ(world.size() + watch.size(), 0U);
    EXPECT_TRUE(world.alive(number) && world.resource<Health>().hp == 7);
    const Entity next = world.spawn(Owning{});
    EXPECT_TRUE(!world.alive(first) && watch.contains(next) && query.count() == 1);
}

TEST_F(Clearing, SparesWhatListenersSpawnAndEndsALoop) {
    world.spawn_n(3, Health{});
    world.component<Health>().on_remove([&](Entity) { world.spawn(Frozen{}); });
    int visits = 0;
    world.query<>().each([&](Entity) {
        ++visits;
        world.clear();
    });
    EXPECT_TRUE(visits == 1 && world.size() == 3 && world.query<Health>().empty());
    world.query<>().spans(
        [&] { expect_mentions(EXPECT_ERROR(locked, world.clear()), {"clear()"}); });
}

TEST_F(Clearing, IsUndoneByARewind) {
    const Entity e = world.spawn(Health{3}, Disabled{});
    History history{world, 2};
    history.capture();
    world.clear();
    history.rewind();
    EXPECT_EQ(world.get<Health>(e).hp, 3);
}

}  // namespace
}  // namespace weft::test
