#pragma once

// The inner loops, which are compiled with the user's callback.

#include <tuple>
#include <utility>

#include <weft/detail/query/fetch.hpp>
#include <weft/detail/query/refusals.hpp>

namespace weft::detail {

template <class Callback, class... Fetches>
WEFT_ALWAYS_INLINE void visit_one(Callback& callback, [[maybe_unused]] const Entity* handles,
                                  [[maybe_unused]] std::size_t i, Fetches&... fetches) {
    if (!(fetches.admit(i) && ...)) return;
    if constexpr (std::is_invocable_v<Callback&, typename Fetches::Argument...>) {
        callback(fetches.get(i)...);
    } else if constexpr (std::is_invocable_v<Callback&, Entity, typename Fetches::Argument...>) {
        callback(Entity{handles[i]}, fetches.get(i)...);
    } else if constexpr (!(is_refused<typename Fetches::Argument> || ...)) {
        refuse_each<Callback, typename Fetches::Argument...>();
    }
}

/// Calls back for `count` neighbours and returns their number; if `Watchful`, only up to the first
/// that changes the structure.
template <bool Watchful, class Callback, class... Fetches>
WEFT_INLINE std::size_t visit_run(const Storage& storage, Callback& callback, const Entity* handles,
                                  std::size_t begin, std::size_t count, Fetches&... fetches) {
    // The limit comes from the version, and a change pulls it below zero. So watching costs no
    // branch, and where the callback provably leaves the version alone, the limit is just `count`.
    const Version seen = storage.version;
    const Version& end = Watchful ? storage.version : seen;
    const std::int64_t first = static_cast<std::int64_t>(seen) - static_cast<std::int64_t>(count);
    if constexpr (!WEFT_OPTIMISED && (Fetches::is_array && ...) &&
                  std::is_invocable_v<Callback&, typename Fetches::Argument...>) {
        // Here even a function that is inlined would copy its arguments.
        return [&](auto*... values) {
            Callback& function = callback;
            const Version* const last = &end;
            std::int64_t at = first;
            for (; at < static_cast<std::int64_t>(*last); ++at) function(*values++...);
            return static_cast<std::size_t>(at - first);
        }(&fetches.get(begin)...);
    } else {
        std::int64_t i = 0;
        for (; i < static_cast<std::int64_t>(end) - first; ++i)
            visit_one(callback, handles, begin + static_cast<std::size_t>(i), fetches...);
        return static_cast<std::size_t>(i);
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
            // goes to the loop below, which saves further copies of the callback.
            const std::size_t length = segment->end - begin;
            const std::size_t count = length / 8 * 8;
            const std::size_t done =
                visit_run<Watchful>(storage, callback, handles, begin, count, fetches...);
            if (Watchful && WEFT_UNLIKELY(storage.version != seen))
                return cursor.go_on_after(*segment, begin + done - 1, seen);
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

/// One member of a list. Cheaper than a std::tuple, to compile and without optimisation.
template <std::size_t I, class T> struct Nth {
    T fetch;
};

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
            next_segment();
        }

        WEFT_ALWAYS_INLINE std::tuple<Entity, typename Fetch<Terms>::Argument...> operator*() {
            const std::size_t offset = matches_.offset();
            (static_cast<void>(fetches_.Nth<I, Fetch<Terms>>::fetch.admit(offset)), ...);
            return {handles_[offset], fetches_.Nth<I, Fetch<Terms>>::fetch.get(offset)...};
        }
        WEFT_ALWAYS_INLINE Iterator& operator++() {
            if (WEFT_UNLIKELY(!matches_.next_in_segment())) next_segment();
            return *this;
        }
        WEFT_ALWAYS_INLINE bool operator==(End /*end*/) const { return matches_.ended; }

    private:
        struct Fetches : Nth<I, Fetch<Terms>>... {};

        WEFT_INLINE void next_segment() {
            if (!matches_.next_segment()) return;
            [[maybe_unused]] const Term* const terms = pass_.spec.terms().data();
            fetches_ = {{Fetch<Terms>{matches_.cursor, terms[I]}}...};
            handles_ = matches_.cursor.page->handles;
            matches_.ended = false;
        }

        Pass pass_;
        EntityCursor matches_{pass_};
        Fetches fetches_;
        const Entity* handles_ = nullptr;
    };

private:
    template <class Callback, class... Spans>
    static void call_with_spans(Callback& callback,
                                [[maybe_unused]] std::span<const Entity> entities, Spans... spans) {
        if constexpr (std::is_invocable_v<Callback&, Spans&...>) {
            callback(spans...);
        } else if constexpr (std::is_invocable_v<Callback&, std::span<const Entity>, Spans&...>) {
            callback(entities, spans...);
        } else if constexpr (!(is_refused<Spans> || ...)) {
            refuse_spans<Callback, Spans...>();
        }
    }
};

template <class... Terms> using Loops = LoopsOver<std::index_sequence_for<Terms...>, Terms...>;

}  // namespace weft::detail
