#pragma once

#include <weft/conditions.hpp>
#include <weft/detail/schedule/machine_calls.hpp>

namespace weft {

/// A component: its entity is destroyed when this state is left, unless it is part of a prefab.
template <class E> struct Scoped {
    E state{};  ///< A state of a States<E>.
};
/// So that `Scoped{Screen::menu}` needs no type.
template <class E> Scoped(E) -> Scoped<E>;

namespace detail {
template <class E, class T> constexpr auto weft_fields(FieldsOf<Scoped<E>> /*tag*/, T* /*of*/) {
    return describe_members(NameAround<scoped_prefix, E>::value, false,
                            Member<E, true>{"state", offsetof(T, state)});
}
template <class E, class T> void weft_check_fields(FieldsOf<Scoped<E>> /*tag*/, T* /*of*/) {}
}  // namespace detail

/// A handle to the state of a game: one enumerator of E at a time, changed at the start of a step.
///
/// The state and what has been requested belong to the world, so snapshots and files hold them. A
/// restore or a load calls no callback, and leaves the state as it is if its data has none. The
/// callbacks belong to the schedule, and stay when the handle goes. Any call after the schedule's
/// end is an error.
template <class E> class States {
    static_assert(std::is_enum_v<E> && !std::is_const_v<E>,
                  "weft: States needs an enum, with an enumerator for each state.");
    using Value = detail::StateValue<E>;

public:
    /// Adds the states to a schedule, whose next step enters `initial`.
    ///
    /// If the schedule or the world has a state of E already, it carries on. An error if another
    /// schedule of the world has a States<E>, and inside a system that is not exclusive.
    States(Schedule& schedule, E initial) {
        World& world = detail::world_for_machine(schedule);
        id_ = world.component<Value>().id();
        detail::open_machine(schedule, id_, world.component<Scoped<E>>().id(), bits(initial));
        world_ = detail::WeakWorld{&detail::Internals::storage(world)};
    }
    /// A handle to the States<E> that some schedule of the world has. An error if none has.
    explicit States(World& world)
        : world_(&detail::Internals::storage(world)),
          id_(find_machine(*world_.storage(), detail::type_info<Value>)) {}
    /// Copies refer to the same states.
    States(const States& other) noexcept : world_(other.world_.storage()), id_(other.id_) {}
    /// Refers to the other's states.
    States& operator=(const States& other) noexcept {
        if (this == &other) return *this;
        world_ = detail::WeakWorld{other.world_.storage()};
        id_ = other.id_;
        return *this;
    }
    ~States() = default;

    /// The state now. Safe in any system.
    [[nodiscard]] E current() const { return state_of(read().current); }
    /// The state that the next step will be in, as far as has been requested. What a system
    /// requests shows here when its commands would have been applied.
    [[nodiscard]] E next() const {
        const detail::MachineState now = read();
        return state_of(now.requested ? now.next : now.current);
    }

    /// Changes to this state at the start of the next step, unless it is the current one.
    ///
    /// Of several requests the last counts. Any system may call it, and "last" is then by the order
    /// of a single thread. An error from a task that a system has given to an executor itself.
    void request(E state) const { request_state(world_.storage(), id_, bits(state), false); }
    /// As request(), to leave the current state and enter it again.
    void restart() const { request_state(world_.storage(), id_, read().current, true); }
    /// Gives the entity a Scoped, so that it is destroyed when that state is next left.
    void scope(Entity entity, E state) const {
        scope_to_state(world_.storage(), id_, entity, bits(state));
    }

    /// Calls `callback(World&)` each time that the state is entered, with current() already there.
    ///
    /// It may take the state that was left as well; for the initial one, that is itself. It may do
    /// what an exclusive system may. If it throws, the change completes and then the step stops.
    template <class Callback> Connection on_enter(E state, Callback callback) const {
        return connect(true, state, callback);
    }
    /// The same, each time that it is left, before its scoped entities die. It may take the state
    /// that comes next as well.
    template <class Callback> Connection on_exit(E state, Callback callback) const {
        return connect(false, state, callback);
    }

private:
    static std::uint64_t bits(E state) {
        return static_cast<std::uint64_t>(state) & (~std::uint64_t{0} >> (64 - 8 * sizeof(E)));
    }
    static E state_of(std::uint64_t number) {
        return static_cast<E>(static_cast<std::underlying_type_t<E>>(number));
    }
    [[nodiscard]] detail::MachineState read() const { return read_machine(world_.storage(), id_); }

    template <class Callback> Connection connect(bool entering, E state, Callback& callback) const {
        auto call = [own = bits(state), function = std::move(callback)](
                        Entity /*none*/, const detail::Transition& change) mutable {
            if (change.state != own) return;
            if constexpr (std::is_invocable_v<Callback&, World&>) {
                function(*change.world);
            } else if constexpr (std::is_invocable_v<Callback&, World&, E>) {
                function(*change.world, state_of(change.other));
            } else if constexpr (std::is_invocable_v<Callback&>) {
                function();
            } else {
                static_assert(detail::never<Callback>,
                              "weft: on_enter() and on_exit() need a callback that takes (World&), "
                              "and if it wants that, the state at the other end.");
            }
        };
        return listen_to_machine(world_.storage(), id_, entering,
                                 detail::callable_of<detail::Transition>(call));
    }

    detail::WeakWorld world_;
    Entity id_;
};

}  // namespace weft
