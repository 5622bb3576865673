#pragma once

// A Tracker tells an index which slots to read again. Unlike a change filter it does not say what
// happened, hears of deaths and moves too, and is no part of a snapshot.

#include "storage/slot_set.hpp"

namespace weft::detail {

class IndexCore;

class Tracker : Pinned {
public:
    /// Safe beside threads that read the world, as is the destructor of one that follows nothing.
    explicit Tracker(Storage& world);
    ~Tracker();

    /// Hears of each slot that gains, loses or has a write to the column. For a relation's
    /// `outgoing`, that is each source whose pairs change. Only one column may have values.
    void follow(Column& column);
    [[nodiscard]] bool follows(const Column* column) const;

    /// Threads may mark at once as long as they keep to different pages.
    void mark(std::uint32_t page, std::uint32_t w, Word bits) {
        dirty_.set_word(page, w, bits);
        if (atomic_read(stale) == 0) atomic_write(stale, 1U);
    }
    void mark_page(std::uint32_t page) {
        for (std::uint32_t w = 0; w < page_words; ++w) mark(page, w, all_bits);
    }
    void clear() noexcept;
    /// Says that anything may have changed.
    void lose_track() {
        lost = true;
        stale = 1;
    }
    [[nodiscard]] SlotSet& dirty() { return dirty_; }
    /// Calls `visit(page, w, bits)` for each word with a mark, in order.
    template <class Visit> void for_each_marked(Visit visit) const {
        for (auto page = dirty_.next_page(0); page != none; page = dirty_.next_page(page + 1)) {
            const Word* words = dirty_.words(page);
            std::uint32_t marked = 0;
            for (std::uint32_t w = 0; w < page_words; ++w)
                marked |= std::uint32_t{words[w] != 0} << w;
            for (const std::uint32_t w : SetBits{marked}) visit(page, w, words[w]);
        }
    }

    Storage& storage;
    /// Not zero if there may be a mark. Read and written atomically.
    std::uint32_t stale = 1;
    /// Counts the calls of clear().
    std::uint32_t clearings = 0;
    /// The marks do not tell the whole story, so the index must be built afresh.
    bool lost = true;
    /// The index that it is part of, if others may want to find that.
    IndexCore* owner = nullptr;
    /// The next in Storage::trackers.
    Tracker* next = nullptr;

private:
    SlotSet dirty_;
    Vector<Column*> followed_;
};

/// Marks some slots of one word for the trackers of a column with Hook::tracked.
void mark_trackers(const Column& column, std::uint32_t page, std::uint32_t w, Word bits) noexcept;

WEFT_INLINE void mark_trackers(const Column& column, Slot slot) {
    if (WEFT_UNLIKELY((column.hooks & Hook::tracked) != 0))
        mark_trackers(column, page_of(slot), offset_of(slot) / 64, bit_of(slot));
}
/// Marks those of a page's holders that are in `mask`.
void mark_among(const Block& block, const Word* mask) noexcept;
/// Marks a whole page, for the trackers of one column or for all.
void mark_page(const Column& column, std::uint32_t page) noexcept;
void mark_page(const Storage& storage, std::uint32_t page) noexcept;

}  // namespace weft::detail
