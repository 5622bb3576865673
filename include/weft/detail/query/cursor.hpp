#pragma once

// A cursor hands out a pass's matches in batches. A batch is right until the
// world's structure changes. The loop watches Storage::version for that, and then
// ends the batch, so that the next is matched afresh from the following slot.

#include <weft/detail/query/pass.hpp>

namespace weft::detail {

/// Neighbouring matches in a page, from offset `begin` up to `end`; or, if `bits` is not zero,
/// those of the word that starts at `begin`.
struct Segment {
    /// `none` ends a list.
    std::uint32_t page;
    std::uint16_t begin;
    std::uint16_t end;
    Word bits;
};

inline constexpr Segment no_segment{none, 0, 0, 0};

class Tracker;

class Cursor : Pinned {
public:
    /// Covers the whole pass, and completes it.
    explicit Cursor(Pass& of) : pass(of) {}
    /// Covers some pages, while other threads' cursors cover others. The structure must be locked
    /// and the query not parents_first. The caller completes the pass.
    Cursor(Pass& of, std::uint32_t first_page, std::uint32_t end_page)
        : pass(of), position_(first_page * page_slots), end_page_(end_page) {}
    /// A batch that was never finished counts as written, but not as visited.
    ~Cursor() {
        if (page != nullptr && pass.records_writes_) record_writes();
    }

    /// Finishes the batch and finds the next, in one page, as `mask`. False, for good, at the end.
    bool next();
    /// As next(), but gives the batch as a list of segments, or null. Where a query needs nothing
    /// but bits, the list spans many pages, so that their cache misses overlap.
    WEFT_INLINE const Segment* next_segments() { return done_ ? nullptr : find_segments(); }
    /// Turns to the page of a segment.
    WEFT_INLINE void enter(const Segment& segment) {
        page_number = segment.page;
        page = pass.storage.slot_table.pages[segment.page];
    }
    /// Ends the batch with the match at this offset of the page.
    void stop_after(std::uint32_t offset) noexcept;
    /// For when visiting a segment's match at `offset` has changed the structure since `seen`.
    /// Returns the segments that are still right: the rest of the batch if only that entity
    /// changed, and otherwise none.
    const Segment* go_on_after(const Segment& segment, std::size_t offset, Version seen) noexcept;

    /// The matches that next() found.
    alignas(64) Word mask[page_words];
    Pass& pass;
    /// The page in hand. Null before the first batch, and once next() has found no more.
    const Page* page = nullptr;
    /// That page's number.
    std::uint32_t page_number = 0;
    /// A bit for each word of `mask` that has a match. The other words mean nothing.
    std::uint32_t words = 0;

private:
    friend class SortedPass;
    friend bool mark_open_batches(Tracker& tracker);
    static constexpr std::uint32_t most_segments = 16 * page_words;
    static constexpr std::uint32_t longest_reach = 64;

    const Segment* find_segments();
    const Segment* next_as_segments();
    bool next_by_slot();
    bool next_by_rank();
    bool accept(const Page& candidate, std::uint32_t candidate_words);
    void finish_batch() noexcept;
    void record_writes() noexcept;
    void open_batch() noexcept;
    void close_batch() noexcept;

    /// The first slot that has not been looked at.
    Slot position_ = 0;
    std::uint32_t end_page_ = none;
    /// How many pages to match in one go. It starts again from one after a change, which wastes
    /// them.
    std::uint32_t reach_ = longest_reach;
    /// The batch was cut short, and the next probably will be, so matching a whole page is a waste.
    bool wary_ = false;
    bool done_ = false;
    /// Whether it has gone on to the later ranks of a parents_first order; and where it is there.
    bool by_rank_ = false;
    std::size_t batch_entry_ = 0;
    std::size_t entry_ = 0;
    /// The slots of that entry that are yet to be looked at.
    Word entry_bits_ = all_bits;
    /// The next in Matcher::open_batches. Unwritten while it is not listed.
    Cursor* next_open_;
    Segment segments_[most_segments + 1];
};

/// Gives a pass's matches one at a time, to a loop that keeps control between them.
class EntityCursor : Pinned {
public:
    WEFT_INLINE explicit EntityCursor(Pass& of) : cursor(of) {}
    /// The later matches count as neither written nor visited.
    WEFT_INLINE ~EntityCursor() {
        if (!ended) cursor.stop_after(static_cast<std::uint32_t>(offset()));
    }

    /// Moves to the first match, or the next. False at the end.
    bool next() { return (!ended && next_in_segment()) || next_segment(); }

    /// The first half of next(), after which the page is the same.
    WEFT_ALWAYS_INLINE bool next_in_segment() {
        if (WEFT_LIKELY(++key_ < static_cast<std::uint64_t>(*version_))) return true;
        if (WEFT_UNLIKELY(*version_ != seen_)) {
            segment_ = cursor.go_on_after(segment_[-1], offset() - 1, seen_);
            return false;
        }
        if (bits_ == 0) return false;
        take_bit();
        return true;
    }
    /// The second half. It writes all that a step reads, changed or not. The compiler then knows it
    /// after the calls made here, and keeps it in registers.
    WEFT_INLINE bool next_segment() {
        if (segment_ != nullptr && segment_->page == none) segment_ = cursor.next_segments();
        if (segment_ == nullptr) {
            ended = true;
            return false;
        }
        const Segment& segment = *segment_++;
        cursor.enter(segment);
        ended = false;
        version_ = &cursor.pass.storage.version;
        seen_ = *version_;
        first_ = segment.begin;
        bits_ = segment.bits;
        base_ = static_cast<std::uint64_t>(seen_) - segment.end;
        key_ = base_ + first_;
        if (bits_ != 0) take_bit();
        return true;
    }

    /// The current match, in the cursor's page.
    [[nodiscard]] WEFT_ALWAYS_INLINE std::size_t offset() const {
        return static_cast<std::size_t>(key_ - base_);
    }

    Cursor cursor;
    /// True also before the first match.
    bool ended = true;

private:
    WEFT_INLINE void take_bit() {
        key_ = static_cast<std::uint64_t>(seen_) - 1;
        base_ = key_ - (first_ + lowest_bit(bits_));
        bits_ &= bits_ - 1;
    }

    const Version* version_ = nullptr;
    Version seen_{};
    /// The offset plus `base_`, which is such that the end of a run equals the version.
    std::uint64_t key_ = 0;
    std::uint64_t base_ = 0;
    /// The batch's later segments; null at the end.
    const Segment* segment_ = &no_segment;
    /// The later matches of the word that starts at `first_`.
    std::size_t first_ = 0;
    Word bits_ = 0;
};

/// Cuts a pass's matches into runs whose values are contiguous. Locks the structure.
class RunCursor : Pinned {
public:
    explicit RunCursor(Cursor& of) : cursor(of), lock_(of.pass.storage) {}
    /// Runs that were not reached count as neither written nor visited.
    ~RunCursor();

    bool next();
    /// The first of the run's values for a term; null for a tag, or where an optional one is
    /// absent. Under the `fields` layout, `field` picks the array.
    [[nodiscard]] void* values(const Term& term, std::size_t field = 0) const;

    Cursor& cursor;
    /// Offsets in the cursor's page.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

private:
    void cut_for(const Term& term);

    StructureLock lock_;
    /// The first segment that may have a match after the run.
    const Segment* segment_ = &no_segment;
};

/// A match's value for a term: that of its first pair if the target is `any`. Null for a tag, or if
/// it is absent. Not for the `fields` layout.
void* term_value(const Storage& storage, const Term& term, Slot slot);
/// The slot whose value an Up term gives, or `none`.
Slot nearest_holder(const Pass& pass, const Term& term, Slot slot);
/// Whether a slot holds a term's id.
bool term_holds(const Storage& storage, const Term& term, Slot slot);

}  // namespace weft::detail
