#include "mutation/listener.hpp"
#include "schedule/scheduler.hpp"

namespace weft::detail {
namespace {

Machine& living_machine(const Storage* storage, Entity id) {
    if (storage == nullptr) fail_world_gone("States");
    Machine* machine = machine_with(*storage, id);
    if (machine == nullptr) {
        storage->fail(ErrorCode::schedule,
                      "A States was used after its schedule was destroyed. Make one for the new "
                      "schedule.");
    }
    return *machine;
}

}  // namespace

World& world_for_machine(const Schedule& schedule) {
    const Scheduler& scheduler = Internals::scheduler(schedule);
    scheduler.require_unshared("Adding states");
    require_unmoved(scheduler.world, scheduler.state);
    return scheduler.world;
}

void open_machine(const Schedule& schedule, Entity id, Entity scope, std::uint64_t initial) {
    Scheduler& scheduler = Internals::scheduler(schedule);
    State& state = scheduler.state;
    const Machine* known = machine_with(state, id);
    if (known == nullptr) {
        scheduler.machines.add(state, id, scope, initial);
    } else if (std::ranges::find(scheduler.machines, known) == scheduler.machines.end()) {
        state.fail(ErrorCode::name_conflict,
                   "Another schedule of this world changes " +
                       std::string{state.registry.find(id)->type->label()} +
                       " already. For a handle to those states, make the States from the world.");
    }
}

Entity find_machine(const Storage& storage, const TypeInfo& value) {
    const Column* column = storage.registry.find(value);
    if (column != nullptr && machine_with(storage, column->id) != nullptr) return column->id;
    storage.fail(ErrorCode::absent, "No schedule of this world has " + std::string{value.label()} +
                                        ". Make one from a schedule and an initial state first.");
}

MachineState read_machine(const Storage* storage, Entity id) {
    return living_machine(storage, id).read();
}

void request_state(Storage* storage, Entity id, std::uint64_t state, bool restart) {
    living_machine(storage, id).request(state, restart);
}

void scope_to_state(Storage* storage, Entity id, Entity entity, std::uint64_t state) {
    Machine& machine = living_machine(storage, id);
    if (state_of(*storage).dispatch.shared) {
        storage->fail(ErrorCode::locked,
                      "scope() was called inside a system that is not exclusive. Record "
                      "commands.set(entity, weft::Scoped{state}).");
    }
    machine.scope(entity, state);
}

Connection listen_to_machine(Storage* storage, Entity id, bool entering, const Callable& callable) {
    Machine& machine = living_machine(storage, id);
    State& state = state_of(*storage);
    require_unshared(state, entering ? "on_enter()" : "on_exit()");
    return connect(state, entering ? machine.on_enter : machine.on_exit, nullptr, callable);
}

}  // namespace weft::detail
