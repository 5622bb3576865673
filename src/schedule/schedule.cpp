#include <weft/schedule.hpp>

#include "schedule/scheduler.hpp"

namespace weft {
namespace {

PhaseInfo info_of(const detail::Scheduler& scheduler, const detail::PhaseRecord& phase) {
    return {{phase.name.view()},
            detail::to_seconds(phase.last_time, scheduler.seconds_per_beat),
            phase.fixed != nullptr ? phase.fixed->rate.delta : 0};
}

}  // namespace

Schedule::Schedule(World& world, Executor* executor) {
    detail::Storage& storage = detail::Internals::storage(world);
    if (state_of(storage).dispatch.shared) {
        storage.fail(ErrorCode::locked,
                     "A Schedule was made inside a system that shares the world with others. Make "
                     "it between steps, or in an exclusive system.");
    }
    scheduler_ =
        detail::WeakWorld{&storage, storage.heap.make<detail::Scheduler>(world, executor),
                          [](detail::Storage& home, void* scheduler) noexcept {
                              home.heap.destroy(static_cast<detail::Scheduler*>(scheduler));
                          },
                          detail::WeakWorld::Kind::scheduler};
}

detail::Scheduler& Schedule::scheduler() const {
    if (scheduler_.object() == nullptr) detail::fail_world_gone("Schedule");
    return *static_cast<detail::Scheduler*>(scheduler_.object());
}

World& Schedule::world() const {
    const detail::Scheduler& own = scheduler();
    own.require_unshared("Adding a system or a condition");
    require_unmoved(own.world, own.state);
    return own.world;
}

System Schedule::add(Phase phase, std::string_view name, const detail::Body& body,
                     const detail::QuerySpec* query) {
    detail::Scheduler& own = scheduler();
    require_unmoved(own.world, own.state);
    return {own, own.add(phase, name, body, query).serial};
}

bool Schedule::has_system(std::string_view name) const { return scheduler().find(name) != nullptr; }

System Schedule::system(std::string_view name) {
    detail::Scheduler& own = scheduler();
    const detail::SystemRecord* found = own.find(name);
    if (found == nullptr) {
        own.state.fail(ErrorCode::schedule, "The schedule has no system \"" + std::string{name} +
                                                "\". If it may be absent, ask has_system() first.");
    }
    return {own, found->serial};
}

SystemGroup Schedule::group(std::string_view name) {
    return {scheduler(), scheduler().open_group(name).serial};
}

bool Schedule::has_group(std::string_view name) const {
    return scheduler().find_group(name) != nullptr;
}

Phase Schedule::add_phase_after(Phase existing, std::string_view name) {
    return scheduler().add_phase(scheduler().index_of(existing) + 1, name);
}

Phase Schedule::add_phase_before(Phase existing, std::string_view name) {
    return scheduler().add_phase(scheduler().index_of(existing), name);
}

void Schedule::add_condition(Phase phase, const detail::Body& condition) {
    detail::Scheduler& own = scheduler();
    own.require_at_rest("run_if()");
    require_unmoved(own.world, own.state);
    own.add_condition(own.phases[own.index_of(phase)], condition);
}

void Schedule::fixed_step(Phase first, Phase last, FixedStep rate) {
    detail::Scheduler& own = scheduler();
    const std::size_t from = own.index_of(first);
    own.fix_step(from, own.index_of(last), rate);
}

void Schedule::step(float delta) { run_step(scheduler(), delta); }

void Schedule::check() { plan(scheduler()); }

void Schedule::compact_each_step(std::size_t max_entities_moved) {
    scheduler().require_unshared("compact_each_step()");
    scheduler().compaction_budget = max_entities_moved;
}

void Schedule::set_event_limit(std::size_t events) {
    scheduler().require_unshared("set_event_limit()");
    scheduler().event_limit = events;
}

std::vector<PhaseInfo> Schedule::phases() const {
    std::vector<PhaseInfo> list;
    for (const detail::PhaseRecord* phase : scheduler().phases)
        list.push_back(info_of(scheduler(), *phase));
    return list;
}

PhaseInfo Schedule::info(Phase phase) const {
    return info_of(scheduler(), scheduler().phases[scheduler().index_of(phase)]);
}

std::vector<SystemInfo> Schedule::systems() const {
    detail::Scheduler& own = scheduler();
    own.require_unshared("systems()");
    const bool ordered = try_plan(own).empty();
    std::vector<SystemInfo> list;
    for (const detail::PhaseRecord* phase : own.phases) {
        for (const detail::SystemRecord* system : phase->order) {
            if (ordered && !system->removed) list.push_back(info_of(own, *system));
        }
        for (const auto& [serial, system] : phase->systems) {
            if (!(ordered && system->planned()) && !system->removed)
                list.push_back(info_of(own, *system));
        }
    }
    return list;
}

void Schedule::start_trace() {
    scheduler().require_unshared("start_trace()");
    scheduler().trace.start();
}

std::string Schedule::finish_trace() {
    scheduler().require_unshared("finish_trace()");
    return scheduler().trace.finish();
}

std::string Schedule::graphviz() const {
    plan(scheduler());
    return to_graphviz(scheduler());
}

}  // namespace weft
