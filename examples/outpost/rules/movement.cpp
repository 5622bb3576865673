#include <algorithm>

#include "rules/rules.hpp"

namespace outpost {
namespace {

constexpr float widest_body = 40;
constexpr float arrival_radius = 36;

void keep_apart(weft::Entity self, Stride& stride, const Position& at, const Body& body,
                const Space& space, const weft::World& world) {
    const Stride wish = stride;
    space.within({at.x, at.y}, body.radius + widest_body, [&](weft::Entity other) {
        const Body* theirs = world.find<Body>(other);
        if (other == self || theirs == nullptr) return;
        Position there = world.get<Position>(other);
        const float overlap = body.radius + theirs->radius - distance(at, there);
        if (overlap <= 0) return;
        // Two in one spot must part in different directions.
        there.x += self < other ? 0.01F : -0.01F;
        const Stride inward = stride_towards(at, there, overlap * 0.3F);
        // A part of the push goes sideways, so that a walker slides round what is dead ahead.
        const float side = wish.x * inward.y > wish.y * inward.x ? 0.5F : -0.5F;
        stride.x += side * inward.y - inward.x;
        stride.y -= side * inward.x + inward.y;
    });
}

}  // namespace

void add_movement(const Rules& rules) {
    const weft::Join marchers = weft::Join{rules.world}
                                    .with<InSquad>("this", "squad")
                                    .without<Attacking>("this", weft::any)
                                    .reads<Squad>("squad")
                                    .reads<Position>()
                                    .reads<Legs>()
                                    .writes<Stride>();
    const auto march = [](weft::Entity unit, const Squad& squad, const Position& at,
                          const Legs& legs, Stride& stride, weft::Time time,
                          weft::Commands& commands) {
        stride = stride_towards(at, squad.goal, legs.speed * time.delta);
        if (distance(at, squad.goal) < arrival_radius) commands.remove<InSquad>(unit);
    };
    const auto walk = [](Position& at, Stride& stride) {
        at = {std::clamp(at.x + stride.x, 0.F, map_side),
              std::clamp(at.y + stride.y, 0.F, map_side)};
        stride = {};
    };
    rules.group.add(rules.schedule.each(weft::phase::pre_physics, "march", marchers, march))
        .add(rules.schedule.each(weft::phase::physics, "keep apart", keep_apart))
        .add(rules.schedule.each(weft::phase::physics, "walk", walk));
}

}  // namespace outpost
