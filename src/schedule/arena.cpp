#include <weft/detail/schedule/arena.hpp>

#include <bit>
#include <mutex>

#include "mutation/state.hpp"

namespace weft::detail {
namespace {

// Blocks go only to requests of their own size, so that small records never use up those that large
// ones need.
ArenaBlock*& spares_of(Dispatch& dispatch, std::size_t size) {
    return dispatch.spare_blocks[std::countr_zero(size / Dispatch::smallest_block)];
}

ArenaBlock* take_spare(Dispatch& dispatch, std::size_t size) {
    const std::lock_guard guard{dispatch.blocks_lock};
    ArenaBlock*& first = spares_of(dispatch, size);
    return first != nullptr ? std::exchange(first, first->next) : nullptr;
}

}  // namespace

void Arena::grow(std::size_t wanted) {
    std::size_t size = Dispatch::smallest_block;
    while (size < wanted + sizeof(ArenaBlock)) size *= 2;
    void* memory = take_spare(state_of(storage).dispatch, size);
    if (memory == nullptr) memory = storage.heap.allocate(size, alignof(ArenaBlock));
    blocks_ = ::new (memory) ArenaBlock{blocks_, size};
    free_ = static_cast<std::byte*>(memory) + sizeof(ArenaBlock);
    end_ = static_cast<std::byte*>(memory) + size;
}

std::size_t Arena::bytes() const {
    std::size_t total = 0;
    for (const ArenaBlock* block = blocks_; block != nullptr; block = block->next)
        total += block->size;
    return total;
}

void Arena::discard() noexcept {
    if (blocks_ == nullptr) return;
    while (ArenaRecord* record = take()) record->destroy_payload();
    Dispatch& dispatch = state_of(storage).dispatch;
    const std::lock_guard guard{dispatch.blocks_lock};
    while (ArenaBlock* block = blocks_) {
        blocks_ =
            std::exchange(block->next, std::exchange(spares_of(dispatch, block->size), block));
    }
    free_ = end_ = nullptr;
}

}  // namespace weft::detail
