#pragma once

// Named enums and the standard containers, for the fuzzers and the golden files v2-zoo.*. Do not
// change these types or what populate() makes.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include <weft/io.hpp>

namespace zoo {

using weft::Entity;

/// Also a component.
enum class Mood : std::int8_t { sad = -1, calm, wild = 5, mad = wild };
WEFT_ENUM(Mood, sad, calm, wild, mad);

enum class Rights : std::int16_t { read = 1, write = 2, feed = 4, all = 7, keeper = -32768 };
WEFT_ENUM(Rights, read, write, feed, all, keeper);

struct Cage {
    float width = 1;
    Entity door{};
};
WEFT_FIELDS(Cage, width, door);

struct Animal {
    Mood mood = Mood::calm;
    Rights rights = Rights::read;
    std::optional<int> age = 1;
    std::optional<Entity> mate{};
    std::optional<std::optional<std::vector<std::optional<bool>>>> riddle{};
    std::pair<std::string, Entity> tag{};
    std::tuple<std::uint8_t, Entity, std::string> triple{};
    std::tuple<> nothing{};
    std::variant<std::monostate, int, Cage, Mood, int, std::vector<Animal>> home{};
    std::map<std::string, Animal> young{};
    std::unordered_map<Entity, Entity> grudges{};
    std::map<Mood, double> weights{};
    std::unordered_map<std::int64_t, std::string> notes{};
    std::set<std::pair<Entity, Rights>> visitors{};
    std::unordered_set<std::string> tricks{};
};
WEFT_FIELDS(Animal, mood, rights, age, mate, riddle, tag, triple, nothing, home, young, grudges,
            weights, notes, visitors, tricks);

/// Declares Mood and Animal, and defines Keeper, which has an enum.
void declare(weft::World& world);
/// Adds three entities that hold one of everything.
void populate(weft::World& world);
/// Depends only on the seed. Its handles are null or among the given ones.
Animal random_animal(unsigned seed, const std::vector<Entity>& entities);

}  // namespace zoo
