#include <weft/io.hpp>

#include "flow/flow.hpp"

namespace schedule_test {
WEFT_FIELDS(Score, points);

/// The golden files were written when it had only `rain` and `sun`, in that order.
enum class Weather { fog, sun, rain };
WEFT_ENUM(Weather, fog, sun, rain);

namespace {

/// A program, which has not stepped yet.
struct Program {
    Program() {
        world.set_resource(Score{0});
        screens.on_enter(Screen::menu, [this] { log.emplace_back("menu"); });
        screens.on_enter(Screen::playing, [this](World& all) {
            log.emplace_back("playing");
            all.spawn(weft::Scoped{Screen::playing});
        });
        schedule.run(phase::input, "set up", [this] { log.emplace_back("set up"); }).once();
        schedule.run(phase::gameplay, "score", [](Res<Score> score) { ++score->points; })
            .every(1)
            .in_state(Screen::playing, Screen::paused);
    }
    void steps(int count) {
        for (int i = 0; i < count; ++i) schedule.step(0.25F);
    }
    /// Ends three quarters through a period, with a request pending.
    void play() {
        screens.request(Screen::playing);
        steps(7);
        screens.request(Screen::paused);
        log.clear();
    }
    void expect_to_go_on_from_play() {
        EXPECT_EQ(screens.current(), Screen::playing);
        EXPECT_EQ(world.size(), 1U);
        steps(1);
        EXPECT_EQ(screens.current(), Screen::paused);
        EXPECT_EQ(world.size(), 0U);
        EXPECT_EQ(world.resource<Score>().points, 2);
        EXPECT_THAT(log, IsEmpty());
    }

    Log log;
    World world;
    Schedule schedule{world};
    Screens screens{schedule, Screen::menu};
};

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

TEST(FlowFiles, ASaveGoesOnInAFreshProgramWithoutEnteringAgain) {
    Program first;
    const auto show = [](Program& program) {
        program.schedule.run(phase::render, "show", [&] { program.log.emplace_back("show"); })
            .run_if(weft::resource_changed<Score>());
    };
    show(first);
    first.play();
    std::vector<std::byte> saved;
    ASSERT_TRUE(weft::save(first.world, saved));
    Program second;
    const weft::Result loaded = weft::load(second.world, saved);
    ASSERT_TRUE(loaded) << loaded.message();
    EXPECT_THAT(loaded.notes(), IsEmpty());
    EXPECT_EQ(weft::checksum(second.world), weft::checksum(first.world));
    second.expect_to_go_on_from_play();

    Program third;
    ASSERT_TRUE(weft::load(third.world, saved));
    show(third);
    third.schedule.step(0);
    EXPECT_THAT(third.log, IsEmpty());
    third.steps(1);
    EXPECT_THAT(third.log, ElementsAre("show"));
}

TEST(FlowFiles, ASceneKeepsTheStateTheRequestScopesAndTimers) {
    Program first;
    first.play();
    std::vector<std::byte> scene;
    ASSERT_TRUE(weft::save_json(first.world, scene));
    Program second;
    const weft::Result loaded = weft::load_json(second.world, scene);
    ASSERT_TRUE(loaded) << loaded.message();
    second.expect_to_go_on_from_play();
}

TEST(FlowFiles, AnEarlierProgramsFilesGoOnAndMatchNamedStatesByName) {
    for (const bool json : {false, true}) {
        Program program;
        const weft::States<Weather> weather{program.schedule, Weather::fog};
        const weft::Result loaded =
            json ? weft::load_json(program.world, WEFT_GOLDEN "/v2-flow.json")
                 : weft::load(program.world, WEFT_GOLDEN "/v2-flow.weft");
        ASSERT_TRUE(loaded) << loaded.message();
        EXPECT_EQ(weather.current(), Weather::rain);
        program.expect_to_go_on_from_play();
    }
}

TEST(FlowFiles, ABadTimerIsRefusedWithItsPlace) {
    Program program;
    for (const char* timer :
         {R"({})", R"({"name": "a", "seconds": -1})", R"(3)", R"({"name": "a", "seconds": "NaN"})",
          R"({"name": "a", "turn": 1})"}) {
        const std::string scene = std::string{R"({"weft": 2, "timers": [)"} + timer + "]}";
        const weft::Result loaded = weft::load_json(program.world, bytes_of(scene));
        EXPECT_FALSE(loaded) << timer;
        EXPECT_THAT(loaded.message(), HasSubstr("timers[0]"));
    }
}

TEST(FlowFiles, ALevelWithoutAStateOrTimersLeavesThemAsTheyAre) {
    Program program;
    int loads = 0;
    const auto load_level = [&](World& all) {
        const weft::Result loaded =
            weft::load_json(all, bytes_of(R"({"resources": {"Score": {}}, "entities": [{}]})"));
        EXPECT_TRUE(loaded);
        EXPECT_THAT(loaded.notes(), IsEmpty());
        ++loads;
    };
    program.screens.on_enter(Screen::playing, load_level);
    program.screens.on_enter(Screen::playing, [&] { program.log.emplace_back("loaded"); });
    program.schedule.run(phase::render, "load", load_level).once();
    program.screens.request(Screen::playing);
    program.steps(4);
    EXPECT_EQ(loads, 2);
    EXPECT_EQ(program.screens.current(), Screen::playing);
    EXPECT_EQ(program.world.resource<Score>().points, 1);
    EXPECT_THAT(program.log, ElementsAre("menu", "playing", "loaded", "set up"));
}

TEST(FlowFiles, TheChecksumCoversTheStateAndTheRequest) {
    Program program;
    const std::uint64_t before = weft::checksum(program.world);
    program.screens.request(Screen::paused);
    EXPECT_NE(weft::checksum(program.world), before);
}

}  // namespace
}  // namespace schedule_test
