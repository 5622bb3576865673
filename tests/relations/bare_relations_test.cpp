// A relation that is named without a target.

#include "support/fixtures.hpp"

namespace weft::test {
struct Follows {};
struct Tows {
    int length;
};
}  // namespace weft::test

template <> inline constexpr bool weft::is_relation<weft::test::Follows> = true;
template <> inline constexpr bool weft::is_relation<weft::test::Tows> = true;

namespace weft::test {
namespace {

template <class R> class BareRelation : public WorldTest {
protected:
    void SetUp() override { world.add<R>(source, root); }
    Entity root = world.spawn(Health{});
    Entity source = world.spawn(Health{});
    Id id = id_of<R>(world);
};
using OnlyRelations = testing::Types<ChildOf, Follows, Tows>;
TYPED_TEST_SUITE(BareRelation, OnlyRelations, );

TYPED_TEST(BareRelation, MatchesAnyTarget) {
    using R = TypeParam;
    World& own = this->world;
    const Query<> all = own.query<>();
    for (const Query<>& query : {all.with<R>(), all.with(this->id), all.any_of<R, Frozen>(),
                                 std::as_const(own).query<>().with<R>(), all.added<R>()})
        EXPECT_EQ(matches(query), Entities{this->source});
    EXPECT_EQ(matches(all.without<R>()), Entities{this->root});
    EXPECT_EQ(matches(all.without(this->id)), Entities{this->root});
    EXPECT_TRUE(own.has<R>(this->source) && own.has(this->source, this->id));
    EXPECT_FALSE(own.has<R>(this->root));

    Entities visited;
    own.query<const R>().each([&](Entity e, const R&) { visited.push_back(e); });
    own.query<const R*>().each(
        [&](Entity e, const R* pair) { EXPECT_EQ(pair != nullptr, e == this->source); });
    EXPECT_EQ(visited, Entities{this->source});

    Query<> text = all;
    ASSERT_TRUE(parse_query("!" + std::string{own.info(this->id.entity()).name}, text));
    EXPECT_EQ(matches(text), Entities{this->root});
}

TYPED_TEST(BareRelation, RemovesAnyTarget) {
    using R = TypeParam;
    World& own = this->world;
    const Watch roots = own.query<>().without<R>().watch();
    const auto expect_removed = [&] {
        EXPECT_EQ(roots.size(), 2U);
        EXPECT_TRUE(own.add<R>(this->source, this->root));
        EXPECT_EQ(roots.size(), 1U);
    };
    EXPECT_TRUE(own.remove<R>(this->source) && !own.remove<R>(this->root));
    expect_removed();
    own.remove(this->source, this->id);
    expect_removed();
    own.remove_all<R>();
    expect_removed();
    own.query<>().remove_all<R>();
    expect_removed();
}

TYPED_TEST(BareRelation, CannotBeAdded) {
    using R = TypeParam;
    World& own = this->world;
    expect_mentions(EXPECT_ERROR(invalid_id, own.add<R>(this->root)), {"without a target"});
    EXPECT_ERROR(invalid_id, own.set(this->source, R{}));
    EXPECT_ERROR(invalid_id, own.add(this->root, this->id));
    EXPECT_ERROR(invalid_id, own.spawn(R{}));
    EXPECT_ERROR(invalid_id, own.query<>().add_all<R>());
    EXPECT_ERROR(invalid_id, own.modified<R>(this->source));
    int length = 0;
    EXPECT_ERROR(invalid_id, own.read_raw(this->source, this->id, &length));
    EXPECT_TRUE(own.size() == 2 && own.ids(this->root).size() == 1);
}

using OtherTypes = WorldTest;

TEST_F(OtherTypes, AreHeldBothByThemselvesAndInPairs) {
    const Entity plain = world.spawn(Likes{});
    const Entity source = world.spawn();
    world.add<Likes>(source, plain);
    EXPECT_EQ(matches(world.query<>().with<Likes>()), Entities{plain});
    EXPECT_FALSE(world.remove<Likes>(source));
    world.add<Owes>(source, plain);
    expect_mentions(EXPECT_ERROR(absent, world.get<Owes>(source)), {"only in pairs"});
}

}  // namespace
}  // namespace weft::test
