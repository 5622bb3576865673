// Three small libraries: one that disagrees with the host about Position, one that renames what the
// rules left, and one without a module.

#if defined(OTHER_POSITION) || defined(RENAMED)
#include <weft/io_options.hpp>

#include "shared.hpp"
#endif

#if defined(OTHER_POSITION)

const weft::Module turned{"turned", [](weft::World& world) { world.spawn(game::Position{1, 2}); }};
WEFT_PLUGIN(turned);

#elif defined(RENAMED)

struct Vitals {
    int health = 0;
    float speed = 0;
};
WEFT_FIELDS(Vitals, health, speed);

struct OldBag {
    std::int16_t hp = 0;
    float speed = 0;
};
WEFT_FIELDS(OldBag, hp, speed);
struct Bag {
    std::string contents;
};
WEFT_FIELDS(Bag, contents);
template <> inline constexpr auto weft::layout_of<Bag> = weft::Layout::sparse;

const weft::LoadOptions changes{
    .aliases = {{"Stats", "Vitals"}, {"Vitals.hp", "health"}},
    .migrations = {weft::migration<OldBag, Bag>("Bag", [](const OldBag& old, Bag& bag) {
        bag.contents = std::to_string(old.hp) + " coins";
    })}};

void setup(weft::World& world, weft::Schedule& /*schedule*/) {
    world.component<Vitals>();
    world.component<Bag>();
}
WEFT_PLUGIN(setup, changes);

#else

int not_a_module() { return 0; }

#endif
