#include "draw/shading.hpp"

#include <algorithm>

// As in kernels.cpp. Most shapes are a few pixels wide, so wider vectors would gain nothing.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/shading.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace swarm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 8>;
using Words = hn::RebindToUnsigned<Floats>;
using Values = hn::Vec<Floats>;
using Pixels = hn::Vec<Words>;

HWY_INLINE Values all(float value) { return hn::Set(Floats{}, value); }
HWY_INLINE Values square(Values x, Values y) { return hn::Add(hn::Mul(x, x), hn::Mul(y, y)); }
HWY_INLINE Values up_to(float high, Values values) {
    return hn::Min(hn::IfThenElseZero(hn::Gt(values, all(0)), values), all(high));
}

// How much of a pixel a round edge covers. Near the edge, (r*r - d*d) / 2r is close to r - d, and
// needs no square root.
HWY_INLINE Values edge(float radius, Values distance_squared) {
    const Values within = hn::Sub(all(swarm::square(radius + 0.5F)), distance_squared);
    return up_to(1, hn::Mul(within, all(0.5F / radius)));
}

// mix() for some of the channels, with a weight from 0 to 256.
HWY_INLINE Pixels mix(Pixels from, Colour to, Pixels weight, std::uint32_t channels) {
    const Words words;
    const Pixels mask = hn::Set(words, channels);
    const Pixels kept = hn::Mul(hn::And(from, mask), hn::Sub(hn::Set(words, 256), weight));
    const Pixels added = hn::Mul(hn::Set(words, to & channels), weight);
    return hn::And(hn::ShiftRight<8>(hn::Add(kept, added)), mask);
}

// `coverage(x, y)` is given the offsets of pixels' centres from the origin.
template <class Coverage>
HWY_INLINE void shade(Patch patch, Vec2 origin, Colour colour, float opacity, Coverage coverage) {
    const Floats floats;
    const Words words;
    const hn::RebindToSigned<Floats> integers;
    const auto lanes = static_cast<int>(hn::Lanes(floats));
    for (int left = patch.left; left < patch.right; left += lanes) {
        // A vector must not spill into the next row, which may be another thread's. Its lanes
        // outside the patch get no weight, and are stored back unchanged.
        const int start = std::min(left, Image::width - lanes);
        const Values x = hn::Add(hn::Iota(floats, 0.5F), all(static_cast<float>(start)));
        const auto wanted = hn::And(hn::Gt(x, all(static_cast<float>(left))),
                                    hn::Lt(x, all(static_cast<float>(patch.right))));
        const Values strength = hn::IfThenElseZero(wanted, all(opacity * 256));
        const Values dx = hn::Sub(x, all(origin.x));
        for (int y = patch.top; y < patch.bottom; ++y) {
            const Values dy = all(static_cast<float>(y) + 0.5F - origin.y);
            const Values amount = up_to(256, hn::Mul(coverage(dx, dy), strength));
            const Pixels weight = hn::BitCast(words, hn::ConvertTo(integers, amount));
            Colour* pixels = patch.image + std::ptrdiff_t{y} * Image::width + start;
            const Pixels old = hn::LoadU(words, pixels);
            hn::StoreU(hn::Or(mix(old, colour, weight, 0xFF00FF), mix(old, colour, weight, 0xFF00)),
                       words, pixels);
        }
    }
}

void box(const Patch& patch, Colour colour, float opacity) {
    shade(patch, {}, colour, opacity, [](Values, Values) HWY_ATTR { return all(1); });
}

void disc(const Patch& patch, Vec2 centre, float radius, Colour colour, float opacity) {
    shade(patch, centre, colour, opacity,
          [=](Values x, Values y) HWY_ATTR { return edge(radius, square(x, y)); });
}

void ring(const Patch& patch, Vec2 centre, float radius, float half, Colour colour, float opacity) {
    shade(patch, centre, colour, opacity, [=](Values x, Values y) HWY_ATTR {
        return up_to(1, hn::Sub(all(half), hn::Abs(hn::Sub(hn::Sqrt(square(x, y)), all(radius)))));
    });
}

void line(const Patch& patch, Vec2 from, Vec2 along, float radius, Colour colour, float opacity) {
    const Vec2 scaled = along * (1 / swarm::square(along));
    shade(patch, from, colour, opacity, [=](Values x, Values y) HWY_ATTR {
        const Values t = up_to(1, hn::Add(hn::Mul(x, all(scaled.x)), hn::Mul(y, all(scaled.y))));
        return edge(radius, square(hn::Sub(x, hn::Mul(t, all(along.x))),
                                   hn::Sub(y, hn::Mul(t, all(along.y)))));
    });
}

}  // namespace swarm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace swarm {

HWY_EXPORT(box);
HWY_EXPORT(disc);
HWY_EXPORT(ring);
HWY_EXPORT(line);

void shade_box(const Patch& patch, Colour colour, float opacity) {
    HWY_DYNAMIC_DISPATCH(box)(patch, colour, opacity);
}

void shade_disc(const Patch& patch, Vec2 centre, float radius, Colour colour, float opacity) {
    HWY_DYNAMIC_DISPATCH(disc)(patch, centre, radius, colour, opacity);
}

void shade_ring(const Patch& patch, Vec2 centre, float radius, float half, Colour colour,
                float opacity) {
    HWY_DYNAMIC_DISPATCH(ring)(patch, centre, radius, half, colour, opacity);
}

void shade_line(const Patch& patch, Vec2 from, Vec2 along, float radius, Colour colour,
                float opacity) {
    HWY_DYNAMIC_DISPATCH(line)(patch, from, along, radius, colour, opacity);
}

}  // namespace swarm
#endif
