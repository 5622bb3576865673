#include "flow/flow.hpp"

namespace schedule_test {
namespace {

struct GameStates : Flow {
    Screens screens{schedule, Screen::menu};
};

TEST_F(GameStates, TheFirstStepEntersTheInitialStateBeforeAnySystem) {
    screens.on_enter(Screen::menu, says("enter"));
    logging("system", phase::input);
    steps(2);
    EXPECT_THAT(log, ElementsAre("enter", "system", "system"));
}

TEST_F(GameStates, ARequestTakesEffectAtTheStartOfTheNextStep) {
    logging("menu").in_state(Screen::menu);
    logging("game").in_state(Screen::playing, Screen::paused);
    schedule.run(phase::input, "start", [&] { screens.request(Screen::playing); });
    steps(1);
    EXPECT_EQ(screens.current(), Screen::menu);
    EXPECT_EQ(screens.next(), Screen::playing);
    steps(1);
    EXPECT_THAT(log, ElementsAre("menu", "game"));
}

TEST_F(GameStates, ExitComesBeforeScopedEntitiesDieAndEnterAfter) {
    const Entity button = world.spawn();
    screens.scope(button, Screen::menu);
    screens.on_exit(Screen::menu, [&](World&, Screen to) {
        EXPECT_TRUE(world.alive(button) && screens.current() == Screen::menu);
        log.emplace_back(to == Screen::playing ? "exit" : "?");
    });
    screens.on_enter(Screen::playing, [&](World&, Screen from) {
        EXPECT_TRUE(!world.alive(button) && screens.current() == Screen::playing);
        log.emplace_back(from == Screen::menu ? "enter" : "?");
    });
    screens.request(Screen::playing);
    steps(2);
    EXPECT_THAT(log, ElementsAre("exit", "enter"));
}

TEST_F(GameStates, ScopesTakeHiddenEntitiesAndChildrenButNoPrefabs) {
    const Entity kind = world.spawn(weft::Prefab{}, weft::Scoped{Screen::menu});
    const Entity copy = world.instantiate(kind);
    const Entity hidden = world.spawn(weft::Disabled{}, weft::Scoped{Screen::menu});
    const Entity child = world.spawn();
    world.add<weft::ChildOf>(child, hidden);
    const Entity other = world.spawn(weft::Scoped{Screen::playing});
    world.compact();
    screens.request(Screen::playing);
    steps(1);
    EXPECT_TRUE(world.alive(kind) && world.alive(other));
    EXPECT_FALSE(world.alive(copy) || world.alive(hidden) || world.alive(child));
}

TEST_F(GameStates, AListenerThatReplacesEachScopedEntityCannotKeepTheChangeGoing) {
    const weft::ScopedConnection phoenix = world.component<Health>().on_remove(
        [&](Entity) { world.spawn(Health{}, weft::Scoped{Screen::menu}); });
    world.spawn_n(100, Health{}, weft::Scoped{Screen::menu});
    screens.request(Screen::playing);
    steps(1);
    EXPECT_EQ(world.size(), 100U);
}

TEST_F(GameStates, TheLastRequestCountsAndTheCurrentStateIsEnteredAgainOnlyByRestart) {
    steps(1);
    screens.on_enter(Screen::menu, says("enter"));
    screens.on_exit(Screen::menu, says("exit"));
    screens.request(Screen::playing);
    screens.request(Screen::menu);
    steps(1);
    EXPECT_THAT(log, IsEmpty());
    screens.restart();
    steps(2);
    EXPECT_THAT(log, ElementsAre("exit", "enter"));
}

TEST_F(GameStates, WhatACallbackRequestsWaitsAStep) {
    screens.on_enter(Screen::menu, [&] { screens.request(Screen::playing); });
    screens.on_exit(Screen::menu, [&] { screens.request(Screen::paused); });
    for (const Screen expected : {Screen::menu, Screen::playing, Screen::paused}) {
        steps(1);
        EXPECT_EQ(screens.current(), expected);
    }
}

TEST_F(GameStates, ARewindBringsBackTheStateAndTheRequestWithoutCallbacks) {
    screens.on_enter(Screen::playing, says("enter"));
    steps(1);
    const Entity button = world.spawn(weft::Scoped{Screen::menu});
    screens.request(Screen::playing);
    weft::History history{world, 4};
    history.capture();
    steps(1);
    history.capture();
    history.rewind();
    EXPECT_THAT(take(), ElementsAre("enter"));
    history.rewind(1);
    EXPECT_TRUE(world.alive(button) && screens.current() == Screen::menu && log.empty());
    steps(1);
    EXPECT_THAT(take(), ElementsAre("enter"));
    EXPECT_FALSE(world.alive(button));
}

TEST_F(GameStates, ALocalEntityDiesWhenARewindHasTakenItsStateAway) {
    screens.on_enter(Screen::playing, [](World& all) {
        all.spawn(weft::Local{}, weft::Scoped{Screen::playing}, Health{});
    });
    const Entity waiting = world.spawn(weft::Scoped{Screen::playing});
    screens.request(Screen::playing);
    weft::History history{world, 4};
    for (int frame = 0; frame < 2; ++frame) {
        history.capture();
        steps(1);
    }
    const Entity hud = world.query<>().with<Health>().first();
    history.rewind();
    steps(1);
    EXPECT_TRUE(world.alive(hud));
    history.rewind(1);
    steps(1);
    EXPECT_TRUE(world.alive(waiting) && !world.alive(hud));
    EXPECT_EQ(world.query<>().with<Health>().count(), 1U);
}

TEST_F(GameStates, ARestoreInACallbackEndsAnAnnouncementThatIsNoLongerTrue) {
    steps(1);
    weft::Snapshot in_menu;
    weft::capture(world, in_menu);
    screens.on_enter(Screen::playing, [&](World& all) { weft::restore(all, in_menu); });
    screens.on_enter(Screen::playing, says("late"));
    screens.request(Screen::playing);
    steps(1);
    EXPECT_EQ(screens.current(), Screen::menu);
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(GameStates, AnExceptionFollowsACompleteChangeAndNamesTheStates) {
    screens.on_exit(Screen::menu, [] { throw std::runtime_error{"boom"}; });
    screens.on_enter(Screen::playing, says("enter"));
    screens.request(Screen::playing);
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { steps(1); }),
                AllOf(HasSubstr("\"weft::States<schedule_test::Screen>\""), HasSubstr("boom")));
    steps(1);
    EXPECT_THAT(log, ElementsAre("enter"));
}

TEST_F(GameStates, AFailedStepDiscardsWhatItsSystemsRequested) {
    const weft::System failing = schedule.run(phase::input, "fail", [&] {
        screens.request(Screen::playing);
        throw std::runtime_error{"boom"};
    });
    error_of(ErrorCode::system_failed, [&] { steps(1); });
    failing.remove();
    logging("other");
    steps(2);
    EXPECT_EQ(screens.current(), Screen::menu);
}

TEST_F(GameStates, ASecondHandleCarriesOnAndCallbacksCanBeDisconnected) {
    screens.request(Screen::playing);
    steps(1);
    const Screens again{schedule, Screen::menu};
    EXPECT_EQ(again.current(), Screen::playing);
    weft::Connection gone = again.on_exit(Screen::playing, says("gone"));
    Screens{world}.on_exit(Screen::playing, says("kept"));
    gone.disconnect();
    again.request(Screen::menu);
    steps(1);
    EXPECT_THAT(log, ElementsAre("kept"));
}

TEST_F(GameStates, SystemsOfAnotherScheduleCanAskAndRequest) {
    Schedule other{world};
    other.run(phase::input, "start", [&] { screens.request(Screen::paused); })
        .in_state(Screen::menu);
    other.step(0);
    steps(1);
    EXPECT_EQ(screens.current(), Screen::paused);
    EXPECT_THAT(error_of(ErrorCode::name_conflict, [&] { Screens{other, Screen::menu}; }),
                HasSubstr("from the world"));
}

TEST_F(GameStates, APhaseInAStateStopsItsClock) {
    schedule.fixed_step(phase::physics, {.delta = 0.25F});
    schedule.run_if(phase::physics, weft::in_state(Screen::playing));
    std::uint64_t tick = 99;
    schedule.run(phase::physics, "move", [&](Time time) { tick = time.tick; });
    steps(5);
    screens.request(Screen::playing);
    steps(1);
    EXPECT_EQ(tick, 0U);
}

TEST_F(GameStates, ARequestWithNoPlaceInTheOrderIsAnError) {
    weft::SerialExecutor executor;
    schedule.run(phase::input, "nested", [&] {
        executor.for_each_index(2, [&](std::size_t) { screens.request(Screen::playing); });
    });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { steps(1); }),
                HasSubstr("Request it from the system"));
}

TEST_F(GameStates, ScopingFromASharedSystemSaysWhatToRecord) {
    const Entity button = world.spawn();
    schedule.run(phase::input, "scope", [&] { screens.scope(button, Screen::menu); });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { steps(1); }), HasSubstr("weft::Scoped"));
}

TEST_F(Flow, StatesOfAnyWidthAndSignKeepTheirValues) {
    enum class Tiny : signed char { below = -3, above = 3 };
    enum Wide : long long { low = -(1LL << 40), high = 1LL << 40 };
    const weft::States<Tiny> tiny{schedule, Tiny::above};
    const weft::States<Wide> wide{schedule, high};
    tiny.on_enter(Tiny::below, says("below"));
    wide.on_enter(low, says("low"));
    const Entity scoped = world.spawn(weft::Scoped{Tiny::below});
    tiny.request(Tiny::below);
    wide.request(low);
    steps(1);
    EXPECT_THAT(log, ElementsAre("below", "low"));
    EXPECT_TRUE(tiny.current() == Tiny::below && wide.current() == low);
    tiny.restart();
    steps(1);
    EXPECT_FALSE(world.alive(scoped));
    EXPECT_TRUE(world.find_component("weft::States<Tiny>"));
}

TEST_F(Flow, StatesThatAreMissingOrGoneAreErrorsByName) {
    EXPECT_THAT(error_of(ErrorCode::absent, [&] { Screens{world}; }), HasSubstr("Screen"));
    logging("game").in_state(Screen::playing);
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { steps(1); }),
                HasSubstr("Make a weft::States<schedule_test::Screen>"));
    auto brief = std::make_unique<Schedule>(world);
    const Screens screens{*brief, Screen::menu};
    const weft::Connection callback = screens.on_enter(Screen::menu, [] {});
    brief.reset();
    EXPECT_FALSE(callback.connected());
    EXPECT_THAT(error_of(ErrorCode::schedule, [&] { screens.request(Screen::menu); }),
                HasSubstr("schedule was destroyed"));
    world = World{};
    EXPECT_THROW(screens.request(Screen::menu), weft::Error);
}

}  // namespace
}  // namespace schedule_test
