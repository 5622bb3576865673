#include <cstdlib>
#include <fstream>
#include <iterator>

#include "recording.hpp"
#include "support/expect.hpp"

namespace older {
struct Health {
    int points;
};
WEFT_FIELDS(Health, points);
}  // namespace older
namespace wider {
struct Health {
    double points;
    bool shielded;
};
WEFT_FIELDS(Health, points, shielded);
}  // namespace wider
namespace reordered {
struct Health {
    bool shielded;
    int points;
};
WEFT_FIELDS(Health, shielded, points);
}  // namespace reordered

namespace net_test {
namespace {

using weft::test::expect_mentions;

Packet golden(const std::string& name) {
    std::ifstream file{WEFT_NET_TESTS "/golden/" + name, std::ios::binary};
    const std::string text{std::istreambuf_iterator{file}, {}};
    const auto bytes = std::as_bytes(std::span{text});
    return {bytes.begin(), bytes.end()};
}

TEST(Format, PacketsOfVersionOneAreStillRead) {
    const Session names;
    weft::World world = client_world();
    weft::Replica replica{world};
    for (const Packet& packet : parted(golden("feed/v1.packets")))
        ASSERT_TRUE(replica.read(packet));
    const weft::Entity ship = replica.to_local(names.ship);
    const weft::Entity turret = replica.to_local(names.turret);
    ASSERT_EQ(world.size(), 2U);
    EXPECT_EQ(world.get<Position>(ship), (Position{2, 2}));
    EXPECT_EQ(world.get<Health>(ship), (Health{90, true}));
    EXPECT_EQ(world.get<Gold>(ship).coins, 5);
    EXPECT_EQ(world.get<Cargo>(ship), (Cargo{"ore", std::vector(100, 7)}));
    EXPECT_EQ(world.get<Aim>(turret).at, ship);
    EXPECT_EQ(world.parent(turret), ship);
    EXPECT_TRUE(world.has<Allied>(turret, ship) && !world.has<Burning>(turret));
    EXPECT_EQ(world.resource<Score>().points, 11);
    EXPECT_EQ(replica.last_tick(), 4U);
}

TEST(Format, TheSameSessionWritesTheSamePackets) {
    Session session;
    weft::World world = client_world();
    weft::Replica replica{world};
    std::vector<Packet> sent;
    std::vector<Packet> acks(Session::steps);
    for (int step = 0; step < Session::steps; ++step) {
        for (const Packet& packet : session.step(step))
            ASSERT_TRUE(replica.read(sent.emplace_back(packet)));
        Packet& ack = acks[static_cast<std::size_t>(step)];
        ASSERT_TRUE(replica.write_ack(ack) && session.feed.read_ack(ack));
    }
    for (const auto& [name, bytes] :
         {std::pair{"feed", joined(sent)}, std::pair{"ack", joined(acks)}}) {
        if (bytes == golden(name + std::string{"/v1.packets"})) continue;
        std::ofstream{name + std::string{".packets"}, std::ios::binary}
            << std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
        ADD_FAILURE() << "They differ from the golden ones, and are in " << name << ".packets.";
    }
}

TEST(Format, ADamagedPacketIsRefusedAndChangesNothing) {
    Link link;
    ASSERT_TRUE(link.settle());
    link.server.spawn(Health{1});
    const Packet sound = link.write().at(0);
    for (std::size_t at = 0; at < sound.size(); ++at) {
        Packet packet = sound;
        packet[at] ^= std::byte{4};
        EXPECT_FALSE(link.replica.read(packet));
        EXPECT_FALSE(link.replica.read(std::span{sound}.first(at)));
    }
    Packet later = sound;
    later[0] = std::byte{0xB2};
    expect_mentions(link.replica.read(later).message(), {"version 2"});
    // The last value is a bool.
    Packet wrong = sound;
    wrong[wrong.size() - 5] = std::byte{2};
    reseal(wrong);
    expect_mentions(link.replica.read(wrong).message(), {"bool"});
    EXPECT_EQ(link.client.size(), 0U);
    EXPECT_TRUE(link.replica.read(sound));
    EXPECT_EQ(link.client.size(), 1U);
}

TEST(Format, APacketForSomeoneElseIsRefusedWithTheReason) {
    Link link;
    link.server.spawn(Health{1});
    ASSERT_TRUE(link.settle());
    weft::Feed other = link.publisher.add_feed();
    Packet packet;
    ASSERT_TRUE(other.write(packet));
    expect_mentions(link.replica.read(packet).message(), {"another feed", "clear()"});
    expect_mentions(other.read_ack(packet).message(), {"Replica::read()"});
    link.replica.write_ack(packet);
    expect_mentions(other.read_ack(packet).message(), {"another feed"});
    expect_mentions(link.replica.read(packet).message(), {"Feed::read_ack()"});
    packet[3] = std::byte{99};
    reseal(packet);
    expect_mentions(link.feed.read_ack(packet).message(), {"never sent"});

    link.server.spawn(Health{2});
    link.replica.clear();
    EXPECT_EQ(link.client.size(), 0U);
    expect_mentions(link.deliver(link.write()).message(), {"served another replica"});
    link.feed = link.publisher.add_feed();
    ASSERT_TRUE(link.settle());
    EXPECT_EQ(link.client.size(), 2U);
}

/// What each side is told when a client with `Own` meets a server with `Served`.
template <class Served, class Own> std::string meeting(weft::World& client) {
    weft::World server;
    server.spawn(Served{}, Position{});
    server.query<Served>().each([](Served& health) { health.points = 7; });
    weft::Publisher publisher{server, {.components = ids<Served>(server)}};
    weft::Feed feed = publisher.add_feed();
    client.component<Own>();
    weft::Replica replica{client};
    publisher.tick();
    std::string told;
    Packet packet;
    while (feed.write(packet)) told = replica.read(packet).message();
    replica.write_ack(packet);
    const std::string server_told = feed.read_ack(packet).message();
    EXPECT_EQ(server_told.empty(), told.empty());
    EXPECT_TRUE(told.empty() || server_told.ends_with(told.substr(told.find(' '))));
    return told;
}

TEST(Format, PeersWithDifferentFieldsAreToldByName) {
    weft::World worlds[5];
    expect_mentions(meeting<Health, older::Health>(worlds[0]), {"server has", "Health.shielded"});
    expect_mentions(meeting<older::Health, Health>(worlds[1]), {"client has", "Health.shielded"});
    expect_mentions(meeting<Health, wider::Health>(worlds[2]), {"Health.points", "i32", "f64"});
    expect_mentions(meeting<Health, Gold>(worlds[3]), {"Health", "does not know"});
    EXPECT_EQ((meeting<Health, reordered::Health>(worlds[4])), "");
    EXPECT_EQ(worlds[4].get<reordered::Health>(worlds[4].query<>().first()).points, 7);
}

TEST(Format, AServerCannotMakeAReplicaHoldMoreThanItsLimits) {
    const auto refusal = [](const weft::ReplicaOptions& limits, std::size_t count,
                            std::size_t items) {
        Link link;
        link.replica = weft::Replica{link.client, limits};
        link.server.spawn_n(count, Cargo{"", std::vector(items, 1)});
        const std::string message = link.deliver(link.write()).message();
        EXPECT_LT(link.replica.bytes(), 60'000U);
        return message;
    };
    expect_mentions(refusal({.max_entities = 10}, 11, 0), {"max_entities"});
    EXPECT_EQ(refusal({.max_entities = 10}, 10, 0), "");
    expect_mentions(refusal({.max_entity_bytes = 2000}, 1, 1000), {"max_entity_bytes"});
    expect_mentions(refusal({.max_memory = 30'000}, 1, 100'000), {"max_memory"});
    expect_mentions(refusal({.max_memory = 30'000}, 500, 50), {"max_memory"});
}

}  // namespace
}  // namespace net_test
