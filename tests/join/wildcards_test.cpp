#include <weft/wildcards.hpp>

#include "harbour.hpp"
#include "support/expect.hpp"

namespace join_test {
namespace {

using weft::any;
using weft::MatchedPair;

struct MatchedPairs : testing::Test {
    MatchedPairs() {
        world.set(ann, bob, Owes{5});
        world.add<AlliedWith>(ann, cat);
        world.add<AlliedWith>(ann, bob);
        world.set(ann, cat, Owes{6});
        world.set(cat, bob, Owes{7});
    }
    std::vector<weft::Id> fitting(const weft::Query<>& query, std::size_t wildcard = 0) {
        collect_pairs(query, ann, pairs, wildcard);
        std::vector<weft::Id> ids;
        for (const MatchedPair& found : pairs) ids.push_back(found.id());
        return ids;
    }

    World world;
    Entity ann = world.spawn(Cargo{1}), bob = world.spawn(), cat = world.spawn();
    Entity allied = world.component<AlliedWith>().id(), owes = world.component<Owes>().id();
    std::vector<MatchedPair> pairs;
};

TEST_F(MatchedPairs, ComeInTheOrderLinkedWithTheirValues) {
    const auto query = world.query<>()
                           .without<Ship>(any)
                           .with(pair(any, bob))
                           .with<Owes>(any)
                           .with(pair(any, any));
    EXPECT_EQ(fitting(query), (std::vector{pair(owes, bob), pair(allied, bob)}));
    EXPECT_EQ(pairs[0].value, world.find<Owes>(ann, bob));
    EXPECT_EQ(pairs[0].type, owes);
    EXPECT_EQ(pairs[1].value, nullptr);
    EXPECT_EQ(pairs[1].type, Entity{});
    EXPECT_EQ(fitting(query, 1), (std::vector{pair(owes, bob), pair(owes, cat)}));
    EXPECT_EQ(fitting(query, 2), (std::vector{pair(owes, bob), pair(allied, cat), pair(allied, bob),
                                              pair(owes, cat)}));
    EXPECT_ERROR(invalid_argument, fitting(query, 3));
    world.destroy(ann);
    EXPECT_TRUE(fitting(query).empty());
}

TEST_F(MatchedPairs, OfATagHaveTheirTargetsValue) {
    world.set(ann, weft::Pair<OwnedBy, Cargo>{{9}});
    collect_pairs(std::as_const(world).query<const Cargo>().with<OwnedBy>(any), ann, pairs);
    ASSERT_EQ(pairs.size(), 1U);
    EXPECT_EQ(pairs[0].type, world.component<Cargo>().id());
    EXPECT_EQ(static_cast<const Cargo*>(pairs[0].value)->tons, 9);
}

TEST_F(MatchedPairs, AreVisitedForEachMatchUnlessTheyHaveGone) {
    weft::Query<> query = world.query<>();
    ASSERT_TRUE(parse_query("(*, " + to_string(bob) + ")", query));
    std::vector<std::pair<Entity, int>> seen;
    each_pair(query, [&](Entity entity, const MatchedPair& found) {
        seen.emplace_back(entity,
                          found.type == owes ? static_cast<const Owes*>(found.value)->amount : 0);
    });
    std::sort(seen.begin(), seen.end());
    EXPECT_EQ(seen, (decltype(seen){{ann, 0}, {ann, 5}, {cat, 7}}));

    int visits = 0;
    each_pair(query, [&](Entity entity, const MatchedPair& found) {
        EXPECT_EQ(found.relation, owes);
        world.destroy(entity);
        ++visits;
    });
    EXPECT_EQ(visits, 2);
}

}  // namespace
}  // namespace join_test
