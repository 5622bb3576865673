#include "editor.hpp"

namespace inspector_test {
namespace {

using weft::Entity;

class Timeline : public Editor {
protected:
    Timeline() : Editor({}, {}, 4) { send("control", "`command`:`pause`,"); }
    static std::string in_frame(int frame) { return "`frame`:" + std::to_string(frame) + ","; }
    std::string plot(const std::string& owner, const std::string& path) {
        return send("plot", owner + "`path`:[" + path + "],").body;
    }
};

TEST_F(Timeline, AnEarlierFrameIsShownWithoutTouchingTheWorld) {
    const Entity ship = world.spawn(Stats{}, Angry{});
    history->capture();
    world.get_mut<Stats>(ship).speed = 2;
    world.remove<Angry>(ship);
    history->capture();
    world.destroy(ship);
    weft::on_restore(world, [] { FAIL(); });

    EXPECT_THAT(send("status").body, has_json("`history`:{`count`:2,`last`:1}"));
    EXPECT_THAT(send("query", "`text`:`Angry`," + in_frame(0)).body, has_json("`total`:1"));
    const std::string shown = send("entity", ship, in_frame(1)).body;
    EXPECT_THAT(shown, has_json("`text`:`2`,`editable`:true,`path`:[0],`before`:`1`}"));
    EXPECT_THAT(shown, has_json("`text`:`0`,`editable`:true,`path`:[1]}"));
    EXPECT_THAT(shown, has_json("`removed`:[`Angry`]"));
    EXPECT_THAT(send("tree", in_frame(2)).body, HasSubstr("does not hold frame 2"));
    EXPECT_THAT(send("changes", in_frame(0)).body, HasSubstr("oldest frame"));
    EXPECT_FALSE(world.alive(ship));

    send("control", "`command`:`resume`,");
    EXPECT_THAT(send("tree", in_frame(1)).body, HasSubstr("Pause the program"));
}

TEST_F(Timeline, AFramesChangesAreFoundAnywhereInALargeWorld) {
    std::vector<Entity> all(40'000);
    world.spawn_n(all, Likes{});
    world.set(all[20'000], all[0], Likes{1});
    world.set_resource(Stats{});
    history->capture();
    world.get_mut<Likes>(all[39'999]).much = 5;
    world.get_mut<Likes>(all[20'000], all[0]).much = 2;
    world.resource_mut<Stats>().speed = 3;
    world.spawn(Angry{});
    world.destroy(all[10'000]);
    history->capture();

    std::string found;
    int requests = 0;
    for (std::string from = "0"; !from.empty(); ++requests) {
        const std::string part = send("changes", in_frame(1) + "`from`:" + from + ",").body;
        const std::size_t next = part.find("\"next\":");
        from = next == std::string::npos ? "" : std::to_string(std::stoi(part.substr(next + 7)));
        found += part;
    }
    EXPECT_LE(requests, 4);
    for (const char* change :
         {"`Stats.speed`,`after`:`3`,`before`:`1`", "`Likes.much`,`after`:`5`,`before`:`0`",
          "`(Likes, 0v1).much`,`after`:`2`", "`10000v1`},`kind`:`destroyed`",
          "`40000v1`},`kind`:`spawned`"}) {
        EXPECT_THAT(found, has_json(change));
    }
    EXPECT_THAT(send("changes", in_frame(1) + with("component", type<Angry>())).body,
                Not(HasSubstr("Stats")));
}

TEST_F(Timeline, ANumberOfAnyKindOfValueIsPlottedOverTheFramesHeld) {
    const Entity ship = world.spawn(Stats{.marks = {0, 0}});
    const Entity other = world.spawn();
    world.add<Likes>(ship, ship);
    std::vector<Entity> heats;
    for (const auto layout : {weft::Layout::paged, weft::Layout::sparse, weft::Layout::fields})
        heats.push_back(
            world.define({"Heat" + std::to_string(heats.size()), layout, {{"low"}, {"high"}}}));
    for (int i = 0; i < 5; ++i) {
        world.get_mut<Stats>(ship).marks[1] = i;
        world.set(ship, other, Likes{i});
        world.set_resource(Likes{i});
        const float heat[] = {0, static_cast<float>(i)};
        for (const Entity id : heats) world.set_raw(ship, id, heat);
        if (i == 4) world.destroy(ship);
        history->capture();
    }
    const auto rises = has_json("`first`:1,`stride`:1,`values`:[1,2,3,null]");
    const std::string own = with("entity", ship);
    const std::string likes = with("component", type<Likes>());
    EXPECT_THAT(plot(own + with("component", type<Stats>()), "2,1"), rises);
    EXPECT_THAT(plot(own + likes + with("target", other), "0"), rises);
    for (const Entity id : heats) EXPECT_THAT(plot(own + with("component", id), "1"), rises);
    EXPECT_THAT(plot(likes, "0"), HasSubstr("[1,2,3,4]"));
    for (const char* path : {"", "9", "0,0"}) {
        EXPECT_THAT(plot(own + with("component", heats[2]), path), HasSubstr("[null,null,"));
        EXPECT_THAT(plot(own + likes + with("target", heats[0]), path), HasSubstr("[null,null,"));
    }
}

TEST_F(Timeline, RewindingMakesAFrameThePresentAndMayResume) {
    const Entity ship = world.spawn(Stats{});
    for (int i = 0; i < 3; ++i) {
        world.get_mut<Stats>(ship).speed = i;
        history->capture();
    }
    EXPECT_EQ(send("rewind", in_frame(7)).status, 400);
    EXPECT_THAT(send("entity", ship, in_frame(2)).body, has_json("`text`:`2`"));
    done("rewind", in_frame(1));
    EXPECT_EQ(world.get<Stats>(ship).speed, 1);
    EXPECT_FALSE(inspector.serve());

    world.get_mut<Stats>(ship).speed = 77;
    history->capture();
    EXPECT_THAT(send("entity", ship, in_frame(2)).body, has_json("`text`:`77`"));
    done("rewind", in_frame(0) + "`resume`:true,");
    EXPECT_EQ(world.get<Stats>(ship).speed, 0);
    EXPECT_TRUE(inspector.serve());
}

TEST_F(Timeline, AHistoryOfAnotherWorldIsRefused) {
    weft::World other;
    EXPECT_THAT([&] { weft::Inspector(other, {.history = history.get()}); },
                testing::ThrowsMessage<weft::Error>(HasSubstr("not of its world")));
    *history = weft::History{other, 2};
    history->capture();
    EXPECT_THAT(send("tree", in_frame(0)).body, HasSubstr("does not hold"));
}

}  // namespace
}  // namespace inspector_test
