// One step: the clocks, the fixed steps, and what happens before and after the phases.

#include <algorithm>
#include <cmath>

#include "base/reals.hpp"
#include "schedule/phase_run.hpp"

namespace weft::detail {
namespace {

// Deltas are floats, so three of 0.01 may fall just short of one of 0.03. That still counts.
constexpr double nearly_whole = 1 - 1e-6;

// Any system may have restored the world, so no Clock is kept across one.
Clock& clock_of(TimelineLink& link) {
    bind_timeline(link.state);
    return *link.clock;
}

Time advance(Clock& clock, float delta) {
    const Time time{delta, 0, clock.elapsed, clock.ticks++};
    clock.elapsed += static_cast<double>(delta);
    return time;
}

float alpha_of(FixedRange& range) {
    const double ticks = clock_of(range.link).accumulated / static_cast<double>(range.rate.delta);
    return static_cast<float>(std::clamp(ticks, 0.0, nearly_whole));
}

void run_ticks(Scheduler& scheduler, FixedRange& range, float delta) {
    const auto tick = static_cast<double>(range.rate.delta);
    clock_of(range.link).accumulated += static_cast<double>(delta);
    for (std::uint32_t done = 0;; ++done) {
        Clock& clock = clock_of(range.link);
        if (!(clock.accumulated >= tick * nearly_whole)) return;
        if (done == range.rate.max_ticks) {
            const double whole_ticks = std::floor(clock.accumulated / tick / nearly_whole);
            clock.accumulated = std::max(clock.accumulated - whole_ticks * tick, 0.0);
            return;
        }
        clock.accumulated = std::max(clock.accumulated - tick, 0.0);
        const Time time = advance(clock, range.rate.delta);
        for (PhaseRecord* phase : scheduler.phases) {
            if (phase->fixed == &range) run_phase(scheduler, *phase, time);
        }
    }
}

void run_phases(Scheduler& scheduler, float delta) {
    Time time = advance(clock_of(scheduler.clock), delta);
    if (!scheduler.fixed_ranges.empty()) {
        const auto is_fixed = [](const PhaseRecord* phase) { return phase->fixed != nullptr; };
        time.alpha = alpha_of(*(*std::ranges::find_if(scheduler.phases, is_fixed))->fixed);
    }
    const FixedRange* last_range = nullptr;
    for (PhaseRecord* phase : scheduler.phases) {
        if (phase->fixed == nullptr) {
            run_phase(scheduler, *phase, time);
        } else if (std::exchange(last_range, phase->fixed) != phase->fixed) {
            run_ticks(scheduler, *phase->fixed, delta);
            time.alpha = alpha_of(*phase->fixed);
        }
    }
}

void abandon(Scheduler& scheduler) noexcept {
    for (PhaseRecord* phase : scheduler.phases) phase->time = 0;
    for (std::size_t i = 0; i < scheduler.systems.size(); ++i) {
        SystemRecord& system = scheduler.systems[i];
        system.tally = {};
        for (Lane* lane : system.lanes) {
            lane->buffer.discard();
            lane->outbox.discard();
        }
    }
}

void publish_tallies(Scheduler& scheduler) {
    for (PhaseRecord* phase : scheduler.phases) phase->last_time = std::exchange(phase->time, 0);
    for (SystemRecord* system : scheduler.systems)
        system->last_tally = std::exchange(system->tally, {});
}

}  // namespace

void run_step(Scheduler& scheduler, float delta) {
    State& state = scheduler.state;
    scheduler.require_at_rest("step()");
    require_idle(state, "step");
    require_unmoved(scheduler.world, state);
    if (!is_finite(delta) || delta < 0) {
        state.fail(ErrorCode::invalid_argument, "step() was given " + std::to_string(delta) +
                                                    " seconds. Give it a finite time, 0 or more.");
    }
    plan(scheduler);
    // Otherwise what is read between steps, or on other threads, could decide where it ends up.
    state.fix_newborn();
    const Finally at_rest{[&] { state.fix_newborn(); }};
    {
        scheduler.stepping = true;
        const Finally stop{[&] {
            scheduler.stepping = false;
            scheduler.sweep();
        }};
        Finally failed{[&] { abandon(scheduler); }};
        const Calibration calibration;
        run_phases(scheduler, delta);
        failed.dismiss();
        scheduler.seconds_per_beat = calibration.seconds_per_beat();
        publish_tallies(scheduler);
    }
    std::string lost_events = trim_timeline(state, scheduler.event_limit);
    if (scheduler.compaction_budget != 0) compact(state, scheduler.compaction_budget);
    if (!lost_events.empty()) state.fail(ErrorCode::schedule, std::move(lost_events));
}

}  // namespace weft::detail
