#include <cmath>
#include <stdexcept>

#include "mpi/support.hpp"
#include "support/allocator.hpp"

namespace weft::test {
namespace {

using Mistake = Strip;

TEST_F(Mistake, OptionsThatMakeNoSenseAreRefusedOnEveryRank) {
    const auto expect = [&](const PartitionOptions& options, const char* part) {
        World other = known_world();
        const std::string message =
            EXPECT_ERROR(invalid_argument, Plane{other, MPI_COMM_WORLD, options});
        expect_mentions(message, {part});
        expect_same_everywhere(message);
        Plane{other, MPI_COMM_WORLD, strip()}.exchange();
    };
    expect({.max = {400, 50}, .halo = 101}, "halo of 101 is wider than a region");
    expect({.max = {400, 50}, .halo = rank == 2 ? -1.0 : 1.0}, "on rank 2, the halo is -1");
    expect({.max = {400, 50}, .halo = 30, .wrap = {false, true}}, "half way round");
    expect({.max = {400, 0}}, "from (0, 0) to (400, 0)");
    expect({.max = {400, 50, 50}}, "three axes");
    expect({.max = {400, 50}, .halo = 1.0 + rank}, "different options");
    expect_mentions(EXPECT_ERROR(invalid_argument, Plane{world, MPI_COMM_WORLD, strip()}),
                    {"already"});
}

TEST_F(Mistake, RanksThatHaveSpawnedTheirOwnEntitiesCannotJoin) {
    World other = known_world();
    other.spawn(Spot{static_cast<float>(rank), 1});
    expect_mentions(EXPECT_ERROR(invalid_argument, Plane{other, MPI_COMM_WORLD, strip()}),
                    {"Make the Partition before"});
}

TEST_F(Mistake, ANanPositionMovesNothingAndLosesNoEvent) {
    int heard = 0;
    listen<Marked>(world.query<const Spot>(), [&](Entity, Marked&) { ++heard; });
    const Entity walker = spawn(0, Spot{150, 1});
    const Entity lost = spawn(2, Spot{250, std::nanf("")});
    region.send(walker, Marked{});
    expect_refusal(ErrorCode::invalid_argument, {"exchange(): on rank 2", to_string(lost), "nan"});
    EXPECT_EQ(where(world.alive(walker)), "1000");
    move(lost, 250);
    region.exchange();
    EXPECT_EQ(where(region.owns(walker) && heard == 4), "0100");
}

struct Secret {
    int value;
};
struct Rare {
    int value;
};
WEFT_FIELDS(Rare, value);

TEST_F(Mistake, ATypeThatCannotBeSentIsNamedBeforeItNearsABorder) {
    spawn(1, Secret{1}, Rare{1});
    region.exchange();
    const Entity entity = spawn(1, Spot{150, 1}, Secret{1});
    expect_refusal(ErrorCode::unsupported, {"Secret", "WEFT_FIELDS"});
    world.component<Secret>().transient();
    if (rank == 1) world.set(entity, Rare{2});
    expect_refusal(ErrorCode::unsupported, {"Rare", "rank 0 does not know it"});
    world.component<Rare>();
    region.exchange();
}

namespace narrow {
struct Mass {
    float kilos;
};
WEFT_FIELDS(Mass, kilos);
}  // namespace narrow
namespace wide {
struct Mass {
    double kilos;
};
WEFT_FIELDS(Mass, kilos);
}  // namespace wide

TEST_F(Mistake, RanksWithDifferentFieldsAreToldWhich) {
    if (rank == 3) world.component<wide::Mass>();
    if (rank != 3) world.component<narrow::Mass>();
    expect_refusal(ErrorCode::name_conflict,
                   {"Mass", "{kilos: f32} on rank 0", "{kilos: f64} on rank 3"});
}

TEST_F(Mistake, RanksWithDifferentTraitsAreToldWhich) {
    region.exchange();
    if (rank == 1) world.component<Owes>().exclusive();
    expect_refusal(ErrorCode::name_conflict, {"Owes", "traits"});
}

TEST_F(Mistake, RanksInDifferentCallsDoNotHang) {
    expect_mentions(
        EXPECT_ERROR(invalid_argument, rank == 1 ? region.rebalance() : region.exchange()),
        {"exchange() and rebalance()"});
    EXPECT_ERROR(invalid_argument, rank == 1 ? region.sum(1.0) : region.least(1.0));
    const auto exchange_in_a_loop = [&] {
        world.query<Spot>().each([&](Spot&) { region.exchange(); });
    };
    spawn(2, Spot{250, 1});
    EXPECT_ERROR(locked, rank == 2 ? exchange_in_a_loop() : region.exchange());
    region.exchange();
}

TEST_F(Mistake, AChangeToAGhostIsRefusedAndThenUndone) {
    const Entity near = spawn(0, Spot{98, 1}, Score{1});
    const Entity own = spawn(1, Spot{150, 1});
    region.exchange();
    const auto expect = [&](const char* part, Callback<> meddle) {
        if (rank == 1) meddle();
        expect_refusal(ErrorCode::locked, {"on rank 1, the ghost " + to_string(near), part});
        region.exchange();
        EXPECT_EQ(where(world.alive(near) && world.get<Score>(near).points == 1), "1100");
        EXPECT_FALSE(world.has<Marked>(near) || world.has<Owes>(near, any));
    };
    expect("changed", [&] { world.get_mut<Score>(near).points = 2; });
    expect("changed", [&] { world.add<Marked>(near); });
    expect("changed", [&] { world.set(near, own, Owes{1}); });
    expect("destroyed", [&] { world.destroy(near); });

    if (rank == 1) world.add<ChildOf>(own, near);
    expect_refusal(ErrorCode::locked, {"child of the ghost"});
    if (rank == 1) world.remove<ChildOf>(own, near);
    if (rank == 1) world.add<Knows>(own, near);
    expect_refusal(ErrorCode::locked, {"symmetric relation Knows"});
    if (rank == 1) world.remove<Knows>(own, near);
    region.exchange();
}

TEST_F(Mistake, AHandleOnTwoRanksIsFoundOut) {
    if (rank >= 2) world.spawn_at({7, 1}, Spot{static_cast<float>(rank) * 100 + 50, 1});
    expect_refusal(ErrorCode::index_in_use, {"7v1"});
}

TEST_F(Mistake, ABadWeightIsRefused) {
    spawn(3, Spot{1, 1});
    expect_mentions(EXPECT_ERROR(invalid_argument, region.rebalance([](Entity) { return -1; })),
                    {"on rank 3", "weight -1"});
}

TEST_F(Mistake, AListenerThatThrowsAtAnArrivalSendsEveryoneHome) {
    const Entity east = spawn(0, Spot{150, 1}, Score{1});
    const Entity west = spawn(3, Spot{250, 1});
    Connection fussy =
        world.component<Score>().on_add([](Entity) { throw std::runtime_error{"no room"}; });
    expect_refusal(ErrorCode::system_failed, {"on rank 1", "no room"});
    EXPECT_EQ(where(region.owns(east) || region.owns(west)), "1001");
    fussy.disconnect();
    region.exchange();
    EXPECT_EQ(where(world.alive(east) || world.alive(west)), "0110");
}

TEST_F(FourRanks, NoEntityIsLostOrDoubledWhereverMemoryRunsOut) {
    bool has_failed = true;
    for (std::size_t granted = 0; has_failed; granted += 1 + granted / 8) {
        TestAllocator allocator;
        World world = known_world({.allocator = &allocator});
        Plane region{world, MPI_COMM_WORLD, strip()};
        const Entity parent = world.spawn(Spot{rank == 1 ? 203.F : 101.F, 1}, Diary{"a", {}});
        const Entity child = world.spawn(Score{rank});
        world.add<ChildOf>(child, parent);
        world.set(child, world.spawn(Spot{50, 1}), Owes{rank});
        const std::uint64_t before = region.checksum();

        if (rank == 1) allocator.fail_after(granted);
        try {
            region.exchange();
            has_failed = false;
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
        }
        allocator.recover();
        EXPECT_TRUE(has_failed || granted != 0);
        EXPECT_EQ(region.checksum(), before) << granted;
        region.exchange();
        EXPECT_EQ(region.checksum(), before) << granted;
        EXPECT_EQ(world.query<Diary>().count(), rank == 1 ? 3U : rank == 2 ? 1U : 0U);
        world.validate();
    }
}

TEST(Lifetime, APartitionFollowsItsWorldAndMayOutliveIt) {
    auto world = std::make_unique<World>(known_world());
    Plane first{*world, MPI_COMM_WORLD, strip()};
    world->spawn(Spot{399, 1});
    world = std::make_unique<World>(std::move(*world));
    Plane second = std::move(first);
    second.exchange();
    EXPECT_EQ(second.size(), static_cast<std::uint64_t>(world_size()));
    EXPECT_ERROR(invalid_argument, first.exchange());  // NOLINT(bugprone-use-after-move)
    world.reset();
    EXPECT_ERROR(invalid_argument, second.exchange());
}

}  // namespace
}  // namespace weft::test
