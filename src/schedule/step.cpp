// One step: the clocks, the fixed steps, and what happens before and after the phases.

#include <algorithm>
#include <cmath>

#include "base/reals.hpp"
#include "schedule/entity_listeners.hpp"
#include "schedule/phase_run.hpp"

namespace weft::detail {
namespace {

// How many entities with listeners each step looks at, for the dead among them.
constexpr std::size_t listeners_swept_each_step = 64;

Time advance(Clock& clock, float delta) {
    const Time time{delta, 0, clock.elapsed, clock.ticks++};
    clock.elapsed += static_cast<double>(delta);
    return time;
}

float alpha_of(FixedRange& range) {
    const double ticks = clock_of(range.link).accumulated / static_cast<double>(range.rate.delta);
    return static_cast<float>(std::clamp(ticks, 0.0, nearly_whole));
}

using Phases = std::span<PhaseRecord* const>;

void add_ticks(Clock& clock, int ticks, float delta) {
    clock.ticks += static_cast<std::uint64_t>(ticks);
    clock.elapsed += ticks * static_cast<double>(delta);
}

// A phase's time is that of its fixed step, less the ticks that it was paused for. If every phase
// with systems is paused, the tick is taken back, and the result is false.
bool run_tick(Scheduler& scheduler, FixedRange& range, Phases phases) {
    const Time time = advance(clock_of(range.link), range.rate.delta);
    ++scheduler.tick_round;
    bool paused = false;
    bool went_on = false;
    for (PhaseRecord* phase : phases) {
        Time own = time;
        if (phase->pauses) {
            const Clock& lost = clock_of(phase->pauses->link);
            own.tick -= std::min(lost.ticks, own.tick);
            own.elapsed -= std::min(lost.elapsed, own.elapsed);
        }
        const Turn turn = run_phase(scheduler, *phase, own);
        if (turn == Turn::paused && phase->pauses)
            add_ticks(clock_of(phase->pauses->link), 1, time.delta);
        paused |= turn == Turn::paused;
        went_on |= turn == Turn::ran || turn == Turn::skipped;
    }
    if (went_on || !paused) return true;
    add_ticks(clock_of(range.link), -1, time.delta);
    for (PhaseRecord* phase : phases) {
        if (phase->pauses && !phase->order.empty())
            add_ticks(clock_of(phase->pauses->link), -1, time.delta);
    }
    return false;
}

void run_ticks(Scheduler& scheduler, FixedRange& range, Phases phases, float delta) {
    const auto tick = static_cast<double>(range.rate.delta);
    const double before = clock_of(range.link).accumulated;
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
        if (!run_tick(scheduler, range, phases)) {
            // So that Time::alpha stands still too.
            clock_of(range.link).accumulated = before;
            return;
        }
    }
}

void run_phases(Scheduler& scheduler, float delta) {
    // A callback may add more.
    for (std::size_t i = 0; i < scheduler.machines.size(); ++i)  // NOLINT(modernize-loop-convert)
        scheduler.machines[i].advance(scheduler.world);
    ++scheduler.step_round;
    Time time = advance(clock_of(scheduler.clock), delta);
    if (!scheduler.fixed_ranges.empty()) {
        const auto is_fixed = [](const PhaseRecord* phase) { return phase->fixed != nullptr; };
        time.alpha = alpha_of(*(*std::ranges::find_if(scheduler.phases, is_fixed))->fixed);
    }
    for (Phases left{scheduler.phases.begin(), scheduler.phases.size()}; !left.empty();) {
        std::size_t count = 1;
        if (FixedRange* range = left[0]->fixed) {
            while (count < left.size() && left[count]->fixed == range) ++count;
            run_ticks(scheduler, *range, left.first(count), delta);
            time.alpha = alpha_of(*range);
        } else {
            run_phase(scheduler, *left[0], time);
        }
        left = left.subspan(count);
    }
}

void abandon(Scheduler& scheduler) noexcept {
    for (PhaseRecord* phase : scheduler.phases) {
        phase->time = 0;
        for (SystemRecord* system : phase->order) {
            system->tally = {};
            system->callback.report_writes();
            for (Lane* lane : system->lanes) {
                lane->buffer.discard();
                lane->outbox.discard();
            }
        }
    }
}

// Returns why some system can never find an entity, or nothing.
std::string publish_tallies(Scheduler& scheduler) {
    std::string problem;
    for (PhaseRecord* phase : scheduler.phases) {
        phase->last_time = std::exchange(phase->time, 0);
        for (SystemRecord* system : phase->order) {
            system->last_tally = std::exchange(system->tally, {});
            if (WEFT_LIKELY(!system->unproven)) continue;
            system->unproven = system->last_tally.entities == 0;
            if (system->unproven && system->last_tally.ran && system->enabled && problem.empty())
                problem = why_it_matches_nothing(scheduler.state, *system);
        }
    }
    return problem;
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
    std::string problem;
    {
        scheduler.stepping = true;
        const Finally stop{[&] {
            scheduler.stepping = false;
            scheduler.sweep();
        }};
        Finally failed{[&] { abandon(scheduler); }};
        const Calibration calibration;
        run_phases(scheduler, delta);
        scheduler.seconds_per_beat = calibration.seconds_per_beat();
        problem = publish_tallies(scheduler);
        failed.dismiss();
    }
    if (EntityListeners* listeners = state.dispatch.entity_listeners)
        listeners->sweep(listeners_swept_each_step);
    std::string lost_events = trim_timeline(state, scheduler.event_limit);
    if (scheduler.compaction_budget != 0) compact(state, scheduler.compaction_budget);
    if (!lost_events.empty()) state.fail(ErrorCode::schedule, std::move(lost_events));
    if (!problem.empty()) state.fail(ErrorCode::schedule, std::move(problem));
}

}  // namespace weft::detail
