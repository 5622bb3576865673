#include <thread>

#include "harbour.hpp"
#include "schedule/thread_executor.hpp"
#include "support/expect.hpp"

namespace join_test {
namespace {

using weft::phase::gameplay;

struct Tally {
    int visits = 0;
};

bool ordered(weft::Schedule& schedule) {
    return schedule.graphviz().find("write") != std::string::npos;
}

TEST(JoinSystem, TakesValuesAndServices) {
    Harbour harbour{14};
    World& world = harbour.world;
    world.set_resource(Tally{});
    weft::Schedule schedule{world};
    schedule.each(gameplay, "unload",
                  parsed(world, "mut Cargo, (DockedAt, $port), mut Cargo($port)"),
                  [](weft::Res<Tally> tally, Cargo& load, const Match& match,
                     weft::Commands& commands, Cargo& store, const weft::Query<const Cargo>& all) {
                      store.tons += std::exchange(load.tons, 0);
                      commands.remove<DockedAt>(match.entity(), match["port"]);
                      tally->visits += all.empty() ? 0 : 1;
                  });
    schedule.step(1);
    schedule.step(1);
    EXPECT_EQ(world.resource<Tally>().visits, 14);
    EXPECT_EQ(world.get<Cargo>(harbour.ports[2]).tons, 11);
    schedule.system("unload").remove();
}

TEST(JoinSystem, WaitsOnlyForThoseThatTouchItsValues) {
    Harbour harbour{1};
    const auto conflicts = [&](const char* text, auto other) {
        weft::Schedule schedule{harbour.world};
        schedule.each(gameplay, "other", other);
        schedule.each(gameplay, "join", parsed(harbour.world, text), [](const Match&) {});
        return ordered(schedule);
    };
    EXPECT_TRUE(conflicts("(DockedAt, $p), Cargo($p)", [](Cargo&) {}));
    EXPECT_TRUE(conflicts("(DockedAt, $p), ?mut Cargo($p)", [](const Cargo&) {}));
    EXPECT_TRUE(conflicts("Owes($a, $b)", [](weft::Target<Owes>) {}));
    EXPECT_FALSE(conflicts("(DockedAt, $p), Cargo($p)", [](const Cargo&) {}));
    EXPECT_FALSE(conflicts("(DockedAt, $p), !Cargo($p)", [](Cargo&) {}));
}

TEST(JoinSystem, IsRefusedIfItCouldNotRun) {
    Harbour harbour{1};
    World other;
    weft::Schedule schedule{harbour.world};
    const Join join{harbour.world};
    EXPECT_ERROR(invalid_argument, schedule.each(gameplay, "a", Join{other}, [](Entity) {}));
    EXPECT_ERROR(invalid_argument,
                 schedule.each(gameplay, "a", join.without<Ship>("x"), [](Entity) {}));
    EXPECT_ERROR(invalid_argument,
                 schedule.each(gameplay, "a", join.reads<Cargo>(), [](Cargo&) {}));
    schedule.each(gameplay, "a", join, [](Entity) {}).parallel();
    EXPECT_ERROR(schedule, schedule.check());
}

TEST(JoinSystem, GivesTheSameResultOnAnyNumberOfThreads) {
    const auto run = [](std::size_t threads) {
        Harbour harbour{3000};
        World& world = harbour.world;
        schedule_test::ThreadExecutor executor{threads};
        weft::Schedule schedule{world, executor};
        const Join docked = parsed(world, docked_with_allies);
        schedule.each(gameplay, "toll", docked.reads<Cargo>().writes<Cargo>("port"),
                      [](const Cargo& load, Cargo& store) {
                          store.tons = (store.tons * 3 + load.tons) % 1000;
                      });
        for (const char* name : {"one", "two"}) {
            schedule.each(gameplay, name, docked, [](Entity ship, weft::Commands& commands) {
                commands.spawn(Owes{static_cast<int>(ship.index())});
            });
        }
        schedule.each(gameplay, "grow", [](Cargo& cargo) { ++cargo.tons; }).parallel();
        for (int step = 0; step < 3; ++step) schedule.step(1);
        std::vector<int> state;
        world.query<const Cargo>().each([&](const Cargo& cargo) { state.push_back(cargo.tons); });
        world.query<const Owes>().each([&](const Owes& debt) { state.push_back(debt.amount); });
        return state;
    };
    EXPECT_EQ(run(4), run(1));
}

TEST(JoinOnAConstWorld, RunsOnManyThreadsAtOnce) {
    const Harbour harbour{2000};
    const Join shared = parsed(harbour.world, docked_with_allies);
    const Rows expected = harbour.by_hand();
    std::vector<std::thread> threads;
    for (const Entity owner : harbour.owners) {
        threads.emplace_back([&, owner] {
            EXPECT_EQ(solutions(shared, {"this", "port"}), expected);
            EXPECT_EQ(
                shared.bind("me", owner).count(),
                parsed(harbour.world, docked_with_allies + ", (OwnedBy, " + to_string(owner) + ")")
                    .count());
        });
    }
    for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace join_test
