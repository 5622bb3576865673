#pragma once

// A small software rasteriser, so that a frame costs the same with and without a display.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vec2.hpp"

namespace swarm {

/// 0xRRGGBB.
using Colour = std::uint32_t;

/// `from` at 0, `to` at 1.
inline Colour mix(Colour from, Colour to, float amount) {
    const auto weight = static_cast<std::uint32_t>(whole(amount * 256, 0, 256));
    const auto channels = [&](std::uint32_t mask) {
        return ((to & mask) * weight + (from & mask) * (256 - weight)) >> 8U & mask;
    };
    return channels(0xFF00FF) | channels(0x00FF00);
}

struct Image {
    static constexpr int width = 1280;
    static constexpr int height = 720;
    static constexpr Vec2 size{width, height};
    std::vector<Colour> pixels = std::vector<Colour>(std::size_t{width} * height);
};

/// A rectangle of an image's pixels, which may be empty. `right` and `bottom` are past its end.
struct Patch {
    Colour* image;
    int left;
    int right;
    int top;
    int bottom;
};

/// Draws on some rows of an image. Canvases with different rows can be used at the same time.
/// Coordinates are in pixels, and may lie anywhere.
class Canvas {
public:
    explicit Canvas(Image& image, int top = 0, int bottom = Image::height)
        : pixels_(image.pixels.data()), top_(top), bottom_(bottom) {}

    /// Whether anything within `reach` of this height falls on these rows.
    [[nodiscard]] bool touches(float y, float reach) const {
        return std::abs(2 * y - static_cast<float>(top_ + bottom_)) <
               static_cast<float>(bottom_ - top_) + 2 * reach + 4;
    }

    void box(Box box, Colour colour, float opacity = 1);
    void disc(Vec2 centre, float radius, Colour colour, float opacity = 1);
    void ring(Vec2 centre, float radius, float thickness, Colour colour, float opacity = 1);
    /// A line with round ends.
    void line(Vec2 from, Vec2 to, float radius, Colour colour, float opacity = 1);
    /// One line of printable ASCII, 12 pixels high at scale 1.
    void text(Vec2 corner, const char* text, Colour colour, float scale = 1);

private:
    [[nodiscard]] Patch patch(Box bounds) const;
    void speck(Vec2 centre, Colour colour, float amount);
    Colour* row(int y) { return pixels_ + std::ptrdiff_t{y} * Image::width; }

    Colour* pixels_;
    int top_;
    int bottom_;
};

}  // namespace swarm
