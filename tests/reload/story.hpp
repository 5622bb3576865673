#pragma once

// What the host shares with the plugin that uses states, timers, groups, prefabs and bubbling.

#include <weft/prefab.hpp>

#include "shared.hpp"

namespace game {

enum class Screen { menu, playing };
WEFT_ENUM(Screen, menu, playing);

struct Click {};

struct Story {
    std::string told;
    bool fails = false;
    int speed = 0;
    /// A snapshot for the plugin to fill.
    weft::Snapshot* snapshot = nullptr;
};

}  // namespace game
