#include <limits>

#include "schedule/common.hpp"

namespace schedule_test {
namespace {

struct FixedSteps : testing::Test {
    void logs(weft::Phase phase, const char* name) {
        schedule.run(phase, name, [this, name](Time time) {
            log += name;
            (name[0] == 'r' ? frame : tick) = time;
        });
    }
    std::string step(float delta) {
        log.clear();
        schedule.step(delta);
        return log;
    }
    World world;
    Schedule schedule{world};
    std::string log;
    Time frame;
    Time tick;
};

TEST_F(FixedSteps, RunTheirPhasesInTurnOnceATick) {
    schedule.fixed_step(phase::pre_physics, phase::physics, {.delta = 0.25F});
    logs(phase::pre_physics, "a");
    logs(schedule.add_phase_before(phase::physics, "between"), "b");
    logs(phase::physics, "c");
    logs(schedule.add_phase_after(phase::physics, "outside"), "r");

    EXPECT_EQ(step(0.125F), "r");
    EXPECT_EQ(frame.alpha, 0.5F);
    EXPECT_EQ(step(0.4375F), "abcabcr");
    EXPECT_EQ(frame.alpha, 0.25F);
    EXPECT_EQ(frame.delta, 0.4375F);
    EXPECT_EQ(frame.elapsed, 0.125);
    EXPECT_EQ(frame.tick, 1U);
    EXPECT_EQ(tick.delta, 0.25F);
    EXPECT_EQ(tick.elapsed, 0.25);
    EXPECT_EQ(tick.tick, 1U);
    EXPECT_EQ(schedule.info(weft::Phase{"between"}).fixed_delta, 0.25F);
}

TEST_F(FixedSteps, DropTheTimeBeyondTheCap) {
    schedule.fixed_step(phase::physics, {.delta = 0.25F, .max_ticks = 3});
    logs(phase::physics, "a");
    logs(phase::render, "r");
    EXPECT_EQ(step(100.125F), "aaar");
    EXPECT_EQ(frame.alpha, 0.5F);
    EXPECT_EQ(step(0), "r");
    EXPECT_EQ(step(std::numeric_limits<float>::max()), "aaar");
    EXPECT_EQ(step(0), "r");
}

TEST_F(FixedSteps, DoNotLoseATickToRounding) {
    schedule.fixed_step(phase::physics, {.delta = 1.0F / 60});
    logs(phase::physics, "a");
    for (int i = 0; i < 1000; ++i) ASSERT_EQ(step(1.0F / 20), "aaa");
    schedule.fixed_step(phase::physics, {.delta = 0.1F});
    for (int i = 0; i < 1000; ++i) ASSERT_EQ(step(0.7F), "aaaaaaa");
}

TEST_F(FixedSteps, StandStillWhilePaused) {
    bool paused = false;
    schedule.run_if(phase::physics, [&] { return !paused; });
    schedule.fixed_step(phase::pre_physics, phase::post_physics, {.delta = 0.25F});
    logs(phase::physics, "a");
    logs(phase::render, "r");
    EXPECT_EQ(step(0.625F), "aar");
    paused = true;
    for (int i = 0; i < 100; ++i) {
        ASSERT_EQ(step(0.1875F), "r");
        ASSERT_EQ(frame.alpha, 0.5F);
    }
    paused = false;
    EXPECT_EQ(step(0.125F), "ar");
    EXPECT_EQ(tick.tick, 2U);
    EXPECT_EQ(tick.elapsed, 0.5);
    EXPECT_EQ(frame.tick, 101U);
}

TEST_F(FixedSteps, GoOnBesideAPausedPhaseWhoseOwnTimeARestoreBringsBack) {
    bool paused = true;
    schedule.fixed_step(phase::pre_physics, phase::physics, {.delta = 0.25F});
    schedule.run_if(phase::physics, [&] { return !paused; });
    logs(phase::pre_physics, "r");
    logs(phase::physics, "a");
    EXPECT_EQ(step(0.75F), "rrr");
    weft::Snapshot snapshot;
    weft::capture(world, snapshot);
    for (int i = 0; i < 2; ++i) {
        paused = false;
        EXPECT_EQ(step(0.5F), "rara");
        EXPECT_EQ(frame.tick, 4U);
        EXPECT_EQ(tick.tick, 1U);
        EXPECT_EQ(tick.elapsed, 0.25);
        paused = true;
        step(1);
        weft::restore(world, snapshot);
    }
}

TEST_F(FixedSteps, KeepTickingForAConditionThatTakesTheTime) {
    schedule.fixed_step(phase::physics, {.delta = 0.25F});
    schedule.run_if(phase::physics, [](Time time) { return time.tick % 3 == 2; });
    logs(phase::physics, "a");
    EXPECT_EQ(step(1.5F), "aa");
    EXPECT_EQ(tick.tick, 5U);
}

TEST_F(FixedSteps, RefuseWhatMakesNoSense) {
    constexpr ErrorCode bad = ErrorCode::invalid_argument;
    schedule.fixed_step(phase::pre_physics, phase::post_physics, {});
    error_of(bad, [&] { schedule.fixed_step(phase::physics, {}); });
    error_of(bad, [&] { schedule.fixed_step(phase::input, phase::render, {}); });
    error_of(bad, [&] { schedule.fixed_step(phase::render, phase::gameplay, {}); });
    error_of(bad, [&] { schedule.fixed_step(phase::render, {.delta = 0}); });
    error_of(bad, [&] { schedule.fixed_step(phase::render, {.max_ticks = 0}); });
    for (const float delta :
         {-1.0F, std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()})
        error_of(bad, [&] { schedule.step(delta); });
    world.spawn();
    world.query<>().each([&](Entity) { error_of(ErrorCode::locked, [&] { schedule.step(1); }); });
}

}  // namespace
}  // namespace schedule_test
