#include <optional>
#include <set>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class QueryMutation : public KindTest {
protected:
    /// Runs the scene in both kinds of loop, each time on `count` new holders in `order`. The body
    /// gets its entity's position in that order. Checks the rules that hold for any body.
    void run(std::size_t count, Callback<std::size_t> body) {
        for (const Loop loop : {Loop::each, Loop::range_for}) {
            restart({});
            spawn_numbered(count);
            world.compact();
            holders().collect(order);
            std::vector<std::size_t> position(count + 2);
            for (std::size_t i = 0; i < count; ++i) position[order[i].index()] = i;
            std::vector<bool> visited(count);
            access.loop(world, id, loop, [&](Entity e, int value) {
                ASSERT_TRUE(e.index() < position.size() && order[position[e.index()]] == e) << e;
                const std::size_t at = position[e.index()];
                ASSERT_TRUE(holders().contains(e) && value == read(e) && !visited[at]) << e;
                visited[at] = true;
                body(at);
            });
            for (std::size_t i = 0; i < count; ++i) ASSERT_TRUE(visited[i] || !has(order[i])) << i;
            world.validate();
        }
    }
    Entities order;
};
WEFT_KIND_SUITE(QueryMutation);

TEST_P(QueryMutation, SkipsEntitiesDestroyedAheadOfTheCursor) {
    run(200, [&](std::size_t at) {
        ASSERT_EQ(at % 2, 0U);
        world.destroy(order[at + 1]);
        if (at >= 2) world.destroy(order[at - 2]);
    });
}

TEST_P(QueryMutation, SkipsEntitiesSpawnedIntoFreedSlots) {
    run(150, [&](std::size_t at) {
        world.destroy(order[149 - at]);
        spawn();
        set(world.spawn(), 1);
    });
}

TEST_P(QueryMutation, VisitsOnceAnEntityThatLosesAndRegainsTheId) {
    run(70, [&](std::size_t at) {
        remove(order[at]);
        set(order[at], -1);
        if (at > 0 && remove(order[at - 1])) add(order[at - 1]);
    });
}

TEST_P(QueryMutation, SeesChangesAtTheEdgesOfWordsAndPages) {
    run(page_size + 70, [&](std::size_t at) {
        if (at == 62 || at == 1022) world.destroy(order[at + 1]);
        if (at == 64 || at == 1024) remove(order[at]);
        if (at == 127) remove(order[128]);
        if (at == 191) world.clear(order[192]);
        if (at == 300) set(order[301], -5);
    });
}

TEST_P(QueryMutation, SurvivesThePageBeingEmptiedAndReused) {
    run(page_size + 70, [&](std::size_t at) {
        if (at != 63) return;
        for (std::size_t i = 0; i < page_size; ++i) world.destroy(order[i]);
        world.spawn_n(40, Position{});
        spawn_numbered(100);
    });
}

TEST_P(QueryMutation, SurvivesTheIdBecomingCommonOrRare) {
    run(250, [&](std::size_t at) {
        if (at == 10) spawn_numbered(page_size);
    });
    run(300, [&](std::size_t at) { remove(order[at]); });
}

TEST_P(QueryMutation, EndsAfterABatchRemovesTheRest) {
    run(100, [&](std::size_t) { world.remove_all(id); });
    run(100, [&](std::size_t) { holders().destroy_all(); });
}

TEST_P(QueryMutation, EndsWhenTheIdItselfIsDestroyed) {
    const Entity part = id.is_pair() ? id.target() : id.entity();
    if (part.index() >= 0xF0000000 && !std::string{GetParam().name}.starts_with("Defined")) return;
    run(100, [&](std::size_t) { world.destroy(part); });
}

TEST_P(QueryMutation, SkipsEntitiesDisabledAheadOfTheCursor) {
    const Entities all = spawn_numbered(10);
    int visits = 0;
    access.loop(world, id, Loop::each, [&](Entity, int) {
        ++visits;
        for (const Entity e : all) world.add<Disabled>(e);
    });
    EXPECT_EQ(visits, 1);
}

TEST_P(QueryMutation, NestsAndLetsAnInnerLoopSeeEarlierSpawns) {
    spawn_numbered(3);
    std::vector<int> counts;
    Query<> query = holders();
    query.each([&](Entity) {
        spawn();
        counts.push_back(0);
        query.each([&](Entity) { ++counts.back(); });
    });
    EXPECT_EQ(counts, (std::vector<int>{4, 5, 6}));
}

TEST_P(QueryMutation, WritesThroughMutableTerms) {
    if (is_tag()) return;
    const Entities all = spawn_numbered(page_size + 10);
    remove(all[64]);
    access.increment_all(world, id);
    for (std::size_t i = 0; i < all.size(); ++i)
        ASSERT_TRUE(i == 64 || read(all[i]) == static_cast<int>(i) + 1);
}

TEST_P(QueryMutation, IsRefusedInsideSpans) {
    const Entity holder = spawn();
    const Entity bare = world.spawn(Health{});
    world.query<Health>().spans([&](std::span<Health>) {
        EXPECT_ERROR(locked, spawn());
        EXPECT_ERROR(locked, world.spawn());
        EXPECT_ERROR(locked, world.spawn_n(2));
        EXPECT_ERROR(locked, add(bare));
        EXPECT_ERROR(locked, set(bare, 1));
        EXPECT_ERROR(locked, remove(holder));
        EXPECT_ERROR(locked, world.clear(holder));
        EXPECT_ERROR(locked, world.destroy(holder));
        EXPECT_ERROR(locked, world.remove_all(id));
        EXPECT_ERROR(locked, world.query<>().add_all(id));
        EXPECT_ERROR(locked, holders().destroy_all());
    });
    EXPECT_EQ(matches(holders()), Entities{holder});
    EXPECT_EQ(population(), 2U);
}

using Loops = WorldTest;

TEST_F(Loops, CanBeAbandoned) {
    world.spawn_n(100, Health{});
    auto query = world.query<Health>();
    for (auto [e, health] : query) {
        if (world.destroy(e)) break;
    }
    EXPECT_TRUE(throws([&] { query.each([](Health&) { throw Thrown{}; }); }));
    world.compact();
    EXPECT_EQ(query.count(), 99U);
}

TEST_F(Loops, MayEndInAnyOrder) {
    world.spawn_n(10, Health{});
    auto query = world.query<Health>();
    using Iterator = decltype(query.begin());
    auto* first = new Iterator(query.begin());
    int visits = 0;
    for (auto [e, health] : query) {
        delete std::exchange(first, nullptr);
        world.spawn(Health{});
        visits += world.alive(e) ? 1 : 0;
    }
    EXPECT_EQ(visits, 10);
    world.compact();
}

TEST_F(Loops, SeeOptionalValuesComeAndGo) {
    Entities all(100);
    world.spawn_n(std::span{all}, Position{});
    const auto visit = [&](Entity e, const Health* health) {
        ASSERT_EQ(health, world.find<Health>(e));
        const Entity next = all[(e.index() + 1) % all.size()];
        world.remove<Health>(e);
        if (e.index() % 3 != 0) world.set(next, Health{});
    };
    auto query = world.query<const Health*>();
    query.each(visit);
    for (auto [e, health] : query) visit(e, health);
}

TEST_F(Loops, NoticeAChangeMadeThroughAByteArray) {
    struct Bytes {
        std::array<unsigned char, 4> bytes;
    };
    Entities all(200);
    world.spawn_n(std::span{all}, Bytes{});
    int visits = 0;
    world.query<Bytes>().each([&](Entity e, Bytes& value) {
        value.bytes[0] = 1;
        world.add<Disabled>(all[e.index() ^ 1U]);
        ++visits;
    });
    EXPECT_EQ(visits, 100);
}

}  // namespace
}  // namespace weft::test
