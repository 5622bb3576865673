#include "storage/slot_set.hpp"

#include <algorithm>
#include <mutex>

namespace weft::detail {

/// The summaries of some sets follow it, and then their rooms.
struct SlotSet::Slab {
    static Slab& create(Heap& heap, std::size_t sets, std::size_t pages) {
        Slab header{sets, sets, pages};
        auto* slab = ::new (heap.allocate(header.bytes(), alignof(Word))) Slab{header};
        std::fill_n(slab->words(), sets * slab->summary_words(), 0);
        return *slab;
    }
    void release(Heap& heap) noexcept {
        if (--users == 0) heap.deallocate(this, bytes(), alignof(Word));
    }
    [[nodiscard]] Place place(std::size_t n) {
        return {this, words() + n * summary_words(),
                words() + sets * summary_words() + n * pages * page_words, summary_words()};
    }
    [[nodiscard]] Word* words() { return reinterpret_cast<Word*>(this + 1); }
    [[nodiscard]] std::size_t summary_words() const { return (pages + 63) / 64; }
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(Slab) + sets * (summary_words() + pages * page_words) * sizeof(Word);
    }

    alignas(Word) std::size_t users;
    std::size_t sets;
    std::size_t pages;
};

SlotSet::SlotSet(Storage& storage, bool remembered)
    : storage_(storage), place_{}, remembered_(remembered) {
    const std::lock_guard guard{storage.slot_sets_lock};
    position_ = static_cast<std::uint32_t>(storage.slot_sets.size());
    storage.slot_sets.reserve(storage.slot_sets.size() + 1);
    place_ = Slab::create(storage.heap, 1, storage.slot_table.covered_pages).place(0);
    storage.slot_sets.push_reserved(this);
}

SlotSet::~SlotSet() {
    const std::lock_guard guard{storage_.slot_sets_lock};
    place_.slab->release(storage_.heap);
    Vector<SlotSet*>& listed = storage_.slot_sets;
    listed.back()->position_ = position_;
    listed[position_] = listed.back();
    listed.pop_back();
}

void SlotSet::resize_all(Storage& storage, std::size_t pages) {
    const Vector<SlotSet*>& sets = storage.slot_sets;
    const bool fits = std::all_of(sets.begin(), sets.end(), [&](const SlotSet* set) {
        const Slab& slab = *set->place_.slab;
        return slab.pages == pages && slab.users == slab.sets;
    });
    if (!fits) {
        Slab& slab = Slab::create(storage.heap, sets.size(), pages);
        for (SlotSet* set : sets) {
            const Place place = slab.place(set->position_);
            for (auto page = set->next_page(0); page != none; page = set->next_page(page + 1)) {
                set_bit(place.summary, page);
                std::copy_n(set->room(page), page_words,
                            place.rooms + std::size_t{page} * page_words);
            }
            std::exchange(set->place_, place).slab->release(storage.heap);
        }
    }
    storage.slot_table.covered_pages = pages;
}

void SlotSet::forget_from(std::uint32_t page) noexcept {
    while ((page = next_page(page)) != none) clear_bit(place_.summary, page);
}

void SlotSet::start_page(std::uint32_t page) {
    std::fill_n(room(page), page_words, 0);
    if (atomic_read(storage_.busy) >= Storage::lock_unit) {
        atomic_or(place_.summary[page / 64], bit_of(page));
    } else {
        // Other threads write only while the structure is locked.
        set_bit(place_.summary, page);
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
    for (std::size_t i = 0; i < place_.summary_words; ++i) total += count_bits(place_.summary[i]);
    return total;
}

void SlotSet::clear() { std::fill_n(place_.summary, place_.summary_words, 0); }

void SlotSet::merge(const SlotSet& other) {
    for (auto page = other.next_page(0); page != none; page = other.next_page(page + 1)) {
        for (std::uint32_t w = 0; w < page_words; ++w) set_word(page, w, other.words(page)[w]);
    }
}

void SlotSet::merge(const Column& column, bool locals_too) {
    for (auto page = column.next_page(0); page != none; page = column.next_page(page + 1)) {
        if (!locals_too && storage_.slot_table.pages[page]->local) continue;
        for (std::uint32_t w = 0; w < page_words; ++w) set_word(page, w, column.word(page, w));
    }
}

void SlotSet::swap(SlotSet& other) noexcept { std::swap(place_, other.place_); }

void SlotSet::move(Slot from, Slot to) {
    reset(to);
    if (!has(from)) return;
    reset(from);
    set(to);
}

}  // namespace weft::detail
