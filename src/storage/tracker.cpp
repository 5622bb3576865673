#include "storage/tracker.hpp"

#include <algorithm>
#include <mutex>

namespace weft::detail {

Tracker::Tracker(Storage& world) : storage(world), dirty_(world), followed_(world.heap) {
    const std::lock_guard guard{storage.readers_lock};
    next = std::exchange(storage.trackers, this);
}

Tracker::~Tracker() {
    for (Column* column : followed_) {
        column->observers->trackers.remove(this);
        column->refresh_hooks();
    }
    const std::lock_guard guard{storage.readers_lock};
    Tracker** link = &storage.trackers;
    while (*link != this) link = &(*link)->next;
    *link = next;
}

void Tracker::follow(Column& column) {
    followed_.reserve(followed_.size() + 1);
    column.open_observers().trackers.push_back(this);
    followed_.push_reserved(&column);
    // The first lookup() comes here while other threads read, so nothing else may be written.
    column.hooks |= Hook::tracked | Hook::filtered;
}

// A page's first mark takes a branch that cannot be predicted. So the pages in use mostly stay
// listed, with no bit set.
void Tracker::clear() noexcept {
    constexpr std::size_t most_pages_kept = 256;
    if (++clearings % 32 == 0 || dirty_.page_count() > most_pages_kept) return dirty_.clear();
    for (auto page = dirty_.next_page(0); page != none; page = dirty_.next_page(page + 1))
        dirty_.reset_page(page);
}

bool Tracker::follows(const Column* column) const {
    return std::find(followed_.begin(), followed_.end(), column) != followed_.end();
}

void mark_trackers(const Column& column, std::uint32_t page, std::uint32_t w, Word bits) noexcept {
    for (Tracker* tracker : column.observers->trackers) tracker->mark(page, w, bits);
}

void mark_among(const Block& block, const Word* mask) noexcept {
    if ((block.column->hooks & Hook::tracked) == 0) return;
    for (const std::uint32_t w : SetBits{block.occupied})
        mark_trackers(*block.column, block.page, w, block.words[w] & mask[w]);
}

void mark_page(const Column& column, std::uint32_t page) noexcept {
    if ((column.hooks & Hook::tracked) == 0) return;
    for (Tracker* tracker : column.observers->trackers) tracker->mark_page(page);
}

void mark_page(const Storage& storage, std::uint32_t page) noexcept {
    for (Tracker* tracker = storage.trackers; tracker != nullptr; tracker = tracker->next)
        tracker->mark_page(page);
}

}  // namespace weft::detail
