// Lesson: systems over spans. A callback gets a run of neighbouring entities as plain arrays, to
// loop over or to hand to a SIMD kernel.

#include "systems.hpp"

#include "kernels.hpp"
#include "physics/contacts.hpp"
#include "physics/tile_map.hpp"
#include "world/arena.hpp"

namespace swarm {
namespace {

using weft::FieldSpans;
using weft::Res;

// Close to a sine and a cosine of period 2. `t` is not negative.
Vec2 wave(float t) {
    const float phase = t - 2 * static_cast<float>(whole(t / 2, 0, 1 << 20)) - 1;
    return {4 * phase * (1 - std::abs(phase)), 1 - 2 * std::abs(phase)};
}

// The current is a lattice of eddies that slides across the arena.
void drift(FieldSpans<const Position> position, FieldSpans<Velocity> velocity,
           std::span<const Drift> drift, Res<const Arena> arena, Res<const Clock> clock,
           weft::Time time) {
    constexpr float eddy = 420;
    constexpr std::uint64_t period = 2400;
    const float slide = 2 * static_cast<float>(clock->frame % period) / period;
    const float speed = arena->current;
    for (std::size_t i = 0; i < drift.size(); ++i) {
        const Vec2 across = wave(position.x[i] * (1 / eddy) + slide);
        const Vec2 down = wave(position.y[i] * (1 / eddy) + 2 * slide);
        const Vec2 current = Vec2{across.x * down.y, -across.y * down.x} * speed;
        const Vec2 now = vec_at(velocity, i);
        set_vec(velocity, i, now + (current - now) * (drift[i].grip * time.delta));
    }
}

void move(FieldSpans<Position> position, FieldSpans<const Velocity> velocity, weft::Time time) {
    integrate(position.x, velocity.x, time.delta);
    integrate(position.y, velocity.y, time.delta);
}

void sense(std::span<const weft::Entity> entities, FieldSpans<const Position> position,
           std::span<const Sensor> sensors, Res<const Colliders> colliders,
           weft::Outbox<Contact> contacts) {
    for (std::size_t i = 0; i < sensors.size(); ++i) {
        const Vec2 centre = vec_at(position, i);
        const Sensor sensor = sensors[i];
        const float reach = sensor.radius + TileMap::max_radius;
        colliders->each_near(centre, reach, sensor.mask, [&](const Disc& disc) {
            if (square(disc.position - centre) < square(sensor.radius + disc.radius))
                contacts.send(Contact{entities[i], disc.entity});
        });
    }
}

}  // namespace

void add_physics(weft::Schedule& schedule, weft::Executor& executor) {
    using namespace weft::phase;
    schedule.spans(pre_physics, "drift", drift).parallel();
    schedule.spans(physics, "move", move).parallel();
    add_collisions(schedule, executor);
    schedule.spans(post_physics, "sense", sense).parallel();
}

}  // namespace swarm
