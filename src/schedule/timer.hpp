#pragma once

#include <optional>

#include "schedule/owned.hpp"
#include "schedule/timeline_link.hpp"

namespace weft::detail {

/// Deltas are floats, so three of 0.01 may fall just short of one of 0.03. That still counts.
inline constexpr double nearly_whole = 1 - 1e-6;

/// The pace of a system or a group. How far it has got is a Clock of the world's: the seconds and
/// the turns since it last fired, and as `elapsed`, 1 once it has.
class Timer : Pinned {
public:
    Timer(State& state, std::string_view owner);

    /// Counts a turn. If it fires, returns the seconds that this stands for.
    std::optional<float> advance(float delta);
    void restart();
    [[nodiscard]] TimelineLink& link() { return link_; }

    /// At most one of the two is not zero.
    float seconds = 0;
    std::uint32_t ticks = 0;
    bool once = false;

private:
    Text name_;
    TimelineLink link_;
};

}  // namespace weft::detail
