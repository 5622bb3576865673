#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "draw/camera.hpp"
#include "draw/canvas.hpp"

namespace swarm {

/// Something visible, in pixels: a line with round ends, or a ring about `from`.
struct Mark {
    Vec2 from;
    Vec2 to;
    float radius;
    Colour colour;
    float opacity;
};

/// Lines, in the order drawn.
///
/// The image is painted in strips, each small enough to stay in a core's cache, and each by one
/// thread. A line is listed in every strip that it touches.
struct Layer {
    static constexpr int strip_rows = 48;
    static constexpr int strip_count = Image::height / strip_rows;

    std::array<std::vector<Mark>, strip_count> strips;

    void reserve(std::size_t marks) {
        for (auto& strip : strips) strip.reserve(marks);
    }
    void clear() {
        for (auto& strip : strips) strip.clear();
    }
    void add(const Mark& mark) {
        const auto strip_at = [](float y) {
            return static_cast<std::size_t>(whole(y * (1.0F / strip_rows), 0, strip_count - 1));
        };
        const float reach = mark.radius + 1.5F;
        const std::size_t last = strip_at(std::max(mark.from.y, mark.to.y) + reach);
        for (std::size_t i = strip_at(std::min(mark.from.y, mark.to.y) - reach); i <= last; ++i) {
            strips[i].push_back(mark);
        }
    }
};

// What culling hands to drawing is in two resources, so that two systems can write at once. Both
// are transient, as is the Camera, so rewinding leaves the camera where it is.

/// The loose bodies in view.
struct Dust : Layer {};

/// All else in view.
struct View {
    std::vector<Mark> zones;
    std::vector<Box> walls;
    /// By Sprite::layer.
    std::array<Layer, 4> posed;
    Layer shots;
    std::vector<Mark> blasts;
};

/// Paints one strip of the image.
void paint(Image& image, std::size_t strip, const Camera& camera, const Dust& dust,
           const View& view, Vec2 arena);

}  // namespace swarm
