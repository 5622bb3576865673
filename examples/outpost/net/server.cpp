#include "net/server.hpp"

#include <iostream>

#include <weft/value_files.hpp>

#include "net/messages.hpp"

namespace outpost {
namespace {

constexpr weft::Limits request_limits{
    .max_bytes = 65536, .max_entities = 0, .max_memory = 1U << 20U};

template <class... Ts> std::vector<weft::Entity> ids(weft::World& world) {
    return {world.component<Ts>().id()...};
}

}  // namespace

Server::Server(Game& game, const LinkOptions& options)
    : world_(game.world),
      link_(Link::End::server, options),
      publisher_(
          world_,
          {.components = ids<Position, Sprite, Legs, Health, Weapon, Sight, Ore, Cost, Keep, Player,
                             Defeated, OwnedBy, AlliedWith, weft::InstanceOf, weft::Name>(world_),
           .owner_only = ids<Treasury>(world_)}) {}

void Server::exchange() {
    while (const std::optional<Arrival> arrival = link_.receive()) {
        const weft::Entity guest = guests_.find(arrival->peer);
        if (arrival->kind == Arrival::Kind::hello) {
            welcome(arrival->peer);
        } else if (guest) {
            hear(guest, *arrival);
        }
    }
    publisher_.tick();
    world_.query<Guest>().each([&](Guest& guest) {
        while (guest.feed.write(packet_)) Link::send(guest.peer, Channel::feed, packet_);
    });
}

void Server::welcome(ENetPeer* peer) {
    const weft::Entity player = free_seat(world_);
    if (!player) return enet_peer_disconnect(peer, 0);
    world_.remove<Computer>(player);

    // The fog of war is the interest: what a player cannot see never reaches its client.
    weft::Feed feed = publisher_.add_feed();
    feed.set_interest(world_.query<>().with<VisibleTo>(player), 0);
    feed.set_interest(world_.query<>().with<weft::Prefab>(), 1);
    feed.set_interest(world_.query<>().with<Player>(), 2);
    feed.set_owned(std::span{&player, 1});
    world_.spawn(weft::Local{}, Guest{peer, player, std::move(feed)});
    std::cout << world_.get<weft::Name>(player).value << " has joined\n" << std::flush;
}

void Server::hear(weft::Entity guest, const Arrival& arrival) {
    const weft::Entity player = world_.get<Guest>(guest).player;
    if (arrival.kind == Arrival::Kind::goodbye) {
        world_.add<Computer>(player);
        world_.destroy(guest);
        std::cout << world_.get<weft::Name>(player).value << " has left\n" << std::flush;
        return;
    }
    Request request;
    const weft::Result read =
        arrival.channel == Channel::feed
            ? world_.get_mut<Guest>(guest).feed.read_ack(arrival.bytes)
            : weft::load_value(request, arrival.bytes, {.limits = request_limits});
    if (!read) {
        std::cerr << "outpost: dropping a client: " << read.message() << '\n';
        enet_peer_disconnect(arrival.peer, 0);
    } else if (arrival.channel == Channel::orders) {
        Order order{player, request.verb, {}, request.goal, std::move(request.kind)};
        for (const std::uint64_t unit : request.units)
            order.units.push_back(weft::Entity::from_bits(unit));
        weft::send(world_, std::move(order));
    }
}

bool Server::settled() const {
    bool all = true;
    world_.query<const Guest>().each(
        [&](const Guest& guest) { all = all && guest.feed.settled(); });
    return all;
}

void Server::report(std::ostream& out) const {
    world_.query<const Guest>().each([&](const Guest& guest) {
        list_things(out, guest.player, world_.query<const Position>().with<VisibleTo>(guest.player),
                    world_, std::identity{});
    });
}

}  // namespace outpost
