#include "flow/flow.hpp"

namespace schedule_test {
namespace {

struct Groups : Flow {
    weft::SystemGroup ai = schedule.group("ai");
};

TEST_F(Groups, OrderHoldsForEverySystemOfAGroupWhenEverItJoins) {
    logging("move").after("ai");
    ai.after("senses").add(logging("plan"));
    logging("see").in_group(schedule.group("senses"));
    steps(1);
    EXPECT_THAT(take(), ElementsAre("see", "plan", "move"));
    logging("aim").in_group(ai);
    logging("hear").in_group(schedule.group("senses"));
    steps(1);
    EXPECT_THAT(take(), ElementsAre("see", "hear", "plan", "aim", "move"));
}

TEST_F(Groups, AMemberAfterItsOwnGroupComesAfterTheRest) {
    ai.add(logging("last").after("ai")).add(logging("first"));
    steps(1);
    EXPECT_THAT(log, ElementsAre("first", "last"));
}

TEST_F(Groups, ImpossibleOrdersAreRefusedByName) {
    ai.add(logging("plan", phase::render)).before("move");
    const auto problem = [&] { return error_of(ErrorCode::schedule, [&] { schedule.check(); }); };
    EXPECT_THAT(problem(), HasSubstr("The group \"ai\" is to run before \"move\", but no system"));
    const weft::System move = logging("move");
    EXPECT_THAT(problem(), HasSubstr("the phase of \"plan\" is \"render\""));
    move.remove();
    logging("move", phase::render).before("ai");
    EXPECT_THAT(problem(), HasSubstr("cycle"));
}

TEST_F(Groups, TheGateIsTestedOnceSoAllRunOrNone) {
    world.set_resource(Score{0});
    int tests = 0;
    ai.run_if([&](Res<const Score> score) { return ++tests != 0 && score->points == 0; });
    ai.add(schedule.run(phase::input, "score", [](Res<Score> score) { ++score->points; }));
    ai.add(logging("same", phase::input)).add(logging("later", phase::render));
    steps(2);
    EXPECT_THAT(log, ElementsAre("same", "later"));
    EXPECT_EQ(tests, 2);
}

TEST_F(Groups, InAFixedStepTheGateIsTestedEachTick) {
    schedule.fixed_step(phase::pre_physics, phase::physics, {.delta = 0.125F});
    ai.every_ticks(3).add(logging("a", phase::pre_physics)).add(logging("b", phase::physics));
    steps(3);
    EXPECT_THAT(log, ElementsAre("a", "b", "a", "b"));
}

TEST_F(Groups, OneTimerServesAllAndGivesThemItsTime) {
    std::vector<float> deltas;
    const auto note = [&](Time time) { deltas.push_back(time.delta); };
    ai.every(0.5F).add(schedule.run(phase::input, "a", note));
    ai.add(schedule.run(phase::render, "b", note).every_ticks(2));
    steps(4);
    EXPECT_THAT(deltas, ElementsAre(0.5F, 0.5F, 1.0F));
    schedule.fixed_step(phase::input, {});
    EXPECT_THAT(error_of(ErrorCode::schedule, [&] { schedule.check(); }),
                HasSubstr("a group for each rate"));
}

TEST_F(Groups, TheSwitchLeavesEachSystemsOwnAndDropsEvents) {
    std::size_t heard = 0;
    ai.add(logging("off").enable(false)).add(logging("on"));
    ai.add(schedule.run(phase::input, "hear", [&](Inbox<Hit> hits) { heard += hits.size(); }));
    ai.enable(false);
    weft::send(world, Hit{});
    steps(1);
    EXPECT_FALSE(ai.enabled() || schedule.system("on").info().enabled);
    ai.enable();
    steps(1);
    EXPECT_THAT(log, ElementsAre("on"));
    EXPECT_EQ(heard, 0U);
}

TEST_F(Groups, AGateWithoutParametersHoldsBackOnlyTheFirstSystem) {
    ShufflingExecutor executor{1};
    Schedule wide{world, executor};
    const weft::SystemGroup all = wide.group("all").run_if([] { return true; });
    for (const char* name : {"a", "b", "c"}) all.add(wide.run(phase::input, name, [] {}));
    wide.step(0);
    EXPECT_THAT(executor.batches, ElementsAre(3));
}

TEST_F(Groups, RemovingTakesTheSystemsAndDissolvingLeavesThem) {
    const auto captured = std::make_shared<int>();
    ai.run_if([captured] { return false; }).enable(false).add(logging("plan"));
    const weft::SystemGroup other = schedule.group("other").add(logging("doomed"));
    logging("move").after("ai").after("other");
    schedule.group("ai").add(logging("brief"));
    schedule.system("brief").remove();
    steps(1);
    EXPECT_EQ(ai.size(), 1U);
    ai.dissolve();
    other.remove();
    EXPECT_EQ(captured.use_count(), 1);
    EXPECT_FALSE(schedule.has_group("ai") || schedule.has_system("doomed"));
    steps(1);
    EXPECT_THAT(log, ElementsAre("doomed", "move", "plan", "move"));
    error_of(ErrorCode::schedule, [&] { ai.enable(); });
}

TEST_F(Groups, NamesAreSharedWithSystemsAndGroupsStayInTheirSchedule) {
    EXPECT_THAT(error_of(ErrorCode::name_conflict, [&] { logging("ai"); }), HasSubstr("group"));
    const weft::System move = logging("move");
    error_of(ErrorCode::name_conflict, [&] { schedule.group("move"); });
    error_of(ErrorCode::invalid_argument, [&] { schedule.group(""); });
    Schedule other{world};
    error_of(ErrorCode::invalid_argument, [&] { other.group("ai").add(move); });
    ai.add(schedule.run(phase::input, "change", [&](World&) { ai.before("move"); }));
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { steps(1); }), HasSubstr("between steps"));
}

}  // namespace
}  // namespace schedule_test
