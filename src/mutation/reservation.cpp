#include <algorithm>

#include "mutation/local_rules.hpp"
#include "mutation/requirements.hpp"
#include "mutation/spawn_scope.hpp"

namespace weft::detail {
namespace {

// What a page's list of blocks has room for, besides the components reserved.
constexpr std::size_t spare_blocks = 8;

bool is_relation(const Key& key) { return as_pattern(key).pair || key.column->outgoing != nullptr; }

void reserve_pairs(State& state, const Key& key, std::size_t count) {
    state.registry.open_pairs(*key.column);
    Column* home = value_column(state, key);
    state.edges.reserve(count, home != nullptr);
    if (home != nullptr) home->pool.reserve(state.heap, *home->type, count);
    // Links may join entities that exist already, each in a page of its own.
    const std::size_t spread = std::min(count, state.slot_table.pages.size()) * page_slots;
    for (Column* index : {key.column->outgoing, key.column->incoming})
        index->reserve(index->is_sparse() ? count : spread);
    if (!key.column->traits.exclusive)
        key.column->later_edges.reserve(key.column->later_edges.size() + count);
}

// The general path of spawn works in these.
void reserve_lists(State& state, std::size_t parts) {
    Borrowed<Vector<Part>> { state.part_lists, state.heap } -> reserve(parts);
    state.untyped_recipe.columns.reserve(parts);
    state.guesses.owners.reserve(state.slot_table.owning_groups + 1);
    const Borrowed<SpawnLists> lists{state.births, state.heap};
    lists->slots.reserve(1);
    lists->news.reserve(parts);
    lists->holds.reserve(parts);
}

}  // namespace

void reserve(Storage& storage, std::span<const Key> keys, std::size_t count,
             const TypeKey* recipe) {
    State& state = state_of(storage);
    const Call call{state, "reserve", nullptr, {}};
    call.require_unlocked();
    if (count >= slot_limit)
        call.fail(ErrorCode::invalid_argument,
                  " asks for more entities than a world can hold, which is under 2^31.");
    if (count == 0) return;
    Vector<Part> parts{state.heap};
    for (const Key& key : keys) parts.push_back({declare(state, key), {}});
    if (add_required_parts(state, parts)) recipe = nullptr;
    const std::span<const Part> all{parts.data(), parts.size()};
    const bool local = has_local_tag(all);
    std::size_t relations = 0;
    for (const Part& part : parts) {
        relations += is_relation(part.key) ? 1U : 0U;
        // A type takes a slot when it first becomes a target.
        if (part.key.pair && state.alive(part.key.target))
            place_target(state, part.key.target, local);
    }
    Group& group =
        recipe != nullptr ? *recipe_for(state, *recipe, all).group : group_for(state, all);
    reserve_lists(state, parts.size());
    local ? reserve_local_handles(state.entities, count) : state.entities.reserve(count);

    SlotTable& slot_table = state.slot_table;
    const std::size_t pages = (count + page_slots - 1) / page_slots;
    const Vector<Page*>& idle = local ? state.entities.locals->free_pages : slot_table.free_pages;
    while (idle.size() < pages) slot_table.add_page(local);
    group.open.reserve(group.page_count + pages);
    const auto equip = [&](Page& page) {
        page.blocks.reserve(page.blocks.size() + 2 * keys.size() + spare_blocks);
        page.provide(page.born, std::uint64_t{0});
    };
    for (std::size_t i = 1; i <= pages; ++i) equip(*idle[idle.size() - i]);
    for (Page* page : group.open) equip(*page);
    for (std::size_t i = 0; relations != 0 && i < slot_table.pages.size(); ++i) {
        Vector<Block*>& listed = slot_table.pages[i]->blocks;
        listed.reserve(listed.size() + 2 * relations + 1);
    }
    for (const Part& part : parts) {
        if (is_relation(part.key)) reserve_pairs(state, part.key, count);
        if (!part.key.pair) part.key.column->reserve(count);
    }
    // Shared pages were not provided for.
    slot_table.grant_pages(group);
}

}  // namespace weft::detail
