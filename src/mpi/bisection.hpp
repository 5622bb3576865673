#pragma once

// Finds cuts that give each rank the same weight, without moving a point between ranks.

#include "mpi/regions.hpp"

namespace weft::detail::mpi {

struct WeightedPoint {
    Coordinates at;
    double weight;
};

/// Collective. No region gets narrower than the halo. A cut keeps the axis that it has in `old`
/// unless another is much better, so that few entities change hands. Empty if there is no weight,
/// or no room.
Cuts bisect(Team& team, const Space& space, const Cuts& old, std::vector<WeightedPoint> points);

}  // namespace weft::detail::mpi
