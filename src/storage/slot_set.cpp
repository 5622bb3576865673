#include "storage/slot_set.hpp"

#include <algorithm>

#include "base/atomic.hpp"

namespace weft::detail {

SlotSet::SlotSet(Storage& storage) : storage_(storage), words_(storage.heap), pages_(storage.heap) {
    cover(storage.slot_table.pages.size());
    storage.marks.push_back(this);
}

SlotSet::~SlotSet() { storage_.marks.remove(this); }

void SlotSet::cover(std::size_t pages) {
    if (words_.size() >= pages * page_words) return;
    pages_.resize((pages + 63) / 64);
    words_.resize(pages * page_words);
}

Slot SlotSet::next(Slot slot) const {
    for (auto page = next_page(page_of(slot)); page != none; page = next_page(page + 1)) {
        const std::uint32_t offset =
            next_bit(words(page), page_words, page == page_of(slot) ? offset_of(slot) : 0);
        if (offset != none) return page * page_slots + offset;
    }
    return none;
}

std::size_t SlotSet::count() const {
    std::size_t total = 0;
    for (auto page = next_page(0); page != none; page = next_page(page + 1)) {
        for (std::uint32_t w = 0; w < page_words; ++w) total += count_bits(words(page)[w]);
    }
    return total;
}

std::size_t SlotSet::page_count() const {
    std::size_t total = 0;
    for (const Word bits : pages_) total += count_bits(bits);
    return total;
}

void SlotSet::set_word(std::uint32_t page, std::uint32_t w, Word bits) {
    if (bits == 0) return;
    words_[std::size_t{page} * page_words + w] |= bits;
    atomic_set_bits(pages_[page / 64], bit_of(page));
}

void SlotSet::clear() {
    for (std::size_t i = 0; i < pages_.size(); ++i) {
        for (const std::uint32_t bit : SetBits{std::exchange(pages_[i], 0)}) {
            std::fill_n(words_.data() + (i * 64 + bit) * page_words, page_words, 0);
        }
    }
}

void SlotSet::merge(const SlotSet& other) {
    for (auto page = other.next_page(0); page != none; page = other.next_page(page + 1)) {
        for (std::uint32_t w = 0; w < page_words; ++w) set_word(page, w, other.words(page)[w]);
    }
}

void SlotSet::merge(const Column& column) {
    for (auto page = column.next_page(0); page != none; page = column.next_page(page + 1)) {
        for (std::uint32_t w = 0; w < page_words; ++w) set_word(page, w, column.word(page, w));
    }
}

void SlotSet::swap(SlotSet& other) noexcept {
    words_.swap(other.words_);
    pages_.swap(other.pages_);
}

void SlotSet::move(Slot from, Slot to) {
    reset(to);
    if (!has(from)) return;
    reset(from);
    set(to);
}

}  // namespace weft::detail
