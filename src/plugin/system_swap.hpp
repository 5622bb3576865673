#pragma once

// Takes a library's systems out of a schedule in two steps, so that they can come back if their
// successors fail.

#include <weft/plugin.hpp>

#include "plugin/library.hpp"
#include "schedule/scheduler.hpp"

namespace weft::detail {

class SystemSwap : Pinned {
public:
    /// Changes nothing.
    SystemSwap(Scheduler& scheduler, const Library& library);

    [[nodiscard]] bool empty() const { return systems_.empty(); }
    /// Frees the systems' names, and their places among the readers of events, for their
    /// successors.
    void suspend() noexcept;
    void resume() noexcept;
    /// After suspend(): destroys them, and the library's conditions, constraints and timers on
    /// other systems, on groups and on phases.
    void finish() noexcept;
    /// Calls `visit(const Term&)` for the named change filters of the systems.
    template <class Visit> void for_each_filter(Visit visit) const {
        for (const Suspended& entry : systems_) {
            for_each_query(*entry.system, [&](const QuerySpec& query) {
                for (const Term& term : query.terms()) {
                    if (term.reader != nullptr && !term.reader->name.empty()) visit(term);
                }
            });
        }
    }

    /// While it lives, new systems take the place in the order of adding that this module's first
    /// did, and a phase that a plugin has added can be added again.
    class Adding : Pinned {
    public:
        Adding(Scheduler& scheduler, const PluginModule& module);
        ~Adding();

    private:
        Scheduler& scheduler_;
        std::uint64_t key_;
        const Binary* library_;
        std::uint64_t outer_serial_;
        /// Those that were there before, by address.
        std::vector<const Constraint*> constraints_;
        std::vector<const GroupRecord*> paced_groups_;
    };

private:
    struct Suspended {
        SystemRecord* system;
        decltype(PhaseRecord::systems)::node_type in_phase{};
        decltype(Scheduler::by_name_)::node_type by_name{};
    };
    struct Pace {
        std::uint64_t group;
        float seconds;
        std::uint32_t ticks;
        bool once;
        bool awaited;
    };
    /// Null if the module has removed it.
    [[nodiscard]] GroupRecord* group_with(std::uint64_t serial) const;
    void suspend_constraints(bool suspended) noexcept;
    void take_links(const Owned<Callback>& conditions, bool all);
    void finish_unit(Unit& unit) const noexcept;
    template <class Visit> static void for_each_query(SystemRecord& system, Visit visit) {
        if (system.query) visit(*system.query);
        for (QueryParameter* parameter : system.callback.queries) visit(parameter->spec);
    }
    void drop_conditions(Owned<Callback>& conditions) const noexcept;

    Scheduler& scheduler_;
    const Library& library_;
    std::vector<Suspended> systems_;
    std::vector<TimelineLink*> links_;
    std::vector<Pace> paces_;
};

}  // namespace weft::detail
