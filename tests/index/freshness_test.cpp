#include "index/audit.hpp"

namespace weft::test {
namespace {

struct IndexFreshness : testing::Test {
    IndexFreshness() { EXPECT_TRUE(audit.is_right()); }
    World world;
    Random random;
    Entities entities = scatter(world, random, 1500);
    Audit audit{world};
};

TEST_F(IndexFreshness, SeesEveryWayOfWritingOneValue) {
    const Id id = world.component<Position>().id();
    const Position raw{104, 0};
    world.set(entities[0], Position{100, 0});
    world.get_mut<Position>(entities[1]).x = 101;
    world.ensure<Position>(entities[2]).x = 102;
    static_cast<Position*>(world.get_mut_raw(entities[3], id))->x = 103;
    world.set_raw(entities[4], id, &raw);
    Commands commands{world};
    commands.set(entities[5], Position{105, 0});
    commands.apply();
    EXPECT_EQ(listed(audit.in_order.from(100)), Entities(entities.begin(), entities.begin() + 6));
    EXPECT_TRUE(audit.is_right());
}

TEST_F(IndexFreshness, SeesLoopsAndBatches) {
    world.query<Position>().each([](Position& at) { at.x += 1; });
    EXPECT_TRUE(audit.is_right());
    world.query<Position>().spans([](std::span<Position> run) { run[0].x = 200; });
    EXPECT_TRUE(audit.is_right());
    for (auto [entity, at] : world.query<Position*>()) {
        at->x = 300;
        if (entity == entities[70]) break;
    }
    EXPECT_TRUE(audit.is_right());
    for (std::size_t i = 0; i < entities.size(); i += 3) world.add<Enemy>(entities[i]);
    world.query<>().with<Enemy>().set_all(Position{1, 1});
    EXPECT_TRUE(audit.is_right());
    world.query<>().with<Enemy>().remove_all<Position>();
    EXPECT_TRUE(audit.is_right());
    world.spawn_n(300, Position{2, 2});
    EXPECT_TRUE(audit.is_right());
    world.query<>().without<Enemy>().destroy_all();
    EXPECT_EQ(audit.by_x.size(), 0U);
    EXPECT_TRUE(audit.is_right());
}

TEST_F(IndexFreshness, SeesWritesInTheMiddleOfTheirLoop) {
    float next = 1000;
    const auto write = [&](Entity entity, Position& at) {
        EXPECT_EQ(audit.by_x.find(++next), Entity{});
        at.x = next;
        EXPECT_EQ(audit.by_x.find(next), entity);
        EXPECT_EQ(audit.in_order.last(), entity);
    };
    world.query<Position>().each(write);
    weft::sorted(world.query<Position>(), &Position::y).each(write);
    world.query<Position>().spans(
        [&](std::span<const Entity> run, std::span<Position> at) { write(run.back(), at.back()); });
    EXPECT_TRUE(audit.is_right());
}

TEST_F(IndexFreshness, AgreesWithQueriesInsideListeners) {
    int calls = 0;
    const auto listener = [&](Entity /*entity*/) { calls += audit.is_right() ? 1 : 1000; };
    world.component<Position>().on_add(listener);
    world.component<Position>().on_change(listener);
    world.component<Position>().on_remove(listener);
    const Entity entity = world.spawn(Position{1, 2});
    world.set(entity, Position{3, 4});
    world.destroy(entity);
    EXPECT_EQ(calls, 3);
    EXPECT_TRUE(audit.is_right());
}

TEST_F(IndexFreshness, LeavesOutWhatIsHidden) {
    world.add<ChildOf>(entities[2], entities[1]);
    world.add<Disabled>(entities[0]);
    world.add<Prefab>(entities[1]);
    EXPECT_EQ(audit.by_x.size(), entities.size() - 3);
    world.set(entities[2], Position{77, 0});
    EXPECT_TRUE(audit.is_right());
    const Entity copy = world.instantiate(entities[1]);
    EXPECT_EQ(listed(audit.by_x.all(77)), listed(world.children(copy)));
    world.remove<ChildOf>(entities[2], entities[1]);
    world.remove<Disabled>(entities[0]);
    EXPECT_EQ(audit.by_x.find(77), entities[2]);
    EXPECT_TRUE(audit.is_right());
}

TEST_F(IndexFreshness, FollowsCompactionAndClearing) {
    const Entities crowd = scatter(world, random, 40'000);
    const Entity last = world.spawn(Position{500, 0}, Velocity{});
    EXPECT_EQ(audit.by_x.find(500), last);
    EXPECT_EQ(audit.space.nearest({500, 0}), last);
    for (const Entity entity : crowd) world.destroy(entity);
    for (std::size_t i = 0; i < entities.size(); i += 2) world.add<Velocity>(entities[i]);
    world.compact(100);
    EXPECT_TRUE(audit.is_right());
    world.compact();
    EXPECT_TRUE(audit.is_right());
    world.clear();
    EXPECT_EQ(audit.in_order.first(), Entity{});
    EXPECT_TRUE(audit.is_right());
}

TEST_F(IndexFreshness, FollowsRestoresAndRewinds) {
    Snapshot start;
    capture(world, start);
    History history{world, 8};
    for (int round = 0; round < 24; ++round) {
        history.capture();
        const Entity entity = entities[random.below(entities.size())];
        if (world.alive(entity)) {
            if (round % 4 == 0) world.destroy(entity);
            if (round % 4 == 1) world.add<Disabled>(entity);
            if (round % 4 >= 2) world.set(entity, somewhere(random));
        }
        if (round % 5 == 0) world.spawn(somewhere(random));
        ASSERT_TRUE(audit.is_right());
        if (round % 3 != 2) continue;
        history.rewind(1);
        ASSERT_TRUE(audit.is_right());
    }
    restore(world, start);
    EXPECT_TRUE(audit.is_right());
}

int keys_read = 0;
float counted_x(const Position& at) {
    ++keys_read;
    return at.x;
}

TEST_F(IndexFreshness, ReadsOnlyWhatChanged) {
    const Index<counted_x> hashed{world};
    const OrderedIndex<counted_x> ordered{world};
    const SpatialIndex<counted_x, &Position::y> space{world, 4};
    const auto in_order = weft::sorted(world.query<>(), counted_x);
    const auto reads = [&] {
        keys_read = 0;
        EXPECT_EQ(hashed.size() + ordered.size(), 2 * space.size());
        in_order.each([] {});
        return keys_read;
    };
    EXPECT_GE(reads(), 4 * 1500);
    EXPECT_EQ(reads(), 0);
    for (std::size_t i = 0; i < 5; ++i) world.set(entities[i * 100], somewhere(random));
    world.destroy(entities[1]);
    world.spawn(Velocity{});
    EXPECT_EQ(reads(), 4 * 5);
}

TEST_F(IndexFreshness, IsASystemsParameterAndARead) {
    using ByX = Index<&Position::x>;
    Schedule schedule{world};
    schedule.each(phase::gameplay, "move", [](Position& at) { at.x += 1000; });
    Entity seen;
    schedule
        .run(phase::gameplay, "find",
             [&](const ByX& by_x, const SpatialIndex<&Position::x, &Position::y>& space) {
                 seen = by_x.find(1077);
                 EXPECT_EQ(listed(space.within({1000, 0}, 20)),
                           listed(audit.space.within({1000, 0}, 20)));
             })
        .run_if([](const ByX& by_x) { return by_x.contains(1077); });
    const Entity entity = world.spawn(Position{77, 0});
    schedule.step(1);
    EXPECT_EQ(seen, entity);

    Schedule racy{world};
    EXPECT_THROW(
        {
            racy.each(phase::gameplay, "flock", [](Position&, const ByX&) {}).parallel();
            racy.step(1);
        },
        Error);
}

TEST_F(IndexFreshness, CannotBeMadeInsideALoop) {
    for ([[maybe_unused]] auto row : world.query<Position>()) {
        EXPECT_ERROR(locked, Index<&Position::y>{world});
        break;
    }
}

}  // namespace
}  // namespace weft::test
