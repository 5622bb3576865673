#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <weft/commands.hpp>
#include <weft/events.hpp>
#include <weft/executor.hpp>
#include <weft/parameters.hpp>
#include <weft/system.hpp>
#include <weft/system_group.hpp>

namespace weft {

class Join;
namespace detail {
template <class Callback> class JoinSystem;
}

/// How some phases keep a rate of their own. For Schedule::fixed_step().
struct FixedStep {
    /// The seconds in one tick.
    float delta = 1.0F / 60;
    /// The most ticks in one step. Time beyond that is dropped, so a slow frame cannot snowball.
    std::uint32_t max_ticks = 8;
};

/// A phase, and what it did in the last whole step.
struct PhaseInfo {
    /// Its name, valid while the schedule lives.
    Phase phase;
    /// The time from its start to its end, commands included, summed over ticks.
    double seconds = 0;
    /// The seconds in one of its ticks; 0 if it runs once a step.
    float fixed_delta = 0;
};

/// Runs systems over one world, phase by phase.
///
/// A step has the result of running the systems one at a time, in order, whatever the executor:
/// values, new handles, iteration order and event order. That holds as long as systems reach the
/// world only through their parameters. Within a phase the next system is always the first added
/// of those that before() and after() allow. Commands apply in the same order, at the end of their
/// phase, or before a system that is exclusive or has flush_first().
class Schedule {
    using Form = detail::Form;

public:
    /// A schedule that runs on the calling thread. The world must stay where it is, but may be
    /// destroyed first.
    explicit Schedule(World& world) : Schedule(world, nullptr) {}
    /// A schedule that runs on the executor, which must outlive every step.
    Schedule(World& world, Executor& executor) : Schedule(world, &executor) {}

    /// \name Systems
    /// A name must be new to the schedule, and not empty. Besides what each call lists, a callback
    /// may take, in any order: `Time`, `Res`, `Lookup`, `Inbox`, `Outbox`, `Commands&`, `const
    /// Query<...>&` and `const World&`. A system added during a step first runs in the next.
    /// @{

    /// Adds a system that is called for each entity that has its components.
    ///
    /// It takes `Entity`, `T&`, `const T&`, `T` (a copy), `T*` and `const T*` (optional),
    /// `Parent<const T>` and `Target<R>`. `Terms`, if given, are the query's in place of those that
    /// the parameters spell, as a Pair needs.
    template <class... Terms, class Callback>
    System each(Phase phase, std::string_view name, Callback callback) {
        using Adapter = detail::AdapterFor<Form::each, Callback, Terms...>;
        const detail::QuerySpec query = Adapter::query(world());
        return add(phase, name, Adapter::body(callback, sizeof...(Terms) == 0), &query);
    }
    /// Adds a system that is called for each solution of a copy of a join of this world, on one
    /// thread. It needs <weft/join.hpp>.
    ///
    /// It takes what a callback of Join::each() does. The join's values count as a Lookup of each.
    template <class Callback>
    System each(Phase phase, std::string_view name, const Join& join, Callback callback) {
        detail::JoinSystem<Callback> system{world(), join, std::move(callback)};
        return add(phase, name, system.body(), nullptr);
    }
    /// Adds a system that is called for each run of neighbouring matches.
    ///
    /// It takes `std::span<const Entity>`, `std::span<T>` and `FieldSpans<T>`, where T may be
    /// const. `Terms` are as for each(); naming `T*` makes a span optional.
    template <class... Terms, class Callback>
    System spans(Phase phase, std::string_view name, Callback callback) {
        using Adapter = detail::AdapterFor<Form::spans, Callback, Terms...>;
        const detail::QuerySpec query = Adapter::query(world());
        return add(phase, name, Adapter::body(callback, sizeof...(Terms) == 0), &query);
    }
    /// As spans(), over a copy of a query of this world, with a `const RawSpan&`.
    template <class... Terms, class Callback>
    System spans_raw(Phase phase, std::string_view name, const Query<Terms...>& query,
                     Callback callback) {
        return add(phase, name, detail::body_of<Form::raw_spans>(callback),
                   &detail::Internals::spec(query));
    }
    /// Adds a system that is called once. If it takes a `World&` it is exclusive: it runs alone, on
    /// the thread that calls step(), and may change anything.
    template <class Callback> System run(Phase phase, std::string_view name, Callback callback) {
        return add(phase, name, detail::body_of<Form::whole>(callback), nullptr);
    }

    /// Whether a system has this name.
    [[nodiscard]] bool has_system(std::string_view name) const;
    /// The system of this name. An error if there is none.
    [[nodiscard]] System system(std::string_view name);
    /// The group of this name, made on first use. An error if the name is empty, or a system's.
    SystemGroup group(std::string_view name);
    /// Whether a group has this name.
    [[nodiscard]] bool has_group(std::string_view name) const;

    /// @}
    /// \name Phases
    /// Naming a phase that the schedule lacks is an error, and so is any of these during a step.
    /// @{

    /// Adds a phase straight after another, and returns it. An error if the name is taken.
    Phase add_phase_after(Phase existing, std::string_view name);
    /// Adds a phase straight before another, and returns it. An error if the name is taken.
    Phase add_phase_before(Phase existing, std::string_view name);
    /// Runs the phase only if the condition, which is as for System::run_if(), holds at its start.
    ///
    /// In a fixed step the phase's Time stands still while it is held back, unless the condition
    /// that fails takes Time.
    template <class Condition> void run_if(Phase phase, Condition condition) {
        add_condition(phase, detail::body_of<Form::condition>(condition));
    }
    /// Runs the phases from `first` to `last` in turn, once for each whole tick that has passed.
    ///
    /// Naming the same phases again changes their rate. An error if they overlap other fixed ones.
    void fixed_step(Phase first, Phase last, FixedStep rate);
    /// The same, for one phase.
    void fixed_step(Phase phase, FixedStep rate) { fixed_step(phase, phase, rate); }

    /// @}
    /// \name Running
    /// @{

    /// Runs every phase, for `delta` seconds. After warm-up it allocates nothing.
    ///
    /// An error if check() fails, if `delta` is negative or not finite, and inside a loop, a
    /// listener or this schedule's own step. If a system, a condition or a command throws, the step
    /// stops, commands not yet applied are discarded, and the caller gets an Error that names the
    /// system, with the original nested in it. The world stays valid. It ends with an error if
    /// a system found no entity because it takes a number, a resource or an event as a component.
    void step(float delta);
    /// An error, naming the systems and the component, if the schedule cannot run: for a cycle, an
    /// unknown name, or a parallel() system that could race with itself.
    void check();
    /// Ends each step with World::compact() within this budget. 0, the default, does not compact.
    void compact_each_step(std::size_t max_entities_moved);
    /// Sets how many unread events of one type a system may have after a step in which it did not
    /// run; at first 1,048,576. Beyond that it loses them, and the step ends with an error.
    void set_event_limit(std::size_t events);

    /// @}
    /// \name Looking inside
    /// Between steps, or from an exclusive system.
    /// @{

    /// The phases, in order.
    [[nodiscard]] std::vector<PhaseInfo> phases() const;
    /// One phase.
    [[nodiscard]] PhaseInfo info(Phase phase) const;
    /// The systems in the order that they run; or as added, while that order is impossible.
    [[nodiscard]] std::vector<SystemInfo> systems() const;
    /// Starts afresh to record when and where each phase and system runs. Memory grows meanwhile.
    void start_trace();
    /// Stops recording, and returns the record as Chrome trace JSON, which Perfetto opens.
    [[nodiscard]] std::string finish_trace();
    /// The schedule in Graphviz's language, with an arrow and its reasons between systems that
    /// cannot overlap, unless a chain of arrows for the same reason joins them. An error if check()
    /// fails.
    [[nodiscard]] std::string graphviz() const;

    /// @}

private:
    friend struct detail::Internals;

    Schedule(World& world, Executor* executor);
    [[nodiscard]] detail::Scheduler& scheduler() const;
    [[nodiscard]] World& world() const;
    System add(Phase phase, std::string_view name, const detail::Body& body,
               const detail::QuerySpec* query);
    void add_condition(Phase phase, const detail::Body& condition);

    detail::WeakWorld scheduler_;
};

}  // namespace weft
