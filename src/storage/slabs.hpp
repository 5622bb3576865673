#pragma once

// A column gets its blocks in slabs: several, side by side, in one allocation. A loop then runs
// from one page's values into the next's, and the processor's prefetcher keeps pace as it would in
// an array.

#include <span>

#include <weft/detail/storage/column.hpp>

namespace weft::detail {

/// Adds a slab's blocks to the column's spare ones, and returns their number, which may be more or
/// fewer than `wanted`.
std::size_t add_slab(Column& column, std::size_t wanted = 1);
/// Makes Column::short_block if the column has none and its layout allows. Returns whether that
/// block is free.
bool provide_short_block(Column& column);

/// Lays the blocks out in `order`, which lists each page whose block is in a slab, and frees those
/// that are then unused. Values move, so no block may be pinned or borrowed.
void pack_slabs(Column& column, std::span<const std::uint32_t> order) noexcept;
/// Frees every block. The values must have been destroyed.
void free_slabs(Column& column) noexcept;
std::size_t slab_bytes(const Column& column);

}  // namespace weft::detail
