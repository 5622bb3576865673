#include "game.hpp"

#include <fstream>
#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include <weft/io.hpp>

#include "view/view.hpp"

namespace outpost {
namespace {

namespace fs = std::filesystem;

/// A copy of the game's files, for a test to change.
struct Folder {
    Folder() {
        fs::copy(OUTPOST_DATA, path);
        fs::copy(OUTPOST_RULES, path / "rules.so");
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { fs::remove_all(path); }

    void replace_in_units(const std::string& before, const std::string& after) const {
        std::string text =
            (std::stringstream{} << std::ifstream{path / "units.json"}.rdbuf()).str();
        text.replace(text.find(before), before.size(), after);
        std::ofstream{path / "units.json"} << text;
    }

    fs::path path =
        fs::temp_directory_path() / ("outpost-" + std::to_string(std::random_device{}()));
};

struct Sitting {
    explicit Sitting(const Folder& folder)
        : game{{folder.path, folder.path / "rules.so"}},
          view{game, View::Role::alone, folder.path / "save.weft",
               [this](Order order) { weft::send(world, std::move(order)); }} {}

    void run(int frames) {
        for (int i = 0; i < frames; ++i) game.schedule.step(frame_seconds);
    }
    void act(Act what, int frames = 1) {
        view.take({what});
        run(frames);
    }
    void press(const std::string& label) {
        world.query<const Box, const Button>().each([&](const Box& box, const Button& button) {
            if (button.label == label) view.take({Act::click, box.x + 1, box.y + 1});
        });
        run(1);
    }
    void march_army_to(Position goal) {
        const Camera camera = world.get<Camera>(view.viewer());
        view.take({Act::select_army});
        view.take({Act::march, goal.x - camera.x, goal.y - camera.y});
    }
    [[nodiscard]] weft::Query<> own(const char* kind) {
        return world.query<>()
            .with<weft::InstanceOf>(world.find_prefab(kind))
            .with<OwnedBy>(view.player());
    }

    Game game;
    weft::World& world = game.world;
    View view;
};

class Outpost : public testing::Test {
protected:
    void SetUp() override { play.press("New battle"); }

    Folder folder;
    Sitting play{folder};
};

TEST_F(Outpost, GoingBackToTheMenuEndsAllOfTheBattle) {
    play.run(30);
    EXPECT_GT(play.world.query<Position>().count(), 100U);
    play.press("P Pause");
    play.press("Menu");
    EXPECT_EQ(play.game.screens.current(), Screen::menu);
    EXPECT_TRUE((play.world.query<>().any_of<Position, Player, Chunk>().empty()));
    play.press("New battle");
    EXPECT_EQ(play.game.paces.current(), Pace::running);
    EXPECT_EQ(play.own("soldier").count(), 2U);
}

TEST_F(Outpost, APauseHoldsOrdersAndAClickOnAButtonKeepsTheSelection) {
    play.act(Act::select_army);
    play.press("P Pause");
    const std::uint64_t paused = weft::checksum(play.world);
    play.press("2 Soldier");
    play.run(20);
    EXPECT_EQ(weft::checksum(play.world), paused);
    EXPECT_EQ(play.world.targets<Selected>(play.view.viewer()).size(), 3U);
    play.press("Resume");
    EXPECT_EQ(play.own("soldier").count(), 3U);
    EXPECT_EQ(play.world.get<Treasury>(play.view.player()).gold, 240);
}

TEST_F(Outpost, APlayerCannotMoveAnothersUnits) {
    const weft::Entity theirs =
        play.world.query<>().with<Legs>().with<OwnedBy>(play.world.lookup("battle/red")).first();
    const weft::Entity mine = play.own("soldier").first();
    weft::send(play.world,
               Order{.player = play.view.player(), .units = {theirs, {}, mine}, .goal = {9, 9}});
    play.run(1);
    EXPECT_FALSE(play.world.has<InSquad>(theirs));
    EXPECT_TRUE(play.world.has<InSquad>(mine));
}

TEST_F(Outpost, LivingUnitsFollowTheirFileAndKeepTheirWounds) {
    const weft::Entity soldier = play.own("soldier").first();
    play.world.get_mut<Health>(soldier).lost = 7;
    folder.replace_in_units(R"("speed": 80)", R"("speed": 123)");
    EXPECT_EQ(play.game.reload_changed_files(), "Reloaded the units");
    EXPECT_EQ(play.world.get<Legs>(soldier).speed, 123);
    EXPECT_EQ(play.world.get<Legs>(play.own("archer").first()).speed, 123);
    EXPECT_EQ(play.world.get<Health>(soldier).lost, 7);

    folder.replace_in_units(R"("speed": 123)", R"("sped": 5)");
    EXPECT_THAT(play.game.reload_changed_files(), testing::HasSubstr("Did you mean 'speed'"));
    EXPECT_EQ(play.game.reload_changed_files(), "");
    EXPECT_EQ(play.world.get<Legs>(soldier).speed, 123);
}

TEST_F(Outpost, ReloadingTheRulesChangesNothingAndABrokenBuildIsRefused) {
    Sitting twin{folder};
    twin.press("New battle");
    play.run(100);
    std::ofstream{folder.path / "rules.so"} << "half a library";
    EXPECT_THAT(play.game.reload_changed_files(), testing::HasSubstr("rules.so"));
    play.run(100);
    fs::copy(OUTPOST_RULES, folder.path / "rules.so", fs::copy_options::overwrite_existing);
    EXPECT_EQ(play.game.reload_changed_files(), "Reloaded the rules");
    play.run(100);
    twin.run(300);
    EXPECT_EQ(weft::diff(play.world, twin.world).message, "");
}

TEST_F(Outpost, AChunkComesBackFromASaveAsItWasLeft) {
    const weft::Entity scout = play.own("soldier").first();
    const auto visit = [&](Sitting& sitting, Position at) {
        sitting.world.set(scout, at);
        sitting.world.set(scout, Health{.full = 100'000});
        sitting.run(10);
    };
    const auto trees = [](Sitting& sitting) {
        std::vector<std::pair<float, float>> places;
        sitting.world.query<const Position>()
            .with<weft::InstanceOf>(sitting.world.find_prefab("tree"))
            .each([&](const Position& at) {
                if (at.x < 5000) places.emplace_back(at.x, at.y);
            });
        return places;
    };
    visit(play, {2000, 2000});
    play.world.query<const Position>().with<Scatter>().each(
        [&](weft::Entity thing, const Position& at) {
            if (at.x < 1900) play.world.destroy(thing);
        });
    const auto left = trees(play);
    ASSERT_GT(left.size(), 10U);
    visit(play, {9000, 9000});
    play.run(150);
    EXPECT_THAT(trees(play), testing::IsEmpty());
    play.act(Act::save);

    Sitting later{folder};
    later.act(Act::load);
    visit(later, {2000, 2000});
    EXPECT_THAT(trees(later), testing::UnorderedElementsAreArray(left));
    later.world.validate();
}

TEST_F(Outpost, ABattleGoesOnAlikeAfterALoadAndAfterARewind) {
    play.march_army_to({17200, 16150});
    play.run(600);
    play.act(Act::save, 0);
    weft::Snapshot snapshot;
    weft::capture(play.world, snapshot);
    play.run(500);
    const std::uint64_t end = weft::checksum(play.world);
    EXPECT_LT(play.own("soldier").count(), 2U) << "They should have met the enemy.";

    Sitting later{folder};
    later.act(Act::load, 500);
    EXPECT_EQ(weft::diff(play.world, later.world).message, "");

    play.view.take({.act = Act::scroll, .dx = 50});
    const float camera = play.world.get<Camera>(play.view.viewer()).x;
    weft::restore(play.world, snapshot);
    play.run(500);
    EXPECT_EQ(weft::checksum(play.world), end);
    EXPECT_EQ(play.world.get<Camera>(play.view.viewer()).x, camera);
}

}  // namespace
}  // namespace outpost
