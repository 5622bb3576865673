// Loops take their matches in runs and words, many pages at a time. These tests hold every kind of
// loop against a plain list, over patterns that end runs at the awkward places.

#include <algorithm>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Segments : public WorldTest, public testing::WithParamInterface<std::size_t> {
protected:
    /// Entities with Health, of which alternate stretches of up to the parameter's length are
    /// Enemy.
    void SetUp() override {
        all.resize(GetParam() > page_size ? 70 * page_size : 12 * page_size);
        world.spawn_n(std::span{all}, Health{});
        for (std::size_t at = 0; at < all.size(); at += 1 + random.below(GetParam())) {
            const std::size_t end = std::min(all.size(), at + 1 + random.below(GetParam()));
            for (; at < end; ++at) {
                world.add<Enemy>(all[at]);
                expected.push_back(all[at]);
            }
        }
    }
    Query<Health> enemies() { return world.query<Health>().with<Enemy>().without<Frozen>(); }

    /// Runs both kinds of loop on equal worlds. `body` returns an entity that it has taken out of
    /// the query, or null.
    template <class Body> void expect_visits(Body body) {
        Snapshot start;
        capture(world, start);
        for (const Loop loop : {Loop::each, Loop::range_for}) {
            restore(world, start);
            std::vector<bool> gone(all.size());
            auto next = expected.begin();
            const auto skip_gone = [&] {
                while (next != expected.end() && gone[next->index()]) ++next;
            };
            const auto visit = [&](Entity e, Health& health) {
                ASSERT_TRUE(next != expected.end() && e == *next++) << e;
                ASSERT_EQ(&health, world.find<Health>(e));
                if (const Entity taken = body(e)) gone[taken.index()] = true;
                skip_gone();
            };
            if (loop == Loop::each) {
                enemies().each(visit);
            } else {
                for (auto [e, health] : enemies()) visit(e, health);
            }
            EXPECT_TRUE(next == expected.end());
        }
    }

    Random random;
    Entities all;
    Entities expected;
};
INSTANTIATE_TEST_SUITE_P(, Segments, testing::Values(1, 9, 100, 700, 9000));

TEST_P(Segments, AreCountedAndCollected) {
    Entities collected;
    enemies().collect(collected);
    EXPECT_TRUE(collected == expected);
    EXPECT_EQ(enemies().count(), expected.size());
}

TEST_P(Segments, MergeIntoTheLongestSpans) {
    Entities seen;
    std::size_t runs = 0;
    enemies().spans([&](std::span<const Entity> entities, std::span<Health> values) {
        ASSERT_EQ(values.data(), world.find<Health>(entities.front()));
        seen.insert(seen.end(), entities.begin(), entities.end());
        ++runs;
    });
    EXPECT_TRUE(seen == expected);
    EXPECT_EQ(runs, enemies().stats().runs);
}

TEST_P(Segments, GoOnAfterAnEntityChangesItself) {
    expect_visits([&](Entity e) {
        const std::size_t choice = random.below(8);
        if (choice < 3) world.remove<Enemy>(e);
        if (choice % 3 == 0) world.add<Frozen>(e);
        if (choice == 2 || choice == 4) world.destroy(e);
        if (choice == 4) world.spawn(Health{}, Enemy{});
        return Entity{};
    });
}

TEST_P(Segments, AreMatchedAgainAfterAnotherEntityChangesToo) {
    expect_visits([&](Entity e) {
        const std::size_t choice = random.below(40);
        const std::size_t ahead = e.index() + 1 + random.below(choice < 2 ? 3 : 3 * page_size);
        if (choice >= 4 || ahead >= all.size()) return Entity{};
        if (choice % 2 == 0) world.add<Frozen>(e);
        world.remove<Enemy>(all[ahead]);
        if (choice % 2 == 1) world.add<Frozen>(e);
        return all[ahead];
    });
}

}  // namespace
}  // namespace weft::test
