#include <array>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"

namespace weft::test {
namespace {

template <class F> void on_threads(std::size_t count, const F& work) {
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < count; ++i) threads.emplace_back(work, i);
    for (std::thread& thread : threads) thread.join();
}

/// Makes every kind of const call, and sums up the answers.
std::size_t read_everything(const World& world, const Query<const Health>& shared, Entity root) {
    std::size_t sum = shared.count() + world.stats().entities + world.describe(root).size();
    shared.each([&](Entity e, const Health& health) {
        sum += static_cast<std::size_t>(health.hp + world.read<Split>(e).value);
        sum += world.has<Velocity>(e) || world.find<Sparse>(e) == nullptr ? 0U : 1U;
    });
    for (auto [e, health, unknown] :
         world.query<const Health, const Position*>().with<Likes>(root)) {
        sum += unknown == nullptr ? world.ids(e).size() : 0;
    }
    world.query<const Health>().spans([&](std::span<const Health> run) { sum += run.size(); });
    sum +=
        world.query<Parent<const Name>>().count() + world.query<>().with(pair(any, root)).count();
    for (const Entity child : world.children(root)) {
        for (const Entity target : world.targets<Likes>(child)) sum += target.index();
    }
    for (const Entity e : world.descendants(root)) sum += world.parent(e).generation();
    world.validate();
    return sum + world.lookup("root").generation() + (world.has_resource<Paged>() ? 1U : 0U);
}

TEST(Threads, ReadOneWorldAtOnceThroughConstCalls) {
    World world;
    const Entity root = world.spawn(Name{"root"});
    world.set_resource(Paged{});
    for (int i = 0; i < 1500; ++i) {
        const Entity e = world.spawn(Health{i}, make<Split>(i));
        if (i % 3 == 0) world.add<ChildOf>(e, root);
        if (i % 5 == 0) world.add<Likes>(e, root);
        if (i % 7 == 0) world.add<Sparse>(e);
    }
    const Query<const Health> shared = world.query<const Health>().without<Frozen>();
    const std::size_t types = world.components().size();

    // The threads go first, so that they would meet any cache that is filled on first use.
    std::array<std::size_t, 4> sums{};
    on_threads(sums.size(), [&](std::size_t i) {
        for (int round = 0; round < 3; ++round) sums[i] = read_everything(world, shared, root);
    });
    for (const std::size_t sum : sums) EXPECT_EQ(sum, read_everything(world, shared, root));
    EXPECT_EQ(world.components().size(), types);
    EXPECT_NO_THROW(world.compact());
}

TEST(Threads, FollowChainsOfOneWorldAtOnce) {
    World world;
    world.component<Likes>().transitive();
    std::vector<Entity> e(2500);
    world.spawn_n(std::span{e});
    world.set(e[0], Health{1});
    for (std::size_t i = 1; i < e.size(); ++i) {
        world.add<Likes>(e[i], e[i / 2]);
        world.add<Likes>(e[i], e[i - 1]);
        world.add<ChildOf>(e[i], e[i - 1]);
    }
    const World& fixed = world;
    const auto shared = fixed.query<Up<const Health, Likes>>().below(e[9]);
    std::array<std::size_t, 4> sums{};
    on_threads(sums.size(), [&](std::size_t i) {
        for (std::size_t k = 1; k < 50; ++k)
            sums[i] += fixed.has<Likes>(e[k * 50], e[k + 2]) ? 1U : 0U;
        sums[i] += fixed.query<>().with<Likes>(e[499]).count();
        shared.each([&](auto up) { sums[i] += static_cast<std::size_t>(up->hp); });
    });
    for (const std::size_t sum : sums) EXPECT_EQ(sum, 49U + 2000U + 2490U);
}

template <int> struct Unseen {
    int number;
};

TEST(Threads, RunWorldsThatMeetTheirTypesInDifferentOrders) {
    std::array<int, 2> sums{};
    on_threads(sums.size(), [&](std::size_t i) {
        World world;
        if (i == 0) world.spawn(Unseen<2>{0}, Unseen<1>{0}, Unseen<0>{0});
        for (int n = 0; n < 100; ++n)
            world.set(world.spawn(Unseen<0>{1}, Unseen<1>{10}), Unseen<2>{100});
        world.query<const Unseen<0>, const Unseen<2>>().each(
            [&](const Unseen<0>& a, const Unseen<2>& b) { sums[i] += a.number + b.number; });
        world.validate();
    });
    EXPECT_EQ(sums, (std::array{10'100, 10'100}));
}

}  // namespace
}  // namespace weft::test
