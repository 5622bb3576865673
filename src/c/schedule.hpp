#pragma once

#include <optional>

#include <weft/schedule.hpp>

#include "c/world.hpp"

struct weft_schedule {
    explicit weft_schedule(weft::World& world) : alias(world, false) {}

    /// A schedule keeps its World's address, and the caller's handle may go first.
    weft::detail::WorldAlias alias;
    std::unique_ptr<weft::Executor> executor;
    std::optional<weft::Schedule> owned;
    weft::Schedule* schedule = nullptr;
    int steps_under_way = 0;
};

namespace weft::c {

inline Schedule& schedule_of(weft_schedule* handle) {
    view_of(required(handle, "schedule")->alias.weak);
    return *handle->schedule;
}

/// Calls `change` with the System or the SystemGroup of this name.
template <class Change>
weft_status change_named(const char* function, weft_schedule* handle, const char* name,
                         Change change) noexcept {
    return guarded(function, [&] {
        Schedule& schedule = schedule_of(handle);
        if (schedule.has_group(required(name, "system"))) {
            change(schedule.group(name));
        } else {
            change(schedule.system(name));
        }
    });
}

}  // namespace weft::c
