#include "io/handles.hpp"

#include <algorithm>
#include <charconv>

namespace weft::detail::io {
namespace {

[[noreturn]] void refuse_handle(Entity entity, const std::string& problem) {
    refuse("the handle " + handle_text(entity) + " " + problem + ".");
}

void install_ceilings(EntityTable& table, const std::vector<Entity>& ceilings) {
    for (const Entity ceiling : ceilings) {
        const Record record = table.record(ceiling.index());
        if (is_component_id(ceiling) || record.slot >= slot_limit ||
            record.generation >= ceiling.generation()) {
            refuse_handle(ceiling,
                          "is listed as a ceiling, but no earlier holder of its index lives");
        }
        table.ceilings.put(ceiling.index(), ceiling.generation());
    }
}

}  // namespace

Handles handles_of(const State& state) {
    const EntityTable& table = state.entities;
    Handles handles{table.range_first, table.range_end, {}, {}, {}};
    for (std::uint32_t i = 0; i < table.free_count; ++i) {
        handles.free.emplace_back(table.spare[i], table.record(table.spare[i]).generation);
    }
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

void install_handles(State& state, const Handles& handles,
                     std::vector<std::pair<Entity, Slot>> living) {
    EntityTable& table = state.entities;
    if (handles.first_index >= handles.end_index || handles.end_index > first_component_index) {
        refuse("its range of indexes is empty, or reaches past " +
               std::to_string(first_component_index) + ".");
    }
    table.range_first = table.next = handles.first_index;
    table.range_end = handles.end_index;

    // The dead are issued too, and then retired. In order of index, so that the table grows
    // densely.
    for (const auto* list : {&handles.unlisted, &handles.free}) {
        for (const Entity entity : *list) living.emplace_back(entity, 0);
    }
    std::ranges::sort(living);
    for (const auto& [entity, slot] : living) {
        if (is_component_id(entity) || entity.generation() == 0)
            refuse_handle(entity, "cannot be an entity's");
        if (entity.generation() > table.max_generation) {
            refuse_handle(entity, "is past this world's WorldOptions::max_generation");
        }
        if (table.record(entity.index()).generation != 0)
            refuse_handle(entity, "shares its index with another");
        table.issue_at(entity, slot);
    }
    for (const auto* list : {&handles.unlisted, &handles.free}) {
        for (const Entity entity : *list) table.retire(entity);
    }
    install_ceilings(table, handles.ceilings);
    while (table.next < table.range_end && table.record(table.next).generation != 0) ++table.next;
}

bool parse_handle(std::string_view text, Entity& entity) {
    const char* end = text.data() + text.size();
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    const auto first = std::from_chars(text.data(), end, index);
    if (first.ec != std::errc{} || first.ptr == end || *first.ptr != 'v') return false;
    const auto second = std::from_chars(first.ptr + 1, end, generation);
    entity = {index, generation};
    return second.ec == std::errc{} && second.ptr == end;
}

std::string handle_text(Entity entity) {
    return std::to_string(entity.index()) + "v" + std::to_string(entity.generation());
}

}  // namespace weft::detail::io
