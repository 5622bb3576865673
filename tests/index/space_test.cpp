#include <cmath>
#include <limits>
#include <tuple>

#include "index/audit.hpp"

namespace weft::test {
namespace {

struct Voxel {
    int x, y, z;
};
using Plane = SpatialIndex<&Position::x, &Position::y>;
using Volume = SpatialIndex<&Voxel::x, &Voxel::y, &Voxel::z>;

TEST(SpatialIndex, AgreesWithAScanInThreeDimensions) {
    World world;
    Random random;
    const Volume automatic{world};
    const Volume space{world, 8};
    const auto coordinate = [&] {
        // A few lie far out, in cells that share a bucket with near ones.
        return static_cast<int>(random.below(64)) - 32 + (random.below(20) == 0 ? 4096 : 0);
    };
    const auto voxel = [&] { return Voxel{coordinate(), coordinate(), coordinate()}; };
    Entities entities;
    for (int i = 0; i < 500; ++i) entities.push_back(world.spawn(voxel()));
    for (int round = 0; round < 120; ++round) {
        for (int i = 0; i < (round % 20 == 19 ? 300 : 4); ++i) {
            Entity& entity = entities[random.below(entities.size())];
            world.set(entity, voxel());
            if (i % 4 != 0) continue;
            // Handles then stop rising with slots, and in the second half lie far apart.
            world.destroy(entity);
            const auto index = static_cast<std::uint32_t>(1'000'000'000 - round * 1000 - i);
            entity =
                round < 60 ? world.spawn(voxel(), Health{}) : world.spawn_at({index, 1}, voxel());
        }
        const Voxel at = voxel();
        const int radius = static_cast<int>(random.below(round % 10 == 0 ? 5000 : 30));
        const auto scan = [&](auto passes, auto rank) {
            Entities found = sorted(entities);
            std::erase_if(found, [&](Entity entity) { return !passes(world.get<Voxel>(entity)); });
            std::ranges::sort(found, {}, [&](Entity entity) {
                return std::pair{rank(world.get<Voxel>(entity)), entity};
            });
            return found;
        };
        const auto cell = [](Voxel v) { return std::tuple{v.z >> 3, v.y >> 3, v.x >> 3}; };
        const auto distance = [&](Voxel v) {
            return (v.x - at.x) * (v.x - at.x) + (v.y - at.y) * (v.y - at.y) +
                   (v.z - at.z) * (v.z - at.z);
        };
        const Entities near = scan([&](Voxel v) { return distance(v) <= radius * radius; }, cell);
        ASSERT_EQ(listed(space.within({at.x, at.y, at.z}, radius)), near);
        ASSERT_EQ(listed(automatic.within({at.x, at.y, at.z}, radius)), sorted(near));
        const auto boxed = [&](Voxel v) {
            return v.x >= at.x && v.x <= at.x + radius && v.y >= -9 && v.y <= at.y && v.z <= 3;
        };
        ASSERT_EQ(listed(space.in_box({at.x, -9, -1e300}, {at.x + radius, at.y, 3})),
                  scan(boxed, cell));
        Entities nearest = scan([](Voxel) { return true; }, distance);
        nearest.resize(1 + random.below(round % 7 == 0 ? 400 : 5));
        ASSERT_EQ(listed(space.nearest({at.x, at.y, at.z}, nearest.size())), nearest);
        ASSERT_EQ(listed(automatic.nearest({at.x, at.y, at.z}, nearest.size())), nearest);
    }
}

TEST(SpatialIndex, CopesWithNanAndInfinity) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    World world;
    const Plane space{world, 1};
    EXPECT_EQ(space.nearest({0, 0}), Entity{});
    const Entity lost = world.spawn(Position{0, nan});
    const Entity far = world.spawn(Position{3e38F, -infinity});
    const Entity home = world.spawn(Position{0, 0});
    EXPECT_EQ(space.size(), 2U);
    EXPECT_EQ(listed(space.within({0, 0}, 0)), Entities{home});
    EXPECT_EQ(listed(space.within({0, 0}, infinity)), (Entities{far, home}));
    EXPECT_EQ(listed(space.nearest({0, 0}, 5)), (Entities{home, far}));
    EXPECT_EQ(listed(space.nearest({0, 0}, 5, 100)), Entities{home});
    EXPECT_TRUE(space.within({nan, 0}, 10).empty());
    EXPECT_TRUE(space.within({0, 0}, nan).empty());
    EXPECT_TRUE(space.within({0, 0}, -1).empty());
    EXPECT_TRUE(space.in_box({5, 5}, {-5, -5}).empty());
    EXPECT_EQ(space.nearest({nan, nan}), Entity{});
    world.set(lost, Position{1, 1});
    world.set(home, Position{nan, 0});
    EXPECT_EQ(space.nearest({0, 0}), lost);
    for (const float cell : {0.F, -1.F, nan, infinity})
        EXPECT_ERROR(invalid_argument, Plane{world, cell});
}

TEST(SpatialIndex, LetsACallbackChangeTheWorld) {
    World world;
    Entities entities(300);
    world.spawn_n(entities, Position{1, 1});
    const Plane space{world, 4};
    std::size_t calls = 0;
    space.within({0, 0}, 2, [&](Entity entity) {
        ASSERT_EQ(entity, entities[2 * calls]);
        world.destroy(entities[2 * calls++ + 1]);
        world.spawn(Position{0, 0});
        EXPECT_EQ(space.in_box({0, 0}, {0, 0}).size(), calls);
    });
    EXPECT_EQ(calls, 150U);
}

}  // namespace
}  // namespace weft::test
