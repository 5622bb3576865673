#include <weft/system_group.hpp>

#include "schedule/scheduler.hpp"

namespace weft {
namespace detail {
namespace {

// The group, for a change that calls for new plans.
GroupRecord& group_to_replan(Scheduler& scheduler, std::uint64_t serial) {
    GroupRecord& group = scheduler.group(serial);
    if (std::ranges::any_of(group.members, &SystemRecord::planned))
        scheduler.require_at_rest("Changing a group");
    scheduler.require_unshared("Changing a group");
    group.forget_plans();
    return group;
}

}  // namespace
}  // namespace detail

SystemGroup SystemGroup::add(const System& system) const {
    system.in_group(*this);
    return *this;
}

SystemGroup SystemGroup::before(std::string_view name) const {
    detail::GroupRecord& group = detail::group_to_replan(*scheduler_, serial_);
    group.constraints.add(scheduler_->mentions, group, name, true);
    return *this;
}

SystemGroup SystemGroup::after(std::string_view name) const {
    detail::GroupRecord& group = detail::group_to_replan(*scheduler_, serial_);
    group.constraints.add(scheduler_->mentions, group, name, false);
    return *this;
}

SystemGroup SystemGroup::add_condition(const detail::Body& condition) const {
    require_unmoved(scheduler_->world, scheduler_->state);
    detail::GroupRecord& group = detail::group_to_replan(*scheduler_, serial_);
    group.conditions.add(scheduler_->world, condition, group.name.view());
    return *this;
}

SystemGroup SystemGroup::every(float seconds) const {
    scheduler_->pace_by_seconds(detail::group_to_replan(*scheduler_, serial_), seconds);
    return *this;
}

SystemGroup SystemGroup::every_ticks(std::uint32_t ticks) const {
    scheduler_->pace_by_ticks(detail::group_to_replan(*scheduler_, serial_), ticks);
    return *this;
}

SystemGroup SystemGroup::once() const {
    scheduler_->open_timer(detail::group_to_replan(*scheduler_, serial_), "once()").once = true;
    return *this;
}

SystemGroup SystemGroup::restart_timer() const {
    scheduler_->restart_timer(scheduler_->group(serial_));
    return *this;
}

SystemGroup SystemGroup::enable(bool on) const {
    scheduler_->require_unshared("enable()");
    detail::GroupRecord& group = scheduler_->group(serial_);
    bind_timeline(scheduler_->state);
    group.switched_on = on;
    for (detail::SystemRecord* member : group.members) member->follow_switches();
    return *this;
}

bool SystemGroup::enabled() const { return scheduler_->group(serial_).switched_on; }

std::size_t SystemGroup::size() const {
    return static_cast<std::size_t>(std::ranges::count(scheduler_->group(serial_).members, false,
                                                       &detail::SystemRecord::removed));
}

void SystemGroup::remove() const {
    scheduler_->require_at_rest("Removing a group");
    scheduler_->remove_group(scheduler_->group(serial_), true);
}

void SystemGroup::dissolve() const {
    scheduler_->require_at_rest("Removing a group");
    scheduler_->remove_group(scheduler_->group(serial_), false);
}

}  // namespace weft
