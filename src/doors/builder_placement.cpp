// Gives a builder's entities their slots and handles.

#include <algorithm>

#include "base/spelling.hpp"
#include "doors/builder.hpp"

namespace weft::detail {

GroupView WorldBuilder::group(std::span<const ColumnView> columns, bool owns_pages) {
    const Borrowed<Vector<Column*>> paged{state_.column_lists, state_.heap};
    for (const ColumnView column : columns) {
        if (column && column.is_paged()) paged->push_back(&own(column));
    }
    std::ranges::sort(*paged);
    Group& found =
        state_.slot_table.data_group({paged->begin(), std::unique(paged->begin(), paged->end())});
    found.owns_pages |= owns_pages;
    return GroupView{&found};
}

Slot WorldBuilder::stage(GroupView group, std::size_t expected, Entity handle) {
    state_.slot_table.expect(*own(group), expected);
    occupants_.push_back({handle, state_.slot_table.take(*own(group)), nullptr, nullptr});
    return occupants_.back().slot;
}

void WorldBuilder::open_page(std::uint32_t number, GroupView host) {
    SlotTable& slot_table = state_.slot_table;
    while (number >= slot_table.pages.size()) {
        // Adding a page to a long free list would take quadratic time. It is made again at the end.
        slot_table.free_pages.clear();
        slot_table.add_page();
    }
    host_ = own(host);
    if (!host) return;
    Page& page = *slot_table.pages[number];
    if (host.is_shared()) page.provide(page.members, 0U);
    opened_.resize(slot_table.groups.size());
    host_->open.reserve(host_->page_count + ++opened_[host_->number]);
}

std::string WorldBuilder::install(const Handles& handles) {
    const auto fault = [](Entity entity, const char* problem) {
        return "the handle " + handle_text(entity) + " " + problem + ".";
    };
    EntityTable& table = state_.entities;
    if (handles.first_index >= handles.end_index || handles.end_index > first_component_index)
        return "its range of indexes is empty, or reaches past " +
               std::to_string(first_component_index) + ".";
    table.range_first = table.next = handles.first_index;
    table.range_end = handles.end_index;

    // The dead are issued too, and then retired. In order of index, so that the table grows
    // densely.
    std::vector<std::pair<Entity, Slot>> issued;
    std::size_t wanted = 0;
    for (const Occupant& occupant : occupants_) {
        if (occupant.host == nullptr && !occupant.entity) {
            ++wanted;
        } else if (occupant.host != &state_.slot_table.components()) {
            issued.emplace_back(occupant.entity, occupant.slot);
        }
    }
    for (const auto* list : {&handles.unlisted, &handles.free}) {
        for (const Entity entity : *list) issued.emplace_back(entity, 0);
    }
    std::ranges::sort(issued);
    std::size_t room = table.range_end - table.range_first;
    for (const auto& [entity, slot] : issued) {
        if (!is_simulated(entity) || entity.generation() == 0)
            return fault(entity, "cannot be an entity's");
        if (entity.generation() > table.max_generation)
            return fault(entity, "is past this world's WorldOptions::max_generation");
        if (table.record(entity.index()).generation != 0)
            return fault(entity, "shares its index with another");
        table.issue_at(entity, slot);
        if (entity.index() >= table.range_first && entity.index() < table.range_end) --room;
    }
    for (const auto* list : {&handles.unlisted, &handles.free}) {
        for (const Entity entity : *list) table.retire(entity);
    }
    for (const Entity ceiling : handles.ceilings) {
        const Record record = table.record(ceiling.index());
        if (is_component_id(ceiling) || record.slot >= slot_limit ||
            record.generation >= ceiling.generation())
            return fault(ceiling,
                         "is listed as a ceiling, but no earlier holder of its index lives");
        table.ceilings.put(ceiling.index(), ceiling.generation());
    }
    while (table.next < table.range_end && table.record(table.next).generation != 0) ++table.next;
    if (wanted <= room + table.free_count) return {};
    return std::to_string(wanted) +
           " of its entities need a handle, but the id range has room for " +
           std::to_string(room + table.free_count) + ". Widen it.";
}

// No entity shows until the handles are known to be sound, so that a teardown finds none.
std::string WorldBuilder::create_entities(const Handles& handles) {
    if (std::string problem = install(handles); !problem.empty()) return problem;
    SlotTable& slot_table = state_.slot_table;
    for (Occupant& occupant : occupants_) {
        if (!occupant.entity) occupant.entity = state_.entities.issue(occupant.slot);
        if (is_component_id(occupant.entity))
            state_.entities.issue_at(occupant.entity, occupant.slot);
    }
    for (const Occupant& occupant : std::exchange(occupants_, {})) settle(occupant);
    if (!opened_.empty()) {
        for (Group* group : slot_table.groups) std::ranges::reverse(group->open);
    }
    slot_table.free_pages.clear();
    for (std::size_t number = slot_table.pages.size(); number-- > 0;) {
        if (slot_table.pages[number]->group == nullptr)
            slot_table.free_pages.push_reserved(slot_table.pages[number]);
    }
    if (state_.entities.is_past_a_peak()) state_.entities.shrink();
    return {};
}

void WorldBuilder::settle(const Occupant& occupant) noexcept {
    const auto [entity, slot, host, group] = occupant;
    Page& page = state_.page(slot);
    if (page.group == nullptr) {
        host->open.push_reserved(&page);
        host->owns_pages = true;
        ++host->page_count;
        page.group = host;
    }
    if (host != nullptr)
        state_.slot_table.occupy(page, *group, offset_of(slot) / 64, bit_of(slot), 1);
    page.handles[offset_of(slot)] = entity;
    if (is_component_id(entity)) return;
    set_bit(page.live, offset_of(slot));
    ++settled_;
}

}  // namespace weft::detail
