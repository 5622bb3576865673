#pragma once

#include <weft/detail/storage/page.hpp>

namespace weft::detail {

/// Finds a column's blocks by page. It spans only the pages that the column has been in.
struct Directory {
    /// A copy of what a search reads, taken before any test so that a compiler can lift it out
    /// of a loop.
    struct View {
        Block* const* blocks = nullptr;
        std::size_t size = 0;
        std::uint32_t first_page = 0;

        /// The block of a page, or null. Accepts any number.
        [[nodiscard]] WEFT_INLINE Block* block(std::uint64_t page) const {
            const std::uint64_t at = page - first_page;
            return WEFT_LIKELY(at < size) ? blocks[at] : nullptr;
        }
        /// The block of a page that is known to have one.
        [[nodiscard]] WEFT_INLINE Block* known_block(std::uint32_t page) const {
            return blocks[page - first_page];
        }
    };

    explicit Directory(Heap& heap) : directory(heap) {}

    [[nodiscard]] WEFT_INLINE View view() const {
        return {directory.data(), directory.size(), first_page};
    }
    /// The block of a page, or null. Accepts any number.
    [[nodiscard]] WEFT_INLINE Block* block(std::uint32_t page) const { return view().block(page); }

    /// A page's bits, which are all clear if it has no block.
    [[nodiscard]] WEFT_INLINE const Word* words(std::uint32_t page) const {
        const Block* found = block(page);
        return (found != nullptr ? found : &no_block)->words;
    }

    Vector<Block*> directory;
    std::uint32_t first_page = 0;
};

}  // namespace weft::detail
