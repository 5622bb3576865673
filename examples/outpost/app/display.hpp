#pragma once

#include <memory>
#include <optional>
#include <string>

#include "view/painter.hpp"

struct SDL_Window;
struct SDL_Surface;

namespace outpost {

/// A window, with its keys and its mouse.
class Window {
public:
    /// Throws if there is no display.
    Window();

    /// Gives the view what the person has done since the last call.
    void poll(View& view);
    void show(const Painter& painter);

private:
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
    std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_;
    /// While the left button is down.
    std::optional<Input> drag_;
};

/// Paints a frame off screen, and writes it to a PNG file.
void write_picture(const Painter& painter, const std::string& path);

}  // namespace outpost
