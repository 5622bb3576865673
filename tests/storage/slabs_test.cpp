#include <algorithm>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Slabs : public WorldTest {
protected:
    /// Two kinds in turn, so that their pages alternate. Each Health is its entity's index.
    Entities spawn_two_kinds(std::size_t count) {
        Entities all;
        for (std::size_t i = 0; i < count; ++i) {
            all.push_back(i % 2 == 0 ? world.spawn(Health{}) : world.spawn(Health{}, Position{}));
            world.set(all.back(), Health{static_cast<int>(all.back().index())});
        }
        return all;
    }
    void expect_own_values() {
        world.query<const Health>().each([](Entity e, const Health& health) {
            ASSERT_EQ(health.hp, static_cast<int>(e.index()));
        });
    }
    std::size_t health_bytes() {
        const Entity id = world.component<Health>().id();
        const WorldStats stats = world.stats();
        return std::ranges::find(stats.components, id, &ComponentStats::id)->bytes;
    }
};

TEST_F(Slabs, HoldAtMostHalfAsMuchAgainAsIsInUse) {
    for (std::size_t pages = 1; pages <= 40; ++pages) {
        world.spawn_n(page_size, Health{});
        EXPECT_LE(health_bytes(), 2000 + pages * (page_size * sizeof(Health) + 256) * 3 / 2);
    }
}

TEST_F(Slabs, AreFilledByAPopulationThatIsAPowerOfTwo) {
    for (std::size_t i = 0; i < 32 * page_size; ++i) world.spawn(Health{});
    EXPECT_LE(health_bytes(), 2000 + 33 * (page_size * sizeof(Health) + 256));
}

TEST_F(Slabs, AreGivenBackByCompactWhicheverPagesSurvive) {
    const Entities all = spawn_two_kinds(32 * page_size);
    const std::size_t before = health_bytes();
    for (const Entity e : all) world.destroy(e);
    // Each pool takes a page, and those that survive have their blocks in different slabs.
    Entities kept;
    for (int i = 0; i < 32; ++i)
        kept.push_back(world.spawn_in(world.pool(std::to_string(i)), Health{}));
    for (std::size_t i = 0; i < kept.size(); ++i) {
        world.set(kept[i], Health{static_cast<int>(kept[i].index())});
        if (i % 8 != 7) world.destroy(kept[i]);
    }
    world.compact();
    EXPECT_LT(health_bytes(), before / 6);
    EXPECT_EQ(world.query<const Health>().count(), 4U);
    expect_own_values();
}

TEST_F(Slabs, KeepEveryValueWhenCompactRearrangesThem) {
    Random random;
    for (int round = 0; round < 3; ++round) {
        for (const Entity e : spawn_two_kinds(10 * page_size)) {
            if (random.below(3) == 0) world.destroy(e);
        }
        const std::size_t count = world.size();
        world.compact();
        world.validate();
        EXPECT_EQ(world.query<const Health>().count(), count);
        expect_own_values();
    }
}

}  // namespace
}  // namespace weft::test
