#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <set>

#include "physics/contacts.hpp"
#include "physics/tile_map.hpp"
#include "random.hpp"

namespace swarm {
namespace {

Disc disc_at(Vec2 position, Vec2 velocity, float mass = 1, float restitution = 1) {
    return {position, velocity, 2, 1 / mass, restitution, 1, 1, {}};
}

constexpr std::size_t batch_size = 150;

// Its grid has several bands.
Colliders colliders_of(std::span<const Disc> discs) {
    Colliders colliders{{200, 200}, 4};
    for (std::size_t first = 0; first < discs.size(); first += batch_size) {
        colliders.grid.fill(
            colliders.grid.add_batch(std::min(batch_size, discs.size() - first)),
            [&](std::size_t i) { return discs[first + i].position; },
            [&](std::size_t i) { return discs[first + i]; });
    }
    weft::SerialExecutor serial;
    colliders.collide_all(serial);
    return colliders;
}

TEST(Grid, FindsWhatASearchOfEveryItemFinds) {
    Random random{1};
    std::vector<Disc> discs;
    for (std::uint32_t i = 0; i < 500; ++i) {
        discs.push_back(disc_at(random.in_box({{-20, -20}, {220, 220}}), {}));
        discs.back().entity = {i, 1};
        discs.back().group = i % 3 == 0 ? 2 : 4;
    }
    const Colliders colliders = colliders_of(discs);
    for (std::size_t i = 0; i < discs.size(); ++i) {
        ASSERT_EQ(colliders.grid.placed(i / batch_size, i % batch_size).entity, discs[i].entity);
        const float reach = random.between(0, 30);
        std::multiset<weft::Entity> found;
        colliders.each_near(discs[i].position, reach, 4,
                            [&](const Disc& disc) { found.insert(disc.entity); });
        for (const Disc& other : discs) {
            if (length(other.position - discs[i].position) > reach) continue;
            ASSERT_EQ(found.count(other.entity), other.group == 4 ? 1U : 0U);
        }
    }
}

TEST(Contacts, ConserveMomentumAndPartAtTheLesserRestitution) {
    for (const float restitution : {0.0F, 0.5F, 1.0F}) {
        Disc light = disc_at({0, 0}, {10, 3}, 1, restitution);
        Disc heavy = disc_at({3, 0}, {-2, 0}, 4);
        collide(light, heavy);
        EXPECT_NEAR(light.velocity.x + 4 * heavy.velocity.x, 2, 1e-4);
        EXPECT_NEAR(heavy.velocity.x - light.velocity.x, 12 * restitution, 1e-4);
        EXPECT_EQ(light.velocity.y, 3);
        EXPECT_GT(heavy.position.x - light.position.x, 3);
    }
}

TEST(Contacts, NeedEachMaskToNameTheOtherGroup) {
    for (const bool first_is_blind : {true, false}) {
        Disc a = disc_at({0, 0}, {1, 0});
        Disc b = disc_at({1, 0}, {});
        (first_is_blind ? a : b).mask = 2;
        collide(a, b);
        EXPECT_EQ(a.velocity.x, 1);
        EXPECT_EQ(b.position.x, 1);
    }
}

TEST(Contacts, SeparateDiscsAtTheSamePoint) {
    Disc a = disc_at({5, 5}, {});
    Disc b = a;
    collide(a, b);
    EXPECT_GT(length(a.position - b.position), 1);
}

TEST(Contacts, BandsFindAPairAtAnyPlaceAndAngle) {
    Random random{2};
    for (int trial = 0; trial < 400; ++trial) {
        const Vec2 at = random.in_box({{-4, -4}, {208, 208}});
        const Vec2 way = direction(random.in_disc(1));
        const Colliders colliders =
            colliders_of(std::array{disc_at(at, way), disc_at(at + way * 3.9F, {})});
        ASSERT_NEAR(dot(colliders.grid.placed(0, 1).velocity, way), 1, 1e-3)
            << at.x << ", " << at.y;
    }
}

TileMap map_with_block() { return {{160, 160}, std::array{Box{{64, 64}, {96, 96}}}}; }

TEST(Walls, ReflectADiscWithoutCatchingOnJoints) {
    Vec2 position{79.5F, 63};
    Vec2 velocity{7, 10};
    map_with_block().bounce(position, velocity, 3, 0.5F);
    EXPECT_EQ(position.y, 61);
    EXPECT_EQ(velocity.x, 7);
    EXPECT_EQ(velocity.y, -5);
}

TEST(Walls, LeaveNoDiscInsideThemOrOutsideTheArena) {
    const TileMap map = map_with_block();
    Random random{3};
    for (int trial = 0; trial < 2000; ++trial) {
        Vec2 position = random.in_box({{-40, -40}, {200, 200}});
        if (trial == 0) position.x = std::numeric_limits<float>::quiet_NaN();
        Vec2 velocity;
        map.bounce(position, velocity, 4, 1);
        ASSERT_FALSE(map.solid(position + direction(random.in_disc(1)) * 3.99F)) << trial;
    }
}

TEST(Walls, VisitEachPointThatIsNotInTheOpen) {
    const TileMap map = map_with_block();
    Random random{5};
    std::vector<float> x;
    std::vector<float> y;
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < 150; ++i) {
        x.push_back(random.between(-10, 170));
        y.push_back(random.between(-10, 170));
        if (!map.open({x[i], y[i]})) expected.push_back(i);
    }
    std::vector<std::size_t> visited;
    map.each_not_open(x, y, [&](std::size_t i) { visited.push_back(i); });
    EXPECT_EQ(visited, expected);
}

TEST(Walls, BlockTheLineOfSight) {
    EXPECT_FALSE(map_with_block().clear_line({10, 80}, {150, 80}));
    EXPECT_TRUE(map_with_block().clear_line({10, 50}, {150, 60}));
}

}  // namespace
}  // namespace swarm
