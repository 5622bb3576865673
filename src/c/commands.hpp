#pragma once

#include <weft/commands.hpp>

#include "c/boundary.hpp"

struct weft_commands {
    weft::Commands& buffer;
    weft::c::WorldView world;
};
