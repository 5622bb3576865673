#pragma once

// Containers that keep their memory, so that a steady tick allocates nothing.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <weft/detail/base/bits.hpp>
#include <weft/entity.hpp>

#include "base/prefetch.hpp"
#include "net/large_memory.hpp"

namespace weft::detail::net {

template <class... Lists> std::size_t bytes_of(const Lists&... lists) {
    return ((lists.capacity() * sizeof(typename Lists::value_type)) + ...);
}

/// After this, `more` calls of push_back() cannot fail.
template <class List> void make_room(List& list, std::size_t more = 1) {
    if (list.capacity() - list.size() < more) list.reserve(2 * list.size() + more);
}

/// A queue whose items keep their position, which counts all that were ever pushed.
template <class T> class Ring {
public:
    [[nodiscard]] std::uint64_t first() const { return first_; }
    [[nodiscard]] std::uint64_t end() const { return end_; }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - first_); }
    [[nodiscard]] bool empty() const { return first_ == end_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_of(items_); }
    T& operator[](std::uint64_t position) { return items_[position & mask_]; }
    const T& operator[](std::uint64_t position) const { return items_[position & mask_]; }

    void make_room(std::size_t more) {
        if (size() + more <= items_.size()) return;
        std::vector<T> larger(std::bit_ceil(size() + more));
        const std::size_t mask = larger.size() - 1;
        for (std::uint64_t at = first_; at != end_; ++at) larger[at & mask] = (*this)[at];
        items_.swap(larger);
        mask_ = mask;
    }
    void push(const T& item) {
        if (WEFT_UNLIKELY(size() == items_.size())) make_room(1);
        (*this)[end_++] = item;
    }
    T pop() { return (*this)[first_++]; }
    T pop_newest() { return (*this)[--end_]; }
    void drop_before(std::uint64_t position) { first_ = std::max(first_, position); }

private:
    std::vector<T> items_;
    std::size_t mask_ = 0;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
};

/// A set of small numbers, with a bit for each word that may have one.
class NumberSet {
public:
    /// Makes room for the numbers below `end`.
    void cover(std::size_t end) {
        summary_.resize(std::max(summary_.size(), end / 4096 + 1));
        words_.resize(std::max(words_.size(), end / 64 + 1));
    }
    void insert(std::uint32_t number) {
        set_bit(words_.data(), number);
        set_bit(summary_.data(), number / 64);
    }
    WEFT_INLINE void prefetch(std::uint32_t number) const {
        if (number / 64 < words_.size()) detail::prefetch(&words_[number / 64]);
    }
    void erase(std::uint32_t number) {
        clear_bit(words_.data(), number);
        if (words_[number / 64] == 0) clear_bit(summary_.data(), number / 64);
    }
    void clear() {
        for_each_word([&](std::uint32_t w) { words_[w] = 0; });
        std::ranges::fill(summary_, 0);
    }
    /// In rising order. `visit` may erase its own number, and must insert none.
    template <class Visit> void for_each(Visit visit) const {
        for_each_word([&](std::uint32_t w) {
            for (const std::uint32_t bit : SetBits{words_[w]}) visit(w * 64 + bit);
        });
    }
    [[nodiscard]] std::size_t bytes() const { return bytes_of(words_, summary_); }

private:
    template <class Visit> void for_each_word(Visit visit) const {
        for (std::uint32_t high = 0; high < summary_.size(); ++high) {
            for (const std::uint32_t low : SetBits{summary_[high]}) visit(high * 64 + low);
        }
    }

    std::vector<Word> words_;
    std::vector<Word> summary_;
};

/// From a handle other than null to a number. Unlike the core's map, a search is inline and its
/// first load can be started early.
class HandleTable {
public:
    /// A table whose keys come from strangers takes a `salt` that they cannot know.
    explicit HandleTable(std::uint64_t salt = 0) : entries_(8), salt_(salt) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_of(entries_); }
    WEFT_INLINE void prefetch(Entity key) const { detail::prefetch(&entries_[home(key)]); }
    /// `none` if it is absent.
    [[nodiscard]] WEFT_INLINE std::uint32_t find(Entity key) const {
        return entries_[probe(key)].value;
    }

    /// After this, one put() cannot fail.
    void make_room() {
        if (2 * (size_ + 1) <= entries_.size()) return;
        const Table<Entry> old = std::exchange(entries_, Table<Entry>(2 * entries_.size()));
        --shift_;
        for (const Entry& entry : old) {
            if (entry.key) entries_[probe(entry.key)] = entry;
        }
    }
    void put(Entity key, std::uint32_t value) {
        make_room();
        Entry& entry = entries_[probe(key)];
        size_ += entry.key ? 0U : 1U;
        entry = {key, value};
    }
    /// The key must be there.
    void replace(Entity key, std::uint32_t value) { entries_[probe(key)].value = value; }
    /// The key must be there. Later entries of its run move up, so no tombstone is left.
    void erase(Entity key) {
        const std::size_t mask = entries_.size() - 1;
        std::size_t hole = probe(key);
        for (std::size_t at = (hole + 1) & mask; entries_[at].key; at = (at + 1) & mask) {
            if (((at - home(entries_[at].key)) & mask) < ((at - hole) & mask)) continue;
            entries_[std::exchange(hole, at)] = entries_[at];
        }
        entries_[hole] = {};
        --size_;
    }

private:
    struct Entry {
        Entity key;
        std::uint32_t value = none;
    };

    [[nodiscard]] WEFT_INLINE std::size_t home(Entity key) const {
        return static_cast<std::size_t>(mix(key.bits() ^ salt_) * 0xD6E8FEB86659FD93U >> shift_);
    }
    [[nodiscard]] WEFT_INLINE std::size_t probe(Entity key) const {
        std::size_t at = home(key);
        while (entries_[at].key != key && entries_[at].key) at = (at + 1) & (entries_.size() - 1);
        return at;
    }

    Table<Entry> entries_;
    std::size_t size_ = 0;
    unsigned shift_ = 61;
    std::uint64_t salt_;
};

/// Items under small numbers, which are used again. Giving one back never allocates, and leaves the
/// item as it is.
template <class T> class Numbered {
public:
    /// One past the highest number ever taken.
    [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(items_.size()); }
    [[nodiscard]] std::size_t bytes() const { return bytes_of(items_, free_); }
    T& operator[](std::uint32_t number) { return items_[number]; }
    const T& operator[](std::uint32_t number) const { return items_[number]; }

    std::uint32_t take() {
        if (free_.empty()) {
            make_room(items_);
            free_.reserve(items_.capacity());
            items_.emplace_back();
            return end() - 1;
        }
        const std::uint32_t number = free_.back();
        free_.pop_back();
        return number;
    }
    void give_back(std::uint32_t number) { free_.push_back(number); }

private:
    Table<T> items_;
    std::vector<std::uint32_t> free_;
};

}  // namespace weft::detail::net
