#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Placement : public WorldTest {
protected:
    /// Entities built one component at a time, of which a random half move.
    Entities build_mixed(std::size_t count) {
        Random random;
        Entities all = spawn_bare(count);
        for (const Entity e : all) {
            world.set(e, Position{static_cast<float>(e.index()), 0});
            if (random.below(2) == 0) world.add<Velocity>(e);
            if (random.below(2) == 0) world.add<Frozen>(e);
        }
        return all;
    }
    std::size_t runs_of_movers() { return world.query<>().with<Position, Velocity>().stats().runs; }
};

TEST_F(Placement, KeepsKindsThatAreSpawnedInTurnApart) {
    for (std::size_t i = 0; i < 2 * page_size; ++i) {
        world.spawn(Position{}, Velocity{});
        world.spawn(Position{}, Health{});
    }
    // The first 64 entities share the first page.
    EXPECT_LE(runs_of_movers(), 32U + 2);
}

TEST_F(Placement, IgnoresTagsAndTheOrderOfArguments) {
    for (std::size_t i = 0; i < page_size / 2; ++i) {
        world.spawn(Position{}, Velocity{});
        world.spawn(Velocity{}, Frozen{}, Position{});
    }
    EXPECT_LE(runs_of_movers(), 2U);
}

TEST_F(Placement, LetsSmallGroupsSharePages) {
    std::vector<Id> types;
    for (int i = 0; i < 9; ++i) {
        types.emplace_back(define_number(world, ("N" + std::to_string(i)).c_str(), Layout::paged));
    }
    for (unsigned subset = 0; subset < 512; ++subset) {
        std::vector<Id> ids;
        for (unsigned i = 0; i < 9; ++i) {
            if ((subset >> i & 1U) != 0) ids.push_back(types[i]);
        }
        world.spawn_ids(ids);
    }
    EXPECT_LE(world.query<>().stats().pages, 2U);
}

TEST_F(Placement, KeepsPoolsApart) {
    const Pool bullets = world.pool("bullets");
    for (std::size_t i = 0; i < page_size; ++i) {
        world.add<Velocity>(
            world.spawn_in(i % 2 == 0 ? bullets : world.pool("bullets"), Position{}));
        world.spawn_in(world.pool("ships"), Position{});
    }
    EXPECT_LE(runs_of_movers(), 16U + 1);
}

TEST_F(Placement, FillsTheLowestFreeSlot) {
    Entities all(3 * page_size);
    world.spawn_n(std::span{all}, Position{}, Velocity{});
    const std::size_t runs = runs_of_movers();
    const Position* lowest = world.find<Position>(all[100]);
    for (const std::size_t i : {2500U, 100U, 1500U}) world.destroy(all[i]);
    EXPECT_EQ(world.find<Position>(world.spawn(Position{}, Velocity{})), lowest);
    world.spawn_n(2, Position{}, Velocity{});
    EXPECT_EQ(runs_of_movers(), runs);
}

TEST_F(Placement, GivesEmptyPagesToAnyGroup) {
    world.spawn_n(8 * page_size, Position{});
    const std::size_t pages = world.stats().pages;
    world.query<>().destroy_all();
    world.spawn_n(8 * page_size, Health{});
    EXPECT_LE(world.stats().pages, pages + 1);
}

TEST_F(Placement, CompactionRegroupsByComponentsThenTagsAndKeepsHandles) {
    const Entities all = build_mixed(4 * page_size);
    const Entities movers = matches(world.query<>().with<Velocity>());
    EXPECT_GT(runs_of_movers(), 500U);
    EXPECT_GT(world.compact(), 0U);
    EXPECT_LE(runs_of_movers(), 4U);
    EXPECT_LE(world.query<>().with<Frozen>().stats().runs, 8U);
    EXPECT_EQ(matches(world.query<>().with<Velocity>()), movers);
    for (const Entity e : all) ASSERT_EQ(world.get<Position>(e).x, static_cast<float>(e.index()));
    EXPECT_EQ(world.compact(), 0U);
}

TEST_F(Placement, CompactionWithinABudgetFinishesInSteps) {
    build_mixed(2 * page_size);
    EXPECT_EQ(world.compact(0), 0U);
    std::size_t moved = 1;
    for (int step = 0; step < 100 && moved != 0; ++step) {
        moved = world.compact(200);
        ASSERT_LE(moved, 200U);
        world.validate();
    }
    EXPECT_EQ(moved, 0U);
    EXPECT_LE(runs_of_movers(), 4U);
}

TEST_F(Placement, CompactionFreesPages) {
    Entities all(8 * page_size);
    world.spawn_n(std::span{all}, Owning{});
    for (const Entity e : all) {
        if (e.index() % 16 != 0) world.destroy(e);
    }
    const std::size_t bytes = allocator.bytes();
    world.compact();
    EXPECT_EQ(world.query<>().stats().pages, 1U);
    EXPECT_LT(allocator.bytes(), bytes);
    EXPECT_EQ(Tracked::living(), 512);
}

TEST_F(Placement, CompactionIsRefusedInsideLoopsAndListeners) {
    const Entity e = world.spawn(Health{});
    spawn_child(e);
    int refusals = 0;
    const auto refused = [&](Entity) {
        EXPECT_ERROR(locked, world.compact());
        ++refusals;
    };
    world.query<>().with<Health>().each(refused);
    for (auto [each] : world.query<>().with<Health>()) refused(each);
    world.query<Health>().spans([&](std::span<Health>) { refused(e); });
    Watch watch = world.query<>().with<Frozen>().watch();
    watch.on_enter(refused);
    const ScopedConnection added{world.component<Frozen>().on_add(refused)};
    const ScopedConnection removed{world.component<Frozen>().on_remove(refused)};
    world.add<Frozen>(e);
    world.destroy(e);
    EXPECT_EQ(refusals, 6);
    world.compact();
}

}  // namespace
}  // namespace weft::test
