#include "doors/builder.hpp"

#include <algorithm>

#include "mutation/insertion.hpp"
#include "mutation/symmetry.hpp"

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
    if (column.traits.symmetric) {
        if (is_component_id(state_.handle(source)) || is_component_id(state_.handle(target)))
            return "the symmetric relation " + staged().spell(column.id) +
                   " has a component at one end";
        // The counterparts are yet to come, so a partner may show on either side.
        const auto has_other = [&](Slot slot, Side::Value side, Slot partner) {
            const EdgeId edge = first_edge(column, side, slot);
            return edge != none && state_.edges[edge].ends[1 - side] != partner;
        };
        if (column.traits.exclusive &&
            (has_other(source, Side::target, target) || has_other(target, Side::source, source) ||
             has_other(target, Side::target, source)))
            return subject() +
                   " or its target has two partners under the symmetric, exclusive relation " +
                   staged().spell(column.id);
    }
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

// A scene may name one direction alone, and a save may be older than the trait.
void WorldBuilder::link_counterparts(Column& relation) {
    const Column& sources = *relation.outgoing;
    Vector<EdgeId> lone{state_.heap};
    for (Slot slot = sources.next_holder(0); slot != none; slot = sources.next_holder(slot + 1)) {
        for_each_edge(state_, relation, Side::source, slot, [&](EdgeId edge) {
            if (counterpart_of(state_, relation, edge) == none) lone.push_back(edge);
        });
    }
    std::sort(lone.begin(), lone.end(),
              [&](EdgeId a, EdgeId b) { return state_.edges[a].serial < state_.edges[b].serial; });
    for (const EdgeId edge : lone) link_counterpart(state_, relation, edge);
}

void WorldBuilder::finish() {
    for (Column* column : state_.registry.columns) {
        if (column->traits.symmetric && column->outgoing != nullptr) link_counterparts(*column);
    }
    for (const Column* column : state_.registry.columns) {
        if (column->role == Role::defined && !column->retired) slot_for(state_, column->id);
    }
    const Column& prefab = *state_.registry.prefab;
    for (Slot slot = prefab.next_holder(0); slot != none; slot = prefab.next_holder(slot + 1))
        refresh_in_prefab(state_, slot, true, [](Slot) {});
}

HandleMap WorldBuilder::merge() {
    finish();
    return merge_scratch(target_, scratch_, living_of_, has_transients_);
}

}  // namespace weft::detail
