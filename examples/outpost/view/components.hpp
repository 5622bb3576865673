#pragma once

// What one person sees. All of it is on Local entities, so it is no part of a save or a checksum.

#include <string>

#include "../components.hpp"
#include "view/inputs.hpp"

namespace outpost {

struct Box {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;

    [[nodiscard]] bool holds(float at_x, float at_y) const {
        return at_x >= x && at_x < x + width && at_y >= y && at_y < y + height;
    }
};

/// The place on the map that is in the screen's top left corner.
struct Camera {
    float x = 0;
    float y = 0;
};
/// A line of news, for a few seconds.
struct Notice {
    std::string text;
    float seconds_left = 0;
};
/// A relation from the viewer to its units.
struct Selected {};

/// A box of buttons, which are its children. It is Disabled outside its states.
struct Panel {
    std::string title;
    Screen screen = Screen::battle;
    bool only_when_paused = false;
};
struct Button {
    std::string label;
    Act act = Act::none;
    /// The kind whose cost is shown.
    std::string kind{};
};

struct Spark {
    float x = 0;
    float y = 0;
    float dx = 0;
    float dy = 0;
    float seconds_left = 0;
};

/// An event, emitted on whatever is under the pointer.
struct Click {
    Input input;
};

}  // namespace outpost
