#include "doors/partition.hpp"

#include <weft/events.hpp>

#include "mutation/watch_state.hpp"

namespace weft::detail {
namespace {

// Null if the index is alive. Snapshots are told that the records change.
EntityTable* table_to_edit(World& world, std::uint32_t index) {
    Storage& storage = Internals::storage(world);
    if (storage.entities.record(index).slot < slot_limit) return nullptr;
    storage.entities.stamp = storage.slot_table.stamp;
    return &storage.entities;
}

// Takes an index off the free list, if it is there, and gives it a record.
void unlist_index(EntityTable& table, std::uint32_t index) {
    table.issue_at({index, table.max_generation}, 0);
    table.retire({index, table.max_generation});
}

}  // namespace

void hide_from_queries(World& world, ColumnView tag) {
    State& state = state_of(Internals::storage(world));
    Column& column = *state.registry.find(tag.id());
    for (WatchState* watch : state.watches) {
        if (std::ranges::find(watch->columns, &column) == watch->columns.end())
            watch->subscribe(column);
    }
    state.ghosts = &column;
}

void withhold_index(World& world, std::uint32_t index) {
    if (EntityTable* table = table_to_edit(world, index)) unlist_index(*table, index);
}

void release_index(World& world, Entity last) {
    EntityTable* table = table_to_edit(world, last.index());
    if (table == nullptr) return;
    unlist_index(*table, last.index());
    const Entity dead{last.index(), std::min(last.generation(), table->max_generation)};
    table->write(dead.index(), {dead.generation(), none});
    table->issue_at(dead, 0);
    table->retire(dead);
}

void forget_index(World& world, std::uint32_t index) {
    if (Internals::storage(world).entities.record(index).generation == 0) return;
    EntityTable* table = table_to_edit(world, index);
    if (table == nullptr) return;
    unlist_index(*table, index);
    if (index < table->dense.size()) {
        table->dense[index] = {};
    } else {
        table->far_records.erase(index);
    }
    --table->known;
}

void read_point(WorldView world, ColumnView of, const KeyReader& reader, Slot slot, double* at) {
    double points[3 * 64];
    const std::uint32_t bit = slot % 64;
    points[2 * 64 + bit] = 0;
    reader.gather(reader, *state_of(world).registry.find(of.id()), slot - bit, bit_of(bit), points);
    for (std::size_t d = 0; d < 3; ++d) at[d] = points[d * 64 + bit];
}

ColumnView declare_type(World& world, const TypeInfo& type) {
    return WorldView{world}.column(declare_component(Internals::storage(world), type));
}

bool can_queue_events(WorldView world) {
    return !state_of(world).dispatch.shared && state_of(world).dispatch.outbox == nullptr;
}

std::optional<std::uint64_t> queue_event(World& world, ColumnView type, const Source& source) {
    EventQueue* queue = open_destination(Internals::storage(world), type.type()).queue;
    if (queue == nullptr) return std::nullopt;
    push_event(*queue, source);
    return queue->first + queue->count - 1;
}

}  // namespace weft::detail
