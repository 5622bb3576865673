#pragma once

#include <weft/system.hpp>

namespace weft {

/// A handle to some systems that are ordered, gated and switched as one, from Schedule::group().
/// It is valid while the schedule and its world live. Calls chain.
///
/// The systems may be in any phases, and in other groups too. What is said of the group holds for
/// those that join later. Any call after its removal is an error. So is a change from inside a
/// system that is not exclusive and, during a step, any but enable() to a group that runs in it.
class SystemGroup {
public:
    /// As System::in_group().
    SystemGroup add(const System& system) const;
    /// Runs all of its systems earlier than the system, or all of the group, of that name.
    SystemGroup before(std::string_view name) const;
    /// Runs all of its systems later than the system, or all of the group, of that name.
    SystemGroup after(std::string_view name) const;

    /// Runs its systems only if the condition, which is as for System::run_if(), holds.
    ///
    /// It is tested once in a step, or in a tick of a fixed step, when the turn of the first of
    /// them comes. So they all run, or none does.
    template <class Condition> SystemGroup run_if(Condition condition) const {
        return add_condition(detail::body_of<detail::Form::condition>(condition));
    }
    /// Runs its systems only in these states, of one States.
    template <class E, class... Others> SystemGroup in_state(E state, Others... others) const {
        return run_if(weft::in_state(state, others...));
    }
    /// As System::every(), with one timer for all of them. Schedule::check() refuses a timer if
    /// only some of the systems are in a fixed step, or they are in different ones.
    SystemGroup every(float seconds) const;
    /// As System::every_ticks().
    SystemGroup every_ticks(std::uint32_t ticks) const;
    /// As System::once().
    SystemGroup once() const;
    /// As System::restart_timer().
    SystemGroup restart_timer() const;

    /// Switches its systems off, or lets each follow its own switch again. A group with a condition
    /// or a timer that was off at its turn stays so until the next.
    SystemGroup enable(bool on = true) const;
    /// False if it is switched off.
    [[nodiscard]] bool enabled() const;
    /// How many systems it has.
    [[nodiscard]] std::size_t size() const;

    /// Takes the group and its systems out of the schedule.
    void remove() const;
    /// Takes the group out, with its order, conditions and switch, and leaves its systems.
    void dissolve() const;

private:
    friend class Schedule;
    friend class System;
    SystemGroup(detail::Scheduler& scheduler, std::uint64_t serial)
        : scheduler_(&scheduler), serial_(serial) {}
    SystemGroup add_condition(const detail::Body& condition) const;

    detail::Scheduler* scheduler_;
    std::uint64_t serial_;
};

}  // namespace weft
