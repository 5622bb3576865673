#include "net/client.hpp"

#include <weft/value_files.hpp>

#include "net/messages.hpp"
#include "results.hpp"

namespace outpost {

Client::Client(Game& game, const LinkOptions& options)
    : world_(game.world), link_(Link::End::client, options) {}

bool Client::exchange() {
    while (const std::optional<Arrival> arrival = link_.receive()) {
        switch (arrival->kind) {
            case Arrival::Kind::hello: server_ = arrival->peer; break;
            case Arrival::Kind::packet: insist(replica_.read(arrival->bytes)); break;
            case Arrival::Kind::goodbye:
                if (server_ == nullptr) throw std::runtime_error{"the server does not answer"};
                if (replica_.last_tick() == 0)
                    throw std::runtime_error{"the server has no free seat"};
                return false;
        }
    }
    if (server_ != nullptr && replica_.write_ack(packet_))
        Link::send(server_, Channel::feed, packet_);
    return true;
}

void Client::send(const Order& order) {
    Request request{order.verb, {}, order.goal, order.kind};
    for (const weft::Entity unit : order.units)
        request.units.push_back(replica_.to_server(unit).bits());
    insist(weft::save_value(request, packet_));
    Link::send(server_, Channel::orders, packet_);
}

void Client::report(std::ostream& out, weft::Entity player) const {
    list_things(out, player, world_.query<const Position>(), world_,
                [&](weft::Entity thing) { return replica_.to_server(thing); });
}

}  // namespace outpost
