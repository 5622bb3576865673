#pragma once

#include <vector>

#include <weft/weft.hpp>

#include "chart.hpp"

namespace epidemic {

/// A handle depends on the rank that issued it, so each agent has a number that does not.
struct Agent {
    std::uint64_t id;
};
WEFT_FIELDS(Agent, id);

struct Position {
    float x, y;
};
WEFT_FIELDS(Position, x, y);

struct Velocity {
    float x, y;
};
WEFT_FIELDS(Velocity, x, y);

enum class Stage : std::uint8_t { susceptible, exposed, infectious, recovered };
WEFT_ENUM(Stage, susceptible, exposed, infectious, recovered);

struct Health {
    Stage stage;
    std::uint8_t steps_left;
};
WEFT_FIELDS(Health, stage, steps_left);

/// An event: the agent has caught it from a neighbour.
struct Exposure {
    weft::Entity agent;
};
WEFT_FIELDS(Exposure, agent);

/// A resource, the same on every rank.
struct Study {
    std::uint64_t first_agents = 0;
    std::uint64_t seed = 0;
    /// At the start, and after each step.
    std::vector<Census> history;
};
WEFT_FIELDS(Study, first_agents, seed, history);

}  // namespace epidemic
