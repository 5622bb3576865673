// Between exclusive systems the structure is locked, and the systems run in order or in waves.
// Whatever has an order (conditions, delivering events, applying commands) happens on the stepping
// thread, so an executor decides only when values are computed.

#include "schedule/phase_run.hpp"

#include <algorithm>

#include "schedule/blame.hpp"
#include "schedule/running_system.hpp"

namespace weft::detail {
namespace {

using Systems = std::span<SystemRecord* const>;

// Calls `visit(Clock&)` for each resource that some conditions follow.
template <class Visit> void for_each_followed(const Owned<Callback>& conditions, Visit visit) {
    for (const Callback* condition : conditions) {
        for (ChangeParameter* change : condition->changes) visit(clock_of(change->link));
    }
}

void mark_seen(const Owned<Callback>& conditions) {
    for_each_followed(conditions, [](Clock& clock) { clock.ticks = 1; });
}

/// While it lives, writes to resources are a system's own, which its conditions do not see.
class OwnWrites : Pinned {
public:
    OwnWrites(State& state, const SystemRecord& system) : state_(state) {
        for_each_followed(system.conditions, [&](Clock& clock) { muted_ = clock.muted = true; });
    }
    // The system may have replaced the clocks.
    ~OwnWrites() {
        if (!muted_) return;
        for (Clock* clock : state_.timeline.clocks) clock->muted = false;
    }

private:
    State& state_;
    bool muted_ = false;
};

class PhaseRun {
public:
    PhaseRun(Scheduler& scheduler, const Time& time)
        : scheduler_(scheduler), state_(scheduler.state), time_(time) {}

    Turn run(PhaseRecord& phase) {
        const Beats start = mark_ = read_beats();
        if (const Callback* veto =
                first_false(phase.conditions, "A run condition of the phase ", phase.name))
            return veto->needs(Need::time) ? Turn::skipped : Turn::paused;
        mark_seen(phase.conditions);
        const Systems order{phase.order.data(), phase.order.size()};
        std::size_t applied = 0;
        for (std::size_t first = 0; first < order.size();) {
            SystemRecord& head = *order[first];
            if (head.flushes() && head.enabled) {
                apply_commands(order.subspan(applied, first - applied));
                applied = first;
            }
            if (head.exclusive) {
                run_exclusive(head);
                ++first;
                continue;
            }
            std::size_t end = phase.has_flushes ? first + 1 : order.size();
            while (end < order.size() && !order[end]->flushes()) ++end;
            // A system that flushes has the same place in both lists.
            run_shared(order.subspan(first, end - first),
                       {phase.by_wave.data() + first, end - first});
            first = end;
        }
        if (phase.has_lanes) apply_commands(order.subspan(applied));
        phase.time += mark_ - start;
        note("phase", phase.name, start);
        return Turn::ran;
    }

private:
    // Ends an interval of the stepping thread at the last reading of the clock.
    void note(const char* category, const Text& name, Beats start, std::size_t entities = 0) {
        if (WEFT_LIKELY(!scheduler_.trace.recording())) return;
        scheduler_.trace.add(category, name.view(), {start, mark_, std::this_thread::get_id()},
                             entities);
    }

    const Callback* first_false(const Owned<Callback>& conditions, const char* culprit,
                                const Text& name) {
        if (WEFT_LIKELY(conditions.empty())) return nullptr;
        const auto* found = blaming(state_, culprit, name, [&] {
            return std::ranges::find_if(conditions, [&](Callback* condition) {
                condition->bind();
                return condition->call({&scheduler_.world, time_, condition->bindings(), nullptr,
                                        nullptr, nullptr}) == 0;
            });
        });
        mark_ = read_beats();
        return found != conditions.end() ? *found : nullptr;
    }

    // Tests the conditions and counts a turn of the timer. If it runs, returns its delta.
    std::optional<float> pass_gate(Unit& unit, float delta) {
        const char* culprit =
            unit.is_group ? "A run condition of the group " : "A run condition of the system ";
        if (first_false(unit.conditions, culprit, unit.name) != nullptr) return {};
        const std::optional<float> spent = unit.timer ? unit.timer->advance(delta) : delta;
        if (spent) mark_seen(unit.conditions);
        return spent;
    }

    const std::optional<float>& verdict_of(GroupRecord& group, const PhaseRecord& phase) {
        const bool fixed = phase.fixed != nullptr;
        GroupRecord::Verdict& verdict = fixed ? group.in_tick : group.in_step;
        const std::uint64_t round = fixed ? scheduler_.tick_round : scheduler_.step_round;
        if (verdict.round != round)
            verdict = {round, group.switched_on ? pass_gate(group, time_.delta) : std::nullopt};
        return verdict.delta;
    }

    WEFT_INLINE bool is_due(SystemRecord& system) {
        return WEFT_LIKELY(!system.gated) ? system.enabled : passes_gates(system);
    }

    // Each of its groups is asked, whatever the others say, as the rest of that group rely on it.
    bool passes_gates(SystemRecord& system) {
        bool open = true;
        float delta = time_.delta;
        for (GroupRecord* group : system.groups) {
            if (!group->has_gate()) continue;
            const std::optional<float>& verdict = verdict_of(*group, system.phase);
            open &= verdict.has_value();
            if (verdict && group->timer) delta = *verdict;
        }
        if (!open || !system.enabled) return false;
        const std::optional<float> own = pass_gate(system, delta);
        system.delta = own.value_or(0);
        return own.has_value();
    }

    WEFT_INLINE void prepare(SystemRecord& system, std::size_t lanes) {
        system.tally.ran = true;
        while (system.has_lanes && system.lanes.size() < lanes) system.lanes.add(scheduler_.world);
        blaming(state_, "The system ", system.name, [&] { system.callback.bind(); });
    }

    // Safe on any thread. Returns the number of entities visited.
    WEFT_INLINE std::size_t call(SystemRecord& system, std::uint32_t range) const {
        Job job{&scheduler_.world, time_, system.callback.bindings(), nullptr, nullptr, nullptr};
        if (system.gated) job.time.delta = system.delta;
        std::optional<RunningSystem> running;
        if (state_.dispatch.machines != nullptr)
            running.emplace(&state_, std::uint64_t{system.place} << 32U | range);
        if (system.has_lanes) {
            job.commands = &system.lanes[range].commands;
            job.outbox = &system.lanes[range].outbox;
        }
        return blaming(state_, "The system ", system.name, [&] {
            if (!system.query) return system.callback.call(job);
            if (system.parallel && system.pass) {
                Cursor cursor{*system.pass, system.split.start(range),
                              system.split.start(range + 1)};
                job.cursor = &cursor;
                return system.callback.call(job);
            }
            Pass pass{*system.query, system.callback.purpose()};
            Cursor cursor{pass};
            job.cursor = &cursor;
            return system.callback.call(job);
        });
    }

    static void deliver_events(const SystemRecord& system) {
        for (Lane* lane : system.lanes) {
            if (lane->outbox.has_memory()) deliver(lane->outbox);
        }
    }

    WEFT_INLINE void report_writes(SystemRecord& system) {
        if (WEFT_LIKELY(!state_.timeline.follows_resources)) return;
        const OwnWrites own{state_, system};
        system.callback.report_writes();
    }

    // One reading of the clock ends this system's time and starts the next one's.
    WEFT_INLINE void run_here(SystemRecord& system) {
        prepare(system, 1);
        const std::size_t entities = call(system, 0);
        report_writes(system);
        if (system.has_lanes) deliver_events(system);
        const Beats start = std::exchange(mark_, read_beats());
        system.tally.time += mark_ - start;
        system.tally.entities += entities;
        note("system", system.name, start, entities);
    }

    void run_exclusive(SystemRecord& system) {
        if (!is_due(system)) return;
        const OwnWrites own{state_, system};
        if (!system.callback.needs(Need::inbox) && !system.callback.needs(Need::outbox))
            return run_here(system);
        // Its parameters point into the queues, which must neither grow nor be replaced under it.
        const LoopGuard no_restore{&state_};
        if (system.lanes.empty()) system.lanes.add(scheduler_.world);
        state_.dispatch.outbox = &system.lanes[0].outbox;
        const Finally done{[&] { state_.dispatch.outbox = nullptr; }};
        run_here(system);
    }

    void run_shared(Systems order, Systems by_wave) {
        const StructureLock lock{state_};
        state_.dispatch.shared = true;
        state_.dispatch.running_system = RunningSystem::current;
        const Finally done{[&] {
            state_.dispatch.shared = false;
            for_each_machine(state_, [](Machine& machine) { machine.discard_request(); });
        }};
        const std::size_t threads =
            scheduler_.executor != nullptr ? scheduler_.executor->concurrency() : 1;
        if (threads <= 1) {
            for (SystemRecord* system : order) {
                if (is_due(*system)) run_here(*system);
            }
            by_wave = {};
        }
        while (!by_wave.empty()) {
            std::size_t size = 1;
            while (size < by_wave.size() && by_wave[size]->wave == by_wave[0]->wave) ++size;
            run_wave(by_wave.first(size), threads);
            by_wave = by_wave.subspan(size);
        }
        for_each_machine(state_, [](Machine& machine) { machine.accept_request(); });
    }

    void run_wave(Systems wave, std::size_t threads) {
        Vector<Work>& work = scheduler_.work;
        work.clear();
        for (SystemRecord* system : wave) {
            if (!is_due(*system)) continue;
            if (system->parallel) system->split = {*system->query, threads};
            for (std::uint32_t range = 0; range < system->split.size(); ++range)
                work.push_back({system, range, 0, {}});
        }
        if (work.empty()) return;
        if (work.size() == 1) return run_here(*work[0].system);

        const Finally end_passes{[&] {
            for (SystemRecord* system : wave) system->pass.reset();
        }};
        for (const Work& piece : work) {
            SystemRecord& system = *piece.system;
            if (piece.range != 0) continue;
            prepare(system, system.split.size());
            if (system.split.size() > 1)
                system.pass.emplace(*system.query, system.callback.purpose() | split_purpose);
        }
        scheduler_.executor->for_each_index(work.size(), [&](std::size_t index) {
            Work& piece = work[index];
            const Beats start = read_beats();
            piece.entities = call(*piece.system, piece.range);
            piece.interval = {start, read_beats(), std::this_thread::get_id()};
        });
        for (const Work& piece : work) finish(piece);
        mark_ = read_beats();
    }

    void finish(const Work& piece) {
        SystemRecord& system = *piece.system;
        if (piece.range == 0) {
            if (system.pass) system.pass->complete();
            report_writes(system);
            deliver_events(system);
        }
        system.tally.time += piece.interval.end - piece.interval.start;
        system.tally.entities += piece.entities;
        if (scheduler_.trace.recording())
            scheduler_.trace.add("system", system.name.view(), piece.interval, piece.entities);
    }

    void apply_commands(Systems systems) {
        for (SystemRecord* system : systems) {
            bool applied = false;
            for (Lane* lane : system->lanes) {
                CommandBuffer& buffer = lane->buffer;
                if (!buffer.arena.has_memory()) continue;
                blaming(state_, "A command of the system ", system->name, [&] { buffer.apply(); });
                system->tally.skipped += std::exchange(buffer.skipped, 0);
                applied = true;
            }
            if (applied) note("commands", system->name, std::exchange(mark_, read_beats()));
        }
    }

    Scheduler& scheduler_;
    State& state_;
    const Time time_;
    /// The last reading of the clock on the stepping thread.
    Beats mark_ = 0;
};

}  // namespace

Turn run_phase(Scheduler& scheduler, PhaseRecord& phase, const Time& time) {
    return phase.order.empty() ? Turn::empty : PhaseRun{scheduler, time}.run(phase);
}

}  // namespace weft::detail
