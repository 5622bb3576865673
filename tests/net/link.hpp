#pragma once

// The types that the tests send, and a server and a client with a perfect link between them.

#include <array>
#include <string>
#include <vector>

#include <weft/net.hpp>

namespace net_test {

struct Position {
    float x = 0, y = 0;
    bool operator==(const Position&) const = default;
};
struct Health {
    int points = 0;
    bool shielded = false;
    bool operator==(const Health&) const = default;
};
/// Has the `fields` layout.
struct Velocity {
    double x = 0;
    float y = 0;
    bool operator==(const Velocity&) const = default;
};
/// Has the `sparse` layout.
struct Cargo {
    std::string label;
    std::vector<int> items;
    bool operator==(const Cargo&) const = default;
};
struct Aim {
    weft::Entity at;
};
struct Gold {
    int coins = 0;
    bool operator==(const Gold&) const = default;
};
struct Burning {};
struct Likes {
    int amount = 0;
};
struct Allied {};
struct Score {
    int points = 0;
    weft::Entity leader;
};
/// Never sent.
struct VisibleTo {};

WEFT_FIELDS(Position, x, y);
WEFT_FIELDS(Health, points, shielded);
WEFT_FIELDS(Velocity, x, y);
WEFT_FIELDS(Cargo, label, items);
WEFT_FIELDS(Aim, at);
WEFT_FIELDS(Gold, coins);
WEFT_FIELDS(Burning);
WEFT_FIELDS(Likes, amount);
WEFT_FIELDS(Allied);
WEFT_FIELDS(Score, points, leader);
WEFT_FIELDS(VisibleTo);

}  // namespace net_test

template <>
inline constexpr weft::Layout weft::layout_of<net_test::Velocity> = weft::Layout::fields;
template <> inline constexpr weft::Layout weft::layout_of<net_test::Cargo> = weft::Layout::sparse;

namespace net_test {

using Packet = std::vector<std::byte>;
using Space = weft::SpatialIndex<&Position::x, &Position::y>;

template <class... Ts> std::vector<weft::Entity> ids(weft::World& world) {
    return {world.component<Ts>().id()...};
}

/// Declares the types, and lists them all.
inline weft::PublisherOptions all_types(weft::World& world) {
    world.component<Allied>().symmetric();
    return {.components =
                ids<Position, Health, Velocity, Cargo, Aim, Burning, Likes, Allied, weft::ChildOf>(
                    world),
            .owner_only = ids<Gold>(world),
            .resources = ids<Score>(world)};
}

inline weft::World client_world() {
    weft::World world;
    // So that the two worlds agree on no id and no handle.
    world.component<VisibleTo>();
    world.set_id_range(1000, 0x1000000);
    all_types(world);
    return world;
}

struct Link {
    /// A tick's packets.
    std::vector<Packet> write() {
        publisher.tick();
        std::vector<Packet> packets;
        for (Packet packet; feed.write(packet);) packets.push_back(packet);
        return packets;
    }
    /// The first failure, if there is one.
    weft::Result deliver(const std::vector<Packet>& packets) {
        for (const Packet& packet : packets) {
            if (weft::Result result = replica.read(packet); !result) return result;
        }
        Packet ack;
        replica.write_ack(ack);
        return feed.read_ack(ack);
    }
    bool tick() { return static_cast<bool>(deliver(write())); }
    /// False unless all has arrived within some ticks.
    bool settle() {
        for (int i = 0; i < 200; ++i) {
            if (!tick()) return false;
            if (feed.settled()) return true;
        }
        return false;
    }
    [[nodiscard]] weft::Entity local(weft::Entity entity) const { return replica.to_local(entity); }

    weft::World server;
    weft::World client = client_world();
    weft::Publisher publisher{server, all_types(server)};
    weft::Feed feed = publisher.add_feed();
    weft::Replica replica{client};
};

}  // namespace net_test
