#include "game.hpp"
#include "story.hpp"

namespace game {
namespace {

class ReloadedFlow : public testing::Test {
protected:
    void SetUp() override {
        game.world.set_resource(Story{});
        game.world.set_resource(Label{});
        game.schedule.run(weft::phase::gameplay, "host",
                          [](weft::Res<Story> story) { story->told += '.'; });
        game.schedule.each(weft::phase::gameplay, "chores", [](const weft::Name& /*name*/) {});
        ASSERT_TRUE(succeeds(plugin.load(library("story_1"))));
    }
    Story& story() { return game.world.resource_mut<Story>(); }
    std::string tell(int steps) {
        for (; steps != 0; --steps) game.step();
        return std::exchange(story().told, {});
    }

    Game game;
    weft::Entity button = game.world.spawn(weft::Name{"button"});
    weft::States<Screen> screens{game.schedule, Screen::menu};
    weft::Plugin plugin{game.world, game.schedule};
};

TEST_F(ReloadedFlow, TimersStatesAndGroupsCarryOn) {
    EXPECT_EQ(tell(1), "on.");
    story().fails = true;
    EXPECT_FALSE(plugin.load(library("story_2")));
    story().fails = false;
    EXPECT_EQ(tell(1), "s.");
    ASSERT_TRUE(succeeds(plugin.load(library("story_2"))));
    EXPECT_EQ(tell(2), ".T.S");
    game.world.resource_mut<Label>().text = "news";
    EXPECT_EQ(tell(1), ".N");

    ASSERT_TRUE(succeeds(plugin.unload()));
    EXPECT_EQ(tell(2), "..");
    ASSERT_TRUE(succeeds(plugin.load(library("story_1"))));
    EXPECT_EQ(tell(1), "tns.");
}

TEST_F(ReloadedFlow, ListenersOfStatesAndEntitiesAreReplaced) {
    int clicks = 0;
    weft::listen<Click>(game.world, button,
                        [&](weft::Entity /*at*/, Click& /*click*/) { ++clicks; });
    ASSERT_TRUE(succeeds(plugin.load(library("story_2"))));
    weft::emit(game.world, button, Click{});
    screens.request(Screen::playing);
    EXPECT_EQ(tell(1), "CE.ON");
    ASSERT_TRUE(succeeds(plugin.unload()));
    weft::emit(game.world, button, Click{});
    EXPECT_EQ(tell(0), "");
    EXPECT_EQ(clicks, 2);
}

TEST_F(ReloadedFlow, InstancesKeepTheirOverrides) {
    weft::Snapshot snapshot;
    story().snapshot = &snapshot;
    game.step();
    ASSERT_TRUE(succeeds(plugin.load(library("story_2"))));
    ASSERT_TRUE(succeeds(plugin.unload()));
    weft::restore(game.world, snapshot);
    ASSERT_TRUE(succeeds(plugin.reload()));
    story().speed = 5;
    game.step();
    EXPECT_THAT(game.world.describe(game.world.lookup("grub")),
                HasSubstr("{armour: 9, style: \"plain\", speed: 5}"));
    const std::string camera = game.world.describe(game.world.lookup("camera"));
    EXPECT_NE(camera.find("plain"), camera.rfind("plain")) << camera;
    game.world.validate();
}

}  // namespace
}  // namespace game
