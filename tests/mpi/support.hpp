#pragma once

// Every rank runs every test. A test must not return early on some ranks only, so there is no
// ASSERT here.

#include <filesystem>
#include <set>

#include <weft/io.hpp>

#include "mpi/types.hpp"
#include "support/expect.hpp"

namespace weft::test {

using Plane = Partition<&Spot::x, &Spot::y>;

/// The ranks that this one has sent to, and how often it has asked MPI whether it may go on.
extern std::set<int> destinations;
extern std::size_t polls;

int world_rank();
int world_size();
/// As MPI_Barrier(), without spinning.
void meet();

/// The first so many ranks, or null on the others.
class FirstRanks {
public:
    explicit FirstRanks(int count);
    FirstRanks(const FirstRanks&) = delete;
    FirstRanks& operator=(const FirstRanks&) = delete;
    ~FirstRanks();

    MPI_Comm communicator = MPI_COMM_NULL;
};

/// A folder that all ranks share, for the length of a test.
class SharedFolder {
public:
    SharedFolder();
    SharedFolder(const SharedFolder&) = delete;
    SharedFolder& operator=(const SharedFolder&) = delete;
    ~SharedFolder();

    std::filesystem::path path;
};

inline World known_world(const WorldOptions& options = {.strict = true}) {
    World world{options};
    declare_types(world, world_rank() % 2 != 0);
    return world;
}

/// On four ranks, rank n has x from 100 n up to 100 (n + 1).
inline PartitionOptions strip() { return {.max = {400, 50}, .halo = 5}; }

/// Spawns on one rank, and gives all of them the handle.
template <class... Values>
Entity spawn_on(int rank, World& world, const Plane& region, Values... values) {
    return Entity::from_bits(region.sum(region.rank() == rank ? world.spawn(values...).bits() : 0));
}

class FourRanks : public testing::Test {
protected:
    void SetUp() override {
        if (world_size() != 4) GTEST_SKIP() << "It needs four ranks.";
    }
    const int rank = world_rank();
};

class Strip : public FourRanks {
protected:
    template <class... Values> Entity spawn(int on, Values... values) {
        return spawn_on(on, world, region, values...);
    }
    void move(Entity entity, float x) {
        if (region.owns(entity)) world.set(entity, Spot{x, 1});
    }
    /// A digit for each rank, from the first: 1 if the condition holds there.
    std::string where(bool condition) const {
        std::array<int, 4> flags{};
        flags[static_cast<std::size_t>(rank)] = condition ? 1 : 0;
        std::string digits;
        for (const auto flag : region.sum(flags)) digits += std::to_string(flag);
        return digits;
    }
    void expect_same_everywhere(const std::string& text) const {
        const auto hash = std::hash<std::string>{}(text) >> 1U;
        EXPECT_EQ(region.least(hash), region.greatest(hash)) << text;
    }
    /// Expects the next exchange to be the same error on every rank.
    void expect_refusal(ErrorCode code, std::initializer_list<std::string> parts) {
        const std::string message =
            expect_error(__FILE__, __LINE__, code, [&] { region.exchange(); });
        expect_mentions(message, parts);
        expect_same_everywhere(message);
    }
    void TearDown() override { world.validate(); }

    World world = known_world();
    Plane region{world, MPI_COMM_WORLD, strip()};
};

}  // namespace weft::test
