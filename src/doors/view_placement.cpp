#include "doors/view_placement.hpp"

#include <algorithm>

#include "mutation/relocation.hpp"

namespace weft::detail {

Handles PlacementView::handles() const {
    const EntityTable& table = state_.entities;
    Handles handles{table.range_first, table.range_end};
    table.for_each_free([&](Entity last) { handles.free.push_back(last); });
    std::ranges::reverse(handles.free);
    handles.past_a_peak = table.is_past_a_peak();
    const auto consider = [&](std::uint64_t key) {
        if (key >= first_component_index) return;
        const auto index = static_cast<std::uint32_t>(key);
        const Record record = table.record(index);
        if (record.slot == none && record.generation != 0)
            handles.unlisted.emplace_back(index, record.generation);
    };
    for (std::size_t index = 0; index < table.dense.size(); ++index) consider(index);
    for (const HashMap::Entry& entry : table.far_records.entries()) consider(entry.key);
    for (const HashMap::Entry& entry : table.ceilings.entries()) {
        if (entry.key >= first_component_index) continue;
        handles.ceilings.emplace_back(static_cast<std::uint32_t>(entry.key),
                                      static_cast<std::uint32_t>(entry.value));
    }
    std::ranges::sort(handles.unlisted);
    std::ranges::sort(handles.ceilings);
    return handles;
}

std::vector<std::uint32_t> PlacementView::simulated_pages() const {
    std::vector<std::uint32_t> numbers;
    for (const Page* page : state_.slot_table.pages) {
        if (!page->local) numbers.push_back(page->number);
    }
    return numbers;
}

std::vector<GroupView> PlacementView::groups() const {
    std::vector<GroupView> found;
    for (const Group* group : state_.slot_table.groups) {
        if (group->kind == Group::Kind::data
                ? group->owns_pages || group->shared_members != 0
                : group->kind == Group::Kind::pool && group->page_count != 0)
            found.emplace_back(group);
    }
    return found;
}

PageSurvey PlacementView::survey(std::uint32_t number, std::set<Entity>& mixed) const {
    const auto shifted = [](const Word* words, std::uint32_t w) {
        return words[w] << 1U | (w != 0 ? words[w - 1] >> 63U : 0);
    };
    const Page& page = *state_.slot_table.pages[number];
    const Vector<Column*>& own = page.group->columns;
    Word starts[page_words];
    Word strangers[page_words]{};
    for (std::uint32_t w = 0; w < page_words; ++w) starts[w] = ~shifted(page.live, w);
    std::size_t own_found = 0;
    for (const Block* block : page.blocks) {
        const Column& column = *block->column;
        // Compaction orders entities by neither their pairs nor their sparse values.
        if (!column.is_id() || column.is_sparse()) continue;
        const bool is_own = std::find(own.begin(), own.end(), &column) != own.end();
        own_found += is_own ? 1 : 0;
        if (!std::equal(block->words, block->words + page_words, page.live))
            mixed.insert(column.id);
        for (std::uint32_t w = 0; w < page_words; ++w) {
            starts[w] |= block->words[w] ^ shifted(block->words, w);
            if (column.is_paged()) strangers[w] |= is_own ? ~block->words[w] : block->words[w];
        }
    }

    Word movable[page_words];
    find_movable(page, movable);
    PageSurvey result;
    for (std::uint32_t w = 0; w < page_words; ++w) {
        result.entities += count_bits(page.live[w]);
        result.runs += count_bits(page.live[w] & starts[w]);
        result.movable += count_bits(movable[w]);
        if (page.group->kind == Group::Kind::data || page.group->kind == Group::Kind::local_data) {
            result.misplaced +=
                count_bits(movable[w] & (own_found == own.size() ? strangers[w] : all_bits));
        }
    }
    return result;
}

}  // namespace weft::detail
