// An index may be used in the middle of a loop that writes its component. So such a loop lists the
// batch that it is in, and the index reads that again each time.

#include <mutex>

#include <weft/detail/query/cursor.hpp>

#include "query/catch_up.hpp"
#include "query/matcher.hpp"

namespace weft::detail {

void Cursor::open_batch() noexcept {
    for (const Term& term : pass.spec.terms()) {
        if (term.access != Access::write) continue;
        const Column* column = column_of(pass.storage, term);
        if (column == nullptr || (column->hooks & Hook::tracked) == 0) continue;
        mark_trackers(*column, page_number, 0, 0);
    }
    const std::lock_guard guard{pass.storage.readers_lock};
    next_open_ = std::exchange(matcher_of(pass.storage).open_batches, this);
}

void Cursor::close_batch() noexcept {
    const std::lock_guard guard{pass.storage.readers_lock};
    Cursor** link = &matcher_of(pass.storage).open_batches;
    while (*link != nullptr && *link != this) link = &(*link)->next_open_;
    if (*link != nullptr) *link = next_open_;
}

bool mark_open_batches(Tracker& tracker) {
    const Matcher& matcher = matcher_of(tracker.storage);
    const std::lock_guard guard{matcher.readers_lock};
    bool found = false;
    for (Cursor* cursor = matcher.open_batches; cursor != nullptr; cursor = cursor->next_open_) {
        // The terms first: a cursor that writes something else may be another thread's.
        for (const Term& term : cursor->pass.spec.terms()) {
            if (term.access != Access::write || !tracker.follows(column_of(matcher, term)))
                continue;
            for (const std::uint32_t w : SetBits{cursor->words})
                tracker.mark(cursor->page_number, w, cursor->mask[w]);
            // It will probably happen again, and a short batch is less to read.
            cursor->wary_ = true;
            found = true;
        }
    }
    return found;
}

}  // namespace weft::detail
