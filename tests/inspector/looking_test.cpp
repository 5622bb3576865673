#include "editor.hpp"

namespace inspector_test {

struct Atlas {
    std::vector<char> pixels = std::vector<char>(1'000'000);
};
WEFT_FIELDS(Atlas, pixels);
struct Secret {
    std::vector<char> bytes;
};

namespace {

using weft::ChildOf;
using weft::Entity;
using weft::Name;

class Looking : public Editor {
protected:
    std::string query(const std::string& text, int from = 0) {
        return send("query", "`text`:`" + text + "`,`from`:" + std::to_string(from) + ",").body;
    }
};

TEST_F(Looking, AnEntityListsWhatPointsAtItAndLinksItsFields) {
    const Entity ann = world.spawn(Name{"ann"});
    const Entity bob = world.spawn(Name{"bob"}, Stats{.friend_of = ann});
    world.add<Likes>(bob, ann);
    world.add(bob, ann);
    for (int i = 0; i < 1500; ++i) world.add<ChildOf>(world.spawn(), ann);
    const std::string shown = send("entity", ann).body;
    EXPECT_THAT(shown, has_json("`children`:true,`count`:1000,`atLeast`:true"));
    EXPECT_THAT(shown, has_json("`name`:`Likes`},`children`:false,`count`:1,`atLeast`:false,"
                                "`links`:[{`entity`:`1v1`,`name`:`bob`}]"));
    EXPECT_THAT(shown, has_json("{`children`:false,`count`:1,"));
    EXPECT_THAT(send("entity", bob).body, has_json("`link`:{`entity`:`0v1`,`name`:`ann`}"));

    const std::string graph = send("graph", bob).body;
    EXPECT_THAT(graph, has_json("`name`:`Likes`,`from`:`1v1`,`to`:`0v1`"));
    EXPECT_THAT(graph, has_json("`column`:1,`id`:`0v1`"));
    EXPECT_THAT(send("graph", ann).body, has_json("`to`:`0v1`,`count`:994,`atLeast`:true"));
}

TEST_F(Looking, TheTreeFindsThePageThatHasAnEntity) {
    std::vector<Entity> all(3000);
    world.spawn_n(all, Name{"twin"});
    for (std::size_t i = 1; i <= 120; ++i) world.add<ChildOf>(all[i], all[0]);
    EXPECT_THAT(send("tree", with("around", all[2170])).body,
                has_json("`from`:2050,`total`:2880,`next`:2100,`rows`:[{`id`:`2170v1`"));
    EXPECT_THAT(send("tree", with("around", all[2169])).body, has_json("`from`:2000,"));
    EXPECT_THAT(send("tree", with("parent", all[0]) + with("around", all[101])).body,
                has_json("`from`:100,`total`:120,`rows`:[{`id`:`101v1`"));
    EXPECT_THAT(send("search", "`text`:`twin`,").body, has_json("`place`:`twin`"));
}

TEST_F(Looking, AQueryShowsWhatItsWildcardsAndVariablesMatched) {
    const Entity ann = world.spawn(Name{"ann"}, Stats{.speed = 8});
    const Entity bob = world.spawn(Name{"bob"});
    world.set(bob, ann, Likes{3});
    EXPECT_THAT(query("(Likes, *)"),
                has_json("`to`:{`entity`:`0v1`,`name`:`ann`},`value`:`much: 3`"));
    EXPECT_THAT(query("(*, ann)"), has_json("`relation`:`Likes`"));
    const std::string joined = query("Likes($a, $b), Stats($b)");
    EXPECT_THAT(joined, has_json("`subject`:`$a`,`columns`:[`Likes($a, $b)`,`Stats($b)`],"
                                 "`linkColumns`:[`$b`],`total`:1,`gaveUp`:false"));
    EXPECT_THAT(joined, has_json("`values`:[`much: 3`,`speed: 8,"));
    EXPECT_THAT(query("Stats, ?(Likes, $x)"), has_json("`found`:[{`count`:0,`links`:[]}]"));
    EXPECT_THAT(query("Stats, !Likes($this, $y)"), has_json("`column`:22,`length`:2"));
    EXPECT_THAT(query("Likes(bob, ann)"), has_json("`total`:1,"));
}

TEST_F(Looking, AJoinWithTooManySolutionsGivesUpAndSaysSo) {
    world.spawn_n(20'000, Angry{});
    const std::string endless = query("Angry($a), Angry($b), Angry($c)", 100);
    EXPECT_THAT(endless, has_json("`next`:150,`gaveUp`:true"));
    EXPECT_THAT(query("Angry($a), Angry($b), Angry($c), $a != $c, $c != $b, Angry($d), $d != $d"),
                has_json("`total`:0,"));
    EXPECT_THAT(query("Angry($a)", 19'990), has_json("`total`:20000,`gaveUp`:false"));
}

TEST_F(Looking, ALongListOrTextCanBeReadToItsEnd) {
    const Entity ship =
        world.spawn(Stats{.marks = std::vector<int>(200)}, Name{std::string(70'000, 'a') + "end"});
    world.get_mut<Stats>(ship).marks[199] = 42;
    EXPECT_THAT(send("entity", ship).body,
                has_json("`type`:`more`,`text`:`136`,`editable`:false,`path`:[2],`rest`:64"));
    EXPECT_THAT(send("value", ship, field("2", "") + "`from`:192,").body,
                has_json("`[199]`,`type`:`i32`,`text`:`42`,`editable`:true,`path`:[2,199]"));
    const std::string name = with("component", type<Name>()) + "`path`:[0],";
    EXPECT_THAT(send("value", ship, name).body, has_json("`total`:70003,`next`:65536"));
    EXPECT_THAT(send("value", ship, name + "`from`:70000,").body, has_json("`text`:`end`"));
    EXPECT_EQ(send("value", ship, field("2,200", "")).status, 400);
}

TEST_F(Looking, AResourcesMemoryIncludesWhatItIsKnownToOwn) {
    world.set_resource(Atlas{});
    world.set_resource(Secret{});
    world.set_resource(std::array<char, 50'000>{});
    const std::string shown = send("memory").body;
    EXPECT_THAT(shown,
                testing::ContainsRegex(json("`Atlas`,`count`:0,`pages`:0,`bytes`:100[0-9]{4},"
                                            "`occupancy`:0,`resource`:true,`atLeast`:false")));
    EXPECT_THAT(shown, testing::ContainsRegex(json("Secret`[^}]*`atLeast`:true")));
    EXPECT_THAT(shown, testing::ContainsRegex(json("array[^}]*`bytes`:5[0-9]{4},")));
}

TEST_F(Looking, SystemsKeepTheirFiguresWhileAPausedProgramGoesOnDrawing) {
    bool advancing = true;
    world.spawn_n(7, Stats{});
    schedule.each(weft::phase::physics, "first", [](Stats&) {}).run_if([&] { return advancing; });
    schedule.each(weft::phase::physics, "second", [](const Stats&) {});
    send("systems");
    send("control", "`command`:`pause`,");
    const std::string before = send("systems").body;
    advancing = false;
    schedule.step(0);
    EXPECT_EQ(send("systems").body, before);
    EXPECT_THAT(before,
                testing::ContainsRegex(json("`first`[^}]*`entities`:7,`mean`[^}]*`wave`:0")));
    EXPECT_THAT(before, testing::ContainsRegex(json("`second`[^}]*`wave`:1")));
}

TEST_F(Looking, ThreadsAreTracedWithoutTakingTheProgramsOwnTrace) {
    schedule.run(weft::phase::physics, "work", [] {});
    send("threads");
    frame();
    EXPECT_THAT(send("threads").body, has_json("`kind`:`system`,`name`:`work`,`thread`:0"));

    schedule.start_trace();
    const int before = steps;
    for (int i = 0; i < 3; ++i) send("threads");
    frame();
    EXPECT_THAT(send("threads").body, has_json("`name`:`work`"));
    const std::string trace = schedule.finish_trace();
    int runs = 0;
    for (std::size_t at = 0; (at = trace.find("\"work\"", at + 1)) != std::string::npos;) ++runs;
    EXPECT_EQ(runs, steps - before);
}

TEST_F(Looking, ADownloadedSceneLoadsAsTheWorldOrMergesAsTheTree) {
    const Entity top = world.spawn(Name{"top"}, Stats{.speed = 4});
    const Entity ship = world.spawn(Name{"ship"}, weft::Disabled{});
    world.add<ChildOf>(ship, top);
    world.add<ChildOf>(world.spawn(Name{"gun"}, weft::Prefab{}), ship);
    world.add<Likes>(ship, world.spawn());
    send("control", "`command`:`pause`,");
    std::vector<std::byte> before;
    ASSERT_TRUE(weft::save(world, before));

    weft::World copy = weft::clone(world);
    copy.clear();
    const std::string whole = send("scene").body;
    ASSERT_EQ(weft::load_json(copy, std::as_bytes(std::span{whole})).message(), "");
    EXPECT_EQ(weft::diff(copy, world).message, "");
    const std::string tree = send("scene", ship).body;
    ASSERT_EQ(weft::merge_json(copy, std::as_bytes(std::span{tree})).message(), "");
    EXPECT_EQ(copy.size(), 6U);
    EXPECT_EQ(copy.children(top).size(), 2U);

    std::vector<std::byte> after;
    ASSERT_TRUE(weft::save(world, after));
    EXPECT_EQ(after, before);
    world.spawn(Secret{});
    const Response refused = send("scene");
    EXPECT_EQ(refused.status, 400);
    EXPECT_THAT(refused.body, HasSubstr("Secret"));
}

}  // namespace
}  // namespace inspector_test
