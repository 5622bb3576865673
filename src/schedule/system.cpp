#include <weft/system.hpp>

#include "schedule/scheduler.hpp"

namespace weft {
namespace detail {
namespace {

// The system, for a change that calls for a new plan.
SystemRecord& to_replan(Scheduler& scheduler, std::uint64_t serial) {
    SystemRecord& system = scheduler.system(serial);
    if (system.planned()) scheduler.require_at_rest("Changing a system");
    scheduler.require_unshared("Changing a system");
    if (system.planned()) system.phase.forget_plan();
    system.checked = false;
    return system;
}

const QueryParameter& query_parameter(const Storage& storage, const SystemRecord& system,
                                      std::size_t n) {
    if (n >= system.callback.queries.size()) {
        storage.fail(ErrorCode::schedule,
                     "The system " + system.name.quoted() + " has no Query parameter number " +
                         std::to_string(n) + " to give terms to. Give its callback one.");
    }
    return system.callback.queries[n];
}

// Edits a copy, so that an error leaves the query as it was. `n` is empty for the first query.
template <class Edit>
void edit_query(Scheduler& scheduler, std::uint64_t serial, std::optional<std::size_t> n,
                Edit edit) {
    SystemRecord& system = to_replan(scheduler, serial);
    const QueryParameter* parameter =
        !n && system.query ? nullptr : &query_parameter(scheduler.state, system, n.value_or(0));
    QuerySpec& spec = parameter != nullptr ? parameter->spec : *system.query;
    const bool read_only = std::exchange(spec.flags.read_only, false);
    const Finally seal{[&] { spec.flags.read_only = read_only; }};

    QuerySpec edited{spec};
    edit(edited);
    if (edited.flags.filtered && parameter != nullptr && parameter->parameter.by_value) {
        scheduler.state.fail(ErrorCode::schedule,
                             "The system " + system.name.quoted() +
                                 " takes its Query by value, so a change filter would never be "
                                 "consumed. Take a const Query<...>&.");
    }
    if (edited.flags.filtered) {
        const bool first = parameter == nullptr || (!system.query && n.value_or(0) == 0);
        edited.set_name(std::string{system.name.view()} +
                        (first ? "" : "/query " + std::to_string(*n)));
    }
    spec = std::move(edited);
}

std::optional<std::size_t> chosen(std::size_t query, std::size_t first_query) {
    return query != first_query ? std::optional{query} : std::nullopt;
}

}  // namespace
}  // namespace detail

System System::query(std::size_t n) const {
    detail::query_parameter(scheduler_->state, scheduler_->system(serial_), n);
    System other = *this;
    other.query_ = n;
    return other;
}

System System::plus(std::span<const detail::Key> keys, Op op, Test test) const {
    detail::edit_query(*scheduler_, serial_, detail::chosen(query_, first_query),
                       [&](detail::QuerySpec& spec) {
                           if (op == Op::alternative) return spec.add_any_of(keys);
                           for (const detail::Key& key : keys) spec.add(key, op, test);
                       });
    return *this;
}

System System::any_of(std::span<const Id> ids) const {
    detail::edit_query(*scheduler_, serial_, detail::chosen(query_, first_query),
                       [&](detail::QuerySpec& spec) { spec.add_any_of(ids); });
    return *this;
}

System System::local() const {
    detail::edit_query(*scheduler_, serial_, detail::chosen(query_, first_query),
                       [](detail::QuerySpec& spec) { spec.make_local(); });
    return *this;
}

System System::parents_first() const {
    detail::edit_query(*scheduler_, serial_, detail::chosen(query_, first_query),
                       [](detail::QuerySpec& spec) { spec.order_parents_first(); });
    return *this;
}

System System::parallel() const {
    detail::to_replan(*scheduler_, serial_).parallel = true;
    return *this;
}

System System::before(std::string_view name) const {
    detail::SystemRecord& system = detail::to_replan(*scheduler_, serial_);
    system.constraints.add(scheduler_->mentions, system, name, true);
    return *this;
}

System System::after(std::string_view name) const {
    detail::SystemRecord& system = detail::to_replan(*scheduler_, serial_);
    system.constraints.add(scheduler_->mentions, system, name, false);
    return *this;
}

System System::flush_first() const {
    detail::to_replan(*scheduler_, serial_).flush_first = true;
    return *this;
}

System System::add_condition(const detail::Body& condition) const {
    require_unmoved(scheduler_->world, scheduler_->state);
    detail::SystemRecord& system = detail::to_replan(*scheduler_, serial_);
    system.conditions.add(scheduler_->world, condition, system.name.view());
    system.gated = true;
    return *this;
}

System System::in_group(const SystemGroup& group) const {
    detail::SystemRecord& system = detail::to_replan(*scheduler_, serial_);
    if (group.scheduler_ != scheduler_) {
        scheduler_->state.fail(ErrorCode::invalid_argument,
                               "The " + system.spell() +
                                   " was given a group of another schedule. Use one of its own.");
    }
    detail::GroupRecord& joined = scheduler_->group(group.serial_);
    if (std::ranges::find(system.groups, &joined) != system.groups.end()) return *this;
    bind_timeline(scheduler_->state);
    joined.members.reserve(joined.members.size() + 1);
    system.groups.push_back(&joined);
    joined.members.push_reserved(&system);
    system.gated = true;
    system.follow_switches();
    return *this;
}

System System::every(float seconds) const {
    scheduler_->pace_by_seconds(scheduler_->system(serial_), seconds);
    return *this;
}

System System::every_ticks(std::uint32_t ticks) const {
    scheduler_->pace_by_ticks(scheduler_->system(serial_), ticks);
    return *this;
}

System System::once() const {
    scheduler_->open_timer(scheduler_->system(serial_), "once()").once = true;
    return *this;
}

System System::restart_timer() const {
    scheduler_->restart_timer(scheduler_->system(serial_));
    return *this;
}

System System::enable(bool on) const {
    scheduler_->require_unshared("enable()");
    detail::SystemRecord& system = scheduler_->system(serial_);
    bind_timeline(scheduler_->state);
    system.switched_on = on;
    system.follow_switches();
    return *this;
}

void System::remove() const {
    scheduler_->require_unshared("remove()");
    scheduler_->remove(scheduler_->system(serial_));
}

SystemInfo System::info() const {
    scheduler_->require_unshared("info()");
    return info_of(*scheduler_, scheduler_->system(serial_));
}

}  // namespace weft
