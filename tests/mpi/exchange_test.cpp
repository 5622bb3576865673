#include <chrono>
#include <thread>

#include <weft/join.hpp>
#include <weft/prefab.hpp>

#include "mpi/support.hpp"

namespace weft::test {
namespace {

using Exchange = Strip;

TEST_F(Exchange, AnEntityCrossesABorderWithItsHandleAndValues) {
    const Entity other = spawn(3, Spot{350, 1});
    const Entity walker = spawn(0, Spot{50, 1}, Diary{"off we go", {other}}, Marked{}, Disabled{});
    move(walker, 150);
    region.exchange();
    EXPECT_EQ(where(world.alive(walker)), "0100");
    EXPECT_EQ(region.size(), 2U);
    if (rank != 1) return;
    EXPECT_TRUE(region.owns(walker) && (world.has<Marked, Disabled>(walker)));
    EXPECT_EQ(world.get<Diary>(walker).text, "off we go");
    EXPECT_EQ(world.get<Diary>(walker).about, Entities{other});
}

TEST_F(Exchange, AJumpArrivesAtOnceThroughNeighboursAlone) {
    const Entity jumper = spawn(0, Spot{1e9F, 1});
    destinations.clear();
    region.exchange();
    EXPECT_EQ(where(region.owns(jumper)), "0001");
    EXPECT_EQ(region.sum(destinations.size()), 3U);
    for (const int to : destinations) EXPECT_EQ(to, rank + 1);
}

TEST_F(Exchange, ChildrenTravelWithTheirRootInOrder) {
    const Entity ship = spawn(0, Spot{97, 1});
    const Entity gun = spawn(0, Spot{-900, 0});
    const Entity crew = spawn(0, Score{3});
    if (rank == 0) {
        world.add<ChildOf>(gun, ship);
        world.add<ChildOf>(crew, ship);
    }
    region.exchange();
    EXPECT_EQ(where(world.has<Ghost>(crew) && world.parent(crew) == ship), "0100");
    if (rank == 0) move_child(world, crew, gun);
    move(ship, 150);
    region.exchange();
    EXPECT_EQ(where(listed(world.children(ship)) == Entities{crew, gun}), "0100");
    EXPECT_EQ(where(world.alive(gun)), "0100");
}

TEST_F(Exchange, IndexesAndLookupsFindGhostsAndNothingElseDoes) {
    const Entity near = spawn(0, Spot{98, 1}, Score{7});
    spawn(0, Spot{90, 1}, Score{8});
    region.exchange();
    if (rank != 1) return;
    EXPECT_EQ(listed(SpatialIndex<&Spot::x, &Spot::y>{world, 5}.within({101, 1}, 20)),
              Entities{near});
    EXPECT_EQ(world.get<Score>(near).points, 7);
    EXPECT_EQ(matches(world.query<Spot>()), Entities{});
    EXPECT_EQ(matches(world.query<Spot>().with<Ghost>()), Entities{near});

    Schedule schedule{world};
    schedule.each(phase::physics, "move", [](Spot& spot) { spot.x += 1; });
    schedule.step(1);
    EXPECT_EQ(world.get<Spot>(near).x, 98);
    for (const auto& [text, count] : {std::pair{"Spot", 0U}, std::pair{"Spot, weft::Ghost", 1U}}) {
        Join join{world};
        EXPECT_TRUE(parse_query(text, join));
        EXPECT_EQ(join.count(), count);
    }
    world.clear();
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(FourRanks, AWatchSeesAnEntityComeAndGoWithItsOwnership) {
    World world = known_world();
    Watch watch = world.query<const Spot>().watch();
    int members = 0;
    watch.on_enter([&](Entity) { ++members; });
    watch.on_exit([&](Entity) { --members; });
    Plane region{world, MPI_COMM_WORLD, strip()};
    const Entity walker = spawn_on(0, world, region, Spot{101, 1});
    region.exchange();
    EXPECT_EQ(world.alive(walker), rank < 2);
    EXPECT_EQ(members, rank == 1 ? 1 : 0);
}

TEST_F(Exchange, OnlyWhatHasChangedIsSent) {
    const Entity near =
        spawn(0, Spot{98, 1}, Score{1}, Diary{std::string(1000, 'a'), {}}, Marked{});
    const auto bytes_of_exchange = [&] {
        const auto before = region.stats().bytes_sent;
        region.exchange();
        return region.sum(region.stats().bytes_sent - before);
    };
    EXPECT_GT(bytes_of_exchange(), 1000U);
    EXPECT_EQ(bytes_of_exchange(), 0U);
    if (rank == 0) {
        world.set(near, Score{2});
        world.remove<Marked>(near);
    }
    EXPECT_LT(bytes_of_exchange(), 40U);
    EXPECT_EQ(where(world.alive(near) && world.get<Score>(near).points == 2), "1100");
    EXPECT_EQ(where(world.has<Marked>(near)), "0000");
}

TEST_F(FourRanks, GhostsHaveOnlyTheChosenComponentsUntilTheyMoveIn) {
    World world = known_world();
    PartitionOptions options = strip();
    options.ghost_components = {world.component<Score>().id()};
    Plane region{world, MPI_COMM_WORLD, options};
    const Entity near = spawn_on(0, world, region, Spot{98, 1}, Score{1}, Marked{});
    region.exchange();
    EXPECT_EQ((world.has<Spot, Score>(near)), rank < 2);
    EXPECT_EQ(world.has<Marked>(near), rank == 0);
    if (rank == 0) world.set(near, Spot{102, 1});
    region.exchange();
    EXPECT_EQ(world.has<Marked>(near), rank == 1);
}

struct Depths {
    double x, y, z;
};
WEFT_FIELDS(Depths, x, y, z);

TEST(Wrapping, EntitiesAndSearchesGoRoundTheCornerOfABox) {
    World world;
    Partition<&Depths::x, &Depths::y, &Depths::z> region{
        world,
        MPI_COMM_WORLD,
        {.min = {-10, 0, 0}, .max = {10, 20, 20}, .halo = 2, .wrap = {true, true, true}}};
    const SpatialIndex<&Depths::x, &Depths::y, &Depths::z> space{world, 2};
    if (region.rank() == 0) {
        world.spawn(Depths{-9.5, 0.5, 0.5});
        world.spawn(Depths{-10.5, 59.5, -0.5});
        world.spawn(Depths{0, 10, 10});
    }
    region.exchange();
    int meetings = 0;
    int in_far_corner = 0;
    world.query<const Depths>().each([&](Entity self, const Depths& at) {
        in_far_corner += at.x == 9.5 && at.y == 19.5 && at.z == 19.5 ? 1 : 0;
        region.within(space, {at.x, at.y, at.z}, 2,
                      [&](Entity other) { meetings += other != self; });
    });
    EXPECT_EQ(region.sum(std::array{meetings, in_far_corner}), (std::array<std::int64_t, 2>{2, 1}));
    EXPECT_ERROR(invalid_argument, region.within(space, {0, 0, 0}, 3, [](Entity) {}));
}

TEST(Wrapping, AFloatJustBelowTheEdgeDoesNotRoundUpToTheOther) {
    World world = known_world();
    Plane region{world, MPI_COMM_WORLD, {.max = {400, 50}, .halo = 5, .wrap = {true, false}}};
    const Entity entity = spawn_on(0, world, region, Spot{-1e-9F, 1});
    region.exchange();
    EXPECT_EQ(region.sum(region.owns(entity) && world.get<Spot>(entity).x == 0), 1U);
}

TEST_F(Exchange, APairKeepsItsTargetFromAfarUntilThatDies) {
    const Entity lord = spawn(0, Spot{50, 1}, Score{1});
    const Entity knight = spawn(0, Spot{50, 1});
    const Entity squire = spawn(0, Spot{50, 1});
    const Entity debtor = spawn(0, Spot{50, 1});
    if (rank == 0) {
        world.add<Serves>(knight, lord);
        world.add<Serves>(squire, knight);
        world.set(debtor, lord, Owes{5});
    }
    move(lord, 350);
    move(knight, 150);
    move(squire, 250);
    region.exchange();
    EXPECT_EQ(where(world.target<Serves>(knight) == lord), "0100");
    EXPECT_EQ(where(world.alive(lord)), "1101");
    EXPECT_EQ(where(world.has<Score>(lord)), "0001");
    EXPECT_EQ(where(world.find<Owes>(debtor, lord) != nullptr), "1000");

    if (rank == 3) world.destroy(lord);
    region.exchange();
    EXPECT_EQ(region.sum(world.size()), 1U);
    EXPECT_EQ(where(world.alive(debtor) && !world.has<Owes>(debtor, any)), "1000");
}

TEST_F(Exchange, AnIndexIsReusedOnlyOnceItsEntityHasDiedElsewhere) {
    const Entity first = spawn(0, Spot{350, 1});
    region.exchange();
    EXPECT_NE(spawn(0).index(), first.index());
    if (rank == 3) world.clear(first);
    region.exchange();
    if (rank == 3) world.destroy(first);
    for (int i = 0; i < 64; ++i) region.exchange();
    EXPECT_EQ(spawn(0), (Entity{first.index(), 2}));
}

TEST_F(Exchange, VisitorsLeaveNoMemoryBehind) {
    const auto pass_by = [&] {
        Entities visitors(rank == 2 ? 300 : 0);
        // Other entities keep the indexes, so that the next visitors have new ones.
        world.spawn_n(visitors, Spot{299, 1});
        region.exchange();
        for (const Entity visitor : visitors) world.remove<Spot>(visitor);
        region.exchange();
        return world.stats().bytes;
    };
    pass_by();
    const std::size_t warm = pass_by();
    for (int i = 0; i < 4; ++i) pass_by();
    const std::size_t later = pass_by();
    if (rank == 3) {
        EXPECT_EQ(later, warm);
    }
}

TEST_F(Exchange, EventsReachTheOwnerOnceInTheOrderOfTheirFields) {
    std::vector<Knock> read;
    int heard = 0;
    Schedule schedule{world};
    schedule.run(phase::gameplay, "read", [&](Inbox<Knock> knocks) {
        read.insert(read.end(), knocks.begin(), knocks.end());
    });
    listen<Knock>(world.query<const Spot>(),
                  [&](Entity at, Knock& knock) { heard += at == knock.at; });
    const Entity door = spawn(0, Spot{298, 1});
    const Entity dead = spawn(1, Spot{50, 1});
    region.exchange();
    if (rank == 0) world.destroy(dead);

    move(door, 150);
    region.send(door, Knock{1000 - 300 * rank, door});
    region.send(dead, Knock{0, dead});
    region.exchange();
    region.exchange();
    schedule.step(1);
    const std::vector<Knock> all{{100, door}, {400, door}, {700, door}, {1000, door}};
    EXPECT_EQ(read, rank == 1 ? all : std::vector<Knock>{});
    EXPECT_EQ(heard, rank == 1 ? 4 : 0);
    EXPECT_EQ(region.sum(region.stats().events_dropped), 4U);
}

TEST_F(Exchange, ThreadsMaySendAtOnceAndASystemMayExchange) {
    int heard = 0;
    const Entity door = spawn(0, Spot{50, 1});
    listen<Marked>(world.query<const Spot>(), [&](Entity, Marked&) { ++heard; });
    const auto knock = [&] {
        for (int i = 0; i < 200; ++i) region.send(door, Marked{});
    };
    std::thread other{knock};
    knock();
    other.join();
    Schedule schedule{world};
    schedule.run(phase::render, "exchange", [&](World&) { region.exchange(); });
    schedule.step(1);
    EXPECT_EQ(heard, rank == 0 ? 1600 : 0);
}

TEST_F(FourRanks, AWorldThatEveryRankHasBuiltIsSharedOut) {
    World world = known_world();
    const Entity team = world.spawn(Score{1});
    const Entity kind = world.spawn(Prefab{}, Spot{}, Score{2});
    for (int i = 0; i < 8; ++i) {
        const Entity unit = instantiate_linked(world, kind, Spot{static_cast<float>(i) * 50, 1});
        world.add<ChildOf>(unit, team);
    }
    const std::uint64_t whole = checksum(world);
    Plane region{world, MPI_COMM_WORLD, strip()};
    EXPECT_EQ(world.query<Spot>().count(), 2U);
    world.query<Spot>().each([](Spot& spot) { spot.x = 350 - spot.x; });
    region.exchange();
    world.query<Spot>().each([](Spot& spot) { spot.x = 350 - spot.x; });
    region.exchange();
    EXPECT_EQ(region.size(), 10U);
    EXPECT_EQ(region.checksum(), whole);
    EXPECT_EQ(world.query<>().with<InstanceOf>(kind).with<ChildOf>(team).count(), 2U);
    world.validate();
}

TEST_F(FourRanks, AWorldThatOneRankHasBuiltIsSharedOut) {
    World world = known_world();
    for (int i = 0; i < 8 && rank == 0; ++i) world.spawn(Spot{static_cast<float>(i) * 50, 1});
    Plane region{world, MPI_COMM_WORLD, strip()};
    region.exchange();
    EXPECT_EQ(world.query<Spot>().count(), 2U);
}

TEST_F(Exchange, LocalEntitiesAndTransientValuesStayBehind) {
    struct Sprite {
        int frame;
    };
    world.component<Sprite>().transient();
    const Entity camera = world.spawn(Local{}, Spot{350, 1});
    const Entity walker = spawn(0, Spot{150, 1}, Sprite{1});
    region.exchange();
    EXPECT_TRUE(region.owns(camera));
    EXPECT_EQ(where(world.alive(walker) && !world.has<Sprite>(walker)), "0100");
    EXPECT_EQ(region.size(), 1U);
}

TEST_F(Exchange, RanksThatRewindTogetherCarryOn) {
    const Entity walker = spawn(0, Spot{198, 1}, Score{1});
    region.exchange();
    const std::uint64_t before = region.checksum();
    History history{world, 2};
    history.capture();
    move(walker, 350);
    region.exchange();
    if (rank == 3) world.destroy(walker);
    region.exchange();
    history.rewind();
    region.exchange();
    EXPECT_EQ(region.checksum(), before);
    EXPECT_EQ(where(world.alive(walker)), "0110");
    EXPECT_NE(spawn(0).index(), walker.index());
}

TEST_F(Exchange, ARankThatWaitsDoesNotSpin) {
    using namespace std::chrono_literals;
    region.exchange();
    if (rank == 0) std::this_thread::sleep_for(300ms);
    polls = 0;
    const auto start = std::chrono::steady_clock::now();
    region.exchange();
    // A spinning rank asks thousands of times in a millisecond, however long it waits.
    const auto milliseconds =
        static_cast<std::size_t>((std::chrono::steady_clock::now() - start) / 1ms);
    EXPECT_LT(polls, 20'000 + 100 * milliseconds);
}

class LongMessage : public Strip {
protected:
    void expect_arrival(std::size_t count, std::size_t size) {
        for (std::size_t i = 0; i < count && rank == 0; ++i)
            world.spawn(Spot{250, 1}, Diary{std::string(size, 'a') + std::to_string(i), {}});
        const std::uint64_t before = region.checksum();
        region.exchange();
        EXPECT_EQ(region.checksum(), before);
        EXPECT_EQ(world.size(), rank == 2 ? count : 0);
        EXPECT_EQ(where(region.stats().bytes_sent > count * size), "1100");
    }
};

TEST_F(LongMessage, GoesInPieces) { expect_arrival(17, 1U << 20U); }

// It needs several GB of memory, and minutes unless the library is optimised.
TEST_F(LongMessage, DISABLED_MayExceedTwoGibibytes) { expect_arrival(2100, 1U << 20U); }

}  // namespace
}  // namespace weft::test
