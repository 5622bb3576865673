#pragma once

// Local entities have handles and pages of their own. Their pages lie anywhere among the others,
// and are never lent to those, so the rest keep their order whatever local entities come and go.
// Only the numbers of their slots differ, and no behaviour may depend on those.

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

/// The id of the tag Local, once a world has met it.
inline constexpr Entity local_tag{first_component_index + 64, 1};

/// Made with a world's first local group.
struct Locals : Pinned {
    explicit Locals(Heap& heap)
        : records(heap), guests(heap), pages(heap), free_pages(heap), groups(heap) {}

    /// Owns EntityTable::local_records.
    Vector<Record> records;
    /// No record from here on has ever been issued.
    std::uint32_t used = 0;
    /// One more than the position of the record to reuse first, or 0.
    std::uint32_t next_free = 0;
    /// From index to Record, for the components that have a slot only as targets of local entities.
    HashMap guests;
    /// In order, free ones included.
    Vector<Page*> pages;
    /// Lowest last. Has room for all of `pages`.
    Vector<Page*> free_pages;
    Vector<Group*> groups;
};

Locals& open_locals(Storage& storage);

/// Empty in a world that has never had a local entity.
inline std::span<Page* const> local_pages(const Storage& storage) {
    const Locals* locals = storage.entities.locals;
    if (locals == nullptr) return {};
    return {locals->pages.data(), locals->pages.size()};
}
inline bool is_local_tag(const Column* column) {
    return column != nullptr && (column->hooks & Hook::local) != 0;
}

/// As Column::next_page(), among the pages that are not local.
inline std::uint32_t next_simulated_page(const Column& column, std::uint32_t page) {
    page = column.next_page(page);
    if (column.storage->entities.locals == nullptr) return page;
    while (page != none && column.storage->slot_table.pages[page]->local)
        page = column.next_page(page + 1);
    return page;
}
/// Calls `visit(Slot)` for a column's holders in local pages, in order. The visitor may add pages.
template <class Visit> void for_each_local_holder(const Column& column, Visit visit) {
    if (column.empty()) return;
    for (std::size_t i = 0; i < local_pages(*column.storage).size(); ++i) {
        const Page* page = local_pages(*column.storage)[i];
        if (column.next_page(page->number) != page->number) continue;
        for (std::uint32_t w = 0; w < page_words; ++w) {
            for (const std::uint32_t bit : SetBits{column.word(page->number, w)})
                visit(page->number * page_slots + w * 64 + bit);
        }
    }
}
std::size_t count_local_holders(const Column& column);
/// Column::block_count, without the local pages.
std::uint32_t count_simulated_blocks(const Column& column);

/// The group of local entities with these paged columns, which are sorted in place.
Group& local_group(Storage& storage, std::span<Column*> columns);
/// The counterpart of a pool.
Group& local_pool(Storage& storage, std::string_view name);
Group& guest_group(Storage& storage);

/// Makes room for `count` more local handles.
void reserve_local_handles(EntityTable& table, std::size_t count);
/// Gives the next local handle to a slot; or returns null, with nothing changed, if there is no
/// room for one.
WEFT_INLINE Entity issue_local_quickly(EntityTable& table, Slot slot) noexcept {
    Locals& locals = *table.locals;
    std::uint32_t at = locals.used;
    if (locals.next_free != 0) {
        at = locals.next_free - 1;
        locals.next_free = table.local_records[at].slot - slot_limit;
    } else if (WEFT_LIKELY(at < table.local_capacity)) {
        ++locals.used;
    } else {
        return {};
    }
    Record& record = table.local_records[at];
    record = {record.generation + 1, slot};
    ++table.local_alive;
    return {first_local_index + at, record.generation};
}
/// As EntityTable::issue_run().
std::uint32_t issue_local_run(EntityTable& table, Slot first, std::uint32_t count, Entity* handles);
/// Ends a local handle's life. Its index is next issued with a generation above `generation`.
WEFT_INLINE void retire_local(EntityTable& table, std::uint32_t index,
                              std::uint32_t generation) noexcept {
    Locals& locals = *table.locals;
    const std::uint32_t at = index - first_local_index;
    locals.records[at] = {generation, generation < table.max_generation
                                          ? slot_limit + std::exchange(locals.next_free, at + 1)
                                          : none};
    --table.local_alive;
}

/// Lists the free pages and the local ones afresh, after some have changed places or kinds. The
/// lists must have room.
void relist_pages(Storage& storage) noexcept;
/// Makes that room.
void reserve_page_lists(Storage& storage);

}  // namespace weft::detail
