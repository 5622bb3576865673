#include "index/audit.hpp"

namespace weft::test {
namespace {

struct Shelf : testing::Test {
    Shelf() {
        for (int i = 0; i < 60; ++i) entities.push_back(world.spawn(some_name()));
    }
    Name some_name() {
        const std::size_t n = random.below(12);
        if (n == 0 && !entities.empty()) return {to_string(some_entity())};
        return {n == 1 ? "" : n == 2 ? "a/b" : std::string(1, static_cast<char>('a' + n % 3))};
    }
    Entity some_entity() { return entities[random.below(entities.size())]; }

    /// By the definition: of the entities whose steps up to `root` spell the path, the lowest.
    Entity scan(const std::string& path, Entity root, bool prefabs_only) {
        Entity found;
        for (const Entity entity : entities) {
            if (!world.alive(entity) || entity == root || (found && found < entity)) continue;
            std::string spelt;
            bool in_prefab = false;
            Entity at = entity;
            for (; at && at != root; at = world.parent(at)) {
                const Name* name = world.find<Name>(at);
                const std::string step = name != nullptr ? name->value : to_string(at);
                spelt = (step == "a/b" ? "?" : step) + (at != entity ? "/" : "") + spelt;
                in_prefab |= world.has<Prefab>(at);
            }
            if (at == root && spelt == path && (in_prefab || !prefabs_only)) found = entity;
        }
        return found;
    }

    void change() {
        const Entity entity = some_entity();
        const Entity other = some_entity();
        if (!world.alive(entity)) return entities.push_back(world.spawn(some_name()));
        const Entities above = listed(world.ancestors(other));
        switch (random.below(12)) {
            case 0: world.destroy(entity); break;
            case 1: world.remove<Name>(entity); break;
            case 2: world.remove<ChildOf>(entity); break;
            case 3: world.add<Prefab>(entity); break;
            case 4: world.remove<Prefab>(entity); break;
            case 5: world.add<Health>(entity); break;
            case 6: world.ensure<Name>(entity) = some_name(); break;
            case 7: world.set(entity, some_name()); break;
            default:
                if (world.alive(other) && other != entity && std::ranges::count(above, entity) == 0)
                    world.add<ChildOf>(entity, other);
        }
    }

    World world;
    Random random;
    Entities entities;
};
using LookupIndex = Shelf;

TEST_F(LookupIndex, AgreesWithAScanThroughRandomChanges) {
    History history{world, 4};
    history.capture();
    int found = 0;
    for (int round = 0; round < 500; ++round) {
        for (std::size_t n = random.below(6); n > 0; --n) change();
        if (round % 11 == 0) world.compact();
        if (round % 5 == 0) history.capture();
        if (round % 17 == 0) history.rewind();
        // A rewind gives handles out again.
        std::erase_if(entities, [&](Entity entity) { return !world.alive(entity); });
        while (entities.size() < 60) entities.push_back(world.spawn(some_name()));
        if (round % 17 == 0) {
            entities.clear();
            for (std::uint32_t index = 0; index < 200; ++index) {
                for (std::uint32_t generation = 1; generation < 40; ++generation) {
                    if (world.alive({index, generation})) entities.emplace_back(index, generation);
                }
            }
        }
        for (int i = 0; i < 4; ++i) {
            const Entity entity = some_entity();
            const std::string path = world.path(entity);
            if (path.empty() || path.front() == '/' || path.back() == '/' ||
                path.find("//") != std::string::npos)
                continue;
            ASSERT_EQ(world.lookup(path), scan(path, {}, false)) << path << " in " << round;
            ASSERT_EQ(world.find_prefab(path), scan(path, {}, true)) << path << " in " << round;
            const std::size_t slash = path.find('/');
            if (slash == std::string::npos || !world.parent(entity)) continue;
            const Entity root = listed(world.ancestors(entity)).back();
            const std::string rest = path.substr(slash + 1);
            ASSERT_EQ(world.lookup(rest, root), scan(rest, root, false)) << rest << " in " << round;
            found += world.lookup(rest, root) ? 1 : 0;
        }
    }
    EXPECT_GT(found, 100);
}

TEST_F(LookupIndex, SeesRenamingInTheLoopOfTheFirstLookup) {
    int n = 0;
    world.query<Name>().each([&](Entity entity, Name& name) {
        const std::string fresh = "n" + std::to_string(n++);
        EXPECT_EQ(world.lookup(fresh), Entity{});
        name.value = fresh;
        if (n % 2 == 0) {
            EXPECT_EQ(world.lookup(fresh), entity);
        }
    });
    for (const Entity entity : entities) EXPECT_EQ(world.lookup(world.path(entity)), entity);
}

TEST_F(LookupIndex, FollowsTheRenamingOfADeepChain) {
    std::string path = "x";
    Entity leaf = world.spawn(Name{"y"});
    const Entity bottom = leaf;
    for (int i = 1; i < 20'000; ++i) {
        const Entity parent = world.spawn(Name{"y"});
        world.add<ChildOf>(std::exchange(leaf, parent), parent);
        path += "/x";
    }
    EXPECT_EQ(world.lookup(path), Entity{});
    world.query<Name>().each([](Name& name) { name.value = "x"; });
    EXPECT_EQ(world.lookup(path), bottom);
}

}  // namespace
}  // namespace weft::test
