#include <weft/plugin.hpp>

#if WEFT_PLUGINS

#include "plugin/system_swap.hpp"

namespace weft::detail {
namespace {

void forget_all_plans(Scheduler& scheduler) noexcept {
    for (PhaseRecord* phase : scheduler.phases) phase->forget_plan();
}

bool is_paced(const GroupRecord& group) {
    return group.timer &&
           (group.timer->seconds != 0 || group.timer->ticks != 0 || group.timer->once);
}

}  // namespace

SystemSwap::SystemSwap(Scheduler& scheduler, const Library& library)
    : scheduler_(scheduler), library_(library) {
    for (const auto& [serial, system] : scheduler.by_serial_) {
        const bool own = !system->removed && library.holds(system->callback.body().call);
        take_links(system->conditions, own);
        if (!own) continue;
        systems_.push_back({system});
        system->callback.for_each_link([&](TimelineLink& link) { links_.push_back(&link); });
        if (system->timer) links_.push_back(&system->timer->link());
    }
    for (const PhaseRecord* phase : scheduler.phases) take_links(phase->conditions, false);
    for (const auto& [serial, group] : scheduler.groups) {
        take_links(group->conditions, false);
        if (group->timer && library.holds(group->paced_by))
            paces_.push_back({serial, group->timer->seconds, group->timer->ticks,
                              group->timer->once, group->awaits_pace});
    }
}

void SystemSwap::take_links(const Owned<Callback>& conditions, bool all) {
    for (const Callback* condition : conditions) {
        if (all || library_.holds(condition->body().call))
            condition->for_each_link([&](TimelineLink& link) { links_.push_back(&link); });
    }
}

GroupRecord* SystemSwap::group_with(std::uint64_t serial) const {
    const auto found = scheduler_.groups.find(serial);
    return found != scheduler_.groups.end() ? found->second : nullptr;
}

void SystemSwap::suspend_constraints(bool suspended) noexcept {
    for (const auto& [name, constraint] : scheduler_.mentions) {
        if (!library_.holds(constraint->plugin)) continue;
        constraint->suspended = suspended;
        forget_all_plans(scheduler_);
    }
}

void SystemSwap::suspend() noexcept {
    for (Suspended& entry : systems_) {
        SystemRecord& system = *entry.system;
        system.removed = true;
        system.members.clear();
        for (GroupRecord* group : system.groups) group->members.remove(&system);
        entry.in_phase = system.phase.systems.extract(system.serial);
        entry.by_name = scheduler_.by_name_.extract(system.name.view());
        for (auto [at, end] = scheduler_.mentions.equal_range(system.name.view()); at != end; ++at)
            at->second->optional = true;
    }
    State& state = scheduler_.state;
    for (TimelineLink* link : links_) {
        state.dispatch.links.remove(link);
        link->position = nullptr;
        link->clock = nullptr;
        state.timeline.bound = false;
    }
    // The timer keeps its progress, for the pace that the next build gives it.
    for (const Pace& pace : paces_) {
        group_with(pace.group)->awaits_pace = true;
        Timer& timer = *group_with(pace.group)->timer;
        timer.seconds = 0;
        timer.ticks = 0;
        timer.once = false;
    }
    suspend_constraints(true);
    if (!systems_.empty()) forget_all_plans(scheduler_);
}

void SystemSwap::resume() noexcept {
    for (Suspended& entry : systems_) {
        SystemRecord& system = *entry.system;
        system.removed = false;
        system.checked = false;
        system.members.push_reserved(&system);
        for (std::size_t i = system.groups.size(); i-- > 0;) {
            const auto is_its = [&](const auto& other) { return other.second == system.groups[i]; };
            if (std::ranges::any_of(scheduler_.groups, is_its)) {
                system.groups[i]->members.push_back(&system);
            } else {
                system.groups.erase(i);
            }
        }
        system.phase.systems.insert(std::move(entry.in_phase));
        scheduler_.by_name_.insert(std::move(entry.by_name));
    }
    for (TimelineLink* link : links_) scheduler_.state.dispatch.links.push_back(link);
    scheduler_.state.timeline.bound = false;
    for (const Pace& pace : paces_) {
        GroupRecord* group = group_with(pace.group);
        if (group == nullptr) continue;
        group->paced_by = library_.binary();
        group->awaits_pace = false;
        group->timer->seconds = pace.seconds;
        group->timer->ticks = pace.ticks;
        group->timer->once = pace.once;
    }
    suspend_constraints(false);
    if (!systems_.empty()) forget_all_plans(scheduler_);
}

void SystemSwap::drop_conditions(Owned<Callback>& conditions) const noexcept {
    for (std::size_t i = conditions.size(); i-- > 0;) {
        if (!library_.holds(conditions[i].body().call)) continue;
        conditions.erase(i);
        forget_all_plans(scheduler_);
    }
}

void SystemSwap::finish_unit(Unit& unit) const noexcept {
    drop_conditions(unit.conditions);
    for (std::size_t i = unit.constraints.size(); i-- > 0;) {
        if (library_.holds(unit.constraints[i].plugin)) unit.constraints.erase(i);
    }
}

void SystemSwap::finish() noexcept {
    for (const Suspended& entry : systems_) scheduler_.by_serial_.erase(entry.system->serial);
    for (const Suspended& entry : systems_) scheduler_.state.heap.destroy(entry.system);
    systems_.clear();
    for (const Pace& pace : paces_) {
        if (GroupRecord* group = group_with(pace.group)) group->awaits_pace = pace.awaited;
    }
    for (PhaseRecord* phase : scheduler_.phases) drop_conditions(phase->conditions);
    for (const auto& [serial, group] : scheduler_.groups) {
        finish_unit(*group);
        if (!library_.holds(group->paced_by)) continue;
        group->paced_by = nullptr;
        // Unless it has replaced the pace of a build that is about to be resumed.
        if (!group->awaits_pace) group->timer.reset();
    }
    for (const auto& [serial, system] : scheduler_.by_serial_) {
        finish_unit(*system);
        system->checked = false;
        // The library may have given the query more terms. Their ids say as much as their types.
        for_each_query(*system, [&](const QuerySpec& query) {
            for (const Term& term : query.terms()) {
                Key& key = const_cast<Key&>(term.key);
                if (library_.holds(key.type)) key.type = nullptr;
                if (library_.holds(key.target_type)) key.target_type = nullptr;
            }
        });
    }
}

// Systems run in the order of their serials, so a module is given a range of them to itself.
SystemSwap::Adding::Adding(Scheduler& scheduler, const PluginModule& module)
    : scheduler_(scheduler), key_(hash_text(module.name) >> 1U), library_(module.binary) {
    for (const auto& [name, constraint] : scheduler.mentions) constraints_.push_back(constraint);
    std::ranges::sort(constraints_, std::less{});
    for (const auto& [serial, group] : scheduler.groups) {
        if (is_paced(*group)) paced_groups_.push_back(group);
    }
    constexpr std::uint64_t range = std::uint64_t{1} << 40U;
    if (scheduler.plugin_serials_.find(key_) == nullptr) {
        scheduler.plugin_serials_.put(key_, scheduler.serial_);
        scheduler.serial_ += range;
    }
    outer_serial_ = std::exchange(scheduler.serial_, *scheduler.plugin_serials_.find(key_));
    scheduler.in_plugin_ = true;
    forget_all_plans(scheduler);
}

SystemSwap::Adding::~Adding() {
    scheduler_.plugin_serials_.put(key_, std::exchange(scheduler_.serial_, outer_serial_));
    scheduler_.in_plugin_ = false;
    for (const auto& [name, constraint] : scheduler_.mentions) {
        if (!std::ranges::binary_search(constraints_, constraint, std::less{}))
            constraint->plugin = library_;
    }
    for (const auto& [serial, group] : scheduler_.groups) {
        if (is_paced(*group) && std::ranges::count(paced_groups_, group) == 0)
            group->paced_by = library_;
    }
    forget_all_plans(scheduler_);
}

}  // namespace weft::detail

#endif
