#include "net/messages.hpp"

namespace outpost {

void list_things(std::ostream& out, weft::Entity player, const weft::Query<const Position>& things,
                 const weft::World& world,
                 const std::function<weft::Entity(weft::Entity)>& to_server) {
    const auto name = [&](weft::Entity entity) {
        const weft::Name* found = world.find<weft::Name>(entity);
        return found != nullptr ? found->value : "-";
    };
    out << std::hexfloat << name(player) << " has " << world.get<Treasury>(player).gold
        << " gold\n";
    things.each([&](weft::Entity thing, const Position& at) {
        const Health* health = world.find<Health>(thing);
        out << name(player) << " sees " << to_server(thing).bits() << ' '
            << name(world.target<weft::InstanceOf>(thing)) << " of "
            << name(world.target<OwnedBy>(thing)) << " at " << at.x << ' ' << at.y << " hurt "
            << (health != nullptr ? health->lost : 0) << '\n';
    });
}

}  // namespace outpost
