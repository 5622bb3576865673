// The quick way through a query that needs nothing but its columns' bits. It gives the same matches
// as Cursor::next(), and leaves every other case to that.

#include <algorithm>

#include "base/atomic.hpp"
#include "query/matcher.hpp"
#include "query/page_bits.hpp"
#include "query/segments.hpp"

namespace weft::detail {
namespace {

// The columns besides the lead whose bits decide a match.
class PageMatcher {
public:
    static constexpr std::size_t most_terms = 16;

    WEFT_INLINE PageMatcher(const QuerySpec& spec, const Term& lead)
        : pages_(spec.storage().slot_table.pages.data()), hiding_(spec) {
        const Column** next = columns_;
        for (const Term& term : spec.terms()) {
            if (term.op == Op::require && &term != &lead) *next++ = term.bits;
        }
        required_end_ = next;
        for (const Term& term : spec.terms()) {
            if (term.op == Op::exclude) *next++ = term.bits;
        }
        const Storage& storage = spec.storage();
        excluded_end_ = next;
        needs_live_ = atomic_read(storage.busy) % Storage::lock_unit != 0 ||
                      storage.slot_table.components().page_count != 0;
        hides_ = needs_live_ || hiding_.hides_any() || excluded_end_ != required_end_;
    }

    // The one column besides the lead, if nothing else decides; the lead itself if there is none.
    [[nodiscard]] const Column* only_other(const Column& lead) const {
        if (hides_ || required_end_ > columns_ + 1) return nullptr;
        return required_end_ != columns_ ? columns_[0] : &lead;
    }

    // Writes the segments of a page's matches from `offset` on, and returns their end.
    WEFT_INLINE Segment* cut(const Block& lead, std::uint32_t number, std::uint32_t offset,
                             Segment* out) const {
        SegmentWriter writer{out, number};
        std::uint32_t words = lead.occupied;
        Word mask[page_words];
        // Small groups fill only the start of a page, and rare components one word of it.
        if ((words & (words - 1)) == 0 && offset == 0) {
            // A block stays, with no bit, while a listener is using a value that was removed.
            if (WEFT_UNLIKELY(words == 0)) return out;
            keep_matching<1>(lead, number, lowest_bit(words)).store(mask);
            writer.add_word(lowest_bit(words), mask[0]);
        } else if (words < 4 && offset == 0) {
            keep_matching<2>(lead, number, 0).store(mask);
            writer.add_word(0, mask[0]);
            writer.add_word(1, mask[1]);
        } else if (auto found = keep_matching<page_words>(lead, number, 0); found.all_set()) {
            writer.add_run(offset, page_slots);
        } else {
            found.store(mask);
            std::uint32_t full = found.words_equal(all_bits);
            if (WEFT_UNLIKELY(offset != 0)) {
                words &= 0xFFFFU << (offset / 64);
                full &= 0xFFFEU << (offset / 64);
                mask[offset / 64] &= bits_from(offset);
            }
            writer.add_words(mask, words, full);
        }
        return writer.end();
    }

private:
    // Matches `Count` words from word `first` on.
    template <std::uint32_t Count>
    [[nodiscard]] WEFT_INLINE PageBits<Count> keep_matching(const Block& lead, std::uint32_t number,
                                                            std::uint32_t first) const {
        PageBits<Count> found{lead.words + first};
        const Column* const* column = columns_;
        for (; column != required_end_; ++column) found.keep((*column)->words(number) + first);
        if (!hides_) return found;
        for (; column != excluded_end_; ++column) found.drop((*column)->words(number) + first);
        if (needs_live_) found.keep(pages_[number]->live + first);
        hiding_.drop(found, *pages_[number], number, first);
        return found;
    }

    Page* const* pages_;
    Hiding hiding_;
    const Column* const* required_end_;
    const Column* const* excluded_end_;
    // Whether a slot can have every required bit and yet not match; and one of the reasons.
    bool hides_;
    bool needs_live_;
    // The required ones, and then the excluded ones.
    const Column* columns_[most_terms];
};

// Walks the pages in `pages`, a word of the lead's list that starts at page `first`, for as long as
// each has a single holder. Returns the pages that are left. This is all that a rare id needs.
WEFT_NOINLINE Word cut_lone_holders(Directory::View lead, Directory::View other,
                                    std::uint32_t first, Word pages, Segment*& end) {
    Segment* out = end;
    for (; pages != 0; pages &= pages - 1) {
        const std::uint32_t number = first + lowest_bit(pages);
        const Block& block = *lead.known_block(number);
        const std::uint32_t words = block.occupied;
        const std::uint32_t w = lowest_bit(words | 1U << (page_words - 1));
        const Word bits = block.words[w];
        const Block* beside = other.block(number);
        if (WEFT_UNLIKELY(((words & (words - 1)) | (bits & (bits - 1))) != 0 || bits == 0 ||
                          beside == nullptr))
            break;
        *out = {number, static_cast<std::uint16_t>(w * 64),
                static_cast<std::uint16_t>(w * 64 + lowest_bit(bits) + 1), bits};
        out += (beside->words[w] & bits) != 0 ? 1 : 0;
    }
    end = out;
    return pages;
}

}  // namespace

const Segment* Cursor::find_segments() {
    const QuerySpec& spec = pass.spec;
    const bool plain =
        pass.lead_ == Pass::Lead::column && !spec.flags.refines && !pass.records_writes_ &&
        spec.terms().size() <= PageMatcher::most_terms &&
        (!spec.flags.has_parent_term || pass.defers_parents_ || pass.parents_hold()) &&
        (pass.order_ == nullptr || pass.order_->is_slot_order());
    if (!plain || wary_ || pass.storage.birth_clock != pass.clock_) return next_as_segments();

    const Column& lead = *pass.lead_term_->bits;
    const Directory::View blocks = lead.view();
    const std::uint32_t end =
        std::min({end_page_, blocks.first_page + static_cast<std::uint32_t>(blocks.size),
                  static_cast<std::uint32_t>(lead.pages.size() * 64)});
    const PageMatcher matcher{spec, *pass.lead_term_};
    // A batch that may be cut short, or that is one thread's share, keeps to its own pages.
    const bool whole = reach_ == longest_reach && end_page_ == none && offset_of(position_) == 0;
    const Column* other = whole ? matcher.only_other(lead) : nullptr;
    int lone_credit = 2;
    std::uint32_t number = end;
    Segment* out = segments_;
    const Segment* const limit = segments_ + most_segments - page_words;
    // The lead's pages are the list to walk: a rare one has few.
    const auto cut_pages = [&, from = page_of(position_)] {
        std::uint32_t left = reach_;
        Word wanted = bits_from(from);
        for (std::uint32_t w = from / 64; w * 64 < end; ++w, wanted = all_bits) {
            for (Word pages = lead.pages[w] & wanted; pages != 0; pages &= pages - 1) {
                if (other != nullptr && lone_credit > 0 && out + 64 <= limit) {
                    const Word rest = cut_lone_holders(blocks, other->view(), w * 64, pages, out);
                    // It is soon given up where pages have many holders.
                    lone_credit += rest != pages ? 1 : -1;
                    pages = rest;
                    if (pages == 0) break;
                }
                const std::uint32_t at = w * 64 + lowest_bit(pages);
                if (at >= end) return;
                out = matcher.cut(*blocks.known_block(at), at,
                                  at == from ? offset_of(position_) : 0, out);
                if (out == segments_ || (--left != 0 && out <= limit)) continue;
                number = at + 1;
                return;
            }
        }
    };
    if (page_of(position_) < end) cut_pages();
    *out = no_segment;
    position_ = number * page_slots;
    reach_ = std::min(reach_ * 2, longest_reach);
    words = 0;
    // Such a query has no change filter, and so nothing to complete.
    done_ = number >= end;
    return out != segments_ ? segments_ : nullptr;
}

}  // namespace weft::detail
