// What a world costs before it is large, and what one entity's many types cost its neighbours.

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

template <int N> struct NthType {
    int value = N;
};

class SmallWorld : public WorldTest {};

TEST_F(SmallWorld, TakesNoWholePageOfValues) {
    for (int i = 0; i < 20; ++i) world.spawn(Position{}, Velocity{}, Health{}, Paged{});
    EXPECT_LT(allocator.bytes(), 20 * 1024U);
}

TEST_F(SmallWorld, GrowsWithNoMoreAllocationsForFiltersOnOtherTypes) {
    const auto requests_to_grow = [&](int filter_count) {
        restart({});
        std::vector<Query<>> filters;
        for (int i = 0; i < filter_count; ++i) filters.push_back(world.query<>().removed<Health>());
        const std::size_t before = allocator.requests();
        world.spawn_n(40 * page_size, Position{});
        return allocator.requests() - before;
    };
    EXPECT_EQ(requests_to_grow(100), requests_to_grow(1));
}

TEST_F(SmallWorld, KeepsReferencesAsItOutgrowsItsFirstPage) {
    const Entity first = world.spawn(Position{1, 2});
    const Position* position = world.find<Position>(first);
    world.spawn_n(3 * page_size, Position{});
    EXPECT_EQ(world.find<Position>(first), position);
    EXPECT_EQ(position->y, 2);
}

TEST_F(SmallWorld, FindsEachOfMoreTypesThanItsFirstTableHolds) {
    const Entity e = world.spawn();
    [&]<int... N>(std::integer_sequence<int, N...>) {
        using Step = int (*)(World&, Entity);
        const Step steps[] = {
            [](World& w, Entity at) { return w.ensure<NthType<N>>(at).value; }...};
        for (int round = 0; round < 2; ++round) {
            for (int n = 0; const Step step : steps) EXPECT_EQ(step(world, e), n++);
        }
    }(std::make_integer_sequence<int, 140>{});
    EXPECT_EQ(world.ids(e).size(), 140U);
}

TEST_F(SmallWorld, TakesNoStaleHandleForOneOfThePageLastChanged) {
    world.component<Position>();
    world.spawn();
    // Against an unused record, this generation gives the page number that means "none".
    const Entity stranger{5, 1023};
    EXPECT_THROW(world.set(stranger, Position{}), Error);
    EXPECT_FALSE(world.remove<Position>(stranger));
}

TEST_F(SmallWorld, DestroysBothTheHolderOfManyTypesAndItsNeighbours) {
    Entities all(page_size);
    world.spawn_n(std::span{all}, Position{});
    std::vector<Id> ids;
    for (int i = 0; i < 40; ++i) {
        ids.emplace_back(define_number(world, ("N" + std::to_string(i)).c_str(), Layout::paged));
        world.add(all[7], ids.back());
    }
    // The last type comes to have enough holders for every entity of the page to look at it.
    for (std::size_t i = 100; i < 140; ++i) world.add(all[i], ids.back());
    world.validate();
    for (std::size_t i = 8; i < 120; ++i) world.destroy(all[i]);
    EXPECT_EQ(world.ids(all[7]).size(), 41U);
    EXPECT_EQ(world.query<>().with(ids.back()).count(), 21U);
    world.destroy(all[7]);
    EXPECT_EQ(world.query<>().with(ids.front()).count(), 0U);
    EXPECT_EQ(world.query<>().with(ids.back()).count(), 20U);
}

}  // namespace
}  // namespace weft::test
