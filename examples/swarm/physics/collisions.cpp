// Lesson: a system that shares out its own work. Collisions need bodies in order of place, so they
// work on a sorted copy. The system lists its query's runs, and gives each run to a thread.

#include <utility>
#include <vector>

#include "physics/contacts.hpp"
#include "systems.hpp"
#include "world/arena.hpp"
#include "world/terrain.hpp"

namespace swarm {
namespace {

using weft::FieldSpans;
using Bodies = weft::Query<Position, Velocity, const Body>;
using Waves = weft::Query<const Position, const Shockwave>;

// No entity can come, go or move while a system runs, so these spans last until it returns.
struct Run {
    std::span<const weft::Entity> entities;
    FieldSpans<Position> position;
    FieldSpans<Velocity> velocity;
    std::span<const Body> bodies;
};

void copy_in(const Run& run, Grid<Disc>& grid, std::size_t batch) {
    const auto point_at = [&](std::size_t i) { return vec_at(run.position, i); };
    grid.fill(batch, point_at, [&](std::size_t i) {
        const Body& body = run.bodies[i];
        return Disc{point_at(i),   vec_at(run.velocity, i), body.radius,
                    1 / body.mass, body.restitution,        body.group,
                    body.mask,     run.entities[i]};
    });
}

// Walls come last, so that no body ends its frame inside one.
void copy_out(const Run& run, const Grid<Disc>& grid, std::size_t batch, const TileMap& map) {
    const auto write = [&](std::size_t i, Disc disc) {
        set_vec(run.position, i, disc.position);
        set_vec(run.velocity, i, disc.velocity);
    };
    grid.fetch(batch);
    for (std::size_t i = 0; i < run.bodies.size(); ++i) write(i, grid.placed(batch, i));
    map.each_not_open(run.position.x, run.position.y, [&](std::size_t i) {
        Disc disc = grid.placed(batch, i);
        map.bounce(disc.position, disc.velocity, disc.radius, disc.restitution);
        write(i, disc);
    });
}

void shock(Grid<Disc>& grid, Vec2 centre, const Shockwave& wave) {
    grid.each_near(centre, wave.radius, [&](std::uint32_t rank) {
        Disc& disc = grid.ranked(rank);
        const Vec2 away = disc.position - centre;
        if (square(away) >= square(wave.radius)) return;
        disc.velocity += direction(away) * (wave.push * std::min(disc.inverse_mass, 1.0F));
    });
}

}  // namespace

void add_collisions(weft::Schedule& schedule, weft::Executor& executor) {
    // The list is kept only for its memory.
    auto collide = [&executor, runs = std::vector<Run>(256)](
                       const Bodies& bodies, const Waves& waves, weft::Res<Colliders> colliders,
                       weft::Res<const Terrain> terrain) mutable {
        Grid<Disc>& grid = colliders->grid;
        runs.clear();
        grid.clear();
        bodies.spans([&](std::span<const weft::Entity> entities, FieldSpans<Position> position,
                         FieldSpans<Velocity> velocity, std::span<const Body> body) {
            runs.push_back({entities, position, velocity, body});
            grid.add_batch(body.size());
        });
        executor.for_each_index(runs.size(), [&](std::size_t i) { copy_in(runs[i], grid, i); });
        colliders->collide_all(executor);
        waves.each([&](Position at, const Shockwave& wave) { shock(grid, {at.x, at.y}, wave); });
        executor.for_each_index(runs.size(),
                                [&](std::size_t i) { copy_out(runs[i], grid, i, terrain->map); });
    };
    schedule.run(weft::phase::physics, "collide", std::move(collide));
}

}  // namespace swarm
