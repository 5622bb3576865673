#pragma once

#include <weft/allocator.hpp>
#include <weft/detail/base/vector.hpp>

namespace weft::detail {

/// Hands out memory that was taken ahead of need and, when that runs out, passes requests on.
///
/// What is given back to a slab is not handed out again. An archive recycles its own chunks, and
/// gives back little but the arrays that it outgrows.
class ReservedMemory final : public Allocator, Pinned {
public:
    ReservedMemory(Allocator* source, ErrorPolicy errors) : heap_(source, errors), slabs_(heap_) {}
    /// All that was handed out must have been given back.
    ~ReservedMemory() override;

    /// Adds a slab, if needed to bring bytes() up to `total`.
    void reserve(std::size_t total);
    /// All that it has from its source, handed out or not.
    [[nodiscard]] std::size_t bytes() const { return heap_.bytes(); }

    void* allocate(std::size_t size, std::size_t alignment) override;
    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override;

private:
    struct Slab {
        void* first;
        std::size_t size;
        void* next;
        std::size_t left;
    };

    Heap heap_;
    Vector<Slab> slabs_;
};

}  // namespace weft::detail
