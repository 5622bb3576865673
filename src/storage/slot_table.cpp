#include <weft/detail/storage/slot_table.hpp>

#include <algorithm>

#include <weft/detail/storage/storage.hpp>

#include "storage/slot_set.hpp"

namespace weft::detail {
namespace {

// In a list sorted lowest last.
std::size_t position_in(const Vector<Page*>& list, const Page& page) {
    const auto* at = std::partition_point(
        list.begin(), list.end(), [&](const Page* other) { return other->number > page.number; });
    return static_cast<std::size_t>(at - list.begin());
}

}  // namespace

Page::~Page() {
    Heap& heap = blocks.heap();
    heap.deallocate(born, sizeof *born * page_slots, alignof(std::uint64_t));
    heap.deallocate(rare_ids, sizeof *rare_ids * page_slots, alignof(std::uint32_t));
    heap.deallocate(members, sizeof *members * page_slots, alignof(std::uint32_t));
}

SlotTable::SlotTable(Storage& world)
    : pages(world.heap),
      free_pages(world.heap),
      groups(world.heap),
      groups_by_hash(world.heap),
      storage_(world) {
    Finally undo{[this] { release(); }};
    for (const auto kind : {Group::Kind::shared, Group::Kind::components, Group::Kind::transit}) {
        add_group(kind, {}, {});
    }
    bare_ = &data_group({});
    bare_->owns_pages = true;
    undo.dismiss();
}

SlotTable::~SlotTable() { release(); }

void SlotTable::release() noexcept {
    for (Page* page : pages) storage_.heap.destroy(page);
    for (Group* group : groups) storage_.heap.destroy(group);
}

Group& SlotTable::add_group(Group::Kind kind, std::span<Column*> columns, std::string_view name) {
    Heap& heap = storage_.heap;
    groups.reserve(groups.size() + 1);
    groups_by_hash.reserve(groups_by_hash.size() + 1);
    auto* group = heap.make<Group>(heap, kind);
    Finally undo{[&] { heap.destroy(group); }};
    group->columns.assign(columns.data(), columns.size());
    group->name.assign(name.data(), name.size());
    undo.dismiss();
    group->owns_pages = kind != Group::Kind::data;
    group->number = static_cast<std::uint32_t>(groups.size());
    groups.push_reserved(group);
    return *group;
}

Group& SlotTable::data_group(std::span<Column*> columns) {
    std::sort(columns.begin(), columns.end(), [](auto* a, auto* b) { return a->id < b->id; });
    std::uint64_t hash = 0;
    for (const Column* column : columns) hash = mix(hash + column->id.bits()) >> 1U;
    Group* group = groups_by_hash.find_by_hash<Group>(hash, [&](const Group& other) {
        return other.kind == Group::Kind::data &&
               std::equal(columns.begin(), columns.end(), other.columns.begin(),
                          other.columns.end());
    });
    if (group != nullptr) return *group;
    group = &add_group(Group::Kind::data, columns, {});
    groups_by_hash.put_by_hash(hash, group);
    return *group;
}

Group& SlotTable::pool(std::string_view name) {
    const std::uint64_t hash = hash_text(name);
    Group* group = groups_by_hash.find_by_hash<Group>(hash, [&](const Group& other) {
        return other.kind == Group::Kind::pool &&
               name == std::string_view{other.name.data(), other.name.size()};
    });
    if (group != nullptr) return *group;
    group = &add_group(Group::Kind::pool, {}, name);
    groups_by_hash.put_by_hash(hash, group);
    return *group;
}

void SlotTable::expect(Group& group, std::size_t count) {
    if (group.owns_pages || (count < threshold() && group.shared_members + count < threshold()))
        return;
    group.owns_pages = true;
    ++owning_groups;
}

void SlotTable::add_page() {
    const std::size_t count = pages.size() + 1;
    if (count > slot_limit / page_slots) {
        fail(storage_.heap.errors, ErrorCode::out_of_memory,
             "The world has no slot left. Destroy some entities, or call compact().");
    }
    pages.reserve(count);
    free_pages.reserve(count);
    for (SlotSet* marks : storage_.marks) marks->cover(count);
    pages.push_reserved(
        storage_.heap.make<Page>(storage_.heap, static_cast<std::uint32_t>(pages.size())));
    free_pages.insert(0, pages.back());
}

Slot SlotTable::take(Group& group) {
    const bool own = group.owns_pages || group.shared_members + 1 >= threshold();
    Group& host = own ? group : shared();
    if (host.open.empty()) {
        if (free_pages.empty()) add_page();
        Page& page = *free_pages.back();
        if (!own) page.provide(page.members, 0U);
        host.open.reserve(host.page_count + 1);
        host.open.push_reserved(free_pages.pop_back());
        ++host.page_count;
        page.group = &host;
    }
    expect(group, 1);
    Page& page = *host.open.back();
    const std::uint32_t offset = lowest_free(page);
    occupy(page, group, offset / 64, bit_of(offset), 1);
    return page.number * page_slots + offset;
}

void SlotTable::join_shared(Page& page, Group& group, std::uint32_t w, Word bits) noexcept {
    for (const std::uint32_t bit : SetBits{bits}) {
        page.members[w * 64 + bit] = group.number;
        ++group.shared_members;
    }
}

void SlotTable::after_vacating(Page& page, std::uint32_t w, Word bits,
                               std::uint32_t before) noexcept {
    Group& host = *page.group;
    if (&host == &shared()) {
        for (const std::uint32_t bit : SetBits{bits}) {
            --groups[page.members[w * 64 + bit]]->shared_members;
        }
    }
    if (before == page_slots) host.open.insert(position_in(host.open, page), &page);
    if (page.count != 0) return;
    host.open.erase(position_in(host.open, page));
    --host.page_count;
    page.group = nullptr;
    free_pages.insert(position_in(free_pages, page), &page);
}

}  // namespace weft::detail
