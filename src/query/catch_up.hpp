#pragma once

#include "storage/tracker.hpp"

namespace weft::detail {

/// A loop records its writes when it finishes a batch. This marks the batches that are still under
/// way, and returns whether the tracker has one.
bool mark_open_batches(Tracker& tracker);

/// Calls `update(bool afresh)`, which must bring an index up to date with the marked slots; or, if
/// `afresh`, forget all that it knows first. Every holder of `column` is then marked. The caller
/// keeps other threads out.
///
/// An update that throws may leave the index in any state that it can forget.
template <class Update> void catch_up(Tracker& tracker, const Column* column, Update update) {
    const bool unfinished = mark_open_batches(tracker);
    const bool afresh = std::exchange(tracker.lost, true);
    if (afresh && column != nullptr) tracker.dirty().merge(*column);
    update(afresh);
    tracker.clear();
    tracker.lost = false;
    atomic_write(tracker.stale, unfinished ? 1U : 0U);
}

}  // namespace weft::detail
