#pragma once

#include <weft/detail/base/vector.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

/// A sequence of handles as the steps from each to the next. A run of like steps takes a few bytes,
/// and any other handle about five.
struct PackedHandles {
    /// What is left of the sequence.
    struct Position {
        /// Means nothing once `count` is zero.
        Entity front;
        std::uint32_t count = 0;
        /// The step last read, and how many more times it applies.
        std::uint32_t index_step = 0;
        std::uint32_t generation_step = 0;
        std::uint32_t repeats = 0;
        std::size_t next_byte = 0;
    };

    explicit PackedHandles(Heap& heap) : bytes(heap) {}

    /// Takes the front of a position that has one.
    Entity pop(Position& from) const noexcept;

    Vector<std::uint8_t> bytes;
    Position left;
};

}  // namespace weft::detail
