#include <optional>

#include "index/audit.hpp"
#include "support/allocator.hpp"

namespace weft::test {
namespace {

TEST(IndexMemory, IsRightAfterAnyAllocationFails) {
    for (std::size_t granted = 0;; ++granted) {
        TestAllocator allocator;
        World world{{.allocator = &allocator}};
        Random random;
        Entities entities = scatter(world, random, 150);
        for (std::size_t i = 0; i < 20; ++i) world.set(entities[i], Name{std::to_string(i)});
        std::optional<Audit> audit;
        // It goes on from where it failed, and then grows, so that updates fail too.
        allocator.fail_after(granted);
        try {
            audit.emplace(world);
            EXPECT_TRUE(audit->is_right());
            EXPECT_EQ(world.lookup("7"), entities[7]);
            for (int round = 0; round < 8; ++round) {
                scatter(world, random, 20);
                EXPECT_TRUE(audit->is_right());
            }
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        allocator.recover();
        if (!audit) audit.emplace(world);
        ASSERT_TRUE(audit->is_right()) << granted;
        ASSERT_EQ(world.lookup("7"), entities[7]);
        if (allocator.refusals() == 0) break;
    }
}

TEST(IndexMemory, AllocatesNothingOnceWarm) {
    TestAllocator allocator;
    World world{{.allocator = &allocator}};
    Random random;
    const Entities entities = scatter(world, random, 1000);
    const Audit audit{world};
    const auto frames = [&] {
        // The same each time, as other values could need more room than any before them.
        Random again;
        for (int frame = 0; frame < 12; ++frame) {
            for (int i = 0; i < (frame % 3 == 0 ? 2000 : 20); ++i) {
                const Entity entity = entities[again.below(entities.size())];
                world.set(entity, somewhere(again));
            }
            EXPECT_TRUE(audit.is_right());
        }
    };
    // The second run is the first to start from where these frames end.
    frames();
    frames();
    const std::size_t requests = allocator.requests();
    frames();
    EXPECT_EQ(allocator.requests(), requests);
}

TEST(IndexMemory, CostsNothingBeforeOrAfter) {
    World world;
    for (int i = 0; i < 100; ++i) world.spawn(Name{"n"}, Health{});
    const detail::Storage& storage = detail::Internals::storage(world);
    EXPECT_EQ(Index<&Health::hp>{world}.size(), 100U);
    EXPECT_EQ(storage.trackers, nullptr);
    EXPECT_EQ(storage.cached_column(detail::key_for<Health>)->hooks, 0U);
}

TEST(IndexMemory, RecoversFromAKeyFunctionThatThrows) {
    World world;
    const OrderedIndex<[](const Health& health) {
        if (health.hp < 0) throw Thrown{};
        return health.hp;
    }>
        index{world};
    const Entity a = world.spawn(Health{2});
    const Entity b = world.spawn(Health{-1});
    EXPECT_TRUE(throws([&] { (void)index.first(); }));
    world.set(b, Health{1});
    EXPECT_EQ(listed(index.all()), (Entities{b, a}));
}

}  // namespace
}  // namespace weft::test
