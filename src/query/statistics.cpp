#include <algorithm>

#include <weft/detail/query/lookups.hpp>

#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

ComponentStats stats_of(const Column& column) {
    ComponentStats stats{column.id, std::string{column.type->label()}};
    const Column* sources = column.outgoing;
    const auto next_page = [&](std::uint32_t page) {
        return std::min(column.next_page(page),
                        sources != nullptr ? sources->next_page(page) : none);
    };
    for (auto page = next_page(0); page != none; page = next_page(page + 1), ++stats.pages) {
        for (std::uint32_t w = 0; w < page_words; ++w) {
            stats.count += count_bits(column.word(page, w) |
                                      (sources != nullptr ? sources->word(page, w) : 0));
        }
    }
    stats.bytes =
        column.bytes() + (sources != nullptr ? sources->bytes() + column.incoming->bytes() : 0);
    if (column.resource != nullptr) stats.bytes += column.type->size;
    if (stats.pages != 0)
        stats.occupancy =
            static_cast<double>(stats.count) / static_cast<double>(stats.pages * page_slots);
    return stats;
}

}  // namespace

std::vector<Entity> list_components(const Storage& storage) {
    std::vector<Entity> ids;
    for (const Column* column : storage.registry.columns) {
        if (column->role != Role::entity && !column->retired) ids.push_back(column->id);
    }
    std::sort(ids.begin(), ids.end());
    return ids;
}

ComponentInfo component_info(const Storage& storage, Entity id) {
    if (!storage.alive(id)) Call{storage, "info", nullptr, id}.fail_dead();
    const Column* column = storage.registry.find(id);
    if (column == nullptr) return {id, {}};
    const TypeInfo& type = *column->type;
    return {id,
            std::string{type.label()},
            type.size,
            type.alignment,
            column->layout,
            column->traits.exclusive,
            column->traits.transient,
            column->traits.transitive,
            column->traits.symmetric};
}

WorldStats world_stats(const Storage& storage) {
    WorldStats stats;
    stats.entities = storage.entities.size();
    for (const Page* page : storage.slot_table.pages)
        stats.pages += next_bit(page->live, page_words, 0) != none ? 1U : 0U;
    stats.bytes = storage.heap.bytes();
    for (const Column* column : storage.registry.columns) {
        if (storage.alive(column->id)) stats.components.push_back(stats_of(*column));
    }
    std::sort(stats.components.begin(), stats.components.end(),
              [](const auto& a, const auto& b) { return a.id < b.id; });
    return stats;
}

}  // namespace weft::detail
