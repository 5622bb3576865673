#include <cstdlib>
#include <set>

#include <gmock/gmock.h>
#include <weft/io.hpp>

#include "prefab/units.hpp"

namespace weft::test::units {
namespace {

using testing::HasSubstr;
using testing::Not;
using Buffer = std::vector<std::byte>;

struct Texture {
    int number = 0;
};
struct Sprite {
    std::string file;
    int loaded = 0;
};
WEFT_FIELDS(Sprite, file, WEFT_SKIP(loaded));

enum class Mood { calm, wild };
WEFT_ENUM(Mood, calm, wild);
struct Temper {
    Mood mood = Mood::wild;
    std::set<Entity> fond_of{};
};
WEFT_FIELDS(Temper, mood, fond_of);

namespace later {
enum class Mood { asleep, calm, wild };
WEFT_ENUM(Mood, asleep, calm, wild);
struct Temper {
    Mood mood = Mood::wild;
    std::set<Entity> fond_of{};
};
WEFT_FIELDS(Temper, mood, fond_of);
// Stats, with fields widened, reordered, dropped and added.
struct Stats {
    int luck = 7;
    long long armour = 0;
    double speed = 1;
    std::string title;
};
WEFT_FIELDS(Stats, luck, armour, speed, title);
}  // namespace later

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

testing::AssertionResult succeeds(const Result& result) {
    return result ? testing::AssertionSuccess() : testing::AssertionFailure() << result.message();
}

std::string scene_of(const World& world) {
    Buffer bytes;
    EXPECT_TRUE(succeeds(save_json(world, bytes)));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void expect_round_trips(const World& world) {
    const std::string scene = scene_of(world);
    World from_scene = make_world();
    ASSERT_TRUE(succeeds(load_json(from_scene, bytes_of(scene)))) << scene;
    from_scene.validate();
    ASSERT_EQ(diff(world, from_scene).message, "") << scene;
    ASSERT_EQ(scene_of(from_scene), scene);
    Buffer bytes;
    World from_save = make_world();
    ASSERT_TRUE(succeeds(save(world, bytes)) && succeeds(load(from_save, bytes)));
    ASSERT_EQ(checksum(from_save), checksum(world));
}

constexpr std::string_view kinds = R"({"weft": 2, "entities": [
  {"name": "orc", "prefab": true,
   "components": {"Stats": {"armour": 2}, "Mesh": {"file": "orc.obj"}, "Aim": {"at": "axe"}},
   "children": [{"name": "axe", "components": {"Place": {"x": 1}}}, {"name": "hat"}]},
  {"name": "boss", "prefab": true, "instance_of": "orc", "link": true,
   "components": {"Stats": {"armour": 20}}, "remove_children": ["hat"]}
]})";

constexpr std::string_view level = R"({"weft": 2, "entities": [
  {"name": "guard", "instance_of": "orc", "link": true, "remove": ["Aim"],
   "components": {"Stats": {"resists": {"fire": 1}}},
   "children": [{"name": "axe", "components": {"Place": {"y": 3}}}, {"name": "torch"}]},
  {"name": "chief", "instance_of": "boss", "link": true},
  {"name": "statue", "instance_of": "boss"}
]})";

std::string edited(std::string_view text, std::string_view from, std::string_view to) {
    return std::string{text}.replace(text.find(from), from.size(), to);
}

class LinkedFiles : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(succeeds(reload_prefabs(world, bytes_of(kinds))));
        ASSERT_TRUE(succeeds(merge_json(world, bytes_of(level))));
        kind = world.find_prefab("orc");
        guard = world.lookup("guard");
        chief = world.lookup("chief");
    }
    void TearDown() override { world.validate(); }

    World world = make_world();
    Entity kind;
    Entity guard;
    Entity chief;
};

TEST_F(LinkedFiles, ASceneAsksForALinkAndGivesTheOverrides) {
    EXPECT_EQ(world.target<InstanceOf>(guard), kind);
    EXPECT_EQ(spelt_overrides(world, guard), (Log{"changed Stats.resists.fire", "removed Aim",
                                                  "changed Place.y", "child added torch"}));
    EXPECT_EQ(spelt_overrides(world, world.find_prefab("boss")),
              (Log{"changed Stats.armour", "child removed hat"}));
    EXPECT_EQ(world.get<Aim>(chief).at, world.lookup("chief/axe"));
    EXPECT_FALSE(world.has<Mesh>(chief));
    EXPECT_EQ(find_inherited<Mesh>(world, chief)->file, "orc.obj");
    EXPECT_FALSE(world.has<InstanceOf>(world.lookup("statue")));
    EXPECT_EQ(world.get<Mesh>(world.lookup("statue")).file, "orc.obj");
}

TEST_F(LinkedFiles, ASceneStoresOnlyTheOverridesAndMatchesTheGoldenFiles) {
    const std::filesystem::path golden{WEFT_GOLDEN};
    if (std::getenv("WEFT_WRITE_GOLDEN") != nullptr) {
        ASSERT_TRUE(save_json(world, golden / "v2-linked.json") &&
                    save(world, golden / "v2-linked.weft"));
    }
    const std::string scene = scene_of(world);
    EXPECT_THAT(scene, HasSubstr(R"("weft": 2)"));
    EXPECT_THAT(scene, HasSubstr(R"("Stats": {"resists": {"fire": 1)"));
    EXPECT_THAT(scene, Not(HasSubstr("PrefabBase")));
    expect_round_trips(world);
    for (const bool json : {true, false}) {
        World loaded = make_world();
        ASSERT_TRUE(succeeds(json ? load_json(loaded, golden / "v2-linked.json")
                                  : load(loaded, golden / "v2-linked.weft")));
        EXPECT_EQ(diff(world, loaded).message, "");
    }
}

TEST_F(LinkedFiles, AnInstanceThatIsBehindItsPrefabIsSavedInFull) {
    world.get_mut<Stats>(kind).speed = 2;
    const std::string scene = scene_of(world);
    EXPECT_THAT(scene, HasSubstr("weft::PrefabBase"));
    World loaded = make_world();
    ASSERT_TRUE(succeeds(load_json(loaded, bytes_of(scene))));
    EXPECT_EQ(loaded.get<Stats>(chief).speed, 1);
    propagate(loaded, kind);
    EXPECT_EQ(loaded.get<Stats>(chief).speed, 2);
}

TEST_F(LinkedFiles, MistakesAboutLinksAreRefusedWithTheirPlace) {
    const std::uint64_t before = checksum(world);
    for (
        const auto& [entity, words] : std::initializer_list<std::pair<std::string, const char*>>{
            {R"("link": true)", "no prefab to link to"},
            {R"("instance_of": "orc", "link": 1)", "true or false"},
            {R"("remove": ["Aim"])", "nothing to remove"},
            {R"("copy_of": "orc/axe")", "only a child of an instance"},
            {R"("instance_of": "orc", "remove": ["Aym"])", "Aim"},
            {R"("instance_of": "orc", "remove": [{"relation": "Owes"}])", "target"},
            {R"("instance_of": "orc", "remove_children": ["ax"])", "'axe'"},
            {R"("instance_of": "orc", "children": [{"copy_of": "orc/axe"}, {"copy_of": "orc/axe"}])",
             "another part"}}) {
        const Result result = merge_json(world, bytes_of(R"({"entities": [{)" + entity + "}]}"));
        EXPECT_THAT(result.message(), HasSubstr(words)) << entity;
    }
    EXPECT_EQ(checksum(world), before);
}

TEST_F(LinkedFiles, ReloadingUpdatesTheLivingInstances) {
    world.component<Texture>().transient();
    world.set(kind, Texture{5});
    const Entity axe = world.lookup("guard/axe");
    std::string text = edited(kinds, R"({"armour": 2})", R"({"armour": 3, "speed": 4})");
    text = edited(text, R"({"x": 1})", R"({"x": 2, "y": 2})");
    text = edited(text, R"({"name": "hat"})", R"({"name": "belt", "tags": ["Angry"]})");
    text = edited(text, R"(, "remove_children": ["hat"])", "");
    text = edited(text, R"(, "Aim": {"at": "axe"})", "");
    ASSERT_TRUE(succeeds(reload_prefabs(world, bytes_of(text))));
    EXPECT_EQ(world.find_prefab("orc"), kind);
    EXPECT_EQ(world.get<Stats>(guard).armour, 3);
    EXPECT_EQ(world.get<Stats>(guard).resists.fire, 1);
    EXPECT_EQ(std::pair(world.get<Stats>(chief).speed, world.get<Stats>(chief).armour),
              std::pair(4, 20));
    EXPECT_EQ(std::pair(world.get<Place>(axe).x, world.get<Place>(axe).y), std::pair(2.F, 3.F));
    EXPECT_FALSE(world.lookup("guard/hat") || world.has<Aim>(chief));
    EXPECT_TRUE(world.has<Angry>(world.lookup("chief/belt")));
    EXPECT_EQ(world.get<Texture>(chief).number, 5);
    EXPECT_EQ(world.get<Stats>(world.lookup("statue")).speed, 1);
    EXPECT_EQ(spelt_overrides(world, chief), Log{});
    expect_round_trips(world);
}

TEST_F(LinkedFiles, ReloadingAnUnchangedFileTellsNoOne) {
    int heard = 0;
    world.component<Stats>().on_change([&](Entity) { ++heard; });
    world.component<Aim>().on_change([&](Entity) { ++heard; });
    const std::uint64_t before = checksum(world);
    ASSERT_TRUE(succeeds(reload_prefabs(world, bytes_of(kinds))));
    EXPECT_EQ(checksum(world), before);
    EXPECT_EQ(heard, 0);
}

TEST_F(LinkedFiles, ReloadingKeepsSkippedMembersAndFindsTheRestOfTheFileByPath) {
    constexpr std::string_view text = R"({"entities": [{"name": "guard"}, {"name": "things",
      "children": [{"name": "lamp", "prefab": true,
                    "components": {"Sprite": {"file": "a"}, "Aim": {"at": "guard"}}}]}]})";
    world.component<Sprite>();
    const Result first = reload_prefabs(world, bytes_of(text));
    ASSERT_TRUE(succeeds(first));
    EXPECT_THAT(first.notes().at(0), HasSubstr("1 of the file's"));
    const Entity lamp = world.find_prefab("things/lamp");
    world.get_mut<Sprite>(lamp).loaded = 8;
    const std::size_t size = world.size();
    ASSERT_TRUE(succeeds(reload_prefabs(world, bytes_of(edited(text, R"("a")", R"("b")")))));
    EXPECT_EQ(world.get<Sprite>(lamp).file, "b");
    EXPECT_EQ(world.get<Sprite>(lamp).loaded, 8);
    EXPECT_EQ(world.get<Aim>(lamp).at, guard);
    EXPECT_EQ(world.size(), size);
}

TEST_F(LinkedFiles, ABadFileReloadsNothing) {
    const Entity camp = world.spawn(Prefab{}, Name{"camp"});
    world.add<ChildOf>(instantiate_linked(world, kind, Name{"sentry"}), camp);
    const std::uint64_t before = checksum(world);
    const std::string faster = edited(kinds, R"({"armour": 2})", R"({"speed": 9})");
    for (const auto& [text, words] : std::initializer_list<std::pair<std::string, const char*>>{
             {faster.substr(0, faster.size() - 9), "scene:"},
             {edited(faster, R"("armour": 20)", R"("armor": 20)"), "armour"},
             {edited(faster, R"("name": "boss", )", ""), "has no name"},
             {edited(faster, R"({"name": "hat"})",
                     R"({"name": "hat", "instance_of": "camp", "link": true})"),
              "contain itself"}}) {
        EXPECT_THAT(reload_prefabs(world, bytes_of(text)).message(), HasSubstr(words));
        EXPECT_EQ(checksum(world), before);
    }
}

TEST_F(LinkedFiles, AChunkFollowsWhatItsPrefabsDidWhileItWasAway) {
    for (const bool json : {false, true}) {
        World game = clone(world);
        const Entity chunk = game.spawn(Name{"chunk"});
        for (const Entity orc : {guard, chief}) game.add<ChildOf>(orc, chunk);
        add_child(game, game.lookup("chunk/guard/hat"), "feather");
        Buffer bytes;
        const auto below = game.query<>().below(chunk);
        ASSERT_TRUE(succeeds(json ? save_json(below, bytes) : save(below, bytes)));
        for (const Entity orc : {guard, chief}) game.destroy(orc);

        game.get_mut<Stats>(kind).speed = 6;
        game.get_mut<Stats>(kind).resists.fire = 5;
        game.add<ChildOf>(game.find_prefab("orc/axe"), add_child(game, kind, "belt"));
        game.destroy(game.find_prefab("orc/hat"));
        propagate(game, kind);
        ASSERT_TRUE(succeeds(json ? merge_json(game, bytes) : merge(game, bytes)));
        game.validate();
        const Entity back = game.lookup("chunk/guard");
        EXPECT_EQ(game.target<InstanceOf>(back), kind);
        EXPECT_EQ(game.get<Stats>(back).speed, 6);
        EXPECT_EQ(spelt_overrides(game, back),
                  (Log{"changed Stats.resists.fire", "removed Aim", "changed Place.y",
                       "child added torch", "child added feather"}));
        EXPECT_EQ(game.get<Place>(game.lookup("belt/axe", back)).y, 3);
        EXPECT_FALSE(game.lookup("hat", back));
        const Entity leader = game.lookup("chunk/chief");
        EXPECT_EQ(game.get<Stats>(leader).speed, 6);
        EXPECT_EQ(game.get<Aim>(leader).at, game.lookup("belt/axe", leader));
        EXPECT_EQ(spelt_overrides(game, leader), Log{});
    }
}

TEST_F(LinkedFiles, AReplicaGetsLinksByDeltas) {
    World replica = make_world();
    Snapshot sent;
    for (int frame = 0; frame < 3; ++frame) {
        if (frame == 1) propagate(world, add_child(world, kind, "belt"));
        if (frame == 2) world.destroy(kind);
        Buffer delta;
        ASSERT_TRUE(succeeds(make_delta(world, sent, delta)) &&
                    succeeds(apply_delta(replica, delta)));
        capture(world, sent);
        EXPECT_EQ(diff(world, replica).message, "");
    }
}

TEST(LinkedSaves, OverridesOutlastAChangeOfLayout) {
    World old;
    const Entity kind = old.spawn(Prefab{}, Stats{.armour = 2});
    // The copies of these two get their handles in the other order.
    const Entity hat = old.spawn();
    old.set(kind, Temper{.fond_of = {add_child(old, kind, "axe"), hat}});
    old.add<ChildOf>(hat, kind);
    const Entity plain = instantiate_linked(old, kind);
    const Entity orc = instantiate_linked(old, kind, Stats{.armour = 9});
    Buffer bytes;
    World world;
    world.component<later::Stats>();
    world.component<later::Temper>();
    ASSERT_TRUE(succeeds(save(old, bytes)) && succeeds(load(world, bytes)));
    world.set(kind, later::Stats{1, 3, 2.5, "new"});
    propagate(world, kind);
    EXPECT_EQ(spelt_overrides(world, plain), Log{});
    EXPECT_EQ(spelt_overrides(world, orc), Log{"changed Stats.armour"});
}

TEST(LinkedSaves, AnyWorldOfLinksComesBackFromBothFormats) {
    Random random;
    for (int run = 0; run < 6; ++run) {
        World world = make_world();
        world.spawn(Prefab{}, Stats{});
        for (int step = 0; step < 90; ++step) {
            const Entities all = matches(world.query<const Prefab*>());
            if (all.empty() || all.size() > 40) break;
            const Entity a = all[random.below(all.size())];
            const Entity b = all[random.below(all.size())];
            const int number = static_cast<int>(random.below(3));
            try {
                switch (random.below(16)) {
                    case 0: instantiate_linked(world, a); break;
                    case 1: make_variant(world, all[0]); break;
                    case 2: add_child(world, a, number == 0 ? "" : "part"); break;
                    case 3: world.add<ChildOf>(a, b); break;
                    case 4: world.set(a, Aim{b, number}); break;
                    case 5: world.set(a, b, Owes{number, 1}); break;
                    case 6: world.add<Serves>(a, b); break;
                    case 7: world.add(a, b); break;
                    case 8: world.set(a, Mesh{std::to_string(number)}); break;
                    case 9:
                        if (world.parent(a)) world.destroy(a);
                        break;
                    case 10:
                        world.remove<Aim>(a);
                        world.remove<Owes>(a, any);
                        break;
                    case 11:
                        for (const Override& change : overrides(world, a)) {
                            number == 0 ? revert(world, change) : apply_override(world, change);
                            break;
                        }
                        break;
                    default: propagate(world, number == 0 ? a : all[0]);
                }
            } catch (const Error& error) {
                ASSERT_THAT(error.code(), testing::AnyOf(ErrorCode::cycle, ErrorCode::absent,
                                                         ErrorCode::invalid_argument));
            }
            world.validate();
            if (step % 3 == 0) {
                ASSERT_NO_FATAL_FAILURE(expect_round_trips(world)) << run << ", " << step;
            }
        }
    }
}

}  // namespace
}  // namespace weft::test::units
