#include "zoo.hpp"

#include <random>

namespace zoo {
namespace {

struct Breeder {
    std::minstd_rand random;
    const std::vector<Entity>& entities;

    int below(unsigned end) { return static_cast<int>(random() / 16 % end); }
    Entity entity() { return below(8) == 0 ? Entity{} : entities[random() % entities.size()]; }
    Mood mood() { return static_cast<Mood>(below(8) - 2); }
    Rights rights() { return static_cast<Rights>(below(10) - below(2) * 32768); }
    std::string word() {
        const char* const words[] = {"",     "null", "[",
                                     "a\"b", "\xFF", "a name too long to be inline"};
        return words[below(6)];
    }

    Animal breed(int generations) {
        Animal animal{mood(), rights(), std::nullopt};
        if (below(2) == 0) animal.age = below(100);
        if (below(2) == 0) animal.mate = entity();
        if (below(4) != 0) animal.riddle.emplace();
        if (animal.riddle && below(4) != 0) animal.riddle->emplace();
        for (int n = below(3); n > 0 && animal.riddle && *animal.riddle; --n)
            (*animal.riddle)->push_back(below(2) == 0 ? std::optional{true} : std::nullopt);
        animal.tag = {word(), entity()};
        animal.triple = {std::uint8_t{3}, entity(), word()};
        switch (below(generations > 0 ? 6 : 5)) {
            case 1: animal.home.emplace<1>(below(2)); break;
            case 2: animal.home = Cage{2, entity()}; break;
            case 3: animal.home = mood(); break;
            case 4: animal.home.emplace<4>(below(2)); break;
            case 5: animal.home = std::vector{breed(generations - 1)}; break;
            default: break;
        }
        for (int n = below(4); n > 0; --n) {
            if (generations > 0) animal.young[word()] = breed(generations - 1);
            animal.grudges[entity()] = entity();
            animal.weights[mood()] = below(9) / 4.0;
            animal.notes[below(50) - 25] = word();
            animal.visitors.insert({entity(), rights()});
            animal.tricks.insert(word());
        }
        return animal;
    }
};

}  // namespace

void declare(weft::World& world) {
    world.component<Mood>();
    world.component<Animal>();
    world.define({.name = "Keeper",
                  .fields = {{.name = "shift",
                              .type = weft::FieldType::u8,
                              .default_value = "night",
                              .enumerators = "day, night = 4"}}});
}

void populate(weft::World& world) {
    const Entity keeper = world.spawn(Mood::sad);
    world.add(keeper, world.find_component("Keeper"));
    const Entity cub = world.spawn(Animal{.mate = Entity{}, .home = Mood::mad});
    Animal lion{.mood = Mood::wild,
                .rights = Rights{-32768 + 3},
                .age = std::nullopt,
                .mate = cub,
                .riddle = std::vector<std::optional<bool>>{true, std::nullopt},
                .tag = {"lion", keeper},
                .triple = {std::uint8_t{7}, cub, "seven"},
                .home = Cage{3, keeper},
                .grudges = {{keeper, cub}, {cub, Entity{}}, {world.component<Mood>().id(), cub}},
                .weights = {{Mood::sad, 0.5}, {Mood{3}, 2}},
                .notes = {{-4, "low"}, {9, "high"}},
                .visitors = {{keeper, Rights::all}, {keeper, Rights{64}}},
                .tricks = {"sit", "roar", "\xFF"}};
    lion.young["first"].home.emplace<4>(2);
    lion.young["second"].home = std::vector<Animal>(1);
    world.spawn(std::move(lion));
}

Animal random_animal(unsigned seed, const std::vector<Entity>& entities) {
    return Breeder{std::minstd_rand{seed + 1}, entities}.breed(2);
}

}  // namespace zoo
