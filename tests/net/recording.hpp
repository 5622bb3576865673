#pragma once

// A short session that uses every part of the format. The golden files hold its packets, and the
// fuzzers start from those.

#include "link.hpp"
#include "net/packet.hpp"

namespace net_test {

/// Packets as one string of bytes: each follows its size, in two bytes with the low one first.
inline Packet joined(const std::vector<Packet>& packets) {
    Packet bytes;
    for (const Packet& packet : packets) {
        bytes.push_back(static_cast<std::byte>(packet.size() % 256));
        bytes.push_back(static_cast<std::byte>(packet.size() / 256));
        bytes.insert(bytes.end(), packet.begin(), packet.end());
    }
    return bytes;
}

inline std::vector<Packet> parted(std::span<const std::byte> bytes) {
    std::vector<Packet> packets;
    while (bytes.size() >= 2) {
        const std::size_t stated =
            std::to_integer<std::size_t>(bytes[0]) + 256 * std::to_integer<std::size_t>(bytes[1]);
        const auto packet = bytes.subspan(2, std::min(stated, bytes.size() - 2));
        packets.emplace_back(packet.begin(), packet.end());
        bytes = bytes.subspan(2 + packet.size());
    }
    return packets;
}

/// Gives a packet that has been tampered with the right checksum.
inline void reseal(Packet& packet) {
    if (packet.size() > 4) weft::detail::net::end_packet(packet, &packet[packet.size() - 4]);
}

class Session {
public:
    static constexpr int steps = 4;

    Session() {
        weft::PublisherOptions options = all_types(server);
        options.quantised = {{server.component<Position>().id(), "x", -127, 127, 8}};
        publisher.emplace(server, options);
        feed = publisher->add_feed({.packet_bytes = 300, .stream = 777, .first_sequence = 0U - 3});
        feed.set_owned(std::array{ship});
        server.add<weft::ChildOf>(turret, ship);
        server.set(ship, rock, Likes{3});
        server.add<Allied>(ship, turret);
        server.set_resource(Score{10, ship});
    }

    /// Changes the world, and returns the packets of that tick.
    std::vector<Packet> step(int number) {
        if (number == 1) {
            server.query<Position>().each([](Position& at) { at.x += 1; });
            server.set(ship, Cargo{"ore", std::vector(100, 7)});
        } else if (number == 2) {
            server.remove<Burning>(turret);
            server.destroy(rock);
            server.resource_mut<Score>().points = 11;
        } else if (number == 3) {
            feed.set_interest(std::array{turret});
        }
        publisher->tick();
        std::vector<Packet> packets;
        for (Packet packet; feed.write(packet);) packets.push_back(packet);
        return packets;
    }

    weft::World server;
    const weft::Entity ship = server.spawn(Position{1, 2}, Health{90, true}, Gold{5});
    const weft::Entity rock = server.spawn(Position{3, 4}, Gold{6});
    const weft::Entity dust = server.spawn(Position{5, 6}, Velocity{0.25, 8});
    const weft::Entity turret = server.spawn(Aim{ship}, Burning{});
    std::optional<weft::Publisher> publisher;
    weft::Feed feed;
};

}  // namespace net_test
