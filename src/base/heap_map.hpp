#pragma once

#include <functional>
#include <map>

#include <weft/detail/base/heap.hpp>

namespace weft::detail {

/// Puts a standard container's memory on a Heap.
template <class T> struct HeapAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming)

    HeapAllocator(Heap& on) : heap(&on) {}                                                 // NOLINT
    template <class U> HeapAllocator(const HeapAllocator<U>& other) : heap(other.heap) {}  // NOLINT

    T* allocate(std::size_t count) {
        return static_cast<T*>(heap->allocate(count * sizeof(T), alignof(T)));
    }
    void deallocate(T* memory, std::size_t count) noexcept {
        heap->deallocate(memory, count * sizeof(T), alignof(T));
    }
    bool operator==(const HeapAllocator&) const = default;

    Heap* heap;
};

template <class Key, class T>
using HeapMap = std::map<Key, T, std::less<>, HeapAllocator<std::pair<const Key, T>>>;
template <class Key, class T>
using HeapMultimap = std::multimap<Key, T, std::less<>, HeapAllocator<std::pair<const Key, T>>>;

}  // namespace weft::detail
