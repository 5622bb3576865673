#include <limits>

#include "flow/flow.hpp"

namespace schedule_test {
namespace {

struct Timers : Flow {
    weft::System timed(weft::Phase in = phase::gameplay) {
        return schedule.run(in, "timed", [this](Time time) {
            ticks.push_back(time.tick);
            deltas.push_back(time.delta);
        });
    }
    std::vector<std::uint64_t> ticks;
    std::vector<float> deltas;
};

TEST_F(Timers, RoundingNeverShiftsTheRhythm) {
    struct Case {
        float period, delta;
        std::uint64_t steps_apart;
    };
    for (const Case rhythm : {Case{0.1F, 0.01F, 10}, {0.5F, 1.0F / 60, 30}, {0.3F, 0.1F, 3}}) {
        World fresh;
        Schedule own{fresh};
        std::uint64_t runs = 0;
        own.run(phase::input, "timed",
                [&](Time time) { ASSERT_EQ(time.tick + 1, ++runs * rhythm.steps_apart); })
            .every(rhythm.period);
        for (std::uint64_t i = 0; i < 300 * rhythm.steps_apart; ++i) own.step(rhythm.delta);
        EXPECT_EQ(runs, 300U);
    }
}

TEST_F(Timers, WhatIsLeftOverCountsTowardsTheNextRun) {
    timed().every(0.5F);
    steps(8, 0.375F);
    EXPECT_THAT(ticks, ElementsAre(1, 2, 3, 5, 6, 7));
    EXPECT_THAT(deltas, testing::Each(0.5F));
}

TEST_F(Timers, ALongStepHasOneRunThatStandsForAllItsPeriods) {
    timed().every(0.5F);
    steps(1, 1.75F);
    steps(1, 0.25F);
    EXPECT_THAT(deltas, ElementsAre(1.5F, 0.5F));
}

TEST_F(Timers, EveryTicksCountsTheTicksOfAFixedStep) {
    schedule.fixed_step(phase::physics, {.delta = 0.125F});
    timed(phase::physics).every_ticks(3);
    steps(5);
    EXPECT_THAT(ticks, ElementsAre(2, 5, 8));
    EXPECT_THAT(deltas, testing::Each(0.375F));
}

TEST_F(Timers, OnceRunsAtItsFirstTurnOrAfterItsDelayAndAgainAfterARestart) {
    logging("now").once();
    const weft::System later = timed().every(0.5F).once();
    steps(6);
    later.restart_timer();
    steps(6);
    EXPECT_THAT(log, ElementsAre("now"));
    EXPECT_THAT(ticks, ElementsAre(1, 7));
}

TEST_F(Timers, ATimerStandsStillWhileItsSystemIsOffOrHeldBack) {
    bool open = false;
    const weft::System system = timed().every_ticks(2).run_if([&] { return open; });
    steps(3);
    open = true;
    steps(1);
    system.enable(false);
    steps(3);
    system.enable();
    steps(1);
    EXPECT_THAT(ticks, ElementsAre(7));
}

TEST_F(Timers, ARestoreBringsBackHowFarTimersHadGot) {
    timed().every(1);
    weft::Snapshot start;
    logging("once").once();
    weft::capture(world, start);
    steps(3);
    weft::Snapshot middle;
    weft::capture(world, middle);
    steps(2);
    weft::restore(world, middle);
    steps(1);
    EXPECT_THAT(ticks, ElementsAre(3, 3));
    weft::restore(world, start);
    steps(1);
    EXPECT_THAT(log, ElementsAre("once", "once"));
}

TEST_F(Timers, ASystemThatIsAddedAgainUnderItsNameCarriesOn) {
    timed().every_ticks(4);
    logging("once").once();
    steps(2);
    schedule.system("timed").remove();
    schedule.system("once").remove();
    steps(3);
    weft::Snapshot without;
    weft::capture(world, without);
    weft::restore(world, without);
    steps(1);
    timed().every_ticks(4);
    logging("once").once();
    steps(2);
    EXPECT_THAT(ticks, ElementsAre(7));
    EXPECT_THAT(log, ElementsAre("once"));
}

TEST_F(Timers, ASystemThatIsReplacedWithinOneStepCarriesOn) {
    timed(phase::input).every_ticks(3);
    schedule.run(phase::render, "swap", [&](World&) {
        schedule.system("timed").remove();
        timed(phase::input).every_ticks(3);
    });
    steps(6);
    EXPECT_THAT(ticks, ElementsAre(2, 5));
}

TEST_F(Timers, ATimerThatWasRestartedLeavesNothingBehind) {
    const auto come_and_go = [&](int n) {
        const weft::System system = schedule.run(phase::input, std::to_string(n), [] {}).once();
        steps(1);
        system.restart_timer().remove();
    };
    come_and_go(0);
    const std::size_t bytes = world.stats().bytes;
    for (int n = 1; n < 50; ++n) come_and_go(n);
    EXPECT_EQ(world.stats().bytes, bytes);
}

TEST_F(Timers, ATimeThatCannotPassIsRefused) {
    const weft::System system = timed();
    for (const float seconds : {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN()}) {
        EXPECT_THAT(error_of(ErrorCode::invalid_argument, [&] { system.every(seconds); }),
                    HasSubstr("\"timed\""));
    }
    error_of(ErrorCode::invalid_argument, [&] { system.every_ticks(0); });
    error_of(ErrorCode::schedule, [&] { system.restart_timer(); });
    steps(2);
    EXPECT_THAT(ticks, ElementsAre(0, 1));
}

}  // namespace
}  // namespace schedule_test
