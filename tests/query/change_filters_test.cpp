#include <optional>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class ChangeFilter : public KindTest {
protected:
    /// A filter on pairs is a filter on their relation.
    [[nodiscard]] Id filtered() const { return id.is_pair() ? pair(id.relation(), any) : id; }
    Query<> added() { return world.query<>().added(filtered()); }
    Query<> changed() { return world.query<>().changed(filtered()); }
    Query<> removed() { return world.query<>().removed(filtered()); }
};
WEFT_KIND_SUITE(ChangeFilter);

TEST_P(ChangeFilter, FirstSeesEveryHolderThenOnlyNewOnes) {
    const Entities first = spawn_numbered(3);
    Query<> new_ones = added();
    Query<> changed_ones = changed();
    EXPECT_EQ(matches(new_ones), first);
    EXPECT_EQ(matches(changed_ones), first);
    EXPECT_EQ(matches(new_ones), Entities{});

    const Entities later{spawn(), world.spawn()};
    add(later[1]);
    remove(spawn());
    world.destroy(spawn());
    EXPECT_EQ(matches(new_ones), later);
    EXPECT_EQ(matches(changed_ones), later);
}

TEST_P(ChangeFilter, SeesEveryKindOfWriteButNoRead) {
    if (is_tag()) return;
    const Entities all = spawn_numbered(5);
    Query<> new_ones = added();
    Query<> query = changed();
    matches(new_ones);
    matches(query);
    access.loop(world, id, Loop::each, [](Entity, int) {});
    add(all[0]);
    set(all[1], 1);
    access.modified(world, all[2], id);
    has_addresses(world, id) ? access.write(world, all[3], id, 1) : set(all[3], 1);
    EXPECT_EQ(matches(query), (Entities{all[1], all[2], all[3]}));

    access.increment_all(world, id);
    EXPECT_EQ(matches(query), all);
    Query<> everyone = holders();
    set_all(world, everyone, id, 1);
    EXPECT_EQ(matches(query), all);
    EXPECT_EQ(matches(new_ones), Entities{});
}

TEST_P(ChangeFilter, GivesLivingEntitiesThatLostTheId) {
    const Entities all = spawn_numbered(6);
    Query<> query = removed();
    EXPECT_EQ(matches(query), Entities{});
    remove(all[0]);
    world.clear(all[1]);
    remove(all[2]);
    world.destroy(all[2]);
    world.destroy(all[3]);
    remove(spawn());
    const Entities lost = matches(query);
    ASSERT_EQ(lost.size(), 3U);
    EXPECT_EQ(lost, (Entities{all[0], all[1], Entity{all[3].index(), 2}}));
    world.remove_all(id);
    EXPECT_EQ(matches(query), (Entities{all[4], all[5]}));
}

TEST_P(ChangeFilter, IsNotConsumedByCountOrContains) {
    Query<> query = added();
    matches(query);
    const Entity e = spawn();
    EXPECT_TRUE(query.count() == 1 && query.contains(e) && !query.empty() && query.count() == 1);
    EXPECT_EQ(matches(query), Entities{e});
    EXPECT_TRUE(query.count() == 0 && !query.contains(e));
}

TEST_P(ChangeFilter, FollowsEntitiesThroughCompaction) {
    const Entities all = spawn_bare(2 * page_size);
    for (std::size_t i = 0; i < all.size(); i += 2) set(all[i], 1);
    Query<> new_ones = added();
    Query<> lost = removed();
    matches(new_ones);
    matches(lost);
    for (std::size_t i = 0; i < 1000; ++i) world.destroy(all[i]);
    set(all[1501], 1);
    remove(all[1600]);
    EXPECT_GT(world.compact(), 0U);
    EXPECT_EQ(matches(new_ones), Entities{all[1501]});
    EXPECT_EQ(matches(lost), Entities{all[1600]});
}

TEST_P(ChangeFilter, KeepsWhatHappensToAHiddenEntityUntilItShows) {
    const Entity folder = world.spawn();
    const Entities gains{world.spawn(), spawn_child(folder)};
    const Entities loses{spawn(), spawn()};
    const std::array filters{added(), changed(), removed(), added().without<Disabled>()};
    for (const Query<>& filter : filters) matches(filter);

    world.add<Prefab>(loses[1]);
    world.add<Disabled>(loses[0]);
    world.add<Disabled>(gains[0]);
    for (const Entity e : loses) remove(e);
    if (id.relation() == id_of<ChildOf>(world).entity()) world.add<Disabled>(gains[1]);
    world.add<Prefab>(folder);
    for (const Entity e : gains) add(e);
    for (int frame = 0; frame < 2; ++frame) {
        for (const Query<>& filter : filters) EXPECT_EQ(matches(filter), Entities{});
        world.compact();
    }
    world.remove_all<Disabled>();
    world.remove_all<Prefab>();
    EXPECT_EQ(matches(filters[0]), gains);
    EXPECT_EQ(matches(filters[1]), gains);
    EXPECT_EQ(matches(filters[2].without(filtered())), loses);
    EXPECT_EQ(matches(filters[3]), gains);
    EXPECT_EQ(matches(filters[0]), Entities{});
}

using Changes = WorldTest;

TEST_F(Changes, WaitForAnEntityThatIsHiddenDuringThePass) {
    Entities all(4);
    world.spawn_n(std::span{all}, Health{});
    const auto query = world.query<>().changed<Health>();
    query.each([&](Entity e) {
        if (e == all[0]) {
            world.add<Disabled>(all[1]);
            world.add<Disabled>(all[2]);
        } else {
            EXPECT_EQ(e, all[3]);
            world.remove<Disabled>(all[1]);
        }
    });
    EXPECT_EQ(matches(query), Entities{all[1]});
    world.remove<Disabled>(all[2]);
    EXPECT_EQ(matches(query), Entities{all[2]});
}

TEST_F(Changes, OfAHiddenEntityReachASystemAndSurviveARewind) {
    const Entity e = world.spawn(Health{}, Disabled{});
    Schedule schedule{world};
    int seen = 0;
    schedule.each(phase::gameplay, "count", [&](const Health&) { ++seen; }).changed<Health>();
    schedule.step(1);
    History history{world, 2};
    history.capture();
    for (int replay = 1; replay <= 2; ++replay) {
        history.rewind();
        world.remove<Disabled>(e);
        schedule.step(1);
        schedule.step(1);
        EXPECT_EQ(seen, replay);
    }
}

TEST_F(Changes, ReachASlowReaderAndAFastOneOnceEach) {
    Entities all(1500);
    world.spawn_n(std::span{all}, Health{});
    auto fast = world.query<const Health>().changed<Health>();
    auto slow = world.query<const Health>().changed<Health>();
    matches(fast);
    matches(slow);
    Entities since;
    for (std::size_t frame = 1; frame <= 3000; ++frame) {
        since.push_back(all[frame % all.size()]);
        world.get_mut<Health>(since.back()).hp++;
        ASSERT_EQ(matches(fast), Entities{since.back()});
        if (frame % 1000 != 0) continue;
        ASSERT_EQ(matches(slow), sorted(std::exchange(since, {})));
    }
}

TEST_F(Changes, OfAPassAreHiddenFromItAloneAndOnlyWhereItWent) {
    const Entity frozen = world.spawn(Health{}, Frozen{});
    const Entity e = world.spawn(Health{});
    auto writer = world.query<Health>().changed<Health>().without<Frozen>();
    auto reader = world.query<>().changed<Health>();
    EXPECT_EQ(matches(reader), (Entities{frozen, e}));
    writer.each([&](Entity self, Health& health) { world.set(self, Health{health.hp + 1}); });
    EXPECT_EQ(writer.count(), 0U);
    EXPECT_EQ(matches(reader), Entities{e});
}

TEST_F(Changes, AreMarkedByEveryLoopWithAMutableTerm) {
    const Entity e = world.spawn(Health{});
    world.spawn(Health{}, Frozen{});
    auto reader = world.query<>().changed<Health>();
    matches(reader);
    auto writer = world.query<Health>().without<Frozen>();
    for (auto [each, health] : writer) health.hp++;
    EXPECT_EQ(matches(reader), Entities{e});
    writer.spans([](std::span<Health>) {});
    EXPECT_EQ(matches(reader), Entities{e});
    world.query<Health*>().without<Frozen>().each([](Health*) {});
    EXPECT_EQ(matches(reader), Entities{e});
    world.find_mut<Health>(e)->hp++;
    EXPECT_EQ(matches(reader), Entities{e});

    EXPECT_EQ(matches(writer).size(), writer.count());
    EXPECT_EQ(matches(reader), Entities{});
}

TEST_F(Changes, OfSeveralFiltersMustAllHaveHappened) {
    Entities all(3);
    world.spawn_n(std::span{all}, Health{}, Frozen{});
    auto query = world.query<>().changed<Health>().removed<Frozen>();
    matches(query);
    world.modified<Health>(all[0]);
    world.modified<Health>(all[1]);
    world.remove<Frozen>(all[1]);
    world.remove<Frozen>(all[2]);
    EXPECT_EQ(matches(query), Entities{all[1]});
}

TEST_F(Changes, TakeNoMoreMemoryForAReaderThatNeverRuns) {
    auto idle = world.query<>().changed<Health>().removed<Frozen>();
    matches(idle);
    std::size_t bytes = 0;
    for (int frame = 0; frame < 5000; ++frame) {
        if (frame == 100) bytes = allocator.bytes();
        const Entity e = world.spawn(Health{}, Frozen{});
        world.remove<Frozen>(e);
        matches(world.query<>().changed<Health>());
        world.destroy(e);
    }
    EXPECT_EQ(allocator.bytes(), bytes);
}

}  // namespace
}  // namespace weft::test
