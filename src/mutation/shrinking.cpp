#include "mutation/shrinking.hpp"

#include <bit>

#include "base/shrink.hpp"
#include "mutation/local_pages.hpp"
#include "mutation/relocation.hpp"
#include "mutation/watch_state.hpp"
#include "storage/locals.hpp"

namespace weft::detail {
namespace {

// With fewer free pages than this, no entity is moved for their sake.
constexpr std::size_t least_free_pages = 16;
// Nor is a value, for fewer idle bytes in its pool.
constexpr std::size_t least_idle_bytes = 32768;

bool can_be_emptied(const Page& page) {
    return std::ranges::all_of(page.blocks, [](const Block* block) {
        return block->column->type->relocate != nullptr || !block->column->is_paged();
    });
}

void lower_entity(State& state, Page& page, std::uint32_t offset) {
    SlotTable& table = state.slot_table;
    Group& host = *page.group;
    Page* opened = host.open.empty() || host.open.back()->number >= page.number
                       ? &table.open_page(host)
                       : nullptr;
    // While it moves it counts twice, which must not earn its group pages.
    const std::uint32_t shared = host.kind == Group::Kind::shared ? 1 : 0;
    Group& own = shared != 0 ? *table.groups[page.members[offset]] : host;
    own.shared_members -= shared;
    const Finally done{[&] {
        // If the move fails, the page goes back as any other does that is left empty.
        if (opened != nullptr && opened->group == &host && opened->count == 0)
            table.vacate(table.take(own));
        own.shared_members += shared;
    }};
    const Slot to = move_to_group(state, page.number * page_slots + offset, own);
    if (host.kind == Group::Kind::components) clear_bit(state.page(to).live, offset_of(to));
}

template <class Visit> void for_each_column(const State& state, Visit visit) {
    visit(*state.registry.marker);
    // A move constructor may make new types known.
    for (std::size_t i = 0; i < state.registry.columns.size(); ++i) {
        Column* column = state.registry.columns[i];
        for (Column* part : {column, column->outgoing, column->incoming}) {
            if (part != nullptr) visit(*part);
        }
    }
}

void shrink_pages(State& state) {
    SlotTable& table = state.slot_table;
    std::size_t idle = table.free_pages.size();
    if (const Locals* locals = state.entities.locals) {
        idle += locals->free_pages.size();
        lower_local_pages(state, least_free_pages);
    }
    if (idle >= std::max(least_free_pages, (table.pages.size() - idle) / 4)) {
        // What had lain in them can no longer be found by their stamps.
        state.entities.stamp = table.stamp;
        table.drop_last_pages();
    }
    shrink(table.pages);
    shrink(table.free_pages, table.pages.size());
    for (Group* group : table.groups) shrink(group->open, group->page_count);
    SlotSet::resize_all(state,
                        std::min(table.covered_pages, 2 * std::bit_ceil(table.pages.size())));
}

// `pages` and `few` keep some room, which tells that the id has had a holder.
void shrink_lists(Column& column) {
    Vector<Block*>& directory = column.directory;
    while (!directory.empty() && directory.back() == nullptr) directory.pop_back();
    shrink(directory);
    while (column.pages.size() > 1 && column.pages.back() == 0) column.pages.pop_back();
    shrink(column.pages);
    shrink(column.few, 1);
    shrink(column.cells);
    shrink(column.later_edges);
}

void repack_pool(State& state, Column& column) {
    const TypeInfo& type = *column.type;
    const std::size_t count = column.pool.size();
    const std::size_t idle = column.pool.capacity() - count;
    if (idle <= count || idle * std::max(type.size, sizeof(void*)) < least_idle_bytes) return;
    if (count != 0 && type.relocate == nullptr) return;
    ValuePool fresh;
    fresh.reserve(state.heap, type, count);
    const auto moved = [&](void* value) {
        void* cell = fresh.take(state.heap, type);
        type.relocate(type, cell, value);
        return cell;
    };
    for (const HashMap::Entry& entry : column.cells.entries()) {
        if (entry.key != HashMap::vacant)
            column.cells.put_pointer(entry.key, moved(column.cells.find_pointer<void>(entry.key)));
    }
    if (fresh.size() != count) {
        for_each_source(state, [&](Column& relation, Slot source) {
            for_each_edge(state, relation, Side::source, source, [&](EdgeId edge) {
                void* value = state.edges.value(edge);
                if (value == nullptr ||
                    value_column(state, key_of_edge(state, relation, edge)) != &column)
                    return;
                state.edges.values[edge / EdgePool::chunk_size][edge % EdgePool::chunk_size] =
                    moved(value);
            });
        });
    }
    std::exchange(column.pool, fresh).release(state.heap, type);
}

void shrink_edges(State& state) {
    EdgePool& edges = state.edges;
    if (edges.chunks.size() <= 2 * (edges.count / EdgePool::chunk_size + 1)) return;
    pack_edges(state);
    edges.drop_unused_chunks();
    shrink(edges.chunks);
    shrink(edges.values);
    shrink(edges.chunk_stamps);
}

void shrink_rare_ids(State& state) {
    std::size_t count = 0;
    for_each_column(state, [&](const Column& column) { count += column.few.size(); });
    if (!is_wasteful(state.rare_ids.bytes(), count * sizeof(RareIdLists::Node))) return;
    RareIdLists fresh{state.heap};
    fresh.reserve(count);
    for (const Page* page : state.slot_table.pages) {
        if (page->rare_ids != nullptr) std::fill_n(page->rare_ids, page->capacity, none);
    }
    for_each_column(state, [&](Column& column) {
        for (Column::RareEntry& entry : column.few) {
            fresh.prepare(state.page(entry.slot));
            entry.holding = fresh.link(state.page(entry.slot), offset_of(entry.slot), column);
        }
    });
    state.rare_ids = std::move(fresh);
}

// `selections` stays, so that remove_all() need not allocate.
void release_working_memory(State& state) noexcept {
    if (state.order != nullptr) state.orders.give_back(*std::exchange(state.order, nullptr));
    [](auto&... recyclers) { (recyclers.release_idle(), ...); }(
        state.orders, state.partial_orders, state.chains, state.births, state.held_id_lists,
        state.part_lists, state.column_lists, state.entity_lists, state.maps, state.results);
    state.compaction = CompactionLists{state.heap};
    state.restore_plan.cut();
    state.dispatch.free_spare_blocks(state.dispatch.promised_bytes);
}

}  // namespace

std::size_t lower_pages(State& state) {
    SlotTable& table = state.slot_table;
    const std::size_t used =
        table.pages.size() - table.free_pages.size() - local_pages(state).size();
    std::size_t end = table.pages.size();
    while (table.pages[end - 1]->group == nullptr || table.pages[end - 1]->local) --end;
    const auto holes = static_cast<std::size_t>(std::ranges::count_if(
        table.free_pages, [&](const Page* page) { return page->number < end; }));
    if (holes < std::max(least_free_pages, used)) return 0;
    const StructureLock lock{state};
    std::size_t moves = 0;
    for (std::size_t number = 1; number < end; ++number) {
        Page& page = *table.pages[number];
        if (page.group == nullptr || page.local || !can_be_emptied(page)) continue;
        if (table.free_pages.back()->number > number) continue;
        while (page.count != 0) {
            lower_entity(state, page, next_bit(page.taken, page_words, 0));
            ++moves;
        }
    }
    return moves;
}

void release_peak_memory(State& state) {
    release_working_memory(state);
    state.registry.shrink();
    shrink_pages(state);
    if (state.entities.shrink()) state.entities.stamp = state.slot_table.stamp;
    shrink_edges(state);
    shrink_rare_ids(state);
    for (WatchState* watch : state.watches)
        shrink(watch->dead, watch->dead.size() + watch->reported);
    // Move constructors must not change the world.
    const StructureLock lock{state};
    for_each_column(state, [&](Column& column) {
        shrink_lists(column);
        repack_pool(state, column);
    });
    for (EventQueue* queue : state.timeline.queues) queue->shrink();
}

}  // namespace weft::detail
