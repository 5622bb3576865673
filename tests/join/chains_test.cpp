#include "harbour.hpp"

namespace join_test {
namespace {

struct Within {};

// Any of these would take hours if a chain were walked again for each of its members.
TEST(JoinAlongChains, TakesLinearTimeOnAChainAndACycleOfAMillion) {
    constexpr std::size_t depth = 1'000'000;
    World world;
    world.component<Within>().transitive();
    Row chain(depth + 1);
    world.spawn_n(chain, Ship{});
    for (std::size_t i = 0; i < depth; ++i) world.add<Within>(chain[i + 1], chain[i]);
    const Entity middle = chain[depth / 2];
    world.add<Blockaded>(middle);

    const Join within = Join{world}.with<Within>("a", "b");
    const Join circular = Join{world}.with<Within>("a", "a");
    EXPECT_EQ(within.bind("b", chain[0]).count(), depth);
    EXPECT_EQ(within.with<Ship>("b").with<Blockaded>("a").count(), depth / 2);
    EXPECT_EQ(Join{world}.with<Ship>().without<Within>("this", middle).count(), depth / 2 + 1);
    EXPECT_TRUE(circular.empty());

    world.add<Within>(chain[0], chain[depth]);
    EXPECT_EQ(within.bind("a", middle).count(), depth + 1);
    EXPECT_EQ(circular.count(), depth + 1);
}

TEST(JoinAlongChains, KeepsWhatItKnowsOfAChainWhileTheCallbackChangesOtherThings) {
    World world;
    world.component<Within>().transitive();
    Row chain(100'000);
    world.spawn_n(chain);
    for (std::size_t i = 1; i < chain.size(); ++i) world.add<Within>(chain[i], chain[i - 1]);
    Join{world}.with<Within>("this", chain[0]).each([&](Entity entity) {
        world.add<OwnedBy>(entity, chain[0]);
        if (entity == chain[90'000]) world.remove<Within>(entity, weft::any);
    });
    EXPECT_EQ(world.query<>().with<OwnedBy>(chain[0]).count(), 90'000U);
}

TEST(JoinAlongChains, GivesEachPairOnceAndValuesOfDirectPairsOnly) {
    World world;
    world.component<Owes>().transitive().symmetric();
    const Entity a = world.spawn(), b = world.spawn(), c = world.spawn();
    world.set(a, b, Owes{1});
    world.set(b, c, Owes{10});
    EXPECT_EQ(Join{world}.with<Owes>("x", "y").count(), 9U);
    int sum = 0;
    Join{world}.reads<Owes>("x", "y").each([&](const Owes& debt) { sum += debt.amount; });
    EXPECT_EQ(sum, 22);
}

}  // namespace
}  // namespace join_test
