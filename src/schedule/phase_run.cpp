// Between exclusive systems the structure is locked, and the systems run in order or in waves.
// Whatever has an order (conditions, delivering events, applying commands) happens on the stepping
// thread, so an executor decides only when values are computed.

#include "schedule/phase_run.hpp"

#include <algorithm>
#include <exception>

namespace weft::detail {
namespace {

using Systems = std::span<SystemRecord* const>;

#if WEFT_EXCEPTIONS
[[noreturn]] WEFT_COLD void rethrow_named(const Storage& storage, const char* culprit,
                                          const Text& name) {
    std::string message = culprit + name.quoted() + " failed";
    try {
        throw;
    } catch (const Error& error) {
        message += std::string{": "} + error.what();
        if (error.code() == ErrorCode::locked && state_of(storage).dispatch.outbox != nullptr) {
            message +=
                " A system with an Inbox or an Outbox counts as a loop, since they point into the "
                "world. Restore, load or compact from it with Commands::run().";
        }
    } catch (const std::exception& error) {
        message += std::string{": "} + error.what();
    } catch (...) {
        message += ", with an exception that is not a std::exception.";
    }
    const ErrorPolicy& policy = storage.heap.errors;
    if (!policy.throws) storage.fail(ErrorCode::system_failed, std::move(message));
    const Error error{ErrorCode::system_failed, std::move(message)};
    if (policy.handler != nullptr) policy.handler(error);
    std::throw_with_nested(error);
}
#endif

// Runs user code, and adds a name to whatever it throws.
template <class Action>
WEFT_INLINE auto blaming([[maybe_unused]] const Storage& storage,
                         [[maybe_unused]] const char* culprit, [[maybe_unused]] const Text& name,
                         Action action) {
#if WEFT_EXCEPTIONS
    try {
        return action();
    } catch (...) {
        rethrow_named(storage, culprit, name);
    }
#else
    return action();
#endif
}

class PhaseRun {
public:
    PhaseRun(Scheduler& scheduler, const Time& time)
        : scheduler_(scheduler), state_(scheduler.state), time_(time) {}

    Turn run(PhaseRecord& phase) {
        const Beats start = mark_ = read_beats();
        if (const Callback* veto =
                first_false(phase.conditions, "A run condition of the phase ", phase.name))
            return veto->needs(Need::time) ? Turn::skipped : Turn::paused;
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

    bool is_due(const SystemRecord& system) {
        return system.enabled && first_false(system.conditions, "A run condition of the system ",
                                             system.name) == nullptr;
    }

    WEFT_INLINE void prepare(SystemRecord& system, std::size_t lanes) {
        system.tally.ran = true;
        while (system.has_lanes && system.lanes.size() < lanes) system.lanes.add(scheduler_.world);
        blaming(state_, "The system ", system.name, [&] { system.callback.bind(); });
    }

    // Safe on any thread. Returns the number of entities visited.
    WEFT_INLINE std::size_t call(SystemRecord& system, std::uint32_t range) const {
        Job job{&scheduler_.world, time_, system.callback.bindings(), nullptr, nullptr, nullptr};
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

    // One reading of the clock ends this system's time and starts the next one's.
    WEFT_INLINE void run_here(SystemRecord& system) {
        prepare(system, 1);
        const std::size_t entities = call(system, 0);
        if (system.has_lanes) deliver_events(system);
        const Beats start = std::exchange(mark_, read_beats());
        system.tally.time += mark_ - start;
        system.tally.entities += entities;
        note("system", system.name, start, entities);
    }

    void run_exclusive(SystemRecord& system) {
        if (!is_due(system)) return;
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
        const Finally done{[&] { state_.dispatch.shared = false; }};
        const std::size_t threads =
            scheduler_.executor != nullptr ? scheduler_.executor->concurrency() : 1;
        if (threads <= 1) {
            for (SystemRecord* system : order) {
                if (is_due(*system)) run_here(*system);
            }
            return;
        }
        while (!by_wave.empty()) {
            std::size_t size = 1;
            while (size < by_wave.size() && by_wave[size]->wave == by_wave[0]->wave) ++size;
            run_wave(by_wave.first(size), threads);
            by_wave = by_wave.subspan(size);
        }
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
