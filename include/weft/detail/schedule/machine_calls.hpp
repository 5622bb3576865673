#pragma once

// The compiled side of States. A machine is known by the id of its StateValue, and a state by its
// bits, without a sign.

#include <weft/detail/mutation/callable.hpp>

namespace weft {
class Schedule;
class World;
}  // namespace weft

namespace weft::detail {

/// The value that an on_enter or an on_exit callback is called with.
struct Transition {
    World* world;
    /// The state that is entered or left, and the one at the other end.
    std::uint64_t state;
    std::uint64_t other;
};

struct MachineState {
    std::uint64_t current = 0;
    std::uint64_t next = 0;
    bool requested = false;
    bool restart = false;
    bool starting = false;
};

/// The schedule's world. An error if no machine can be added now.
World& world_for_machine(const Schedule& schedule);
/// Does nothing if the schedule has this machine already. `scope` is the id of its Scoped.
void open_machine(const Schedule& schedule, Entity id, Entity scope, std::uint64_t initial);
/// The id of a machine that the world has; otherwise an error.
Entity find_machine(const Storage& storage, const TypeInfo& value);

// These are errors if the world, which is then null, or the machine is gone.
MachineState read_machine(const Storage* storage, Entity id);
void request_state(Storage* storage, Entity id, std::uint64_t state, bool restart);
void scope_to_state(Storage* storage, Entity id, Entity entity, std::uint64_t state);
Connection listen_to_machine(Storage* storage, Entity id, bool entering, const Callable& callable);

}  // namespace weft::detail
