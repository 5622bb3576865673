#include "io/builder.hpp"

#include "mutation/insertion.hpp"
#include "relations/tree.hpp"

namespace weft::detail::io {

void construct_default(const TypeInfo& type, void* value) {
    if (type.construct != nullptr) return type.construct(type, value);
    if (!type.trivial) {
        refuse("the component " + std::string{type.label()} +
               " cannot be loaded, as it has no default constructor. Give it one.");
    }
    std::memset(value, 0, type.size);
}

Builder::Builder(State& scratch, Reading& progress)
    : state(scratch), reading_(progress), charged_(state.heap.bytes()) {}

// A world's teardown goes on until it has found as many entities as its table counts.
Builder::~Builder() { state.entities.alive = settled_; }

void Builder::settle(Entity entity, Slot slot) {
    Page& page = state.page(slot);
    page.handles[offset_of(slot)] = entity;
    if (is_component_id(entity)) return;
    set_bit(page.live, offset_of(slot));
    ++settled_;
}

void Builder::add(Column& column, Slot slot, const Source& source) {
    insert_value({state, "load", nullptr, {}}, column, slot, source);
    account();
}

std::string Builder::obstacle(const Column& relation, Slot source, Slot target) const {
    const auto subject = [&] { return "entity " + to_string(state.handle(source)); };
    if (find_edge(relation, source, target) != none) return subject() + " has the same pair twice";
    if (relation.traits.exclusive && outgoing_of(relation, source) != nullptr) {
        return subject() + " has two targets of the exclusive relation " +
               spell(state, key_of(relation.id));
    }
    if (&relation == state.registry.child_of && would_cycle(state, source, target)) {
        return subject() + " would be its own ancestor";
    }
    return {};
}

void Builder::add_link(Column& relation, Slot source, Slot target, const Source& value) {
    Column* home = home_of(state, relation, state.handle(target));
    prepare_link(state, relation, source, target, home != nullptr);
    {
        ChangeScope fresh{state, relation, source};
        make_in_cell(fresh, home, value);
        link_in_scope(state, fresh, target);
    }
    account();
}

void Builder::add_resource(Column& column, const Source& source) {
    set_resource(state, *column.type, source);
    account();
}

void Builder::account() {
    const std::size_t bytes = state.heap.bytes();
    if (bytes <= charged_) return;
    reading_.charge(bytes - charged_, 1);
    charged_ = bytes;
}

void Builder::finish() {
    const Column& prefab = *state.registry.prefab;
    for (Slot slot = prefab.next_holder(0); slot != none; slot = prefab.next_holder(slot + 1)) {
        refresh_in_prefab(state, slot, true, [](Slot) {});
    }
}

}  // namespace weft::detail::io
