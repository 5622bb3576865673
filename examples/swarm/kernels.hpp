#pragma once

// SIMD loops over the arrays of `fields` components. Highway compiles each for several instruction
// sets and picks the best at run time. All give the same bits, as none fuses a multiply with an
// add.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "vec2.hpp"

namespace swarm {

/// position[i] += velocity[i] * seconds, along one axis. The spans are equally long.
void integrate(std::span<float> position, std::span<const float> velocity, float seconds);

/// Writes the indexes of the points that lie in the box, edges included, in order, and returns how
/// many there are. `x` and `y` are equally long, and `visible` is no shorter.
std::size_t cull(std::span<const float> x, std::span<const float> y, Box box,
                 std::span<std::uint32_t> visible);

/// Circles in the order of their cells in a Grid, as one array for each field.
struct Circles {
    /// How many elements of any value must follow the last circle's.
    static constexpr std::size_t padding = 8;

    std::span<const float> x;
    std::span<const float> y;
    std::span<const float> radii;
    /// The group in the low half, and the mask in the high.
    std::span<const std::uint32_t> filters;
    std::span<const std::uint32_t> cells;
    std::span<const std::uint32_t> cell_starts;
    std::uint32_t stride;
};

/// The indexes of two circles, the lower first.
struct Overlap {
    std::uint32_t a;
    std::uint32_t b;
};
using OverlapSink = std::function<void(std::span<const Overlap>)>;

/// Finds the pairs of circles that overlap, whose masks name each other's groups, and whose `a` is
/// from `first` up to `end`. The sink gets them in order, some at a time.
void find_overlaps(const Circles& circles, std::uint32_t first, std::uint32_t end,
                   const OverlapSink& sink);

}  // namespace swarm
