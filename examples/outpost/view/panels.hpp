#pragma once

#include "view/components.hpp"

namespace outpost {

/// Makes the menu, the bar and the pause panel, as children of the viewer.
void add_panels(weft::World& world, weft::Entity viewer, bool with_game_controls);

/// Enables the panels that belong to these states, and disables the others.
void show_panels(weft::World& world, Screen screen, Pace pace);

/// The button or else the panel at a pixel, or else the viewer.
weft::Entity widget_at(const weft::World& world, weft::Entity viewer, float x, float y);

}  // namespace outpost
