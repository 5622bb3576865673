// Placement follows from what saves and snapshots keep, and never from a cache.

#include <random>

#include <weft/snapshot.hpp>

#include "checks.hpp"

namespace sample {
namespace {

/// Builds entities piece by piece, changes older ones, and compacts a little.
void play(World& world, unsigned seed) {
    std::minstd_rand random{seed};
    std::vector<Entity> known = order_of(world);
    std::minstd_rand::result_type kind = 0;
    for (int i = 0; i < 300; ++i) {
        // In some rounds the kinds come in runs.
        if (seed % 2 == 0 || i % 50 == 0) kind = random() % 7;
        Entity e = world.spawn();
        if (kind != 0) world.set(e, Position{});
        if (kind % 2 == 0) world.set(e, Health{});
        if (kind == 3 && seed % 4 == 0) world.set(e, Owner{});
        if (random() % 3 == 0) world.add<Frozen>(e);
        known.push_back(e);

        e = known[random() % known.size()];
        if (!world.alive(e) || seed % 3 == 0) continue;
        if (random() % 2 == 0) {
            world.destroy(e);
        } else if (!world.remove<Health>(e)) {
            world.add<Frozen>(e);
        }
    }
    world.compact(random() % 400);
    if (seed % 5 == 0) world.compact(1'000'000);
}

TEST(Placement, GoesOnAlikeAfterALoadAndAfterARestore) {
    World straight = blank();
    for (unsigned round = 1; round <= 24; ++round) {
        World loaded = blank(true);
        ASSERT_TRUE(succeeds(weft::load(loaded, saved(straight))));
        weft::Snapshot snapshot;
        weft::capture(straight, snapshot);
        World restored = blank();
        weft::restore(restored, snapshot);

        for (World* world : {&straight, &loaded, &restored}) play(*world, round);
        ASSERT_EQ(order_of(loaded), order_of(straight)) << "round " << round;
        ASSERT_EQ(order_of(restored), order_of(straight)) << "round " << round;
    }
}

// The file is from a release whose first page had 1,024 slots. Its 105 entities share that page.
TEST(Golden, ASaveWithACrowdedFirstPageLoadsInItsOrder) {
    const std::string file = contents_of(test_file("golden/v1-crowded.weft"));
    World world = blank();
    ASSERT_TRUE(succeeds(weft::load(world, bytes_of(file))));
    world.validate();
    const std::vector<Entity> order = order_of(world);
    ASSERT_EQ(order.size(), 105U);
    for (std::uint32_t i = 0; i < order.size(); ++i) {
        EXPECT_EQ(order[i], (Entity{i, 1}));
        EXPECT_EQ(world.has<Owner>(order[i]), i % 7 == 0 || i % 7 >= 4);
        if (i != 0 && world.has<Owner>(order[i])) {
            EXPECT_EQ(world.read<Owner>(order[i]).who, order[i - 1]);
        }
        EXPECT_EQ(world.parent(order[i]), i == 0 ? Entity{} : order[i / 2]);
    }
    World again = blank();
    ASSERT_TRUE(succeeds(weft::load(again, saved(world))));
    EXPECT_EQ(order_of(again), order);
    play(world, 1);
    world.validate();
}

}  // namespace
}  // namespace sample
