#pragma once

#include <ostream>

#include <weft/net.hpp>

#include "game.hpp"
#include "net/link.hpp"

namespace outpost {

/// Seats each client as a player, and sends it what that player can see.
class Server {
public:
    Server(Game& game, const LinkOptions& options);

    /// Takes in guests, orders and acknowledgements, and sends what has changed.
    void exchange();
    /// Whether every client has all of its part.
    [[nodiscard]] bool settled() const;
    /// Lists each client's part.
    void report(std::ostream& out) const;
    Link& link() { return link_; }

private:
    struct Guest {
        ENetPeer* peer;
        weft::Entity player;
        weft::Feed feed;
    };

    void welcome(ENetPeer* peer);
    void hear(weft::Entity guest, const Arrival& arrival);

    weft::World& world_;
    Link link_;
    weft::Publisher publisher_;
    weft::Index<&Guest::peer> guests_{world_};
    std::vector<std::byte> packet_;
};

}  // namespace outpost
