// These values are larger than a stack, so a copy of one there would crash.

#include "schedule/common.hpp"

namespace schedule_test {

struct Terrain {
    int height = 1;
    char cells[12 << 20]{};
};

}  // namespace schedule_test

template <> inline constexpr weft::Layout weft::layout_of<schedule_test::Terrain> = Layout::sparse;

namespace schedule_test {
namespace {

struct LargeValues : testing::Test {
    World world;
    std::unique_ptr<Terrain> terrain = std::make_unique<Terrain>();
};

TEST_F(LargeValues, GoThroughEveryCommand) {
    Commands commands{world};
    const auto heights = [&] {
        commands.apply();
        int sum = 0;
        world.query<const Terrain>().each([&](const Terrain& held) { sum += held.height; });
        world.remove_all<Terrain>();
        return sum;
    };
    commands.spawn(*terrain);
    commands.spawn_in(world.pool("maps"), Position{}, *terrain);
    EXPECT_EQ(heights(), 2);
    commands.spawn_n(2, *terrain);
    commands.instantiate(world.spawn(), *terrain);
    EXPECT_EQ(heights(), 3);
    commands.set<Terrain>(world.spawn(), *terrain);
    commands.add(world.spawn(), *terrain);
    commands.add<Terrain>(world.spawn());
    EXPECT_EQ(heights(), 3);
    commands.emplace<Terrain>(world.spawn(), 5);
    commands.update<Terrain>(world.spawn(), [](Terrain& fresh) { fresh.height += 10; });
    EXPECT_EQ(heights(), 16);
}

TEST_F(LargeValues, GoAsEventsWithRoomForFew) {
    Schedule schedule{world};
    int sum = 0;
    schedule.run(phase::input, "send", [&](Outbox<Terrain> out) { out.send(*terrain); });
    schedule.run(phase::input, "read", [&](Inbox<Terrain> maps) {
        for (const Terrain& map : maps) sum += map.height;
    });
    weft::send<Terrain>(world, *terrain);
    schedule.step(1);
    EXPECT_EQ(sum, 2);
    EXPECT_LT(world.stats().bytes, 4 * sizeof(Terrain));
}

}  // namespace
}  // namespace schedule_test
