// The ways in which a value can be given, and got back.

#include <memory>

#include "support/fixtures.hpp"

namespace weft::test {

// In mutable_get_test.cpp.
void write_through_get(World& world, Entity entity, int hp);

namespace {

using Arguments = WorldTest;

static_assert(std::is_same_v<decltype(std::declval<World&>().get<Health>({})), const Health&>);

TEST_F(Arguments, GetStaysMutableInAFileWithoutTheMacro) {
    const Entity e = world.spawn(Health{1});
    const auto changed = world.query<>().changed<Health>();
    matches(changed);
    write_through_get(world, e, 9);
    EXPECT_EQ(world.get<Health>(e).hp, 9);
    EXPECT_TRUE(changed.empty());
}

template <class T>
concept TakesBracesForATarget = requires(World& world) { world.has<T>(Entity{}, {1, 1}); } ||
                                requires(World& world) { world.remove<T>(Entity{}, {1, 1}); } ||
                                requires(World& world) { world.remove_all<T>({1, 1}); } ||
                                requires(Query<>& query) { query.with<T>({1, 1}); } ||
                                requires(Query<>& query) { query.without<T>({1, 1}); } ||
                                requires(Query<>& query) { query.remove_all<T>({1, 1}); };
static_assert(!TakesBracesForATarget<Position> && !TakesBracesForATarget<Owning>);

TEST_F(Arguments, BracesAreAValueWhereTheyCouldBeOne) {
    const Entities all = spawn_bare(3);
    ASSERT_EQ(all[1], (Entity{1, 1}));
    EXPECT_TRUE(world.add<Position>(all[0], {1, 1}));
    EXPECT_FALSE(world.add<Position>(all[0], {2, 2}));
    EXPECT_TRUE(world.add<Owning>(all[0], {1, -1}) && world.add<Health>(all[0], {5}));
    world.query<>().add_all<Position>({3, 1});
    EXPECT_EQ(world.get<Position>(all[0]).x, 1);
    EXPECT_EQ(world.get<Position>(all[2]).x, 3);
    EXPECT_EQ(world.get<Owning>(all[0]).value + world.get<Health>(all[0]).hp, 6);
    EXPECT_TRUE(world.query<>().with(pair(any, any)).empty());
}

TEST_F(Arguments, BracesAndHandlesStayTargetsElsewhere) {
    struct Wrapped {
        operator Entity() const { return entity; }  // NOLINT
        Entity entity;
    };
    const Entities all = spawn_bare(3);
    EXPECT_TRUE(world.add<Likes>(all[0], {1, 1}) && world.add<Health>(all[0], {1, 1}));
    EXPECT_TRUE(world.add<Position>(all[0], all[1]) &&
                world.add<Position>(all[0], Wrapped{all[2]}));
    EXPECT_TRUE(world.has<Likes>(all[0], all[1]) && world.has<Health>(all[0], all[1]));
    EXPECT_EQ(listed(world.targets<Position>(all[0])), (Entities{all[1], all[2]}));
    EXPECT_FALSE(world.has<Position>(all[0]));
}

TEST_F(Arguments, AddTakesAValueThatItOnlyMoves) {
    struct Unique {
        std::unique_ptr<int> number;
    };
    const Entity e = world.spawn();
    EXPECT_TRUE(world.add(e, Unique{std::make_unique<int>(4)}) && world.add(e, Frozen{}));
    EXPECT_TRUE(world.add(e, Pair<Likes, Health>{{2}}));
    EXPECT_FALSE(world.add(e, Unique{}));
    EXPECT_EQ((*world.get<Unique>(e).number + world.get<Pair<Likes, Health>>(e).hp), 6);
}

TEST_F(Arguments, SetTakesANamedTypeWithAnyValue) {
    const Entity e = world.spawn();
    Owning variable = make<Owning>(1);
    const Position constant{2, 0};
    world.set<Owning>(e, variable);
    world.set<Position>(e, constant);
    world.set<Velocity>(e, {3, 0});
    world.set<Owning>(e, e, variable);
    world.set<Position>(e, e, {4, 0});
    world.set_resource<Owning>(variable);
    world.set_resource<Health>({5});
    EXPECT_EQ(world.get<Position>(e).x + world.get<Velocity>(e).x + world.get<Position>(e, e).x, 9);
    EXPECT_EQ(world.get<Owning>(e).value + world.get<Owning>(e, e).value +
                  world.resource<Owning>().value + world.resource<Health>().hp,
              8);
}

TEST_F(Arguments, ATypeMayBeNamedAsAReference) {
    const Entity e = world.spawn();
    world.add<Health&>(e);
    world.get_mut<Health&>(e).hp = 2;
    EXPECT_EQ(world.get<const Health&>(e).hp + world.find<const Health&>(e)->hp, 4);
    EXPECT_TRUE(world.remove<Health&>(e) && !world.has<const Health&>(e));
}

TEST_F(Arguments, EmplaceConvertsNumbersForAnAggregate) {
    struct Labelled {
        std::string label;
        float corner[2];
        unsigned char level;
    };
    const Entity e = world.spawn();
    const int i = 3;
    std::size_t j = 4;
    world.emplace<Position>(e, i, j);
    world.emplace<Pair<Likes, Velocity>>(e, 0.5, i);
    world.emplace<Labelled>(e, "tile", i, 1.5, j);
    EXPECT_EQ(world.emplace_resource<Position>(i, j).y, 4);
    EXPECT_EQ(world.get<Position>(e).x * world.get<Position>(e).y, 12);
    EXPECT_EQ((world.get<Pair<Likes, Velocity>>(e).x), 0.5F);
    const Labelled& made = world.get<Labelled>(e);
    EXPECT_TRUE(made.label == "tile" && made.corner[1] == 1.5F && made.level == 4);
}

TEST_F(Arguments, EnsureAddsOnceAndCountsAsAWrite) {
    restart_strict();
    const Entity e = world.spawn();
    int additions = 0;
    const ScopedConnection count = world.component<Health>().on_add([&](Entity) { ++additions; });
    const auto changed = world.query<>().changed<Health>();
    for (int round = 1; round <= 2; ++round) {
        Health& health = world.ensure<Health>(e);
        health.hp += 5;
        world.set(e, Position{});
        EXPECT_EQ(&health, world.find<Health>(e));
        EXPECT_EQ(matches(changed), Entities{e});
        ++world.ensure<Owes>(e, e).value;
        ++static_cast<Paged*>(world.ensure_raw(e, id_of<Paged>(world)))->value;
    }
    EXPECT_EQ(additions, 1);
    EXPECT_EQ(world.get<Health>(e).hp + world.get<Owes>(e, e).value + world.get<Paged>(e).value,
              14);
}

TEST_F(Arguments, EnsureNeedsALivingEntityAndAValue) {
    const Entity e = world.spawn();
    EXPECT_ERROR(invalid_id, world.ensure_raw(e, id_of<Frozen>(world)));
    EXPECT_ERROR(unsupported, world.ensure_raw(e, id_of<Split>(world)));
    EXPECT_TRUE(world.ids(e).empty());
    world.component<Health>().on_add([&](Entity self) { world.destroy(self); });
    expect_mentions(EXPECT_ERROR(dead_entity, world.ensure<Health>(e)), {"ensure<"});
    expect_mentions(EXPECT_ERROR(dead_entity, world.ensure<Paged>(e)), {"ensure<"});
}

TEST_F(Arguments, FindResourceMutGivesNullOrTheResource) {
    EXPECT_EQ(world.find_resource_mut<Health>(), nullptr);
    world.set_resource(Health{1});
    world.find_resource_mut<Health>()->hp = 2;
    EXPECT_EQ(world.resource<Health>().hp, 2);
}

}  // namespace
}  // namespace weft::test
