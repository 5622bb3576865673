#include "flow/flow.hpp"
#include "support/allocator.hpp"

namespace schedule_test {
namespace {

/// A game that uses everything. `attempt` makes each call that may allocate.
struct Arcade {
    template <class Attempt> void play(Attempt attempt) {
        std::optional<Screens> screens;
        attempt([&] { world.set_resource(Score{0}); });
        attempt([&] { schedule.emplace(world); });
        attempt([&] { screens.emplace(*schedule, Screen::menu); });
        attempt([&] { screens->on_enter(Screen::playing, [this] { ++entered; }); });
        attempt([&] { panel = world.spawn(); });
        attempt([&] { weft::listen<Hit>(world, panel, [this](Entity, Hit&) { ++heard; }); });
        attempt([&] { screens->scope(panel, Screen::paused); });
        attempt([&] { schedule->run(phase::input, "count", [](Res<Score> s) { ++s->points; }); });
        attempt([&] { schedule->run(phase::render, "show", [this] { ++shown; }); });
        attempt([&] { schedule->system("show").run_if(weft::resource_changed<Score>()); });
        attempt([&] { schedule->group("rules").add(schedule->system("count")); });
        attempt([&] { schedule->group("rules").in_state(Screen::playing); });
        attempt([&] { schedule->group("rules").every_ticks(2); });
        attempt([&] { schedule->check(); });
        attempt([&] { screens->request(Screen::playing); });
        attempt([&] { weft::emit(world, panel, Hit{}); });
    }

    weft::test::TestAllocator memory;
    int entered = 0;
    int heard = 0;
    int shown = 0;
    World world{{.allocator = &memory}};
    std::optional<Schedule> schedule;
    Entity panel;
};

TEST(FlowMemory, ACallThatRunsOutOfMemoryCanBeMadeAgain) {
    for (std::size_t granted = 0;; ++granted) {
        Arcade game;
        game.memory.fail_after(granted);
        game.play([&](auto call) {
            try {
                call();
            } catch (const weft::Error& error) {
                ASSERT_EQ(error.code(), ErrorCode::out_of_memory);
                game.memory.recover();
                call();
            }
        });
        game.memory.recover();
        for (int i = 0; i < 4; ++i) game.schedule->step(1);
        ASSERT_EQ(std::tuple(game.entered, game.heard, game.shown), std::tuple(1, 1, 3)) << granted;
        ASSERT_EQ(game.world.resource<Score>().points, 2);
        if (game.memory.refusals() == 0) break;
    }
}

TEST(FlowMemory, AWarmFrameWithARewindAllocatesNothing) {
    Arcade game;
    game.play([](auto call) { call(); });
    const Screens screens{game.world};
    weft::History history{game.world, 3};
    std::size_t requests = 0;
    for (int frame = 0; frame < 24; ++frame) {
        if (frame == 12) requests = game.memory.requests();
        history.capture();
        screens.restart();
        game.schedule->step(1);
        history.rewind();
        game.schedule->step(1);
        weft::emit(game.world, game.panel, Hit{});
    }
    EXPECT_EQ(game.memory.requests(), requests);
}

}  // namespace
}  // namespace schedule_test
