#include "mutation/open_change.hpp"

#include "mutation/state.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

void push(State& state, OpenChange& change, OpenChange::Kind kind, Column* column, Slot slot) {
    change.outer = std::exchange(state.open_changes, &change);
    change.kind = kind;
    change.column = column;
    change.slot = slot;
    change.entity = state.handle(slot);
    if (column != nullptr) ++column->pins;
}

void dispose(State& state, OpenChange& change) {
    change.kind = OpenChange::Kind::building;
    if (change.owns_value && change.in_block) {
        destroy_in_block(*change.block, offset_of(change.slot));
    } else if (change.owns_value && change.home->type->destroy != nullptr) {
        change.home->type->destroy(*change.home->type, change.value);
    }
    if (change.owns_cell) change.home->pool.give_back(change.value);
    state.open_changes = change.outer;
}

}  // namespace

ChangeScope::ChangeScope(State& state, Kind of_kind, Column* of, Slot at, EdgeId pair) noexcept
    : state_(state), busy_(state) {
    open_change(state, *this, of_kind, of, at, pair);
}

ChangeScope::ChangeScope(State& state, Column& of, Slot at) noexcept : state_(state), busy_(state) {
    open_empty_change(state, *this, of, at);
}

void open_change(State& state, OpenChange& change, OpenChange::Kind kind, Column* column, Slot slot,
                 EdgeId edge) noexcept {
    push(state, change, kind, column, slot);
    if (column == nullptr) return;
    if (edge != none) {
        const Key key = key_of_edge(state, *column, edge);
        change.edge = edge;
        change.serial = state.edges[edge].serial;
        change.target = key.target;
        change.value = state.edges.value(edge);
        change.home = change.value != nullptr ? value_column(state, key) : nullptr;
    } else if (!column->is_tag()) {
        change.home = column;
        change.value = column->value(slot);
        change.in_block = column->is_paged();
        if (change.in_block) {
            change.block = column->block(page_of(slot));
            ++change.block->pins;
        }
    }
}

void open_empty_change(State& state, OpenChange& change, Column& column, Slot slot) noexcept {
    push(state, change, OpenChange::Kind::building, &column, slot);
    change.detached = true;
}

void close_change(State& state, OpenChange& change) noexcept {
    dispose(state, change);
    if (change.block != nullptr && --change.block->pins == 0)
        change.column->close_block(*change.block);
    if (change.column != nullptr && --change.column->pins == 0 &&
        change.column->role == Role::entity) {
        state.registry.release_if_unused(*change.column);
    }

    Page& page = state.page(change.slot);
    const std::uint32_t offset = offset_of(change.slot);
    if (page.handles[offset] || !test_bit(page.dying, offset)) return;
    for (const OpenChange* other = state.open_changes; other != nullptr; other = other->outer) {
        if (other->slot == change.slot) return;
    }
    clear_bit(page.dying, offset);
    state.slot_table.vacate(change.slot);
}

void erase_in_scope(State& state, OpenChange& change) noexcept {
    if (change.edge != none) {
        unlink(state, *change.column, change.edge);
    } else {
        change.column->erase(change.slot);
    }
    change.kind = OpenChange::Kind::reading;
    OpenChange* owner = &change;
    for (OpenChange* other = state.open_changes; other != nullptr; other = other->outer) {
        if (other->detached || !other->is_of(*change.column, change.slot, change.serial)) continue;
        other->detached = true;
        owner = other;
    }
    owner->owns_value = change.home != nullptr;
    owner->owns_cell = owner->owns_value && !owner->in_block;
}

OpenChange::Kind removal_of(const State& state, const Column& column, Slot slot,
                            std::uint64_t serial) {
    for (const OpenChange* change = state.open_changes; change != nullptr; change = change->outer) {
        const bool removes = change->kind == OpenChange::Kind::removing ||
                             change->kind == OpenChange::Kind::replacing;
        if (removes && !change->detached && change->is_of(column, slot, serial))
            return change->kind;
    }
    return OpenChange::Kind::reading;
}

const OpenChange* dying_change_of(const State& state, Slot slot) {
    if (!state.is_dying(slot)) return nullptr;
    const OpenChange* change = state.open_changes;
    while (change != nullptr && (change->kind != OpenChange::Kind::dying || change->slot != slot))
        change = change->outer;
    return change;
}

}  // namespace weft::detail
