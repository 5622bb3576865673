#include "checks.hpp"

namespace sample {
namespace {

/// The changes since the last call, or everything on the first.
Buffer next_delta(const World& world, weft::Snapshot& base,
                  const weft::DeltaOptions& options = {}) {
    Buffer delta;
    EXPECT_TRUE(succeeds(weft::make_delta(world, base, delta, options)));
    weft::capture(world, base);
    return delta;
}

TEST(Delta, AddsNothingThatAComponentRequires) {
    World server = blank();
    World replica = blank();
    replica.component<weft::Name>().require<weft::Disabled>();
    weft::Snapshot base;
    server.spawn(weft::Name{"born"});
    const Entity later = server.spawn();
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
    server.set(later, weft::Name{"later"});
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
    EXPECT_TRUE(alike(server, replica));
}

TEST(Delta, KeepsAReplicaEqualThroughRandomChanges) {
    World server = full();
    World replica = blank(true, {.strict = true});
    weft::Snapshot base;
    for (unsigned frame = 0; frame < 40; ++frame) {
        const Buffer delta = next_delta(server, base, {.compression = static_cast<int>(frame % 2)});
        ASSERT_TRUE(succeeds(weft::apply_delta(replica, delta))) << frame;
        ASSERT_TRUE(alike(server, replica)) << frame;
        for (const Entity entity : order_of(server)) {
            ASSERT_EQ(listed(replica.children(entity)), listed(server.children(entity)));
            ASSERT_EQ(listed(replica.targets<Owes>(entity)), listed(server.targets<Owes>(entity)));
        }
        churn(server, frame, 80);
        if (frame % 8 == 0) server.compact();
    }
}

TEST(Delta, HoldsOnlyWhatChangedAndTellsListeners) {
    World server = blank();
    server.spawn_n(3000, Position{}, Health{});
    World replica = blank();
    weft::Snapshot base;
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
    std::vector<Entity> changed;
    replica.component<Health>().on_change([&](Entity entity) { changed.push_back(entity); });

    server.set(Entity{7, 1}, Health{1});
    server.set(Entity{8, 1}, Health{});
    const Buffer delta = next_delta(server, base);
    EXPECT_LT(delta.size(), 120U);
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, delta)));
    EXPECT_EQ(changed, (std::vector{Entity{7, 1}}));
}

TEST(Delta, IsRefusedOnTheWrongBase) {
    World server = full();
    World replica = blank();
    weft::Snapshot base;
    const Buffer first = next_delta(server, base);
    advance(server);
    const Buffer second = next_delta(server, base);

    EXPECT_THAT(weft::apply_delta(replica, second).message(), HasSubstr("another base"));
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, first)));
    EXPECT_THAT(weft::apply_delta(replica, first).message(), HasSubstr("another base"));
    EXPECT_TRUE(alike(replica, full()));
    replica.get_mut<Boss>(Entity{6, 1}).title = "Impostor";
    EXPECT_THAT(weft::apply_delta(replica, second).message(), HasSubstr("another base"));
}

TEST(Delta, SurvivesALossyLinkWithOneUnderWayAtATime) {
    World server = full();
    World replica = blank();
    weft::Snapshot base;
    Buffer delta = next_delta(server, base);
    int number = 1;
    int applied = 0;
    for (int frame = 0; frame < 60; ++frame) {
        if (frame < 40) server.spawn(Position{1, 1});
        if (frame % 3 == 0) continue;  // The delta is lost.
        if (std::exchange(applied, number) != number) {
            ASSERT_TRUE(succeeds(weft::apply_delta(replica, delta)));
        }
        if (frame % 4 == 0) continue;  // The acknowledgement is.
        delta = next_delta(server, base);
        ++number;
    }
    EXPECT_TRUE(alike(replica, server));
}

TEST(Delta, LeavesAloneWhatItDoesNotCover) {
    World server = blank();
    const Entity unit = server.spawn(Position{1, 1}, Health{});
    server.spawn_at(Entity{5000, 1}, Position{});
    const weft::DeltaOptions options{
        .components = {server.component<Position>().id(), server.component<Boss>().id()},
        .end_index = 1000};
    World replica;
    replica.component<Position>();
    replica.set_id_range(1000, 2000);
    const Entity cursor = replica.spawn(Position{7, 7});
    weft::Snapshot base;
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base, options))));

    replica.set(unit, Sprite{3});
    server.set(unit, Position{2, 2});
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base, options))));
    EXPECT_EQ(replica.size(), 2U);
    EXPECT_EQ(replica.get<Position>(unit).x, 2);
    EXPECT_EQ(replica.get<Position>(cursor).x, 7);
    EXPECT_TRUE(replica.has<Sprite>(unit) && !replica.has<Health>(unit));

    server.set(unit, Boss{});
    EXPECT_THAT(weft::apply_delta(replica, next_delta(server, base, options)).message(),
                HasSubstr("'Boss' is not known"));
}

TEST(Delta, CanTurnAHierarchyUpsideDownAndReuseAnIndex) {
    World server = blank();
    const Entity top = server.spawn();
    const Entity middle = server.spawn();
    const Entity bottom = server.spawn();
    server.add<weft::ChildOf>(middle, top);
    server.add<weft::ChildOf>(bottom, middle);
    World replica = blank();
    weft::Snapshot base;
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));

    server.remove<weft::ChildOf>(bottom, middle);
    server.add<weft::ChildOf>(middle, bottom);
    server.destroy(top);
    server.add<weft::ChildOf>(bottom, server.spawn());
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
    EXPECT_TRUE(alike(server, replica));
}

TEST(Delta, SurvivesAListenerThatDestroysWhatItSets) {
    World server = full();
    World replica = blank();
    replica.component<Health>().on_add([&](Entity entity) { replica.destroy(entity); });
    weft::Snapshot base;
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
    replica.validate();
    EXPECT_FALSE(replica.lookup("ship"));
    EXPECT_TRUE(replica.has<Boss>(Entity{6, 1}));
}

TEST(Delta, IsCompleteBeforeAListenersExceptionPropagates) {
    World server = full();
    World replica = blank();
    int calls = 0;
    const auto fail = [&](Entity) { throw ++calls; };
    replica.component<Health>().on_add(fail);
    const weft::ScopedConnection removals = replica.component<Health>().on_remove(fail);
    replica.component<weft::ChildOf>().on_add(fail);
    weft::Snapshot base;
    for (unsigned frame = 0; frame < 4; ++frame) {
        calls = 0;
        try {
            EXPECT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
            ADD_FAILURE() << "Nothing was thrown in frame " << frame;
        } catch (int call) {
            EXPECT_EQ(call, 1);
        }
        ASSERT_TRUE(alike(server, replica)) << frame;
        churn(server, frame, 80);
    }
}

TEST(Delta, ThatTheReplicaCannotFollowIsRefusedWhole) {
    World server = blank();
    const Entity first = server.spawn();
    const Entity second = server.spawn();
    const weft::DeltaOptions only_first{.end_index = 1};
    World replica = blank(false, {.max_generation = 1});
    weft::Snapshot base;
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, next_delta(server, base))));
    replica.add<weft::ChildOf>(second, first);
    const Buffer before = saved(replica);

    Buffer delta;
    server.add<weft::ChildOf>(first, second);
    ASSERT_TRUE(succeeds(weft::make_delta(server, base, delta, only_first)));
    EXPECT_THAT(weft::apply_delta(replica, delta).message(), HasSubstr("its own ancestor"));
    server.destroy(first);
    server.spawn();
    ASSERT_TRUE(succeeds(weft::make_delta(server, base, delta, only_first)));
    EXPECT_THAT(weft::apply_delta(replica, delta).message(), HasSubstr("max_generation"));
    EXPECT_EQ(saved(replica), before);
}

}  // namespace
}  // namespace sample
