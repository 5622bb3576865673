#pragma once

// Lesson: rollback. A History keeps the latest captures of a world, and restores one in place.

#include <algorithm>
#include <cstdint>

#include <weft/weft.hpp>

#include "world/arena.hpp"

namespace swarm {

/// Every fourth frame of the last three seconds; fewer in a very large world, to bound the memory.
/// The frames between can be had again by simulating them.
class Keyframes {
public:
    static constexpr std::uint64_t interval = 4;

    explicit Keyframes(weft::World& world)
        : world_(world),
          history_(world, std::clamp<std::size_t>(6'500'000 / (world.size() + 1), 2, 45)),
          latest_(now()) {
        history_.capture();
        // Taking the ring's memory now keeps that work out of the game's frames. The first keyframe
        // holds everything. The others share what a drifting body never changes, and in the
        // built-in arena over a quarter of the rest.
        const auto drifting = world.query<>().with<Body, Drift, Sprite>().without<Agent>();
        const std::size_t rest =
            history_.bytes() - drifting.count() * (sizeof(Body) + sizeof(Drift) + sizeof(Sprite));
        history_.reserve(history_.bytes() + rest / 4 * 3 * history_.capacity());
    }

    /// Call this before each simulated frame.
    void record() {
        if (now() < latest() + interval) return;
        history_.capture();
        latest_ = now();
    }

    /// Goes back to the keyframe before this frame. False if there is none.
    bool rewind() {
        const std::size_t back = latest() == now() ? 1 : 0;
        if (back >= history_.size()) return false;
        history_.rewind(back);
        latest_ = now();
        return true;
    }

    /// For the inspector, which may rewind it.
    [[nodiscard]] weft::History& history() { return history_; }

private:
    /// The frame of the newest keyframe, which is the present one after the inspector's rewind.
    std::uint64_t latest() { return latest_ = std::min(latest_, now()); }
    [[nodiscard]] std::uint64_t now() const { return world_.resource<Clock>().frame; }

    weft::World& world_;
    weft::History history_;
    std::uint64_t latest_;
};

}  // namespace swarm
