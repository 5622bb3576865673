#pragma once

#include <string>
#include <vector>

#include <weft/mpi.hpp>

namespace weft::test {

struct Spot {
    float x, y;
};
WEFT_FIELDS(Spot, x, y);
struct Score {
    int points;
};
WEFT_FIELDS(Score, points);
struct Diary {
    std::string text;
    std::vector<Entity> about;
};
WEFT_FIELDS(Diary, text, about);
struct Marked {};
WEFT_FIELDS(Marked);

struct Owes {
    int amount;
};
WEFT_FIELDS(Owes, amount);
/// Exclusive, and its sources die with their target.
struct Serves {};
WEFT_FIELDS(Serves);
/// Symmetric.
struct Knows {};
WEFT_FIELDS(Knows);

struct Knock {
    int force;
    Entity at;
    bool operator==(const Knock&) const = default;
};
WEFT_FIELDS(Knock, force, at);

/// In one order or the other, so that ranks differ in their ids.
inline void declare_types(World& world, bool backward = false) {
    if (backward) world.component<Knock>();
    if (backward) world.component<Owes>();
    world.component<Spot>();
    world.component<Score>();
    world.component<Diary>();
    world.component<Marked>();
    world.component<Owes>();
    world.component<Serves>().exclusive().on_target_destroyed(Cleanup::destroy);
    world.component<Knows>().symmetric();
    world.component<Knock>();
}

}  // namespace weft::test
