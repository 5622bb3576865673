#pragma once

// Entities sit in slots, 1,024 to a page. A Page holds what is known of each slot; a Block holds
// one component's bits and values for one page.

#include <cstddef>
#include <cstdint>

#include <span>

#include <weft/detail/base/bits.hpp>
#include <weft/detail/base/vector.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

using Slot = std::uint32_t;

inline constexpr std::uint32_t page_slots = 1024;
inline constexpr std::uint32_t page_words = page_slots / 64;
/// The first page is short, and so are its blocks, which keeps a small world small.
inline constexpr std::uint32_t first_page_slots = 64;
/// Slots stay below this, which leaves the top bit to mark the records of dead entities.
inline constexpr Slot slot_limit = 0x80000000U;

constexpr std::uint32_t page_of(Slot slot) { return slot / page_slots; }
/// The slot's position within its page.
constexpr std::uint32_t offset_of(Slot slot) { return slot % page_slots; }

struct Column;
struct Group;

/// The values follow in the same memory. A block exists while it has a bit set or is pinned.
struct Block {
    /// The reasons why a change to this block's bits is more than that.
    enum Flag : std::uint32_t {
        /// It is among its page's minor blocks, whose holders the page must hear of.
        minor = 1,
        /// Compaction has seen these bits, and must hear of the next change.
        tidy = 2,
    };
    Word words[page_words]{};
    // Bit w is set exactly when words[w] != 0. Queries skip words on this evidence alone.
    std::uint32_t occupied = 0;
    /// The values that are in use without a bit: under construction, or kept for a listener.
    std::uint32_t pins = 0;
    std::uint32_t flags = 0;
    /// In the first block of a slab: how many blocks the slab has.
    std::uint32_t slab_size = 0;
    Column* column = nullptr;
    /// `none` while it is spare.
    std::uint32_t page = none;
    /// Where the page lists this block.
    std::uint32_t position = 0;
    /// SlotTable::stamp at the last change. Kept only while the column has Hook::stamped.
    std::uint64_t stamp = 0;
    Block* next_spare = nullptr;
    /// In the first block of a slab: the column's previous slab.
    Block* older_slab = nullptr;

    [[nodiscard]] bool has(std::uint32_t offset) const { return test_bit(words, offset); }
    WEFT_INLINE void set(std::uint32_t offset) { set_word(offset / 64, bit_of(offset)); }
    void clear(std::uint32_t offset) { clear_word(offset / 64, bit_of(offset)); }
    /// `bits` must not be zero.
    WEFT_INLINE void set_word(std::uint32_t w, Word bits) {
        set_unflagged(w, bits);
        if (WEFT_UNLIKELY(flags != 0)) report_change(w, bits);
    }
    WEFT_INLINE void clear_word(std::uint32_t w, Word bits) {
        clear_unflagged(w, bits);
        if (WEFT_UNLIKELY(flags != 0)) report_change(w, 0);
    }

    // For a caller that has found no flag, or that tells the page itself.
    WEFT_INLINE void set_unflagged(std::uint32_t w, Word bits) {
        const Word before = words[w];
        words[w] = before | bits;
        if (WEFT_UNLIKELY(before == 0)) occupied |= 1U << w;
    }
    /// Returns whether no bit is left in the block.
    WEFT_INLINE bool clear_unflagged(std::uint32_t w, Word bits) {
        return WEFT_UNLIKELY((words[w] &= ~bits) == 0) && (occupied &= ~(1U << w)) == 0;
    }

    /// Does what the flags ask for. `gained` are the bits of word `w` that were set.
    void report_change(std::uint32_t w, Word gained) noexcept;
};

/// Stands in for a block that is not there.
inline constexpr Block no_block;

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
    /// A page has this many main blocks before it has minor ones.
    static constexpr std::uint32_t main_limit = 8;
    /// With this many holders, a minor block becomes a main one.
    static constexpr std::uint32_t main_holders = 16;

    /// The memory of the first page ends after its last handle.
    static Page* create(Heap& heap, std::uint32_t number);
    static void destroy(Page* page) noexcept;

    /// What queries may visit: living entities, other than those that stand for components.
    alignas(64) Word live[page_words]{};
    /// Not free: living, being built, or dead while a listener still uses one of its values.
    Word taken[page_words]{};
    /// From the start of an entity's destruction until its slot is free.
    Word dying[page_words]{};
    /// The descendants of prefabs.
    Word in_prefab[page_words]{};
    /// Includes each slot that a watch or a `removed` filter has a bit for.
    Word remembered[page_words]{};
    /// Includes each holder of a minor block.
    Word in_minor[page_words]{};

    std::uint32_t number;
    /// The slots that it has.
    std::uint32_t capacity;
    /// The bits set in `taken`.
    std::uint32_t count = 0;
    /// No word of `taken` before this one has a free slot.
    std::uint32_t first_open = 0;
    /// Null while the page is free.
    Group* group = nullptr;
    /// SlotTable::stamp when a slot was last taken or freed, or `in_prefab` changed.
    std::uint64_t stamp = 0;
    /// The dense columns present, so that destroying does not try every component. The main ones
    /// come first. The rest are minor: they have few holders, and no other entity looks at them.
    Vector<Block*> blocks;
    std::uint32_t main_blocks = 0;
    /// Whether nothing has changed since compaction last looked.
    bool tidy = false;
    /// Whether it is kept for local entities, even while it is free.
    bool local = false;

    // These have an element for each slot, and are null until first needed.

    /// Storage::birth_clock, for entities spawned during a loop; and the greatest of them.
    std::uint64_t* born = nullptr;
    std::uint64_t last_born = 0;
    /// The first of the slot's rare ids, or `none`.
    std::uint32_t* rare_ids = nullptr;
    /// In a shared page, the number of the group that the slot counts toward.
    std::uint32_t* members = nullptr;

    union {
        /// Null where no entity lives. Only those below `capacity` exist.
        Entity handles[page_slots];
    };

    /// Includes each block that has the slot.
    [[nodiscard]] WEFT_INLINE std::span<Block* const> blocks_for(std::uint32_t offset) const {
        return {blocks.data(),
                WEFT_UNLIKELY(test_bit(in_minor, offset)) ? blocks.size() : main_blocks};
    }
    /// Adds a block to `blocks`, within their capacity.
    void list(Block& block) noexcept;
    /// Takes a block out. Only one that came later in the list takes another place.
    void unlist(Block& block) noexcept;
    /// Makes a minor block a main one.
    void promote(Block& block) noexcept;

    /// Whether the slot's entity was spawned after a loop began with this Storage::birth_clock.
    [[nodiscard]] bool born_since(std::uint64_t clock, std::uint32_t offset) const {
        return last_born > clock && born[offset] > clock;
    }
    /// Creates one of the arrays above, if it is still null.
    template <class T> void provide(T*& array, T fill) {
        if (array != nullptr) return;
        array = static_cast<T*>(blocks.heap().allocate(sizeof(T) * capacity, alignof(T)));
        for (std::uint32_t i = 0; i < capacity; ++i) array[i] = fill;
    }

private:
    Page(Heap& heap, std::uint32_t page_number, std::uint32_t slot_count)
        : number(page_number), capacity(slot_count), blocks(heap) {}
    ~Page() = default;
    void swap_places(std::uint32_t a, std::uint32_t b) noexcept;
};

}  // namespace weft::detail
