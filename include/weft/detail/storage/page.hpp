#pragma once

// Entities sit in slots, 1,024 to a page. A Page holds what is known of each slot; a Block holds
// one component's bits and values for one page.

#include <cstddef>
#include <cstdint>

#include <weft/detail/base/bits.hpp>
#include <weft/detail/base/vector.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

using Slot = std::uint32_t;

inline constexpr std::uint32_t page_slots = 1024;
inline constexpr std::uint32_t page_words = page_slots / 64;
/// Slots stay below this, which leaves the top bit to mark the records of dead entities.
inline constexpr Slot slot_limit = 0x80000000U;

constexpr std::uint32_t page_of(Slot slot) { return slot / page_slots; }
/// The slot's position within its page.
constexpr std::uint32_t offset_of(Slot slot) { return slot % page_slots; }

struct Column;
struct Group;

/// The values follow in the same memory. A block exists while it has a bit set or is pinned.
struct Block {
    Word words[page_words]{};
    // Bit w is set exactly when words[w] != 0. Queries skip words on this evidence alone.
    std::uint32_t occupied = 0;
    /// The values that are in use without a bit: under construction, or kept for a listener.
    std::uint32_t pins = 0;
    Column* column = nullptr;
    /// `none` while it is spare.
    std::uint32_t page = none;
    /// Where the page lists this block.
    std::uint32_t position = 0;
    /// SlotTable::stamp at the last change. Kept only while the column has Hook::stamped.
    std::uint64_t stamp = 0;
    Block* next_spare = nullptr;
    /// In the first block of a slab: the column's previous slab, and how many blocks this one has.
    Block* older_slab = nullptr;
    std::uint32_t slab_size = 0;

    [[nodiscard]] bool has(std::uint32_t offset) const { return test_bit(words, offset); }
    void set(std::uint32_t offset) { set_word(offset / 64, bit_of(offset)); }
    void clear(std::uint32_t offset) { clear_word(offset / 64, bit_of(offset)); }
    /// `bits` must not be zero.
    void set_word(std::uint32_t w, Word bits) {
        const Word before = words[w];
        words[w] = before | bits;
        if (WEFT_UNLIKELY(before == 0)) occupied |= 1U << w;
    }
    void clear_word(std::uint32_t w, Word bits) {
        words[w] &= ~bits;
        if (WEFT_UNLIKELY(words[w] == 0)) occupied &= ~(1U << w);
    }
};

/// Never written.
extern const Block no_block;

/// Values start on a cache line at least.
constexpr std::size_t block_alignment(std::size_t value_alignment) {
    return value_alignment > 64 ? value_alignment : 64;
}
constexpr std::size_t values_offset(std::size_t value_alignment) {
    return round_up(sizeof(Block), block_alignment(value_alignment));
}
template <class T> WEFT_INLINE T* values_of(Block* block) {
    constexpr std::size_t offset = values_offset(alignof(T));
    return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(block) + offset);
}

struct Page : Pinned {
    Page(Heap& heap, std::uint32_t page_number) : number(page_number), blocks(heap) {}
    ~Page();

    /// What queries may visit: living entities, other than those that stand for components.
    alignas(64) Word live[page_words]{};
    /// Not free: living, being built, or dead while a listener still uses one of its values.
    Word taken[page_words]{};
    /// From the start of an entity's destruction until its slot is free.
    Word dying[page_words]{};
    /// The descendants of prefabs.
    Word in_prefab[page_words]{};

    std::uint32_t number;
    /// The bits set in `taken`.
    std::uint32_t count = 0;
    /// No word of `taken` before this one has a free slot.
    std::uint32_t first_open = 0;
    /// Null while the page is free.
    Group* group = nullptr;
    /// SlotTable::stamp when a slot was last taken or freed, or `in_prefab` changed.
    std::uint64_t stamp = 0;
    /// The dense columns present, so that destroying does not try every component.
    Vector<Block*> blocks;

    // These have an element for each slot, and are null until first needed.

    /// Storage::birth_clock, for entities spawned during a loop; and the greatest of them.
    std::uint64_t* born = nullptr;
    std::uint64_t last_born = 0;
    /// The first of the slot's rare holdings, or `none`.
    std::uint32_t* rare_ids = nullptr;
    /// In a shared page, the number of the group that the slot counts toward.
    std::uint32_t* members = nullptr;

    /// Null where no entity lives.
    Entity handles[page_slots];

    /// Whether the slot's entity was spawned after a loop began with this Storage::birth_clock.
    [[nodiscard]] bool born_since(std::uint64_t clock, std::uint32_t offset) const {
        return last_born > clock && born[offset] > clock;
    }
    /// Creates one of the arrays above, if it is still null.
    template <class T> void provide(T*& array, T fill) {
        if (array != nullptr) return;
        array = static_cast<T*>(blocks.heap().allocate(sizeof(T) * page_slots, alignof(T)));
        for (std::uint32_t i = 0; i < page_slots; ++i) array[i] = fill;
    }
};

}  // namespace weft::detail
