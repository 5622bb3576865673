#pragma once

// Agents walk about a square, infect those whom they meet, recover or die, and have children.

#include "land.hpp"

namespace epidemic {

/// The side of a square with one agent to each unit of area, or more room for very few.
std::uint32_t side_for(std::uint64_t agents);

/// Spawns the first agents of this rank's region.
void populate(weft::World& world, const Land& land, std::uint32_t side);
void add_systems(weft::Schedule& schedule, Land& land, std::uint32_t side);

// These two are over all ranks.

Census take_census(const weft::World& world, const Land& land);
/// A sum of hashes of every agent's state.
std::uint64_t sum_states(const weft::World& world, const Land& land);

}  // namespace epidemic
