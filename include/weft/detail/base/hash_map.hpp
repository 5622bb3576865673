#pragma once

#include <cstdint>

#include <weft/detail/base/vector.hpp>

namespace weft::detail {

/// A map between 64-bit numbers, with open addressing. Erasing leaves no tombstones, so a map that
/// does not grow never allocates.
class HashMap {
public:
    struct Entry {
        std::uint64_t key;
        std::uint64_t value;
    };
    /// The one key that cannot be stored.
    static constexpr std::uint64_t vacant = ~std::uint64_t{0};

    explicit HashMap(Heap& heap) : entries_(heap) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t bytes() const { return entries_.bytes(); }
    /// Every entry, vacant ones included, in no useful order.
    [[nodiscard]] const Vector<Entry>& entries() const { return entries_; }

    [[nodiscard]] const std::uint64_t* find(std::uint64_t key) const;
    /// Inserts or overwrites. Cannot fail within the size reserved.
    void put(std::uint64_t key, std::uint64_t value);
    void erase(std::uint64_t key);
    void reserve(std::size_t count);
    /// Takes time in proportion to the room that the map has.
    void clear();
    /// Empties the map and gives it room for `count` and no more, in the memory that it has if that
    /// is enough. A map that is used again and again then does not pay for its largest use.
    void reset(std::size_t count);
    void assign(const HashMap& other);
    /// For the caller to fill with all the entries() of a map that had as many, and this size.
    Entry* overwrite(std::size_t size) {
        size_ = size;
        return entries_.data();
    }

    template <class T> [[nodiscard]] T* find_pointer(std::uint64_t key) const {
        const std::uint64_t* value = find(key);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return value ? reinterpret_cast<T*>(static_cast<std::uintptr_t>(*value)) : nullptr;
    }
    void put_pointer(std::uint64_t key, const void* pointer) {
        put(key, reinterpret_cast<std::uintptr_t>(pointer));
    }

    /// For maps keyed by a hash and never erased from: collisions take the following keys.
    template <class T, class Test> T* find_by_hash(std::uint64_t hash, Test test) const {
        while (T* candidate = find_pointer<T>(hash++)) {
            if (test(*candidate)) return candidate;
        }
        return nullptr;
    }
    void put_by_hash(std::uint64_t hash, const void* pointer) {
        while (find(hash) != nullptr) ++hash;
        put_pointer(hash, pointer);
    }

private:
    [[nodiscard]] std::size_t probe(std::uint64_t key) const;

    Vector<Entry> entries_;
    std::size_t size_ = 0;
};

}  // namespace weft::detail
