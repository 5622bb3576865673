#include "net/link.hpp"

#include <algorithm>
#include <stdexcept>

namespace outpost {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t max_peers = 8;
constexpr std::size_t channel_count = 2;
constexpr std::size_t max_packet_bytes = 65536;
constexpr std::size_t max_held = 4096;

// ENet's hook for datagrams is given no pointer of the caller's.
thread_local Link* being_serviced = nullptr;

ENetHost* open_host(Link::End end, const LinkOptions& options) {
    ENetAddress address{0, options.port};
    if (enet_initialize() != 0 || enet_address_set_host(&address, options.host.c_str()) != 0)
        throw std::runtime_error{"cannot find the host '" + options.host + "'"};
    const bool serves = end == Link::End::server;
    ENetHost* host =
        enet_host_create(serves ? &address : nullptr, serves ? max_peers : 1, channel_count, 0, 0);
    if (host == nullptr)
        throw std::runtime_error{"cannot use port " + std::to_string(options.port) + " of " +
                                 options.host};
    host->maximumPacketSize = max_packet_bytes;
    if (!serves) enet_host_connect(host, &address, channel_count, 0);
    return host;
}

}  // namespace

Link::Link(End end, const LinkOptions& options)
    : host_(open_host(end, options), enet_host_destroy),
      delay_(options.delay),
      lose_(options.loss) {
    host_->intercept = drop;
}

int Link::drop(ENetHost* /*host*/, ENetEvent* /*event*/) {
    return being_serviced->lose_(being_serviced->random_) ? 1 : 0;
}

bool Link::service(ENetEvent& event, std::uint32_t milliseconds) {
    being_serviced = this;
    return enet_host_service(host_.get(), &event, milliseconds) > 0;
}

std::optional<Arrival> Link::receive() {
    for (ENetEvent event; held_.size() < max_held && service(event, 0);) {
        Arrival arrival{.peer = event.peer, .due = Clock::now() + delay_};
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            const auto bytes =
                std::as_bytes(std::span{event.packet->data, event.packet->dataLength});
            arrival.channel = static_cast<Channel>(event.channelID);
            arrival.bytes.assign(bytes.begin(), bytes.end());
            enet_packet_destroy(event.packet);
        } else if (event.type == ENET_EVENT_TYPE_CONNECT) {
            arrival.kind = Arrival::Kind::hello;
            // A feed keeps to a budget of its own, so ENet need not drop its packets to slow it.
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 0, 0);
        } else {
            arrival.kind = Arrival::Kind::goodbye;
        }
        held_.push_back(std::move(arrival));
    }
    if (held_.empty() || held_.front().due > Clock::now()) return {};
    Arrival next = std::move(held_.front());
    held_.pop_front();
    return next;
}

void Link::send(ENetPeer* peer, Channel channel, std::span<const std::byte> bytes) {
    ENetPacket* packet = enet_packet_create(
        bytes.data(), bytes.size(),
        channel == Channel::orders ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != nullptr && enet_peer_send(peer, static_cast<enet_uint8>(channel), packet) != 0)
        enet_packet_destroy(packet);
}

void Link::close() {
    const std::span peers{host_->peers, host_->peerCount};
    for (ENetPeer& peer : peers) enet_peer_disconnect(&peer, 0);
    const auto gone = [](const ENetPeer& peer) {
        return peer.state == ENET_PEER_STATE_DISCONNECTED;
    };
    const auto deadline = Clock::now() + std::chrono::seconds{3};
    while (!std::ranges::all_of(peers, gone) && Clock::now() < deadline) {
        ENetEvent event;
        if (service(event, 10) && event.type == ENET_EVENT_TYPE_RECEIVE)
            enet_packet_destroy(event.packet);
    }
}

}  // namespace outpost
