#include <weft/detail/storage/value_pool.hpp>

#include <algorithm>
#include <cstring>

namespace weft::detail {
namespace {

std::size_t cell_alignment(const TypeInfo& type) {
    return std::max(type.alignment, alignof(void*));
}

}  // namespace

void* ValuePool::take(Heap& heap, const TypeInfo& type) {
    reserve(heap, type, 1);
    void* cell = free_;
    std::memcpy(static_cast<void*>(&free_), cell, sizeof free_);
    --free_count_;
    return cell;
}

void ValuePool::give_back(void* cell) noexcept {
    std::memcpy(cell, static_cast<const void*>(&free_), sizeof free_);
    free_ = cell;
    ++free_count_;
}

void ValuePool::reserve(Heap& heap, const TypeInfo& type, std::size_t count) {
    if (count <= free_count_) return;
    const std::size_t alignment = cell_alignment(type);
    const std::size_t cell = round_up(type.size, alignment);
    const std::size_t header = round_up(sizeof(Chunk), alignment);
    // Chunks grow by half, up to 32 KiB, so that a type with few values wastes little.
    const std::size_t growth = chunks_ ? std::min<std::size_t>(chunks_->bytes / 2 * 3, 32768) : 0;
    const std::size_t cells = std::max(count - free_count_, growth / cell);
    const std::size_t bytes = header + cells * cell;
    auto* memory = static_cast<std::byte*>(heap.allocate(bytes, alignment));
    chunks_ = ::new (memory) Chunk{chunks_, bytes};
    cell_count_ += cells;
    for (std::size_t i = cells; i-- > 0;) give_back(memory + header + i * cell);
}

void ValuePool::release(Heap& heap, const TypeInfo& type) noexcept {
    while (Chunk* chunk = chunks_) {
        chunks_ = chunk->previous;
        heap.deallocate(chunk, chunk->bytes, cell_alignment(type));
    }
    free_ = nullptr;
    free_count_ = cell_count_ = 0;
}

std::size_t ValuePool::bytes() const {
    std::size_t total = 0;
    for (const Chunk* chunk = chunks_; chunk; chunk = chunk->previous) total += chunk->bytes;
    return total;
}

}  // namespace weft::detail
