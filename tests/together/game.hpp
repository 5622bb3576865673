#pragma once

// A random game that uses prefabs, streaming, states, local entities and indexes all at once.

#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include <weft/index.hpp>
#include <weft/io.hpp>
#include <weft/prefab.hpp>

namespace together {

using weft::Entity;
using Bytes = std::vector<std::byte>;
using Entities = std::vector<Entity>;

enum class Mode { idle, patrol, chase };
WEFT_ENUM(Mode, idle, patrol, chase);
enum class Screen { day, night };
WEFT_ENUM(Screen, day, night);

struct Stats {
    int speed = 1;
    int armour = 0;
    Mode mode = Mode::idle;
    bool operator==(const Stats&) const = default;
};
WEFT_FIELDS(Stats, speed, armour, mode);
struct Orders {
    std::optional<Entity> leader;
    std::variant<Mode, Entity> goal;
    std::map<Mode, Entity> posts;
};
WEFT_FIELDS(Orders, leader, goal, posts);
/// Shared.
struct Mesh {
    std::string file;
};
WEFT_FIELDS(Mesh, file);
/// The root of a chunk, which keeps it while it is streamed out.
struct Chunk {
    Bytes stored;
    bool json = false;
};
WEFT_FIELDS(Chunk, stored, json);
struct Angry {};
WEFT_FIELDS(Angry);
struct Owes {
    int coins = 0;
};
WEFT_FIELDS(Owes, coins);
/// The relation of local entities' links.
struct Watches {};
WEFT_FIELDS(Watches);
struct Widget {
    std::unique_ptr<int> texture;
};
struct Hit {};

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    unsigned below(std::size_t bound) { return static_cast<unsigned>(engine_() % bound); }
    int number() { return static_cast<int>(below(9)); }
    /// Null if there is none.
    Entity among(const Entities& all) { return all.empty() ? Entity{} : all[below(all.size())]; }

private:
    std::mt19937 engine_;
};

/// By handle, hidden ones too.
Entities all_of(const weft::Query<>& query);
Entities everything(weft::World& world);

/// Makes the game's types known, in one of two orders.
void declare_types(weft::World& world, bool reversed);

class Game {
public:
    explicit Game(bool reversed = false, weft::Allocator* allocator = nullptr);

    void start();
    /// One move, which depends on nothing but the seed and the simulation.
    void act(unsigned seed);
    /// Some moves and a step.
    void play(unsigned seed);
    /// Changes only what is local.
    void decorate(unsigned seed);
    /// Checks the world, and all that follows it.
    void inspect();

    weft::World world;

private:
    Entities units();
    Entities prefabs();
    void reload(int version);
    void edit(Dice& dice, Entity entity, const Entities& targets);
    void change_prefab(Dice& dice);
    void change_instance(Dice& dice);
    void copy(Dice& dice, Entity kind, Entity unit);
    void stream(Dice& dice);
    void travel(Dice& dice);

    weft::Schedule schedule_{world};
    weft::States<Screen> screens_{schedule_, Screen::day};
    weft::OrderedIndex<&Stats::armour> by_armour_{world};
    weft::Query<const Stats> changed_ = world.query<const Stats>().changed<Stats>().local();
    std::map<Entity, Stats> drawn_;
};

}  // namespace together
