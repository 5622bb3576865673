#include "storage/slot_set.hpp"

#include <algorithm>

namespace weft::detail {

SlotSet::SlotSet(Storage& storage, bool remembered)
    : storage_(storage),
      memory_(storage.heap),
      position_(static_cast<std::uint32_t>(storage.slot_sets.size())),
      remembered_(remembered) {
    cover(storage.slot_table.covered_pages);
    storage.slot_sets.push_back(this);
}

SlotSet::~SlotSet() {
    Vector<SlotSet*>& listed = storage_.slot_sets;
    listed.back()->position_ = position_;
    listed[position_] = listed.back();
    listed.pop_back();
}

void SlotSet::cover(std::size_t pages) {
    if (memory_.size() < (pages + 63) / 64 + pages * page_words) reallocate(pages);
}

void SlotSet::uncover(std::size_t pages) {
    if (memory_.size() > (pages + 63) / 64 + pages * page_words) reallocate(pages);
}

void SlotSet::forget_from(std::uint32_t page) noexcept {
    while ((page = next_page(page)) != none) clear_bit(memory_.data(), page);
}

void SlotSet::reallocate(std::size_t pages) {
    const auto summary_words = static_cast<std::uint32_t>((pages + 63) / 64);
    Vector<Word> resized{storage_.heap};
    resized.resize_for_overwrite(summary_words + pages * page_words);
    std::fill(std::copy_n(memory_.data(), std::min(summary_words, summary_words_), resized.data()),
              resized.data() + summary_words, 0);
    for (auto page = next_page(0); page != none; page = next_page(page + 1))
        std::copy_n(room(page), page_words,
                    &resized[summary_words + std::size_t{page} * page_words]);
    memory_.swap(resized);
    summary_words_ = summary_words;
}

void SlotSet::start_page(std::uint32_t page) {
    std::fill_n(room(page), page_words, 0);
    if (atomic_read(storage_.busy) >= Storage::lock_unit) {
        atomic_or(memory_[page / 64], bit_of(page));
    } else {
        // Other threads write only while the structure is locked.
        set_bit(memory_.data(), page);
    }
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
    for (std::uint32_t i = 0; i < summary_words_; ++i) total += count_bits(memory_[i]);
    return total;
}

void SlotSet::clear() { std::fill_n(memory_.data(), summary_words_, 0); }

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
    memory_.swap(other.memory_);
    std::swap(summary_words_, other.summary_words_);
}

void SlotSet::move(Slot from, Slot to) {
    reset(to);
    if (!has(from)) return;
    reset(from);
    set(to);
}

}  // namespace weft::detail
