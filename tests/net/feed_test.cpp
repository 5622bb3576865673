#include <cmath>
#include <deque>
#include <thread>

#include <weft/prefab.hpp>

#include "link.hpp"
#include "support/expect.hpp"

namespace net_test {
namespace {

using weft::Entity;
using weft::test::expect_mentions;

struct Undescribed {
    int number;
};
struct Eats {};
WEFT_FIELDS(Eats);

std::size_t size_of(const std::vector<Packet>& packets) {
    std::size_t total = 0;
    for (const Packet& packet : packets) total += packet.size();
    return total;
}

TEST(Feed, SendsNothingForAWriteThatChangesNothing) {
    Link link;
    link.server.spawn_n(100, Position{1, 2}, Health{});
    ASSERT_TRUE(link.settle());
    link.server.query<Position>().each([](Position& /*at*/) {});
    link.server.compact();
    EXPECT_TRUE(link.write().empty());
    link.server.query<Position>().each([](Position& at) { ++at.x; });
    EXPECT_LT(size_of(link.write()), 100 * (sizeof(Position) + 1) + 20);
}

TEST(Feed, QuantisesEachFieldToItsOwnRange) {
    Link link;
    const std::vector<Entity> sent = ids<Position, Velocity>(link.server);
    link.publisher = weft::Publisher{
        link.server,
        {.components = sent,
         .quantised = {
             {sent[0], "x", -10, 10, 11}, {sent[0], "y", 0, 1, 2}, {sent[1], "", -1, 1, 32}}}};
    link.feed = link.publisher.add_feed();
    const Entity entity = link.server.spawn(Velocity{0.123456789, -1});
    const auto arrives = [&](Position value) {
        link.server.set(entity, value);
        EXPECT_TRUE(link.tick());
        return link.client.get<Position>(link.local(entity));
    };
    EXPECT_EQ(arrives({0, 0.4F}), (Position{0, 0.5F}));
    EXPECT_EQ(arrives({-1e30F, INFINITY}), (Position{-10, 1}));
    EXPECT_TRUE(std::isnan(arrives({NAN, 0}).x));
    EXPECT_NEAR(arrives({3.3F, 0}).x, 3.3F, 10.0 / 2046);
    EXPECT_NEAR(link.client.read<Velocity>(link.local(entity)).x, 0.123456789, 1e-9);
    link.server.set(entity, Position{3.3001F, 0});
    EXPECT_TRUE(link.write().empty());
}

TEST(Feed, SharesASlowLinkByPriorityAndStarvesNoOne) {
    Link link;
    std::vector<Entity> entities(300);
    link.server.spawn_n(std::span{entities}, Position{});
    link.feed = link.publisher.add_feed({.packet_bytes = 400, .bytes_per_tick = 400});
    const float priorities[] = {4, 1, NAN};
    const auto kind_of = [&](Entity entity) { return (entity.index() - entities[0].index()) % 3; };
    link.feed.set_priority([&](Entity entity) { return priorities[kind_of(entity)]; });
    ASSERT_TRUE(link.settle());
    int updates[3] = {};
    link.client.component<Position>().on_change(
        [&](Entity local) { ++updates[kind_of(link.replica.to_server(local))]; });
    for (int tick = 0; tick < 200; ++tick) {
        link.server.query<Position>().each([](Position& at) { ++at.x; });
        const std::vector<Packet> packets = link.write();
        ASSERT_LE(size_of(packets), 400U);
        ASSERT_TRUE(link.deliver(packets));
    }
    EXPECT_NEAR(updates[0], 4 * updates[1], updates[1]);
    EXPECT_GT(updates[0] + updates[1], 200 * 38);

    link.feed.set_priority([&](Entity entity) { return entity == entities[0] ? 0.01F : 1.F; });
    ASSERT_TRUE(link.settle());
    const float before = link.client.get<Position>(link.local(entities[0])).x;
    for (int tick = 0; link.client.get<Position>(link.local(entities[0])).x == before; ++tick) {
        ASSERT_LT(tick, 1500);
        link.server.query<Position>().each([](Position& at) { ++at.x; });
        ASSERT_TRUE(link.tick());
    }
}

TEST(Feed, AClientThatNeverAnswersCostsBoundedMemory) {
    Link link;
    link.feed.set_interest(link.server.query<>().with<Health>());
    const auto churn = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            link.server.clear();
            link.server.spawn_n(20, Health{tick});
            link.write();
        }
        return link.feed.stats().memory + link.publisher.bytes();
    };
    const std::size_t memory = churn(1100);
    EXPECT_LE(churn(1100), memory);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), 20U);
}

TEST(Feed, AFeedThatIsNeverWrittenCostsBoundedMemory) {
    Link link;
    link.feed.set_interest(link.server.query<>().with<Health>());
    const auto churn = [&] {
        for (int tick = 0; tick < 100; ++tick) {
            link.server.clear();
            link.server.spawn_n(20, Health{tick});
            link.publisher.tick();
        }
        return link.feed.stats().memory + link.publisher.bytes();
    };
    const std::size_t memory = churn();
    EXPECT_LE(churn(), memory);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), 20U);
}

TEST(Feed, SettlesOverALinkThatIsSlowerThanItsWindow) {
    Link link;
    link.feed = link.publisher.add_feed({.packet_bytes = 128});
    link.server.spawn_n(600, Cargo{std::string(300, 'x'), {}});
    link.server.spawn_n(3000, Cargo{std::string(60, 'y'), {}});
    std::deque<std::vector<Packet>> under_way(40);
    for (int tick = 0; tick == 0 || !link.feed.settled(); ++tick) {
        ASSERT_LT(tick, 2500);
        under_way.push_back(link.write());
        ASSERT_TRUE(link.deliver(under_way.front()));
        under_way.pop_front();
    }
    EXPECT_EQ(link.client.size(), 3600U);
    EXPECT_NEAR(link.feed.stats().round_trip, 40, 5);
}

TEST(Feed, ALargeValueDoesNotHoldUpTheRestAndIsNotSentAgainWithThem) {
    Link link;
    link.feed.set_bytes_per_tick(2400);
    const Entity barge = link.server.spawn(Cargo{"", std::vector(10'000, 3)}, Health{});
    const Entity scout = link.server.spawn(Health{});
    for (int tick = 1; tick <= 5; ++tick) {
        link.server.set(scout, Health{tick});
        ASSERT_TRUE(link.tick());
    }
    EXPECT_FALSE(link.local(barge));
    EXPECT_GE(link.client.get<Health>(link.local(scout)).points, 4);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.get<Cargo>(link.local(barge)), link.server.get<Cargo>(barge));
    link.server.set(barge, Health{1});
    EXPECT_LT(size_of(link.write()), 30U);
}

TEST(Feed, TellsNoOneElseOfAChangeToAnOwnersComponent) {
    Link link;
    const Entity miser = link.server.spawn(Gold{1}, Health{});
    ASSERT_TRUE(link.settle());
    link.server.set(miser, Gold{2});
    EXPECT_TRUE(link.write().empty());
    link.feed.set_owned(link.server.query<>().with<Gold>());
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.get<Gold>(link.local(miser)).coins, 2);
}

TEST(Feed, KeepsWhatIsHiddenHidden) {
    Link link;
    link.publisher = weft::Publisher{link.server, {.components = ids<Health>(link.server)}};
    link.feed = link.publisher.add_feed();
    const Entity part = link.server.spawn(Health{});
    link.server.add<weft::ChildOf>(part, link.server.spawn(weft::Prefab{}));
    link.server.spawn(Health{}, weft::Disabled{});
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), 2U);
    EXPECT_EQ(link.client.query<const Health>().count(), 0U);
    link.server.remove<weft::ChildOf>(part, weft::any);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.query<const Health>().count(), 1U);
}

TEST(Feed, SendsPairsOfTwoTypesAndComponentsDefinedAtRunTime) {
    Link link;
    const weft::ComponentSpec spec{.name = "Fuel", .fields = {{"litres", weft::FieldType::f32}}};
    const Entity fuel = link.server.define(spec);
    const Entity own_fuel = link.client.define(spec);
    link.client.component<Eats>();
    std::vector<Entity> sent = ids<Eats, Gold>(link.server);
    sent.push_back(fuel);
    link.publisher = weft::Publisher{link.server, {.components = sent}};
    link.feed = link.publisher.add_feed();
    const Entity dragon = link.server.spawn(weft::Pair<Eats, Gold>{{4}});
    const float litres = 2.5F;
    link.server.set_raw(dragon, fuel, &litres);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ((link.client.get<weft::Pair<Eats, Gold>>(link.local(dragon)).coins), 4);
    EXPECT_EQ(*static_cast<const float*>(link.client.get_raw(link.local(dragon), own_fuel)), 2.5F);

    link.server.add<weft::Pair<Eats, Health>>(dragon);
    expect_mentions(EXPECT_ERROR(unsupported, link.publisher.tick()), {"Health", "not sent"});
    link.server.remove<weft::Pair<Eats, Health>>(dragon);
    link.server.remove<weft::Pair<Eats, Gold>>(dragon);
    ASSERT_TRUE(link.settle());
    EXPECT_FALSE((link.client.has<weft::Pair<Eats, Gold>>(link.local(dragon))));
}

TEST(Feed, SendsLinkedInstancesWithTheirPrefabs) {
    Link link;
    link.server.component<Gold>().shared();
    link.client.component<weft::InstanceOf>();
    link.publisher = weft::Publisher{
        link.server,
        {.components = ids<Health, Gold, weft::InstanceOf, weft::ChildOf>(link.server)}};
    link.feed = link.publisher.add_feed();
    const Entity kind = link.server.spawn(weft::Prefab{}, Health{5}, Gold{7});
    link.server.add<weft::ChildOf>(link.server.spawn(Health{1}), kind);
    const Entity orc = weft::instantiate_linked(link.server, kind);
    link.feed.set_interest(link.server.query<>().with<Health>());
    link.feed.set_interest(link.server.query<>().with<weft::Prefab>(), 1);
    link.server.get_mut<Health>(kind).points = 6;
    ASSERT_TRUE(link.settle());
    weft::propagate(link.server, kind);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.query<const Health>().count(), 2U);
    EXPECT_EQ(link.client.get<Health>(link.local(orc)).points, 6);
    EXPECT_EQ(
        weft::inherited_from(link.client, link.local(orc), link.client.component<Gold>().id()),
        link.local(kind));
    link.server.destroy(kind);
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.get<Gold>(link.local(orc)).coins, 7);
}

TEST(Feed, WritesTheSameOnSeveralThreads) {
    weft::World server;
    const Space space{server, 10};
    for (int i = 0; i < 400; ++i) server.spawn(Position{static_cast<float>(i), 0});
    weft::Publisher publisher{server, all_types(server)};
    std::vector<weft::Feed> feeds(6);
    std::vector<std::vector<Packet>> written(feeds.size());
    for (weft::Feed& feed : feeds) feed = publisher.add_feed({.stream = 1});
    for (int tick = 0; tick < 10; ++tick) {
        server.query<Position>().each([](Position& at) { at.x += 7; });
        publisher.tick();
        const auto serve = [&](std::size_t n) {
            feeds[n].set_interest(space, {tick * 3, -1}, {tick * 3 + 200, 1});
            for (Packet packet; feeds[n].write(packet);) written[n].push_back(packet);
        };
        std::vector<std::thread> threads;
        for (std::size_t n = 1; n < feeds.size(); ++n) threads.emplace_back(serve, n);
        for (std::thread& thread : threads) thread.join();
        serve(0);
    }
    EXPECT_GT(written[0].size(), 10U);
    for (const std::vector<Packet>& packets : written) EXPECT_EQ(packets, written[0]);
}

TEST(Feed, NamesEachMistake) {
    Link link;
    const Entity position = link.server.component<Position>().id();
    const auto refusal = [&](const weft::PublisherOptions& options) {
        return EXPECT_ERROR(invalid_argument, weft::Publisher(link.server, options));
    };
    expect_mentions(refusal({}), {"nothing to send"});
    expect_mentions(refusal({.components = ids<Undescribed>(link.server)}), {"WEFT_FIELDS"});
    expect_mentions(refusal({.components = {link.server.spawn()}}), {"not a component"});
    expect_mentions(refusal({.components = ids<weft::Local>(link.server)}), {"cannot be sent"});
    expect_mentions(refusal({.owner_only = ids<weft::ChildOf>(link.server)}), {"owner_only"});
    expect_mentions(refusal({.components = {position}, .quantised = {{position, "z"}}}),
                    {"Position.z"});
    expect_mentions(refusal({.components = {position}, .quantised = {{position, "x", 1, 1}}}),
                    {"bounds"});
    EXPECT_ERROR(invalid_argument, link.publisher.add_feed({.packet_bytes = 127}));
    EXPECT_ERROR(invalid_argument, link.feed.set_bytes_per_tick(1199));
    EXPECT_ERROR(invalid_argument, link.feed.set_interest(link.server.query<>(), 7));
    EXPECT_ERROR(invalid_argument, link.feed.set_interest(link.client.query<>()));
    EXPECT_ERROR(invalid_argument, link.feed.set_interest(Space{link.client, 1}, {0, 0}, 1));
    EXPECT_ERROR(invalid_argument, weft::Feed{}.stats());
    link.server.query<>().each([&](Entity) { EXPECT_ERROR(locked, link.publisher.tick()); });
}

TEST(Feed, FollowsAMovedWorldAndOutlivesIt) {
    Link link;
    link.feed.set_interest(link.server.query<>().with<Health>());
    link.feed.set_interest(Space{link.server, 1}, {0, 0}, 1, 1);
    {
        weft::World moved = std::move(link.server);
        const weft::World moved_client = std::move(link.client);
        moved.spawn(Health{});
        ASSERT_TRUE(link.settle());
        EXPECT_EQ(moved_client.size(), 1U);
    }
    Packet packet;
    EXPECT_ERROR(invalid_argument, link.publisher.tick());
    EXPECT_ERROR(invalid_argument, link.feed.write(packet));
    EXPECT_ERROR(invalid_argument, link.replica.read(packet));
}

}  // namespace
}  // namespace net_test
