// A search for each entity would take minutes or hours here, and recursion would overflow the
// stack.

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

constexpr std::size_t great_depth = 1'000'000;
constexpr std::size_t lesser_depth = 25'000;

using DeepChains = WorldTest;

TEST(DeepChain, OfAMillionLinksWorksInHasQueriesAndCleanup) {
    World world;
    world.component<Likes>().transitive().on_target_destroyed(Cleanup::destroy);
    Entities e(great_depth + 1);
    world.spawn_n(std::span{e});
    for (std::size_t i = 1; i < e.size(); ++i) world.add<Likes>(e[i], e[i - 1]);
    EXPECT_TRUE(world.has<Likes>(e.back(), e[0]));
    EXPECT_EQ(world.query<>().with<Likes>(e[0]).count(), great_depth);
    EXPECT_EQ(world.query<>().without<Likes>(e[9]).count(), 10U);
    world.add<Likes>(e[0], e.back());
    EXPECT_TRUE(world.has<Likes>(e[5], e[5]));
    world.destroy(e[7]);
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(DeepChains, AWatchFollowsASymmetricOneAsItGrowsAndBreaks) {
    world.component<Likes>().transitive().symmetric();
    const Entities e = spawn_bare(lesser_depth);
    const Watch connected = world.query<>().with<Likes>(e[0]).watch();
    for (std::size_t i = 1; i < e.size(); ++i) world.add<Likes>(e[i], e[i - 1]);
    EXPECT_EQ(connected.size(), e.size());
    world.remove<Likes>(e[99], e[100]);
    EXPECT_EQ(connected.size(), 100U);
}

TEST_F(DeepChains, UpStaysLinearInALoopThatChangesEachEntity) {
    const Entities e = spawn_bare(lesser_depth);
    for (std::size_t i = 1; i < e.size(); ++i) world.add<ChildOf>(e[i - 1], e[i]);
    world.set(e.back(), Health{1});
    world.set(e[1000], Health{2});
    std::size_t sum = 0;
    world.query<Up<const Health>>().below(e.back()).each([&](Entity entity, Up<const Health> up) {
        sum += static_cast<std::size_t>(up->hp);
        world.add<Frozen>(entity);
    });
    EXPECT_EQ(sum, lesser_depth - 1 + 1000);
}

// Each rung offers two ways up, and the two holders are equally far.
TEST_F(DeepChains, UpBreaksTiesAlikeWhetherItSearchesOrLooksUp) {
    const Entities e = spawn_bare(4000);
    for (std::size_t i = 2; i < e.size(); ++i) {
        world.add<Likes>(e[i], e[i - 2]);
        world.add<Likes>(e[i], e[(i - 2) ^ 1U]);
    }
    world.set(e[0], Health{});
    world.set(e[1], Health{});
    std::size_t right = 0;
    world.query<Up<const Health, Likes>>().each([&](Entity entity, auto up) {
        right += up.entity() == e[(entity.index() - e[0].index()) % 2] ? 1U : 0U;
    });
    EXPECT_EQ(right, e.size() - 2);
}

}  // namespace
}  // namespace weft::test
