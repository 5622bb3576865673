#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Terms : public WorldTest {
protected:
    /// Entity i has Position if bit 0 of i is set, then Health, Frozen and Enemy.
    void spawn_combinations(std::size_t count = 16) {
        all = spawn_bare(count);
        for (const Entity e : all) {
            const std::uint32_t i = e.index();
            if ((i & 1U) != 0) world.set(e, Position{static_cast<float>(i), 0});
            if ((i & 2U) != 0) world.set(e, Health{static_cast<int>(i)});
            if ((i & 4U) != 0) world.add<Frozen>(e);
            if ((i & 8U) != 0) world.add<Enemy>(e);
        }
    }
    Entities numbered(std::initializer_list<std::size_t> numbers) const {
        Entities entities;
        for (const std::size_t i : numbers) entities.push_back(all[i]);
        return entities;
    }
    Entities all;
};

TEST_F(Terms, CombineAndRepeat) {
    spawn_combinations();
    EXPECT_EQ(matches(world.query<>()), all);
    EXPECT_EQ(matches(world.query<Position, const Health>()), numbered({3, 7, 11, 15}));
    EXPECT_EQ(matches(world.query<>().with<Frozen>().with<Enemy, Health>()), numbered({14, 15}));
    EXPECT_EQ(matches(world.query<>().without<Frozen, Enemy>().without<Health>()),
              numbered({0, 1}));
    EXPECT_EQ(
        matches(
            world.query<>().any_of<Position, Health>().any_of<Frozen, Enemy>().without<Health>()),
        numbered({5, 9, 13}));
    EXPECT_EQ(
        matches(world.query<>().any_of({id_of<Frozen>(world), id_of<Paged>(world)}).with<Enemy>()),
        numbered({12, 13, 14, 15}));
    EXPECT_TRUE(world.query<>().with<Frozen>().without<Frozen>().empty());
    EXPECT_EQ((world.query<>().with<Frozen, Frozen>().count()), 8U);
}

TEST_F(Terms, AreAddedToACopyOfTheQuery) {
    spawn_combinations();
    auto frozen = world.query<>().with<Frozen>();
    auto enemies = frozen.with<Enemy>();
    EXPECT_EQ(frozen.count(), 8U);
    EXPECT_EQ(enemies.count(), 4U);
}

TEST_F(Terms, GiveTheSameMatchesInEveryKindOfLoop) {
    spawn_combinations(2 * page_size + 100);
    auto query = world.query<Position, const Health*>().without<Frozen>();
    Entities order;
    query.collect(order);
    ASSERT_EQ(order.size(), query.count());
    EXPECT_EQ(query.first(), order[0]);
    EXPECT_TRUE(query.contains(all[1]) && !query.contains(all[5]) && !query.contains(Entity{}));

    Entities seen;
    const auto visit = [&](Entity e, Position& p, const Health* h) {
        ASSERT_TRUE(&p == world.find<Position>(e) && h == world.find<Health>(e)) << e;
        seen.push_back(e);
    };
    query.each(visit);
    EXPECT_EQ(std::exchange(seen, {}), order);
    for (auto [e, p, h] : world.query<Position, const Health*>().without<Frozen>()) visit(e, p, h);
    EXPECT_EQ(std::exchange(seen, {}), order);
    query.spans([&](std::span<const Entity> e, std::span<Position> p, std::span<const Health> h) {
        ASSERT_TRUE(!e.empty() && p.size() == e.size() && (h.empty() || h.size() == e.size()));
        for (std::size_t i = 0; i < e.size(); ++i) visit(e[i], p[i], h.empty() ? nullptr : &h[i]);
    });
    EXPECT_EQ(std::exchange(seen, {}), order);
    auto raw = world.query<>().writes(id_of<Position>(world)).reads_optional(id_of<Health>(world));
    raw.without<Frozen>().each_raw([&](Entity e, std::span<void* const> values) {
        visit(e, *static_cast<Position*>(values[0]), static_cast<const Health*>(values[1]));
    });
    EXPECT_EQ(seen, order);

    query.without<Position>().collect(order);
    EXPECT_TRUE(order.empty());
    EXPECT_EQ(query.without<Position>().first(), Entity{});
}

TEST_F(Terms, MixLayouts) {
    for (int i = 0; i < 300; ++i) {
        const Entity e = world.spawn(make<Paged>(i), make<Sparse>(i));
        if (i % 3 == 0) world.set(e, make<SparseOwning>(i));
    }
    int total = 0;
    world.query<const Paged, Sparse, SparseOwning*>().each([&](const Paged& p, Sparse& s,
                                                               SparseOwning* o) {
        total +=
            p.value == s.value && (o == nullptr ? p.value % 3 != 0 : o->value == p.value) ? 1 : 0;
    });
    EXPECT_EQ(total, 300);
}

TEST_F(Terms, ThatAreAllOptionalMatchEveryEntity) {
    spawn_combinations();
    int present = 0;
    int absent = 0;
    world.query<const Health*, const Paged*>().each([&](const Health* h, const Paged* p) {
        ++(h != nullptr && p == nullptr ? present : absent);
    });
    EXPECT_TRUE(present == 8 && absent == 8);
}

TEST_F(Terms, NameDisabledAndPrefabToSeeThem) {
    const Entity plain = world.spawn(Health{});
    const Entity disabled = world.spawn(Health{}, Disabled{});
    const Entity prefab = world.spawn(Health{3}, Prefab{});
    const Entity both = world.spawn(Health{}, Prefab{}, Disabled{});
    auto query = world.query<>().with<Health>();
    EXPECT_EQ(matches(world.query<>()), Entities{plain});
    EXPECT_EQ(matches(query.with<Disabled>()), Entities{disabled});
    EXPECT_EQ(matches(query.with(id_of<Prefab>(world))), Entities{prefab});
    EXPECT_EQ(matches(query.with<Prefab, Disabled>()), Entities{both});
    EXPECT_EQ(matches(query.any_of<Health, Disabled>()), (Entities{plain, disabled}));
    EXPECT_FALSE(query.contains(disabled));
    EXPECT_EQ(world.get<Health>(prefab).hp, 3);
    EXPECT_EQ(world.size(), 4U);
    world.remove<Disabled>(disabled);
    EXPECT_TRUE(query.contains(disabled));
}

TEST_F(Terms, LeaveOutComponentTypesThatHoldSomething) {
    const Entity type = world.component<Health>().id();
    world.add<Frozen>(type);
    world.add<Likes>(type, type);
    EXPECT_TRUE(world.has<Frozen>(type));
    EXPECT_TRUE(world.query<>().with<Frozen>().empty() &&
                world.query<>().with<Likes>(type).empty());
    EXPECT_FALSE(world.query<>().with<Frozen>().contains(type));
}

TEST_F(Terms, OfAStoredQueryFindWhatCameLater) {
    const Entity tag = world.spawn();
    auto query = world.query<const Health>().with(tag).without<Enemy>();
    auto without_tag = world.query<const Health>().without(tag);
    EXPECT_TRUE(query.empty());
    const Entity e = world.spawn(Health{});
    world.add(e, tag);
    world.compact();
    EXPECT_EQ(matches(query), Entities{e});

    world.destroy(tag);
    world.add(e, world.spawn());
    EXPECT_TRUE(query.empty());
    EXPECT_EQ(matches(without_tag), Entities{e});
}

TEST_F(Terms, OfAConstWorldRegisterNoType) {
    const Entity e = world.spawn(Health{});
    const World& reader = world;
    const std::size_t known = world.components().size();
    auto query = reader.query<const Position>();
    EXPECT_TRUE(query.empty() && !reader.has<Position>(e) && !reader.has<Likes>(e, any));
    EXPECT_TRUE(reader.find<Position>(e) == nullptr && !reader.has_resource<Position>());
    EXPECT_EQ(matches(reader.query<const Velocity*>().without<Frozen>()), Entities{e});
    EXPECT_ERROR(absent, reader.get<Position>(e));
    EXPECT_EQ(world.components().size(), known);

    world.set(e, Position{});
    EXPECT_EQ(matches(query), Entities{e});
}

TEST_F(Terms, RefuseIdsThatMakeNoSense) {
    const Entity e = world.spawn();
    EXPECT_ERROR(invalid_id, world.query<>().reads(pair(any, e)));
    EXPECT_ERROR(invalid_id, world.query<>().changed(pair(any, e)));
    EXPECT_ERROR(invalid_id, world.query<>().with(Id{}));
    EXPECT_ERROR(invalid_id, world.query<>().without<Likes>(Entity{}));
    EXPECT_ERROR(invalid_argument, world.query<>().any_of(std::span<const Id>{}));
    EXPECT_ERROR(invalid_argument, world.query<>().changed<Health>().watch());
    EXPECT_ERROR(unsupported, std::as_const(world).query<>().changed<Health>());
    EXPECT_ERROR(unsupported, std::as_const(world).query<>().destroy_all());
}

TEST_F(Terms, FindScatteredMatchesInALargeWorld) {
    // More than 64 pages, and more than 64 times 64 words, to cross every level of summary.
    const Entities crowd = spawn_bare(70 * page_size);
    Entities rare;
    for (const std::size_t i : {0U, 63U, 64U, 1039U, 4095U, 4096U, 65'535U, 65'536U, 71'679U}) {
        rare.push_back(crowd[i]);
    }
    world.query<>().add_all<Enemy>();
    for (const Entity e : rare) {
        world.add<Frozen>(e);
        world.remove<Enemy>(e);
    }
    EXPECT_EQ(matches(world.query<>().with<Frozen>()), rare);
    EXPECT_EQ(matches(world.query<>().without<Enemy>()), rare);
    EXPECT_EQ((world.query<>().any_of<Enemy, Frozen>().count()), crowd.size());
}

using Spans = WorldTest;

TEST_F(Spans, AreAsLongAsThePagesAllow) {
    Entities all(3 * page_size);
    world.spawn_n(std::span{all}, Health{1});
    world.compact();
    std::vector<std::size_t> lengths;
    auto query = world.query<Health>().without<Frozen>();
    const auto measure = [&](std::span<Health> run) { lengths.push_back(run.size()); };
    query.spans(measure);
    EXPECT_EQ(std::exchange(lengths, {}), std::vector<std::size_t>(3, page_size));

    query.collect(all);
    world.add<Frozen>(all[100]);
    world.add<Frozen>(all[2 * page_size - 1]);
    query.spans(measure);
    EXPECT_EQ(lengths, (std::vector<std::size_t>{100, 923, 1023, 1024}));
    const QueryStats stats = query.stats();
    EXPECT_TRUE(stats.matches == all.size() - 2 && stats.runs == 4 && stats.pages == 3);
}

TEST_F(Spans, AllowWritesAndNestedReads) {
    const Entity e = world.spawn(Health{1}, Position{});
    world.query<Health>().spans([&](std::span<Health> run) {
        run[0].hp += static_cast<int>(world.query<const Health>().count());
        world.set(e, Position{3, 3});
    });
    EXPECT_TRUE(world.get<Health>(e).hp == 2 && world.get<Position>(e).x == 3);
}

TEST_F(Spans, UnlockTheWorldWhenTheCallbackThrows) {
    const Entity e = world.spawn(Health{1});
    EXPECT_TRUE(
        throws([&] { world.query<Health>().spans([](std::span<Health>) { throw Thrown{}; }); }));
    EXPECT_TRUE(world.destroy(e));
}

}  // namespace
}  // namespace weft::test
