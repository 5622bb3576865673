#include <gmock/gmock.h>

#include "harbour.hpp"

namespace join_test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(JoinPlan, StartsFromTheRarestTermAndFollowsLinksBothWays) {
    Harbour harbour{2000, 100};
    harbour.world.add<Blockaded>(harbour.ports[3]);
    std::vector<std::string> terms{"(DockedAt, $port)", "(OwnedBy, $me)", "Blockaded($port)",
                                   "Ship"};
    do {
        const Join join =
            parsed(harbour.world, terms[0] + "," + terms[1] + "," + terms[2] + "," + terms[3]);
        ASSERT_EQ(join.explain(),
                  "1. Blockaded($port): scans for $port; size 1, rows 1\n"
                  "2. DockedAt($this, $port): follows links back to $this; size 2000, "
                  "rows 20\n"
                  "3. Ship($this): tests; size 2000, rows 20\n"
                  "4. OwnedBy($this, $me): follows links to $me; size 2100, rows 20\n");
        ASSERT_EQ(join.count(), 20U);
    } while (std::next_permutation(terms.begin(), terms.end()));
}

TEST(JoinPlan, FollowsTheWorldAsItsSizesChange) {
    Harbour harbour{2000, 100};
    const Join join = parsed(harbour.world, "Ship, (DockedAt, $port), Blockaded($port)");
    harbour.world.add<Blockaded>(harbour.ports[3]);
    EXPECT_THAT(join.explain(), StartsWith("1. Blockaded"));
    for (const Entity port : harbour.ports) harbour.world.add<Blockaded>(port);
    for (std::size_t i = 2; i < harbour.ships.size(); ++i)
        harbour.world.remove<Ship>(harbour.ships[i]);
    EXPECT_THAT(join.explain(), StartsWith("1. Ship"));
}

TEST(JoinPlan, PassesOverARareTermThatWouldLeadToEveryShipManyTimes) {
    Harbour harbour{2000, 100, 20};
    const Join join = parsed(harbour.world, docked_with_allies);
    for (std::size_t i = 0; i < 200; ++i)
        harbour.world.add<AlliedWith>(harbour.owners[i % 20], harbour.owners[i / 20]);
    EXPECT_THAT(join.explain(), StartsWith("1. Ship"));
    harbour.world.remove_all<AlliedWith>(weft::any);
    harbour.world.add<AlliedWith>(harbour.owners[0], harbour.owners[1]);
    EXPECT_THAT(join.explain(), StartsWith("1. AlliedWith"));
}

TEST(JoinPlan, TellsAQuietTargetFromABusyOne) {
    Harbour harbour{3000, 1000};
    World& world = harbour.world;
    for (const Entity ship : harbour.ships) world.add<DockedAt>(ship, harbour.ports[0]);
    for (std::size_t i = 0; i < 50; ++i) world.add<Blockaded>(harbour.ships[i]);
    const Join join = parsed(world, "Blockaded, (DockedAt, $port)");
    EXPECT_THAT(join.bind("port", harbour.ports[0]).explain(), HasSubstr("1. Blockaded"));
    EXPECT_THAT(join.bind("port", harbour.ports[1]).explain(),
                HasSubstr("1. DockedAt($this, $port): follows links back to $this; size 3,"));
    EXPECT_THAT(join.bind("port", {}).explain(), HasSubstr("no solution"));
}

TEST(JoinPlan, EstimatesALargeColumnFromASample) {
    World world;
    world.spawn_n(50'000, Ship{});
    const std::string plan = Join{world}.with<Ship>().explain();
    EXPECT_NEAR(std::stod(plan.substr(plan.find("size ") + 5)), 50'000, 5000);
}

TEST(JoinPlan, ClosesACycleWithATest) {
    World world;
    Row ring(3000);
    world.spawn_n(ring);
    for (std::size_t i = 0; i < ring.size(); ++i)
        world.add<AlliedWith>(ring[i], ring[(i + 1) % ring.size()]);
    world.add<AlliedWith>(ring[12], ring[10]);
    const Join triangles =
        parsed(world, "AlliedWith($a, $b), AlliedWith($c, $a), AlliedWith($b, $c)");
    EXPECT_EQ(solutions(triangles, {"a"}), (Rows{{ring[10]}, {ring[11]}, {ring[12]}}));
    EXPECT_THAT(triangles.explain(), HasSubstr("tests; size 3001, rows 2\n"));
}

}  // namespace
}  // namespace join_test
