#pragma once

// UDP through ENet, with as much loss and delay as is asked for.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <enet/enet.h>

namespace outpost {

struct LinkOptions {
    std::string host = "127.0.0.1";
    std::uint16_t port = 0;
    /// The share of arriving datagrams that is dropped.
    double loss = 0;
    /// How long each arrival is held back.
    std::chrono::milliseconds delay{0};
};

/// Feeds and their acknowledgements may be lost. Orders are sent until they arrive.
enum class Channel : std::uint8_t { feed, orders };

struct Arrival {
    enum class Kind : std::uint8_t { hello, packet, goodbye };

    Kind kind = Kind::packet;
    ENetPeer* peer = nullptr;
    Channel channel = Channel::feed;
    std::vector<std::byte> bytes{};
    std::chrono::steady_clock::time_point due{};
};

class Link {
public:
    enum class End : std::uint8_t { server, client };

    /// Listens at the address, or starts to connect to it. Throws if it cannot.
    Link(End end, const LinkOptions& options);

    /// The next that is due, if any. It does not wait.
    std::optional<Arrival> receive();
    static void send(ENetPeer* peer, Channel channel, std::span<const std::byte> bytes);
    /// Says goodbye to every peer, and waits a few seconds at most for them to hear.
    void close();
    [[nodiscard]] std::uint16_t port() const { return host_->address.port; }

private:
    static int ENET_CALLBACK drop(ENetHost* host, ENetEvent* event);
    bool service(ENetEvent& event, std::uint32_t milliseconds);

    std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_;
    std::chrono::milliseconds delay_;
    std::minstd_rand random_{std::random_device{}()};
    std::bernoulli_distribution lose_;
    std::deque<Arrival> held_;
};

}  // namespace outpost
