#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include <weft/conditions.hpp>
#include <weft/detail/schedule/adapters.hpp>

namespace weft {

class SystemGroup;
namespace detail {
class Scheduler;
}

/// Names a part of a step. Phases run one after another.
struct Phase {
    /// Not owned. A schedule keeps a copy of its own.
    std::string_view name;
    /// Compares the names.
    friend constexpr bool operator==(Phase, Phase) = default;
};

/// The phases that every schedule starts with, in order.
namespace phase {
/// For reading devices and the network.
inline constexpr Phase input{"input"};
/// For applying forces and intentions.
inline constexpr Phase pre_physics{"pre_physics"};
/// For moving things.
inline constexpr Phase physics{"physics"};
/// For answering collisions.
inline constexpr Phase post_physics{"post_physics"};
/// For the game's rules.
inline constexpr Phase gameplay{"gameplay"};
/// For posing what is shown.
inline constexpr Phase animation{"animation"};
/// For transforms, culling and sorting.
inline constexpr Phase pre_render{"pre_render"};
/// For drawing.
inline constexpr Phase render{"render"};
}  // namespace phase

/// A system, and what it did in the last whole step.
struct SystemInfo {
    /// Valid until the system is removed.
    std::string_view name;
    /// Where it runs.
    Phase phase;
    /// False if it, or a group that it is in, is switched off.
    bool enabled = true;
    /// Whether it takes a World&, and so runs alone.
    bool exclusive = false;
    /// Whether its entities are split among threads.
    bool parallel = false;
    /// The time spent in it, summed over threads and ticks, without applying its commands.
    double seconds = 0;
    /// The entities that it visited. For a system added with run(), its queries' matches now.
    std::size_t entities = 0;
    /// Its commands that were skipped because an entity had died.
    std::size_t skipped_commands = 0;
};

/// A handle to a system of a Schedule, valid while the schedule and its world live. Calls chain.
///
/// Any call after the system's removal is an error. So is a change from inside a system that is not
/// exclusive and, during a step, any change to a system of that step but enable(), remove() and
/// those to its timer.
class System {
    using Op = detail::Op;
    using Test = detail::Test;

public:
    /// \name Terms
    /// As Query's, but they change the system. They go to its own query or, for a system added with
    /// run(), to its first Query parameter. A change filter bears the system's name.
    /// @{

    /// The same system, with the terms that follow going to its nth Query parameter, from 0.
    [[nodiscard]] System query(std::size_t n) const;

    /// Requires each of these components.
    template <class... Ts> System with() const { return plus<Ts...>(Op::require, Test::holds); }
    /// Requires a pair. The target may be `any`.
    template <class Relation> System with(Entity target) const {
        return plus(detail::key_to<Relation>(target), Op::require, Test::holds);
    }
    /// Requires an id.
    System with(Id id) const { return plus(detail::key_of(id), Op::require, Test::holds); }
    /// Excludes the holders of any of these components.
    template <class... Ts> System without() const { return plus<Ts...>(Op::exclude, Test::holds); }
    /// Excludes the holders of a pair. The target may be `any`.
    template <class Relation> System without(Entity target) const {
        return plus(detail::key_to<Relation>(target), Op::exclude, Test::holds);
    }
    /// Excludes the holders of an id.
    System without(Id id) const { return plus(detail::key_of(id), Op::exclude, Test::holds); }
    /// Requires that the entity is a descendant of `root`.
    System below(Entity root) const {
        return plus(detail::key_to<ChildOf>(root), Op::require, Test::below);
    }
    /// Requires at least one of these components.
    template <class T, class... Others> System any_of() const {
        const detail::Key keys[] = {detail::key_for<T>, detail::key_for<Others>...};
        return plus(keys, Op::alternative, Test::holds);
    }
    /// Requires at least one of these ids.
    System any_of(std::span<const Id> ids) const;
    /// The same, for a list in braces.
    System any_of(std::initializer_list<Id> ids) const {
        return any_of(std::span{ids.begin(), ids.size()});
    }
    /// Requires that each T was added since the system last ran.
    template <class... Ts> System added() const { return plus<Ts...>(Op::require, Test::added); }
    /// Requires that each T was added, or written by something else, since the system last ran.
    template <class... Ts> System changed() const {
        return plus<Ts...>(Op::require, Test::changed);
    }
    /// Requires that each T was removed since the system last ran.
    template <class... Ts> System removed() const {
        return plus<Ts...>(Op::require, Test::removed);
    }
    /// As added<T>(), for an id.
    System added(Id id) const { return plus(detail::key_of(id), Op::require, Test::added); }
    /// As changed<T>(), for an id.
    System changed(Id id) const { return plus(detail::key_of(id), Op::require, Test::changed); }
    /// As removed<T>(), for an id.
    System removed(Id id) const { return plus(detail::key_of(id), Op::require, Test::removed); }
    /// Puts the change filters outside the simulation, as Query::local() does.
    System local() const;
    /// Visits each parent before its children.
    System parents_first() const;

    /// @}

    /// Splits the system's entities among threads, by pages of 1,024 slots.
    ///
    /// Schedule::check() refuses it if two calls could touch one value: see docs/systems.md.
    System parallel() const;
    /// Runs this system earlier than the system or the group of that name, which may come later.
    System before(std::string_view name) const;
    /// Runs this system later than the system or the group of that name, which may come later.
    System after(std::string_view name) const;
    /// Applies the commands of the phase's earlier systems before this one, or its conditions, run.
    ///
    /// It waits for all of those systems, but unlike an exclusive one may overlap later ones.
    System flush_first() const;

    /// Runs the system only if the condition holds when its turn comes. Its events and changes
    /// wait.
    ///
    /// The condition takes any of `Res<const T>`, `Lookup<const T>`, `Time` and `const World&`, and
    /// is called on the thread that calls step(). One that takes nothing might read anything, so it
    /// waits for all the earlier systems. Several conditions must all hold.
    template <class Condition> System run_if(Condition condition) const {
        return add_condition(detail::body_of<detail::Form::condition>(condition));
    }
    /// Runs the system only in these states, of one States: short for run_if(weft::in_state(...)).
    template <class E, class... Others> System in_state(E state, Others... others) const {
        return run_if(weft::in_state(state, others...));
    }
    /// Makes the system one of a group of the same schedule.
    System in_group(const SystemGroup& group) const;

    /// \name Timers
    /// A timer counts the turns in which its system is on and all its conditions hold. The system's
    /// Time::delta is then the time that the run stands for. How far a timer has got belongs to the
    /// world, under the system's name: snapshots and files hold it, and it outlasts remove().
    /// @{

    /// Runs the system each time that this many seconds of Time have passed, without drift. A turn
    /// in which that happens several times has one run, with the delta of them all. An error unless
    /// the time is finite and above 0.
    System every(float seconds) const;
    /// In place of that, runs it in every nth step, or tick of a fixed step. An error for 0.
    System every_ticks(std::uint32_t ticks) const;
    /// Runs it only once: at its next turn or, with every() or every_ticks(), after that long.
    System once() const;
    /// Starts the timer afresh, so once() runs again. An error if the system has none.
    System restart_timer() const;

    /// @}

    /// Switches the system on or off. It never gets the events that it had pending, or that are
    /// sent while it is off.
    System enable(bool on = true) const;
    /// Takes the system out of the schedule and destroys its callback: at once, or at the end of
    /// the step under way. Other systems' before() and after() no longer need its name.
    void remove() const;

    /// Its name and state, and its last step.
    [[nodiscard]] SystemInfo info() const;

private:
    friend class Schedule;
    static constexpr std::size_t first_query = ~std::size_t{0};

    System(detail::Scheduler& scheduler, std::uint64_t serial)
        : scheduler_(&scheduler), serial_(serial) {}

    template <class... Ts> System plus(Op op, Test test) const {
        const detail::Key keys[] = {detail::key_for<Ts>..., {}};
        return plus({keys, sizeof...(Ts)}, op, test);
    }
    System plus(const detail::Key& key, Op op, Test test) const {
        return plus(std::span{&key, 1}, op, test);
    }
    System plus(std::span<const detail::Key> keys, Op op, Test test) const;
    System add_condition(const detail::Body& condition) const;

    detail::Scheduler* scheduler_;
    std::uint64_t serial_;
    std::size_t query_ = first_query;
};

}  // namespace weft
