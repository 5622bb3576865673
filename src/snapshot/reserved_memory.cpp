#include "snapshot/reserved_memory.hpp"

#include <cstdint>
#include <memory>

namespace weft::detail {
namespace {

constexpr std::size_t slab_alignment = alignof(std::max_align_t);
constexpr std::size_t smallest_system_page = 4096;

}  // namespace

ReservedMemory::~ReservedMemory() {
    for (const Slab& slab : slabs_) heap_.deallocate(slab.first, slab.size, slab_alignment);
}

void ReservedMemory::reserve(std::size_t total) {
    if (total <= bytes()) return;
    const std::size_t size = total - bytes();
    slabs_.reserve(slabs_.size() + 1);
    auto* memory = static_cast<unsigned char*>(heap_.allocate(size, slab_alignment));
    slabs_.push_reserved({memory, size, memory, size});
    // The system supplies a page at its first write, which costs several times the copy into it.
    for (std::size_t i = 0; i < size; i += smallest_system_page) memory[i] = 0;
}

void* ReservedMemory::allocate(std::size_t size, std::size_t alignment) {
    for (Slab& slab : slabs_) {
        if (size == 0 || std::align(alignment, size, slab.next, slab.left) == nullptr) continue;
        slab.left -= size;
        return std::exchange(slab.next, static_cast<std::byte*>(slab.next) + size);
    }
    return heap_.allocate(size, alignment);
}

void ReservedMemory::deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(memory);
    for (const Slab& slab : slabs_) {
        if (address - reinterpret_cast<std::uintptr_t>(slab.first) < slab.size) return;
    }
    heap_.deallocate(memory, size, alignment);
}

}  // namespace weft::detail
