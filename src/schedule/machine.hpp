#pragma once

#include <optional>

#include <weft/detail/schedule/machine_calls.hpp>

#include "mutation/state.hpp"
#include "schedule/owned.hpp"

namespace weft::detail {

/// What a States refers to. Its schedule owns it, and the state itself is a resource.
class Machine : Pinned {
public:
    Machine(State& state, Entity value_id, Entity scope_id, std::uint64_t initial);
    ~Machine();

    [[nodiscard]] MachineState read() const;
    void request(std::uint64_t state, bool restart);
    void scope(Entity entity, std::uint64_t state);
    /// Enters the initial state and makes the change that was requested, as far as those are due.
    void advance(World& world);

    /// For when systems have stopped sharing the world: takes their last request, or forgets it.
    void accept_request();
    void discard_request() noexcept { shared_request_.reset(); }
    /// Together, these keep the state through a restore that has none.
    void before_restore() noexcept;
    void after_restore();

    const Entity id;
    /// The world's next older one.
    Machine* next_machine = nullptr;
    Signal on_enter;
    Signal on_exit;

private:
    struct Request {
        std::uint64_t rank;
        std::uint64_t state;
        bool restart;
    };

    [[nodiscard]] Column& column_of(Entity component) const;
    void write(const MachineState& value);
    void write_request(std::uint64_t state, bool restart);
    void announce(const Signal& signal, Transition change, FirstException& thrown) noexcept;
    void destroy_scoped(std::uint64_t left, bool only_local, FirstException& thrown);

    State& state_;
    const Entity scope_id_;
    Text name_;
    /// Stands in while the world has no such resource.
    MachineState last_;
    /// The state that advance() last left it in. A restore may have replaced that since.
    std::uint64_t advanced_to_;
    /// The Transition being announced, until a restore has made it untrue.
    void* announced_ = nullptr;
    std::optional<Request> shared_request_;
    SpinLock request_lock_;
};

/// Null if no schedule of the world has it.
inline Machine* machine_with(const Storage& storage, Entity id) {
    Machine* machine = state_of(storage).dispatch.machines;
    while (machine != nullptr && machine->id != id) machine = machine->next_machine;
    return machine;
}

template <class Visit> void for_each_machine(State& state, Visit visit) {
    for (Machine* at = state.dispatch.machines; at != nullptr; at = at->next_machine) visit(*at);
}

}  // namespace weft::detail
