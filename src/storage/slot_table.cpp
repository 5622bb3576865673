#include <weft/detail/storage/slot_table.hpp>

#include <algorithm>

#include <weft/detail/storage/storage.hpp>

#include "storage/locals.hpp"
#include "storage/slot_set.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {
namespace {

std::uint64_t hash_of(std::span<Column*> columns) {
    std::uint64_t hash = 0;
    for (const Column* column : columns) hash = mix(hash + column->id.bits()) >> 1U;
    return hash;
}

// In a list sorted lowest last.
std::size_t position_in(const Vector<Page*>& list, const Page& page) {
    const auto* at = std::partition_point(
        list.begin(), list.end(), [&](const Page* other) { return other->number > page.number; });
    return static_cast<std::size_t>(at - list.begin());
}

}  // namespace

SlotTable::SlotTable(Storage& world)
    : pages(world.heap),
      free_pages(world.heap),
      untidy_pages(world.heap),
      groups(world.heap),
      groups_by_hash(world.heap),
      storage_(world) {
    Finally undo{[this] { release(); }};
    groups.reserve(8);
    groups_by_hash.reserve(4);
    for (const auto kind : {Group::Kind::shared, Group::Kind::components, Group::Kind::transit}) {
        add_group(kind, {}, {});
    }
    data_group({});
    open_page(shared());
    undo.dismiss();
}

SlotTable::~SlotTable() { release(); }

void SlotTable::release() noexcept {
    for (Page* page : pages) Page::destroy(page);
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
    group->holds_newborns = kind == Group::Kind::pool || storage_.options.fixed_placement;
    group->number = static_cast<std::uint32_t>(groups.size());
    groups.push_reserved(group);
    return *group;
}

Group* SlotTable::find_data_group(std::span<Column*> columns) const {
    std::sort(columns.begin(), columns.end(), [](auto* a, auto* b) { return a->id < b->id; });
    return groups_by_hash.find_by_hash<Group>(hash_of(columns), [&](const Group& other) {
        return other.kind == Group::Kind::data &&
               std::equal(columns.begin(), columns.end(), other.columns.begin(),
                          other.columns.end());
    });
}

Group& SlotTable::data_group(std::span<Column*> columns) {
    if (Group* known = find_data_group(columns)) return *known;
    Group& group = add_group(Group::Kind::data, columns, {});
    groups_by_hash.put_by_hash(hash_of(columns), &group);
    return group;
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

void SlotTable::grant_pages(Group& group) noexcept {
    if (std::exchange(group.owns_pages, true)) return;
    ++owning_groups;
    forget_guesses();
    if (group.shared_members == 0) return;
    // Those members are now out of place.
    for (Page* page : pages) {
        if (page->group == &shared()) mark_untidy(*page);
    }
}

void SlotTable::forget_guesses() noexcept {
    guess_version += std::uint64_t{1} << 32U;
    empty_spawn_group = nullptr;
    storage_.newborn.place = Newborn{}.place;
}

Vector<Page*>& SlotTable::free_list(bool local) {
    return local ? storage_.entities.locals->free_pages : free_pages;
}

bool SlotTable::are_neighbours(std::uint32_t first, std::uint32_t second) const {
    return first < second && second < pages.size() &&
           std::all_of(
               pages.begin() + first + 1, pages.begin() + second,
               [](const Page* page) { return page->local; });
}

void SlotTable::add_page(bool local) {
    const std::size_t count = pages.size() + 1;
    if (count > slot_limit / page_slots) {
        fail(storage_.heap.errors, ErrorCode::out_of_memory,
             "The world has no slot left. Destroy some entities, or call compact().");
    }
    pages.reserve(count);
    free_pages.reserve(count);
    if (local) {
        Locals& locals = *storage_.entities.locals;
        locals.pages.reserve(locals.pages.size() + 1);
        locals.free_pages.reserve(locals.pages.size() + 1);
    }
    untidy_pages.resize((count + 63) / 64);
    if (count > covered_pages) {
        // Room that no set has used yet is never touched, so large steps cost little.
        SlotSet::resize_all(storage_, covered_pages * (covered_pages < 256 ? 4 : 2));
    }
    pages.push_reserved(Page::create(storage_.heap, static_cast<std::uint32_t>(pages.size())));
    set_bit(untidy_pages.data(), pages.back()->number);
    // A snapshot may know a page of this number that has since been given back.
    pages.back()->stamp = stamp;
    pages.back()->local = local;
    if (local) storage_.entities.locals->pages.push_reserved(pages.back());
    free_list(local).insert(0, pages.back());
}

void SlotTable::drop_last_pages() noexcept {
    std::size_t dropped = 0;
    for (; pages.back()->group == nullptr; ++dropped) {
        clear_bit(untidy_pages.data(), pages.back()->number);
        Page::destroy(pages.pop_back());
    }
    if (dropped == 0) return;
    if (storage_.entities.locals != nullptr) {
        relist_pages(storage_);
    } else {
        std::copy(free_pages.begin() + dropped, free_pages.end(), free_pages.begin());
        free_pages.resize(free_pages.size() - dropped);
    }
    untidy_pages.resize((pages.size() + 63) / 64);
    for (SlotSet* set : storage_.slot_sets)
        set->forget_from(static_cast<std::uint32_t>(pages.size()));
    for (Tracker* tracker = storage_.trackers; tracker != nullptr; tracker = tracker->next)
        tracker->lose_track();
}

Page& SlotTable::open_page(Group& host) {
    Vector<Page*>& idle = free_list(host.is_local());
    if (idle.empty()) add_page(host.is_local());
    Page& page = *idle.back();
    if (&host == &shared()) page.provide(page.members, 0U);
    host.open.reserve(host.page_count + 1);
    host.open.push_reserved(idle.pop_back());
    ++host.page_count;
    host.untidy = true;
    page.group = &host;
    return page;
}

Page& SlotTable::make_ready(Group& group) {
    const bool own = group.owns_pages || earns_pages(group, 1);
    Group& host = own ? group : shared();
    Page& page = host.open.empty() ? open_page(host) : *host.open.back();
    if (own) grant_pages(group);
    return page;
}

void SlotTable::relabel(Page& page, std::uint32_t offset, Group& group) noexcept {
    --groups[std::exchange(page.members[offset], group.number)]->shared_members;
    ++group.shared_members;
    touch(page);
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
    if (before == page.capacity) host.open.insert(position_in(host.open, page), &page);
    if (page.count != 0 || page.number == 0) return;
    host.open.erase(position_in(host.open, page));
    --host.page_count;
    page.group = nullptr;
    Vector<Page*>& idle = free_list(page.local);
    idle.insert(position_in(idle, page), &page);
}

}  // namespace weft::detail
