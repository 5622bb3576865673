#include "kernels.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <limits>
#include <vector>

#include "draw/shading.hpp"
#include "physics/grid.hpp"
#include "random.hpp"

namespace swarm {
namespace {

// Runs a check on every instruction set that this processor has.
template <class Check> void for_every_target(Check check) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

// The same, for runs of every length up to several vectors, starting on and off an aligned address.
template <class Check> void for_every_target_and_run(Check check) {
    for_every_target([&] {
        Random random{4};
        for (std::size_t count = 0; count < 140; ++count) {
            SCOPED_TRACE(count);
            const std::size_t offset = count % 3;
            std::vector<float> a(offset + count);
            std::vector<float> b(offset + count);
            for (float& value : a) value = random.between(-100, 100);
            for (float& value : b) value = random.between(-100, 100);
            check(std::span{a}.subspan(offset), std::span{b}.subspan(offset));
        }
    });
}

TEST(Kernels, IntegrateGivesTheBitsOfTheScalarLoop) {
    for_every_target_and_run([](std::span<float> position, std::span<float> velocity) {
        std::vector<float> expected(position.begin(), position.end());
        for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += velocity[i] * 0.3F;
        integrate(position, velocity, 0.3F);
        EXPECT_EQ(std::vector<float>(position.begin(), position.end()), expected);
    });
}

TEST(Kernels, CullKeepsWhatTheScalarLoopKeeps) {
    for_every_target_and_run([](std::span<float> x, std::span<float> y) {
        const Box box{{-50, -80}, {70, 40}};
        if (x.size() > 2) {
            x[0] = box.low.x;
            y[0] = box.high.y;
            x[2] = std::numeric_limits<float>::quiet_NaN();
        }
        std::vector<std::uint32_t> expected;
        for (std::uint32_t i = 0; i < x.size(); ++i) {
            if (x[i] >= box.low.x && x[i] <= box.high.x && y[i] >= box.low.y &&
                y[i] <= box.high.y) {
                expected.push_back(i);
            }
        }
        std::vector<std::uint32_t> visible(x.size());
        visible.resize(cull(x, y, box, visible));
        EXPECT_EQ(visible, expected);
    });
}

TEST(Kernels, FindTheOverlapsThatTestingEveryPairFinds) {
    // Crowded enough that a cell holds more than a vector, and the sink is called many times.
    constexpr std::uint32_t count = 400;
    Random random{5};
    std::vector<Vec2> points(count);
    for (Vec2& point : points) point = random.in_box({{-4, -4}, {50, 70}});
    Grid<Vec2> grid{{45, 60}, 10};
    const auto point_at = [&](std::size_t i) { return points[i]; };
    grid.fill(grid.add_batch(count), point_at, point_at);
    grid.allot();
    for (std::size_t band = 0; band < grid.bands(); ++band) grid.sort(band);

    // The padding would overlap everything.
    std::vector<float> x(count + Circles::padding);
    std::vector<float> y(x.size());
    std::vector<float> radii(x.size(), 1000);
    std::vector<std::uint32_t> filters(x.size(), 0xFFFFFFFF);
    std::vector<std::uint32_t> cells(x.size());
    for (std::uint32_t i = 0; i < count; ++i) {
        x[i] = grid.ranked(i).x;
        y[i] = grid.ranked(i).y;
        radii[i] = random.between(1, 5);
        filters[i] = random.below(8) << 16U;
        filters[i] |= 1U << random.below(3);
        cells[i] = grid.cell_of(i);
    }
    std::vector<std::uint32_t> expected;
    for (std::uint32_t a = 0; a < count; ++a) {
        for (std::uint32_t b = a + 1; b < count; ++b) {
            if (square(grid.ranked(b) - grid.ranked(a)) < square(radii[a] + radii[b]) &&
                (filters[a] & filters[b] >> 16U) != 0 && (filters[b] & filters[a] >> 16U) != 0)
                expected.push_back(a * count + b);
        }
    }
    ASSERT_GT(expected.size(), 300U);
    for_every_target([&] {
        std::vector<std::uint32_t> found;
        find_overlaps({x, y, radii, filters, cells, grid.cell_starts(), grid.stride()}, 0, count,
                      [&](std::span<const Overlap> overlaps) {
                          for (const auto [a, b] : overlaps) found.push_back(a * count + b);
                      });
        EXPECT_EQ(found, expected);
    });
}

TEST(Kernels, ShadeAsTheScalarLoopDoesAndOnlyWithinThePatch) {
    constexpr Colour paper = 0x2040F0;
    constexpr Colour ink = 0xF08010;
    const auto check = [&](int left, int right, auto shade, auto coverage) {
        std::vector<Colour> pixels(std::size_t{Image::width} * 12, paper);
        std::vector<Colour> expected = pixels;
        const Vec2 origin{static_cast<float>(left) + 5.3F, 5.8F};
        for (int y = 1; y < 11; ++y) {
            Colour* row = expected.data() + std::ptrdiff_t{y} * Image::width;
            for (int x = left; x < right; ++x) {
                const Vec2 centre{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
                row[x] = mix(paper, ink, 0.75F * coverage(centre - origin));
            }
        }
        shade(Patch{pixels.data(), left, right, 1, 11}, origin);
        EXPECT_TRUE(pixels == expected) << left;
    };
    const auto round = [](Vec2 offset) { return confine((20.25F - square(offset)) / 8, 0, 1); };
    for_every_target([&] {
        for (const int left : {0, 13, Image::width - 11}) {
            const int right = left + 11;
            check(
                left, right, [](const Patch& patch, Vec2) { shade_box(patch, ink, 0.75F); },
                [](Vec2) { return 1.0F; });
            check(
                left, right,
                [](const Patch& patch, Vec2 at) { shade_disc(patch, at, 4, ink, 0.75F); }, round);
            check(
                left, right,
                [](const Patch& patch, Vec2 at) { shade_ring(patch, at, 3, 1, ink, 0.75F); },
                [](Vec2 offset) { return confine(1 - std::abs(length(offset) - 3), 0, 1); });
            check(
                left, right,
                [](const Patch& patch, Vec2 at) { shade_line(patch, at, {2, 2}, 4, ink, 0.75F); },
                [&](Vec2 offset) {
                    return round(offset - Vec2{2, 2} * confine(dot(offset, {0.25F, 0.25F}), 0, 1));
                });
        }
    });
}

}  // namespace
}  // namespace swarm
