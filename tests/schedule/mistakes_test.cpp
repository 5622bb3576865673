#include <chrono>

#include "schedule/common.hpp"

namespace schedule_test {
namespace {

struct SystemMistakes : testing::Test {
    std::string refusal(weft::System system) {
        std::string message = error_of(ErrorCode::schedule, [&] { schedule.step(1); });
        system.remove();
        return message;
    }
    World world;
    Schedule schedule{world};
    const Entity entity = world.spawn(Position{0});
};

TEST_F(SystemMistakes, ATimeTakenAsANumberIsNamed) {
    const auto about = [](const char* type) {
        return AllOf(HasSubstr("\"move\""), HasSubstr(type), HasSubstr("weft::Time"));
    };
    const weft::Phase p = phase::physics;
    EXPECT_THAT(refusal(schedule.each(p, "move", [](Position&, float) {})), about("float"));
    EXPECT_THAT(
        refusal(schedule.each(p, "move", [](const double&, Entity, Position&) {}).parallel()),
        about("double"));
    EXPECT_THAT(refusal(schedule.each(p, "move", [](Position&, std::chrono::milliseconds) {})),
                about("duration"));
    EXPECT_THAT(refusal(schedule.each(p, "move", [](std::span<Position>) {})),
                HasSubstr("spans()"));
}

TEST_F(SystemMistakes, AResourceOrAnEventTakenAsAComponentIsNamed) {
    const weft::System scorer = schedule.each(phase::physics, "score", [](Position&, Score&) {});
    schedule.step(1);
    world.set_resource(Score{});
    EXPECT_THAT(refusal(scorer), HasSubstr("weft::Res<schedule_test::Score>"));
    EXPECT_THAT(refusal(schedule.spans(phase::physics, "score", [](std::span<const Score>) {})),
                HasSubstr("weft::Res<"));
    weft::send(world, Hit{1});
    EXPECT_THAT(refusal(schedule.each(phase::physics, "hurt", [](const Hit&) {})),
                HasSubstr("weft::Inbox<schedule_test::Hit>"));
}

TEST_F(SystemMistakes, NumbersAndResourcesMayStillBeComponents) {
    int calls = 0;
    world.set_resource(Score{});
    world.set_resource(Health{});
    world.destroy(world.spawn(Health{}));
    world.compact();
    world.component<short>();
    schedule.each(phase::input, "soon", [&](float) { ++calls; });
    schedule.run(phase::render, "set up", [](Commands& commands) { commands.spawn(1.0F); });
    schedule.each(phase::input, "once held", [](Health&) {});
    schedule.each(phase::input, "declared", [](short) {});
    schedule.each<const double>(phase::input, "named", [](double) {});
    schedule.each(phase::input, "optional", [&](const Position&, const Score*) { ++calls; });
    schedule.each(phase::input, "both", [](Score&, Res<const Score>) {});
    schedule.each(phase::input, "waiting", [](long) {}).run_if([] { return false; });
    schedule.step(1);
    schedule.step(1);
    EXPECT_EQ(calls, 3);
}

TEST_F(SystemMistakes, ARestoreBesideAnInboxPointsToCommands) {
    weft::Snapshot snapshot;
    weft::capture(world, snapshot);
    schedule.run(phase::input, "rewind", [&](World& w, Inbox<Hit>) { weft::restore(w, snapshot); });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { schedule.step(1); }),
                HasSubstr("Commands::run()"));
}

TEST(MovedWorld, IsReportedEvenOnceItsOldPlaceIsGone) {
    auto first = std::make_unique<World>();
    Schedule schedule{*first};
    Commands commands{*first};
    World second = std::move(*first);
    *first = std::move(second);
    schedule.step(1);

    second = std::move(*first);
    first.reset();
    constexpr ErrorCode code = ErrorCode::invalid_argument;
    EXPECT_THAT(error_of(code, [&] { schedule.step(1); }), HasSubstr("moved"));
    EXPECT_THAT(error_of(code, [&] { commands.apply(); }), HasSubstr("moved"));
    commands.set_raw(second.spawn(), second.spawn(), nullptr);
}

}  // namespace
}  // namespace schedule_test
