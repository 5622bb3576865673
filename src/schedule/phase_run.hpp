#pragma once

#include "schedule/scheduler.hpp"

namespace weft::detail {

/// Runs a phase's systems once, if its conditions hold, and applies their commands.
enum class Turn : std::uint8_t {
    empty,
    ran,
    /// A condition that takes Time failed. That sets a rhythm, and needs the clock to go on.
    skipped,
    /// Some other condition failed.
    paused,
};

Turn run_phase(Scheduler& scheduler, PhaseRecord& phase, const Time& time);

}  // namespace weft::detail
