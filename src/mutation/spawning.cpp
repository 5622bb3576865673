#include <algorithm>

#include "mutation/insertion.hpp"
#include "mutation/spawn_scope.hpp"

namespace weft::detail {
namespace {

void require_free_index(const State& state, Entity handle) {
    const Call call{state, "spawn_at", nullptr, handle};
    if (handle.generation() == 0 || handle.generation() > state.entities.max_generation ||
        is_component_id(handle)) {
        call.fail(ErrorCode::invalid_argument, " needs a handle with a generation from 1 to " +
                                                   std::to_string(state.entities.max_generation) +
                                                   " and an index below " +
                                                   std::to_string(first_component_index) + ".");
    }
    const Record record = state.entities.record(handle.index());
    if (record.slot < slot_limit) {
        call.fail(ErrorCode::index_in_use,
                  ", whose index is in use by " +
                      to_string(Entity{handle.index(), record.generation}) +
                      ". Destroy that first, or keep the two apart with set_id_range().");
    }
    if (record.generation >= state.entities.max_generation) {
        call.fail(ErrorCode::index_in_use, ", whose index is retired. Choose another.");
    }
}

// The page that the group's next member can be born in with no allocation and no one to tell.
WEFT_INLINE Page* quiet_page(const Storage& storage, const Recipe& recipe, Group& group,
                             Block** blocks) {
    if ((storage.busy | storage.life_hooks) != 0) return nullptr;
    Page* page = storage.slot_table.ready_page(group);
    if (page == nullptr || (storage.loops != 0 && page->born == nullptr)) return nullptr;
    for (Column* column : recipe.columns) {
        Block* block = *blocks++ = column->block(page->number);
        if (block == nullptr) return nullptr;
        if (WEFT_UNLIKELY(column->hooks != 0) &&
            !column->stamp_if_quiet(*block, storage.slot_table.stamp))
            return nullptr;
    }
    return page;
}

WEFT_INLINE void set_bits(std::span<Block*> blocks, std::uint32_t w, Word bits) {
    for (Block* block : blocks) block->set_word(w, bits);
}

WEFT_NOINLINE Entity spawn_bare_slowly(Storage& storage) {
    Group& group = storage.slot_table.bare();
    if (!group.open.empty()) storage.slot_table.last_bare_page = group.open.back();
    const Claim claim = claim_one(storage, Recipe{storage.heap}, group, nullptr);
    return claim.count != 0 ? claim.entity : spawn(storage, {}, {.pool = &group});
}

}  // namespace

// All that finds an address comes before the first store, so that no load has to wait behind one.
Claim claim_one(Storage& storage, const Recipe& recipe, Group& group, Block** blocks) {
    Page* page = quiet_page(storage, recipe, group, blocks);
    if (page == nullptr) return {};
    const std::span<Block*> claimed{blocks, recipe.columns.size()};
    const std::uint32_t offset = SlotTable::lowest_free(*page);
    const Slot slot = page->number * page_slots + offset;
    const Entity entity = storage.entities.issue(slot);
    show(storage, *page, offset);
    set_bits(claimed, offset / 64, bit_of(offset));
    page->handles[offset] = entity;
    storage.slot_table.occupy(*page, group, offset / 64, bit_of(offset), 1);
    return {entity, slot, 1};
}

// Makes no call but its last, and so needs no stack frame. It guesses the page and checks that
// aside, so that the addresses of its stores wait on few loads.
Entity spawn_bare(Storage& storage) {
    Vector<Page*>& open = storage.slot_table.bare().open;
    Page* const guess = storage.slot_table.last_bare_page;
    if (WEFT_UNLIKELY((storage.busy | storage.life_hooks | storage.loops) != 0 || open.empty() ||
                      guess == nullptr || open.back()->number != guess->number))
        return spawn_bare_slowly(storage);
    Page& page = *guess;
    const std::uint32_t offset = SlotTable::lowest_free(page);
    const Entity entity = storage.entities.issue_quickly(page.number * page_slots + offset);
    if (WEFT_UNLIKELY(entity.generation() == 0)) return spawn_bare_slowly(storage);
    set_bit(page.live, offset);
    page.handles[offset] = entity;
    storage.slot_table.occupy_own(page, offset / 64, bit_of(offset), 1);
    return entity;
}

Claim claim_run(Storage& storage, const Recipe& recipe, std::size_t count, Block** blocks) {
    Group& group = *recipe.group;
    if (!group.owns_pages || storage.loops != 0) return claim_one(storage, recipe, group, blocks);
    Page* page = quiet_page(storage, recipe, group, blocks);
    if (page == nullptr) return {};
    const std::uint32_t first = SlotTable::lowest_free(*page);
    const std::uint32_t room =
        std::min(next_bit(page->taken, page_words, first), page_slots) - first;
    const Slot slot = page->number * page_slots + first;
    const std::uint32_t end =
        first + storage.entities.issue_run(
                    slot, static_cast<std::uint32_t>(std::min<std::size_t>(room, count)),
                    page->handles + first);
    for (std::uint32_t from = first; from < end;) {
        const std::uint32_t to = std::min(end, from / 64 * 64 + 64);
        const Word bits = bits_from(from) & bits_through(to - 1);
        storage.slot_table.occupy(*page, group, from / 64, bits, to - from);
        set_bits({blocks, recipe.columns.size()}, from / 64, bits);
        page->live[from / 64] |= bits;
        from = to;
    }
    return {page->handles[first], slot, end - first};
}

Entity spawn(Storage& storage, std::span<const Part> given, const Placement& placement) {
    State& state = state_of(storage);
    const char* operation = placement.handle != nullptr ? "spawn_at" : "spawn";
    Call{state, operation, nullptr, {}}.require_unlocked();
    if (placement.handle != nullptr) require_free_index(state, *placement.handle);
    const Borrowed<Vector<Part>> list{state.part_lists, state.heap};
    for (const Part& part : given) {
        list->push_back({declare(state, part.key), part.source});
        require_addable({state, operation, &list->back().key, {}}, part.source);
    }
    const std::span<const Part> parts{list->data(), list->size()};
    Group* group = placement.recipe != nullptr ? recipe_for(state, *placement.recipe, parts).group
                                               : &group_for(state, parts);
    if (placement.pool != nullptr) group = placement.pool;
    if (placement.expected > 1) {
        require_possible_count({state, "spawn_n", nullptr, {}}, placement.expected);
        state.entities.reserve(placement.expected);
        state.slot_table.expect(*group, placement.expected);
    }

    SpawnScope birth{state};
    const Slot slot = birth.add_entity(*group);
    for (const Part& part : parts) birth.add({state, operation, &part.key, {}}, slot, part.source);
    birth.publish(placement.handle);
    const Entity entity = state.handle(slot);
    birth.announce();
    return entity;
}

Entity spawn_ids(Storage& storage, std::span<const Id> ids, std::span<const void* const> values) {
    State& state = state_of(storage);
    if (values.size() > ids.size()) {
        state.fail(ErrorCode::invalid_argument,
                   "spawn_ids() was given more values than ids. Give one for each id, or fewer.");
    }
    const Borrowed<Vector<Part>> parts{state.part_lists, state.heap};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Key key = resolve(state, key_of(ids[i]));
        const bool given = i < values.size() && values[i] != nullptr;
        parts->push_back(
            {key, given ? raw_source({state, "spawn_ids", &key, {}}, values[i]) : Source{}});
    }
    return spawn(state, {parts->data(), parts->size()}, {});
}

void set_id_range(Storage& storage, std::uint32_t first, std::uint32_t end) {
    const Call call{storage, "set_id_range", nullptr, {}};
    call.require_unlocked();
    if (first >= std::min(end, first_component_index)) {
        call.fail(
            ErrorCode::invalid_argument,
            " was given a range with no index in it. The first must be below the end, and below " +
                std::to_string(first_component_index) + ".");
    }
    storage.entities.set_range(first, std::min(end, first_component_index));
    storage.entities.stamp = storage.slot_table.stamp;
}

Group* own_pool(Storage& storage, Group* pool) {
    if (pool == nullptr || &pool->open.heap() != &storage.heap) {
        storage.fail(
            ErrorCode::invalid_argument,
            "spawn_in() was given a Pool that is not this world's. Get one from its pool().");
    }
    return pool;
}

}  // namespace weft::detail
