#pragma once

#include <functional>
#include <ostream>

#include "components.hpp"

namespace outpost {

/// An Order on the wire. The server knows whose it is. Its units are the server's handles.
struct Request {
    Order::Verb verb = Order::Verb::march;
    std::vector<std::uint64_t> units;
    Position goal;
    std::string kind;
};
WEFT_FIELDS(Request, verb, units, goal, kind);

/// Writes a line for each of the things, in terms that are the same at both ends of a link.
void list_things(std::ostream& out, weft::Entity player, const weft::Query<const Position>& things,
                 const weft::World& world,
                 const std::function<weft::Entity(weft::Entity)>& to_server);

}  // namespace outpost
