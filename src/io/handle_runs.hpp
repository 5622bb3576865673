#pragma once

// Lists the free indexes of a world that is past a peak, without naming each.

#include "doors/view_placement.hpp"
#include "io/refusal.hpp"

namespace weft::detail::io {

/// Handles of one generation, whose indexes differ by a constant step.
struct HandleRun {
    Entity first;
    std::uint32_t count = 1;
    std::int64_t step = 0;

    [[nodiscard]] Entity operator[](std::uint32_t i) const {
        return {static_cast<std::uint32_t>(first.index() + i * step), first.generation()};
    }
};

/// The free list as runs, if the world is past a peak and they would be much shorter. Otherwise
/// none, and a file lists each handle.
std::vector<HandleRun> free_runs(const Handles& handles);
/// Refuses a run that leaves the indexes, or is too long for the limits.
void append_run(std::vector<Entity>& list, const HandleRun& run, Reading& reading);

/// Reads and spells `10v3..20v3`, or for every second index `10v3..20v3/2`.
bool parse_run(std::string_view text, HandleRun& run);
std::string run_text(const HandleRun& run);

}  // namespace weft::detail::io
