#pragma once

#include <string>
#include <string_view>

#include "mutation/state.hpp"

namespace weft::detail {

/// Ties an Inbox, an Outbox or a clock to its part of the world's Timeline.
///
/// A restore replaces the Timeline. Each link then takes the first unclaimed part of its name, in
/// the order that the links were made, or starts afresh.
struct TimelineLink : Pinned {
    enum class Kind : std::uint8_t { inbox, outbox, clock };

    /// The name must outlive the link. `event_type` is null for a clock.
    TimelineLink(State& world, Kind link_kind, std::string_view link_name,
                 const TypeInfo* event_type = nullptr);
    /// Takes its position or clock out of the Timeline, unless that is a timer which has begun.
    ~TimelineLink();

    State& state;
    Kind kind;
    /// For an inbox: its system is switched off; and Dispatch::steps when it last ran.
    bool off = false;
    std::uint64_t ran_in = 0;
    std::string_view name;
    const TypeInfo* type;
    // Valid after bind_timeline(), until user code next has the whole world.
    EventQueue* queue = nullptr;
    InboxPosition* position = nullptr;
    Clock* clock = nullptr;
};

void rebind_timeline(State& state);
inline void bind_timeline(State& state) {
    if (WEFT_UNLIKELY(!state.timeline.bound)) rebind_timeline(state);
}

/// Any system may have restored the world, so no Clock is kept across one.
inline Clock& clock_of(TimelineLink& link) {
    bind_timeline(link.state);
    return *link.clock;
}

/// An error inside a system that is not exclusive.
void require_unshared(const State& state, const char* operation);

/// Moves a system's events to their queues, and empties its outbox.
void deliver(Arena& outbox);

/// Destroys the events that every reader has seen, and forgets the readers that no longer exist.
/// Returns a report if an idle reader was over the limit, and so lost its events.
std::string trim_timeline(State& state, std::size_t event_limit);

}  // namespace weft::detail
