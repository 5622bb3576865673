#include <fstream>

#include "game.hpp"
#include "support/allocator.hpp"

namespace game {
namespace {

/// A game in full swing, which each failure must leave as it was.
class FailedReloads : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(succeeds(plugin.load(rules(3))));
        game.add_units(80);
        game.add_odd_one();
        history.capture();
        game.orders().buffer = &commands;
        game.step();
        history.capture();
        before = game.describe_all();
    }
    void expect_refusal(const std::string& path, const std::string& reason) {
        const weft::Result result = plugin.load(path);
        ASSERT_FALSE(result);
        EXPECT_THAT(result.message(), HasSubstr(reason));
        ASSERT_EQ(game.describe_all(), before);
    }
    void expect_old_code_runs() {
        EXPECT_EQ(plugin.path(), rules(3));
        EXPECT_EQ(commands.size(), 8U);
        for (const bool rewound : {false, true}) {
            if (rewound) history.rewind(1);
            game.orders() = {};
            game.step();
            const Seen seen = game.seen();
            EXPECT_EQ(seen.build, 3);
            EXPECT_EQ(seen.tally, seen.ticks);
            EXPECT_EQ(seen.hits, 3 * (seen.ticks - 1));
            EXPECT_EQ(seen.positions_changed, 80);
            EXPECT_EQ(seen.watched, 80);
            game.expect_units();
        }
        game.world.spawn(Position{});
        EXPECT_EQ(game.seen().positions_added, 81);
        EXPECT_TRUE(succeeds(plugin.load(rules(2))));
    }

    weft::test::TestAllocator allocator;
    Game game{&allocator};
    weft::Plugin plugin{game.world, game.schedule};
    weft::History history{game.world, 4, {.verify = true}};
    weft::Commands commands{game.world};
    BuildOutput output;
    std::string before;
};

TEST_F(FailedReloads, RefuseAFileThatIsCutShortOrIsNoPlugin) {
    expect_refusal(output.path, "no such file");
    expect_refusal(output.folder.string(), "no such file");
    expect_refusal(library("odd_empty"), "WEFT_PLUGIN");
    std::ofstream{output.path} << std::string(300, 'x');
    expect_refusal(output.path, "cannot be loaded");
#ifndef _WIN32
    output.build(rules(4));
    const std::uintmax_t whole = std::filesystem::file_size(output.path);
    for (std::uintmax_t size = whole - 1; size != 0; size = size * 2 / 3) {
        std::filesystem::resize_file(output.path, size);
        expect_refusal(output.path, "incomplete");
        // As a linker leaves it that has set the length first.
        if (whole - size < 4096 || size < 64) continue;
        std::filesystem::resize_file(output.path, whole);
        expect_refusal(output.path, "incomplete");
    }
#endif
    expect_old_code_runs();
}

TEST_F(FailedReloads, KeepTheOldCodeWhenAModuleFailsHalfway) {
    for (const int build : {4, 3}) {
        game.orders().failure = Failure::by_exception;
        expect_refusal(rules(build), "Its module failed: out of luck");
        game.orders().failure = Failure::by_result;
        expect_refusal(rules(build), "Its module failed: out of luck");
        game.orders().failure = Failure::by_cycle;
        expect_refusal(rules(build), "\"heal\"");
    }
    expect_old_code_runs();
}

TEST_F(FailedReloads, RefuseAnotherLayoutForATypeOfTheHost) {
    expect_refusal(library("odd_shared"), "game::Position differs");
    expect_old_code_runs();
}

TEST_F(FailedReloads, NameAValueThatDoesNotFit) {
    game.orders().set_hp = 70'000;
    game.step();
    before = game.describe_all();
    expect_refusal(rules(1), "Stats.hp is 70001, which does not fit");
    weft::Snapshot snapshot;
    weft::capture(game.world, snapshot);
    history.rewind(0);
    before = game.describe_all();
    expect_refusal(rules(1), "in a snapshot");
    snapshot = {};
    expect_old_code_runs();
}

TEST_F(FailedReloads, LeaveAValidWorldWhenMemoryRunsOut) {
    int failures = 0;
    for (std::size_t granted = 0;; granted += 1 + granted / 6) {
        allocator.fail_after(granted);
        const weft::Result result = plugin.load(rules(4));
        allocator.recover();
        if (result) break;
        ++failures;
        game.world.validate();
        if (result.message().find("could not be undone") == std::string::npos) {
            ASSERT_EQ(game.describe_all(), before) << granted << ": " << result.message();
        }
        game.expect_units(7);
    }
    EXPECT_GT(failures, 10);
    game.step();
    EXPECT_EQ(game.seen().build, 4);
    EXPECT_EQ(game.seen().hits, 3 * (game.seen().ticks - 1));
    history.rewind(1);
    game.expect_units();
}

TEST(PluginMistakes, AreErrors) {
    Game game;
    EXPECT_THAT(EXPECT_ERROR(invalid_argument, weft::Plugin{game.world, game.schedule, "absent"}),
                HasSubstr("\"absent\""));
    weft::World other;
    EXPECT_ERROR(invalid_argument, weft::Plugin{other, game.schedule});

    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    game.schedule.run(weft::phase::input, "too soon", [&](weft::World& /*world*/) {
        EXPECT_ERROR(locked, plugin.reload());
        EXPECT_ERROR(locked, plugin.unload());
    });
    game.step();
    const weft::Plugin moved = std::move(plugin);
    EXPECT_TRUE(moved.loaded());
    EXPECT_FALSE(plugin.loaded());  // NOLINT(bugprone-use-after-move)
}

TEST(PluginMistakes, AFirstLoadThatFailsLeavesNothing) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule};
    game.orders().failure = Failure::by_exception;
    EXPECT_FALSE(plugin.load(rules(2)));
    EXPECT_EQ(game.world.size(), 0U);
    EXPECT_TRUE(game.schedule.systems().empty());
    game.orders() = {};
    game.step();
    ASSERT_TRUE(succeeds(plugin.load(rules(1))));
    game.add_units(5);
    game.expect_units();
}

}  // namespace
}  // namespace game
