#include <csignal>

#include <sys/resource.h>

#include "mpi/support.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

// Something of every kind that a checkpoint holds. The golden one was made from it, on three ranks.
class Sample {
public:
    explicit Sample(MPI_Comm ranks) : region(world, ranks, strip()) {
        schedule.run(phase::gameplay, "read", [this](Inbox<Knock> knocks, Time time) {
            for (const Knock& knock : knocks) force += region.owns(knock.at) ? knock.force : 1000;
            tick = time.tick;
        });
    }

    void fill() {
        world.set_resource(Score{42});
        schedule.step(1);
        if (region.rank() == 0) {
            for (int i = 0; i < 12; ++i)
                world.spawn(Spot{static_cast<float>(i) * 33, 1}, Score{i}, Diary{"day", {nth(0)}});
            world.add<ChildOf>(nth(11), nth(1));
            world.add<ChildOf>(world.spawn(Marked{}), nth(1));
            world.set(nth(2), nth(9), Owes{5});
            world.add<Knows>(nth(3), nth(10));
            world.add<Serves>(nth(4), nth(8));
            world.add(nth(5), pair(team, nth(0)));
            world.spawn(Name{"ledger"});
        }
        region.exchange();
        if (region.owns(nth(7))) world.destroy(nth(7));
        if (region.rank() == 0) region.send(nth(9), Knock{1, nth(9)});
        region.exchange();
        if (region.rank() == 0) region.send(nth(10), Knock{2, nth(10)});
    }

    void expect_filled() {
        EXPECT_EQ(region.size(), 14U);
        EXPECT_EQ(world.resource<Score>().points, 42);
        EXPECT_TRUE(region.owns(team) && world.info(team).exclusive);
        EXPECT_EQ(region.sum(region.owns(nth(1)) &&
                             listed(world.children(nth(1))) == Entities{nth(11), nth(12)}),
                  1U);
        EXPECT_EQ(region.sum(region.owns(nth(2)) && world.get<Owes>(nth(2), nth(9)).amount == 5),
                  1U);
        schedule.step(1);
        EXPECT_EQ(region.sum(force), 3);
        EXPECT_EQ(tick, 1U);
        EXPECT_EQ(spawn_on(0, world, region), (Entity{nth(7).index(), 2}));
        if (region.owns(nth(8))) world.destroy(nth(8));
        region.exchange();
        EXPECT_EQ(region.sum(world.alive(nth(4))), 0U);
        world.validate();
    }

    static Entity nth(std::uint32_t n) { return {n + 1, 1}; }

    World world = known_world();
    const Entity team = world.component(world.spawn(Name{"team"})).exclusive().id();
    Plane region;
    Schedule schedule{world};
    int force = 0;
    std::uint64_t tick = 0;
};

constexpr std::uint64_t sample_checksum = 17153561617547089781U;

void expect_sample_in(const fs::path& folder, MPI_Comm ranks) {
    Sample sample{ranks};
    sample.world.spawn(Spot{1, 1});
    const Result loaded = sample.region.load(folder);
    EXPECT_TRUE(loaded && loaded.notes().empty()) << loaded.message();
    EXPECT_EQ(sample.region.checksum(), sample_checksum);
    if (loaded) sample.expect_filled();
}

TEST(Checkpoint, TheGoldenOneOfVersion1Loads) {
    expect_sample_in(WEFT_MPI_TESTS "/golden/v1", MPI_COMM_WORLD);
}

TEST_F(FourRanks, ACheckpointRestartsOnAnyNumberOfRanks) {
    const SharedFolder folder;
    for (const auto& [before, after] : {std::pair{1, 4}, {4, 1}, {3, 2}, {2, 3}, {4, 4}}) {
        if (const FirstRanks ranks{before}; ranks.communicator != MPI_COMM_NULL) {
            Sample sample{ranks.communicator};
            sample.fill();
            EXPECT_EQ(sample.region.checksum(), sample_checksum);
            EXPECT_TRUE(sample.region.save(folder.path, {.compression = before - 1}));
        }
        if (const FirstRanks ranks{after}; ranks.communicator != MPI_COMM_NULL)
            expect_sample_in(folder.path, ranks.communicator);
    }
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 2);
}

class Checkpoints : public Strip {
protected:
    void expect_failure(const Result& result, std::initializer_list<std::string> parts) {
        EXPECT_FALSE(result);
        expect_mentions(result.message(), parts);
        expect_same_everywhere(result.message());
    }

    SharedFolder folder;
};

TEST_F(Checkpoints, KeepTheBordersOnAsManyRanks) {
    for (int i = 0; i < 10; ++i) world.spawn(Spot{static_cast<float>(rank * 10 + i), 1});
    region.rebalance([&](Entity entity) { return world.get<Spot>(entity).x; });
    EXPECT_TRUE(region.save(folder.path));
    World other = known_world();
    Plane restarted{other, MPI_COMM_WORLD, strip()};
    EXPECT_TRUE(restarted.load(folder.path));
    EXPECT_EQ(restarted.box().max, region.box().max);
    EXPECT_EQ(restarted.stats().entities_sent, 0U);
}

TEST_F(Checkpoints, BadFilesAreNamedAndChangeNothing) {
    expect_failure(region.load(folder.path), {"checkpoint.weft", "cannot open it"});
    world.spawn(Spot{static_cast<float>(rank) * 100, 1});
    EXPECT_TRUE(region.save(folder.path));
    world.spawn(Score{1});
    const std::uint64_t before = region.checksum();
    const fs::path parts = folder.path / "weft-parts-1";
    expect_failure(region.load(folder.path, {.limits = {.max_entities = 0}}), {"max_entities"});

    if (rank == 0) fs::resize_file(parts / "3-0.weft", 30);
    expect_failure(region.load(folder.path), {"on rank 3", "3-0.weft", "cut short"});
    if (rank == 0) fs::rename(parts / "3-0.weft", parts / "spare");
    expect_failure(region.load(folder.path), {"3-0.weft", "cannot open it"});
    if (rank == 0) fs::copy_file(parts / "1-0.weft", parts / "3-0.weft");
    expect_failure(region.load(folder.path), {"3-0.weft", "another checkpoint"});
    EXPECT_EQ(region.checksum(), before);
    expect_mentions(load(world, parts / "0-0.weft").message(), {"Partition::load()"});
}

TEST_F(Checkpoints, NeverReissueAHandleWhoseGhostOutlivedIt) {
    const Entity dead = spawn(0, Spot{101, 1});
    region.exchange();
    if (rank == 1) world.destroy(dead);
    // An event from afar has the death reported before the ghost goes.
    if (rank == 3) region.send(dead, Marked{});
    EXPECT_TRUE(region.save(folder.path));
    EXPECT_TRUE(region.load(folder.path));
    EXPECT_EQ(spawn(0), (Entity{dead.index(), 2}));
}

struct Unwritable {
    int value;
};

TEST_F(Checkpoints, AFailedSaveLeavesTheLastOne) {
    world.spawn(Spot{1, 1});
    EXPECT_TRUE(region.save(folder.path));
    spawn(2, Unwritable{1});
    expect_failure(region.save(folder.path), {"on rank 2", "Unwritable"});
    expect_failure(region.save(folder.path / "checkpoint.weft"), {"cannot use it as a folder"});
    EXPECT_TRUE(region.load(folder.path));
    EXPECT_EQ(region.size(), 4U);
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 2);
}

TEST_F(Checkpoints, EventsWithoutAnEntityAreNotLostInSilence) {
    Schedule schedule{world};
    schedule.run(phase::gameplay, "read", [](Inbox<Knock>) {});
    if (rank == 1) send(world, Knock{});
    expect_failure(region.save(folder.path), {"yet to read events of Knock"});
    schedule.step(1);
    EXPECT_TRUE(region.save(folder.path));
}

TEST_F(Checkpoints, ResourcesThatDifferAreNoted) {
    world.set_resource(Score{rank});
    const Result saved = region.save(folder.path);
    EXPECT_EQ(saved.notes().size(), 1U);
    for (const std::string& note : saved.notes()) expect_mentions(note, {"Score", "rank 0"});
    EXPECT_TRUE(region.load(folder.path));
    EXPECT_EQ(world.resource<Score>().points, 0);
}

struct Tally {
    double total;
};
WEFT_FIELDS(Tally, total);

TEST_F(Checkpoints, LoadIntoChangedTypesAsSavesDo) {
    const Entity entity = spawn(3, Spot{1, 1}, Score{7}, Marked{});
    EXPECT_TRUE(region.save(folder.path));
    World other;
    other.component<Tally>();
    Plane newer{other, MPI_COMM_WORLD, strip()};
    const Result loaded =
        newer.load(folder.path, {.aliases = {{"Score", "Tally"}, {"Tally.points", "total"}}});
    EXPECT_EQ(loaded.notes().size(), 2U);
    EXPECT_EQ(where(other.has<Tally>(entity) && other.get<Tally>(entity).total == 7), "1000");
}

// processes.py runs these two, one after the other, in a folder of its own.

TEST(DISABLED_Killing, ARankDiesWhileItWrites) {
    Sample sample{MPI_COMM_WORLD};
    sample.fill();
    EXPECT_TRUE(sample.region.save("checkpoint"));
    sample.world.spawn(Diary{std::string(100'000, 'a'), {}});
    if (world_rank() == 1) {
        // The system ends the process when its file reaches this size.
        const rlimit size{50'000, 50'000};
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_FSIZE, &size);
        setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGXFSZ, SIG_DFL);
    }
    EXPECT_TRUE(sample.region.save("checkpoint"));
}

TEST(DISABLED_Killing, TheLastCheckpointIsWhole) {
    expect_sample_in("checkpoint", MPI_COMM_WORLD);
    EXPECT_TRUE(Sample{MPI_COMM_WORLD}.region.save("checkpoint"));
}

}  // namespace
}  // namespace weft::test
