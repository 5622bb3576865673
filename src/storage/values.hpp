#pragma once

// Makes, moves and destroys single values of any layout.

#include <cstring>

#include <weft/detail/storage/column.hpp>
#include <weft/detail/storage/key.hpp>
#include <weft/detail/storage/lanes.hpp>

namespace weft::detail {

/// An error unless `source` can make a value of the type or, if `overwriting`, assign one.
void require_usable(const Storage& storage, const TypeInfo& type, const Source& source,
                    bool overwriting);
/// As memmove, without a call for the sizes that most components have.
WEFT_INLINE void copy_value(void* to, const void* from, std::size_t size) {
    // Two pieces, which may overlap, cover any size up to twice theirs.
    const auto copy_ends = [&]<std::size_t Piece>(std::integral_constant<std::size_t, Piece>) {
        std::byte head[Piece];
        std::byte tail[Piece];
        std::memcpy(head, from, Piece);
        std::memcpy(tail, static_cast<const std::byte*>(from) + size - Piece, Piece);
        std::memcpy(to, head, Piece);
        std::memcpy(static_cast<std::byte*>(to) + size - Piece, tail, Piece);
    };
    if (size - 8 <= 8) return copy_ends(std::integral_constant<std::size_t, 8>{});
    if (size - 4 < 4) return copy_ends(std::integral_constant<std::size_t, 4>{});
    if (size - 16 <= 16) return copy_ends(std::integral_constant<std::size_t, 16>{});
    if (size != 0) std::memmove(to, from, size);
}

void construct_from(const TypeInfo& type, void* to, const Source& source);
void assign_from(const TypeInfo& type, void* to, const Source& source);

// For values that lie in a block: the `paged` and `fields` layouts.
void construct_in_block(Block& block, std::uint32_t offset, const Source& source);
void assign_in_block(Block& block, std::uint32_t offset, const Source& source);
void relocate_in_blocks(Block& from, std::uint32_t from_offset, Block& to,
                        std::uint32_t to_offset) noexcept;
void destroy_in_block(Block& block, std::uint32_t offset) noexcept;

/// Applies map_entities() to a holder's value, of any layout. Its type must be described.
void map_value_entities(Column& column, Slot slot, Entity (*map)(void*, Entity), void* context);

/// A whole value of a type with the `fields` layout, on the stack.
class WholeValue : Pinned {
public:
    WholeValue(const TypeInfo& type, const Source& source);
    /// A copy of the value in a block.
    WholeValue(const Block& block, std::uint32_t offset);
    ~WholeValue();
    [[nodiscard]] void* get() { return bytes_; }

private:
    const TypeInfo& type_;
    alignas(max_fields_alignment) std::byte bytes_[max_fields_size];
};

}  // namespace weft::detail
