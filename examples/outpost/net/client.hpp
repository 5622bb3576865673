#pragma once

#include <ostream>

#include <weft/net.hpp>

#include "game.hpp"
#include "net/link.hpp"

namespace outpost {

/// Keeps a world equal to what a server lets this player see.
class Client {
public:
    Client(Game& game, const LinkOptions& options);

    /// Reads what has come, and acknowledges it. False once the server has gone. Throws if it never
    /// answered, had no seat, or sent what cannot be read.
    bool exchange();
    void send(const Order& order);
    /// Lists its part, as Server::report() does.
    void report(std::ostream& out, weft::Entity player) const;
    Link& link() { return link_; }

private:
    weft::World& world_;
    Link link_;
    weft::Replica replica_{world_};
    ENetPeer* server_ = nullptr;
    std::vector<std::byte> packet_;
};

}  // namespace outpost
