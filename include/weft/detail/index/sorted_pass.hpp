#pragma once

#include <weft/detail/index/handle.hpp>
#include <weft/detail/query/loops.hpp>

namespace weft::detail {

class SortedCore;

/// The order of a query's matches. `component` has the keys, and `relation` the groups; either may
/// be null.
IndexCore& make_sorted(const QuerySpec& spec, const Key* component, const KeyReader& reader,
                       const Key* relation);
/// Another order of the same keys, in groups.
IndexCore& make_grouped(const QuerySpec& spec, IndexCore& sorted, const Key& relation);
void invalidate_sorted(IndexCore& sorted);

/// One run of a sorted query. Its cursor is in the page of the current match.
class SortedPass : Pinned {
public:
    /// Brings the order up to date. It then stays as it is until the pass ends.
    SortedPass(const QuerySpec& spec, IndexCore& core, std::uint32_t purpose);
    ~SortedPass();

    /// Moves to the first match, or the next. False at the end.
    WEFT_INLINE bool next() {
        if (WEFT_UNLIKELY(at_ >= quick_end_ || pass.storage.version != seen_))
            return next_carefully();
        enter(slots_[at_++]);
        return true;
    }
    /// Whether the current match is still there, after user code has run.
    bool confirm();
    [[nodiscard]] Entity entity() const { return entities_[at_ - 1]; }
    [[nodiscard]] Entity group() const { return groups_[at_ - 1]; }

    Pass pass;
    Cursor cursor{pass};
    /// Of the current match, in its page.
    std::uint32_t offset = 0;

private:
    WEFT_INLINE void enter(Slot slot) {
        cursor.page_number = page_of(slot);
        cursor.page = pass.storage.slot_table.pages[page_of(slot)];
        offset = offset_of(slot);
    }
    bool next_carefully();
    bool enter_carefully();

    /// The query's own order; or a new one, if that is out of date and another pass is in it.
    IndexHandle order_;
    Version seen_;
    /// The next leaf of the order, and the arrays of the one in hand.
    std::size_t leaf_ = 0;
    const Slot* slots_ = nullptr;
    const Entity* entities_ = nullptr;
    const Entity* groups_ = nullptr;
    std::size_t at_ = 0;
    std::size_t end_ = 0;
    /// `end_`, or 0 if each match needs something recorded.
    std::size_t quick_end_ = 0;
};

template <class Indexes, class... Terms> struct SortedLoop;
template <std::size_t... I, class... Terms> struct SortedLoop<std::index_sequence<I...>, Terms...> {
    template <class Callback> WEFT_INLINE static void visit(SortedPass& run, Callback& callback) {
        [[maybe_unused]] const Term* const terms = run.pass.spec.terms().data();
        [&](auto... fetches) {
            visit_one(callback, run.cursor.page->handles, run.offset, fetches...);
        }(Fetch<Terms>{run.cursor, terms[I]}...);
    }
};

}  // namespace weft::detail
