#pragma once

// A hash table from a 64-bit code to the entities that have it, any number of them.
//
// The entities of one code form a pairing heap, so the lowest handle is at hand, and one of a
// million with the same code leaves in logarithmic time.

#include <weft/detail/query/entity_list.hpp>

#include "base/prefetch.hpp"
#include "storage/slot_array.hpp"

namespace weft::detail {

class CodeTable : Pinned {
public:
    explicit CodeTable(Heap& heap) : nodes_(heap), lines_(heap), roots_(heap) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Null if the slot is not in the table.
    [[nodiscard]] Entity entity_at(Slot slot) const { return nodes_.get(slot).entity; }
    [[nodiscard]] std::uint64_t code_at(Slot slot) const { return nodes_.get(slot).code; }
    /// The lowest handle with the code, or null.
    [[nodiscard]] WEFT_INLINE Entity lowest(std::uint64_t code) const {
        if (size_ == 0) return {};
        // Without a branch, as a wrong guess would stop the next search from starting early.
        std::uint64_t found = 0;
        for (const Entry& one : lines_[home_of(code) / line_entries].entries)
            found |= one.lowest.bits() & (0 - std::uint64_t{one.code == code});
        return WEFT_LIKELY(found != 0) ? Entity::from_bits(found) : entry(probe(code)).lowest;
    }
    /// Calls `visit(Entity, Slot)` for each entity with the code, in no useful order.
    template <class Visit> void for_each(std::uint64_t code, Visit visit) const {
        if (!lowest(code)) return;
        for (Slot slot = roots_[probe(code)]; slot != none; slot = successor(slot))
            visit(nodes_[slot].entity, slot);
    }

    /// Ask the cache for what a change to the slot will need: its node first, and later the rest.
    void prefetch_node(Slot slot) const { prefetch(&nodes_.get(slot)); }
    void prefetch_entries(Slot slot, std::uint64_t new_code) const {
        if (size_ == 0) return;
        for (const std::uint64_t code : {code_at(slot), new_code}) {
            prefetch(&entry(home_of(code)));
            prefetch(&roots_[home_of(code)]);
        }
    }

    /// Inserts or overwrites. False if the slot had this entity and code already.
    bool put(Slot slot, Entity entity, std::uint64_t code);
    /// False if the slot was not in the table.
    bool erase(Slot slot) noexcept;
    /// Empties the table and returns its memory.
    void release() noexcept;

private:
    struct Node {
        std::uint64_t code = 0;
        Entity entity;
        Slot child = none;
        Slot next = none;
        /// The sibling before it; for a first child the parent; for a root `none`.
        Slot previous = none;
    };
    struct Entry {
        std::uint64_t code = 0;
        /// Null if the entry is vacant.
        Entity lowest;
    };

    static constexpr std::size_t line_entries = 4;
    /// A search starts at the beginning of a cache line, and seldom leaves it.
    struct alignas(64) Line {
        Entry entries[line_entries];
    };

    [[nodiscard]] const Entry& entry(std::size_t at) const {
        return lines_[at / line_entries].entries[at % line_entries];
    }
    Entry& entry(std::size_t at) { return lines_[at / line_entries].entries[at % line_entries]; }
    /// Multiplying spreads consecutive codes evenly, which is what ids tend to be.
    [[nodiscard]] std::size_t home_of(std::uint64_t code) const {
        return static_cast<std::size_t>((code ^ code >> 32U) * 0x9E3779B97F4A7C15U >> shift_) *
               line_entries;
    }
    [[nodiscard]] WEFT_INLINE std::size_t probe(std::uint64_t code) const {
        std::size_t at = home_of(code);
        while (entry(at).code != code && entry(at).lowest) at = (at + 1) & (roots_.size() - 1);
        return at;
    }
    [[nodiscard]] Slot successor(Slot slot) const;
    Slot meld(Slot a, Slot b) noexcept;
    Slot meld_siblings(Slot first) noexcept;
    void vacate(std::size_t hole) noexcept;
    void grow();

    SlotArray<Node> nodes_;
    /// At most half of the entries are in use.
    Vector<Line> lines_;
    /// One for each entry, and apart from them so that a search does not load it.
    Vector<Slot> roots_;
    std::uint32_t shift_ = 0;
    std::size_t codes_ = 0;
    std::size_t size_ = 0;
};

}  // namespace weft::detail
