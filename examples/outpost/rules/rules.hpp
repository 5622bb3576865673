#pragma once

// The rules are a plugin: rebuild the target outpost_rules, and a running game takes them up.

#include <weft/join.hpp>
#include <weft/states.hpp>
#include <weft/system_group.hpp>

#include "components.hpp"

namespace outpost {

/// What each part of the rules adds its systems to.
struct Rules {
    weft::World& world;
    weft::Schedule& schedule;
    /// Runs only in a battle that is not paused.
    weft::SystemGroup group;
};

void add_orders(const Rules& rules);
void add_movement(const Rules& rules);
void add_combat(const Rules& rules);
void add_mining(const Rules& rules);
void add_vision(const Rules& rules);
void add_computer(const Rules& rules);

inline Stride stride_towards(Position from, Position to, float length) {
    const float share = length / std::max(distance(from, to), length + 0.001F);
    return {(to.x - from.x) * share, (to.y - from.y) * share};
}

/// The nearest entity within the radius that passes the test, or null.
template <class Test>
weft::Entity nearest_that(const weft::World& world, const Space& space, Position at, float radius,
                          Test test) {
    weft::Entity best;
    space.within({at.x, at.y}, radius, [&](weft::Entity other) {
        const float gap = distance(at, world.get<Position>(other));
        if (gap >= radius || !test(other)) return;
        radius = gap;
        best = other;
    });
    return best;
}

}  // namespace outpost
