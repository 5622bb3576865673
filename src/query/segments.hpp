#pragma once

#include <weft/detail/query/cursor.hpp>

namespace weft::detail {

/// Cuts one page's matches, given in order, into at most one segment for each word.
class SegmentWriter {
public:
    SegmentWriter(Segment* out, std::uint32_t page) : next_(out), page_(page) {}

    /// The place after the last segment written.
    [[nodiscard]] Segment* end() const { return next_; }

    WEFT_INLINE void add_run(std::uint32_t begin, std::uint32_t end) {
        if (begin == run_end_) {
            next_[-1].end = static_cast<std::uint16_t>(end);
        } else {
            add(begin, end, 0);
        }
        run_end_ = end;
    }

    WEFT_INLINE void add_word(std::uint32_t w, Word bits) {
        if (bits == 0) return;
        const std::uint32_t begin = w * 64 + lowest_bit(bits);
        if ((bits & (bits - 1)) == 0 && begin != run_end_) return add(w * 64, begin + 1, bits);
        const std::uint32_t end = w * 64 + highest_bit(bits) + 1;
        const bool unbroken = ((bits + (bits & (0 - bits))) & bits) == 0;
        if (unbroken && (begin == run_end_ || end - begin >= shortest_run)) {
            add_run(begin, end);
        } else {
            add(w * 64, end, bits);
        }
    }

    /// Adds the words of `mask` that `words` names. `full` names some of those that have every bit.
    WEFT_INLINE void add_words(const Word* mask, std::uint32_t words, std::uint32_t full) {
        while (words != 0) {
            const std::uint32_t w = lowest_bit(words);
            if ((full >> w & 1U) != 0) {
                const std::uint32_t end = w + lowest_bit(~(full >> w));
                add_run(w * 64, end * 64);
                words = words >> end << end;
            } else {
                add_word(w, mask[w]);
                words &= words - 1;
            }
        }
    }

private:
    // Setting up a vector loop costs more than it saves on fewer.
    static constexpr std::uint32_t shortest_run = 8;

    WEFT_INLINE void add(std::uint32_t begin, std::uint32_t end, Word bits) {
        *next_++ = {page_, static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end),
                    bits};
    }

    Segment* next_;
    std::uint32_t page_;
    std::uint32_t run_end_ = none;
};

}  // namespace weft::detail
