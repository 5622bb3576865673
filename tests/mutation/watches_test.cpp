#include <optional>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

/// Logs a watch's entries as `+handle` and its exits as `-handle`.
void log_to(Log& log, Watch& watch) {
    watch.on_enter([&log](Entity e) { log.push_back("+" + to_string(e)); });
    watch.on_exit([&log](Entity e) { log.push_back("-" + to_string(e)); });
}

Entities entered(Watch& watch) {
    Entities entities;
    watch.drain_entered([&](Entity e) { entities.push_back(e); });
    return sorted(entities);
}

Entities exited(Watch& watch) {
    Entities entities;
    watch.drain_exited([&](Entity e) { entities.push_back(e); });
    return sorted(entities);
}

using WatchOfAnyId = KindTest;
WEFT_KIND_SUITE(WatchOfAnyId);

TEST_P(WatchOfAnyId, ReportsEachEntryAndExitOnceWithValuesReadable) {
    const Entity member = spawn(3);
    Watch watch = holders().watch();
    EXPECT_TRUE(watch.size() == 1 && watch.contains(member));
    std::vector<int> numbers;
    watch.on_enter([&](Entity e) { numbers.push_back(has(e) ? read(e) : -1); });
    watch.on_exit([&](Entity e) { numbers.push_back(has(e) ? 10 + read(e) : -1); });
    const Entity e = spawn(1);
    set(e, 2);
    remove(e);
    world.destroy(member);
    EXPECT_EQ(numbers, (std::vector<int>{stored(1), 10 + stored(2), 10 + stored(3)}));
    EXPECT_EQ(watch.size(), 0U);
}

TEST_P(WatchOfAnyId, ReportsOneEntryWhenAnExcludedIdIsRemoved) {
    Watch watch = world.query<>().with<Enemy>().without(id).watch();
    Log log;
    log_to(log, watch);
    const Entity e = world.spawn_ids(std::array{id_of<Enemy>(world), id});
    EXPECT_EQ(log, Log{});
    remove(e);
    add(e);
    world.destroy(e);
    EXPECT_EQ(log, (Log{"+" + to_string(e), "-" + to_string(e)}));
}

TEST_P(WatchOfAnyId, DrainsTheNetChange) {
    const Entities e = spawn_numbered(3);
    Watch watch = holders().watch();
    remove(e[0]);
    add(e[0]);
    world.destroy(spawn());
    remove(e[1]);
    world.destroy(e[2]);
    const Entity newcomer = spawn();
    world.compact();
    EXPECT_EQ(entered(watch), Entities{newcomer});
    EXPECT_EQ(exited(watch), (Entities{e[1], e[2]}));
    EXPECT_TRUE(entered(watch).empty() && exited(watch).empty());
}

class Watches : public WorldTest {
protected:
    Log log;
};

TEST_F(Watches, FollowAnyOfWildcardsAndDisabled) {
    const Entities e = spawn_bare(3);
    Watch watch = world.query<>().any_of({id_of<Enemy>(world), pair(any, any)}).watch();
    log_to(log, watch);
    world.add<Likes>(e[0], e[1]);
    world.add<Likes>(e[0], e[2]);
    world.add<Enemy>(e[0]);
    world.add<Disabled>(e[0]);
    world.remove<Disabled>(e[0]);
    world.remove<Enemy>(e[0]);
    world.destroy(e[1]);
    EXPECT_EQ(log, (Log{"+0v1", "-0v1", "+0v1"}));
    world.destroy(e[2]);
    EXPECT_EQ(log.size(), 4U);
}

TEST_F(Watches, WithNoRequiredTermSeeBareSpawns) {
    Watch watch = world.query<>().without<Frozen>().watch();
    log_to(log, watch);
    world.component<Health>();
    world.spawn_n(2);
    world.query<>().destroy_all();
    EXPECT_EQ(log, (Log{"+0v1", "+1v1", "-0v1", "-1v1"}));
}

TEST_F(Watches, FollowTheValueOfAParent) {
    const Entity parent = world.spawn();
    spawn_child(parent);
    Watch watch = world.query<Parent<const Health>>().watch();
    log_to(log, watch);
    world.add<Health>(parent);
    world.remove<Health>(parent);
    EXPECT_EQ(log, (Log{"+1v1", "-1v1"}));
}

TEST_F(Watches, ShowNoStateInBetweenDuringACascade) {
    const Entity root = world.spawn(Enemy{});
    world.add<Enemy>(spawn_child(root));
    world.add<Likes>(spawn_child(root), root);
    world.add<Likes>(root, root);
    Watch orphans = world.query<>().without<ChildOf>(any).without<Likes>(any).watch();
    log_to(log, orphans);
    world.destroy(root);
    EXPECT_EQ(log, Log{});
}

TEST_F(Watches, TakeNoMoreMemoryWhenNeverDrained) {
    Watch watch = world.query<>().with<Enemy>().watch();
    std::size_t bytes = 0;
    for (int frame = 0; frame < 5000; ++frame) {
        if (frame == 100) bytes = allocator.bytes();
        world.destroy(world.spawn(Enemy{}));
    }
    EXPECT_EQ(allocator.bytes(), bytes);
}

TEST_F(Watches, AllowChangesFromTheirCallbacks) {
    Watch watch = world.query<>().with<Enemy>().watch();
    world.spawn_n(4, Enemy{});
    int drained = 0;
    watch.drain_entered([&](Entity e) {
        ++drained;
        world.destroy(Entity{e.index() ^ 1U, 1});
    });
    EXPECT_EQ(drained, 2);
    EXPECT_EQ(exited(watch), Entities{});

    watch.on_exit([&](Entity e) { world.destroy(e); });
    world.remove_all<Enemy>();
    EXPECT_TRUE(world.size() == 0 && exited(watch).size() == 2);
}

TEST_F(Watches, MayBeMovedOrDestroyedFromTheirOwnCallbacks) {
    Watch first = world.query<>().with<Enemy>().watch();
    std::optional<Watch> moved{std::move(first)};
    moved->on_enter([&](Entity) { moved.reset(); });
    Watch other = world.query<>().with<Enemy>().watch();
    log_to(log, other);
    world.spawn(Enemy{});
    EXPECT_TRUE(!moved && log == Log{"+0v1"});

    moved = world.query<>().watch();
    world.spawn_n(3);
    moved->drain_entered([&](Entity) { moved.reset(); });
}

}  // namespace
}  // namespace weft::test
