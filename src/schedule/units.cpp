// The part of the Scheduler that keeps groups, and the timers of groups and systems.

#include "base/reals.hpp"
#include "schedule/scheduler.hpp"

namespace weft::detail {

void GroupRecord::forget_plans() noexcept {
    for (SystemRecord* member : members) {
        if (member->planned()) member->phase.forget_plan();
        member->checked = false;
    }
}

void SystemRecord::follow_switches() {
    const bool on = switched_on && !removed && std::ranges::all_of(groups, &Unit::switched_on);
    if (enabled != on) callback.switch_inboxes(on);
    enabled = on;
}

GroupRecord* Scheduler::find_group(std::string_view name) const {
    const auto found = groups_by_name_.find(name);
    return found != groups_by_name_.end() ? found->second : nullptr;
}

GroupRecord& Scheduler::group(std::uint64_t serial) const {
    const auto found = groups.find(serial);
    if (found == groups.end()) {
        state.fail(ErrorCode::schedule,
                   "A SystemGroup was used after its removal. Call group() again, for a new one.");
    }
    return *found->second;
}

Unit* Scheduler::find_unit(std::string_view name) const {
    if (Unit* named = find(name)) return named;
    return find_group(name);
}

GroupRecord& Scheduler::open_group(std::string_view name) {
    if (GroupRecord* known = find_group(name)) return *known;
    require_unshared("Adding a group");
    if (name.empty())
        state.fail(ErrorCode::invalid_argument, "A group was given an empty name. Name it.");
    if (const Unit* namesake = find(name)) {
        state.fail(ErrorCode::name_conflict, "The schedule already has a " + namesake->spell() +
                                                 ". Choose another name for the group.");
    }
    GroupRecord& made = *state.heap.make<GroupRecord>(state.heap, name, ++serial_);
    Finally undo{[&] { destroy_group(made); }};
    groups.emplace(made.serial, &made);
    groups_by_name_.emplace(made.name.view(), &made);
    undo.dismiss();
    return made;
}

void Scheduler::destroy_group(GroupRecord& group) noexcept {
    group.forget_plans();
    for (SystemRecord* member : group.members) member->groups.remove(&group);
    groups.erase(group.serial);
    groups_by_name_.erase(group.name.view());
    // Its conditions' destructors may plan the schedule.
    while (!group.constraints.empty()) group.constraints.erase(group.constraints.size() - 1);
    state.heap.destroy(&group);
}

void Scheduler::remove_group(GroupRecord& group, bool with_systems) {
    // Nothing fails after this.
    bind_timeline(state);
    group.switched_on = true;
    for (SystemRecord* member : group.members) {
        if (with_systems && !member->removed) {
            release_name(*member);
            unlist(*member);
        }
        member->follow_switches();
    }
    release_name(group);
    destroy_group(group);
    sweep();
}

Timer& Scheduler::open_timer(Unit& unit, const char* operation) {
    require_unshared(operation);
    if (!unit.timer) unit.timer.emplace(state, unit.name.view());
    for (SystemRecord* member : unit.members) member->gated = true;
    return *unit.timer;
}

void Scheduler::pace_by_seconds(Unit& unit, float seconds) {
    if (!is_finite(seconds) || seconds <= 0) {
        state.fail(ErrorCode::invalid_argument, "every() was given " + real_text(seconds) +
                                                    " seconds for the " + unit.spell() +
                                                    ". Give it a finite time above 0.");
    }
    Timer& timer = open_timer(unit, "every()");
    timer.seconds = seconds;
    timer.ticks = 0;
}

void Scheduler::pace_by_ticks(Unit& unit, std::uint32_t ticks) {
    if (ticks == 0) {
        state.fail(ErrorCode::invalid_argument,
                   "every_ticks() was given 0 for the " + unit.spell() + ". Give it 1 or more.");
    }
    Timer& timer = open_timer(unit, "every_ticks()");
    timer.seconds = 0;
    timer.ticks = ticks;
}

void Scheduler::restart_timer(Unit& unit) const {
    require_unshared("restart_timer()");
    if (!unit.timer) {
        state.fail(ErrorCode::schedule,
                   "The " + unit.spell() +
                       " has no timer to restart. Call every(), every_ticks() or once() first.");
    }
    unit.timer->restart();
}

}  // namespace weft::detail
