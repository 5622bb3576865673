#include "rules/rules.hpp"

namespace outpost {
namespace {

bool is_on_map(Position at) {
    return at.x >= 0 && at.x <= map_side && at.y >= 0 && at.y <= map_side;
}

void march(weft::World& world, const Order& order) {
    if (!is_on_map(order.goal)) return;
    const weft::Entity squad = world.spawn(Squad{order.goal});
    world.add<weft::ChildOf>(squad, order.player);
    for (const weft::Entity unit : order.units) {
        if (!world.has<Legs>(unit) || !world.has<OwnedBy>(unit, order.player)) continue;
        world.add<InSquad>(unit, squad);
        world.remove<Attacking>(unit);
        world.remove<Mining>(unit);
    }
}

void train(weft::World& world, const Order& order) {
    const weft::Entity kind = world.find_prefab(order.kind);
    const weft::Entity keep =
        world.query<>().with<Keep, Position>().with<OwnedBy>(order.player).first();
    const Cost* cost = world.find<Cost>(kind);
    Treasury& treasury = world.get_mut<Treasury>(order.player);
    if (!keep || cost == nullptr || cost->gold > treasury.gold) return;

    treasury.gold -= cost->gold;
    const Position door = world.get<Position>(keep);
    const auto place_in_row = static_cast<float>(world.children(order.player).size() % 7);
    const weft::Entity unit = weft::instantiate_linked(
        world, kind, Position{door.x + 18 * (place_in_row - 3), door.y + 56});
    world.add<weft::ChildOf>(unit, order.player);
    world.add<OwnedBy>(unit, order.player);
}

}  // namespace

void add_orders(const Rules& rules) {
    // Orders that are given during a pause wait in the inbox.
    const auto obey = [](weft::Inbox<Order> orders, weft::World& world) {
        for (const Order& order : orders) {
            if (!world.has<Treasury>(order.player)) continue;
            if (order.verb == Order::Verb::march) march(world, order);
            if (order.verb == Order::Verb::train) train(world, order);
        }
    };
    rules.group.add(rules.schedule.run(weft::phase::input, "obey orders", obey));

    const weft::Join empty_squads =
        weft::Join{rules.world}.with<Squad>().without<InSquad>(weft::any, "this");
    rules.group.add(rules.schedule.each(
        weft::phase::gameplay, "disband", empty_squads,
        [](weft::Entity squad, weft::Commands& commands) { commands.destroy(squad); }));
}

}  // namespace outpost
