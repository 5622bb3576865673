#include "link.hpp"
#include "support/expect.hpp"

namespace net_test {
namespace {

using weft::ChildOf;
using weft::Departure;
using weft::Entity;

/// Gives each entity a packet of its own.
Cargo ballast(char filling) { return {std::string(700, filling), {}}; }

TEST(Replica, TellsLeavingFromDyingAndCanKeepWhatLeft) {
    Link link;
    const Entity tower = link.server.spawn(Health{1}, Burning{});
    const Entity scout = link.server.spawn(Health{2}, Burning{});
    link.feed.set_interest(link.server.query<>().with<Burning>());
    ASSERT_TRUE(link.settle());
    const Entity remembered = link.local(tower);
    std::vector<std::pair<int, Departure>> heard;
    link.replica.on_departure([&](Entity local, Departure why) {
        heard.emplace_back(link.client.get<Health>(local).points, why);
        if (why == Departure::left) link.client.remove<weft::Replicated>(local);
        EXPECT_ERROR(locked, link.replica.reconcile());
    });
    link.server.remove<Burning>(tower);
    link.server.destroy(scout);
    ASSERT_TRUE(link.settle());
    std::ranges::sort(heard);
    EXPECT_EQ(heard, (decltype(heard){{1, Departure::left}, {2, Departure::died}}));
    EXPECT_EQ(link.client.size(), 1U);
    EXPECT_TRUE(link.client.alive(remembered) && !link.local(tower));
}

TEST(Replica, AChildWaitsForItsParentAndIsBornWhole) {
    Link link;
    ASSERT_TRUE(link.settle());
    const Entity child = link.server.spawn(ballast('a'), Health{});
    const Entity parent = link.server.spawn(ballast('b'));
    link.server.add<ChildOf>(child, parent);
    link.feed.set_interest(std::array{child});
    int heard = 0;
    const auto expect_whole = [&](Entity local) {
        EXPECT_EQ(link.replica.to_server(local), child);
        EXPECT_TRUE(link.client.has<Cargo>(local) &&
                    link.client.parent(local) == link.local(parent));
        ++heard;
    };
    link.client.component<Health>().on_add(expect_whole);
    weft::Watch watch = link.client.query<const Health>().watch();
    watch.on_enter(expect_whole);
    const std::vector<Packet> packets = link.write();
    ASSERT_EQ(packets.size(), 2U);
    ASSERT_TRUE(link.replica.read(packets[0]));
    EXPECT_EQ(link.client.size(), 0U);
    ASSERT_TRUE(link.replica.read(packets[1]));
    EXPECT_EQ(heard, 2);
}

TEST(Replica, CarriesALongChainBothWays) {
    Link link;
    std::vector<Entity> chain(3000);
    link.server.spawn_n(std::span{chain}, Health{});
    for (std::size_t i = 1; i < chain.size(); ++i) link.server.add<ChildOf>(chain[i], chain[i - 1]);
    link.feed.set_interest(std::array{chain.back()});
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), chain.size());
    link.server.destroy(chain[0]);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), 0U);
}

TEST(Replica, LeavesTheClientsOwnAlone) {
    Link link;
    const Entity ship = link.server.spawn(Health{1}, Position{});
    link.server.set(ship, ship, Likes{1});
    ASSERT_TRUE(link.settle());
    const Entity marker = link.client.spawn(Position{});
    link.client.set(link.local(ship), marker, Likes{9});
    link.client.add<VisibleTo>(link.local(ship));
    const Entity copy = link.client.instantiate(link.local(ship));
    link.server.remove<Likes>(ship, ship);
    ASSERT_TRUE(link.settle());
    link.replica.reconcile();
    EXPECT_EQ(weft::test::listed(link.client.targets<Likes>(link.local(ship))),
              std::vector{marker});
    EXPECT_TRUE(link.client.has<VisibleTo>(link.local(ship)));
    EXPECT_TRUE(link.client.alive(copy) && !link.replica.to_server(copy));
}

TEST(Replica, AppliesAPacketWholeThoughAListenerThrows) {
    Link link;
    link.server.spawn_n(3, Health{});
    link.client.component<Health>().on_add([](Entity) { throw weft::test::Thrown{}; });
    EXPECT_TRUE(weft::test::throws([&] { link.tick(); }));
    EXPECT_EQ(link.client.size(), 3U);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), 3U);
}

TEST(Replica, TwoCanShareAWorldAndANewOneClearsUpAfterTheLast) {
    Link first;
    Link second;
    second.replica = weft::Replica{first.client, {.number = 1}};
    first.server.spawn(Health{1});
    second.server.spawn(Health{2});
    ASSERT_TRUE(first.settle() && second.settle());
    first.replica.reconcile();
    EXPECT_EQ(first.client.size(), 2U);
    first.replica = weft::Replica{first.client};
    first.feed = first.publisher.add_feed();
    ASSERT_TRUE(first.settle());
    EXPECT_EQ(first.client.size(), 2U);
}

TEST(Replica, SaysThatATypeHasChangedAndCanStillBeCleared) {
    Link link;
    const auto fuel_in = [](weft::World& world, weft::FieldType type) {
        return world.define(weft::ComponentSpec{.name = "Fuel", .fields = {{"litres", type}}});
    };
    const Entity fuel = fuel_in(link.server, weft::FieldType::f32);
    const Entity own_fuel = fuel_in(link.client, weft::FieldType::f32);
    link.publisher =
        weft::Publisher{link.server, {.components = {fuel, link.server.component<ChildOf>().id()}}};
    link.feed = link.publisher.add_feed();
    const Entity tank = link.server.spawn();
    link.server.add(tank, fuel);
    link.server.add<ChildOf>(tank, link.server.spawn());
    const std::vector<Packet> packets = link.write();
    ASSERT_TRUE(link.deliver(packets));
    link.client.destroy(own_fuel);
    fuel_in(link.client, weft::FieldType::f64);
    weft::test::expect_mentions(EXPECT_ERROR(unsupported, link.deliver(packets)),
                                {"Fuel.litres", "clear()"});
    link.replica.clear();
    EXPECT_EQ(link.client.size(), 0U);
    link.server.destroy(fuel);
    EXPECT_ERROR(unsupported, link.publisher.tick());
}

TEST(Prediction, AClientRunsAheadAndIsCorrected) {
    constexpr std::uint64_t lead = 4;
    Link link;
    const Entity ship = link.server.spawn(Position{});
    ASSERT_TRUE(link.settle());
    const Entity own = link.local(ship);
    link.replica.predict(own);
    const Entity camera = link.client.spawn(weft::Local{}, Position{});
    link.client.add<ChildOf>(camera, own);
    weft::History history{link.client, 16};
    const auto fly = [](weft::World& world, Entity entity) { ++world.get_mut<Position>(entity).x; };
    const auto advance = [&] {
        fly(link.client, own);
        history.capture();
    };
    history.capture();
    for (std::uint64_t frame = 1; frame <= lead; ++frame) advance();

    Entity rock;
    Entity own_rock;
    for (std::uint64_t tick = 1; tick <= 10; ++tick) {
        fly(link.server, ship);
        if (tick == 3) link.server.get_mut<Position>(ship).y = 5;
        if (tick == 4) rock = link.server.spawn(Health{1});
        if (tick == 8) link.server.destroy(rock);
        link.publisher.tick(tick);
        std::vector<Packet> packets(1);
        ASSERT_TRUE(link.feed.write(packets[0]) && link.deliver(packets));
        if (tick == 4) own_rock = link.local(rock);

        const auto present = static_cast<float>(history.frame());
        ASSERT_EQ(link.client.get<Position>(own).x, present);
        ASSERT_EQ(link.replica.latest<Position>(own), link.server.get<Position>(ship));
        ASSERT_EQ(link.replica.correction(), tick);
        link.client.set(camera, Position{present, 0});
        history.rewind(static_cast<std::size_t>(history.frame() - tick));
        ASSERT_FALSE(link.replica.correction());
        while (history.frame() < tick + lead) advance();
        ASSERT_EQ(link.client.get<Position>(own), (Position{present + 1, tick >= 3 ? 5.F : 0.F}));
        ASSERT_EQ(link.local(rock), tick >= 4 && tick < 8 ? own_rock : Entity{});
        ASSERT_EQ(link.client.size(), link.server.size() + 1);
        ASSERT_EQ(link.client.get<Position>(camera).x, present);
        ASSERT_EQ(link.client.parent(camera), own);
    }
}

TEST(Prediction, ReconcilingUndoesWhatTheClientDid) {
    Link link;
    const Entity ship = link.server.spawn(Position{1, 1}, Health{});
    const Entity rock = link.server.spawn(Health{2});
    link.server.set(ship, Aim{rock});
    ASSERT_TRUE(link.settle());
    link.client.destroy(link.local(rock));
    link.client.set(link.local(ship), Position{2, 2});
    link.client.add<Burning>(link.local(ship));
    link.server.set(rock, Health{3});
    ASSERT_TRUE(link.settle());
    EXPECT_FALSE(link.local(rock));
    link.client.component<Health>().on_change([](Entity) { ADD_FAILURE() << "None has changed."; });
    link.replica.reconcile();
    EXPECT_EQ(link.client.get<Health>(link.local(rock)).points, 3);
    EXPECT_EQ(link.client.get<Aim>(link.local(ship)).at, link.local(rock));
    EXPECT_EQ(link.client.get<Position>(link.local(ship)), (Position{1, 1}));
    EXPECT_FALSE(link.client.has<Burning>(link.local(ship)));
}

TEST(Prediction, ARewindDoesNotHideWhatHasLeftAndComeBackEnabled) {
    Link link;
    const Entity mine = link.server.spawn(Health{}, weft::Disabled{});
    ASSERT_TRUE(link.settle());
    weft::History history{link.client, 2};
    history.capture();
    link.server.clear(mine);
    ASSERT_TRUE(link.settle());
    link.server.add<Health>(mine);
    ASSERT_TRUE(link.settle());
    history.rewind();
    EXPECT_EQ(link.client.query<const Health>().first(), link.local(mine));
    EXPECT_EQ(link.client.size(), 1U);
}

TEST(Prediction, AnEarlySpawnBecomesTheServersEvenAfterAReplay) {
    Link link;
    link.replica = weft::Replica{link.client, {.match_by = ids<Aim>(link.client)}};
    const Entity rock = link.server.spawn(Health{});
    ASSERT_TRUE(link.settle());
    weft::History history{link.client, 2};
    history.capture();
    const auto shoot = [&] { return link.client.spawn(Aim{link.local(rock)}, Position{9, 9}); };
    link.client.spawn(weft::Local{}, Aim{link.local(rock)});
    const Entity early = shoot();
    const Entity stray = link.client.spawn(Aim{});
    const Entity shot = link.server.spawn(Aim{rock}, Position{1, 1});
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.local(shot), early);
    EXPECT_EQ(link.client.get<Position>(early), (Position{1, 1}));
    EXPECT_FALSE(link.replica.to_server(stray));

    history.rewind();
    const Entity again = shoot();
    link.server.set(shot, Position{2, 2});
    ASSERT_TRUE(link.settle());
    EXPECT_FALSE(link.client.alive(again));
    EXPECT_EQ(link.local(shot), early);
}

TEST(Prediction, OthersAreInterpolatedBetweenTheLastTwoStates) {
    Link link;
    link.replica =
        weft::Replica{link.client, {.interpolated = ids<Position, Health, Velocity>(link.client)}};
    const Entity ship = link.server.spawn(Position{0, 8}, Health{1}, Velocity{0, 0});
    ASSERT_TRUE(link.tick());
    const Entity own = link.local(ship);
    EXPECT_EQ(link.replica.interpolate<Position>(own, 0), (Position{0, 8}));
    for (int tick = 2; tick <= 4; ++tick) ASSERT_TRUE(link.tick());
    link.server.set(ship, Position{4, 0});
    link.server.set(ship, Health{2});
    link.server.set(ship, Velocity{8, 4});
    ASSERT_TRUE(link.tick());
    EXPECT_EQ(link.replica.interpolate<Position>(own, 0), (Position{0, 8}));
    EXPECT_EQ(link.replica.interpolate<Position>(own, 2), (Position{1, 6}));
    EXPECT_EQ(link.replica.interpolate<Position>(own, 9), (Position{4, 0}));
    EXPECT_EQ(link.replica.interpolate<Velocity>(own, 4), (Velocity{6, 3}));
    EXPECT_EQ(link.replica.interpolate<Health>(own, 4.9), Health{1});
    EXPECT_EQ(link.replica.interpolate<Health>(own, 5), Health{2});
    EXPECT_FALSE(link.replica.interpolate<Position>(link.client.spawn(), 2));
    EXPECT_ERROR(invalid_argument, link.replica.interpolate<Gold>(own, 2));
}

}  // namespace
}  // namespace net_test
