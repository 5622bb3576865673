#pragma once

#include <string>

#include "schedule/machine.hpp"
#include "schedule/records.hpp"
#include "schedule/trace.hpp"

namespace weft::detail {

/// One call of a system's function, on whichever thread the executor picks.
struct Work {
    SystemRecord* system;
    std::uint32_t range;
    std::size_t entities;
    Interval interval;
};

/// All that a Schedule has. It lies in its world's memory, and goes when either of them does.
class Scheduler : Pinned {
public:
    Scheduler(World& over, Executor* runs_on);
    ~Scheduler();

    /// Null if there is none.
    [[nodiscard]] SystemRecord* find(std::string_view name) const;
    /// An error if it has been removed.
    [[nodiscard]] SystemRecord& system(std::uint64_t serial) const;
    /// As the two above.
    [[nodiscard]] GroupRecord* find_group(std::string_view name) const;
    [[nodiscard]] GroupRecord& group(std::uint64_t serial) const;
    /// The system or the group of this name, or null.
    [[nodiscard]] Unit* find_unit(std::string_view name) const;
    /// An error if there is none.
    [[nodiscard]] std::size_t index_of(Phase phase) const;

    SystemRecord& add(Phase phase, std::string_view name, const Body& body, const QuerySpec* query);
    void remove(SystemRecord& system);
    /// Destroys the systems that have been removed.
    void sweep() noexcept;
    /// Finds or makes.
    GroupRecord& open_group(std::string_view name);
    /// Not during a step.
    void remove_group(GroupRecord& group, bool with_systems);
    Timer& open_timer(Unit& unit, const char* operation);
    void pace_by_seconds(Unit& unit, float seconds);
    void pace_by_ticks(Unit& unit, std::uint32_t ticks);
    void restart_timer(Unit& unit) const;
    Phase add_phase(std::size_t at, std::string_view name);
    void fix_step(std::size_t first, std::size_t last, FixedStep rate);
    void add_condition(PhaseRecord& phase, const Body& condition);

    /// An error inside a system that is not exclusive.
    void require_unshared(const char* operation) const;
    /// An error there too, and anywhere in this schedule's step.
    void require_at_rest(const char* operation) const;

    World& world;
    State& state;
    Executor* executor;
    Owned<PhaseRecord> phases;
    Owned<FixedRange> fixed_ranges;
    Mentions mentions;
    /// By serial. It owns them.
    HeapMap<std::uint64_t, GroupRecord*> groups;
    Owned<Machine> machines;
    TimelineLink clock;
    /// Count the steps, and the ticks of all fixed steps, from 1.
    std::uint64_t step_round = 0;
    std::uint64_t tick_round = 0;
    /// The tasks of the wave under way.
    Vector<Work> work;
    Trace trace;
    /// As measured over the last whole step.
    double seconds_per_beat = 0;
    std::size_t compaction_budget = 0;
    std::size_t event_limit = std::size_t{1} << 20U;
    /// The systems, constraints and uses that planning has looked at so far, which tests count.
    std::size_t planning_work = 0;
    bool stepping = false;

private:
    friend class SystemSwap;

    void unlist(SystemRecord& system) noexcept;
    /// Lets the constraints that name it do without it, and its timer go to the next of its name.
    void release_name(Unit& unit) noexcept;
    void destroy_group(GroupRecord& group) noexcept;

    /// Owns the systems.
    HeapMap<std::uint64_t, SystemRecord*> by_serial_;
    /// Without those that have been removed.
    HeapMap<std::string_view, SystemRecord*> by_name_;
    HeapMap<std::string_view, GroupRecord*> groups_by_name_;
    HeapMap<std::string_view, PhaseRecord*> phases_by_name_;
    std::uint64_t serial_ = 0;
    SystemRecord* removed_ = nullptr;
    /// From a hash of a plugin's name to the last serial that it was given.
    HashMap plugin_serials_{state.heap};
    bool in_plugin_ = false;
};

/// Orders the systems that their phase's plan lacks and groups them in waves, unless a step is
/// under way. Returns why the schedule cannot run, or nothing.
std::string try_plan(Scheduler& scheduler);
/// The same, with an error for the reason.
void plan(Scheduler& scheduler);

void run_step(Scheduler& scheduler, float delta);
/// For a system that is `unproven` and has just found no entity: why it never will, or nothing.
std::string why_it_matches_nothing(const State& state, SystemRecord& system);
std::string to_graphviz(const Scheduler& scheduler);
SystemInfo info_of(const Scheduler& scheduler, const SystemRecord& system);

}  // namespace weft::detail
