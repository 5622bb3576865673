// Scenes and options as people type them.

#include <random>

#include "checks.hpp"

namespace sample {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Not;

weft::Result load_entities(World& world, const std::string& list) {
    return weft::load_json(world, bytes_of(R"({"entities": [)" + list + "]}"));
}

std::vector<std::string> notes_on(const std::string& entities) {
    World world = blank();
    const weft::Result result = load_entities(world, entities);
    EXPECT_TRUE(succeeds(result));
    return result.notes();
}

std::string named(const std::string& name) { return R"({"name": ")" + name + R"("})"; }

std::string with_override(const std::string& part, const std::string& children) {
    return R"({"name": "kind", "prefab": true, "children": [)" + named(part) +
           R"(]}, {"instance_of": "kind", "children": [)" + children + "]}";
}

TEST(SceneSyntax, NamesTheRealCause) {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"x": .5})",
         "1:7: this is not valid JSON: the number '.5' has no digit before its point. Write 0.5."},
        {R"({"x": -.5e3})", "Write -0.5e3."},
        {R"({"x": 5.})", "no digit after its point. Write 5.0."},
        {R"({"x": 1.5f})",
         "1:7: this is not valid JSON: the number '1.5f' has a suffix. Write 1.5."},
        {R"({"x": +1})", "starts with a plus sign. Write 1."},
        {R"({"x": 0xFF})", "is hexadecimal. Write 255."},
        {R"({"x": 0b101})", "Write 5."},
        {R"({"x": 007})", "starts with a zero. Write 7."},
        {R"({"x": 1'000})", "separators between its digits. Write 1000."},
        {R"({"x": 1,5})", "decimal comma"},
        {R"({"x": 1.2.3})", "'1.2.3' is not a number"},
        {R"({"x": -})", "'-' is not a number"},
        {R"({"x": 1/3})", "neither a comment nor a division"},
        {"{\"x\": \xE2\x88\x92"
         "1}",
         "typographic dash U+2212"},
        {"{\n# note\n}", "2:1: this is not valid JSON: '#' does not start a comment. Write //."},
        {"{\"x\": 1 #note\n}", "does not start a comment"},
        {R"({"x": #812v3})", "need double quotes"},
        {R"({"x": -Infinity})", "need double quotes"},
        {R"({"x": 1 /* note })", "comment is never closed"},
        {"// note", "only comments"},
        {R"({"x": [{} {}]})", "1:11: this is not valid JSON: a comma is missing before '{'"},
        {"{\"x\": 1\n\"y\": 2}", "2:1: this is not valid JSON: a comma is missing before '\"y\"'"},
        {R"({"x": [1 2]})", "a comma is missing before '2'"},
        {R"({"x": [1,,2]})", "a value is missing"},
        {R"({"x": })", "has no value"},
        {R"({"x" 1})", "a colon is missing"},
        {R"({"x" = 1})", "Write ':' after a key"},
        {R"({"x": 1; "y": 2})", "Write ',' between items"},
        {R"({"x": ["y": 2]})", "stand outside an object"},
        {R"({"x": {1, 2}})", "write a list in [ and ]"},
        {R"({"x": (1, 2)})", "parentheses"},
        {R"({"x": [{}})", "the '[' at line 1, column 7 is still open"},
        {"{\"x\":\n [{}", "it ends before the '[' at line 2, column 2 is closed"},
        {R"({}})", "more after the end"},
        {R"({'x': 1})", "single quotes"},
        {"```json\n{}\n```", "Markdown fence"},
        {"{\xE2\x80\x9Cx\xE2\x80\x9D: 1}", "curly quote"},
        {"{\"x\":\xC2\xA0"
         "1}",
         "invisible character U+00A0"},
        {R"({"x": True})", "Write true."},
        {R"({"x": None})", "Write null."},
        {R"({"x": "C:\maps"})", "starts no escape"},
        {R"({"x": "C:\users"})", "four hexadecimal digits"},
        {"{\"x\": \"a,\n\"y\": 1}",
         "1:7: this is not valid JSON: the string is not closed on its line"},
        {R"({"x": "a)", "not closed"},
        {"{\"x\": \"a\tb\"}", "holds a tab"},
    };
    World world;
    for (const auto& [text, cause] : cases)
        EXPECT_THAT(weft::load_json(world, bytes_of(text)).message(), HasSubstr(cause)) << text;
}

TEST(SceneSyntax, AnySlipOfOneKeyIsExplainedOrHarmless) {
    const std::string clean = contents_of(test_file("golden/by-hand.json"));
    constexpr std::string_view keys = "{}[],:\"\\/*#'.-+e0x \n";
    std::mt19937 random{1};
    World world = blank();
    for (int round = 0; round < 400; ++round) {
        std::string text = clean;
        text.replace(random() % text.size(), random() % 2, random() % 2,
                     keys[random() % keys.size()]);
        const weft::Result result = weft::load_json(world, bytes_of(text));
        EXPECT_THAT(result.message(), Not(HasSubstr("only comments"))) << text;
        EXPECT_TRUE(result || result.message().starts_with("scene:")) << text;
    }
}

TEST(SceneNames, ANearMissOfAPrefabsChildIsNoted) {
    const std::pair<const char*, const char*> slips[] = {
        {"turret", "Turret"},
        {"turret", "turet"},
        {"turret", "turert"},
        {"left gun", "LeftGun"},
        {"left gun", "left\xC2\xA0gun"},
        {"\xC3\xA9p\xC3\xA9\x65", "e\xCC\x81pe\xCC\x81\x65"},
        {"\xD0\xBC\xD0\xB5\xD1\x87", "\xD0\x9C\xD0\x95\xD0\xA7"},
        {"\xED\x95\x9C", "\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB"},
    };
    for (const auto& [part, typed] : slips) {
        EXPECT_THAT(
            notes_on(with_override(part, named(typed))),
            Contains(AllOf(HasSubstr("At line 1, column"), HasSubstr(part), HasSubstr(typed))));
    }
    EXPECT_THAT(notes_on(with_override("gun", named("gun") + "," + named("gun"))),
                Contains(HasSubstr("Several children have that name")));
    for (const char* meant : {"wheel1", "wheel2", "radar"})
        EXPECT_THAT(notes_on(with_override("wheel1", named(meant))), IsEmpty());
    EXPECT_THAT(notes_on(with_override("gun", named("gun") + "," + named("guns"))), IsEmpty());
}

TEST(SceneNames, ThoseThatOnlyLookTheSameAreNoted) {
    EXPECT_THAT(notes_on(named("boss ")), ElementsAre(HasSubstr("a space at one end")));
    EXPECT_THAT(notes_on(named("big\\u00A0orc")), ElementsAre(HasSubstr("invisible character")));
    EXPECT_THAT(notes_on(named("caf\xC3\xA9") + "," + named("cafe\xCC\x81")),
                ElementsAre(HasSubstr("They name two entities")));
    EXPECT_THAT(notes_on(R"({"name": "Orc", "prefab": true}, {"name": "orc"}, {"name": "orc"})"),
                IsEmpty());
    World world = blank();
    EXPECT_THAT(
        load_entities(world, named("caf\xC3\xA9") + R"(, {"parent": "cafe\u0301"})").message(),
        HasSubstr("how an accent is composed"));
}

TEST(SceneNames, AnInstanceMayHaveItsPrefabsName) {
    World world = blank();
    const weft::Result result = load_entities(world, R"(
        {"name": "kinds", "children": [
            {"name": "orc", "prefab": true, "components": {"Health": {"hp": 7}}, "children": [{"name": "axe"}]}]},
        {"name": "orc", "instance_of": "orc"},
        {"name": "camp", "children": [
            {"name": "orc", "instance_of": "orc", "components": {"Health": {"hp": 8}}},
            {"name": "guard", "instance_of": "orc"}, {"name": "spare", "instance_of": "orc/axe"}]},
        {"name": "horde", "children": [{"name": "orc", "instance_of": "orc"}, {"name": "orc", "instance_of": "orc"}]},
        {"name": "den", "children": [{"name": "orc", "children": [{"name": "cub", "instance_of": "orc"}]}]})");
    ASSERT_TRUE(succeeds(result));
    EXPECT_THAT(result.notes(), IsEmpty());
    for (const char* path : {"orc", "camp/guard", "horde/orc", "den/orc/cub"})
        EXPECT_EQ(world.get<Health>(world.lookup(path)).hp, 7) << path;
    EXPECT_THAT(load_entities(world, R"({"name": "orc", "instance_of": "orc"})").message(),
                HasSubstr("Break the loop"));
}

TEST(SceneNames, AnEntityThatHidesAPrefabIsNoted) {
    const std::string start = R"({"name": "orc", "prefab": true}, {"children": [{"name": "orc"}, )";
    EXPECT_THAT(notes_on(start + R"({"instance_of": "orc"}]})"),
                ElementsAre(HasSubstr("which is not the prefab")));
    EXPECT_THAT(notes_on(start + R"({"instance_of": "/orc"}]})"), IsEmpty());
}

TEST(SceneNames, MayHoldASlash) {
    for (const std::string path : {"in/out", "pipe/in/out", "/pipe/in/out"}) {
        World world = blank();
        ASSERT_TRUE(succeeds(load_entities(
            world, R"({"name": "pipe", "children": [{"name": "in/out"}, {"name": "x"}],
            "components": {"Owner": {"who": ")" +
                       path + R"("}}})")));
        EXPECT_EQ(world.get<weft::Name>(world.get<Owner>(world.lookup("pipe")).who).value,
                  "in/out");
    }
}

TEST(Aliases, OneThatMissesIsNamed) {
    World old;
    old.add(old.spawn(),
            old.define({.name = "Life", .fields = {{"points", weft::FieldType::i32}}}));
    const std::pair<std::vector<weft::Alias>, const char*> cases[] = {
        {{{"Life", "Helth"}}, "alias from 'Life' to 'Helth'"},
        {{{"Life", "Helth"}}, "Did you mean 'Health'?"},
        {{{"Lfe", "Health"}}, "alias for 'Lfe' would apply if it were for 'Life'"},
        {{{"Life", "Health"}, {"Health.points", "hpp"}}, "alias from 'Health.points' to 'hpp'"},
        {{{"Life", "Health"}, {"Life.points", "hp"}}, "would apply if it were for 'Health.points'"},
    };
    for (const auto& [aliases, advice] : cases) {
        World world = blank();
        EXPECT_THAT(weft::load(world, saved(old), {.aliases = aliases}).notes(),
                    Contains(HasSubstr(advice)));
        EXPECT_THAT(weft::load_json(world, bytes_of(scene_of(old)), {.aliases = aliases}).message(),
                    HasSubstr(advice));
    }
}

TEST(Load, NamesEachResourceThatItRemoves) {
    for (const bool json : {false, true}) {
        World world = blank();
        world.set_resource(Score{});
        world.set_resource(Owes{3});
        world.component<Owes>().transient();
        const weft::Result result =
            json ? weft::load_json(world, bytes_of("{}")) : weft::load(world, saved(World{}));
        EXPECT_THAT(result.notes(),
                    ElementsAre(HasSubstr("The resource 'Score' is not in the data")));
        EXPECT_EQ(world.resource<Owes>().coins, 3);
    }
}

struct Motto {
    explicit Motto(std::string given) : text(std::move(given)) {}
    std::string text;
};
WEFT_FIELDS(Motto, text);

TEST(Save, WarnsOfWhatCannotBeLoaded) {
    World world;
    world.spawn(Motto{"onward"});
    Buffer bytes;
    EXPECT_THAT(weft::save(world, bytes).notes(), ElementsAre(HasSubstr("Motto cannot be loaded")));
    EXPECT_THAT(weft::save_json(world, bytes).notes(),
                ElementsAre(HasSubstr("Motto cannot be loaded")));
}

}  // namespace
}  // namespace sample
