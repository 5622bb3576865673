#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class RareId : public WorldTest {
protected:
    RareId() {
        world.spawn_n(std::span{all}, Position{});
        Random random;
        // Most pages have one holder; some have none, and some several.
        for (int i = 0; i < 260; ++i) world.add<Enemy>(all[random.below(all.size())]);
        for (const Entity e : matches(world.query<>().with<Enemy>())) {
            if (random.below(4) == 0) world.remove<Position>(e);
        }
    }
    Entities expected() {
        Entities found;
        for (const Entity e : all) {
            if (world.has<Enemy, Position>(e)) found.push_back(e);
        }
        return found;
    }

    Entities all = Entities(300 * page_size);
};

TEST_F(RareId, GivesEachHolderThatHasTheOtherTerm) {
    const auto query = world.query<const Position>().with<Enemy>();
    Entities seen;
    query.each([&](Entity e, const Position&) { seen.push_back(e); });
    EXPECT_EQ(seen, expected());
    seen.clear();
    query.spans([&](std::span<const Entity> run, std::span<const Position>) {
        seen.insert(seen.end(), run.begin(), run.end());
    });
    EXPECT_EQ(seen, expected());
    EXPECT_EQ(query.count(), seen.size());
}

TEST_F(RareId, SkipsHoldersThatLoseItAheadOfTheCursor) {
    const Entities holders = expected();
    std::size_t next = 0;
    world.query<const Position>().with<Enemy>().each([&](Entity e, const Position&) {
        ASSERT_EQ(e, holders[next]);
        if (++next < holders.size()) world.remove<Enemy>(holders[next++]);
    });
    EXPECT_EQ(next, holders.size());
}

}  // namespace
}  // namespace weft::test
