#pragma once

// A hash table from a 64-bit code to the entities that have it, any number of them.
//
// The entities of one code form a pairing heap, so the lowest handle is at hand, and one of a
// million with the same code leaves in logarithmic time.

#include <weft/detail/query/entity_list.hpp>

#include <weft/detail/storage/storage.hpp>

#include "base/prefetch.hpp"
#include "storage/slot_array.hpp"

namespace weft::detail {

class CodeTable : Pinned {
public:
    explicit CodeTable(const Storage& storage)
        : storage_(storage), nodes_(storage.heap), lines_(storage.heap) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Null if the slot is not in the table.
    [[nodiscard]] Entity entity_at(Slot slot) const { return nodes_.get(slot).entity; }
    [[nodiscard]] std::uint64_t code_at(Slot slot) const { return nodes_.get(slot).code; }
    /// The slot of the lowest handle with the code, or `none`.
    [[nodiscard]] WEFT_INLINE Slot lowest_slot(std::uint64_t code) const {
        if (size_ == 0) return none;
        const Line& line = lines_[home_of(tag_of(code)) / line_entries];
        // Without a branch, as a wrong guess would stop the next search from starting early. Two
        // entries with one tag give nonsense, which the tests below refuse.
        Slot found = none;
        for (std::size_t i = 0; i < line_entries; ++i)
            found &= line.roots[i] | (line.tags[i] == tag_of(code) ? 0 : none);
        if (WEFT_LIKELY(found != none && ((code | all_codes_) >> 32U == 0 || is_root(found, code))))
            return found;
        return root(probe(code));
    }
    /// The lowest handle with the code, or null. The table must be up to date.
    [[nodiscard]] WEFT_INLINE Entity lowest(std::uint64_t code) const {
        const Slot slot = lowest_slot(code);
        return WEFT_LIKELY(slot != none) ? storage_.handle(slot) : Entity{};
    }
    /// Calls `visit(Entity, Slot)` for each entity with the code, in no useful order.
    template <class Visit> void for_each(std::uint64_t code, Visit visit) const {
        for (Slot slot = lowest_slot(code); slot != none; slot = successor(slot))
            visit(nodes_[slot].entity, slot);
    }
    /// As for_each(), until `test(Slot)` is true.
    template <class Test> void search(std::uint64_t code, Test test) const {
        for (Slot slot = lowest_slot(code); slot != none && !test(slot);) slot = successor(slot);
    }

    /// Ask the cache for what a change to the slot will need: its node first, and later the rest.
    WEFT_INLINE void prefetch_node(Slot slot) const { prefetch(&nodes_.get(slot)); }
    WEFT_INLINE void prefetch_entries(Slot slot, std::uint64_t new_code) const {
        if (size_ == 0) return;
        prefetch(&lines_[home_of(tag_of(code_at(slot))) / line_entries]);
        prefetch(&lines_[home_of(tag_of(new_code)) / line_entries]);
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
    static constexpr std::size_t line_entries = 8;
    /// An entry for each code. A search starts at the beginning of a cache line, and seldom leaves
    /// it. Entries are small because a large table's speed is that of the cache.
    struct alignas(64) Line {
        std::uint32_t tags[line_entries]{};
        /// The root of the code's heap; `none` if the entry is vacant.
        Slot roots[line_entries]{none, none, none, none, none, none, none, none};
    };

    /// A code of 32 bits is its own tag.
    static std::uint32_t tag_of(std::uint64_t code) {
        return static_cast<std::uint32_t>(code ^ (code >> 32U) * 0x9E3779B1U);
    }
    [[nodiscard]] std::uint32_t& tag(std::size_t at) const {
        return const_cast<Line&>(lines_[at / line_entries]).tags[at % line_entries];
    }
    [[nodiscard]] Slot& root(std::size_t at) const {
        return const_cast<Line&>(lines_[at / line_entries]).roots[at % line_entries];
    }
    [[nodiscard]] std::size_t after(std::size_t at) const {
        return (at + 1) & (lines_.size() * line_entries - 1);
    }
    /// Multiplying spreads consecutive codes evenly, which is what ids tend to be.
    [[nodiscard]] std::size_t home_of(std::uint32_t of_tag) const {
        return static_cast<std::size_t>(of_tag * std::uint64_t{0x9E3779B97F4A7C15U} >> shift_) *
               line_entries;
    }
    [[nodiscard]] bool is_root(Slot slot, std::uint64_t code) const {
        const Node& node = nodes_.get(slot);
        return node.code == code && node.entity && node.previous == none;
    }
    /// The code's entry, or else the vacant one where it would go.
    [[nodiscard]] std::size_t probe(std::uint64_t code) const;
    [[nodiscard]] Slot successor(Slot slot) const;
    Slot meld(Slot a, Slot b) noexcept;
    Slot meld_siblings(Slot first) noexcept;
    void vacate(std::size_t hole) noexcept;
    void grow();

    const Storage& storage_;
    SlotArray<Node> nodes_;
    /// At most half of the entries are in use.
    Vector<Line> lines_;
    /// Each bit that any code has had. While that is none of the upper half, tags say all.
    std::uint64_t all_codes_ = 0;
    std::uint32_t shift_ = 0;
    std::size_t codes_ = 0;
    std::size_t size_ = 0;
};

}  // namespace weft::detail
