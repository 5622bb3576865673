// Files of worlds that once held far more entities.

#include <algorithm>
#include <random>

#include "checks.hpp"

namespace sample {
namespace {

// Its free list has a run of each kind: rising, falling in steps of two, and of one handle.
World past_a_peak() {
    World world = blank();
    std::vector<Entity> all(20'000);
    world.spawn_n(all, Health{3});
    for (std::size_t i = 10; i < 10'000; ++i) world.destroy(all[i]);
    for (const std::size_t last : {19'990U, 19'989U}) {
        for (std::size_t i = last; i >= 10'000; i -= 2) world.destroy(all[i]);
    }
    world.destroy(world.spawn());
    return world;
}

std::vector<Entity> next_handles(World& world) {
    std::vector<Entity> handles(21'000);
    world.spawn_n(handles);
    return handles;
}

TEST(Peak, TakesLittleOfAFileAndTheSameHandlesFollow) {
    World original = past_a_peak();
    const Buffer before = saved(original);
    const std::string scene = scene_of(original);
    EXPECT_LT(before.size(), 1000U);
    EXPECT_THAT(
        scene,
        HasSubstr(R"(["10v1..9999v1", "19990v1..10000v1/2", "19989v1..10003v1/2", "10001v2"])"));
    original.compact();
    World loaded = blank();
    World typed = blank();
    World recent = blank();
    ASSERT_TRUE(succeeds(weft::load(loaded, before)));
    ASSERT_TRUE(succeeds(weft::load_json(typed, bytes_of(scene))));
    ASSERT_TRUE(succeeds(weft::load(recent, saved(original))));
    EXPECT_EQ(saved(recent), saved(original));
    EXPECT_LT(recent.stats().bytes, 200'000U);
    const std::vector<Entity> expected = next_handles(original);
    for (World* world : {&loaded, &typed, &recent}) {
        world->validate();
        EXPECT_EQ(next_handles(*world), expected);
    }
}

TEST(Peak, InNoOrderStaysInVersionOne) {
    World original = blank();
    std::vector<Entity> all(6000);
    original.spawn_n(all);
    std::shuffle(all.begin(), all.end(), std::minstd_rand{1});
    for (const Entity entity : all) original.destroy(entity);
    original.compact();
    const Buffer bytes = saved(original);
    EXPECT_EQ(bytes[4], std::byte{1});
    World loaded = blank();
    ASSERT_TRUE(succeeds(weft::load(loaded, bytes)));
    EXPECT_EQ(next_handles(loaded), next_handles(original));
}

TEST(Peak, ARunThatMakesNoSenseIsRefused) {
    for (const auto& [run, complaint] : {std::pair{"0v1..4000000000v1", "max_memory"},
                                         {"1v1..9v2", "a handle"},
                                         {"1v1..9v1/3", "a handle"},
                                         {"1v1..9v1/0", "a handle"},
                                         {"0v1..4294967295v1", "a handle"},
                                         {"1v0..9v0", "cannot be an entity's"},
                                         {R"(1v1..9v1", "5v1)", "shares its index"}}) {
        World world = blank();
        const std::string scene = std::string{R"({"handles": {"free": [")"} + run + R"("]}})";
        EXPECT_THAT(weft::load_json(world, bytes_of(scene)).message(), HasSubstr(complaint)) << run;
    }
}

TEST(Golden, AFileOfVersionTwoStillLoads) {
    World expected = past_a_peak();
    World world = blank();
    ASSERT_TRUE(succeeds(weft::load(world, test_file("golden/v2.weft"))));
    EXPECT_TRUE(alike(world, expected));
    EXPECT_EQ(text_of(saved(world)), contents_of(test_file("golden/v2.weft")));
    EXPECT_EQ(saved(world)[4], std::byte{2});
    EXPECT_EQ(next_handles(world), next_handles(expected));
}

}  // namespace
}  // namespace sample
