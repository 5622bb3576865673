#include <memory>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Resources = WorldTest;

TEST_F(Resources, AreOneValuePerWorldApartFromEntities) {
    EXPECT_TRUE(!world.has_resource<Owning>() && world.find_resource<Owning>() == nullptr);
    expect_mentions(EXPECT_ERROR(absent, world.resource<Owning>()), {"Owning", "set_resource"});
    EXPECT_ERROR(absent, world.resource_mut<Owning>());
    world.set_resource(make<Owning>(1));
    const Owning* address = world.find_resource<Owning>();
    world.set_resource(make<Owning>(2));
    world.resource_mut<Owning>().value += 10;
    EXPECT_TRUE(world.size() == 0 && world.query<Owning>().empty());
    world.remove_all<Owning>();
    world.compact();
    EXPECT_TRUE(&world.resource<Owning>() == address && address->value == 12);
    EXPECT_FALSE(World{}.has_resource<Owning>());
    world.remove_resource<Owning>();
    EXPECT_TRUE(!world.has_resource<Owning>() && Tracked::living() == 0);
}

TEST(Teardown, DestroysEntitiesWithTheirListenersBeforeResources) {
    struct Farewell {
        std::shared_ptr<void> action;
    };
    Log log;
    {
        World world;
        world.set_resource(Health{7});
        world.set_resource(Farewell{{nullptr, [&](void*) { log.emplace_back("resource"); }}});
        world.component<Name>().on_remove([&](Entity e, const Name& name) {
            if (world.being_destroyed(e))
                log.push_back(name.value + std::to_string(world.resource<Health>().hp));
        });
        const Entity parent = world.spawn(Name{"parent"}, Prefab{});
        world.add<ChildOf>(world.spawn(Name{"child"}, Disabled{}), parent);
    }
    EXPECT_EQ(log, (Log{"child7", "parent7", "resource"}));
}

TEST(Teardown, LetsADestructorDisconnectAListenerOrDropAWatch) {
    struct Subscriber {
        ScopedConnection connection;
        Watch watch;
        Query<> query;
    };
    int calls = 0;
    {
        World world;
        const auto subscribe = [&] {
            return Subscriber{
                ScopedConnection{world.component<Enemy>().on_remove([&](Entity) { ++calls; })},
                world.query<>().with<Enemy>().watch(), world.query<>().changed<Health>()};
        };
        world.set_resource(subscribe());
        world.destroy(world.spawn(subscribe()));
        world.spawn(subscribe(), Enemy{});
    }
    EXPECT_EQ(calls, 2);
}

TEST(Teardown, DestroysWhatListenersSpawnAndSurvivesTheirExceptions) {
    {
        World world;
        world.component<Enemy>().on_remove([&](Entity) {
            world.spawn(Owning{});
            throw Thrown{};
        });
        world.spawn_n(3, Enemy{}, Owning{});
    }
    EXPECT_EQ(Tracked::living(), 0);
}

TEST(Teardown, LeavesConnectionsQueriesAndWatchesSafeToDestroy) {
    auto allocator = std::make_unique<TestAllocator>();
    WorldOptions options;
    options.allocator = allocator.get();
    auto world = std::make_unique<World>(options);
    world->spawn(Health{});
    Connection connection = world->component<Health>().on_add([tracked = Tracked{}](Entity) {});
    const ScopedConnection scoped{world->component<Health>().on_remove([](Entity) {})};
    auto query = world->query<Health>().changed<Health>().parents_first();
    matches(query);
    Watch watch = world->query<Health>().watch();
    const ScopedConnection entry{watch.on_enter([](Entity) {})};
    world.reset();
    allocator.reset();
    EXPECT_FALSE(connection.connected());
    connection.disconnect();
    EXPECT_EQ(Tracked::living(), 0);
}

TEST(Moving, TakesQueriesWatchesAndReferencesAlong) {
    static_assert(std::is_nothrow_move_constructible_v<World> &&
                  !std::is_copy_constructible_v<World>);
    auto first = std::make_unique<World>();
    const Entity e = first->spawn(Owning{});
    const Owning* address = first->find<Owning>(e);
    auto query = first->query<Owning>();
    const Watch watch = query.watch();
    World second{std::move(*first)};
    first.reset();
    World third;
    third.spawn(Owning{});
    third = std::move(second);
    third.spawn(Owning{});
    EXPECT_TRUE(query.count() == 2 && watch.size() == 2 && third.find<Owning>(e) == address);
    EXPECT_EQ(Tracked::living(), 2);
}

}  // namespace
}  // namespace weft::test
