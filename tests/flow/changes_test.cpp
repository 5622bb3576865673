#include "flow/flow.hpp"

namespace schedule_test {
namespace {

struct ResourceChanges : Flow {
    ResourceChanges() { world.set_resource(Score{0}); }
    /// How many systems logged something in one more step.
    std::size_t runs() {
        steps(1);
        return take().size();
    }
};

TEST_F(ResourceChanges, EachWayToWriteCountsOnceAndReadingDoesNot) {
    logging("show").run_if(weft::resource_changed<Score>());
    EXPECT_EQ(runs(), 1U);
    EXPECT_EQ(world.resource<Score>().points, 0);
    world.set_resource(Health{});
    EXPECT_EQ(runs(), 0U);
    world.set_resource(Score{0});
    EXPECT_EQ(runs(), 1U);
    world.resource_mut<Score>();
    EXPECT_EQ(runs(), 1U);
    world.find_resource_mut<Score>()->points = 1;
    EXPECT_EQ(runs(), 1U);
    EXPECT_EQ(runs(), 0U);
}

TEST_F(ResourceChanges, AResCountsOnlyWhenItIsUsed) {
    logging("earlier", phase::input).run_if(weft::resource_changed<Score>());
    schedule.run(phase::gameplay, "score", [](Res<Score> score, Time time) {
        if (time.tick == 2) ++score->points;
    });
    logging("later").run_if(weft::resource_changed<Score>());
    steps(2);
    take();
    steps(3);
    EXPECT_THAT(log, ElementsAre("later", "earlier"));
}

TEST_F(ResourceChanges, ASystemDoesNotSeeItsOwnWrites) {
    const auto changed = weft::resource_changed<Score>();
    schedule.run(phase::input, "add", [](Res<Score> score) { ++score->points; }).run_if(changed);
    steps(3);
    EXPECT_EQ(world.resource<Score>().points, 1);
    schedule.system("add").remove();
    schedule.run(phase::input, "all", [](World& all) { ++all.resource_mut<Score>().points; })
        .run_if(changed);
    steps(3);
    EXPECT_EQ(world.resource<Score>().points, 2);
}

TEST_F(ResourceChanges, AChangeWaitsUntilTheSystemRuns) {
    bool open = false;
    logging("show").run_if(weft::resource_changed<Health, Score>()).run_if([&] { return open; });
    EXPECT_EQ(runs(), 0U);
    open = true;
    EXPECT_EQ(runs(), 1U);
    EXPECT_EQ(runs(), 0U);
    world.set_resource(Health{});
    EXPECT_EQ(runs(), 1U);
}

TEST_F(ResourceChanges, GroupsAndPhasesCanAskToo) {
    schedule.group("hud")
        .run_if(weft::resource_changed<Score>())
        .add(logging("a"))
        .add(logging("b"));
    schedule.run_if(phase::render, weft::resource_changed<Score>());
    logging("c", phase::render);
    EXPECT_EQ(runs(), 3U);
    EXPECT_EQ(runs(), 0U);
    world.set_resource(Score{1});
    EXPECT_EQ(runs(), 3U);
}

TEST_F(ResourceChanges, WhatIsPendingIsRestored) {
    logging("show").run_if(weft::resource_changed<Score>());
    weft::Snapshot pending;
    weft::capture(world, pending);
    runs();
    weft::Snapshot seen;
    weft::capture(world, seen);
    weft::restore(world, pending);
    EXPECT_EQ(runs(), 1U);
    world.set_resource(Score{1});
    weft::restore(world, seen);
    EXPECT_EQ(runs(), 0U);
    weft::restore(world, seen);
    world.set_resource(Score{1});
    EXPECT_EQ(runs(), 1U);
}

TEST_F(ResourceChanges, AWriteBeforeAnExceptionIsNotLost) {
    logging("show", phase::input).run_if(weft::resource_changed<Score>());
    const auto fail = [](Res<Score> score) {
        throw std::runtime_error{std::to_string(++score->points)};
    };
    schedule.run(phase::render, "fail", fail).once();
    error_of(ErrorCode::system_failed, [&] { steps(1); });
    take();
    EXPECT_EQ(runs(), 1U);
}

}  // namespace
}  // namespace schedule_test
