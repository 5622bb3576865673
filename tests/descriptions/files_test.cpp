#include <weft/reflect.hpp>
#include <weft/snapshot.hpp>

#include "io/checks.hpp"
#include "io/zoo.hpp"

namespace files_test {

using namespace sample;
using zoo::Animal;
using zoo::Mood;

World empty_zoo() {
    World world;
    zoo::declare(world);
    return world;
}

std::string printed(const Animal& animal) { return weft::value_of(animal).to_string(); }

weft::Result load_animal(World& world, const std::string& fields) {
    const std::string scene =
        R"({"entities": [{"id": "0v1", "components": {"Animal": {)" + fields + "}}}]}";
    return weft::load_json(world, bytes_of(scene));
}

constexpr Entity first{0, 1};

TEST(ZooFiles, RandomValuesSurviveEveryFormat) {
    World world = empty_zoo();
    const std::vector<Entity> entities{world.spawn(), world.spawn(), world.spawn()};
    World replica = empty_zoo();
    weft::Snapshot sent;
    Buffer delta;
    for (unsigned seed = 0; seed < 60; ++seed) {
        const Entity holder = entities[seed % 3];
        const Animal animal = zoo::random_animal(seed, entities);
        const std::uint64_t before = weft::checksum(world);
        world.set(holder, animal);
        ASSERT_NE(weft::checksum(world), before);
        ASSERT_TRUE(weft::diff(world, replica));

        World loaded = empty_zoo();
        World parsed = empty_zoo();
        ASSERT_TRUE(succeeds(weft::load(loaded, saved(world))));
        ASSERT_TRUE(succeeds(weft::load_json(parsed, bytes_of(scene_of(world)))));
        ASSERT_TRUE(succeeds(weft::make_delta(world, sent, delta)));
        weft::capture(world, sent);
        ASSERT_TRUE(succeeds(weft::apply_delta(replica, delta)));
        for (const World* copy : {&loaded, &parsed, &replica}) {
            ASSERT_EQ(printed(copy->get<Animal>(holder)), printed(animal)) << seed;
            ASSERT_TRUE(alike(*copy, world)) << seed;
        }
    }
}

TEST(ZooFiles, AMergedFileIsRedirectedAsAMergedWorldIs) {
    World level = empty_zoo();
    const std::vector<Entity> entities{level.spawn(), level.spawn(), level.spawn()};
    for (const Entity entity : entities)
        level.set(entity, zoo::random_animal(entity.index(), entities));
    World worlds[3] = {empty_zoo(), empty_zoo(), empty_zoo()};
    for (World& world : worlds) world.spawn();
    weft::merge(worlds[0], level);
    ASSERT_TRUE(succeeds(weft::merge(worlds[1], saved(level))));
    ASSERT_TRUE(succeeds(weft::merge_json(worlds[2], bytes_of(scene_of(level)))));
    EXPECT_TRUE(alike(worlds[0], worlds[1]));
    EXPECT_TRUE(alike(worlds[0], worlds[2]));
}

TEST(ZooFiles, TheOrderOfAHashTableShowsNowhere) {
    World a = empty_zoo();
    World b;
    b.component<Position>();
    zoo::declare(b);
    Animal rising;
    Animal falling;
    falling.notes.reserve(1000);
    for (int i = 0; i < 100; ++i) {
        rising.notes[i] = std::to_string(i);
        falling.notes[99 - i] = std::to_string(99 - i);
    }
    ASSERT_NE(rising.notes.begin()->first, falling.notes.begin()->first);
    a.spawn(rising);
    b.spawn(falling);
    EXPECT_EQ(scene_of(a), scene_of(b));

    // A component has another handle in each world.
    for (World* world : {&a, &b})
        world->get_mut<Animal>(first).grudges[world->component<Mood>().id()] = first;
    EXPECT_TRUE(alike(a, b));

    std::swap(b.get_mut<Animal>(first).notes[3], b.get_mut<Animal>(first).notes[4]);
    EXPECT_NE(weft::checksum(a), weft::checksum(b));
}

TEST(ZooFiles, ADifferenceIsNamedByItsKeyOrAlternative) {
    const auto difference = [](const Animal& a, const Animal& b) {
        World worlds[2];
        worlds[0].spawn(a);
        worlds[1].spawn(b);
        EXPECT_NE(weft::checksum(worlds[0]), weft::checksum(worlds[1]));
        return weft::diff(worlds[0], worlds[1]).message;
    };
    EXPECT_THAT(difference({.weights = {{Mood::sad, 1}}}, {.weights = {{Mood::sad, 2}}}),
                HasSubstr("Animal.weights[sad] is 1 in the first world and 2"));
    EXPECT_THAT(difference({}, {.tricks = {"sit"}}), HasSubstr("tricks[\"sit\"] is absent in"));
    EXPECT_THAT(difference({.home = Mood::sad}, {.home = Mood::calm}),
                HasSubstr("home.Mood is sad in the first world and calm"));
    EXPECT_THAT(difference({}, {.home = Mood::calm}), HasSubstr("home is {monostate: {}} in"));
    EXPECT_THAT(difference({}, {.mate = Entity{}}), HasSubstr("mate is none in"));
}

TEST(ZooFiles, AScenesValuesCanBeSpeltInSeveralWays) {
    World world = empty_zoo();
    ASSERT_TRUE(succeeds(load_animal(world, R"(
        "mood": 5, "rights": "feed | read", "age": null, "mate": "#0v1", "tag": ["a", null],
        "triple": [4], "home": {"Cage": {"width": 2}}, "weights": {"mad": 1, "-1": 2},
        "notes": [[1, "a"], {"key": 2, "value": "b"}, {"first": 3, "second": "c"}])")));
    EXPECT_EQ(printed(world.get<Animal>(first)),
              printed({.mood = Mood::wild,
                       .rights = zoo::Rights{5},
                       .age = std::nullopt,
                       .mate = first,
                       .tag = {"a", {}},
                       .triple = {std::uint8_t{4}, Entity{}, ""},
                       .home = zoo::Cage{2},
                       .weights = {{Mood::sad, 2}, {Mood::wild, 1}},
                       .notes = {{1, "a"}, {2, "b"}, {3, "c"}}}));

    ASSERT_TRUE(
        succeeds(weft::load_json(world, bytes_of(R"({"entities": [{"components": {"Mood": "sad"}},
                                         {"components": {"Mood": {}}}]})"))));
    EXPECT_EQ(world.get<Mood>(first), Mood::sad);
    EXPECT_EQ(world.get<Mood>(Entity{1, 1}), Mood::calm);
}

TEST(ZooFiles, AMistakeInASceneIsNamed) {
    const char* const cases[][2] = {
        {R"("mood": "wilde")", "Mood has no enumerator 'wilde'. Did you mean 'wild'?"},
        {R"("mood": ["wild"])", "an enumerator, such as 'sad'"},
        {R"("mood": 200)", "out of range for i8"},
        {R"("rights": "read|rite")", "no enumerator 'rite'"},
        {R"("age": [1, 2])", "a whole number"},
        {R"("home": {"Cag": {}})", "no alternative 'Cag'. Did you mean 'Cage'?"},
        {R"("home": 3)", "an object with one key"},
        {R"("triple": [1, null, "a", 4])", "there is room for 3"},
        {R"("tricks": ["a", "a"])", "given twice"},
        {R"("weights": {"wild": 1, "mad": 2})", "given twice"},
        {R"("weights": {"300": 1})", "'300' is out of range for i8"},
        {R"("notes": {"one": "a"})", "the key 'one' is not a whole number"},
        {R"("notes": [[1]])", "as [key, value]"},
        {R"("grudges": {"a": null})", "a list of [key, value] pairs"},
    };
    World world = empty_zoo();
    for (const auto& [fields, message] : cases)
        EXPECT_THAT(load_animal(world, fields).message(), HasSubstr(message));
    EXPECT_EQ(world.size(), 0U);
}

TEST(ZooFiles, EntriesCountTowardsTheLimits) {
    World world = empty_zoo();
    Animal animal;
    for (int i = 0; i < 3000; ++i) animal.notes[i];
    world.spawn(animal);
    const weft::LoadOptions small{.limits = {.max_memory = 200'000}};
    EXPECT_THAT(weft::load(world, saved(world), small).message(), HasSubstr("max_memory"));

    Animal* last = &world.get_mut<Animal>(first);
    for (int i = 0; i < 100; ++i) last = &last->young[""];
    Buffer bytes;
    EXPECT_THAT(weft::save(world, bytes).message(), HasSubstr("256 levels"));
    EXPECT_THAT(weft::save_json(world, bytes).message(), HasSubstr("256 levels"));
}

TEST(ZooFiles, TheGoldenFilesStillLoad) {
    World expected = empty_zoo();
    zoo::populate(expected);
    EXPECT_EQ(weft::checksum(expected), 0x06E5CC3FC4480A29U);
    World world = empty_zoo();
    ASSERT_TRUE(succeeds(weft::load(world, test_file("golden/v2-zoo.weft"))));
    EXPECT_TRUE(alike(world, expected));
    ASSERT_TRUE(succeeds(weft::load_json(world, test_file("golden/v2-zoo.json"))));
    EXPECT_TRUE(alike(world, expected));
    EXPECT_EQ(scene_of(expected), contents_of(test_file("golden/v2-zoo.json")));
    EXPECT_EQ(saved(expected)[4], std::byte{2});

    World replica = full();
    World advanced = full();
    zoo::declare(replica);
    zoo::declare(advanced);
    zoo::populate(advanced);
    const std::string delta = contents_of(test_file("golden/v2-zoo.delta"));
    EXPECT_EQ(delta[4], 2);
    ASSERT_TRUE(succeeds(weft::apply_delta(replica, bytes_of(delta))));
    EXPECT_TRUE(alike(replica, advanced));
}

}  // namespace files_test
