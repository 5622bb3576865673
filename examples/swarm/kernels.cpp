#include "kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

// Highway includes this file again for each instruction set. Those it is told to leave out here
// would add compile time and little else.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace swarm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A run of entities can start at any slot and have any length. So each kernel loads without
// assuming alignment, and is written once for any width.

template <class Floats>
std::size_t integrate_from(Floats floats, std::size_t i, std::size_t count, float* position,
                           const float* velocity, float seconds) {
    const auto time = hn::Set(floats, seconds);
    for (; i + hn::Lanes(floats) <= count; i += hn::Lanes(floats)) {
        const auto moved = hn::Mul(hn::LoadU(floats, velocity + i), time);
        hn::StoreU(hn::Add(hn::LoadU(floats, position + i), moved), floats, position + i);
    }
    return i;
}

void integrate_run(std::size_t count, float* position, const float* velocity, float seconds) {
    const std::size_t done =
        integrate_from(hn::ScalableTag<float>{}, 0, count, position, velocity, seconds);
    integrate_from(hn::CappedTag<float, 1>{}, done, count, position, velocity, seconds);
}

// Up to eight lanes, so that a mask fits in a byte.
using Eight = hn::CappedTag<float, 8>;

template <class Floats, class Mask> unsigned bits_of(Floats floats, Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(floats, mask, bytes.data());
    return bytes[0];
}

// A bit for each of `count` points that lies in the box. The count is whole vectors, and up to 64.
template <class Floats>
std::uint64_t inside(Floats floats, std::size_t count, const float* xs, const float* ys, Box box) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < count; i += hn::Lanes(floats)) {
        const auto x = hn::LoadU(floats, xs + i);
        const auto y = hn::LoadU(floats, ys + i);
        const auto across =
            hn::And(hn::Ge(x, hn::Set(floats, box.low.x)), hn::Le(x, hn::Set(floats, box.high.x)));
        const auto down =
            hn::And(hn::Ge(y, hn::Set(floats, box.low.y)), hn::Le(y, hn::Set(floats, box.high.y)));
        bits |= std::uint64_t{bits_of(floats, hn::And(across, down))} << i;
    }
    return bits;
}

std::size_t cull_run(std::size_t count, const float* x, const float* y, const Box& box,
                     std::uint32_t* visible) {
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; i += 64) {
        std::uint64_t bits = count - i >= 64
                                 ? inside(Eight{}, 64, x + i, y + i, box)
                                 : inside(hn::CappedTag<float, 1>{}, count - i, x + i, y + i, box);
        for (; bits != 0; bits &= bits - 1) {
            visible[found++] =
                static_cast<std::uint32_t>(i) + static_cast<std::uint32_t>(std::countr_zero(bits));
        }
    }
    return found;
}

// A circle has a few neighbours, but how many is unpredictable. Testing a whole vector of them, and
// ignoring the lanes past the last, spares the branches that a scalar loop would get wrong.
void overlaps_run(Circles circles, std::uint32_t first, std::uint32_t end,
                  const OverlapSink& sink) {
    const Eight floats;
    const hn::RebindToUnsigned<Eight> words;
    const auto lanes = static_cast<std::uint32_t>(hn::Lanes(floats));
    std::array<Overlap, 128> found;
    std::size_t count = 0;

    for (std::uint32_t a = first; a < end; ++a) {
        const auto against = [&](std::uint32_t b, std::uint32_t stop) HWY_ATTR {
            do {
                const auto dx =
                    hn::Sub(hn::LoadU(floats, &circles.x[b]), hn::Set(floats, circles.x[a]));
                const auto dy =
                    hn::Sub(hn::LoadU(floats, &circles.y[b]), hn::Set(floats, circles.y[a]));
                const auto reach = hn::Add(hn::LoadU(floats, &circles.radii[b]),
                                           hn::Set(floats, circles.radii[a]));
                const auto near =
                    hn::Lt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(reach, reach));
                // Rotating one filter lines up each group with the other's mask.
                const auto shared = hn::And(hn::LoadU(words, &circles.filters[b]),
                                            hn::Set(words, std::rotl(circles.filters[a], 16)));
                const auto blind = hn::Or(hn::Eq(hn::ShiftLeft<16>(shared), hn::Zero(words)),
                                          hn::Eq(hn::ShiftRight<16>(shared), hn::Zero(words)));
                unsigned bits = bits_of(floats, hn::AndNot(hn::RebindMask(floats, blind), near));
                for (bits &= (1U << std::min(stop - b, lanes)) - 1; bits != 0; bits &= bits - 1) {
                    found[count++] = {a, b + static_cast<std::uint32_t>(std::countr_zero(bits))};
                    if (count == found.size()) sink({found.data(), std::exchange(count, 0)});
                }
                b += lanes;
            } while (b < stop);
        };
        // The rest of its own cell and the next, and then the three cells below.
        const std::uint32_t* here = &circles.cell_starts[circles.cells[a]];
        const std::uint32_t* below = here + circles.stride;
        against(a + 1, here[2]);
        against(below[-1], below[2]);
    }
    sink({found.data(), count});
}

}  // namespace swarm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace swarm {

HWY_EXPORT(integrate_run);
HWY_EXPORT(cull_run);
HWY_EXPORT(overlaps_run);

void integrate(std::span<float> position, std::span<const float> velocity, float seconds) {
    HWY_DYNAMIC_DISPATCH(integrate_run)(position.size(), position.data(), velocity.data(), seconds);
}

std::size_t cull(std::span<const float> x, std::span<const float> y, Box box,
                 std::span<std::uint32_t> visible) {
    return HWY_DYNAMIC_DISPATCH(cull_run)(x.size(), x.data(), y.data(), box, visible.data());
}

void find_overlaps(const Circles& circles, std::uint32_t first, std::uint32_t end,
                   const OverlapSink& sink) {
    HWY_DYNAMIC_DISPATCH(overlaps_run)(circles, first, end, sink);
}

}  // namespace swarm
#endif
