#include <set>
#include <sstream>
#include <type_traits>
#include <unordered_set>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Handles = WorldTest;

static_assert(sizeof(Entity) == 8 && std::is_trivially_copyable_v<Entity>);
static_assert(Entity{1, 9} < Entity{2, 1} && Entity{2, 1} < Entity{2, 2});
static_assert(Entity::from_bits(Entity{812, 3}.bits()) == Entity{812, 3});
static_assert(!Entity{} && Entity{0, 1});
static_assert(pair(Entity{1, 1}, Entity{2, 1}).target() == Entity{2, 1});
static_assert(!Id{Entity{1, 1}}.is_pair() && pair(Entity{1, 1}, Entity{}) != Id{Entity{1, 1}});

TEST_F(Handles, PrintAndHash) {
    std::ostringstream out;
    out << Entity{812, 3} << ' ' << pair(Entity{1, 2}, any) << ' ' << Entity{};
    EXPECT_EQ(out.str(), "812v3 (1v2, *) null");
    const std::unordered_set<Entity> set{{1, 1}, {1, 2}, {2, 1}, {1, 1}};
    EXPECT_EQ(set.size(), 3U);
}

TEST_F(Handles, CountUpAndReuseTheLastFreedIndex) {
    const Entities first = spawn_bare(3);
    EXPECT_EQ(first, (Entities{{0, 1}, {1, 1}, {2, 1}}));
    world.destroy(first[0]);
    world.destroy(first[2]);
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(spawn_bare(3), (Entities{{2, 2}, {0, 2}, {3, 1}}));
    EXPECT_FALSE(world.alive(first[0]));
}

TEST_F(Handles, ThatWereNeverIssuedAreDead) {
    world.destroy(world.spawn(Health{1}));
    // The next generation of a free index is the likeliest to be mistaken for alive.
    for (const Entity e :
         {Entity{}, Entity{0, 2}, Entity{1, 0}, Entity{1, 1}, Entity{5000, 0},
          Entity{0, 0xFFFFFFFF}, Entity{0xEFFFFFFF, 1}, Entity{0xF0001000, 1}, any}) {
        EXPECT_FALSE(world.alive(e) || world.has<Health>(e) || world.destroy(e)) << e;
    }
}

TEST_F(Handles, AreNotShiftedByTheFirstUseOfAType) {
    world.component<Position>();
    world.set_resource(Health{1});
    define_number(world, "Number", Layout::paged);
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(world.query<>().count(), 0U);
    EXPECT_EQ(world.spawn(Velocity{}, Frozen{}), (Entity{0, 1}));
}

TEST_F(Handles, RetireAnIndexAfterItsLastGeneration) {
    WorldOptions options;
    options.max_generation = 3;
    restart(options);
    Entities issued;
    for (int i = 0; i < 7; ++i) {
        issued.push_back(world.spawn(Health{i}));
        if (i % 2 == 0) {
            world.destroy(issued.back());
        } else {
            world.query<Health>().destroy_all();
        }
    }
    EXPECT_EQ(issued, (Entities{{0, 1}, {0, 2}, {0, 3}, {1, 1}, {1, 2}, {1, 3}, {2, 1}}));
    EXPECT_ERROR(index_in_use, world.spawn_at(Entity{0, 1}));
    for (const Entity e : issued) EXPECT_FALSE(world.alive(e));
}

TEST_F(Handles, DoNotWrapAtTheLargestGeneration) {
    const Entity last{0, WorldOptions{}.max_generation};
    world.spawn_at(last);
    world.destroy(last);
    EXPECT_EQ(world.spawn(), (Entity{1, 1}));
    EXPECT_FALSE(world.alive(last) || world.alive(Entity{}));
}

TEST_F(Handles, SpawnAtCreatesExactlyThatHandle) {
    const Entity chosen{2, 7};
    world.spawn_at(chosen, Health{5});
    EXPECT_EQ(world.get<Health>(chosen).hp, 5);
    EXPECT_ERROR(index_in_use, world.spawn_at(chosen));
    EXPECT_ERROR(index_in_use, world.spawn_at(Entity{2, 8}, Owning{}));
    EXPECT_EQ(spawn_bare(3), (Entities{{0, 1}, {1, 1}, {3, 1}}));
}

TEST_F(Handles, SpawnAtTakesAnIndexOutOfTheFreeList) {
    for (const Entity e : spawn_bare(3)) world.destroy(e);
    world.spawn_at(Entity{1, 5});
    EXPECT_EQ(spawn_bare(3), (Entities{{2, 2}, {0, 2}, {3, 1}}));
}

TEST_F(Handles, SpawnAtRefusesWhatCannotBeAnOrdinaryHandle) {
    for (const Entity e : {Entity{}, Entity{4, 0}, Entity{0xF0001000, 1}, any}) {
        EXPECT_THROW(world.spawn_at(e), Error) << e;
    }
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Handles, ADeadHandleDoesNotComeBackAfterSpawnAtAnEarlierOne) {
    world.spawn_at(Entity{0, 2});
    world.destroy(Entity{0, 2});
    world.spawn_at(Entity{0, 1});
    world.destroy(Entity{0, 1});
    world.spawn();
    EXPECT_FALSE(world.alive(Entity{0, 2}));
}

TEST_F(Handles, StayInTheIdRangeUntilItRunsOut) {
    world.destroy(world.spawn());
    world.set_id_range(100, 103);
    EXPECT_EQ(spawn_bare(3), (Entities{{100, 1}, {101, 1}, {102, 1}}));
    EXPECT_ERROR(out_of_indexes, world.spawn(Owning{}));
    EXPECT_ERROR(out_of_indexes, world.spawn_n(2, Owning{}));

    world.spawn_at(Entity{7, 1});
    world.destroy(Entity{7, 1});
    EXPECT_ERROR(out_of_indexes, world.spawn());
    world.destroy(Entity{101, 1});
    EXPECT_EQ(world.spawn(), (Entity{101, 2}));

    world.set_id_range(0, 1);
    EXPECT_EQ(world.spawn(), (Entity{0, 2}));
    EXPECT_ERROR(invalid_argument, world.set_id_range(9, 3));
    EXPECT_ERROR(invalid_argument, world.set_id_range(0xF0000000, 0xFFFFFFFF));
}

TEST_F(Handles, AreNeverIssuedTwiceUnderAMixOfRangesAndChosenHandles) {
    constexpr std::array<std::uint32_t, 3> bases{0, 1000, 2'000'000'000};
    Random random;
    std::set<Entity> issued;
    Entities living;
    for (std::uint32_t step = 1; step <= 3000; ++step) {
        const std::uint32_t base = bases[random.below(3)];
        const Entity chosen{base + static_cast<std::uint32_t>(random.below(200)), step * 10'000};
        const auto same_index = [&](Entity e) { return e.index() == chosen.index(); };
        if (step % 100 == 0) {
            world.set_id_range(base, base + 1500);
            world.validate();
        } else if (step % 2 == 0 && !living.empty()) {
            std::swap(living[random.below(living.size())], living.back());
            ASSERT_TRUE(world.destroy(living.back()));
            living.pop_back();
        } else if (step % 3 == 0 && std::none_of(living.begin(), living.end(), same_index)) {
            world.spawn_at(chosen);
            living.push_back(chosen);
            issued.insert(chosen);
        } else {
            living.push_back(world.spawn());
            ASSERT_TRUE(issued.insert(living.back()).second) << living.back();
        }
    }
    EXPECT_EQ(matches(world.query<>()), sorted(living));
    EXPECT_LT(allocator.bytes(), 1'000'000U);
}

TEST_F(Handles, CostMemoryByTheirNumberNotTheirSize) {
    for (std::uint32_t i = 1; i <= 2000; ++i) world.spawn_at(Entity{i * 1'000'003, 1}, Health{1});
    EXPECT_EQ(world.query<Health>().count(), 2000U);
    EXPECT_LT(allocator.bytes(), 2'000'000U);
}

TEST_F(Handles, ChosenAheadOfTheOthersSurviveBeingOvertaken) {
    const Entity ahead{70'000, 4};
    world.spawn_at(ahead, Health{9});
    world.spawn_n(80'000);
    EXPECT_EQ(world.get<Health>(ahead).hp, 9);
    EXPECT_EQ(world.spawn(), (Entity{80'001, 1}));
}

}  // namespace
}  // namespace weft::test
