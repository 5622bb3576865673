#include "schedule/machine.hpp"

#include <mutex>

#include "mutation/listener.hpp"
#include "relations/tree.hpp"
#include "schedule/blame.hpp"
#include "schedule/running_system.hpp"

namespace weft::detail {
namespace {

// Calls `visit` with an unsigned number of this size.
template <class Visit> void with_width(std::size_t size, Visit visit) {
    if (size == 1) return visit(std::uint8_t{});
    if (size == 2) return visit(std::uint16_t{});
    if (size == 4) return visit(std::uint32_t{});
    visit(std::uint64_t{});
}

std::uint64_t read_field(const Column& column, const void* value, std::size_t n) {
    const ShapeField& field = column.type->shape->fields[n];
    std::uint64_t bits = 0;
    with_width(field.shape->size, [&](auto number) {
        std::memcpy(&number, byte_offset(value, field.offset), sizeof number);
        bits = number;
    });
    return bits;
}

void write_field(const Column& column, void* value, std::size_t n, std::uint64_t bits) {
    const ShapeField& field = column.type->shape->fields[n];
    with_width(field.shape->size, [&](auto number) {
        number = static_cast<decltype(number)>(bits);
        std::memcpy(byte_offset(value, field.offset), &number, sizeof number);
    });
}

MachineState read_state(const Column& column) {
    const auto field = [&](std::size_t n) { return read_field(column, column.resource, n); };
    return {field(0), field(1), field(2) != 0, field(3) != 0, field(4) != 0};
}

}  // namespace

Machine::Machine(State& state, Entity value_id, Entity scope_id, std::uint64_t initial)
    : id(value_id),
      on_enter(state.heap),
      on_exit(state.heap),
      state_(state),
      scope_id_(scope_id),
      name_(state.heap, column_of(id).type->label()),
      last_{initial, initial, false, false, true},
      advanced_to_(read().current) {
    write(read());
    next_machine = std::exchange(state.dispatch.machines, this);
}

Machine::~Machine() {
    Machine** link = &state_.dispatch.machines;
    while (*link != this) link = &(*link)->next_machine;
    *link = next_machine;
    for (Signal* signal : {&on_enter, &on_exit}) {
        while (!signal->empty()) disconnect(state_, signal->back()->serial);
    }
}

Column& Machine::column_of(Entity component) const {
    Column* column = state_.registry.find(component);
    if (column == nullptr || column->retired) {
        state_.fail(ErrorCode::schedule,
                    "The components of " + std::string{name_.view()} +
                        " are dead: they were destroyed, or a restore went back to before they "
                        "were defined. Add the states before taking snapshots.");
    }
    return *column;
}

MachineState Machine::read() const {
    const Column& column = column_of(id);
    return column.resource != nullptr ? read_state(column) : last_;
}

void Machine::write(const MachineState& value) {
    const Column& column = column_of(id);
    if (column.resource == nullptr) set_resource(state_, *column.type, {});
    const std::uint64_t fields[] = {value.current, value.next, value.requested, value.restart,
                                    value.starting};
    for (std::size_t n = 0; n < std::size(fields); ++n)
        write_field(column, column.resource, n, fields[n]);
    last_ = value;
}

void Machine::write_request(std::uint64_t state, bool restart) {
    const MachineState now = read();
    write({now.current, state, true, restart, now.starting});
}

void Machine::request(std::uint64_t state, bool restart) {
    if (!state_.dispatch.shared) return write_request(state, restart);
    const RunningSystem* system = state_.dispatch.running_system();
    if (system == nullptr || system->world != &state_) {
        state_.fail(ErrorCode::locked,
                    "A change of " + std::string{name_.view()} +
                        " was requested from a condition, or from a task or a thread that a system "
                        "started, which has no place in the order. Request it from the system.");
    }
    const std::lock_guard guard{request_lock_};
    if (!shared_request_ || shared_request_->rank <= system->rank)
        shared_request_ = Request{system->rank, state, restart};
}

void Machine::accept_request() {
    if (shared_request_) write_request(shared_request_->state, shared_request_->restart);
}

void Machine::scope(Entity entity, std::uint64_t state) {
    const Column& column = column_of(scope_id_);
    std::uint64_t value = 0;
    write_field(column, &value, 0, state);
    put(state_, "scope", entity, key_of(scope_id_), Put::set, {nullptr, nullptr, &value});
}

void Machine::announce(const Signal& signal, Transition change, FirstException& thrown) noexcept {
    announced_ = &change;
    emit(state_, signal, {}, {}, &announced_, thrown);
    announced_ = nullptr;
}

// As in any loop, those that listeners spawn meanwhile are not visited.
void Machine::destroy_scoped(std::uint64_t left, bool only_local, FirstException& thrown) {
    const Column& column = column_of(scope_id_);
    const LoopGuard loop{&state_};
    const std::uint64_t began = state_.birth_clock;
    for (Slot slot = column.next_holder(0); slot != none; slot = column.next_holder(slot + 1)) {
        if (read_field(column, column.value(slot), 0) != left ||
            (only_local && !state_.page(slot).local) ||
            state_.page(slot).born_since(began, offset_of(slot)) ||
            state_.registry.prefab->has(slot) || is_in_prefab(state_, slot))
            continue;
        thrown.run([&] { destroy(state_, state_.handle(slot)); });
    }
}

void Machine::advance(World& world) {
    const MachineState start = read();
    if (column_of(id).resource == nullptr) write(start);
    if (!start.starting && !start.requested && start.current == advanced_to_) return;
    // What the callbacks request waits for the next step.
    write({start.current, start.current});
    FirstException thrown;
    // Local entities sat out the restore that took their state away.
    if (start.current != advanced_to_)
        destroy_scoped(std::exchange(advanced_to_, start.current), true, thrown);
    if (start.starting) announce(on_enter, {&world, start.current, start.current}, thrown);
    const std::uint64_t from = read().current;
    const std::uint64_t to = start.restart ? from : start.next;
    if (start.requested && (to != from || start.restart)) {
        announce(on_exit, {&world, from, to}, thrown);
        destroy_scoped(from, false, thrown);
        MachineState now = read();
        now.current = advanced_to_ = to;
        if (!now.requested || now.restart) now.next = now.current;
        write(now);
        announce(on_enter, {&world, to, from}, thrown);
    }
    blaming(state_, "A change of ", name_, [&] { thrown.rethrow(); });
}

void Machine::before_restore() noexcept {
    const Column* column = state_.registry.find(id);
    if (column != nullptr && column->resource != nullptr) last_ = read_state(*column);
}

void Machine::after_restore() {
    if (!state_.alive(id)) return;
    const std::uint64_t before = last_.current;
    write(read());
    if (last_.current != before) announced_ = nullptr;
}

}  // namespace weft::detail
