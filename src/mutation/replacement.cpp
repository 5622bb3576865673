// Listeners are given both values in cells of their own, so that each hears of every step as it was
// made, whatever earlier listeners have set since. A new value that cannot be copied is the
// exception: they are given the entity's own.

#include "mutation/replacement.hpp"

#include "mutation/insertion.hpp"
#include "mutation/listener.hpp"

namespace weft::detail {
namespace {

void copy_held(OpenChange& cell, const OpenChange& held) {
    if (!held.in_block || held.column->layout != Layout::fields)
        return make_in_cell(cell, held.home, {nullptr, nullptr, held.value});
    make_in_cell(cell, held.home, {});
    gather_fields(*held.block, offset_of(held.slot), cell.value);
}

void assign_held(OpenChange& held, const OpenChange& cell) {
    const Source copy{nullptr, nullptr, cell.value};
    if (held.in_block) return assign_in_block(*held.block, offset_of(held.slot), copy);
    assign_from(*held.home->type, held.value, copy);
}

}  // namespace

bool is_replacement_heard(const Storage& storage, const Key& key) {
    const Column* column = resolve(storage, key).column;
    return column != nullptr && has_replace_listeners(*column);
}

void replace_and_notify(State& state, OpenChange& held, const Source& source,
                        FirstException& thrown) {
    Column& column = *held.column;
    const TypeInfo& type = *held.home->type;
    const bool copies = type.copy != nullptr && type.assign != nullptr;
    if (!copies && (type.relocate == nullptr || held.home->layout == Layout::fields)) {
        state.fail(ErrorCode::unsupported,
                   "The component " + std::string{type.label()} +
                       " can be neither copied nor moved, so an on_replace listener cannot be "
                       "given the value from before. Use on_change.");
    }
    ChangeScope now{state, column, held.slot};
    ChangeScope before{state, column, held.slot};
    make_in_cell(now, held.home, source);
    if (held.value != nullptr && copies) copy_held(before, held);
    // A constructor may have removed the value.
    if (held.value == nullptr || held.detached) return;
    if (!copies) {
        before.home = held.home;
        before.value = held.home->pool.take(state.heap, type);
        before.owns_cell = true;
    }

    record_event(column, Event::change, held.slot, held.target);
    if (copies) {
        assign_held(held, now);
    } else {
        type.relocate(type, before.value, held.value);
        type.relocate(type, held.value, now.value);
        std::swap(before.owns_value, now.owns_value);
    }
    Replacement values{before.value, copies ? &now.value : &held.value};
    void* const argument = &values;
    emit(state, column.observers->signal(Event::replace), held.entity, held.target, &argument,
         thrown);
}

}  // namespace weft::detail
