#pragma once

// One library leaves a world, or one comes, or both: all or nothing.

#include <weft/plugin.hpp>

#include "mutation/state.hpp"
#include "plugin/report.hpp"

namespace weft::detail {

struct Handover {
    /// Either may be null.
    Binary* leaving = nullptr;
    Binary* coming = nullptr;
    /// If given, the coming library's, and the schedule to apply it to.
    const PluginModule* module = nullptr;
    Schedule* schedule = nullptr;
    /// The binary that asks for it, whose types are the host's.
    Binary* host = nullptr;
    /// Whether the leaving library can be kept in memory, if something may still point into it.
    bool can_keep_mapped = true;
};

/// Returns whether it took place. If not, the coming library has left the world again, or else has
/// been made to stay in memory.
bool hand_over(State& state, const Handover& handover, PluginReport& report);

/// Whether a loop, a listener or a step or a module is under way.
bool is_in_use(const State& state);

}  // namespace weft::detail
