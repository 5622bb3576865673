#include "view/canvas.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <SDL_render.h>
#include <stb_easy_font.h>

namespace outpost {
namespace {

std::optional<Colour> colour_of(char letter, Colour team) {
    switch (letter) {
        case 't': return team;
        case 'k': return Colour{24, 22, 28};
        case 'w': return Colour{226, 230, 236};
        case 's': return Colour{146, 150, 162};
        case 'S': return Colour{92, 96, 108};
        case 'f': return Colour{236, 188, 150};
        case 'b': return Colour{112, 76, 44};
        case 'g': return Colour{52, 128, 62};
        case 'G': return Colour{28, 86, 48};
        case 'y': return Colour{250, 208, 66};
        default: return {};
    }
}

}  // namespace

void Canvas::fill(Box box, Colour colour) const {
    const SDL_FRect rect{std::floor(box.x), std::floor(box.y), box.width, box.height};
    SDL_SetRenderDrawColor(renderer_, colour.red, colour.green, colour.blue, SDL_ALPHA_OPAQUE);
    SDL_RenderFillRectF(renderer_, &rect);
}

void Canvas::outline(Box box, Colour colour) const {
    const SDL_FRect rect{std::floor(box.x), std::floor(box.y), box.width, box.height};
    SDL_SetRenderDrawColor(renderer_, colour.red, colour.green, colour.blue, SDL_ALPHA_OPAQUE);
    SDL_RenderDrawRectF(renderer_, &rect);
}

void Canvas::disc(float x, float y, float radius, Colour colour) const {
    constexpr int band = 4;
    for (int row = 0; row < screen_height; row += band) {
        const float height = static_cast<float>(row) + band / 2.F - y;
        if (std::abs(height) >= radius) continue;
        const float half = std::sqrt(radius * radius - height * height);
        fill({x - half, static_cast<float>(row), 2 * half, band}, colour);
    }
}

void Canvas::text(Box box, std::string line, Colour colour, float scale, bool centred) const {
    // The font has printable ASCII, and does not check.
    std::ranges::replace_if(line, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    const float width = scale * static_cast<float>(stb_easy_font_width(line.data()));
    float x = centred ? box.x + (box.width - width) / 2 : box.x;
    const float y = box.y + box.height / 2 - 4 * scale;
    for (const char letter : line) {
        // A stroke is four corners, each of x, y, z and a colour.
        std::array<std::array<float, 16>, 16> strokes{};
        std::array<char, 2> one{letter, '\0'};
        const int count =
            stb_easy_font_print(0, 0, one.data(), nullptr, strokes.data(), sizeof strokes);
        for (const auto& stroke : std::span{strokes}.first(static_cast<std::size_t>(count))) {
            fill({x + stroke[0] * scale, y + stroke[1] * scale, (stroke[8] - stroke[0]) * scale,
                  (stroke[9] - stroke[1]) * scale},
                 colour);
        }
        x += scale * static_cast<float>(stb_easy_font_width(one.data()));
    }
}

void Canvas::sprite(const Sprite& sprite, float x, float y, Colour team) const {
    float top = y - sprite.scale * static_cast<float>(sprite.rows.size()) * 0.7F;
    for (const std::string& row : sprite.rows) {
        float left = x - sprite.scale * static_cast<float>(row.size()) / 2;
        for (const char letter : row) {
            if (const auto colour = colour_of(letter, team))
                fill({left, top, sprite.scale, sprite.scale}, *colour);
            left += sprite.scale;
        }
        top += sprite.scale;
    }
}

}  // namespace outpost
