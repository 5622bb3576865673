#pragma once

// All that the game, its rules and its files have in common.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <weft/index.hpp>
#include <weft/prefab.hpp>
#include <weft/weft.hpp>

namespace outpost {

inline constexpr float frame_seconds = 1.F / 60;

enum class Screen : std::uint8_t { menu, battle };
WEFT_ENUM(Screen, menu, battle);
/// Apart from Screen, so that a pause does not leave the battle and end all that is scoped to it.
enum class Pace : std::uint8_t { running, paused };
WEFT_ENUM(Pace, running, paused);

struct Position {
    float x = 0;
    float y = 0;
};
WEFT_FIELDS(Position, x, y);
using Space = weft::SpatialIndex<&Position::x, &Position::y>;

inline float distance(Position a, Position b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// What a kind of unit is made of. See data/units.json.

/// A picture with a letter for each pixel. Instances share their prefab's.
struct Sprite {
    std::vector<std::string> rows;
    float scale = 2;
};
WEFT_FIELDS(Sprite, rows, scale);
struct Body {
    float radius = 8;
};
WEFT_FIELDS(Body, radius);
struct Legs {
    float speed = 60;
};
WEFT_FIELDS(Legs, speed);
/// How far the unit means to go in this frame.
struct Stride {
    float x = 0;
    float y = 0;
};
WEFT_FIELDS(Stride, x, y);
struct Health {
    int full = 100;
    int lost = 0;
};
WEFT_FIELDS(Health, full, lost);
struct Weapon {
    int damage = 10;
    float range = 10;
    float notice = 160;
    float reload = 1;
    float ready_in = 0;
};
WEFT_FIELDS(Weapon, damage, range, notice, reload, ready_in);
/// Lifts the fog, and keeps the map loaded.
struct Sight {
    float range = 200;
};
WEFT_FIELDS(Sight, range);
struct Miner {
    int yield = 5;
    float notice = 300;
};
WEFT_FIELDS(Miner, yield, notice);
struct Ore {
    int gold = 500;
};
WEFT_FIELDS(Ore, gold);
struct Cost {
    int gold = 50;
};
WEFT_FIELDS(Cost, gold);
/// Trains units. A player that has none left is defeated.
struct Keep {};
WEFT_FIELDS(Keep);
/// On a kind: about how many of it each chunk of the map starts with.
struct Scatter {
    float each_chunk = 1;
};
WEFT_FIELDS(Scatter, each_chunk);

// Players and squads.

struct Player {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
};
WEFT_FIELDS(Player, red, green, blue);
struct Treasury {
    int gold = 0;
};
WEFT_FIELDS(Treasury, gold);
/// A player that no person is playing.
struct Computer {};
WEFT_FIELDS(Computer);
struct Defeated {};
WEFT_FIELDS(Defeated);
/// Units that are on their way to one place.
struct Squad {
    Position goal;
};
WEFT_FIELDS(Squad, goal);

// Relations.

struct OwnedBy {};
WEFT_FIELDS(OwnedBy);
struct AlliedWith {};
WEFT_FIELDS(AlliedWith);
struct InSquad {};
WEFT_FIELDS(InSquad);
struct Attacking {};
WEFT_FIELDS(Attacking);
struct Mining {};
WEFT_FIELDS(Mining);
/// From a thing to each player for which it is out of the fog.
struct VisibleTo {
    std::uint64_t look = 0;
};
WEFT_FIELDS(VisibleTo, look);

// The map.

inline constexpr int chunk_side = 512;
inline constexpr int chunks_across = 64;
inline constexpr float map_side = chunk_side * chunks_across;

/// A square of the map that someone has been to. What stands on it are its children.
struct Chunk {
    int column = 0;
    int row = 0;
};
WEFT_FIELDS(Chunk, column, row);
struct Loaded {
    float unwanted_for = 0;
};
WEFT_FIELDS(Loaded, unwanted_for);
/// The children of a chunk that is not loaded, as a compressed save.
struct Stored {
    std::vector<std::byte> save;
};
WEFT_FIELDS(Stored, save);

/// An event. It may come from the network, so the rules check all of it.
struct Order {
    enum class Verb : std::uint8_t { march, train };

    weft::Entity player{};
    Verb verb = Verb::march;
    std::vector<weft::Entity> units{};
    Position goal{};
    std::string kind{};
};
WEFT_ENUM(Order::Verb, march, train);
WEFT_FIELDS(Order, player, verb, units, goal, kind);

inline bool are_friends(const weft::World& world, weft::Entity one, weft::Entity other) {
    return one && other && (one == other || world.has<AlliedWith>(one, other));
}

}  // namespace outpost

template <> inline constexpr bool weft::is_relation<outpost::OwnedBy> = true;
template <> inline constexpr bool weft::is_relation<outpost::InSquad> = true;
template <> inline constexpr bool weft::is_relation<outpost::Attacking> = true;
template <> inline constexpr bool weft::is_relation<outpost::Mining> = true;
