#pragma once

// An entity that is built piece by piece should end where one spawned with all of its values would.
// So the newborn goes, with each data component that it gains, to the pages of the set that it then
// holds. While that set has none, it goes to those of the smallest set that includes it, which is
// what it will probably become. And after a run of like entities the next is born in their pages,
// and stays while it gains what they hold, so that nothing moves.
//
// Where it goes follows from handles, slots and groups alone, which snapshots and saves keep.

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

struct State;

/// Answers that were worked out before. They have no bearing on behaviour.
struct Guesses {
    /// With more groups that own pages, none is searched for one that includes a set.
    static constexpr std::size_t most_owners = 256;

    /// A word has a bit for each. A group with more is neither a guess nor left by a newborn.
    static constexpr std::size_t most_columns = 63;

    struct Step {
        /// SlotTable::place_in() of the newborn's group, and a bit for each of its columns held.
        std::uint64_t place = 0;
        Word held = 0;
        const Column* gained = nullptr;
        Group* to = nullptr;
        /// Whether it stays, whatever else it holds.
        bool always_stays = false;
    };
    struct Owner {
        Group* group;
        /// A hash bit for each column.
        Word signature;
    };

    explicit Guesses(Heap& heap) : steps(heap), owners(heap) {}

    /// A hash table that grows with the groups. Empty until a newborn first gains data.
    Vector<Step> steps;
    /// The data groups that own pages, smallest first, as of this SlotTable::guess_version.
    Vector<Owner> owners;
    std::uint64_t version = 0;
};

/// True for one number in 64, without a pattern that a game could fall in step with.
constexpr bool is_sampled(std::uint64_t number) { return number * 0x9E3779B97F4A7C15U >> 58U == 1; }

/// Whether the next empty spawn is one that checks its guess.
WEFT_INLINE bool next_spawn_is_sampled(const EntityTable& table) {
    if (table.free_count == 0) {
        const Entity front = table.packed.left.front;
        return is_sampled(table.is_packed() ? front.index() + front.generation() : table.alive);
    }
    const std::uint32_t index = table.spare[table.free_count - 1];
    return is_sampled(index + table.record(index).generation);
}

/// The slot of the index that is one `step` away, if that ends 16 neighbours in both; else `none`.
WEFT_INLINE Slot end_of_run(const Storage& storage, std::uint32_t index, std::uint32_t step) {
    constexpr std::uint32_t length = 16;
    const EntityTable& table = storage.entities;
    const Slot last = table.record(index + step).slot;
    if (last >= slot_limit) return none;
    const Slot first = table.record(index + step * length).slot;
    if (first + (length - 1) == last) return last;
    // Local pages may lie in the middle of it.
    return WEFT_UNLIKELY(offset_of(last) < length - 1) &&
                   offset_of(first + (length - 1)) == offset_of(last) &&
                   storage.slot_table.are_neighbours(page_of(first), page_of(last))
               ? last
               : none;
}

/// The group of the run of like entities that came just before the one with this index, or null.
/// Indexes are issued upward, and reused in either direction.
WEFT_INLINE Group* run_before(const Storage& storage, std::uint32_t index) {
    if (storage.slot_table.owning_groups < 2) return nullptr;
    Slot last = end_of_run(storage, index, 0U - 1U);
    if (last == none) last = end_of_run(storage, index, 1);
    if (last == none) return nullptr;
    const Page& page = storage.page(last);
    Group& group = *page.group;
    if (group.kind != Group::Kind::data || group.holds_newborns ||
        group.columns.size() > Guesses::most_columns)
        return nullptr;
    // An entity that never came to hold it all ends a run, so such strays stay rare.
    const std::uint32_t w = offset_of(last) / 64;
    const std::uint32_t before = w != 0 ? w - 1 : 0;
    Word strays = 0;
    WEFT_ROLLED
    for (const Column* column : group.columns) {
        const Word* words = column->words(page.number);
        strays |= (page.live[w] & ~words[w]) | (page.live[before] & ~words[before]);
    }
    return strays == 0 ? &group : nullptr;
}
WEFT_INLINE void join_run(Newborn& newborn) {
    newborn.in_run = true;
    newborn.place |= Newborn::run_bit;
}

/// The group in which the next entity without data is born, if it follows no run.
Group& group_for_empty_spawn(State& state);

/// Places the newborn for a column that it is about to gain, and returns its slot. If it throws,
/// the newborn is where it was.
Slot place_newborn(State& state, Slot slot, Column& gained);

/// Whether an entity that is about to gain a column may have to go through place_newborn().
WEFT_INLINE bool may_move(const Storage& storage, Entity entity, const Column& gained) {
    return entity == storage.newborn.entity && gained.keeps_newborn_in != storage.newborn.place &&
           gained.is_paged();
}

}  // namespace weft::detail
