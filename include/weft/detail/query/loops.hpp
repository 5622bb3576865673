#pragma once

// The inner loops, which are compiled with the user's callback.

#include <tuple>
#include <utility>

#include <weft/detail/query/fetch.hpp>

namespace weft::detail {

template <class Callback, class... Fetches>
WEFT_INLINE void visit_one(Callback& callback, [[maybe_unused]] const Entity* handles,
                           [[maybe_unused]] std::size_t i, Fetches&... fetches) {
    if (!(fetches.admit(i) && ...)) return;
    if constexpr (std::is_invocable_v<Callback&, typename Fetches::Argument...>) {
        callback(fetches.get(i)...);
    } else if constexpr (std::is_invocable_v<Callback&, Entity, typename Fetches::Argument...>) {
        callback(Entity{handles[i]}, fetches.get(i)...);
    } else {
        static_assert(never<Callback>,
                      "weft: each() needs a callback that takes the query's terms in order, as "
                      "(T&, const U&, V*), after an Entity if it wants one.");
    }
}

/// Calls back for the segments in the cursor's page, and returns the one after them. If `Watchful`,
/// it returns at a structural change, with the segment to go on from.
template <bool Watchful, class Callback, class... Fetches>
WEFT_INLINE const Segment* visit_page(Cursor& cursor, const Segment* segment, Callback& callback,
                                      Fetches... fetches) {
    const Storage& storage = cursor.pass.storage;
    const Entity* const handles = cursor.page->handles;
    const Version seen = storage.version;
    const std::uint32_t page = segment->page;
    do {
        std::size_t begin = segment->begin;
        Word bits = segment->bits;
        if (bits == 0) {
            // A counted loop over plain pointers is what the vectoriser recognises. The remainder
            // goes to the loop below, which saves further copies of the callback. The check folds
            // away when the callback provably leaves the version alone.
            const std::size_t length = segment->end - begin;
            const std::size_t count = length / 8 * 8;
            for (std::size_t i = 0; i < count; ++i) {
                visit_one(callback, handles, begin + i, fetches...);
                if (Watchful && WEFT_UNLIKELY(storage.version != seen))
                    return cursor.go_on_after(*segment, begin + i, seen);
            }
            begin += count;
            bits = bit_of(length % 8) - 1;
        }
        for (; bits != 0; bits &= bits - 1) {
            const std::size_t i = begin + lowest_bit(bits);
            visit_one(callback, handles, i, fetches...);
            if (Watchful && WEFT_UNLIKELY(storage.version != seen))
                return cursor.go_on_after(*segment, i, seen);
        }
    } while ((++segment)->page == page);
    return segment;
}

/// The Purpose of a pass that is given to Loops::each().
inline constexpr std::uint32_t each_purpose =
    Purpose::visit | Purpose::write | Purpose::defer_parents;
/// The Purpose of a pass that is given to Loops::spans().
inline constexpr std::uint32_t spans_purpose =
    Purpose::visit | Purpose::write | Purpose::whole_pages;

/// What a range-for compares its iterator with.
struct End {};

/// The loops for a list of terms, which must be the first of the cursor's query.
template <class Indexes, class... Terms> struct LoopsOver;

template <std::size_t... I, class... Terms> struct LoopsOver<std::index_sequence<I...>, Terms...> {
    template <bool Watchful, class Callback>
    WEFT_INLINE static void each(Cursor& cursor, Callback& callback) {
        [[maybe_unused]] const Term* const terms = cursor.pass.spec.terms().data();
        while (const Segment* segment = cursor.next_segments()) {
            do {
                cursor.enter(*segment);
                segment = visit_page<Watchful>(cursor, segment, callback,
                                               Fetch<Terms>{cursor, terms[I]}...);
            } while (segment->page != none);
        }
    }

    template <class Callback> static void spans(Cursor& cursor, Callback& callback) {
        [[maybe_unused]] const Term* const terms = cursor.pass.spec.terms().data();
        for (RunCursor run{cursor}; run.next();) {
            call_with_spans(callback, RawSpan{run}.entities(),
                            Fetch<Terms>::span(run, terms[I])...);
        }
    }

    /// The iterator of a range-for. It is the pass, and so cannot be copied.
    class Iterator : Pinned {
    public:
        WEFT_INLINE explicit Iterator(const QuerySpec& spec)
            : pass_(spec, Purpose::visit | Purpose::write) {
            refill();
        }
        WEFT_INLINE ~Iterator() {
            if (!ended_) cursor_.stop_after(static_cast<std::uint32_t>(offset_));
        }

        WEFT_INLINE std::tuple<Entity, typename Fetch<Terms>::Argument...> operator*() {
            (static_cast<void>(std::get<I>(fetches_).admit(offset_)), ...);
            return {handles_[offset_], std::get<I>(fetches_).get(offset_)...};
        }
        WEFT_INLINE Iterator& operator++() {
            if (WEFT_UNLIKELY(*version_ != seen_)) {
                segment_ = cursor_.go_on_after(segment_[-1], offset_, seen_);
            } else if (WEFT_LIKELY(++offset_ < run_end_)) {
                return *this;
            } else if (bits_ != 0) {
                take_bit();
                return *this;
            }
            refill();
            return *this;
        }
        WEFT_INLINE bool operator==(End /*end*/) const { return ended_; }

    private:
        WEFT_INLINE void take_bit() {
            offset_ = first_ + lowest_bit(bits_);
            bits_ &= bits_ - 1;
        }

        // Writes all that a step reads, changed or not. The compiler then knows it after the calls
        // made here, and keeps it in registers.
        WEFT_INLINE void refill() {
            if (segment_->page == none) segment_ = cursor_.next_segments();
            if (segment_ == nullptr) {
                ended_ = true;
                return;
            }
            cursor_.enter(*segment_);
            [[maybe_unused]] const Term* const terms = pass_.spec.terms().data();
            fetches_ = {Fetch<Terms>{cursor_, terms[I]}...};
            handles_ = cursor_.page->handles;
            version_ = &pass_.storage.version;
            seen_ = *version_;
            ended_ = false;
            const Segment& segment = *segment_++;
            offset_ = first_ = segment.begin;
            bits_ = segment.bits;
            run_end_ = bits_ == 0 ? segment.end : 0;
            if (bits_ != 0) take_bit();
        }

        Pass pass_;
        Cursor cursor_{pass_};
        std::tuple<Fetch<Terms>...> fetches_;
        const Entity* handles_ = nullptr;
        const Version* version_ = nullptr;
        Version seen_{};
        /// The batch's later segments.
        const Segment* segment_ = &no_segment;
        /// The current match.
        std::size_t offset_ = 0;
        /// Where its run ends; or else 0, and the later matches of the word that starts at
        /// `first_`.
        std::size_t run_end_ = 0;
        std::size_t first_ = 0;
        Word bits_ = 0;
        bool ended_ = false;
    };

private:
    template <class Callback, class... Spans>
    static void call_with_spans(Callback& callback,
                                [[maybe_unused]] std::span<const Entity> entities, Spans... spans) {
        if constexpr (std::is_invocable_v<Callback&, Spans&...>) {
            callback(spans...);
        } else if constexpr (std::is_invocable_v<Callback&, std::span<const Entity>, Spans&...>) {
            callback(entities, spans...);
        } else {
            static_assert(
                never<Callback>,
                "weft: spans() needs a callback that takes a std::span (or FieldSpans) for each "
                "term in order, after a std::span<const Entity> if it wants one.");
        }
    }
};

template <class... Terms> using Loops = LoopsOver<std::index_sequence_for<Terms...>, Terms...>;

}  // namespace weft::detail
