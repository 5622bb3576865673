#include "draw/canvas.hpp"

#include <algorithm>
#include <array>

#include <stb_easy_font.h>

#include "draw/shading.hpp"

namespace swarm {
namespace {

Box around(Vec2 centre, float reach) {
    return {centre - Vec2{reach, reach}, centre + Vec2{reach, reach}};
}

}  // namespace

// The pixels whose centres lie within the bounds.
Patch Canvas::patch(Box bounds) const {
    return {pixels_, whole(bounds.low.x + 0.5F, 0, Image::width),
            whole(bounds.high.x + 0.5F, 0, Image::width), whole(bounds.low.y + 0.5F, top_, bottom_),
            whole(bounds.high.y + 0.5F, top_, bottom_)};
}

void Canvas::box(Box box, Colour colour, float opacity) {
    const Patch area = patch(box);
    if (opacity < 1) return shade_box(area, colour, opacity);
    if (area.right <= area.left) return;
    for (int y = area.top; y < area.bottom; ++y) {
        std::fill(row(y) + area.left, row(y) + area.right, colour);
    }
}

// Shares something smaller than a pixel among the four nearest, so that it moves without flicker.
void Canvas::speck(Vec2 centre, Colour colour, float amount) {
    const Vec2 corner = centre - Vec2{0.5F, 0.5F};
    if (!(corner.x >= 0 && corner.x < Image::width - 1 && corner.y >= 0 &&
          corner.y < Image::height)) {
        return;
    }
    const int x = static_cast<int>(corner.x);
    const int y = static_cast<int>(corner.y);
    const Vec2 past = corner - Vec2{static_cast<float>(x), static_cast<float>(y)};
    const auto share = [&](int line, float part) {
        if (line < top_ || line >= bottom_) return;
        Colour* pixels = row(line) + x;
        pixels[0] = mix(pixels[0], colour, part * (1 - past.x));
        pixels[1] = mix(pixels[1], colour, part * past.x);
    };
    share(y, amount * (1 - past.y));
    share(y + 1, amount * past.y);
}

void Canvas::disc(Vec2 centre, float radius, Colour colour, float opacity) {
    if (radius < 0.9F) return speck(centre, colour, opacity * 3.14F * square(radius));
    shade_disc(patch(around(centre, radius + 0.5F)), centre, radius, colour, opacity);
}

void Canvas::ring(Vec2 centre, float radius, float thickness, Colour colour, float opacity) {
    const float half = thickness / 2 + 0.5F;
    const auto shade = [&](Box part) {
        shade_ring(patch(part), centre, radius, half, colour, opacity);
    };
    // Four boxes leave out the square that fits in the hole.
    const Box out = around(centre, radius + half);
    const Box hole = around(centre, std::max(0.0F, 0.7F * (radius - half)));
    shade({out.low, {out.high.x, hole.low.y}});
    shade({{out.low.x, hole.low.y}, {hole.low.x, hole.high.y}});
    shade({{hole.high.x, hole.low.y}, {out.high.x, hole.high.y}});
    shade({{out.low.x, hole.high.y}, out.high});
}

void Canvas::line(Vec2 from, Vec2 to, float radius, Colour colour, float opacity) {
    const Vec2 along = to - from;
    if (square(along) < 2) return disc(from + along * 0.5F, radius, colour, opacity);
    // A line thinner than a pixel is drawn a pixel wide, and fainter.
    const float drawn = std::max(radius, 0.5F);
    const float strength = opacity * radius / drawn;
    const Vec2 margin{drawn + 0.5F, drawn + 0.5F};
    const Box bounds{Vec2{std::min(from.x, to.x), std::min(from.y, to.y)} - margin,
                     Vec2{std::max(from.x, to.x), std::max(from.y, to.y)} + margin};
    shade_line(patch(bounds), from, along, drawn, colour, strength);
}

void Canvas::text(Vec2 corner, const char* text, Colour colour, float scale) {
    struct Vertex {
        float x, y, z, colour;
    };
    std::array<Vertex, 64> vertices{};
    for (; *text != '\0'; ++text) {
        std::array<char, 2> letter{*text >= ' ' && *text <= '~' ? *text : '?', '\0'};
        const auto strokes = static_cast<std::size_t>(
            stb_easy_font_print(0, 0, letter.data(), nullptr, vertices.data(), sizeof vertices));
        for (std::size_t i = 0; i < strokes; ++i) {
            const Vertex& low = vertices[4 * i];
            const Vertex& high = vertices[4 * i + 2];
            box({corner + Vec2{low.x, low.y} * scale, corner + Vec2{high.x, high.y} * scale},
                colour);
        }
        corner.x += scale * static_cast<float>(stb_easy_font_width(letter.data()));
    }
}

}  // namespace swarm
