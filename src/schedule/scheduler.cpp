#include "schedule/scheduler.hpp"

#include <algorithm>

#include "base/reals.hpp"

namespace weft::detail {
namespace {

constexpr Phase default_phases[] = {phase::input,        phase::pre_physics, phase::physics,
                                    phase::post_physics, phase::gameplay,    phase::animation,
                                    phase::pre_render,   phase::render};

std::string in_quotes(std::string_view name) { return '"' + std::string{name} + '"'; }

void count_pauses(State& state, PhaseRecord& phase) {
    if (!phase.pauses) phase.pauses.emplace(state, phase.name.view());
}

}  // namespace

Scheduler::Scheduler(World& over, Executor* runs_on)
    : world(over),
      state(state_of(Internals::storage(over))),
      executor(runs_on),
      phases(state.heap),
      fixed_ranges(state.heap),
      mentions(state.heap),
      groups(state.heap),
      machines(state.heap),
      clock(state, TimelineLink::Kind::clock, {}),
      work(state.heap),
      trace(state.heap),
      by_serial_(state.heap),
      by_name_(state.heap),
      groups_by_name_(state.heap),
      phases_by_name_(state.heap) {
    for (const Phase phase : default_phases) add_phase(phases.size(), phase.name);
}

Scheduler::~Scheduler() {
    // A callback's destructor may remove other systems.
    while (!by_serial_.empty() || !groups.empty()) {
        if (!groups.empty()) {
            destroy_group(*groups.rbegin()->second);
            continue;
        }
        SystemRecord& newest = *by_serial_.rbegin()->second;
        if (!newest.removed) unlist(newest);
        sweep();
    }
}

SystemRecord* Scheduler::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
}

SystemRecord& Scheduler::system(std::uint64_t serial) const {
    const auto found = by_serial_.find(serial);
    if (found == by_serial_.end() || found->second->removed) {
        state.fail(ErrorCode::schedule,
                   "A System was used after remove(). Add the system again, for a new handle.");
    }
    return *found->second;
}

std::size_t Scheduler::index_of(Phase phase) const {
    const auto found = phases_by_name_.find(phase.name);
    if (found != phases_by_name_.end()) return found->second->position;
    state.fail(ErrorCode::schedule, "The schedule has no phase " + in_quotes(phase.name) +
                                        ". Add it first, with add_phase_after().");
}

SystemRecord& Scheduler::add(Phase phase, std::string_view name, const Body& body,
                             const QuerySpec* query) {
    require_unshared("Adding a system");
    PhaseRecord& home = phases[index_of(phase)];
    if (name.empty())
        state.fail(ErrorCode::invalid_argument, "A system was given an empty name. Name it.");
    if (const Unit* namesake = find_unit(name)) {
        state.fail(ErrorCode::name_conflict, "The schedule already has a " + namesake->spell() +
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
    SystemRecord& system =
        *state.heap.make<SystemRecord>(world, state.heap, home, name, body, ++serial_);
    Finally undo{[&] {
        by_serial_.erase(system.serial);
        home.systems.erase(system.serial);
        state.heap.destroy(&system);
    }};
    by_serial_.emplace(system.serial, &system);
    home.systems.emplace(system.serial, &system);
    by_name_.emplace(system.name.view(), &system);
    undo.dismiss();
    system.query = std::move(own);
    system.unproven = body.terms_inferred;
    return system;
}

void Scheduler::unlist(SystemRecord& system) noexcept {
    by_name_.erase(system.name.view());
    system.enabled = false;
    system.removed = true;
    system.next_removed = std::exchange(removed_, &system);
}

void Scheduler::release_name(Unit& unit) noexcept {
    for (auto [at, end] = mentions.equal_range(unit.name.view()); at != end; ++at)
        at->second->optional = true;
    unit.timer.reset();
}

void Scheduler::remove(SystemRecord& system) {
    system.callback.switch_inboxes(false);
    release_name(system);
    unlist(system);
    if (!stepping) sweep();
}

void Scheduler::sweep() noexcept {
    // A callback's destructor may remove other systems.
    while (SystemRecord* system = removed_) {
        removed_ = system->next_removed;
        if (system->planned()) system->phase.forget_plan();
        for (GroupRecord* group : system->groups) group->members.remove(system);
        system->phase.systems.erase(system->serial);
        by_serial_.erase(system->serial);
        state.heap.destroy(system);
    }
}

Phase Scheduler::add_phase(std::size_t at, std::string_view name) {
    require_at_rest("Adding a phase");
    if (name.empty())
        state.fail(ErrorCode::invalid_argument, "A phase was given an empty name. Name it.");
    if (const auto known = phases_by_name_.find(name); known != phases_by_name_.end()) {
        if (in_plugin_ && known->second->of_plugin) return {known->first};
        state.fail(ErrorCode::name_conflict, "The schedule already has a phase " + in_quotes(name) +
                                                 ". Choose another name.");
    }
    const bool inside = at != 0 && at != phases.size() && phases[at - 1].fixed == phases[at].fixed;
    PhaseRecord& added = phases.insert(at, state.heap, name);
    Finally undo{[&] { phases.erase(at); }};
    phases_by_name_.emplace(added.name.view(), &added);
    undo.dismiss();
    for (std::size_t i = at; i < phases.size(); ++i) phases[i].position = i;
    added.of_plugin = in_plugin_;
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
    const auto shares_range = [&](std::size_t i) {
        return i < phases.size() && phases[i].fixed == range;
    };
    bool overlaps = range != nullptr && (shares_range(first - 1) || shares_range(last + 1));
    for (std::size_t i = first; i <= last; ++i) overlaps |= !shares_range(i);
    if (overlaps) refuse(" overlaps another fixed step. Name exactly its phases, or none of them.");
    for (std::size_t i = first; i <= last; ++i) {
        if (!phases[i].conditions.empty()) count_pauses(state, phases[i]);
    }
    if (range == nullptr) range = &fixed_ranges.add(state, phases[first].name.view(), rate);
    range->rate = rate;
    for (std::size_t i = first; i <= last; ++i) phases[i].fixed = range;
    for (const auto& [serial, group] : groups) group->forget_plans();
}

void Scheduler::add_condition(PhaseRecord& phase, const Body& condition) {
    if (phase.fixed != nullptr) count_pauses(state, phase);
    phase.conditions.add(world, condition, phase.name.view());
}

void Scheduler::require_unshared(const char* operation) const {
    detail::require_unshared(state, operation);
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
