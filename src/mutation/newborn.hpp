#pragma once

// An entity that is built piece by piece should end where one spawned with all of its values would.
// So the newborn goes, with each data component that it gains, to the pages of the set that it then
// holds. While that set has none, it goes to those of the smallest set that includes it, which is
// what it will probably become: a run of like entities is then born in place, and nothing moves.
//
// Where it goes follows from the groups and their pages alone, which snapshots and saves keep.

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

struct State;

/// Answers that were worked out before. They have no bearing on behaviour.
struct Guesses {
    /// With more groups that own pages, none is searched for one that includes a set.
    static constexpr std::size_t most_owners = 64;

    struct Step {
        /// SlotTable::place_in() of the newborn's group, and a bit for each of its columns held.
        std::uint64_t place = 0;
        Word held = 0;
        const Column* gained = nullptr;
        Group* to = nullptr;
    };
    struct Owner {
        Group* group;
        /// A hash bit for each column.
        Word signature;
    };

    static constexpr std::size_t step_count = 32;

    explicit Guesses(Heap& heap) : steps(heap), owners(heap) {}

    /// Empty until a newborn first gains data.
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

/// The group in which the next entity without data is born.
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
