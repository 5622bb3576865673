#pragma once

#include <memory>

#include <weft/detail/storage/page.hpp>

namespace weft::detail {

/// A T for each slot. It takes memory only for the pages that have been opened.
template <class T> class SlotArray : Pinned {
public:
    explicit SlotArray(Heap& heap, T blank = T{}) : pages_(heap), blank_(blank) {}
    ~SlotArray() { release(); }

    /// The slot's page must be open.
    T& operator[](Slot slot) const { return pages_[page_of(slot)][offset_of(slot)]; }
    /// The blank value, unless another has been stored.
    [[nodiscard]] const T& get(Slot slot) const {
        return is_open(page_of(slot)) ? (*this)[slot] : blank_;
    }
    /// The page's values.
    T* open(std::uint32_t page) {
        if (WEFT_LIKELY(is_open(page))) return pages_[page];
        if (page >= pages_.size()) pages_.resize(std::size_t{page} + 1);
        pages_[page] = static_cast<T*>(pages_.heap().allocate(page_bytes, alignof(T)));
        std::uninitialized_fill_n(pages_[page], page_slots, blank_);
        return pages_[page];
    }
    /// Makes every value blank, and returns the memory.
    void release() noexcept {
        for (T* page : pages_) pages_.heap().deallocate(page, page_bytes, alignof(T));
        pages_.release();
    }

private:
    static constexpr std::size_t page_bytes = sizeof(T[page_slots]);

    [[nodiscard]] bool is_open(std::uint32_t page) const {
        return page < pages_.size() && pages_[page] != nullptr;
    }

    Vector<T*> pages_;
    T blank_;
};

}  // namespace weft::detail
