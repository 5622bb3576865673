// The computer plays as a person does: by sending orders.

#include "rules/rules.hpp"

namespace outpost {
namespace {

constexpr std::size_t enough_miners = 4;
constexpr std::size_t enough_to_raid = 9;

std::vector<weft::Entity> idle_fighters(const weft::World& world, weft::Entity player) {
    std::vector<weft::Entity> fighters;
    world.query<>()
        .with<Weapon, Legs>()
        .with<OwnedBy>(player)
        .without<InSquad, Attacking>()
        .collect(fighters);
    return fighters;
}

void recruit(weft::Entity player, const weft::World& world, weft::Outbox<Order> orders) {
    const auto own = world.query<>().with<OwnedBy>(player);
    const char* kind = own.with<Miner>().count() < enough_miners ? "worker"
                       : own.count() % 3 == 0                    ? "archer"
                                                                 : "soldier";
    orders.send({.player = player, .verb = Order::Verb::train, .kind = kind});
}

void raid(const weft::Match& match, const Position& keep, const weft::World& world,
          weft::Outbox<Order> orders) {
    std::vector<weft::Entity> army = idle_fighters(world, match.entity());
    if (army.size() >= enough_to_raid)
        orders.send({.player = match.entity(), .units = std::move(army), .goal = keep});
}

void rescue(weft::Entity player, const Position& keep, const weft::World& world,
            weft::Outbox<Order> orders) {
    orders.send({.player = player, .units = idle_fighters(world, player), .goal = keep});
}

}  // namespace

void add_computer(const Rules& rules) {
    weft::Schedule& schedule = rules.schedule;
    const weft::Join keeps = weft::Join{rules.world}
                                 .with<Computer>()
                                 .with<Keep>("keep")
                                 .with<OwnedBy>("keep", "them")
                                 .reads<Position>("keep");
    const weft::Join enemy_keeps =
        keeps.different("this", "them").without<AlliedWith>("this", "them");
    const weft::Join besieged_allies =
        keeps.with<AlliedWith>("this", "them").with<Attacking>(weft::any, "keep");
    rules.group
        .add(schedule.each(weft::phase::gameplay, "recruit", recruit).with<Computer>().every(4))
        .add(schedule.each(weft::phase::gameplay, "raid", enemy_keeps, raid).every(5))
        .add(schedule.each(weft::phase::gameplay, "rescue", besieged_allies, rescue).every(2));
}

}  // namespace outpost
