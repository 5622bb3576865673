#include "schedule/scheduler.hpp"

#include <algorithm>

#include "base/reals.hpp"

namespace weft::detail {
namespace {

constexpr Phase default_phases[] = {phase::input,        phase::pre_physics, phase::physics,
                                    phase::post_physics, phase::gameplay,    phase::animation,
                                    phase::pre_render,   phase::render};

std::string in_quotes(std::string_view name) { return '"' + std::string{name} + '"'; }

}  // namespace

Scheduler::Scheduler(World& of, Executor* runs_on)
    : world(of),
      state(state_of(Internals::storage(of))),
      executor(runs_on),
      phases(state.heap),
      fixed_ranges(state.heap),
      systems(state.heap),
      clock(state, TimelineLink::Kind::clock, {}),
      work(state.heap),
      trace(state.heap) {
    for (const Phase phase : default_phases) phases.add(state.heap, phase.name);
}

SystemRecord* Scheduler::find(std::string_view name) const {
    for (SystemRecord* system : systems) {
        if (!system->removed && system->name.view() == name) return system;
    }
    return nullptr;
}

SystemRecord& Scheduler::system(std::uint64_t serial) const {
    const auto* found = std::ranges::lower_bound(systems, serial, {}, &SystemRecord::serial);
    if (found == systems.end() || (*found)->serial != serial || (*found)->removed) {
        state.fail(ErrorCode::schedule,
                   "A System was used after remove(). Add the system again, for a new handle.");
    }
    return **found;
}

std::size_t Scheduler::index_of(Phase phase) const {
    for (std::size_t i = 0; i < phases.size(); ++i) {
        if (phases[i].name.view() == phase.name) return i;
    }
    state.fail(ErrorCode::schedule, "The schedule has no phase " + in_quotes(phase.name) +
                                        ". Add it first, with add_phase_after().");
}

SystemRecord& Scheduler::add(Phase phase, std::string_view name, const Body& body,
                             const QuerySpec* query) {
    require_unshared("Adding a system");
    PhaseRecord& home = phases[index_of(phase)];
    if (name.empty())
        state.fail(ErrorCode::invalid_argument, "A system was given an empty name. Name it.");
    if (find(name) != nullptr) {
        state.fail(ErrorCode::name_conflict, "The schedule already has a system " +
                                                 in_quotes(name) +
                                                 ". Choose another name, or remove() that one.");
    }
    std::optional<QuerySpec> own;
    if (query != nullptr) {
        if (&query->storage() != &state) {
            state.fail(ErrorCode::invalid_argument,
                       "The system " + in_quotes(name) +
                           " was given a query of another world. Make it from the schedule's.");
        }
        own.emplace(*query);
        if (own->flags.filtered) own->set_name(name);
        // A const World's query may name types that the world has yet to meet.
        for (const Term& term : own->terms()) declare(state, term.key);
    }
    SystemRecord& system = systems.add(world, state.heap, home, name, body, ++serial_);
    system.query = std::move(own);
    planned = false;
    return system;
}

void Scheduler::remove(SystemRecord& system) {
    system.callback.switch_inboxes(false);
    for (const SystemRecord* other : systems) {
        for (Constraint* constraint : other->constraints)
            constraint->optional |= constraint->other.view() == system.name.view();
    }
    system.enabled = false;
    system.removed = has_removed_ = true;
    planned = false;
    if (!stepping) sweep();
}

void Scheduler::sweep() noexcept {
    // A callback's destructor may remove other systems.
    while (has_removed_) {
        const auto* found = std::ranges::find_if(systems, &SystemRecord::removed);
        has_removed_ = found != systems.end();
        if (!has_removed_) return;
        (*found)->phase.order.remove(*found);
        (*found)->phase.by_wave.remove(*found);
        systems.erase(static_cast<std::size_t>(found - systems.begin()));
    }
}

Phase Scheduler::add_phase(std::size_t at, std::string_view name) {
    require_at_rest("Adding a phase");
    if (name.empty())
        state.fail(ErrorCode::invalid_argument, "A phase was given an empty name. Name it.");
    for (const PhaseRecord* phase : phases) {
        if (phase->name.view() != name) continue;
        state.fail(ErrorCode::name_conflict, "The schedule already has a phase " + in_quotes(name) +
                                                 ". Choose another name.");
    }
    const bool inside = at != 0 && at != phases.size() && phases[at - 1].fixed == phases[at].fixed;
    PhaseRecord& added = phases.insert(at, state.heap, name);
    if (inside) added.fixed = phases[at - 1].fixed;
    return {added.name.view()};
}

void Scheduler::fix_step(std::size_t first, std::size_t last, FixedStep rate) {
    require_at_rest("fixed_step()");
    const auto refuse = [&](const char* problem) {
        state.fail(ErrorCode::invalid_argument, "fixed_step() from " + phases[first].name.quoted() +
                                                    " to " + phases[last].name.quoted() + problem);
    };
    if (first > last) refuse(" runs backwards. Name the earlier phase first.");
    if (!is_finite(rate.delta) || rate.delta <= 0 || rate.max_ticks == 0)
        refuse(" could never tick. Give it a finite delta above 0, and max_ticks of 1 or more.");
    FixedRange* range = phases[first].fixed;
    for (std::size_t i = 0; i < phases.size(); ++i) {
        const bool named = first <= i && i <= last;
        if (named ? phases[i].fixed != range : range != nullptr && phases[i].fixed == range)
            refuse(" overlaps another fixed step. Name exactly its phases, or none of them.");
    }
    if (range == nullptr) range = &fixed_ranges.add(state, phases[first].name.view(), rate);
    range->rate = rate;
    for (std::size_t i = first; i <= last; ++i) phases[i].fixed = range;
}

void Scheduler::require_unshared(const char* operation) const {
    if (!state.dispatch.shared) return;
    state.fail(ErrorCode::locked,
               std::string{operation} +
                   " is not allowed inside a system that shares the world with others. Do it "
                   "between steps, in an exclusive system, or with Commands::run().");
}

void Scheduler::require_at_rest(const char* operation) const {
    if (!stepping) return require_unshared(operation);
    state.fail(ErrorCode::locked, std::string{operation} +
                                      " is not allowed during the schedule's own step. Do it "
                                      "between steps.");
}

SystemInfo info_of(const Scheduler& scheduler, const SystemRecord& system) {
    SystemInfo info{system.name.view(),
                    {system.phase.name.view()},
                    system.enabled,
                    system.exclusive,
                    system.parallel,
                    to_seconds(system.last_tally.time, scheduler.seconds_per_beat),
                    system.last_tally.entities,
                    system.last_tally.skipped};
    if (system.query) return info;
    for (const QueryParameter* query : system.callback.queries)
        info.entities += query_count(query->spec);
    return info;
}

}  // namespace weft::detail
