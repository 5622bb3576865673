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
    /// The cells that are taken.
    [[nodiscard]] std::size_t size() const { return cell_count_ - free_count_; }
    [[nodiscard]] std::size_t capacity() const { return cell_count_; }

private:
    struct Chunk {
        Chunk* previous;
        std::size_t bytes;
    };
    Chunk* chunks_ = nullptr;
    void* free_ = nullptr;
    std::size_t free_count_ = 0;
    std::size_t cell_count_ = 0;
};

}  // namespace weft::detail
