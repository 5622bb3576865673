#pragma once

// Changes fall anywhere in tables as large as the world. With small pages each such access would
// also miss the cache of addresses, which costs more than the access itself.

#include <cstddef>
#include <vector>

namespace weft::detail::net {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// From operator new. Where the system has huge pages, a large block asks for them.
void* allocate_table(std::size_t size, std::size_t alignment);
void free_table(void* memory, std::size_t size, std::size_t alignment) noexcept;

template <class T> struct TableAllocator {
    using value_type = T;

    TableAllocator() = default;
    template <class Other> explicit TableAllocator(const TableAllocator<Other>& /*other*/) {}
    T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_table(count * sizeof(T), alignof(T)));
    }
    void deallocate(T* memory, std::size_t count) {
        free_table(memory, count * sizeof(T), alignof(T));
    }
    bool operator==(const TableAllocator&) const = default;
};

/// An array that may be large, and is read at random.
template <class T> using Table = std::vector<T, TableAllocator<T>>;

}  // namespace weft::detail::net
