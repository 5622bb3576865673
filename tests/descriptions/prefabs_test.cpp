#include <map>
#include <set>
#include <unordered_map>
#include <variant>

#include <gmock/gmock.h>
#include <weft/prefab.hpp>
#include <weft/world.hpp>

namespace prefabs_test {

using weft::Entity;

struct Wiring {
    std::map<Entity, int> loads{};
    std::unordered_map<Entity, std::set<Entity>> wires{};
    std::tuple<Entity, Entity> ends{};
    std::variant<int, float> power{};
};
WEFT_FIELDS(Wiring, loads, wires, ends, power);

/// The prefab's parts have falling handles, and an instance's rising ones.
struct LinkedContainers : testing::Test {
    LinkedContainers() {
        const Entity c = world.spawn();
        const Entity b = world.spawn();
        const Entity a = world.spawn();
        for (const Entity part : {a, b, c}) world.add<weft::ChildOf>(part, kind);
        world.set(kind, Wiring{{{a, 1}, {b, 2}, {c, 2}}, {{a, {b, c}}, {b, {a, c}}}, {a, b}});
        instance = weft::instantiate_linked(world, kind);
        for (const Entity part : world.children(instance)) parts.push_back(part);
    }
    [[nodiscard]] std::vector<std::string> overridden() const {
        std::vector<std::string> fields;
        for (const weft::Override& change : weft::overrides(world, instance))
            fields.push_back(change.field);
        return fields;
    }

    weft::World world;
    Entity kind = world.spawn(weft::Prefab{});
    Entity instance;
    std::vector<Entity> parts;
};

TEST_F(LinkedContainers, KeysThatSortDifferentlyInTheCopyAreNoOverride) {
    ASSERT_LT(parts[0], parts[2]);
    EXPECT_THAT(overridden(), testing::IsEmpty());
    world.get_mut<Wiring>(kind).loads.begin()->second = 9;
    weft::propagate(world, kind);
    EXPECT_EQ(world.get<Wiring>(instance).loads.at(parts[2]), 9);
    EXPECT_THAT(overridden(), testing::IsEmpty());
}

TEST_F(LinkedContainers, TheSameHandlesInOtherPlacesAreAnOverride) {
    Wiring& wiring = world.get_mut<Wiring>(instance);
    std::swap(wiring.loads[parts[0]], wiring.loads[parts[1]]);
    std::swap(wiring.wires[parts[0]], wiring.wires[parts[1]]);
    wiring.ends = {parts[1], parts[0]};
    wiring.power = 0.F;
    EXPECT_THAT(overridden(), testing::ElementsAre("loads", "wires", "ends", "power"));
}

}  // namespace prefabs_test
