#include "mutation/listener.hpp"

#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

void dispose(State& state, Listener& listener) {
    const Callable callable = listener.callable;
    state.heap.destroy(&listener);
    callable.destroy(callable.object);
    state.heap.deallocate(callable.object, callable.size, callable.alignment);
}

// Out of line, to keep the temporary off the stack of other deliveries.
WEFT_NOINLINE void deliver_fields(State& state, OpenChange& change, const Signal& signal,
                                  FirstException& thrown) {
    thrown.run([&] {
        WholeValue whole{*change.block, offset_of(change.slot)};
        void* const value = whole.get();
        emit(state, signal, change.entity, change.target, &value, thrown);
    });
}

}  // namespace

Connection connect(State& state, Signal& signal, Column* column, const Callable& callable) {
    Heap& heap = state.heap;
    auto* listener = heap.make<Listener>(Listener{0, callable, &signal, column, 0});
    Finally free_listener{[&] { heap.destroy(listener); }};
    void* object = heap.allocate(callable.size, callable.alignment);
    Finally free_object{[&] { heap.deallocate(object, callable.size, callable.alignment); }};
    signal.reserve(signal.size() + 1);
    state.listeners.reserve(state.listeners.size() + 1);
    callable.move(object, callable.object);
    free_object.dismiss();
    free_listener.dismiss();

    listener->callable.object = object;
    listener->serial = ++state.serial;
    signal.push_back(listener);
    state.listeners.put_pointer(listener->serial, listener);
    if (column != nullptr) column->refresh_hooks();
    return {state, listener->serial};
}

Connection listen(Storage& storage, Entity id, Event event, const Callable& callable) {
    constexpr const char* operations[] = {"on_add", "on_change", "on_remove", "on_replace"};
    if (!storage.alive(id))
        Call{storage, operations[static_cast<int>(event)], nullptr, id}.fail_dead();
    State& state = state_of(storage);
    Column& column = state.registry.open(id);
    Observers& observers = column.open_observers();
    Connection connection = connect(state, observers.signal(event), &column, callable);
    if (event == Event::remove && observers.rank == 0) observers.rank = state.serial;
    return connection;
}

void disconnect(State& state, std::uint64_t serial) noexcept {
    auto* listener = state.listeners.find_pointer<Listener>(serial);
    if (listener == nullptr) return;
    state.listeners.erase(serial);
    std::exchange(listener->signal, nullptr)->remove(listener);
    if (Column* column = listener->column) {
        column->refresh_hooks();
        state.registry.release_if_unused(*column);
    }
    if (listener->calls == 0) dispose(state, *listener);
}

void emit(State& state, const Signal& signal, Entity entity, Entity target, void* const* value,
          FirstException& thrown) noexcept {
    for_each_member(signal, [&](Listener& listener) {
        if (value != nullptr && *value == nullptr) return;
        if (value != nullptr && listener.callable.takes_value && entity == state.newborn.entity)
            state.fix_newborn();
        ++listener.calls;
        thrown.run([&] {
            listener.callable.call(listener.callable.object, entity, target,
                                   value != nullptr ? *value : nullptr);
        });
        if (--listener.calls == 0 && listener.signal == nullptr) dispose(state, listener);
    });
}

void deliver(State& state, OpenChange& change, Event event, FirstException& thrown) noexcept {
    Observers* observers = change.column->observers;
    if (observers == nullptr || observers->signal(event).empty()) return;
    const Signal& signal = observers->signal(event);
    if (change.in_block && change.column->layout == Layout::fields) {
        if (change.value != nullptr) deliver_fields(state, change, signal, thrown);
    } else {
        emit(state, signal, change.entity, change.target,
             change.home != nullptr ? &change.value : nullptr, thrown);
    }
}

}  // namespace weft::detail

namespace weft {

bool Connection::connected() const {
    const detail::Storage* storage = world_.storage();
    if (storage == nullptr) return false;
    const auto* listener = state_of(*storage).listeners.find_pointer<detail::Listener>(serial_);
    return listener != nullptr && (!listener->subject || storage->alive(listener->subject));
}

void Connection::disconnect() noexcept {
    if (detail::Storage* storage = world_.storage())
        detail::disconnect(state_of(*storage), serial_);
}

}  // namespace weft
