#pragma once

#include <cstring>
#include <utility>

#include <weft/detail/storage/page.hpp>

namespace weft::detail {

// The vector type is spelt out where the compiler allows, as plain loops over a page's words are so
// short that they are unrolled before they can be vectorised.
#if defined(__GNUC__) && defined(__AVX2__)
using WordVector = Word __attribute__((vector_size(32)));
#elif defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))
using WordVector = Word __attribute__((vector_size(16)));
#else
using WordVector = Word;
#endif

template <class Lanes, class Indexes> class BitsInLanes;

template <class Lanes, std::size_t... I> class BitsInLanes<Lanes, std::index_sequence<I...>> {
public:
    WEFT_INLINE explicit BitsInLanes(const Word* words) : lanes_{load(words + I * width)...} {}

    WEFT_INLINE void keep(const Word* words) { ((lanes_[I] &= load(words + I * width)), ...); }
    WEFT_INLINE void drop(const Word* words) { ((lanes_[I] &= ~load(words + I * width)), ...); }
    WEFT_INLINE void store(Word* words) const { (save(words + I * width, lanes_[I]), ...); }

    [[nodiscard]] WEFT_INLINE bool all_set() const { return join(~(lanes_[I] & ...)) == 0; }
    /// A bit for each word that equals `value`.
    [[nodiscard]] WEFT_INLINE std::uint32_t words_equal(Word value) const {
        return static_cast<std::uint32_t>(join(((equal(lanes_[I], value) << (I * width)) | ...)));
    }

private:
    static constexpr std::size_t width = sizeof(Lanes) / sizeof(Word);

    WEFT_INLINE static Lanes load(const Word* words) {
        Lanes lanes;
        std::memcpy(&lanes, words, sizeof lanes);
        return lanes;
    }
    WEFT_INLINE static void save(Word* words, Lanes lanes) {
        std::memcpy(words, &lanes, sizeof lanes);
    }
    // Lane n is bit n alone if it equals the value, and otherwise zero.
    WEFT_INLINE static Lanes equal(Lanes lanes, Word value) {
        constexpr Word places[] = {1, 2, 4, 8};
        return lanes == value ? load(places) : Lanes{};
    }
    WEFT_INLINE static Word join(Lanes lanes) {
        if constexpr (width == 4) {
            return (lanes[0] | lanes[2]) | (lanes[1] | lanes[3]);
        } else if constexpr (width == 2) {
            return lanes[0] | lanes[1];
        } else {
            return lanes;
        }
    }

    Lanes lanes_[sizeof...(I)];
};

/// `Count` neighbouring words of a page, held in registers.
template <std::uint32_t Count,
          class Lanes = std::conditional_t<Count == page_words, WordVector, Word>>
using PageBits = BitsInLanes<Lanes, std::make_index_sequence<Count * sizeof(Word) / sizeof(Lanes)>>;

}  // namespace weft::detail
