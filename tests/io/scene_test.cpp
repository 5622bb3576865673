#include <bit>

#include "checks.hpp"

namespace sample {
namespace {

World from_scene(std::string_view text) {
    World world = blank();
    EXPECT_TRUE(succeeds(weft::load_json(world, bytes_of(text))));
    world.validate();
    return world;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

template <class Char> std::string units_of(std::basic_string_view<Char> text, bool big_endian) {
    std::string bytes;
    for (const Char unit : text) {
        for (std::size_t i = 0; i < sizeof unit; ++i)
            bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof unit - 1 - i : i)));
    }
    return bytes;
}

TEST(Scene, RoundTripsExactly) {
    World original = full();
    World loaded = from_scene(scene_of(original));
    constexpr Entity far{2'000'000'000, 9};
    EXPECT_EQ(std::bit_cast<std::uint32_t>(loaded.get<Sundry>(far).singles[2]), 0xFFC00123U);
    EXPECT_TRUE(alike(original, loaded));

    churn(original, 7, 2000);
    loaded = from_scene(scene_of(original));
    EXPECT_TRUE(alike(original, loaded));
    EXPECT_TRUE(scene_of(loaded) == scene_of(original));
    EXPECT_EQ(loaded.spawn(), original.spawn());
}

TEST(Scene, GivesAnInstanceItsOwnTagsAndRelations) {
    const World world = from_scene(R"({"entities": [
        {"name": "base"},
        {"name": "kind", "prefab": true, "tags": ["kind/crew"],
         "pairs": [{"relation": "kind/crew", "target": "base"}],
         "children": [{"name": "crew", "traits": {"exclusive": true}}]},
        {"name": "ship", "instance_of": "kind"}]})");
    const Entity ship = world.lookup("ship");
    const Entity crew = world.lookup("ship/crew");
    EXPECT_TRUE(world.has(ship, crew) && world.has(ship, weft::pair(crew, world.lookup("base"))));
    EXPECT_TRUE(world.info(crew).exclusive && world.ids(ship).size() == 3);
}

TEST(Scene, ResolvesNamesPrefabsAndDefaults) {
    World world = from_scene(contents_of(test_file("golden/by-hand.json")));
    const auto at = [&](const char* path) {
        EXPECT_TRUE(world.lookup(path)) << path;
        return world.lookup(path);
    };
    EXPECT_EQ(world.size(), 12U);
    EXPECT_EQ(world.query<>().count(), 9U) << "the prefab and its parts are hidden";
    EXPECT_EQ(world.resource<Score>().leader, at("boss"));
    EXPECT_THAT(world.describe(at("boss")), HasSubstr("Health {hp: 900, armour: 20}"));
    EXPECT_THAT(world.describe(at("base")), HasSubstr("Position {x: 0, y: -2.5}"));
    EXPECT_EQ(listed(world.children(at("boss"))),
              (std::vector{at("boss/turret"), at("boss/radar"), at("boss/flag")}));

    EXPECT_EQ(world.get<Owner>(at("fighter")).who, at("fighter/turret"));
    EXPECT_EQ(world.get<Owner>(at("boss")).who, at("boss/turret"));
    EXPECT_EQ(world.read<Spark>(at("boss/turret")).source, at("boss/radar"));
    EXPECT_EQ(world.read<Spark>(at("boss/turret")).heat, 4.5F);
    EXPECT_EQ(world.target<Likes>(at("boss/radar")), at("boss"));
    EXPECT_EQ(listed(world.targets<Targets>(at("boss"))), std::vector{at("base")});
    EXPECT_EQ(world.target<Targets>(at("base/wingman")), at("base/wingman/radar"));

    EXPECT_EQ(world.get<Owner>(at("base")).who, at("base/wingman/turret"));
    EXPECT_EQ(world.get<Owes>(at("base"), at("boss/radar")).coins, 10);
    EXPECT_TRUE(world.has<Frozen>(at("base/wingman")) &&
                world.has(at("base/wingman"), at("allies")));
}

TEST(Scene, APrefabCanBuildOnAnother) {
    World world = from_scene(R"({"entities": [
        {"name": "ace", "instance_of": "elite"},
        {"name": "elite", "prefab": true, "instance_of": "grunt", "components": {"Health": {"hp": 2}},
         "children": [{"name": "escort", "instance_of": "grunt"}]},
        {"name": "grunt", "prefab": true, "components": {"Health": {"armour": 1}}, "children": [{"name": "gun"}]}]})");
    EXPECT_THAT(world.describe(world.lookup("ace")), HasSubstr("{hp: 2, armour: 1}"));
    EXPECT_TRUE(world.lookup("ace/gun") && world.lookup("ace/escort/gun"));
    EXPECT_EQ(world.query<>().count(), 4U);
}

TEST(Scene, LoadsAsEditorsAndPeopleWriteIt) {
    const std::string clean = R"({"entities": [
{"name": "\u00E9\uD83D\uDE80", "components": {"Health": {"hp": 10, "armour": 2}}}
]})";
    constexpr std::u16string_view utf16 =
        u"\uFEFF{\"entities\": [{\"name\": \"\u00E9\U0001F680\", \"components\": {\"Health\": "
        u"{\"hp\": 10, \"armour\": 2}}}]}";
    constexpr std::u32string_view utf32 =
        U"\uFEFF{\"entities\": [{\"name\": \"\u00E9\U0001F680\", \"components\": {\"Health\": "
        U"{\"hp\": 10, \"armour\": 2}}}]}";
    std::vector<std::string> variants = {
        "\xEF\xBB\xBF" + clean,
        replaced(clean, "\n", "\r\n"),
        replaced(clean, "\n", " // a \"note\", ]\r"),
        "/* a, } */" + replaced(clean, "10", "10/* ten */") + "// end",
        replaced(replaced(clean, "}", ",}"), "]", ", /* last */ ]"),
        replaced(clean, "10", "1.0e1"),
        R"({"entities": [{"components": {"Health": {"armour": 2, "hp": 10}}, "children": null, "name": "\u00E9\uD83D\uDE80"}], "weft": 1})",
    };
    for (const bool big_endian : {false, true}) {
        for (const std::size_t from : {0U, 1U}) {
            variants.push_back(units_of(utf16.substr(from), big_endian));
            variants.push_back(units_of(utf32.substr(from), big_endian));
        }
    }
    const World expected = from_scene(clean);
    for (const std::string& variant : variants)
        EXPECT_TRUE(alike(from_scene(variant), expected)) << variant;
}

TEST(Scene, KeepsToTheWorldsIdRange) {
    World world;
    world.set_id_range(100, 102);
    ASSERT_TRUE(succeeds(
        weft::load_json(world, bytes_of(R"({"entities": [{"name": "a"}, {"id": "100v4"}]})"))));
    EXPECT_EQ(world.lookup("a"), (Entity{101, 1}));
    EXPECT_THAT(weft::load_json(world, bytes_of(R"({"entities": [{}, {}, {}]})")).message(),
                HasSubstr("room for 2"));
}

TEST(Scene, CanReportUnknownNamesAndGoOn) {
    World world = blank();
    const weft::Result result = weft::load_json(
        world,
        bytes_of(R"({"entities": [{"components": {"Mana": {}, "Health": {"hp": 1, "luck": 2}}}]})"),
        {.unknown = weft::Unknown::report});
    ASSERT_TRUE(succeeds(result));
    EXPECT_EQ(world.get<Health>(Entity{0, 1}).hp, 1);
    EXPECT_THAT(result.notes(), testing::ElementsAre(HasSubstr("'Mana'"), HasSubstr("'luck'")));
}

TEST(Scene, NeverDropsATransientComponentSilently) {
    World world = blank();
    world.component<Owes>().transient();
    for (const char* scene :
         {R"({"resources": {"Owes": {}}})", R"({"entities": [{"components": {"Owes": {}}}]})",
          R"({"entities": [{"tags": ["Owes"]}]})",
          R"({"entities": [{"name": "a", "pairs": [{"relation": "Owes", "target": "a"}]}]})",
          R"({"entities": [{"pairs": [{"relation": "Likes", "target": "Owes"}]}]})"}) {
        EXPECT_THAT(weft::load_json(world, bytes_of(scene)).message(),
                    HasSubstr("'Owes' is transient"));
    }
}

TEST(SceneMistake, NamesTheFileThePlaceAndTheNearestName) {
    World world;
    world.component<Score>();
    EXPECT_THAT(weft::load_json(world, test_file("golden/by-hand.json")).message(),
                HasSubstr("by-hand.json:17:22: at entities[1].components.Health: the component "
                          "'Health' is not known"));
    world = blank();
    EXPECT_EQ(weft::load_json(
                  world, bytes_of("{\"entities\": [{}, // \"x\"\r\n {\"name\": \"\xC3\xA9\", "
                                  "\"components\": {\"Health\": {\"hp\": 1/**/, \"armor\": 1}}}]}"))
                  .message(),
              "scene:2:55: at entities[1].components.Health.armor: Health has no field 'armor'. "
              "Did you mean 'armour'?");
}

TEST(SceneMistake, IsExplainedAndChangesNothing) {
    const auto entities = [](const std::string& list) { return R"({"entities": [)" + list + "]}"; };
    const auto holding = [&](const std::string& components) {
        return entities(R"({"components": {)" + components + "}}");
    };
    const std::pair<std::string, const char*> cases[] = {
        {" \n", "it is empty"},
        {"[]", "expected a scene, as an object, but found a list"},
        {"{\"entities\": [\n", "scene:2:1: this is not valid JSON"},
        {"{} {}", "not valid JSON"},
        {"{,}", "not valid JSON"},
        {std::string{"{}  \0{}", 7}, "zero byte"},
        {R"({"weft": 2, "future": 1})", "format version 2"},
        {R"({"entites": []})", "Did you mean 'entities'?"},
        {entities("{\"name\": \"caf\xE9\"}"), "not valid UTF-8"},
        {std::string{"\xFF\xFE{\0\0\xD8}\0", 8}, "not valid UTF-16"},
        {entities(R"({"Position": {}})"), "an entity has no key 'Position'"},
        {holding(R"("Helth": {})"), "Did you mean 'Health'?"},
        {holding(R"("Sprite": {})"), "'Sprite'"},
        {holding(R"("Health": {"hp": 1}, "Owes": {}, "Health": {})"),
         "scene:1:64: the key 'Health' appears twice"},
        {holding(R"("Sundry": {"tree": {"twigs": [{"twigs": []}], "twigs": []}})"),
         "'twigs' appears twice"},
        {holding(R"("Health": 5)"),
         "expected an object with fields such as 'hp', 'armour', but found 5"},
        {holding(R"("Frozen": false)"), "expected {}, but found false"},
        {holding(R"("Health": {"hp": 2147483648})"), "2147483648 is out of range for i32"},
        {holding(R"("Health": {"hp": 1.5})"), "expected a whole number, but found 1.5"},
        {holding(R"("Health": {"hp": "1"})"), "but found the string '1'"},
        {holding(R"("Sundry": {"high": -1})"), "from 0 to 18446744073709551615"},
        {holding(R"("Sundry": {"high": 18446744073709551616})"), "out of range for u64"},
        {holding(R"("Sundry": {"low": -9223372036854775809})"), "out of range for i64"},
        {holding(R"("Position": {"x": 1e39})"), "out of range for f32"},
        {holding(R"("Position": {"x": 1e999})"), "'1e999' is out of range"},
        {holding(R"("Position": {"x": NaN})"), "unexpected 'NaN'. Keys and words"},
        {R"({tags: []})", "scene:1:2: this is not valid JSON: unexpected 'tags'"},
        {R"({"weft": "1"})", "the number 1, but found the string"},
        {holding(R"("Sundry": {"low": 1e18})"), "too large to be exact"},
        {holding(R"("Position": {"x": null})"), "but found null"},
        {holding(R"("Sundry": {"flag": 1})"), "expected true or false"},
        {holding(R"("Sundry": {"singles": [1, 2, 3, 4]})"), "room for 3"},
        {holding(R"("Sundry": {"charge": 101})"), "codec does not accept 101"},
        {holding(R"("Heat": {"raw": {"hex": "00"}})"), "expected 2 bytes"},
        {holding(R"("Owner": {"who": "#0v1"})"), "no entity of the scene has the id '0v1'"},
        {holding(R"("Owner": {"who": {"dead": "0v1"}})"), "not that of a dead entity"},
        {entities(R"({"name": "ship"}, {"parent": "shp"})"),
         "no entity 'shp'. Did you mean 'ship'?"},
        {entities(R"({"name": "a"}, {"name": "a"}, {"tags": ["a"]})"),
         "several entities are named 'a'"},
        {entities(R"({"name": "allies"}, {"tags": ["alies"]})"), "Did you mean 'allies'?"},
        {entities(R"({"name": "a", "parent": "b"}, {"name": "b", "parent": "a"})"),
         "Break the loop"},
        {entities(R"({"name": "a", "children": [{"instance_of": "a"}]})"), "Break the loop"},
        {entities(R"({"name": "a", "pairs": [{"relation": "weft::ChildOf", "target": "a"}]})"),
         "its own ancestor"},
        {entities(R"({"id": "1v1"}, {"id": "1v2"})"), "another entity has the index 1"},
        {entities(R"({"id": "1v0"})"), "Generations start at 1"},
        {R"({"entities": [{"id": "1v1"}], "handles": {"free": ["1v1"]}})", "shares its index"},
        {entities(R"({"name": "a", "pairs": [{"relation": "Likes"}]})"),
         R"(needs a "relation" and a "target")"},
        {entities(R"({"name": "a", "pairs": [{"relation": "Likes", "target": "a", "value": 1}]})"),
         "takes no value"},
        {entities(
             R"({"name": "a"}, {"name": "b", "pairs": [{"relation": "Targets", "target": "a"}, {"relation": "Targets", "target": "b"}]})"),
         "two targets"},
    };
    World world = full();
    for (const auto& [scene, message] : cases) {
        EXPECT_THAT(weft::load_json(world, bytes_of(scene)).message(), HasSubstr(message)) << scene;
        EXPECT_FALSE(weft::merge_json(world, bytes_of(scene))) << scene;
    }
    EXPECT_EQ(saved(world), saved(full()));
}

TEST(Scene, TakesWideIntegersAsStringsAndLetsAnInstanceReplaceAPairsValue) {
    World world = blank();
    world.component<Owes>().exclusive();
    ASSERT_TRUE(succeeds(weft::load_json(world, bytes_of(R"({"entities": [
        {"name": "bank"}, {"name": "shark"},
        {"name": "kind", "tags": ["weft::Prefab"],
         "components": {"Sundry": {"low": "-9007199254740993", "high": "18446744073709551615",
                                   "words": ["a", "b"], "bits": [true]}},
         "pairs": [{"relation": "Owes", "target": "bank", "value": {"coins": 1}}]},
        {"name": "same", "instance_of": "kind",
         "pairs": [{"relation": "Owes", "target": "bank", "value": {"coins": 2}}]},
        {"name": "other", "instance_of": "kind",
         "pairs": [{"relation": "Owes", "target": "shark", "value": {"coins": 3}}]}]})"))));
    world.validate();
    const Sundry& sundry = world.get<Sundry>(world.lookup("same"));
    EXPECT_EQ(sundry.low, -9007199254740993);
    EXPECT_EQ(sundry.high, ~std::uint64_t{0});
    EXPECT_EQ(sundry.words, (std::vector<std::string>{"a", "b"}));
    EXPECT_EQ(world.get<Owes>(world.lookup("same"), world.lookup("bank")).coins, 2);
    EXPECT_EQ(listed(world.targets<Owes>(world.lookup("other"))),
              std::vector{world.lookup("shark")});
}

}  // namespace
}  // namespace sample
