// Scenes that name the entities of the world that they are merged into.

#include <memory>

#include "parts/support.hpp"

namespace sample {
namespace {

struct LivingScene : testing::Test {
    weft::Result merge(const std::string& entities, Entity parent = {}) {
        const std::string scene = R"({"entities": [)" + entities + "]}";
        weft::Result result =
            weft::merge_json(world, bytes_of(scene), {.added = &added, .parent = parent});
        world.validate();
        return result;
    }

    World world = blank();
    Entity base = world.spawn(Name{"base"});
    Entity hero = child_of(world, base, Name{"hero"}, Health{});
    std::vector<Entity> added;
};

TEST_F(LivingScene, NamesTheWorldInEveryPlaceThatTakesAReference) {
    const Entity guards = world.spawn(Name{"guards"});
    ASSERT_TRUE(succeeds(merge(R"({"name": "gate", "parent": "base", "tags": ["guards"],
        "components": {"Owner": {"who": "base/hero"}, "Spark": {"source": "/base"}},
        "pairs": [{"relation": "Owes", "target": "world:base/hero", "value": {"coins": 3}},
                  {"relation": "guards", "target": "base"}]},
        {"name": "bolt", "parent": "base/gate", "components": {"Owner": {"who": "/base/gate"}}})")));
    const Entity gate = world.lookup("base/gate");
    const Entity bolt = world.lookup("base/gate/bolt");
    EXPECT_THAT(added, testing::UnorderedElementsAre(gate, bolt));
    EXPECT_EQ(world.size(), 5U);
    EXPECT_EQ(listed(world.children(base)), (std::vector{hero, gate}));
    EXPECT_EQ(world.get<Owner>(gate).who, hero);
    EXPECT_EQ(world.read<Spark>(gate).source, base);
    EXPECT_EQ(world.get<Owes>(gate, hero).coins, 3);
    EXPECT_TRUE(world.has(gate, guards) && world.has(gate, weft::pair(guards, base)));
    EXPECT_EQ(world.get<Owner>(bolt).who, gate);
}

TEST_F(LivingScene, PrefersItsOwnNamesUnlessItAsksForTheWorld) {
    ASSERT_TRUE(succeeds(merge(R"({"name": "base", "components": {"Owner": {"who": "base"},
        "Spark": {"source": "world:base"}}})")));
    EXPECT_EQ(world.get<Owner>(added.at(0)).who, added[0]);
    EXPECT_EQ(world.read<Spark>(added[0]).source, base);
    world.destroy(added[0]);
    EXPECT_THAT(merge(R"({"name": "base", "tags": ["base/hero"]})").message(),
                HasSubstr("no component or entity is named 'base/hero'"));
}

TEST_F(LivingScene, ReadsTheGoldenScene) {
    World game = full();
    ASSERT_TRUE(succeeds(weft::merge_json(game, test_file("golden/living.json"))));
    const Entity escort = game.lookup("ship/drone/escort");
    EXPECT_EQ(game.get<Owes>(escort, game.lookup("ship/radar")).coins, 3);
    EXPECT_EQ(game.get<Owner>(game.parent(escort)).who, game.lookup("ship/turret"));
}

struct Undescribed {
    explicit Undescribed(int number) : value(std::make_shared<int>(number)) {}
    std::shared_ptr<int> value;
};

TEST_F(LivingScene, InstantiatesALivingPrefabAsInstantiateDoes) {
    const Entity kind =
        world.spawn(weft::Prefab{}, Name{"orc"}, Health{30, 2}, Sprite{7}, Undescribed{9});
    const Entity axe = child_of(world, kind, Name{"axe"}, Owner{kind}, Position{1, 2});
    child_of(world, axe, Name{"edge"}, Owner{hero});
    world.add<Targets>(kind, hero);
    world.add<Likes>(kind, axe);
    const std::string before = world.describe(kind) + world.describe(axe);

    ASSERT_TRUE(succeeds(merge(R"(
        {"name": "orc", "instance_of": "orc", "parent": "base", "components": {"Health": {"hp": 5}},
         "children": [{"name": "axe", "components": {"Position": {"y": 8}}}]},
        {"name": "chief", "instance_of": "world:orc",
         "pairs": [{"relation": "Targets", "target": "orc/axe/edge"}]})")));
    EXPECT_EQ(added.size(), 6U);
    const Entity orc = world.lookup("base/orc");
    const Entity own_axe = world.lookup("base/orc/axe");
    const Entity own_edge = world.lookup("base/orc/axe/edge");
    EXPECT_FALSE(world.has<weft::Prefab>(orc));
    EXPECT_EQ(world.get<Health>(orc).hp, 5);
    EXPECT_EQ(world.get<Health>(orc).armour, 2);
    EXPECT_EQ(world.get<Sprite>(orc).texture, 7);
    EXPECT_EQ(*world.get<Undescribed>(orc).value, 9);
    EXPECT_EQ(world.get<Position>(own_axe).x + world.get<Position>(own_axe).y, 9);
    EXPECT_EQ(world.get<Owner>(own_axe).who, orc);
    EXPECT_EQ(world.get<Owner>(own_edge).who, hero);
    EXPECT_EQ(world.target<Targets>(orc), hero);
    EXPECT_EQ(world.target<Likes>(orc), own_axe);
    EXPECT_EQ(world.target<Targets>(world.lookup("chief")), own_edge);
    EXPECT_EQ(world.query<Position>().count(), 2U);
    EXPECT_EQ(world.describe(kind) + world.describe(axe), before);
}

TEST_F(LivingScene, TellsAPrefabFromTheInstancesThatHaveItsName) {
    const Entity kind = world.spawn(weft::Prefab{}, Name{"orc"}, Health{30, 2});
    const Entity first = world.instantiate(kind);
    world.get_mut<Health>(first).hp = 1;
    ASSERT_TRUE(
        succeeds(merge(R"({"instance_of": "orc", "components": {"Owner": {"who": "orc"}}})")));
    EXPECT_EQ(world.get<Health>(added.at(0)).hp, 30);
    EXPECT_EQ(world.get<Owner>(added[0]).who, first);
    ASSERT_TRUE(succeeds(merge(R"({"name": "orc", "instance_of": "orc"},
                                  {"name": "orc", "instance_of": "orc"})")));
    EXPECT_EQ(world.get<Health>(added.at(1)).hp, 30);
    EXPECT_THAT(merge(R"({"parent": "orc"})").message(),
                HasSubstr("several entities of the world have the path 'orc'"));
}

TEST_F(LivingScene, ObeysTheTraitsOfLivingRelations) {
    const Entity wed = world.spawn(Name{"wed"});
    world.component(wed).exclusive().symmetric();
    const std::string suitor = R"({"pairs": [{"relation": "wed", "target": "base/hero"}]})";
    ASSERT_TRUE(succeeds(merge(suitor)));
    const Entity spouse = added.at(0);
    EXPECT_TRUE(world.has(hero, weft::pair(wed, spouse)));
    const weft::Result second = merge(suitor);
    ASSERT_TRUE(succeeds(second));
    EXPECT_THAT(second.notes(), Contains(HasSubstr("has another partner")));
    EXPECT_TRUE(world.has(hero, weft::pair(wed, spouse)));
    EXPECT_FALSE(world.has(added.at(0), weft::pair(wed, weft::any)));
}

TEST_F(LivingScene, PutsItsRootsUnderTheGivenParent) {
    ASSERT_TRUE(succeeds(merge(
        R"({"name": "a", "children": [{"name": "b"}]}, {"name": "c", "parent": "base"})", hero)));
    EXPECT_TRUE(world.lookup("base/hero/a/b") && world.lookup("base/c"));
    EXPECT_THAT(merge("{}", Entity{99, 1}).message(), HasSubstr("MergeOptions::parent is 99v1"));
}

TEST_F(LivingScene, KeepsADeadHandleNull) {
    ASSERT_TRUE(succeeds(merge(R"({"parent": "base", "components": {"Sundry": {"entities":
        [{"dead": "1v1"}, {"dead": "2v1"}, "base/hero"]}}})")));
    EXPECT_EQ(world.get<Sundry>(added.at(0)).entities, (std::vector{Entity{}, Entity{}, hero}));
}

TEST_F(LivingScene, RefusesMistakesAndChangesNothing) {
    struct Lone {
        std::unique_ptr<int> value;
    };
    world.component<Lone>().transient();
    world.spawn(Name{"relic"}, weft::Prefab{}, Lone{});
    const Buffer before = saved(world);
    const std::pair<const char*, const char*> cases[] = {
        {R"({"parent": "bsae"})", "of the world. Did you mean 'base'?"},
        {R"({"parent": "hero"})", "Nor is that a path from a root of the world"},
        {R"({"instance_of": "world:relc"})", "Did you mean 'relic'?"},
        {R"({"instance_of": "relic"})", "which cannot be copied"},
        {R"({"parent": "#0v1"})", "no entity of the scene has the id '0v1'"},
        {R"({"parent": "base/1v1"})", "no entity 'base/1v1'"},
        {R"({"parent": "base", "pairs": [{"relation": "weft::ChildOf", "target": "base/hero"}]})",
         "two targets"},
    };
    for (const auto& [entities, message] : cases)
        EXPECT_THAT(merge(entities).message(), HasSubstr(message)) << entities;
    EXPECT_THAT(weft::load_json(world, bytes_of(R"({"entities": [{"parent": "base"}]})")).message(),
                HasSubstr("Use merge_json()"));
    const std::pair<const char*, const char*> lists[] = {
        {R"({"outside": [{}]})", R"(needs an "id")"},
        {R"({"outside": [{"id": "1v1", "anchor": "xyz"}]})", "hexadecimal digits"},
        {R"({"outside": [{"id": "1v1"}, {"id": "1v1"}]})", "the same id"},
        {R"({"outside": [{"id": "1v1"}], "entities": [{"instance_of": "#1v1"}]})",
         "the prefab is not in this world"},
    };
    for (const auto& [scene, message] : lists)
        EXPECT_THAT(weft::merge_json(world, bytes_of(scene)).message(), HasSubstr(message));
    EXPECT_EQ(saved(world), before);
}

}  // namespace
}  // namespace sample
