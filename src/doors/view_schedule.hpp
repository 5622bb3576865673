#pragma once

// What a schedule's systems did in a step: how long each took, in which wave, and on which thread.

#include <optional>

#include <weft/schedule.hpp>

#include "doors/view.hpp"

namespace weft::detail {

struct SystemRun {
    /// The systems of one phase that have the same wave may run together.
    std::uint32_t wave = 0;
    /// These are of the last whole step.
    bool ran = false;
    double seconds = 0;
    std::size_t entities = 0;
};

/// Nothing if there is no such system. It allocates nothing, and counts no query's matches.
std::optional<SystemRun> last_run_of(const Schedule& schedule, std::string_view system);

/// A stretch of time on one thread.
struct TracedSpan {
    /// "phase", "system" or "commands".
    std::string_view kind;
    std::string name;
    /// From 0, which is the caller's.
    std::size_t thread;
    /// Seconds since the first began.
    double start;
    double length;
};

/// Follows what a schedule runs while this lives. A trace of the program's own is not disturbed.
class TraceTap : Pinned {
public:
    explicit TraceTap(const Schedule& schedule);
    ~TraceTap();

    /// The first `most` that have ended; none if the program has started or finished a trace since.
    [[nodiscard]] std::vector<TracedSpan> spans(std::size_t most) const;

private:
    [[nodiscard]] bool is_current() const;

    const Schedule& schedule_;
    bool owns_trace_;
    std::uint64_t starts_;
    std::size_t first_;
};

}  // namespace weft::detail
