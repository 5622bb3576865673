#include "storage/slabs.hpp"

#include <algorithm>
#include <bit>

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {
namespace {

// This bounds the memory that a column holds and has never used.
constexpr std::size_t largest_slab_bytes = std::size_t{320} * 1024;

std::size_t block_stride(const Column& column) {
    return column.values_start + (column.is_paged() ? column.type->size * page_slots : 0);
}

std::size_t short_block_bytes(const Column& column) {
    return column.values_start + column.type->size * first_page_slots;
}

void free_short_block(Column& column) noexcept {
    column.storage->heap.deallocate(std::exchange(column.short_block, nullptr),
                                    short_block_bytes(column),
                                    block_alignment(column.type->alignment));
    column.short_block_free = false;
}

// Packing has to move values as bytes. The library's own indexes are kept small instead of fast.
bool shares_slabs(const Column& column) { return column.type->trivial && column.is_id(); }

Block& nth_block(Block& slab, std::size_t n) {
    return *reinterpret_cast<Block*>(reinterpret_cast<std::byte*>(&slab) +
                                     n * block_stride(*slab.column));
}

void free_slab(Column& column, Block& slab) noexcept {
    column.storage->heap.deallocate(&slab, slab.slab_size * block_stride(column),
                                    block_alignment(column.type->alignment));
}

// From the back, so that they are taken in the order of their addresses.
void make_spare(Column& column, Block& slab, std::size_t first) noexcept {
    for (std::size_t n = slab.slab_size; n-- > first;) {
        Block& block = nth_block(slab, n);
        block.next_spare = std::exchange(column.spare, &block);
    }
}

// Exchanges the contents of two blocks, of which `used` is in a page.
void swap_blocks(Column& column, Block& used, Block& other) noexcept {
    std::byte* const values = column.values(used);
    std::swap_ranges(values, values + block_stride(column) - column.values_start,
                     column.values(other));
    std::swap(used, other);
    std::swap(used.older_slab, other.older_slab);
    std::swap(used.slab_size, other.slab_size);
    for (Block* block : {&used, &other}) {
        if (block->page == none) continue;
        column.directory[block->page - column.first_page] = block;
        column.storage->slot_table.pages[block->page]->blocks[block->position] = block;
    }
}

}  // namespace

std::size_t add_slab(Column& column, std::size_t wanted) {
    const std::size_t stride = block_stride(column);
    const std::size_t most = shares_slabs(column) ? largest_slab_bytes / stride : 1;
    // Half as many again at most, so that a small column wastes little. A group starts in a shared
    // page. Not counting that one lets a population that is a power of two fill its last slab.
    const std::size_t own_pages = std::max<std::size_t>(column.block_count, 1) - 1;
    wanted = std::min(most, std::max(wanted, own_pages / 2));
    const std::size_t count = std::bit_floor(std::max<std::size_t>(wanted, 1));
    auto* memory = static_cast<std::byte*>(
        column.storage->heap.allocate(count * stride, block_alignment(column.type->alignment)));
    for (std::size_t n = 0; n < count; ++n) (::new (memory + n * stride) Block)->column = &column;
    Block& slab = *reinterpret_cast<Block*>(memory);
    slab.slab_size = static_cast<std::uint32_t>(count);
    slab.older_slab = std::exchange(column.slabs, &slab);
    make_spare(column, slab, 0);
    return count;
}

bool provide_short_block(Column& column) {
    // Under the `fields` layout each lane has its place in a whole page.
    if (column.short_block == nullptr && column.layout == Layout::paged) {
        column.short_block = ::new (column.storage->heap.allocate(
            short_block_bytes(column), block_alignment(column.type->alignment))) Block;
        column.short_block->column = &column;
        column.short_block_free = true;
    }
    return column.short_block_free;
}

void pack_slabs(Column& column, std::span<const std::uint32_t> order) noexcept {
    if (column.short_block_free) free_short_block(column);
    Block* oldest = nullptr;
    while (column.slabs != nullptr) {
        Block* slab = std::exchange(column.slabs, column.slabs->older_slab);
        slab->older_slab = std::exchange(oldest, slab);
    }
    column.recent = const_cast<Block*>(column.storage->registry.home->no_block);
    column.spare = nullptr;

    while (oldest != nullptr) {
        Block& slab = *std::exchange(oldest, oldest->older_slab);
        std::size_t used = 0;
        if (shares_slabs(column)) {
            for (; used < slab.slab_size && used < order.size(); ++used) {
                Block& place = nth_block(slab, used);
                if (place.page != order[used])
                    swap_blocks(column, *column.block(order[used]), place);
            }
            order = order.subspan(used);
        } else if (slab.page != none) {
            used = 1;
        }
        if (used == 0) {
            free_slab(column, slab);
            continue;
        }
        make_spare(column, slab, used);
        slab.older_slab = std::exchange(column.slabs, &slab);
    }
}

void free_slabs(Column& column) noexcept {
    free_short_block(column);
    while (column.slabs != nullptr)
        free_slab(column, *std::exchange(column.slabs, column.slabs->older_slab));
}

std::size_t slab_bytes(const Column& column) {
    std::size_t blocks = 0;
    for (const Block* slab = column.slabs; slab != nullptr; slab = slab->older_slab)
        blocks += slab->slab_size;
    return blocks * block_stride(column) +
           (column.short_block != nullptr ? short_block_bytes(column) : 0);
}

}  // namespace weft::detail
