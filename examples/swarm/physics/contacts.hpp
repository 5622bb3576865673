#pragma once

// Collisions between discs, found through the grid.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/entity.hpp>
#include <weft/executor.hpp>

#include "physics/grid.hpp"

namespace swarm {

/// A body, copied into the grid with all that a collision needs.
struct Disc {
    Vec2 position;
    Vec2 velocity;
    float radius;
    float inverse_mass;
    float restitution;
    std::uint16_t group;
    std::uint16_t mask;
    weft::Entity entity;
};

/// If two discs overlap and each one's mask names the other's group, pushes them apart and, if they
/// are closing, bounces them with the lesser restitution. Momentum is conserved.
void collide(Disc& a, Disc& b);

/// All the discs of a frame. Fill the grid's batches, and then call collide_all().
class Colliders {
public:
    Colliders() = default;
    /// No disc may be wider than a cell.
    Colliders(Vec2 size, float cell) : grid{size, cell} {}

    /// Takes the memory for this many discs and batches.
    void reserve(std::size_t discs, std::size_t batches);

    /// Sorts the grid, and collides each pair that overlapped at the start. The result is the same
    /// for any number of threads.
    void collide_all(weft::Executor& executor);

    /// Visits the discs of some groups that were within `reach` of a point before they collided,
    /// and some that were a little further.
    template <class Visit>
    void each_near(Vec2 point, float reach, std::uint16_t groups, Visit visit) const {
        grid.each_near(point, reach, [&](std::uint32_t rank) {
            if ((filters_[rank] & groups) != 0) visit(grid.ranked(rank));
        });
    }

    Grid<Disc> grid;

private:
    void sort(std::size_t band);
    void collide_band(std::size_t band);

    // What the search for overlaps needs of each disc, by rank. See Circles.
    std::vector<float> x_;
    std::vector<float> y_;
    std::vector<float> radii_;
    std::vector<std::uint32_t> filters_;
    std::vector<std::uint32_t> cells_;
};

}  // namespace swarm
