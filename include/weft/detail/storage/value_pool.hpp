#pragma once

#include <cstddef>

#include <weft/detail/base/heap.hpp>
#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// Cells with stable addresses for values of one type, which every call must name.
class ValuePool {
public:
    void* take(Heap& heap, const TypeInfo& type);
    void give_back(void* cell) noexcept;
    /// Makes sure that `count` cells can be taken without allocating.
    void reserve(Heap& heap, const TypeInfo& type, std::size_t count);
    /// Frees every cell; their values must have been destroyed.
    void release(Heap& heap, const TypeInfo& type) noexcept;
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Chunk {
        Chunk* previous;
        std::size_t bytes;
    };
    Chunk* chunks_ = nullptr;
    void* free_ = nullptr;
    std::size_t free_count_ = 0;
};

}  // namespace weft::detail
