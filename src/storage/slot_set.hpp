#pragma once

#include <weft/detail/storage/storage.hpp>

#include "base/atomic.hpp"

namespace weft::detail {

/// A bit for every slot of a world. It gets room when the world grows, so setting a bit never
/// allocates, and it writes to a page's room only when that gets its first bit.
///
/// Threads may set bits at once as long as they keep to different pages.
class SlotSet : Pinned {
public:
    /// A set that is `remembered` must hear when one of its entities dies, whatever that holds by
    /// then. It puts its slots in Page::remembered.
    explicit SlotSet(Storage& storage, bool remembered = false);
    ~SlotSet();

    [[nodiscard]] bool has(Slot slot) const {
        return test_bit(words(page_of(slot)), offset_of(slot));
    }
    [[nodiscard]] const Word* words(std::uint32_t page) const {
        return has_page(page) ? room(page) : no_block.words;
    }
    /// The first page from `page` on that may have a bit set, or `none`.
    [[nodiscard]] std::uint32_t next_page(std::uint32_t page) const {
        return next_bit(place_.summary, place_.summary_words, page);
    }
    /// The first set bit from `slot` on, or `none`.
    [[nodiscard]] Slot next(Slot slot) const;
    [[nodiscard]] std::size_t count() const;
    /// At least the number of pages with a bit set.
    [[nodiscard]] std::size_t page_count() const;

    void set(Slot slot) { set_word(page_of(slot), offset_of(slot) / 64, bit_of(slot)); }
    void set_word(std::uint32_t page, std::uint32_t w, Word bits) {
        if (bits == 0) return;
        if (!has_page(page)) start_page(page);
        room(page)[w] |= bits;
        if (remembered_) storage_.slot_table.pages[page]->remembered[w] |= bits;
    }
    void reset(Slot slot) { reset_word(page_of(slot), offset_of(slot) / 64, bit_of(slot)); }
    void reset_word(std::uint32_t page, std::uint32_t w, Word bits) {
        if (has_page(page)) room(page)[w] &= ~bits;
    }

    /// Clears the bits of a page that next_page() gave, and still gives.
    void reset_page(std::uint32_t page) {
        for (Word& word : std::span{room(page), page_words}) word = 0;
    }

    /// Moves some of a word's bits to a set that is remembered only if this one is. It writes to
    /// nothing else, so it is safe beside other readers of the world.
    void give_word(SlotSet& to, std::uint32_t page, std::uint32_t w, Word bits) {
        if (bits == 0) return;
        if (!to.has_page(page)) to.start_page(page);
        to.room(page)[w] |= bits;
        room(page)[w] &= ~bits;
    }

    void clear();
    /// Clears the bits of any page.
    void forget_page(std::uint32_t page) { clear_bit(place_.summary, page); }
    /// Takes time in proportion to the pages marked, as does count().
    void merge(const SlotSet& other);
    /// Sets the bits of a column's holders.
    void merge(const Column& column, bool locals_too = true);
    void swap(SlotSet& other) noexcept;

    [[nodiscard]] bool is_remembered() const { return remembered_; }

    /// For the world: follows an entity that moves; and forgets the pages from this one on.
    void move(Slot from, Slot to);
    void forget_from(std::uint32_t page) noexcept;
    /// Gives every set of the world room for exactly this many pages. They share one allocation, so
    /// a set that has no bits adds next to nothing to the cost of a growing world.
    static void resize_all(Storage& storage, std::size_t pages);

private:
    struct Slab;
    /// A set's share of a slab.
    struct Place {
        Slab* slab;
        /// A bit for each page.
        Word* summary;
        /// Each page's words, which mean nothing without that bit.
        Word* rooms;
        std::size_t summary_words;
    };

    [[nodiscard]] bool has_page(std::uint32_t page) const {
        return (atomic_read(place_.summary[page / 64]) & bit_of(page)) != 0;
    }
    [[nodiscard]] Word* room(std::uint32_t page) const {
        return place_.rooms + std::size_t{page} * page_words;
    }
    void start_page(std::uint32_t page);

    Storage& storage_;
    Place place_;
    /// Where the world lists it.
    std::uint32_t position_ = 0;
    bool remembered_;
};

}  // namespace weft::detail
