#pragma once

#include <cstdint>

#include "ai/components.hpp"
#include "animation/components.hpp"
#include "draw/components.hpp"
#include "physics/components.hpp"

namespace swarm {

/// The resource that gives the arena's size, and how many bodies and agents to scatter in it.
struct Arena {
    Vec2 size{1280, 720};
    std::uint32_t bodies = 0;
    std::uint32_t agents = 0;
    /// The top speed of the current that carries drifting bodies.
    float current = 0;
    /// The width of a cell of the collision grid. No body may be wider.
    float cell = 10;
};
WEFT_FIELDS(Arena, size, bodies, agents, current, cell);

/// On a prefab: its weight in the draw when bodies, or agents, are scattered.
struct Share {
    float weight = 1;
};
WEFT_FIELDS(Share, weight);

}  // namespace swarm

// Instances lose their Share at birth. Placement ignores a sparse component, so they are still in
// the right pages afterwards.
template <> inline constexpr weft::Layout weft::layout_of<swarm::Share> = weft::Layout::sparse;

namespace swarm {

/// The resource that counts simulated frames.
struct Clock {
    std::uint64_t frame = 0;
};
WEFT_FIELDS(Clock, frame);

/// Makes the demo's types known to a world, so that it can load scenes and saves.
inline void declare_components(weft::World& world) {
    const auto declare = [&]<class... Types>() { (world.component<Types>(), ...); };
    declare.operator()<Position, Velocity, Body, Drift, Sensor, Contact, Shockwave, Wall>();
    declare
        .operator()<Team, Beacon, Agent, Health, Sight, Brain, Gun, Projectile, Healer, Lifetime>();
    declare.operator()<Pose, Mount, Turret, Spin, Sprite, Arena, Share, Clock, Random>();
    world.component<Targets>().exclusive();
}

}  // namespace swarm
