#pragma once

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

/// A bit for every slot of a world. It grows when the world does, so setting one never allocates.
///
/// Threads may set bits at once as long as they keep to different pages.
class SlotSet : Pinned {
public:
    explicit SlotSet(Storage& storage);
    ~SlotSet();

    [[nodiscard]] bool has(Slot slot) const { return test_bit(words_.data(), slot); }
    [[nodiscard]] const Word* words(std::uint32_t page) const {
        return words_.data() + std::size_t{page} * page_words;
    }
    /// The first page from `page` on that may have a bit set, or `none`.
    [[nodiscard]] std::uint32_t next_page(std::uint32_t page) const {
        return next_bit(pages_.data(), pages_.size(), page);
    }
    /// The first set bit from `slot` on, or `none`.
    [[nodiscard]] Slot next(Slot slot) const;
    [[nodiscard]] std::size_t count() const;
    /// At least the number of pages with a bit set.
    [[nodiscard]] std::size_t page_count() const;

    void set(Slot slot) { set_word(page_of(slot), offset_of(slot) / 64, bit_of(slot)); }
    void set_word(std::uint32_t page, std::uint32_t w, Word bits);
    void reset(Slot slot) { clear_bit(words_.data(), slot); }
    void reset_word(std::uint32_t page, std::uint32_t w, Word bits) {
        words_[std::size_t{page} * page_words + w] &= ~bits;
    }
    /// Takes time in proportion to the pages marked, as do the other whole-set calls.
    void clear();
    void merge(const SlotSet& other);
    /// Sets the bits of a column's holders.
    void merge(const Column& column);
    void swap(SlotSet& other) noexcept;

    /// For the world: grows to `pages`, and follows an entity that moves.
    void cover(std::size_t pages);
    void move(Slot from, Slot to);

private:
    Storage& storage_;
    Vector<Word> words_;
    Vector<Word> pages_;
};

}  // namespace weft::detail
