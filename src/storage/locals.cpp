#include "storage/locals.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

// Each group costs a page of every one of its components, so any further sets share one.
constexpr std::size_t most_local_groups = 32;

Group& open_local_group(Storage& storage, Group::Kind kind, std::span<Column*> columns,
                        std::string_view name) {
    Vector<Group*>& groups = open_locals(storage).groups;
    for (Group* group : groups) {
        if (group->kind == kind && std::ranges::equal(columns, group->columns) &&
            std::ranges::equal(name, group->name))
            return *group;
    }
    if (kind == Group::Kind::local_data && groups.size() >= most_local_groups)
        return local_pool(storage, {});
    groups.reserve(groups.size() + 1);
    groups.push_reserved(&storage.slot_table.add_group(kind, columns, name));
    return *groups.back();
}

}  // namespace

Locals& open_locals(Storage& storage) {
    Locals*& locals = storage.entities.locals;
    if (locals == nullptr) locals = storage.heap.make<Locals>(storage.heap);
    return *locals;
}

std::size_t count_local_holders(const Column& column) {
    std::size_t count = 0;
    for_each_local_holder(column, [&](Slot /*slot*/) { ++count; });
    return count;
}

std::uint32_t count_simulated_blocks(const Column& column) {
    std::uint32_t count = column.block_count;
    for (const Page* page : local_pages(*column.storage))
        count -= column.block(page->number) != nullptr ? 1U : 0U;
    return count;
}

Group& local_group(Storage& storage, std::span<Column*> columns) {
    std::sort(columns.begin(), columns.end(), [](auto* a, auto* b) { return a->id < b->id; });
    return open_local_group(storage, Group::Kind::local_data, columns, {});
}

Group& local_pool(Storage& storage, std::string_view name) {
    return open_local_group(storage, Group::Kind::local_pool, {}, name);
}

Group& guest_group(Storage& storage) {
    return open_local_group(storage, Group::Kind::guests, {}, {});
}

void reserve_local_handles(EntityTable& table, std::size_t count) {
    constexpr std::size_t limit = end_local_index - first_local_index;
    Locals& locals = *table.locals;
    // Retired indexes count as free here, and are made up for one at a time.
    std::size_t wanted = table.local_alive + count;
    if (locals.next_free == 0) wanted = locals.used + count;
    if (wanted <= locals.records.size()) return;
    if (wanted > limit) {
        fail(table.dense.heap().errors, ErrorCode::out_of_indexes,
             "A world has " + std::to_string(limit) +
                 " indexes for local entities, and too few of them are free. Destroy some.");
    }
    wanted = std::min(limit, std::max({wanted, locals.records.size() * 2, std::size_t{32}}));
    table.grow_spare(table.dense.size() + table.far_records.size() + wanted -
                     locals.records.size());
    locals.records.resize(wanted);
    table.local_records = locals.records.data();
    table.local_capacity = static_cast<std::uint32_t>(wanted);
}

std::uint32_t issue_local_run(EntityTable& table, Slot first, std::uint32_t count,
                              Entity* handles) {
    reserve_local_handles(table, 1);
    for (std::uint32_t i = 0; i < count; ++i) {
        handles[i] = issue_local_quickly(table, first + i);
        if (!handles[i]) return i;
    }
    return count;
}

void relist_pages(Storage& storage) noexcept {
    SlotTable& table = storage.slot_table;
    Locals& locals = *storage.entities.locals;
    for (Vector<Page*>* list : {&table.free_pages, &locals.free_pages, &locals.pages})
        list->clear();
    for (Group* group : locals.groups) group->open.clear();
    for (std::size_t number = table.pages.size(); number-- > 0;) {
        Page* page = table.pages[number];
        if (page->local) locals.pages.push_reserved(page);
        if (page->group == nullptr) {
            (page->local ? locals.free_pages : table.free_pages).push_reserved(page);
        } else if (page->local && page->count != page->capacity) {
            page->group->open.push_reserved(page);
        }
    }
    std::reverse(locals.pages.begin(), locals.pages.end());
}

void reserve_page_lists(Storage& storage) {
    Locals& locals = open_locals(storage);
    locals.pages.reserve(storage.slot_table.pages.size());
    locals.free_pages.reserve(storage.slot_table.pages.size());
}

}  // namespace weft::detail
