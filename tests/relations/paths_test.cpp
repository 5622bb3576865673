#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Paths : public WorldTest {
protected:
    Entity named(const char* name, Entity parent) {
        const Entity child = spawn_child(parent);
        world.set(child, Name{name});
        return child;
    }
    Entity ship = world.spawn(Name{"ship"});
    Entity turret = named("turret", ship);
};

TEST_F(Paths, IgnoreSpareSlashes) {
    for (const char* path : {"/ship/turret", "ship/turret/", "//ship//turret"})
        EXPECT_EQ(world.lookup(path), turret) << path;
    EXPECT_EQ(world.lookup("/turret", ship), turret);
    EXPECT_FALSE(world.lookup("/turret") || world.lookup("/"));
    Query<> query = world.query<>();
    ASSERT_TRUE(parse_query("(ChildOf, /ship)", query));
    EXPECT_EQ(matches(query), Entities{turret});
}

TEST_F(Paths, PreferAnEmptyNameToASpareSlash) {
    const Entity other = named("ship", world.spawn(Name{""}));
    EXPECT_EQ(world.path(other), "/ship");
    EXPECT_EQ(world.lookup("/ship"), other);
}

TEST_F(Paths, LeadBackThroughEntitiesWithoutAName) {
    const Entity mount = spawn_child(turret);
    const Entity bare = world.spawn();
    for (const Entity e : {mount, named("barrel", mount), bare, named("flag", bare)})
        EXPECT_EQ(world.lookup(world.path(e)), e) << world.path(e);
    EXPECT_FALSE(world.lookup(to_string(mount)) || world.lookup(to_string(ship)));
}

TEST_F(Paths, FindPrefabPassesOverInstances) {
    const Entity kind = world.spawn(Name{"ship"}, Prefab{});
    const Entity part = named("turret", kind);
    const Entity filed = named("scout", world.spawn(Name{"kinds"}));
    EXPECT_FALSE(world.find_prefab("kinds/scout"));
    world.add<Prefab>(filed);
    EXPECT_EQ(world.lookup("ship"), ship);
    EXPECT_EQ(world.find_prefab("ship"), kind);
    EXPECT_EQ(world.find_prefab("/ship/turret"), part);
    EXPECT_EQ(world.find_prefab("kinds/scout"), filed);
    EXPECT_FALSE(world.find_prefab("kinds"));
}

}  // namespace
}  // namespace weft::test
