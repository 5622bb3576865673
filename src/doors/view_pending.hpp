#pragma once

// What a world's queries and schedules have yet to see.

#include "doors/view.hpp"

namespace weft::detail {

/// A change filter of a named query.
struct PendingFilter {
    std::string name;
    Entity id;
    /// 0 for added, 1 for changed and 2 for removed.
    std::uint32_t test = 0;
    /// Null to hear of the plain id and all its pairs; otherwise a target, or `any`.
    Entity target;
    /// Rising.
    std::vector<Slot> slots;
};

struct PendingEvents {
    ColumnView column;
    /// The number of the first.
    std::uint64_t first = 0;
    std::size_t count = 0;
    const void* values = nullptr;
    /// Each reader's name, and how many of them it has seen.
    std::vector<std::pair<std::string_view, std::uint64_t>> readers{};
};

/// How the name of a timer's PendingTime ends.
inline constexpr std::string_view timer_suffix = Clock::timer_suffix;

/// The time of a schedule, of a fixed step or of a timer.
struct PendingTime {
    std::string_view name;
    double accumulated = 0;
    double elapsed = 0;
    std::uint64_t ticks = 0;
};

/// Whether the resource is a state that a schedule puts back after a load that lacks it.
bool outlasts_loads(WorldView world, ColumnView resource);

/// Each is oldest first.
std::vector<PendingFilter> pending_filters(WorldView world);
std::vector<PendingEvents> pending_events(WorldView world);
std::vector<PendingTime> pending_times(WorldView world);

}  // namespace weft::detail
