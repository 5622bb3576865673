#include "rules/rules.hpp"

namespace outpost {
namespace {

void find_victim(weft::Entity self, const Position& at, const Weapon& weapon, const Space& space,
                 const weft::World& world, weft::Commands& commands) {
    const weft::Entity owner = world.target<OwnedBy>(self);
    const weft::Entity victim =
        nearest_that(world, space, at, weapon.notice, [&](weft::Entity other) {
            const weft::Entity theirs = world.target<OwnedBy>(other);
            return world.has<Health>(other) && theirs != owner &&
                   !are_friends(world, owner, theirs);
        });
    if (victim) commands.add<Attacking>(self, victim);
}

void fight(const weft::Match& duel, const Position& at, Weapon& weapon, const Legs* legs,
           Stride* stride, const Position& there, const Body& body, weft::Time time,
           weft::Commands& commands) {
    const float gap = distance(at, there) - body.radius;
    const bool can_chase = legs != nullptr && stride != nullptr && gap < 1.5F * weapon.notice;
    weapon.ready_in -= time.delta;
    if (gap <= weapon.range) {
        if (weapon.ready_in > 0) return;
        weapon.ready_in = weapon.reload;
        // Not a term of the join, which would count every victim as changed in every frame.
        commands.update<Health>(
            duel["victim"], [damage = weapon.damage](Health& health) { health.lost += damage; });
    } else if (can_chase) {
        *stride = stride_towards(at, there, legs->speed * time.delta);
    } else {
        commands.remove<Attacking>(duel.entity());
    }
}

}  // namespace

void add_combat(const Rules& rules) {
    weft::Schedule& schedule = rules.schedule;
    const weft::Join duels = weft::Join{rules.world}
                                 .with<Attacking>("this", "victim")
                                 .reads<Position>()
                                 .writes<Weapon>()
                                 .reads_optional<Legs>()
                                 .writes_optional<Stride>()
                                 .reads<Position>("victim")
                                 .reads<Body>("victim")
                                 .with<Health>("victim");
    const auto bury = [](weft::Entity unit, const Health& health, weft::Commands& commands) {
        if (health.lost >= health.full) commands.destroy(unit);
    };
    const auto judge = [](weft::Entity player, const weft::World& world, weft::Commands& commands) {
        if (world.query<>().with<Keep>().with<OwnedBy>(player).empty())
            commands.add<Defeated>(player);
    };
    rules.group.add(schedule.each(weft::phase::pre_physics, "fight", duels, fight))
        .add(schedule.each(weft::phase::gameplay, "find victims", find_victim)
                 .without<Attacking>()
                 .every_ticks(6))
        .add(schedule.each(weft::phase::gameplay, "bury", bury).changed<Health>())
        .add(schedule.each(weft::phase::gameplay, "judge", judge)
                 .with<Treasury>()
                 .without<Defeated>()
                 .every(0.5F));
}

}  // namespace outpost
