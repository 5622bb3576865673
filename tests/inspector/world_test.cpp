#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <variant>

#include "client.hpp"

namespace inspector_test {

struct Point {
    float x, y;
};
WEFT_FIELDS(Point, x, y);
struct Percent {
    int value = 50;
};
struct Unique {
    int level = 1;
    std::unique_ptr<int> secret{};
};
WEFT_FIELDS(Unique, level, WEFT_SKIP(secret));
struct Marked {};
struct Undescribed {
    int hidden;
};

}  // namespace inspector_test

// It writes before it refuses, as a careless codec would.
template <> struct weft::Codec<inspector_test::Percent> {
    static int encode(const inspector_test::Percent& percent) { return percent.value; }
    static bool decode(int value, inspector_test::Percent& percent) {
        percent.value = value;
        return value <= 100;
    }
};

namespace inspector_test {

struct Mixed {
    std::uint8_t small = 1;
    std::uint64_t big = 2;
    bool flag = false;
    std::string text = "hi";
    weft::Entity who{};
    std::vector<Point> route{{1, 2}};
    Percent share{};
};
WEFT_FIELDS(Mixed, small, big, flag, text, who, route, share);

enum class Gait { walk, run };
WEFT_ENUM(Gait, walk, run);
struct Kit {
    Gait gait{};
    std::optional<Point> goal{};
    std::variant<int, Point> order{};
    std::map<std::string, Percent> stock{{"ore", {}}};
    std::set<int> seen{4};
};
WEFT_FIELDS(Kit, gait, goal, order, stock, seen);

namespace {

using weft::Entity;
using weft::Name;

class Browsing : public Inspected {
protected:
    /// `owner` is the JSON members that say whose component it is.
    Response edit(const std::string& owner, Entity component, const std::string& path,
                  const std::string& text) {
        return ask("edit", "{" + owner + "`component`:`" + to_string(component) + "`,`path`:[" +
                               path + "],`text`:`" + text + "`}");
    }
    template <class T> Entity id() { return world.component<T>().id(); }
    static std::size_t rows_in(const Response& response) {
        std::size_t count = 0;
        for (std::size_t at = 0;
             (at = response.body.find("\"id\":", at + 1)) != std::string::npos;) {
            ++count;
        }
        return count;
    }
    const std::string first = "`entity`:`0v1`,";
};

TEST_F(Browsing, TheTreeIsPagedAndShowsHiddenEntities) {
    const Entity root = world.spawn(Name{"root"}, weft::Prefab{});
    world.spawn(weft::Disabled{});
    for (int i = 0; i < 60; ++i) world.add<weft::ChildOf>(world.spawn(), root);
    world.spawn_n(3000, Point{});

    EXPECT_THAT(ask("tree").body, has_json("`total`:3002,`next`:50"));
    EXPECT_THAT(ask("tree").body, has_json("`summary`:`Prefab`,`name`:`root`,`hasChildren`:true"));
    EXPECT_EQ(rows_in(ask("tree", "{`from`:2990}")), 12U);
    EXPECT_EQ(rows_in(ask("tree", "{`from`:5000}")), 0U);
    EXPECT_THAT(ask("tree", "{`parent`:`0v1`}").body, has_json("`next`:50,`rows`:[{`id`:`2v1`"));
    EXPECT_THAT(ask("tree", "{`parent`:`0v1`,`from`:50}").body,
                has_json("`total`:60,`rows`:[{`id`:`52v1`"));
    for (const char* bad :
         {"{`parent`:`0v2`}", "{`parent`:7}", "{`from`:-1}", "{`from`:1e30}", "[]"}) {
        EXPECT_EQ(ask("tree", bad).status, 400) << bad;
    }
}

TEST_F(Browsing, ASearchOfManyNamesIsSpreadOverRequests) {
    world.spawn_n(20'000, Name{"hay"});
    world.spawn(Name{"A Needle\xFF"});
    const Response start = ask("search", "{`text`:`needle`}");
    EXPECT_EQ(rows_in(start), 0U);
    ASSERT_THAT(start.body, testing::StartsWith(json("{`next`:")));
    const std::string next = std::to_string(std::stoi(start.body.substr(8)));
    EXPECT_THAT(ask("search", "{`text`:`needle`,`from`:" + next + "}").body,
                has_json("`A Needle?`"));
    EXPECT_EQ(rows_in(ask("search", "{`text`:`HAY`,`found`:20}")), 30U);
    EXPECT_THAT(ask("search", "{`text`:`77v1`}").body, has_json("`id`:`77v1`"));
}

TEST_F(Browsing, AQueryShowsValuesOrItsMistake) {
    world.spawn(Point{11.99998F, -0.00123456F}, Undescribed{});
    world.spawn(Point{}, Marked{});
    const std::string found = ask("query", "{`text`:`Point, !Marked, ?Undescribed, ?Name`}").body;
    EXPECT_THAT(found, has_json("`total`:1,"));
    EXPECT_THAT(found, has_json("`values`:[`x: 12, y: -0.0012346`,`present`,``]"));
    EXPECT_THAT(ask("query", "{`text`:`Marked, Pont`}").body,
                has_json("Did you mean 'Point'?`,`column`:9,`length`:4"));
}

TEST_F(Browsing, EnumsAndContainersAreShownAndEditedByName) {
    const Entity entity = world.spawn(Kit{});
    const std::string shown = ask("entity", "{`entity`:`0v1`}").body;
    for (const char* part :
         {"`type`:`Gait`,`text`:`walk`,`editable`:true,`path`:[0],`choices`:[`walk`,`run`]",
          "`text`:`none`,`editable`:true,`path`:[1]", "`path`:[2],`choices`:[`i32`,`Point`]",
          "`name`:`stock[\\`ore\\`]`", "`text`:`4`,`editable`:false"}) {
        EXPECT_THAT(shown, has_json(part));
    }
    const char* const edits[][2] = {{"0", "run"},   {"1", "some"},  {"1,0,1", "2"},
                                    {"2", "Point"}, {"2,1,0", "3"}, {"3,0", "7"}};
    for (const auto& [path, text] : edits)
        EXPECT_EQ(edit(first, id<Kit>(), path, text).body, "{}") << text;
    const char* const mistakes[][2] = {{"0", "ran"}, {"1", "yes"},   {"2", "Pont"}, {"2,0", "1"},
                                       {"3,1", "1"}, {"3,0", "101"}, {"4,0", "5"},  {"3", "1"}};
    for (const auto& [path, text] : mistakes)
        EXPECT_EQ(edit(first, id<Kit>(), path, text).status, 400) << text;
    EXPECT_THAT(world.describe(entity),
                testing::HasSubstr("{gait: run, goal: {x: 0, y: 2}, order: {Point: {x: 3, y: 0}}, "
                                   "stock: {\"ore\": 7}, seen: [4]}"));
}

TEST_F(Browsing, AnEditSetsOneFieldAndTellsListeners) {
    const Entity entity = world.spawn(Mixed{}, Name{"me"});
    int changes = 0;
    world.component<Mixed>().on_change([&](Entity) { ++changes; });
    const char* const edits[][2] = {
        {"0", "255"}, {"1", "18446744073709551615"}, {"2", "true"},      {"3", "<b>é"},
        {"4", "me"},  {"5,0,0", "-Infinity"},        {"5,0,1", " 1e3 "}, {"6", "99"}};
    for (const auto& [path, text] : edits) {
        EXPECT_EQ(edit(first, id<Mixed>(), path, text).body, "{}") << text;
    }
    const Mixed& value = world.get<Mixed>(entity);
    EXPECT_EQ(changes, 8);
    EXPECT_EQ(value.small, 255);
    EXPECT_EQ(value.big, ~std::uint64_t{0});
    EXPECT_TRUE(value.flag);
    EXPECT_EQ(value.text, "<b>é");
    EXPECT_EQ(value.who, entity);
    EXPECT_EQ(value.route[0].x, -INFINITY);
    EXPECT_EQ(value.route[0].y, 1000);
    EXPECT_EQ(value.share.value, 99);

    const std::string shown = ask("entity", "{`entity`:`0v1`}").body;
    EXPECT_THAT(shown, has_json("`big`,`type`:`u64`,`text`:`18446744073709551615`"));
    EXPECT_THAT(shown, has_json("`route[0].x`,`type`:`f32`,`text`:`-Infinity`,`editable`:true,"
                                "`path`:[5,0,0]"));
}

TEST_F(Browsing, ABadEditSaysWhyAndChangesNothing) {
    const Entity entity = world.spawn(Mixed{}, Marked{}, Undescribed{});
    world.component<Mixed>().on_change([](Entity) { FAIL(); });
    const std::string before = world.describe(entity);
    const char* const edits[][3] = {
        {"0", "256", "from 0 to 255"},       {"0", "1.5", "a whole number"},
        {"0", "", "not a value of type u8"}, {"1", "-1", "out of range"},
        {"2", "1", "true or false"},         {"4", "9v9", "not alive"},
        {"4", "nobody", "is named"},         {"5,0,0", "1e39", "out of range for f32"},
        {"5,0,0", "1,5", "such as -0.5"},    {"6", "101", "codec does not accept"},
        {"5,1,0", "1", "no such field"},     {"5", "[]", "no such field"},
        {"7", "1", "no such field"},         {"0,0", "1", "no such field"},
        {"-1", "1", "no such field"},        {"", "{}", "no such field"},
    };
    for (const auto& [path, text, says] : edits) {
        const Response response = edit(first, id<Mixed>(), path, text);
        EXPECT_EQ(response.status, 400) << text;
        EXPECT_THAT(response.body, testing::StartsWith("Mixed was not changed: "));
        EXPECT_THAT(response.body, HasSubstr(says));
    }
    EXPECT_THAT(edit(first, id<Point>(), "0", "1").body, HasSubstr("no longer there"));
    EXPECT_THAT(edit("", id<Mixed>(), "0", "1").body, HasSubstr("no longer there"));
    EXPECT_THAT(edit(first, id<Marked>(), "0", "1").body, HasSubstr("no described fields"));
    EXPECT_THAT(edit(first, id<Undescribed>(), "0", "1").body, HasSubstr("no described fields"));
    EXPECT_THAT(edit("`entity`:`0v2`,", id<Mixed>(), "0", "1").body, HasSubstr("not alive"));
    EXPECT_THAT(ask("edit", "{" + first + "`component`:`4294967295v1`}").body,
                HasSubstr("not alive"));
    EXPECT_EQ(world.describe(entity), before);
}

TEST_F(Browsing, PairsResourcesAndEveryLayoutCanBeEdited) {
    const Entity entity = world.spawn(Unique{});
    const Entity target = world.spawn();
    world.set(entity, target, Point{});
    world.set_resource(Point{});
    EXPECT_EQ(edit(first + "`target`:`1v1`,", id<Point>(), "1", "3").status, 200);
    EXPECT_EQ(edit("", id<Point>(), "0", "4").status, 200);
    EXPECT_EQ(edit(first, id<Unique>(), "0", "5").status, 200);
    EXPECT_EQ(edit(first, id<Unique>(), "0", "6.5").status, 400);
    EXPECT_EQ(world.get<Point>(entity, target).y, 3);
    EXPECT_EQ(world.resource<Point>().x, 4);
    EXPECT_EQ(world.get<Unique>(entity).level, 5);
    EXPECT_THAT(ask("entity").body, has_json("`x`,`type`:`f32`,`text`:`4`"));

    for (const auto layout : {weft::Layout::paged, weft::Layout::sparse, weft::Layout::fields}) {
        const std::string name = "Heat" + std::to_string(static_cast<int>(layout));
        const Entity heat = world.define({name, layout, {{"low"}, {"high"}}});
        world.add(entity, heat);
        EXPECT_EQ(edit(first, heat, "1", "7").status, 200);
        EXPECT_THAT(ask("query", "{`text`:`" + name + "`}").body, HasSubstr("low: 0, high: 7"));
    }
}

TEST_F(Browsing, AStringThatATextBoxWouldMangleTravelsAsJson) {
    const Entity entity = world.spawn(Name{"two\nlines"});
    EXPECT_THAT(ask("entity", "{`entity`:`0v1`}").body, has_json("`type`:`string as JSON`"));
    EXPECT_EQ(edit(first + "`type`:`string as JSON`,", id<Name>(), "0", R"(\`a\\tb\`)").status,
              200);
    EXPECT_EQ(world.get<Name>(entity).value, "a\tb");
}

TEST_F(Browsing, AHugeValueGivesASmallReply) {
    world.spawn(Mixed{.text = std::string(1'000'000, 'a'), .route = std::vector<Point>(100'000)});
    const std::string shown = ask("entity", "{`entity`:`0v1`}").body;
    EXPECT_LT(shown.size(), 20'000U);
    EXPECT_THAT(shown, has_json("`cut`:true"));
    EXPECT_THAT(shown, has_json("a...`,`editable`:false"));
}

TEST_F(Browsing, AListenersExceptionGoesToThePageAndNotIntoTheFrame) {
    world.spawn(Point{});
    world.component<Point>().on_change([](Entity) { throw std::runtime_error{"too far"}; });
    const Response response = edit(first, id<Point>(), "0", "1");
    EXPECT_EQ(response.status, 500);
    EXPECT_THAT(response.body, HasSubstr("too far"));
}

TEST_F(Browsing, PauseStopsStepsAndEachStepRunsOne) {
    int runs = 0;
    schedule.add_phase_after(weft::phase::input, "late");
    schedule.run(weft::Phase{"late"}, "count", [&](weft::World&) { ++runs; });
    ask("control", "{`command`:`pause`}");
    const int before = runs;
    EXPECT_THAT(ask("status").body,
                has_json("`paused`:true,`frame`:" + std::to_string(steps) + "}"));
    ask("control", "{`command`:`step`}");
    ask("control", "{`command`:`step`}");
    EXPECT_THAT(ask("systems").body, has_json("`name`:`count`,`enabled`:true,`exclusive`:true"));
    EXPECT_EQ(runs, before + 2);

    EXPECT_EQ(ask("enable", "{`name`:`cont`,`enabled`:false}").status, 400);
    EXPECT_EQ(ask("enable", "{`name`:`count`,`enabled`:false}").status, 200);
    const int steps_before = steps;
    ask("control", "{`command`:`resume`}");
    EXPECT_GT(steps, steps_before);
    EXPECT_EQ(runs, before + 2);
}

TEST_F(Browsing, ThePageMapAdvisesCompactionUntilItIsDone) {
    void (*const scatter[])(weft::World&, Entity) = {
        [](weft::World& in, Entity entity) { in.add<Marked>(entity); },
        [](weft::World& in, Entity entity) { in.add<Undescribed>(entity); },
        [](weft::World& in, Entity entity) { in.destroy(entity); },
    };
    for (const auto change : scatter) {
        std::vector<Entity> entities(8192);
        world.spawn_n(entities, Point{});
        EXPECT_THAT(ask("memory").body, has_json("`compactHelps`:false"));
        EXPECT_THAT(ask("memory").body, has_json("{`name`:`Point`,`count`:8192,`pages`:8,"));
        for (std::size_t i = 0; i < entities.size(); i += 2) change(world, entities[i]);
        EXPECT_THAT(ask("memory").body, has_json("`compactHelps`:true"));
        world.compact();
        EXPECT_THAT(ask("memory").body, has_json("`misplaced`:0,`sparePages`:0,`spareRuns`:0,"));
        world.query<>().destroy_all();
    }
}

}  // namespace
}  // namespace inspector_test
