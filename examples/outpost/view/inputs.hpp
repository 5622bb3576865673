#pragma once

// What a person does, as it comes from a window or from a script.

#include <cstdint>
#include <vector>

#include <weft/fields.hpp>

namespace outpost {

inline constexpr int screen_width = 1120;
inline constexpr int screen_height = 640;

enum class Act : std::uint8_t {
    none,
    click,   ///< At x, y. It presses a button, or selects the units from there to x + dx, y + dy.
    march,   ///< Sends the selected units to x, y.
    scroll,  ///< By dx, dy.
    home,
    select_army,
    train_worker,
    train_soldier,
    train_archer,
    start,
    pause,
    save,
    load,
    menu,
    quit,
};
WEFT_ENUM(Act, none, click, march, scroll, home, select_army, train_worker, train_soldier,
          train_archer, start, pause, save, load, menu, quit);

/// Places are in pixels of the screen.
struct Input {
    Act act = Act::none;
    float x = 0;
    float y = 0;
    float dx = 0;
    float dy = 0;
    /// In a script, the frame before which it happens.
    std::uint64_t frame = 0;
};
WEFT_FIELDS(Input, act, x, y, dx, dy, frame);

struct Script {
    std::vector<Input> inputs;
};
WEFT_FIELDS(Script, inputs);

}  // namespace outpost
