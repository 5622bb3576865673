#pragma once

// What a schedule keeps about its phases and systems.

#include <algorithm>
#include <optional>

#include <weft/detail/schedule/split.hpp>
#include <weft/schedule.hpp>

#include "schedule/callback.hpp"
#include "schedule/stopwatch.hpp"
#include "schedule/timer.hpp"
#include "schedule/waves.hpp"

namespace weft::detail {

/// Where one range of a system's pages puts its commands and events. Taking the lanes in order
/// gives the order of a single thread, however the pages were split.
struct alignas(64) Lane : Pinned {
    explicit Lane(World& world)
        : commands(world), buffer(commands.buffer()), outbox(Internals::storage(world)) {
        buffer.scheduled = true;
    }
    Commands commands;
    CommandBuffer& buffer;
    Arena outbox;
};

struct Constraint;
struct SystemRecord;
struct Unit;

/// Constraints by the name that they give, whether or not anything has it.
using Mentions = HeapMultimap<std::string_view, Constraint*>;

/// A before() or an after().
struct Constraint : Pinned {
    Constraint(Mentions& all, Unit& of, std::string_view name, bool is_before)
        : owner(of),
          other(*all.get_allocator().heap, name),
          before(is_before),
          mentions_(all),
          entry_(all.emplace(other.view(), this)) {}
    ~Constraint() { mentions_.erase(entry_); }

    Unit& owner;
    Text other;
    bool before;
    /// Set once a system or a group of that name has been removed.
    bool optional = false;
    /// The library whose module gave it; and whether that is being replaced.
    const Binary* plugin = nullptr;
    bool suspended = false;

private:
    Mentions& mentions_;
    Mentions::iterator entry_;
};

/// Some neighbouring phases with a fixed step.
struct FixedRange {
    FixedRange(State& state, std::string_view first_phase, FixedStep step)
        : rate(step), link(state, TimelineLink::Kind::clock, first_phase) {}
    FixedStep rate;
    TimelineLink link;
};

/// The ticks of a fixed step through which a phase's conditions have held it back.
struct Pauses {
    Pauses(State& state, std::string_view phase)
        : name(state.heap, std::string{phase} + " (paused)"),
          link(state, TimelineLink::Kind::clock, name.view()) {}
    Text name;
    TimelineLink link;
};

struct PhaseRecord : Pinned {
    PhaseRecord(Heap& heap, std::string_view phase_name)
        : name(heap, phase_name),
          conditions(heap),
          systems(heap),
          order(heap),
          by_wave(heap),
          waves(heap) {}

    void forget_plan() noexcept {
        order.clear();
        by_wave.clear();
        waves.clear();
        planned_through = 0;
        has_flushes = has_lanes = false;
    }

    Text name;
    /// Its place among the phases.
    std::size_t position = 0;
    /// A plugin added it, so its next build may add it again.
    bool of_plugin = false;
    Owned<Callback> conditions;
    FixedRange* fixed = nullptr;
    /// There if it has both conditions and a fixed step.
    std::optional<Pauses> pauses;
    /// By serial, and so in the order added.
    HeapMap<std::uint64_t, SystemRecord*> systems;
    /// The plan holds the systems up to this serial.
    std::uint64_t planned_through = 0;
    /// From the plan: its systems in the order of a single thread; and the same sorted by wave.
    Vector<SystemRecord*> order;
    Vector<SystemRecord*> by_wave;
    Waves waves;
    /// Whether any of them has commands applied before it, or records commands or events.
    bool has_flushes = false;
    bool has_lanes = false;
    /// In the step under way, and in the last whole one.
    Beats time = 0;
    Beats last_time = 0;
};

struct Tally {
    Beats time = 0;
    std::size_t entities = 0;
    std::size_t skipped = 0;
    bool ran = false;
};

/// A system or a group: what has a name, and can be ordered, gated and switched.
struct Unit : Pinned {
    Unit(Heap& heap, std::string_view unit_name, std::uint64_t number, bool group)
        : name(heap, unit_name),
          serial(number),
          is_group(group),
          members(heap),
          conditions(heap),
          constraints(heap) {}

    [[nodiscard]] bool has_gate() const { return timer || !conditions.empty(); }
    /// `system "move"`, for a message.
    [[nodiscard]] std::string spell() const {
        return (is_group ? "group " : "system ") + name.quoted();
    }

    Text name;
    const std::uint64_t serial;
    const bool is_group;
    bool switched_on = true;
    /// A group's systems, as they joined; a system itself.
    Vector<SystemRecord*> members;
    Owned<Callback> conditions;
    Owned<Constraint> constraints;
    std::optional<Timer> timer;
};

struct GroupRecord : Unit {
    /// What its conditions and its timer said, at the turn of its first system.
    struct Verdict {
        /// The number of the step, or of the tick.
        std::uint64_t round = 0;
        /// If it runs, the seconds that this stands for.
        std::optional<float> delta;
    };

    GroupRecord(Heap& heap, std::string_view group_name, std::uint64_t number)
        : Unit(heap, group_name, number, true) {}
    /// Of the phases that its systems are in.
    void forget_plans() noexcept;

    /// The library whose module set its timer; and whether such a library is being replaced.
    const Binary* paced_by = nullptr;
    bool awaits_pace = false;
    Verdict in_step;
    Verdict in_tick;
};

struct SystemRecord : Unit {
    SystemRecord(World& world, Heap& heap, PhaseRecord& home, std::string_view system_name,
                 const Body& body, std::uint64_t number)
        : Unit(heap, system_name, number, false),
          callback(world, body, name.view()),
          exclusive(callback.needs(Need::world)),
          has_lanes(callback.needs(Need::commands) || callback.needs(Need::outbox) ||
                    (exclusive && callback.needs(Need::inbox))),
          lanes(heap),
          phase(home),
          groups(heap),
          footprint(heap),
          condition_footprint(heap),
          predecessors(heap) {
        members.push_back(this);
    }

    /// Whether it is in its phase's `order`.
    [[nodiscard]] bool planned() const { return serial <= phase.planned_through; }
    /// Whether the commands of the systems before it are applied first.
    [[nodiscard]] bool flushes() const { return exclusive || flush_first; }
    [[nodiscard]] bool has_opaque_condition() const {
        return leads_opaque_group || std::ranges::any_of(conditions, &Callback::takes_nothing);
    }
    [[nodiscard]] bool waits_for_all() const { return flushes() || has_opaque_condition(); }
    /// Brings `enabled` up to date.
    void follow_switches();

    Callback callback;
    const bool exclusive;
    const bool has_lanes;
    /// It and all its groups are switched on.
    bool enabled = true;
    /// It has had a condition, a timer or a group, so `delta` is set for each run.
    bool gated = false;
    float delta = 0;
    bool parallel = false;
    bool flush_first = false;
    /// It waits for the end of the step to be destroyed, before `next_removed`.
    bool removed = false;
    /// Its footprints are up to date, and allow what it asks for.
    bool checked = false;
    /// Some parameter may not be meant as a component, as no entity is known to have held it.
    bool unproven = false;
    /// In the step under way, and in the last whole one.
    Tally tally;
    Tally last_tally;
    Owned<Lane> lanes;
    /// The entities that it is called for, unless it was added with run().
    std::optional<QuerySpec> query;
    PhaseRecord& phase;
    Vector<GroupRecord*> groups;
    SystemRecord* next_removed = nullptr;

    // From the plan.
    Footprint footprint;
    /// With those of the groups whose first system in this phase it is.
    Footprint condition_footprint;
    /// One of those groups has a condition without parameters.
    bool leads_opaque_group = false;
    /// Where it is in its phase's `order`.
    std::uint32_t place = 0;
    /// The systems of its phase that constraints put before it.
    Vector<SystemRecord*> predecessors;
    /// The systems of one wave run together. An exclusive system has a wave of its own.
    std::uint32_t wave = 0;

    /// While its pages are shared out.
    PageSplit split;
    std::optional<Pass> pass;
};

}  // namespace weft::detail
