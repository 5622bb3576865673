#include "mpi/regions.hpp"
#include "mpi/support.hpp"

namespace weft::test {
namespace {

TEST(Regions, EveryRankIsReachedFromNeighbourToNeighbour) {
    using detail::mpi::Regions;
    for (const std::size_t axes : {2U, 3U}) {
        for (const bool wraps : {false, true}) {
            const detail::mpi::Space space{
                {.max = {90, 70, axes == 3 ? 50 : 0}, .halo = 1, .wrap = {wraps, wraps}}, axes};
            constexpr int ranks = 27;
            std::vector<Regions> all;
            for (int rank = 0; rank < ranks; ++rank)
                all.emplace_back(space, space.even_cuts(ranks), rank);
            for (int pair = 0; pair < ranks * ranks; ++pair) {
                int steps = 0;
                for (int at = pair / ranks; at != pair % ranks && steps <= ranks; ++steps) {
                    const Regions& here = all[static_cast<std::size_t>(at)];
                    at = here.toward(pair % ranks);
                    EXPECT_TRUE(std::ranges::binary_search(here.neighbours(), at));
                }
                EXPECT_LT(steps, 10);
            }
        }
    }
}

using Rebalance = Strip;

TEST_F(Rebalance, GivesEachRankEquallyManyEntities) {
    Random random;
    for (int i = 0; i < 1000 && rank == 0; ++i) {
        const auto spread = static_cast<float>(random.below(10'000)) / 1000;
        world.spawn(Spot{spread * spread, static_cast<float>(random.below(50'000)) / 1000});
    }
    const std::uint64_t before = region.checksum();
    region.rebalance();
    EXPECT_NEAR(static_cast<double>(world.query<Spot>().count()), 250, 2);
    EXPECT_EQ(region.checksum(), before);

    const auto moved = region.stats().entities_sent;
    region.rebalance();
    EXPECT_EQ(region.stats().entities_sent, moved);
}

TEST_F(Rebalance, FollowsTheWeights) {
    for (int i = 0; i < 400 && rank == 3; ++i)
        world.spawn(Spot{static_cast<float>(i), 1}, Score{i < 100 ? 9 : 1});
    region.rebalance([&](Entity entity) { return world.get<Score>(entity).points; });
    int weight = 0;
    world.query<const Score>().each([&](const Score& score) { weight += score.points; });
    EXPECT_NEAR(weight, 300, 9);
}

TEST_F(Rebalance, MakesNoRegionNarrowerThanTheHalo) {
    region.rebalance();
    EXPECT_EQ(region.box().min[0], 100 * rank);
    world.spawn_n(10, Spot{1, 1});
    region.rebalance();
    EXPECT_EQ(region.size(), 40U);
    for (const std::size_t axis : {0U, 1U})
        EXPECT_GE(region.box().max[axis] - region.box().min[axis], 5);
}

TEST_F(Rebalance, NumbersAreCombinedOverRanks) {
    EXPECT_EQ(region.sum(-rank), -6);
    EXPECT_EQ(region.sum(0.5F), 2);
    EXPECT_EQ(region.sum(std::uint64_t{1} << 60U), std::uint64_t{1} << 62U);
    EXPECT_EQ(region.least(rank - 1), -1);
    EXPECT_EQ(region.greatest(0.5 * rank), 1.5);
    EXPECT_EQ(region.rank_at({200, -7}), 2);
}

}  // namespace
}  // namespace weft::test
