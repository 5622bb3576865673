// Lesson: hierarchies. An attachment is a child entity. Its Mount is relative to its parent, and
// one pass, parents first, turns Mounts into Poses at any depth.

#include "systems.hpp"
#include "world/arena.hpp"

namespace swarm {
namespace {

// Turns a unit vector part of the way toward a direction.
Vec2 turn(Vec2 facing, Vec2 toward, float amount) {
    return direction(facing + direction(toward, facing) * amount, facing);
}

void pose_agents(weft::FieldSpans<const Position> position,
                 weft::FieldSpans<const Velocity> velocity, std::span<Pose> poses) {
    for (std::size_t i = 0; i < poses.size(); ++i) {
        poses[i] = {vec_at(position, i), turn(poses[i].facing, vec_at(velocity, i), 0.15F)};
    }
}

void aim(Mount& mount, weft::Parent<const Pose> carrier, weft::Lookup<const Sight> sights) {
    const Sight* sight = sights.find(carrier.entity());
    const bool aiming = sight != nullptr && sight->has_target;
    mount.facing =
        turn(mount.facing, aiming ? unrotate(sight->to_target, carrier->facing) : Vec2{1, 0}, 0.3F);
}

void spin(Mount& mount, const Spin& spin, weft::Time time) {
    mount.facing = direction(rotate(mount.facing, {1, spin.speed * time.delta}));
}

void propagate(Pose& pose, const Mount& mount, weft::Parent<const Pose> parent) {
    pose = {parent->at + rotate(mount.at, parent->facing), rotate(mount.facing, parent->facing)};
}

void spread(Shockwave& wave, weft::Time time) { wave.radius += 70 * time.delta; }

}  // namespace

void place_attachments(weft::World& world) {
    world.query<Pose, const Mount, weft::Parent<const Pose>>().parents_first().each(propagate);
}

void add_animation(weft::Schedule& schedule) {
    using weft::phase::animation;
    schedule.spans(weft::phase::post_physics, "pose agents", pose_agents);
    schedule.each(animation, "aim", aim).with<Turret>().parallel();
    schedule.each(animation, "spin", spin);
    schedule.each(animation, "spread", spread);
    // Going parents first takes one thread, so this runs beside the culling of the dust. While the
    // game is paused it writes the Poses that are already there.
    schedule.each(weft::phase::pre_render, "propagate", propagate).parents_first();
}

}  // namespace swarm
