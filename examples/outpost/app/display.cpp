#include "app/display.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#define SDL_MAIN_HANDLED
#include <SDL.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

namespace outpost {
namespace {

constexpr float scroll_speed = 14;

template <class T> T* made(T* object) {
    if (object == nullptr) throw std::runtime_error{SDL_GetError()};
    return object;
}

SDL_Window* open_window() {
    SDL_SetMainReady();
    // The last two are what SDL falls back on when it cannot reach a display.
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_GetCurrentVideoDriver() == std::string_view{"offscreen"} ||
        SDL_GetCurrentVideoDriver() == std::string_view{"dummy"})
        throw std::runtime_error{"there is no display. Give --headless to run without one."};
    return made(SDL_CreateWindow("Outpost", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 screen_width, screen_height, SDL_WINDOW_RESIZABLE));
}

Act act_of(SDL_Keycode key) {
    switch (key) {
        case SDLK_1: return Act::train_worker;
        case SDLK_2: return Act::train_soldier;
        case SDLK_3: return Act::train_archer;
        case SDLK_a: return Act::select_army;
        case SDLK_h: return Act::home;
        case SDLK_RETURN: return Act::start;
        case SDLK_p:
        case SDLK_ESCAPE: return Act::pause;
        case SDLK_F5: return Act::save;
        case SDLK_F9: return Act::load;
        default: return Act::none;
    }
}

float scroll(SDL_Scancode back, SDL_Scancode forth) {
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    return scroll_speed * static_cast<float>(held[forth] - held[back]);
}

}  // namespace

Window::Window()
    : window_(open_window(), SDL_DestroyWindow),
      renderer_(made(SDL_CreateRenderer(window_.get(), -1, 0)), SDL_DestroyRenderer) {
    // Mouse events then come in the picture's pixels, whatever the window's size.
    SDL_RenderSetLogicalSize(renderer_.get(), screen_width, screen_height);
}

void Window::poll(View& view) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) view.take({Act::quit});
        if (event.type == SDL_KEYDOWN && event.key.repeat == 0)
            view.take({act_of(event.key.keysym.sym)});
        if (event.type == SDL_MOUSEBUTTONDOWN) {
            const auto x = static_cast<float>(event.button.x);
            const auto y = static_cast<float>(event.button.y);
            if (event.button.button == SDL_BUTTON_LEFT) drag_ = Input{Act::click, x, y};
            if (event.button.button == SDL_BUTTON_RIGHT) view.take({Act::march, x, y});
        }
        if (!drag_) continue;
        if (event.type == SDL_MOUSEMOTION) {
            drag_->dx = static_cast<float>(event.motion.x) - drag_->x;
            drag_->dy = static_cast<float>(event.motion.y) - drag_->y;
        } else if (event.type == SDL_MOUSEBUTTONUP && event.button.button == SDL_BUTTON_LEFT) {
            view.take(*drag_);
            drag_.reset();
        }
    }
    view.take({.act = Act::scroll,
               .dx = scroll(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT),
               .dy = scroll(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN)});
}

void Window::show(const Painter& painter) {
    const Canvas canvas{renderer_.get()};
    SDL_SetRenderDrawColor(renderer_.get(), 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer_.get());
    painter.paint(canvas);
    if (drag_) {
        canvas.outline({drag_->x + std::min(drag_->dx, 0.F), drag_->y + std::min(drag_->dy, 0.F),
                        std::abs(drag_->dx), std::abs(drag_->dy)},
                       {255, 255, 255});
    }
    SDL_RenderPresent(renderer_.get());
}

void write_picture(const Painter& painter, const std::string& path) {
    const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> surface{
        made(SDL_CreateRGBSurfaceWithFormat(0, screen_width, screen_height, 32,
                                            SDL_PIXELFORMAT_RGBA32)),
        SDL_FreeSurface};
    const std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer{
        made(SDL_CreateSoftwareRenderer(surface.get())), SDL_DestroyRenderer};
    painter.paint(Canvas{renderer.get()});
    SDL_RenderPresent(renderer.get());
    if (stbi_write_png(path.c_str(), screen_width, screen_height, 4, surface->pixels,
                       surface->pitch) == 0)
        throw std::runtime_error{"cannot write " + path};
}

}  // namespace outpost
