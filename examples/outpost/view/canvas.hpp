#pragma once

#include <cstdint>
#include <string>

#include "view/components.hpp"

struct SDL_Renderer;

namespace outpost {

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
};

/// Shapes and text, in pixels of the screen.
class Canvas {
public:
    explicit Canvas(SDL_Renderer* renderer) : renderer_(renderer) {}

    void fill(Box box, Colour colour) const;
    void outline(Box box, Colour colour) const;
    void disc(float x, float y, float radius, Colour colour) const;
    /// One line, at the left of the box or in its middle.
    void text(Box box, std::string line, Colour colour, float scale, bool centred) const;
    /// Its letter `t` is the team's colour.
    void sprite(const Sprite& sprite, float x, float y, Colour team) const;

private:
    SDL_Renderer* renderer_;
};

}  // namespace outpost
