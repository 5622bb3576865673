#include <algorithm>

#include "mutation/insertion.hpp"
#include "mutation/requirements.hpp"
#include "mutation/spawn_scope.hpp"
#include "mutation/watch_state.hpp"
#include "storage/locals.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

void require_free_index(const State& state, Entity handle) {
    const Call call{state, "spawn_at", nullptr, handle};
    if (handle.generation() == 0 || handle.generation() > state.entities.max_generation ||
        !is_simulated(handle)) {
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

// Whether the notify step has anything to do for a new entity of the recipe.
WEFT_NOINLINE bool is_observed(const Recipe& recipe) {
    const auto holds = [&](const Column& column) {
        return std::find(recipe.columns.begin(), recipe.columns.end(), &column) !=
               recipe.columns.end();
    };
    return std::any_of(recipe.columns.begin(), recipe.columns.end(), [&](const Column* column) {
        return (column->hooks & (Hook::on_add | Hook::general)) != 0 ||
               concerns_watches(*column, holds);
    });
}

/// A spawn that has nothing to allocate and no one to notify.
struct PlainSpawn {
    /// `page` is null unless this is one. Fills `found` with the blocks of the recipe's columns.
    WEFT_INLINE PlainSpawn(const Storage& storage, const Recipe& recipe, Group& group,
                           Block** found)
        : blocks(found, recipe.columns.size()) {
        if (WEFT_UNLIKELY((storage.busy | storage.open_watches) != 0)) return;
        Page* ready = storage.slot_table.ready_page(group);
        if (WEFT_UNLIKELY(ready == nullptr || (storage.loops != 0 && ready->born == nullptr)))
            return;
        for (const Column* column : recipe.columns) {
            if (WEFT_UNLIKELY((*found++ = column->block(ready->number)) == nullptr)) return;
            hooks |= column->hooks;
        }
        if (WEFT_LIKELY((hooks & ~std::uint32_t{Hook::written | Hook::local}) == 0) ||
            !is_observed(recipe))
            page = ready;
    }

    /// The change and record steps, for some slots of one word.
    WEFT_INLINE void set_bits(std::uint32_t w, Word bits) const {
        page->live[w] |= bits;
        for (Block* block : blocks) block->set_word(w, bits);
        if (WEFT_LIKELY((hooks & Hook::written) == 0)) return;
        for (Block* block : blocks) record_event(*block, Event::add, w, bits);
    }

    std::span<Block*> blocks;
    Page* page = nullptr;
    std::uint32_t hooks = 0;
};

/// The parts of a spawn, checked and resolved, which they stay only until user code runs.
class ResolvedParts {
public:
    ResolvedParts(State& state, const char* operation, std::span<const Part> given)
        : list_(state.part_lists, state.heap) {
        list_->reserve(given.size());
        for (const Part& part : given) {
            list_->push_back({declare(state, part.key), part.source});
            require_addable({state, operation, &list_->back().key, {}}, part.source);
        }
        add_required_parts(state, *list_);
    }
    [[nodiscard]] std::span<const Part> get() const { return {list_->data(), list_->size()}; }

private:
    Borrowed<Vector<Part>> list_;
};

constexpr std::size_t most_plain_parts = 64;

// Fills in the recipe's columns, if each part is another component whose value needs no user code.
bool list_plain_columns(std::span<const Part> parts, Recipe& recipe) {
    recipe.columns.clear();
    if (parts.size() > most_plain_parts) return false;
    for (const Part& part : parts) {
        Column* column = part.key.column;
        if (part.key.pair || column == nullptr || !is_plain(*column, part.source) ||
            std::find(recipe.columns.begin(), recipe.columns.end(), column) != recipe.columns.end())
            return false;
        recipe.columns.push_back(column);
    }
    return true;
}

void fill_values(Block& block, const Claim& claim, const Source& source) {
    const std::size_t size = block.column->type->size;
    if (size == 0) return;
    if (block.column->layout == Layout::fields)
        return store_plain_fields(block, offset_of(claim.slot), claim.count, source);
    std::byte* const first = store_plain(block, offset_of(claim.slot), source);
    for (std::size_t done = size, all = size * claim.count; done < all; done *= 2)
        std::memcpy(first + done, first, std::min(done, all - done));
}

// Spawns as many as it can, of `count`, without user code or a new page. Returns their number.
std::size_t spawn_plain(State& state, std::span<const Part> parts, Group& group, std::size_t count,
                        Entity* out) {
    Recipe& recipe = state.untyped_recipe;
    if (!list_plain_columns(parts, recipe)) return 0;
    Block* blocks[most_plain_parts];
    for (std::size_t done = 0;;) {
        const Claim claim = WEFT_UNLIKELY(group.is_local())
                                ? claim_run<true>(state, recipe, group, count - done, blocks)
                            : count == 1
                                ? claim_one<false>(state, recipe, group, blocks)
                                : claim_run<false>(state, recipe, group, count - done, blocks);
        if (claim.count == 0) return done;
        for (std::size_t i = 0; i < parts.size(); ++i)
            fill_values(*blocks[i], claim, parts[i].source);
        if (out != nullptr)
            std::copy_n(state.page(claim.slot).handles + offset_of(claim.slot), claim.count,
                        out + done);
        done += claim.count;
        if (done == count) return done;
    }
}

Entity spawn_and_notify(State& state, const char* operation, std::span<const Part> parts,
                        Group& group, const Entity* handle) {
    SpawnScope birth{state};
    const Slot slot = birth.add_entity(group);
    for (const Part& part : parts) birth.add({state, operation, &part.key, {}}, slot, part.source);
    birth.publish(handle);
    const Entity entity = state.handle(slot);
    birth.announce();
    return entity;
}

Group& prepare_local_group(State& state, Group& group, const Placement& placement) {
    if (placement.handle != nullptr) {
        Call{state, "spawn_at", nullptr, *placement.handle}.fail(
            ErrorCode::invalid_argument,
            " was given weft::Local, but local entities take handles of their own. Use spawn().");
    }
    reserve_local_handles(state.entities, placement.expected);
    const Group* pool = placement.pool;
    return pool != nullptr ? local_pool(state, {pool->name.data(), pool->name.size()}) : group;
}

// Checks the count, and makes room for that many.
Group& prepare_group(State& state, std::span<const Part> parts, const Placement& placement) {
    Group* group = placement.recipe != nullptr ? recipe_for(state, *placement.recipe, parts).group
                                               : &group_for(state, parts);
    if (placement.expected > 1)
        require_possible_count({state, "spawn_n", nullptr, {}}, placement.expected);
    if (WEFT_UNLIKELY(group->is_local())) return prepare_local_group(state, *group, placement);
    if (placement.pool != nullptr) group = placement.pool;
    if (placement.expected > 1) {
        state.entities.reserve(placement.expected);
        state.slot_table.expect(*group, placement.expected);
    }
    return *group;
}

WEFT_NOINLINE Entity spawn_empty_generally(Storage& storage) { return spawn(storage, {}, {}); }

// Puts a new entity in a free slot of one of its group's own pages.
template <bool IsLocal = false>
WEFT_INLINE void settle(Storage& storage, Group& group, Page& page, std::uint32_t offset,
                        Entity entity) {
    set_bit(page.live, offset);
    page.handles[offset] = entity;
    if constexpr (!IsLocal) storage.set_newborn(entity, group);
    storage.slot_table.occupy_own(page, group, offset / 64, bit_of(offset), 1);
}

}  // namespace

// The first step of claim_run() for a single entity, where no bit needs more than a stamp. It makes
// no call but its last, and all that finds an address comes before the first store.
template <bool IsLocal>
Claim claim_one(Storage& storage, const Recipe& recipe, Group& group, Block** blocks) {
    if (WEFT_UNLIKELY((storage.busy | storage.open_watches) != 0 || group.open.empty()))
        return claim_run<IsLocal>(storage, recipe, group, 1, blocks);
    Page& page = *group.open.back();
    Block** end = blocks;
    std::uint32_t hooks = 0;
    std::uint32_t flags = 0;
    WEFT_ROLLED
    for (const Column* column : recipe.columns) {
        Block* block = *end++ = column->block(page.number);
        if (WEFT_UNLIKELY(block == nullptr)) return {};
        hooks |= column->hooks;
        flags |= block->flags;
    }
    const std::uint32_t offset = SlotTable::lowest_free(page);
    const Slot slot = page.number * page_slots + offset;
    if constexpr (IsLocal) hooks &= ~std::uint32_t{Hook::local};
    const bool plain = ((hooks & ~std::uint32_t{Hook::stamped}) | flags) == 0 &&
                       (storage.loops == 0 || page.born != nullptr);
    const Entity entity = WEFT_UNLIKELY(!plain) ? Entity{}
                          : IsLocal             ? issue_local_quickly(storage.entities, slot)
                                                : storage.entities.issue_quickly(slot);
    if (WEFT_UNLIKELY(entity.generation() == 0))
        return claim_run<IsLocal>(storage, recipe, group, 1, blocks);

    WEFT_ROLLED
    for (Block** block = blocks; block != end; ++block) {
        (*block)->set_unflagged(offset / 64, bit_of(offset));
        if (WEFT_UNLIKELY(hooks != 0)) (*block)->column->touch(**block, storage.slot_table.stamp);
    }
    note_birth(storage, page, offset);
    settle<IsLocal>(storage, group, page, offset, entity);
    return {entity, slot, 1};
}

template <bool IsLocal>
WEFT_NOINLINE Claim claim_run(Storage& storage, const Recipe& recipe, Group& group,
                              std::size_t count, Block** blocks) {
    const PlainSpawn spawn{storage, recipe, group, blocks};
    if (spawn.page == nullptr) return {};
    Page& page = *spawn.page;
    const std::uint32_t first = SlotTable::lowest_free(page);
    // A small group may earn pages of its own with any member.
    const std::uint32_t room =
        count == 1 || !group.owns_pages
            ? 1
            : std::min(next_bit(page.taken, page_words, first), page_slots) - first;
    const Slot slot = page.number * page_slots + first;
    const auto wanted = static_cast<std::uint32_t>(std::min<std::size_t>(room, count));
    const std::uint32_t end =
        first + (IsLocal ? issue_local_run(storage.entities, slot, wanted, page.handles + first)
                         : storage.entities.issue_run(slot, wanted, page.handles + first));
    for (std::uint32_t from = first; from < end;) {
        const std::uint32_t to = std::min(end, from / 64 * 64 + 64);
        const Word bits = bits_from(from) & bits_through(to - 1);
        storage.slot_table.occupy(page, group, from / 64, bits, to - from);
        spawn.set_bits(from / 64, bits);
        from = to;
    }
    for (std::uint32_t offset = first; storage.loops != 0 && offset < end; ++offset)
        note_birth(storage, page, offset);
    if constexpr (!IsLocal) storage.set_newborn(page.handles[end - 1], *page.group);
    return {page.handles[first], slot, end - first};
}

template Claim claim_one<false>(Storage&, const Recipe&, Group&, Block**);
template Claim claim_one<true>(Storage&, const Recipe&, Group&, Block**);
template Claim claim_run<false>(Storage&, const Recipe&, Group&, std::size_t, Block**);
template Claim claim_run<true>(Storage&, const Recipe&, Group&, std::size_t, Block**);

// As claim_one() without columns.
Entity spawn_empty(Storage& storage) {
    Group* group = storage.slot_table.empty_spawn_group;
    const EntityTable& table = storage.entities;
    Group* const run =
        run_before(storage, table.free_count != 0 ? table.spare[table.free_count - 1] : table.next);
    if (run != nullptr) group = run;
    if (WEFT_UNLIKELY((storage.busy | storage.open_watches) != 0 || group == nullptr ||
                      group->open.empty()))
        return spawn_empty_generally(storage);
    Page& page = *group->open.back();
    const std::uint32_t offset = SlotTable::lowest_free(page);
    if (WEFT_UNLIKELY((run == nullptr && next_spawn_is_sampled(table)) ||
                      (storage.loops != 0 && page.born == nullptr)))
        return spawn_empty_generally(storage);
    const Entity entity = storage.entities.issue_quickly(page.number * page_slots + offset);
    if (WEFT_UNLIKELY(entity.generation() == 0)) return spawn_empty_generally(storage);
    note_birth(storage, page, offset);
    settle(storage, *group, page, offset, entity);
    if (run != nullptr) join_run(storage.newborn);
    return entity;
}

Entity spawn(Storage& storage, std::span<const Part> given, const Placement& placement) {
    State& state = state_of(storage);
    const char* operation = placement.handle != nullptr ? "spawn_at" : "spawn";
    Call{state, operation, nullptr, {}}.require_unlocked();
    if (placement.handle != nullptr) require_free_index(state, *placement.handle);
    const ResolvedParts parts{state, operation, given};
    const bool empty = given.empty() && placement.pool == nullptr && placement.recipe == nullptr;
    // A recipe lists the types that were given, and none that they require.
    Placement own = placement;
    if (parts.get().size() != given.size()) own.recipe = nullptr;
    Group* const run = empty && placement.handle == nullptr
                           ? run_before(state, state.entities.upcoming_index())
                           : nullptr;
    Group& group = run != nullptr ? *run
                   : empty        ? group_for_empty_spawn(state)
                                  : prepare_group(state, parts.get(), own);
    Entity entity;
    // A typed spawn, which has a recipe, has tried that itself.
    if (placement.handle != nullptr || placement.recipe != nullptr ||
        spawn_plain(state, parts.get(), group, 1, &entity) == 0)
        entity = spawn_and_notify(state, operation, parts.get(), group, placement.handle);
    if (run != nullptr && state.newborn.entity == entity &&
        state.newborn.place == state.slot_table.place_in(group))
        join_run(state.newborn);
    return entity;
}

void spawn_many(Storage& storage, std::span<const Part> given, Group* pool, std::size_t count,
                Entity* out) {
    State& state = state_of(storage);
    BatchOfSpawns batch{state, false};
    for (std::size_t done = 0; done < count;) {
        Call{state, "spawn", nullptr, {}}.require_unlocked();
        const ResolvedParts parts{state, "spawn", given};
        Group& group = prepare_group(state, parts.get(), {.pool = pool, .expected = count - done});
        batch.local = group.is_local();
        done += spawn_plain(state, parts.get(), group, count - done,
                            out != nullptr ? out + done : nullptr);
        if (done == count) return;
        const Entity entity = spawn_and_notify(state, "spawn", parts.get(), group, nullptr);
        if (out != nullptr) out[done] = entity;
        ++done;
    }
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
