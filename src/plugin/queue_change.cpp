#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/queue_change.hpp"

namespace weft::detail {

QueueChange::QueueChange(Timeline& timeline, const TypeChange& change)
    : timeline_(timeline), change_(change) {
    while (at_ < timeline.queues.size() && timeline.queues[at_]->type != change.from) ++at_;
    if (at_ == timeline.queues.size()) at_ = none;
}

QueueChange::~QueueChange() { timeline_.queues.heap().destroy(queue_); }

bool QueueChange::fill() {
    if (at_ == none || change_.fate == TypeChange::Fate::kept) return true;
    Heap& heap = timeline_.queues.heap();
    const EventQueue& old = *timeline_.queues[at_];
    queue_ = heap.make<EventQueue>(heap, *change_.to);
    queue_->promised = old.promised;
    const std::size_t count = change_.fate == TypeChange::Fate::lost ? 0 : old.count;
    queue_->first = old.end() - count;
    queue_->reserve(std::max(count, old.promised));
    for (; queue_->count < count; ++queue_->count) {
        if (!change_.make(queue_->at(queue_->count), old.at(queue_->count))) return false;
    }
    return true;
}

void QueueChange::exchange() noexcept {
    if (at_ == none) return;
    timeline_.bound = false;
    EventQueue*& present = timeline_.queues[at_];
    if (queue_ == nullptr) {
        present->type = present->type == change_.from ? change_.to : change_.from;
        return;
    }
    std::swap(present, queue_);
    present->positions.swap(queue_->positions);
}

}  // namespace weft::detail

#endif
