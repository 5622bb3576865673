#pragma once

// Each topic adds its systems to the schedule. Within a phase, the result is that of running them
// in the order added; the schedule overlaps those whose parameters do not conflict.

#include <weft/weft.hpp>

namespace swarm {

/// pre_physics, physics and post_physics: forces, movement, collisions and sensors.
void add_physics(weft::Schedule& schedule, weft::Executor& executor);
/// physics: bodies against each other. It is a part of add_physics().
void add_collisions(weft::Schedule& schedule, weft::Executor& executor);
/// gameplay: finding and keeping a target.
void add_perception(weft::Schedule& schedule);
/// gameplay: the behaviour tree.
void add_behaviour(weft::Schedule& schedule);
/// gameplay: shots, wounds, beacons, death and respawning.
void add_combat(weft::Schedule& schedule);
/// animation and pre_render: turrets and what they carry.
void add_animation(weft::Schedule& schedule);
/// Poses every attachment at once, for a world that has not had its first frame.
void place_attachments(weft::World& world);
/// pre_render: listing what the camera sees. It comes after add_animation().
void add_culling(weft::Schedule& schedule);

}  // namespace swarm
