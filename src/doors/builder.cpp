#include "doors/builder.hpp"

#include "mutation/insertion.hpp"

namespace weft::detail {

WorldBuilder::WorldBuilder(World& target, bool for_merging)
    : target_(target),
      scratch_(blank_like(target)),
      state_(state_of(Internals::storage(scratch_))) {
    const EntityTable& table = Internals::storage(target).entities;
    if (for_merging) {
        state_.entities.max_generation = WorldOptions{}.max_generation;
    } else {
        state_.entities.set_range(table.range_first, table.range_end);
    }
}

// A world's teardown goes on until it has found as many entities as its table counts.
WorldBuilder::~WorldBuilder() { state_.entities.alive = settled_; }

void WorldBuilder::add(ColumnView column, Slot slot, const Source& source) {
    insert_value({state_, "load", nullptr, {}}, own(column), slot, source);
}

std::string WorldBuilder::obstacle(ColumnView relation, Slot source, Slot target) const {
    const auto subject = [&] { return "entity " + to_string(state_.handle(source)); };
    const Column& column = own(relation);
    if (find_edge(column, source, target) != none) return subject() + " has the same pair twice";
    if (column.traits.exclusive && outgoing_of(column, source) != nullptr)
        return subject() + " has two targets of the exclusive relation " +
               staged().spell(column.id);
    if (&column == state_.registry.child_of && would_cycle(state_, source, target))
        return subject() + " would be its own ancestor";
    return {};
}

void WorldBuilder::add_link(ColumnView relation, Slot source, Slot target, ColumnView home,
                            const Source& value) {
    prepare_link(state_, own(relation), source, target, static_cast<bool>(home));
    ChangeScope fresh{state_, own(relation), source};
    make_in_cell(fresh, home ? &own(home) : nullptr, value);
    link_in_scope(state_, fresh, target);
}

void WorldBuilder::remove_link(const IdView& link) {
    unlink(state_, own(link.column), find_edge(own(link.column), link.holder, link.target));
    if (!link.home) return;
    void* value = const_cast<void*>(link.value);
    if (link.home.type().destroy != nullptr) link.home.type().destroy(link.home.type(), value);
    own(link.home).pool.give_back(value);
}

void WorldBuilder::finish() {
    for (const Column* column : state_.registry.columns) {
        if (column->role == Role::defined && !column->retired) slot_for(state_, column->id);
    }
    const Column& prefab = *state_.registry.prefab;
    for (Slot slot = prefab.next_holder(0); slot != none; slot = prefab.next_holder(slot + 1))
        refresh_in_prefab(state_, slot, true, [](Slot) {});
}

HandleMap WorldBuilder::merge() {
    finish();
    return merge_scratch(target_, scratch_);
}

}  // namespace weft::detail
