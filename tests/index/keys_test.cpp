#include <limits>
#include <optional>

#include "index/audit.hpp"

namespace weft::test {
namespace {

/// Its hash tells only odd from even.
struct Colliding {
    int value;
    bool operator==(const Colliding&) const = default;
};

}  // namespace
}  // namespace weft::test

template <> struct std::hash<weft::test::Colliding> {
    std::size_t operator()(weft::test::Colliding key) const { return key.value % 2 == 0 ? 0 : 1; }
};

namespace weft::test {
namespace {

TEST(IndexKeys, GivesTheLowestHandleOfManyWithOneKey) {
    World world;
    Random random;
    Entities entities(600);
    world.spawn_n(entities, Health{7});
    const Index<&Health::hp> by_hp{world};
    Entities left = entities;
    for (const Entity entity : random.shuffled(entities)) {
        ASSERT_EQ(by_hp.find(7), left[0]);
        ASSERT_EQ(listed(by_hp.all(7)), left);
        world.set(entity, Health{-8});
        std::erase(left, entity);
    }
    EXPECT_FALSE(by_hp.contains(7));
    EXPECT_EQ(listed(by_hp.all(-8)), entities);
}

template <class Key> void churn_scattered_keys(Key spread) {
    struct Ticket {
        Key number;
    };
    World world;
    Random random;
    const Index<&Ticket::number> index{world};
    // Just few enough not to make the table grow, so that its lines overflow.
    Entities entities(255);
    world.spawn_n(entities, Ticket{});
    for (Key round = 0; round < 40; ++round) {
        for (Key i = 0; i < entities.size(); ++i) {
            const auto high = static_cast<Key>(random.below(1U << 20U));
            if (round == 0 || high % 4 == 0) world.set(entities[i], Ticket{high * spread + i});
        }
        for (const Entity entity : entities)
            ASSERT_EQ(index.find(world.get<Ticket>(entity).number), entity);
    }
}

TEST(IndexKeys, FindsEveryKeyOfACrowdedTable) {
    churn_scattered_keys<std::uint32_t>(256);
    churn_scattered_keys<std::uint64_t>(std::uint64_t{1} << 40U);
}

TEST(IndexKeys, TellsApartKeysWithOneHash) {
    World world;
    const Index<[](const Health& health) { return Colliding{health.hp}; }> index{world};
    Entities entities;
    for (const int hp : {2, 4, 6, 4}) entities.push_back(world.spawn(Health{hp}));
    EXPECT_EQ(index.find({4}), entities[1]);
    EXPECT_EQ(listed(index.all({4})), (Entities{entities[1], entities[3]}));
    EXPECT_EQ(index.find({8}), Entity{});
}

TEST(IndexKeys, OrdersAndFindsStrings) {
    World world;
    Random random;
    const Index<&Name::value> by_name{world};
    const OrderedIndex<&Name::value> in_order{world};
    Entities entities(400);
    world.spawn_n(entities, Name{});
    for (int round = 0; round < 30; ++round) {
        for (int i = 0; i < (round % 10 == 0 ? 400 : 9); ++i) {
            world.get_mut<Name>(entities[random.below(400)]).value =
                (i % 2 == 0 ? "a long prefix " : "\xC3\xA9") + std::to_string(random.below(150));
        }
        Entities expected = entities;
        const auto name = [&](Entity entity) { return world.get<Name>(entity).value; };
        std::ranges::sort(expected, {},
                          [&](Entity entity) { return std::pair{name(entity), entity}; });
        ASSERT_EQ(listed(in_order.all()), expected);
        const std::string low = name(expected[100]);
        const std::string high = name(expected[300]);
        std::erase_if(expected, [&](Entity e) { return name(e) < low || name(e) >= high; });
        ASSERT_EQ(listed(in_order.range(low, high)), expected);
        ASSERT_EQ(by_name.find(low), expected[0]);
    }
}

TEST(IndexKeys, SortsNanLastAndZeroesTogether) {
    using Limits = std::numeric_limits<float>;
    World world;
    const OrderedIndex<&Position::x> in_order{world};
    const Index<&Position::x> by_x{world};
    Entities e;
    for (const float x : {Limits::quiet_NaN(), 0.F, -0.F, Limits::infinity(), -1.F,
                          -Limits::quiet_NaN(), -Limits::infinity()})
        e.push_back(world.spawn(Position{x, 0}));
    EXPECT_EQ(listed(in_order.all()), (Entities{e[6], e[4], e[1], e[2], e[3], e[0], e[5]}));
    EXPECT_EQ(listed(in_order.range(-1, 0)), Entities{e[4]});
    EXPECT_EQ(listed(in_order.before(-1)), Entities{e[6]});
    EXPECT_TRUE(in_order.range(1, -1).empty());
    EXPECT_EQ(listed(by_x.all(-0.F)), (Entities{e[1], e[2]}));
}

TEST(IndexKeys, TakesEnumsHandlesAndMemberFunctions) {
    enum class Side : std::int8_t { left = -1, right = 1 };
    struct Unit {
        Side side;
        Entity leader;
        [[nodiscard]] std::pair<Side, Entity> rank() const { return {side, leader}; }
    };
    World world;
    const Entity a = world.spawn(Unit{Side::right, {}});
    const Entity b = world.spawn(Unit{Side::left, a});
    EXPECT_EQ(OrderedIndex<&Unit::side>{world}.first(), b);
    EXPECT_EQ(Index<&Unit::leader>{world}.find(a), b);
    EXPECT_EQ(Index<&Unit::leader>{world}.find({}), a);
    EXPECT_EQ(OrderedIndex<&Unit::rank>{world}.last(), a);
}

TEST(IndexLifetime, FollowsAMovedWorldAndOutlivesIt) {
    std::optional<World> first{std::in_place};
    first->spawn_n(500, Health{1});
    const Index<&Health::hp> index{*first};
    std::optional<World> second{std::move(*first)};
    first.reset();
    const Entity entity = second->spawn(Health{2});
    EXPECT_EQ(Index<&Health::hp>{index}.find(2), entity);
    const Found many = index.all(1);
    EXPECT_EQ(many.size(), 500U);
    second.reset();
    EXPECT_TRUE(many.empty());
    EXPECT_ERROR(invalid_argument, index.find(2));
}

}  // namespace
}  // namespace weft::test
