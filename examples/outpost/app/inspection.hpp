#pragma once

#include <weft/inspector.hpp>

#include "game.hpp"

namespace outpost {

/// The web inspector, with a timeline of the last five seconds.
class Inspection {
public:
    explicit Inspection(Game& game)
        : history_(game.world, 300),
          inspector_(game.world, game.schedule, {.history = &history_}) {}

    /// Call this in each frame. False while the page has paused the game.
    bool serve() { return inspector_.serve(); }
    /// Call this after each step.
    void record() { history_.capture(); }

private:
    weft::History history_;
    weft::Inspector inspector_;
};

}  // namespace outpost
