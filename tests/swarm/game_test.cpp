#include "game.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include <weft/io.hpp>
#include <weft/tbb.hpp>

#include "app/player.hpp"

namespace swarm {
namespace {

using testing::HasSubstr;

// A file that is removed at the end of the test.
struct ScratchFile {
    std::string path = testing::TempDir() + "swarm-" + std::to_string(std::random_device{}());
    ~ScratchFile() { std::filesystem::remove(path); }
};

// A small, crowded arena whose agents die of one or two hits, so that a few frames hold a battle.
constexpr const char* skirmish = R"({
  "resources": {"Arena": {"size": {"x": 320, "y": 192}, "bodies": 1100, "agents": 80, "current": 30}},
  "entities": [
    {"name": "sand", "prefab": true, "components": {"Share": {}, "Body": {}, "Drift": {}, "Sprite": {}}},
    {"name": "tank", "prefab": true,
     "components": {"Share": {}, "Agent": {}, "Body": {"radius": 4, "mass": 9}, "Sprite": {},
                    "Health": {"points": 12, "full": 12}, "Gun": {"range": 40, "reload": 0.2}},
     "children": [{"components": {"Pose": {}, "Mount": {"at": {"x": 1}}, "Turret": {}},
       "children": [{"components": {"Pose": {}, "Mount": {"at": {"x": 2}}, "Spin": {}},
         "children": [{"components": {"Pose": {}, "Mount": {"at": {"x": 3}}}}]}]}]},
    {"components": {"Team": {"group": 16}, "Position": {"x": 40, "y": 96}, "Sensor": {"radius": 30, "mask": 16},
                    "Healer": {}, "Sprite": {}}},
    {"components": {"Team": {"group": 32}, "Position": {"x": 280, "y": 96}, "Sensor": {"radius": 30, "mask": 32},
                    "Healer": {}, "Sprite": {}}},
    {"components": {"Beacon": {}, "Position": {"x": 160, "y": 140}, "Sensor": {"radius": 40, "mask": 48}}},
    {"components": {"Wall": {"low": {"x": 144, "y": 0}, "high": {"x": 176, "y": 64}}}}]})";

weft::Result start_from(Game& game, const std::string& scene, std::uint64_t seed = 1) {
    const ScratchFile file;
    std::ofstream{file.path} << scene;
    return game.start({.scene = file.path, .seed = seed});
}

// Painting would take most of these tests' time.
void start_skirmish(Game& game, std::uint64_t seed = 1) {
    const weft::Result started = start_from(game, skirmish, seed);
    ASSERT_TRUE(started) << started.message();
    game.schedule().system("paint").enable(false);
}

std::uint64_t play_until(Game& game, std::uint64_t frame) {
    while (game.frame_number() < frame) {
        game.keyframes().record();
        game.frame({}, true);
    }
    return weft::checksum(game.world());
}

TEST(Swarm, AgentsFightDieAndRespawnWithTheirAttachmentsInPlace) {
    int deaths = 0;
    weft::SerialExecutor serial;
    Game game{serial};
    ASSERT_NO_FATAL_FAILURE(start_skirmish(game));
    weft::World& world = game.world();
    world.component<Agent>().on_remove([&](weft::Entity) { ++deaths; });
    const auto check_attachments = [&] {
        for (const auto [part, pose, mount] : world.query<const Pose, const Mount>()) {
            ASSERT_NEAR(length(pose.at - world.get<Pose>(world.parent(part)).at), mount.at.x, 0.01);
        }
    };
    check_attachments();
    std::set<Action> actions;
    for (int frame = 0; frame < 60; ++frame) {
        game.frame({}, true);
        world.query<const Brain>().each([&](const Brain& brain) { actions.insert(brain.action); });
    }
    EXPECT_EQ(actions.size(), 4U);
    EXPECT_GT(deaths, 5);
    EXPECT_EQ(world.query<>().with<Agent>().count(), 80U);
    EXPECT_EQ(world.query<>().with<Mount>().count(), 3 * 80U);
    EXPECT_TRUE(world.get<Beacon>(world.query<>().with<Beacon>().first()).owner);
    check_attachments();
    world.validate();
}

TEST(Swarm, EndsTheSameOnAnyThreadsAndAfterARewindOrALoad) {
    weft::SerialExecutor serial;
    Game first{serial};
    ASSERT_NO_FATAL_FAILURE(start_skirmish(first));
    const std::uint64_t halfway = play_until(first, 21);
    const ScratchFile save;
    ASSERT_TRUE(weft::save(first.world(), save.path));
    const std::uint64_t expected = play_until(first, 42);
    EXPECT_NE(halfway, expected);

    for (const std::size_t threads : {1U, 2U, 8U}) {
        weft::TbbExecutor executor{threads};
        Game game{executor};
        ASSERT_NO_FATAL_FAILURE(start_skirmish(game));
        EXPECT_EQ(play_until(game, 42), expected) << threads << " threads";
    }

    for (int i = 0; i < 5; ++i) ASSERT_TRUE(first.keyframes().rewind());
    EXPECT_EQ(first.frame_number(), 24U);
    EXPECT_EQ(play_until(first, 42), expected);

    Game resumed{serial};
    ASSERT_TRUE(resumed.load(save.path));
    resumed.schedule().system("paint").enable(false);
    EXPECT_EQ(play_until(resumed, 42), expected);

    Game other{serial};
    ASSERT_NO_FATAL_FAILURE(start_skirmish(other, 2));
    EXPECT_NE(play_until(other, 21), halfway);
}

TEST(Swarm, PaintsTheSamePictureOnAnyThreads) {
    std::vector<std::vector<Colour>> pictures;
    for (const std::size_t threads : {1U, 7U}) {
        weft::TbbExecutor executor{threads};
        Game game{executor};
        ASSERT_TRUE(game.start({.bodies = 2000}));
        game.frame({}, true);
        pictures.push_back(game.image().pixels);
    }
    EXPECT_TRUE(pictures[0] == pictures[1]);
    EXPECT_GT(std::set(pictures[0].begin() + 400'000, pictures[0].begin() + 450'000).size(), 100U);
}

TEST(Swarm, ObeysPauseStepRewindSaveAndLoad) {
    weft::SerialExecutor serial;
    Game game{serial};
    ASSERT_NO_FATAL_FAILURE(start_skirmish(game));
    const ScratchFile save;
    Player player{game, save.path};
    player.frame({.toggle_overlay = true});
    const std::uint64_t at_one = weft::checksum(game.world());
    const auto frame_after = [&](const Controls& controls) {
        player.frame(controls);
        return game.frame_number();
    };
    EXPECT_EQ(frame_after({.toggle_pause = true, .save = true, .pan = {9, 9}, .zoom = 2}), 1U);
    EXPECT_EQ(weft::checksum(game.world()), at_one);
    EXPECT_EQ(frame_after({.single_step = true}), 2U);
    EXPECT_EQ(frame_after({}), 2U);
    for (int held = 0; held < 3; ++held) EXPECT_EQ(frame_after({.rewind = true}), 0U);
    EXPECT_EQ(frame_after({.load = true}), 1U);
    EXPECT_EQ(weft::checksum(game.world()), at_one);
    EXPECT_EQ(frame_after({.toggle_pause = true}), 2U);
}

TEST(Swarm, CarriesOnAfterLoadingASaveThatIsNotAGame) {
    weft::SerialExecutor serial;
    Game game{serial};
    ASSERT_NO_FATAL_FAILURE(start_skirmish(game));
    const std::uint64_t before = play_until(game, 2);
    const ScratchFile save;
    ASSERT_TRUE(weft::save(weft::World{}, save.path));
    EXPECT_THAT(game.load(save.path).message(), HasSubstr("not saved by this demo"));
    EXPECT_EQ(weft::checksum(game.world()), before);
    EXPECT_TRUE(game.keyframes().rewind());
    EXPECT_EQ(play_until(game, 2), before);
}

TEST(Swarm, SaysWhatIsWrongWithAScene) {
    const char* const cases[][3] = {
        {R"("radius": 4)", R"("radius": 40)",
         "tank: Body.radius is 40, but must be from 0.25 to 5"},
        {R"("mass": 9)", R"("mass": 0)", "Body.mass is 0"},
        {R"("bodies": 1100)", R"("bodies": 1100000)", "enlarge Arena.size"},
        {R"("x": 320)", R"("x": -1)", "Arena.size.x is -1"},
        {R"("group": 32)", R"("group": 3)", "Team.group"},
        {R"("x": 176)", R"("x": 100)", "Wall.low must be less"},
        {R"("Share": {}, "Body": {},)", "", "its bodies need a prefab"},
        {R"("Health": {"points": 12, "full": 12},)", "", "an Agent needs"},
        {R"("Drift")", R"("Drfit")", "Drift"},
    };
    weft::SerialExecutor serial;
    for (const auto& [right, wrong, complaint] : cases) {
        std::string scene = skirmish;
        scene.replace(scene.find(right), std::string_view{right}.size(), wrong);
        Game game{serial};
        EXPECT_THAT(start_from(game, scene).message(), HasSubstr(complaint));
    }
}

TEST(Timings, TakeAPercentileByNearestRank) {
    Timings timings{{}};
    for (int time = 200; time > 0; --time) timings.record({}, static_cast<float>(time));
    EXPECT_EQ(timings.percentile(timings.total(), 99), 198);
    EXPECT_EQ(timings.percentile(timings.total(), 100), 200);
    EXPECT_EQ(timings.mean(timings.total(), 3), 2);
}

}  // namespace
}  // namespace swarm
