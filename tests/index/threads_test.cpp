#include <atomic>
#include <thread>

#include "index/audit.hpp"
#include "schedule/thread_executor.hpp"

namespace weft::test {
namespace {

using Plane = SpatialIndex<&Position::x, &Position::y>;

void on_four_threads(Callback<> work) {
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; ++i) threads.emplace_back([&] { work(); });
    for (std::thread& thread : threads) thread.join();
}

std::uint64_t simulate(std::size_t threads) {
    World world;
    Random random;
    for (int i = 0; i < 2500; ++i) world.spawn(somewhere(random), Health{i % 50}, Velocity{});
    for (int i = 0; i < 50; ++i) world.spawn(Name{std::to_string(i)});
    const Plane space{world, 2};
    const auto by_x = weft::sorted(world.query<>(), &Position::x);
    schedule_test::ThreadExecutor executor{threads};
    Schedule schedule{world, executor};
    std::atomic<std::uint64_t> sum = 0;
    const auto digest = [&](const auto& entities) {
        std::uint64_t hash = 0;
        for (const Entity entity : entities) hash = hash * 31 + entity.index();
        sum += hash;
    };
    schedule
        .each(phase::gameplay, "move",
              [](Position& at, const Health& health) { at.x += static_cast<float>(health.hp % 3); })
        .parallel();
    schedule.each(phase::gameplay, "heal", [](Health& health) { ++health.hp; }).parallel();
    schedule
        .each(
            phase::gameplay, "look",
            [&](const Position& at, const Plane& plane) { digest(plane.within({at.x, at.y}, 2)); })
        .parallel();
    for (const char* name : {"first reader", "second reader"}) {
        schedule.run(phase::gameplay, name,
                     [&](const Plane& plane, const OrderedIndex<&Position::x>& in_order,
                         const Query<const Position>& query) {
                         digest(plane.within({0, 0}, 40));
                         digest(in_order.range(0, 30));
                         Entities order;
                         by_x.collect(order);
                         digest(order);
                         weft::sorted(query, &Position::y).collect(order);
                         digest(order);
                     });
    }
    schedule.run(phase::gameplay, "by health",
                 [&](const Index<&Health::hp>& by_hp) { digest(by_hp.all(20)); });
    schedule.run(phase::gameplay, "by name",
                 [&](const World& whole) { sum += whole.lookup("7").index(); });
    for (int step = 0; step < 4; ++step) schedule.step(1);
    return sum;
}

TEST(IndexThreads, SystemsGetTheSameResultsOnAnyNumberOfThreads) {
    const std::uint64_t alone = simulate(1);
    EXPECT_EQ(simulate(2), alone);
    EXPECT_EQ(simulate(8), alone);
}

TEST(IndexThreads, ReadersCatchUpAtOnce) {
    World world;
    Random random;
    const Entities entities = scatter(world, random, 1500);
    for (std::size_t i = 0; i < 100; ++i) world.set(entities[i], Name{std::to_string(i)});
    const Audit audit{world};
    for (std::size_t round = 0; round < 4; ++round) {
        const std::string name = "round " + std::to_string(round);
        world.set(entities[round], Name{name});
        world.set(entities[round], somewhere(random));
        on_four_threads([&] {
            EXPECT_EQ(std::as_const(world).lookup(name), entities[round]);
            EXPECT_TRUE(audit.is_right());
        });
    }
}

}  // namespace
}  // namespace weft::test
