#include <weft/commands.hpp>
#include <weft/prefab.hpp>

#include "snapshot/support.hpp"

namespace snapshot_test {
namespace {

using weft::ChildOf;
using weft::Local;

struct Anchored {
    Anchored() = default;
    Anchored(const Anchored&) = delete;
    Anchored& operator=(const Anchored&) = delete;
    ~Anchored() = default;
    const Anchored* self = this;
};

Entities locals_of(const World& world) {
    auto all = world.query<>().with<Local>();
    return visit(all);
}

TEST(LocalEntities, EveryWayToSpawnGivesALocalHandleAndLeavesTheNextOneAlone) {
    World world;
    const Entity kind = world.spawn(weft::Prefab{}, Health{1});
    const weft::Id ids[] = {world.component<Local>().id()};
    world.component<Targets>().require<Local>();
    Entities made(40);
    world.spawn_n(made, Local{}, Health{2});
    made.insert(made.end(), {world.spawn(Local{}), world.spawn(Health{}, Local{}),
                             world.spawn(Health{}, Local{}), world.spawn(Local{}, Counted{}),
                             world.spawn_in(world.pool("menu"), Local{}), world.spawn_ids(ids),
                             world.instantiate(kind, Local{}), world.spawn(Targets{})});
    weft::Commands commands{world};
    commands.spawn(Local{}, Health{});
    commands.spawn_n(3, Local{});
    commands.apply();

    for (const Entity entity : made) EXPECT_TRUE(entity.is_local() && world.has<Local>(entity));
    EXPECT_EQ(locals_of(world).size(), made.size() + 4);
    EXPECT_EQ(world.size(), made.size() + 5);
    EXPECT_EQ(world.spawn(), (Entity{1, 1}));
    world.validate();
}

TEST(LocalEntities, ADeadHandleStaysDeadThroughReuseAndRestores) {
    World world{{.max_generation = 2}};
    const Entity first = world.spawn(Local{});
    Snapshot snapshot;
    weft::capture(world, snapshot);
    world.destroy(first);
    const Entity second = world.spawn(Local{});
    weft::restore(world, snapshot);
    EXPECT_FALSE(world.alive(first));
    EXPECT_EQ(second, (Entity{first.index(), 2}));
    world.destroy(second);
    EXPECT_NE(world.spawn(Local{}).index(), first.index());
}

TEST(LocalEntities, TheTagCannotComeOrGoLater) {
    World world;
    const Entity ship = world.spawn(Health{});
    const Entity camera = world.spawn(Local{}, Health{});
    world.component<Targets>().require<Local>();
    const auto refused = [](auto action) { return error_of(ErrorCode::invalid_id, action); };
    EXPECT_THAT(refused([&] { world.add<Local>(ship); }), HasSubstr("spawn(weft::Local{}, ...)"));
    refused([&] { world.set(ship, Local{}); });
    refused([&] { world.add<Targets>(ship); });
    refused([&] { world.query<>().with<Health>().add_all<Local>(); });
    EXPECT_THAT(refused([&] { world.remove<Local>(camera); }), HasSubstr("spawn another"));
    refused([&] { world.query<>().remove_all<Local>(); });
    EXPECT_THAT(error_of(ErrorCode::invalid_argument, [&] { world.spawn_at({9, 1}, Local{}); }),
                HasSubstr("Use spawn()"));
    error_of(ErrorCode::invalid_argument, [&] { world.spawn_at({camera.index() + 1, 1}); });

    EXPECT_FALSE(world.add<Local>(camera) || world.remove<Local>(ship));
    world.clear(camera);
    EXPECT_THAT(locals_of(world), ElementsAre(camera));
    world.validate();
}

TEST(LocalEntities, NothingInTheSimulationDiesWithOne) {
    World world;
    const Entity ship = world.spawn();
    const Entity menu = world.spawn(Local{});
    EXPECT_THAT(error_of(ErrorCode::invalid_argument, [&] { world.add<ChildOf>(ship, menu); }),
                HasSubstr("weft::Local{} too"));
    const weft::Id ids[] = {weft::pair(world.component<ChildOf>().id(), menu)};
    error_of(ErrorCode::invalid_argument, [&] { world.spawn_ids(ids); });

    world.add<Likes>(ship, menu);
    world.component<Likes>().on_target_destroyed(weft::Cleanup::destroy);
    const Entity button = world.spawn(Local{});
    world.add<ChildOf>(button, menu);
    world.destroy(menu);
    EXPECT_TRUE(world.alive(ship));
    EXPECT_FALSE(world.alive(button));
}

TEST(LocalEntities, ALinkLastsThroughARestoreIfItsOtherEndDoes) {
    World world;
    const Entity ship = world.spawn();
    History history{world, 2};
    history.capture();
    const Entity shell = world.spawn();
    const Entity bar = world.spawn(Local{});
    const Entity trail = world.spawn(Local{});
    world.add<ChildOf>(bar, ship);
    world.add<ChildOf>(trail, shell);
    world.add<Likes>(ship, trail);
    history.rewind();
    EXPECT_EQ(world.parent(bar), ship);
    EXPECT_EQ(world.parent(trail), Entity{});
    EXPECT_TRUE(world.has<Likes>(ship, trail));
    world.validate();
}

TEST(LocalEntities, KeepTheirPairsWithATypeThatTheSnapshotHadNotUsed) {
    using LikesFrozen = weft::Pair<Likes, Frozen>;
    World world;
    Snapshot snapshot;
    weft::capture(world, snapshot);
    world.spawn(LikesFrozen{});
    world.spawn_n(3000, Local{}, LikesFrozen{});
    weft::restore(world, snapshot);
    EXPECT_EQ(world.query<>().with<LikesFrozen>().count(), 3000U);
    world.validate();
}

TEST(LocalEntities, TheFramesPairDisplacesALocalOneUnderAnExclusiveRelation) {
    World world;
    world.component<Owes>().exclusive();
    const Entity ship = world.spawn();
    const Entity bank = world.spawn();
    world.set(ship, bank, Owes{Counted{1}});
    Snapshot snapshot;
    weft::capture(world, snapshot);
    world.set(ship, world.spawn(Local{}), Owes{Counted{2}});
    weft::restore(world, snapshot);
    EXPECT_THAT(list(world.targets<Owes>(ship)), ElementsAre(bank));
    world.validate();
}

TEST(LocalEntities, AnInstanceIsLocalAsAWholeAndTakesNoHandleOfTheRest) {
    World world;
    const Entity kind = world.spawn(weft::Prefab{});
    world.add<ChildOf>(world.spawn(Health{4}), kind);
    world.add<ChildOf>(world.spawn(Local{}), kind);
    const Entity ghost = world.instantiate(kind, Local{});
    for (const Entity child : world.children(ghost)) EXPECT_TRUE(world.has<Local>(child));
    const Entity real = world.instantiate(kind);
    EXPECT_EQ(real, (Entity{2, 1}));
    EXPECT_TRUE(list(world.children(real)).back().is_local());
    EXPECT_EQ(world.spawn(), (Entity{4, 1}));
    world.validate();
}

TEST(LocalEntities, ALinkedInstanceCanBeLocalAndALocalChildIsNoOverride) {
    World world;
    const Entity kind = world.spawn(weft::Prefab{}, Health{1});
    world.add<ChildOf>(world.spawn(Health{2}), kind);
    const Entity ghost = weft::instantiate_linked(world, kind, Local{});
    const Entity real = weft::instantiate_linked(world, kind);
    const Entity bar = world.spawn(Local{});
    world.add<ChildOf>(bar, real);
    world.add<ChildOf>(world.spawn(Health{3}), kind);
    weft::propagate(world, kind);
    EXPECT_THAT(weft::overrides(world, ghost), IsEmpty());
    EXPECT_THAT(weft::overrides(world, real), IsEmpty());
    ASSERT_EQ(list(world.children(ghost)).size(), 2U);
    for (const Entity child : world.children(ghost)) EXPECT_TRUE(child.is_local());
    EXPECT_EQ(world.spawn(), (Entity{6, 1}));
    world.validate();
}

TEST(LocalEntities, OnlyAQueryBringsThemIntoAMerge) {
    World world;
    world.spawn(Health{1});
    world.spawn(Local{}, Health{2});
    EXPECT_EQ(weft::clone(world).size(), 1U);
    World other;
    EXPECT_EQ(weft::merge(other, world).size(), 1U);
    EXPECT_EQ(weft::merge(other, world.query<>().with<Health>()).size(), 2U);
    ASSERT_EQ(locals_of(other).size(), 1U);
    EXPECT_EQ(other.get<Health>(locals_of(other)[0]).hp, 2);
    other.validate();
}

TEST(LocalEntities, ValuesStayWhereTheyAreWhenALargerWorldIsRestoredOverThem) {
    World large;
    populate(large, 3000);
    Snapshot snapshot;
    weft::capture(large, snapshot);
    World world;
    const Entity camera = world.spawn(Local{});
    world.emplace<Anchored>(camera);
    weft::restore(world, snapshot);
    EXPECT_EQ(world.get<Anchored>(camera).self, &world.get<Anchored>(camera));
    world.destroy(camera);
    EXPECT_EQ(contents(world), contents(large));
}

TEST(LocalEntities, OneBornAtAPeakDoesNotKeepThePagesBelowIt) {
    World world;
    world.spawn_n(100'000, Health{});
    const Entity camera = world.spawn(Local{}, Health{7});
    Snapshot snapshot;
    weft::capture(world, snapshot);
    world.query<>().without<Local>().destroy_all();
    world.compact();
    EXPECT_LT(world.stats().bytes, 200'000U);
    weft::restore(world, snapshot);
    EXPECT_EQ(world.size(), 100'001U);
    EXPECT_EQ(world.get<Health>(camera).hp, 7);
    world.validate();
}

TEST(LocalEntities, ReservingMakesTheirSpawnsAllocateNothing) {
    Budget budget;
    World world{{.allocator = &budget}};
    world.reserve<Local, Health>(3000);
    const std::size_t before = budget.requests;
    for (int i = 0; i < 3000; ++i) world.spawn(Local{}, Health{i});
    EXPECT_EQ(budget.requests, before);
}

TEST(LocalEntities, ASpawnOrARestoreThatRunsOutOfMemoryHasNoEffect) {
    World source;
    source.component<Frozen>();
    source.component<Health>();
    source.spawn_n(3000, Health{});
    Snapshot snapshot;
    weft::capture(source, snapshot);
    for (int granted = 0, failures = 1; failures != 0; ++granted) {
        Budget budget;
        World world{{.allocator = &budget}};
        world.component<Frozen>();
        const Entity ship = world.spawn(Health{});
        world.add<weft::Pair<Likes, Frozen>>(ship);
        failures = 0;
        const auto attempt = [&](auto action) {
            const std::string before = contents(world);
            budget.left = granted;
            try {
                action();
                budget.left = -1;
            } catch (const weft::Error&) {
                ++failures;
                EXPECT_EQ(contents(world), before);
                action();
            }
        };
        Entity camera;
        attempt([&] { camera = world.spawn(Local{}, Counted{5}); });
        attempt([&] { world.add<weft::Pair<Likes, Frozen>>(camera); });
        attempt([&] { world.add<weft::Pair<Likes, Targets>>(camera); });
        attempt([&] { world.add<weft::Pair<Likes, Targets>>(ship); });
        const weft::Watch watch = world.query<>().with<Health>().watch().local();
        attempt([&] { weft::restore(world, snapshot); });
        EXPECT_EQ(list(world.targets<Likes>(camera)).size(), 2U);
        EXPECT_EQ(watch.size(), 3000U);
        world.validate();
    }
}

}  // namespace
}  // namespace snapshot_test
