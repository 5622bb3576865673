#pragma once

#include <string>
#include <vector>

#include <weft/prefab.hpp>

#include "support/expect.hpp"

namespace weft::test::units {

struct Resistance {
    float fire = 0;
    float frost = 0;
};
WEFT_FIELDS(Resistance, fire, frost);
struct Stats {
    int speed = 1;
    int armour = 0;
    Resistance resists{};
    std::string title{};
};
WEFT_FIELDS(Stats, speed, armour, resists, title);
struct Place {
    float x = 0;
    float y = 0;
};
WEFT_FIELDS(Place, x, y);
struct Aim {
    Entity at;
    int range = 0;
};
WEFT_FIELDS(Aim, at, range);
struct Mesh {
    std::string file;
};
WEFT_FIELDS(Mesh, file);
struct Angry {};
WEFT_FIELDS(Angry);
/// An exclusive relation.
struct Serves {};
WEFT_FIELDS(Serves);
struct Owes {
    int gold = 0;
    int days = 0;
};
WEFT_FIELDS(Owes, gold, days);

inline World make_world(const WorldOptions& options = {}) {
    World world{options};
    world.component<Stats>();
    world.component<Place>();
    world.component<Aim>();
    world.component<Mesh>().shared();
    world.component<Angry>();
    world.component<Serves>().exclusive();
    world.component<Owes>();
    return world;
}

template <class... Ts>
Entity add_child(World& world, Entity parent, const char* name, Ts... values) {
    const Entity child = world.spawn(Name{name}, values...);
    world.add<ChildOf>(child, parent);
    return child;
}

/// Each override as "kind id.field" or "kind child".
inline Log spelt_overrides(const World& world, Entity instance) {
    constexpr const char* kinds[] = {"changed ", "added ", "removed ", "child added ",
                                     "child removed "};
    Log log;
    for (const Override& change : overrides(world, instance)) {
        const Entity id = change.id.is_pair() ? change.id.relation() : change.id.entity();
        log.push_back(kinds[static_cast<int>(change.kind)] +
                      (change.child ? world.get<Name>(change.child).value
                                    : std::string{world.info(id).name}) +
                      (change.field.empty() ? "" : "." + change.field));
    }
    return log;
}

/// A strict world with the prefab "orc", which has the child "axe".
class PrefabTest : public testing::Test {
protected:
    void TearDown() override { world.validate(); }

    World world = make_world({.strict = true});
    Entity kind = world.spawn(Prefab{}, Name{"orc"}, Stats{.armour = 2}, Place{}, Mesh{"orc.obj"});
    Entity axe = add_child(world, kind, "axe", Place{1, 0});
};

}  // namespace weft::test::units
